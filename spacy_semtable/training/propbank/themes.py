"""Sorts each roleset's roles into the plain names of srl/names.py, by how PropBank describes them.

The table that comes of it holds a letter for each role, and none of PropBank's words.
"""

import json
import re
from collections.abc import Container, Mapping
from typing import Any

from ...srl.names import ABSENT, AGENT_NOUN, PARTICIPLE, THEMES, agent_noun, participle_phrase

# The first that fits a description names its role.
_CUES = {
    "amount": r"\b(?:amount|ext|extent|distance|degree|quantity|percent|how much|duration)\b",
    "price": r"\b(?:price|cost|money|payment|fee)\b",
    "starting point": r"\bstart(?:ing)?\b|\b(?:original|initial|old|former|previous) ",
    "end point": r"\b(?:end(?:ing)? ?(?:point|state|location)|destination|goal|final)\b",
    "beneficiary": r"benef|\bfor whom\b",
    "recipient": r"recipient|receiver|^buyer|being paid"
    r"|\b(?:given|sent|paid|lent|sold|offered|granted)[ -]to\b",
    "listener": r"hearer|listener|audience|addressee|\b(?:told|said|spoken|explained)[ -]to\b",
    "source": r"\b(?:source|from|origin|seller|giver)\b",
    "instrument": r"instrument|\btool\b|\bmeans\b|\bmedium\b",
    "material": r"material|substance|ingredient",
    "place": r"location|\bwhere\b|\bplace\b|\bposition\b|\bsite\b|\bsurface\b",
    "path": r"\bpath\b|direction|\broute\b",
    "result": r"result|product\b|outcome|\bnew\b|end state|\binto\b|created",
    "purpose": r"purpose|\bfor what\b",
    "reason": r"\b(?:reason|grounds|crime|offen[cs]e|why)\b",
    "description": r"attribute|predicat|\bcomment\b|\bas what\b|\brole\b|\btitle\b|\bname\b",
    "message": r"utterance|message|statement|\bquote\b",
    "topic": r"topic|subject[ -]matter|\babout\b|\bissue\b",
    "other party": r"\b(?:other|second|another|opponent|partner|companion|with whom|against)\b",
    "activity": r"\b(?:action|activity|task|job|project|event)\b",
    "experiencer": r"experiencer",
    "cause": r"\bcause\b|stimulus",
}
_OF_ARG0 = ("experiencer", "cause")
_OF_ARG1 = ("message", "topic", "amount", "price", "place", "activity", "experiencer")
# Each is also a word for something else, or is none that people use.
_MISLEADING = frozenset(
    "liver bearer drawer shower tower flower number sewer prayer letter better butter matter "
    "corner comer goer locker sweater trailer diner cooler counter "
    "poster sticker opener closer freezer "
    "container hanger rubber trainer finder looker keeper taker getter holder".split()
)


def _theme(roleset: str, role: str, description: str, words: Container[str]) -> str:
    lemma, *particles = roleset.rpartition(".")[0].split("_")
    said, noun = description.lower(), agent_noun(lemma)
    if noun in re.findall(r"\w+", said)[:1] and noun in words and noun not in _MISLEADING:
        return AGENT_NOUN
    done = participle_phrase(lemma, particles).split()[1]
    if role != "ARG0" and re.match(
        rf"(?:thing|entity|item)s?(?: being)? {re.escape(done)}(?! (?:to|from|for|with)\b)\b", said
    ):
        return PARTICIPLE
    allowed = {"ARG0": _OF_ARG0, "ARG1": _OF_ARG1}.get(role, _CUES)
    usual = {"ARG0": "agent", "ARG1": "thing affected"}.get(role, "detail")
    name = next((name for name in allowed if re.search(_CUES[name], said)), usual)
    return next(letter for letter, theme in THEMES.items() if theme == name)


def theme_table(rolesets: Mapping[str, Any], words: Container[str]) -> str:
    """JSON with a letter for each of ARG0 to ARG5. `words` are common English ones."""
    table = {
        roleset: "".join(
            _theme(roleset, role, entry["roles"][role], words) if role in entry["roles"] else ABSENT
            for role in (f"ARG{n}" for n in range(6))
        ).rstrip(ABSENT)
        for roleset, entry in sorted(rolesets.items())
    }
    return json.dumps(table, separators=(",", ":"))
