"""Gives every question its frames, from the store that all workflows share."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc, DocBin

from ..._progress import track
from ..._stored import replacing
from ...data.questions import Question
from ...document.layout import make_question_doc, read_layout
from ...search.article import Article
from ...srl.labeller import Labeller
from ...srl.store import Store
from ...support.framing import supply_frames
from ..prepare import with_frames
from ..settings import STORE
from .runs import Setting
from .splits import Splits


@dataclass(frozen=True, eq=False)
class LabelledQuestion:
    question: Question
    article: Article

    @cached_property
    def verbs(self) -> int:
        """The most that the question or any one sentence has."""
        return max(len(s.frames) for s in (self.article.whole_question(), *self.article.sentences))

    def fits(self, setting: Setting) -> bool:
        return setting.keeps(len(self.article.sentences), self.verbs)


@dataclass(frozen=True)
class Articles:
    train: list[LabelledQuestion]
    tune: list[LabelledQuestion]
    dev: list[LabelledQuestion]


def kept(part: Sequence[LabelledQuestion], setting: Setting) -> list[LabelledQuestion]:
    return [each for each in part if each.fits(setting)]


def read_articles(splits: Splits, nlp: Language, labeller: Labeller, cache: Path) -> Articles:
    """`cache` keeps the Docs, so that `nlp`, which may find entities, also runs only once."""
    if not cache.exists():
        questions = [question for part in splits.parts for question in part]
        new = (make_question_doc(nlp, q.text, q.passages) for q in track(questions, "Labelling"))
        labelled = with_frames(nlp.pipe(new, batch_size=16), labeller, Store(STORE))
        with replacing(cache) as scratch:
            DocBin(store_user_data=True, docs=labelled).to_disk(scratch)
    docs = DocBin(store_user_data=True).from_disk(cache).get_docs(nlp.vocab)
    return Articles(
        *(
            [LabelledQuestion(q, _article(next(docs), labeller)) for q in part]
            for part in splits.parts
        )
    )


def _article(doc: Doc, labeller: Labeller) -> Article:
    layout = read_layout(doc)
    assert layout is not None
    article = Article.of(doc, doc.text, layout)
    supply_frames([article], labeller, None)
    return article
