#!/usr/bin/env python3
"""Runs the arms race's experiments of docs/results.md, and prints their tables. Finished runs are kept."""

from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np
import pandas as pd
from lab import Lab, change, interval, main, read, show, starred

KINDS = ("predator", "prey")
# Each measure's title, and the decimals that it is shown with.
MEASURES = {"Prey's life, ticks": 0, "Prey's meals": 2, "Captures per 1,000 prey ticks": 2}


def measure(rows: pd.DataFrame, *keys: str) -> pd.DataFrame:
    """A tournament's rows as MEASURES, for each value of the keys."""
    hunters, prey = (rows[rows.kind == kind].groupby(list(keys)) for kind in KINDS)
    columns = prey.age.mean(), prey.meals.mean(), 1000 * hunters.captures.sum() / hunters.prey_ticks.sum()
    return pd.DataFrame(dict(zip(MEASURES, columns, strict=True)))


def intervals(runs: pd.DataFrame) -> list[str]:
    return [interval(runs[title], decimals) for title, decimals in MEASURES.items()]


def changes(gains: pd.DataFrame, rows: int) -> list[str]:
    """One of a table's `rows` of paired differences, whose intervals all hold together."""
    return [change(gains[title], decimals, rows * len(MEASURES)) for title, decimals in MEASURES.items()]


def panel(lab: Lab) -> None:
    runs = lab.sweep("arms-race")
    against = "--against", "unevolved", "--against", "scripted", "--episodes", 32
    generations = "-g", "0,2,5,10,20,35,50,100,150,last"
    played = lab.table("panel", "tournament", lab.folder / "arms-race", *against, *generations)
    script = lab.table("script", "tournament", runs.folder[0], *against, "--entrant=scripted")
    for opponent, rows in played.groupby("opponent", sort=False):
        scores = measure(rows, "generation", "run")
        table = [[g, *intervals(scores.loc[g])] for g in (0, 10, 50, 100, rows.generation.max())]
        gains = scores.loc[rows.generation.max()] / scores.loc[0]
        table.append(["Last / first", *(interval(gains[title], 2) for title in MEASURES)])
        table.append(["Least of any run", *(f"{gain:.2f}" for gain in gains.min())])
        own = measure(script, "opponent").loc[opponent]
        table.append(
            ["The script itself", *(f"{own[title]:.{places}f}" for title, places in MEASURES.items())]
        )
        show(f"Against {opponent} rivals", ["Generation", *MEASURES], table)


def ancestors(lab: Lab) -> None:
    lab.sweep("arms-race")
    rows = lab.table(
        "ciao", "tournament", lab.folder / "arms-race", "--against", "generations", "--episodes", 4
    )
    generations = rows.generation.unique()
    cells = measure(rows, "generation", "opponent_generation", "run").iloc[:, 2].groupby(level=[0, 1]).mean()
    matrix = [[g, *(f"{rate:.1f}" for rate in cells[g])] for g in generations]
    show("Captures per 1,000 prey ticks", ["Predators \\ prey", *generations], matrix)
    master = measure(rows, "generation", "run")
    steps = list(zip(generations, generations[1:], strict=False))
    table = [[f"{a} to {b}", *changes(master.loc[b] - master.loc[a], len(steps))] for a, b in steps]
    show("Gains against all generations", ["Generations", *MEASURES], table)


def effects(lab: Lab, name: str) -> None:
    runs = lab.sweep(name)
    measures = [f"--measure={measure}" for measure in ("age", "meals", "capture_rate")]
    found = lab.table(f"{name}-effects", "compare", lab.folder / name, "--against", "unevolved", *measures)
    found.loc[found.measure == "capture_rate", ["baseline_mean", "difference", "low", "high"]] *= 1000
    cells = found.set_index(["treatment", "measure"])
    places = dict(zip(("age", "meals", "capture_rate"), MEASURES.values(), strict=True))
    table = []
    for treatment, group in runs.groupby("treatment", sort=False):
        steps = np.mean([read(folder, "timing").agent_steps.sum() for folder in group.folder])
        row = [f"`{treatment}`", f"{steps / 1e6:.1f}"]
        for key, n in places.items():
            if treatment == found.baseline[0]:
                row.append(f"{found[found.measure == key].baseline_mean.iloc[0]:.{n}f}")
            else:
                e = cells.loc[treatment, key]
                row.append(starred(e.difference, e.high - e.difference, n))
        table.append(row)
    show(f"The sweep {name}", ["Treatment", "M agent-steps", *MEASURES], table)


