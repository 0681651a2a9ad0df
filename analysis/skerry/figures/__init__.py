"""Each function returns a matplotlib Figure, which has its `caption` as text.

Those that take `**choice` pass it to `Run.table`, so `generations`, `islands` and `kinds` narrow them.
"""

from collections.abc import Callable, Mapping
from os import PathLike
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from ..record.scenario import check_world, scenario_of
from ..record.tables import check_among
from ..run import Run
from .brains import intact, knock_outs, response, results_of, tournament_rows
from .drawing import (
    BESIDE,
    COLOURS,
    SCALE,
    by_kind,
    captioned,
    curves,
    island_or_first,
    kind_style,
    legend_of_all,
    literal,
    need,
    panels,
    style,
    whole_ticks,
)
from .lineages import ancestor, muller, tree
from .niches import niches
from .saving import CaptionedFigure
from .seeds import draw_seeds, intervals, seeds_caption
from .sweeps import sweep
from .worlds import behaviour, counts, occupancy, phase, trajectories, world

__all__ = [
    "OF_A_RUN",
    "CaptionedFigure",
    "ancestor",
    "behaviour",
    "ciao",
    "complexity",
    "counts",
    "diversity",
    "fitness",
    "intervals",
    "knock_outs",
    "migration",
    "muller",
    "network",
    "niches",
    "occupancy",
    "phase",
    "progress",
    "response",
    "species",
    "survivors",
    "sweep",
    "timing",
    "traits",
    "trajectories",
    "tree",
    "world",
]

MOST_SPECIES_DRAWN = 300
CAPTURE_RATE = "captures per 1,000 prey ticks"


def _summaries(run: Run, choice: dict[str, Any], *columns: str) -> pd.DataFrame:
    rows = run.table("generations", columns=["generation", "island", "kind", *columns], **choice)
    return need(rows, "no such generation has been written")


def fitness(run: Run, **choice: Any) -> CaptionedFigure:
    """Mean and best fitness. Where rivals evolve too, a flat line need not mean that nothing improves."""
    columns = {"mean_fitness": "mean", "best_fitness": "best"}
    rows, kinds = _summaries(run, choice, *columns), scenario_of(run).kinds
    lives_on = any(kinds[name].persists for name in rows["kind"].unique())
    remark = " Where creatures live on, fitness is a lifetime's total, which rises with age alone." * lives_on
    return curves(rows, columns, "fitness", "The mean and the best fitness in each generation." + remark)


def survivors(run: Run, **choice: Any) -> CaptionedFigure:
    """The share of each population that is alive at the end of an episode."""
    check_world(run)
    rows = _summaries(run, choice, "alive", "count")
    figure = curves(
        rows.assign(share=100 * rows["alive"] / rows["count"]),
        {"share": ""},
        "alive at the end (%)",
        "The share of each population that is alive at the end of an episode.",
    )
    for ax in figure.axes:
        ax.set_ylim(-3, 103)
    return figure


def complexity(run: Run, **choice: Any) -> CaptionedFigure:
    """The mean size of the genomes."""
    return curves(
        _summaries(run, choice, "mean_complexity"),
        {"mean_complexity": ""},
        "nodes + enabled links",
        "The mean size of the genomes in each generation.",
    )


def diversity(run: Run, **choice: Any) -> CaptionedFigure:
    """How far apart genomes are, within an island and between islands."""
    rows = need(run.table("diversity", **choice), "no generation has reached diversity_interval")
    apart = {"between": "between islands"} if (rows["other"] != rows["island"]).any() else {}
    return curves(
        rows,
        {"within": "within an island", **apart},
        "compatibility distance",
        "The mean compatibility distance between two genomes.",
    )


def traits(run: Run, **choice: Any) -> CaptionedFigure:
    """Each heritable trait's mean over time."""
    rows = need(run.table("traits", **choice), "no such kind has traits")
    groups, kinds = dict(list(rows.groupby("trait", observed=True))), scenario_of(run).kinds
    figure, axes = panels(list(groups), height=2.6)
    for ax, trait in zip(axes, groups.values(), strict=True):
        for kind, own in trait.groupby("kind", observed=True):
            over, look = own.groupby("generation")[["mean", "deviation"]].mean(), kind_style(kinds, kind)
            ax.plot(over.index, over["mean"], label=literal(kind), marker="o" * (len(over) < 15), **look)
            low, high = over["mean"] - over["deviation"], over["mean"] + over["deviation"]
            ax.fill_between(over.index, low, high, color=look["color"], alpha=0.15, linewidth=0)
        ax.set(xlabel="generation")
        whole_ticks(ax.xaxis)
    legend_of_all(figure)
    return captioned(
        figure, "The mean of each heritable trait. Bands are one standard deviation within an island."
    )


