"""Each function returns a matplotlib Figure, whose `savefig` writes PNG, SVG or PDF.

Those that take `**choice` pass it to `Run.table`, so `generations`, `islands` and `kinds` narrow them.
"""

from collections.abc import Callable, Mapping
from os import PathLike
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..record.scenario import check_world, scenario_of
from ..record.tables import check_among
from ..run import Run
from ..sheets import read_csv
from ..sweep import open_sweep
from .brains import intact, results_of
from .brains import knock_outs as knock_outs
from .brains import response as response
from .drawing import (
    BESIDE,
    COLOURS,
    SCALE,
    by_kind,
    curves,
    island_or_first,
    kind_style,
    legend_of_all,
    literal,
    need,
    note,
    panels,
    style,
    whole_ticks,
)
from .lineages import ancestor as ancestor
from .lineages import muller as muller
from .lineages import tree as tree
from .niches import niches as niches
from .worlds import behaviour as behaviour
from .worlds import counts as counts
from .worlds import occupancy as occupancy
from .worlds import phase as phase
from .worlds import trajectories as trajectories
from .worlds import world as world

MOST_SPECIES_DRAWN = 300
HEAD_COUNTS = ("count", "alive", "born", "species")  # the columns that are 0, not undefined, for a dead kind
CAPTURE_RATE = "captures per 1,000 prey ticks"


def _summaries(run: Run, choice: dict[str, Any], *columns: str) -> pd.DataFrame:
    rows = run.table("generations", columns=["generation", "island", "kind", *columns], **choice)
    return need(rows, "no such generation has been written")


def fitness(run: Run, **choice: Any) -> Figure:
    """Mean and best fitness. Where rivals evolve too, a flat line need not mean that nothing improves."""
    columns = {"mean_fitness": "mean", "best_fitness": "best"}
    rows, kinds = _summaries(run, choice, *columns), scenario_of(run).kinds
    lives_on = any(kinds[name].persists for name in rows["kind"].unique())
    remark = "Where members live on, fitness is a lifetime's total: it rises with age alone." * lives_on
    return curves(rows, columns, "fitness", remark)


def survivors(run: Run, **choice: Any) -> Figure:
    """The share of each population that is alive at the end of an episode."""
    check_world(run)
    rows = _summaries(run, choice, "alive", "count")
    figure = curves(
        rows.assign(share=100 * rows["alive"] / rows["count"]), {"share": ""}, "alive at the end (%)"
    )
    for ax in figure.axes:
        ax.set_ylim(-3, 103)
    return figure


def complexity(run: Run, **choice: Any) -> Figure:
    """The mean size of the genomes."""
    return curves(
        _summaries(run, choice, "mean_complexity"), {"mean_complexity": ""}, "nodes + enabled links"
    )


def diversity(run: Run, **choice: Any) -> Figure:
    """How far apart genomes are, within an island and between islands."""
    rows = need(run.table("diversity", **choice), "no generation has reached diversity_interval")
    apart = {"between": "between islands"} if (rows["other"] != rows["island"]).any() else {}
    return curves(rows, {"within": "within an island", **apart}, "compatibility distance")


def traits(run: Run, **choice: Any) -> Figure:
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
    return note(figure, "Bands: one standard deviation within an island.")


def _stack_species(ax: Axes, rows: pd.DataFrame) -> str:
    largest = rows.groupby("species")["size"].sum().nlargest(MOST_SPECIES_DRAWN).index
    names = rows["species"].where(rows["species"].isin(largest), np.inf)  # the rest are pooled on top
    sizes = rows.groupby(["generation", names])["size"].sum().unstack(fill_value=0)
    if len(sizes) == 1:
        sizes = pd.concat([sizes, sizes]).set_axis(sizes.index[0] + np.array([-0.5, 0.5]))
    colours = ["#DDDDDD" if np.isinf(name) else COLOURS[n % 6] for n, name in enumerate(sizes)]
    ax.stackplot(sizes.index, sizes.to_numpy().T, colors=colours, edgecolor="white", linewidth=0.2)
    ax.set(xlabel="generation", ylabel="individuals")
    ax.margins(0)
    whole_ticks(ax.xaxis, ax.yaxis)
    return "A band is a species." + " Grey pools the smallest." * bool(np.isinf(names).any())


