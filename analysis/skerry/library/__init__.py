"""Finds libskerry, and declares include/skerry.h to ctypes."""

import ctypes
import functools
import os
import shutil
import sys
from ctypes import POINTER, c_char_p, c_double, c_float, c_int, c_int64, c_size_t, c_uint, c_uint64, c_void_p
from pathlib import Path
from typing import Any

import numpy as np
from h5py._objects import phil as hdf5_lock
from numpy.typing import NDArray

FILE = "libskerry.so.0"
BAD_INPUT, STOPPED = 2, 75
RESUME, RESUME_IF_EXISTS, ALONE = 1, 2, 16
TO_THE_END = -1
ALL_ISLANDS = -1
TYPES = ["int8", "int32", "int64", "uint64", "float32", "float64"]


class SimulationError(RuntimeError):
    """The library failed."""


class NoLibrary(SimulationError):
    """The package was installed without the library."""


class InputError(SimulationError, ValueError):
    """The library refused a config or an argument."""


class Stopped(SimulationError):
    """A run stopped early on request, as by a STOP file or SIGUSR1. The run can go on."""


class Column(ctypes.Structure):
    _fields_ = [
        ("name", c_char_p),
        ("units", c_char_p),
        ("description", c_char_p),
        ("type", c_int),
        ("values", c_void_p),
    ]


class Table(ctypes.Structure):
    _fields_ = [("rows", c_int64), ("column_count", c_int), ("columns", POINTER(Column))]

    def about(self) -> dict[str, dict[str, Any]]:
        return {
            column.name.decode(): {
                "type": np.dtype(TYPES[column.type]),
                "units": column.units.decode(),
                "description": column.description.decode(),
            }
            for column in self.columns[: self.column_count]
        }

    def views(self, owner: object = None) -> dict[str, NDArray[Any]]:
        """The library's own memory, read-only. Each array keeps `owner` alive."""
        return {
            column.name.decode(): view(column.values, self.rows, TYPES[column.type], owner)
            for column in self.columns[: self.column_count]
        }


def view(
    address: int | None, count: int, dtype: str, owner: object = None, writable: bool = False
) -> NDArray[Any]:
    memory = (ctypes.c_char * (count * np.dtype(dtype).itemsize)).from_address(address or 0)
    vars(memory)["owner"] = owner
    values = memoryview(memory)
    return np.frombuffer(values if writable else values.toreadonly(), dtype) if count else np.empty(0, dtype)


class Info(ctypes.Structure):
    _fields_ = [
        ("seed", c_uint64),
        ("generation", c_int),
        ("last_generation", c_int),
        ("is_finished", c_int),
        ("islands", c_int),
        ("rank", c_int),
        ("ranks", c_int),
        ("config", c_char_p),
        ("output", c_char_p),
        ("attributes", c_char_p),
        ("tables", POINTER(c_char_p)),
        ("kind_count", c_int),
        ("kinds", POINTER(c_char_p)),
        ("steps_per_second", c_double),
        ("seconds_left", c_double),
        ("best_fitness", POINTER(c_double)),
        ("mean_fitness", POINTER(c_double)),
        ("species", POINTER(c_double)),
        ("alive", POINTER(c_double)),
    ]


class Brains(ctypes.Structure):
    _fields_ = [
        ("kind", c_char_p),
        ("island", c_int),
        ("generation", c_int),
        ("seed", c_uint),
        ("count", c_int),
        ("input_count", c_int),
        ("output_count", c_int),
        ("weight_count", c_int),
        ("least", c_float),
        ("most", c_float),
        ("ids", c_void_p),
        ("weights", c_void_p),
        ("fitness", c_void_p),
    ]


class Weights(ctypes.Structure):
    _fields_ = [("rows", c_int), ("columns", c_int), ("values", c_void_p)]


Task = ctypes.CFUNCTYPE(c_int, c_void_p, POINTER(Brains))
Message = ctypes.CFUNCTYPE(None, c_void_p, c_int, c_char_p)
Progress = ctypes.CFUNCTYPE(None, c_void_p, POINTER(Info))
Fitness = ctypes.CFUNCTYPE(c_int, c_void_p, POINTER(Table), c_void_p)


