"""What creatures do, measured from their places tick by tick. Only the living count."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, partial

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from ..record.reader import Record
from ..record.scenario import Scenario, scenario_of
from ..record.tables import Array, RecordError, check_among
from . import replay

KEYS = ["generation", "island", "kind"]
USUAL_GENERATIONS = 8


class Crowd:
    """One kind in one episode. A measure has a value for each row, or NaN where it does not apply."""

    def __init__(self, living: pd.DataFrame, kind: str, scenario: Scenario, radius: float | None) -> None:
        self.rows = living[living["kind"] == kind].sort_values(["agent", "tick"])
        self.threats = living[living["kind"].isin(scenario.threats(kind))]
        self.kind, self.scenario = kind, scenario
        self.radius = scenario.kinds[kind].sight if radius is None else radius
        self.places, self.ticks = self.rows[["x", "y"]].to_numpy(), self.rows["tick"].to_numpy()
        self.frames = pd.factorize(self.ticks)[0]
        self.apart = 4 * float(scenario.size.sum())  # further than any two things of one tick

    def _points(self, rows: pd.DataFrame) -> Array:
        """Ticks are laid far apart along a third axis, so that one search serves them all."""
        places = rows[["x", "y"]].to_numpy()
        wrapped = places % self.scenario.size if self.scenario.wraps else places
        return np.column_stack([wrapped, rows["tick"].to_numpy() * self.apart])

    def _tree(self, rows: pd.DataFrame) -> KDTree:
        box = [*self.scenario.size, 0] if self.scenario.wraps else None
        return KDTree(self._points(rows), boxsize=box, balanced_tree=False)

    @cached_property
    def _own_tree(self) -> KDTree:
        return self._tree(self.rows)

    def _nearest(self, tree: KDTree, includes_itself: bool) -> Array:
        distances, _ = tree.query(
            self._own_tree.data, [1 + includes_itself], distance_upper_bound=self.apart / 2
        )
        return np.where(np.isfinite(distances[:, 0]), distances[:, 0], np.nan)

    @cached_property
    def _follows(self) -> Array:
        """Whether the row before is the same creature's, a tick earlier."""
        return np.asarray(
            (self.rows["id"].diff() == 0) & (self.rows["agent"].diff() == 0) & (self.rows["tick"].diff() == 1)
        )

    @cached_property
    def _steps(self) -> Array:
        """(rows, 2): the ground covered since the tick before."""
        steps = self.scenario.shortest(np.diff(self.places, axis=0, prepend=np.nan))
        return np.where(self._follows[:, None], steps, np.nan)

    @cached_property
    def _directions(self) -> Array:
        return _unit(self._steps)

    def _tick_mean(self, values: Array) -> Array:
        """For each row, the mean of its tick's complex values that are known. It needs two."""
        known = ~np.isnan(values)
        counts = np.bincount(self.frames, known)
        sums = [np.bincount(self.frames, np.where(known, part, 0)) for part in (values.real, values.imag)]
        means = np.where(counts > 1, (sums[0] + 1j * sums[1]) / np.maximum(counts, 1), np.nan)
        return np.asarray(means[self.frames])

    def _centres(self) -> Array:
        """(rows, 2): on a torus, the circular mean along each axis."""
        if not self.scenario.wraps:
            return np.column_stack([self._tick_mean(along).real for along in self.places.T])
        turns = np.exp(2j * np.pi * self.places / self.scenario.size)
        return (
            np.column_stack([np.angle(self._tick_mean(t)) for t in turns.T])
            * self.scenario.size
            / (2 * np.pi)
        )

    def density(self) -> Array:
        tree, radius = self._own_tree, min(self.radius, self.apart / 2)
        return np.asarray(tree.query_ball_point(tree.data, radius, return_length=True)) - 1.0

    def neighbour_distance(self) -> Array:
        return self._nearest(self._own_tree, True)

    def alignment(self) -> Array:
        return np.asarray(np.abs(self._tick_mean(self._directions)))

    def milling(self) -> Array:
        outward = _unit(self.scenario.shortest(self.places - self._centres()))
        return np.asarray(np.abs(self._tick_mean((self._directions * outward.conj()).imag)))

    def speed(self) -> Array:
        return np.asarray(np.hypot(*self._steps.T))

    def turning(self) -> Array:
        return np.asarray(abs(np.angle(self._directions * np.roll(self._directions, 1).conj(), deg=True)))

    @cached_property
    def _threat_distances(self) -> Array:
        if self.threats.empty:
            return np.full(len(self.rows), np.nan)
        return self._nearest(self._tree(self.threats), self.kind in self.scenario.threats(self.kind))

    def threat_distance(self) -> Array:
        return self._threat_distances

    def signal(self, channel: int) -> Array:
        if channel >= self.scenario.kinds[self.kind].signals:
            return np.full(len(self.rows), np.nan)
        return np.asarray(self.rows[f"signal_{channel}"], float)

    def signal_threatened(self, channel: int) -> Array:
        """A signal answers the world as the tick before left it."""
        near = np.roll(self._threat_distances, 1) <= self.scenario.kinds[self.kind].sight
        return np.where(self._follows & near, self.signal(channel), np.nan)

    def signal_feeding(self, channel: int) -> Array:
        return np.where(self._follows & (self.rows["meals"].diff() > 0), self.signal(channel), np.nan)


