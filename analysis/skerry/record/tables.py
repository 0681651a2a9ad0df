"""Reads chosen rows and columns from any of Skerry's HDF5 files of tables."""

import bisect
import functools
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from itertools import compress
from pathlib import Path
from typing import Any

import h5py
import numpy as np
import pandas as pd
from numpy.typing import NDArray

FORMAT_VERSION = 3
BLOCK = 1 << 20  # rows that are sifted at once
MOST_READS = 64  # a block with more stretches than this is quicker to read whole

Array = NDArray[Any]


class RecordError(ValueError):
    """A file cannot be read, or does not hold what was asked for."""


class NothingToDraw(RecordError):
    """The record is sound, but has no rows for this figure or table."""


UNSAVED: dict[Path, Callable[[], object]] = {}  # by folder, how to save a simulation that has put that off


def save_unsaved(folder: Path | None = None) -> None:
    for own, save in list(UNSAVED.items()):
        if folder is None or own == folder.resolve():
            save()


def _open(path: Path) -> h5py.File:
    try:
        return h5py.File(path, "r", locking=False)  # many cluster file systems refuse locks
    except OSError:
        pass  # HDF5 also fails this if the process already has the file open with locks
    try:
        return h5py.File(path, "r")
    except OSError as error:
        raise RecordError(f"cannot read {path}: {error if path.exists() else 'it is missing'}") from None


def _open_part(path: Path) -> h5py.File:
    part = _open(path)
    own = [_plain(part.attrs.get(key)) for key in ("run_id", "first_generation", "end_generation")]
    if path.name != "{}-{}-{}.h5".format(*own):
        part.close()
        raise RecordError(f"{path} is damaged: it is not the part that its name says")
    return part


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return [_plain(item) for item in value]
    if isinstance(value, bytes):
        return value.decode()
    return value.item() if isinstance(value, np.generic) else value


def attributes_of(item: h5py.HLObject) -> dict[str, Any]:
    return {name: _plain(value) for name, value in item.attrs.items()}


@contextmanager
def snapshot(path: Path) -> Iterator[tuple[h5py.File, list[h5py.File]]]:
    """The file, and the files that hold its rows: itself or, while its run goes on, its parts.

    Parts are read directly, because HDF5 would give fill values for a missing one. Once they are
    open, the run may merge them away and do no harm.
    """
    save_unsaved(path.parent)
    before = None
    while True:
        with ExitStack() as files:
            index = files.enter_context(_open(path))
            if "format_version" not in index.attrs:
                raise RecordError(f"{path} is not one of Skerry's files")
            if index.attrs["format_version"] > FORMAT_VERSION:
                raise RecordError(f"a later version of Skerry wrote {path}; use that version's package")
            names = _plain(index.attrs.get("parts", []))
            try:
                parts = [files.enter_context(_open_part(path.parent / name)) for name in names]
            except RecordError:
                if names == before:
                    raise
                before = names  # the run may just have replaced the index
                continue
            yield index, parts or [index]
            return


def names_of(column: str, about: Mapping[str, Any], root: Mapping[str, Any]) -> list[str] | None:
    """What the numbers of an index or a code stand for, by its own attributes and its file's."""
    listed = root.get("kinds" if column == "kind" else column + "_names")
    if listed is not None:
        return list(_plain(listed))
    if about.get("units") == "code":
        return re.findall(r"(?:^|, )\d+ ([^,]+)", about["description"])
    return None


def _spans(group: h5py.Group, generations: Array | None) -> list[tuple[int, int]]:
    """The stretches of rows that hold some generations, which are sorted. Found by bisection."""
    if generations is None:
        return [(0, len(next(iter(group.values()))))]
    keys = group["generation"]
    spans = np.split(generations, np.flatnonzero(np.diff(generations) > 1) + 1)
    return [
        (bisect.bisect_left(keys, span[0]), bisect.bisect_right(keys, span[-1]))
        for span in spans
        if len(span)
    ]


def _sifted(datasets: Mapping[str, h5py.Dataset], first: int, end: int, where: Mapping[str, Array]) -> Array:
    keep = np.ones(end - first, bool)
    for column, values in where.items():
        keep &= np.isin(datasets[column][first:end], values)
    return keep


