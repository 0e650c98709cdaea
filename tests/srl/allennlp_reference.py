"""Has the real allennlp-models train two small archives and label sentences with them.

It runs in the Python 3.10 environment, and writes into the current folder.
"""

import json
import random
import string
from pathlib import Path

import spacy
from allennlp.commands.train import train_model
from allennlp.common import Params
from allennlp.models.archival import load_archive
from allennlp_models.structured_prediction import SemanticRoleLabelerPredictor
from transformers import BertConfig, BertModel

PEOPLE = ["Tom", "Ines Valk", "the old ferryman", "a tired engineer", "she", "our neighbours"]
THINGS = ["bread", "the Orla Bridge", "two red lanterns", "a map of Tartu", "it", "the ledger"]
VERBS = ["designed", "sold", "repainted", "found", "carries", "unlocks"]
EXTRAS = {"TMP": "at night", "LOC": "near the harbour", "MNR": "very slowly", "CAU": "for money"}
ODD = [
    "café",
    "İzmir",
    "東京",
    "🙂",
    "[SEP]",
    "U.S.",
    "3.14",
    "x" * 101,
    "co-op",
    "ÅNGSTRÖM",
    "\u200b",
]
PATTERNS = [
    {"patterns": [[{}]], "attrs": {"POS": "X"}},
    {"patterns": [[{"LOWER": {"IN": VERBS}}]], "attrs": {"POS": "VERB"}},
    {"patterns": [[{"LOWER": "has"}]], "attrs": {"POS": "AUX"}},
]
rng = random.Random(0)


def clause():
    parts = [("ARG0", rng.choice(PEOPLE))] + [(None, "has")] * (rng.random() < 0.3)
    parts += [("V", rng.choice(VERBS)), ("ARG1", rng.choice(THINGS))]
    return parts + [(f"ARGM-{k}", EXTRAS[k]) for k in rng.sample(sorted(EXTRAS), rng.randrange(3))]


def conll_sentence():
    """Two clauses in OntoNotes' columns, with one column of roles for each."""
    rows = []
    for number in range(2):
        for role, text in [*clause(), (None, ["and", "."][number])]:
            words = text.split()
            for i, word in enumerate(words):
                cells = ["*", "*"]
                if role:
                    cells[number] = f"({role}" * (i == 0) + "*" + ")" * (i == len(words) - 1)
                rows.append(f"made 0 {len(rows)} {word} XX * - - - - * {' '.join(cells)} -\n")
    return "".join(rows) + "\n"


def unseen_words():
    words = " and ".join(" ".join(t for _, t in clause()) for _ in range(rng.randint(1, 3))).split()
    for _ in range(rng.randrange(4)):
        words.insert(rng.randint(0, len(words)), rng.choice([*ODD, " ", "\n", "New York"]))
    return words


def write_bert(folder):
    """Only some words are whole pieces, so that the others are split."""
    whole = sorted(set(" ".join([*PEOPLE, *THINGS, *VERBS, *EXTRAS.values()]).split()))[::2]
    letters = string.ascii_letters + string.digits + string.punctuation + "é"
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *whole, *letters, "##ed", "##er"]
    pieces = list(dict.fromkeys([*pieces, *(f"##{letter}" for letter in letters)]))
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_attention_heads": 2}
    config = BertConfig(len(pieces), num_hidden_layers=2, **sizes)
    BertModel(config).save_pretrained(folder)
    Path(folder, "vocab.txt").write_text("\n".join(pieces) + "\n", "utf-8")
    return config.to_dict()


def train(name, bert_model, vocabulary, epochs):
    config = {
        "dataset_reader": {"type": "srl", "bert_model_name": f"bert-{name}"},
        "train_data_path": "data",
        "vocabulary": vocabulary,
        "model": {"type": "srl_bert", "bert_model": bert_model, "ignore_span_metric": True},
        "data_loader": {"batch_size": 16, "shuffle": True},
        "trainer": {"optimizer": {"type": "adam", "lr": 0.004}, "num_epochs": epochs},
    }
    config["trainer"] |= {"cuda_device": -1, "run_confidence_checks": False}
    train_model(Params(config), name)
    archive = load_archive(f"{name}/model.tar.gz")
    return SemanticRoleLabelerPredictor(archive.model.eval(), archive.dataset_reader, "en_rules")


def main():
    Path("data").mkdir()
    Path("data/made.gold_conll").write_text("".join(conll_sentence() for _ in range(120)))
    nlp = spacy.blank("en")
    nlp.add_pipe("attribute_ruler").add_patterns(PATTERNS)
    nlp.to_disk("en_rules")
    write_bert("bert-uncased")
    # Ties are settled differently among many tags, so one archive has over 128, as OntoNotes does.
    spare = [f"{edge}-SPARE{i}" for i in range(58) for edge in "BI"]
    predictors = {
        "uncased": train("uncased", "bert-uncased", {"tokens_to_add": {"labels": spare}}, 6),
        "cased": train("cased", write_bert("bert-cased"), {}, 2),
    }
    tokenized = [unseen_words() for _ in range(240)] + [["No", "predicate", " "]]
    texts = [" ".join(words) + "." for words in tokenized]
    results = {
        name: {
            "predict": [predictor.predict(text) for text in texts],
            "predict_tokenized": [predictor.predict_tokenized(words) for words in tokenized],
            "predict_batch_json": predictor.predict_batch_json([{"sentence": t} for t in texts]),
        }
        for name, predictor in predictors.items()
    }
    found = {"patterns": PATTERNS, "texts": texts, "tokenized": tokenized, "results": results}
    Path("reference.json").write_text(json.dumps(found))


if __name__ == "__main__":
    main()
