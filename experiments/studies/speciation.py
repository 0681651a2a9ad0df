"""Does mate choice split one population in two on two foods?"""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import skerry
from lab import ROOT, interval
from matplotlib.figure import Figure
from skerry.figures.drawing import panels

from . import Study, dots

CONFIG = ROOT / "configs" / "studies" / "speciation.json"
BINS, LOOKS = 32, 60
# A population has split if each outer third of the beak's range holds EACH_SIDE, and the middle less than
# MIDDLE.
EACH_SIDE, MIDDLE = 0.2, 0.05


def treatments() -> dict[str, dict[str, Any]]:
    (beak,) = skerry.Simulation(CONFIG).kind_settings("finch")["traits"]
    tolerance = {
        "name": "tolerance",
        "least": 0,
        "most": 1,
        "initial": 1,
        "step": 12,
        "sets": "mate_tolerance",
    }
    middling = {f"kinds.finch.diet.{n}.reach": effect["values"][1] for n, effect in enumerate(beak["sets"])}
    return {
        "choice": {},
        "random mating": {"kinds.finch.mate_tolerance": 1},
        "choice, one food": {"kinds.seed.count": 600, "kinds.nut.count": 0},
        "choice, neutral beak": {"kinds.finch.traits": [beak | {"sets": []}], **middling},
        "choice may evolve": {"kinds.finch.traits": [beak, tolerance], "kinds.finch.mate_tolerance": 0},
    }


def history(path: Path, seed: int, settings: dict[str, Any]) -> pd.DataFrame:
    """A row for each look at the living: their counts by beak, by its thirds, and their mean tolerance."""
    if not path.exists():
        looks = []
        with skerry.Simulation(CONFIG, seed=seed, settings=settings) as sim:
            stated = sim.kind_settings("finch").get("mate_tolerance")
            while not sim.finished:
                sim.run(max(settings["max_generations"] // LOOKS, 1), progress=False)
                living = pd.DataFrame(sim.world(0).state("finch")).query("alive == 1")
                counts, thirds = (np.histogram(living["traits.beak"], n, (0, 1))[0] for n in (BINS, 3))
                looks.append(
                    {"tick": sim.generation * sim.config["generation_ticks"]}
                    | {"tolerance": living["traits.tolerance"].mean() if stated is None else stated}
                    | dict(zip(("low", "middle", "high"), thirds / max(len(living), 1), strict=True))
                    | {f"bin {n}": count for n, count in enumerate(counts)}
                )
        pd.DataFrame(looks).to_csv(path, index=False)
    return pd.read_csv(path)


def run(study: Study) -> Figure:
    hastened = {"max_generations": 60, "kinds.finch.traits.0.step": 30}
    size, seeds = (
        study.size(hastened, {"max_generations": 300}, {"max_generations": 300}),
        study.seeds(5, 5, 20),
    )
    ours = {
        name: [history(study.folder / f"{name}-{seed}.csv", seed, settings | size) for seed in seeds]
        for name, settings in list(treatments().items())[: study.size(2, None, None)]
    }
    ends = {name: pd.DataFrame([one.iloc[-1] for one in runs]) for name, runs in ours.items()}
    lesser = {name: np.minimum(end.low, end.high) for name, end in ends.items()}
    is_split = {name: (lesser[name] >= EACH_SIDE) & (end.middle < MIDDLE) for name, end in ends.items()}
    rows = [
        [
            name.capitalize(),
            f"{is_split[name].sum()} of {len(end)}",
            interval(lesser[name], 2),
            interval(end.middle, 2),
            interval(end.tolerance, 2),
            interval(end.filter(like="bin").sum(axis="columns"), 0),
        ]
        for name, end in ends.items()
    ]
    study.expect(
        "Choice splits the finches more than random mating", lesser["choice"], lesser["random mating"]
    )
    study.publish(
        "At the end",
        ["Treatment", "Split", "Lesser outer third", "Middle third", "Tolerance", "Finches"],
        rows,
    )

    figure, axes = panels([*(name.capitalize() for name in ours), "All seeds"], 3)
    shown = int(np.argmax(is_split["choice"]))  # the first seed that splits
    for ax, runs in zip(axes, ours.values(), strict=False):
        counts, extent = runs[shown].filter(like="bin").T, (0, runs[shown].tick.iloc[-1] / 1000, 0, 1)
        ax.imshow(counts, cmap="Greys", vmax=100, origin="lower", aspect="auto", extent=extent)
        ax.set(xlabel="thousands of ticks", ylabel="beak")
    dots(axes[-1], "share in the lesser outer third", lesser)
    labels = ["choice", "random", "one food", "neutral", "may evolve"]
    axes[-1].set_xticks(range(len(ours)), labels[: len(ours)], rotation=30)
    return figure