def _explain_one_species(ax: Axes, distances: pd.DataFrame, settings: Mapping[str, Any]) -> str:
    """A lone species would be a flat band, so this shows how far its members are from making two."""
    ax.set_title(f"{ax.get_title()}: one species throughout")
    ax.plot(distances["generation"], distances["within"], marker=".", label="between members", **style(0))
    if not float(settings["target_species"]):
        ax.axhline(float(settings["compatibility_threshold"]), label="compatibility_threshold", **style(1))
    ax.set(xlabel="generation", ylabel="compatibility distance", ylim=(0, 1.1 * ax.get_ylim()[1]))
    ax.legend(frameon=False, loc="center right")
    whole_ticks(ax.xaxis)
    return "Species form where distances pass the threshold, which target_species moves until they do."


def species(run: Run, island: int | None = None, **choice: Any) -> Figure:
    """The sizes of one island's species over time, the oldest at the bottom, or why there is only one."""
    island = island_or_first(run, island)
    rows = run.table("species", islands=island, columns=["generation", "kind", "species", "size"], **choice)
    figure, kinds = by_kind(need(rows, f"island {island} has no logged species"))
    distances = run.table("diversity", islands=island, **choice)
    notes = [f"Island {island}."]
    for ax, own in kinds:
        kind = own["kind"].iloc[0]
        if own["species"].nunique() > 1:
            notes.append(_stack_species(ax, own))
        else:
            settings = run.kind_settings(kind, island)
            notes.append(_explain_one_species(ax, distances[distances["kind"] == kind], settings))
    return note(figure, " ".join(dict.fromkeys(notes)))


def migration(run: Run, **choice: Any) -> Figure:
    """How many migrants went from each island to each other."""
    rows = run.table("migrations", columns=["kind", "source", "island"], **choice)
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
    return figure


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
    for a, b, weight in live.edges(data="weight"):
        width = 0.3 + 2.7 * abs(weight) / largest
        looks = {"linewidth": width, "alpha": 0.75, **style(int(weight < 0))}
        if a == b:
            looks |= {"marker": "o", "markersize": 15, "fillstyle": "none", "markeredgewidth": width}
        ax.plot(*np.transpose([places[a], places[b]]), **looks)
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
) -> Figure:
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
    return note(figure, "Solid: positive weight. Dashed: negative. Width: size. Open circles: hidden nodes.")


def timing(run: Run, **choice: Any) -> Figure:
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
    return figure


def ciao(source: pd.DataFrame | str | PathLike[str], kinds: str | list[str] | None = None) -> Figure:
    """Current individuals against ancestral opponents of their own island, pooled over a tournament."""
    needed = ["kind", "opponent_generation", "captures", "prey_ticks"]
    rows = source if isinstance(source, pd.DataFrame) else read_csv(source, needed)
    rows = intact(rows)
    rows = rows[(rows["opponent_run"] == rows["run"]) & (rows["opponent_island"] == rows["island"])]
    if kinds is not None:
        rows = rows[rows["kind"].isin(np.atleast_1d(kinds))]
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
        ax.set(xlabel="opponents' generation", ylabel="its generation")
        figure.colorbar(image, ax=ax, label=CAPTURE_RATE)
    return figure


def intervals(rows: pd.DataFrame, column: str) -> pd.DataFrame:
    """The mean over seeds and its 95% t interval, by kind, treatment and generation.

    A run's islands are averaged first: they exchange migrants, so only seeds are independent. A mean is
    over the seeds in which the kind still lives, but a run that ended with none left goes on counting as 0.
    """
    keys = ["kind", "treatment", "generation"]
    runs = rows.groupby([*keys, "seed"], observed=True)[column].mean()
    if column in HEAD_COUNTS:
        courses = runs.unstack("generation").sort_index(axis=1)
        runs = courses.mask(courses.ffill(axis=1).eq(0) & courses.isna(), 0).stack().dropna()
    over = runs.groupby(keys, observed=True).agg(["count", "mean", "sem"]).rename(columns={"count": "seeds"})
    from scipy.special import stdtrit  # slow to import, and few figures need it

    half = over.pop("sem") * stdtrit(over["seeds"] - 1, 0.975)
    return over.assign(low=over["mean"] - half, high=over["mean"] + half).sort_index().reset_index()


