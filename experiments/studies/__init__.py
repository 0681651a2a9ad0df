"""What the studies share. A study is a module here, whose `run(study)` prints tables and returns a figure."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
import pandas as pd
import skerry
from lab import ROOT, Lab, reach
from matplotlib.axes import Axes
from skerry.figures.drawing import COLOURS, style

FORMS = "tiny", "quick", "full"
T = TypeVar("T")


@dataclass
class Study(Lab):
    form: str
    first_seed: int

    def size(self, tiny: T, quick: T, full: T) -> T:
        """The value for this form. An interval needs two seeds, even in the tiny one."""
        return (tiny, quick, full)[FORMS.index(self.form)]

    def seeds(self, quick: int, full: int) -> list[int]:
        return list(range(self.first_seed, self.first_seed + self.size(2, quick, full)))

    def solve(self, task: str, seeds: list[int], **settings: object) -> pd.DataFrame:
        """A row for each seed, of a file in configs/tasks."""
        sets = [f"{key}={json.dumps(value)}" for key, value in settings.items()]
        words = [f"--set={one}" for one in (f"seed={seeds[0]}", f"runs={len(seeds)}", *sets)]
        return self.table(
            "+".join([task, *sets]), "solve", ROOT / "configs" / "tasks" / f"{task}.json", *words
        )


def measured(runs: pd.DataFrame, measure: Callable[[skerry.Run], pd.Series]) -> dict[str, pd.DataFrame]:
    """For each treatment of a sweep, a table whose rows are what `measure` gives for each seed."""
    return {
        name: pd.DataFrame([measure(skerry.open_run(folder)) for folder in own.folder], own.seed)
        for name, own in runs.groupby("treatment", sort=False)
    }


def dots(ax: Axes, label: str, ours: Mapping[str, Any], paper: Mapping[str, float] | None = None) -> None:
    """For each treatment: its runs, their mean with its 95% interval, and any value that the paper gives."""
    marks = {}
    for x, (name, values) in enumerate(ours.items()):
        across = x + np.linspace(-0.25, -0.1, len(values))
        (marks["a run"],) = ax.plot(across, values, ".", color=COLOURS[0], alpha=0.4)
        marks["mean, 95% interval"] = ax.errorbar(
            x, np.mean(values), reach(values), fmt="o", color=COLOURS[0], capsize=4
        )
        if paper and name in paper:
            (marks["the paper"],) = ax.plot(x + 0.18, paper[name], "D", color=COLOURS[1])
    ax.set_xticks(range(len(ours)), list(ours))
    ax.set(xlim=(-0.5, len(ours) - 0.5), ylabel=label)
    ax.legend(marks.values(), marks, fontsize="small")


def curves(ax: Axes, label: str, ours: Mapping[str, pd.DataFrame]) -> None:
    """Each treatment's mean and interval. Its table has a row a run, and a column a generation."""
    for n, (name, runs) in enumerate(ours.items()):
        mean, half = runs.mean(), runs.apply(reach)
        ax.plot(mean.index, mean, label=name, **style(n))
        ax.fill_between(mean.index, mean - half, mean + half, color=COLOURS[n], alpha=0.18, linewidth=0)
    ax.set(xlabel="generation", ylabel=label)
    ax.legend(frameon=False, fontsize="small")


def last_fifth(runs: pd.DataFrame) -> pd.Series:
    """Each run's mean over the last fifth of such a table's generations."""
    return runs.iloc[:, len(runs.columns) * 4 // 5 :].mean(axis="columns")
