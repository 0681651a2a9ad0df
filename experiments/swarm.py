#!/usr/bin/env python3
"""Runs the swarm between walls at the paper's size, for docs/results.md. Finished runs are not repeated."""

import sys
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from lab import ROOT, Lab, main, show

sys.path.insert(0, str(ROOT / "analysis"))
import skerry  # noqa: E402

TREATMENTS: dict[str, dict[str, Any]] = {
    "control": {"kinds.predator.diet.0.confusion_range": 0},
    "180": {},
    "360": {"kinds.predator.senses.0.angle": 360, "kinds.predator.diet.0.angle": 360},
}
SEEDS, NEAR = 5, 30  # pixels to a fellow or to a wall
STAGES = range(60, 300), range(480, 720), range(960, 1200)
PREDATOR_EYE = {"sense": "eye", "kind": "predator", "cells": 12, "angle": 180, "binary": True}


def runs_of(lab: Lab) -> pd.DataFrame:
    logged = {"tick_log_enabled": True, "tick_log_interval": 100}
    config = "studies/swarm-paper"
    return lab.sweep_of("paper", config, islands=1, seeds=SEEDS, set=logged, treatments=TREATMENTS)


@cache
def density(folder: str) -> pd.Series:
    """By generation, in its first world."""
    run = skerry.open_run(folder)
    rows = run.behaviour(run.span, kinds="prey", measures="density", radius=NEAR, every=100)
    return rows.set_index("generation").density


def listed(values: Any, decimals: int) -> str:
    return ", ".join(f"{value:,.{decimals}f}" for value in values)


def paper(lab: Lab) -> None:
    rows = []
    for name, own in runs_of(lab).groupby("treatment", sort=False):
        each = [density(folder) for folder in own.folder]
        rows.append([name, *(listed([one[stage].mean() for one in each], 1) for stage in STAGES)])
    show("Density in each seed", ["Treatment", *(f"{s.start} to {s.stop}" for s in STAGES)], rows)


def trial(start: str, settings: dict[str, Any]) -> list[float]:
    """One generation's mean life of a prey, and the density and the share by a wall in 20 of its worlds."""
    with skerry.Simulation(start_from=start, settings=settings) as sim:
        worlds, side = sim.worlds(20), sim.config["grid_width"]
        found: list[tuple[int, bool]] = []
        prey = worlds.state("prey")
        for _ in range(20):
            worlds.step(100)
            for x, y, alive in zip(prey["x"], prey["y"], prey["alive"] == 1, strict=True):
                places = np.array([x, y]).T[alive]
                apart = np.abs(places[:, None] - places)
                if sim.config["boundary_mode"] == "wrap":
                    apart = np.minimum(apart, side - apart)
                fellows = (np.linalg.norm(apart, axis=2) <= NEAR).sum(axis=1) - 1
                found += zip(fellows, (np.minimum(places, side - places) < NEAR).any(axis=1), strict=True)
        sim.run(1, progress=False)
        return [sim.table("population", -1, kinds="prey").age.mean(), *np.mean(found, axis=0) * [1, 100]]


def why(lab: Lab) -> None:
    """Each control, at the archived generation before 400 at which it is densest."""
    starts = []
    for folder in runs_of(lab).query("treatment == 'control'").folder:
        smooth = density(folder).rolling(21, center=True).mean()
        starts.append(f"{folder}@{smooth[50:400:50].idxmax()}")
    blind = {"kinds.prey.senses": [{"sense": "constant", "values": [0] * 12}, PREDATOR_EYE]}
    rows = []
    for world, walls in ("Walls", {}), ("Torus", {"boundary_mode": "wrap"}):
        for sees, senses in ("Yes", {}), ("No", blind):
            life, dense, by_wall = np.transpose([trial(start, walls | senses) for start in starts])
            rows.append([world, sees, listed(dense, 1), listed(by_wall, 0), listed(life, 0)])
    show(
        "The control's prey", ["World", "They see each other", "Density", "% by a wall", "Life, ticks"], rows
    )


if __name__ == "__main__":
    main(__doc__, {"paper": paper, "why": why})
