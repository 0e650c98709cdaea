"""Finds the names of a table's columns."""

import re
from collections.abc import Sequence

from ....document import grid
from .page import Line, Span
from .ruling import is_boxed, is_ruled


def is_figure(text: str) -> bool:
    """A date that wraps in a column's name leaves "29, 2023" on a line."""
    return grid.is_figure(text) and not re.search(r",( \d{4})?$", text)


def units_of(line: Line) -> str:
    """Such as "(In millions)" in italics, which is about all the columns wherever it stands."""
    found = {s.text for s in line.spans if s.style.italic and re.fullmatch(r"\(\D*\)", s.text)}
    return found.pop() if len(found) == 1 else ""


def count_heads(lines: Sequence[Line]) -> int:
    """The lines that name the columns are bold, or leave the first column empty."""
    first = min(lines, key=lambda line: line.left).spans[0]
    count = 0
    for line in lines[:10]:
        indented = line.left > first.right
        if any(is_figure(span.text) for span in line.spans[not indented :]):
            break
        above = lines[count - 1]
        parted = line.y - above.y > 1.6 * line.style.size or is_ruled(above, line, line.left + 1)
        second = count and above.left <= first.right and parted
        label = not indented and (len(line.spans) == 1 and not is_boxed(line) or second)
        plain = not indented and not line.style.bold
        if label or plain or (lines[0].style.bold and not line.style.bold and not indented):
            break
        count += 1
    return count if count < min(10, len(lines)) else 0


def share_groups(names: list[list[Span]]) -> None:
    """Columns of one name lie in groups, and a group's own name may be set over one column only."""
    texts, given = [tuple(span.text for span in name) for name in names], list(names)
    for text in dict.fromkeys(texts):
        twins = [i for i, own in enumerate(texts) if own == text and i]
        if not text or len(twins) < 2:
            continue
        ys, period = {round(span.y) for span in names[twins[0]]}, twins[1] - twins[0]
        for step in range(max(1 - period, 1 - twins[0]), min(period, len(names) - twins[-1])):
            theirs = [given[i + step] for i in twins]
            shared = {tuple(s.text for s in name if round(s.y) in ys) for name in theirs}
            groups = [[s for s in name if round(s.y) not in ys] for name in theirs]
            distinct = len({tuple(span.text for span in group) for group in groups}) == len(twins)
            if len(shared) == 1 and all(shared) and all(groups) and distinct:
                for i, group in zip(twins, groups, strict=True):
                    names[i] = sorted(names[i] + group, key=lambda span: span.y)
                break


def with_periods(names: list[str]) -> list[str]:
    """Of "2023" and "Year ended June 30, 2022", the words were set over both."""
    dated = {found[1] for name in names[1:] if (found := re.fullmatch(r"(.+ )\d{4}", name))}
    words = dated.pop() if len(dated) == 1 else ""
    return [words + name if re.fullmatch(r"\d{4}", name) else name for name in names]
