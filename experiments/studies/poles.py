"""Can memory stand in for the velocities of two poles? After Stanley and Miikkulainen (2002), section 4.3."""

import json

from lab import ROOT, interval, show
from matplotlib.figure import Figure
from skerry.figures.drawing import panels

from . import Study, dots

TASK, PAPER = "double-pole-no-velocity", 33_184
TREATMENTS = {
    "no memory": (TASK, False),
    "the paper's settings": (f"{TASK}-paper", True),
    "ours": (TASK, True),
}


def run(study: Study) -> Figure:
    budget, ours = study.size(1000, 40_000, 100_000), {}
    for name, (task, recurrent) in TREATMENTS.items():
        population = json.loads((ROOT / "configs" / "tasks" / f"{task}.json").read_text())["population"]
        seeds = study.seeds(10, 100 if name == "ours" else 20)
        ours[name] = study.solve(task, seeds, recurrent=recurrent, max_generations=budget // population)
    rows = [
        [
            name,
            f"{own.solved.sum()} of {len(own)}",
            interval(own.evaluations, 0),
            f"{own.evaluations.median():,.0f}",
        ]
        + [f"{own.starts[own.solved == 1].mean():.0f}" if own.solved.any() else ""]
        for name, own in ours.items()
    ]
    show(f"Within {budget:,}", ["Networks", "Solved", "Evaluations", "Median", "Starts of 625"], rows)

    figure, (ax,) = panels([f"Two poles without velocities; runs are cut off at {budget:,}"])
    spent = {name: own.evaluations for name, own in ours.items()}
    dots(ax, "evaluations", spent, {name: PAPER for name, (_, recurrent) in TREATMENTS.items() if recurrent})
    ax.set_yscale("log")
    return figure
