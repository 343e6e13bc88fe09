"""Builds an int8 ONNX graph from the weights of a BERT, RoBERTa or DeBERTa-v3 encoder, so inference needs no torch.

The graph's input is the summed embeddings of texts with equal token counts, so it has no attention mask. Activations
are quantized per token, which makes a text's output independent of its batch. Published int8 exports quantize per
tensor and lack that property, which the vector and score caches rely on; a fine-tuned model has no export at all.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from onnx import TensorProto, helper, numpy_helper

MAX_TOKENS = 128  # DeBERTa's relative positions are exact up to this distance, and logarithmic beyond it
_MAX_QUANTIZED_WEIGHT = 63  # 7 bits: with 8, AVX2's 16-bit sums of two products overflow
_ACTIVATION_SCALE, _ACTIVATION_ZERO_POINT = np.float32(1 / 127), np.uint8(128)

type TensorLoader = Callable[[str], np.ndarray]


class _QuantizedStates(NamedTuple):
    values: str  # the name of a uint8 tensor
    token_scales: str  # the name of a tensor with each token's maximum absolute value


def build_encoder_graph(config: dict[str, Any], load_tensor: TensorLoader, first_token_only: bool) -> bytes:
    """Return a serialized graph that maps `embeddings` [text, token, hidden] to the last layer's states.

    `config` is the model's config.json, and `load_tensor` returns a weight by name. With `first_token_only`, the last
    layer is computed for the first token only. A DeBERTa graph also takes `relative_positions` [token, token].
    """
    return _EncoderGraphBuilder(config, load_tensor).build(first_token_only)


def quantize_rows(matrix: np.ndarray, max_value: int = _MAX_QUANTIZED_WEIGHT) -> tuple[np.ndarray, np.ndarray]:
    """Return `matrix` as int8 values of magnitude at most `max_value`, and the scale of each row."""
    scales = np.abs(matrix).max(axis=1) / max_value + np.float32(1e-12)
    return np.rint(matrix / scales[:, None]).astype(np.int8), scales


class _EncoderGraphBuilder:
    """Each `add_*` method appends nodes to the graph, and takes and returns tensor names."""

    def __init__(self, config: dict[str, Any], load_tensor: TensorLoader) -> None:
        self.config, self.load_tensor = config, load_tensor
        self.is_deberta = config["model_type"] == "deberta-v2"
        self.head_count = config["num_attention_heads"]
        self.head_size = config["hidden_size"] // self.head_count
        self.nodes, self.constants = [], []

    def build(self, first_token_only: bool) -> bytes:
        states = self.add_layer_norm("embeddings", "embeddings.LayerNorm")
        layer_count = self.config["num_hidden_layers"]
        for index in range(layer_count):
            states = self.add_layer(states, f"encoder.layer.{index}.", first_token_only and index == layer_count - 1)
        inputs = [helper.make_tensor_value_info("embeddings", TensorProto.FLOAT, [None] * 3)]
        if self.is_deberta:
            inputs.append(helper.make_tensor_value_info("relative_positions", TensorProto.INT64, [None] * 2))
        output = helper.make_tensor_value_info(states, TensorProto.FLOAT, [None] * 3)
        graph = helper.make_graph(self.nodes, "encoder", inputs, [output], self.constants)
        opsets = [helper.make_opsetid("", 18), helper.make_opsetid("com.microsoft", 1)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=8).SerializeToString()

    def add_node(self, operator: str, *inputs: str | np.ndarray | np.generic | list[int], **attributes: Any) -> str:
        input_names = []
        for value in inputs:
            if not isinstance(value, str):
                self.constants.append(numpy_helper.from_array(np.asarray(value), f"c{len(self.constants)}"))
                value = self.constants[-1].name
            input_names.append(value)
        self.nodes.append(helper.make_node(operator, input_names, [f"n{len(self.nodes)}"], **attributes))
        return self.nodes[-1].output[0]

    def add_transpose(self, tensor: str, *permutation: int) -> str:
        return self.add_node("Transpose", tensor, perm=permutation)

    def add_layer_norm(self, states: str, name: str) -> str:
        scale, bias = self.load_tensor(f"{name}.weight"), self.load_tensor(f"{name}.bias")
        return self.add_node("LayerNormalization", states, scale, bias, epsilon=self.config["layer_norm_eps"])

    def add_quantization(self, states: str) -> _QuantizedStates:
        maximums = self.add_node("ReduceMax", self.add_node("Abs", states), [-1])
        token_scales = self.add_node("Add", maximums, np.float32(1e-9))
        scaled = self.add_node("Mul", states, self.add_node("Reciprocal", token_scales))
        values = self.add_node("QuantizeLinear", scaled, _ACTIVATION_SCALE, _ACTIVATION_ZERO_POINT)
        return _QuantizedStates(values, token_scales)

    def add_linear(self, inputs: _QuantizedStates, name: str) -> str:
        quantized_weight, weight_scales = quantize_rows(self.load_tensor(f"{name}.weight"))
        operands = inputs.values, quantized_weight.T, _ACTIVATION_SCALE, weight_scales, _ACTIVATION_ZERO_POINT
        product = self.add_node("MatMulIntegerToFloat", *operands, domain="com.microsoft")
        rescaled = self.add_node("Mul", product, inputs.token_scales)
        return self.add_node("Add", rescaled, self.load_tensor(f"{name}.bias"))

    def add_layer(self, states: str, prefix: str, first_token_only: bool) -> str:
        query_states = self.add_node("Slice", states, [0], [1], [1]) if first_token_only else states
        context = self.add_attention(states, query_states, f"{prefix}attention.self.", first_token_only)
        states = self.add_residual(query_states, context, f"{prefix}attention.output")
        intermediate = self.add_linear(self.add_quantization(states), f"{prefix}intermediate.dense")
        return self.add_residual(states, self.add_node("Gelu", intermediate, domain="com.microsoft"), f"{prefix}output")

    def add_attention(self, states: str, query_states: str, prefix: str, first_token_only: bool) -> str:
        suffix = "_proj" if self.is_deberta else ""
        query_name, key_name, value_name = (f"{prefix}{role}{suffix}" for role in ("query", "key", "value"))
        inputs = self.add_quantization(states)
        query_inputs = self.add_quantization(query_states) if first_token_only else inputs
        query, key, value = (
            self.add_node("Reshape", self.add_linear(source, name), [0, 0, self.head_count, self.head_size])
            for source, name in ((query_inputs, query_name), (inputs, key_name), (inputs, value_name))
        )
        scores = self.add_node("MatMul", self.add_transpose(query, 0, 2, 1, 3), self.add_transpose(key, 0, 2, 3, 1))
        if self.is_deberta:
            positions = "relative_positions"
            if first_token_only:
                positions = self.add_node("Slice", positions, [0], [1], [0])
            content_to_position = self.add_position_scores(query, positions, key_name)
            position_to_content = self.add_position_scores(key, self.add_transpose(positions, 1, 0), query_name)
            scores = self.add_node("Add", scores, self.add_transpose(content_to_position, 2, 1, 0, 3))
            scores = self.add_node("Add", scores, self.add_transpose(position_to_content, 2, 1, 3, 0))
        scale = np.float32((self.head_size * (3 if self.is_deberta else 1)) ** -0.5)
        probabilities = self.add_node("Softmax", self.add_node("Mul", scores, scale))
        context = self.add_node("MatMul", probabilities, self.add_transpose(value, 0, 2, 1, 3))
        return self.add_node("Reshape", self.add_transpose(context, 0, 2, 1, 3), [0, 0, -1])

    def add_residual(self, residual: str, states: str, name: str) -> str:
        total = self.add_node("Add", residual, self.add_linear(self.add_quantization(states), f"{name}.dense"))
        return self.add_layer_norm(total, f"{name}.LayerNorm")

    def add_position_scores(self, content: str, relative_positions: str, projection_name: str) -> str:
        """Add one term of DeBERTa's disentangled attention, with the shape [token, head, text, other token]."""
        center = self.config["position_buckets"]
        table = self.load_tensor("encoder.rel_embeddings.weight")[center - MAX_TOKENS : center + MAX_TOKENS]
        table = (table - table.mean(1, keepdims=True)) / np.sqrt(table.var(1)[:, None] + self.config["layer_norm_eps"])
        table = table * self.load_tensor("encoder.LayerNorm.weight") + self.load_tensor("encoder.LayerNorm.bias")
        table = table @ self.load_tensor(f"{projection_name}.weight").T + self.load_tensor(f"{projection_name}.bias")
        embeddings = self.add_node("Gather", table.reshape(-1, self.head_count, self.head_size), relative_positions)
        return self.add_node(
            "MatMul", self.add_transpose(content, 1, 2, 0, 3), self.add_transpose(embeddings, 0, 2, 3, 1)
        )
