"""Figures of what happens within the world. They play again whatever generations they need."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.collections import LineCollection
from matplotlib.colors import LinearSegmentedColormap

from ..analysis import replay
from ..record.reader import Generations, names
from ..record.scenario import check_world, scenario_of
from ..record.tables import NothingToDraw, RecordError, check_among
from ..run import Run
from .drawing import (
    BESIDE,
    COLOURS,
    SCALE,
    by_kind,
    captioned,
    draw_mean_and_range,
    frame_world,
    island_or_first,
    islands_caption,
    kind_style,
    legend_of_all,
    literal,
    need,
    panels,
    whole_ticks,
    world_height,
)
from .frames import living_in, reel_of, thinning
from .ground import ground_of
from .picture import draw_ground, draw_scale, draw_things, draw_tints, draw_zones, keys
from .saving import CaptionedFigure
from .tints import tints_at

LEAST_TICKS = 200  # a world that persists is followed over enough generations to give this many


def last_scene(run: Run) -> range:
    """The last generation or, where those are short and follow on from each other, the last few."""
    check_world(run)
    scenario, span = scenario_of(run), run.span
    return span[-(-(-LEAST_TICKS // scenario.ticks) if scenario.persists else 1) :]


def _creatures(run: Run, kinds: str | list[str] | None) -> list[str]:
    for kind in names(kinds) or []:
        check_among(kind, run.kinds, "kind")
    return names(kinds) or scenario_of(run).creatures


def _said(generations: list[int], island: int) -> str:
    ends = f"s {generations[0]} to {generations[-1]}" if len(generations) > 1 else f" {generations[0]}"
    return f"in generation{ends} on island {island}"


def _census(run: Run, generations: Generations, island: int) -> tuple[pd.DataFrame, str]:
    """The living, with a column per kind: by generation in a world that persists, and otherwise by tick."""
    if scenario_of(run).persists:
        rows = need(run.table("generations", generations, island), "no such generation has been written")
        if "counts" in run.tables and len(finer := run.table("counts", generations, island)):
            rows = rows[~rows["generation"].isin(finer["generation"])]
            lengths = finer.groupby("generation")["tick"].transform("max") + 1
            finer = finer.assign(generation=finer["generation"] + (finer["tick"] + 1) / lengths)
            rows = pd.concat([rows.assign(generation=rows["generation"] + 1), finer])
        return rows.pivot(index="generation", columns="kind", values="alive"), f"on island {island}"
    chosen = run.chosen(-1 if generations is None else generations, 1)
    if len(chosen) > 1:
        raise RecordError("this world starts afresh in each generation, so its counts show one generation")
    rows = (
        run.replay(chosen, island, food=True)
        .groupby(["tick", "kind"], observed=True)["alive"]
        .sum()
        .unstack()
    )
    return rows, _said(chosen, island)


def counts(
    run: Run, generations: Generations = None, island: int | None = None, kinds: str | list[str] | None = None
) -> CaptionedFigure:
    """How many of each kind are alive, over time."""
    island = island_or_first(run, island)
    alive, where = _census(run, generations, island)
    figure, (ax,) = panels([""])
    for kind in filter(alive.__contains__, _creatures(run, kinds) if kinds else run.kinds):
        ax.plot(alive.index, alive[kind], label=literal(kind), **kind_style(scenario_of(run).kinds, kind))
    if not ax.lines:
        raise NothingToDraw("the record does not count that kind")
    ax.set(xlabel=alive.index.name, ylabel="alive", ylim=(0, None))
    whole_ticks(ax.xaxis, ax.yaxis)
    legend_of_all(figure)
    return captioned(figure, f"The number of each kind that is alive, {where}.")


def phase(
    run: Run, generations: Generations = None, island: int | None = None, kinds: str | list[str] | None = None
) -> CaptionedFigure:
    """Each hunter's number against its prey's. Cycles show as loops."""
    scenario, island, wanted = scenario_of(run), island_or_first(run, island), set(_creatures(run, kinds))
    pairs = [
        (prey, hunter) for prey in scenario.creatures for hunter in scenario.threats(prey) if hunter != prey
    ]
    pairs = [pair for pair in pairs if wanted & set(pair)]
    if not pairs:
        raise NothingToDraw("no such kind hunts another, or is hunted")
    alive, where = _census(run, generations, island)
    figure, axes = panels([""] * len(pairs), height=4)
    for ax, pair in zip(axes, pairs, strict=True):
        points = alive[list(pair)].to_numpy()
        path = LineCollection(np.stack([points[:-1], points[1:]], axis=1), array=alive.index[1:], cmap=SCALE)
        ax.add_collection(path)
        ax.plot(*points[0], "ko", markerfacecolor="white")
        ax.set(xlabel=literal(f"{pair[0]} alive"), ylabel=literal(f"{pair[1]} alive"))
        whole_ticks(ax.xaxis, ax.yaxis)
    figure.colorbar(path, ax=axes, label=alive.index.name)
    return captioned(
        figure, f"The number of hunters against that of their prey, {where}. The circle is the start."
    )


def world(
    run: Run, generation: int = -1, island: int | None = None, tick: int | None = None
) -> CaptionedFigure:
    """The world at one moment, by default in the middle of the last generation."""
    check_world(run)
    chosen = run.chosen(generation, 1)
    ground = ground_of(run, island, chosen[0])
    lengths = run.table("episodes", chosen, list(ground.tiles), episode=0)
    last = int(lengths["ticks"].max()) - 1 if len(lengths) else ground.first.ticks - 1
    tick = last // 2 if tick is None else tick
    if not 0 <= tick <= last:
        raise NothingToDraw(f"that generation's ticks are 0 to {last}")
    living = living_in(run, ground, chosen)
    thin = thinning(living)
    frame = reel_of(run, ground, chosen, 0, tick or last + 1, thin).get((chosen[0], tick), {})
    figure, (ax,) = panels([""], height=world_height(ground.size))
    draw_ground(ax, ground)
    for tiles in tints_at(run, ground, [(chosen[0], tick)], 0, tick or last + 1).values():
        draw_tints(ax, ground, tiles)
    draw_things(ax, ground, frame, sum(living.values()))
    draw_scale(ax, ground.size)
    ax.legend(handles=keys(ground), **BESIDE)
    said = f"The world at tick {tick} of generation {chosen[0]} ({ground.name})."
    tinted = "A map's tint deepens with its level." * bool(ground.first.maps)
    return captioned(figure, said, tinted, f"One thing in {thin} is drawn." * (thin > 1))


def trajectories(
    run: Run,
    generation: int | None = None,
    island: int | None = None,
    creatures: int = 8,
    kinds: str | list[str] | None = None,
) -> CaptionedFigure:
    """The paths of the first creatures of each kind."""
    island = island_or_first(run, island)
    chosen = run.chosen(last_scene(run) if generation is None else generation, 1)
    scenario, each = scenario_of(run, island, chosen[-1]), _creatures(run, kinds)
    rows = run.table("ticks", chosen, island)  # however thinly it was logged, it needs no program
    rows = run.replay(chosen, island) if rows.empty else rows
    figure, groups = by_kind(need(rows[rows["kind"].isin(each)], "none lives"), world_height(scenario.size))
    for ax, own in groups:
        who = "id" if scenario.persists else "agent"  # slots shift where it persists, and a team has one id
        first = own[own[who].isin(own[who].unique()[:creatures])]
        for n, (_, creature) in enumerate(first.groupby(who, sort=False)):
            points, colour = creature[["x", "y"]].to_numpy(), COLOURS[n % len(COLOURS)]
            steps, moves = np.stack([points[:-1], points[1:]], axis=1), np.diff(points, axis=0)
            whole = (scenario.shortest(moves) == moves).all(axis=1)
            ax.add_collection(LineCollection(list(steps[whole]), colors=colour, linewidths=0.9))
            ax.plot(*points[0], "o", color=colour, markerfacecolor="white", markersize=4)
            ax.plot(*points[-1], "o" if creature["alive"].iloc[-1] else "X", color=colour)
        draw_zones(ax, scenario)
        frame_world(ax, scenario.size)
    return captioned(
        figure,
        f"The paths of up to {creatures} creatures of each kind, {_said(chosen, island)}.",
        "A path starts at an open circle, and ends at a dot if the creature survived or a cross if it died.",
    )


def occupancy(
    run: Run,
    generations: Generations = None,
    island: int | None = None,
    kinds: str | list[str] | None = None,
    cells: int = 40,
) -> CaptionedFigure:
    """Where each kind spends its time."""
    island = island_or_first(run, island)
    chosen = run.chosen(last_scene(run) if generations is None else generations, 1)
    scenario = scenario_of(run, island, chosen[-1])
    edges = [
        np.linspace(0, side, max(round(cells * side / scenario.size.max()), 1) + 1) for side in scenario.size
    ]
    visits: dict[str, Any] = dict.fromkeys(_creatures(run, kinds), 0)
    for _, rows in replay.in_pieces(run, chosen, [island], 0, food=kinds is not None):
        for kind in visits:
            own = rows[(rows["kind"] == kind) & (rows["alive"] == 1)]
            visits[kind] += np.histogram2d(own["x"], own["y"], edges)[0]
    visits = {kind: cell for kind, cell in visits.items() if cell.any()}
    if not visits:
        raise NothingToDraw("none lives in those generations")
    figure, axes = panels(list(visits), height=world_height(scenario.size) - 0.5)
    for ax, (kind, cell) in zip(axes, visits.items(), strict=True):
        shades = LinearSegmentedColormap.from_list(kind, ["white", scenario.kinds[kind].colour, "black"])
        image = ax.pcolormesh(*edges, cell.T / cell.mean(), cmap=shades, vmin=0, rasterized=True)
        draw_zones(ax, scenario, filled=False)
        frame_world(ax, scenario.size)
        figure.colorbar(image, ax=ax, label="times an even spread", shrink=0.8)
    return captioned(
        figure,
        f"The time that each kind spent in each place, {_said(chosen, island)}.",
        "Dashed lines are the edges of zones." * bool(scenario.zones),
    )


def behaviour(run: Run, **choice: Any) -> CaptionedFigure:
    """How creatures space themselves and move, over the generations."""
    rows, kinds = run.behaviour(**choice), scenario_of(run).kinds
    units = rows.attrs["units"]
    measures = [name for name in units if rows[name].notna().any()]
    if not measures:
        raise NothingToDraw("none lives in those generations")
    figure, axes = panels([name.replace("_", " ") for name in measures], height=2.6)
    for ax, name in zip(axes, measures, strict=True):
        for kind, own in rows.dropna(subset=[name]).groupby("kind", observed=True):
            draw_mean_and_range(ax, own, name, marker=".", label=literal(kind), **kind_style(kinds, kind))
        ax.set(xlabel="generation", ylabel=units[name], ylim=(0, None))
        whole_ticks(ax.xaxis)
    legend_of_all(figure)
    return captioned(figure, "How creatures space themselves and move, by generation.", islands_caption(rows))
