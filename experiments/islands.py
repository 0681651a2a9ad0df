#!/usr/bin/env python3
"""Runs the experiments on islands and prints their tables. What is done already is not run again."""

import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from typing import Any

import numpy as np
from lab import ROOT, Lab, change, interval, main, read, show
from results import measure

sys.path.insert(0, str(ROOT / "analysis"))
import skerry  # noqa: E402

LIFE, CAPTURES = "Prey's life, ticks", "Captures per 1,000 prey ticks"
STAGES = 100, 500, 2000


def by_rate(*rates: float) -> dict[str, dict[str, float]]:
    return {f"m{rate}": {"migration.rate": rate} for rate in rates}


def drift(lab: Lab) -> None:
    runs, rows = lab.sweep_of("drift", "wright", islands=4, seeds=5, treatments=by_rate(0.004, 0.02, 0.1)), []
    for m, group in runs.groupby("migration.rate"):
        found = [skerry.open_run(folder).fst(slice(1000, None)).fst.mean() for folder in group.folder]
        kept = (1 - m * 4 / 3) ** 2 * (1 - 2 * 0.0005) ** 2
        rows.append([m, f"{kept / (50 - 49 * kept):.3f}", interval(found, 3)])
    show("F_ST", ["m", "Formula", "Found"], rows)


def balance(lab: Lab) -> None:
    """Island 0 is a mainland that lacks the allele. On island 1 all founders have it, and it is worth s."""
    s, trait = 0.1, {"name": "allele", "levels": 2, "most": 1, "initial": 1}
    kind = {
        "name": "haploid",
        "count": 1000,
        "speed": 0,
        "breeding": "roulette",
        "senses": {"sense": "energy"},
        "traits": trait,
    }
    config = {
        "kinds": [kind | {"fitness": {"alive": 1, "traits.allele": s}}],
        "overrides": {"islands": "0", "set": {"evolve": False, "kinds.haploid.traits.initial": 0}},
        "migration": {"rate": 0.01},
        "generation_ticks": 1,
        "max_generations": 800,
        "log_interval": 1000,
        "archive_interval": 1000,
    }
    config |= dict.fromkeys(["elites", "trait_mutation_rate", "add_node_rate", "add_connection_rate"], 0)
    runs, rows = (
        lab.sweep_of("balance", config, islands=2, seeds=5, treatments=by_rate(0.01, 0.03, 0.06, 0.12)),
        [],
    )
    for m, group in runs.groupby("migration.rate"):
        found = [
            read(folder, "traits").query("island == 1 and generation >= 300")["mean"].mean()
            for folder in group.folder
        ]
        rows.append([m, f"{max(1 - m * (1 + s) / s, 0):.3f}", interval(found, 3)])
    show("An allele's frequency", ["m", "Formula", "Found"], rows)


def adaptation(lab: Lab) -> None:
    """Red food pays on one island and costs on the other, and green the reverse."""
    foods = "red", "green"
    grazer = {
        "name": "grazer",
        "count": 40,
        "speed": 3,
        "senses": [{"sense": "nearest", "kind": food} for food in foods],
        "diet": [{"kind": food, "reach": 6, "energy": 0} for food in foods],
        "fitness": {"meals.red": 1, "meals.green": -1},
    }
    config = {
        "kinds": [grazer, *({"name": food, "count": 40, "respawn_rate": 0.2} for food in foods)],
        "overrides": {"islands": "1", "set": {"kinds.grazer.fitness": {"meals.red": -1, "meals.green": 1}}},
        "migration": {"rate": 0.01},
        "grid_width": 400,
        "grid_height": 400,
        "generation_ticks": 100,
        "max_generations": 100,
        "log_interval": 100,
    }
    runs = lab.sweep_of(
        "adaptation", config, islands=2, seeds=10, treatments=by_rate(0.01, 0.1, 0.2, 0.35, 0.5)
    )
    played = lab.table("transplant", "tournament", lab.folder / "adaptation", "--against", "islands")
    at_home = played.groupby([played.island == played.world, "run"]).fitness.mean()
    gains = (at_home[True] - at_home[False])[runs.folder.map(str)].groupby(runs["migration.rate"].to_numpy())
    show(
        "Local adaptation", ["m", "Fitness at home, less away"], [[m, interval(gain, 2)] for m, gain in gains]
    )


def race(lab: Lab) -> None:
    """Each run meets every stage of the other seeds' runs."""
    lab.sweep_of("race", "long-race", islands=2, seeds=10, treatments={"race": {}})
    stages = ",".join(map(str, STAGES))
    flags = "--against", "runs", "--islands", 0, "--episodes", 8, "-g", stages
    played = lab.table("race", "tournament", lab.folder / "race", *flags).query("run != opponent_run")
    scores = measure(played, "generation", "run")[[LIFE, CAPTURES]]
    rows = [[g, *(interval(scores.loc[g][title], 2) for title in scores)] for g in STAGES]
    for a, b in zip(STAGES, STAGES[1:], strict=False):
        gains = scores.loc[b] - scores.loc[a]
        rows.append([f"{a} to {b}", *(change(gains[title], 2, 4) for title in scores)])
    show("The long race", ["Generation", *scores], rows)


