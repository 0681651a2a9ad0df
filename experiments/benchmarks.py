#!/usr/bin/env python3
"""Holds Skerry's optimisers to published numbers, and to other programs that run beside them.

The parts `xor`, `cma` and `map` need `pip install neat-python cma ribs`. `waterworld` and
`islands-to-a-score` need a library that was built with examples/parts, which SKERRY_LIBRARY names. For
`waterworld`, EVOJAX_PYTHON names a Python that can run peers/with_evojax.py. Times are CPU seconds on one
thread. Finished runs are not repeated.

WaterWorld's PGPE is tried every 10 generations, and stops once its centre is surely above 11.64. The score
is then taken on 4,096 other episodes. examples/waterworld.json has EvoJAX's brain of 15,704 weights and its
256 genomes of 32 episodes. Unlike the original it always has 25 of food and 25 of poison, an agent eats one
thing in a tick, and things bounce at the walls, not a pixel short of them. Its inputs are rescaled, its PGPE
has our own rates, and each genome meets episodes of its own.
"""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")

import numpy as np  # noqa: E402
import pandas as pd  # noqa: E402
from lab import ROOT, Lab, interval, main, reach, show  # noqa: E402

sys.path.insert(0, str(ROOT / "analysis"))
import skerry  # noqa: E402

Array = np.ndarray[Any, Any]
Result = Mapping[str, float]

FIRST_SEED = int(os.environ.get("FIRST_SEED", 5001))  # settings were chosen on lower seeds
QUIET = {"log_interval": 10**9, "archive_interval": 10**9, "diversity_interval": 0}
APART = {"migration": {"topology": "none"}}


def runs(lab: Lab, name: str, count: int, run: Callable[[int], Result]) -> pd.DataFrame:
    """What `run` gives for each of some seeds, with its `seconds`."""
    rows = []
    for seed in range(FIRST_SEED, FIRST_SEED + count):
        path = lab.folder / f"{name}-{seed}.json"
        if not path.exists():
            start = time.process_time()
            path.write_text(json.dumps({**run(seed), "seconds": time.process_time() - start}))
        rows.append(json.loads(path.read_text()))
    return pd.DataFrame(rows)


def evolve(config: Mapping[str, Any], seed: int, islands: int = 1, task: Any = None) -> skerry.Simulation:
    sim = skerry.Simulation(QUIET | dict(config), seed=seed, islands=islands, task=task, threads=1)
    sim.run(progress=False)
    return sim


def search(config: Mapping[str, Any], seed: int, islands: int = 1, task: Any = None) -> Result:
    """Runs until the first kind's target_fitness is met. The last generation counts in full."""
    with evolve(config, seed, islands, task) as sim:
        best = sim.table("generations", -1)["best_fitness"].max()
        kind = config["kinds"][0]
        return {
            "solved": bool(best >= kind["target_fitness"]),
            "generations": sim.generation,
            "evaluations": sim.generation * islands * kind.get("population", kind.get("count")),
        }


def solved(rows: pd.DataFrame) -> str:
    return f"{rows.solved.sum()} of {len(rows)}"


def solve_poles(lab: Lab, count: int, islands: int = 1, topology: str = "ring") -> pd.DataFrame:
    settings = {"seed": FIRST_SEED, "runs": count, "islands": islands, "migration.topology": topology}
    return lab.table(
        f"poles-{FIRST_SEED}-{count}-{islands}-{topology}",
        "solve",
        ROOT / "configs" / "tasks" / "double-pole-no-velocity-cma.json",
        *(f"--set={key}={value}" for key, value in settings.items()),
    )


def poles(lab: Lab) -> None:
    rows = solve_poles(lab, 100)
    figures = [solved(rows), interval(rows.evaluations, 0), rows.evaluations.median(), rows.starts.mean()]
    show("Two poles without velocities", ["Solved", "Evaluations", "Median", "Starts of 625"], [figures])


XOR, XOR_GENERATIONS = [((a, b), float(a != b)) for a in (0, 1) for b in (0, 1)], 100


def our_xor(seed: int) -> Result:
    def task(brains: Any) -> Any:
        return 4 - sum((brains(inputs)[:, 0] - answer) ** 2 for inputs, answer in XOR)

    kind = {"name": "x", "population": 150, "inputs": 2, "outputs": 1}
    evolve({"kinds": [kind], "max_generations": XOR_GENERATIONS}, seed, task=task).close()
    return {}


