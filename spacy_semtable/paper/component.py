"""The `semtable_tables` pipe."""

from collections.abc import Callable

from spacy.language import Language
from spacy.tokens import Doc

from ..document.layout import find_layout, write_layout
from ..search.article import Article
from ..srl.frames import read_records
from ..tables.extension import register_extensions, write_tables
from .matchers import Matcher
from .tables import PaperTables, check_size


@Language.factory(
    "semtable_tables",
    requires=["doc._.srl_frames"],
    assigns=["doc._.role_tables"],
    default_config={"matcher": {"@misc": "semtable.ContentWordMatcher.v1"}, "s": 10, "v": 4},
)
def make_tables(nlp: Language, name: str, matcher: Callable, s: int, v: int) -> "TableBuilder":
    return TableBuilder(matcher, s, v)


class TableBuilder:
    """Builds the paper's nine tables for every sentence, from the frames in the Doc."""

    def __init__(self, matcher: Matcher, s: int, v: int) -> None:
        check_size(s, v)
        self._matcher, self._s, self._v = matcher, s, v
        register_extensions()

    def __call__(self, doc: Doc) -> Doc:
        register_extensions()
        if (layout := find_layout(doc)) is None:
            return doc
        article = Article.of(doc, doc.text, layout)
        for sentence in article.question + article.sentences:
            if (frames := read_records(doc, sentence.start, sentence.end)) is None:
                raise ValueError(
                    "semtable_tables needs every sentence's frames. Add semtable_srl before it, "
                    "or assign doc._.srl_frames."
                )
            sentence.set_frames(frames)
        tables = PaperTables(article, self._matcher, self._s, self._v)
        write_layout(doc, layout)
        write_tables(doc, article, tables)
        return doc
