"""Which questions are never trained on."""

import zlib

from .questions import Question

# The last questions of these sets are kept for reporting.
REPORTED = {"2wiki": 100, "qed": 200}


def hold_out(questions: list[Question], one_in: int = 10) -> tuple[list[Question], list[Question]]:
    """Training and tuning questions. A question stays on its side however the corpus changes."""
    tuned = [zlib.crc32(question.text.encode()) % one_in == 0 for question in questions]
    if len(set(tuned)) < 2:
        tuned = [not i for i in range(len(questions))]
    train, tune = ([q for q, t in zip(questions, tuned, strict=True) if t == x] for x in (0, 1))
    return train, tune