def neat_python(seed: int) -> Result:
    import neat

    def task(genomes: Any, config: Any) -> None:
        for _, genome in genomes:
            network = neat.nn.FeedForwardNetwork.create(genome, config)
            genome.fitness = 4 - sum((network.activate(inputs)[0] - answer) ** 2 for inputs, answer in XOR)

    parts = neat.DefaultGenome, neat.DefaultReproduction, neat.DefaultSpeciesSet, neat.DefaultStagnation
    config = neat.Config(*parts, str(ROOT / "experiments" / "peers" / "neat.ini"))
    vars(config.genome_config).update(num_inputs=2, input_keys=[-1, -2], num_outputs=1, output_keys=[0])
    neat.Population(config, seed=seed).run(task, XOR_GENERATIONS)
    return {}


def xor(lab: Lab) -> None:
    """Both have 150 genomes, like rates of mutation, and a fitness function in Python."""
    neat_python(0)  # its imports are not timed
    for count in range(1, 6):  # in turns, so that both meet the same machine
        ours, theirs = (runs(lab, one.__name__, count, one).seconds for one in (our_xor, neat_python))
    figures = f"{ours.median():.3f}", f"{theirs.median():.3f}", f"{(theirs / ours).median():.0f}"
    show(f"{XOR_GENERATIONS} generations of XOR", ["Seconds", "neat-python's", "Ratio"], [figures])


DIMENSIONS, STEP, TOLERANCE = 20, 0.5, 1e-8
SCALES = 1e6 ** np.linspace(0, 1, DIMENSIONS)
# Each takes rows of points, and has its start.
FUNCTIONS: dict[str, tuple[Callable[[Array], Array], float]] = {
    "sphere": (lambda x: (x**2).sum(axis=1), 1),
    "ellipsoid": (lambda x: x**2 @ SCALES, 1),
    "rosenbrock": (lambda x: (100 * (x[:, :-1] ** 2 - x[:, 1:]) ** 2 + (1 - x[:, :-1]) ** 2).sum(axis=1), 0),
}


def our_cma(name: str, seed: int, islands: int = 1, restarts: bool = False, **more: Any) -> Result:
    cost, start = FUNCTIONS[name]
    kind = {
        "name": "x",
        "dimensions": DIMENSIONS,
        "population": 12,
        "breeding": "cma_es",
        "restarts": restarts,
    }
    kind |= {"start_point": start, "step_size": STEP, "target_fitness": -TOLERANCE}
    config = {"kinds": [kind], "max_generations": 10_000 if restarts else 3_000} | more
    return search(config, seed, islands, lambda brains: -cost(brains.weights.astype(float)))


def pycma(name: str, seed: int) -> Result:
    import cma

    cost, start = FUNCTIONS[name]
    strategy = cma.CMAEvolutionStrategy([start] * DIMENSIONS, STEP, {"seed": seed, "verbose": -9})
    while strategy.best.f > TOLERANCE and not strategy.stop():
        points = strategy.ask()
        strategy.tell(points, cost(np.array(points)).tolist())
    return {"solved": bool(strategy.best.f <= TOLERANCE), "evaluations": strategy.countevals}


def cma_es(lab: Lab) -> None:
    lines = []
    for name in FUNCTIONS:
        both = [runs(lab, f"{one.__name__}-{name}", 10, partial(one, name)) for one in (our_cma, pycma)]
        ours, theirs = (rows.evaluations[rows.solved] for rows in both)
        lines.append(
            [
                name,
                *map(solved, both),
                interval(ours, 0),
                interval(theirs, 0),
                f"{ours.mean() / theirs.mean():.3f}",
            ]
            + [f"{rows.seconds.mean():.2f}" for rows in both]
        )
    header = ["Function", "Solved", "By pycma", "Evaluations", "pycma's", "Ratio", "Seconds", "pycma's"]
    show(f"CMA-ES in {DIMENSIONS} dimensions, to {TOLERANCE}", header, lines)


CELLS, BATCH, ITERATIONS = 100, 540, 10_000


def sphere(x: Array) -> dict[str, Array]:
    """pyribs' test of quality and diversity, on rows of 100 numbers."""
    folded = np.divide(5.12, x, out=x.copy(), where=abs(x) > 5.12)
    return {
        "fitness": 100 * (1 - ((x - 2.048) ** 2).sum(axis=1) / (100 * 7.168**2)),
        "first": folded[:, :50].sum(axis=1),
        "second": folded[:, 50:].sum(axis=1),
    }


def our_map(seed: int, islands: int = 1, population: int = BATCH, **more: Any) -> Result:
    kind = {"name": "x", "dimensions": 100, "population": population, "breeding": "map_elites"}
    kind |= {"initial_weight_range": 0, "weight_replace_rate": 0, "crossover_rate": 0}
    kind["descriptors"] = [
        {"measure": name, "least": -256, "most": 256, "cells": CELLS} for name in ("first", "second")
    ]
    config = {"kinds": [kind], "weight_mutation_power": 0.5, "max_generations": ITERATIONS} | more
    with evolve(config, seed, islands, lambda brains: sphere(brains.weights)) as sim:
        elites = sim.elites("x")
        return {"score": elites.fitness.sum(), "covered": 100 * len(elites) / CELLS**2}


