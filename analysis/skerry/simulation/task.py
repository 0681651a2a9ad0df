"""A user's task, as the library calls it."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from .. import library
from ..library import InputError
from ..library.interrupts import Interrupts
from .callback import Guarded


class Brains:
    """The members of one population, with a row each. They can be run only until the task returns.

    `seed` is for the task's own random draws. It follows from the run's seed, `island`, `kind` and
    `generation`, so a task that draws from it alone gives one result on any ranks, and after a resume.
    An output spans `least` to `most`, unless it is a sum or comes from `relu`.

    A DataFrame or Series that the task returns goes by its index, which must count from 0 or be named `id`.
    It must have any measure that the kind's `measures`, `descriptors` or `fitness` name. The standard five
    are 0 unless it gives them.
    """

    def __init__(self, pointer: Any) -> None:
        shown: library.Brains = pointer.contents
        self._pointer, self._shown, self._count = pointer, shown, int(shown.count)
        self.kind: str = shown.kind.decode()
        self.island: int = shown.island
        self.generation: int = shown.generation
        self.seed: int = shown.seed
        self.inputs: int = shown.input_count
        self.outputs: int = shown.output_count
        self.least: float = shown.least
        self.most: float = shown.most
        self._weights: NDArray[np.float32] | None = None
        self._rows: tuple[NDArray[np.float32], NDArray[np.float32], int, int] | None = None

    def __len__(self) -> int:
        return self._count

    def __repr__(self) -> str:
        return f"<{self._count} brains of {self.kind} on island {self.island}, generation {self.generation}>"

    def _open(self) -> Any:
        if self._pointer is None:
            raise InputError("these brains are gone: a task can use its brains only until it returns")
        return self._pointer

    def __call__(self, inputs: ArrayLike) -> NDArray[np.float32]:
        """One step of each brain, from (len(brains), inputs) to a new array (len(brains), outputs).

        A single row of inputs is given to all. Recurrent brains keep their memory until `reset`.
        """
        pointer, given = self._open(), np.asarray(inputs)
        if self._rows is None:
            ins, outs = (np.empty((self._count, width), np.float32) for width in (self.inputs, self.outputs))
            self._rows = ins, outs, ins.ctypes.data, outs.ctypes.data
        ins, outs, ins_at, outs_at = self._rows
        if self.inputs:  # or else the library says why there is no brain
            if given.shape not in (ins.shape, ins.shape[1:], (1, self.inputs)):
                raise InputError(f"the inputs have the shape {given.shape}, but the brains take {ins.shape}")
            ins[...] = given
        library.load().skerry_brains_step(pointer, ins_at, outs_at)
        return outs.copy()

    def reset(self) -> None:
        """Blanks the memory of recurrent brains, as it is when the task is called."""
        library.load().skerry_brains_reset(self._open())

    @property
    def ids(self) -> NDArray[np.int64]:
        """As in /population."""
        self._open()
        return library.view(self._shown.ids, self._count, "int64").copy()

    @property
    def weights(self) -> NDArray[np.float32]:
        """(len(brains), weights), for layers or a vector. It is a copy, so changing it changes no member.

        A row goes layer by layer and node by node. A node of the first layer has its weights from the
        inputs, then those from any memory, then its bias. A node of a later layer has its bias, then its
        weights from the layer before. Each lies within ±1024.
        """
        if self._weights is None:
            self._open()
            if not (width := self._shown.weight_count):
                raise InputError(
                    f"{self.kind} has NEAT's brains, whose weights differ in number; give it layers"
                )
            self._weights = (
                library.view(self._shown.weights, self._count * width, "float32").reshape(-1, width).copy()
            )
        return self._weights


Task = Callable[[Brains], ArrayLike | pd.DataFrame | Mapping[str, ArrayLike]]


def _in_order(given: pd.Series | pd.DataFrame, brains: Brains) -> pd.Series | pd.DataFrame:
    """A task may have sorted its rows, so this puts them back in the brains' order by their index."""
    labels = pd.Index(brains.ids) if given.index.name == "id" else pd.RangeIndex(len(brains))
    if given.index.equals(labels):
        return given
    if len(given) != len(labels) or not labels.isin(given.index).all():
        raise InputError(
            f"the task gave {len(given)} rows whose index does not name each of the {len(labels)} brains "
            "once: number them from 0, or index them by brains.ids and name the index id"
        )
    return given.loc[labels]


def _numbers(name: str, given: Any, brains: Brains) -> NDArray[np.float64]:
    if isinstance(given, pd.Series):
        given = _in_order(given, brains)
    try:
        if isinstance(given, np.ma.MaskedArray):
            given = np.where(given.mask, np.nan, given.data)
        values: NDArray[np.float64] = np.asarray(given, dtype=np.float64, order="C")
    except (TypeError, ValueError) as error:
        raise InputError(f"the task gave something other than numbers as {name}: {error}") from None
    if values.shape != (len(brains),):
        what = "None" if given is None else f"the shape {values.shape}"
        raise InputError(f"the task gave {what} as {name}, not one number for each of {len(brains)} brains")
    return values


class Caller(Guarded):
    """Calls a task for each population, and hands what it gives to the library."""

    def __init__(self, task: Task, interrupts: Interrupts) -> None:
        if not callable(task):
            raise InputError(
                f"task is {task!r}, but must be a function. A built-in task is named in the config"
            )
        super().__init__(interrupts)
        self._task = task

    def _call(self, *arguments: Any) -> None:
        (pointer,) = arguments
        brains = Brains(pointer)
        try:
            given = self._task(brains)
            if isinstance(given, pd.DataFrame):
                given = _in_order(given, brains)
                columns = [(name, column.to_numpy()) for name, column in given.items()]
            else:
                columns = list(given.items()) if isinstance(given, Mapping) else [("fitness", given)]
            if (names := [name for name, _ in columns]).count("fitness") != 1:
                raise InputError(f"the task gave the columns {names}, but one must be fitness")
            for name, column in columns:
                values = _numbers(name, column, brains)
                if name == "fitness":
                    library.view(pointer.contents.fitness, len(brains), "float64", writable=True)[:] = values
                else:
                    library.load().skerry_brains_measure(
                        pointer, library.encoded(str(name)), values.ctypes.data
                    )
        finally:
            brains._pointer = None
