"""Writes a small sample of every stored format: `python tests/stored/make.py FOLDER`.

Run it into a new folder when a format's version rises. A released folder is never written again.
"""

import json
import os
import shutil
import string
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from unittest.mock import patch

import spacy
import torch
from spacy.tokens import DocBin, Span
from spacy.training import Example
from spacy.util import fix_random_seed
from transformers import (
    BertConfig,
    BertForQuestionAnswering,
    BertForSequenceClassification,
    BertModel,
    BertTokenizer,
    DebertaV2Config,
    DebertaV2ForSequenceClassification,
)

from spacy_semtable import cli, make_claim_doc, make_question_doc
from spacy_semtable.document.places import write_places
from spacy_semtable.library.reading import read_file
from spacy_semtable.pretrained.change import change_of
from spacy_semtable.pretrained.judge import OUTCOMES
from spacy_semtable.pretrained.pairs import TunedRanker
from spacy_semtable.search.lexicon import Lexicon
from spacy_semtable.srl import Frame
from spacy_semtable.srl.network.inventory import Inventory
from spacy_semtable.srl.network.weights import dump_change

QUESTION = "Who sold boats?"
PASSAGES = [
    {"title": "Ada", "text": "Ada sold boats. Tom built bridges.", "id": 7, "meta": {"page": [1]}},
    {"title": "Piet", "text": "Piet built boats."},
]
FILE = """# Yard

## Sales

Ada has not:
- sold boats

| Name | Boats |
|---|---|
| Piet | 4 |
"""
LETTERS = [*string.ascii_lowercase]
PIECES = "[PAD] [UNK] [CLS] [SEP] [MASK] . ? sold built boats bridges".split()
PIECES += LETTERS + [f"##{letter}" for letter in LETTERS]
BERT = {
    "vocab_size": len(PIECES),
    "hidden_size": 8,
    "num_hidden_layers": 2,
    "num_attention_heads": 2,
    "intermediate_size": 8,
    "max_position_embeddings": 272,
}
MODELS = {
    "roles": {"@architectures": "semtable.RoleCNN.v1", "filters": 4, "hidden": 4, "members": 2},
    "reader": {"@architectures": "semtable.ReaderCNN.v1", "filters": 4, "hidden": 4, "members": 2},
    "paper": {"@architectures": "semtable.PaperCNN.v1", "s": 3, "v": 1},
}


def pipeline(factory, **config):
    nlp = spacy.blank("en")
    nlp.add_pipe(factory, config=config)
    return nlp


def train(nlp, examples, steps):
    optimizer = nlp.initialize(lambda: examples)
    optimizer.learn_rate = 0.02
    for _ in range(steps):
        nlp.update(examples, sgd=optimizer)


def tune(model):
    """Gives it a tuned ranker, and takes every question to be on the subject."""
    base = model.public.ranker.load()[0].state_dict()
    changed = {name: value.float() + 0.5 for name, value in base.items() if "classifier" in name}
    model.tuned = TunedRanker(model.public.ranker, change_of(changed, base))
    model.subject.least.fill_(-100)


def write_labeller():
    BertModel(BertConfig(**BERT)).save_pretrained("encoder")
    BertTokenizer(vocab={piece: i for i, piece in enumerate(PIECES)}).save_pretrained("encoder")
    model = {"@architectures": "semtable.RoleLabeller.v1", "width": 8, "depth": 2}
    nlp, examples = pipeline("semtable_srl", pretrained=None, encoder="encoder", model=model), []
    for text in (QUESTION, "Ada sold boats.", "Tom built bridges.", "Piet built boats."):
        gold = nlp.make_doc(text)
        roles = [Span(gold, 0, 1, "ARG0"), Span(gold, 2, 3, "ARG1")]
        gold._.srl_frames = [Frame(gold[1:2], "sell.01" if "sold" in text else "build.01", roles)]
        examples.append(Example(nlp.make_doc(text), gold))
    train(nlp, examples, 150)
    network = nlp.get_pipe("semtable_srl")._labeller.network
    Path("labeller.safetensors").write_bytes(dump_change(network, "encoder"))
    return nlp


