"""The emulator itself, on kernels whose results and counts are known by hand (selftest.cu)."""

import json
import os
import subprocess

import pytest
from program import BUILD

SELFTEST = BUILD / "tests" / "warpsim-selftest"


@pytest.mark.parametrize("seed", [1, 2])
def test_it_computes_and_counts_as_worked_by_hand(tmp_path, seed):
    settings = {
        "WARPSIM_COUNTERS": tmp_path / "counts",
        "WARPSIM_PROFILE_ROWS": "1000",
        "WARPSIM_SEED": str(seed),
    }
    subprocess.run([SELFTEST], env=os.environ | settings, check=True)
    kernels = {kernel["name"]: kernel for kernel in json.loads((tmp_path / "counts").read_text())["kernels"]}
    ran = {
        row["at"]: (row["warp_instructions"], row["active_lanes"]) for row in kernels["divergent"]["opcodes"]
    }
    assert [ran[f"{name}.rn.f32"] for name in ("sqrt", "rcp", "div")] == [(10, 8), (10, 24), (10, 32)]
    assert kernels["conflicted"]["shared_wavefronts"] == 32 + 1 + 2 + 1 + 4
    assert (kernels["strided"]["global_sectors"], kernels["strided"]["l2_sectors"]) == (4 + 32 + 4, 32)
    assert (round(kernels["lopsided"]["barrier_imbalance"], 1), kernels["lopsided"]["barriers"]) == (4, 1)


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("global", "out-of-bounds access of 4 bytes at byte 1024 of an allocation"),
        ("shared", "out-of-bounds access of 4 bytes at byte 16 of shared memory"),
        ("misaligned", "misaligned access"),
        ("approximate", "sin.approx.f32"),
    ],
)
def test_it_names_a_fault(fault, message):
    done = subprocess.run([SELFTEST, fault], capture_output=True, text=True)
    assert done.returncode == 2 and message in done.stderr


def test_a_race_shows_as_a_result_that_depends_on_the_seed():
    orders = {
        subprocess.check_output([SELFTEST, "race"], env=os.environ | {"WARPSIM_SEED": str(seed)})
        for seed in range(1000, 9000, 1000)
    }
    firsts = [[int(word) for word in order.split()] for order in orders]
    for of in range(3):  # the first block, warp and lane to take a ticket
        assert len({first[of] for first in firsts}) > 1
