"""The figure of a sweep. It has a column of panels for each kind, and a table of treatments to their left."""

import re
import textwrap
from collections.abc import Mapping
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from ..record.tables import check_among
from ..sweep import summaries
from .drawing import COLOURS, blank, captioned, literal, need, style, whole_ticks
from .saving import CaptionedFigure
from .seeds import by_seed, draw_seeds, intervals, seeds_caption

LINES_IN_A_PANEL, MOST_COURSE_ROWS = 4, 4
LONGEST_CELL, SHORTEST_HEADING = 30, 10  # letters in a line of the table
LETTER, LINE, SAMPLE, PANEL_WIDTH, COURSE_HEIGHT = 0.075, 0.15, 0.45, 3.3, 2.0  # inches


def _table_of(treatments: list[str]) -> pd.DataFrame:
    """A row for each treatment, and a column for each part of a name such as `polar+mutation_rate=0.1`."""
    parts = [[part.rpartition("=") for part in re.split(r"\+(?=[^+=]+=)", name)] for name in treatments]
    table = pd.DataFrame([{key: value for key, _, value in own} for own in parts], treatments)
    if table.isna().any(axis=None) or table.duplicated().any():
        table = pd.DataFrame({"": treatments}, treatments)
    return table.apply(lambda cells: cells.map(lambda cell: textwrap.fill(cell, LONGEST_CELL)))


def _course_groups(table: pd.DataFrame) -> list[list[str]]:
    """The treatments that share each panel over time. A grid is split by its first settings."""
    groups = [list(table.index)]
    for split in range(1, len(table.columns)):
        finer = [
            list(own.index) for _, own in table.groupby(table.iloc[:, :split].agg(tuple, axis=1), sort=False)
        ]
        if len(groups[0]) > LINES_IN_A_PANEL and len(finer) <= MOST_COURSE_ROWS:
            groups = finer
    return groups if max(map(len, groups)) <= len(COLOURS) else []  # more lines cannot be told apart


def _heading(setting: str) -> str:
    """Breaks a long key after its dots, underscores and spaces."""
    lines = [""]
    for word in re.findall(r"[^._ ]+[._ ]*", setting.removeprefix("kinds.")):
        if lines[-1] and len(lines[-1] + word) > SHORTEST_HEADING:
            lines.append("")
        lines[-1] += word
    return "\n".join(lines)


def _column_widths(table: pd.DataFrame) -> list[float]:
    texts = ["\n".join([_heading(setting), *cells]) for setting, cells in table.items()]
    return [LETTER * (max(map(len, text.split("\n"))) + 2) for text in texts]


def _draw_table(ax: Axes, table: pd.DataFrame, widths: list[float], room: float, is_legend: bool) -> None:
    """Row n lies at y = n, and the axes have `room` for so many rows."""
    ax.set(xlim=(0, sum(widths) + SAMPLE), ylim=(room - 0.5, -0.5))
    ax.set_axis_off()
    for left, (setting, cells) in zip(np.cumsum([0, *widths]), table.items(), strict=False):
        ax.text(left, -0.5, literal(_heading(setting)), va="bottom", fontsize="small", style="italic")
        for n, cell in enumerate(cells):
            ax.text(left, n, literal(cell), va="center", fontsize="small")
    for n in range(len(table) * is_legend):
        ax.plot([sum(widths), sum(widths) + SAMPLE], [n, n], **style(n))


def _draw_course(ax: Axes, over: pd.DataFrame, treatments: list[str]) -> None:
    for n, treatment in enumerate(treatments):
        own = over[over["treatment"] == treatment]
        ax.plot(
            own["generation"], own["mean"], label=literal(treatment), marker="o" * (len(own) == 1), **style(n)
        )
        ax.fill_between(own["generation"], own["low"], own["high"], color=COLOURS[n], alpha=0.15, lw=0)
    whole_ticks(ax.xaxis)


