"""A sweep's runs as one tidy table."""

import warnings
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from .record.scenario import scenario_of
from .record.tables import RecordError, check_among
from .run import Run
from .sheets import read_csv

BOOKKEEPING = ["task", "treatment", "seed", "path", "status", "generations", "digest", "error"]


def read_manifest(folder: str | PathLike[str]) -> pd.DataFrame:
    """A row per run. `attrs["factors"]` names the columns that are settings."""
    manifest = read_csv(Path(folder).expanduser() / "manifest.csv", BOOKKEEPING)
    manifest["treatment"] = pd.Categorical(manifest["treatment"], manifest["treatment"].unique())
    manifest.attrs["factors"] = [column for column in manifest if column not in BOOKKEEPING]
    return manifest


def open_sweep(
    folder: str | PathLike[str], table: str = "generations", unfinished: bool = False, **choice: Any
) -> pd.DataFrame:
    """One table of every finished run, after columns for the treatment, its factors and the seed.

    `choice` goes to `Run.table`. Runs that are not done are left out with a warning, since their last
    generations are not comparable; `unfinished` takes in what they have written.

    A factor that has a column's name gets `_setting` after it.
    """
    manifest = read_manifest(folder)
    factors = manifest.attrs["factors"]
    paths = manifest["path"].map(lambda path: Path(folder).expanduser() / path / "run.h5")
    taken = manifest["status"] == "done"
    if unfinished:
        taken |= paths.map(Path.exists)
    if not taken.any():
        raise RecordError(f"no run of {folder} has {'a record' if unfinished else 'finished'} yet")
    if not taken.all():
        warnings.warn(f"{(~taken).sum()} of {len(taken)} runs are not done, and are left out", stacklevel=2)
    runs = [Run(path) for path in paths[taken]]
    frames = [run.table(table, **choice) for run in runs]
    keys = manifest.loc[manifest.index[taken].repeat([len(frame) for frame in frames])]
    rows = pd.concat(frames, ignore_index=True)
    keys = keys[["treatment", *factors, "seed"]].rename(columns={name: f"{name}_setting" for name in rows})
    tidy = pd.concat([keys.reset_index(drop=True), rows], axis=1)
    tidy.attrs = {"factors": list(tidy.columns[1 : 1 + len(factors)]), "units": frames[0].attrs["units"]}
    tidy.attrs["persists"] = any(scenario_of(run).persists for run in runs)
    roots = [run.attributes for run in runs]
    for key, attribute in ("traits", "trait_names"), ("measures", "measures"):
        tidy.attrs[key] = list(dict.fromkeys(name for root in roots for name in root.get(attribute, ())))
    return tidy


def summaries(folder: str | PathLike[str], column: str | None, **choice: Any) -> pd.DataFrame:
    """A row per population, with `column`: one of /generations, `trait_NAME` or a declared measure."""
    rows = open_sweep(folder, **choice)
    if column is None or column in rows:
        return rows
    traits = {f"trait_{name}": name for name in rows.attrs["traits"]}
    check_among(
        column, [*rows.select_dtypes("number"), *traits, *rows.attrs["measures"]], "column of numbers"
    )
    if column in traits:
        rows = open_sweep(folder, "traits", **choice)
        return rows[rows["trait"] == traits[column]].rename(columns={"mean": column})
    keys = ["generation", "island", "kind"]
    lives = open_sweep(folder, "population", columns=[*keys, column], **choice).dropna(subset=column)
    means = lives.groupby(["treatment", "seed", *keys], observed=True)[column].mean().reset_index()
    means.attrs = lives.attrs
    return means
