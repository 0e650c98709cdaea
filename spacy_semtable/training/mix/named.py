"""Generates folders whose questions name a file, a section, a version, a code or a period.

The wording is model-written. Within one family no two attributes answer the same question, and
fillers and asides answer none, so the labels follow from what was written where.
"""

import calendar
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any

from .writing import Dice, Evidence, Page, lower_first, mentions, upper_first

LESSONS = ("siblings", "pairs", "sections", "releases", "codes", "periods", "kinds", "polarity")
_STYLES = {"plain": 0.52, "personal": 0.25, "keywords": 0.23}
_Entry = dict[str, Any]  # an object of the wording file
_Name = list[str]  # a name as it is written, then other ways to say it


@dataclass(frozen=True)
class FolderQuestion:
    """Without evidence, the folder has no answer.

    `answer` is text from the evidence, "yes" or "no", or None where no short answer stands there.
    """

    text: str
    evidence: list[Evidence]
    answer: str | None
    names: tuple[str, ...] = ()  # what the question names, as the folder would write it
    style: str = "plain"  # or "personal", or "keywords"


@dataclass(frozen=True)
class Folder:
    files: dict[str, str]
    questions: list[FolderQuestion]
    lesson: str = ""


def named_folders(path: Path, count: int, seed: int = 0) -> Iterator[Folder]:
    """Folders in the wording of the file at `path`, which teach each of the `LESSONS` in turn."""
    wording = json.loads(path.read_text(encoding="utf-8"))
    for number in range(count):
        lesson = LESSONS[number % len(LESSONS)]
        writer = _Writer(wording, Dice(f"{seed}/{number}", wording["pools"]))
        getattr(writer, lesson)()
        yield Folder({page.name: page.text for page in writer.pages}, writer.questions, lesson)


