"""Keeps users' words out of a saved pipeline. spaCy saves every string that it has ever seen."""

import copy
from collections.abc import Callable
from pathlib import Path

import srsly
from spacy.language import Language
from spacy.util import registry

# Their weights point at strings that are neither labels nor the keys of vectors.
_NEED_STRINGS = {"trainable_lemmatizer", "entity_linker"}


def _factories(nlp: Language) -> set[str]:
    return {nlp.get_pipe_meta(name).factory for name in nlp.component_names}


def own_strings(nlp: Language) -> frozenset[str]:
    """What other people's pipes may need. Call it before the pipeline has read any text.

    Ours need none, so the words that an earlier training left beside them are not passed on.
    """
    ours = all(factory.startswith("semtable_") for factory in _factories(nlp))
    return frozenset(() if ours else nlp.vocab.strings)


def without_text(nlp: Language, own: frozenset[str] = frozenset()) -> Language:
    """The same pipeline, whose `to_disk` saves only `own`, its labels and its vectors' keys."""
    if not own and (needy := _factories(nlp) & _NEED_STRINGS):
        raise ValueError(
            f"A {min(needy)} needs the pipeline's strings, which include the training text's "
            "words. Train without it, and add it to the trained pipeline afterwards."
        )

    def to_disk(path: Path) -> None:
        nlp.to_disk(path, exclude=["strings"])
        strings, rows = nlp.vocab.strings, getattr(nlp.vocab.vectors, "key2row", ())
        labels = (x for _, pipe in nlp.components for x in getattr(pipe, "labels", None) or ())
        kept = own.union(labels, (word for word in strings if strings[word] in rows))
        srsly.write_json(path / "vocab/strings.json", sorted(kept))

    saved = copy.copy(nlp)
    saved.to_disk = to_disk  # type: ignore[assignment]
    return saved


@registry.callbacks("semtable.WithoutText.v1")
def make_without_text() -> Callable[[Language], Language]:
    """For `before_to_disk`, in a config for `spacy train`."""
    return without_text
