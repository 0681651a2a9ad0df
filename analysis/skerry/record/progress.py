"""A bar for work that turns out to be long."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, TypeVar

from tqdm import tqdm

QUIET_SECONDS = 2

Item = TypeVar("Item")


def is_watched() -> bool:
    """Whether this is a terminal or a notebook."""
    in_notebook = "ipykernel" in sys.modules and sys.modules["IPython"].get_ipython() is not None
    return sys.stderr is not None and (sys.stderr.isatty() or in_notebook)


def _bar(items: Iterable[Any] | None, unit: str, count: int | None = None) -> Any:
    return tqdm(items, total=count, unit=unit, delay=QUIET_SECONDS, leave=False)


def shown(items: Iterable[Item], unit: str) -> Iterable[Item]:
    yield from _bar(items, unit) if is_watched() else items


@contextmanager
def counting() -> Iterator[Callable[[object, bytes, int, int], None]]:
    """Gives a `progress` for skerry_recorded."""
    with ExitStack() as stack:
        bars: list[Any] = []

        def tell(_: object, unit: bytes, done: int, count: int) -> None:
            if not bars:
                bars.append(stack.enter_context(_bar(None, unit.decode(), count)))
            bars[0].update(done - bars[0].n)

        yield tell if is_watched() else lambda *_: None
