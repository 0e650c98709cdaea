"""Explains the question of the paper's Figure 1."""

from pathlib import Path

from ....display.page import render
from ....support.facts import explain
from ..runner import Runner
from ..splits import sentence_keys
from . import markdown
from .findings import Findings

_WORDS = ("director of the romantic comedy", "big stone gap")
_REASONS = 3


def describe_figure1(findings: Findings, runner: Runner, page: Path) -> str:
    """Also writes the `page` that shows the question's tables."""
    articles, (measured,) = runner.articles, findings.rows.values()
    questions = (*articles.dev, *articles.tune, *articles.train)
    found = next((q for q in questions if all(w in q.question.text.lower() for w in _WORDS)), None)
    if found is None:
        return "The corpus does not hold that question."
    if not measured.metrics:
        return "The corpus has too few questions in the paper's setting to train a model."
    doc = runner.pipe(measured.row.runs[0])(found.article.doc.copy())
    page.write_text(render(doc), encoding="utf-8")
    threshold, rows = measured.results[0].threshold, []
    for key in sentence_keys(found.question):
        fact = explain(doc, *key)
        reasons = (
            f"{reason.weight:+.2f} `{reason.table}`: {markdown.escaped(str(reason))}"
            for reason in fact.reasons[:_REASONS]
        )
        flags = key in (found.question.facts or ()), fact.score >= threshold
        said = ("yes" if flag else "no" for flag in flags)
        rows.append((markdown.escaped(fact.text), *said, f"{fact.score:.2f}", "<br>".join(reasons)))
    seen = "" if found in articles.dev else " It is one of the training questions."
    return "\n\n".join(
        (
            f"> {markdown.escaped(found.question.text)}",
            f"The threshold is {threshold:.2f}. [{page.name}]({page.name}) shows the tables.{seen}",
            markdown.table(("Sentence", "Gold", "Chosen", "Score", "Largest reasons"), rows),
        )
    )
