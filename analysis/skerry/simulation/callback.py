"""What a user's fitness and a user's task share, as the library calls them."""

import os
import sys
import traceback
from abc import ABC, abstractmethod
from typing import Any, NoReturn

from ..library.interrupts import Interrupts


def _end_child(failure: BaseException | None) -> NoReturn:
    """A child that a user's function has forked must not go on with its parent's run."""
    status = failure.code if isinstance(failure, SystemExit) else failure
    if status is not None and not isinstance(status, int):
        traceback.print_exception(failure)
    for stream in sys.stdout, sys.stderr:
        stream.flush()
    os._exit(status if isinstance(status, int) else status is not None)


class Guarded(ABC):
    """An exception cannot pass through C, so it is kept in `failure`."""

    def __init__(self, interrupts: Interrupts) -> None:
        self._interrupts = interrupts
        self.failure: BaseException | None = None

    def __call__(self, _: object, *arguments: Any) -> int:
        process = os.getpid()
        try:
            try:
                self._interrupts.at_once = True
                self._call(*arguments)
            finally:
                self._interrupts.at_once = False
        except BaseException as failure:
            self.failure = failure
        if os.getpid() != process:
            _end_child(self.failure)
        return self.failure is not None

    @abstractmethod
    def _call(self, *arguments: Any) -> None:
        """Takes the library's arguments after its context."""
