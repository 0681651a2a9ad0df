"""A run's record, or a forecast's."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd

from . import engine, genetics, genomes, lineage, old_formats
from .brain import Brain
from .tables import NothingToDraw, RecordError, attributes_of, check_among, read_table, snapshot

Generations = int | slice | Iterable[int] | None


def span(text: str) -> range:
    """A range as Skerry writes it: 5, 5-9 or 5-."""
    found = re.fullmatch(r"\s*(\d+)\s*(-\s*(\d*))?\s*", text)
    if not found:
        raise ValueError(f"{text} must be like 5, 5-9 or 5-")
    return range(int(found[1]), int(found[3] or (2**31 if found[2] else found[1])) + 1)


def names(given: str | Iterable[str] | None) -> list[str] | None:
    return None if given is None else [given] if isinstance(given, str) else list(given)


class Run:
    """Holds no file open: each read sees the record as it then stands, also while the run goes on."""

    def __init__(self, path: str | PathLike[str]) -> None:
        given = Path(path).expanduser().absolute()
        self.path = given / "run.h5" if given.is_dir() else given
        with snapshot(self.path) as (index, _):
            self.tables: list[str] = [name for name in index if name != "archive"]
        attributes = self.attributes
        self.contents: str = attributes.get("contents", "run")
        self.seed: int | None = attributes.get("seed")
        self.kinds: list[str] = attributes.get("kinds", [])
        self.config: dict[str, Any] = json.loads(attributes.get("config", "{}"))

    def __repr__(self) -> str:
        return f"<skerry {self.contents} {self.path}: {', '.join(self.tables)}>"

    def _repr_html_(self) -> str | None:
        from . import report

        return report.summary(self) if self.contents == "run" else None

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
        return settings | dict(settings["kinds"][self.kinds.index(kind)])

    def labels(self, kind: str) -> dict[str, list[str]]:
        """The names of the `inputs` and the `outputs` of a kind's brains."""
        if "labels" not in (attributes := self.attributes):
            return old_formats.format_1_labels(self.config, kind)
        each: dict[str, dict[str, list[str]]] = json.loads(attributes["labels"])
        check_among(kind, list(each), "kind with a brain")
        return (
            each[kind]
            if "format" in self.config
            else old_formats.format_2_labels(self.config, kind, each[kind])
        )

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
        """For the library to play generations again from."""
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

    def chosen(self, generations: Generations, most: int) -> list[int]:
        """Generations as `table` takes them, in order. With None, up to `most` from the first to the last."""
        from . import replay

        span = self.span
        if generations is None:
            each = replay.spread(self, most)
        elif isinstance(generations, slice | range):
            each = [generation for generation in self._generations(generations) if generation in span]
        else:
            each = list(self._generations(generations))
        if not each or not all(generation in span for generation in each):
            held = f"it holds {span.start} to {span.stop - 1}" if span else "it holds none yet"
            raise NothingToDraw(f"{self.path} has no such generation; {held}")
        return sorted(set(map(int, each)))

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
        """The last row of a table, in plain numbers. It tells, say, the last generation with ticks."""
        with snapshot(self.path) as (_, parts):
            for part in reversed(parts):
                if name in part and len(next(iter(part[name].values()))):
                    return {column: data[-1].item() for column, data in part[name].items()}
        raise RecordError(f"{self.path} has no rows in {name}")

    def champion(self, kind: str, generation: int | None = None, island: int | None = None) -> nx.DiGraph:
        """The genome of a kind's fittest: by default of all islands, in the last logged generation."""
        if generation is None:
            generation = self.last_row("champions")["generation"]
        rows = self.table("champions", generation, island, kind)
        if rows.empty:
            place = "" if island is None else f" on island {island}"
            raise RecordError(f"{self.path} has no {kind} champion in generation {generation}{place}")
        return self._genome("champion", rows.iloc[[np.argmax(rows["fitness"])]])

    def brain(self, kind: str, generation: int | None = None, island: int | None = None) -> Brain:
        """That champion's brain, as a function."""
        genome = self.champion(kind, generation, island)
        return Brain(genome, self.kind_settings(kind, genome.graph["island"]))

    def fst(self, generations: Generations = None) -> pd.DataFrame:
        """Wright's F_ST of the markers, by `generation` and `kind`. It is NaN where no two islands differ."""
        if "alleles" not in self.tables or self.table("alleles", columns="marker").empty:
            raise RecordError(f"{self.path} has no rows in alleles; a run needs the setting markers")
        return genetics.fst(self.table("alleles", generations))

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

    def ancestry(self, id: int, both_parents: bool = True) -> pd.DataFrame:
        """An individual and its ancestors on all islands, newest first, each by its last row.

        Without `both_parents` it follows the fitter parent alone, which gives one line of descent.
        """
        return lineage.ancestry(self, id, both_parents)

    def phylogeny(self, id: int | None = None, both_parents: bool = True) -> pd.DataFrame:
        """An individual's ancestry, or everyone, in the ALife standard's columns."""
        return lineage.phylogeny(self, id, both_parents)

    def genealogy(self, kind: str, generation: int = -1) -> pd.DataFrame:
        """A generation's members on all islands, and their ancestors through the fitter parents."""
        from . import genealogy

        return genealogy.table(self, kind, self.chosen(generation, 1)[0])

    def newick(self, kind: str, generation: int = -1) -> str:
        """That genealogy as a Newick tree. Tips are the members' ids, and lengths are generations."""
        from . import genealogy

        (last,) = self.chosen(generation, 1)
        return genealogy.newick(genealogy.tree_of(self.genealogy(kind, last), last))

    def common_ancestors(self, kind: str, generations: Generations = None) -> pd.DataFrame:
        """The latest common ancestor of each island's members, and of all islands'."""
        from . import genealogy

        return genealogy.common_ancestors(self, kind, self.chosen(generations, genealogy.SAMPLES))

    def clades(self, kind: str, generations: Generations = None, founders: int | None = None) -> pd.DataFrame:
        """The sizes of nested clades over time, as a Muller plot shows them."""
        from . import genealogy

        return genealogy.clades(self, kind, self.chosen(generations, genealogy.SAMPLES), founders)

    def replay(
        self,
        generations: Generations = -1,
        island: int = 0,
        episode: int = 0,
        every: int = 1,
        food: bool = False,
    ) -> pd.DataFrame:
        """Rows of /ticks for any generations. Those that the run did not log are played again.

        With `food`, the kinds with no brain have rows too.
        """
        from . import replay

        return replay.ticks(self, self.chosen(generations, 1), island, episode, every, food)

    def response(
        self, kind: str, other: str, generation: int = -1, island: int = 0, cells: int = 40
    ) -> pd.DataFrame:
        """A champion's outputs and first move, with one of the kind `other` at each place around it."""
        return engine.probe(self._file(), self.chosen(generation, 1)[0], island, kind, other, cells)

    def behaviour(
        self,
        generations: Generations = None,
        islands: int | Iterable[int] | None = None,
        kinds: str | Iterable[str] | None = None,
        measures: str | Iterable[str] | None = None,
        radius: float | None = None,
        by_tick: bool = False,
        episode: int = 0,
        every: int = 1,
    ) -> pd.DataFrame:
        """What the living do, with a row per generation, island and kind, or also per tick.

        `density` counts those within `radius`, which is by default the kind's vision_range.
        With `every` above 1 only those ticks count, and measures that need the tick before are NaN.
        """
        from . import behaviour

        chosen, places = self.chosen(generations, behaviour.USUAL_GENERATIONS), self._islands(islands)
        return behaviour.of_run(
            self, chosen, places, names(kinds), names(measures), radius, by_tick, episode, every
        )


def open_run(path: str | PathLike[str]) -> Run:
    """Opens the record in a run's folder, or the HDF5 file itself."""
    return Run(path)
