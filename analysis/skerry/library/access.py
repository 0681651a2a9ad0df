"""One thread at a time for each of the library's simulations and worlds."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from . import InputError


class Access:
    def __init__(self, what: str) -> None:
        self._what, self._lock, self._process = what, threading.RLock(), os.getpid()
        self.is_running = False

    @contextmanager
    def held(self, to_run: bool = False) -> Iterator[None]:
        """Waits for another thread's short call, but raises during a run, which may never end."""
        if self.is_running:
            raise InputError(f"the {self._what} is running: its callback or another thread cannot use it")
        if not self._lock.acquire(blocking=os.getpid() == self._process):  # the holder may be the parent's
            raise InputError(f"another thread is using the {self._what}, or was when this process was forked")
        try:
            self.is_running = to_run
            yield
        finally:
            self.is_running = False
            self._lock.release()
