"""Draws the things of a world, for stills and films. The shapes and colours are the viewer's."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import Collection
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.path import Path
from matplotlib.transforms import AffineDeltaTransform, ScaledTranslation
from PIL import Image, ImageChops

from ..record.scenario import Scenario
from ..record.tables import Array
from .brush import Stamp, Trails
from .drawing import frame_world, literal
from .frames import COLUMNS, Frame
from .ground import Ground
from .tints import joined, tint_keys

DISC = np.exp(2j * np.pi * np.arange(12) / 12)
TRIANGLE = np.array([1.6, -1 + 1j, -1 - 1j])


ZONE_TINTS = {"blocks": "#93a0b370", "grows": "#2f9e4428", "hinders": "#0072b238"}  # as in the viewer
ZONE_NAMES = {"blocks": "blocked zone", "grows": "growing zone", "hinders": "other zone"}
ZONE_CELLS = 400
MOST_ACROSS = 160  # things are drawn as large as if no more fitted across, which keeps them a pixel wide
SIGNAL_PIXELS = 1.5  # the width of the outline of a creature that signals
PLANT_OPACITY = 0.6
NOBODY = {name: np.empty(0) for name in COLUMNS}


def draw_zones(
    ax: Axes, scenario: Scenario, filled: bool = True, corner: Any = (0, 0), cells: int = ZONE_CELLS
) -> None:
    """Draws zones and barriers. A zone is a contour of the depth within it, which allows for a torus."""
    for ends in scenario.barriers:
        x, y = (np.reshape(ends, (2, 2)) + corner).T
        ax.plot(x, y, color="black", linewidth=1.5, solid_capstyle="round")
    places = np.stack(np.meshgrid(*(np.linspace(0, side, cells) for side in scenario.size)), axis=-1)
    x, y = np.moveaxis(places + corner, -1, 0)
    for zone in scenario.zones:
        offsets = scenario.shortest(places - zone.centre)
        disc = zone.radius - np.linalg.norm(offsets, axis=-1)
        depth = disc if zone.radius else np.min(np.array(zone.sides) / 2 - np.abs(offsets), axis=-1)
        depth = -depth if zone.outside else depth
        if filled and depth.max() > 0:
            ax.contourf(x, y, depth, [0, depth.max()], colors=[ZONE_TINTS[zone.effect]], zorder=0)
        elif depth.min() < 0 < depth.max():
            ax.contour(x, y, depth, [0], colors="black", linewidths=0.8, linestyles="dashed")


def draw_scale(ax: Axes, size: Array) -> None:
    """A bar of a round length, over the top right corner."""
    power = 10 ** np.floor(np.log10(size[0] / 5))
    length = max(step * power for step in (1, 2, 5) if step * power <= size[0] / 5 * 1.001)
    above = ax.get_xaxis_transform() + ScaledTranslation(0, 0.12, ax.figure.dpi_scale_trans)
    look = {"transform": above, "color": "black", "clip_on": False}
    ax.add_artist(Line2D([size[0] - length, size[0]], [1, 1], linewidth=2, solid_capstyle="butt", **look))
    ax.text(size[0] - length, 1, f"{length:,g} pixels  ", ha="right", va="center", fontsize="small", **look)


class Marks(Collection):  # type: ignore[misc]
    """Copies of one outline, each moved and turned. A path for each would take ten times as long."""

    def __init__(self, ax: Axes, outline: Array, own: Mapping[str, Array], **look: Any) -> None:
        super().__init__(offsets=np.column_stack([own["x"], own["y"]]), offset_transform=ax.transData, **look)
        corners, headings = np.append(outline, outline[0]), np.nan_to_num(own.get("heading", 0))
        self._outline = Path(np.column_stack([corners.real, corners.imag]), closed=True)
        self.set_transform(AffineDeltaTransform(ax.transData))
        self._turns = np.zeros((len(own["x"]), 3, 3))
        cos, sin = np.cos(headings), np.sin(headings)
        self._turns[:, :2, :2], self._turns[:, 2, 2] = np.array([[cos, sin], [-sin, cos]]).T, 1

    def get_paths(self) -> list[Path]:
        return [self._outline]

    def get_transforms(self) -> Array:
        return self._turns


def draw_ground(ax: Axes, ground: Ground) -> None:
    ax.clear()
    for island, tile in ground.tiles.items():
        draw_zones(ax, tile, True, ground.corners(island), max(ZONE_CELLS // ground.grid[0], 40))
    frame_world(ax, ground.size, labelled=False)


def draw_tints(ax: Axes, ground: Ground, tiles: list[Array]) -> None:
    """Draws the maps' tints for a still, beneath all else."""
    rows, columns = np.max([tile.shape[:2] for tile in tiles], axis=0)
    picture = joined(ground, tiles, columns * ground.grid[0], rows * ground.grid[1])
    ax.imshow(picture, extent=(0, *ground.size, 0), interpolation="antialiased", zorder=-1)


