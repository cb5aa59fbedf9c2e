"""A trained BERT as a quantised ONNX graph, and back.

The graph is laid out here, not traced, so that it uses ONNX Runtime's fused operators and its weights keep their names.
That is what lets training go on from a model file.
"""

from typing import Any

import numpy as np
import torch
from onnx import ModelProto, TensorProto, helper, numpy_helper

from temporal_sp.training.compact.network import Network

_MICROSOFT = "com.microsoft"
# With seven bits, sums of products cannot saturate on processors without VNNI, so all give the same integers.
_LARGEST_WEIGHT, _LARGEST_EMBEDDING = 63, 127
_WORDS = "embeddings.word_embeddings.weight"


class _Graph:
    def __init__(self, weights: dict[str, np.ndarray], epsilon: float) -> None:
        self._weights, self._epsilon = weights, epsilon
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def constant(self, name: str, value: np.ndarray | None = None) -> str:
        self.constants.append(numpy_helper.from_array(self._weights[name] if value is None else value, name))
        return name

    def apply(self, operator: str, *inputs: str, **attributes: Any) -> str:
        domain, _, name = operator.rpartition(":")
        self.nodes.append(
            helper.make_node(name, inputs, [output := f"v{len(self.nodes)}"], domain=domain, **attributes)
        )
        return output

    def quantised(self, name: str, largest: int, by_column: bool) -> tuple[str, str]:
        """A matrix of [outputs, inputs] as integers, with a scale for each output."""
        scale = np.maximum(np.abs(self._weights[name]).max(axis=1), 1e-8) / largest
        integers = np.round(self._weights[name] / scale[:, None]).astype(np.int8)
        return self.constant(name, integers.T if by_column else integers), self.constant(f"{name}.scale", scale)

    def linear(self, value: str, layer: str) -> str:
        weights = self.quantised(f"{layer}.weight", _LARGEST_WEIGHT, by_column=True)
        return self.apply(f"{_MICROSOFT}:DynamicQuantizeMatMul", value, *weights, "", self.constant(f"{layer}.bias"))

    def normalised(self, value: str, skip: str, layer: str) -> str:
        weights = (self.constant(f"{layer}.LayerNorm.{name}") for name in ("weight", "bias"))
        return self.apply("LayerNormalization", self.apply("Add", value, skip), *weights, epsilon=self._epsilon)

    def embedded(self) -> str:
        table, scales = self.quantised(_WORDS, _LARGEST_EMBEDDING, by_column=False)
        zero, one = (self.constant(f"axis{axis}", np.array([axis])) for axis in (0, 1))
        rows = self.apply("Cast", self.apply("Gather", table, "pieces"), to=TensorProto.FLOAT)
        words = self.apply("Mul", rows, self.apply("Unsqueeze", self.apply("Gather", scales, "pieces"), one))
        marks = self.apply("ReduceSum", self.apply("Gather", self.constant("mark_table"), "marks"), one, keepdims=0)
        places = self.constant("embeddings.position_embeddings.weight")
        places = self.apply("Slice", places, zero, self.apply("Shape", "pieces"), zero)
        segment = self.constant("embeddings.token_type_embeddings.weight")
        rest = self.apply("Sum", marks, places, self.apply("Slice", segment, zero, one, zero))
        return self.normalised(self.apply("Unsqueeze", words, zero), self.apply("Unsqueeze", rest, zero), "embeddings")

    def layer(self, value: str, name: str, head_width: int) -> str:
        query, key, content = (
            self.apply(
                "Transpose",
                self.apply("Reshape", self.linear(value, f"{name}.attention.self.{part}"), "by_head"),
                perm=order,
            )
            for part, order in (("query", [1, 0, 2]), ("key", [1, 2, 0]), ("value", [1, 0, 2]))
        )
        # With heads this narrow, the plain operators take two thirds of the time of the fused one.
        shares = self.apply(
            "Softmax", self.apply(f"{_MICROSOFT}:FusedMatMul", query, key, alpha=head_width**-0.5), axis=-1
        )
        attended = self.apply(
            "Reshape", self.apply("Transpose", self.apply("MatMul", shares, content), perm=[1, 0, 2]), "whole"
        )
        value = self.normalised(
            self.linear(attended, f"{name}.attention.output.dense"), value, f"{name}.attention.output"
        )
        inner = self.apply(f"{_MICROSOFT}:Gelu", self.linear(value, f"{name}.intermediate.dense"))
        return self.normalised(self.linear(inner, f"{name}.output.dense"), value, f"{name}.output")


def exported(network: Network) -> bytes:
    """The graph takes one `Window` and gives [words, width]."""
    config = network.bert.config
    weights = {name: value.cpu().numpy() for name, value in network.bert.state_dict().items()}
    graph = _Graph(weights | {"mark_table": network.marks.detach().cpu().numpy()}, config.layer_norm_eps)
    head_width = config.hidden_size // config.num_attention_heads
    graph.constant("by_head", np.array([-1, config.num_attention_heads, head_width]))
    graph.constant("whole", np.array([1, -1, config.hidden_size]))
    value = graph.embedded()
    for number in range(config.num_hidden_layers):
        value = graph.layer(value, f"encoder.layer.{number}", head_width)
    value = graph.apply("Gather", graph.apply("Squeeze", value, "axis0"), "firsts")
    shapes: dict[str, list[str]] = {"pieces": ["n"], "marks": ["n", "marks"], "firsts": ["words"]}
    inputs = [helper.make_tensor_value_info(name, TensorProto.INT64, shape) for name, shape in shapes.items()]
    output = helper.make_tensor_value_info(value, TensorProto.FLOAT, ["words", config.hidden_size])
    operators = [helper.make_opsetid("", 17), helper.make_opsetid(_MICROSOFT, 1)]
    whole = helper.make_graph(graph.nodes, "encoder", inputs, [output], graph.constants)
    return helper.make_model(whole, opset_imports=operators, ir_version=8).SerializeToString()


def restore(network: Network, graph: bytes) -> None:
    """Fill a network of the same shape with an exported one's weights, as they are after quantising."""
    stored = {c.name: numpy_helper.to_array(c) for c in ModelProto.FromString(graph).graph.initializer}
    weights = {}
    for name in network.bert.state_dict():
        scale = stored.get(f"{name}.scale")
        value = stored[name] if scale is None else (stored[name] if name == _WORDS else stored[name].T) * scale[:, None]
        weights[name] = torch.tensor(value)
    network.bert.load_state_dict(weights)
    network.marks.data.copy_(torch.tensor(stored["mark_table"]))
