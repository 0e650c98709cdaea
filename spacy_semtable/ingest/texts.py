"""Reads text and Markdown files into passages that know their file and line."""

import io
import os
import re
import sys
from collections.abc import Iterator, Sequence
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple

from markdown_it import MarkdownIt

from ..text.sentences import split_sentences

_STDIN = Path("-")
SUFFIXES = (".txt", ".text", ".md", ".markdown", ".mdx", ".rst")
_FRONT_MATTER = re.compile(r"(---|\+\+\+) *\n(?=[\w-]+ *[:=]).*?\n\1 *$", re.DOTALL | re.MULTILINE)
_TITLE_FIELD = re.compile(r"^title *[:=](.+)", re.MULTILINE)
_LEAD_IN = re.compile(r"[^\n]{0,60}\w|[^\n]{1,200}:")  # a heading without markup, or a list's intro
_LONGEST_HEADING, _LONGEST_PASSAGE = 200, 1500
_BLOCKS = MarkdownIt("zero").enable(["fence", "heading", "lheading", "hr", "list"])


class _Block(NamedTuple):
    start: int
    end: int
    heading: str = ""
    depth: int = 0  # of a heading


def read_texts(paths: Sequence[Path]) -> list[dict[str, Any]]:
    """The paragraphs of files and folders, as passages with `meta={"file", "line"}`.

    "-", or no path at all, stands for standard input.
    """
    if not paths and sys.stdin.isatty():
        raise ValueError("Name some files or folders, or pipe text in.")
    files: dict[str, Path] = {}
    for path in paths or [_STDIN]:
        for file in _text_files(path) if path.is_dir() else [path]:
            files.setdefault(os.path.realpath(file), file)
    return [passage for file in files.values() for passage in _read(file)]


def _text_files(folder: Path) -> list[Path]:
    found = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".")]
        found += [Path(parent, name) for name in names if not name.startswith(".")]
    if not (found := sorted(filter(_is_text, found))):
        raise ValueError(f"{folder} holds no text or Markdown files ({', '.join(SUFFIXES)}).")
    return found


def _is_text(file: Path) -> bool:
    if not file.is_file() or file.suffix:
        return file.is_file() and file.suffix.lower() in SUFFIXES
    with file.open("rb") as stream:  # a README, or a program
        return b"\0" not in stream.read(8192)


def _read(file: Path) -> Iterator[dict[str, Any]]:
    name = "<stdin>" if file == _STDIN else os.fsencode(file).decode(errors="replace")
    data = sys.stdin.buffer.read() if file == _STDIN else file.read_bytes()
    try:
        text = io.TextIOWrapper(io.BytesIO(data), "utf-8-sig").read()
    except UnicodeDecodeError:
        text = None
    if text is None or "\0" in text:
        raise ValueError(f"{name} is not UTF-8 text. Save it as plain text in UTF-8.")
    named = None if file == _STDIN else re.sub(r"[-_]+", " ", Path(name).stem)
    line, counted = 1, 0
    for title, whole_start, whole_end in _paragraphs(text):
        for start, end in _pieces(text, whole_start, whole_end):
            line, counted = line + text.count("\n", counted, start), start
            meta = {"file": name, "line": line}
            yield {"title": title or named, "text": text[start:end].rstrip(), "meta": meta}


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
            yield _Block(start, end, heading, int(token.tag[1]))
        elif text[start:end].strip():
            yield _Block(start, end)


def _paragraphs(text: str) -> Iterator[tuple[str, int, int]]:
    """Title, start and end. A heading is the title of what follows, or text if nothing does."""
    blocks = list(_blocks(text))
    above: list[_Block] = []
    title, lead_in = "", None
    for block, after in zip(blocks, [*blocks[1:], None], strict=False):
        following = "" if after is None or after.heading else text[after.start : after.end]
        if block.heading:
            above = [*(each for each in above if each.depth < block.depth), block]
            title = _title(above[0].heading, block.heading, following)
            childless = after is None or (after.heading and after.depth <= block.depth)
            if childless and block.start < block.end:
                yield title, block.start, block.end
        elif (
            not lead_in and following and _LEAD_IN.fullmatch(text[block.start : block.end].strip())
        ):
            lead_in = block
        else:
            yield title, (lead_in or block).start, block.end
            lead_in = None


def _title(outermost: str, nearest: str, following: str) -> str:
    """The model matches all of a title's words, and takes those before brackets as the topic."""
    if nearest == outermost:
        return nearest
    return f"{nearest} ({outermost})" if nearest in following else f"{outermost} ({nearest})"


def _pieces(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Cut text that has no blank lines, so that each passage is small enough to show."""
    cut = start
    if end - start > _LONGEST_PASSAGE:
        for first, last in split_sentences(text[start:end])[1:]:
            if start + last - cut > _LONGEST_PASSAGE:
                yield cut, start + first
                cut = start + first
    yield cut, end
