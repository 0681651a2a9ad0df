#!/usr/bin/env python3
"""Times each feature through each way that users call it, on small and large inputs in a made-up world.

A time is CPU seconds on one thread, with those of any child processes. Rows and checkouts take turns,
and each gives its least. The rows that begin with "clock" are timed by the clock, and need two idle cores.
A row that --against is slow at is timed only once, and kept in the folder."""

import argparse
import copy
import itertools
import json
import math
import multiprocessing
import os
import re
import resource
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import astuple, dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
TICKS = 200  # that a world is stepped
SLOW_SECONDS = 3  # a row gets no more turns once it has had so many

FORK = multiprocessing.get_context("fork")

Work = Callable[[], object]
Figures = tuple[float, float]  # seconds, and the peak of memory in MB


@dataclass(frozen=True)
class Marsh:
    """Herons hunt frogs, which eat flies. It states the defaults that differ between releases."""

    creatures: int
    generations: int
    ticks: int = 400
    islands: int = 1
    archive_interval: int = 50
    changes: tuple[str, ...] = ()  # keys of CHANGES

    def changed(self, *changes: str) -> "Marsh":
        return replace(self, changes=self.changes + changes)

    def config(self) -> dict[str, Any]:
        side, herons = 52 * self.creatures**0.5, max(self.creatures // 12, 1)
        senses = [{"sense": "nearest", "kind": kind} for kind in ("heron", "frog", "fly")]
        life: dict[str, Any] = {
            "senses": [*senses, {"sense": "energy"}],
            "sensors": "vector",
            "motion": "vector",
        }
        life |= {"speed": 3, "initial_energy": 300, "vision_range": 90, "fitness": {"age": 0.05, "meals": 1}}
        breeding = {"disable_inherit_rate": 0.75, "target_species": 0}
        frogs = self.creatures - herons
        kinds = [
            {"name": "heron", "count": herons, "diet": [{"kind": "frog", "reach": 2, "energy": 40}], **life},
            {"name": "frog", "count": frogs, "diet": [{"kind": "fly", "reach": 6, "energy": 12}], **life},
            {"name": "fly", "count": self.creatures * 3 // 4, "respawn_rate": 0.04},
        ]
        size = {"grid_width": round(1.25 * side), "grid_height": round(0.8 * side), "islands": self.islands}
        length = {"generation_ticks": self.ticks, "max_generations": self.generations}
        rest = {"seed": 11, "stop_on_extinction": False, "archive_interval": self.archive_interval}
        config = {"kinds": kinds, **size, **length, **breeding, **rest}
        for name in self.changes:
            for key, value in CHANGES[name].items():
                if key in ("heron", "frog"):
                    kinds[key == "frog"] |= value
                else:
                    config[key] = value
        for kind in kinds:
            if kind.get("breeding") == "spawn":
                kind["max_count"] = kind["count"] * 5 // 4
                del kind["fitness"]
                config.pop("disable_inherit_rate", None)
        return config


# Creatures that spawn as these do fill their slots, so that every island has about as much work.
SPAWN = {"breeding": "spawn", "spawn_interval": 30, "spawn_min_energy": 20, "spawn_cost": 1, "max_age": 200}
SPAWN |= {"child_energy": "initial"}
LAYERS = {"layers": [6, 2]}
FEELERS = [{"sense": "nearest", "kind": "fly"}, {"sense": "rangefinders", "cells": 5}]
AGE_AND_MEALS = [{"measure": name, "least": 0, "most": 400, "cells": 20} for name in ("age", "distance")]
CHANGES: dict[str, dict[str, Any]] = {
    "births": {"heron": SPAWN, "frog": SPAWN, "birth_interval": 1},
    "mates": {"frog": {"mate_range": 60}},
    "moves": {"migration": {"move": True, "rate": 0.05, "topology": "ring"}},
    "borders": {"migration": {"move": True, "select": "border", "topology": "torus"}},
    "culls": {"schedule": [{"remove": "frog", "fraction": 0.1, "generations": [0], "period": 1}]},
    "barriers": {
        "barriers": [{"x1": 50 * n, "y1": 20, "x2": 50 * n, "y2": 400} for n in range(1, 9)],
        "frog": {"senses": FEELERS},
    },
    "layers": {"frog": LAYERS},
    **{name: {"frog": LAYERS | {"breeding": name}} for name in ("cma_es", "pgpe")},
    "map_elites": {"frog": LAYERS | {"breeding": "map_elites", "descriptors": AGE_AND_MEALS}},
    "crowded": {
        "zones": [{"x": 100, "y": 100, "radius": 10, "grows": ["heron", "frog", "fly"]}],
        "heron": {"diet": [], "speed": 0.01},
        "frog": {"speed": 0.01},
    },
}

SMALL, LARGE = Marsh(200, 60), Marsh(2000, 60)
SIZES = {"200": SMALL, "2,000": LARGE}
HUGE, ISLANDS = Marsh(120_000, 1, ticks=100), Marsh(24, 40, ticks=20, islands=1000)
BRIEF = {"200": SMALL, "2,000": replace(LARGE, generations=8)}
ECOLOGIES = {"200": Marsh(200, 40, 100).changed("births"), "2,000": Marsh(2000, 12, 100).changed("births")}
LANDSCAPES = {size: replace(marsh, islands=4).changed("borders") for size, marsh in ECOLOGIES.items()}


@dataclass(frozen=True)
class Fit:
    """Brains for a task that is the caller's function, which asks each of them 20 questions."""

    population: int

    def config(self) -> dict[str, Any]:
        kind = {"name": "fit", "population": self.population, "inputs": 4, "outputs": 1}
        return {"task": "function", "kinds": [kind], "seed": 11, "max_generations": 100}


FITS = {"200": Fit(200), "2,000": Fit(2000)}


@dataclass(frozen=True)
class Bench:
    """A checkout with its build, and the folder for its inputs. A row works in a scratch folder."""

    tree: Path
    inputs: Path

    def skerry(self, *words: object) -> None:
        call(self.tree / "build" / "skerry", *words)

    @property
    def is_first_release(self) -> bool:
        return "skerry_remove" not in (self.tree / "include" / "skerry.h").read_text()

    def settings(self, world: Marsh | Fit) -> dict[str, Any]:
        config = world.config()
        for kind in config["kinds"] * self.is_first_release:
            kind.pop("child_energy", None)  # it had no other choice
        return config

    def config(self, world: Marsh | Fit) -> Path:
        path = self.inputs / ("-".join(re.findall(r"\w+", str(astuple(world)))) + ".json")
        path.write_text(json.dumps(self.settings(world)))
        return path

    def record(self, world: Marsh) -> Path:
        folder = self.config(world).with_suffix("")
        if not folder.exists():
            self.skerry("run", self.config(world), "--output", folder)
        return folder

    def sweep(self, world: Marsh, seeds: int) -> list[object]:
        """The words of a command that runs a sweep."""
        treatments = {"usual": {}, "bold": {"mutation_rate": 0.5}}
        path = self.config(world).with_suffix(f".sweep{seeds}.json")
        path.write_text(
            json.dumps({"config": world.config(), "islands": 1, "seeds": seeds} | {"treatments": treatments})
        )
        return ["sweep", path, "--threads", 1, "--output"]


def call(*words: object) -> None:
    done = subprocess.run(list(map(str, words)), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
    if done.returncode:
        raise RuntimeError(done.stderr.strip().rpartition("\n")[2])


@dataclass(frozen=True)
class Row:
    prepare: Callable[[Bench], Work]  # its own time does not count
    beside: str | None  # the row that it should cost little more than


ROWS: dict[str, Row] = {}


def add(name: str, prepare: Callable[..., Work], *given: object, beside: str | None = None) -> None:
    ROWS[name] = Row(partial(prepare, *given), beside)


# The commands


def command(line: str, world: Marsh, bench: Bench) -> Work:
    given: dict[str, Any] = {"CONFIG": bench.config, "RUN": bench.record, "TREE": lambda _: bench.tree}
    words = [re.sub("CONFIG|RUN|TREE", lambda m: str(given[str(m[0])](world)), word) for word in line.split()]
    if words[0].startswith("skerry-"):
        return lambda: call(sys.executable, "-m", "skerry", words[0].removeprefix("skerry-"), *words[1:])
    return lambda: bench.skerry(*words)


def sweep(world: Marsh, seeds: int, bench: Bench) -> Work:
    return lambda: bench.skerry(*bench.sweep(world, seeds), "out")


def compare(world: Marsh, seeds: int, bench: Bench) -> Work:
    folder = bench.config(world).with_suffix(f".sweep{seeds}")
    bench.skerry(*bench.sweep(world, seeds), folder)
    return lambda: bench.skerry("compare", folder, "--against", "unevolved", "--threads", 1)


def side_by_side(world: Marsh, bench: Bench) -> Work:
    """Two islands, as two ranks of one run or as two runs that have no launcher."""
    launch = [*["mpirun", "-np", "2"] * (world.islands == 2), str(bench.tree / "build" / "skerry")]
    words = [*launch, "run", str(bench.config(world)), "-q", "--threads", "1"]

    def work() -> None:
        runs = [subprocess.Popen([*words, "--output", f"out{n}"]) for n in range(2 // world.islands)]
        if any([run.wait() for run in runs]):
            raise RuntimeError("a run failed")

    return work


def build(bench: Bench) -> Work:
    """From an empty build folder. Installing the packages is left out, since that depends on the network."""
    script = bench.tree / "jobs" / "local.sh"
    return lambda: call("env", f"SKERRY_BUILD={Path('new').absolute()}", script, "-g", 1, "--output", "out")


COMMANDS = {
    "run": "run CONFIG --output out",
    "run --from": "run --from RUN -g 62 --output out",
    "check": "check CONFIG",
    "status": "status RUN",
    "digest": "digest RUN",
    "describe": "describe methods RUN",
    "compare": "compare RUN RUN",
    **{f"export {to}": f"export RUN --format {to} --output out" for to in ("csv", "h5", "moonai", "genomes")},
    "replay": "replay RUN --output out",
    "probe": "probe RUN --kind frog --other heron --output out.csv",
    "tournament": "tournament RUN --episodes 2 --output out.csv",
    "skerry-plot fitness": "skerry-plot fitness RUN",
    "skerry-plot movie": "skerry-plot movie RUN",
    "skerry-table newick": "skerry-table newick RUN --kind frog",
    "skerry-report": "skerry-report RUN -o out.html",
}
for size, marsh in SIZES.items():
    for title, text in COMMANDS.items():
        add(f"command: {title}, {size}", command, text, marsh)
for many in 20, 200:
    brief = Marsh(2000, many, ticks=5, archive_interval=1)
    add(f"command: tournament, {many} states", command, COMMANDS["tournament"], brief)
for many in 10, 100:
    add(f"command: sweep, {2 * many} runs", sweep, Marsh(200, 3, ticks=20), many)
    add(f"command: compare, {2 * many} runs", compare, Marsh(200, 3, ticks=20), many)
for many in 600, 60_000:
    forecast = f"forecast TREE/configs/forecast/cycles.json --steps {many} --output out"
    add(f"command: forecast, {many:,} steps", command, forecast, SMALL)
add("command: solve, 10 runs", command, "solve TREE/configs/tasks/xor.json --set runs=10", SMALL)
add("command: run, 1,000 islands", command, COMMANDS["run"], ISLANDS)
for size, marsh in BRIEF.items():
    add(f"command: run, layers, {size}", command, COMMANDS["run"], marsh.changed("layers"))
    for title in "cma_es", "pgpe", "map_elites", "barriers":
        plain = f"command: run, layers, {size}" * (title != "barriers")
        add(f"command: run, {title}, {size}", command, COMMANDS["run"], marsh.changed(title), beside=plain)
for size, marsh in ECOLOGIES.items():
    four, plain = replace(marsh, islands=4), f"command: run, births, 4 x {size}"
    add(plain, command, COMMANDS["run"], four)
    for title in "mates", "moves", "borders", "culls":
        add(f"command: run, {title}, 4 x {size}", command, COMMANDS["run"], four.changed(title), beside=plain)
    add(
        f"command: skerry-plot movie, landscape, 4 x {size}",
        command,
        "skerry-plot movie RUN",
        LANDSCAPES[size],
    )
for many, plain in (2000, ""), (20_000, "command: run, crowded, 2,000"):
    crowd = Marsh(many, 1, ticks=20).changed("crowded")
    add(f"command: run, crowded, {many:,}", command, COMMANDS["run"], crowd, beside=plain)
for title, marsh, coupled in (
    ("islands", Marsh(2000, 200), ()),
    ("landscape", Marsh(2000, 400, 100), ("borders",)),
):
    marsh, plain = marsh.changed(*["births"] * bool(coupled)), f"clock: {title}, two runs"
    add(plain, side_by_side, marsh)
    add(f"clock: {title}, two ranks", side_by_side, replace(marsh, islands=2).changed(*coupled), beside=plain)
add("clock: jobs/local.sh", build)


# C


def from_c(name: str, world: Marsh | Fit, bench: Bench) -> Work:
    program, built = bench.inputs / "interfaces", bench.tree / "build"
    flags = f"-I{bench.tree}/include", f"-L{built}", f"-Wl,-rpath,{built}", "-lskerry"
    if not program.exists():
        call(
            "cc",
            "-O2",
            *["-DONLY_RELEASED"] * bench.is_first_release,
            HERE / "interfaces.c",
            *flags,
            "-o",
            program,
        )
    return lambda: call(program, name, bench.config(world), "out", world.config()["max_generations"])


for size, marsh in BRIEF.items():
    for first, *others in ("run(n)", "run(1)", "fitness"), ("step(n)", "step(1)", "control"):
        for title in first, *others:
            add(f"C: {title}, {size}", from_c, title, marsh, beside=f"C: {first}, {size}")
    add(f"C: task, {size}", from_c, "task", FITS[size])
    add(f"C: evaluate, {size}", from_c, "evaluate", marsh.changed("layers"))
    add(f"C: remove, introduce, {size}", from_c, "intervene", ECOLOGIES[size])


# The viewer, and MATLAB's functions


def viewer(world: Marsh, bench: Bench) -> Work:
    """The server's side of showing the last generation. tests/view/speed.py times the page."""
    words: list[Any] = [bench.tree / "build" / "skerry", "view", bench.record(world), "--port", "0"]
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def ask(address: str) -> None:
        while (answer := opener.open(address)).read() and answer.status == 202:
            pass

    def work() -> None:
        with subprocess.Popen(words, stdout=subprocess.PIPE, text=True) as server:
            try:
                url = next(m[0] for line in server.stdout or () if (m := re.search(r"http://\S+", line)))
                frames = (f"frames?tick={tick}&" for tick in range(min(world.ticks, TICKS)))
                for topic in "run?", "chart?", "map?", "scene?", *frames:
                    for island in range(world.islands):
                        ask(f"{url}api/{topic}island={island}&generation={world.generations - 1}")
            finally:
                server.terminate()

    return work


def octave(code: str, world: Marsh, bench: Bench) -> Work:
    code = code.replace("RUN", f"'{bench.record(world)}'")
    return lambda: call("octave-cli", "--norc", "-H", f"--path={bench.tree}/analysis/matlab", "--eval", code)


for size, marsh in (SIZES | {"120,000": HUGE}).items():
    add(f"viewer: a generation, {size}", viewer, marsh)
for size, marsh in LANDSCAPES.items():
    add(f"viewer: a landscape, 4 x {size}", viewer, marsh)
for size, marsh in SIZES.items():
    for title, text in {
        "skerry_table": "skerry_table(RUN, 'population', 'generations', [10 19], 'kind', 'frog');",
        "skerry_genome": "skerry_genome(RUN, 'frog');",
        "skerry_plot": "warning off; skerry_plot(RUN, 'species', 'out.png');",
    }.items():
        add(f"Octave: {title}, {size}", octave, text, marsh)


# Python and PettingZoo


def package() -> Any:
    import skerry.figures

    return skerry


def evolve(world: Marsh | str, each: int | None, output: str | None, fitness: Any, bench: Bench) -> Work:
    skerry = package()
    config = bench.tree / "configs" / f"{world}.json" if isinstance(world, str) else bench.settings(world)

    def work() -> None:
        with skerry.Simulation(config, output=output, seed=11) as sim:
            while not sim.finished:
                sim.run(each, fitness=fitness)

    return work


def task(fit: Fit, _: Bench) -> Work:
    def answer(brains: Any) -> Any:
        return -sum(abs(brains([n / 20] * 4)[:, 0] - n / 20) for n in range(20))

    sim = package().Simulation(fit.config(), task=answer)
    return lambda: sim.run()


def evaluate(world: Marsh, _: Bench) -> Work:
    sim = package().Simulation(world.config())
    weights = sim.weights("frog")
    return lambda: [sim.evaluate("frog", weights, seed=seed) for seed in range(world.generations)]


def intervene(world: Marsh, _: Bench) -> Work:
    sim = package().Simulation(world.config())
    remove, introduce = sim.remove, sim.introduce

    def work() -> None:
        while not sim.finished:
            sim.run(1)
            introduce("frog", count=remove("frog", 0.1) + 1)

    return work


def step(world: Marsh, each: int, _: Bench) -> Work:
    played = package().Simulation(world.config()).world()
    return lambda: [played.step(each) for _ in range(0, TICKS, each)]


def control(world: Marsh, count: int, _: Bench) -> Work:
    """A build with no `worlds` steps one world after another."""
    sim = package().Simulation(world.config())
    at_once = count > 1 and hasattr(sim, "worlds")
    played = [sim.worlds(count)] if at_once else [sim.world(episode=n) for n in range(count)]
    controls = [each.control("frog") for each in played]

    def work() -> None:
        for _ in range(TICKS):
            for each, frogs in zip(played, controls, strict=True):
                frogs.outputs[:] = frogs.inputs[..., 6:8]
                each.step()

    return work


def pettingzoo(world: Marsh, renders: bool, _: Bench) -> Work:
    skerry, mode = package(), ["rgb_array"] * renders
    env = skerry.environment.Environment(skerry.Simulation(world.config()).world(), "frog", *mode)

    def work() -> None:
        seen = env.reset(seed=0)[0]
        for _ in range(20 if renders else TICKS):
            seen = env.render() if renders else env.step({agent: seen[agent][6:8] for agent in env.agents})[0]

    return work


def pickle(world: Marsh, _: Bench) -> Work:
    sim = package().Simulation(world.config())
    sim.run(3)
    return lambda: [copy.copy(thing) for thing in (sim, sim.world())]


def read(work: Callable[[Any], object], world: Marsh, bench: Bench) -> Work:
    return partial(work, package().open_run(bench.record(world)))


def draw(name: str, run: Any) -> None:
    getattr(package().figures, name)(run).savefig("out.png")


READINGS: dict[str, Callable[[Any], object]] = {
    "table": lambda run: run.table("population", kinds="frog"),
    "brain": lambda run: [brain([0] * 10) for brain in [run.brain("frog")] * 1000],
    "ancestry": lambda run: run.ancestry(run.champion("frog").graph["id"]),
    "phylogeny": lambda run: run.phylogeny(),
    "replay": lambda run: run.replay(),
    "behaviour": lambda run: run.behaviour(generations=50),
}
FIGURES = "counts", "species", "network", "response", "tree", "muller", "world", "occupancy"
for size, either in ("classic", "classic"), *BRIEF.items():
    plain, saved = (f"Python: {name}, {size}" for name in ("run(n)", "run(n), output"))
    add(plain, evolve, either, None, None, None)
    add(f"Python: fitness, {size}", evolve, either, None, None, lambda r: r.fitness + r.meals, beside=plain)
    add(saved, evolve, either, None, "out", None, beside=plain)
    add(f"Python: run(1), output, {size}", evolve, either, 1, "out", None, beside=saved)
for size, marsh in BRIEF.items():
    engine = f"Python: step(n), {size}"
    add(f"Python: copy, {size}", pickle, marsh)
    add(engine, step, marsh, TICKS)
    add(f"Python: step(1), {size}", step, marsh, 1, beside=engine)
    add(f"Python: control, {size}", control, marsh, 1, beside=engine)
    add(f"PettingZoo: step, {size}", pettingzoo, marsh, False, beside=engine)
    add(f"PettingZoo: render, {size}", pettingzoo, marsh, True)
    add(f"Python: task, {size}", task, FITS[size], beside=f"C: task, {size}")
    add(f"Python: evaluate, {size}", evaluate, marsh.changed("layers"), beside=f"C: evaluate, {size}")
    add(plain := f"Python: run(n), births, {size}", evolve, ECOLOGIES[size], None, None, None)
    add(f"Python: remove, introduce, {size}", intervene, ECOLOGIES[size], beside=plain)
add("Python: control, 100 worlds of 20", control, Marsh(20, 1), 100, beside="Python: step(n), 2,000")
for size, marsh in SIZES.items():
    for title, reading in (READINGS | {f"figures.{name}": partial(draw, name) for name in FIGURES}).items():
        add(f"Python: {title}, {size}", read, reading, marsh)
add("Python: figures.ancestor, 200", read, partial(draw, "ancestor"), SMALL)
add("Python: figures.world, 120,000", read, partial(draw, "world"), HUGE)
for title in "fitness", "migration", "tree", "muller", "ancestor":
    add(f"Python: figures.{title}, 1,000 islands", read, partial(draw, title), ISLANDS)


def spent() -> float:
    return time.process_time() + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def turn(name: str, bench: Bench, is_timed: bool) -> Figures:
    """It has a process of its own."""
    with tempfile.TemporaryDirectory(dir=bench.inputs) as scratch:
        os.chdir(scratch)
        clock = time.perf_counter if name.startswith("clock") else spent
        work, before = ROWS[name].prepare(bench), clock()
        if is_timed:
            work()
        whose = resource.RUSAGE_SELF if name.startswith("P") else resource.RUSAGE_CHILDREN
        return clock() - before, resource.getrusage(whose).ru_maxrss / 1024


def enter(tree: Path) -> None:
    """Prepares the process from which a checkout's turns are forked."""
    sys.path.insert(0, str(tree / "analysis"))
    os.environ.update(PYTHONPATH=sys.path[0], OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    os.environ.update(SKERRY_PROGRAM=f"{tree}/build/skerry", SKERRY_LIBRARY=f"{tree}/build/libskerry.so.0")


def measure(name: str, bench: Bench, is_first: bool) -> Figures:
    """Before a first turn comes one that only makes the inputs. NaN stands for a missing feature."""
    if name.startswith("P"):
        package()
    for is_timed in [False] * is_first + [True]:
        with ProcessPoolExecutor(1, FORK) as process:
            done = process.submit(turn, name, bench, is_timed)
        if done.exception():
            print(f"{bench.inputs.name}: {name} failed: {done.exception()}", file=sys.stderr)
            return math.nan, math.nan
    return done.result()


class Checkout:
    def __init__(self, tree: Path, inputs: Path, keeps_slow_rows: bool) -> None:
        inputs.mkdir(parents=True, exist_ok=True)
        (inputs / "interfaces").unlink(missing_ok=True)
        self._bench, self._file = Bench(tree, inputs), inputs / "figures.json"
        self._process = ProcessPoolExecutor(1, FORK, enter, (tree,))
        self._stored = json.loads(self._file.read_text()) if self._file.exists() else {}
        slow = {name: [own] for name, own in self._stored.items() if own[0] > SLOW_SECONDS}
        self._turns: dict[str, list[Figures]] = defaultdict(list, slow if keeps_slow_rows else {})

    def take_turn(self, name: str) -> None:
        turns = self._turns[name]
        seconds = sum(each for each, _ in turns)
        if seconds < SLOW_SECONDS or (name.startswith("clock") and seconds < 20 * SLOW_SECONDS):
            turns.append(self._process.submit(measure, name, self._bench, not turns).result())
            print(f"{self._bench.inputs.name}: {name}: {turns[-1][0]:.3g} s", file=sys.stderr)
            self._stored[name] = min(turns)
            self._file.write_text(json.dumps(self._stored, indent=1))

    def close(self) -> None:
        self._process.shutdown()

    def seconds(self, name: str | None) -> float:
        return min(self._turns.get(name or "") or [(math.nan, 0)])[0]

    def cells(self, name: str) -> list[str]:
        times = self.seconds(name) / self.seconds(ROWS[name].beside if ROWS[name].beside != name else None)
        return [f"{self.seconds(name):.3g}", f"{times:.2f}", f"{min(self._turns[name])[1]:.0f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where the inputs and the figures are kept")
    parser.add_argument("--against", type=Path, help="another checkout, built in its build/")
    parser.add_argument("--rows", default="", help="a regular expression, to choose rows by their names")
    parser.add_argument("--turns", type=int, default=3, help="the most that a row gets")
    parser.add_argument("--list", action="store_true", help="print the rows' names, and time nothing")
    options = parser.parse_args()
    names = [name for name in ROWS if re.search(options.rows, name)]
    if not names or options.turns < 1:
        parser.error("--turns must be at least 1" if names else f"no row matches {options.rows}")
    if options.list:
        return print(*names, sep="\n")
    checkouts = [Checkout(HERE.parent, options.folder.resolve() / "this", False)]
    if options.against:
        checkouts.append(Checkout(options.against.resolve(), options.folder.resolve() / "other", True))
    for in_python in False, True:  # Python's come last, since its package would count in the others' memory
        for _, name, checkout in itertools.product(range(options.turns), names, checkouts):
            if name.startswith("P") == in_python:
                checkout.take_turn(name)
    for checkout in checkouts:
        checkout.close()
    from lab import show  # only now, for the same reason

    header = ["Row", *(own := ["Seconds", "Times the plain call", "MB"])]
    rows = [[name, *(cell for checkout in checkouts for cell in checkout.cells(name))] for name in names]
    if options.against:
        header += [*(f"Other: {title}" for title in own), "Ratio"]
        for name, row in zip(names, rows, strict=True):
            row.append(f"{checkouts[0].seconds(name) / checkouts[1].seconds(name):.3f}")
    show("The interfaces", header, (["" if cell == "nan" else cell for cell in row] for row in rows))


if __name__ == "__main__":
    main()
