"""Does our NEAT solve XOR and the two poles as fast as that of Stanley and Miikkulainen (2002)?"""

from lab import interval
from matplotlib.figure import Figure
from skerry.figures.drawing import panels

from . import Study, dots

PAPER = {"xor": 4755, "double-pole": 3600}
FILES = {"the paper's settings": "-paper", "ours": ""}
UNSEEN = 10_000  # seeds below this chose our settings


def run(study: Study) -> Figure:
    seeds = [UNSEEN + seed for seed in study.seeds(30, 100, 500)]
    figure, axes = panels(["XOR", "Two poles, with velocities"])
    rows = []
    for ax, (task, paper) in zip(axes, PAPER.items(), strict=True):
        ours = {name: study.solve(task + end, seeds, max_generations=500) for name, end in FILES.items()}
        for end, own in zip(FILES.values(), ours.values(), strict=True):
            figures = interval(own.evaluations, 0), f"{paper:,}", interval(own.hidden_nodes, 2)
            rows.append([f"`{task}{end}.json`", f"{own.solved.sum()} of {len(own)}", *figures])
        theirs, tuned = (own.evaluations for own in ours.values())
        study.expect(
            f"The paper's settings solve {task} within twice the paper's evaluations", 2 * paper, theirs
        )
        study.expect(f"Our settings solve {task} in fewer evaluations than the paper's", theirs, tuned)
        dots(ax, "evaluations", {n: own.evaluations for n, own in ours.items()}, dict.fromkeys(FILES, paper))
        ax.set_yscale("log")
    study.publish("Evaluations", ["File", "Solved", "Evaluations", "Paper", "Hidden nodes"], rows)
    return figure
