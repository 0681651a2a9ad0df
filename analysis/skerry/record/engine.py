"""What only the engine can compute from stored files. The library runs on this rank alone."""

import ctypes
import json
import weakref
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd

from .. import library
from ..library import encoded, whole
from ..library.interrupts import Interrupts
from ..sheets import read_csv
from .progress import counting
from .reader import Record
from .tables import Array, RecordError

# Each record's bookmark, for as long as the record lives. A copy of the record starts without one.
BOOKMARKS: weakref.WeakKeyDictionary[Record, int] = weakref.WeakKeyDictionary()


@contextmanager
def _reading() -> Iterator[ctypes.CDLL]:
    """Gives the library, and raises its failures as RecordError."""
    try:
        yield library.load()
    except library.Stopped:
        raise
    except library.SimulationError as error:
        raise RecordError(str(error)) from None


def _bookmark_of(record: Record) -> int:
    if record not in BOOKMARKS:
        BOOKMARKS[record] = bookmark = library.load().skerry_bookmark_open()
        # Not at the interpreter's exit, when a daemon thread may still be using it.
        weakref.finalize(record, library.load().skerry_bookmark_close, bookmark).atexit = False
    return BOOKMARKS[record]


def _play_again(function: Any, record: Record, generation: int, island: int, *arguments: object) -> None:
    interrupts = Interrupts()
    at = library.Recorded(
        size=ctypes.sizeof(library.Recorded),
        record=encoded(record._file()),
        generation=whole("generation", generation),
        island=whole("island", island),
        stop=ctypes.pointer(interrupts.stop),
        bookmark=_bookmark_of(record),
    )
    with interrupts.deferred(), counting() as tell:
        at.progress = library.Count(tell)
        status = function(at, *arguments)
    if status == library.STOPPED:
        raise library.Stopped("the replay was asked to stop")


def replay(
    record: Record, generations: range, island: int, episode: int, every: int, food: bool, output: Path
) -> None:
    """As `skerry replay`."""
    with _reading() as skerry:
        ticks = len(generations), whole("episode", episode), whole("every", every), bool(food)
        _play_again(skerry.skerry_replay, record, generations.start, island, *ticks, encoded(output))


def replay_maps(
    record: Record,
    generations: range,
    island: int,
    episode: int,
    every: int,
    read: Callable[[int, int, dict[str, Array]], None],
) -> None:
    """As skerry_replay_maps. `read` gets a generation, a tick and views of the maps that it must not keep."""
    failures: list[Exception] = []

    def relay(_: object, generation: int, tick: int, maps: Any, count: int) -> None:
        try:
            if not failures:
                read(generation, tick, {each.name.decode(): each.view() for each in maps[:count]})
        except Exception as failure:  # ctypes would only print it
            failures.append(failure)

    with _reading() as skerry:
        ticks = len(generations), whole("episode", episode), whole("every", every)
        _play_again(
            skerry.skerry_replay_maps, record, generations.start, island, *ticks, library.MapReader(relay)
        )
    if failures:
        raise failures[0]


def probe(record: Record, generation: int, island: int, kind: str, other: str, cells: int) -> pd.DataFrame:
    """As `skerry probe`."""
    with _reading() as skerry, TemporaryDirectory(prefix="skerry-") as scratch:
        table = Path(scratch, "table.csv")
        asked = encoded(kind), encoded(other), whole("cells", cells), encoded(table)
        _play_again(skerry.skerry_probe, record, generation, island, *asked)
        return read_csv(table)


def neighbours(
    places: Sequence[Array], among: Sequence[Array] | None, size: Array, wraps: bool, radius: float
) -> tuple[Array, Array]:
    """As skerry_neighbours. Places are their ticks, x and y, and by default they are among themselves."""
    own, rows = library.Places(*places), len(places[0])
    others, found = own if among is None else library.Places(*among), (np.empty(rows), np.empty(rows, "i4"))
    with _reading() as skerry:
        skerry.skerry_neighbours(own, others, *size, wraps, radius, *(each.ctypes.data for each in found))
    return found


def settings(config: Any, island: int, generation: int) -> dict[str, Any]:
    """An island's settings under its overrides and the schedule, as `skerry check --at` prints them."""
    text = ctypes.c_char_p()
    with _reading() as skerry:
        where = whole("island", island), whole("generation", generation)
        skerry.skerry_settings(json.dumps(config).encode(), *where, text)
    return dict(json.loads(text.value or b""))
