"""Says how a web page's own styles show an element."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

_DECLARATION = re.compile(
    r"(?<![\w-])(display|visibility|text-decoration|vertical-align|font-weight|position|top"
    r"|opacity|font-size|color|background|background-color)"
    r"(?:-line)?\s*:\s*([^;!]*)"
)
_ZERO = re.compile(r"0(?:\.0+)?[a-z%]*")
_COLOUR = re.compile("#|rgb|white|black")
_SIMPLE = re.compile(r"(?:[a-z][a-z\d]*)?(?:[.#][\w-]+)*")
_NAME = re.compile(r"[.#]?[\w-]+")
_MOST_RULES = 200  # for one name
Style = dict[str, str]
Names = frozenset[str]  # an element's tag, ".class"es and "#id"


def declared(text: str) -> Style:
    return {name: value.strip() for name, value in _DECLARATION.findall(text.lower())}


def is_invisible(style: Style) -> bool:
    """For words. Around blocks, these serve layout and animation, and are undone inside."""
    ground = style.get("background-color") or style.get("background")
    sizes = (style.get(name, "") for name in ("opacity", "font-size"))
    colour = style.get("color", "")
    return any(map(_ZERO.fullmatch, sizes)) or (colour == ground and bool(_COLOUR.match(colour)))


def _rules(css: str) -> Iterator[tuple[str, str, bool]]:
    """Selectors, declarations, and whether they hold on some screens only. Print is left out."""
    outer: list[str] = []
    for text, brace in re.findall(r"([^{}]*+)([{}]|\Z)", re.sub(r"(?s)/\*.*?(?:\*/|\Z)", "", css)):
        if brace == "{":
            outer.append(text.rpartition(";")[2].strip())
        elif outer:
            selectors = outer.pop()
            if not (outer and "print" in outer[0]):
                yield (
                    selectors,
                    text,
                    bool(outer) and outer[0] not in ("@media screen", "@media all"),
                )


class Styles:
    """Knows selectors made of tags, classes and ids, also of an element inside others."""

    def __init__(self, sheets: Iterable[str]) -> None:
        self._rules = defaultdict(list)
        showing = defaultdict(list)
        rules = (rule for sheet in sheets for rule in _rules(sheet))
        for order, (selectors, body, sometimes) in enumerate(rules):
            for selector in selectors.split(",") if (style := declared(body)) else ():
                parts = selector.replace(">", " ").split()
                names = [frozenset(_NAME.findall(part)) for part in parts]
                if style.get("display", "none") != "none":
                    for name in names[-1] if names else ():
                        showing[name].append(frozenset().union(*names))
                if parts and not sometimes and all(map(_SIMPLE.fullmatch, parts)):
                    weight = selector.count("#"), selector.count("."), len(parts), order
                    self._rules[min(names[-1])].append((weight, names, dict(style)))
        every = [names for own in self._rules.values() for _, names, _ in own]
        self.around = {name for names in every for each in names[:-1] for name in each}
        self.known = self.around | self._rules.keys()
        for name, own in self._rules.items():
            del own[_MOST_RULES:]
            # What a narrower rule shows again, as ".tab.active" does, the reader can open.
            for _, names, style in own:
                whole = frozenset().union(*names)
                if style.get("display") == "none" and any(whole < s for s in showing[name]):
                    del style["display"]

    def of(self, names: Names, above: Mapping[str, int], inline: str) -> Style:
        """`above` counts the names of the elements around it, as far as they are in `around`."""
        style = Style()
        found = [rule for name in names for rule in self._rules.get(name, ())]
        for _, (*outer, own), declarations in sorted(found, key=lambda rule: rule[0]):
            if own <= names and all(above.get(name) for each in outer for name in each):
                style |= declarations
        return style | declared(inline) if inline else style
