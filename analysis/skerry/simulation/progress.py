"""What the library tells of a run: its notes, its warnings and its progress."""

import logging
import math
import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from tqdm import tqdm

from ..library import Info
from ..record.progress import is_watched

SECONDS_BETWEEN_UPDATES = 0.1


class Display:
    def __init__(self) -> None:
        self._bar: Any = None
        self._first_generation = 0
        self._warnings: list[str] = []

    def message(self, _: object, is_warning: int, line: bytes) -> None:
        if is_warning:
            self._warnings.append(os.fsdecode(line))
        else:
            logging.getLogger("skerry").info("%s", os.fsdecode(line))

    def warn(self) -> None:
        """Issues the warnings so far. `message` cannot, since a filter may turn one into an exception."""
        while self._warnings:
            warnings.warn(self._warnings.pop(0), stacklevel=3)

    def progress(self, _: object, pointer: Any) -> None:
        if self._bar is None:
            return
        info = pointer.contents
        shown = {}
        for k, kind in enumerate(info.kinds[: info.kind_count]):
            if not math.isnan(info.alive[k]):
                shown[f"{kind.decode()} alive"] = info.alive[k]
            elif not math.isnan(info.mean_fitness[k]):
                shown[kind.decode()] = info.mean_fitness[k]
        self._bar.set_postfix(shown, False)
        self._bar.update(info.generation - self._first_generation - self._bar.n)

    @contextmanager
    def bar(self, info: Info, generations: int | None, wanted: bool | None) -> Iterator[None]:
        """A progress bar, which by default is shown on a terminal and in a notebook."""
        if (is_watched() if wanted is None else wanted) and not info.rank:
            self._first_generation = info.generation
            self._bar = tqdm(total=generations, unit="generation", mininterval=0)
        try:
            yield
        finally:
            if self._bar is not None:
                self._bar.close()
            self._bar = None
