"""Makes format-N.tar.xz and its digests with the release that wrote format N:

    python3 tests/release/make.py N PATH/OF/ITS/CHECKOUT

The runs stand for what that release's users have stored, so make them again only to add one."""

import hashlib
import json
import shutil
import sys
import tarfile
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "support"))

from program import attributes, run, skerry, table, write_config

HERE = Path(__file__).parent
TABLES = "results", "population", "population_traits", "champion_links", "ticks"
MORE = 6  # generations that a resume adds
COMMON = {"seed": 5, "islands": 2, "max_generations": 7, "archive_interval": 4, "migration": {"interval": 3}}
CLASSIC = {
    "grid_width": 300, "grid_height": 200, "predator_count": 6, "prey_count": 20, "food_count": 30,
    "generation_ticks": 60, "add_node_rate": 0.2, "add_connection_rate": 0.3, "compatibility_threshold": 0.3,
}  # fmt: skip


def shrunk(checkout: Path, name: str, most: int) -> dict:
    world = json.loads((checkout / "configs" / f"{name}.json").read_text())
    for kind in world["kinds"]:
        kind |= {key: min(kind[key], most) for key in ("count", "max_count") if key in kind}
    return world


def format_1(checkout: Path) -> dict[str, dict]:
    return {
        "plain": CLASSIC | COMMON | {"episodes": 2, "hall_of_fame": 2, "hall_interval": 2},
        "box": shrunk(checkout, "box", 12) | COMMON,
        "cells": shrunk(checkout, "cells", 20) | COMMON,
        "stopped": CLASSIC | COMMON | {"max_generations": 0, "episodes": 300, "archive_interval": 50},
    }


def meadow(hare: dict, fox: dict, **settings: object) -> dict:
    """Most settings are left to the release's defaults, since those are what a later release may change."""
    hare = {
        "name": "hare", "count": 14, "speed": 3, "diet": [{"kind": "clover", "reach": 8, "energy": 20}],
        "senses": [{"sense": "nearest", "kind": "clover"}, {"sense": "nearest", "kind": "fox"}],
    } | hare  # fmt: skip
    fox = {
        "name": "fox", "count": 3, "speed": 4, "diet": [{"kind": "hare", "reach": 5, "energy": 40}],
        "senses": [{"sense": "nearest", "kind": "hare"}],
    } | fox  # fmt: skip
    kinds = [{"name": "clover", "count": 30, "respawn_rate": 0.05}, hare, fox]
    return COMMON | {"grid_width": 300, "grid_height": 200, "generation_ticks": 40, "kinds": kinds} | settings


def format_2(checkout: Path) -> dict[str, dict]:
    calls = {"sense": "signal", "kind": "hare", "cells": 4, "angle": 360, "range": 120, "channel": 1}
    spawns = {
        "breeding": "spawn",
        "max_count": 40,
        "spawn_interval": 12,
        "spawn_min_energy": 60,
        "spawn_cost": 30,
    }
    hunts = {
        "kind": "hare",
        "reach": 9,
        "energy": 40,
        "chance": 0.8,
        "confusion_range": 30,
        "handling_ticks": 4,
    }
    eye = {"sense": "eye", "kind": "hare", "cells": 7, "angle": 180, "binary": True}
    wall = {"x": 150, "y": 100, "width": 6, "height": 200, "blocked": True}
    schedule = [
        {"setting": "food_count", "generations": [0, 3, 6], "values": [30, 5, 30], "ramp": True, "period": 6},
        {"setting": "kinds.predator.speed", "generations": [8], "values": [5], "islands": "1"},
        {"setting": "prey_count", "generations": [2, 10], "values": [24, 16]},
        {"setting": "migration.interval", "generations": [0, 6], "values": [0, 2]},
    ]
    overrides = [
        {"islands": "0", "set": {"food_count": 12, "mutation_rate": 0.9}},
        {"islands": "1", "set": {"kinds.prey.speed": 4, "vision_range": 60}},
    ]
    return {
        "signals": meadow({"signals": 2, "signal_cost": 0.05, "senses": [calls, {"sense": "density"}]}, {}),
        "scents": meadow(
            {"marks": True}, {"senses": [{"sense": "smell", "kind": "hare"}, {"sense": "walls"}]}
        ),
        "births": meadow(spawns, {"breeding": "replace"}, birth_interval=3, generation_ticks=20),
        "wall": meadow(spawns | {"spawn_distance": 40}, spawns, zones=[wall], generation_ticks=10),
        "teams": meadow(
            {"team": 7, "population": 6, "layers": [3, 2], "recurrent": True},
            {"motion": "steer", "turn": 20, "diet": [hunts], "senses": [eye]},
        ),
        "schedule": CLASSIC | COMMON | {"schedule": schedule},
        "overrides": CLASSIC | COMMON | {"overrides": overrides},
        "cells": shrunk(checkout, "cells", 20) | COMMON,
    }


