"""The public models that we compare with, run as transformers runs them."""

import torch
from spacy.util import minibatch
from transformers import AutoModel, AutoModelForSequenceClassification, AutoTokenizer

from spacy_semtable.data.questions import Question
from spacy_semtable.document.layout import Key
from spacy_semtable.pretrained.loading import DEFAULT_ENCODER

NAME = "cross-encoder/ms-marco-MiniLM-L6-v2"
_BATCH = 16


class CrossEncoder:
    def __init__(self) -> None:
        self.tokenizer = AutoTokenizer.from_pretrained(NAME)
        self.model = AutoModelForSequenceClassification.from_pretrained(NAME).eval()

    @torch.inference_mode()
    def score(self, question: str, texts: list[str]) -> list[float]:
        """Texts of like length share a batch, for speed."""
        order, scores = sorted(range(len(texts)), key=lambda i: len(texts[i])), [0.0] * len(texts)
        for rows in minibatch(order, _BATCH):
            pairs = [(question, texts[i]) for i in rows]
            batch = self.tokenizer(pairs, padding=True, truncation=True, return_tensors="pt")
            for i, score in zip(rows, self.model(**batch).logits[:, 0].tolist(), strict=True):
                scores[i] = score
        return scores

    def rank(self, question: Question) -> list[Key]:
        """Every sentence, scored as "title: sentence", the best first."""
        texts = {
            (p, i): (f"{passage.title}: " if passage.title else "") + passage.text[start:end]
            for p, passage in enumerate(question.passages)
            for i, (start, end) in enumerate(passage.sentences)
            if start < end
        }
        scores = self.score(question.text, list(texts.values()))
        return [key for _, key in sorted(zip(scores, texts, strict=True), reverse=True)]


class Embeddings:
    """MiniLM, as sentence-transformers pools it."""

    def __init__(self) -> None:
        self.tokenizer = AutoTokenizer.from_pretrained(DEFAULT_ENCODER)
        self.model = AutoModel.from_pretrained(DEFAULT_ENCODER).eval()

    @torch.inference_mode()
    def embed(self, texts: list[str]) -> torch.Tensor:
        vectors = torch.zeros(len(texts), self.model.config.hidden_size)
        options = {"padding": True, "truncation": True, "max_length": 256, "return_tensors": "pt"}
        for rows in minibatch(sorted(range(len(texts)), key=lambda i: len(texts[i])), _BATCH):
            batch = self.tokenizer([texts[i] for i in rows], **options)
            vectors[rows] = (self.model(**batch)[0] * batch.attention_mask[..., None]).sum(1)
        return torch.nn.functional.normalize(vectors)
