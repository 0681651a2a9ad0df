"""What MAP-Elites and novelty search have found."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..record.tables import NothingToDraw
from ..run import Run
from .drawing import SCALE, captioned, literal, need, panels, style, whole_ticks
from .saving import CaptionedFigure

Descriptors = Sequence[Mapping[str, Any]]


def _draw_map(figure: Figure, ax: Axes, rows: pd.DataFrame, descriptors: Descriptors) -> None:
    """A later row of an island's niche is always fitter, so a cell's best row is its elite."""
    shape = [descriptor["cells"] for descriptor in descriptors]
    best = np.full(int(np.prod(shape)), -np.inf)
    np.maximum.at(best, rows["niche"].to_numpy(), rows["fitness"].to_numpy())
    cells = best.reshape(shape[0], shape[1] if len(shape) > 1 else 1, -1).max(axis=2)
    cells[np.isinf(cells)] = np.nan
    edges = [np.linspace(each["least"], each["most"], each["cells"] + 1) for each in descriptors[:2]]
    if len(edges) == 1:
        ax.stairs(cells[:, 0], edges[0], baseline=None, **style(0))
        ax.set(ylabel="fitness")
    else:
        figure.colorbar(
            ax.pcolormesh(*edges, cells.T, cmap="cividis", rasterized=True), ax=ax, label="fitness"
        )


def _draw_archive(figure: Figure, ax: Axes, rows: pd.DataFrame, descriptors: Descriptors) -> None:
    across, up = [*(descriptor["measure"] for descriptor in descriptors), "fitness"][:2]
    dots = ax.scatter(rows[across], rows[up], c=rows["generation"], cmap=SCALE, s=7, lw=0, rasterized=True)
    whole_ticks(figure.colorbar(dots, ax=ax, label="generation").ax.yaxis)
    ax.set(ylabel="fitness")


def _draw_cover(ax: Axes, rows: pd.DataFrame, cells: int, last: int) -> None:
    generations = np.arange(rows["generation"].min(), last + 1)
    islands = rows["island"].nunique()
    for n, (label, keys, share) in enumerate(
        [("all islands", ["niche"], 1), ("mean island", ["island", "niche"], islands)][: min(islands, 2)]
    ):
        filled = np.searchsorted(rows.drop_duplicates(keys)["generation"], generations, side="right")
        ax.plot(generations, 100 * filled / cells / share, label=label, **style(n))
    ax.set(xlabel="generation", ylabel="cells filled (%)", ylim=(0, None))
    whole_ticks(ax.xaxis)
    if islands > 1:
        ax.legend(frameon=False)


def niches(run: Run, **choice: Any) -> CaptionedFigure:
    """The behaviours found: a map's elites and how it filled, or all that entered novelty's archive."""
    if "niches" not in run.tables:
        raise NothingToDraw("no kind has descriptors")
    rows = need(run.table("niches", **choice), "no chosen kind has descriptors")
    kinds = {
        kind: (own, run.kind_settings(kind, int(own["island"].iloc[0])).get("descriptors") or [])
        for kind, own in rows.groupby("kind", observed=True)
    }
    kinds = {kind: each for kind, each in kinds.items() if each[1]}  # a schedule may have brought them
    if not kinds:
        raise NothingToDraw("no such kind has descriptors from the start")
    maps = {kind for kind, (_, descriptors) in kinds.items() if "cells" in descriptors[0]}
    figure, axes = panels([kind for kind in kinds for _ in range(1 + (kind in maps))], across=2, height=4)
    for kind, (own, descriptors) in kinds.items():
        ax = axes.pop(0)
        (_draw_map if kind in maps else _draw_archive)(figure, ax, own, descriptors)
        ax.set(
            **{
                f"{axis}label": literal(each["measure"])
                for axis, each in zip("xy", descriptors, strict=False)
            }
        )
        if kind in maps:
            last = own["generation"].max() if choice.get("generations") is not None else run.span.stop - 1
            _draw_cover(axes.pop(0), own, int(np.prod([each["cells"] for each in descriptors])), last)
    remarks = [
        "The fitness of the elite in each cell of behaviour, and the share of cells filled over time."
        * bool(maps),
        "Each dot is a behaviour that entered the archive of novelty." * (len(maps) < len(kinds)),
        "A cell shows the fittest of any island." * bool(maps and rows["island"].nunique() > 1),
        "Only the first two descriptors are drawn." * any(len(each) > 2 for _, each in kinds.values()),
    ]
    return captioned(figure, *remarks)
