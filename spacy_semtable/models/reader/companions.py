"""Which sentences another one needs: the rest of its list, its table's header, its code."""

from collections.abc import Container, Iterator

from ...document.structure import Structure
from ...search.article import Article
from ...text.blocks import Block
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
_UP = {"table": "It is the header of the row {}", "exception": "It is the rule before {}"}


def find_companions(
    article: Article, structure: Structure, asked: Container[int]
) -> Iterator[Companion]:
    """`asked` has the question's words."""
    for p in dict.fromkeys(sentence.passage for sentence in article.sentences):
        scored = {sentence.index for sentence in article.sentences if sentence.passage == p}
        for block in structure.blocks(p):
            if block.lead in scored or not scored.isdisjoint(block.members):
                for anchors, wanted, line in _needs(article, p, block, asked):
                    yield Companion(p, anchors, wanted, line)


def _needs(
    article: Article, p: int, block: Block, asked: Container[int]
) -> Iterator[tuple[list[int], list[int], str]]:
    kind, lead, members = block.kind, block.lead, list(block.members)
    text, sentences = article.text, article.layout.passages[p].sentences
    if kind == "quotation":
        yield members, members, "It is in the same quotation as {}"
        return
    matching = [i for i in members if any(t.key in asked for t in find_terms(text, *sentences[i]))]
    if lead is not None:
        yield [lead], ((kind == "table" and matching) or members)[:_MOST], _DOWN[kind]
    # A heading is as good as a title, and an item under it can stand alone.
    led = lead is not None and (kind not in ("list", "steps") or _ends_open(text, sentences[lead]))
    if led and lead is not None:
        yield members, [lead], _UP.get(kind, "It leads in to {}")
    short = sentences[members[-1]][1] - sentences[members[0]][0] <= _SHORT_LIST
    if kind in ("list", "steps", "code") and short:
        whole = led or kind != "list"
        anchors = members if whole else [i for i in members if i not in matching]
        yield anchors, members, f"It is in the same {'code' if kind == 'code' else 'list'} as {{}}"


def _ends_open(text: str, offsets: tuple[int, int]) -> bool:
    return text[slice(*offsets)].rstrip("*_").endswith(":")
