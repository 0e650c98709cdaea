"""Which sentences another one needs: the rest of its list, its table's header, its code."""

from collections.abc import Container, Iterator

from ...document.groups import Group, Groups
from ...document.layout import Offsets
from ...document.leads import ends_open, is_title
from ...document.structure import Structure
from ...search.article import Article
from ...text.words import find_terms
from ..base import Companion

_MOST = 40  # sentences that a lead-in or header brings
_SHORT_LIST = 1500  # characters, up to which one item brings the others
_DOWN = {
    "list": "It is an item under {}",
    "steps": "It is a step under {}",
    "table": "It is a row under the header {}",
    "code": "It is the code after {}",
    "exception": "It is an exception to {}",
}
_REVERSING = frozenset(
    "not no never t don dont prohibited forbidden banned excluded exclusions exceptions".split()
)


def find_companions(article: Article, groups: Groups, asked: Container[int]) -> Iterator[Companion]:
    """`asked` has the question's words."""
    for p in dict.fromkeys(sentence.passage for sentence in article.sentences):
        scored = {s.index: s.offsets for s in article.sentences if s.passage == p}
        for group in groups.around(next(iter(scored.values()))):
            if group.lead in scored or not scored.keys().isdisjoint(group.members):
                for anchors, wanted, line in _within(article, p, group, asked):
                    yield Companion(p, anchors, wanted, line)
        index = {at: i for i, at in enumerate(article.layout.passages[p].sentences)}
        for i, at in scored.items():
            for above, line in _above(groups.structure, at):
                yield Companion(p, [i], [index[above]], line)


def _above(structure: Structure, at: Offsets) -> Iterator[tuple[Offsets, str]]:
    """What a sentence cannot be understood without. A mere topic is as good as a title."""
    yield from ((line, "It is the header of the row {}") for line in structure.header(at))
    for lead in structure.leads(at):
        said, kind = structure.text[slice(*lead)], structure.kind(lead)
        if kind == "heading":
            if any(term.plain in _REVERSING for term in find_terms(said)):
                yield lead, "It is the heading over {}"
        elif ends_open(said) or structure.kind(at) != "item" or not is_title(said):
            yield lead, "It leads in to {}"


def _within(
    article: Article, p: int, group: Group, asked: Container[int]
) -> Iterator[tuple[list[int], list[int], str]]:
    kind, lead, members = group
    text, sentences = article.text, article.layout.passages[p].sentences
    if kind == "quotation":
        yield members, members, "It is in the same quotation as {}"
        return
    matching = [i for i in members if any(t.key in asked for t in find_terms(text, *sentences[i]))]
    if lead is not None:
        yield [lead], ((kind == "table" and matching) or members)[:_MOST], _DOWN[kind]
        if kind == "exception":
            yield members, [lead], "It is the rule before {}"
    short = sentences[members[-1]][1] - sentences[members[0]][0] <= _SHORT_LIST
    if kind in ("list", "steps", "code") and short:
        whole = kind != "list" or (lead is not None and ends_open(text[slice(*sentences[lead])]))
        anchors = members if whole else [i for i in members if i not in matching]
        yield anchors, members, f"It is in the same {'code' if kind == 'code' else 'list'} as {{}}"
