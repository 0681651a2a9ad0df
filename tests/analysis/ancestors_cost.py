"""Measures what log_lives saves and costs: python3 tests/analysis/ancestors_cost.py"""

import contextlib
import resource
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "support"))

from program import digest, running, table

# Short lives and small fixed networks make the share of the lives, and of their pruning, as large as can be.
VOLE = {"name": "vole", "count": 1000, "speed": 3, "senses": {"sense": "nearest", "kind": "moss"}}
VOLE |= {"diet": {"kind": "moss", "reach": 6, "energy": 10}, "add_node_rate": 0, "add_connection_rate": 0}
SPAWNS = {"breeding": "spawn", "max_count": 1000, "spawn_interval": 7, "spawn_cost": 0}
SPAWNS |= {"count": 100, "child_energy": "initial", "max_age": 30}
WORLD = {
    "seed": 1,
    "islands": 4,
    "generation_ticks": 20,
    "archive_interval": 1000,
    "checkpoint_interval": 100,
}


def size_of(folder):
    with contextlib.suppress(FileNotFoundError):
        return sum(path.stat().st_size for path in folder.rglob("*.h5*"))
    return 0


def measure(settings):
    with tempfile.TemporaryDirectory() as scratch:
        folder, peak = Path(scratch, "run"), 0
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        with running(folder, settings, "--threads", 1) as process:
            while process.poll() is None:
                peak = max(peak, size_of(folder))
                time.sleep(0.02)
        seconds = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
        lives = len(table(folder, "population")["id"]) + len(table(folder, "ancestors")["id"])
        size = (folder / "run.h5").stat().st_size
        return digest(folder), f"{lives:,} | {size / 1e6:.1f} MB | {peak / 1e6:.0f} MB | {seconds:.1f} s"


if __name__ == "__main__":
    print(
        "| Voles | Generations | `log_lives` | Lives kept | `run.h5` | Folder at most | CPU |\n"
        + "|---" * 7
        + "|"
    )
    for title, own, generations in (
        ("Bred anew", {}, 1000),
        ("Spawning", SPAWNS, 250),
        ("Spawning", SPAWNS, 1000),
    ):
        world = WORLD | {"max_generations": generations}
        world["kinds"] = [{"name": "moss", "count": 200, "respawn_rate": 0.1}, VOLE | own]
        results = {lives: measure(world | {"log_lives": lives}) for lives in ("all", "ancestors")}
        assert results["all"][0] == results["ancestors"][0]
        for lives, (_, figures) in results.items():
            print(f"| {title} | {generations:,} | `{lives}` | {figures} |", flush=True)