class Options(ctypes.Structure):
    _fields_ = [
        ("size", c_size_t),
        ("config", c_char_p),
        ("settings", POINTER(c_char_p)),
        ("output", c_char_p),
        ("from_", c_char_p),
        ("backend", c_char_p),
        ("threads", c_int),
        ("flags", c_uint),
        ("stop", POINTER(c_int)),
        ("message", Message),
        ("progress", Progress),
        ("progress_seconds", c_double),
        ("context", c_void_p),
        ("comm", c_void_p),
        ("task", Task),
    ]


Count = ctypes.CFUNCTYPE(None, c_void_p, c_char_p, c_int64, c_int64)


class Recorded(ctypes.Structure):
    _fields_ = [
        ("size", c_size_t),
        ("record", c_char_p),
        ("generation", c_int),
        ("island", c_int),
        ("backend", c_char_p),
        ("threads", c_int),
        ("stop", POINTER(c_int)),
        ("bookmark", c_void_p),
        ("progress", Count),
        ("context", c_void_p),
    ]


class World(ctypes.Structure):
    _fields_ = [
        ("tick", c_int),
        ("is_over", c_int),
        ("width", c_double),
        ("height", c_double),
        ("states", POINTER(Table)),
        ("is_extinct", c_int),
        ("inputs", POINTER(Table)),
        ("episodes", POINTER(Table)),
    ]


class Map(ctypes.Structure):
    _fields_ = [("name", c_char_p), ("rows", c_int), ("columns", c_int), ("levels", c_void_p)]

    def view(self) -> NDArray[Any]:
        """The library's own memory, which soon changes."""
        return view(self.levels, self.rows * self.columns, "float32").reshape(self.rows, self.columns)


MapReader = ctypes.CFUNCTYPE(None, c_void_p, c_int, c_int, POINTER(Map), c_int)


class Controls(ctypes.Structure):
    _fields_ = [
        ("slots", c_int),
        ("input_count", c_int),
        ("output_count", c_int),
        ("least", c_float),
        ("most", c_float),
        ("inputs", c_void_p),
        ("outputs", c_void_p),
    ]


class Places(ctypes.Structure):
    _fields_ = [("rows", c_int64), ("ticks", c_void_p), ("x", c_void_p), ("y", c_void_p)]

    def __init__(self, *columns: NDArray[Any]) -> None:
        self._columns = list(map(np.ascontiguousarray, columns, ["int32", "float64", "float64"]))
        super().__init__(len(columns[0]), *(column.ctypes.data for column in self._columns))


# The arguments of the functions that return a skerry_status.
CHECKED: dict[str, list[Any]] = {
    "open": [POINTER(Options), POINTER(c_void_p)],
    "close": [c_void_p],
    "run": [c_void_p, c_int],
    "save": [c_void_p],
    "remove": [c_void_p, c_char_p, c_int, c_double, POINTER(ctypes.c_int64)],
    "remove_ids": [c_void_p, c_char_p, c_void_p, c_int, POINTER(ctypes.c_int64)],
    "introduce": [c_void_p, c_char_p, c_int, c_char_p, c_int, POINTER(ctypes.c_int64)],
    "read": [c_void_p, c_char_p, POINTER(Table)],
    "digest": [c_void_p, POINTER(c_uint64)],
    "set_fitness": [c_void_p, Fitness, c_void_p],
    "brains_step": [POINTER(Brains), c_void_p, c_void_p],
    "brains_measure": [POINTER(Brains), c_char_p, c_void_p],
    "read_weights": [c_void_p, c_char_p, c_int, POINTER(Weights)],
    "read_elites": [c_void_p, c_char_p, c_int, POINTER(Weights)],
    "evaluate": [c_void_p, c_char_p, c_int, c_uint64, POINTER(Weights), POINTER(Table)],
    "worlds_reset": [POINTER(World), c_void_p],
    "worlds_open": [c_void_p, c_int, c_int, POINTER(POINTER(World))],
    "world_step": [POINTER(World), c_int],
    "world_control": [POINTER(World), c_char_p, POINTER(Controls)],
    "world_map": [POINTER(World), c_int, c_char_p, POINTER(Map)],
    "pack": [c_void_p, POINTER(c_void_p), POINTER(c_size_t)],
    "unpack": [c_char_p, c_size_t, POINTER(Options), POINTER(c_void_p)],
    "world_pack": [POINTER(World), POINTER(c_void_p), POINTER(c_size_t)],
    "world_unpack": [c_char_p, c_size_t, POINTER(POINTER(World))],
    "replay": [POINTER(Recorded), c_int, c_int, c_int, c_int, c_char_p],
    "replay_maps": [POINTER(Recorded), c_int, c_int, c_int, MapReader],
    "probe": [POINTER(Recorded), c_char_p, c_char_p, c_int, c_char_p],
    "neighbours": [*[POINTER(Places)] * 2, c_double, c_double, c_int, c_double, c_void_p, c_void_p],
    "settings": [c_char_p, c_int, c_int, POINTER(c_char_p)],
    "read_genome": [c_char_p, c_int, c_char_p, c_double, c_int, POINTER(c_char_p)],
}

