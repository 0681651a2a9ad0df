"""Do lights help kin, and only kin, to feed? After Floreano, Mitri, Magnenat and Keller (2007)."""

import pandas as pd
import skerry
from lab import change, interval
from matplotlib.figure import Figure
from skerry.figures.drawing import panels

from . import Study, curves, dots, last_fifth, measured

DARK = {"kinds.robot.senses.1.range": 1e-3}  # the same brain, which never sees a light
PAPER = {"clones": "More", "unrelated": "Less"}
# The tiny form: lights tell where the food is, since robots see it only from nearby. There is no poison.
SMALL = {
    "grid_width": 220,
    "grid_height": 220,
    "vision_range": 45,
    "weight_mutation_chance": 0.15,
    "weight_mutation_power": 1.5,
    "weight_replace_rate": 0,
    "kinds.poison.count": 0,
    "kinds.robot.population": 20,
    "kinds.robot.solid": False,
    "kinds.robot.senses.1.range": 160,
}


def take(run: skerry.Run) -> pd.Series:
    return run.table("generations").set_index("generation").mean_fitness


def run(study: Study) -> Figure:
    genomes = study.size(200, 500, 500)  # of the unrelated, who play as many worlds as the clones
    teams = {"clones": {}, "unrelated": {"kinds.robot.team": 1, "kinds.robot.population": genomes}}
    treatments = {
        f"{team}_{light}": own | seen
        for team, own in teams.items()
        for light, seen in (("dark", DARK), ("lit", {}))
    }
    runs = study.sweep_of(
        "runs",
        "studies/signals",
        islands=1,
        seeds=study.seeds(7, 5, 20),
        treatments=treatments,
        set={"max_generations": study.size(100, 150, 300), "log_interval": 100, **study.size(SMALL, {}, {})},
    )
    ours = measured(runs, take)
    last = {name: last_fifth(table) for name, table in ours.items()}
    gains = {team: last[f"{team}_lit"] - last[f"{team}_dark"] for team in teams}
    rows = [
        [team.capitalize(), interval(last[f"{team}_dark"], 1), interval(last[f"{team}_lit"], 1)]
        + [change(gain, 1, len(gains)), PAPER[team]]
        for team, gain in gains.items()
    ]
    study.expect("Lights help clones", gains["clones"])
    study.expect("Lights help clones more than they help the unrelated", gains["clones"], gains["unrelated"])
    study.publish("A robot's take", ["Team", "Without lights", "With", "Gain", "Paper"], rows)

    figure, (*axes, right) = panels(["Clones", "Unrelated", "What lights add"], 3)
    for ax, team in zip(axes, teams, strict=True):
        curves(ax, "food less poison", {"lights": ours[f"{team}_lit"], "none": ours[f"{team}_dark"]})
    axes[1].sharey(axes[0])
    dots(right, "", {f"{team}\n(paper: {PAPER[team].lower()})": gain for team, gain in gains.items()})
    right.axhline(0, color="grey", linewidth=0.8)
    return figure
