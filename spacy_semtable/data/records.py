"""Reads the records of a question file: JSON, JSON Lines, CSV or Parquet, whole or in parts."""

import ast
import csv
import gzip
import io
import json
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from ..library.formats.decoding import decode
from ..library.formats.delimited import csv_rows
from ..text import limits

Record = tuple[Any, int | None]  # a line of JSON with its number, or a parsed value

NOT_UTF8 = "not UTF-8 text. Save the file as UTF-8."
_NOT_SPACE = re.compile(r"[^\s\ufeff]")
_PARQUET, _CSV = (".parquet", ".pq"), (".csv", ".tsv")
_JSON = (".json", ".jsonl", ".ndjson")
_PASSAGES = ("passages", "context")
_SPLIT = re.compile(r"(.+)-\d+-of-\d+")


def _suffix(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def _opened(path: Path) -> Any:
    return gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb")


def parts_of(path: Path) -> list[Path]:
    """The file itself, or a folder's Parquet files in the order of their numbers."""
    if not path.is_dir():
        return [path]
    found = [f for f in path.rglob("[!._]*") if f.suffix.lower() in _PARQUET and f.is_file()]
    return sorted(found, key=lambda f: re.sub(r"\d+", lambda n: n[0].zfill(20), str(f)))


def holds_questions(path: Path) -> bool:
    """Rather than text to be asked about."""
    if path.is_dir():
        return bool(parts_of(path))
    if _suffix(path) in _CSV:
        with suppress(ValueError, csv.Error):
            return bool(_table(path))
    return _suffix(path) in (*_JSON, *_PARQUET)


def read_records(path: Path) -> Iterator[Record]:
    """JSON Lines and Parquet are streamed. A JSON array and CSV are read whole."""
    try:
        if path.is_dir() or _suffix(path) in _PARQUET:
            for part in _one_split(path):
                yield from _parquet(part)
        else:
            yield from _csv(path) if _suffix(path) in _CSV else _text(path)
    except (gzip.BadGzipFile, EOFError, zlib.error, csv.Error) as error:
        raise ValueError(f"{path} is damaged: {error}.") from None


def count_records(path: Path) -> int:
    if not path.is_dir() and _suffix(path) not in _PARQUET:
        return sum(1 for _ in read_records(path))
    count = 0
    for part in _one_split(path):
        with _open_parquet(part) as file:
            count += file.metadata.num_rows
    return count


def _one_split(path: Path) -> list[Path]:
    if not (parts := parts_of(path)):
        raise ValueError(f"{path} is a folder without Parquet files. Name a question file.")
    splits = sorted({match[1] for part in parts if (match := _SPLIT.match(part.name))})
    if len(splits) > 1:
        raise ValueError(f"{path} holds several splits ({', '.join(splits)}). Name one's files.")
    return parts


def _table(path: Path) -> tuple[list[str], Iterator[tuple[int, list[str]]]]:
    with _opened(path) as file:
        try:
            rows = csv_rows(decode(file.read()))
        except ValueError as error:
            raise ValueError(f"Cannot read {path}: {error}.") from None
    header = ["_".join(name.lower().split()) for name in next(rows, (0, []))[1]]
    if "question" not in header or not set(_PASSAGES) & set(header):
        named = ", ".join(header)[:200]
        raise ValueError(f"{path} needs the columns question and passages, but has: {named}.")
    return header, rows


def _cell(name: str, text: str) -> Any:
    """A list is JSON, or as Python prints it. Other text is a single passage."""
    if name in (*_PASSAGES, "facts", "supporting_facts"):
        for parse in (json.loads, ast.literal_eval) if text.lstrip()[:1] in "[{" else ():
            with suppress(ValueError, SyntaxError, RecursionError, MemoryError, TypeError):
                return parse(text.strip())
        return [text] if name in _PASSAGES and not re.match(r"\s*\[\s*[\[{\"']", text) else text
    return text


def _csv(path: Path) -> Iterator[Record]:
    header, rows = _table(path)
    for line, row in rows:
        if any(row[len(header) :]):
            raise ValueError(
                f"{path}, line {line}: more cells than columns. Is a quotation mark missing?"
            )
        cells = zip(header, row, strict=False)
        yield {name: _cell(name, text) for name, text in cells if text or name == "answer"}, None


@contextmanager
def _open_parquet(path: Path) -> Iterator[Any]:
    import pyarrow.parquet

    with path.open("rb") as file:
        try:
            yield pyarrow.parquet.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
        except (pyarrow.ArrowException, OSError, UnicodeDecodeError) as error:
            raise ValueError(f"{path} is not a readable Parquet file: {error}".strip()) from None


def _parquet(path: Path) -> Iterator[Record]:
    with _open_parquet(path) as file:
        batches = file.iter_batches(64, use_threads=False)
        yield from ((row, None) for batch in batches for row in batch.to_pylist())


def _text(path: Path) -> Iterator[Record]:
    # Bytes that are not UTF-8 are kept, so that they spoil only their own line.
    with io.TextIOWrapper(_opened(path), "utf-8-sig", "surrogateescape") as file:
        number = 0
        for line, read in enumerate(iter(lambda: file.readline(limits.RECORD_CHARS + 2), ""), 1):
            text = read.removeprefix("\ufeff")  # files that were joined keep their byte order marks
            if not number and (text.lstrip().startswith("[") or text.strip() == "{"):
                yield from _whole(path, "\n" * (line - 1) + text + file.read())
            elif text.strip():
                number += 1
                yield text.removesuffix("\n"), line
            while read and not read.endswith("\n"):
                read = file.readline(limits.RECORD_CHARS)


def _whole(path: Path, text: str) -> Iterator[Record]:
    """An array, or objects that spread over lines, as jq prints them."""
    values, decoder, at = [], json.JSONDecoder(), 0
    try:
        text.encode()
        while start := _NOT_SPACE.search(text, at):
            value, at = decoder.raw_decode(text, start.start())
            values += value if isinstance(value, list) else [value]
    except UnicodeEncodeError as error:
        line = text.count("\n", 0, error.start) + 1
        raise ValueError(f"{path}, line {line}: {NOT_UTF8}") from None
    except json.JSONDecodeError as error:
        where = f"line {error.lineno}, column {error.colno}"
        raise ValueError(f"{path} is not valid JSON: {error.msg} ({where}).") from None
    except RecursionError:
        raise ValueError(f"{path} is nested too deeply to be a question file.") from None
    return ((value, None) for value in values)
