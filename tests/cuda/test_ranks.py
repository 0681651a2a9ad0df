"""The whole program under mpirun, with nvcc's own code on the emulator."""

import pytest
from program import EMULATED, ROOT, SMALL, digests, run, skerry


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


def test_ranks_that_share_a_card_divide_its_memory(tmp_path):
    """Each rank has more islands than the whole card could hold, and so takes all that it may."""
    world = SMALL | {"islands": 400, "max_generations": 2, "generation_ticks": 1}
    card = {"WARPSIM_MEMORY": "1000000", "WARPSIM_LEDGER": str(tmp_path / "card")}
    shared = run(tmp_path / "cuda", world, "--backend", "cuda", program=EMULATED, ranks=4, env=card)
    assert digests(shared) == digests(run(tmp_path / "cpu", world, "--backend", "cpu"))
