"""What the scripts of this folder share: running the program, reading records, and printing tables."""

import argparse
import json
import re
import shlex
import subprocess
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import h5py
import numpy as np
import pandas as pd
from scipy import stats

ROOT = Path(__file__).resolve().parents[1]


@dataclass
class Lab:
    skerry: list[str]
    folder: Path

    def call(self, *words: object) -> None:
        subprocess.run([*self.skerry, *map(str, words)], check=True, stdout=subprocess.DEVNULL)

    def table(self, name: str, *words: object) -> pd.DataFrame:
        """The CSV that a command writes."""
        path = self.folder / f"{name}.csv"
        if not path.exists():
            self.call(*words, "--output", path)
        return pd.read_csv(path)

    def sweep(self, name: str, file: Path | None = None) -> pd.DataFrame:
        """The manifest, with each run's `folder`. Without a file, it is the shipped sweep of that name."""
        self.call(
            "sweep", file or ROOT / "configs" / "sweeps" / f"{name}.json", "--output", self.folder / name
        )
        runs = pd.read_csv(self.folder / name / "manifest.csv")
        return runs.assign(folder=[self.folder / name / path for path in runs.path])

    def sweep_of(self, name: str, config: str | dict[str, Any], **keys: Any) -> pd.DataFrame:
        """The same for a sweep with these keys. `config` is settings, or a name within configs/."""
        file = self.folder / f"{name}.json"
        where = str(ROOT / "configs" / f"{config}.json") if isinstance(config, str) else config
        file.write_text(json.dumps({"config": where, **keys}))
        return self.sweep(name, file)


def read(folder: Path, table: str) -> pd.DataFrame:
    with h5py.File(folder / "run.h5") as record:
        return pd.DataFrame({name: column[:] for name, column in record[table].items()})


def reach(values: Any, comparisons: int = 1) -> float:
    """Half of Student's 95% interval of the mean, widened after Bonferroni."""
    return float(stats.sem(values) * stats.t.ppf(1 - 0.025 / comparisons, len(values) - 1))


def interval(values: Any, decimals: int) -> str:
    return f"{np.mean(values):,.{decimals}f} ± {reach(values):,.{decimals}f}"


def starred(mean: float, half: float, decimals: int) -> str:
    return f"{mean:+.{decimals}f} ± {half:.{decimals}f}{' *' * int(abs(mean) > half)}"


def change(differences: Any, decimals: int, comparisons: int) -> str:
    return starred(np.mean(differences), reach(differences, comparisons), decimals)


def markdown_row(cells: Iterable[object]) -> str:
    return "|" + "".join(f" {cell} |" if str(cell) else " |" for cell in cells)


def show(title: str, header: Iterable[object], rows: Iterable[Iterable[object]]) -> None:
    names = list(header)
    print(
        f"{title}\n", markdown_row(names), "|---" * len(names) + "|", *map(markdown_row, rows), "", sep="\n"
    )


def published(header: Iterable[object]) -> list[str]:
    """The rows of the manual's table that has this header. There are none if no page has such a table."""
    pattern = re.compile(rf"^{re.escape(markdown_row(header))}\n\|---.*\n((?:\|.*\n)*)", re.M)
    tables = (pattern.search(page.read_text("utf-8")) for page in sorted((ROOT / "docs").glob("*.md")))
    return next((table[1].splitlines() for table in tables if table), [])


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, help="where the runs and tables are kept")
    parser.add_argument(
        "--skerry",
        type=shlex.split,
        default=[str(ROOT / "build" / "skerry")],
        help='such as "mpirun -np 8 skerry"',
    )


def main(about: str, parts: Mapping[str, Callable[[Lab], None]]) -> None:
    parser = argparse.ArgumentParser(description=about)
    add_options(parser)
    parser.add_argument("--only", action="append", choices=parts, help="one part; may be repeated")
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    for part in options.only or parts:
        parts[part](Lab(options.skerry, options.folder))
