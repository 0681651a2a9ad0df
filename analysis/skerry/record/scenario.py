"""What analysis needs to know of an island's world: its space, who lives on whom, and how kinds look."""

import colorsys
import itertools
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from . import engine
from .reader import Record
from .tables import Array, RecordError

# The viewer's colours (colours.js). A test in the browser holds the two together.
PLANTS = ["#2f9e44", "#8a9a2b", "#1f8a7a"]
WARM, COOL = (-45, 105, 0), (160, 125, 190)  # in degrees of hue: an arc's start and width, and the first hue
HINDRANCE, SOIL = "#0072b2", "#93a0b3"
GOLDEN_RATIO = 0.618034
ENDS = "x1", "y1", "x2", "y2"


@dataclass(frozen=True)
class Kind:
    slots: int  # the most that an island holds
    brain: str
    persists: bool
    has_species: bool  # that bear on its breeding
    sight: float
    radius: float
    victims: frozenset[str]  # the kinds with a brain that it eats alive or strikes
    colour: str
    signals: int = 0
    crosses_borders: bool = False

    @property
    def thinks(self) -> bool:
        return self.brain != "none"


@dataclass(frozen=True)
class Zone:
    centre: tuple[float, float]
    radius: float  # or 0 for a rectangle
    sides: tuple[float, float]
    outside: bool
    effect: str  # blocks, grows or hinders


@dataclass(frozen=True)
class Map:
    colour: str
    is_scent: bool  # it is marked, and so has no highest level
    capacity: float = 1


@dataclass(frozen=True)
class Scenario:
    size: Array  # (2): width and height
    wraps: bool
    ticks: int
    kinds: dict[str, Kind]
    zones: tuple[Zone, ...] = ()
    barriers: tuple[tuple[float, ...], ...] = ()  # each x1, y1, x2, y2
    maps: dict[str, Map] = field(default_factory=dict)
    has_world: bool = True  # without one it has no size and no ticks

    @property
    def creatures(self) -> list[str]:
        return [name for name, kind in self.kinds.items() if kind.thinks]

    @property
    def persists(self) -> bool:
        return any(kind.persists for kind in self.kinds.values())

    def threats(self, victim: str) -> list[str]:
        return [name for name, kind in self.kinds.items() if victim in kind.victims]

    def shortest(self, offsets: Array) -> Array:
        """Offsets (n, 2), taken the short way round where the world wraps."""
        return np.asarray(offsets - self.size * np.round(offsets / self.size)) if self.wraps else offsets


def _colour(thinks: bool, hunts: bool, place: int) -> str:
    """`place` counts the earlier kinds that have the same role."""
    if not thinks:
        return PLANTS[place % len(PLANTS)]
    start, width, first = WARM if hunts else COOL
    hue = start + (first - start + place * GOLDEN_RATIO * width) % width
    return "#" + "".join(
        f"{int(255 * part + 0.5):02x}" for part in colorsys.hsv_to_rgb(hue / 360 % 1, 1, 0.9)
    )


def _zone(settings: Mapping[str, Any]) -> Zone:
    x, y, radius, width, height = (
        float(settings.get(key, 0)) for key in ("x", "y", "radius", "width", "height")
    )
    effect = "blocks" if settings.get("blocked") else "grows" if settings.get("grows") else "hinders"
    return Zone((x, y), radius, (width, height), bool(settings.get("outside")), effect)


def _maps(world: Mapping[str, Any], kinds: Mapping[str, Kind]) -> dict[str, Map]:
    """Those that are listed and then the scents, with the viewer's colours."""
    markers = [kind for kind in world["kinds"] if kind.get("marks")]
    scents = {
        kind.get("mark_map", kind["name"]): Map(kinds[kind["name"]].colour, True)
        for kind in reversed(markers)
    }
    grazed = {item["map"] for kind in world["kinds"] for item in kind.get("grazes", [])}
    maps, greens = {}, itertools.cycle(PLANTS)
    for own in world.get("maps") or []:
        name, hinders = own["name"], own["speed"] < 1 or own["sight"] < 1 or own["cost"] > 0
        if name in scents:
            maps[name] = scents[name]
        else:
            colour = next(greens) if name in grazed else HINDRANCE if hinders else SOIL
            maps[name] = Map(colour, False, own["capacity"])
    return maps | dict(reversed(scents.items()))


def check_world(run: Record) -> None:
    if "task" in run.config:
        raise RecordError(
            f"that needs a world, but {run.path} has the task {run.config['task']} and no world"
        )


def scenario_of(run: Record, island: int = 0, generation: int | None = None) -> Scenario:
    """An island's scenario. The schedule is applied only if a generation is given."""
    if generation is not None and run.config.get("schedule"):
        world = engine.settings(run.config, island, generation)
    else:
        world = run.island_settings(island)
    thinking = {kind["name"] for kind in world["kinds"] if kind["brain"] != "none"}
    kinds = {}
    roles: list[tuple[bool, bool]] = []
    for name, own in zip(run.kinds, world["kinds"], strict=True):
        eaten = {meal["kind"] for meal in own.get("diet", []) if not meal.get("corpses")}
        struck = {blow["kind"] for blow in own.get("attacks", [])}
        role = name in thinking, bool(struck or eaten & thinking)
        kinds[name] = Kind(
            slots=int(max(own.get("count", 0), own.get("max_count") or 0)),
            brain=own["brain"],
            persists="rank_by" in own,  # a stored kind has just the settings that apply to it
            has_species="survival_fraction" in own,
            sight=float(own.get("vision_range") or world.get("vision_range", 0)),
            radius=float(own.get("radius") or 0),
            victims=frozenset((struck | eaten) & thinking),
            colour=_colour(*role, roles.count(role)),
            signals=int(own.get("signals", 0)),
            crosses_borders=own.get("migration", {}).get("select") == "border",
        )
        roles.append(role)
    if "task" in world:
        return Scenario(np.zeros(2), False, 0, kinds, has_world=False)
    size = np.array([float(world["grid_width"]), float(world["grid_height"])])
    wraps, ticks = world["boundary_mode"] == "wrap", int(world["generation_ticks"])
    zones = tuple(map(_zone, world.get("zones") or []))
    barriers = tuple(tuple(float(ends[key]) for key in ENDS) for ends in world.get("barriers") or [])
    return Scenario(size, wraps, ticks, kinds, zones, barriers, _maps(world, kinds))
