"""Can memory stand in for the velocities of two poles? After Stanley and Miikkulainen (2002), section 4.3."""

import json

import pandas as pd
from lab import ROOT, interval
from matplotlib.figure import Figure
from skerry.figures.drawing import panels

from . import Study, dots

TASK, PAPER = "double-pole-no-velocity", 33_184
TREATMENTS = {
    "Our settings": (TASK, True),
    "Ours, without memory": (TASK, False),
    "The paper's settings": (f"{TASK}-paper", True),
}


def cells(runs: pd.DataFrame) -> list[str]:
    """A run that is cut off counts with the evaluations that it had, so the mean is then a lower bound."""
    solved = f"{runs.solved.sum()} of {len(runs)}"
    if not runs.solved.any():
        return [solved, "", "", ""]
    mean = "At least " * (not runs.solved.all()) + interval(runs.evaluations, 0)
    return [solved, mean, f"{runs.evaluations.median():,.0f}", f"{runs.starts[runs.solved == 1].mean():.0f}"]


def run(study: Study) -> Figure:
    budget, ours = study.size(10_000, 40_000, 100_000), {}
    for name, (task, recurrent) in list(TREATMENTS.items())[: study.size(2, 3, 3)]:
        population = json.loads((ROOT / "configs" / "tasks" / f"{task}.json").read_text())["population"]
        seeds = study.seeds(8, 10, 100 if name == "Our settings" else 20)
        ours[name] = study.solve(task, seeds, recurrent=recurrent, max_generations=budget // population)
    study.expect(
        "More runs are solved with memory", ours["Our settings"].solved, ours["Ours, without memory"].solved
    )
    header = ["Networks", "Solved", "Evaluations", "Median", "Starts of 625"]
    study.publish(
        f"Within {budget:,} evaluations", header, [[name, *cells(own)] for name, own in ours.items()]
    )

    figure, (ax,) = panels(["Two poles without velocities"])
    spent = {name: own.evaluations for name, own in ours.items()}
    dots(ax, "evaluations", spent, {name: PAPER for name, (_, recurrent) in TREATMENTS.items() if recurrent})
    ax.set_yscale("log")
    return figure
