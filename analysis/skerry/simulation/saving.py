"""When a simulation saves, so that a loop of short runs does not spend its time on that."""

import contextlib
import ctypes
import os
import threading
import time
from pathlib import Path

from .. import library
from ..library.access import Access
from ..record.tables import UNSAVED, save_unsaved

PATIENCE = 40  # a save is due when the last one is this many times as old as it was long

os.register_at_fork(before=save_unsaved, after_in_child=UNSAVED.clear)


class Saver:
    """A save that is put off is made before this process reads the record or forks, or else by a timer."""

    def __init__(self, handle: ctypes.c_void_p, access: Access) -> None:
        self._handle, self._access, self._due = handle, access, 0.0
        self._timer: threading.Timer | None = None
        self.folder = Path()  # resolved

    def now(self) -> bool:
        """Returns False, without saving, while the simulation is running."""
        with contextlib.suppress(library.InputError), self._access.held():
            self.after_run(may_wait=False)
            return True
        return False

    def after_run(self, may_wait: bool) -> None:
        """The caller holds the simulation."""
        began = time.monotonic()
        if not may_wait or began >= self._due:
            self.cancel()
            if self._handle:
                library.load().skerry_save(self._handle)
            self._due = began + PATIENCE * (time.monotonic() - began)
        elif not self._timer:
            self._timer = threading.Timer(self._due - began, self._when_due)
            self._timer.daemon = False  # so that a process cannot exit before it
            self._timer.start()
            UNSAVED[self.folder] = self.now

    def catch_up(self) -> bool:
        return not self._timer or self.now()

    def _when_due(self) -> None:
        """Tries twice, since a run may be just returning without having saved. A later run saves anyway."""
        if not self.catch_up():
            time.sleep(1)
            self.catch_up()

    def cancel(self) -> None:
        if timer := self._timer:
            timer.cancel()
            UNSAVED.pop(self.folder, None)
        self._timer = None
