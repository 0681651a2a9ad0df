"""Signals while the library works, and while a simulation with a folder is open.

Python runs a signal's handler only between its own instructions, so the library first sets its stop flag for
the signal. What a signal would have done is put off until the run is saved, since an exception cannot pass
through C.
"""

import _signal
import ctypes
import os
import signal
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

from . import Stopped, load

STOPPING = signal.SIGINT, signal.SIGUSR1, signal.SIGTERM, signal.SIGHUP  # as for the command line
WATCHED = *STOPPING, signal.SIGUSR2, signal.SIGALRM  # the others only if the user handles them
GUARDED = signal.SIGUSR1, signal.SIGTERM, signal.SIGHUP  # between runs, unless the user handles them
STOPPED_BY_SIGUSR1 = "SIGUSR1 asked the run to stop; a run with an output is saved, and can be resumed"


class Interrupts:
    def __init__(self) -> None:
        self.stop = ctypes.c_int(0)
        self.at_once = False  # set around a user's callback, whose exceptions are caught
        self.is_shared = False  # by ranks, which can stop only together, and so only within a run

    def guard(self, save: Callable[[], bool]) -> None:
        """Until `release`, a signal between runs calls `save`, which says whether it could save."""
        _guarded[self] = save
        _replace_handlers(signal.SIG_DFL, _between_runs)

    def release(self) -> None:
        _guarded.pop(self, None)
        if not _guarded:
            _replace_handlers(_between_runs, signal.SIG_DFL)

    @contextmanager
    def deferred(self) -> Iterator[None]:
        """Within this a signal that would end the work sets `stop`, and afterwards it takes effect."""
        if threading.current_thread() is not threading.main_thread():
            yield
            return
        watch = _Watch(self)
        try:
            yield
        finally:
            watch.end()


_guarded: dict[Interrupts, Callable[[], bool]] = {}


def _replace_handlers(old: Any, new: Any) -> None:
    """Does nothing outside the main thread, which alone can set handlers."""
    for number in GUARDED if threading.current_thread() is threading.main_thread() else ():
        if signal.getsignal(number) is old:
            signal.signal(number, new)


def _between_runs(number: int, _: FrameType | None) -> None:
    """A simulation that is shared, or is running in another thread, keeps `stop` for its run to find."""
    guarded = dict(_guarded)
    for interrupts, save in guarded.items():
        interrupts.stop.value = number
        if not interrupts.is_shared and save():
            interrupts.stop.value = 0
    if number != signal.SIGUSR1 or not guarded:
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)
    elif not any(interrupts.is_shared for interrupts in guarded):
        raise Stopped(STOPPED_BY_SIGUSR1)


def _is_users(handler: Any) -> bool:
    return callable(handler) and handler is not _between_runs


class _Watch:
    """The handlers of one call of the library.

    It uses the functions that `signal` wraps, since the wrappers raise and catch an exception for each
    handler, which adds a twentieth to an evaluation of small worlds.
    """

    def __init__(self, interrupts: Interrupts) -> None:
        self._interrupts = interrupts
        found = {number: _signal.getsignal(number) for number in WATCHED}
        self._usual: dict[int, Any] = {
            number: handler
            for number, handler in found.items()
            if callable(handler) or (handler == signal.SIG_DFL and number in STOPPING)
        }
        # The user's own handlers run as soon as Python does, and stop the run only by raising.
        self._stopping = {
            n for n, handler in self._usual.items() if n == signal.SIGINT or not _is_users(handler)
        }
        self._pending: list[int] = []
        self._failure: BaseException | None = None
        self._relay = load().skerry_relay_signals
        for number in self._usual:
            _signal.signal(number, self._handle)
        self._relay_signals(self._stopping)
        _watches.append(self)

    def _relay_signals(self, numbers: Iterable[int]) -> None:
        self._relay(sum(1 << number for number in numbers), self._interrupts.stop)

    def _handle(self, number: int, frame: FrameType | None) -> None:
        usual = self._usual[number]
        if _is_users(usual) and self._interrupts.at_once:
            usual(number, frame)
        elif number in self._stopping:
            self._pending.append(number)
            self._interrupts.stop.value = number
        else:
            try:
                usual(number, frame)
            except BaseException as failure:
                self._failure, self._interrupts.stop.value = failure, number

    def _still_handled(self, numbers: Iterable[int]) -> list[int]:
        """The signals that still have this watch's handler: a callback may have set another."""
        return [number for number in numbers if _signal.getsignal(number) == self._handle]

    def restore_handlers(self) -> None:
        _watches.remove(self)
        self._relay(0, None)
        for number in self._still_handled(self._usual):
            _signal.signal(number, self._usual[number])
        for outer in _watches[-1:]:  # whose callback made this call
            outer._relay_signals(outer._still_handled(outer._stopping))

    def end(self) -> None:
        if self not in _watches:
            return
        self.restore_handlers()
        stop, is_shared = self._interrupts.stop, self._interrupts.is_shared
        # SIGUSR1 may have come too late for the ranks to agree on it. Their next run then stops.
        if not (is_shared and stop.value == signal.SIGUSR1):
            stop.value = 0
        if self._failure:
            raise self._failure
        for number in dict.fromkeys(self._pending):
            if number != signal.SIGUSR1:
                signal.raise_signal(number)
        if signal.SIGUSR1 in self._pending and not is_shared:
            raise Stopped(STOPPED_BY_SIGUSR1)


# A child that is forked during a run, as a Pool in a fitness function is, must get its own signals. They
# wait until it has the usual handlers back.

_watches: list[_Watch] = []
_forking = threading.local()


def _before_fork() -> None:
    _forking.mask = signal.pthread_sigmask(signal.SIG_BLOCK, WATCHED if _watches or _guarded else [])


def _after_fork() -> None:
    signal.pthread_sigmask(signal.SIG_SETMASK, _forking.mask)


def _in_child() -> None:
    while _watches:
        _watches[-1].restore_handlers()
    for interrupts in list(_guarded):
        interrupts.release()
    _after_fork()


os.register_at_fork(before=_before_fork, after_in_parent=_after_fork, after_in_child=_in_child)