def _stack_species(ax: Axes, rows: pd.DataFrame) -> str:
    largest = rows.groupby("species")["size"].sum().nlargest(MOST_SPECIES_DRAWN).index
    species = rows["species"].astype(float)
    names = species.where(species.isin(largest), np.inf)  # the rest are pooled on top
    sizes = rows.groupby(["generation", names])["size"].sum().unstack(fill_value=0)
    if len(sizes) == 1:
        sizes = pd.concat([sizes, sizes]).set_axis(sizes.index[0] + np.array([-0.5, 0.5]))
    colours = ["#DDDDDD" if np.isinf(name) else COLOURS[n % 6] for n, name in enumerate(sizes)]
    ax.stackplot(sizes.index, sizes.to_numpy().T, colors=colours, edgecolor="white", linewidth=0.2)
    ax.set(xlabel="generation", ylabel="individuals")
    ax.margins(0)
    whole_ticks(ax.xaxis, ax.yaxis)
    return (
        "Each band is one species, with the oldest at the bottom."
        + " The grey band pools the smallest species." * bool(np.isinf(names).any())
    )


def _explain_one_species(ax: Axes, distances: pd.DataFrame, settings: Mapping[str, Any]) -> str:
    """A lone species would be a flat band, so this shows how far its members are from making two."""
    ax.set_title(f"{ax.get_title()}: one species")
    ax.plot(distances["generation"], distances["within"], marker=".", label="between members", **style(0))
    if not float(settings["target_species"]):
        ax.axhline(float(settings["compatibility_threshold"]), label="compatibility_threshold", **style(1))
    ax.set(xlabel="generation", ylabel="compatibility distance", ylim=(0, 1.1 * ax.get_ylim()[1]))
    ax.legend(frameon=False, loc="center right")
    whole_ticks(ax.xaxis)
    return (
        "For a kind that stays one species, the mean distance between its members is shown instead. "
        "A second species forms when a distance passes the threshold."
    )


def species(run: Run, island: int | None = None, **choice: Any) -> CaptionedFigure:
    """The sizes of one island's species over time, the oldest at the bottom, or why there is only one."""
    island = island_or_first(run, island)
    rows = run.table("species", islands=island, columns=["generation", "kind", "species", "size"], **choice)
    figure, kinds = by_kind(need(rows, f"island {island} has no logged species"))
    distances = run.table("diversity", islands=island, **choice)
    notes = [f"The sizes of the species on island {island}."]
    for ax, own in kinds:
        kind = own["kind"].iloc[0]
        if own["species"].nunique() > 1:
            notes.append(_stack_species(ax, own))
        else:
            settings = run.kind_settings(kind, island)
            notes.append(_explain_one_species(ax, distances[distances["kind"] == kind], settings))
    return captioned(figure, *notes)


def migration(run: Run, **choice: Any) -> CaptionedFigure:
    """How many migrants went from each island to each other."""
    tables = [name for name in ("migrations", "moves") if name in run.tables]
    rows = pd.concat([run.table(name, columns=["kind", "source", "island"], **choice) for name in tables])
    figure, kinds = by_kind(need(rows, "no migrant has arrived"), height=4)
    for ax, own in kinds:
        flows = np.zeros((run.config["islands"],) * 2)
        np.add.at(flows, (own["source"], own["island"]), 1)
        image = ax.imshow(np.where(flows, flows, np.nan), cmap=SCALE, vmin=0, interpolation="none")
        if len(flows) <= 10:
            for (source, island), count in own.groupby(["source", "island"]).size().items():
                shade = "white" if count > flows.max() / 2 else "black"
                ax.text(island, source, count, ha="center", va="center", color=shade, fontsize="small")
        ax.set(xlabel="to island", ylabel="from island")
        ax.spines[:].set_visible(True)
        whole_ticks(ax.xaxis, ax.yaxis, figure.colorbar(image, ax=ax, label="migrants").ax.yaxis)
    return captioned(figure, "The number of migrants that went from each island to each other.")


