"""What a task and `evaluate` cost on one thread: PYTHONPATH=analysis python experiments/tasks.py"""

import statistics
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import skerry

GRAZER = Path(__file__).resolve().parents[1] / "examples/grazer.json"
WORLDS: dict[str, tuple[Any, str, dict[str, Any]]] = {
    "grazer.json": (GRAZER, "grazer", {}),
    "classic, with layers": ("classic", "prey", {"kinds.prey.layers": [8, 2]}),
    "grazers of 4,700 weights": (GRAZER, "grazer", {"kinds.grazer.layers": [64, 64, 2]}),
}


def seconds(work: Callable[..., object], *arguments: object) -> float:
    before = time.process_time()
    work(*arguments)
    return time.process_time() - before


def evaluate_against_the_engine(config: Any, kind: str, settings: dict[str, Any]) -> tuple[float, float]:
    """The engine's time is what /timing gives to playing the next generation, in the same worlds.
    Gives the median ratio of 100 such pairs, which are wall times, and the engine's median."""
    ours = []
    with skerry.Simulation(config, seed=1, settings=settings, threads=1, backend="cpu") as sim:
        for _ in range(100):
            weights, before = sim.weights(kind), time.perf_counter()
            sim.evaluate(kind, weights)
            ours.append(time.perf_counter() - before)
            sim.run(1, progress=False)
        engine = sim.table("timing")["simulate_s"]
        return (ours / engine).median(), engine.median()


def step(brain: dict[str, Any]) -> float:
    spent, inputs = [], np.ones((150, 4))

    def task(brains: skerry.Brains) -> Any:
        spent.append(seconds(lambda: [brains(inputs) for _ in range(1000)]) / 1000)
        return brains(inputs)[:, 0]

    kind = {"name": "a", "population": 150, "inputs": 4, "outputs": 1, **brain}
    with skerry.Simulation({"kinds": [kind]}, seed=1, task=task) as sim:
        sim.run(20, progress=False)
    return statistics.median(spent)


def generation() -> float:
    def task(brains: skerry.Brains) -> Any:
        return {"fitness": brains.weights[:, 0], "x": brains.weights[:, 1], "y": brains.weights[:, 2]}

    descriptors = [{"measure": name, "least": -10, "most": 10, "cells": 100} for name in "xy"]
    kind = {
        "name": "a",
        "population": 540,
        "dimensions": 100,
        "breeding": "map_elites",
        "descriptors": descriptors,
    }
    with skerry.Simulation({"kinds": [kind], "log_interval": 1000}, seed=1, task=task, threads=1) as sim:
        return seconds(lambda: sim.run(1000, progress=False)) / 1000


if __name__ == "__main__":
    for name, world in WORLDS.items():
        ratio, engine = evaluate_against_the_engine(*world)
        print(f"evaluate, {name}: {ratio:.2f} times the engine's {1e3 * engine:.1f} ms")
    print(f"a step of 150 brains of NEAT: {1e6 * step({}):.1f} us")
    print(f"a step of 150 brains with 16 hidden nodes: {1e6 * step({'layers': [16, 1]}):.1f} us")
    print(f"a generation of 540 vectors of 100 under map_elites: {1e6 * generation():.0f} us")