# h5py may share the library's copy of HDF5, which allows one thread at a time, so the two share h5py's lock.
LOCK = [ctypes.CFUNCTYPE(None)(method) for method in (hdf5_lock.acquire, hdf5_lock.release)]
os.register_at_fork(
    before=hdf5_lock.acquire, after_in_parent=hdf5_lock.release, after_in_child=hdf5_lock.release
)


def whole(name: str, value: Any, least: int = 0, bits: int = 31) -> int:
    """Checks a whole number for C, since ctypes would wrap a large one round without a word."""
    if isinstance(value, bool) or not isinstance(value, int | np.integer) or not least <= value < 2**bits:
        raise InputError(f"{name} is {value!r}, but must be a whole number from {least} to {2**bits - 1}")
    return int(value)


def encoded(text: str | os.PathLike[str] | None) -> bytes | None:
    """Text or a path as bytes. A null character is refused, since C would take it for the end."""
    if text is not None and b"\0" in os.fsencode(text):
        raise InputError(f"{text!r} holds a null character")
    return None if text is None else os.fsencode(text)


def packed(pack: Any, handle: Any) -> bytes:
    """What skerry_pack or skerry_world_pack gives."""
    address, size = c_void_p(), c_size_t()
    pack(handle, address, size)
    return view(address.value, size.value, "uint8").tobytes()


def _check(status: int, *_: object) -> int:
    if status and status != STOPPED:
        cause = os.fsdecode(load().skerry_error()).strip()
        raise InputError(cause) if status == BAD_INPUT else SimulationError(cause)
    return status


def _beside(program: str | Path) -> list[Path]:
    """Where a build or an install that has this program has the library."""
    found = shutil.which(program)
    if found is None:
        return []
    folder = Path(found).resolve().parent
    return [folder / FILE, *folder.parent.glob(f"lib*/{FILE}")]


def _find() -> str:
    package = Path(__file__).resolve().parents[1]
    places = [
        *_beside(os.environ.get("SKERRY_PROGRAM", "")),
        package / FILE,
        package.parents[1] / "build" / FILE,
        *_beside(Path(sys.executable).with_name("skerry")),
        *_beside("skerry"),
    ]
    found = [str(path) for path in places if path.exists()]
    return os.environ.get("SKERRY_LIBRARY") or [*found, FILE][0]


@functools.cache
def load() -> ctypes.CDLL:
    try:
        library = ctypes.CDLL(_find())
        functions = {name: getattr(library, f"skerry_{name}") for name in CHECKED}  # an older one lacks some
    except (OSError, AttributeError) as error:
        raise NoLibrary(
            f"cannot load Skerry's library: {error}. To run or replay simulations, "
            f"pip install the whole repository, or set SKERRY_LIBRARY to a build's {FILE}"
        ) from None
    for name, function in functions.items():
        function.argtypes, function.errcheck = CHECKED[name], _check
    library.skerry_world_close.argtypes, library.skerry_world_close.restype = [POINTER(World)], None
    library.skerry_bookmark_open.restype = c_void_p
    library.skerry_bookmark_close.argtypes, library.skerry_bookmark_close.restype = [c_void_p], None
    library.skerry_brains_reset.argtypes, library.skerry_brains_reset.restype = [POINTER(Brains)], None
    library.skerry_relay_signals.argtypes = [ctypes.c_uint32, POINTER(c_int)]
    library.skerry_relay_signals.restype = None
    library.skerry_error.restype = c_char_p
    library.skerry_describe.argtypes, library.skerry_describe.restype = [c_void_p], POINTER(Info)
    library.skerry_set_lock(*LOCK)
    return library
