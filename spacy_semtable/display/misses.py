"""What came closest when nothing supports an answer, and what it lacks."""

from spacy.tokens import Doc

from ..support.facts import Fact, Reason, closest_key, explain

_MOST, _NEARLY = 3, 0.2
_LEAST_WEIGHT = 0.05
# These say what is wrong with the sentence itself, and not how it compares with others.
_OWN_FAULTS = ("conflict", "missing", "reader", "relevance")


def closest_miss(doc: Doc) -> Fact | None:
    """None where there are facts, or where no sentence was scored."""
    scores = doc._.sentence_scores
    scored = {(p, i): score for p, own in enumerate(scores) for i, score in enumerate(own) if score}
    if doc._.supporting_facts or not scored:
        return None
    best = max(scored, key=scored.__getitem__)
    # A sentence with the right words in the wrong roles scores below one that says nothing at all.
    return explain(doc, *(best if scored[best] > _NEARLY else closest_key(doc) or best))


def shortcomings(fact: Fact) -> list[Reason]:
    against = [reason for reason in fact.reasons if reason.weight < -_LEAST_WEIGHT]
    own = [reason for reason in against if reason.table in _OWN_FAULTS]
    return sorted(own or against, key=lambda reason: reason.span is reason.matched_span)[:_MOST]
