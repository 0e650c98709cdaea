"""Turns gold statements into wh-questions with gold frames. Treebanks hold few real ones."""

import random

from ...srl.records import VERB, Argument, FrameRecord, GoldSentence

_ADJUNCTS = {
    "ARGM-TMP": ["when/WRB", "when/WRB", "in/IN what/WDT year/NN", "what/WDT year/NN"],
    "ARGM-LOC": ["where/WRB", "where/WRB", "in/IN which/WDT city/NN"],
    "ARGM-CAU": ["why/WRB"],
    "ARGM-MNR": ["how/WRB"],
}
_DO = {"VBD": "did", "VBZ": "does", "VBP": "do"}
_NOUN_PHRASE = ("DT", "NN", "PR", "JJ", "CD")
_LONGEST = 30

# A new word as (text, tag), or the position of a word of the statement.
_Item = int | tuple[str, str]


def _new(phrase: str) -> list[_Item]:
    return [(word, tag) for word, tag in (pair.split("/") for pair in phrase.split())]


def _wh_phrase(sentence: GoldSentence, target: Argument, rng: random.Random) -> list[_Item] | None:
    if target.role in _ADJUNCTS:
        return _new(rng.choice(_ADJUNCTS[target.role]))
    first = sentence.tags[target.start]
    if target.role not in ("ARG0", "ARG1", "ARG2") or first[:2] not in _NOUN_PHRASE:
        return None
    rest = list(range(target.start + 1, target.end))
    if first in ("DT", "PRP$") and rest and rng.random() < 0.7:
        return [*_new(rng.choice(["which/WDT", "what/WDT"])), *rest]
    if first == "CD" and rest:
        return [*_new("how/WRB many/JJ"), *rest]
    animate = target.role == "ARG0" or (first == "NNP" and rng.random() < 0.6)
    return _new("who/WP" if animate else "what/WP")


def as_question(sentence: GoldSentence, rng: random.Random) -> GoldSentence | None:
    """Ask for one argument of the main verb, or None if the sentence is not a plain statement."""
    words, tags = list(sentence.words), list(sentence.tags)
    if len(words) > _LONGEST or "?" in words[-1] or tags[-1] != "." or tags[0][0] == "W":
        return None
    mains = [
        (frame, argument)
        for frame in sentence.frames
        for argument in frame.arguments
        if frame.kind == VERB and argument.start == 0 and argument.role in ("ARG0", "ARG1")
        if 0 <= frame.start - argument.end <= 2 and tags[argument.end] in (*_DO, "MD")
    ]
    if not mains or tags[0][:2] not in _NOUN_PHRASE:
        return None
    main, subject = mains[0]
    finite, end = subject.end, max(main.end, *(a.end for a in main.arguments))
    target = rng.choice([a for a in main.arguments if a.start >= main.end] * 2 + [subject])
    wh = _wh_phrase(sentence, target, rng)
    if wh is None or not words[finite].isalpha():
        return None
    if target == subject and len(wh) == 1 and tags[finite] == "VBP":
        return None  # "who" would not agree with a plural verb
    rest: list[_Item] = [i for i in range(end) if not target.start <= i < target.end]
    if target != subject:
        if finite == main.start and not (main.roleset or "").startswith("be."):
            rest.insert(0, (_DO.get(tags[finite], "did"), tags[finite]))
            words[finite] = (main.roleset or words[finite]).split(".")[0].split("_")[0]
            tags[finite] = "VB"
        else:
            rest.insert(0, rest.pop(finite))
    if not tags[0].startswith("NNP") and words[0] != "I":
        words[0] = words[0].lower()
    items = [*wh, *rest, ("?", ".")]
    moved = {item: i for i, item in enumerate(items) if isinstance(item, int)}
    frames = []
    for frame in sentence.frames:
        if frame.start in moved:
            arguments = _moved_arguments(frame, moved, target, len(wh))
            if arguments is None:
                return None
            at = moved[frame.start]
            frames.append(FrameRecord(at, at + 1, frame.roleset, frame.kind, arguments))
    if len(items) > len(wh) + 1 and isinstance(rest[0], tuple):
        frames.append(FrameRecord(len(wh), len(wh) + 1, "do.01", VERB, ()))
    pairs = [(words[item], tags[item]) if isinstance(item, int) else item for item in items]
    asked = [pairs[0][0].capitalize()] + [word for word, _ in pairs[1:]]
    return GoldSentence(asked, [tag for _, tag in pairs], sorted(frames), sentence.partial)


def _moved_arguments(
    frame: FrameRecord, moved: dict[int, int], target: Argument, wh_length: int
) -> tuple[Argument, ...] | None:
    """The frame's arguments in the question, or None if the rewrite broke one of them."""
    arguments = []
    for role, start, end in frame.arguments:
        places = [moved.get(i, -1) for i in range(start, end)]
        if (start, end) == target[1:]:
            arguments.append(Argument(role, 0, wh_length))
        elif places[0] >= 0 and places == list(range(places[0], places[0] + end - start)):
            arguments.append(Argument(role, places[0], places[-1] + 1))
        else:
            return None
    return tuple(sorted(arguments, key=lambda argument: argument.start))


def as_typed(sentence: GoldSentence) -> GoldSentence:
    """The sentence as people type a query: in lower case, without its closing mark."""
    end = len(sentence.words)
    ends = (max([f.end, *(a.end for a in f.arguments)]) for f in sentence.frames)
    last = max(ends, default=1)
    if sentence.tags[-1] == "." and last < end:
        end -= 1
    words = [word.lower() for word in sentence.words[:end]]
    return sentence._replace(words=words, tags=sentence.tags[:end])
