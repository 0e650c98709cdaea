"""The job of `semtable srl`: the frames of a text of any length, a sentence at a time."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TextIO

import spacy
from spacy.language import Language
from spacy.tokens import Span

from ..document.layout import find_sentences, span_at
from ..document.sentences import split_sentences
from ..srl.allennlp.convert import to_allennlp
from ..srl.component import RoleLabeller
from ..srl.frames import Frame
from ..srl.labeller import DEFAULT, _is_archive
from ..support.component import SupportFinder
from .pipeline import Renewed

_READ_CHARS = 50_000
_TO_LAST_BLANK_LINE = re.compile(r".*\n[^\S\n]*\n", re.DOTALL)


@dataclass(frozen=True)
class Labelling:
    model: str = DEFAULT
    encoder: str | None = None
    predicates: str | None = None
    rolesets: str | None = None

    def load(self) -> Language:
        """A pipeline that ends in a labeller: its own, its support pipe's, or the shipped one."""
        config = {name: value for name, value in vars(self).items() if value is not None}
        model, folder = config.pop("model"), Path(self.model).expanduser()
        if model == "fast":
            raise ValueError("The fast model has no role labeller. Leave out --model.")
        if model == DEFAULT or model.endswith(".safetensors") or _is_archive(model):
            nlp = spacy.blank("en")
            nlp.add_pipe("semtable_srl", config=config | {"pretrained": model})
            return nlp
        if not (folder / "config.cfg").is_file() and not spacy.util.is_package(model):
            raise OSError(
                f"There is no model '{model}'. Give default, a pipeline's name or folder, a "
                "labeller's .safetensors file, or an AllenNLP archive."
            )
        nlp = spacy.load(folder if (folder / "config.cfg").is_file() else model)
        for name, pipe in nlp.pipeline:
            if isinstance(pipe, RoleLabeller | SupportFinder) and "pretrained" not in config:
                if nlp.path and (saved := nlp.path / name / "labeller").is_file():
                    config["pretrained"] = str(saved)
                if isinstance(pipe, RoleLabeller):
                    own = nlp.get_pipe_config(name)
                    config = {key: own[key] for key in ("predicates", "quantize")} | config
            if nlp.get_pipe_meta(name).factory.startswith("semtable_"):
                nlp.remove_pipe(name)
        nlp.add_pipe("semtable_srl", config=config)
        return nlp


def read_pieces(file: TextIO) -> Iterator[tuple[int, str]]:
    """(offset, text) of pieces that end at a blank line, or else between two sentences."""
    offset, text = 0, ""
    while len(more := file.read(_READ_CHARS)) == _READ_CHARS:
        text += more
        if whole := _TO_LAST_BLANK_LINE.match(text):
            cut = whole.end()
        else:
            # The last boundary may move once more text is read, and a line's start is the surest.
            starts = [start for start, _ in split_sentences(text)[1:-1]]
            cut = max(starts, key=lambda at: (text[at - 1] == "\n", at), default=0)
        yield offset, text[:cut]
        offset, text = offset + cut, text[cut:]
    yield offset, text + more


def label_text(file: TextIO, labelling: Labelling, allennlp: bool) -> Iterator[dict[str, Any]]:
    """One record for each sentence. Offsets count the file's characters."""
    pipeline = Renewed(labelling.load)
    for offset, text in read_pieces(file):
        doc = pipeline.get()(text)
        if allennlp:
            yield from to_allennlp(doc)
            continue
        for start, end in find_sentences(doc):
            sentence = span_at(doc, start, end)
            frames = [_frame(frame, offset) for frame in sentence._.srl_frames]
            yield _span(sentence, offset) | {"frames": frames}


def _span(span: Span, offset: int) -> dict[str, Any]:
    start, end = offset + span.start_char, offset + span.end_char
    return {"text": span.text, "start_char": start, "end_char": end}


def _frame(frame: Frame, offset: int) -> dict[str, Any]:
    arguments = [
        {"role": span.label_, "name": frame.role_names[span.label_], **_span(span, offset)}
        for span in frame.arguments
    ]
    return {
        "predicate": _span(frame.predicate, offset),
        "roleset": frame.roleset,
        "kind": frame.kind,
        "arguments": arguments,
    }