def _draw_ends(ax: Axes, over: pd.DataFrame, seeds: pd.DataFrame, colours: dict[str, str]) -> None:
    for n, (treatment, colour) in enumerate(colours.items()):
        own = over[over["treatment"] == treatment]
        if own.empty or not (last := own.iloc[-1])["seeds"]:
            said = "" if own.empty else "died out"
            ax.text(0.5, n, said, transform=ax.get_yaxis_transform(), ha="center", va="center")
            continue
        reach = None if np.isnan(last["high"]) else last["high"] - last["mean"]
        ax.errorbar(last["mean"], n, xerr=reach, fmt="o", color=colour, capsize=3, markersize=5)
        values = seeds["value"][
            (seeds["treatment"] == treatment) & (seeds["generation"] == last["generation"])
        ].dropna()
        draw_seeds(ax, values, n + np.linspace(0.22, 0.4, len(values)), colour)
    ax.set_yticks(range(len(colours)), [""] * len(colours))
    ax.set_ylim(len(colours) - 0.4, -0.5)
    ax.grid(axis="y", color="#EEEEEE")
    ax.set_axisbelow(True)
    ax.locator_params("x", nbins=5)


def sweep(
    source: pd.DataFrame | str | PathLike[str],
    column: str | None = None,
    names: Mapping[str, str] | None = None,
    **choice: Any,
) -> CaptionedFigure:
    """A column of a sweep's runs, over time and in each treatment's last generation.

    By default that is `mean_fitness`, or `alive` where the world persists. It may also be `trait_NAME` or a
    declared measure. `names` gives other words to print for the column, a kind, a setting or a treatment. The
    heading of the treatments' names is `treatment`.
    """
    rows = source if isinstance(source, pd.DataFrame) else summaries(source, column, **choice)
    column = column or ("alive" if rows.attrs.get("persists") and "alive" in rows else "mean_fitness")
    check_among(column, list(rows.select_dtypes("number")), "column of numbers")
    rows = need(rows, "no such generation has been written")
    over, seeds = intervals(rows, column), by_seed(rows, column).rename("value").reset_index()
    for each in over, seeds:
        each["treatment"] = each["treatment"].astype(str)
    kinds, table = list(over["kind"].unique()), _table_of(list(over["treatment"].unique()))
    names = {column: column.replace("_", " "), **(names or {})}
    table = table.replace(names).rename(columns={"": names.get("treatment", ""), **names})
    groups, widths, label = _course_groups(table), _column_widths(table), literal(names[column])
    colours = dict.fromkeys(table.index, COLOURS[0]) | {
        name: COLOURS[n] for group in groups for n, name in enumerate(group)
    }

    row_height = 0.1 + LINE * (1 + max(cell.count("\n") for cell in table.to_numpy().flat))
    course_height = max([COURSE_HEIGHT, *(row_height * len(group) for group in groups)])
    heights = [course_height] * len(groups) + [max(row_height * len(table), 0.9)]
    across = [sum(widths) + SAMPLE] + [PANEL_WIDTH] * len(kinds)
    figure = blank(sum(across) + 0.7 * len(kinds) + 0.3, sum(heights) + 0.8 * len(heights))
    grid = figure.add_gridspec(len(heights), len(across), width_ratios=across, height_ratios=heights)
    for place, kind in enumerate(kinds, 1):
        own, first = over[over["kind"] == kind], None
        for row, group in enumerate(groups):
            ax = figure.add_subplot(grid[row, place], sharey=first, xlabel="generation", ylabel=label)
            _draw_course(ax, own, group)
            first = first or ax
        end = figure.add_subplot(grid[-1, place], xlabel=f"{label}, last generation")
        _draw_ends(end, own, seeds[seeds["kind"] == kind], colours)
        (first or end).set_title(literal(names.get(kind, kind)))
    for ax in figure.axes:
        ax.spines[["top", "right"]].set_visible(False)
    for row, group in enumerate(groups):
        _draw_table(
            figure.add_subplot(grid[row, 0]), table.loc[group], widths, course_height / row_height, True
        )
    _draw_table(figure.add_subplot(grid[-1, 0]), table, widths, len(table) + 0.1, False)
    when = "over time (above) and in its last generation (below)" if groups else "in its last generation"
    return captioned(
        figure,
        f"Each treatment's {names[column]}, {when}.",
        "It is the mean over the lives that ended in a generation."
        * (column in rows.attrs.get("measures", ())),
        "The islands of a run are averaged first.",
        seeds_caption(over),
    )
