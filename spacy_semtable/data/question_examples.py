"""The reader that feeds the support model's training."""

from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc, DocBin
from spacy.training import Example
from spacy.util import registry

from ..document.layout import make_question_doc
from ..support.facts import forget_facts, write_facts
from .questions import Question, read_questions


def make_gold_doc(nlp: Language, question: Question) -> Doc:
    if question.facts is None:
        raise ValueError(f"Question {question.id} has no facts. Give an empty list for no answer.")
    doc = make_question_doc(nlp, question.text, question.passages)
    write_facts(doc, question.facts, by_title=question.by_title)
    return doc


def as_example(reference: Doc) -> Example:
    predicted = reference.copy()
    forget_facts(predicted)
    return Example(predicted, reference)


@registry.readers("semtable.QuestionCorpus.v1")
def make_question_corpus(
    path: Path | None, limit: int = 0
) -> Callable[[Language], Iterator[Example]]:
    """Read a DocBin of question Docs with gold facts, or a question file.

    The predicted side has the same tokens, passages and frames, but no facts.
    """

    def read(nlp: Language) -> Iterator[Example]:
        if path is None:
            raise ValueError("The question corpus has no path. Set paths.train and paths.dev.")
        if Path(path).suffix == ".spacy":
            docs = DocBin(store_user_data=True).from_disk(path).get_docs(nlp.vocab)
        else:
            docs = (make_gold_doc(nlp, question) for question in read_questions(Path(path)))
        return map(as_example, islice(docs, limit or None))

    return read
