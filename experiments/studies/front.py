"""Does dispersal evolve at an expanding front, and do neutral markers form sectors behind it?"""

import json
import math
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import skerry
from lab import ROOT, change, interval
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.figure import Figure
from numpy.typing import NDArray
from scipy import spatial
from skerry.figures.drawing import panels

from . import Study, dots

CONFIG = ROOT / "configs" / "studies" / "front.json"
FOUNDERS, MARKERS, TILE = 250, 64, 200
FRONT = 0.1  # the share of a spreading population that is furthest out
APART = 90, 100  # pixels between the two of a pair whose markers are compared


def census(folder: Path) -> pd.DataFrame:
    """Those alive at the end, placed from the middle of the landscape."""
    with skerry.Simulation(output=folder, resume=True) as sim:
        across = math.isqrt(sim.config["islands"])
        tiles = []
        for island in range(across**2):
            tile = pd.DataFrame(sim.world(island).state("barnacle")).query("alive == 1")
            row, column = divmod(island, across)
            tiles.append(
                tile.assign(x=tile.x + (column - across / 2) * TILE, y=tile.y + (row - across / 2) * TILE)
            )
    living = pd.concat(tiles).rename(columns={"traits.dispersal": "dispersal"})
    return living.assign(radius=np.hypot(living.x, living.y))[["x", "y", "radius", "dispersal", "markers"]]


def alleles(living: pd.DataFrame) -> NDArray[np.bool_]:
    bits = living.markers.to_numpy(np.uint64)[:, None] >> np.arange(MARKERS, dtype=np.uint64)
    return np.asarray(bits & 1, bool)


def sectoring(living: pd.DataFrame) -> float:
    """The share of markers that two have alike where one lies outward of the other, less that abreast."""
    places, bits = living[["x", "y"]].to_numpy(), alleles(living)
    pairs = spatial.KDTree(places).query_pairs(APART[1], output_type="ndarray")
    a, b = pairs[np.hypot(*(places[pairs[:, 0]] - places[pairs[:, 1]]).T) > APART[0]].T
    way, middle = places[b] - places[a], (places[a] + places[b]) / 2
    cosine = np.abs((way * middle).sum(axis=1)) / (np.hypot(*way.T) * np.hypot(*middle.T))
    alike = (bits[a] == bits[b]).mean(axis=1)
    outward, abreast = cosine > math.cos(math.pi / 8), cosine < math.sin(math.pi / 8)
    return float(alike[outward].mean() - alike[abreast].mean())


def measures(living: pd.DataFrame, spread: pd.DataFrame) -> dict[str, float]:
    """The places are those of the spreading population with the same seed."""
    inner, outer = spread.radius.quantile([1 - FRONT, 1])
    core = living.dispersal[(living.x.abs() < TILE / 2) & (living.y.abs() < TILE / 2)].mean()
    front = living.dispersal[living.radius.between(inner, outer)].mean()
    sectors = sectoring(living[living.radius.between(TILE / 2, outer)])
    return {"core": core, "front": front, "rise": front - core, "sectors": sectors, "reach": outer}


def draw(ax: Axes, living: pd.DataFrame, reach: float, values: Any, **colours: Any) -> PathCollection:
    ax.set(xlim=(-reach, reach), ylim=(reach, -reach), aspect="equal", xticks=[], yticks=[])
    ax.spines[:].set_visible(False)
    return ax.scatter(living.x, living.y, c=values, s=2.5, linewidths=0, **colours)


def census_of(study: Study, name: str, seed: int, settings: dict[str, object]) -> pd.DataFrame:
    """Each run has all of the ranks, which share its tiles."""
    folder = study.folder / f"{name}-{seed}"
    if not (folder / "outcome.json").exists():
        sets = [f"--set={key}={json.dumps(value)}" for key, value in settings.items()]
        study.call("run", CONFIG, "--seed", seed, "--output", folder, *sets)
    return census(folder)


def run(study: Study) -> Figure:
    across, seeds = study.size(5, 11, 11), study.seeds(6, 5, 20)
    size = {"islands": across**2, "max_generations": study.size(4, 8, 8)}
    treatments: dict[str, dict[str, object]] = {
        "spreading": {"overrides.0.islands": str(across**2 // 2)},
        "everywhere": {"overrides": [], "kinds.barnacle.count": FOUNDERS},
    }
    living = {
        (name, seed): census_of(study, name, seed, settings | size)
        for name, settings in treatments.items()
        for seed in seeds
    }
    ours = {
        name: pd.DataFrame([measures(living[name, seed], living["spreading", seed]) for seed in seeds])
        for name in treatments
    }
    spreading, everywhere = ours.values()
    rows = [
        [
            name.capitalize(),
            interval(own.core, 1),
            interval(own.front, 1),
            change(own.rise, 1, 4),
            change(own.sectors, 3, 4),
        ]
        for name, own in ours.items()
    ]
    study.expect("Dispersal is higher at the front than in the core", spreading.front, spreading.core)
    study.expect(
        "It is higher there than at the same place in the control", spreading.front, everywhere.front
    )
    study.expect("Markers form sectors more than in the control", spreading.sectors, everywhere.sectors)
    header = ["Population", "Core", "Front", "Front less core", "Sectoring"]
    study.publish("Dispersal, in pixels", header, rows)
    furthest = max(living["spreading", seed][["x", "y"]].abs().to_numpy().max() for seed in seeds)
    print(f"The furthest is {furthest:.0f} pixels along an axis, which wraps at {across * TILE // 2}.\n")

    titles = ["Spreading: dispersal", "Spreading: three markers", "Dispersal, front less core"]
    titles += ["Everywhere: dispersal", "Everywhere: three markers", "Sectoring"]
    figure, axes = panels(titles, 3, 4.2)
    for row, name in enumerate(ours):
        first, reach = living[name, seeds[0]], spreading.reach[0]
        drawn = draw(axes[3 * row], first, reach, first.dispersal.to_numpy(), vmin=0, vmax=40)
        draw(axes[3 * row + 1], first, reach, alleles(first)[:, :3] @ [1, 2, 4], cmap="Dark2", vmin=0, vmax=8)
        figure.colorbar(drawn, ax=axes[3 * row], label="pixels", shrink=0.7)
    dots(axes[2], "pixels", {name: own.rise for name, own in ours.items()})
    dots(axes[5], "markers alike, outward less abreast", {name: own.sectors for name, own in ours.items()})
    return figure
