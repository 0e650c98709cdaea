"""Tokenises a long text so that no token crosses the start of a sentence."""

import re
from collections.abc import Sequence
from weakref import WeakKeyDictionary

import numpy as np
from spacy.attrs import NORM, ORTH, SPACY
from spacy.language import Language
from spacy.tokens import Doc

from ..text.raised import DIGITS

# spaCy strips punctuation from a word one mark at a time, which takes quadratic time.
_RUN, _PIECE = re.compile(r"(?<!\S)\S{300,}"), 50
_FOOTNOTE = re.compile(rf"(?<=\w{{3}})(?<!\W10[{DIGITS}])(?<![{DIGITS}])[{DIGITS}]")
# A Doc's text never changes, but `doc.text` joins all its tokens anew each time.
_TEXTS: WeakKeyDictionary[Doc, str] = WeakKeyDictionary()


def text_of(doc: Doc) -> str:
    if (text := _TEXTS.get(doc)) is None:
        text = _TEXTS[doc] = doc.text
    return text


def length_of(doc: Doc) -> int:
    return doc[-1].idx + len(doc[-1].text_with_ws) if len(doc) else 0


def tokenise(nlp: Language, text: str, starts: Sequence[int]) -> Doc:
    inner = {at for at in starts if at and not text[at - 1].isspace()}
    inner.update(at for run in _RUN.finditer(text) for at in range(*run.span(), _PIECE) if at)
    inner.update(() if text.isascii() else (mark.start() for mark in _FOOTNOTE.finditer(text)))
    cuts = [0, *sorted(inner), len(text)]
    parts = [nlp.tokenizer(text[start:end]) for start, end in zip(cuts, cuts[1:], strict=False)]
    doc = parts[0] if len(parts) == 1 else _join(parts)
    _TEXTS[doc] = text
    return doc


def _join(parts: Sequence[Doc]) -> Doc:
    """Several times quicker than `Doc.from_docs`, since it copies only what a tokenizer sets."""
    words, spaces, norms = np.concatenate([part.to_array([ORTH, SPACY, NORM]) for part in parts]).T
    doc = Doc(parts[0].vocab, words=words.tolist(), spaces=spaces.astype(bool).tolist())
    return doc.from_array([NORM], norms.copy())
