"""The names of everything that the default model reads."""

from .query import KINDS

# Each table's channels. "Share" is a word's part of the question, weighted by rarity.
CHANNELS: dict[str, tuple[str, ...]] = {
    # Words that the question also holds.
    "match": (
        "share", "rarity", "count", "beyond_topic", "first_in_passage", "only_in_passage",
        "not_in_partner", "rare_among_sentences", "rare_among_passages", "bigram", "name",
        "number", "common_word", "focus", "near_wh_word", "same_role", "question_verb",
    ),
    # Words close in meaning to a word of the question that the sentence lacks.
    "near": ("share", "strong", "not_in_passage", "not_in_pair", "best_in_passage", "focus"),
    # The same, by the encoder's reading of each word in its sentence.
    "sense": ("share", "strong", "best_anywhere", "same_word", "focus"),
    # Words that name the passage's topic, or stand for it.
    "topic": ("name", "first_naming", "pronoun", "description", "stands_for_question"),
    # Words that link the sentence to another passage.
    "bridge": (
        "partner_topic", "whole_topic", "first_mention", "beyond_question", "shared_name",
        "rare_shared_name", "shared_word", "named_by_partner",
    ),
    # Words that are not in the question and could be its answer.
    "answer": (
        "new_name", "date", "number", "asked_time", "asked_number", "asked_place", "asked_person",
        "beside_match", "first_of_kind", "asked_role", "asked_role_of_verb",
    ),
}  # fmt: skip

ROLE_COLUMNS = ("V", "ARG0", "ARG1", "ARG2", "ARG3-5", "ARGM-TMP", "ARGM-LOC", "ARGM", "outside")
# "sentence" is the sum of the role columns. Merging roles leaves these two.
PLAIN_COLUMNS = ("title", "sentence")

# Scalars, in the groups that reasons speak of. Each is 0 in the commonest case for a fact.
SCALARS: dict[str, tuple[str, ...]] = {
    "position": ("not_first", "depth", "past_second", "last"),
    "form": ("short", "long", "fragment", "heading", "question"),
    "passage": (
        "doubt", "log_doubt", "alone", "untitled", "length", "topic_not_asked",
        "partner_not_asked", "names_partner", "named_by_partner", "question_missed",
        "question_missed_by_pair",
    ),
    "question": (*KINDS, "length"),
    "meaning": ("similarity", "behind_passage", "behind_all"),
    "gist": (
        "read", "similarity", "behind_passage", "behind_all", "share", "passage_behind", "previous",
        "heading",
    ),
    "rivals": (
        "share_behind_passage", "share_behind_all", "share_before", "share_after",
        "pronoun_after",
    ),
}  # fmt: skip


def _slices(groups: dict[str, tuple[str, ...]]) -> dict[str, slice]:
    found, at = {}, 0
    for name, members in groups.items():
        found[name] = slice(at, at := at + len(members))
    return found


CHANNEL_SLICES, SCALAR_SLICES = _slices(CHANNELS), _slices(SCALARS)
CHANNEL_COUNT, SCALAR_COUNT = (sum(map(len, each.values())) for each in (CHANNELS, SCALARS))
