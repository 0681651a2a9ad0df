"""Does confusing a predator make prey swarm? After Olson, Hintze, Dyer, Knoester and Adami (2013)."""

import pandas as pd
import skerry
from lab import change, interval
from matplotlib.figure import Figure
from skerry.figures.drawing import panels

from . import Study, curves, dots, last_fifth, measured

PAPER = {"control": 0.69, "60": 0.69, "120": 6.4, "180": 12.5, "360": 16.1}
EVERY = 100  # ticks
# The tiny form: a quarter of the world, where all move twice as fast and the predator reaches further.
SMALL = {
    "grid_width": 256,
    "grid_height": 256,
    "kinds.predator.population": 16,
    "kinds.predator.speed": 6,
    "kinds.predator.acceleration": 6,
    "kinds.predator.turn": 12,
    "kinds.predator.diet.0.reach": 12,
    "kinds.prey.count": 12,
    "kinds.prey.team": 12,
    "kinds.prey.population": 16,
    "kinds.prey.speed": 2,
    "kinds.prey.acceleration": 2,
    "kinds.prey.turn": 16,
}


def density(run: skerry.Run) -> pd.Series:
    """By generation, the other living prey within 30 pixels of a living prey."""
    rows = run.behaviour(run.span, kinds="prey", measures="density", radius=30, every=EVERY)
    return rows.set_index("generation").density


def run(study: Study) -> Figure:
    views = {
        str(angle): {"kinds.predator.senses.0.angle": angle, "kinds.predator.diet.0.angle": angle}
        for angle in study.size([180], [180], [60, 120, 180, 360])
    }
    runs = study.sweep_of(
        "runs",
        "swarm",
        islands=1,
        seeds=study.seeds(8, 3, 10),
        treatments={"control": {"kinds.predator.diet.0.confusion_range": 0}, **views},
        set={
            "generation_ticks": study.size(400, 1000, 2000),
            "max_generations": study.size(60, 70, 80),
            "tick_log_enabled": True,
            "tick_log_interval": EVERY,
            **study.size(SMALL, {}, {}),
        },
    )
    ours = measured(runs, density)
    last = {name: last_fifth(table) for name, table in ours.items()}
    rows = [
        [
            f"{name}°" if name in views else "Control, 180°",
            interval(own, 2),
            change(own - last["control"], 2, len(views)) if name in views else "",
        ]
        + [f"{sum(own >= 5)} of {len(own)}", PAPER[name]]
        for name, own in last.items()
    ]
    study.expect("Prey are denser where they confuse the predator", last["180"], last["control"])
    study.publish(
        "Density", ["Predator's view", "Density", "Less the control", "Runs that reach 5", "Paper"], rows
    )

    figure, (left, right) = panels(["A view of 180°", "In the end"])
    curves(left, "other prey within 30 pixels", {"confusion": ours["180"], "control": ours["control"]})
    dots(right, "", last, PAPER)
    right.set_xlabel("the confused predator's view, in degrees")
    return figure
