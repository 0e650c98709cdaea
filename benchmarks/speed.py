"""Times the models beside the cross-encoder, from raw text to facts, on the same cores.

The systems take turns on blocks of questions, so that other load on the machine hits all alike.
Each question is new to each system, and is given on its own, as in a RAG service.
"""

import argparse
import random
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import torch
from peer import CrossEncoder

from spacy_semtable import make_question_doc
from spacy_semtable.data.questions import Question, read_questions
from spacy_semtable.document.layout import Key
from spacy_semtable.engine import Engine, Settings
from spacy_semtable.jobs.index import Indexer, Item
from spacy_semtable.srl.store import Store
from spacy_semtable.support.scorer import Outcome, summarise
from spacy_semtable.text.words import term

PEER = "cross-encoder"
_WARM_UP, _BLOCK = 4, 20
System = Callable[[Question], list[Key]]


def ours(model: str, store: Path | None = None) -> System:
    nlp = Engine(Settings(model=model, store=store)).nlp
    # A question that no word answers makes a model load its second encoder.
    nlp(make_question_doc(nlp, "Who ran?", ["It rained."]))

    def find(question: Question) -> list[Key]:
        passages = [[passage.title, passage.given] for passage in question.passages]
        facts = nlp(make_question_doc(nlp, question.text, passages))._.supporting_facts
        return [(fact.passage_index, fact.sentence_index) for fact in facts]

    return find


def race(systems: dict[str, System], questions: list[Question]) -> dict[str, dict[str, float]]:
    seconds = dict.fromkeys(systems, 0.0)
    outcomes: dict[str, list[Outcome]] = {name: [] for name in systems}
    for at in range(_WARM_UP, len(questions), _BLOCK):
        for name, system in systems.items():
            term.cache_clear()  # or one system would stem words for the next
            for question in questions[:_WARM_UP] if name != PEER or at == _WARM_UP else ():
                system(question)
            for question in questions[at : at + _BLOCK]:
                start = time.perf_counter()
                facts = system(question)
                seconds[name] += time.perf_counter() - start
                outcomes[name].append(Outcome(frozenset(facts), question.facts, {}))
    return {
        name: {
            "ms": 1000 * seconds[name] / len(outcomes[name]),
            "ratio": seconds[PEER] / seconds[name],
            "f1": 100 * summarise(outcomes[name])["f1"],
        }
        for name in systems
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("questions", type=Path, nargs="+", help="files, taken in equal parts")
    parser.add_argument("--count", type=int, default=200)
    parser.add_argument("--threads", type=int, default=torch.get_num_threads())
    options = parser.parse_args()
    torch.set_num_threads(options.threads)
    sets = [list(read_questions(path)) for path in options.questions]
    count, rng = (_WARM_UP + options.count) // len(sets), random.Random(0)
    questions = [question for each in sets for question in rng.sample(each, count)]
    peer = CrossEncoder()
    with tempfile.TemporaryDirectory() as folder:
        store = Path(folder, "store.sqlite")
        passages = (Item(None, p) for question in questions for p in question.passages)
        Indexer(Settings()).add(passages, Store(store))
        systems = {
            PEER: lambda question: peer.rank(question)[:2],
            "default": ours("default"),
            "lexical": ours("lexical"),
            "lexical, stored passages": ours("lexical", store),
            "fast": ours("fast"),
        }
        results = race(systems, questions)
    print(f"| System, {options.threads} threads | ms a question | Times the peer's rate | F1 |")
    for name, found in results.items():
        print(f"| {name} | {found['ms']:.1f} | {found['ratio']:.1f} | {found['f1']:.1f} |")


if __name__ == "__main__":
    main()
