"""Exports the forward pass of forward.py to ONNX Runtime, with int8 weights, for the CPU.

Exporting happens at every start, since users may bring their own encoder. `torch.onnx.export` with
ONNX Runtime's quantiser would add 1.5 s for each encoder, a third of a first
question's time (benchmarks/export.py). So a `torch.fx` trace is translated here.

Each run reads one text: dynamic quantisation takes its range from the whole input, so in a batch a
text's results would depend on its neighbours.
"""

import operator
from collections.abc import Iterator
from typing import Any

import numpy as np
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, fx, nn

from ._runtime import onnxruntime
from .forward import run_layers

_EXTRA = "com.microsoft"
# With 8-bit weights, sums of products overflow on processors without VNNI.
_WEIGHT_RANGE = 63


class Graph:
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
        weight = weight.detach().to(torch.float32, copy=True)
        scale = torch.maximum(weight.amax(1), -weight.amin(1)).clamp(min=1e-12) / _WEIGHT_RANGE
        rounded = weight.div_(scale[:, None]).round_().to(torch.int8).T.contiguous()
        peak = self.op("Max", self.op("ReduceMax", self.op("Abs", x), [-1]), np.float32(1e-9))
        scaled = self.op("Div", x, peak)
        product = self.op("DynamicQuantizeMatMul", scaled, rounded, scale, domain=_EXTRA)
        return self.op("Add", self.op("Mul", product, peak), bias)

    def norm(self, x: str, layer: Any) -> str:
        return self.op("LayerNormalization", x, layer.weight, layer.bias, epsilon=layer.eps)

    def session(self, *outputs: str) -> onnxruntime.InferenceSession:
        results = [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs]
        graph = helper.make_graph(self.nodes, "semtable", self.inputs, results, self.constants)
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


class _Traced:
    """Stands in for a module, and records each call of its innermost layers.

    `torch.fx.Tracer` would patch `nn.Module` while it works, under the feet of other threads.
    """

    def __init__(self, module: Any) -> None:
        self._module = module

    def __getattr__(self, name: str) -> "_Traced":
        return _Traced(getattr(self._module, name))

    def __iter__(self) -> Iterator["_Traced"]:
        return map(_Traced, self._module)

    def __call__(self, x: fx.Proxy) -> fx.Proxy:
        if next(self._module.children(), None) is not None:
            return type(self._module).forward(self, x)
        result = x.tracer.create_proxy("call_method", "layer", (x,), {})
        result.node.meta["layer"] = self._module
        return result


def _attend(*parts: Any) -> Any:
    return parts[0].tracer.create_proxy("call_method", "attend", parts, {})


def add_encoder(graph: Graph, bert: Any, first: bool = False) -> str:
    """Add the nodes that lead from the input `embedded` to a vector for each piece."""
    trace, op = fx.Graph(), graph.op
    embedded: Any = fx.Proxy(trace.placeholder("embedded"), fx.proxy.GraphAppendingTracer(trace))
    run_layers(_Traced(bert.base_model), embedded, _attend, first=first)
    values: dict[Any, str] = {}
    for node in trace.nodes:
        inputs, layer = (
            [values[x] for x in node.args if isinstance(x, fx.Node)],
            node.meta.get("layer"),
        )
        if node.op == "placeholder":
            value = op("Unsqueeze", "embedded", [0])
        elif node.target == "attend":
            heads = bert.config.num_attention_heads
            value = op("MultiHeadAttention", *inputs, num_heads=heads, domain=_EXTRA)
        elif node.target is operator.getitem:
            value = op("Slice", *inputs, [0], [1], [1])
        elif node.target is operator.add:
            value = op("Add", *inputs)
        elif isinstance(layer, nn.Linear):
            value = graph.linear_int8(inputs[0], layer.weight, layer.bias)
        elif isinstance(layer, nn.LayerNorm):
            value = graph.norm(inputs[0], layer)
        else:  # the only step left is the activation
            value = op("Relu" if isinstance(layer, nn.ReLU) else "Gelu", *inputs)
        values[node] = value
    return op("Squeeze", value, [0])


def pieces_session(bert: Any, first: bool = False) -> onnxruntime.InferenceSession:
    """From `embedded` to a vector for each piece, or for the `first` alone."""
    graph = Graph(embedded=TensorProto.FLOAT)
    return graph.session(add_encoder(graph, bert, first))