def _kept(dataset: h5py.Dataset, first: int, keep: Array, stretches: Array) -> list[Array]:
    if len(stretches) > MOST_READS:
        return [dataset[first : first + len(keep)][keep]]
    return [dataset[first + start : first + end] for start, end in stretches]


def _read(groups: Sequence[h5py.Group], columns: Sequence[str], where: dict[str, Array]) -> dict[str, Array]:
    if not where and len(groups) == 1 and isinstance(groups[0], h5py.Group):
        return {column: groups[0][column][:] for column in columns}
    generations = where.pop("generation", None)
    pieces = {column: [np.empty(0, groups[0][column].dtype)] for column in columns}
    for group in groups:
        datasets = {column: group[column] for column in {*columns, *where}}
        for start, end in _spans(group, generations):
            for first in range(start, end, BLOCK):
                keep = _sifted(datasets, first, min(first + BLOCK, end), where)
                stretches = np.flatnonzero(np.diff(keep, prepend=False, append=False)).reshape(-1, 2)
                for column in pieces:
                    pieces[column] += _kept(datasets[column], first, keep, stretches)
    return {column: np.concatenate(pieces.pop(column)) for column in list(pieces)}


def check_among(name: Any, known: Sequence[Any], what: str) -> None:
    if name not in known:
        raise RecordError(f"there is no {what} {name!r}; choose from {', '.join(map(str, known))}")


def _numbers(wanted: Any, names: list[str] | None, column: str) -> Array:
    values: list[Any] = [wanted] if np.isscalar(wanted) else list(wanted)
    for i, value in enumerate(values):
        if isinstance(value, str):
            check_among(value, names or [], column)
            values[i] = (names or []).index(value)
    return np.array(sorted(set(values)))


def categories_of(codes: Array, names: Sequence[str]) -> pd.Categorical:
    """A categorical with only the names that occur. Pandas would sort all rows to find those."""
    if len(codes) and not 0 <= codes.min() <= codes.max() < len(names):
        return pd.Categorical.from_codes(codes, names).remove_unused_categories()
    used = np.bincount(codes, minlength=len(names)) > 0
    return _one_of_each(tuple(names), tuple(used.tolist()))[codes]


@functools.lru_cache
def _one_of_each(names: tuple[str, ...], used: tuple[bool, ...]) -> pd.Categorical:
    """To index this is several times as quick as to make a new one from codes."""
    return pd.Categorical.from_codes(np.where(used, np.cumsum(used) - 1, -1), list(compress(names, used)))


def frame_of(
    name: str,
    groups: Sequence[Mapping[str, Any]],
    about: Mapping[str, Mapping[str, Any]],
    root: Mapping[str, Any],
    columns: Sequence[str] | None = None,
    where: Mapping[str, Any] | None = None,
) -> pd.DataFrame:
    """The rows in which each column of `where` has its value, or one of its values.

    Each of `groups` holds the next rows, as arrays or datasets. `about` has each column's attributes.
    """
    columns, where = list(about) if columns is None else columns, where or {}
    for column in (*columns, *where):
        check_among(column, list(about), f"{name} column")
    names = {column: names_of(column, about[column], root) for column in (*columns, *where)}
    numbers = {column: _numbers(wanted, names[column], column) for column, wanted in where.items()}
    means = [column for column in columns if name == "generations" and re.search("^mean_|_fitness$", column)]
    values = _read(groups, [*columns, *["count"] * bool(means)], numbers)
    for column in means:  # the record stores those of no members as 0
        values[column][values["count"] == 0] = np.nan
    values = {column: values[column] for column in columns}
    for column in values:
        if names[column]:
            values[column] = categories_of(values[column], names[column] or [])
    frame = pd.DataFrame(values, copy=False)
    frame.attrs["units"] = {column: about[column].get("units", "") for column in columns}
    return frame


def read_table(
    path: Path, name: str, columns: Sequence[str] | None, where: Mapping[str, Any]
) -> pd.DataFrame:
    with snapshot(path) as (index, parts):
        check_among(name, list(index), "table")
        if name == "ancestors":  # any in an earlier part are outdated
            parts = parts[-1:]
        groups = [part[name] for part in parts if name in part] or [index[name]]
        try:
            about = {column: data.attrs for column, data in index[name].items()}
            return frame_of(name, groups, about, index.attrs, columns, where)
        except (OSError, KeyError) as error:
            raise RecordError(f"cannot read {name} from {path}: {error}") from None
