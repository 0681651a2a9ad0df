"""The maps of a ground, as one picture of tints for each frame. The colours are the viewer's."""

from collections.abc import Iterator, Mapping

import numpy as np
from matplotlib.colors import to_rgb
from matplotlib.patches import Patch
from PIL import Image

from ..analysis.replay import stretches
from ..record import engine
from ..record.scenario import SOIL, Map, scenario_of
from ..record.tables import Array
from ..run import Run
from .drawing import literal
from .ground import Ground

MOST_ACROSS = 512  # pixels of a whole ground's tints
OPACITY, SOIL_OPACITY = 0.55, 0.3  # at a map's highest level

Tints = dict[tuple[int, int], list[Array]]  # by generation and tick, for each tile


def _opacity(look: Map) -> float:
    return SOIL_OPACITY if look.colour == SOIL else OPACITY


def tints_of(looks: Mapping[str, Map], maps: Mapping[str, Array], most: int = MOST_ACROSS) -> Array:
    """What the maps leave of white: (rows, columns, 3) bytes, as fine as the finest map up to `most`."""
    finest = np.max([(1, 1), *(levels.shape for levels in maps.values())], axis=0)
    rows, columns = np.ceil(finest * min(most / finest.max(), 1)).astype(int)
    left = np.full((3, rows, columns), 255, np.float32)
    for name, levels in maps.items():
        look, highest = looks[name], float(levels.max())
        if not highest:
            continue
        shares = levels / (1 + levels) if look.is_scent else levels / max(highest, look.capacity)
        shares = np.asarray(Image.fromarray(shares).resize((columns, rows), Image.Resampling.BOX))
        for channel, part in zip(left, to_rgb(look.colour), strict=True):
            channel *= 1 - _opacity(look) * (1 - part) * shares
    return np.moveaxis(left, 0, -1).round().astype(np.uint8, order="C")


def _replayed(
    run: Run, island: int, moments: list[tuple[int, int]], episode: int, every: int, most: int
) -> Iterator[Array]:
    """One tile's tints at each moment. Once its episode has ended it keeps the last."""
    found, last = dict.fromkeys(moments), tints_of({}, {})
    looks = {generation: scenario_of(run, island, generation).maps for generation in dict(moments)}

    def keep(generation: int, tick: int, maps: dict[str, Array]) -> None:
        if (generation, tick) in found:
            found[generation, tick] = tints_of(looks[generation], maps, most)

    for stretch in stretches(looks):
        engine.replay_maps(run, stretch, island, episode, every, keep)
    for tints in found.values():
        yield (last := last if tints is None else tints)


def tints_at(run: Run, ground: Ground, moments: list[tuple[int, int]], episode: int, every: int) -> Tints:
    """The moments are in order, and their ticks are multiples of `every`. Without maps it gives {}."""
    if not any(tile.maps for tile in ground.tiles.values()):
        return {}
    most = max(MOST_ACROSS // ground.grid[0], 32)
    tiles = [_replayed(run, island, moments, episode, every, most) for island in ground.tiles]
    return {when: each for when, *each in zip(moments, *tiles, strict=True)}


def joined(ground: Ground, tiles: list[Array], width: int, height: int) -> Image.Image:
    """The tiles' tints as one picture of that size."""
    whole, (across, down) = Image.new("RGB", (width, height)), ground.grid
    for place, tile in enumerate(tiles):
        row, column = divmod(place, across)
        left, right = (width * side // across for side in (column, column + 1))
        top, bottom = (height * side // down for side in (row, row + 1))
        if right > left and bottom > top:
            sized = Image.fromarray(tile).resize((right - left, bottom - top), Image.Resampling.NEAREST)
            whole.paste(sized, (left, top))
    return whole


def tint_keys(ground: Ground) -> list[Patch]:
    """A legend's entry for each map."""
    return [
        Patch(
            facecolor=look.colour,
            alpha=_opacity(look),
            label=literal(f"{name} scent" if look.is_scent and name in ground.kinds else name),
        )
        for name, look in ground.first.maps.items()
    ]
