"""What creatures do, measured from their places tick by tick. Only the living count."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, partial

import numpy as np
import pandas as pd

from ..record import engine
from ..record.reader import Record
from ..record.scenario import Scenario, scenario_of
from ..record.tables import Array, RecordError, check_among
from . import replay

KEYS = ["generation", "island", "kind"]
USUAL_GENERATIONS = 8


class Crowd:
    """One kind in one episode. A measure has a value for each row, or NaN where it does not apply."""

    def __init__(self, ticks: pd.DataFrame, kind: str, scenario: Scenario, radius: float | None) -> None:
        self._all, self.kind, self.scenario = ticks, kind, scenario
        self.radius = scenario.kinds[kind].sight if radius is None else radius
        rows = np.flatnonzero((ticks["kind"] == kind) & (ticks["alive"] == 1))
        self._rows = rows[np.argsort(ticks["tick"].to_numpy()[rows], kind="stable")]
        self.ticks, self.x, self.y = (self.column(name) for name in ("tick", "x", "y"))
        self.starts = np.flatnonzero(np.diff(self.ticks, prepend=-1))  # each tick's first row
        self.sizes = np.diff(self.starts, append=len(rows))

    def column(self, name: str) -> Array:
        return np.asarray(self._all[name].to_numpy()[self._rows])

    def sums(self, values: Array) -> tuple[Array, Array]:
        """For each tick, the sum of the values that are known, and their number."""
        known = ~np.isnan(values)
        counts = np.add.reduceat(known, self.starts, dtype=int)
        return np.add.reduceat(np.where(known, values, 0), self.starts), counts

    def _tick_mean(self, values: Array) -> Array:
        """For each tick, the mean of the values that are known, or NaN with fewer than two."""
        sums, counts = self.sums(values)
        return np.where(counts > 1, sums / np.maximum(counts, 1), np.nan)

    def _search(self, among: "Crowd", radius: float) -> tuple[Array, Array]:
        others = None if among is self else (among.ticks, among.x, among.y)
        return engine.neighbours(
            (self.ticks, self.x, self.y), others, self.scenario.size, self.scenario.wraps, radius
        )

    @cached_property
    def _fellows(self) -> tuple[Array, Array]:
        return self._search(self, self.radius)

    @cached_property
    def _before(self) -> Array:
        """The same creature's row a tick earlier, or -1."""
        frames, agents, ids = (
            np.arange(len(self.starts)).repeat(self.sizes),
            *map(self.column, ("agent", "id")),
        )
        rows = np.full((len(self.starts) + 1, agents.max() + 1), -1)
        rows[frames + 1, agents] = np.arange(len(agents))
        before = rows[frames, agents]
        return np.where((ids[before] == ids) & (self.ticks[before] == self.ticks - 1), before, -1)

    def _earlier(self, values: Array) -> Array:
        return np.asarray(np.append(values, np.nan)[self._before])

    def _offsets(self, x: Array, y: Array) -> Array:
        """From these places to the rows' own, as complex numbers."""
        offsets = np.empty(len(x), complex)
        offsets.real, offsets.imag = self.scenario.shortest(np.array([self.x - x, self.y - y]).T).T
        return offsets

    @cached_property
    def _steps(self) -> Array:
        return self._offsets(self._earlier(self.x), self._earlier(self.y))

    @cached_property
    def _directions(self) -> Array:
        return _unit(self._steps)

    def _centres(self, places: Array, side: float) -> Array:
        """For each row, the crowd's centre along one axis. On a torus it is the circular mean."""
        if not self.scenario.wraps:
            return self._tick_mean(places).repeat(self.sizes)
        turns = places * (2 * np.pi / side)
        angles = np.arctan2(self._tick_mean(np.sin(turns)), self._tick_mean(np.cos(turns)))
        return np.asarray(angles * side / (2 * np.pi)).repeat(self.sizes)

    def density(self) -> Array:
        return self._fellows[1]

    def neighbour_distance(self) -> Array:
        return self._fellows[0]

    def alignment(self) -> Array:
        return np.asarray(np.abs(self._tick_mean(self._directions))).repeat(self.sizes)

    def milling(self) -> Array:
        outward = _unit(self._offsets(*map(self._centres, (self.x, self.y), self.scenario.size)))
        return np.asarray(np.abs(self._tick_mean((self._directions * outward.conj()).imag))).repeat(
            self.sizes
        )

    def speed(self) -> Array:
        return _lengths(self._steps)

    def turning(self) -> Array:
        return np.asarray(abs(np.angle(self._directions * self._earlier(self._directions).conj(), deg=True)))

    @cached_property
    def _threat_distances(self) -> Array:
        nearest = np.full(len(self.ticks), np.nan)
        for kind in self.scenario.threats(self.kind):
            threats = self if kind == self.kind else Crowd(self._all, kind, self.scenario, None)
            nearest = np.fmin(nearest, self._search(threats, 0)[0])
        return nearest

    def threat_distance(self) -> Array:
        return self._threat_distances

    def signal(self, channel: int) -> Array:
        if channel >= self.scenario.kinds[self.kind].signals:
            return np.full(len(self.ticks), np.nan)
        return self.column(f"signal_{channel}").astype(float)

    def signal_threatened(self, channel: int) -> Array:
        """A signal answers the world as the tick before left it."""
        near = self._earlier(self._threat_distances) <= self.scenario.kinds[self.kind].sight
        return np.where(near, self.signal(channel), np.nan)

    def signal_feeding(self, channel: int) -> Array:
        meals = self.column("meals")
        return np.where(meals > self._earlier(meals), self.signal(channel), np.nan)


def _lengths(vectors: Array) -> Array:
    """As `abs`, but without its guard against overflow, which takes several times as long."""
    return np.asarray(np.sqrt(vectors.real**2 + vectors.imag**2))


def _unit(vectors: Array) -> Array:
    """The vectors scaled to length 1, or NaN for those with no direction."""
    lengths = _lengths(vectors)
    return np.asarray(vectors * (1 / np.where(lengths > 0, lengths, np.nan)))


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
    """The measures of every world, and three for each signal that any kind has."""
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
    tables, known = [], measures_of(scenario)
    for kind in kinds:
        crowd = Crowd(ticks, kind, scenario, radius)
        table = pd.DataFrame({"tick": crowd.ticks[crowd.starts], "alive": crowd.sizes})
        table, groups = table[: None if by_tick else 1].assign(kind=kind), table.index * by_tick
        for name in measures:
            sums, counts = crowd.sums(known[name][0](crowd)) if len(table) else (np.empty(0),) * 2
            table[name] = pd.Series(np.bincount(groups, sums)) / np.bincount(groups, counts)
        tables.append(table)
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
    for island, piece in replay.in_pieces(run, generations, islands, episode, every=every):
        for generation, ticks in replay.by_generation(piece):
            table = of_ticks(ticks, scenario_of(run, island, generation), kinds, measures, radius, by_tick)
            tables.append(table.assign(generation=generation, island=island))
    if not tables:
        raise RecordError(f"{run.path} has no such generation or island")
    rows = pd.concat(tables, ignore_index=True)
    rows["kind"] = pd.Categorical(rows["kind"], [name for name in creatures if name in kinds])
    keys = [*KEYS, *["tick", "alive"] * by_tick]
    rows = rows.sort_values(keys, ignore_index=True)[[*keys, *measures]]
    rows.attrs["units"] = {name: known[name][1] for name in measures}
    return rows