def write_archive(folder):
    """An unpacked AllenNLP archive with untrained weights."""
    labels = ["O", "B-V", "B-ARG0"]
    parts = {
        "bert_model": BertModel(BertConfig(**BERT)),
        "tag_projection_layer": torch.nn.Linear(8, 3),
    }
    torch.nn.init.constant_(parts["tag_projection_layer"].bias[2:], 1)
    (folder / "vocabulary").mkdir()
    (folder / "vocabulary/labels.txt").write_text("\n".join(labels) + "\n")
    (folder / "vocab.txt").write_text("\n".join(PIECES) + "\n")
    BertConfig(**BERT).save_pretrained(folder / "bert")
    (folder / "vocab.txt").rename(folder / "bert/vocab.txt")
    torch.save(torch.nn.ModuleDict(parts).state_dict(), folder / "weights.th")
    reader = {"type": "srl", "bert_model_name": "bert-uncased"}
    config = {"model": {"type": "srl_bert", "bert_model": BERT}, "dataset_reader": reader}
    (folder / "config.json").write_text(json.dumps(config))


def save(nlp, name):
    """Without spaCy's own tokeniser rules and strings, which are most of a small pipeline."""
    nlp.tokenizer.rules = {}
    for pattern in ("prefix_search", "infix_finditer", "url_match"):
        setattr(nlp.tokenizer, pattern, None)
    nlp.tokenizer.suffix_search = spacy.util.compile_suffix_regex([r"\.", r"\?"]).search
    nlp.to_disk(name)
    Path(name, "vocab/strings.json").write_text("[]")
    return spacy.load(name)


def read(doc):
    """All that a user can read from a processed Doc, as plain values."""
    tables = [each for passage in doc._.role_tables or () for each in passage]
    answer = {} if doc._.answer is None else {"answer": doc._.answer.text}
    if possible := doc._.possible_facts:
        answer["possible"] = [fact.to_dict(reasons=True) for fact in possible]
    return answer | {
        "frames": [[frame.roleset, str(frame)] for frame in doc._.srl_frames],
        "facts": [fact.to_dict(reasons=True) for fact in doc._.supporting_facts or ()],
        "scores": doc._.sentence_scores,
        "tables": [each and {name: each[name].sum().item() for name in each} for each in tables],
    }


def ask(nlp):
    return nlp(make_question_doc(nlp, QUESTION, PASSAGES))


def check(nlp):
    return nlp(make_claim_doc(nlp, "Ada sold bridges.", PASSAGES))


def write_checker():
    config = DebertaV2Config(
        **BERT | {"max_position_embeddings": 512},
        pooler_hidden_size=8,
        label2id={name: i for i, name in enumerate(OUTCOMES)},
        id2label=dict(enumerate(OUTCOMES)),
        relative_attention=True,
        position_buckets=8,
        share_att_key=True,
        pos_att_type=["p2c", "c2p"],
        norm_rel_ebd="layer_norm",
        position_biased_input=False,
    )
    with tempfile.TemporaryDirectory(dir=".") as scratch:
        DebertaV2ForSequenceClassification(config).save_pretrained(
            folder := Path(scratch).rename("judge")
        )
        BertTokenizer.from_pretrained("encoder").save_pretrained(folder)
        parts = {"labeller": "labeller.safetensors", "encoder": "encoder", "judge": "judge"}
        nlp = pipeline("semtable_check", pretrained=None, model={"width": 2, "members": 1}, **parts)
        nlp.initialize(list)
        doc = check(save(nlp, "check"))
        folder.rename(scratch)
    write_places(doc, [("page", [3]), ("line", [5])])
    DocBin(store_user_data=True, docs=[doc]).to_disk("claims.spacy")
    Path("claims.json").write_text(json.dumps([claim.to_dict(True) for claim in doc._.claims]))


