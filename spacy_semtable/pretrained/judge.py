"""A frozen entailment model, a DeBERTa, which says whether a text bears a statement out."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import torch
from tokenizers import Encoding
from torch.nn import functional as F

from .._abandon import stop_if_abandoned
from .pairs import PairModel, as_array, linear

OUTCOMES = ("entailment", "contradiction", "neutral")


def _session(model: Any) -> Any:
    """DeBERTa's attention adds two terms for the distance between pieces to BERT's one."""
    from onnx import TensorProto

    from .export import Graph

    graph = Graph(embedded=TensorProto.FLOAT, rows=TensorProto.INT64, far=TensorProto.INT64)
    op, base, heads = graph.op, model.base_model, model.config.num_attention_heads
    width, norm = model.config.hidden_size, base.encoder.LayerNorm
    table = base.encoder.rel_embeddings.weight.float()
    distances = F.layer_norm(table, [width], norm.weight.float(), norm.bias.float(), norm.eps)
    far_back = op("Transpose", "far", perm=[0, 2, 1])

    def dense(x: str, layer: Any) -> str:
        return graph.linear_int8(x, layer.weight, layer.bias)

    def by_distance(x: str, layer: Any, far: str) -> str:
        projected = F.linear(distances, layer.weight.float(), layer.bias.float())
        used = op("Gather", projected.unflatten(1, (heads, -1)).transpose(0, 1), "rows", axis=1)
        every = op("MatMul", x, op("Transpose", used, perm=[0, 2, 1]))
        return op("GatherElements", every, far, axis=2)

    x = graph.norm("embedded", base.embeddings.LayerNorm)
    for layer in base.encoder.layer:
        inner, outer = layer.attention.self, layer.attention.output
        query, key, value = (
            op("Transpose", op("Reshape", dense(x, each), [0, heads, -1]), perm=[1, 0, 2])
            for each in (inner.query_proj, inner.key_proj, inner.value_proj)
        )
        fits = op(
            "Sum",
            op("MatMul", query, op("Transpose", key, perm=[0, 2, 1])),
            by_distance(query, inner.key_proj, "far"),
            op("Transpose", by_distance(key, inner.query_proj, far_back), perm=[0, 2, 1]),
        )
        weights = op("Softmax", op("Mul", fits, np.float32((3 * width / heads) ** -0.5)))
        mixed = op(
            "Reshape", op("Transpose", op("MatMul", weights, value), perm=[1, 0, 2]), [0, -1]
        )
        x = graph.norm(op("Add", x, dense(mixed, outer.dense)), outer.LayerNorm)
        wide = op("Gelu", dense(x, layer.intermediate.dense))
        x = graph.norm(op("Add", x, dense(wide, layer.output.dense)), layer.output.LayerNorm)
    return graph.session(x)


def _buckets(count: int, config: Any) -> np.ndarray:
    """(pieces, pieces): the row for each distance. Far ones share rows, on a log scale."""
    half, apart = config.position_buckets // 2, np.subtract.outer(range(count), range(count))
    growth = np.log(np.abs(apart).clip(half) / half) / np.log(
        (config.max_position_embeddings - 1) / half
    )
    far = (np.ceil(growth * (half - 1)) + half) * np.sign(apart)
    return np.where(np.abs(apart) <= half, apart, far).astype("int64") + 2 * half


class Judge(PairModel):
    setting, _model_class, _most_pieces = "judge", "AutoModelForSequenceClassification", 384
    _kinds = ("deberta-v2",)

    def _vocabulary(self, pieces: Any) -> list:
        return sorted(dict(pieces))

    def _export(self, model: Any) -> Callable[[Encoding], np.ndarray]:
        session, config = _session(model), model.config
        by_piece = model.base_model.embeddings.word_embeddings.weight.detach().numpy()
        buckets = _buckets(self._most_pieces, config).clip(0, 2 * config.position_buckets - 1)

        def run(pieces: Encoding) -> np.ndarray:
            own = buckets[: len(pieces), : len(pieces)]
            inputs = {
                "embedded": by_piece[pieces.ids].astype("float32"),
                "rows": np.arange(own.min(), own.max() + 1),
                "far": np.tile(own - own.min(), (config.num_attention_heads, 1, 1)),
            }
            return session.run(None, inputs)[0]

        return run

    def judge(self, pairs: Sequence[tuple[str, str]]) -> list[np.ndarray]:
        """For each text and statement, the log of the chance of each of OUTCOMES."""
        stop_if_abandoned()
        with ThreadPoolExecutor(torch.get_num_threads()) as pool:
            return list(pool.map(self._judge, pairs))

    def _judge(self, pair: tuple[str, str]) -> np.ndarray:
        model, first = self.load()[0], self._encode(*pair)[1][0]
        pooled = as_array(F.gelu(torch.as_tensor(linear(model.pooler.dense, first))))
        order = {name.lower(): i for name, i in model.config.label2id.items()}
        logits = linear(model.classifier, pooled)[[order[name] for name in OUTCOMES]]
        return logits - np.logaddexp.reduce(logits)
