"""A run in this process."""

import contextlib
import ctypes
import functools
import itertools
import json
import multiprocessing
import numbers
import os
import signal
import sys
import tempfile
import time
import weakref
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from .. import library
from ..genomes import save_genomes
from ..library import InputError, Stopped, encoded
from ..library.access import Access
from ..library.interrupts import Interrupts
from ..record.scenario import scenario_of
from ..record.tables import RecordError, frame_of, save_unsaved
from ..run import Run
from ..world import World
from .fitness import Callback, Fitness
from .images import with_images
from .progress import SECONDS_BETWEEN_UPDATES, Display
from .saving import Saver
from .task import Caller, Task

FilePath = str | PathLike[str]

FIRST_PROCESS = os.getpid()
SECONDS_TO_STOP = 2
ABANDONED: list[object] = []  # what simulations that were running at the exit may still call
NOT_COPIED = {"_access", "_caller", "_closer", "_display", "_handle", "_info", "_interrupts", "_saver"}


def _plain(value: Any) -> Any:
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, PathLike):
        return os.fspath(value)
    raise InputError(f"a config cannot hold {value!r}")


def _text(value: Any, key: str = "") -> str:
    """As it would be typed on the command line."""
    value = with_images(value, key)
    if isinstance(value, str | PathLike):
        return os.fspath(value)
    return json.dumps(value, default=_plain, ensure_ascii=False, indent=1)


def _folder(path: FilePath | None) -> bytes | None:
    """An absolute path, since the library would follow a later change of directory."""
    return None if path is None else encoded(Path(path).expanduser().absolute())


def _address_of(comm: object) -> int:
    mpi = sys.modules.get("mpi4py.MPI")
    if mpi is None or not isinstance(comm, mpi.Comm):
        raise InputError(f"comm is {comm!r}, but must be a communicator of mpi4py")
    return int(mpi._addressof(comm))


def _island_or_all(island: int | None) -> int:
    return library.ALL_ISLANDS if island is None else library.whole("island", island)


def _is_worker() -> bool:
    """A worker inherits the launcher's variables from a rank, but is none itself."""
    return os.getpid() != FIRST_PROCESS or multiprocessing.parent_process() is not None


