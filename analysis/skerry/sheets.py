"""CSV as Skerry writes it: text that a spreadsheet would run has an apostrophe before it."""

import re
from collections.abc import Iterable
from os import PathLike
from typing import Any

import pandas as pd

from .record.tables import RecordError

# The columns that hold users' names, which may look like numbers. A sweep's factor is one by its last word.
TEXT_COLUMNS = re.compile(
    r"treatment|baseline|path|digest|error|kind|trait|run|opponent_run|world_run|knocked_out|patch|prey"
    r"|.*\.(kind|looks_like|name)"
)
# Before 3.1, pandas rounds the last digits unless it is asked not to.
EXACT = {"float_precision": "round_trip"} if tuple(map(int, pd.__version__.split(".")[:2])) < (3, 1) else {}


def _guard(value: Any) -> Any:
    return "'" + value if isinstance(value, str) and re.match(r"'| *[-=+@\t\r\n]", value) else value


def _unguard(value: Any) -> Any:
    return value.removeprefix("'") if isinstance(value, str) else value


def _texts(frame: pd.DataFrame) -> list[str]:
    return [column for column in frame if not pd.api.types.is_numeric_dtype(frame[column])]


def read_csv(path: str | PathLike[str], needs: Iterable[str] = ()) -> pd.DataFrame:
    """Reads any of Skerry's CSV files with exact numbers, and with names as they were given."""
    try:
        columns = pd.read_csv(path, nrows=0).columns
        texts = [column for column in columns if TEXT_COLUMNS.fullmatch(column)]
        texts += ["species"] * ("patch" in columns)  # a run's have numbers, and a forecast's names
        frame = pd.read_csv(
            path,
            dtype={"seed": "uint64", **dict.fromkeys(texts, str)},
            keep_default_na=False,  # a kind may be called NA
            na_values=[""],
            **EXACT,
        ).rename(columns=_unguard)
    except (OSError, ValueError) as error:
        raise RecordError(f"cannot read {path}: {error}") from None
    for column in needs:
        if column not in frame:
            raise RecordError(f"{path} has no column {column}")
    return frame.assign(**{column: frame[column].map(_unguard) for column in _texts(frame)})


def write_csv(frame: pd.DataFrame, path: str | PathLike[str]) -> None:
    """Writes a table, such as a phylogeny, so that its text stays text in a spreadsheet."""
    guarded = frame.assign(**{column: frame[column].map(_guard) for column in _texts(frame)})
    guarded.rename(columns=_guard).to_csv(path, index=False)
