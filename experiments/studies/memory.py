"""Does memory pay a predator whose prey slip out of sight?"""

from lab import change, interval
from matplotlib.figure import Figure
from skerry.figures.drawing import panels

from . import Study, dots

WORLDS: dict[str, dict[str, object]] = {"misty": {}, "clear": {"zones": []}}
BRAINS = {"forgets": {"kinds.predator.recurrent": False}, "remembers": {}}
# The tiny form: half the predators and prey, in short episodes, with many small mutations.
SMALL = {
    "generation_ticks": 120,
    "initial_weight_range": 2,
    "weight_mutation_chance": 0.3,
    "weight_mutation_power": 0.3,
    "weight_replace_rate": 0,
    "kinds.predator.population": 32,
    "kinds.prey.count": 4,
    "kinds.prey.team": 4,
}


def run(study: Study) -> Figure:
    runs = study.sweep_of(
        "runs",
        "studies/memory",
        islands=1,
        seeds=study.seeds(12, 5, 20),
        treatments={
            f"{world}_{brain}": WORLDS[world] | BRAINS[brain] for world in WORLDS for brain in BRAINS
        },
        set={"max_generations": study.size(150, 100, 200), "log_interval": 100, **study.size(SMALL, {}, {})},
    )
    games = study.table(
        "games",
        "tournament",
        *runs.folder,
        "--against=unevolved",
        "-g",
        "last",
        "--episodes",
        study.size(40, 8, 8),
    )
    games = games[games.kind == "predator"].join(
        runs.set_index(runs.folder.astype(str))[["treatment", "seed"]], on="run"
    )
    meals = games.groupby(["treatment", "seed"]).meals.mean()

    figure, axes = panels(["With bands of mist", "In clear air"])
    rows, gains = [], {}
    for ax, world in zip(axes, WORLDS, strict=True):
        ours = {brain: meals[f"{world}_{brain}"] for brain in BRAINS}
        gain = gains[world] = ours["remembers"] - ours["forgets"]
        rows.append(
            [world.capitalize(), *(interval(one, 2) for one in ours.values()), change(gain, 2, len(WORLDS))]
        )
        dots(ax, f"prey caught, of {study.size(4, 8, 8)}", ours)
        ax.set_ylim(0, 8)
    study.expect("Memory pays in mist", gains["misty"])
    study.expect("Memory pays more in mist than in clear air", gains["misty"], gains["clear"])
    study.publish("Prey caught", ["World", "Prey caught without memory, of 8", "With", "Gain"], rows)
    return figure
