"""Figures of what a brain does with its senses."""

from os import PathLike

import numpy as np
import pandas as pd

from ..record.reader import names
from ..record.scenario import Scenario, check_world, scenario_of
from ..record.tables import NothingToDraw, check_among
from ..run import Run
from ..sheets import read_csv
from .drawing import COLOURS, by_kind, captioned, island_or_first, literal, need, panels
from .saving import CaptionedFigure

CELLS, ARROW_STEP = 39, 3


def _usual_other(run: Run, scenario: Scenario, kind: str) -> str | None:
    """The kind to set around a champion: one that it senses, by preference a threat or a victim."""
    labels = run.labels(kind)["inputs"]
    each = [*scenario.threats(kind), *scenario.kinds]
    seen = [name for name in each if any(label.startswith(f"{name} ") for label in labels)]
    liked = [*scenario.threats(kind), *scenario.kinds[kind].victims]
    return min(seen, key=lambda name: (name not in liked, name == kind), default=None)


def response(
    run: Run,
    generation: int = -1,
    island: int | None = None,
    kinds: str | list[str] | None = None,
    other: str | None = None,
) -> CaptionedFigure:
    """Where each champion goes, as one other thing stands at each place around it."""
    check_world(run)
    island, (generation,) = island_or_first(run, island), run.chosen(generation, 1)
    scenario = scenario_of(run, island)
    living = run.table("generations", generation, island, names(kinds)).query("count > 0")["kind"]
    pairs = [(kind, other or _usual_other(run, scenario, kind)) for kind in living]
    tables = {(a, b): run.response(a, b, generation, island, CELLS) for a, b in pairs if b is not None}
    if not tables:
        raise NothingToDraw("no such kind lives and senses another")
    figure, axes = panels([f"{kind}, with one {thing}" for kind, thing in tables], height=3.6)
    for ax, ((kind, _), rows) in zip(axes, tables.items(), strict=True):
        x, y, across, down = (
            rows[column].to_numpy().reshape(CELLS, CELLS) for column in ("x", "y", "move_x", "move_y")
        )
        closing, label = (x * across + y * down) / np.maximum(np.hypot(x, y), 1e-30), "share of top speed"
        if "turn" in rows:  # one that steers has hardly moved after a tick
            closing, label = np.sign(y) * rows["turn"].to_numpy().reshape(x.shape), "degrees turned"
        most = abs(closing).max() or 1
        image = ax.pcolormesh(
            x, y, closing, cmap="PuOr_r", vmin=-most, vmax=most, alpha=0.75, rasterized=True
        )
        figure.colorbar(image, ax=ax, label=f"{label} toward it", shrink=0.7)
        some = np.s_[ARROW_STEP // 2 :: ARROW_STEP, ARROW_STEP // 2 :: ARROW_STEP]
        scale = (np.hypot(across, down).max() or 1) / (0.8 * ARROW_STEP * (x[0, 1] - x[0, 0]))
        ax.quiver(
            *(part[some] for part in (x, y, across, down)),
            angles="xy",
            scale_units="xy",
            scale=scale,
            pivot="mid",
        )
        ax.plot(0, 0, ">", color=scenario.kinds[kind].colour, markeredgecolor="black", markersize=11)
        ax.set(xlabel="its place, x (pixels)", ylabel="y (pixels)", aspect="equal")
        ax.invert_yaxis()
    return captioned(
        figure,
        f"How the champion of generation {generation} on island {island} responds to one other thing.",
        "The champion is in the middle, and each arrow is its move when the other thing stands there.",
    )


def tournament_rows(
    source: pd.DataFrame | str | PathLike[str], needs: list[str], kinds: str | list[str] | None
) -> pd.DataFrame:
    """The rows of some kinds, from a tournament's table or its CSV, which must have the columns `needs`."""
    rows = source if isinstance(source, pd.DataFrame) else read_csv(source, needs)
    return rows if kinds is None else rows[rows["kind"].isin(np.atleast_1d(kinds))]


def intact(rows: pd.DataFrame) -> pd.DataFrame:
    """The rows of a tournament that have no knock-out."""
    return rows[rows["knocked_out"].isna()] if "knocked_out" in rows else rows


def results_of(rows: pd.DataFrame) -> list[str]:
    """The columns of a tournament that tell how the entrant did."""
    others = (
        "run generation island kind entrant world_run world episode ticks count knocked_out links_cut".split()
    )
    others += ["opponent", "opponent_run", "opponent_generation", "opponent_island"]
    return [column for column in rows.select_dtypes("number") if column not in others]


def knock_outs(
    source: pd.DataFrame | str | PathLike[str], column: str = "fitness", kinds: str | list[str] | None = None
) -> CaptionedFigure:
    """What each knock-out of a tournament changes, against the intact entrant in the same episodes."""
    rows = tournament_rows(source, ["kind", "fitness"], kinds)
    check_among(column, results_of(rows), "column to draw")
    match, whole = list(rows)[: list(rows).index("episode") + 1], intact(rows)
    cut = need(rows.drop(whole.index), "nothing is knocked out; the tournament needs --knock-out")
    pairs = cut.merge(whole[[*match, column]], on=match, suffixes=("", "_intact"))
    figure, groups = by_kind(pairs.assign(change=pairs[column] - pairs[f"{column}_intact"]))
    for ax, own in groups:
        changes = own.groupby("knocked_out", sort=False)["change"]
        means = changes.mean()
        ax.barh(range(len(means)), means, 0.6, color=COLOURS[0], alpha=0.45)
        for place, (_, each) in enumerate(changes):
            ax.plot(each, np.full(len(each), place), "|", color="black", alpha=0.5)
        ax.locator_params("x", nbins=4)
        ax.axvline(0, color="black", linewidth=0.8)
        ax.set_yticks(range(len(means)), [literal(name) for name in means.index])
        ax.set(xlabel=literal(f"change in {column}"), ylim=(len(means) - 0.5, -0.5))
    return captioned(
        figure,
        f"The change in {column} when a sense is knocked out, against the same episode played intact.",
        "Bars are means, and each mark is one episode.",
    )
