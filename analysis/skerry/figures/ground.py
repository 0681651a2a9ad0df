"""The ground that one picture shows: an island's world, or all the tiles of a landscape."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..record.scenario import Kind, Scenario, check_world, scenario_of
from ..record.tables import Array
from ..run import Run
from .drawing import island_or_first


@dataclass(frozen=True)
class Ground:
    tiles: dict[int, Scenario]  # by island, row by row

    @cached_property
    def first(self) -> Scenario:
        """The first tile. All tiles share its size, its ticks and the names of its kinds."""
        return next(iter(self.tiles.values()))

    @property
    def kinds(self) -> dict[str, Kind]:
        return self.first.kinds

    @cached_property
    def grid(self) -> tuple[int, int]:
        """Its columns and rows, as sk_torus_columns has them."""
        count = len(self.tiles)
        rows = max(rows for rows in range(1, math.isqrt(count) + 1) if count % rows == 0)
        return count // rows, rows

    @property
    def size(self) -> Array:
        return np.asarray(self.first.size * self.grid)

    @property
    def name(self) -> str:
        count = len(self.tiles)
        return f"a landscape of {count} islands" if count > 1 else f"island {next(iter(self.tiles))}"

    @cached_property
    def looks(self) -> list[object]:
        """Whatever is drawn of the ground and may be changed by a schedule."""
        radii = [kind.radius for kind in self.kinds.values()]
        return [*self.size, *radii, *((tile.zones, tile.barriers) for tile in self.tiles.values())]

    def corners(self, islands: int | Array) -> Array:
        """Where the tiles of those islands begin: (..., 2)."""
        places = np.asarray(islands) % len(self.tiles)
        return np.asarray(np.stack(np.divmod(places, self.grid[0])[::-1], axis=-1) * self.first.size)


def ground_of(run: Run, island: int | None, generation: int | None = None) -> Ground:
    """With no `island`, it is the record's whole landscape, or else its first island."""
    check_world(run)
    islands, count = [island_or_first(run, island)], run.config["islands"]
    is_landscape = any(kind.crosses_borders for kind in scenario_of(run, islands[0]).kinds.values())
    if island is None and is_landscape and run.table("generations", -1)["island"].nunique() == count:
        islands = list(range(count))
    return Ground({each: scenario_of(run, each, generation) for each in islands})
