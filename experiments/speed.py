#!/usr/bin/env python3
"""Measures the figures of docs/performance.md. It wants two idle cores, and mpirun.

What is compared is measured in turns, and each figure is the median of the rounds, with their range."""

import json
import re
import shutil
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
from lab import ROOT, Lab, main, read, show

ROUNDS = 3
WORLDS = "classic", "arms-race", "birds", "box", "cells", "food-chain"
SHAPES = "swarm", "duel", "forager", "wide-brains", "large-ecology", "grassland"
CLASSIC = ROOT / "configs" / "classic.json"


def spread(values: Any, decimals: int = 2) -> str:
    low, middle, high = (f"{value:.{decimals}f}" for value in np.percentile(values, [0, 50, 100]))
    return f"{middle} ({low} to {high})"


def bench(program: list[str], flags: str, backend: str = "cpu") -> list[dict[str, Any]]:
    words = [*program, "bench", "--json", "--backend", backend, *flags.split()]
    rows: list[dict[str, Any]] = json.loads(subprocess.check_output(words))
    return rows


def rates(lab: Lab, flags: str) -> tuple[list[dict[str, Any]], Any]:
    """The rows of one round, and M agent-steps/s by row and round."""
    rounds = [bench(lab.skerry, flags) for _ in range(ROUNDS)]
    return rounds[0], np.array([[row["steps_per_second"] / 1e6 for row in rows] for rows in rounds]).T


def worlds(lab: Lab) -> None:
    names = " ".join(f"--world {name}" for name in WORLDS)
    rows, rate = rates(lab, f"{names} --threads 1 --scale 1,10 --generations 10")
    place = {(row["world"], row["networks"], row["scale"]): i for i, row in enumerate(rows)}
    lines = []
    for (world, networks, scale), small in place.items():
        if scale == 1:
            large = place[world, networks, 10]
            speeds = (f"{np.median(rate[i]):.2f}" for i in (small, large))
            lines.append([world, networks, *speeds, spread(rate[small] / rate[large])])
    show("M agent-steps/s", ["World", "Networks", "As shipped", "Tenfold", "Cost of a step"], lines)


def shapes(lab: Lab) -> None:
    names = " ".join(f"--world {name}" for name in SHAPES)
    rows, rate = rates(lab, f"{names} --networks young --threads 1 --scale 1 --seconds 1")
    lines = [[row["world"], spread(own)] for row, own in zip(rows, rate, strict=True)]
    show("Other shapes", ["World", "M agent-steps/s"], lines)


def ecology(lab: Lab) -> None:
    """The shape large-ecology, against the same on a hundredth of the area and with as many steps."""
    counts = {"grass.count": 1500, "hare.count": 300, "hare.max_count": 3000}
    counts |= {"lynx.count": 40, "lynx.max_count": 1000}
    flags = "--world large-ecology --networks young --threads 1 -g 3"
    small = " ".join(f"--set kinds.{key}={value}" for key, value in counts.items())
    small += " --set grid_width=1000 --set grid_height=1000 --islands 100"
    costs = [
        bench(lab.skerry, f"{flags} {small}")[0]["steps_per_second"]
        / bench(lab.skerry, flags)[0]["steps_per_second"]
        for _ in range(ROUNDS)
    ]
    show("A large ecology", ["Cost of a step, against a small one's"], [[spread(costs)]])


def sizes(lab: Lab) -> None:
    flags = "--world classic --networks young --threads 1 --scale 10,100,1000 --seconds 1"
    rounds = [bench(lab.skerry, flags) for _ in range(ROUNDS)]
    step = np.array([[1e9 / row["steps_per_second"] for row in rows] for rows in rounds]).T
    lines = []
    for i, row in enumerate(rounds[0]):
        breeding = [
            sum(rows[i]["generation_seconds"][part] for part in ("score", "breed")) / rows[i]["generations"]
            for rows in rounds
        ]
        each = f"{1e6 * np.median(breeding) / row['creatures']:.1f}"
        lines.append([f"{row['creatures']:,}", f"{np.median(step[i]):.0f}", spread(step[i] / step[1]), each])
    show("Sizes", ["Creatures", "ns a step", "Against 20,000", "µs to score and breed one"], lines)


