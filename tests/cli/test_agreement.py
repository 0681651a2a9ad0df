"""Ranks that find different files under one path are refused."""

import shutil

import pytest
from program import SKERRY, SMALL, digest, run, skerry, write_config

NET, PREY = {"layers": [3, 2]}, {"senses": [{"sense": "velocity"}]}
WORLD = SMALL | {"islands": 2, "max_generations": 2, "kinds": {"prey": PREY | NET}}
FOUNDED = WORLD | {"kinds": {"prey": PREY | NET | {"founders": "g.json"}}}
COMPOSITE = WORLD | {"kinds": {"prey": PREY | {"parts": [NET | {"file": "g.json"}], "layers": [2]}}}


@pytest.fixture
def homes(tmp_path):
    """A working directory for each rank, with its own g.json and its own run, both of one config."""
    for name, generation in ("0", 0), ("1", 1):
        (tmp_path / name).mkdir()
        parent, out = run(tmp_path / name / "parent", WORLD), tmp_path / name / "out"
        skerry("export", parent, "--format", "genomes", "--kind", "prey", "-g", generation, "--output", out)
        shutil.copy(next(out.glob("*.json")), tmp_path / name / "g.json")
    return tmp_path / "0", tmp_path / "1"


def apart(homes, *words, status=2):
    second = "-np", 1, "--wdir", homes[1], "env", "ASAN_OPTIONS=detect_leaks=0", SKERRY
    return skerry(*words, ":", *second, *words, ranks=1, cwd=homes[0], status=status).stderr


@pytest.mark.parametrize("world", [FOUNDED, COMPOSITE])
def test_files_of_genomes_must_be_the_same_but_only_to_found(homes, tmp_path, world):
    words = "run", write_config(tmp_path / "c.json", world), "--output", tmp_path / "run"
    assert "g.json has other contents on rank 0 than on rank 1" in apart(homes, *words)
    assert not (tmp_path / "run").exists()
    shutil.copy(homes[0] / "g.json", homes[1])
    apart(homes, *words, status=0)
    (homes[1] / "g.json").write_text("[]")
    apart(homes, "run", "--resume", tmp_path / "run", "-g", 3, status=0)
    assert digest(tmp_path / "run") == digest(run(tmp_path / "alone", world, "-g", 3, cwd=homes[0]))


def test_so_must_the_run_to_start_from(homes, tmp_path):
    said = apart(homes, "run", "--from", "parent", "-g", 4, "--output", tmp_path / "run")
    assert "the run_id of the run to start from is" in said and not (tmp_path / "run").exists()


@pytest.mark.parametrize(
    ("worlds", "cause"),
    [
        ((FOUNDED, FOUNDED), "g.json has other contents"),
        ((WORLD, WORLD | {"food_count": 9}), "food_count is 30 on rank 0 but 9 on rank 1"),
    ],
)
def test_so_must_a_sweeps_files(homes, tmp_path, worlds, cause):
    for home, world in zip(homes, worlds, strict=True):
        write_config(home / "c.json", world)
        write_config(
            home / "sweep.json", {"config": "c.json", "islands": 2, "seeds": 2, "treatments": {"a": {}}}
        )
    assert cause in apart(homes, "sweep", "sweep.json", "--output", tmp_path / "sweep")
