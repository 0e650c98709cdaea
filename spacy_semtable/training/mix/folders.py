"""Questions on files, each with the passages that a Library over its folder gives the model."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from ...data.questions import Question
from ...library.collection import Collection, Found

_LINK = re.compile(r"\]\([^)]*\)?|<http[^>]*>?")


class Quote(NamedTuple):
    """Words that lie in a sentence that answers, or that hold several such sentences."""

    file: str
    line: int | None
    text: str


class Asked(NamedTuple):
    """There is no quote if nothing answers."""

    text: str
    quotes: Sequence[Quote]
    answer: str | None


class Folder(NamedTuple):
    """`files` has each one's text, by its name. The first is the one that is asked about."""

    files: Mapping[str, str]
    questions: Sequence[Asked]


def labelled_by_offsets(file: str, text: str, questions: Iterable[dict]) -> Folder:
    """Our own labels on others' documents hold none of their text."""
    found = []
    for each in questions:
        quotes = [Quote(file, text.count("\n", 0, i) + 1, text[i:j]) for i, j in each["evidence"]]
        answer = each["answer"] and " ".join(text[slice(*each["answer"])].split())
        found.append(Asked(each["question"], quotes, answer or ""))
    return Folder({file: text}, found)


def word_pairs(text: str) -> set[tuple[str, str]]:
    words = re.findall(r"[^\W_]+", _LINK.sub(" ", text).lower())
    return set(zip(words, words[1:] or [""], strict=False))


def holds(text: str, quote: str) -> bool:
    """Whether it has most of the quote's pairs of words. Markup and line breaks may differ."""
    wanted = word_pairs(quote)
    return 2 * len(wanted & word_pairs(text)) > len(wanted)


def _is_right(sentence: str, quote: Quote) -> bool:
    own, wanted = word_pairs(sentence), word_pairs(quote.text)
    shared = len(own & wanted)
    if quote.line is None:  # anywhere in the file, so it must be closer
        return shared > 0.7 * len(wanted) or (shared > 0.7 * len(own) and shared >= 4)
    return 2 * shared > len(wanted)


def _facts(found: Sequence[Found], quotes: Sequence[Quote]) -> Iterator[tuple[int, int]]:
    for p, each in enumerate(found):
        lines = range(min(each.passage.numbers) - 2, max(each.passage.numbers) + 3)
        near = [q for q in quotes if q.file == each.file and (q.line is None or q.line in lines)]
        passage, numbers = each.to_passage(), each.passage.numbers
        for i, (start, end) in enumerate(passage.sentences if near else ()):
            own = numbers[passage.text.count("\n", 0, start) : passage.text.count("\n", 0, end) + 1]
            # Rows and items that stand together may differ in one word.
            placed = [q for q in near if q.line is None or not own or own[0] <= q.line <= own[-1]]
            if any(_is_right(passage.text[start:end], quote) for quote in placed):
                yield p, i


def ask_folder(folder: Folder, name: str) -> Iterator[Question]:
    """A question whose evidence the index misses is left out."""
    with TemporaryDirectory() as root:
        for file, text in folder.files.items():
            (path := Path(root, file)).parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, "utf-8", newline="")
        collection, shared = Collection([root], False), dict[tuple, Found]()
        for number, asked in enumerate(folder.questions):
            found = []
            for each in collection.for_question(asked.text):
                each = each._replace(file=Path(each.file).relative_to(root).as_posix())
                first = shared.setdefault((each.file, each.passage.first, each.passage.text), each)
                found.append(first._replace(score=each.score))
            facts = frozenset(_facts(found, asked.quotes))
            if facts or not asked.quotes:
                passages = [each.to_passage() for each in found]
                yield Question(f"{name}-{number}", asked.text, passages, facts, answer=asked.answer)
