"""Export of a trained network as int8 ONNX graphs and embedding tables.

The graphs are built operator by operator, to fix each activation's scale and to use ONNX Runtime's fused kernels.
Weights use 7 bits: without VNNI, x86 sums pairs of products in 16 bits, which 8-bit weights would overflow.
"""

import json
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn

from .networks import MASKED_SCORE, ParserModel, PredictionHeads, TransformerLayer

MAX_QUANTIZED_WEIGHT = 63
_FUSED_OPERATORS = ("MatMulIntegerToFloat", "MultiHeadAttention")

ActivationRanges = dict[nn.Module, tuple[float, float]]
QuantizedValue = tuple[str, np.ndarray, np.ndarray]  # value name, scale and zero point


def measure_activation_ranges(network: ParserModel, run_batches: Callable[[], object]) -> ActivationRanges:
    """Return the input range of each linear layer of `network` while `run_batches` executes.

    Each bound is the 75th percentile of the per-batch extremes, so that outliers do not set the scale.
    """
    extremes = defaultdict(list)

    def record_extremes(layer: nn.Module, inputs: tuple[Tensor, ...]) -> None:
        extremes[layer].append((max(-float(inputs[0].min()), 0), max(float(inputs[0].max()), 1e-6)))

    hooks = [
        layer.register_forward_pre_hook(record_extremes) for layer in network.modules() if isinstance(layer, nn.Linear)
    ]
    run_batches()
    for hook in hooks:
        hook.remove()
    quantiles = {layer: np.quantile(batches, 0.75, axis=0) for layer, batches in extremes.items()}
    return {layer: (-float(negated_minimum), float(maximum)) for layer, (negated_minimum, maximum) in quantiles.items()}


@torch.no_grad()
def export_network(
    network: ParserModel, ranges: ActivationRanges, names: dict[str, list[Any]], directory: Path
) -> None:
    """Write `network`, quantized with `ranges`, to `directory`. `names` lists its tags, labels and vocabulary."""
    directory.mkdir(parents=True, exist_ok=True)
    table = _to_numpy(network.build_embedding_table())
    scales = np.abs(table).max(1) / MAX_QUANTIZED_WEIGHT
    attention = [_to_numpy(layer.get_parameter("distances")) for layer in network.layers]
    distances = np.stack([*attention, np.broadcast_to(_to_numpy(network.outputs.distances), attention[0].shape)])
    quantized_table = (table / scales[:, None]).round().astype(np.int8)
    np.savez(directory / "tables.npz", table=quantized_table, scales=scales, distances=distances)
    (directory / "names.json").write_text(json.dumps(names, separators=(",", ":")))
    onnx.save(_build_encoder(network, ranges), directory / "encoder.onnx")
    onnx.save(_build_labeler(network.outputs, names["labels"], ranges), directory / "labeller.onnx")


class _OnnxGraphBuilder:
    """Accumulates ONNX nodes. Each `add` method returns the name of its output."""

    def __init__(self, ranges: ActivationRanges) -> None:
        self._ranges, self._nodes, self._constants, self._inputs = ranges, [], [], []

    def add_input(self, name: str, rank: int, element_type: int = TensorProto.FLOAT) -> str:
        """Declare the graph input `name`, with `rank` dynamic dimensions of `element_type`."""
        self._inputs.append(helper.make_tensor_value_info(name, element_type, [None] * rank))
        return name

    def add_node(self, operator: str, *inputs: str | np.ndarray | np.generic, **attributes: Any) -> str:
        """Add an `operator` node with `attributes`. Each of `inputs` is a value name or a constant."""
        names = [value if isinstance(value, str) else self._add_constant(value) for value in inputs]
        output, domain = f"{operator}{len(self._nodes)}", "com.microsoft" if operator in _FUSED_OPERATORS else ""
        self._nodes.append(helper.make_node(operator, names, [output], domain=domain, **attributes))
        return output

    def add_layer_norm(self, states: str, width: int) -> str:
        """Normalize `states`, whose last dimension is `width`."""
        return self.add_node("LayerNormalization", states, np.ones(width, np.float32))

    def add_quantization(self, values: str, consumer: nn.Linear) -> QuantizedValue:
        """Quantize `values` for `consumer`. After a ReLU the zero point is 0, so the quantization applies the ReLU."""
        scale, zero_point = self.get_quantization(consumer)
        return self.add_node("QuantizeLinear", values, scale, zero_point), scale, zero_point

    def add_linear(self, values: QuantizedValue, layer: nn.Linear, rows: slice = slice(None), factor: float = 1) -> str:
        """Apply the output `rows` of `layer`, multiplied by `factor`, to the quantized `values`."""
        name, scale, zero_point = values
        weights, scales = _quantize_weights(_to_numpy(layer.weight)[rows] * factor)
        bias = _to_numpy(layer.bias)[rows] * factor
        return self.add_node("MatMulIntegerToFloat", name, weights, scale, scales, zero_point, "", bias)

    def build_model(self, outputs: dict[str, int]) -> onnx.ModelProto:
        """Return the ONNX model with `outputs`, which maps value names to element types."""
        results = [helper.make_tensor_value_info(name, element_type, None) for name, element_type in outputs.items()]
        graph = helper.make_graph(self._nodes, "parser", self._inputs, results, self._constants)
        versions = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
        return helper.make_model(graph, opset_imports=versions, ir_version=8)

    def get_quantization(self, consumer: nn.Linear) -> tuple[np.ndarray, np.ndarray]:
        """Return the scale and zero point for the input of `consumer`."""
        low, high = self._ranges[consumer]
        scale = (high - low) / 255
        return np.array(scale, np.float32), np.array(round(-low / scale), np.uint8)

    def _add_constant(self, value: np.ndarray | np.generic) -> str:
        self._constants.append(numpy_helper.from_array(np.asarray(value), f"constant{len(self._constants)}"))
        return self._constants[-1].name


