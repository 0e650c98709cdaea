"""The reader that feeds the labeller's training."""

import random
from collections.abc import Callable, Iterator
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc, DocBin
from spacy.training import Example
from spacy.util import registry

from ...srl.gold import make_gold_doc, read_gold
from ...srl.records import GoldSentence
from .compounds import compounds
from .questions import as_question, as_typed


@registry.readers("semtable.SrlCorpus.v2")
def make_srl_corpus_v2(
    path: Path | None,
    epochs: int = 0,
    questions: float = 0.0,
    lower_case: float = 0.0,
    joined: float = 0.0,
) -> Callable[[Language], Iterator[Example]]:
    """Read a DocBin whose Docs have gold frames. The predicted side has tokens and sentences only.

    With `epochs`, give that many shuffled passes, one sentence at a time (for `max_epochs = -1`).
    In each, a share `questions` of the statements is also asked as a question, and a share
    `lower_case` of the sentences is typed like a search query. A share `joined` more is made by
    joining short ones.
    """

    def read(nlp: Language) -> Iterator[Example]:
        if path is None:
            raise ValueError("The labeller's corpus has no path. Set paths.train and paths.dev.")
        docs = DocBin(store_user_data=True).from_disk(path).get_docs(nlp.vocab)
        if not epochs:
            yield from map(_example, docs)
            return
        gold = [found for doc in docs for s in doc.sents if (found := read_gold(s)) is not None]
        for epoch in range(epochs):
            rng = random.Random(epoch)
            more = list(compounds(gold, round(joined * len(gold)), rng))
            for sentence in _varied(gold + more, rng, questions, lower_case):
                yield _example(make_gold_doc(nlp.vocab, sentence))

    return read


def _varied(
    gold: list[GoldSentence], rng: random.Random, questions: float, lower_case: float
) -> list[GoldSentence]:
    asked = [as_question(sentence, rng) for sentence in gold if rng.random() < questions]
    varied = [as_typed(s) if rng.random() < lower_case else s for s in gold]
    varied += [as_typed(s) if rng.random() < 0.35 else s for s in asked if s is not None]
    rng.shuffle(varied)
    return varied


def _example(reference: Doc) -> Example:
    predicted = Doc(
        reference.vocab,
        [token.text for token in reference],
        [bool(token.whitespace_) for token in reference],
        sent_starts=[token.is_sent_start for token in reference],  # type: ignore[misc]
    )
    return Example(predicted, reference)
