"""What every converter is given, and what it gives back."""

import csv
import hashlib
import json
import tarfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

Record = dict[str, Any]


def short_hash(text: str) -> str:
    """How the lists in assets/reader name a title, an id or a document without quoting it."""
    return hashlib.sha256(text.encode()).hexdigest()[:12]


@dataclass(frozen=True)
class Upstream:
    """A set's downloads, in the order of project.yml.

    `reported` has the short hashes of the titles or ids that results are reported on. `wordings`
    has our own question for each of the set's labels, if it comes without questions.
    """

    files: Sequence[Path]
    reported: frozenset[str] = frozenset()
    wordings: dict[str, str] = field(default_factory=dict)

    def is_reported(self, key: str) -> bool:
        return short_hash(key) in self.reported

    def read_json(self) -> Any:
        (file,) = self.files
        return json.loads(file.read_bytes())


@dataclass(frozen=True)
class Converted:
    """Only a shelf has `documents`: their text by file name."""

    questions: list[Record]
    documents: dict[str, str] = field(default_factory=dict)


@contextmanager
def reading(name: str, files: Iterable[Path], variable: str) -> Iterator[None]:
    """Turns a converter's failure into an error that names its files.

    `variable` is the project's variable that takes a local folder.
    """
    damaged = (csv.Error, tarfile.TarError, EOFError, zlib.error)
    try:
        yield
    except (AttributeError, LookupError, TypeError, ValueError, *damaged) as error:
        raise ValueError(
            f"{' or '.join(map(str, files))} is not a file of {name} "
            f"({type(error).__name__}: {error}). Delete it and download it again, or use a local "
            f"folder: --vars.{variable} FOLDER."
        ) from None
