"""The largest input that is accepted. Each limit is far above real use."""

QUESTION_CHARS = 10_000
SENTENCE_CHARS = 20_000
PASSAGES = 50_000
RECORD_CHARS = 20_000_000


def check(what: str, size: int, limit: int, unit: str = "characters") -> None:
    if size > limit:
        raise ValueError(f"{what} has {size:,} {unit}, and the limit is {limit:,}.")
