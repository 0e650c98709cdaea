"""Turns records into results, in whichever process holds the model."""

import hashlib
from collections.abc import Callable, Generator, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from spacy.tokens import Doc
from spacy.util import minibatch

from ..data.questions import Entry, read_entries
from ..display.records import cell_record
from ..engine import Engine, Settings
from ..support.facts import answer_text

_BATCH = 16

# JSON: `record` (its number), `sum` and `id`, then `answer`, `answer_cell`, `facts` and `possible`,
# or else `error` and `input`.
Result = dict[str, Any]


class JobSettings(Settings):
    gold_only: bool = False
    reasons: bool = False


# Gives the results of a file's records in order, leaving out a number of them at the start.
Runner = Callable[[JobSettings, Path, int], Generator[Result, None, None]]


def checksum(entry: Entry) -> str:
    return hashlib.blake2b(entry.text().encode(errors="surrogatepass"), digest_size=8).hexdigest()


class Worker:
    """A bad record becomes a result with an error. A broken model or store raises."""

    def __init__(self, settings: JobSettings) -> None:
        self._settings, self._engine = settings, Engine(settings)

    def __call__(self, entries: list[Entry]) -> list[Result]:
        self._engine.renew()
        results, good = [], []
        for entry in entries:
            result: Result = {"record": entry.number, "sum": checksum(entry)}
            try:
                result["id"], doc, kept = self._read(entry)
                good.append((doc, kept, result))
            except ValueError as error:
                result.update(id=entry.find_id(), error=str(error), input=entry.text())
            results.append(result)
        docs = self._engine.answer(doc for doc, _, _ in good)
        for doc, (_, kept, result) in zip(docs, good, strict=True):
            result.update(answer=answer_text(doc), answer_cell=cell_record(doc))
            reasons = self._settings.reasons
            for name, facts in (
                ("facts", doc._.supporting_facts),
                ("possible", doc._.possible_facts),
            ):
                result[name] = [
                    fact.to_dict(reasons) | {"passage_index": kept[fact.passage_index]}
                    for fact in facts
                ]
        return results

    def _read(self, entry: Entry) -> tuple[str | int, Doc, list[int]]:
        """The id, the Doc, and where each of the Doc's passages is in the record."""
        question = entry.parse()
        kept = list(range(len(question.passages)))
        try:
            kept = question.gold_passages() if self._settings.gold_only else kept
            doc = self._engine.make_doc(question.text, [question.passages[p] for p in kept])
        except ValueError as error:
            raise ValueError(f"{entry.position}: {error}") from None
        return question.id, doc, kept

    def reply(self, entries: list[Entry]) -> list[Result] | ValueError:
        """For another process, which raises a user's mistake as its own, with no traceback."""
        try:
            return self(entries)
        except (ValueError, OSError) as error:
            return ValueError(str(error))


def read_batches(path: Path, skip: int) -> Iterator[list[Entry]]:
    return minibatch(islice(read_entries(path), skip, None), _BATCH)


def run_here(settings: JobSettings, path: Path, skip: int) -> Generator[Result, None, None]:
    worker = Worker(settings)
    for batch in read_batches(path, skip):
        yield from worker(batch)
