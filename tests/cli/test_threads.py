"""How a run uses its threads."""

import pytest
from program import EMULATED, SKERRY, SMALL, skerry, write_config


@pytest.mark.parametrize(("backend", "program"), [("cpu", SKERRY), ("cuda", EMULATED)])
def test_one_large_island_keeps_to_the_pool_of_threads(tmp_path, backend, program):
    """OpenMP reports each team's level of nesting and size. A nested team is created afresh each time."""
    large = {"grid_width": 9000, "grid_height": 9000, "prey_count": 30000, "generation_ticks": 2}
    config = write_config(tmp_path / "large.json", SMALL | large)
    env = {"OMP_DISPLAY_AFFINITY": "true", "OMP_AFFINITY_FORMAT": "team %L %N"}
    said = skerry(
        config,
        "-g",
        2,
        "--threads",
        2,
        "--backend",
        backend,
        "--output",
        tmp_path / "run",
        env=env,
        program=program,
    ).stderr
    assert {line for line in said.splitlines() if line.startswith("team") and line.endswith(" 2")} == {
        "team 1 2"
    }