def pyribs(seed: int, iterations: int = ITERATIONS) -> Result:
    from ribs import archives, emitters, schedulers

    ranges = [(-256, 256)] * 2
    archive = archives.GridArchive(solution_dim=100, dims=(CELLS, CELLS), ranges=ranges, seed=seed)
    emitter = emitters.GaussianEmitter(archive, sigma=0.5, x0=np.zeros(100), batch_size=BATCH, seed=seed)
    scheduler = schedulers.Scheduler(archive, [emitter])
    for _ in range(iterations):
        found = sphere(scheduler.ask())
        scheduler.tell(found["fitness"], np.stack([found["first"], found["second"]], axis=1))
    return {"score": float(archive.stats.qd_score), "covered": 100 * float(archive.stats.coverage)}


def map_elites(lab: Lab) -> None:
    pyribs(0, iterations=2)  # its imports and compilation are not timed
    for count in 1, 2, 3:  # in turns, so that both meet the same machine
        both = {
            "Skerry": runs(lab, "map", count, our_map),
            "pyribs": runs(lab, "pyribs", count, pyribs),
        }
    lines = [
        [
            name,
            len(rows),
            interval(rows.score, 0),
            interval(rows.covered, 1),
            f"{rows.seconds.mean():.1f}",
        ]
        for name, rows in both.items()
    ]
    show("MAP-Elites on the sphere", ["Program", "Runs", "QD score", "Covered, %", "Seconds"], lines)


NOVELTY = {"fitness": {"novelty": 1, "meals": 10_000}, "descriptors": ["end_x", "end_y"]}
NEARNESS = {"fitness": {"from_goal": -1, "meals": 10_000}}


def maze_config(scoring: Mapping[str, Any]) -> dict[str, Any]:
    """A robot that reaches the goal eats it, which meets the target and so ends the run."""
    config: dict[str, Any] = json.loads((ROOT / "configs" / "studies" / "hard-maze.json").read_text())
    robot, goal = config["kinds"]
    robot |= {"diet": {"kind": "goal", "reach": 5, "energy": 0}, "target_fitness": 5_000, **scoring}
    robot |= {"mutation_rate": 0.8, "tournament_size": 10, "activation_function": "tanh"}
    goal["respawn_rate"] = 0
    return config


def maze(lab: Lab) -> None:
    lines = []
    for name, scoring in ("novelty", NOVELTY), ("nearness", NEARNESS):
        rows = runs(lab, f"maze-{name}", 40, partial(search, maze_config(scoring)))
        spent = rows.evaluations[rows.solved]
        lines.append(
            [name, solved(rows), interval(spent, 0) if len(spent) > 2 else ", ".join(map(str, spent))]
        )
    show("The hard maze", ["Fitness", "Solved within 250,000", "Evaluations of those"], lines)


WATERWORLD, PUBLISHED_SCORE = ROOT / "examples" / "waterworld.json", 11.64


