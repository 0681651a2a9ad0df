"""Genomes as networkx graphs, and as the JSON that a kind's `founders` setting reads."""

import itertools
import json
from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

import networkx as nx
import pandas as pd

from .library import InputError


def listed(value: Any) -> list[Any]:
    """In a config a lone object counts as a list of one."""
    return value if isinstance(value, list) else [value]


def is_true(value: Any) -> bool:
    return str(value).lower() in ("true", "1")


class Genome(nx.DiGraph):  # type: ignore[misc]
    """A graph that a notebook shows as a network."""


def graph_of(owner: Mapping[str, Any], links: pd.DataFrame, labels: Mapping[str, list[str]]) -> Genome:
    """Nodes have `type` and `label`; edges have `weight`, `enabled` and `born`."""
    keys = "kind", "generation", "island", "id", "fitness", "traits", "depth"
    graph = Genome(**{key: owner[key] for key in keys})
    for role, each in ("input", labels["inputs"]), ("bias", ["bias"]), ("output", labels["outputs"]):
        for label in each:
            graph.add_node(len(graph), type=role, label=label)
    graph.add_nodes_from(sorted(set(links["to_node"].tolist()) - set(graph)), type="hidden", label="")
    for link in links.itertuples():
        graph.add_edge(
            link.from_node, link.to_node, weight=link.weight, enabled=bool(link.enabled), born=link.born
        )
    return graph


def _innovations(graphs: list[nx.DiGraph]) -> list[dict[tuple[int, int], int]]:
    """Each graph's links by number, as `skerry export` numbers them: those that founders have come first."""
    roles = [dict(graph.nodes(data="type", default="hidden")) for graph in graphs]
    grown = {
        (b, a)
        for graph, role in zip(graphs, roles, strict=True)
        for a, b in graph.edges
        if role[a] not in ("input", "bias") or role[b] == "hidden"
    }
    later = {(a, b): place for place, (b, a) in enumerate(sorted(grown))}
    numbers = []
    for graph, role in zip(graphs, roles, strict=True):
        sources = [node for node in graph if role[node] in ("input", "bias")]
        outputs = [node for node in graph if role[node] == "output"]
        first = {link: place for place, link in enumerate(itertools.product(sources, outputs))}
        numbers.append({link: first.get(link, len(first) + later.get(link, 0)) for link in graph.edges})
    return numbers


def save_genomes(graphs: nx.DiGraph | Iterable[nx.DiGraph], path: str | PathLike[str]) -> None:
    """Writes one genome or several, for `--set kinds.NAME.founders=PATH`."""
    each = [graphs] if isinstance(graphs, nx.DiGraph) else list(graphs)
    if not all(isinstance(graph, nx.DiGraph) for graph in each):
        raise InputError("each genome must be a graph, such as `champion` gives")
    saved = [
        {
            **graph.graph,
            "nodes": [
                {"id": node, "type": role} for node, role in graph.nodes(data="type", default="hidden")
            ],
            "connections": [
                {
                    "in": a,
                    "out": b,
                    "weight": float(link["weight"]),
                    "enabled": bool(link.get("enabled", True)),
                    "innovation": innovations[a, b],
                }
                for a, b, link in graph.edges(data=True)
            ],
        }
        for graph, innovations in zip(each, _innovations(each), strict=True)
    ]
    Path(path).write_text(json.dumps(saved) + "\n")
