"""Reads the files that we need from archives of the upstream repositories."""

import re
import tarfile
import zlib
from collections.abc import Iterable
from pathlib import Path

Files = dict[str, str]  # text by path inside its repository

_WANTED = re.compile(
    r"data/(google/ewt|oanc/masc)/.*\.gold_skel|docs/evaluation/ewt\.\w+\.txt"
    r"|not-to-release/sources/.*\.conllu"
    r"|1/(original-annotations/Penn_Treebank/[^/]*\.mrg[^/]*|ptb/wsj_2465\.mrg)"
    r"|frames/[^/]*\.xml"
)


def read_archives(archives: Iterable[Path]) -> Files:
    """Nothing is unpacked to disk: the repositories are large, and we need little of them."""
    files = {}
    for path in archives:
        try:
            with tarfile.open(path) as archive:
                for member in archive:
                    name = member.name.removeprefix("./").partition("/")[2]
                    wanted = member.isfile() and _WANTED.fullmatch(name)
                    if wanted and (file := archive.extractfile(member)):
                        # MASC has trees that we never use, whose encoding must not stop us.
                        files[name] = file.read().decode("utf-8-sig", "replace")
        except (tarfile.TarError, EOFError, zlib.error):
            raise ValueError(
                f"{path} is not a whole tar archive. Delete it and download it again."
            ) from None
    return files


def require(files: Files, name: str, repository: str) -> str:
    if name not in files:
        raise ValueError(f"No archive holds {name}. Add a .tar.gz of {repository}.")
    return files[name]
