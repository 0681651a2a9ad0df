"""Counts the work of the CUDA kernels on the tests' emulator, per live agent-step. Counts are not speeds.

It needs a build with the tests and CUDA. Each world's third generation is played, and checked against the
CPU's.

Instructions are a warp's, with each of PTX's weighed by the machine instructions that it usually becomes.
Lanes is the mean number of a warp's 32 threads that take part in them. Imbalance is how many times as many
there would be if each warp were as slow as its block's slowest between barriers.

Wavefronts are cycles of shared memory: one for an access, and more where banks conflict. Sectors are pieces
of 32 bytes that are asked of global memory, and From L2 are those that are written or miss in a simple model
of L1. Warps is how many a multiprocessor holds, of 64, and Registers are a thread's.
"""

import argparse
import json
import os
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from lab import ROOT, show

# The islands that give 32 worlds or a few more, which fill one multiprocessor as 4,224 fill an H100.
ISLANDS = {"arms-race": 16, "swarm": 1, "long-race": 11}
WORLDS = ["classic", "arms-race", "swarm", "long-race", "birds", "box", "cells", "food-chain"]
TOTALS = ["warp_instructions", "shared_wavefronts", "global_sectors", "l2_sectors"]
HEADER = [
    "World",
    "Path",
    "Instructions",
    "Lanes",
    "Imbalance",
    "Wavefronts",
    "Sectors",
    "From L2",
    "Warps",
    "Registers",
]


def play(world: str, options: argparse.Namespace) -> dict[str, Any]:
    """The reporter's row, with the totals of all kernels and the other counts of the one that played."""
    config = world if Path(world).is_file() else ROOT / "configs" / f"{world}.json"
    islands = options.islands or ISLANDS.get(Path(world).stem, 32) * options.sms
    command = [options.reporter, "counts", config, options.scale, islands, *options.set]
    with tempfile.NamedTemporaryFile() as counters:
        settings = {
            "WARPSIM_COUNTERS": counters.name,
            "WARPSIM_SMS": str(options.sms),
            "OMP_NUM_THREADS": "1",
        }
        row: dict[str, Any] = json.loads(
            subprocess.check_output(list(map(str, command)), env=os.environ | settings)
        )
        kernels: list[dict[str, Any]] = json.load(counters)["kernels"]
    playing = next(kernel for kernel in kernels if "play" in kernel["name"])
    return row | playing | {key: sum(kernel[key] for kernel in kernels) for key in TOTALS} | {"all": kernels}


def summary(world: str, found: dict[str, Any]) -> list[object]:
    def each(key: str) -> str:
        return f"{found[key] / found['agent_steps']:.0f}"

    return [
        f"`{Path(world).stem}`",
        f"`{found['path']}`",
        each("warp_instructions"),
        f"{found['active_lanes']:.0f}",
        f"{found['barrier_imbalance']:.1f}",
        *map(each, ("shared_wavefronts", "global_sectors", "l2_sectors")),
        f"{found['resident_warps_per_sm']:.0f}",
        found["registers"],
    ]


def show_profile(world: str, found: dict[str, Any]) -> None:
    for key in "functions", "lines":
        costliest = sorted(
            (row for kernel in found["all"] for row in kernel[key]), key=lambda row: -row["warp_instructions"]
        )
        rows = [
            [
                f"{row['warp_instructions'] / found['agent_steps']:.1f}",
                f"{row['active_lanes']:.0f}",
                row["at"].removeprefix(f"{ROOT}/"),
            ]
            for row in costliest[: len(found[key])]
        ]
        show(f"The costliest {key} of {world}", ["Instructions", "Lanes", "Where"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("worlds", nargs="*", default=WORLDS, help="files, or names in configs/")
    parser.add_argument("--reporter", default=ROOT / "build" / "tests" / "gpu-report-emulated")
    parser.add_argument("--sms", type=int, default=1, help="multiprocessors to emulate; an H100 has 132")
    parser.add_argument("--islands", type=int, help="by default, about 32 worlds for each multiprocessor")
    parser.add_argument("--scale", type=int, default=1, help="times the area and the counts")
    parser.add_argument("--set", action="append", default=[], metavar="SETTING=VALUE")
    parser.add_argument("--profile", action="store_true", help="also list the costliest functions and lines")
    options = parser.parse_args()
    results = {world: play(world, options) for world in options.worlds}
    show("The kernels' work", HEADER, [summary(*result) for result in results.items()])
    for result in results.items() if options.profile else []:
        show_profile(*result)


if __name__ == "__main__":
    main()
