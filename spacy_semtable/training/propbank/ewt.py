"""Converts the English Web Treebank: PropBank's frames on Universal Dependencies' words."""

from collections.abc import Iterator

from .archives import Files, require
from .skeleton import Record, make_record, read_blocks, read_frames

_FORM, _MISC = 1, 9


def convert_ewt(files: Files, split: str) -> Iterator[Record]:
    listed = require(files, f"docs/evaluation/ewt.{split}.txt", "propbank/propbank-release")
    for entry in listed.split():
        entry = entry.removesuffix(".conllu")
        skeleton = files.get(f"data/google/ewt/{entry}.gold_skel")
        if skeleton is None:  # PropBank lists some documents that it has not labelled
            continue
        genre, *_, name = entry.split("/")
        source = f"not-to-release/sources/{genre}/{name}.conllu"
        sentences = read_blocks(require(files, source, "UD_English-EWT r2.2"), "\t")
        labels = read_blocks(skeleton)
        if len(labels) != len(sentences):
            raise ValueError(f"{source} does not fit its skeleton. Use UD_English-EWT r2.2.")
        for number, (rows, sentence) in enumerate(zip(labels, sentences, strict=True)):
            words = [row for row in sentence if row[0].isdigit()]
            if len(words) == len(rows) and (frames := read_frames(rows)) is not None:
                yield make_record(
                    f"ewt/{genre}/{name.removesuffix('.xml')}:{number}",
                    rows,
                    [word[_FORM] for word in words],
                    ["SpaceAfter=No" not in word[_MISC] for word in words],
                    frames,
                )