def progress(
    source: pd.DataFrame | str | PathLike[str],
    column: str = "capture_rate",
    kinds: str | list[str] | None = None,
) -> Figure:
    """A column of a tournament against fixed rivals, by generation. Unlike fitness, it shows learning."""
    rows = (
        source if isinstance(source, pd.DataFrame) else read_csv(source, ["kind", "opponent", "prey_ticks"])
    )
    rows = intact(rows)
    columns = results_of(rows)
    check_among(column, list(dict.fromkeys(["capture_rate", *columns])), "column to draw")
    rows = rows[(rows["opponent"] != "evolved") & (rows["entrant"] != "scripted")]
    if kinds is not None:
        rows = rows[rows["kind"].isin(np.atleast_1d(kinds))]
    need(rows, "no match is against fixed rivals; the tournament needs --against unevolved or scripted")
    keys = ["kind", "opponent", "generation", "run"]
    runs = rows.groupby(keys)[columns].mean().reset_index()
    runs["capture_rate"] = 1000 * runs["captures"] / runs["prey_ticks"]
    over = intervals(runs.rename(columns={"opponent": "treatment", "run": "seed"}), column)
    figure, groups = by_kind(over)
    for ax, own in groups:
        for n, opponent in enumerate(rows["opponent"].unique()):
            line = own[own["treatment"] == opponent]
            ax.plot(line["generation"], line["mean"], marker=".", label=f"against {opponent}", **style(n))
            ax.fill_between(line["generation"], line["low"], line["high"], color=COLOURS[n], alpha=0.18, lw=0)
        ax.set(
            xlabel="generation",
            ylabel=CAPTURE_RATE if column == "capture_rate" else literal(column),
            ylim=(min(own["mean"].min(), 0), None),
        )
        whole_ticks(ax.xaxis)
    figure.axes[-1].legend(frameon=False)
    return _note_seeds(figure, over)


def _note_seeds(figure: Figure, over: pd.DataFrame) -> Figure:
    counted = over["seeds"].clip(lower=1)
    seeds = " to ".join(dict.fromkeys(map(str, (counted.min(), counted.max()))))
    return note(
        figure,
        "One seed, so no intervals." if seeds == "1" else f"Means of {seeds} seeds, with 95% t intervals.",
    )


def sweep(source: pd.DataFrame | str | PathLike[str], column: str | None = None, **choice: Any) -> Figure:
    """A column of a sweep's runs, over time and in each treatment's last generation.

    By default that is `mean_fitness`, or `alive` where the world persists.
    """
    rows = source if isinstance(source, pd.DataFrame) else open_sweep(source, **choice)
    column = column or ("alive" if rows.attrs.get("persists") and "alive" in rows else "mean_fitness")
    check_among(column, list(rows.select_dtypes("number")), "column of numbers")
    over = intervals(need(rows, "no such generation has been written"), column)
    kinds, treatments = list(over["kind"].unique()), list(over["treatment"].unique())
    over_time = len(treatments) <= len(COLOURS)  # more lines than colours cannot be told apart
    titles = [title for kind in kinds for title in [kind] * over_time + [f"{kind}, last generation"]]
    figure, axes = panels(titles, across=2, height=max(3.4, 1 + 0.2 * len(treatments)))
    label = column.replace("_", " ")
    for kind in kinds:
        course, end = axes.pop(0) if over_time else None, axes.pop(0)
        for n, treatment in enumerate(treatments):
            own = over[(over["kind"] == kind) & (over["treatment"] == treatment)]
            look, last = style(n if over_time else 0), own.iloc[-1]
            if last["seeds"]:
                reach = None if np.isnan(last["high"]) else last["high"] - last["mean"]
                end.errorbar(last["mean"], n, xerr=reach, fmt="o", color=look["color"], capsize=3)
            else:
                end.text(0.5, n, "died out", transform=end.get_yaxis_transform(), ha="center", va="center")
            if course:
                course.plot(own["generation"], own["mean"], label=literal(treatment), **look)
                course.fill_between(
                    own["generation"], own["low"], own["high"], color=look["color"], alpha=0.15, lw=0
                )
        end.set_yticks(range(len(treatments)), [literal(treatment) for treatment in treatments])
        end.set(xlabel=label, ylim=(len(treatments) - 0.5, -0.5))
        if course:
            course.set(xlabel="generation", ylabel=label)
            whole_ticks(course.xaxis)
    if over_time:
        figure.axes[1].legend(*figure.axes[0].get_legend_handles_labels(), **BESIDE)
    return _note_seeds(figure, over)


OF_A_RUN: list[Callable[..., Figure]] = [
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
