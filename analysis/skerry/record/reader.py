"""The tables, settings and genomes of a record."""

import json
from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd

from .. import genomes
from ..brain import Brain
from . import old_formats
from .tables import Array, RecordError, attributes_of, check_among, read_table, snapshot

Generations = int | slice | Iterable[int] | None


def names(given: str | Iterable[str] | None) -> list[str] | None:
    return None if given is None else [given] if isinstance(given, str) else list(given)


class Record:
    """What a `Run` reads. No file is held open, so each read sees the latest rows of a run in progress."""

    def __init__(self, path: str | PathLike[str]) -> None:
        given = Path(path).expanduser().absolute()
        self.path = given / "run.h5" if given.is_dir() else given
        with snapshot(self.path) as (index, _):
            self.tables: list[str] = [name for name in index if name not in ("archive", "journal")]
        attributes = self.attributes
        self.contents: str = attributes.get("contents", "run")
        self.seed: int | None = attributes.get("seed")
        self.kinds: list[str] = attributes.get("kinds", [])
        self.config: dict[str, Any] = json.loads(attributes.get("config", "{}"))

    def __repr__(self) -> str:
        return f"<skerry {self.contents} {self.path}: {', '.join(self.tables)}>"

    @property
    def attributes(self) -> dict[str, Any]:
        """The root attributes."""
        with snapshot(self.path) as (index, _):
            return attributes_of(index)

    @property
    def span(self) -> range:
        """The generations that have been written."""
        attributes = self.attributes
        return range(attributes.get("first_generation", 0), attributes.get("end_generation", 0))

    def island_settings(self, island: int) -> dict[str, Any]:
        """The resolved config of one island, with its overrides applied."""
        if "format" not in self.config:
            return old_formats.island_settings(self.config, island)
        settings = {key: value for key, value in self.config.items() if key not in ("overrides", "typed")}
        if "overrides" not in self.config:
            return settings
        for group in json.loads(self.attributes.get("island_settings", "[]")):
            if island in group["islands"]:
                own = group["settings"]["kinds"]
                kinds = [kind | own[kind["name"]] for kind in settings["kinds"]]
                return {**settings, **group["settings"], "kinds": kinds}
        return settings

    def kind_settings(self, kind: str, island: int = 0) -> dict[str, Any]:
        """An island's settings, with those of one kind over them."""
        check_among(kind, self.kinds, "kind")
        settings = self.island_settings(island)
        own = dict(settings["kinds"][self.kinds.index(kind)])
        # Only the engine knows which motions take sums, since a user may have built in another.
        if json.loads(self.attributes.get("labels", "{}")).get(kind, {}).get("linear_outputs"):
            own["linear_outputs"] = True
        return settings | own

    def labels(self, kind: str) -> dict[str, list[str]]:
        """The names of the `inputs` and the `outputs` of a kind's brains."""
        if "labels" not in (attributes := self.attributes):
            return old_formats.format_1_labels(self.config, kind)
        each = json.loads(attributes["labels"])
        check_among(kind, list(each), "kind with a brain")
        own: dict[str, list[str]] = {side: each[kind][side] for side in ("inputs", "outputs")}
        return own if "format" in self.config else old_formats.format_2_labels(self.config, kind, own)

    def table(
        self,
        name: str,
        generations: Generations = None,
        islands: int | Iterable[int] | None = None,
        kinds: str | Iterable[str] | None = None,
        columns: str | Sequence[str] | None = None,
        **where: Any,
    ) -> pd.DataFrame:
        """Reads only what is asked for. Negative generations count from the end, as in a list.

        Any other keyword keeps the rows in which that column has that value, or one of those values.
        """
        if generations is not None:
            where["generation"] = self._generations(generations)
        if isinstance(islands, range):
            islands = self._islands(islands)
        where |= {key: value for key, value in (("island", islands), ("kind", kinds)) if value is not None}
        return self._read(name, names(columns), where)

    def _read(self, name: str, columns: Sequence[str] | None, where: Mapping[str, Any]) -> pd.DataFrame:
        return read_table(self.path, name, columns, where)

    def _file(self) -> Path:
        """The file from which the library plays generations again."""
        return self.path

    def _generations(self, wanted: int | slice | Iterable[int]) -> Iterable[int]:
        end = self.span.stop
        if isinstance(wanted, slice):
            return range(end)[wanted]
        if isinstance(wanted, range) and wanted.step > 0 and wanted.start >= 0:
            return range(end)[wanted.start : max(wanted.stop, 0) : wanted.step]
        each = wanted if isinstance(wanted, Iterable) else [wanted]
        return [generation + end if generation < 0 else generation for generation in each]

    def _islands(self, wanted: int | Iterable[int] | None) -> list[int]:
        every = range(self.config.get("islands", 0))
        if wanted is None or isinstance(wanted, range):
            return [island for island in every if wanted is None or island in wanted]
        return list(wanted) if isinstance(wanted, Iterable) else [wanted]

    def __getitem__(self, name: str) -> pd.DataFrame:
        return self.table(name)

    def __getattr__(self, name: str) -> pd.DataFrame:
        if name not in self.__dict__.get("tables", ()):
            raise AttributeError(f"a run has no attribute or table {name!r}")
        return self.table(name)

    def __dir__(self) -> Iterable[str]:
        return [*super().__dir__(), *self.tables]

    def columns(self, name: str) -> pd.DataFrame:
        """Each column of a table, with its type, units and description."""
        with snapshot(self.path) as (index, _):
            check_among(name, list(index), "table")
            about = {column: {"type": data.dtype, **data.attrs} for column, data in index[name].items()}
        return pd.DataFrame.from_dict(about, orient="index")

    def last_row(self, name: str) -> dict[str, Any]:
        """The last row of a table, in plain numbers. That of `ticks` tells the last logged generation."""
        with snapshot(self.path) as (_, parts):
            for part in reversed(parts):
                if name in part and len(next(iter(part[name].values()))):
                    return {column: data[-1].item() for column, data in part[name].items()}
        raise RecordError(f"{self.path} has no rows in {name}")

    def champion(self, kind: str, generation: int | None = None, island: int | None = None) -> nx.DiGraph:
        """The genome of a kind's fittest member, by default among all islands.

        In a world, where rivals change, the default is the last logged generation. In any other task it is
        the logged generation with the highest fitness, or the last of several such.

        The graph's nodes have `type` and `label`, its edges `weight`, `enabled` and `born`, and its `traits`
        are levels.
        """
        if generation is None and "task" not in self.config:
            generation = self.last_row("champions")["generation"]
        rows = self.table("champions", generation, island, kind)
        if rows.empty:
            place = "" if island is None else f" on island {island}"
            time = "" if generation is None else f" in generation {generation}"
            raise RecordError(f"{self.path} has no {kind} champion{time}{place}")
        best = rows[rows["fitness"] == rows["fitness"].max()]
        return self._genome("champion", best.nlargest(1, "generation"))

    def champion_weights(self, kind: str, generation: int | None = None, island: int | None = None) -> Array:
        """The genome that `champion` gives, as a vector or as a row of weights, for dimensions or layers."""
        if self.kind_settings(kind)["brain"] not in ("layers", "composite"):
            raise RecordError(
                f"{kind} has neither layers nor dimensions, so its champion is no array of weights"
            )
        genome = self.champion(kind, generation, island)
        order = sorted(
            genome.edges, key=lambda link: (genome.nodes[link[1]]["type"] == "output", *link[::-1])
        )
        return np.array([genome.edges[link]["weight"] for link in order], np.float32)

    def brain(self, kind: str, generation: int | None = None, island: int | None = None) -> Brain:
        """The brain of the genome that `champion` gives, as a function."""
        genome = self.champion(kind, generation, island)
        return Brain(genome, self.kind_settings(kind, genome.graph["island"]))

    def migrant(self, id: int) -> nx.DiGraph:
        """The genome of the migrant that arrived with this id."""
        row = self.table("migrations", id=id)
        if row.empty:
            raise RecordError(f"{self.path} has no migrant with the id {id}")
        return self._genome("migration", row)

    def _genome(self, prefix: str, row: pd.DataFrame) -> nx.DiGraph:
        owner = row.to_dict("records")[0]
        links, traits = (
            self.table(f"{prefix}_{side}", owner["generation"], owner["island"], id=owner["id"])
            for side in ("links", "traits")
        )
        return genomes.graph_of(
            {**owner, "traits": traits["level"].tolist()}, links, self.labels(owner["kind"])
        )
