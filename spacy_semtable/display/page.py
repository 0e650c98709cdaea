"""`render`: a processed Doc as one self-contained HTML page."""

import html
from collections.abc import Iterable
from functools import cache
from typing import TYPE_CHECKING, Any

from spacy.tokens import Doc

from ..document.layout import Offsets, is_claim_doc
from ..text.printable import printable
from .citations import cite
from .heatmaps import reason_words
from .labels import hidden_offsets, phrase, role_family, unmarked
from .outcomes import shortcomings
from .view import make_view

if TYPE_CHECKING:
    from jinja2 import Environment


class Page(str):
    """HTML. A notebook shows it in a sandboxed frame, which keeps its styles and script inside."""

    def _repr_html_(self) -> str:
        return (
            '<iframe title="Supporting facts" sandbox="allow-scripts" style="width:100%;'
            f'height:760px;border:0;resize:vertical" srcdoc="{html.escape(self)}"></iframe>'
        )

    def __repr__(self) -> str:
        return f"<HTML page of {len(self):,} characters>"


def render(doc: Doc) -> Page:
    """A Doc's facts, reasons and role tables as a page, to show in a notebook or to save.

    Of a claim Doc, the page has its text with verdicts and citations.
    """
    if is_claim_doc(doc):
        return fill_template("check.html", citations=cite(doc))
    return render_question(doc)


def render_question(doc: Doc, scope: str | None = None) -> Page:
    """`scope` says what was searched."""
    return fill_template("question.html", view=make_view(doc, scope=scope))


def fill_template(name: str, **values: Any) -> Page:
    return Page(_environment().get_template(name).render(values))


@cache
def _environment() -> "Environment":
    from jinja2 import Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "shortcomings": shortcomings,
        "unmarked": unmarked,
        "phrase": phrase,
        "skipped": lambda fact: " ".join(map(str, hidden_offsets(fact.text, fact))),
        "family": role_family,
        "words": reason_words,
        "offsets": _offsets,
    }
    return environment


def _offsets(words: Iterable[Offsets]) -> str:
    return " ".join(f"{start}-{end}" for start, end in dict.fromkeys(words))
