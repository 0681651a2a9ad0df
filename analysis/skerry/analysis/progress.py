"""A bar for work that turns out to be long."""

import sys
from collections.abc import Iterable
from typing import TypeVar

from tqdm import tqdm

QUIET_SECONDS = 2

Item = TypeVar("Item")


def is_watched() -> bool:
    """Whether this is a terminal or a notebook."""
    in_notebook = "ipykernel" in sys.modules and sys.modules["IPython"].get_ipython() is not None
    return sys.stderr is not None and (sys.stderr.isatty() or in_notebook)


def shown(items: Iterable[Item], unit: str) -> Iterable[Item]:
    yield from tqdm(items, unit=unit, delay=QUIET_SECONDS, leave=False) if is_watched() else items
