"""Peak memory does not grow with generations, and stays within 4 KB a creature."""

import os
import subprocess

from program import CLASSIC, command, digests, skerry


def peak_bytes(folder, *flags):
    process = subprocess.Popen(command(CLASSIC, "-q", "-s", 1, "--threads", 1, "--output", folder, *flags))
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return usage.ru_maxrss * 1024


def test_memory_is_flat_from_1000_to_10000_generations(tmp_path):
    fixed = "--set", "add_node_rate=0"  # so that the genomes keep their size
    short, long = (peak_bytes(tmp_path / str(count), "-g", count, *fixed) for count in (1000, 10000))
    print(f"peak memory: {short / 1e6:.1f} MB at 1,000 generations, {long / 1e6:.1f} MB at 10,000")
    assert long < 1.05 * short


def test_a_million_creatures_take_at_most_4_kb_each(tmp_path):
    world = {
        "grid_width": 56569,
        "grid_height": 42426,
        "predator_count": 250000,
        "prey_count": 750000,
        "food_count": 10**6,
        "generation_ticks": 30,
    }
    flags = [word for key, value in world.items() for word in ("--set", f"{key}={value}")]
    peak = peak_bytes(tmp_path / "whole", "-g", 2, *flags)
    print(f"peak memory: {peak / 1e6:.0f} bytes per creature")
    assert peak < 4096 * 10**6
    # So large an engine gives its memory back after each generation, and must then play as a new one does.
    peak_bytes(tmp_path / "broken", "-g", 1, *flags)
    skerry("--resume", tmp_path / "broken", "-g", 2)
    assert digests(tmp_path / "broken") == digests(tmp_path / "whole")