class _Writer:
    """Writes one folder. Each lesson is a method."""

    def __init__(self, wording: _Entry, dice: Dice) -> None:
        self.wording, self.dice = wording, dice
        self.family: _Entry = dice.choice(wording["families"])
        self.pages: list[Page] = []
        self.questions: list[FolderQuestion] = []
        self.names: list[_Name] = []
        self.absent: list[_Name] = []
        self.attributes: list[_Entry] = []
        self.told: dict[tuple[str, str], tuple[Evidence, str]] = {}  # by name and attribute
        # Siblings often come from one template, and then differ in nothing but their values.
        self.form = dice.randrange(3) if dice.chance(0.5) else None
        self.title, self.filing = dice.randrange(3), dice.randrange(3)
        self.suffix = dice.choice([".md", ".md", ".md", ".txt"])
        self.nested, self.listed = dice.chance(0.5), dice.chance(0.25)

    def siblings(self) -> None:
        self._cast(self.dice.randint(2, 5), 4, 7)
        self._describe_each(kept=0.8)
        self._look_up(lacking=0.17, absent=0.13)

    def pairs(self) -> None:
        dice = self.dice
        if dice.chance(0.6):
            self._cast(dice.randint(2, 5), 4, 6)
            self._describe_each(kept=1)
        else:
            self._cast(dice.randint(2, 4), 4, 4)
            self._describe_together(kept=1)
        asked = dice.sample(self.attributes, 4)
        unsaid = [each for each in self.family["attributes"] if each not in self.attributes]
        asked[0] = dice.choice(unsaid) if dice.chance(0.3) else asked[0]
        for attribute in asked:
            self._compare(attribute, dice.sample(self.names, 2))

    def sections(self) -> None:
        if self.dice.chance(0.35):
            return self._clauses()
        self._cast(self.dice.randint(2, 4), 3, 4)
        self._describe_together(kept=0.85)
        self._look_up(lacking=0.15, absent=0.13)

    def kinds(self) -> None:
        alone = self.dice.chance(0.4)
        self._cast(1 if alone else self.dice.randint(2, 3), 5, 7)
        self._describe_each(kept=0.55, evasive=True)
        if alone:
            for attribute in self.dice.sample(self.attributes, 4):
                self._ask_about(attribute, self.names[0], named=False)
            return
        # Where it can, this asks about one attribute of a file that tells it and one that does not.
        for attribute in sorted(self.attributes, key=lambda each: len(self._ends(each)))[-2:]:
            ends = self._ends(attribute)
            for name in ends if len(ends) == 2 else self.dice.sample(self.names, 2):
                self._ask_about(attribute, name)

    def polarity(self) -> None:
        dice = self.dice
        family = self.family = dice.choice(self.wording["rules"])
        self.names = dice.sample(family["names"], 1 if dice.chance(0.25) else dice.randint(2, 3))
        headings = dice.choice(family["headings"])
        cases: list[tuple[_Name, _Entry, list[Evidence], str | None]] = []
        for name in self.names:
            page, items = self._file(name), dice.sample(family["items"], 10)
            page.paragraph(dice.some(family["fillers"], 1, 3))
            cases += [(name, items.pop(), [], None)]
            for heading, answer in dice.sample(list(zip(headings, ("yes", "no"), strict=True)), 2):
                page.heading(heading, 2)
                listed = [items.pop() for _ in range(dice.randint(2 + (answer == "no"), 4))]
                lines = page.items([item["text"] for item in listed])
                cases += [(name, i, [line], answer) for i, line in zip(listed, lines, strict=True)]
        for name, item, evidence, verdict in dice.sample(cases, 4):
            text = dice.choice(family["asks"]).format(act=dice.choice(item["acts"]))
            names = [name] if len(self.names) > 1 else []
            text = self._naming(text, name, "personal") if names else text
            self._ask(text, "personal", names, evidence, verdict)

    def codes(self) -> None:
        dice = self.dice
        family = self.family = dice.choice(self.wording["registers"])
        codes = dice.near_codes(dice.choice(family["codes"]), dice.randint(7, 10))
        self.absent = [[codes.pop(dice.randrange(len(codes)))] for _ in range(3)]
        self.names, self.attributes = [[c] for c in codes], dice.some(family["attributes"], 2, 3)
        files = dice.choice([1, 1, 2])
        for number, title in enumerate(dice.sample(family["titles"], files)):
            page, names = self._page(title, title), self.names[number::files]
            page.paragraph(dice.some(family["fillers"], 1, 3))
            if dice.chance(0.35):
                self._tabulate(page, family["label"], names)
            else:
                for name in names:
                    self._tell(page, name, self._kept(0.9) or self.attributes)
            page.pad(family["fillers"], dice)
        self._look_up(lacking=0.06, absent=0.33)

    def periods(self) -> None:
        dice = self.dice
        family = self.family = dice.choice(self.wording["reports"])
        self.names, self.attributes = _periods(dice), dice.some(family["attributes"], 3, 4)
        self.absent = [self.names.pop(dice.randrange(6 - i)) for i in range(dice.randint(2, 3))]
        layout = dice.choice(["files", "headings", "sentences", "sentences", "columns", "rows"])
        for name in self.names if layout == "files" else []:
            page = self._file(name)
            self._tell(page, name, self._kept(0.85))
            page.pad(family["fillers"], dice)
        if layout != "files":
            title = dice.choice(family["titles"])
            page = self._page(title, title)
            page.paragraph(dice.some(family["fillers"], 2, 4))
            if layout in ("columns", "rows"):
                self._tabulate(page, "Period", self.names, across=layout == "columns")
            for name in self.names if layout in ("headings", "sentences") else []:
                if layout == "headings":
                    page.heading(name[0], 2)
                kept = self._kept(0.85) or self.attributes
                self._tell(page, name, kept, dated=layout == "sentences")
        self._look_up(lacking=0.1, absent=0.2)

    def releases(self) -> None:
        dice = self.dice
        family = self.family = self.wording["releases"]
        a, b = dice.randint(0, 4), dice.randint(2, 8)
        near = [f"{a}.{b}", f"{a}.{b}.1", f"{a}.{b}.2", f"{a}.{b}.10", f"{a}.{b + 1}.0"]
        near += [f"{a}.1{b}.0", f"{a}.1{b}.1", f"{a + 1}.{b}", f"{a + 1}.0.{b}"]
        versions = dice.some(near, 3, 4)
        versions.sort(key=lambda v: [int(part) for part in v.split(".")], reverse=True)
        # A question about 1.2 may mean the whole series, so it is not absent if 1.2.1 is there.
        absent = [v for v in near if not any(f"{w}.".startswith(f"{v}.") for w in versions)]
        page = Page(dice.choice(family["files"]))
        self.pages.append(page)
        page.heading(dice.fill(dice.choice(family["titles"])), 1)
        page.paragraph(dice.some(family["fillers"], 1, 3))
        heading, grouped = dice.choice(family["headings"]), dice.chance(0.6)
        unused = [(g, dice.sample(g["items"], len(g["items"]))) for g in family["groups"]]
        self.attributes = dice.some(family["attributes"], 0, 1)
        # Each case is the wording of its questions, what they name, the evidence and the answer.
        cases: list[tuple[_Entry, str, list[Evidence], str | None]] = []
        changes: list[tuple[_Entry, _Entry, list[Evidence]]] = []
        for version in versions:
            page.heading(heading.format(name=version), 2)
            self._tell(page, [version], self.attributes)
            for attribute in self.attributes:
                line, value = self.told[version, attribute["heading"]]
                cases.append((attribute["asks"], version, [line], value))
            everything = []
            for index in sorted(dice.some(range(len(unused)), 1, 2)):
                group, left = unused[index]
                items = [left.pop() for _ in range(dice.randint(1, 2))]
                texts = [item["text"] for item in items]
                if grouped:
                    page.heading(group["headings"][self.title], 3)
                else:
                    texts = [dice.choice(group["says"]).format(item=lower_first(t)) for t in texts]
                lines = page.items(texts)
                everything += lines
                cases.append((group["asks"], version, lines, None))
                changes += [(group, i, [line]) for i, line in zip(items, lines, strict=True)]
            # A new requirement is arguably a change too, which would make the label doubtful.
            if not any(each["heading"] == "Requirements" for each in self.attributes):
                cases.append((family["asks"], version, everything, None))
        page.pad(family["fillers"], dice)
        changes += [(group, left[0], []) for group, left in unused if left]
        dice.shuffle(changes)
        for asks, version, evidence, answer in dice.sample(cases, 4):
            style = self._style()
            if dice.chance(0.18):
                group, item, evidence = changes.pop()
                text = dice.choice(group["asks_version"][style])
                self._ask(text.format(act=dice.choice(item["acts"])), style, [], evidence, None)
                continue
            if dice.chance(0.27):
                version, evidence, answer = dice.choice(absent), [], None
            said = dice.choice(family["mentions"]).format(name=version)
            text = dice.choice(asks[style]).format(name=said)
            self._ask(text, style, [[version]], evidence, answer)

    def _clauses(self) -> None:
        dice = self.dice
        self._cast(1, 5, 8)
        self.suffix = ".md"
        page, dotted = self._file(self.names[0]), dice.chance(0.6)
        clauses: dict[str, list[Evidence]] = {}
        for number, attribute in enumerate(self.attributes, 1):
            said = dice.choice(attribute["says"]).format(value=dice.value(attribute["value"]))
            texts = dice.some([said, *attribute["asides"]], 1 + dotted, 3)
            page.heading(f"{number}. {attribute['heading']}", 2)
            if not dotted:
                clauses[str(number)] = page.paragraph(texts)
                continue
            for part, text in enumerate(texts, 1):
                clauses[f"{number}.{part}"] = page.items([text], f"{number}.{part} ")
                clauses.setdefault(str(number), []).extend(clauses[f"{number}.{part}"])
        last = len(self.attributes)
        near = [f"{n}.{p}" for n in range(1, last + 2) for p in (3, 4) if dotted]
        absent = [n for n in (*near, *map(str, range(last + 1, last + 5))) if n not in clauses]
        for label in dice.sample(list(clauses), 4):
            label, style = dice.choice(absent) if dice.chance(0.22) else label, self._style()
            text = dice.fill(dice.choice(self.wording["clauses"][style])).format(name=label)
            self._ask(text, style, [[label]], clauses.get(label, []), None)

    def _cast(self, names: int, least: int, most: int) -> None:
        drawn = self.dice.sample(self.family["names"], names + 3)
        self.names, self.absent = drawn[:names], drawn[names:]
        self.attributes = self.dice.some(self.family["attributes"], least, most)

    def _kept(self, share: float) -> list[_Entry]:
        return [each for each in self.attributes if self.dice.chance(share)]

    def _ends(self, attribute: _Entry) -> list[_Name]:
        """One name that has the attribute and one that lacks it, as far as there are such."""
        names = self.dice.sample(self.names, len(self.names))
        return list({(n[0], attribute["heading"]) in self.told: n for n in names}.values())

    def _page(self, stem: str, title: str | None, suffix: str = ".md") -> Page:
        stem = re.sub(r"[^\w.]+", "-_ "[self.filing], stem.replace("'", ""))
        stem = stem if self.filing == 2 else stem.lower()
        folder = self.family.get("folder", "reference") + "/" if self.nested else ""
        self.pages.append(page := Page(folder + stem + suffix))
        if title:
            page.heading(title, 1)
        return page

    def _file(self, name: _Name) -> Page:
        """A file that has the name in its own name, in its top heading, or in both."""
        dice, kind, title = self.dice, self.family["kind"], self.family["titles"][self.title]
        stem = dice.choice([name[0], f"{name[0]} {kind}", f"{kind} {name[0]}"])
        heading = dice.choice([f"{title}: {name[0]}", f"{name[0]} - {title}", name[0]])
        if dice.chance(0.2):
            return self._page(f"{kind} {'abcde'[len(self.pages)]}", heading, self.suffix)
        return self._page(stem, dice.choice([heading] * 4 + [title, None]), self.suffix)

    def _tell(
        self,
        page: Page,
        name: _Name,
        attributes: list[_Entry],
        asides: list[str] | None = None,
        dated: bool = False,
    ) -> None:
        """Writes a block that gives these attributes of `name`, among the asides."""
        dice, said = self.dice, {}
        for attribute in attributes:
            value = dice.value(attribute["value"])
            form = attribute["says"][dice.randrange(3) if self.form is None else self.form]
            if dated:
                before = f"In {name[0]}, {lower_first(form)}"
                form = dice.choice([before, f"{form[:-1]} in {name[0]}."])
            said[form.format(value=value, name=name[0])] = attribute["heading"], value
        texts = [*said, *(asides or [])]
        dice.shuffle(texts)
        for line in page.items(texts) if self.listed and texts else page.paragraph(texts):
            if line[2] in said:
                self.told[name[0], said[line[2]][0]] = line, said[line[2]][1]

    def _tabulate(self, page: Page, label: str, names: list[_Name], across: bool = False) -> None:
        down, along = [n[0] for n in names], [each["heading"] for each in self.attributes]
        values = {
            (name, each["heading"]): self.dice.value(each["value"])
            for name, each in product(down, self.attributes)
        }
        if across:
            rows = [[heading, *(values[name, heading] for name in down)] for heading in along]
        else:
            rows = [[name, *(values[name, heading] for heading in along)] for name in down]
        lines = page.table(["Measure", *down] if across else [label, *along], rows)
        for (name, heading), value in values.items():
            line = lines[along.index(heading) if across else down.index(name)]
            self.told[name, heading] = line, value

    def _describe_each(self, kept: float, evasive: bool = False) -> None:
        """A file for each name. An evasive one speaks even of the attributes that it withholds."""
        dice, headed = self.dice, self.dice.chance(0.6)
        for name in self.names:
            page, told = self._file(name), self._kept(kept)
            intro = [dice.choice(self.family["intros"]).format(name=name[0])] * dice.chance(0.3)
            page.paragraph(intro + dice.some(self.family["fillers"], 0, 3))
            for attribute in self.attributes if evasive else told:
                if headed:
                    page.heading(attribute["heading"], 2)
                given = attribute in told
                asides = dice.some(attribute["asides"], 1 - given, 1 + evasive)
                self._tell(page, name, [attribute] * given, asides)
            page.pad(self.family["fillers"], dice)

    def _describe_together(self, kept: float) -> None:
        """One file with a section for each name, and the same subheadings in each."""
        dice, title = self.dice, self.dice.choice(self.family["collections"])
        page, headed = self._page(title, title), dice.chance(0.8)
        page.paragraph(dice.some(self.family["fillers"], 1, 3))
        spare = 25 - page.size - len(self.names) * len(self.attributes)
        for name in self.names:
            page.heading(name[0], 2)
            for attribute in self._kept(kept) or self.attributes:
                if headed:
                    page.heading(attribute["heading"], 3)
                asides = dice.some(attribute["asides"], 0, spare > 0)
                spare -= len(asides)
                self._tell(page, name, [attribute], asides)
        page.pad(self.family["fillers"], dice)

    def _style(self) -> str:
        return self.dice.choices(list(_STYLES), list(_STYLES.values()))[0]

    def _say(self, name: _Name) -> str:
        """The name, or a form of it that fits no other name in the folder."""
        others = " / ".join(other[0] for other in self.names if other != name)
        said = self.dice.choice([name[0], *(n for n in name[1:] if not mentions(others, n))])
        return said.lower() if self.dice.chance(0.2) else said

    def _naming(self, text: str, name: _Name, style: str) -> str:
        dice, said = self.dice, self._say(name)
        if "{name}" in text:
            return text.format(name=said)
        if style == "keywords":
            said = said.removeprefix("the ")
            return dice.choice([f"{said} {text}", f"{text} {said}"])
        if dice.chance(0.2):
            said = said.removeprefix("the ")
            return dice.choice([f"{said}: {lower_first(text)}", f"{text} ({said})"])
        if "[" in text:
            return re.sub(r"\[.*?]", self.family["subject"].format(name=said), text)
        scope = dice.choice(self.family["scopes"]).format(name=said)
        if dice.chance(0.3) or text.split()[-1] in ("in?", "on?", "for?", "to?", "with?", "at?"):
            return f"{upper_first(scope)}, {lower_first(text)}"
        return f"{text[:-1]} {scope}?"

    def _ask(
        self,
        text: str,
        style: str,
        names: list[_Name],
        evidence: list[Evidence],
        answer: str | None,
    ) -> None:
        text = re.sub(r"[\[\]]", "", text)
        text = text.lower().rstrip("?.") if self.dice.chance(0.1) else text
        named = tuple(name[0] for name in names)
        if all(text != each.text for each in self.questions):
            self.questions.append(FolderQuestion(text, evidence, answer, named, style))

    def _ask_about(self, attribute: _Entry, name: _Name, named: bool = True) -> None:
        style, told = self._style(), self.told.get((name[0], attribute["heading"]))
        text = self.dice.choice(attribute["asks"][style])
        text = self._naming(text, name, style) if named else text
        self._ask(text, style, [name] * named, [told[0]] if told else [], told[1] if told else None)

    def _look_up(self, lacking: float, absent: float) -> None:
        """Asks four questions, with these shares about a missing attribute and a missing name."""
        pools: list[list[tuple[_Entry, _Name]]] = [[], [], []]
        for attribute, name in product(self.attributes, self.names):
            pools[(name[0], attribute["heading"]) not in self.told].append((attribute, name))
        pools[2] += product(self.attributes, self.absent)
        for pool in self.dice.choices(pools, [1 - lacking - absent, lacking, absent], k=4):
            pool = pool or pools[0] or pools[2]
            self._ask_about(*pool.pop(self.dice.randrange(len(pool))))

    def _compare(self, attribute: _Entry, names: list[_Name]) -> None:
        dice, style, frames = self.dice, self._style(), self.wording["pairs"]
        a, b = said = [self._say(name) for name in names]
        scoped = [text for text in attribute["asks"][style] if "[" not in text]
        if style != "keywords":
            a, b = (self.family["subject"].format(name=each) for each in said)
        if style == "personal" and not scoped:
            style = "plain"
        direct = style == "personal" or not attribute["compares"] or dice.chance(0.25)
        if direct and scoped and style != "keywords":
            scope = self.family["scopes"][0]
            both = scope.format(name=f"{said[0]} and {said[1]}")
            if not scope.endswith("{name}"):
                both = f"{scope.split()[0]} {a} and {b}"
            text = dice.choice(scoped)
            text = dice.choice([f"{text[:-1]} {both}?", f"{both}, {lower_first(text)}"])
        elif style == "plain" and attribute["compares"] and dice.chance(0.6):
            question = lower_first(dice.choice(attribute["compares"]))
            text = dice.choice(frames["choice"]).format(question=question, a=a, b=b)
        else:
            topic = attribute["asks"]["keywords"][0]
            text = dice.choice(frames[style]).format(topic=topic, a=a, b=b)
        keys = [(name[0], attribute["heading"]) for name in names]
        evidence = [self.told[key][0] for key in keys if key in self.told]
        self._ask(text if style == "keywords" else upper_first(text), style, names, evidence, None)


def _periods(dice: Dice) -> list[_Name]:
    """Six periods of one kind, in order."""
    year, kind = dice.randint(2012, 2022), dice.randrange(4)
    years = range(year, year + 6)
    if kind == 0:
        return [[str(y)] for y in years]
    if kind == 1:
        return [[f"FY{y}", f"FY{y % 100}", f"fiscal {y}", f"fiscal year {y}"] for y in years]
    if kind == 2:
        quarters = list(enumerate(["first", "second", "third", "fourth"], 1))
        names = [
            [f"Q{q} {y}", f"{y} Q{q}", f"the {word} quarter of {y}"]
            for y, (q, word) in product(years[:3], quarters)
        ]
    else:
        first = dice.randint(1, 10)
        months = calendar.month_name[first : first + 3]
        names = [[f"{m} {y}", f"{m} {y}", f"{m[:3]} {y}"] for y, m in product(years[:3], months)]
    start = dice.randrange(4)
    return names[start : start + 6]