def write_structured(nlp):
    """A Doc made from a file, with headings, blocks, and the frames of an item and a row."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "yard.md").write_text(FILE)
        cut = read_file(f"{folder}/yard.md", "yard.md").passages
    doc = make_question_doc(nlp, QUESTION, [each.to_passage("yard.md") for each in cut])
    doc = nlp(doc, component_cfg={"semtable_support": {"threshold": 0}})
    DocBin(store_user_data=True, docs=[doc]).to_disk("structured.spacy")
    Path("structured.json").write_text(json.dumps(read(doc)))


def write_possible(nlp):
    doc = make_question_doc(nlp, QUESTION, PASSAGES)
    doc = nlp(doc, component_cfg={"semtable_support": {"threshold": 1}})
    DocBin(store_user_data=True, docs=[doc]).to_disk("possible.spacy")
    Path("possible.json").write_text(json.dumps(read(doc)))


def semtable(*arguments):
    cli._app(arguments, standalone_mode=False)


def small_lexicon():
    return Lexicon.collect([passage["text"] for passage in PASSAGES], "encoder")


# The shipped lists of words would be most of each sample.
@patch("spacy_semtable.support.component.shipped_lexicon", small_lexicon)
@patch.object(Inventory, "collect", Inventory.of_public_text)
def main():
    fix_random_seed(0)
    labelling = write_labeller()
    BertForQuestionAnswering(BertConfig(**BERT)).save_pretrained("span-model")
    BertForSequenceClassification(BertConfig(**BERT, num_labels=1)).save_pretrained("pair-model")
    for folder in ("span-model", "pair-model"):
        BertTokenizer.from_pretrained("encoder").save_pretrained(folder)
    pipelines = {"srl": save(labelling, "srl")}
    for name, model in MODELS.items():
        settings = {"labeller": "labeller.safetensors", "encoder": "encoder", "threshold": 0.5}
        settings |= {"reader": "span-model", "ranker": "pair-model"}
        nlp = pipeline("semtable_support", model=model, pretrained=None, **settings)
        gold = make_question_doc(nlp, QUESTION, PASSAGES)
        gold._.supporting_facts = [(0, 0)]
        train(nlp, [Example(make_question_doc(nlp, QUESTION, PASSAGES), gold)], 40)
        if name == "reader":
            tune(nlp.get_pipe("semtable_support")._weights.loaded())
        pipelines[name] = save(nlp, name)
    for folder in ("span-model", "pair-model"):
        shutil.rmtree(folder)
    with tempfile.TemporaryDirectory(dir=".") as scratch:
        write_archive(folder := Path(scratch).rename("archive"))
        nlp = pipeline("semtable_srl", pretrained="archive", encoder="archive/bert")
        labeller = nlp.get_pipe("semtable_srl")._labeller
        labeller.network = labelling.get_pipe("semtable_srl")._labeller.network
        pipelines["allennlp"] = save(nlp, "allennlp")
        folder.rename(scratch)
    write_checker()
    write_structured(pipelines["roles"])
    write_possible(pipelines["reader"])
    docs = {name: ask(nlp) for name, nlp in pipelines.items()}
    DocBin(store_user_data=True, docs=docs.values()).to_disk("docs.spacy")
    Path("expected.json").write_text(json.dumps({name: read(doc) for name, doc in docs.items()}))

    record = json.dumps({"id": "q", "question": QUESTION, "passages": PASSAGES})
    Path("questions.jsonl").write_text(f"{record}\n")
    semtable("index", "questions.jsonl", "-o", "passages.db", "--model", "roles")
    Path("questions.jsonl").write_text(f"{record}\n{{}}\n")
    with suppress(ValueError):  # the second record stops the job, and leaves facts.jsonl.partial
        semtable("predict", "questions.jsonl", "-o", "facts.jsonl", "--model", "roles")


if __name__ == "__main__":
    os.makedirs(sys.argv[1])
    os.chdir(sys.argv[1])
    main()
