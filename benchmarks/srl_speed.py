"""Times `semtable_srl` beside the real allennlp-models, on the same sentences and cores.

AllenNLP's model is an `srl_bert` of BERT-base's size with 129 tags. Its weights are untrained,
which costs the same time as trained ones. Its half of this file runs in its own environment, so
each half imports what it needs.
"""

import argparse
import json
import os
import random
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from allennlp_env import reference_python

BERT = "google-bert/bert-base-uncased"
TAGS = 129
# 0 stands for `predict`, which batches the predicates of one sentence and so needs no padding.
BATCH_SIZES = (0, 2, 4, 8, 16, 32)


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def sample(path: Path, count: int) -> list[str]:
    from spacy_semtable.data.questions import read_questions

    passages = (passage for question in read_questions(path) for passage in question.passages)
    found = sorted({p.text[start:end] for p in passages for start, end in p.sentences} - {""})
    if len(found) < count:
        raise SystemExit(f"{path} has {len(found)} sentences, but {count} are needed.")
    return random.Random(0).sample(found, count)


def time_ours(job: dict[str, Any]) -> tuple[dict[str, Any], dict[str, list[int]]]:
    """The timing, and the character at which each sentence's verbs start."""
    import spacy
    import torch

    torch.set_num_threads(job["threads"])
    nlp = spacy.blank("en")
    nlp.add_pipe("semtable_srl")
    warm = list(nlp.pipe(job["warm_up"]))
    seconds, docs = timed(lambda: list(nlp.pipe(job["sentences"])))
    verbs = {doc.text: [f.predicate.start_char for f in doc._.srl_frames] for doc in warm + docs}
    return {"seconds": seconds, "frames": sum(len(verbs[doc.text]) for doc in docs)}, verbs


def time_peer(job: dict[str, Any]) -> dict[str, Any]:
    import spacy
    import torch
    from allennlp.data import Vocabulary
    from allennlp_models.structured_prediction import (
        SemanticRoleLabelerPredictor,
        SrlBert,
        SrlReader,
    )
    from transformers import BertConfig, BertModel

    torch.set_num_threads(job["threads"])
    vocab = Vocabulary()
    tags = ["O", *(f"{edge}-ARG{role}" for role in range(TAGS // 2) for edge in "BI")]
    vocab.add_tokens_to_namespace(tags, "labels")
    model = SrlBert(vocab, BertModel(BertConfig.from_pretrained(job["bert"]))).eval()
    reader = SrlReader(bert_model_name=job["bert"])
    predictor = SemanticRoleLabelerPredictor(model, reader, job["tagger"] or "blank:en")
    # It counts auxiliaries only if the tagger's name starts with "en_", which a path does not.
    predictor._language = "en_core_web_sm"

    @spacy.Language.component("given_verbs")
    def given_verbs(doc: Any) -> Any:
        for token in doc:
            token.pos_ = "VERB" if token.idx in job["verbs"][doc.text] else "X"
        return doc

    if not job["tagger"]:
        predictor._tokenizer.spacy.add_pipe("given_verbs")

    def label(sentences: list[str], size: int) -> list[dict[str, Any]]:
        if not size:
            return [predictor.predict(sentence) for sentence in sentences]
        inputs = [{"sentence": sentence} for sentence in sentences]
        batches = (inputs[at : at + size] for at in range(0, len(inputs), size))
        return [result for batch in batches for result in predictor.predict_batch_json(batch)]

    label(job["warm_up"][:4], 0)
    sizes = [size for size in BATCH_SIZES if size <= len(job["warm_up"])]
    trials = {size: timed(partial(label, job["warm_up"], size))[0] for size in sizes}
    best = min(trials, key=trials.__getitem__)
    seconds, results = timed(partial(label, job["sentences"], best))
    frames = sum(len(result["verbs"]) for result in results)
    return {"seconds": seconds, "frames": frames, "best": best, "trials": list(trials.items())}


def run_peer(python: Path, job: dict[str, Any]) -> dict[str, Any]:
    from huggingface_hub import hf_hub_download

    with tempfile.TemporaryDirectory() as scratch:
        # Its old transformers reads BERT's files from a folder, whose name sets lower-casing.
        bert, file = Path(scratch, "bert-base-uncased"), Path(scratch, "job.json")
        for name in ("config.json", "vocab.txt"):
            hf_hub_download(BERT, name, local_dir=bert)
        file.write_text(json.dumps(job | {"bert": str(bert)}))
        subprocess.run([python, __file__, file, "--peer"], check=True)
        return json.loads(file.read_text())


def report(job: dict[str, Any], ours: dict[str, Any], peer: dict[str, Any]) -> None:
    def call(size: int) -> str:
        return f"batches of {size}" if size else "predict"

    count, warm = len(job["sentences"]), len(job["warm_up"])
    print(f"{count} sentences, {job['threads']} threads, after a warm-up on {warm} others")
    print(f"AllenNLP: BERT-base, {TAGS} tags, untrained weights, {call(peer['best'])}")
    print("  predicates:", "its spaCy tagger's" if job["tagger"] else "ours, at no cost to it")
    print("  tried:", ", ".join(f"{call(size)} {warm / s:.2f}/s" for size, s in peer["trials"]))
    for name, result in (("allennlp-models", peer), ("semtable_srl", ours)):
        print(f"{name:16}{count / result['seconds']:9.2f} sentences/s{result['frames']:7} frames")
    print(f"{'ratio':16}{peer['seconds'] / ours['seconds']:9.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("questions", type=Path, help="a question file; its passages are sampled")
    parser.add_argument("--sentences", type=int, default=500, help="how many to time")
    parser.add_argument("--warm-up", type=int, default=32, help="how many others to warm up on")
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    parser.add_argument("--tagger", help="name or folder of en_core_web_sm 3.3; default: our verbs")
    parser.add_argument("--peer", action="store_true", help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.peer:
        args.questions.write_text(json.dumps(time_peer(json.loads(args.questions.read_text()))))
        return
    if min(args.sentences, args.warm_up, args.threads) < 1:
        parser.error("--sentences, --warm-up and --threads must be at least 1.")
    os.environ["OMP_NUM_THREADS"] = os.environ["MKL_NUM_THREADS"] = str(args.threads)
    texts = sample(args.questions, args.warm_up + args.sentences)
    python = reference_python(Path(__file__).absolute().parents[1] / "build" / "allennlp-env")
    job = {"warm_up": texts[: args.warm_up], "sentences": texts[args.warm_up :]}
    job |= {"threads": args.threads, "tagger": args.tagger}
    ours, verbs = time_ours(job)
    report(job, ours, run_peer(python, job | {"verbs": verbs}))


if __name__ == "__main__":
    main()