def _add_transformer_layer(graph: _OnnxGraphBuilder, layer: TransformerLayer, states: str, distances: str) -> str:
    width, attention_width = layer.attention_output.out_features, layer.attention_output.in_features
    quantized = graph.add_quantization(graph.add_layer_norm(states, width), layer.attention_input)
    projections = [
        graph.add_linear(quantized, layer.attention_input, slice(i * attention_width, (i + 1) * attention_width))
        for i in range(3)
    ]
    attention = graph.add_node("MultiHeadAttention", *projections, "", "", distances, num_heads=layer.heads)
    states = graph.add_node(
        "Add",
        states,
        graph.add_linear(graph.add_quantization(attention, layer.attention_output), layer.attention_output),
    )
    hidden = graph.add_linear(
        graph.add_quantization(graph.add_layer_norm(states, width), layer.feed_forward_input), layer.feed_forward_input
    )
    return graph.add_node(
        "Add",
        states,
        graph.add_linear(graph.add_quantization(hidden, layer.feed_forward_output), layer.feed_forward_output),
    )


def _build_encoder(network: ParserModel, ranges: ActivationRanges) -> onnx.ModelProto:
    graph, outputs = _OnnxGraphBuilder(ranges), network.outputs
    states = graph.add_input("vectors", 3)
    for index, layer in enumerate(network.layers):
        assert isinstance(layer, TransformerLayer)
        states = _add_transformer_layer(graph, layer, states, graph.add_input(f"distances{index}", 4))
    states = graph.add_layer_norm(states, network.config.width)
    quantized = graph.add_quantization(states, outputs.tag)
    tags = graph.add_node("ArgMax", graph.add_linear(quantized, outputs.tag), axis=-1, keepdims=0)
    log_odds = graph.add_node("Unsqueeze", graph.add_input("odds", 2), np.array([2]))
    starts_sentence = graph.add_node(
        "Greater", graph.add_node("Add", graph.add_linear(quantized, outputs.sentence_start), log_odds), np.float32(0)
    )

    sentence_ids = graph.add_node("CumSum", graph.add_node("Cast", starts_sentence, to=TensorProto.FLOAT), np.array(1))
    sentence_distances = graph.add_node(
        "Abs", graph.add_node("Sub", sentence_ids, graph.add_node("Transpose", sentence_ids, perm=[0, 2, 1]))
    )
    dependents = graph.add_linear(quantized, outputs.dependent, factor=outputs.head.out_features**-0.5)
    candidates = graph.add_node("Transpose", graph.add_linear(quantized, outputs.head), perm=[0, 2, 1])
    arcs = graph.add_node("Add", graph.add_node("MatMul", dependents, candidates), graph.add_input("arc_distances", 2))
    arcs = graph.add_node(
        "LogSoftmax", graph.add_node("Add", arcs, graph.add_node("Mul", sentence_distances, np.float32(MASKED_SCORE)))
    )
    heads = graph.add_node("ArgMax", arcs, axis=-1, keepdims=0)
    int_type, float_type = TensorProto.INT64, TensorProto.FLOAT
    quantized_states = graph.add_quantization(states, outputs.label_hidden)[0]
    return graph.build_model(
        {
            starts_sentence: TensorProto.BOOL,
            tags: int_type,
            arcs: float_type,
            heads: int_type,
            quantized_states: TensorProto.UINT8,
        }
    )


def _build_labeler(outputs: PredictionHeads, labels: list[str], ranges: ActivationRanges) -> onnx.ModelProto:
    graph = _OnnxGraphBuilder(ranges)
    states, heads = graph.add_input("states", 2, TensorProto.UINT8), graph.add_input("heads", 1, TensorProto.INT64)
    pairs = graph.add_node("Concat", states, graph.add_node("Gather", states, heads), axis=1)
    hidden = graph.add_linear((pairs, *graph.get_quantization(outputs.label_hidden)), outputs.label_hidden)
    scores = graph.add_linear(graph.add_quantization(hidden, outputs.label_output), outputs.label_output)

    # The label is "root" if and only if the word is its own head.
    word_count = graph.add_node("Squeeze", graph.add_node("Shape", heads))
    is_root = graph.add_node("Equal", heads, graph.add_node("Range", np.array(0), word_count, np.array(1)))
    root_label = np.array(labels) == "root"
    masks = np.stack([root_label, ~root_label]) * np.float32(MASKED_SCORE)
    mask = graph.add_node("Gather", masks, graph.add_node("Cast", is_root, to=TensorProto.INT64))
    scores = graph.add_node("LogSoftmax", graph.add_node("Add", scores, mask))
    label_ids, log_probabilities = (
        graph.add_node("ArgMax", scores, axis=1, keepdims=0),
        graph.add_node("ReduceMax", scores, axes=[1], keepdims=0),
    )
    return graph.build_model({label_ids: TensorProto.INT64, log_probabilities: TensorProto.FLOAT})


def _quantize_weights(weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    scales = np.abs(weights).max(1, initial=1e-9) / MAX_QUANTIZED_WEIGHT
    return np.ascontiguousarray((weights.T / scales).round().astype(np.int8)), scales


def _to_numpy(tensor: Tensor) -> np.ndarray:
    return tensor.detach().float().cpu().numpy()
