"""One episode, played by hand."""

import ctypes
import weakref
from dataclasses import dataclass
from typing import Any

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
    """

    def __init__(self, handle: Any, scenario: Scenario) -> None:
        self._library, self._handle, self._access = library.load(), handle, Access("world")
        # Not at the interpreter's exit, when a daemon thread may still be playing it.
        weakref.finalize(self, self._library.skerry_world_close, handle).atexit = False
        self._shown, self._scenario, self.kinds = handle.contents, scenario, list(scenario.kinds)
        self.width: float = self._shown.width
        self.height: float = self._shown.height

    def __getstate__(self) -> tuple[bytes, Scenario]:
        with self._access.held():
            return library.packed(self._library.skerry_world_pack, self._handle), self._scenario

    def __setstate__(self, state: tuple[bytes, Scenario]) -> None:
        (packed, scenario), handle = state, ctypes.POINTER(library.World)()
        library.load().skerry_world_unpack(packed, len(packed), handle)
        World.__init__(self, handle, scenario)

    def __repr__(self) -> str:
        return f"<skerry world at tick {self.tick}>"

    @property
    def tick(self) -> int:
        """How many have been played."""
        return int(self._shown.tick)

    @property
    def over(self) -> bool:
        return bool(self._shown.is_over)

    @property
    def extinct(self) -> bool:
        """Whether it is over because a kind has died out."""
        return bool(self._shown.is_extinct)

    def reset(self, episode: int = 0) -> None:
        """Back to tick 0. Each episode has its own draws."""
        with self._access.held():
            self._library.skerry_world_reset(self._handle, library.whole("episode", episode))

    def step(self, ticks: int = 1) -> None:
        """Plays that many, or up to the episode's end."""
        with self._access.held():
            end = self.tick + library.whole("ticks", ticks)
            while self.tick < end and not self.over:
                self._library.skerry_world_step(self._handle, min(end - self.tick, TICKS_BETWEEN_INTERRUPTS))

    def _number(self, kind: str) -> int:
        if kind not in self.kinds:
            raise InputError(f"there is no kind {kind!r}; choose from {', '.join(self.kinds)}")
        return self.kinds.index(kind)

    def state(self, kind: str) -> dict[str, Array]:
        """Read-only views with a value for each of the kind's slots. Each step updates them in place."""
        with self._access.held():
            table: library.Table = self._shown.states[self._number(kind)]
            return table.views(self)

    def control(self, kind: str) -> Controls:
        """From now on the kind does what the result's `outputs` say, and not what its brains do."""
        bounds = self._shown.inputs[self._number(kind)].views(self)
        own = library.Controls()
        with self._access.held():
            self._library.skerry_world_control(self._handle, library.encoded(kind), own)
        inputs = library.view(own.inputs, own.slots * own.input_count, "float32", self)
        outputs = library.view(own.outputs, own.slots * own.output_count, "float32", self, writable=True)
        return Controls(
            inputs.reshape(own.slots, -1),
            outputs.reshape(own.slots, -1),
            own.least,
            own.most,
            bounds["least"],
            bounds["most"],
        )