def _without_loops(live: nx.DiGraph) -> nx.DiGraph:
    """A recurrent genome is laid out by its links that lead onward from its inputs."""
    onward = nx.DiGraph(live)
    onward.remove_edges_from([(a, b) for a, b in live.edges if live.nodes[a]["type"] == "output"])
    while not nx.is_directed_acyclic_graph(onward):
        onward.remove_edge(*nx.find_cycle(onward)[-1])
    return onward


def _places(genome: nx.DiGraph, live: nx.DiGraph) -> dict[int, tuple[float, float]]:
    """A node stands as far right as the longest path into it, and near the nodes that feed it."""
    depth: dict[int, int] = {}
    for node in nx.topological_sort(live):
        fed = max((depth[source] + 1 for source in live.pred[node]), default=1)
        depth[node] = fed if genome.nodes[node]["type"] == "hidden" else 0
    last = max(depth.values()) + 1
    depth |= {node: last for node, role in genome.nodes(data="type") if role == "output"}
    places: dict[int, tuple[float, float]] = {}
    for layer in range(last + 1):
        nodes = [node for node in genome if depth[node] == layer]
        if 0 < layer < last:
            nodes.sort(key=lambda node: -np.mean([places[source][1] for source in live.pred[node]] or [0]))
        shift = 0.2 * (-1) ** layer if 0 < layer < last else 0  # or links would run through other nodes
        places |= {node: (layer / last, 1 - (n + 0.5 + shift) / len(nodes)) for n, node in enumerate(nodes)}
    return places


def _draw_genome(ax: Axes, genome: nx.DiGraph) -> None:
    live = nx.subgraph_view(genome, filter_edge=lambda a, b: genome.edges[a, b]["enabled"])
    places = _places(genome, _without_loops(live))
    largest = max((abs(weight) for *_, weight in live.edges(data="weight")), default=0) or 1
    for is_negative in False, True:
        links = [(a, b, abs(w)) for a, b, w in live.edges(data="weight") if (w < 0) == is_negative]
        widths = [0.3 + 2.7 * size / largest for *_, size in links]
        looks = {"alpha": 0.75, **style(is_negative)}
        ax.add_collection(LineCollection([(places[a], places[b]) for a, b, _ in links], lw=widths, **looks))
        for (a, b, _), width in zip(links, widths, strict=True):
            if a == b:
                ax.plot(
                    *places[a], marker="o", markersize=15, fillstyle="none", markeredgewidth=width, **looks
                )
    for node, about in genome.nodes(data=True):
        side = 1 if about["type"] == "output" else -1
        ax.plot(
            *places[node],
            "o",
            color="black",
            markerfacecolor="white" if about["type"] == "hidden" else "black",
        )
        label, align = literal(about.get("label", "")), "left" if side > 0 else "right"
        ax.annotate(
            label, places[node], (7 * side, 0), textcoords="offset points", ha=align, va="center", size=8
        )
    ax.set_axis_off()


def network(
    source: Run | nx.DiGraph,
    generation: int | None = None,
    island: int | None = None,
    kinds: str | list[str] | None = None,
) -> CaptionedFigure:
    """The network of each kind's champion, or of a genome."""
    if isinstance(source, Run):
        need(source.table("generations", -1, kinds=kinds), "no generation has been written")
        at = source.last_row("champions")["generation"] if generation is None else generation
        names = need(source.table("champions", at, island, kinds), "there is no such champion")["kind"]
        genomes = [source.champion(name, generation, island) for name in names.unique()]
    else:
        genomes = [source]
    title = "{kind}, generation {generation}, island {island}"
    figure, axes = panels(
        [title.format(**g.graph) if "island" in g.graph else "" for g in genomes], height=4.4
    )
    for ax, genome in zip(axes, genomes, strict=True):
        _draw_genome(ax, genome)
    return captioned(
        figure,
        "Neural networks, with inputs on the left, outputs on the right, and hidden nodes as open circles.",
        "Solid links have positive weights and dashed links negative ones. Wider links are stronger.",
    )


