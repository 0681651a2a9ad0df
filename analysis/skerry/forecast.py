"""The figure of a forecast."""

from collections.abc import Sequence
from os import PathLike
from typing import Any

from matplotlib.lines import Line2D

from .figures.drawing import BESIDE, COLOURS, captioned, literal, need, panels, style, top_right, whole_ticks
from .figures.saving import CaptionedFigure
from .record.tables import RecordError
from .run import Run

MOST_PATCHES_DRAWN = 12
UNNAMED: dict[str, Any] = {"color": "#CCCCCC", "linewidth": 0.6, "zorder": 1}


def populations(
    forecast: Run | str | PathLike[str],
    patches: str | Sequence[str] | None = None,
    species: str | Sequence[str] | None = None,
) -> CaptionedFigure:
    """Each species' population over time, on a log scale, with a panel per patch."""
    run = forecast if isinstance(forecast, Run) else Run(forecast)
    if run.contents != "forecast":
        raise RecordError(f"{run.path} is not a forecast; `skerry forecast` makes one")
    attributes = run.attributes
    every_patch = attributes["patch_names"]
    rows = run.table(
        "populations",
        columns=["patch", "step", "species", "population"],
        patch=every_patch[:MOST_PATCHES_DRAWN] if patches is None else patches,
        species=attributes["species_names"] if species is None else species,
    )
    peaks = (
        need(rows, "no patch or no species was chosen").groupby("species", observed=True)["population"].max()
    )
    named = peaks.index[peaks.index.isin(peaks.nlargest(len(COLOURS)).index)]
    styles = {name: style(n) for n, name in enumerate(named)}
    by_patch = dict(list(rows.groupby("patch", observed=True)))
    figure, axes = panels(list(by_patch))
    notes = set()
    for ax, in_patch in zip(axes, by_patch.values(), strict=True):
        for name, own in in_patch.groupby("species", observed=True):
            alive, look = own[own["population"] > 0], styles.get(name, UNNAMED)
            ax.plot(alive["step"], alive["population"], **look)
            if 0 < len(alive) < len(own):
                ax.plot(alive["step"].iloc[-1], alive["population"].iloc[-1], "x", color=look["color"])
                notes.add("A cross marks the last record of a species that died out.")
        ax.set(xlabel="step (months)", ylabel="individuals", yscale="log")
        whole_ticks(ax.xaxis)
    lowest = rows["population"][rows["population"] > 0].min() if peaks.any() else 1
    for ax in axes:  # one scale, so that patches can be compared
        ax.set_ylim(lowest / 2, max(peaks.max(), lowest) * 5)
        ax.set_xlim(-0.02 * rows["step"].max(), 1.02 * rows["step"].max())
    handles = [Line2D([], [], label=literal(name), **look) for name, look in styles.items()]
    top_right(figure).legend(handles=handles, **BESIDE)
    if len(peaks) > len(named):
        notes.add(f"Pale grey lines are the {len(peaks) - len(named)} species with the lowest peaks.")
    if patches is None and len(every_patch) > len(axes):
        notes.add(f"These are the first {len(axes)} of {len(every_patch)} patches.")
    return captioned(figure, "The forecast population of each species, in each patch.", *sorted(notes))