def _outlines(ground: Ground, things: float) -> dict[str, Array]:
    """Each kind's outline, in the order of drawing: plants, then prey, then hunters. A point gets a size
    that suits the number of things."""
    size, outlines = ground.size, {}
    spacing = max(np.sqrt(size.prod() / max(things, 200)), size.max() / MOST_ACROSS)
    for name, kind in sorted(ground.kinds.items(), key=lambda pair: pair[1].thinks + bool(pair[1].victims)):
        radius = max(kind.radius, spacing * (0.15 if kind.victims else 0.12 if kind.thinks else 0.065))
        outlines[name] = radius * (TRIANGLE if kind.victims else DISC)
    return outlines


def draw_things(ax: Axes, ground: Ground, frame: Frame, things: float) -> None:
    """Draws the things of a still, as shapes. A signal is an outline."""
    for name, outline in _outlines(ground, things).items():
        if (own := frame.get(name)) and len(own["x"]):
            kind = ground.kinds[name]
            look = {"facecolor": kind.colour, "alpha": 1 if kind.thinks else PLANT_OPACITY, "zorder": 3}
            widths = SIGNAL_PIXELS * own["signal_0"] if kind.signals else 0
            ax.add_collection(Marks(ax, outline, own, edgecolor="black", linewidth=widths, **look), False)


class Painter:
    """Paints a film's frames, one after another, within some axes that have been drawn.

    `things` is roughly how many are drawn, and `trail` is a trail's length in frames.
    """

    def __init__(self, ax: Axes, ground: Ground, things: float, trail: int = 0) -> None:
        height, (left, bottom, right, top) = int(ax.figure.bbox.height), ax.bbox.extents.round().astype(int)
        self._box = np.s_[max(height - top, 0) : height - bottom, left:right]
        self._ground, self._scale, self._generation = ground, ax.bbox.width / ground.size[0], -1
        self._stamps: dict[str, Stamp] = {}
        self._rims: dict[str, Stamp] = {}
        self._trails: dict[str, Trails] = {}
        for name, outline in _outlines(ground, things).items():
            kind, corners = ground.kinds[name], outline * self._scale
            self._stamps[name] = Stamp(corners, bool(kind.victims))
            if kind.signals:
                self._rims[name] = Stamp(
                    corners * (1 + SIGNAL_PIXELS / abs(corners).min()), bool(kind.victims)
                )
            if trail and kind.thinks:
                self._trails[name] = Trails(trail, self._scale * ground.first.size.min() / 2)
        self._margin = 2 + max(stamp.reach for stamp in [*self._stamps.values(), *self._rims.values()])

    def tint(self, pixels: Array, tiles: list[Array]) -> None:
        """Lays the maps over what the axes show, before `paint`."""
        window = pixels[self._box]
        tints = joined(self._ground, tiles, window.shape[1], len(window)).convert("RGBA")
        window[:] = np.asarray(ImageChops.multiply(Image.fromarray(window), tints))

    def paint(self, pixels: Array, frame: Frame, generation: int = 0) -> None:
        """pixels: (height, width, 4) bytes, of the whole figure."""
        window, margin, kinds = pixels[self._box], self._margin, self._ground.kinds
        sheet = np.empty((len(window) + 2 * margin, window.shape[1] + 2 * margin, 4), np.uint8)
        sheet[margin:-margin, margin:-margin] = window
        places = {
            name: [frame.get(name, NOBODY)[axis] * self._scale + margin for axis in "xy"] for name in kinds
        }
        for name, trails in self._trails.items():
            if generation != self._generation and not kinds[name].persists:
                trails.forget()
            x, y = places[name]
            trails.extend(sheet, frame.get(name, NOBODY)["who"], x, y, kinds[name].colour)
        for name, stamp in self._stamps.items():
            own, kind, (x, y) = frame.get(name, NOBODY), kinds[name], places[name]
            headings = np.nan_to_num(own["heading"]) if kind.victims else np.zeros(1)
            if kind.signals:
                self._rims[name].press(sheet, x, y, headings, own["signal_0"], "black")
            stamp.press(sheet, x, y, headings, 1 if kind.thinks else PLANT_OPACITY, kind.colour)
        window[:], self._generation = sheet[margin:-margin, margin:-margin], generation


def keys(ground: Ground) -> list[Artist]:
    """A legend's entry for each kind, each map and each sort of zone."""
    effects = dict.fromkeys(zone.effect for tile in ground.tiles.values() for zone in tile.zones)
    zones = [Patch(facecolor=ZONE_TINTS[effect], label=ZONE_NAMES[effect]) for effect in effects]
    return [
        Line2D(
            [], [], color=kind.colour, marker=">" if kind.victims else "o", linestyle="", label=literal(name)
        )
        for name, kind in ground.kinds.items()
    ] + [*tint_keys(ground), *zones]
