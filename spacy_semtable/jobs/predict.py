"""The job of `semtable predict`: from a question file to its facts and its rejected records."""

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, nullcontext
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any, TextIO

from ..data.questions import read_entries
from ..data.records import count_records, parts_of
from ..engine import model_files
from .files import check_output, is_stream, writing
from .formats import WRITERS
from .journal import NothingDone, describe, digest, open_journal
from .worker import JobSettings, Result, Runner, Worker

Track = Callable[[Iterable[Result], str, int | None], Iterable[Result]]


@dataclass
class Job:
    """Without a `rejects` file, the first bad record ends the job."""

    source: Path
    output: Path | None
    rejects: Path | None
    format: str
    settings: JobSettings
    runner: Runner
    track: Track

    def run(self, resume: bool) -> str:
        """Do the job, and say how it went."""
        check_output(self.output, self.source, self.settings.store)
        check_output(self.rejects, self.source, self.settings.store, self.output)
        if self.output and not is_stream(self.output) and not is_stream(self.source):
            return self._run_resumable(self.output, resume)
        if resume:
            raise ValueError("--resume needs files, not pipes, as its input and as its --output.")
        with closing(self.runner(self.settings, self.source, 0)) as results:
            return self._write(self._checked(self._tracked(results, 0)))

    def _run_resumable(self, output: Path, resume: bool) -> str:
        partial = output.with_name(f"{output.name}.partial")
        receipt = output.with_name(f".{output.name}.done")
        check_output(partial, self.source, self.settings.store, self.rejects)
        job = self._identity()
        recorded = resume and receipt.is_file() and not partial.exists()
        if recorded and receipt.read_bytes() == self._receipt(job):
            return f"{output} is complete already."
        with open_journal(partial, job, output) as journal:
            if resume and (mended := journal.recover(read_entries(self.source))):
                journal.replace(Worker(self.settings)(mended))
            done = journal.done
            with closing(self.runner(self.settings, self.source, done)) as results:
                every = self._checked(chain(journal.results(), self._tracked(results, done)))
                for result in islice(every, done, None):
                    journal.add(result)
            summary = self._write(journal.results())
            if resume:
                receipt.write_bytes(self._receipt(job))
            else:
                receipt.unlink(missing_ok=True)
        return summary + (f" Resumed after record {done:,}." if done else "")

    def _identity(self) -> dict[str, Any]:
        """All that the output depends on. The encoder, store and workers do not change it."""
        names = "threshold", "top_k", "min_facts", "gold_only", "reasons"
        return {
            "the input": digest(parts_of(self.source)),
            "the model": digest(model_files(self.settings)),
            "--format": self.format,
        } | {f"--{name.replace('_', '-')}": getattr(self.settings, name) for name in names}

    def _receipt(self, job: dict[str, Any]) -> bytes:
        written = (path for path in (self.output, self.rejects) if path and path.is_file())
        return describe(job | {"the output": digest(written)}).encode()

    def _tracked(self, results: Iterable[Result], done: int) -> Iterable[Result]:
        left = None if is_stream(self.source) else count_records(self.source) - done
        return self.track(results, "Predicting", left)

    def _checked(self, results: Iterable[Result]) -> Iterator[Result]:
        firsts: dict[str, int] = {}
        for result in results:
            number, id_ = result["record"], result["id"]
            keyed = self.format == "hotpot" and id_ is not None
            if keyed and (first := firsts.setdefault(str(id_), number)) < number:
                problem = f"record {first} has the id {id_!r} too, and --format hotpot needs one."
                error = f"{self.source}, record {number}: {problem}"
                result = {"record": number, "id": id_, "error": error, "input": None}
            if "error" in result and self.rejects is None:
                raise ValueError(f"{result['error']} --skip-errors sets such records aside.")
            yield result

    def _write(self, results: Iterable[Result]) -> str:
        counts = {"facts": 0, "error": 0}

        def sifted(rejects: TextIO | None) -> Iterator[Result]:
            for result in results:
                counts["facts" if "facts" in result else "error"] += 1
                if "error" in result:
                    print(json.dumps({k: v for k, v in result.items() if k != "sum"}), file=rejects)
                yield result

        aside = writing(self.rejects) if self.rejects else nullcontext()
        with writing(self.output) as output:
            with aside as rejects:
                WRITERS[self.format](sifted(rejects), output)
                output.flush()
            rejected = f" Rejected: {counts['error']:,}, in {self.rejects}." * bool(counts["error"])
            if self.rejects and not counts["facts"]:
                raise NothingDone(f"{self.source} holds no question that can be read.{rejected}")
        return f"Questions: {counts['facts']:,}.{rejected}"
