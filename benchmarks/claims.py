"""The claim checker beside its own entailment model, which reads the three closest sentences.

The peer judges a text's sentences one by one, on those that BM25 ranks highest, at a threshold of
0.5. For both, a text is supported when all its sentences are.
"""

import argparse
import time
from collections import defaultdict
from functools import cache
from pathlib import Path

import numpy as np
import spacy
import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from spacy_semtable import make_claim_doc
from spacy_semtable.claims.examples import balanced_accuracy
from spacy_semtable.data.claims import LabelledClaim, read_claims
from spacy_semtable.document.parsing import split_sentences
from spacy_semtable.pretrained.loading import DEFAULT_JUDGE
from spacy_semtable.text.words import find_terms
from spacy_semtable.training.claims.generated import TESTING, generated_claims


class Peer:
    def __init__(self) -> None:
        self.tokenizer = AutoTokenizer.from_pretrained(DEFAULT_JUDGE)
        self.model = AutoModelForSequenceClassification.from_pretrained(DEFAULT_JUDGE).eval()
        self.entails = cache(self._entails)  # edited summaries repeat most of their sentences

    @torch.inference_mode()
    def _entails(self, premise: str, statement: str) -> bool:
        pair = self.tokenizer(
            premise, statement, truncation=True, max_length=512, return_tensors="pt"
        )
        return bool(
            self.model(**pair).logits.softmax(1)[0, self.model.config.label2id["entailment"]] >= 0.5
        )

    def closest(self, statement: str, sentences: list[str]) -> list[int]:
        keys = [[term.key for term in find_terms(each) if term.key] for each in sentences]
        asked = {term.key for term in find_terms(statement) if term.key}
        counts = np.array([[own.count(key) for key in asked] for own in keys])
        lengths, having = np.array([len(own) + 1e-9 for own in keys]), (counts > 0).sum(0)
        damping = 1.5 * (0.25 + 0.75 * lengths / lengths.mean())[:, None]
        scores = (
            counts / (counts + damping) * np.log1p((len(keys) - having + 0.5) / (having + 0.5))
        ).sum(1)
        return np.argsort(-scores, kind="stable")[:3].tolist()

    def check(self, claim: LabelledClaim) -> tuple[bool, int]:
        """Whether it is supported, and its first statement's closest sentence."""
        sentences = [p.text[start:end] for p in claim.passages for start, end in p.sentences]
        said = [claim.text[start:end] for start, end in split_sentences(claim.text)]
        near = [self.closest(each, sentences) for each in said]
        premises = (" ".join(sentences[i] for i in sorted(own)) for own in near)
        return all(map(self.entails, premises, said)), near[0][0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds fever-, wice- and summedits-dev.jsonl")
    parser.add_argument("--every", type=int, default=1, help="take every nth claim of summedits")
    options = parser.parse_args()
    sets = {
        n: list(read_claims(options.data / f"{n}-dev.jsonl"))
        for n in ("fever", "wice", "summedits")
    }
    sets["summedits"] = sets["summedits"][:: options.every]
    sets["generated"] = [claim for _, claim in generated_claims(TESTING, 360)]
    nlp, peer = spacy.blank("en"), Peer()
    nlp.add_pipe("semtable_check")
    nlp(make_claim_doc(nlp, "Tom ran.", ["Tom ran."]))
    for name, claims in sets.items():
        found: dict[str, list] = defaultdict(list)
        for claim in claims:
            start, true = time.process_time(), claim.gold.label == "supported"
            own = nlp(make_claim_doc(nlp, claim.text, claim.passages))._.claims
            middle, (agreed, closest) = time.process_time(), peer.check(claim)
            found["ms"].append(1000 * (middle - start))
            found["the peer's ms"].append(1000 * (time.process_time() - middle))
            found["ours"].append((supported := all(c.verdict == "supported" for c in own), true))
            found["the peer"].append((agreed, true))
            found["passed, of the true" if true else "passed, of the false"].append(100 * supported)
            if claim.evidence:
                first = [fact.sentence_index for c in own for fact in c.facts][:1]
                found["first fact is evidence"].append(100 * bool(claim.evidence & set(first)))
                found["the peer's is"].append(100 * (closest in claim.evidence))
            if claim.gold.faults and not supported:
                spans = [each.span for c in own for each in c.differences]
                hit = any(
                    s.start_char < j and i < s.end_char for s in spans for i, j in claim.gold.faults
                )
                found["faults overlap the edit"].append(100 * hit)
        scores = {
            key: 100 * (balanced_accuracy(found.pop(key)) or 0) for key in ("ours", "the peer")
        }
        scores |= {key: float(np.mean(values)) for key, values in found.items()}
        print(
            f"{name}, {len(claims)}:",
            "; ".join(f"{k} {v:.1f}" for k, v in scores.items()),
            flush=True,
        )


if __name__ == "__main__":
    main()
