"""Matchers. Each maps a Span to keys, and two Spans match when they share a key."""

from collections.abc import Callable, Hashable, Iterable

from spacy.tokens import Span
from spacy.util import registry

from ..text.words import find_terms

Matcher = Callable[[Span], Iterable[Hashable]]
_INSIDE, _BEGINS = 1, 3


def content_keys(text: str, start: int = 0, end: int | None = None) -> frozenset[int]:
    return frozenset(term.key for term in find_terms(text, start, end) if term.key)


def content_words(span: Span) -> frozenset[int]:
    return content_keys(span.text)


def entities(span: Span) -> set[tuple[int, ...]]:
    doc, found = span.doc, set()
    if not doc.has_annotation("ENT_IOB"):
        raise ValueError(
            "semtable.EntityMatcher.v1 needs doc.ents, but no entity recogniser ran. Add one "
            "before this pipe; in the workflows, name a pipeline that has one in vars.ner."
        )
    for token in span:
        if token.ent_iob == _BEGINS or (token.ent_iob == _INSIDE and token.i == span.start):
            start, end = token.i, token.i + 1
            while start and doc[start].ent_iob == _INSIDE:
                start -= 1
            while end < len(doc) and doc[end].ent_iob == _INSIDE:
                end += 1
            found.add(tuple(term.key for term in find_terms(doc[start:end].text) if term.key))
    return found - {()}


@registry.misc("semtable.ContentWordMatcher.v1")
def make_content_word_matcher() -> Matcher:
    return content_words


@registry.misc("semtable.EntityMatcher.v1")
def make_entity_matcher() -> Matcher:
    return entities
