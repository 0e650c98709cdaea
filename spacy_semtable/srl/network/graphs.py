"""The labeller's network as two ONNX Runtime sessions, for the CPU.

The head's graph mirrors `Head`, and a test compares them. It is written directly because
`torch.onnx.export` is too slow to run at every start: see pretrained/export.py.
"""

from typing import Any

import torch
from onnx import TensorProto
from torch import Tensor, nn

from ...pretrained._runtime import onnxruntime
from ...pretrained.export import Graph, add_encoder
from .layers import Head


def _lstm(graph: Graph, x: str, layer: Any, direction: str) -> str:
    def gates(value: Tensor) -> Tensor:
        return value.unflatten(0, (4, -1))[[0, 3, 1, 2]].flatten(0, 1)[None]

    biases = torch.cat([gates(layer.bias_ih_l0), gates(layer.bias_hh_l0)], 1)
    weights = gates(layer.weight_ih_l0), gates(layer.weight_hh_l0)
    read = graph.op("LSTM", x, *weights, biases, hidden_size=layer.hidden_size, direction=direction)
    return graph.op("Squeeze", read, [1])


def words_session(bert: Any, head: Head) -> onnxruntime.InferenceSession:
    """From `embedded`, `edges` and `cases` to word vectors and their kinds' scores."""
    graph = Graph(embedded=TensorProto.FLOAT, edges=TensorProto.INT64, cases=TensorProto.INT64)
    op = graph.op
    ends = op("ReduceMean", op("Gather", add_encoder(graph, bert), "edges"), [1], keepdims=0)
    vectors = op("Add", ends, op("Gather", head.case.weight, "cases"))
    return graph.session(vectors, graph.linear(vectors, head.kind.weight, head.kind.bias))


def frames_session(head: Head) -> onnxruntime.InferenceSession:
    """From word vectors to span scores (words, frames, 3 * roles) and roleset scores."""
    whole = TensorProto.INT64
    graph = Graph(vectors=TensorProto.FLOAT, heads=whole, distances=whole, senses=whole)
    op = graph.op

    def parts(x: str, layer: nn.Linear, count: int) -> list[str]:
        pairs = zip(layer.weight.chunk(count), layer.bias.chunk(count), strict=True)
        return [graph.linear(x, weight, bias) for weight, bias in pairs]

    predicates = op("Gather", "vectors", "heads")
    word, word_key = (op("Unsqueeze", part, [1]) for part in parts("vectors", head.word, 2))
    own, own_key, late = parts(predicates, head.predicate, 3)
    distance = op("Gather", head.distance.weight, "distances")
    x = op("Sum", word, own, op("Mul", word_key, own_key), distance)
    for depth, lstm in enumerate(head.lstms):
        read = _lstm(
            graph, graph.norm(x, head.norms[depth]), lstm, ("forward", "reverse")[depth % 2]
        )
        x = op("Sum", x, read, read)
    mixed = graph.linear(graph.norm(x, head.norms[-1]), head.mix.weight, head.mix.bias)
    spans = graph.linear(op("Gelu", op("Add", mixed, late)), head.spans.weight, head.spans.bias)
    sense = op("Unsqueeze", graph.linear(predicates, head.sense.weight, head.sense.bias), [1])
    fits = op("Mul", op("Gather", head.senses.weight, "senses"), sense)
    return graph.session(spans, op("ReduceSum", fits, [-1], keepdims=0))
