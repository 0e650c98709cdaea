"""Gold sentences in and out of Docs."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from spacy.tokens import Doc, Span
from spacy.vocab import Vocab

from .frames import LabelledText, read_records, write_records
from .records import Argument, FrameRecord, GoldSentence

_PARTIAL = "semtable.partial"


def word_records(sentence: Span) -> list[FrameRecord] | None:
    """A sentence's frames by word offsets. Arguments are cut at the sentence's edges."""
    records = read_records(sentence.doc, sentence.start_char, sentence.end_char)
    if not records:
        return records
    starts = [token.idx for token in sentence]

    def words(start: int, end: int) -> tuple[int, int]:
        return max(0, bisect_right(starts, start) - 1), bisect_left(starts, end)

    return [
        FrameRecord(
            *words(frame.start, frame.end),
            frame.roleset,
            frame.kind,
            tuple(
                Argument(role, *words(start, end))
                for role, start, end in frame.arguments
                if start < sentence.end_char and end > sentence.start_char
            ),
        )
        for frame in records
    ]


def read_gold(sentence: Span) -> GoldSentence | None:
    frames = word_records(sentence)
    if frames is None:
        return None
    words, tags = [token.text for token in sentence], [token.tag_ for token in sentence]
    return GoldSentence(words, tags, frames, bool(sentence.doc.user_data.get(_PARTIAL)))


def make_gold_doc(vocab: Vocab, gold: GoldSentence, spaces: Sequence[bool] | None = None) -> Doc:
    starts = [i == 0 for i in range(len(gold.words))]
    doc = Doc(vocab, gold.words, spaces, tags=gold.tags, sent_starts=starts)  # type: ignore
    begins, ends = [token.idx for token in doc], [token.idx + len(token) for token in doc]
    write_records(
        doc, [LabelledText(0, ends[-1], [frame.mapped(begins, ends) for frame in gold.frames])]
    )
    if gold.partial:
        doc.user_data[_PARTIAL] = True
    return doc
