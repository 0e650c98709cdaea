"""Gives kept sentences their frames: the Doc's own, or else the store's, or else new ones."""

from collections.abc import Sequence

from ..document.layout import span_at
from ..search.article import Article
from ..srl.frames import LabelledText, read_records
from ..srl.labeller import Labeller
from ..srl.store import Store


def supply_frames(articles: Sequence[Article], labeller: Labeller, store: Store | None) -> None:
    """Set every sentence's frames. Those that a Doc lacks also go to its article's `new_frames`."""
    missing = []
    for article in articles:
        for sentence in article.question + article.sentences:
            if (frames := read_records(article.doc, sentence.start, sentence.end)) is None:
                missing.append(
                    (article, sentence, span_at(article.doc, sentence.start, sentence.end))
                )
            else:
                sentence.set_frames(frames)
    spans = [span for _, _, span in missing]
    stored = store.read(labeller, spans) if store and spans else [None] * len(spans)
    unknown = [span for span, frames in zip(spans, stored, strict=True) if frames is None]
    labelled = iter(labeller.label_spans(unknown))
    for (article, sentence, _), frames in zip(missing, stored, strict=True):
        sentence.set_frames(next(labelled) if frames is None else frames)
        article.new_frames.append(LabelledText(sentence.start, sentence.end, sentence.frames))
