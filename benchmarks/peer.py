"""The cross-encoder that we compare with. It scores each "title: sentence" against the question."""

import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from spacy_semtable.data.questions import Question
from spacy_semtable.document.layout import Key

NAME = "cross-encoder/ms-marco-MiniLM-L6-v2"
_BATCH = 16


class CrossEncoder:
    def __init__(self) -> None:
        self.tokenizer = AutoTokenizer.from_pretrained(NAME)
        self.model = AutoModelForSequenceClassification.from_pretrained(NAME).eval()

    @torch.inference_mode()
    def rank(self, question: Question) -> list[Key]:
        """Every sentence, the best first. Sentences of like length share a batch, for speed."""
        texts = {
            (p, i): (f"{passage.title}: " if passage.title else "") + passage.text[start:end]
            for p, passage in enumerate(question.passages)
            for i, (start, end) in enumerate(passage.sentences)
            if start < end
        }
        keys, scores = sorted(texts, key=lambda key: len(texts[key])), []
        for at in range(0, len(keys), _BATCH):
            pairs = [(question.text, texts[key]) for key in keys[at : at + _BATCH]]
            batch = self.tokenizer(pairs, padding=True, truncation=True, return_tensors="pt")
            scores += self.model(**batch).logits[:, 0].tolist()
        return [key for _, key in sorted(zip(scores, keys, strict=True), reverse=True)]
