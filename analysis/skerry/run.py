"""A run's record, or a forecast's, with the analyses of it."""

from collections.abc import Iterable
from os import PathLike

import pandas as pd

from .analysis import genetics, lineage, replay
from .record import engine
from .record.reader import Generations, Record, names
from .record.tables import Array, NothingToDraw, RecordError


class Run(Record):
    """A record, with the behaviour, descent and replays that can be worked out from it."""

    def chosen(self, generations: Generations, most: int) -> list[int]:
        """Generations as `table` takes them, in order. With None, up to `most` from the first to the last."""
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

    def fst(self, generations: Generations = None) -> pd.DataFrame:
        """Wright's F_ST of the markers, by `generation` and `kind`. It is NaN where no two islands differ."""
        if "alleles" not in self.tables or self.table("alleles", columns="marker").empty:
            raise RecordError(f"{self.path} has no rows in alleles; a run needs the setting markers")
        return genetics.fst(self.table("alleles", generations))

    def elites(self, kind: str, generation: int = -1, island: int | None = None) -> pd.DataFrame:
        """The rows of /niches that stand after a generation: a map's elites, or novelty's archive.

        Without `island`, each cell of a map has the fittest of any island.
        """
        (last,) = self.chosen(generation, 1)
        rows = self.table("niches", range(last + 1), island, kind) if "niches" in self.tables else None
        if rows is None or rows.empty:
            raise RecordError(f"{self.path} has no niches of {kind}; a kind needs descriptors")
        rows = rows.drop_duplicates(["island", "niche"], keep="last")
        if any("cells" in each for each in self.kind_settings(kind, island or 0).get("descriptors", [])):
            rows = rows.loc[rows.groupby("niche")["fitness"].idxmax()]
        return rows.reset_index(drop=True)

    def ancestry(self, id: int, both_parents: bool = True) -> pd.DataFrame:
        """An individual and its ancestors on all islands, newest first, each by its last row.

        Without `both_parents` it follows the fitter parent alone, which gives one line of descent.

        Where a kind persists, its living creatures have no fitness or measures yet.
        """
        return lineage.ancestry(self, id, both_parents)

    def phylogeny(self, id: int | None = None, both_parents: bool = True) -> pd.DataFrame:
        """An individual's ancestry, or everyone, in the ALife standard's columns.

        Those are `id`, `ancestor_list`, `origin_time` and `destruction_time`, in generations. A founder's
        `ancestor_list` is `[none]`, which phylotrackpy needs. Tools that want a tree need
        `both_parents=False`.
        """
        return lineage.phylogeny(self, id, both_parents)

    def genealogy(self, kind: str, generation: int = -1) -> pd.DataFrame:
        """A generation's members on all islands, and their ancestors through the fitter parents.

        A row has the `id`, `parent`, `born`, `island` and `birth`, and tells whether it is a `member`.
        """
        from .analysis import genealogy

        return genealogy.table(self, kind, self.chosen(generation, 1)[0])

    def newick(self, kind: str, generation: int = -1) -> str:
        """That genealogy as a Newick tree. Tips are the members' ids, and lengths are generations.

        Each node has its `island` as NHX. Lines that never meet join at the earliest birth.
        """
        from .analysis import genealogy

        (last,) = self.chosen(generation, 1)
        return genealogy.newick(genealogy.tree_of(self.genealogy(kind, last), last))

    def common_ancestors(self, kind: str, generations: Generations = None) -> pd.DataFrame:
        """The latest common ancestor of each island's members, and of all islands'.

        A row has the `generation`, the `island` (-1 for all together), the `ancestor`, and
        `generations_back`, which is 1 for siblings. The last two are -1 and NaN while several founders have
        descendants. By default it takes up to 200 evenly spaced generations.
        """
        from .analysis import genealogy

        return genealogy.common_ancestors(self, kind, self.chosen(generations, genealogy.SAMPLES))

    def clades(self, kind: str, generations: Generations = None, founders: int | None = None) -> pd.DataFrame:
        """The sizes of nested clades over time, as a Muller plot shows them.

        A clade is one member and all of its descendants, and has that member's id. A row has the
        `generation`, the `clade`, its `parent` clade, its founder's `island`, and the `count` of those in no
        clade within it. All who are in no clade are in clade -1.

        In each of up to 12 generations, it takes as founders the members whose descendants will be most
        numerous. `founders` says how many: by default two for each island, but from 6 to 32.
        """
        from .analysis import genealogy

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
        return replay.ticks(self, self.chosen(generations, 1), island, episode, every, food)

    def map(
        self, name: str, generation: int = -1, island: int = 0, episode: int = 0, every: int | None = None
    ) -> Array:
        """A map's levels as a generation ends, by playing it again: (rows, columns).

        A kind's name gives its scent. With `every` the levels have a first axis, for the ticks of `replay`:
        0, `every`, twice that, and so on.
        """
        return replay.levels(self, name, self.chosen(generation, 1)[0], island, episode, every)

    def response(
        self, kind: str, other: str, generation: int = -1, island: int = 0, cells: int = 40
    ) -> pd.DataFrame:
        """A champion's outputs and first move, with one of the kind `other` at each place around it.

        The champion stands newborn in the middle of an empty world, facing +x. A row has the thing's offset
        `x` and `y`, the move `move_x` and `move_y` as shares of the top speed, the degrees of any `turn`
        toward +y, and each output.
        """
        return engine.probe(self, self.chosen(generation, 1)[0], island, kind, other, cells)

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

        By default it takes all islands, and eight generations from the first to the last. A measure that
        does not apply is NaN. On a torus, the centre for `milling` is a circular mean.
        """
        from .analysis import behaviour

        chosen, places = self.chosen(generations, behaviour.USUAL_GENERATIONS), self._islands(islands)
        return behaviour.of_run(
            self, chosen, places, names(kinds), names(measures), radius, by_tick, episode, every
        )


def open_run(path: str | PathLike[str]) -> Run:
    """Opens the record in a run's folder, or the HDF5 file itself."""
    return Run(path)
