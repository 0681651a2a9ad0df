"""Does memory pay a predator whose prey slip out of sight?"""

from lab import change, interval, show
from matplotlib.figure import Figure
from skerry.figures.drawing import panels

from . import Study, dots

WORLDS: dict[str, dict[str, object]] = {"misty": {}, "clear": {"zones": []}}
BRAINS = {"forgets": {"kinds.predator.recurrent": False}, "remembers": {}}


def run(study: Study) -> Figure:
    runs = study.sweep_of(
        "runs",
        "studies/memory",
        islands=1,
        seeds=study.seeds(5, 20),
        treatments={
            f"{world}_{brain}": WORLDS[world] | BRAINS[brain] for world in WORLDS for brain in BRAINS
        },
        set={"max_generations": study.size(2, 100, 200), "log_interval": 100},
    )
    episodes = study.size(1, 8, 8)
    games = study.table(
        "games", "tournament", *runs.folder, "--against=unevolved", "-g", "last", "--episodes", episodes
    )
    games = games[games.kind == "predator"].join(
        runs.set_index(runs.folder.astype(str))[["treatment", "seed"]], on="run"
    )
    meals = games.groupby(["treatment", "seed"]).meals.mean()

    figure, axes = panels(["With bands of mist", "In clear air"])
    rows = []
    for ax, world in zip(axes, WORLDS, strict=True):
        ours = {brain: meals[f"{world}_{brain}"] for brain in BRAINS}
        gain = ours["remembers"] - ours["forgets"]
        rows.append([world, *(interval(one, 2) for one in ours.values()), change(gain, 2, len(WORLDS))])
        dots(ax, "prey caught, of 8", ours)
        ax.set_ylim(0, 8)
    show("Prey caught", ["World", "Without memory", "With", "Gain"], rows)
    return figure
