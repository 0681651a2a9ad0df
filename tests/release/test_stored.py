"""What earlier releases stored still opens, replays and resumes, to their own digests (see make.py).

All backends share their rules, so only these digests and the golden ones show a change in a rule."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import h5py
import pytest
from make import of_replay
from program import ROOT, attributes, digests, skerry

HERE = Path(__file__).parent
EXPECTED = {number: json.loads((HERE / f"format-{number}.json").read_text()) for number in (1, 2)}


STORED_ELSE = json.loads((HERE / "format-2-more.json").read_text())


def unpacked(number, name, folder, record=""):
    archive = HERE / f"format-{number}{'-more' * (name in STORED_ELSE)}.tar.xz"
    subprocess.run(["tar", "xf", archive, "-C", folder, name], check=True)
    assert attributes(folder / name / record)["format_version"] == number
    return folder / name


@pytest.mark.parametrize(
    ("number", "name"), [(number, name) for number in EXPECTED for name in EXPECTED[number]]
)
def test_a_run_opens_replays_and_resumes(number, name, tmp_path):
    folder, expected = unpacked(number, name, tmp_path), EXPECTED[number][name]
    assert expected["stored"].items() <= digests(folder).items()
    if name != "stopped":  # its generations are long, so that it stopped within a few
        skerry("replay", folder, "--island", 1, "--output", tmp_path / "replay")
        assert (
            expected["replayed"].items()
            <= of_replay(digests(tmp_path / "replay"), tmp_path / "replay").items()
        )
    skerry("run", "--resume", folder, "-g", expected["until"])
    assert expected["resumed"].items() <= digests(folder).items()


@pytest.mark.parametrize(("number", "name"), [(1, "box"), (1, "cells"), (2, "births"), (2, "schedule")])
def test_a_lost_record_is_played_again_from_its_checkpoints_config(number, name, tmp_path):
    folder, expected = unpacked(number, name, tmp_path), EXPECTED[number][name]
    (folder / "run.h5").unlink()
    assert "0 to 6 again" in skerry("run", "--resume", folder, "-g", expected["until"]).stderr
    assert expected["resumed"].items() <= digests(folder).items()


@pytest.mark.parametrize("name", EXPECTED[2])
def test_a_stored_config_repeats_its_run_on_the_plain_backend(name, tmp_path):
    config = unpacked(2, name, tmp_path) / "config.json"
    skerry("run", config, "--backend", "reference", "--output", tmp_path / "again")
    assert EXPECTED[2][name]["stored"].items() <= digests(tmp_path / "again").items()


@pytest.mark.parametrize("name", ["plain", "box", "cells"])
def test_python_labels_its_genomes_as_those_of_a_new_record(name, tmp_path):
    sys.path.insert(0, str(ROOT / "analysis"))
    from skerry import open_run

    old = open_run(unpacked(1, name, tmp_path))
    skerry("run", old.path.with_name("config.json"), "--output", tmp_path / "new")
    new = open_run(tmp_path / "new")
    assert "labels" not in old.attributes
    for kind in json.loads(new.attributes["labels"]):
        labels = new.labels(kind)
        wanted = [*labels["inputs"], "bias", *labels["outputs"]]
        for run in old, new:
            found = [label for _, label in run.champion(kind, 0).nodes(data="label") if label]
            assert all(
                one == other or other.startswith("constant") for one, other in zip(found, wanted, strict=True)
            )


@pytest.mark.parametrize(
    ("number", "name"), [(number, name) for number in EXPECTED for name in EXPECTED[number]]
)
def test_python_finds_the_worlds_that_the_program_does(number, name, tmp_path):
    sys.path.insert(0, str(ROOT / "analysis"))
    from skerry import open_run
    from skerry.record.scenario import scenario_of

    old = open_run(unpacked(number, name, tmp_path))
    short = "-g", 1, "--set", "episodes=1", "--set", "hall_of_fame=0"
    skerry("run", old.path.with_name("config.json"), *short, "--output", tmp_path / "new")
    new = open_run(tmp_path / "new")
    for island in 0, 1:
        was, now = scenario_of(old, island), scenario_of(new, island)
        assert (was.zones, was.wraps, was.ticks) == (now.zones, now.wraps, now.ticks)
        for kind in now.creatures:
            assert was.kinds[kind] == now.kinds[kind]
            for key in "mutation_rate", "sensors", "speed", "motion":
                assert old.kind_settings(kind, island)[key] == new.kind_settings(kind, island)[key]


def test_a_sweep_goes_on_under_the_defaults_that_it_began_with(tmp_path):
    folder, expected = unpacked(2, "sweep", tmp_path, record="fast/seed_1"), STORED_ELSE["sweep"]
    for _ in range(2):  # the second time, its runs are all of today's format
        skerry("sweep", folder / "sweep.json", "--output", folder)
        assert {name: digests(folder / name)["results"] for name in expected} == expected
        shutil.rmtree(folder / "slow" / "seed_1")
        shutil.rmtree(folder / "fast" / "seed_1")


def test_a_bundle_replays(tmp_path):
    folder = unpacked(2, "bundle", tmp_path)
    skerry("replay", folder, "--generation", 5, "--island", 1, "--output", tmp_path / "replay")
    assert (
        STORED_ELSE["bundle"].items() <= of_replay(digests(tmp_path / "replay"), tmp_path / "replay").items()
    )


def test_python_opens_a_sweep_that_stored_its_kinds_as_an_object(tmp_path):
    sys.path.insert(0, str(ROOT / "analysis"))
    from skerry import open_sweep

    with h5py.File(unpacked(1, "plain", tmp_path) / "run.h5", "r+") as record:
        config = json.loads(record.attrs["config"])
        record.attrs["config"] = json.dumps(config | {"kinds": {"prey": {"speed": 4}}})
    manifest = "task,treatment,seed,path,status,generations,digest,error\n0,old,1,plain,done,,,\n"
    (tmp_path / "manifest.csv").write_text(manifest)
    assert set(open_sweep(tmp_path).kind) == {"predator", "prey"}
