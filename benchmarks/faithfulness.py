"""Checks that the reasons are true to the model, on the facts that it finds in a question file.

Cells: empty the cells of a fact's top reason, or as many of its other filled cells at random.
Words: replace that reason's words in the text and run the whole pipeline again, or replace as many
of the sentence's other words at random. Both use the first reason that has words in the sentence.
"""

import argparse
import math
import random
from pathlib import Path

import numpy as np
import torch
from spacy.language import Language

from spacy_semtable import Fact, Reason, make_question_doc
from spacy_semtable.data.questions import Question, read_questions
from spacy_semtable.engine import Engine, Settings, find_support
from spacy_semtable.models.reader.model import ReaderModel
from spacy_semtable.support.attribution import Scored

NEUTRAL = "something"
_DRAWS = 10


def cell_drops(scored: Scored, row: int, reason: Reason, rng: random.Random) -> list[float]:
    offset = ReaderModel.features.slices[reason.table].start
    own = [(column, offset + channel) for channel, column in reason.cells]
    filled = map(tuple, np.argwhere(scored.inputs["cells"][row]).tolist())
    others = [cell for cell in filled if cell not in own]
    cleared = [own, *(rng.sample(others, min(len(own), len(others))) for _ in range(_DRAWS))]
    inputs = {name: np.stack([each[row]] * len(cleared)) for name, each in scored.inputs.items()}
    for table, cells in zip(inputs["cells"], cleared, strict=True):
        for cell in cells:
            table[cell] = 0
    with torch.no_grad():
        model = scored.model
        drops = scored.scores[row] - model.calibrated(model.score(model.tensors(inputs))).sigmoid()
    return [drops[0].item(), drops[1:].mean().item()]


def word_drops(
    nlp: Language, question: Question, fact: Fact, reason: Reason, rng: random.Random
) -> list[float]:
    words = [token.i for token in fact.span if not token.is_punct and not token.is_space]
    own = [i for i in words if reason.span.start <= i < reason.span.end]
    others = [i for i in words if i not in own]
    p, drops = fact.passage_index, []
    for chosen in (own, rng.sample(others, min(len(own), len(others)))):
        text = "".join((NEUTRAL if t.i in chosen else t.text) + t.whitespace_ for t in fact.span)
        passage = question.passages[p]
        sentences = [f"{passage.text[start:end]} " for start, end in passage.sentences]
        sentences[fact.sentence_index] = f"{text.strip()} "
        passages = [*question.passages]
        passages[p] = {"title": passage.title, "sentences": sentences}
        scores = nlp(make_question_doc(nlp, question.text, passages))._.sentence_scores
        drops.append(fact.score - scores[p][fact.sentence_index])
    return drops


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("questions", type=Path)
    parser.add_argument("--model", default="default")
    parser.add_argument("--facts", type=int, default=500)
    options = parser.parse_args()
    nlp, rng = Engine(Settings(model=options.model)).nlp, random.Random(0)
    pipe, cells, words, errors, first = find_support(nlp), [], [], [], []
    for question in read_questions(options.questions):
        doc = make_question_doc(nlp, question.text, question.passages)
        (found,) = pipe.predict([doc])
        pipe.set_annotations([doc], [found])
        for fact in doc._.supporting_facts:
            logit = fact.bias + sum(reason.weight for reason in fact.reasons)
            errors.append(abs(logit - math.log(fact.score / (1 - fact.score))))
            first.append(fact.reasons[0].span is not None and fact.reasons[0].weight > 0)
            if top := next((reason for reason in fact.reasons if reason.span is not None), None):
                row = found.prepared.article.rows()[f"{fact.passage_index}:{fact.sentence_index}"]
                cells.append(cell_drops(found.scored, row, top, rng))
                words.append(word_drops(nlp, question, fact, top, rng))
        if len(cells) >= options.facts:
            break
    print(
        f"{len(cells)} facts. The first reason is positive and has words for {np.mean(first):.0%}."
    )
    print(
        f"Sum of weights against the logit: off by {np.mean(errors):.4f}, at most {max(errors):.4f}"
    )
    for name, drops in (("Cells", cells), ("Words", words)):
        own, other = np.mean(drops, 0)
        print(f"{name}: the score falls by {own:.3f} against {other:.3f}, {own / other:.1f} times")


if __name__ == "__main__":
    main()
