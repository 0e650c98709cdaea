"""AllenNLP's three `predict` calls, over any of our labellers."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import spacy
from spacy.language import Language
from spacy.tokens import Doc, Token

from ..._stored import DEFAULT
from ...pretrained.loading import DEFAULT_ENCODER
from ..labeller import Labeller
from .bio import write_tags
from .convert import Result, make_result


class Predictor:
    """Labels sentences and answers in AllenNLP's JSON.

    `pretrained`, `encoder` and `batch_size` mean what they do for `semtable_srl`. `nlp` tokenises,
    and if it sets parts of speech, its VERB and AUX tokens are the predicates, as in AllenNLP.
    Otherwise the labeller finds the verbs.
    """

    def __init__(
        self,
        pretrained: str | os.PathLike[str] = DEFAULT,
        *,
        nlp: Language | None = None,
        encoder: str | os.PathLike[str] = DEFAULT_ENCODER,
        batch_size: int = 64,
    ) -> None:
        self._nlp = spacy.blank("en") if nlp is None else nlp
        self._labeller = Labeller(os.fspath(pretrained), os.fspath(encoder), batch_size)
        self._labeller.load()

    @classmethod
    def from_path(cls, archive_path: str | os.PathLike[str], **settings: Any) -> "Predictor":
        """Load an AllenNLP archive from a path or URL, or weights of ours."""
        return cls(archive_path, **settings)

    def predict(self, sentence: str) -> Result:
        """The text is one sentence, however many full stops it has."""
        if not isinstance(sentence, str):
            raise TypeError(f"The sentence must be a string, not {type(sentence).__name__}.")
        return self.predict_batch_json([{"sentence": sentence}])[0]

    def predict_tokenized(self, tokenized_sentence: Sequence[str]) -> Result:
        """Every given word gets a tag, whitespace included."""
        words = tokenized_sentence
        if isinstance(words, str) or not all(isinstance(word, str) for word in words):
            raise TypeError("tokenized_sentence must be a list of strings. For text, call predict.")
        if not all(words):
            raise ValueError("tokenized_sentence has an empty word. Remove it.")
        return self._label([list(self._nlp(Doc(self._nlp.vocab, words=list(words))))])[0]

    def predict_batch_json(self, inputs: Iterable[Mapping[str, Any]]) -> list[Result]:
        texts = []
        for i, each in enumerate(inputs):
            if not isinstance(each, Mapping) or not isinstance(each.get("sentence"), str):
                raise TypeError(f'Input {i} must be a dict like {{"sentence": "Tom eats."}}.')
            texts.append(each["sentence"])
        return self._label([[t for t in doc if not t.is_space] for doc in self._nlp.pipe(texts)])

    def _label(self, sentences: list[list[Token]]) -> list[Result]:
        labeller = self._labeller
        words = [[token.text for token in row] for row in sentences]
        given = None
        # With no words there is no tag to see, and no reason to load a network that finds verbs.
        if not any(words) or any(token.pos for row in sentences for token in row):
            given = [
                [i for i, t in enumerate(row) if t.pos_ in ("VERB", "AUX")] for row in sentences
            ]
        if labeller.archive is None:
            found = labeller.label_words(words, given=given)
            return [
                make_result(row, [(frame.start, write_tags(frame, len(row))) for frame in frames])
                for row, frames in zip(words, found, strict=True)
            ]
        # Frames would tidy an archive's tags, and its users expect them as they are.
        if given is None:
            found = labeller.runtime().label(words, True, labeller.batch_size)
            given = [[frame.start for frame in frames] for frames in found]
        tagged = labeller.archive.tags(words, given, labeller.batch_size)
        return [make_result(row, tags.items()) for row, tags in zip(words, tagged, strict=True)]
