"""AllenNLP's archives, JSON and predictor, on a tiny archive that is made here."""

import io
import itertools
import json
import pickle
import shutil
import tarfile
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
import spacy
import torch
from spacy.tokens import Doc, Span
from transformers import BertConfig, BertModel

from spacy_semtable.srl import Frame, Predictor, from_allennlp, to_allennlp
from spacy_semtable.srl.allennlp import files
from spacy_semtable.srl.allennlp.archive import Archive
from spacy_semtable.srl.allennlp.bio import describe, read_frame
from spacy_semtable.srl.allennlp.pieces import Splitter
from spacy_semtable.srl.allennlp.viterbi import best_paths, make_transitions

LABELS = ["O", "B-V", "I-V", "B-ARG0", "I-ARG0", "B-ARG1", "I-ARG1"]
PIECES = [
    "[PAD]",
    "[UNK]",
    "[CLS]",
    "[SEP]",
    "tom",
    "eat",
    "##s",
    "bread",
    "and",
    ".",
    "##.",
    "cafe",
]
SIZES = {
    "vocab_size": len(PIECES),
    "hidden_size": 8,
    "num_hidden_layers": 1,
    "num_attention_heads": 2,
    "intermediate_size": 8,
    "max_position_embeddings": 16,
    "initializer_range": 1.0,
}
WORDS = ["Tom", "eats", "bread", "and", "eats", "."]
TOM = {
    "words": ["Tom", "eats", "bread"],
    "verbs": [
        {
            "verb": "eats",
            "description": "[ARG0: Tom] [V: eats] [ARG1: bread]",
            "tags": ["B-ARG0", "B-V", "B-ARG1"],
        }
    ],
}


def saved(value):
    buffer = io.BytesIO()
    torch.save(value, buffer)
    return buffer.getvalue()


def pack(path, members):
    path.parent.mkdir(exist_ok=True)
    with tarfile.open(path, "w:gz") as tar:
        for name, data in members.items():
            info = tarfile.TarInfo(name)
            info.size = len(data)
            tar.addfile(info, io.BytesIO(data))
    return str(path)


def config(bert, model=SIZES, kind="srl_bert"):
    reader = {"type": "srl", "bert_model_name": str(bert)}
    model = {"type": kind, "bert_model": model}
    return json.dumps({"model": model, "dataset_reader": reader}).encode()


def tagged(archive):
    return archive.tags([WORDS], [[1, 4]], 8)


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "_cache", lambda: tmp_path / "cache")
    return tmp_path / "cache"


@pytest.fixture
def bert(tmp_path):
    folder = tmp_path / "tiny-uncased"
    BertConfig(**SIZES).save_pretrained(folder)
    (folder / "vocab.txt").write_text("\n".join(PIECES) + "\n")
    return folder


@pytest.fixture
def members(bert):
    torch.manual_seed(0)
    model = torch.nn.ModuleDict(
        {
            "bert_model": BertModel(BertConfig(**SIZES)),
            "tag_projection_layer": torch.nn.Linear(8, len(LABELS)),
        }
    )
    state = model.state_dict() | {"bert_model.embeddings.position_ids": torch.arange(16)[None]}
    labels = "\n".join(LABELS).encode() + b"\n"
    return {"config.json": config(bert), "weights.th": saved(state), files.LABELS: labels}


@pytest.fixture
def path(tmp_path, members):
    return pack(tmp_path / "served" / "model.tar.gz", members)


@pytest.fixture
def url(tmp_path, path):
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "served")
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture
def tagger():
    nlp = spacy.blank("en")
    ruler = nlp.add_pipe("attribute_ruler")
    ruler.add([[{}]], {"POS": "X"})
    ruler.add([[{"LOWER": "eats"}]], {"POS": "VERB"})
    ruler.add([[{"LOWER": "has"}]], {"POS": "AUX"})
    return nlp


def test_file_folder_and_url_give_one_model(tmp_path, path, url, cache):
    shutil.unpack_archive(path, tmp_path / "unpacked", filter="data")
    sources = [path, str(tmp_path / "unpacked"), f"{url}/model.tar.gz"]
    (digest,) = {Archive.open(source).digest for source in sources}
    shutil.rmtree(tmp_path / "served")
    assert Archive.open(sources[-1]).digest == digest
    assert len(list(cache.iterdir())) == 1


def test_failed_downloads_are_not_kept(tmp_path, url, cache):
    (tmp_path / "served" / "page.tar.gz").write_text("<html>Please sign in</html>")
    with pytest.raises(OSError, match="Cannot download.*404"):
        Archive.open(f"{url}/missing.tar.gz")
    with pytest.raises(ValueError, match="page.tar.gz' is not a whole"):
        Archive.open(f"{url}/page.tar.gz")
    assert not list(cache.iterdir())


