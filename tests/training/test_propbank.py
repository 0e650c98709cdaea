import io
import json
import tarfile

import pytest

from spacy_semtable.training.propbank.convert import convert_archives
from spacy_semtable.training.propbank.skeleton import read_blocks, read_frames

EWT_SKELETON = """\
d 0 0 [WORD] WP  (TOP(SBARQ(WHNP*) -     -          (ARG0*)
d 0 1 [WORD] VBD (SQ(VP*           light light_up.02 (V*)
d 0 2 [WORD] PRP (NP*)             -     -          (ARG1*)
d 0 3 [WORD] RP  *))))             -     -          (C-V*)

d 1 0 [WORD] UH  (TOP(INTJ*))      -     -

d 2 0 [WORD] UH  (TOP(INTJ*))      -     -
"""
MASC_SKELETON = """\
d 0 0 [WORD] CODE (TOP*) - -

d 1 0 [WORD] CODE  (TOP(S* -    -       (ARGM-DIS*) *
d 1 1 [WORD] PRP   *       -    -       (ARG0*)     *
d 1 2 [WORD] VBP   *       have have.03 (V*)        *
d 1 3 [WORD] -LRB- *       -    -       (ARG1*      *
d 1 4 [WORD] NNS   *       plan plan.01 *           (V*)
d 1 5 [WORD] -RRB- *       -    -       *)          *
d 1 6 [WORD] .     *))     -    -       *           *

d 2 0 [WORD] VB (TOP(S*)) go go.02 (V*)
"""
TREES = """( (CODE <TURN>))
( (S (CODE <pause>) (NP (PRP We))
     (VP (VBP 've) (NP (-NONE- *)) (NP (-LRB- -LRB-) (NNS plans) (-RRB- -RRB-))) (. ?)))
( (NP (NN go)))
"""
FRAMES = """<?xml version="1.0" encoding="utf-8"?><!DOCTYPE frameset SYSTEM "frameset.dtd">
<frameset><predicate lemma="moor"><roleset id="moor.01" name="tie up"><roles>
<role n="0" f="PAG" descr="sailor"/><role n="m" f="loc" descr="quay"/>
</roles></roleset></predicate></frameset>"""


def conllu(*rows):
    return "# a comment\n" + "".join(f"{i}\t{w}" + "\t_" * 7 + f"\t{m}\n" for i, w, m in rows)


SOURCE = "not-to-release/sources/email/d.xml.conllu"
WORDS = [(1, "Who", "_"), (2, "lit", "_"), (2.1, "lit", "_"), (3, "it", "_")]
EWT = {
    "docs/evaluation/ewt.train.txt": "email/00/d.xml\nemail/00/unlabelled.xml\n",
    "docs/evaluation/ewt.dev.txt": "email/00/d.xml.conllu\n",
    "data/google/ewt/email/00/d.xml.gold_skel": EWT_SKELETON,
    SOURCE: "\n".join(
        [
            conllu(*WORDS, (4, "up", "SpaceAfter=No")),
            conllu((1, "Oh", "_"), (2, "no", "_")),
            conllu((1, "Hi", "_")),
        ]
    ),
}


@pytest.fixture
def convert(tmp_path):
    def run(files):
        with tarfile.open(tmp_path / "a.tar.gz", "w:gz") as archive:
            for name, text in files.items():
                member = tarfile.TarInfo(f"repository-1a2b/{name}")
                member.size = len(text.encode())
                archive.addfile(member, io.BytesIO(text.encode()))
        return convert_archives([tmp_path / "a.tar.gz"])

    return run


def arguments(frame):
    return [(a["role"], a["start"], a["end"]) for a in frame["args"]]


def test_ewt_joins_by_position_and_drops_what_does_not_fit(convert):
    files = convert(EWT)
    assert files.keys() == {"ewt-train.jsonl", "ewt-dev.jsonl"}
    first, last = map(json.loads, files["ewt-train.jsonl"].splitlines())
    assert first["tokens"] == ["Who", "lit", "it", "up"]
    assert first["spaces"] == [True, True, True, False]
    assert first["question"] and not last["question"]
    (frame,) = first["frames"]
    assert (frame["predicate"], frame["lemma"], frame["pos_class"]) == (1, "light_up", "v")
    assert arguments(frame) == [("ARG0", 0, 1), ("ARG1", 2, 3), ("C-V", 3, 4)]
    assert (last["id"], last["frames"]) == ("ewt/email/d:2", [])


def test_masc_keeps_verb_frames_without_markup(convert):
    masc = {
        "data/oanc/masc/spoken/00/d-a.gold_skel": MASC_SKELETON,
        "data/oanc/masc/written/00/wsj_0001.gold_skel": MASC_SKELETON,
        "1/original-annotations/Penn_Treebank/d-UTF16-a.mrg.txt": TREES,
    }
    record = json.loads(convert(EWT | masc)["masc.jsonl"])
    assert record["id"] == "masc/spoken/d-a:1" and record["question"]
    assert record["tokens"] == ["We", "'ve", "(", "plans", ")", "?"]
    assert record["pos"] == ["PRP", "VBP", "-LRB-", "NNS", "-RRB-", "."]
    assert record["spaces"] == [False, True, False, False, False, True]
    (frame,) = record["frames"]
    assert frame["predicate"] == 1
    assert arguments(frame) == [("ARG0", 0, 1), ("ARG1", 2, 5)]


def test_rolesets(convert):
    assert json.loads(convert(EWT | {"frames/moor.xml": FRAMES})["rolesets.json"]) == {
        "moor.01": {"name": "tie up", "roles": {"ARG0": "sailor", "ARGM-LOC": "quay"}}
    }


@pytest.mark.parametrize("cells", [("(ARG0*", "(V*))"), ("(V*)", "(ARG1*"), ("(V*)", "*)")])
def test_broken_brackets_drop_the_sentence(cells):
    (rows,) = read_blocks("d 0 0 W VB * go go.02 {}\nd 0 1 W RB * - - {}".format(*cells))
    assert read_frames(rows) is None


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({}, "propbank-release"),
        ({name: text for name, text in EWT.items() if name != SOURCE}, "Add .* UD_English-EWT"),
        (EWT | {SOURCE: conllu(*WORDS)}, "does not fit"),
        (EWT | {"frames/moor.xml": "<frameset>"}, "moor.xml is not XML"),
    ],
)
def test_errors_say_what_is_needed(convert, files, message):
    with pytest.raises(ValueError, match=message):
        convert(files)


def test_cut_archive(convert, tmp_path):
    convert(EWT)
    path = tmp_path / "a.tar.gz"
    path.write_bytes(path.read_bytes()[:300])
    with pytest.raises(ValueError, match="not a whole tar archive"):
        convert_archives([path])