def _unit(offsets: Array) -> Array:
    """(n, 2) as complex numbers of length 1, or NaN for those with no direction."""
    vectors = offsets[:, 0] + 1j * offsets[:, 1]
    lengths = np.abs(vectors)
    return np.asarray(
        np.where(lengths > 0, vectors / np.where(lengths > 0, lengths, 1), complex(np.nan, np.nan))
    )


Measure = tuple[Callable[[Crowd], Array], str]  # with its units
MEASURES: dict[str, Measure] = {
    "density": (Crowd.density, "neighbours"),
    "neighbour_distance": (Crowd.neighbour_distance, "pixels"),
    "alignment": (Crowd.alignment, "0 to 1"),
    "milling": (Crowd.milling, "0 to 1"),
    "speed": (Crowd.speed, "pixels per tick"),
    "turning": (Crowd.turning, "degrees per tick"),
    "threat_distance": (Crowd.threat_distance, "pixels"),
}


def measures_of(scenario: Scenario) -> dict[str, Measure]:
    """Those of every world, and three for each signal that any kind has."""
    ways = {"": Crowd.signal, "_threatened": Crowd.signal_threatened, "_feeding": Crowd.signal_feeding}
    channels = range(max(kind.signals for kind in scenario.kinds.values()))
    return MEASURES | {
        f"signal_{channel}{when}": (partial(way, channel=channel), "0 to 1")
        for channel in channels
        for when, way in ways.items()
    }


def of_ticks(
    ticks: pd.DataFrame,
    scenario: Scenario,
    kinds: Sequence[str],
    measures: Sequence[str],
    radius: float | None,
    by_tick: bool = True,
) -> pd.DataFrame:
    """For each kind of one episode, the mean of each measure; by tick, also how many live."""
    living, tables, known = ticks[ticks["alive"] == 1], [], measures_of(scenario)
    for kind in kinds:
        crowd = Crowd(living, kind, scenario, radius)
        values = {name: known[name][0](crowd) if len(crowd.rows) else np.empty(0) for name in measures}
        groups = pd.DataFrame(values, crowd.rows.index).groupby(crowd.ticks * by_tick)
        table = groups.size().rename("alive").to_frame().join(groups.mean())
        tables.append(table.rename_axis("tick").reset_index().assign(kind=kind))
    return pd.concat(tables, ignore_index=True)[["kind", *["tick", "alive"] * by_tick, *measures]]


def of_run(
    run: Record,
    generations: Iterable[int],
    islands: Iterable[int],
    kinds: Sequence[str] | None,
    measures: Sequence[str] | None,
    radius: float | None,
    by_tick: bool,
    episode: int,
    every: int,
) -> pd.DataFrame:
    creatures, known = scenario_of(run).creatures, measures_of(scenario_of(run))
    kinds, measures = kinds or creatures, list(known) if measures is None else measures
    for kind in kinds:
        check_among(kind, creatures, "kind with a brain")
    for name in measures:
        check_among(name, list(known), "measure")
    if radius is not None and not radius > 0:
        raise RecordError(f"radius is {radius}, but must be above 0")
    tables = []
    for island in islands:
        for piece in replay.in_pieces(run, generations, island, episode, every=every):
            for generation, ticks in piece.groupby("generation"):
                table = of_ticks(
                    ticks, scenario_of(run, island, generation), kinds, measures, radius, by_tick
                )
                tables.append(table.assign(generation=generation, island=island))
    if not tables:
        raise RecordError(f"{run.path} has no such generation or island")
    rows = pd.concat(tables, ignore_index=True)
    rows["kind"] = pd.Categorical(rows["kind"], [name for name in creatures if name in kinds])
    keys = [*KEYS, *["tick", "alive"] * by_tick]
    rows = rows.sort_values(keys, ignore_index=True)[[*keys, *measures]]
    rows.attrs["units"] = {name: known[name][1] for name in measures}
    return rows
