"""A user's fitness, as the library calls it."""

import functools
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from .. import library
from ..library import InputError
from ..library.interrupts import Interrupts
from ..record.tables import Array, categories_of, names_of
from .callback import Guarded

Function = Callable[[pd.DataFrame], ArrayLike | None]
Fitness = Function | Mapping[str, Function]


@functools.lru_cache
def _labels_of(rows: int) -> pd.Index:
    """Row labels that differ from a reset index. They start at 0, since functions ask for rows.kind[0]."""
    return pd.RangeIndex(0, rows**2, rows)


def _aligned(given: pd.Series, labels: pd.Index, ids: Array) -> pd.Series:
    """Puts a Series in the order of the rows with these labels and ids, by its index and not by position."""
    index = given.index
    if index.name is None and index.equals(labels):
        return given
    if "id" in index.names:
        index, labels = index.get_level_values("id"), pd.Index(ids)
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


def _is_in_order(rows: pd.DataFrame, labels: pd.Index, ids: Array) -> bool:
    """Whether the user's function has left its rows in the order in which it got them."""
    return bool(
        rows.index.equals(labels)
        or np.array_equal(rows.index, ids)
        or np.array_equal(rows.get("id", ()), ids)
    )


class Callback(Guarded):
    """Calls a fitness function for each population, and hands what it gives to the library."""

    def __init__(self, fitness: Fitness, attributes: Mapping[str, Any], interrupts: Interrupts) -> None:
        kinds = attributes["kinds"]
        by_kind = fitness if isinstance(fitness, Mapping) else dict.fromkeys(kinds, fitness)
        for kind, function in by_kind.items():
            if kind not in kinds:
                raise InputError(f"fitness names the kind {kind!r}; choose from {', '.join(kinds)}")
            if not callable(function):
                raise InputError(f"fitness is {function!r}, but must be a function. Weights go in the config")
        self._functions = [by_kind.get(kind) for kind in kinds]
        self._attributes = attributes
        self._about: dict[str, dict[str, Any]] = {}
        super().__init__(interrupts)

    def _frame(self, table: library.Table, columns: dict[str, Any], labels: pd.Index) -> pd.DataFrame:
        """The rows for the user's function. This is called often, so what never changes is cached."""
        if not self._about:
            self._about = table.about()
            self._names = {name: names_of(name, own, self._attributes) for name, own in self._about.items()}
        for name, names in self._names.items():
            columns[name] = categories_of(columns[name], names) if names else columns[name].copy()
        rows = pd.DataFrame(columns, labels, copy=False)
        rows.attrs["units"] = {name: own["units"] for name, own in self._about.items()}
        return rows

    def _call(self, *arguments: Any) -> None:
        table, fitness = arguments[0].contents, arguments[1]
        columns = table.views()
        function, ids = self._functions[columns["kind"][0]], columns["id"]
        if function is None:
            return
        labels = _labels_of(table.rows)
        rows = self._frame(table, columns, labels.view())  # the function may change its rows
        given = function(rows)
        if given is None:
            return
        if isinstance(given, Mapping | pd.DataFrame):
            raise InputError(
                f"fitness gave a {type(given).__name__}, but must give a Series, an array or a list"
            )
        if isinstance(given, pd.Series):
            given = _aligned(given, labels, ids)
            given = (
                given.to_numpy()
                if isinstance(given.dtype, np.dtype)
                else given.to_numpy(float, na_value=np.nan)
            )
        elif not _is_in_order(rows, labels, ids):
            raise InputError(
                "fitness reordered its rows in place, so its values' positions name no members: give a Series"
            )
        is_plain = type(given) is np.ndarray  # a masked array takes long to make
        values = np.asarray(given, float) if is_plain else np.ma.filled(np.ma.asarray(given, float), np.nan)
        if values.shape != (table.rows,):
            raise InputError(
                f"fitness gave the shape {values.shape}, not one number for each of {table.rows} rows"
            )
        library.view(fitness, table.rows, "float64", writable=True)[:] = values
