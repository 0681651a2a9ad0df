"""The ticks of any generation, whether or not the run logged them."""

import itertools
import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd

from ..record import engine
from ..record.progress import shown
from ..record.reader import Record
from ..record.scenario import check_world, scenario_of
from ..record.tables import BLOCK, Array, RecordError, categories_of, check_among


def stretches(generations: Iterable[int]) -> list[range]:
    each = np.unique(list(generations))
    pieces = np.split(each, np.flatnonzero(np.diff(each) > 1) + 1)
    return [range(piece[0], piece[-1] + 1) for piece in pieces if len(piece)]


def spread(run: Record, most: int) -> list[int]:
    """Generations from the first to the last. A long run gives archived ones, which are quick to reach."""
    span, interval = run.span, run.config["archive_interval"]
    even = np.linspace(span.start, span.stop - 1, min(most, len(span))).round().astype(int)
    if len(span) > most * interval:
        even[1:-1] -= even[1:-1] % interval
    return [int(generation) for generation in even]


def _ticks_in(run: Record, where: dict[str, Any]) -> pd.DataFrame:
    """Rows of /ticks, with a column for each channel that /signals holds."""
    rows = run._read("ticks", None, where)
    if "signals" not in run.tables or (signals := run._read("signals", None, where)).empty:
        return rows
    keys = ["generation", "kind", "tick", "agent"]
    wide = signals.pivot(index=keys, columns="channel", values="value").add_prefix("signal_").reset_index()
    return rows.merge(wide.astype({"kind": rows["kind"].dtype}), "left", keys)


def _logged(
    run: Record, generations: range, island: int, episode: int, every: int, food: bool
) -> pd.DataFrame | None:
    """The record's own rows, if it has all that are wanted. A resume may have changed what it logs."""
    if every < 1 or episode != json.loads(run.attributes.get("parent", "{}")).get("episode", 0):
        return None
    rows = _ticks_in(run, {"generation": generations, "island": island})
    rows = rows[rows["tick"] % every == 0]
    foods = {name for name, kind in scenario_of(run, island).kinds.items() if kind.slots and not kind.thinks}
    fed = rows["generation"][rows["kind"].isin(foods)].nunique()
    if food and foods and fed < len(generations):
        return None
    lengths = run.table("episodes", generations, island, episode=episode).groupby("generation")["ticks"].max()
    frames = rows.groupby("generation")["tick"].nunique()
    return (
        rows.copy()
        if len(frames) == len(generations) and frames.to_dict() == (-(-lengths // every)).to_dict()
        else None
    )


def _replayed(
    run: Record, generations: range, island: int, episode: int, every: int, food: bool
) -> pd.DataFrame:
    with TemporaryDirectory(prefix="skerry-") as scratch:
        folder = Path(scratch, "replay")
        engine.replay(run, generations, island, episode, every, food, folder)
        return _ticks_in(Record(folder), {})


def ticks(
    run: Record, generations: Iterable[int], island: int, episode: int, every: int, food: bool
) -> pd.DataFrame:
    check_world(run)
    pieces = []
    for stretch in stretches(generations):
        rows = _logged(run, stretch, island, episode, every, food)
        pieces.append(_replayed(run, stretch, island, episode, every, food) if rows is None else rows)
    rows = pd.concat(pieces, ignore_index=True) if len(pieces) > 1 else pieces[0]
    rows.index = pd.RangeIndex(len(rows))
    if not food and (rows["id"] < 0).any():
        rows = rows[rows["id"] >= 0].reset_index(drop=True)
    rows["kind"] = categories_of(pd.Categorical(rows["kind"], run.kinds).codes, run.kinds)
    return rows


def by_generation(rows: pd.DataFrame) -> Iterator[tuple[int, pd.DataFrame]]:
    """Slices of rows that are in the order of their generations. `groupby` would copy them."""
    generations = rows["generation"].to_numpy()
    starts = np.flatnonzero(np.diff(generations, prepend=np.int32(-1)))
    for start, end in itertools.pairwise([*starts, len(rows)]):
        yield int(generations[start]), rows.iloc[start:end]


def levels(run: Record, name: str, generation: int, island: int, episode: int, every: int | None) -> Array:
    check_world(run)
    known = list(scenario_of(run, island, generation).maps)
    if not known:
        raise RecordError(f"{run.path} has no maps and no scents")
    check_among(name, known, "map")
    frames: list[Array] = []
    if every is not None and every < 1:
        raise RecordError(f"every is {every}, but must be at least 1")
    stretch = range(generation, generation + 1)
    engine.replay_maps(
        run, stretch, island, episode, every or 0, lambda _, __, maps: frames.append(maps[name].copy())
    )
    return frames[0] if every is None else np.stack(frames)


def rows_per_generation(run: Record, island: int) -> int:
    check_world(run)
    scenario = scenario_of(run, island)
    return scenario.ticks * sum(kind.slots for kind in scenario.kinds.values())


def in_pieces(
    run: Record,
    generations: Iterable[int],
    islands: Iterable[int],
    episode: int,
    food: bool = False,
    every: int = 1,
) -> Iterator[tuple[int, pd.DataFrame]]:
    """An island and its ticks, a few generations at a time, so that memory stays bounded."""
    pieces, each = [], stretches(generations)
    for island in islands:
        step = max(BLOCK // rows_per_generation(run, island), 1)
        pieces += [
            (island, part[first : first + step]) for part in each for first in range(0, len(part), step)
        ]
    for island, piece in shown(pieces, "replay"):
        yield island, ticks(run, piece, island, episode, every, food)
