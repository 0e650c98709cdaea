"""Finds the words that fill the rich tables. A cell is the sum of the marks in its column."""

from collections.abc import Iterator
from typing import NamedTuple

from ..srl.names import base_role
from .context import Context, Line, part_of
from .sections import Section
from .words import Word

_PLACE_WORDS = frozenset("in at near from".split())
_NEAR, _VERY_NEAR = 0.3, 0.55


class Mark(NamedTuple):
    """One word's values in the channels of one table."""

    table: str
    word: Word | None  # None for a word of the title
    values: tuple[float, ...]
    asked: Word | None = None  # the question's word that it answers to
    partner: Section | None = None  # what it links to


def find_marks(line: Line, context: Context, question: Line) -> list[Mark]:
    return [
        *_matches(line, context, question),
        *_near(line, context),
        *_topic(line, context),
        *_bridges(line, context),
        *_answers(line, context, question),
    ]


def _matches(line: Line, context: Context, question: Line) -> Iterator[Mark]:
    field, query = context.field, context.field.query
    sequence = [word.term.key for word in line.words if word.term.key]
    pairs = query.bigrams.intersection(zip(sequence, sequence[1:], strict=False))
    paired = {key for pair in pairs for key in pair}
    title = context.standing.profile.title
    for key, j in query.index.items():
        share, asked = field.share[j], query.words[j]
        if key in line.first:
            word = line.words[line.first[key]]
            term, count = word.term, context.counts[key]
            own, other = line.role(word), question.role(asked)
            # Words of the topic say which passage is meant, not which sentence.
            new = 0.0 if key in context.topic else share
            spread = field.sentences_with[j] + count * (1 - context.standing.chance)
            values = (
                share, query.rarity[j] / 10, 0.25, new,
                new * (context.opened[key] == line.row), new * (count == 1),
                new * context.partner_lacks[j] / count, new / max(1.0, spread),
                share / max(1, field.passages_with[j]), new * (key in paired),
                new * term.capital, float(term.date or term.number),
                0.25 * bool(new and not term.capital) / count, float(j == query.focus) / count,
                new * query.nearness[j],
                share * bool(own and other and base_role(own.name) == base_role(other.name)),
                bool(other and other.name == "V") / count,
            )  # fmt: skip
            yield Mark("match", word, values, asked)
        elif key in title:
            yield Mark("match", None, (share, query.rarity[j] / 10, 0.25) + (0.0,) * 14, asked)


def _near(line: Line, context: Context) -> Iterator[Mark]:
    query, at = context.field.query, line.row - context.lines[0].row
    closeness = context.closeness[context.cuts[at] : context.cuts[at + 1]]
    places = list(line.first.values())
    found = zip(query.index, closeness.argmax(0).tolist(), closeness.max(0).tolist(), strict=True)
    for j, (key, best, close) in enumerate(found):
        if close > _NEAR and key not in line.first and key not in context.topic:
            share = context.field.share[j]
            value = share * (close - _NEAR)
            lacked = value * context.lacked[j]
            values = (
                value, share * max(0.0, close - _VERY_NEAR), lacked,
                lacked * context.partner_lacks[j], lacked * (close >= context.closest[j] - 1e-5),
                (close - _NEAR) * (j == query.focus),
            )  # fmt: skip
            yield Mark("near", line.words[places[best - 1]], values, query.words[j])


def _topic(line: Line, context: Context) -> Iterator[Mark]:
    field, words = context.field, line.words
    for key, share in context.topic.items():
        if key in line.first:
            values = (share, share * (context.opened[key] == line.row), 0.0, 0.0, 0.0)
            yield Mark("topic", words[line.first[key]], values)
    if line is context.lines[0]:
        return
    # "The film" stands for the topic as a pronoun does.
    described = (
        len(words) > 1 and words[0].term.plain in ("the", "this") and not words[1].term.capital
    )
    if (word := words[1] if described else line.pronoun) is not None:
        index = field.query.index
        meant = [index[key] for key in context.topic if key in index and key not in line.first]
        share = sum(field.share[j] for j in meant)
        yield Mark("topic", word, (0.0, 0.0, float(not described), float(described), share))


def _bridges(line: Line, context: Context) -> Iterator[Mark]:
    field, asked = context.field, context.field.query.index
    for (other, chance, topic), named_by in zip(context.partners, context.named_by, strict=True):
        whole = part_of(topic, line.first) ** 2
        for key, place in line.first.items():
            if key not in other.keys and key not in topic:
                continue
            word, count = line.words[place], context.counts[key]
            if key in context.topic:
                if not named_by:
                    continue
                values: tuple[float, ...] = (0.0,) * 7 + (named_by * context.topic[key],)
            elif key in topic:
                value = chance * topic[key]
                first = value * whole * (context.opened[key] == line.row)
                values = (value, value * whole, first, value * whole * (key not in asked))
                values += (0.0,) * 4
            elif key not in asked and (value := chance * field.lexicon.rarity(key) / 10) > 0.1:
                name = value * word.term.capital / count
                rare = name / max(1, field.names[key] - 1)
                values = (0, 0, 0, 0, name, rare, value / count - name, 0)
            else:
                continue
            yield Mark("bridge", word, values, partner=other.section)


def _answers(line: Line, context: Context, question: Line) -> Iterator[Mark]:
    query, words = context.field.query, line.words
    kinds, wanted = query.kinds, query.wh and question.role(query.wh)
    matched = [
        p for key, p in line.first.items() if key in query.index and key not in context.topic
    ]
    verbs = {words[place].start for place in matched}
    found = [
        (place, words[place])
        for key, place in line.first.items()
        if key not in query.index and key not in context.topic
        if (term := words[place].term).date or term.number or (term.capital and place)
    ]
    for place, word in found:
        term, own = word.term, line.role(word)
        # A long list of names is no likelier to hold the answer than a short one.
        part = len(found) ** -0.5
        name, date, number = part * term.capital, float(term.date), float(term.number)
        before = [each.term.plain for each in words[max(0, place - 2) : place]]
        time = date * max(kinds["time"], kinds["order"])
        amount = number * max(kinds["number"], kinds["choice"])
        where = term.capital * kinds["place"] * (not _PLACE_WORDS.isdisjoint(before))
        person = kinds["person"] * name * (1 + ("by" in before))
        fits = max(time, amount, where, name * (1 - max(kinds["time"], kinds["number"])))
        gap = min((abs(place - other) for other in matched), default=None)
        same = bool(wanted and own and base_role(own.name) == base_role(wanted.name))
        values = (
            name, date * part, number * part, time, amount, where, person,
            0.0 if gap is None else fits / gap,
            fits * (context.opened[term.key] == line.row) * part,
            fits * same, fits * bool(same and own and own.frame.start in verbs),
        )  # fmt: skip
        yield Mark("answer", word, values, query.wh)
