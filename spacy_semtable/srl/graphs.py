"""The labeller's network as two ONNX Runtime sessions with an int8 encoder, for the CPU.

The graphs mirror `network.py` and are written directly, which takes a fraction of a second where
tracing takes many. Each run reads one sentence: dynamic quantisation takes its range from the
whole input, so in a batch a sentence's frames would depend on its neighbours.
"""

from typing import Any

import numpy as np
import onnxruntime
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn

from .network import Head

_EXTRA = "com.microsoft"
# With 8-bit weights, sums of products overflow on processors without VNNI.
_WEIGHT_RANGE = 63


class _Graph:
    def __init__(self, **inputs: int) -> None:
        self.inputs = [helper.make_tensor_value_info(n, kind, None) for n, kind in inputs.items()]
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def _name(self, value: Any) -> str:
        if isinstance(value, str):
            return value
        array = value.detach().cpu().numpy() if isinstance(value, Tensor) else np.asarray(value)
        array = array.astype("float32") if array.dtype == np.float16 else array
        self.constants.append(numpy_helper.from_array(array, f"c{len(self.constants)}"))
        return self.constants[-1].name

    def op(self, kind: str, *inputs: Any, **attributes: Any) -> str:
        names, output = list(map(self._name, inputs)), f"n{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, names, [output], **attributes))
        return output

    def linear(self, x: str, weight: Tensor, bias: Tensor) -> str:
        return self.op("Add", self.op("MatMul", x, weight.T), bias)

    def linear_int8(self, x: str, weight: Tensor, bias: Tensor) -> str:
        """Each row of `x` is scaled on its own, so one word's outlier costs the others nothing."""
        weight = weight.float()
        scale = weight.abs().amax(1).clamp(min=1e-12) / _WEIGHT_RANGE
        rounded = (weight / scale[:, None]).round().to(torch.int8).T
        peak = self.op("Max", self.op("ReduceMax", self.op("Abs", x), [-1]), np.float32(1e-9))
        scaled = self.op("Div", x, peak)
        product = self.op("DynamicQuantizeMatMul", scaled, rounded, scale, domain=_EXTRA)
        return self.op("Add", self.op("Mul", product, peak), bias)

    def norm(self, x: str, layer: Any) -> str:
        return self.op("LayerNormalization", x, layer.weight, layer.bias, epsilon=layer.eps)

    def lstm(self, x: str, layer: Any, direction: str) -> str:
        def gates(value: Tensor) -> Tensor:
            return value.unflatten(0, (4, -1))[[0, 3, 1, 2]].flatten(0, 1)[None]

        biases = torch.cat([gates(layer.bias_ih_l0), gates(layer.bias_hh_l0)], 1)
        weights = gates(layer.weight_ih_l0), gates(layer.weight_hh_l0)
        read = self.op(
            "LSTM", x, *weights, biases, hidden_size=layer.hidden_size, direction=direction
        )
        return self.op("Squeeze", read, [1])

    def session(self, *outputs: str) -> onnxruntime.InferenceSession:
        results = [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs]
        graph = helper.make_graph(self.nodes, "labeller", self.inputs, results, self.constants)
        versions = [helper.make_opsetid("", 20), helper.make_opsetid(_EXTRA, 1)]
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # the caller runs a sentence on each core
        options.enable_mem_pattern = False
        options.log_severity_level = 3
        model = helper.make_model(graph, opset_imports=versions, ir_version=9)
        return onnxruntime.InferenceSession(
            model.SerializeToString(), options, providers=["CPUExecutionProvider"]
        )


def embedding_tables(bert: Any) -> tuple[np.ndarray, np.ndarray]:
    """The input `embedded` is the sum of a row for each piece and a row for each place."""
    table = bert.embeddings
    places = table.position_embeddings.weight.float() + table.token_type_embeddings.weight[0]
    return table.word_embeddings.weight.detach().numpy(), places.detach().numpy()


def _encode(graph: _Graph, bert: Any) -> str:
    op, heads = graph.op, bert.config.num_attention_heads
    x = graph.norm(op("Unsqueeze", "embedded", [0]), bert.embeddings.LayerNorm)
    for layer in bert.encoder.layer:
        inner, outer = layer.attention.self, layer.attention.output
        parts = (
            graph.linear_int8(x, p.weight, p.bias) for p in (inner.query, inner.key, inner.value)
        )
        mixed = op("MultiHeadAttention", *parts, num_heads=heads, domain=_EXTRA)
        mixed = graph.linear_int8(mixed, outer.dense.weight, outer.dense.bias)
        x = graph.norm(op("Add", x, mixed), outer.LayerNorm)
        up, down = layer.intermediate.dense, layer.output.dense
        wide = op("Gelu", graph.linear_int8(x, up.weight, up.bias))
        x = graph.norm(
            op("Add", x, graph.linear_int8(wide, down.weight, down.bias)), layer.output.LayerNorm
        )
    return op("Squeeze", x, [0])


def pieces_session(bert: Any) -> onnxruntime.InferenceSession:
    """From `embedded` to a vector for each piece."""
    graph = _Graph(embedded=TensorProto.FLOAT)
    return graph.session(_encode(graph, bert))


def words_session(bert: Any, head: Head) -> onnxruntime.InferenceSession:
    """From `embedded`, `edges` and `cases` to word vectors and their kinds' scores."""
    graph = _Graph(embedded=TensorProto.FLOAT, edges=TensorProto.INT64, cases=TensorProto.INT64)
    op = graph.op
    ends = op("ReduceMean", op("Gather", _encode(graph, bert), "edges"), [1], keepdims=0)
    vectors = op("Add", ends, op("Gather", head.case.weight, "cases"))
    return graph.session(vectors, graph.linear(vectors, head.kind.weight, head.kind.bias))


def frames_session(head: Head) -> onnxruntime.InferenceSession:
    """From word vectors to span scores (words, frames, 3 * roles) and roleset scores."""
    whole = TensorProto.INT64
    graph = _Graph(vectors=TensorProto.FLOAT, heads=whole, distances=whole, senses=whole)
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
        read = graph.lstm(graph.norm(x, head.norms[depth]), lstm, ("forward", "reverse")[depth % 2])
        x = op("Sum", x, read, read)
    mixed = graph.linear(graph.norm(x, head.norms[-1]), head.mix.weight, head.mix.bias)
    spans = graph.linear(op("Gelu", op("Add", mixed, late)), head.spans.weight, head.spans.bias)
    sense = op("Unsqueeze", graph.linear(predicates, head.sense.weight, head.sense.bias), [1])
    fits = op("Mul", op("Gather", head.senses.weight, "senses"), sense)
    return graph.session(spans, op("ReduceSum", fits, [-1], keepdims=0))
