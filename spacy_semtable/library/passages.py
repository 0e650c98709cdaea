"""Cuts a file's Markdown into titled passages. A list, table or code stays with its lead-in."""

import re
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from markdown_it import MarkdownIt

from ..document.passages import FilePassage
from ..text.blocks import EXCEPTION, is_rule
from ..text.sentences import FENCE, ITEM, split_sentences
from ..text.tidy import tidied
from .formats.source import Source

_FRONT_MATTER = re.compile(r"(---|\+\+\+) *\n(?=[\w-]+ *[:=]).*?\n\1 *$", re.DOTALL | re.MULTILINE)
_TITLE_FIELD = re.compile(r"^title *[:=](.+)", re.MULTILINE)
_UNMARKED_HEADING = re.compile(r"[^\n]{0,60}\w|\d[\d.]* +[A-Z][^\n.]{0,50}\.")
_ONLY_PICTURES = re.compile(r"(?:\s*+(?:\[?!\[[^\]]*+\]\S++|<[^<>]*+>|\[[^\]]++\]: .*+))++\s*")
_LONGEST_HEADING, _LONGEST_ITEM = 200, 400
_LONGEST_PASSAGE, _LONGEST_WHOLE = 1500, 4000  # of prose, and of a list or code
_BLOCKS = MarkdownIt("zero").enable(["fence", "heading", "lheading", "hr"])
_BLOCKS.core.ruler.enableOnly(["block"])


class _Block(NamedTuple):
    start: int
    end: int
    heading: str = ""
    depth: int = 0  # of a heading


def cut_passages(source: Source, name: str | None) -> list[FilePassage]:
    """Text above any heading takes the file's `name` as its title."""
    text, numbers, unit = source
    named = name and re.sub(r"[-_]+", " ", re.sub(r"\.[A-Za-z]\w*$", "", Path(name).name))
    found, line, counted = [], 0, 0
    for title, whole_start, whole_end in _paragraphs(text):
        header, header_numbers = "", list[int]()
        for start, end in _pieces(text, whole_start, whole_end):
            line, counted = line + text.count("\n", counted, start), start
            lines = text[start:end].rstrip().split("\n")
            own = numbers[line : line + len(lines)]
            if not lines[0].startswith("|"):
                header, header_numbers = "", []
            passage = header + "\n".join(lines)
            found.append(FilePassage(title or named, passage, unit, [*header_numbers, *own]))
            # The rest of a long table comes under its header again.
            for i, (above, below) in enumerate(zip(lines, lines[1:], strict=False)):
                if above[:1] == below[:1] == "|" and is_rule(below):
                    header, header_numbers = f"{above}\n{below}\n", list(own[i : i + 2])
    return found


def _blocks(text: str) -> Iterator[_Block]:
    """Headings, paragraphs, lists and code. The front matter's title is the outermost heading."""
    skip = 0
    if front := _FRONT_MATTER.match(text):
        skip = front.end()
        if title := _TITLE_FIELD.search(front[0]):
            yield _Block(0, 0, title[1].strip(" \t\"'")[:_LONGEST_HEADING])
    starts = list(accumulate((len(line) + 1 for line in text[skip:].split("\n")), initial=skip))
    tokens = _BLOCKS.parse(text[skip:])
    for i, token in enumerate(tokens):
        if token.level or token.map is None or token.type == "hr":
            continue
        start, end = (starts[line] for line in token.map)
        heading = tokens[i + 1].content if token.type == "heading_open" else ""
        if heading and "\n" not in heading and len(heading) <= _LONGEST_HEADING:
            yield _Block(start, end, tidied(heading), int(token.tag[1]))
        elif text[start:end].strip() and not _ONLY_PICTURES.fullmatch(text, start, end):
            yield _Block(start, end)


def _indent(block: str) -> int:
    return len(block) - len(block.lstrip(" \t"))


def _belongs(first: str, last: str, following: str) -> bool:
    """Whether a block goes on from those that run from `first` to `last`."""
    opening, led = following.strip(), first.rstrip().endswith(":")
    if last.rstrip("\n *_").endswith(":") or EXCEPTION.match(opening):
        return True
    if FENCE.match(opening.partition("\n")[0]) or opening.startswith("|"):
        return not last.lstrip().startswith(("|", "```", "~~~"))
    if last is first and _UNMARKED_HEADING.fullmatch(last.strip()):
        return True
    listing = ITEM.match(last) or _indent(last) > _indent(first)
    if ITEM.match(following):
        return bool(listing) and (led or max(len(last), len(following)) < _LONGEST_ITEM)
    return _indent(following) > _indent(first) + 1 and (led or bool(listing))


def _paragraphs(text: str) -> Iterator[tuple[str, int, int]]:
    """Title, start and end. A heading is the title of what follows, or text if nothing does."""
    blocks = list(_blocks(text))
    said = [text[block.start : block.end] for block in blocks]
    above: list[_Block] = []
    title, first = "", 0
    for i, (block, after) in enumerate(zip(blocks, [*blocks[1:], None], strict=False)):
        following = "" if after is None or after.heading else said[i + 1]
        if block.heading:
            above = [*(each for each in above if each.depth < block.depth), block]
            title = _title(above[0].heading, block.heading, following)
            childless = after is None or (after.heading and after.depth <= block.depth)
            if childless and block.start < block.end:
                yield title, block.start, block.end
        elif following and _belongs(said[first], said[i], following):
            continue
        else:
            yield title, blocks[first].start, block.end
        first = i + 1


def _title(outermost: str, nearest: str, following: str) -> str:
    """The model matches all of a title's words, and takes those before brackets as the topic."""
    if nearest == outermost:
        return nearest
    return f"{nearest} ({outermost})" if nearest in following else f"{outermost} ({nearest})"


def _pieces(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Cut long text between sentences, so that each passage is small enough to show."""
    cut, own = start, text[start:end]
    if len(own) > _LONGEST_PASSAGE:
        laid_out = any(ITEM.match(line) or FENCE.match(line) for line in own.split("\n"))
        longest = _LONGEST_WHOLE if laid_out else _LONGEST_PASSAGE
        for first, last in split_sentences(own)[1:] if len(own) > longest else ():
            if start + last - cut > longest:
                yield cut, start + first
                cut = start + first
    yield cut, end