def digests_by(release: Path, folder: Path) -> dict[str, str]:
    lines = skerry("digest", folder, program=release).stdout.splitlines()
    return {table: digest for table, digest in map(str.split, lines) if table in TABLES}


def of_replay(digests: dict[str, str], folder: Path) -> dict[str, str]:
    """/ticks is hashed without `heading`, whose meaning those releases had wrong."""
    columns = [values.tobytes() for name, values in table(folder, "ticks").items() if name != "heading"]
    return digests | {"ticks": hashlib.sha256(b"".join(columns)).hexdigest()[:16]}


def make_more(release: Path) -> None:
    """A sweep that has begun, whose own file leaves the defaults unsaid, and a bundle."""
    trait = {"name": "speed", "sets": "speed", "least": 1, "most": 5}
    world = meadow({}, {}, overrides={"islands": 1, "set": {"migration.rate": 0.2}})
    treatments = {"slow": {"kinds.fox.speed": 1}, "fast": {"kinds.hare.traits": [trait]}}
    with (
        tempfile.TemporaryDirectory() as name,
        tarfile.open(HERE / "format-2-more.tar.xz", "w:xz") as archive,
    ):
        sweep, bundle, replay = Path(name, "sweep"), Path(name, "bundle"), Path(name, "replay")
        plan = {"config": world, "islands": 2, "seeds": 2, "treatments": treatments}
        skerry("sweep", write_config(Path(name, "plan.json"), plan), "--output", sweep, program=release)
        runs = {f"{each}/seed_{seed}": "" for each in treatments for seed in (1, 2)}
        runs = {path: digests_by(release, sweep / path)["results"] for path in runs}
        choice = "--generations", 5, "--islands", 1
        skerry(
            "export", sweep / "fast/seed_1", "--format", "h5", *choice, "--output", bundle, program=release
        )
        skerry("replay", bundle, "--generation", 5, "--island", 1, "--output", replay, program=release)
        for each in treatments:
            shutil.rmtree(sweep / each / "seed_2")
        archive.add(sweep, "sweep")
        archive.add(bundle, "bundle")
        expected = {"sweep": runs, "bundle": of_replay(digests_by(release, replay), replay)}
    (HERE / "format-2-more.json").write_text(json.dumps(expected, indent=1) + "\n")


def main(number: int, checkout: Path) -> None:
    release = checkout / "build" / "skerry"

    def digests(folder: Path) -> dict[str, str]:
        return digests_by(release, folder)

    if number == 2:
        make_more(release)
    expected = {}
    with (
        tempfile.TemporaryDirectory() as scratch,
        tarfile.open(HERE / f"format-{number}.tar.xz", "w:xz") as archive,
    ):
        for name, world in {1: format_1, 2: format_2}[number](checkout).items():
            stop = ("--max-time", "0.2s") if name == "stopped" else ()
            folder = run(Path(scratch, name), world, *stop, program=release, status=75 if stop else 0)
            archive.add(folder, name)
            end = int(attributes(folder)["end_generation"])
            later = shutil.copytree(folder, folder.with_suffix(".later"))
            skerry("replay", folder, "--island", 1, "--output", folder / "replay", program=release)
            skerry("run", "--resume", later, "-g", end + (1 if stop else MORE), program=release)
            expected[name] = {
                "until": int(attributes(later)["end_generation"]),
                "stored": digests(folder),
                "replayed": of_replay(digests(folder / "replay"), folder / "replay"),
                "resumed": digests(later),
            }
    (HERE / f"format-{number}.json").write_text(json.dumps(expected, indent=1) + "\n")


if __name__ == "__main__":
    main(int(sys.argv[1]), Path(sys.argv[2]))
