#!/usr/bin/env python3
"""Runs the experiments of docs/ecology.md and prints their tables. What is done already is not run again."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from lab import ROOT, Lab, interval, main, read, show

sys.path.insert(0, str(ROOT / "analysis"))
import skerry  # noqa: E402

ECOLOGY, CYCLES = ROOT / "configs" / "ecology.json", ROOT / "configs" / "studies" / "cycles.json"
TILE = 400  # pixels
BANDS = 0, 10, 20, TILE / 2  # pixels from the nearest border
BLIND = {"sense": "constant", "values": [0, 0, 0, 0]}  # in place of `walls`, which a torus lacks
UNWALLED = {"boundary_mode": "wrap", "kinds.predator.senses.5": BLIND, "kinds.prey.senses.5": BLIND}


def resized(config: Path, side: float) -> dict[str, Any]:
    """The settings that make a square world this wide, at the same densities."""
    with skerry.Simulation(config) as sim:
        share = (side / sim.config["grid_width"]) ** 2
        counts = {
            f"kinds.{kind['name']}.{key}": round(kind[key] * share)
            for kind in sim.config["kinds"]
            for key in ("count", "max_count")
            if kind.get(key)
        }
    return {"grid_width": side, "grid_height": side, **counts}


def tenths(lab: Lab) -> pd.DataFrame:
    settings = resized(ECOLOGY, 3600 / 10**0.5)
    return lab.sweep_of("lasting", "ecology", islands=1, seeds=10, treatments={"tenth": settings})


def lasting(lab: Lab) -> None:
    folders = tenths(lab).folder
    counts = [read(run, "generations").pivot(index="generation", columns="kind").alive for run in folders]
    lasted = [run for run in counts if len(run) == 200 and run.iloc[-1].all()]
    row = [
        f"{len(lasted)} of {len(counts)}",
        *(interval([run[kind].iloc[-1] for run in lasted], 0) for kind in (0, 1)),
        *(f"{min(run[kind].min() for run in counts):,.0f}" for kind in (0, 1)),
        *(f"{max(run[kind].max() for run in counts):,.0f}" for kind in (0, 1)),
    ]
    header = [f"{kind}, {when}" for when in ("at the end", "least", "most") for kind in ("Predators", "Prey")]
    show("A tenth of the ecology, after 20,000 ticks", ["Both kinds last", *header], [row])


def rate_and_memory(lab: Lab, config: Path, settings: dict[str, Any]) -> tuple[float, float]:
    """M agent-steps a second and peak gigabytes, of a run with a record on one thread."""
    folder = lab.folder / "timed"
    shutil.rmtree(folder, ignore_errors=True)
    words = [*lab.skerry, "run", str(config), "--quiet", "--seed=1", "--threads=1", f"--output={folder}"]
    words += [f"--set={key}={json.dumps(value)}" for key, value in settings.items()]
    _, status, usage = os.wait4(subprocess.Popen(words).pid, 0)
    if status:
        sys.exit("a run failed")
    spent = read(folder, "timing").sum()
    return spent.agent_steps / (spent.simulate_s + spent.breed_s) / 1e6, usage.ru_maxrss * 1024 / 1e9


def cost(lab: Lab) -> None:
    """The evolved founders are the last population of the first run of `lasting`."""
    genomes, short = lab.folder / "evolved", {"max_generations": 1}
    if not genomes.exists():
        lab.call("export", tenths(lab).folder[0], "--format", "genomes", "--population", "--output", genomes)
    evolved = short | {
        f"kinds.{kind}.founders": str(genomes / "genomes.json") for kind in ("predator", "prey")
    }
    million = resized(ECOLOGY, 3600 * (1e6 / 120_000) ** 0.5)
    million |= {"kinds.predator.max_count": 250_000, "kinds.prey.max_count": 1_000_000}
    cases: dict[str, tuple[Path, dict[str, Any]]] = {
        "`classic`": (ROOT / "configs" / "classic.json", {}),
        "120,000, young": (ECOLOGY, short),
        "120,000, evolved": (ECOLOGY, evolved),
        "A million, evolved": (ECOLOGY, evolved | million),
    }
    rows = [[name, *(f"{one:.2f}" for one in rate_and_memory(lab, *case))] for name, case in cases.items()]
    show("The ecology's first 100 ticks", ["World", "M agent-steps/s", "Peak GB"], rows)


def grassland(lab: Lab) -> None:
    runs = lab.sweep_of(
        "grassland", "grassland", islands=1, seeds=10, treatments={"short": {"max_generations": 30}}
    )
    alive = pd.DataFrame([read(run, "generations").alive for run in runs.folder]).fillna(0)
    lasted = alive[alive.iloc[:, -1] > 0]
    row = [f"{len(lasted)} of {len(alive)}", interval(lasted.iloc[:, -10:].mean(axis="columns"), 0)]
    show("The grassland, after 30,000 ticks", ["Grazers last", "Alive in the last third"], [row])


def census(config: Path, seed: int, settings: dict[str, Any], ticks: int) -> dict[str, list[float]]:
    """Each kind's mean number alive in each band beside the tiles' borders, after a fifth of the ticks."""
    settings = settings | {"generation_ticks": 20, "max_generations": ticks // 20, "log_lives": "ancestors"}
    with skerry.Simulation(config, seed=seed, settings=settings, threads=1) as sim:
        sim.run(ticks // 100, progress=False)
        found, samples = {kind: np.zeros(len(BANDS) - 1) for kind in sim.kinds}, 0
        while not sim.finished:
            for island in range(settings["islands"]):
                world = sim.world(island)
                for kind, bands in found.items():
                    state = world.state(kind)
                    places = np.array([state["x"], state["y"]])[:, state["alive"] == 1] % TILE
                    bands += np.histogram(np.minimum(places, TILE - places).min(axis=0), BANDS)[0]
            samples += 1
            sim.run(1, progress=False)
    return {kind: list(bands / samples) for kind, bands in found.items()}


def seam(lab: Lab) -> None:
    areas = -np.diff([(TILE - 2 * edge) ** 2 for edge in BANDS])
    rows = []
    for config, torus, ticks in (CYCLES, {}, 3000), (ECOLOGY, UNWALLED, 1500):
        layouts = {
            "one": resized(config, 2 * TILE) | torus | {"islands": 1},
            "tiles": resized(config, TILE) | torus | {"islands": 4, "migration.select": "border"},
        }
        counts = {}
        for name, settings in layouts.items():
            path = lab.folder / f"seam-{config.stem}-{name}.json"
            if not path.exists():
                path.write_text(json.dumps([census(config, seed, settings, ticks) for seed in range(1, 11)]))
            counts[name] = pd.DataFrame(json.loads(path.read_text()))
        for kind in counts["one"]:
            one, tiles = (np.array(counts[name][kind].tolist()) for name in layouts)
            density = (tiles / areas)[tiles[:, -1] > 0]
            excess = 100 * (density[:, :-1] / density[:, -1:] - 1)
            totals = [interval(bands.sum(axis=1), 0) for bands in (one, tiles)]
            rows.append([f"`{config.name}`", kind, *totals, *(interval(band, 1) for band in excess.T)])
    header = ["World", "Kind", "In one world", "On four tiles", "Within 10 pixels, %", "From 10 to 20, %"]
    show("Mean counts, and the excess of density beside a border", header, rows)


PARTS: dict[str, Callable[[Lab], None]] = {
    "seam": seam,
    "lasting": lasting,
    "cost": cost,
    "grassland": grassland,
}

if __name__ == "__main__":
    main(__doc__, PARTS)
