"""The sets that the reader is trained on: where each comes from, and where its files go."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from .conversion import Converted, Upstream
from .covid import convert_covid, convert_papers
from .everyday import convert_clapnq, convert_selqa, convert_squad2, convert_tales
from .qa import convert_sample
from .shelves import convert_contracts, convert_reports


@dataclass(frozen=True)
class TrainingSet:
    """`questions` and `documents` are paths inside the data folder.

    `group` names its assets in project.yml. `downloads` is how many of them it needs, if not all.
    """

    name: str
    group: str
    convert: Callable[[Upstream], Converted]
    questions: str
    documents: str | None = None
    downloads: int | None = None

    @property
    def parts(self) -> list[str]:
        return [self.questions, self.documents] if self.documents else [self.questions]

    def files(self, converted: Converted) -> dict[str, bytes]:
        """By path inside the data folder."""
        if self.questions.endswith(".jsonl"):
            text = "".join(f"{json.dumps(record)}\n" for record in converted.questions)
        else:
            text = json.dumps(converted.questions)
        documents = {f"{self.documents}/{name}": each for name, each in converted.documents.items()}
        return {path: each.encode() for path, each in {self.questions: text, **documents}.items()}


def _qa(name: str, group: str, file: str) -> TrainingSet:
    """The sample comes from the start of the set, so its first file is enough."""
    return TrainingSet(name, group, partial(convert_sample, name), f"qa/{file}", downloads=1)


def _everyday(name: str, convert: Callable[[Upstream], Converted]) -> TrainingSet:
    return TrainingSet(name, name, convert, f"everyday/{name}-train.jsonl")


def _shelf(name: str, group: str, convert: Callable[[Upstream], Converted]) -> TrainingSet:
    folder = f"shelves/{name}/train"
    return TrainingSet(name, group, convert, f"{folder}/questions.jsonl", f"{folder}/docs")


SETS = (
    _qa("hotpot", "hotpotqa-train", "hotpot-train.json"),
    _qa("2wiki", "2wiki", "2wiki-train.json"),
    _qa("qed", "qed", "qed.json"),
    _everyday("squad2", convert_squad2),
    _everyday("covid", convert_covid),
    _everyday("tales", convert_tales),
    _everyday("selqa", convert_selqa),
    _everyday("clapnq", convert_clapnq),
    _shelf("contracts", "contracts", convert_contracts),
    _shelf("papers", "covid", convert_papers),
    _shelf("reports", "reports", convert_reports),
)
