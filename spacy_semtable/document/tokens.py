"""Tokenises a long text so that no token crosses the start of a sentence."""

from collections.abc import Sequence

from spacy.language import Language
from spacy.tokens import Doc


def tokenise(nlp: Language, text: str, starts: Sequence[int]) -> Doc:
    cuts = [0, *(at for at in starts if at and not text[at - 1].isspace()), len(text)]
    parts = [nlp.tokenizer(text[start:end]) for start, end in zip(cuts, cuts[1:], strict=False)]
    return parts[0] if len(parts) == 1 else Doc.from_docs(parts, ensure_whitespace=False)
