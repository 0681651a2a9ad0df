"""A user's fitness, as the library calls it."""

import os
import sys
import traceback
from collections.abc import Callable, Mapping
from typing import Any, NoReturn

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from .. import library
from ..library import InputError
from ..library.interrupts import Interrupts
from ..record.tables import frame_of

Function = Callable[[pd.DataFrame], ArrayLike | None]
Fitness = Function | Mapping[str, Function]


def _aligned(given: pd.Series, labels: pd.Index, ids: pd.Index) -> pd.Series:
    """In the order of the rows, which have these labels and ids. Its position never says whose a value is."""
    index = given.index
    if "id" in index.names:
        index, labels = index.get_level_values("id"), ids
    elif any(name is not None for name in index.names):
        raise InputError(
            f"fitness gave a Series indexed by {index.names}, but it must be by id, or as the rows are"
        )
    if len(index) != len(labels) or not labels.isin(index).all():
        raise InputError(
            f"fitness gave a Series whose index does not name each of the {len(labels)} rows once: keep the "
            "rows' index, or index it by id and give the index that name. An array goes by position"
        )
    return given.set_axis(index).loc[labels]


def _is_in_order(rows: pd.DataFrame, labels: pd.Index, ids: pd.Index) -> bool:
    """Whether rows that a function has had still stand as they were given."""
    return bool(
        rows.index.equals(labels) or rows.index.equals(ids) or np.array_equal(rows.get("id", ()), ids)
    )


def _end_child(failure: BaseException | None) -> NoReturn:
    """A child that a fitness function has forked must not go on with its parent's run."""
    status = failure.code if isinstance(failure, SystemExit) else failure
    if status is not None and not isinstance(status, int):
        traceback.print_exception(failure)
    for stream in sys.stdout, sys.stderr:
        stream.flush()
    os._exit(status if isinstance(status, int) else status is not None)


class Callback:
    """An exception cannot pass through C, so it is kept in `failure`."""

    def __init__(self, fitness: Fitness, attributes: Mapping[str, Any], interrupts: Interrupts) -> None:
        kinds = attributes["kinds"]
        by_kind = fitness if isinstance(fitness, Mapping) else dict.fromkeys(kinds, fitness)
        for kind, function in by_kind.items():
            if kind not in kinds:
                raise InputError(f"fitness names the kind {kind!r}; choose from {', '.join(kinds)}")
            if not callable(function):
                raise InputError(f"fitness is {function!r}, but must be a function. Weights go in the config")
        self._functions = [by_kind.get(kind) for kind in kinds]
        self._attributes, self._interrupts = attributes, interrupts
        self._process = os.getpid()
        self.failure: BaseException | None = None

    def __call__(self, _: object, table: Any, fitness: int) -> int:
        try:
            try:
                self._interrupts.at_once = True
                self._assess(table.contents, fitness)
            finally:
                self._interrupts.at_once = False
        except BaseException as failure:
            self.failure = failure
        if os.getpid() != self._process:
            _end_child(self.failure)
        return self.failure is not None

    def _assess(self, table: library.Table, fitness: int) -> None:
        columns = {name: values.copy() for name, values in table.views().items()}
        function = self._functions[columns["kind"][0]]
        if function is None:
            return
        rows = frame_of("population", [columns], table.about(), self._attributes)
        # No fresh index has these labels. They start at 0, since functions ask for rows.kind[0].
        rows.index = pd.RangeIndex(0, len(rows) ** 2, len(rows))
        labels, ids = rows.index.copy(), pd.Index(rows["id"], copy=True)  # the function may change its rows
        given = function(rows)
        if given is None:
            return
        if isinstance(given, Mapping | pd.DataFrame):
            raise InputError(
                f"fitness gave a {type(given).__name__}, but must give a Series, an array or a list"
            )
        if isinstance(given, pd.Series):
            given = _aligned(given, labels, ids).to_numpy(float, na_value=np.nan)
        elif not _is_in_order(rows, labels, ids):
            raise InputError(
                "fitness reordered its rows in place, so its values' positions name no members: give a Series"
            )
        values = np.ma.filled(np.ma.asarray(given, float), np.nan)
        if values.shape != (table.rows,):
            raise InputError(
                f"fitness gave the shape {values.shape}, not one number for each of {table.rows} rows"
            )
        library.view(fitness, table.rows, "float64", writable=True)[:] = values
