"""One genome of a file, as the engine reads it."""

import ctypes
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import networkx as nx

from .. import library
from ..genomes import is_true, listed
from .tables import RecordError

ROLES = "input", "hidden", "output", "bias"  # in the order of MoonAI's numbers for them
MOST_ID, MOST_WEIGHT = 2**53 - 1, 1024


def _by_library(path: Path, index: int, settings: Mapping[str, Any]) -> Any:
    text = ctypes.c_char_p()
    library.load().skerry_read_genome(
        library.encoded(path),
        library.whole("index", index, -(2**31)),
        library.encoded(settings.get("activation_function", "sigmoid")),
        float(settings.get("sigmoid_slope", 1)),
        is_true(settings.get("recurrent")),
        text,
    )
    return json.loads(text.value or b"")


def _in_python(path: Path, index: int) -> Any:
    """Skerry's and MoonAI's forms, for an install without the library. Tests hold it to the engine."""
    found = []
    for item in listed(json.loads(path.read_bytes())):
        is_list = "population" in item and not {"nodes", "genome"} & set(item)
        found += listed(item["population"]) if is_list else [item]
    saved = found[index].get("genome", found[index])
    ids = [int(node["id"]) for node in saved["nodes"]]
    if min(ids) < 0 or len(set(ids)) < len(ids):
        raise ValueError("a network of neat-python's, or one whose nodes share ids, needs Skerry's library")
    return saved


def _role(node: Mapping[str, Any]) -> str:
    name = str(node["type"]).lower()
    return ROLES[int(name) if name.isdigit() else ROLES.index(name)]


def _graph(saved: Mapping[str, Any]) -> nx.DiGraph:
    """With the engine's ids: inputs, the bias and outputs count from 0, each in the order listed."""
    roles = {int(node["id"]): _role(node) for node in saved["nodes"]}
    fixed = [node for role in ("input", "bias", "output") for node in roles if roles[node] == role]
    ours = {node: place for place, node in enumerate(fixed)}
    ours |= {node: node if node >= len(fixed) else MOST_ID - node for node in roles if node not in ours}
    graph = nx.DiGraph()
    graph.add_nodes_from((ours[node], {"type": roles[node]}) for node in ours)
    for link in listed(saved["connections"]):
        ends, weight = (ours[int(link["in"])], ours[int(link["out"])]), float(link["weight"])
        enabled = link.get("enabled", True)
        if graph.has_edge(*ends) or not abs(weight) <= MOST_WEIGHT or not isinstance(enabled, bool):
            raise ValueError(f"the link {link} is repeated, or has no valid weight or flag")
        graph.add_edge(*ends, weight=weight, enabled=enabled)
    return graph


def _as_it_says(path: Path, index: int, settings: Mapping[str, Any]) -> nx.DiGraph:
    """The library refuses a recurrent network of neat-python's, and no other, for want of that setting."""
    try:
        return _graph(_by_library(path, index, settings))
    except library.InputError:
        if "recurrent" in settings:
            raise
    graph = _graph(_by_library(path, index, {**settings, "recurrent": True}))
    graph.graph["recurrent"] = True
    return graph


def read(path: Path, index: int, settings: Mapping[str, Any]) -> nx.DiGraph:
    """`settings` are those of the kind that a network of neat-python's is converted for.

    Where they do not say whether it is recurrent and the network does, the graph has `recurrent`.
    """
    try:
        try:
            return _as_it_says(path, index, settings)
        except library.NoLibrary:
            return _graph(_in_python(path, index))
    except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise RecordError(f"cannot read genome {index} of {path}: {cause}") from None
