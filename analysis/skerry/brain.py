"""A saved brain as a NumPy function, and as an ONNX model. Neither needs the library."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import networkx as nx
import numpy as np
from numpy.typing import ArrayLike

from .genomes import is_true, listed
from .record import genome_file
from .record.tables import Array, RecordError, check_among

MOST_VALUE = 2.0**20
LEAST_VALUES = {"relu": 0.0, "linear": -MOST_VALUE}
ONNX_OPSET, ONNX_IR_VERSION = 13, 7


@dataclass(frozen=True)
class Stage:
    """Nodes that share an activation, and read only the inputs and the nodes of earlier stages."""

    weights: Array  # (all those values, nodes)
    biases: Array  # (nodes)
    activation: str


def _stack(owner: Mapping[str, Any], usual: str) -> list[list[str]]:
    """The activation of each node of each layer."""
    sizes = listed(owner["layers"])
    names = listed(owner.get("activations", [usual] * len(sizes)))
    return [[name.lower()] * int(float(size)) for size, name in zip(sizes, names, strict=True)]


def _activations(settings: Mapping[str, Any], nodes: int) -> list[str]:
    """The activation of each hidden node, in the order of their ids, and then of each output."""
    usual = settings.get("activation_function", "sigmoid").lower()
    if "layers" not in settings:
        return [usual] * nodes
    # A part loses its outputs, and the parts' last hidden layers come after all their others.
    parts = [_stack(part, usual)[:-1] for part in listed(settings.get("parts", []))]
    layers = [layer for part in parts for layer in part[:-1]] + [part[-1] for part in parts]
    names = [name for layer in layers + _stack(settings, usual) for name in layer]
    if len(names) != nodes:
        raise RecordError(f"the settings' layers have {len(names)} nodes, but the genome has {nodes}")
    return names


def _unroll(graph: nx.DiGraph, roles: dict[str, list[int]], settings: Mapping[str, Any]) -> list[int]:
    """The nodes that a brain remembers. Under NEAT each gains an input, where its links then start."""
    if not is_true(settings.get("recurrent", graph.graph.get("recurrent"))):
        return []
    if "layers" in settings:
        sizes = listed(settings["layers"])
        return roles["hidden"][-int(float(sizes[-2])) :] if len(sizes) > 1 else list(roles["output"])
    remembered = roles["output"] + roles["hidden"]
    for i, node in enumerate(remembered):
        links = list(graph.out_edges(node, data=True))
        graph.remove_edges_from(links)
        graph.add_node(before := -1 - i, label=f"memory {i}")
        graph.add_edges_from((before, target, link) for _, target, link in links)
        roles["input"].append(before)
    return remembered


class Brain:
    """Maps inputs (..., inputs) to outputs (..., outputs), in float32. It does not learn.

    `genome` is a graph such as `run.champion` gives, or any file that the setting `founders` reads,
    from which `index` picks one. `settings` are its kind's, as from `run.kind_settings`: a genome does not
    hold its activations.

    A recurrent brain has `memory` more inputs and outputs, after the others. Start those inputs at 0,
    and feed them with those outputs of the tick before.

    A recurrent network that neat-python exported is recognised, and any other recurrent file needs the
    settings `{"recurrent": True}`. Only the networks of neat-python, and those of MoonAI whose nodes share
    ids, need the library.
    """

    def __init__(
        self,
        genome: nx.DiGraph | str | PathLike[str],
        settings: Mapping[str, Any] | None = None,
        index: int = 0,
    ) -> None:
        settings = settings or {}
        if "dimensions" in settings:
            raise RecordError("that kind has a vector and no brain; champion_weights gives its numbers")
        graph = (
            genome.copy()
            if isinstance(genome, nx.DiGraph)
            else genome_file.read(Path(genome), index, settings)
        )
        roles: dict[str, list[int]] = {"input": [], "bias": [], "hidden": [], "output": []}
        for node, role in graph.nodes(data="type", default="hidden"):
            check_among(role, list(roles), "type of node")
            roles[role].append(node)
        roles["hidden"].sort()  # inputs and outputs go in the order listed, as in the engine
        remembered = _unroll(graph, roles, settings)
        self.memory = len(remembered)
        if not (roles["input"] and roles["output"] and nx.is_directed_acyclic_graph(graph)):
            raise RecordError(
                "a brain needs inputs and outputs, and no cycle unless its settings say recurrent"
            )
        self.inputs, self.outputs = (
            [graph.nodes[node].get("label", f"{role} {i}") for i, node in enumerate(roles[role])]
            for role in ("input", "output")
        )
        self.outputs += [f"memory {i}" for i in range(self.memory)]
        self._slope = np.float32(settings.get("sigmoid_slope", 1))
        computed = roles["hidden"] + roles["output"]
        activation_of = dict(zip(computed, _activations(settings, len(computed)), strict=True))
        if settings.get("motion", "").lower() == "vector" or is_true(settings.get("linear_outputs")):
            activation_of |= dict.fromkeys(roles["output"], "linear")
        place = {node: i for i, node in enumerate(roles["input"])}
        self._stages: list[Stage] = []
        for level in nx.topological_generations(graph.subgraph(computed)):
            for name in sorted({activation_of[node] for node in level}):
                check_among(name, ["sigmoid", "tanh", *LEAST_VALUES], "activation")
                nodes = sorted(node for node in level if activation_of[node] == name)
                self._stages.append(self._stage(graph, nodes, place, name))
                place |= {node: len(place) + i for i, node in enumerate(nodes)}
        self._output_places = np.array([place[node] for node in roles["output"] + remembered], np.int64)

    @staticmethod
    def _stage(graph: nx.DiGraph, nodes: list[int], place: Mapping[int, int], activation: str) -> Stage:
        weights = np.zeros((len(place) + 1, len(nodes)), np.float32)
        for column, node in enumerate(nodes):
            for source, _, link in graph.in_edges(node, data=True):
                if link.get("enabled", True):
                    weights[place.get(source, -1), column] += link["weight"]  # only the bias has no place
        return Stage(weights[:-1], weights[-1], activation)

    def __repr__(self) -> str:
        return f"<skerry brain of {len(self.inputs)} inputs and {len(self.outputs)} outputs>"

    def _activate(self, name: str, sums: Array) -> Array:
        if name == "sigmoid":  # by way of tanh, which cannot overflow
            return np.asarray(0.5 + 0.5 * np.tanh(0.5 * self._slope * sums), np.float32)
        return np.asarray(
            np.tanh(sums) if name == "tanh" else np.clip(sums, LEAST_VALUES[name], MOST_VALUE), np.float32
        )

    def __call__(self, inputs: ArrayLike) -> Array:
        values = np.asarray(inputs, np.float32)
        if values.shape[-1:] != (len(self.inputs),):
            raise ValueError(f"the inputs have shape {values.shape}, but this brain takes {len(self.inputs)}")
        for stage in self._stages:
            found = self._activate(stage.activation, values @ stage.weights + stage.biases)
            values = np.concatenate([values, found], axis=-1)
        return values[..., self._output_places]

    def to_onnx(self, path: str | PathLike[str]) -> None:
        """Writes a model from `inputs` (batch, inputs) to `outputs` (batch, outputs). It needs onnx."""
        import onnx
        from onnx import helper, numpy_helper

        nodes: list[Any] = []
        constants: list[Any] = []

        def constant(value: Any) -> str:
            constants.append(numpy_helper.from_array(np.asarray(value), name := f"constant_{len(constants)}"))
            return name

        def apply(operation: str, *inputs: str, output: str = "", **attributes: int) -> str:
            output = output or f"{operation.lower()}_{len(nodes)}"
            nodes.append(helper.make_node(operation, inputs, [output], **attributes))
            return output

        values = "inputs"
        for stage in self._stages:
            sums = apply("Gemm", values, constant(stage.weights), constant(stage.biases))
            if stage.activation == "sigmoid":
                found = apply("Sigmoid", apply("Mul", sums, constant(self._slope)))
            elif stage.activation == "tanh":
                found = apply("Tanh", sums)
            else:
                bounds = LEAST_VALUES[stage.activation], MOST_VALUE
                found = apply("Clip", sums, *(constant(np.float32(bound)) for bound in bounds))
            values = apply("Concat", values, found, axis=1)
        apply("Gather", values, constant(self._output_places), output="outputs", axis=1)
        ports = {"inputs": self.inputs, "outputs": self.outputs}
        first, last = (
            helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, ["batch", len(labels)])
            for name, labels in ports.items()
        )
        model = helper.make_model(
            helper.make_graph(nodes, "brain", [first], [last], constants),
            producer_name="skerry",
            ir_version=ONNX_IR_VERSION,
            opset_imports=[helper.make_opsetid("", ONNX_OPSET)],
        )
        helper.set_model_props(model, {name: json.dumps(labels) for name, labels in ports.items()})
        Path(path).write_bytes(model.SerializeToString())