class Simulation(Run):
    """Evolves a config: a path, a dict, or a shipped config's name. It can be read as any Run can.

    `settings` are laid over the config, as by --set. Without `output` the record is kept in memory.
    `resume` continues the run in `output`, if there is one. `start_from` is like --from.
    `task` scores kinds that have no body. It takes one population's `Brains`, and gives each a fitness, or
    a DataFrame or dict with `fitness` and any measures.
    Under mpirun the ranks share the run, or those of `comm`, from mpi4py. They make the same calls in the
    same order. A copy or a pickle is independent: it is on one rank, with its record in memory.
    """

    def __init__(
        self,
        config: FilePath | Mapping[str, Any] | None = None,
        *,
        seed: int | None = None,
        islands: int | None = None,
        settings: Mapping[str, Any] | None = None,
        output: FilePath | None = None,
        resume: bool = False,
        start_from: FilePath | None = None,
        backend: str = "auto",
        threads: int = 0,
        comm: object = None,
        task: Task | None = None,
    ) -> None:
        if not isinstance(config, str | PathLike | Mapping | None):
            raise InputError(
                f"the config is {config!r}, but must be a path, a dict or a shipped config's name"
            )
        own = {key: value for key, value in (("seed", seed), ("islands", islands)) if value is not None}
        changes = [
            encoded(f"{key}={_text(value, key)}") for key, value in {**(settings or {}), **own}.items()
        ]
        resuming = library.RESUME if config is None and start_from is None else library.RESUME_IF_EXISTS
        self._machine = {"backend": encoded(backend), "threads": library.whole("threads", threads)}
        self._task = task
        self._evaluated: dict[str, pd.Index] = {}  # the columns that `evaluate` gives for each kind
        self._original: tuple[Path, int] | None = (
            None  # a copy's record on file, and how far it is this one's
        )
        save_unsaved()
        self._open(
            library.load().skerry_open,
            config=None if config is None else encoded(_text(config)),
            settings=(ctypes.c_char_p * (len(changes) + 1))(*changes),
            output=_folder(output),
            from_=_folder(start_from),
            flags=resuming * bool(resume) | library.ALONE * (comm is None and _is_worker()),
            comm=None if comm is None else _address_of(comm),
        )

    def _start_closed(self) -> None:
        self._access, self._handle = Access("simulation"), ctypes.c_void_p()
        self._display, self._interrupts = Display(), Interrupts()
        self._saver = Saver(self._handle, self._access)

    def _open(self, open_with: Callable[[library.Options, ctypes.c_void_p], int], **given: Any) -> None:
        self._start_closed()
        self._caller = None if self._task is None else Caller(self._task, self._interrupts)
        options = library.Options(
            size=ctypes.sizeof(library.Options),
            stop=ctypes.pointer(self._interrupts.stop),
            message=library.Message(self._display.message),
            progress=library.Progress(self._display.progress),
            progress_seconds=SECONDS_BETWEEN_UPDATES,
            task=library.Task(self._caller) if self._caller else library.Task(),
            **self._machine,
            **given,
        )
        with self._interrupts.deferred():
            if open_with(options, self._handle) == library.STOPPED:
                raise Stopped("the run was asked to stop while it was being opened")
            self._info: library.Info = library.load().skerry_describe(self._handle).contents
            # The library calls into `options` until it is closed.
            self._closer = weakref.finalize(
                self, _drop, self._handle, options, self._access, self._interrupts, self._saver
            )
        self._interrupts.is_shared = self._info.ranks > 1
        if self._info.output:
            self._saver.folder = Path(os.fsdecode(self._info.output)).resolve()
            self._interrupts.guard(self._saver.now)
        self.rank: int = self._info.rank
        self.ranks: int = self._info.ranks
        self.output = Path(os.fsdecode(self._info.output)) if self._info.output else None
        self.path = self.output / "run.h5" if self.output else Path("the simulation")
        self.tables = [name.decode() for name in itertools.takewhile(bool, self._info.tables)]
        self._refresh()
        self.contents, self.seed, self.kinds = "run", self._info.seed, self._attributes["kinds"]
        self._display.warn()

    def __getstate__(self) -> tuple[dict[str, Any], bytes | None]:
        with self._access.held():
            self._saver.catch_up()
            plain = {name: value for name, value in vars(self).items() if name not in NOT_COPIED}
            if self._handle and self._is_on_file():
                plain["_original"] = self.path, self.generation
            return plain, library.packed(library.load().skerry_pack, self._handle) if self._handle else None

    def __setstate__(self, state: tuple[dict[str, Any], bytes | None]) -> None:
        plain, packed = state
        vars(self).update(plain)
        if packed is None:
            self._start_closed()
        else:
            self._open(functools.partial(library.load().skerry_unpack, packed, len(packed)))

    def _refresh(self) -> None:
        self.generation: int = self._info.generation
        self.finished = bool(self._info.is_finished)
        self.config = json.loads(self._info.config)
        self._attributes: dict[str, Any] = json.loads(self._info.attributes)
        self._attributes |= {"end_generation": self.generation, "config": self._info.config.decode()}

    def __repr__(self) -> str:
        return f"<skerry simulation of seed {self.seed} at generation {self.generation}>"

    @contextlib.contextmanager
    def _held(self, to_run: bool = False) -> Iterator[ctypes.c_void_p]:
        """The handle, which no other thread may use or close in the meantime."""
        with self._access.held(to_run):
            if not self._handle:
                raise InputError("the simulation is closed")
            yield self._handle

    def run(
        self, generations: int | None = None, *, fitness: Fitness | None = None, progress: bool | None = None
    ) -> None:
        """Runs that many more generations, or else up to the config's `max_generations`, and saves.

        In a loop of short calls it saves only every few seconds, or when this process reads the record.

        `fitness` takes one population's rows and gives a number for each, or None to keep the config's.
        A dict gives kinds their own functions.

        After Ctrl-C, SIGUSR1 or any exception, the run stands between two generations and can go on.

        The n rows of `fitness` are labelled 0, n, 2n and so on, so that a Series with a fresh index, as
        after `reset_index`, is refused and not matched wrongly. Row i is `rows.iloc[i]`. They lack
        `species`.

        A handler of your own for SIGUSR1, SIGUSR2, SIGTERM, SIGHUP or SIGALRM stops the run only if it
        raises. Ranks can stop only together, so between calls SIGUSR1 makes their next `run` raise
        `Stopped`. SIGTERM and SIGHUP end them at once, and the saved run is then shown as `interrupted`.
        """
        skerry, most = library.load(), self.config["max_generations"]
        more = library.TO_THE_END if generations is None else library.whole("generations", generations)
        total = more if generations is not None else most - self.generation if most else None
        callback = None if fitness is None else Callback(fitness, self._attributes, self._interrupts)
        pointer = library.Fitness(callback) if callback else library.Fitness()
        may_read = bool(callback or self._caller)  # a user's function may read the record, but cannot save it
        if may_read:
            self._saver.catch_up()
        with (
            self._held(to_run=True) as handle,
            self._interrupts.deferred(),
            self._display.bar(self._info, total, progress),
        ):
            skerry.skerry_set_fitness(handle, pointer, None)
            try:
                status = skerry.skerry_run(handle, more)
            except library.SimulationError as error:
                with contextlib.suppress(library.SimulationError):  # it may be saving that failed
                    self._saver.after_run(may_wait=False)
                raise next(
                    (each.failure for each in (self._caller, callback) if each and each.failure), error
                ) from None
            finally:
                if self._caller:
                    self._caller.failure = None
                self._refresh()
            is_plain = generations is not None and not (status or may_read or self._interrupts.stop.value)
            self._saver.after_run(may_wait=is_plain and self.output is not None and self.ranks == 1)
        self._display.warn()
        if status == library.STOPPED:
            self._interrupts.stop.value = 0
            if ABANDONED:
                raise SystemExit  # which ends a thread without a word
            raise Stopped(f"the run was asked to stop, and stands at generation {self.generation}")

    def save(self) -> None:
        """Brings the folder up to date now, for another program to read."""
        with self._held():
            self._saver.after_run(may_wait=False)

    def _intervene(self, name: str, kind: str, *arguments: Any) -> int:
        done = ctypes.c_int64()
        with self._held() as handle, self._interrupts.deferred():
            getattr(library.load(), f"skerry_{name}")(handle, encoded(kind), *arguments, done)
            self._refresh()
            self._saver.after_run(may_wait=self.output is not None and self.ranks == 1)
        return done.value

    def remove(
        self,
        kind: str,
        fraction: float | None = None,
        *,
        ids: Iterable[int] | None = None,
        island: int | None = None,
    ) -> int:
        """Removes a share of the living on each island, or on one, or else those with these `ids`.

        The kind must persist. It returns how many it removed.
        """
        if (fraction is None) == (ids is None) or (ids is not None and island is not None):
            raise InputError("give either a fraction, with an island if you wish, or ids")
        if ids is None:
            if not isinstance(fraction, numbers.Real):
                raise InputError(f"fraction is {fraction!r}, but must be a number between 0 and 1")
            return self._intervene("remove", kind, _island_or_all(island), fraction)
        listed = np.array([library.whole("an id", one, bits=63) for one in ids], np.int64)
        return self._intervene("remove_ids", kind, listed.ctypes.data, len(listed))

    def introduce(
        self,
        kind: str,
        genomes: FilePath | nx.DiGraph | Iterable[nx.DiGraph] | None = None,
        count: int | None = None,
        *,
        island: int | None = None,
    ) -> int:
        """Brings `count` founders to each island, or to one, and returns how many came in all.

        `genomes` are graphs or a file of them, which are used in turn. Without a `count` there is one
        founder for each, and without `genomes` the founders are random.
        """
        if isinstance(genomes, numbers.Number):
            raise InputError(
                f"genomes is {genomes}, but must be graphs or a file; for random ones, pass count="
            )
        amount = 0 if count is None else library.whole("count", count, 1)
        with tempfile.NamedTemporaryFile(suffix=".json") as file:
            if not isinstance(genomes, str | PathLike | None):
                save_genomes(genomes, file.name)
                genomes = file.name
            return self._intervene("introduce", kind, _island_or_all(island), _folder(genomes), amount)

    def weights(self, kind: str, island: int = 0, *, elites: bool = False) -> NDArray[np.float32]:
        """The members of an island's next generation, a row each, for a kind with layers or dimensions.

        With `elites` the rows are those of the island's map, in the order that `elites()` gives for it.
        """
        found, skerry = library.Weights(), library.load()
        read = skerry.skerry_read_elites if elites else skerry.skerry_read_weights
        with self._held() as handle:
            read(handle, encoded(kind), library.whole("island", island), found)
        return (
            library.view(found.values, found.rows * found.columns, "float32")
            .reshape(-1, found.columns)
            .copy()
        )

    def evaluate(
        self, kind: str, weights: ArrayLike, *, island: int = 0, seed: int | None = None
    ) -> pd.DataFrame:
        """Plays an island's next generation with these brains as the kind's members, and changes nothing.

        `weights` has a row for each brain, as `weights()` gives them. The result has a row for each, with its
        `fitness` and measures. A `seed` other than the run's draws other worlds.

        Other kinds play as they have evolved so far, and any `novelty` is among these rows alone.
        """
        try:
            rows = np.asarray(weights, np.float32, order="C")
        except (TypeError, ValueError) as error:
            raise InputError(f"the weights must be rows of numbers, all of one length: {error}") from None
        if rows.ndim < 2:
            rows = rows.reshape(1, -1)
        if rows.ndim != 2:
            raise InputError(f"the weights have the shape {rows.shape}, but must have a row for each brain")
        given, table = library.Weights(*rows.shape, rows.ctypes.data), library.Table()
        draws = self.seed if seed is None else library.whole("seed", seed, bits=64)
        with self._held() as handle, self._interrupts.deferred():
            where = encoded(kind), library.whole("island", island), draws
            if library.load().skerry_evaluate(handle, *where, given, table) == library.STOPPED:
                self._interrupts.stop.value = 0
                raise Stopped("the evaluation was asked to stop")
            # A frame of several arrays, or with new labels, takes a third as long to make as small worlds do.
            if kind not in self._evaluated:
                self._evaluated[kind] = pd.Index([*table.views()])
            values = library.view(table.columns[0].values, table.column_count * table.rows, "float64").copy()
        return pd.DataFrame(values.reshape(-1, len(rows)).T, columns=self._evaluated[kind].view(), copy=False)

    def world(self, island: int = 0, episode: int = 0) -> World:
        """An episode of the island's next generation, at tick 0."""
        world = self._open_worlds(island, ())
        if episode:
            world.reset(episode)
        return world

    def worlds(self, count: int, island: int = 0) -> World:
        """That many of its episodes, from 0 on, which are stepped in one call."""
        return self._open_worlds(island, (library.whole("count", count, 1),))

    def _open_worlds(self, island: int, shape: tuple[int, ...]) -> World:
        opened = ctypes.POINTER(library.World)()
        with self._held() as handle:
            library.load().skerry_worlds_open(handle, library.whole("island", island), *shape or [1], opened)
            return World(opened, scenario_of(self, island, self.generation), shape)

    @property
    def digest(self) -> str:
        """The last line of `skerry digest`, so far."""
        value = ctypes.c_uint64()
        with self._held() as handle:
            library.load().skerry_digest(handle, value)
        return f"{value.value:016x}"

    def close(self) -> None:
        """Merges the record into one file, and frees the simulation. With `output`, it can still be read."""
        with self._access.held():
            if self._handle:
                try:
                    with self._interrupts.deferred():
                        _callbacks = self._closer.detach()
                        _close(self._handle, self._saver)
                finally:
                    self._interrupts.release()

    def __enter__(self) -> "Simulation":
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        # Ranks stop together. After any other failure the rest may be waiting elsewhere, and would not close.
        if failure is None or issubclass(failure, Stopped) or self.ranks == 1:
            self.close()

    # What Run reads from its file.

    def _is_on_file(self) -> bool:
        return self.output is not None and self.path.exists()

    def _file(self) -> Path:
        if self._original and self._original[1] == self.generation:
            return self._original[0]
        if self.output is None:
            raise RecordError("that plays generations again, which needs a simulation with an `output`")
        return self.path

    @contextlib.contextmanager
    def _table(self, name: str) -> Iterator[library.Table]:
        """A table in the library's memory, which lasts only until the next read."""
        table = library.Table()
        if self.output and self._access.is_running:
            raise RecordError(f"{self.output} has no tables until the run first saves, within about a minute")
        with contextlib.ExitStack() as holding:
            try:
                library.load().skerry_read(holding.enter_context(self._held()), encoded(name), table)
            except InputError as error:
                raise RecordError(str(error)) from None
            yield table

    def _read(self, name: str, columns: Sequence[str] | None, where: Mapping[str, Any]) -> pd.DataFrame:
        if self._is_on_file():
            return super()._read(name, columns, where)
        with self._table(name) as table:
            return frame_of(name, [table.views()], table.about(), self._attributes, columns, where)

    @property
    def attributes(self) -> dict[str, Any]:
        return super().attributes if self._is_on_file() else dict(self._attributes)

    def columns(self, name: str) -> pd.DataFrame:
        if self._is_on_file():
            return super().columns(name)
        with self._table(name) as table:
            return pd.DataFrame.from_dict(table.about(), orient="index")

    def last_row(self, name: str) -> dict[str, Any]:
        if self._is_on_file():
            return super().last_row(name)
        with self._table(name) as table:
            if not table.rows:
                raise RecordError(f"{self.path} has no rows in {name}")
            return {column: values[-1].item() for column, values in table.views().items()}


def _close(handle: ctypes.c_void_p, saver: Saver) -> None:
    saver.cancel()
    address, handle.value = handle.value, None
    library.load().skerry_close(address)


def _drop(
    handle: ctypes.c_void_p, callbacks: object, access: Access, interrupts: Interrupts, saver: Saver
) -> None:
    """Closes a simulation that was never closed, unless ranks share it.

    Ranks cannot close at a time that the garbage collector picks, but each `run` has saved.

    At the interpreter's exit, a daemon thread may still be in a run. That run is stopped, since the library
    must not call into an interpreter that has ended.
    """
    interrupts.release()
    if access.is_running:
        ABANDONED.append(callbacks)
        interrupts.stop.value, deadline = signal.SIGTERM, time.monotonic() + SECONDS_TO_STOP
        while access.is_running and time.monotonic() < deadline:
            time.sleep(0.01)
    with contextlib.suppress(InputError), access.held():
        if not interrupts.is_shared:
            _close(handle, saver)
