"""Asks one folder of real manuals and licences, beside two retrievers that give their best two.

The documents come with the pinned packages of data/packaged.jsonl, which pip downloads. Evidence is
found if what a system returns holds a labelled quotation.
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np
import torch
from peer import CrossEncoder, Embeddings
from verdicts import first_thousand

from spacy_semtable import Library
from spacy_semtable.training.mix.folders import holds
from spacy_semtable.training.mix.packaged import read_packaged

QUESTIONS = Path(__file__).parent / "data/packaged.jsonl"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wheels", type=Path, help="a folder to keep the packages in")
    parser.add_argument("--model", default="default")
    parser.add_argument("--no-peers", action="store_true")
    options, asked = parser.parse_args(), []
    with tempfile.TemporaryDirectory() as folder:
        for files, questions in read_packaged(QUESTIONS, options.wheels):
            asked += questions
            for name, text in files.items():
                Path(folder, name).write_text(text, "utf-8")
        library = Library(folder, cache=False, model=options.model)
        every = [
            (each.file, f"{each.passage.title}: {each.passage.text}")
            for each in library._collection.whole()
        ]
        returned: dict[str, list[list[tuple[str, str]]]] = {}
        for each in asked:
            doc = library.ask(each.text)
            kinds = {"facts": doc._.supporting_facts, "with possible facts": first_thousand(doc)}
            for name, facts in kinds.items():
                found = [(fact.meta["file"], fact.text) for fact in facts]
                returned.setdefault(f"{options.model}, {name}", []).append(found)
    if not options.no_peers:
        texts, embeddings, ranker = [text for _, text in every], Embeddings(), CrossEncoder()
        vectors = embeddings.embed(texts)
        for each in asked:
            close = vectors @ embeddings.embed([each.text])[0]
            near = close.topk(100).indices.tolist()
            ranked = torch.tensor(ranker.score(each.text, [texts[i] for i in near]))
            tops = {"cosine": near[:2], "cross-encoder": [near[i] for i in ranked.topk(2).indices]}
            for name, top in tops.items():
                returned.setdefault(f"{name}, best two", []).append([every[i] for i in top])
    print("| System | Evidence found | Silent without an answer | Characters returned |")
    for name, results in returned.items():
        pairs = list(zip(asked, results, strict=True))
        hits = [
            any(
                holds(" ".join(t for f, t in found if Path(f).name == quote.file), quote.text)
                for quote in each.quotes
            )
            for each, found in pairs
            if each.quotes
        ]
        silent = [not found for each, found in pairs if not each.quotes]
        size = np.mean([sum(len(text) for _, text in found) for found in results if found])
        print(
            f"| {name} | {np.mean(hits):.0%} of {len(hits)} "
            f"| {np.mean(silent):.0%} of {len(silent)} | {size:.0f} |"
        )


if __name__ == "__main__":
    main()
