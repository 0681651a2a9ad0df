#!/usr/bin/env python3
"""Runs a study of docs/results.md, prints its tables and draws its figure. Finished runs are not repeated.

The tiny form takes seconds, in a smaller world. It fails unless it shows the study's effects. So does the
full form, whose tables must also be the manual's. The quick form has too few seeds to be held to either.
"""

import argparse
import importlib
import os
import pkgutil
import sys
from collections.abc import Sequence
from pathlib import Path

from lab import ROOT, add_options

sys.path.insert(0, str(ROOT / "analysis"))
import studies  # noqa: E402

NAMES = [module.name for module in pkgutil.iter_modules(studies.__path__)]


def perform(name: str, skerry: list[str], folder: Path, form: str, first_seed: int = 1) -> studies.Study:
    os.environ.setdefault("SKERRY_PROGRAM", skerry[-1])  # for replays
    study = studies.Study(skerry, folder.absolute() / f"{name}-{form}-{first_seed}", form, first_seed)
    study.folder.mkdir(parents=True, exist_ok=True)
    importlib.import_module(f"studies.{name}").run(study).savefig(study.folder / "figure.png", dpi=130)
    return study


def conclude(study: studies.Study) -> bool:
    """Prints what the study has shown, and returns whether that is all that its form must show."""
    for effect, is_shown in study.effects.items():
        print(f"{'Shown' if is_shown else 'NOT SHOWN'}. {effect}")
    is_published = study.form == "full" and study.first_seed == 1
    departures = study.departures() if is_published else []
    if is_published:
        print(f"The tables {'DIFFER from' if departures else 'are'} the manual's.", *departures, sep="\n")
    print(f"The figure is {study.folder / 'figure.png'}")
    return study.form == "quick" or (all(study.effects.values()) and not departures)


def main(words: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", choices=NAMES)
    add_options(parser)
    parser.add_argument("--form", choices=studies.FORMS, default="quick", help="default: quick")
    parser.add_argument("--first-seed", type=int, default=1, help="to tune on other seeds than are reported")
    options = parser.parse_args(words)
    if not conclude(perform(options.name, options.skerry, options.folder, options.form, options.first_seed)):
        sys.exit(1)


if __name__ == "__main__":
    main()