def test_opening_writes_nothing(tmp_path, members, monkeypatch):
    path = pack(tmp_path / "inner" / "model.tar.gz", members | {"../stray.txt": b"text"})
    monkeypatch.chdir(tmp_path / "inner")
    before = set(tmp_path.rglob("*"))
    Archive.open(path)
    assert set(tmp_path.rglob("*")) == before


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("config.json", config("x", kind="bidaf"), "type 'bidaf'"),
        ("config.json", b"[]", "model.type"),
        ("config.json", config("x", model=None), "model.bert_model"),
        (files.LABELS, b"O\nB-V\n", "2 labels.*score 7"),
        (files.LABELS, "\n".join([*LABELS[1:], "NOUN"]).encode(), "'NOUN'"),
        (files.LABELS, None, "has no vocabulary/labels.txt"),
        ("weights.th", saved({"object": range(3)}), "more than tensors"),
        ("weights.th", b"", "damaged"),
        ("weights.th", saved({}), "no tag_projection_layer"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_name_the_archive_and_the_fault(tmp_path, members, name, data, message):
    changed = {key: value for key, value in (members | {name: data}).items() if value is not None}
    with pytest.raises(ValueError, match=f"bad.tar.gz.*{message}"):
        Archive.open(pack(tmp_path / "bad.tar.gz", changed))


def test_missing_and_cut_files(tmp_path, path):
    with pytest.raises(OSError, match="No AllenNLP archive"):
        Archive.open(str(tmp_path / "none.tar.gz"))
    with open(path, "r+b") as file:
        file.truncate(2000)
    with pytest.raises(ValueError, match="not a whole"):
        Archive.open(path)


def test_a_given_bert_stands_in_for_the_named_one(tmp_path, members, bert, path):
    expected = tagged(Archive.open(path))
    named = pack(tmp_path / "named.tar.gz", members | {"config.json": config(bert, str(bert))})
    moved = bert.rename(tmp_path / "moved")
    with pytest.raises(OSError, match="`encoder` setting"):
        Archive.open(named)
    assert tagged(Archive.open(named, str(moved))) == expected
    BertConfig(**SIZES | {"num_hidden_layers": 2}).save_pretrained(moved)
    with pytest.raises(ValueError, match="named.tar.gz.*disagree about.*layer.1"):
        Archive.open(named, str(moved))
    (moved / "vocab.txt").write_text("\n".join([*PIECES, "more"]))
    with pytest.raises(ValueError, match="vocabulary of 12 pieces"):
        Archive.open(named, str(moved))


def test_saved_archives_need_no_files(tmp_path, path, bert, members):
    archive = Archive.open(path)
    swapped = members | {files.LABELS: "\n".join(LABELS[::-1]).encode()}
    assert Archive.open(pack(tmp_path / "other.tar.gz", swapped)).digest != archive.digest
    shutil.rmtree(bert)
    for copy in (Archive.from_bytes(archive.to_bytes()), pickle.loads(pickle.dumps(archive))):
        assert (copy.digest, tagged(copy)) == (archive.digest, tagged(archive))
    with pytest.raises(ValueError, match="version 9"):
        Archive.from_bytes(archive.to_bytes().replace(b'version\\":1', b'version\\":9'))


def test_words_go_straight_to_wordpiece():
    (row,) = Splitter(PIECES, True, 16).rows(["Tom", " ", "eats", "café", "bread."], [2])
    assert [PIECES[i] for i in row.ids] == [
        "[CLS]",
        "tom",
        "eat",
        "##s",
        "[UNK]",
        "bread",
        "##.",
        "[SEP]",
    ]
    assert (row.marked, row.word_pieces) == (slice(2, 4), [1, 2, 2, 4, 5])


def test_viterbi_finds_the_best_valid_sum():
    torch.manual_seed(0)
    scores, lengths = torch.randint(64, (6, 4, len(LABELS))) / 64, [4, 3, 2, 1, 4, 4]
    paths = best_paths(scores, lengths, make_transitions(LABELS))

    def total(row, path):
        tags = ["O", *(LABELS[i] for i in path)]
        valid = all(b[0] != "I" or a[1:] == b[1:] for a, b in itertools.pairwise(tags))
        return sum(row[step][i] for step, i in enumerate(path)) if valid else -1

    for row, length, path in zip(scores.tolist(), lengths, paths, strict=True):
        every = itertools.product(range(len(LABELS)), repeat=length)
        assert total(row, path) == max(total(row, each) for each in every)


def test_long_sentences_are_labelled_in_windows(path):
    archive, words = Archive.open(path), ["Tom", "and", "bread"] * 20
    (tags,) = archive.tags([words], [range(60)], 16)
    assert list(tags) == list(range(60))
    for predicate, first in [(0, 0), (30, 23), (59, 46)]:
        (alone,) = archive.tags([words[first : first + 14]], [[predicate - first]], 1)
        assert set(alone[predicate - first]) != {"O"}
        assert tags[predicate] == ["O"] * first + alone[predicate - first] + ["O"] * (46 - first)


def test_frames_do_not_depend_on_the_batch(path):
    archive, sentences, given = Archive.open(path), [WORDS, [], WORDS[:3]], [{4, 1}, [], [1]]
    frames = archive.frames(sentences, given, 8)
    assert frames == archive.frames(sentences, given, 1)
    assert [[frame.start for frame in each] for each in frames] == [[1, 4], [], [1]]


def test_untidy_tags():
    tags = ["I-ARG0", "B-V", "I-V", "O", "I-ARG1", "B-V"]
    assert read_frame(tags, 1) == (1, 3, None, "verb", (("ARG0", 0, 1), ("ARG1", 4, 5)))
    assert describe("abcdef", tags) == "[a] [V: b c] d [e] [V: f]"


def test_predictor_calls_agree(path, tagger):
    predictor = Predictor.from_path(path, nlp=tagger)
    result = predictor.predict(sentence="Tom  has bread and eats.")
    assert result["words"] == ["Tom", "has", "bread", "and", "eats", "."]
    assert [verb["verb"] for verb in result["verbs"]] == ["has", "eats"]
    assert predictor.predict_tokenized(tokenized_sentence=result["words"]) == result
    batch = [{"sentence": text} for text in ("Bread", "Tom has bread and eats.", "")]
    empty = [{"verbs": [], "words": words} for words in (["Bread"], [])]
    assert predictor.predict_batch_json(batch) == [empty[0], result, empty[1]]
    assert len(predictor.predict_tokenized(["eats", " "])["verbs"][0]["tags"]) == 2
    assert predictor.predict_tokenized([]) == empty[1]
    with pytest.raises(TypeError, match="call predict"):
        predictor.predict_tokenized("Tom eats")
    with pytest.raises(TypeError, match="Input 0"):
        predictor.predict_batch_json(["Tom eats"])


def test_predictor_uses_the_shipped_labeller(tagger):
    assert Predictor().predict("Tom eats bread") == TOM
    assert Predictor(nlp=tagger).predict("Tom sells bread")["verbs"] == []


def test_pipe_runs_an_archive_and_keeps_it(path, bert):
    nlp = spacy.blank("en")
    pipe = nlp.add_pipe("semtable_srl", config={"pretrained": path})
    text = "Tom eats bread."
    (frame,) = nlp(text)._.srl_frames
    assert (frame.predicate[0].text, frame.roleset) == ("eats", None)
    (verb,) = Predictor.from_path(path).predict(text)["verbs"]
    expected = read_frame(verb["tags"], 1).arguments
    assert tuple((a.label_, a.start, a.end) for a in frame.arguments) == expected
    shutil.rmtree(bert)
    copy = spacy.blank("en")
    copy.add_pipe("semtable_srl").from_bytes(pipe.to_bytes())
    assert to_allennlp(copy(text)) == to_allennlp(nlp(text))


def test_json_round_trip():
    words = ["She", "has", "what", "she", "has", "given", "up"]
    rows = [(4, "O O O O B-V O O"), (5, "O O B-R-ARG1 B-ARG0 O B-V I-V")]
    verbs = [
        {"verb": words[i], "description": describe(words, tags.split()), "tags": tags.split()}
        for i, tags in rows
    ]
    results = [TOM, {"words": ["Yes", "."], "verbs": []}, {"words": words, "verbs": verbs}]
    doc = from_allennlp(spacy.blank("en").vocab, results)
    assert [frame.predicate.start for frame in doc._.srl_frames] == [1, 9, 10]
    assert to_allennlp(doc) == results
    assert [to_allennlp(sentence) for sentence in doc.sents] == [[each] for each in results]
    assert to_allennlp(doc[1:3])[0]["verbs"][0]["tags"] == ["B-V", "B-ARG1"]
    assert to_allennlp(from_allennlp(doc.vocab, TOM)) == [TOM]
    assert to_allennlp(from_allennlp(doc.vocab, [])) == []


def test_predicates_without_v_are_found_in_order():
    verbs = [{"verb": "eats", "tags": ["O"] * 6}] * 2
    doc = from_allennlp(spacy.blank("en").vocab, {"words": WORDS, "verbs": verbs})
    assert [frame.predicate.start for frame in doc._.srl_frames] == [1, 4]


def test_export_of_spaces_overlaps_and_unlabelled_text():
    doc = Doc(spacy.blank("en").vocab, words=["Tom", " ", "eats", "bread"])
    with pytest.raises(ValueError, match="never labelled"):
        to_allennlp(doc)
    doc._.srl_frames = [Frame(doc[2:3], None, [Span(doc, 0, 4, "ARG1")])]
    assert to_allennlp(doc)[0]["verbs"][0]["tags"] == ["B-ARG1", "B-V", "B-ARG1"]


@pytest.mark.parametrize(
    ("result", "message"),
    [
        ({"verbs": []}, "needs 'words'"),
        ({"words": ["a"]}, "needs 'verbs'"),
        ({"words": ["a"], "verbs": [{"verb": "a", "tags": []}]}, "each of 1 words"),
        ({"words": ["a"], "verbs": [{"verb": "a", "tags": ["V"]}]}, "'V' is not"),
        ({"words": ["a"], "verbs": [{"verb": "b", "tags": ["O"]}]}, "needs a B-V"),
    ],
)
def test_bad_json_is_refused(result, message):
    with pytest.raises(ValueError, match=f"Result 1.*{message}"):
        from_allennlp(spacy.blank("en").vocab, [TOM, result])
