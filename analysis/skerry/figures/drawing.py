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

COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#999999"]
DASHES = ["-", "--", "-.", ":"]
SCALE = "cividis_r"
BESIDE: dict[str, Any] = {"frameon": False, "loc": "upper left", "bbox_to_anchor": (1, 1)}  # for a legend
PANELS_PER_ROW = 3


def literal(text: object) -> str:
    """Matplotlib would typeset what lies between dollar signs, and hide a label that starts with _."""
    escaped = str(text).replace("$", r"\$")
    return " " + escaped if escaped.startswith("_") else escaped


def style(n: int) -> dict[str, Any]:
    return {"color": COLOURS[n % len(COLOURS)], "linestyle": DASHES[n % len(DASHES)]}


def kind_style(kinds: Mapping[str, Kind], name: str) -> dict[str, Any]:
    """A kind has the colour that it has in the viewer."""
    return style(list(kinds).index(name)) | {"color": kinds[name].colour}


def legend_of_all(figure: Figure) -> None:
    """One legend, beside the top row, for all that the panels label."""
    entries = {
        label: mark for ax in figure.axes for mark, label in zip(*ax.get_legend_handles_labels(), strict=True)
    }
    figure.axes[min(len(figure.axes), PANELS_PER_ROW) - 1].legend(entries.values(), entries, **BESIDE)


def island_or_first(run: Run, island: int | None) -> int:
    """An export or a replay may lack island 0."""
    if island is not None:
        return island
    return int(need(run.table("generations", -1), "no generation has been written")["island"].min())


def whole_ticks(*axes: Any) -> None:
    for axis in axes:
        axis.set_major_locator(MaxNLocator(6, integer=True, min_n_ticks=1, steps=[1, 2, 5, 10]))


def panels(
    titles: Sequence[object], across: int = PANELS_PER_ROW, height: float = 3.4
) -> tuple[Figure, list[Axes]]:
    across = min(len(titles), across)
    down = -(-len(titles) // across)
    figure = Figure(figsize=(max(4.8 * across, 6), height * down), dpi=130, layout="constrained")
    axes = [figure.add_subplot(down, across, n + 1) for n in range(len(titles))]
    for ax, title in zip(axes, titles, strict=True):
        ax.set_title(literal(title))
        ax.spines[["top", "right"]].set_visible(False)
    return figure, axes


def need(rows: pd.DataFrame, what: str) -> pd.DataFrame:
    if rows.empty:
        raise NothingToDraw(what)
    return rows


def by_kind(rows: pd.DataFrame, height: float = 3.4) -> tuple[Figure, Iterator[tuple[Axes, pd.DataFrame]]]:
    groups = dict(list(rows.groupby("kind", observed=True)))
    figure, axes = panels(list(groups), height=height)
    return figure, zip(axes, groups.values(), strict=True)


def note(figure: Figure, text: str) -> Figure:
    """Says under the panels how to read them."""
    figure.supxlabel(literal(text), fontsize="small", color="#444444")
    return figure


def png_of(figure: Figure) -> bytes:
    image = io.BytesIO()
    figure.savefig(image, format="png")
    return image.getvalue()


def frame_world(ax: Axes, size: Array, labelled: bool = True) -> None:
    """As the viewer has it, with y going down."""
    ax.set(xlim=(0, size[0]), ylim=(size[1], 0), aspect="equal")
    if labelled:
        ax.set(xlabel="x (pixels)", ylabel="y (pixels)")
    else:
        ax.set(xticks=[], yticks=[])
    ax.spines[:].set_visible(True)


def world_height(size: Array) -> float:
    """Inches for a panel that shows a whole world."""
    return min(max(4.1 * float(size[1] / size[0]), 1.5), 6) + 1.1


def curves(rows: pd.DataFrame, columns: Mapping[str, str], label: str, remark: str = "") -> Figure:
    """Each column against the generation: the mean over islands, and a band for their range."""
    figure, kinds = by_kind(rows)
    for ax, own in kinds:
        for n, (column, name) in enumerate(columns.items()):
            over = own.groupby("generation")[column].agg(["mean", "min", "max"])
            ax.plot(over.index, over["mean"], label=name, marker="o" if len(over) < 15 else "", **style(n))
            ax.fill_between(over.index, over["min"], over["max"], color=COLOURS[n], alpha=0.18, linewidth=0)
        ax.set(xlabel="generation", ylabel=label)
        ax.update_datalim([(rows["generation"].max(), 0)], updatey=False)  # a line that ends early shows so
        ax.autoscale_view()
        whole_ticks(ax.xaxis)
    if len(columns) > 1:
        legend_of_all(figure)
    islands = rows["island"].nunique()
    notes = [
        f"Lines: means of {islands} islands. Bands: their range." * (islands > 1),
        "Where a kind has died out, it has no value." * bool(rows[list(columns)].isna().any(axis=None)),
        remark,
    ]
    return note(figure, "\n".join(filter(None, notes))) if any(notes) else figure
