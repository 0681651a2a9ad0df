"""Runs Skerry, and reads and draws its records.

skerry.Simulation("arms-race", output="output/my_run").run(20)
run = skerry.open_run("output/my_run")
run.table("generations", kinds="prey")
skerry.figures.fitness(run).savefig("fitness.pdf")
"""

import importlib
from types import ModuleType

from . import tasks
from .brain import Brain
from .genomes import Genome, save_genomes
from .library import InputError, SimulationError, Stopped
from .record.tables import RecordError
from .run import Run, open_run
from .sheets import read_csv, write_csv
from .simulation import Simulation
from .simulation.task import Brains
from .sweep import open_sweep, read_manifest
from .world import World

__version__ = "0.3.0"
__all__ = [
    "Brain",
    "Brains",
    "InputError",
    "RecordError",
    "Run",
    "Simulation",
    "SimulationError",
    "Stopped",
    "World",
    "open_run",
    "open_sweep",
    "read_csv",
    "read_manifest",
    "save_genomes",
    "tasks",
    "write_csv",
]


def __getattr__(name: str) -> ModuleType:
    """Matplotlib is slow to import and PettingZoo optional, so their modules are loaded when first used."""
    if name in ("environment", "figures", "films", "forecast", "report"):
        return importlib.import_module(f".{name}", __name__)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def _run_as_html(run: Run) -> str | None:
    from .report import summary

    return summary(run) if run.contents == "run" else None


def _genome_as_png(genome: Genome) -> bytes:
    from .figures import drawing, network

    return drawing.png_of(network(genome))


# What a notebook shows. The figures import these classes, so the classes cannot import the figures.
Run._repr_html_, Genome._repr_png_ = _run_as_html, _genome_as_png  # type: ignore[attr-defined]
