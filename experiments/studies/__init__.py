"""What the studies share. A study is a module here, whose `run(study)` returns a figure.

On the way it gives its tables to `study.publish`, and the effects that it should show to `study.expect`.
"""

import difflib
import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np
import pandas as pd
import skerry
from lab import ROOT, Lab, markdown_row, published, reach, show
from matplotlib.axes import Axes
from skerry.figures.drawing import COLOURS, style

FORMS = "tiny", "quick", "full"
T = TypeVar("T")


@dataclass
class Study(Lab):
    form: str
    first_seed: int
    effects: dict[str, bool] = field(default_factory=dict)  # whether each was shown, by a line about it
    tables: dict[tuple[object, ...], list[str]] = field(default_factory=dict)  # rows of Markdown, by header

    def expect(self, claim: str, greater: Any, lesser: Any = 0) -> None:
        """The claim is shown if the 95% interval of `greater - lesser` lies above 0.

        Each is a number, or has a value for each seed. Two Series are paired by their index.
        """
        differences = pd.Series(greater - lesser, dtype=float).dropna()
        if len(differences) < 2:
            self.effects[f"{claim}: fewer than two runs have a value"] = False
            return
        mean, half = differences.mean(), reach(differences)
        self.effects[f"{claim}: {mean:+.4g} ± {half:.4g}"] = bool(mean > half)

    def publish(self, title: str, header: Sequence[object], rows: Iterable[Sequence[object]]) -> None:
        """Prints a table that the manual has, under the same header, as the full form gives it."""
        rows = list(rows)
        show(title, header, rows)
        self.tables[tuple(header)] = [markdown_row(row) for row in rows]

    def departures(self) -> list[str]:
        """The rows that only the manual has (-), and those that only this study's tables have (+)."""
        return [
            line
            for header, rows in self.tables.items()
            for line in difflib.ndiff(published(header), rows)
            if line[0] in "+-"
        ]

    def size(self, tiny: T, quick: T, full: T) -> T:
        """The value for this form."""
        return (tiny, quick, full)[FORMS.index(self.form)]

    def seeds(self, tiny: int, quick: int, full: int) -> list[int]:
        return list(range(self.first_seed, self.first_seed + self.size(tiny, quick, full)))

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
