"""Means over seeds with their intervals, and the seeds themselves beside them."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb

HEAD_COUNTS = ("count", "alive", "born", "species")  # the columns that are 0, not undefined, for a dead kind
KEYS = ["kind", "treatment", "generation"]


def by_seed(rows: pd.DataFrame, column: str) -> pd.Series:
    """Each run's mean over its islands, by kind, treatment, generation and seed."""
    runs = rows.groupby([*KEYS, "seed"], observed=True)[column].mean()
    if column not in HEAD_COUNTS:
        return runs
    courses = runs.unstack("generation").sort_index(axis=1)
    filled = courses.mask(courses.ffill(axis=1).eq(0) & courses.isna(), 0).stack().dropna()
    return filled.reorder_levels([*KEYS, "seed"])


def intervals(rows: pd.DataFrame, column: str) -> pd.DataFrame:
    """The mean over seeds and its 95% t interval, by kind, treatment and generation.

    A run's islands are averaged first: they exchange migrants, so only seeds are independent. A mean is
    over the seeds in which the kind still lives, but a run that ended with none left goes on counting as 0.
    """
    from scipy.special import stdtrit  # slow to import, and few figures need it

    over = by_seed(rows, column).groupby(KEYS, observed=True).agg(["count", "mean", "sem"])
    over = over.rename(columns={"count": "seeds"})
    half = over.pop("sem") * stdtrit(over["seeds"] - 1, 0.975)
    return over.assign(low=over["mean"] - half, high=over["mean"] + half).sort_index().reset_index()


def draw_seeds(ax: Axes, x: Any, y: Any, colour: str) -> None:
    """A small, pale dot for each seed."""
    pale = 0.45 + 0.55 * np.array(to_rgb(colour))
    ax.scatter(x, y, 9, color=pale, linewidths=0, zorder=1.8, clip_on=False, gid="seeds")


def seeds_caption(over: pd.DataFrame) -> str:
    """`over` is what `intervals` gave."""
    counted = over["seeds"].clip(lower=1)
    seeds = " to ".join(dict.fromkeys(map(str, (counted.min(), counted.max()))))
    if seeds == "1":
        return "There is one seed, and so no interval."
    return f"Means of {seeds} seeds are shown with 95% t intervals, and each small dot is one seed."
