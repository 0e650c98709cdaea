"""Raises the score of a sentence that another needs to that one's, and says so in a reason."""

import math
from collections.abc import Mapping
from typing import Any

from .._lazy import Lazy
from ..document.layout import Key
from ..models.base import Prepared
from ..tables.wording import quoted

_STEP_DOWN = 1e-6  # so that an anchor ranks above its companions
_FAINT = 0.05  # an anchor with less passes nothing on, unless it may be a possible fact


def add_companions(
    prepared: Prepared, scores: list[list[float]], explained: Mapping[str, Any], floor: float
) -> Mapping[str, Any]:
    """Changes `scores`, and gives the reasons that go with them."""
    raised: list[tuple[Key, Key, str]] = []
    own = [list(each) for each in scores]
    for p, anchors, wanted, line in prepared.companions:
        # Only a sentence's own score is passed on, so that one fact cannot pull in a whole page.
        anchor = max(anchors, key=own[p].__getitem__, default=None)
        if anchor is not None and own[p][anchor] >= min(_FAINT, floor):
            score = own[p][anchor] * (1 - _STEP_DOWN)
            for i in (i for i in wanted if score > scores[p][i]):
                scores[p][i] = score
                raised.append(((p, i), (p, anchor), line))
    causes = {f"{p}:{i}": (scores[p][i], anchor, line) for (p, i), anchor, line in raised}
    keys, article = list(dict.fromkeys([*explained, *causes])), prepared.article

    def explain(row: int) -> dict[str, Any]:
        before = explained.get(keys[row]) or {"bias": 0.0, "reasons": []}
        if keys[row] not in causes:
            return before
        score, (p, i), line = causes[keys[row]]
        start, end = article.layout.passages[p].sentences[i]
        weight = math.log(score / (1 - score)) - before["bias"]
        weight -= sum(reason[0] for reason in before["reasons"])
        said = line.format(quoted(article.text[start:end]))
        first: list[Any] = [weight, "companion", said, None, None, None, (start, end), (p, i), ()]
        reasons = sorted([first, *before["reasons"]], key=lambda reason: -abs(reason[0]))
        reasons.insert(0, reasons.pop(max(range(len(reasons)), key=lambda i: reasons[i][0])))
        return {"bias": before["bias"], "reasons": reasons}

    return Lazy({key: row for row, key in enumerate(keys)}, explain) if causes else explained