def number(lab: Lab) -> None:
    """Island 0 of each run meets a panel of runs with other seeds."""
    runs = lab.sweep("islands")
    end = {"max_generations": int(runs.generations[0])}
    panel = lab.sweep_of(
        "panel", "long-race", islands=4, seeds=list(range(101, 106)), treatments={"panel": end}
    )
    scores = {}
    for name, group in runs.groupby("treatment", sort=False):
        flags = "--against", "runs", "--islands", 0, "--episodes", 16
        played = lab.table(f"islands-{name}", "tournament", *panel.folder, *group.folder, *flags)
        played = played[played.opponent_run.isin(panel.folder.map(str))]
        scores[name] = (
            measure(played, "run").loc[group.folder.map(str), [LIFE, CAPTURES]].reset_index(drop=True)
        )
    rows = [[f"`{name}`", *(interval(own[title], 2) for title in own)] for name, own in scores.items()]
    pairs = ("four", "one"), ("sixteen", "four"), ("sixteen", "sixteen_isolated")
    for a, b in pairs:
        gains = scores[a] - scores[b]
        rows.append([f"`{a}` less `{b}`", *(change(gains[title], 2, 2 * len(pairs)) for title in gains)])
    show("More islands", ["Treatment", LIFE, CAPTURES], rows)


def maze(lab: Lab) -> None:
    """Nothing but the goal pays more than 80."""
    rows, runs = [], lab.sweep("maze")
    runs["best"] = [read(folder, "generations").best_fitness.max() for folder in runs.folder]
    for name, best in runs.groupby("treatment", sort=False).best:
        rows.append([f"`{name}`", f"{(best > 80).sum()} of {len(best)}", interval(best, 0)])
    show("The maze", ["Treatment", "Reach the goal", "Best fitness"], rows)


def time_lost(work: Any, delay: int) -> float:
    """work: (generations, ranks). Every tenth generation a rank needs what all others sent `delay` before."""
    ends = np.zeros((len(work) + 1, work.shape[1]))
    for done, seconds in enumerate(work, 1):
        ends[done] = ends[done - 1] + seconds
        if done > delay and done % 10 == 0:
            ends[done] = np.maximum(ends[done], ends[done - delay].max())
    return float(1 - work.sum(axis=0).mean() / ends[-1].max())


def waiting(lab: Lab) -> None:
    """Deals measured islands to ranks. Beyond 64, each is used again from another generation on."""
    folder, rng = lab.folder / "waiting", np.random.default_rng(1)
    flags = (
        "--seed 1 --islands 64 -g 1000 --set log_interval=1000 --set archive_interval=1000 --resume-if-exists"
    )
    lab.call("run", "classic", *flags.split(), "--output", folder)
    rows = read(folder, "timing")
    seconds = rows.agent_steps * (rows.simulate_s.sum() / rows.agent_steps.sum()) + rows.breed_s.mean()
    work, lines = seconds.to_numpy().reshape(-1, 64), []
    many = np.hstack([work, *(np.roll(work, rng.integers(1000), axis=0) for _ in range(15))])
    for own in work[:50], work, many:
        lines.append(
            [
                f"{own.shape[1]:,}",
                f"{len(own):,}",
                *(f"{100 * time_lost(own, delay):.1f}%" for delay in (0, 10, 50)),
            ]
        )
    show(
        "Projected time lost to waiting", ["Ranks", "Generations", "No delay", "Delay 10", "Delay 50"], lines
    )


def growth(lab: Lab) -> None:
    """One rank holds every island, so it does the work of rank 0 and of all the others."""
    folder, rows, generations = lab.folder / "growth", [], 20
    world = (
        "predator_count=4",
        "prey_count=8",
        "food_count=8",
        "generation_ticks=5",
        "migration.interval=2",
        "migration.delay=4",
        "migration.topology=random",
    )
    for islands in 1024, 2048, 4096:
        shutil.rmtree(folder, ignore_errors=True)
        flags = f"--quiet --seed 1 --threads 1 --islands {islands} -g {generations} --output".split()
        process = subprocess.Popen(
            [*lab.skerry, "run", "classic", *(f"--set={one}" for one in world), *flags, folder]
        )
        _, status, used = os.wait4(process.pid, 0)
        if status:
            raise SystemExit("a run failed")
        each = 1e6 / islands / generations
        figures = (
            (used.ru_utime + used.ru_stime) * each,
            read(folder, "timing").migrate_s.sum() * each,
            used.ru_maxrss / islands,
        )
        rows.append([f"{islands:,}", *(f"{figure:.0f}" for figure in figures)])
    show("For each island", ["Islands", "CPU µs a generation", "Of that, migrating", "Peak KB"], rows)


PARTS: dict[str, Callable[[Lab], None]] = {
    part.__name__: part for part in (race, number, maze, drift, balance, adaptation, waiting, growth)
}


if __name__ == "__main__":
    main(__doc__, PARTS)
