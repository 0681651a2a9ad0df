"""The living things of a ground at chosen ticks, gathered from the replays of its tiles."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from ..record.progress import shown
from ..record.tables import Array
from ..run import Run
from .ground import Ground

MOST_DRAWN = 150_000  # more things than this would only hide each other
MOST_REPLAYED_ROWS = 30_000_000  # at a time, unless one generation has more
LEG_TICKS = 10  # from one exchange of creatures to the next
COLUMNS = "x", "y", "heading", "signal_0", "who"

Frame = Mapping[str, Mapping[str, Array]]  # for each kind that has living things, some of the COLUMNS
Reel = dict[tuple[int, int], Frame]  # by generation and tick, in order


def living_in(run: Run, ground: Ground, generations: Sequence[int]) -> dict[str, float]:
    """About the most of each kind that live at one time."""
    rows = run.table("generations", generations, list(ground.tiles))
    alive = rows.groupby(["kind", "generation"], observed=True)["alive"].sum().groupby(level=0, observed=True)
    counts = {
        name: float(sum(tile.kinds[name].slots for tile in ground.tiles.values())) for name in ground.kinds
    }
    return counts | {name: most for name, most in alive.max().items() if ground.kinds[name].persists}


def thinning(living: Mapping[str, float]) -> int:
    """One thing in this many is drawn."""
    return max(int(np.ceil(sum(living.values()) / MOST_DRAWN)), 1)


def _place_in_landscape(rows: pd.DataFrame, moves: pd.DataFrame, ground: Ground, island: int) -> None:
    """A creature that has walked off plays on at the far side of its tile until the next exchange. It is put
    where it has walked to, which is found by going back from where it will arrive."""
    places = rows[["x", "y"]].to_numpy() + ground.corners(island)
    moves = moves.loc[moves["source"] == island, ["generation", "tick", "id", "island", "x", "y"]]
    leavers = rows[["generation", "tick", "id"]].assign(row=np.arange(len(rows)))[
        rows["id"].isin(moves["id"])
    ]
    if len(leavers):
        journeys = pd.merge_asof(
            *(each.sort_values("tick") for each in (leavers, moves)),
            on="tick",
            by=["generation", "id"],
            direction="forward",
            tolerance=LEG_TICKS,
        ).dropna()
        row, ends = journeys["row"].to_numpy(), journeys[["x", "y"]].to_numpy()
        corners = ground.corners(journeys["island"].to_numpy(int))
        places[row] = (corners + ends + ground.first.shortest(places[row] - ends)) % ground.size
    rows[["x", "y"]] = places.astype(np.float32)


def _in_transit(moves: pd.DataFrame, ground: Ground, every: int) -> pd.DataFrame:
    """Rows for the tick that a traveller misses. Without them the borders would look empty."""
    ticks = moves["tick"] + 1
    rows = moves.assign(tick=ticks, who=moves["id"], heading=0.0, signal_0=0.0)[
        (ticks % every == 0) & (ticks < ground.first.ticks)
    ]
    x, y = (rows[["x", "y"]].to_numpy() + ground.corners(rows["island"].to_numpy())).astype(np.float32).T
    return rows.assign(x=x, y=y)


def _pieces(ground: Ground, generations: list[int], every: int) -> list[tuple[int, list[int]]]:
    """An island and some generations for each replay."""
    pieces, frames = [], -(-ground.first.ticks // every)
    for island, tile in ground.tiles.items():
        step = max(MOST_REPLAYED_ROWS // (frames * sum(kind.slots for kind in tile.kinds.values())), 1)
        pieces += [(island, generations[first : first + step]) for first in range(0, len(generations), step)]
    return pieces


def reel_of(run: Run, ground: Ground, generations: list[int], episode: int, every: int, thin: int) -> Reel:
    """A frame for each `every` ticks. Where generations are shorter than that, some are passed over.

    `who` tells a creature from tick to tick: it is its id where its kind persists, and otherwise its slot.
    """
    skip, every = max(every // ground.first.ticks, 1), min(every, ground.first.ticks)
    wanted = generations[::skip]
    played = wanted if 2 * skip > run.config["archive_interval"] else generations
    moves = run.table("moves", wanted) if len(ground.tiles) > 1 else None
    if moves is not None:  # creatures cross in episode 0 alone
        crossers = [name for name, kind in ground.kinds.items() if kind.crosses_borders and not episode]
        moves = moves[moves["kind"].isin(crossers) & (moves["id"] % thin == 0)]
    persisting = [name for name, kind in ground.kinds.items() if kind.persists]
    parts: dict[tuple[int, int], dict[str, list[dict[str, Array]]]] = {}

    def gather(rows: pd.DataFrame) -> None:
        columns = {name: rows[name].to_numpy() for name in COLUMNS if name in rows}
        for (*when, kind), own in rows.groupby(["generation", "tick", "kind"], observed=True).indices.items():
            names = list(columns) if ground.kinds[kind].thinks else ["x", "y"]
            parts[when[0], when[1]][kind].append({name: columns[name][own] for name in names})

    for island, piece in shown(_pieces(ground, played, every), "replay"):
        rows = run.replay(piece, island, episode, every, food=True)
        for generation, last in rows.groupby("generation")["tick"].max().items():
            for tick in range(0, (last + 1) * (generation in wanted), every):
                parts.setdefault((generation, tick), defaultdict(list))
        slots = rows["agent"].to_numpy(np.int64) + (island << 32)
        rows["who"] = np.where(rows["kind"].isin(persisting), rows["id"], slots)
        is_drawn = (rows["alive"] == 1) & rows["generation"].isin(wanted)
        rows = rows.take(np.flatnonzero(is_drawn & (rows["who"] % thin == 0) if thin > 1 else is_drawn))
        if moves is not None:
            _place_in_landscape(rows, moves, ground, island)
        gather(rows)
    if moves is not None:
        gather(_in_transit(moves, ground, every))
    return {when: {kind: _joined(own) for kind, own in parts.pop(when).items()} for when in sorted(parts)}


def _joined(parts: list[dict[str, Array]]) -> dict[str, Array]:
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
