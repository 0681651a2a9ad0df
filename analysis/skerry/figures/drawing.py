"""What the figures share. Except for the kinds', colours are Okabe and Ito's or cividis."""

import io
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ..record.scenario import Kind
from ..record.tables import Array, NothingToDraw
from ..run import Run
from .saving import CaptionedFigure

COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#999999"]
DASHES = ["-", "--", "-.", ":"]
SCALE = "cividis_r"
BESIDE: dict[str, Any] = {"frameon": False, "loc": "upper left", "bbox_to_anchor": (1, 1)}  # for a legend
PANELS_PER_ROW = 3
# Panels that stand side by side are drawn smaller, so that their text is still legible at a page's width.
SHRINKING = {1: 1, 2: 0.85}
MOST_SHRINKING = 0.75


def literal(text: object) -> str:
    """Matplotlib would typeset what lies between dollar signs, and hide a label that starts with _."""
    escaped = str(text).replace("$", r"\$")
    return " " + escaped if escaped.startswith("_") else escaped


def style(n: int) -> dict[str, Any]:
    return {"color": COLOURS[n % len(COLOURS)], "linestyle": DASHES[n % len(DASHES)]}


def kind_style(kinds: Mapping[str, Kind], name: str) -> dict[str, Any]:
    """A kind has the colour that it has in the viewer."""
    return style(list(kinds).index(name)) | {"color": kinds[name].colour}


def top_right(figure: Figure) -> Axes:
    """The last panel of the top row, beside which a legend goes."""
    return figure.axes[min(len(figure.axes), PANELS_PER_ROW) - 1]


def legend_of_all(figure: Figure) -> None:
    """One legend, beside the top row, for all that the panels label."""
    entries = {
        label: mark for ax in figure.axes for mark, label in zip(*ax.get_legend_handles_labels(), strict=True)
    }
    top_right(figure).legend(entries.values(), entries, **BESIDE)


def island_or_first(run: Run, island: int | None) -> int:
    """The given island, or else the record's first: an export or a replay may lack island 0."""
    if island is not None:
        return island
    return int(need(run.table("generations", -1), "no generation has been written")["island"].min())


def whole_ticks(*axes: Any) -> None:
    for axis in axes:
        axis.set_major_locator(MaxNLocator(6, integer=True, min_n_ticks=1, steps=[1, 2, 5, 10]))


def blank(width: float, height: float) -> CaptionedFigure:
    """The sizes are in inches."""
    return CaptionedFigure(figsize=(width, height), dpi=150, layout="constrained")


def panels(
    titles: Sequence[object], across: int = PANELS_PER_ROW, height: float = 3.4
) -> tuple[CaptionedFigure, list[Axes]]:
    across = min(len(titles), across)
    down = -(-len(titles) // across)
    scale = SHRINKING.get(across, MOST_SHRINKING)
    figure = blank(scale * max(4.8 * across, 6), max(scale * height, 2.2) * down)
    axes = [figure.add_subplot(down, across, n + 1) for n in range(len(titles))]
    for ax, title in zip(axes, titles, strict=True):
        ax.set_title(literal(title))
        ax.spines[["top", "right"]].set_visible(False)
    return figure, axes


def need(rows: pd.DataFrame, what: str) -> pd.DataFrame:
    if rows.empty:
        raise NothingToDraw(what)
    return rows


def by_kind(
    rows: pd.DataFrame, height: float = 3.4
) -> tuple[CaptionedFigure, Iterator[tuple[Axes, pd.DataFrame]]]:
    groups = dict(list(rows.groupby("kind", observed=True)))
    figure, axes = panels(list(groups), height=height)
    return figure, zip(axes, groups.values(), strict=True)


def captioned(figure: CaptionedFigure, *sentences: str) -> CaptionedFigure:
    """Gives the figure a caption of those sentences that are not empty, each once."""
    figure.caption = " ".join(dict.fromkeys(filter(None, sentences)))
    return figure


def islands_caption(rows: pd.DataFrame) -> str:
    islands = rows["island"].nunique()
    return f"Lines are means of {islands} islands, and bands are their range." if islands > 1 else ""


def png_of(figure: Figure) -> bytes:
    image = io.BytesIO()
    figure.savefig(image, format="png")
    return image.getvalue()


def frame_world(ax: Axes, size: Array, labelled: bool = True) -> None:
    """Sets the axes to the world's size, with y going down as in the viewer."""
    ax.set(xlim=(0, size[0]), ylim=(size[1], 0), aspect="equal")
    if labelled:
        ax.set(xlabel="x (pixels)", ylabel="y (pixels)")
    else:
        ax.set(xticks=[], yticks=[])
    ax.spines[:].set_visible(True)


def world_height(size: Array) -> float:
    """Inches for a panel that shows a whole world."""
    return min(max(4.1 * float(size[1] / size[0]), 1.5), 6) + 1.1


def draw_mean_and_range(ax: Axes, rows: pd.DataFrame, column: str, **look: Any) -> None:
    """A column against the generation: a line for the mean over islands, and a band for their range."""
    over = rows.groupby("generation")[column].agg(["mean", "min", "max"])
    ax.plot(over.index, over["mean"], **look)
    ax.fill_between(over.index, over["min"], over["max"], color=look["color"], alpha=0.18, linewidth=0)


def curves(rows: pd.DataFrame, columns: Mapping[str, str], label: str, caption: str) -> CaptionedFigure:
    """A panel for each kind, with the mean and range of each column. `columns` gives their labels."""
    figure, kinds = by_kind(rows)
    for ax, own in kinds:
        for n, (column, name) in enumerate(columns.items()):
            marker = "o" if own["generation"].nunique() < 15 else ""
            draw_mean_and_range(ax, own, column, label=name, marker=marker, **style(n))
        ax.set(xlabel="generation", ylabel=label)
        ax.update_datalim([(rows["generation"].max(), 0)], updatey=False)  # a line that ends early shows so
        ax.autoscale_view()
        whole_ticks(ax.xaxis)
    if len(columns) > 1:
        legend_of_all(figure)
    has_gaps = bool(rows[list(columns)].isna().any(axis=None))
    return captioned(
        figure, caption, islands_caption(rows), "A kind has no value where it has died out." * has_gaps
    )