def equal_steps(lab: Lab, name: str, parts: int) -> None:
    """Stops each run at one of `parts` equal parts of the agent-steps of the run that spent fewest."""
    runs = lab.sweep(name)
    spent = [
        read(folder, "timing").groupby("generation").agent_steps.sum().cumsum() for folder in runs.folder
    ]
    budget = min(steps.iloc[-1] for steps in spent) / parts
    runs["generation"] = [steps.index[steps <= budget][-1] for steps in spent]
    played = []
    for run in runs.itertuples():
        episodes = 16 // getattr(run, "islands", 1)
        words = run.folder, "-g", run.generation, "--world", runs.folder[0], "--episodes", episodes
        rows = lab.table(f"{name}-{parts}-{run.task}", "tournament", *words)
        played.append(rows.assign(treatment=run.treatment, seed=run.seed))
    scores = measure(pd.concat(played), "treatment", "seed")
    reached = runs.groupby("treatment", sort=False).generation.mean()
    first, *others = reached.index
    table = [[f"`{first}`", f"{reached[first]:.0f}", *intervals(scores.loc[first])]]
    for other in others:
        cells = changes(scores.loc[other] - scores.loc[first], len(others))
        table.append([f"`{other}`", f"{reached[other]:.0f}", *cells])
    show(
        f"The sweep {name} at {budget / 1e6:.1f} M agent-steps", ["Treatment", "Generation", *MEASURES], table
    )


def settings(lab: Lab) -> None:
    equal_steps(lab, "settings", 8)
    effects(lab, "settings")


def migration(lab: Lab) -> None:
    for parts in 4, 1:
        equal_steps(lab, "migration", parts)


def moonai(lab: Lab) -> None:
    runs = lab.sweep("moonai").query("treatment == 'baseline'")
    scores = measure(lab.table("classic", "tournament", *runs.folder, "-g", "0,last"), "generation", "run")
    gains = scores.loc[scores.index[-1][0]] / scores.loc[0]
    show("The classic world", ["", *MEASURES], [["Last / first", *(interval(gains[t], 2) for t in MEASURES)]])
    effects(lab, "moonai")


def structure(lab: Lab) -> None:
    others = lab.sweep("settings").query("treatment == 'share_by_mean'"), lab.sweep("moonai")
    runs = pd.concat([lab.sweep("arms-race"), others[0], others[1].query("treatment == 'baseline'")])

    def last(folders: Iterable[Path], table: str, kind: int) -> pd.DataFrame:
        return pd.concat(read(folder, table).query(f"kind == {kind}").tail(1) for folder in folders)

    table = []
    for treatment, group in runs.groupby("treatment", sort=False):
        for k, kind in enumerate(KINDS):
            end, spread = last(group.folder, "generations", k), last(group.folder, "diversity", k)
            figures = interval(end.species, 1), interval(spread.within, 2), interval(end.mean_hidden_nodes, 1)
            table.append([f"`{treatment}`", kind, *figures])
    show("At the end", ["Treatment", "Kind", "Species", "Distance between members", "Hidden nodes"], table)


PARTS: dict[str, Callable[[Lab], None]] = {
    "panel": panel,
    "ancestors": ancestors,
    "settings": settings,
    "migration": migration,
    "structure": structure,
    "moonai": moonai,
}


if __name__ == "__main__":
    main(__doc__, PARTS)
