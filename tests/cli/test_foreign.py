"""A resume of a folder into which another run's files have been copied, or whose config is damaged."""

import shutil

import pytest
from program import SMALL, attributes, digest, run, skerry

WORLD = SMALL | {"islands": 2, "max_generations": 4, "checkpoint_interval": 2}
NEWEST, PREVIOUS = "checkpoint.h5", "checkpoint.previous.h5"


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    """A run, one of the same config, one of another seed, and the first as it should go on."""
    folder = tmp_path_factory.mktemp("runs")
    changes = {"own": {}, "twin": {}, "other": {"seed": 8}, "longer": {"max_generations": 6}}
    return {name: run(folder / name, WORLD | change) for name, change in changes.items()}


def mixed(runs, tmp_path, source, *names):
    folder = shutil.copytree(runs["own"], tmp_path / "run")
    for name in names:
        shutil.copy(runs[source] / name, folder)
    return folder


@pytest.mark.parametrize("source", ["twin", "other"])
def test_another_runs_checkpoint_is_named_and_gives_way_to_the_previous(runs, tmp_path, source):
    folder = mixed(runs, tmp_path, source, NEWEST)
    said = skerry("run", "--resume", folder, "-g", 6, ranks=2 if source == "twin" else None).stderr
    assert f"{NEWEST} is another run's" in said and "previous checkpoint, at generation 2" in said
    assert "run.h5 is damaged" not in said and digest(folder) == digest(runs["longer"])
    assert attributes(folder)["run_id"] == attributes(runs["own"])["run_id"]
    assert (folder / "checkpoint.damaged.h5").read_bytes() == (runs[source] / NEWEST).read_bytes()


def test_a_branch_does_not_start_from_it_either(runs, tmp_path):
    folder = mixed(runs, tmp_path, "other", NEWEST)
    said = skerry("run", "--from", folder, "-g", 6, "--output", tmp_path / "branch").stderr
    assert "is another run's" in said and attributes(tmp_path / "branch")["seed"] == WORLD["seed"]


@pytest.mark.parametrize("name", ["run.h5", PREVIOUS, "status.json"])
def test_any_other_foreign_file_leaves_the_checkpoint_trusted(runs, tmp_path, name):
    folder = mixed(runs, tmp_path, "other", name)
    assert "another run's" not in skerry("run", "--resume", folder, "-g", 6).stderr
    assert digest(folder) == digest(runs["longer"])


@pytest.mark.parametrize(
    ("copied", "lost", "cause"),
    [
        ([NEWEST], [PREVIOUS], f"{NEWEST} is another run's"),
        ([PREVIOUS], [NEWEST], f"{PREVIOUS} is another run's"),
        ([NEWEST, PREVIOUS], [], "run.h5 are of different runs"),
        ([NEWEST], [PREVIOUS, "status.json"], "run.h5 are of different runs"),
    ],
)
def test_without_a_checkpoint_of_its_own_the_folder_is_left_as_it_is(runs, tmp_path, copied, lost, cause):
    folder = mixed(runs, tmp_path, "twin", *copied)
    for name in lost:
        (folder / name).unlink()
    before = {path.name: path.read_bytes() for path in folder.glob("*.h5")}
    assert cause in skerry("run", "--resume", folder, "-g", 6, status=2).stderr
    assert before == {path.name: path.read_bytes() for path in folder.glob("*.h5")}


def test_a_truncated_config_gets_advice_that_works(runs, tmp_path):
    config = mixed(runs, tmp_path, "own") / "config.json"
    config.write_bytes(config.read_bytes()[:100])
    assert f"delete {config}" in skerry("run", "--resume", config.parent, ranks=2, status=2).stderr
    config.unlink()
    skerry("run", "--resume", config.parent, "-g", 6)
    assert digest(config.parent) == digest(runs["longer"]) and config.exists()
