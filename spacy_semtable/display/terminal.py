"""Prints a Doc's outcome: its answer, its facts with roles and reasons, and its possible facts."""

from rich.console import Console
from rich.text import Text
from spacy.tokens import Doc, Span

from ..document.layout import Layout, read_layout, span_at
from ..document.structure import Structure
from ..srl.frames import Frame
from ..srl.records import ROW
from ..support.facts import Fact, Reason
from ..text.printable import printable
from .cells import answer_cell
from .chain import find_chain, with_companions
from .labels import location, role_family
from .outcomes import Outcome, by_passage, find_outcome, shortcomings

_REASONS, _TELLING = 3, 0.2
_COLOURS = {"v": "magenta", "arg0": "blue", "arg1": "green", "arg2": "cyan", "argm": "yellow"}


def print_facts(doc: Doc, console: Console, scope: str | None = None) -> None:
    """`scope` says what was searched."""
    layout, outcome = read_layout(doc), find_outcome(doc, scope)
    assert layout is not None
    if outcome.facts:
        _print_answer(doc, console)
        _print_sure(doc, layout, outcome.facts, console)
    if outcome.possible:
        _print_possible(doc, layout, outcome, console)
    if outcome.kind == "nothing":
        console.print(Text(printable(outcome.line), "bold"), soft_wrap=True)


def _print_answer(doc: Doc, console: Console) -> None:
    if (answer := doc._.answer) is not None:
        _hang(console, Text("Answer: "), Text(printable(" ".join(answer.text.split())), "bold"))
        if (cell := answer_cell(doc)) is not None:
            _hang(console, Text(" " * len("Answer: ")), Text(printable(str(cell))))
        console.print()


def _print_possible(doc: Doc, layout: Layout, outcome: Outcome, console: Console) -> None:
    """Without roles or colours, so that none can be taken for a fact."""
    lesser, text = outcome.kind == "sure", doc.text
    structure = Structure.of(text, layout)
    line = Text("\n" * lesser + outcome.line, "yellow" if lesser else "bold yellow")
    console.print(line, soft_wrap=True)
    for number, (best, facts) in enumerate(by_passage(outcome, structure).items()):
        where = location(best, text, place := layout.passages[best.passage_index])
        about = printable(f"? {where}  score {best.score:.2f}  {' > '.join(best.headings)}")
        console.print(Text(f"\n{about.rstrip()}", "dim"), soft_wrap=True)
        for fact in facts:
            code = structure.kind(place.sentences[fact.sentence_index]) == "code"
            for said in fact.text.splitlines() if code else [fact.text]:
                _hang(console, Text("  "), Text(printable(said), "dim" * lesser))
        if not (lesser or number):
            _print_reasons(console, shortcomings(best))


def _print_sure(doc: Doc, layout: Layout, facts: list[Fact], console: Console) -> None:
    text = doc.text
    question = span_at(doc, layout.question[0][0], layout.question[-1][1])
    structure = Structure.of(text, layout)
    groups = with_companions(facts)
    chain = [link.fact for link in find_chain(list(groups), question)]
    for number, fact in enumerate(chain + [fact for fact in groups if fact not in chain]):
        place, frame = layout.passages[fact.passage_index], _main_frame(fact)
        where = Text(printable(location(fact, text, place)), "bold")
        if number:
            console.print()
        about = printable(f"  score {fact.score:.2f}  {' > '.join(fact.headings)}".rstrip())
        console.print(Text.assemble(where, (about, "dim")), soft_wrap=True)
        for each in groups[fact]:
            at = place.sentences[each.sentence_index]
            if each is fact and structure.kind(at) != "code":
                _hang(console, Text("  "), _sentence(fact, place.start + fact.start_char, frame))
                continue
            for line in each.text.splitlines():
                _hang(console, Text("  "), Text(printable(line)))
        if frame is not None:
            _hang(console, Text("    roles ", "dim"), _roles(frame))
        _print_reasons(console, _shown(fact))


def _shown(fact: Fact) -> list[Reason]:
    """The leading reason, then those in favour that point at words, which a user can check."""
    rest = sorted(fact.reasons[1:], key=lambda r: not (r.span and r.weight > _TELLING))
    return [*fact.reasons[:1], *rest][:_REASONS]


def _print_reasons(console: Console, reasons: list[Reason]) -> None:
    for reason in reasons:
        weight = Text(f"{reason.weight:+9.2f} ", "green" if reason.weight > 0 else "red")
        _hang(console, weight, Text(printable(str(reason))))


def _hang(console: Console, label: Text, body: Text) -> None:
    """Wrap for a terminal, but keep a line whole for the next program in a pipe."""
    width = max(20, console.width - len(label))
    for i, line in enumerate(body.wrap(console, width) if console.is_terminal else [body]):
        console.print(Text.assemble(" " * len(label) if i else label, line), soft_wrap=True)


def _main_frame(fact: Fact) -> Frame | None:
    """The frame whose roles the reasons speak of most."""

    def weight(frame: Frame) -> float:
        return sum(
            abs(reason.weight)
            for reason in fact.reasons
            for span in _spans(frame)
            if reason.span and reason.role == span.label_
            if span.start <= reason.span.start < span.end
        )

    frames = [frame for frame in fact.span._.srl_frames or () if frame.arguments]
    return max(frames, key=weight, default=None)


def _spans(frame: Frame) -> list[Span]:
    return sorted([frame.predicate, *frame.arguments], key=lambda span: span.start)


def _colour(span: Span) -> str:
    return _COLOURS.get(role_family(span.label_), "")


def _sentence(fact: Fact, start: int, frame: Frame | None) -> Text:
    line = Text(printable(fact.text))
    styled = [(span, _colour(span)) for span in _spans(frame)] if frame else []
    styled += [(r.span, "bold underline") for r in _shown(fact) if r.span]
    for span, style in styled:
        line.stylize(style, max(0, span.start_char - start), max(0, span.end_char - start))
    return line


def _roles(frame: Frame) -> Text:
    def part(span: Span) -> Text:
        name = frame.role_names.get(span.label_, "column" if frame.kind == ROW else "action")
        return Text(printable(f"[{name}: {' '.join(span.text.split())}]"), _colour(span))

    return Text(" ").join(map(part, _spans(frame)))