def timing(run: Run, **choice: Any) -> CaptionedFigure:
    """Where each rank's time went."""
    rows = need(run.table("timing", **choice), "the record has no such timings")
    seconds = rows.groupby("rank").sum().filter(regex="_s$")
    figure, (ax,) = panels([""])
    figure.set_figwidth(9.6 if len(seconds) > 8 else 6)
    below = seconds.cumsum(axis=1) - seconds
    for n, column in enumerate(seconds):
        look = {"color": COLOURS[n], "hatch": ["", "///", "", "...", "xxx"][n % 5], "edgecolor": "white"}
        ax.bar(seconds.index, seconds[column], bottom=below[column], label=column[:-2], linewidth=0, **look)
    ax.set(xlabel="rank", ylabel="seconds", xlim=(-0.9, seconds.index.max() + 0.9))
    ax.set_xticks(seconds.index[:: -(-len(seconds) // 16)])
    handles, labels = ax.get_legend_handles_labels()
    ax.legend(handles[::-1], labels[::-1], **BESIDE)
    return captioned(figure, "The seconds that each rank spent on each activity.")


def ciao(source: pd.DataFrame | str | PathLike[str], kinds: str | list[str] | None = None) -> CaptionedFigure:
    """Current individuals against ancestral opponents of their own island, pooled over a tournament."""
    rows = intact(tournament_rows(source, ["kind", "opponent_generation", "captures", "prey_ticks"], kinds))
    rows = rows[(rows["opponent_run"] == rows["run"]) & (rows["opponent_island"] == rows["island"])]
    figure, groups = by_kind(
        need(rows, "no match is between generations; the tournament needs --against generations"), height=4
    )
    for ax, own in groups:
        sums = own.groupby(["generation", "opponent_generation"])[["captures", "prey_ticks"]].sum()
        rates = (1000 * sums["captures"] / sums["prey_ticks"]).unstack()
        image = ax.imshow(rates, cmap=SCALE, origin="lower", interpolation="none")
        for axis, generations in (ax.xaxis, rates.columns), (ax.yaxis, rates.index):
            shown = np.arange(0, len(generations), -(-len(generations) // 8))
            axis.set_ticks(shown, generations[shown].astype(int))
        ax.set(xlabel="opponents' generation", ylabel="entrant's generation")
        figure.colorbar(image, ax=ax, label=CAPTURE_RATE)
    return captioned(
        figure, "The capture rate when each generation of a kind meets each generation of its opponents."
    )


def progress(
    source: pd.DataFrame | str | PathLike[str],
    column: str = "capture_rate",
    kinds: str | list[str] | None = None,
) -> CaptionedFigure:
    """A column of a tournament against fixed rivals, by generation. Unlike fitness, it shows learning."""
    rows = intact(tournament_rows(source, ["kind", "opponent", "prey_ticks"], kinds))
    columns = results_of(rows)
    check_among(column, list(dict.fromkeys(["capture_rate", *columns])), "column to draw")
    rows = rows[(rows["opponent"] != "evolved") & (rows["entrant"] != "scripted")]
    need(rows, "no match is against fixed rivals; the tournament needs --against unevolved or scripted")
    keys = ["kind", "opponent", "generation", "run"]
    runs = rows.groupby(keys)[columns].mean().reset_index()
    runs["capture_rate"] = 1000 * runs["captures"] / runs["prey_ticks"]
    runs = runs.rename(columns={"opponent": "treatment", "run": "seed"})
    over = intervals(runs, column)
    figure, groups = by_kind(over)
    for ax, own in groups:
        for n, opponent in enumerate(rows["opponent"].unique()):
            line = own[own["treatment"] == opponent]
            ax.plot(line["generation"], line["mean"], marker=".", label=f"against {opponent}", **style(n))
            ax.fill_between(line["generation"], line["low"], line["high"], color=COLOURS[n], alpha=0.18, lw=0)
            seeds = runs[(runs["kind"] == own["kind"].iloc[0]) & (runs["treatment"] == opponent)]
            draw_seeds(ax, seeds["generation"], seeds[column], COLOURS[n])
        ax.set(
            xlabel="generation",
            ylabel=CAPTURE_RATE if column == "capture_rate" else literal(column),
            ylim=(min(runs[column][runs["kind"] == own["kind"].iloc[0]].min(), 0), None),
        )
        whole_ticks(ax.xaxis)
    figure.axes[-1].legend(frameon=False)
    what = "The capture rate" if column == "capture_rate" else f"The {column.replace('_', ' ')}"
    return captioned(figure, f"{what} of each generation against fixed rivals.", seeds_caption(over))


OF_A_RUN: list[Callable[..., CaptionedFigure]] = [
    fitness,
    niches,
    survivors,
    counts,
    phase,
    traits,
    complexity,
    species,
    diversity,
    migration,
    tree,
    muller,
    ancestor,
    network,
    response,
    world,
    trajectories,
    occupancy,
    behaviour,
    timing,
]
