"""Reads Markdown. It keeps its marks for emphasis and links, and loses what is not shown."""

import html
import re
from typing import Any

from markdown_it import MarkdownIt

from ...document.blocks import Block, Document
from ...text.raised import raised
from ...text.tidy import STRUCK
from .decoding import decode_lines
from .html import html_blocks
from .plain import text_blocks

_FRONT_MATTER = re.compile(r"(?ms)(---|\+\+\+) *\n(?=[\w-]+ *[:=]).*?\n\1 *$")
_TITLE_FIELD = re.compile(r"(?m)^title *[:=](.+)")
_CODE = r"(?P<code>(?ms:^[ \t]*+(?P<fence>`{3,}+|~{3,}+).*?(?:^[ \t]*+(?P=fence)|\Z))|`[^`\n]++`)"
_HIDING = (
    r"""\shidden(?![\w-])|style=["'][^"']*(?:display: ?none|visibility: ?hidden|line-through)"""
)
_UNSEEN = re.compile(
    rf"(?i){_CODE}|{STRUCK.pattern} ?|(?s:<!--(?:(?!<!--).){{0,50000}}?-->"
    rf"|<(?P<tag>del|s|strike|\w++(?=[^<>]*(?:{_HIDING})))\b[^<>]*+>"
    r"(?:(?!<(?P=tag)\b).){0,50000}?</(?P=tag)>)"
)
_INLINE = re.compile(
    rf"(?i){_CODE}|<sup>(?P<raised>[^<\n]{{1,40}})</sup>|(?P<gap><br ?/?>)"
    r"|(?P<entity>&#?\w{2,8};)"
)
# Many write a heading without the space that the standard asks for.
_TIGHT_HEADING = re.compile(rf"(?m){_CODE}|^(?P<marks>##{{1,5}}+|#(?=\w+ \w|\w+$))(?=[A-Z][a-z])")
_ONLY_PICTURES = re.compile(r"(?:\s*+\[?!\[[^\]]*+\]\S++)++\s*")
_HTML_OR_DEFINITION = re.compile(r"(?m)^ *(?:<[a-zA-Z/]|\[[^\]\n]+\]:)")
_BLOCKS = MarkdownIt("commonmark").disable(["code", "list", "blockquote"])
_BLOCKS.core.ruler.enableOnly(["block"])


def _without(match: re.Match[str]) -> str:
    """Every line keeps its number."""
    return match["code"] or "\n" * match[0].count("\n")


def _inline(match: re.Match[str]) -> str:
    if match["entity"]:
        return " ".join(html.unescape(match[0]).replace("|", "¦").split()) or " "
    return match["code"] or raised(match["raised"] or "") or " " * bool(match["gap"])


def _take_html(lines: list[str]) -> list[Block]:
    """Blanks the lines of HTML and of links' definitions, and gives the blocks of the HTML."""
    found, seen = [], dict[str, Any]()
    tokens = _BLOCKS.parse("\n".join(lines), seen)
    spans = [each["map"] for name, each in seen.get("references", {}).items() if name[0] != "^"]
    for token in tokens:
        if token.type == "html_block" and token.map:
            spans.append(token.map)
            for block in html_blocks(token.content):
                found.append(block._replace(places=[n + token.map[0] for n in block.places]))
    for first, stop in spans:
        lines[first:stop] = [""] * (stop - first)
    return found


def read_markdown(data: bytes) -> Document:
    """The front matter's title is the outermost heading."""
    text, blocks = decode_lines(data), []
    if front := _FRONT_MATTER.match(text):
        text = "\n" * front[0].count("\n") + text[front.end() :]
        if title := _TITLE_FIELD.search(front[0]):
            blocks.append(Block("heading", title[1].strip(" \t\"'"), [1]))
    if "<" in text or "~~" in text:
        text = _UNSEEN.sub(_without, text)
    if ("<" in text or "]:" in text) and _HTML_OR_DEFINITION.search(text):
        blocks += _take_html(lines := text.split("\n"))
        text = "\n".join(lines)
    if "<" in text or "&" in text:
        text = _INLINE.sub(_inline, text)
    if re.search("#[A-Z]", text):
        text = _TIGHT_HEADING.sub(lambda match: match["code"] or f"{match['marks']} ", text)
    blocks += (
        block
        for block in text_blocks(text)
        if block.kind == "code" or not _ONLY_PICTURES.fullmatch(block.text)
    )
    return Document(sorted(blocks, key=lambda block: block.places[0]), markup=True)
