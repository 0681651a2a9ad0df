"""Do lights help kin, and only kin, to feed? After Floreano, Mitri, Magnenat and Keller (2007)."""

import pandas as pd
import skerry
from lab import change, interval, show
from matplotlib.figure import Figure
from skerry.figures.drawing import panels

from . import Study, curves, dots, last_fifth, measured

DARK = {"kinds.robot.senses.1.range": 1e-3}  # the same brain, which never sees a light
TEAMS = {"clones": {}, "unrelated": {"kinds.robot.team": 1, "kinds.robot.population": 500}}
PAPER = {"clones": "more", "unrelated": "less"}


def take(run: skerry.Run) -> pd.Series:
    return run.table("generations").set_index("generation").mean_fitness


def run(study: Study) -> Figure:
    treatments = {
        f"{team}_{light}": own | seen
        for team, own in TEAMS.items()
        for light, seen in (("dark", DARK), ("lit", {}))
    }
    runs = study.sweep_of(
        "runs",
        "studies/signals",
        islands=1,
        seeds=study.seeds(5, 20),
        treatments=treatments,
        set={"max_generations": study.size(2, 150, 300), "log_interval": 100},
    )
    ours = measured(runs, take)
    last = {name: last_fifth(table) for name, table in ours.items()}
    gains = {team: last[f"{team}_lit"] - last[f"{team}_dark"] for team in TEAMS}
    rows = [
        [team, interval(last[f"{team}_dark"], 1), interval(last[f"{team}_lit"], 1)]
        + [change(gain, 1, len(gains)), PAPER[team]]
        for team, gain in gains.items()
    ]
    show("A robot's take", ["Team", "Without lights", "With", "Gain", "Paper"], rows)

    figure, (*axes, right) = panels(["Clones", "Unrelated", "What lights add"], 3)
    for ax, team in zip(axes, TEAMS, strict=True):
        curves(ax, "food less poison", {"lights": ours[f"{team}_lit"], "none": ours[f"{team}_dark"]})
    axes[1].sharey(axes[0])
    dots(right, "", {f"{team}\n(paper: {PAPER[team]})": gain for team, gain in gains.items()})
    right.axhline(0, color="grey", linewidth=0.8)
    return figure
