"""Do islands keep predators alive? After Huffaker (1958)."""

import json
from typing import Any

import numpy as np
import pandas as pd
import skerry
from lab import ROOT, interval
from matplotlib.figure import Figure
from skerry.figures.drawing import panels, style

from . import Study

CONFIG = ROOT / "configs" / "studies" / "patches.json"
RATES = 0, 0.001, 0.01, 0.1, 0.5
NUMBERS = 1, 4, 16, 64, 256
ONE_WORLD = "One world"


def settings_of(treatment: float | str, patches: int) -> dict[str, Any]:
    if treatment != ONE_WORLD:
        return {"islands": patches, "migration.rate": treatment}
    patch = skerry.Simulation(CONFIG).config
    sides = {side: patch[side] * patches**0.5 for side in ("grid_width", "grid_height")}
    counts = {
        f"kinds.{kind['name']}.{key}": kind[key] * patches
        for kind in patch["kinds"]
        for key in ("count", "max_count")
        if kind.get(key)
    }
    return {"islands": 1, **sides, **counts}


def fate(seed: int, settings: dict[str, Any]) -> dict[str, float]:
    """Runs until the lynx are gone. The synchrony is the mean correlation between two patches' hares."""
    with skerry.Simulation(CONFIG, seed=seed, settings=settings) as sim:
        while not sim.finished:
            sim.run(min(20, settings["max_generations"] - sim.generation), progress=False)
            if not sim.table("generations", sim.generation - 1, kinds="lynx").alive.any():
                break
        alive = sim.generations.pivot(index="generation", columns=["kind", "island"], values="alive")
        hunted = alive[alive.lynx.sum(axis="columns") > 0]
        pairs = hunted.hare.corr().to_numpy()[np.triu_indices(settings["islands"], 1)]
        pairs = pairs[np.isfinite(pairs)]
        return {
            "ticks": len(hunted) * sim.config["generation_ticks"],
            "lasts": len(hunted) == settings["max_generations"],
            "synchrony": pairs.mean() if len(pairs) else np.nan,
        }


def fates(study: Study, treatment: float | str, patches: int) -> pd.DataFrame:
    path = study.folder / f"{treatment}-{patches}.json"
    if not path.exists():
        settings = settings_of(treatment, patches) | {"max_generations": study.size(300, 400, 400)}
        path.write_text(json.dumps([fate(seed, settings) for seed in study.seeds(5, 5, 10)]))
    return pd.DataFrame(json.loads(path.read_text()))


def cell(runs: pd.DataFrame) -> str:
    return f"{runs.ticks.median():,.0f} ({runs.lasts.sum()})"


def run(study: Study) -> Figure:
    numbers = study.size((1, 16), NUMBERS[:3], NUMBERS)
    rates = study.size((0, 0.01, 0.5), RATES, RATES)
    treatments = (*rates, *study.size((), (ONE_WORLD,), (ONE_WORLD,)))
    ours = {(how, n): fates(study, how if n > 1 else 0, n) for how in treatments for n in numbers}
    best = ours[0.01, 16].ticks
    study.expect("Lynx last longer on 16 linked islands than on one", best, ours[0, 1].ticks)
    study.expect("Lynx last longer with a little dispersal than with none", best, ours[0, 16].ticks)
    study.expect("Lynx last longer with a little dispersal than with much", best, ours[0.5, 16].ticks)
    rows = [
        [
            how,
            *(cell(ours[how, n]) if n in numbers and (n > 1 or how == 0) else "" for n in NUMBERS),
            interval(ours[how, 16].synchrony, 2) if how in rates else "",
        ]
        for how in treatments
    ]
    study.publish(
        "Median ticks that lynx last (runs in which they last throughout)",
        ["Chance of leaving", "1 island", *NUMBERS[1:], "Synchrony"],
        rows,
    )

    figure, (left, right) = panels(["By the number of patches", "By the rate, on 16 patches"], 2)
    for n, how in enumerate(treatments):
        medians = [ours[how, patches].ticks.median() for patches in numbers]
        left.plot(
            numbers, medians, marker="o", label=f"rate {how}" if how in rates else "one world", **style(n)
        )
    left.set(xscale="log", xlabel="patches", ylabel="median ticks that lynx last")
    left.set_xticks(numbers, map(str, numbers), minor=False)
    left.minorticks_off()
    left.legend(frameon=False, fontsize="small")
    for x, rate in enumerate(rates):
        ticks = ours[rate, 16].ticks
        right.plot(x + np.linspace(-0.2, 0.2, len(ticks)), ticks, ".", color=style(x)["color"])
    right.set_xticks(range(len(rates)), map(str, rates))
    right.set(xlabel="chance of leaving, each 25 ticks", ylabel="ticks that lynx last, in each run")
    return figure
