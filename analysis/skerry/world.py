"""One episode or many, played by hand."""

import ctypes
import weakref
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import library
from .library import InputError
from .library.access import Access
from .record.scenario import Scenario
from .record.tables import Array

TICKS_BETWEEN_INTERRUPTS = 1000


@dataclass(frozen=True)
class Controls:
    """A kind's senses and actions, with a row for each slot. Write to `outputs` before a step."""

    inputs: Array
    outputs: Array
    least: float  # of the outputs
    most: float
    least_inputs: Array  # a bound for each input, which holds but for rounding
    most_inputs: Array


class World:
    """A copy of an island's next generation, from `Simulation.world`. Playing it leaves the run alone.

    A copy or a pickle of it is independent, and stands at the same tick.
    One from `Simulation.worlds` is many: its arrays, `tick`, `over` and `extinct` have a first axis for them.

    Each call of `step` renews all arrays, so `step(10)` costs much less than ten calls. Where a kind
    persists, each of many worlds holds a copy of the island.
    """

    def __init__(self, handle: Any, scenario: Scenario, shape: tuple[int, ...] = ()) -> None:
        self._library, self._handle, self._access = library.load(), handle, Access("world")
        # Not at the interpreter's exit, when a daemon thread may still be playing it.
        weakref.finalize(self, self._library.skerry_world_close, handle).atexit = False
        self._shown, self._scenario, self.kinds = handle.contents, scenario, list(scenario.kinds)
        self.shape = shape
        self.width: float = self._shown.width
        self.height: float = self._shown.height

    def __getstate__(self) -> tuple[bytes, Scenario, tuple[int, ...]]:
        with self._access.held():
            return library.packed(self._library.skerry_world_pack, self._handle), self._scenario, self.shape

    def __setstate__(self, state: tuple[bytes, Scenario, tuple[int, ...]]) -> None:
        (packed, scenario, shape), handle = state, ctypes.POINTER(library.World)()
        library.load().skerry_world_unpack(packed, len(packed), handle)
        World.__init__(self, handle, scenario, shape)

    def __repr__(self) -> str:
        return f"<skerry world at tick {self._shown.tick}>"

    def _each(self, name: str, sort: type) -> Any:
        return (
            self._shown.episodes[0].views()[name].astype(sort)
            if self.shape
            else sort(getattr(self._shown, name))
        )

    @property
    def tick(self) -> Any:
        """How many ticks have been played."""
        return self._each("tick", int)

    @property
    def over(self) -> Any:
        return self._each("is_over", bool)

    @property
    def extinct(self) -> Any:
        """Whether the episode is over because a kind has died out."""
        return self._each("is_extinct", bool)

    def reset(self, episode: int = 0, where: ArrayLike = True) -> None:
        """Back to tick 0. Each episode has its own draws.

        Of many worlds, those for which `where` is true start again, with the episodes from `episode` on.
        """
        chosen = np.ravel(where)
        if chosen.dtype != bool or np.shape(where) not in ((), self.shape):
            raise InputError(f"where is {where!r}, but must be true or false for each world")
        episodes, chosen = np.full(self.shape or 1, -1, np.int32), np.broadcast_to(chosen, self.shape or 1)
        end = library.whole("episode", episode) + int(chosen.sum())
        library.whole("the last episode", end - 1, -1)
        episodes[chosen] = range(episode, end)
        with self._access.held():
            self._library.skerry_worlds_reset(self._handle, episodes.ctypes.data)

    def step(self, ticks: int = 1) -> None:
        """Plays that many ticks, or up to the episode's end."""
        with self._access.held():
            left = library.whole("ticks", ticks)
            while left > 0 and not self._shown.is_over:
                self._library.skerry_world_step(self._handle, min(left, TICKS_BETWEEN_INTERRUPTS))
                left -= TICKS_BETWEEN_INTERRUPTS

    def _number(self, kind: str) -> int:
        if kind not in self.kinds:
            raise InputError(f"there is no kind {kind!r}; choose from {', '.join(self.kinds)}")
        return self.kinds.index(kind)

    def state(self, kind: str) -> dict[str, Array]:
        """Read-only views with a value for each of the kind's slots. Each step updates them in place.

        They are `id`, `alive`, `x`, `y`, `vx`, `vy`, `heading`, `energy`, `age`, `meals`, `distance`, the
        `fitness` so far, any fields that parts add, `traits.NAME` and `markers` (a bit each). `heading` is
        as in /ticks, so it is NaN for most creatures until they have moved.
        """
        with self._access.held():
            table: library.Table = self._shown.states[self._number(kind)]
            return {name: values.reshape(*self.shape, -1) for name, values in table.views(self).items()}

    def map(self, name: str) -> Array:
        """A copy of a map's levels as they now are: (rows, columns). A kind's name gives its scent."""
        found, each = library.Map(), []
        with self._access.held():
            for index in range(self._shown.episodes[0].rows):
                self._library.skerry_world_map(self._handle, index, library.encoded(name), found)
                each.append(found.view())
            return np.reshape(np.array(each), (*self.shape, found.rows, found.columns))

    def control(self, kind: str) -> Controls:
        """From now on the kind does what the result's `outputs` say, and not what its brains do."""
        bounds = self._shown.inputs[self._number(kind)].views(self)
        own = library.Controls()
        with self._access.held():
            self._library.skerry_world_control(self._handle, library.encoded(kind), own)
        rows = own.slots * self._shown.episodes[0].rows
        inputs = library.view(own.inputs, rows * own.input_count, "float32", self)
        outputs = library.view(own.outputs, rows * own.output_count, "float32", self, writable=True)
        return Controls(
            inputs.reshape(*self.shape, own.slots, -1),
            outputs.reshape(*self.shape, own.slots, -1),
            own.least,
            own.most,
            bounds["least"],
            bounds["most"],
        )
