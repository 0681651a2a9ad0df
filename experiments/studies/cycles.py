"""Do the counts of predators and prey cycle? After Lotka (1925) and Volterra (1926)."""

import numpy as np
import pandas as pd
import skerry
from lab import interval
from matplotlib.figure import Figure
from scipy import signal
from skerry.figures.drawing import COLOURS, panels

from . import Study, dots, measured

THEORY = 0.25  # of a period, for small swings
# The tiny form: about a third of the area, at the same densities.
SMALL = {
    "grid_width": 600,
    "grid_height": 600,
    "kinds.grass.count": 540,
    "kinds.hare.count": 110,
    "kinds.hare.max_count": 1000,
    "kinds.lynx.count": 15,
    "kinds.lynx.max_count": 300,
}


def counts(run: skerry.Run) -> pd.DataFrame:
    """Those alive, with a row a tick at which a generation ends."""
    alive = run.table("generations").pivot(index="generation", columns="kind", values="alive")
    return alive.set_axis((alive.index + 1) * run.config["generation_ticks"])


def rhythm(run: skerry.Run) -> pd.Series:
    """After the first sixth of the run, less any trend. The period is the strongest that both kinds share."""
    alive = counts(run)
    alive = alive.iloc[len(alive) // 6 :]
    hares, lynx = signal.detrend(alive.hare), signal.detrend(alive.lynx)
    rate = 1 / (alive.index[1] - alive.index[0])
    frequencies, shared = signal.csd(lynx, hares, rate, nperseg=len(alive) // 2, nfft=8 * len(alive))
    peak = 1 + np.abs(shared[1:]).argmax()
    lag = np.angle(shared[peak]) / (2 * np.pi)
    swing = hares.std() / alive.hare.mean()
    return pd.Series(
        {"swing": swing, "period": 1 / frequencies[peak], "lag": lag, "lynx": alive.lynx.iloc[-1]}
    )


def run(study: Study) -> Figure:
    runs = study.sweep_of(
        "runs",
        "studies/cycles",
        islands=1,
        seeds=study.seeds(8, 5, 20),
        treatments={"control": {"kinds.lynx.diet.0.chance": 0}, "hunting": {}},
        set={"max_generations": study.size(800, 3000, 3000), **study.size(SMALL, {}, {})},
    )
    control, hunting = measured(runs, rhythm).values()
    lasting = hunting[hunting.lynx > 0]
    cycle = interval(lasting.swing, 3), interval(lasting.period, 0), interval(lasting.lag, 3)
    rows = [
        ["Lynx starve", str(len(control)), interval(control.swing, 3), "", ""],
        ["Lynx hunt, and last", f"{len(lasting)} of {len(hunting)}", *cycle],
    ]
    study.expect("Hares swing more where lynx hunt", lasting.swing, control.swing)
    study.expect("Lynx follow hares by more than an eighth of a period", lasting.lag, THEORY / 2)
    study.expect("Lynx follow hares by less than three eighths of a period", 1.5 * THEORY, lasting.lag)
    study.publish(
        "Cycles", ["Treatment", "Runs", "Hares' swing", "Period, ticks", "Lynx's lag, periods"], rows
    )

    figure, (left, middle, right) = panels([f"Seed {lasting.index[0]}", "Hares' swing", "Lynx's lag"], 3)
    starved, hunted = (
        counts(skerry.open_run(folder)) for folder in runs.folder[runs.seed == lasting.index[0]]
    )
    left.plot(starved.hare, color="grey", label="hares, where lynx starve")
    left.plot(hunted.hare, color=COLOURS[0], label="hares")
    left.plot(hunted.lynx, color=COLOURS[1], label="lynx")
    left.set(xlabel="tick", ylabel="alive")
    left.set_ylim(top=1.45 * starved.hare.max())
    left.legend(frameon=False, fontsize="small", loc="upper left")
    dots(middle, "standard deviation / mean", {"lynx starve": control.swing, "lynx hunt": lasting.swing})
    dots(right, "periods", {"lynx hunt": lasting.lag}, {"lynx hunt": THEORY})
    right.set_ylim(min(0, lasting.lag.min()), 1.6 * max(THEORY, lasting.lag.max()))
    return figure
