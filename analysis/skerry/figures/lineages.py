"""Figures of descent. An island has the same colour in each."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from ..analysis import genealogy
from ..analysis.lineage import trace
from ..record.reader import Generations, names
from ..record.scenario import scenario_of
from ..record.tables import Array, NothingToDraw
from ..run import Run
from .drawing import BESIDE, COLOURS, captioned, need, panels, top_right, whole_ticks
from .saving import CaptionedFigure

MOST_NAMED = 6  # islands with a colour and a name of their own; more go along a scale
NO_ISLAND = "#DDDDDD"


def _palette(run: Run) -> Array:
    """(islands + 1, 3). The last is for what belongs to no island."""
    count = run.config["islands"]
    own = COLOURS[:count] if count <= MOST_NAMED else colormaps["viridis"](np.linspace(0, 0.9, count))
    return np.array([to_rgb(colour) for colour in (*own, NO_ISLAND)])


def _name_islands(figure: Figure, run: Run, more: Iterable[Line2D] = ()) -> None:
    count, palette = run.config["islands"], _palette(run)
    shown = np.linspace(0, count - 1, min(count, MOST_NAMED)).round().astype(int) if count > 1 else []
    marks = [*(Line2D([], [], color=palette[i], linewidth=4, label=f"island {i}") for i in shown), *more]
    if marks:
        top_right(figure).legend(handles=marks, **BESIDE)


def _kinds(run: Run, kinds: str | list[str] | None, generations: Generations) -> list[str]:
    """The kinds to draw: by default those that have members."""
    rows = run.table("generations", run.chosen(generations, 2), columns=["kind", "count"])
    living = set(need(rows[rows["count"] > 0], "nothing lives in those generations")["kind"])
    return names(kinds) or [kind for kind in scenario_of(run).creatures if kind in living]


def _thinned(rows: pd.DataFrame, tips: int) -> pd.DataFrame:
    """The lines of some members, at even steps through the tree."""
    order = genealogy.walk(pd.Index(rows["id"]).get_indexer(rows["parent"]))
    members = order[rows["member"].to_numpy()[order] == 1]
    steps = np.linspace(0, len(members) - 1, min(max(tips, 1), len(members))).round().astype(int)
    chosen = rows["id"].iloc[members[steps]]
    (kept,) = trace([rows.assign(parent_a=rows["parent"])], chosen, both_parents=False)
    return kept.assign(member=kept["id"].isin(chosen))


def _draw_tree(ax: Axes, rows: pd.DataFrame, generation: int, palette: Array) -> None:
    events = genealogy.tree_of(rows, generation)
    above, times, sort = (events[column].to_numpy() for column in ("above", "time", "sort"))
    order, colours = genealogy.walk(above), palette[events["island"]]
    tips = order[sort[order] == genealogy.TIP]
    low = np.full(len(events), np.nan)  # with `high`, the extent of the lines that leave each event
    low[tips] = np.arange(len(tips))
    high = low.copy()
    for place in order[::-1]:
        if (up := above[place]) >= 0:
            middle = (low[place] + high[place]) / 2
            low[up], high[up] = np.fmin(low[up], middle), np.fmax(high[up], middle)
    height, later, forks = (low + high) / 2, np.flatnonzero(above >= 0), np.flatnonzero(high > low)
    across = np.column_stack([times[above], height, times, height])[later]
    down = np.column_stack([times, low, times, high])[forks]
    for ends, shades in (across, colours[later]), (down, colours[forks]):
        ax.add_collection(
            LineCollection(ends.reshape(-1, 2, 2), colors=shades, lw=1.1, capstyle="projecting")
        )
    moved = (sort == genealogy.BIRTH) & events["id"].isin(rows["id"][rows["birth"] == "migrant"])
    ax.scatter(
        times[moved], height[moved], 24, colours[moved], marker=">", edgecolors="black", lw=0.6, zorder=3
    )
    start = times[forks].min() if len(forks) and (above < 0).sum() == 1 else times.min()
    margin = 0.04 * (generation + 1 - start)
    ax.set(xlim=(start - margin, generation + 1), ylim=(len(tips), -1), xlabel="generation", yticks=[])
    ax.spines["left"].set_visible(False)
    whole_ticks(ax.xaxis)


def tree(
    run: Run, generation: int = -1, kinds: str | list[str] | None = None, tips: int = 80
) -> CaptionedFigure:
    """How a generation's members descend from their common ancestor, and where their lines migrated."""
    (generation,), each = run.chosen(generation, 1), _kinds(run, kinds, generation)
    figure, axes = panels(each, height=4.6)
    for ax, kind in zip(axes, each, strict=True):
        _draw_tree(ax, _thinned(run.genealogy(kind, generation), tips), generation, _palette(run))
    migrant = Line2D(
        [], [], color="black", marker=">", markerfacecolor="white", linestyle="", label="migration"
    )
    _name_islands(figure, run, [migrant] * (run.config["islands"] > 1))
    return captioned(
        figure,
        f"The descent of up to {tips} members of generation {generation}, "
        "through their fitter or only parents.",
    )