def threads(lab: Lab) -> None:
    """Two processes side by side show what the second core is worth at that moment."""
    lines = []
    for name, flags in (
        ("8 islands", "classic --scale 1 --islands 8 -g 50"),
        ("One world", "classic --scale 100 -g 3"),
        ("One ecology", "large-ecology --islands 1 -g 3"),
    ):
        flags = f"--networks young --world {flags} --threads"
        gains, controls = [], []
        for _ in range(ROUNDS):
            one, two = (row["steps_per_second"] for row in bench(lab.skerry, f"{flags} 1,2"))
            with ThreadPoolExecutor(2) as pool:
                pair = pool.map(bench, [lab.skerry] * 2, [f"{flags} 1"] * 2)
                controls.append(sum(row["steps_per_second"] for (row,) in pair) / one)
            gains.append(two / one)
        lines.append([name, spread(gains), spread(controls)])
    show("Against one thread", ["Work", "Two threads", "Two processes"], lines)


def seconds_for(lab: Lab, *jobs: list[Any]) -> float:
    """Each job is a launcher's words and a number of islands. They run side by side, as whole processes."""
    commands = []
    for number, (*launcher, islands) in enumerate(jobs):
        folder = lab.folder / f"timed-{number}"
        shutil.rmtree(folder, ignore_errors=True)
        flags = ["--quiet", "--seed", 1, "--threads", 1, "--backend", "cpu", "--islands", islands]
        commands.append([*launcher, *lab.skerry, "run", CLASSIC, *flags, "--output", folder])
    start = time.perf_counter()
    processes = [subprocess.Popen(list(map(str, words))) for words in commands]
    if [process for process in processes if process.wait()]:
        raise SystemExit("a run failed")
    return time.perf_counter() - start


def timing(lab: Lab, number: int = 0) -> Any:
    return read(lab.folder / f"timed-{number}", "timing").sum()


def ranks(lab: Lab) -> None:
    ratios, waits = [], []
    for _ in range(ROUNDS):
        apart = seconds_for(lab, [8], [8])
        steps = timing(lab, 0).agent_steps + timing(lab, 1).agent_steps
        together = seconds_for(lab, ["mpirun", "-np", 2, 16])
        spent = timing(lab)
        ratios.append(spent.agent_steps / together / (steps / apart))
        waits.append(
            100 * (spent.wait_s + spent.migrate_s) / spent.filter(like="_s").drop("agent_steps").sum()
        )
    show("Two ranks", ["Against two runs", "% migrating and waiting"], [[spread(ratios), spread(waits, 1)]])


def record(lab: Lab) -> None:
    """A run's last line gives its seconds, and those spent on rows, files and checkpoints."""
    lines, folder = [], lab.folder / "recorded"
    for islands in 1, 8:
        words = [*lab.skerry, "run", str(CLASSIC), "--output", str(folder)]
        words += f"--seed 1 --backend cpu --threads 1 --islands {islands}".split()
        shares = []
        for _ in range(ROUNDS):
            shutil.rmtree(folder, ignore_errors=True)
            ((whole, recording),) = re.findall(
                r"in (\S+) s \((\S+) s", subprocess.check_output(words, text=True)
            )
            shares.append(100 * float(recording) / float(whole))
        lines.append([islands, spread(shares, 1)])
    show("The record", ["Islands", "% of the run"], lines)


def host(lab: Lab) -> None:
    """The cuda backend's host code is the same on the tests' emulator. One tick keeps its part short."""
    emulated = [str(Path(lab.skerry[-1]).parent / "tests" / "skerry-emulated")]
    cases = [
        ("Classic islands", "--world classic --scale 1 --islands 64", 3e9),
        ("The same, with 32 episodes", "--world classic --scale 1 --islands 4 --set episodes=32", 3e9),
        ("One world of 200,000", "--world classic --scale 1000 --islands 1", 1e9),
    ]
    lines = []
    for name, flags, target in cases:
        flags += " --networks young --threads 1"
        (whole,) = bench(lab.skerry, f"{flags} -g 1")
        rows = [bench(emulated, f"{flags} -g 2 --set generation_ticks=1", "cuda")[0] for _ in range(3)]
        busy = np.median([(row["seconds"] - row["generation_seconds"]["play"]) / 2 for row in rows])
        each = 1e6 * busy / (whole["creatures"] * whole["islands"])
        lines.append(
            [name, f"{each:.1f}", f"{target / 1e9:.0f} G", f"{busy * target / whole['agent_steps']:.1f}"]
        )
    show("A GPU's host", ["Work", "Host µs a genome", "Kernels' target", "Cores to keep up"], lines)


if __name__ == "__main__":
    main(
        __doc__,
        {part.__name__: part for part in (worlds, shapes, sizes, ecology, threads, ranks, record, host)},
    )