def scores_of(sim: skerry.Simulation, centre: Array, episodes: int, seed: int) -> Any:
    """Means over groups of episodes. `seed` must not be that of any run, so that no training has met them."""
    return sim.evaluate("agent", [centre] * (episodes // sim.config["episodes"]), seed=seed).fitness


def our_waterworld(lab: Lab, seed: int) -> Result:
    """Trains until the centre is surely above the published score, and then scores it on other episodes."""
    folder = lab.folder / f"waterworld-{seed}"
    with skerry.Simulation(WATERWORLD, seed=seed, threads=1, output=folder, resume=True) as sim:
        first, training = sim.generation, 0.0
        while not sim.finished:
            start = time.process_time()
            sim.run(10, progress=False)
            training += time.process_time() - start
            centre = sim.weights("agent").mean(axis=0)
            scores = scores_of(sim, centre, 2048, 10**6)
            print(f"seed {seed}, generation {sim.generation}: {interval(scores, 2)}", file=sys.stderr)
            if scores.mean() - reach(scores) >= PUBLISHED_SCORE:
                break
        np.save(lab.folder / f"waterworld-{seed}.npy", centre)
        scores = scores_of(sim, centre, 4096, 10**6 + 1)
        speed = sim.table("timing", range(first, sim.generation)).agent_steps.sum() / training
        return {"generations": sim.generation, "score": scores.mean(), "reach": reach(scores), "speed": speed}


def evojax(lab: Lab, seed: int) -> Result:
    script = ROOT / "experiments" / "peers" / "with_evojax.py"
    words = os.environ["EVOJAX_PYTHON"], script, lab.folder / f"waterworld-{seed}.npy"
    found = json.loads(subprocess.run(words, check=True, stdout=subprocess.PIPE).stdout)
    return {"score": np.mean(found["scores"]), "reach": reach(found["scores"]), "speed": found["speed"]}


def waterworld(lab: Lab) -> None:
    if "EVOJAX_PYTHON" not in os.environ:
        sys.exit("EVOJAX_PYTHON must name a Python that can run experiments/peers/with_evojax.py")
    ours = runs(lab, "waterworld", 1, partial(our_waterworld, lab))
    theirs = runs(lab, "evojax", 1, partial(evojax, lab))
    lines = [
        [own.generations]
        + [f"{each.score:.2f} ± {each.reach:.2f}" for each in (own, other)]
        + [f"{own.speed:,.0f}", f"{other.speed:,.0f}", f"{own.speed / other.speed:.0f}"]
        for own, other in zip(ours.itertuples(), theirs.itertuples(), strict=True)
    ]
    header = ["Generations", "Score", "In EvoJAX's world", "Steps a second", "EvoJAX's", "Ratio"]
    show("WaterWorld", header, lines)


def small_waterworld(seed: int, islands: int, population: int, **more: Any) -> Result:
    """The centre of the island that did best in the last generation, which no migrant has just entered."""
    short = {"max_generations": 19, "episodes": 2, "migration": {"interval": 5}}
    config = json.loads(WATERWORLD.read_text()) | short | more
    config["kinds"][0] |= {"population": population, "layers": [4], "step_size": 1.5, "centre_rate": 0.4}
    with evolve(config, seed, islands) as sim:
        last = sim.table("generations", -1, kinds="agent")
        centre = sim.weights("agent", int(last.island[last.mean_fitness.idxmax()])).mean(axis=0)
        return {"score": scores_of(sim, centre, 256, 10**6).mean()}


# The last is the control: islands that exchange nothing.
LAYOUTS = {"1": 1, "4": 4, "16": 16, "64": 64, "16 apart": 16}


def by_layout(lab: Lab, name: str, count: int, run: Callable[..., Result]) -> list[pd.DataFrame]:
    """`run` takes a seed, the islands, and any `migration`."""
    return [
        runs(lab, f"{name}-{layout}", count, partial(run, islands=n, **(APART if "apart" in layout else {})))
        for layout, n in LAYOUTS.items()
    ]


def show_by_layout(title: str, columns: Mapping[str, Iterable[str]]) -> None:
    show(title, ["Islands", *columns], zip(LAYOUTS, *columns.values(), strict=True))


def islands_to_a_target(lab: Lab) -> None:
    def in_maze(seed: int, islands: int, **more: Any) -> Result:
        return search(maze_config(NOVELTY) | more, seed, islands)

    tasks = {
        "Poles": [
            solve_poles(lab, 30, n, "none" if "apart" in layout else "ring") for layout, n in LAYOUTS.items()
        ],
        "Rosenbrock": by_layout(lab, "rosenbrock", 10, partial(our_cma, "rosenbrock", restarts=True)),
        "Maze": by_layout(lab, "maze", 20, in_maze),
    }
    for cost in "generations", "evaluations":
        columns = {name: [interval(rows[cost], 0) for rows in each] for name, each in tasks.items()}
        show_by_layout(f"The {cost} to a solution, with a whole population on each island", columns)
    show_by_layout("Runs that were solved", {name: map(solved, each) for name, each in tasks.items()})


def islands_to_a_score(lab: Lab) -> None:
    """At equal generations an island has a 64th of `most`. At equal evaluations the islands share it."""

    def short_map(seed: int, **more: Any) -> Result:
        shares: dict[str, Any] = {"migration": {"rate": 0.1}, "max_generations": 200}
        return {"score": our_map(seed, **shares | more)["score"] / 1000}

    def sized(run: Callable[..., Result], most: int, is_shared: bool, seed: int, **more: Any) -> Result:
        return run(seed, population=most // (more["islands"] if is_shared else 64), **more)

    columns = {}
    for name, run, most in ("MAP-Elites", short_map, 2048), ("WaterWorld", small_waterworld, 1024):
        for equal in "generations", "evaluations":
            each = by_layout(lab, f"{name}-{equal}", 5, partial(sized, run, most, equal == "evaluations"))
            columns[f"{name}, equal {equal}"] = [interval(rows.score, 1) for rows in each]
    show_by_layout("QD score in thousands, and WaterWorld's score", columns)


if __name__ == "__main__":
    main(
        __doc__,
        {
            "poles": poles,
            "xor": xor,
            "cma": cma_es,
            "map": map_elites,
            "maze": maze,
            "waterworld": waterworld,
            "islands-to-a-target": islands_to_a_target,
            "islands-to-a-score": islands_to_a_score,
        },
    )
