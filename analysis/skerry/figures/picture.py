"""Draws the things of a world, for stills and films. The shapes and colours are the viewer's."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.lines import Line2D

from ..record.scenario import Scenario
from .drawing import frame_world, literal

DISC = np.exp(2j * np.pi * np.arange(12) / 12)
TRIANGLE = np.array([1.6, -1 + 1j, -1 - 1j])


ZONE_TINTS = {"blocks": "#93a0b370", "grows": "#2f9e4428", "hinders": "#0072b238"}  # as in the viewer
ZONE_CELLS = 400


def draw_zones(ax: Axes, scenario: Scenario, filled: bool = True) -> None:
    """Each is the contour of how far a place is within it, which takes care of the torus."""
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


class Picture:
    """One world on some axes, which `show` changes in place."""

    def __init__(self, ax: Axes, scenario: Scenario) -> None:
        ax.clear()
        draw_zones(ax, scenario)
        frame_world(ax, scenario.size, labelled=False)
        self.scenario, self.layers = scenario, {}
        slots = sum(kind.seats for kind in scenario.kinds.values())
        self.spacing = float(np.sqrt(scenario.size.prod() / max(slots, 200)))
        for name, kind in scenario.kinds.items():
            look = {"facecolor": kind.colour, "linewidth": 0, "zorder": 1 + kind.thinks + bool(kind.victims)}
            self.layers[name] = ax.add_collection(PolyCollection([], alpha=1 if kind.thinks else 0.6, **look))

    def show(self, things: pd.DataFrame) -> None:
        """`things` has the rows of a replay for one tick. A signal is an outline."""
        for name, kind in self.scenario.kinds.items():
            own = things[(things["kind"] == name) & (things["alive"] == 1)]
            radius = max(
                kind.radius, self.spacing * (0.15 if kind.victims else 0.12 if kind.thinks else 0.065)
            )
            facing = np.exp(1j * own["heading"].fillna(0).to_numpy())
            outlines = np.outer(facing, TRIANGLE if kind.victims else DISC)
            corners = radius * outlines + (own["x"].to_numpy() + 1j * own["y"].to_numpy())[:, None]
            self.layers[name].set_verts(np.stack([corners.real, corners.imag], axis=-1))
            if kind.signals and len(own):
                self.layers[name].set(edgecolor="black", linewidth=1.5 * own["signal_0"].to_numpy())


def keys(scenario: Scenario) -> list[Line2D]:
    """A legend's entry for each kind."""
    return [
        Line2D(
            [], [], color=kind.colour, marker=">" if kind.victims else "o", linestyle="", label=literal(name)
        )
        for name, kind in scenario.kinds.items()
    ]
