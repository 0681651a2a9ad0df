"""Draws the things of a world, for stills and films. The shapes and colours are the viewer's."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import Collection
from matplotlib.lines import Line2D
from matplotlib.path import Path
from matplotlib.transforms import AffineDeltaTransform

from ..record.scenario import Scenario
from ..record.tables import Array
from .drawing import frame_world, literal

DISC = np.exp(2j * np.pi * np.arange(12) / 12)
TRIANGLE = np.array([1.6, -1 + 1j, -1 - 1j])


ZONE_TINTS = {"blocks": "#93a0b370", "grows": "#2f9e4428", "hinders": "#0072b238"}  # as in the viewer
ZONE_CELLS = 400
MOST_ACROSS = 160  # things are drawn as large as if no more fitted across, which keeps them a pixel wide
DRAWN = "^(alive|x|y|heading|signal_0)$"  # the columns of a replay

Frame = Mapping[str, Mapping[str, Array]]  # each kind's columns, as `World.state` has them


def draw_zones(ax: Axes, scenario: Scenario, filled: bool = True) -> None:
    """With the barriers. A zone is the contour of how far a place is within it, which allows for a torus."""
    for x1, y1, x2, y2 in scenario.barriers:
        ax.plot([x1, x2], [y1, y2], color="black", linewidth=1.5, solid_capstyle="round")
    x, y = np.meshgrid(*(np.linspace(0, side, ZONE_CELLS) for side in scenario.size))
    for zone in scenario.zones:
        offsets = scenario.shortest(np.stack([x, y], axis=-1) - zone.centre)
        disc = zone.radius - np.linalg.norm(offsets, axis=-1)
        depth = disc if zone.radius else np.min(np.array(zone.sides) / 2 - np.abs(offsets), axis=-1)
        depth = -depth if zone.outside else depth
        if filled and depth.max() > 0:
            ax.contourf(x, y, depth, [0, depth.max()], colors=[ZONE_TINTS[zone.effect]], zorder=0)
        elif depth.min() < 0 < depth.max():
            ax.contour(x, y, depth, [0], colors="black", linewidths=0.8, linestyles="dashed")


class Marks(Collection):  # type: ignore[misc]
    """Copies of one outline, each moved and turned. A path for each would take ten times as long."""

    def __init__(self, ax: Axes, outline: Array, **look: Any) -> None:
        super().__init__(offsets=np.empty((0, 2)), offset_transform=ax.transData, **look)
        corners = np.append(outline, outline[0])
        self._outline = Path(np.column_stack([corners.real, corners.imag]), closed=True)
        self.set_transform(AffineDeltaTransform(ax.transData))
        self.place(*np.empty((3, 0)))

    def place(self, x: Array, y: Array, headings: Array) -> None:
        self._turns = np.zeros((len(x), 3, 3))
        cos, sin = np.cos(headings), np.sin(headings)
        self._turns[:, :2, :2], self._turns[:, 2, 2] = np.array([[cos, sin], [-sin, cos]]).T, 1
        self.set_offsets(np.column_stack([x, y]))
        self.set_visible(len(x) > 0)

    def get_paths(self) -> list[Path]:
        return [self._outline]

    def get_transforms(self) -> Array:
        return self._turns


class Picture:
    """One world on some axes, which `show` changes in place."""

    def __init__(self, ax: Axes, scenario: Scenario) -> None:
        ax.clear()
        draw_zones(ax, scenario)
        frame_world(ax, scenario.size, labelled=False)
        self.scenario, self.layers = scenario, {}
        slots = sum(kind.seats for kind in scenario.kinds.values())
        spacing = max(np.sqrt(scenario.size.prod() / max(slots, 200)), scenario.size.max() / MOST_ACROSS)
        for name, kind in scenario.kinds.items():
            look = {"facecolor": kind.colour, "linewidth": 0, "zorder": 1 + kind.thinks + bool(kind.victims)}
            radius = max(kind.radius, spacing * (0.15 if kind.victims else 0.12 if kind.thinks else 0.065))
            outline = radius * (TRIANGLE if kind.victims else DISC)
            marks = Marks(ax, outline, alpha=1 if kind.thinks else 0.6, **look)
            self.layers[name] = ax.add_collection(marks, autolim=False)

    def show(self, frame: Frame) -> None:
        """A signal is an outline."""
        for name, marks in self.layers.items():
            own = frame[name]
            alive = own["alive"] == 1
            marks.place(own["x"][alive], own["y"][alive], np.nan_to_num(own["heading"][alive]))
            if self.scenario.kinds[name].signals and alive.any():
                marks.set(edgecolor="black", linewidth=1.5 * own["signal.0"][alive])

    def paint(self) -> None:
        """Draws the things alone, over what the canvas has."""
        for marks in sorted(self.layers.values(), key=Marks.get_zorder):
            marks.axes.draw_artist(marks)


def frames_of(rows: pd.DataFrame, scenario: Scenario) -> dict[tuple[int, int], Frame]:
    """A replay's rows, by generation and tick."""
    columns = {name.replace("signal_", "signal."): rows[name].to_numpy() for name in rows.filter(regex=DRAWN)}
    places = rows.groupby(["generation", "tick", "kind"], observed=True).indices
    return {
        when: {
            kind: {name: values[places.get((*when, kind), [])] for name, values in columns.items()}
            for kind in scenario.kinds
        }
        for when in sorted({key[:2] for key in places})
    }


def keys(scenario: Scenario) -> list[Line2D]:
    """A legend's entry for each kind."""
    return [
        Line2D(
            [], [], color=kind.colour, marker=">" if kind.victims else "o", linestyle="", label=literal(name)
        )
        for name, kind in scenario.kinds.items()
    ]