def _draw_clades(ax: Axes, rows: pd.DataFrame, palette: Array) -> None:
    """A clade is painted over its parent, in the middle of it, so each must come after its parent."""
    clades = rows.drop_duplicates("clade").set_index("clade")
    own = rows.pivot(index="generation", columns="clade", values="count")[clades.index]
    parents, sizes = clades.index.get_indexer(clades["parent"]), own.to_numpy().T
    whole, depth = sizes.copy(), np.zeros(len(clades), int)
    for place in reversed(range(1, len(clades))):
        whole[parents[place]] += whole[place]
    free = sizes / 2  # where a clade's next child begins
    for place, parent in enumerate(parents):
        bottom = free[parent].copy() if place else 0
        if place:
            free[parent] += whole[place]
            free[place] += bottom
            depth[place] = depth[parent] + 1
        colour = palette[clades["island"].iloc[place]]
        if place and len(palette) == 2:  # with one island, colour is free to tell clades apart
            colour = np.array(to_rgb(COLOURS[place % MOST_NAMED]))
        paled = colour + (1 - colour) * [0, 0.55, 0.25][depth[place] % 3]
        held = np.convolve(whole[place] > 0, [1, 1, 1])[1:-1] > 0
        ax.fill_between(
            own.index, bottom, bottom + whole[place], held, facecolor=paled, edgecolor="white", linewidth=0.3
        )
    ax.set(xlabel="generation", ylabel="individuals on all islands")
    ax.margins(0)
    whole_ticks(ax.xaxis, ax.yaxis)


def muller(
    run: Run,
    generations: Generations = None,
    kinds: str | list[str] | None = None,
    founders: int | None = None,
) -> CaptionedFigure:
    """How clades arise within each other, spread and die out."""
    each = _kinds(run, kinds, generations)
    chosen = run.chosen(generations, genealogy.SAMPLES)
    if len(chosen) < 2:
        raise NothingToDraw("a Muller plot needs two generations or more")
    figure, axes = panels(each, height=3.8)
    for ax, kind in zip(axes, each, strict=True):
        _draw_clades(ax, run.clades(kind, chosen, founders), _palette(run))
    _name_islands(figure, run)
    home = ", in the colour of its founder's island" * (run.config["islands"] > 1)
    return captioned(
        figure,
        f"A Muller plot. Each band is a clade{home}, drawn within the clade from which it arose.",
        "All who lived in a generation are counted." * scenario_of(run).persists,
        "Grey stands for individuals that belong to none of these clades.",
    )


def ancestor(
    run: Run, generations: Generations = None, kinds: str | list[str] | None = None
) -> CaptionedFigure:
    """The generations back to the latest common ancestor. It drops when one line displaces another."""
    tables = {kind: run.common_ancestors(kind, generations) for kind in _kinds(run, kinds, generations)}
    tables = {kind: rows for kind, rows in tables.items() if (rows["generations_back"] > 0).any()}
    if not tables:
        raise NothingToDraw("no island's members have a common ancestor yet")
    figure, axes = panels(list(tables))
    palette = np.vstack([_palette(run)[:-1], to_rgb("black")])
    for ax, rows in zip(axes, tables.values(), strict=True):
        lines = rows.pivot(index="island", columns="generation", values="generations_back")
        lines = lines.iloc[np.argsort(lines.index < 0, kind="stable")]  # all islands' line goes on top
        points = np.stack(np.broadcast_arrays(lines.columns.to_numpy(), lines.to_numpy()), axis=-1)
        colours, dashes = palette[lines.index], np.where(lines.index < 0, "--", "-").tolist()
        ax.add_collection(LineCollection(points, colors=colours, linestyles=dashes, linewidths=1.2))
        known = np.pad(lines.notna().to_numpy(), [(0, 0), (1, 1)])
        lone = np.nonzero(known[:, 1:-1] & ~known[:, :-2] & ~known[:, 2:])  # no line would show these
        ax.scatter(*points[lone].T, 4, colours[lone[0]], linewidths=0)
        ax.set(xlabel="generation", ylabel="generations back", ylim=(0, None))
        ax.set_xlim(left=rows["generation"].min())
        whole_ticks(ax.xaxis, ax.yaxis)
    everyone = Line2D([], [], color="black", linestyle="--", label="all islands")
    _name_islands(figure, run, [everyone] * (run.config["islands"] > 1))
    return captioned(
        figure,
        "The number of generations back to the latest common ancestor.",
        "There is no line while descendants of several founders remain.",
    )
