"""Gives kept sentences their frames: the Doc's own, or else the store's, or else new ones."""

from collections.abc import Sequence

from ..search.article import Article
from ..srl.context import in_context
from ..srl.frames import read_records
from ..srl.labeller import Labeller
from ..srl.store import Store


def supply_frames(articles: Sequence[Article], labeller: Labeller, store: Store | None) -> None:
    """Set every sentence's frames. Those that a Doc lacks also go to its article's `new_frames`."""
    missing = []
    for article in articles:
        own = []
        for sentence in article.question + article.sentences:
            if (frames := read_records(article.doc, sentence.start, sentence.end)) is None:
                own.append(sentence)
            else:
                sentence.set_frames(frames)
        placed = in_context(article.doc, [s.offsets for s in own], labeller, article.structure)
        missing += [(article, *pair) for pair in zip(own, placed, strict=True)]
    spans = [span for *_, each in missing for span in each.spans]
    stored = store.read(labeller, spans) if store and spans else [None] * len(spans)
    unknown = [span for span, frames in zip(spans, stored, strict=True) if frames is None]
    labelled = iter(labeller.label_spans(unknown))
    found = (next(labelled) if frames is None else frames for frames in stored)
    for article, sentence, each in missing:
        article.new_frames.append(whole := each.labelled(found))
        sentence.set_frames(whole.frames)
