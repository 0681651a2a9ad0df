# ctest-label: sanitize
"""The whole program under mpirun, with nvcc's own code on the emulator."""

import re

import pytest
from program import BUILD, EMULATED, ROOT, SMALL, digests, run, skerry, write_config


@pytest.mark.parametrize("name", ["classic", "birds", "box", "cells", "long-race"])
def test_two_ranks_play_a_shipped_world_to_the_cpus_digests(tmp_path, name):
    flags = (
        ROOT / "configs" / f"{name}.json",
        "--seed",
        1,
        "--islands",
        2,
        "-g",
        2,
        "--set",
        "generation_ticks=12",
    )
    skerry(*flags, "--backend", "cpu", "--output", tmp_path / "cpu")
    skerry(*flags, "--backend", "cuda", "--output", tmp_path / "cuda", program=EMULATED, ranks=2)
    assert digests(tmp_path / "cuda") == digests(tmp_path / "cpu")


def test_the_real_program_runs_on_the_emulator_only_if_it_was_built_with_the_shared_runtime(tmp_path):
    """CI's sanitized build has the shared runtime, and its plain build the static one."""
    is_shared = re.search("CUDA_RUNTIME_LIBRARY:.*=Shared", (BUILD / "CMakeCache.txt").read_text())
    preload = {"LD_PRELOAD": str(BUILD / "tests/libwarpsim.so"), "ASAN_OPTIONS": "verify_asan_link_order=0"}
    config = write_config(tmp_path / "small.json", SMALL | {"max_generations": 1})
    said = skerry(config, "--output", tmp_path / "run", env=preload).stdout
    assert ("backend: cuda (GPU 0, emulated card 0" in said) == bool(is_shared)


def test_ranks_that_share_a_card_divide_its_memory(tmp_path):
    """Each rank has more islands than the whole card could hold, and so takes all that it may."""
    world = SMALL | {"islands": 400, "max_generations": 2, "generation_ticks": 1}
    card = {"WARPSIM_MEMORY": "1000000", "WARPSIM_LEDGER": str(tmp_path / "card")}
    shared = run(tmp_path / "cuda", world, "--backend", "cuda", program=EMULATED, ranks=4, env=card)
    assert digests(shared) == digests(run(tmp_path / "cpu", world, "--backend", "cpu"))
