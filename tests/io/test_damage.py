"""A record that has been damaged is noticed, and its lost generations are played again."""

import random
import shutil
import signal
import subprocess
import sys

import h5py
import numpy as np
import pytest
from program import (
    ENVIRONMENT,
    ROOT,
    SMALL,
    attributes,
    command,
    digests,
    run,
    running,
    skerry,
    table,
    wait_for,
)

sys.path.insert(0, str(ROOT / "analysis"))

from skerry import RecordError, Simulation, open_run

WORLD = SMALL | {
    "islands": 3,
    "generation_ticks": 10,
    "archive_interval": 3,
    "checkpoint_interval": 4,
    "diversity_interval": 2,
    "migration": {"interval": 2, "delay": 3},
    "tick_log_enabled": True,
    "max_generations": 14,
}


@pytest.fixture(scope="module")
def stopped_once(tmp_path_factory):
    """A run in at least four parts, a later end for it, and its digests there."""
    folder = tmp_path_factory.mktemp("damage") / "stopped"
    with running(folder, WORLD, "-g", 0) as process:
        wait_for(lambda: len(attributes(folder)["parts"]) >= 5)
        process.send_signal(signal.SIGUSR1)
        assert process.wait() == 75
    end = int(attributes(folder)["end_generation"]) + 2
    return folder, end, digests(run(folder.with_name("unbroken"), WORLD, "-g", end))


@pytest.fixture
def stopped(stopped_once, tmp_path):
    """Without the parts that have been merged into others, which could stand in for those."""
    folder = shutil.copytree(stopped_once[0], tmp_path / "run")
    for path in set(folder.glob("parts/*")) - set(parts_of(folder)):
        path.unlink()
    return folder


def parts_of(folder):
    return [folder / name for name in attributes(folder)["parts"]]


def flip(path, dataset):
    """One bit, in the middle of a column."""
    with h5py.File(path) as file:
        place = file[dataset].id.get_offset() + file[dataset].nbytes // 2
    data = bytearray(path.read_bytes())
    data[place] ^= 16
    path.write_bytes(data)


def contents(path):
    with h5py.File(path) as file:
        values = {(name, column): data[:].tobytes() for name in file for column, data in file[name].items()}
        return values, {name: str(value) for name, value in file.attrs.items()}


def test_no_zeroed_block_passes_for_data(tmp_path):
    whole = run(tmp_path / "run", WORLD, "-g", 2) / "run.h5"
    data, expected, noticed = whole.read_bytes(), contents(whole), 0
    for start in range(0, len(data), 4096):
        spoilt = tmp_path / "spoilt.h5"
        spoilt.write_bytes((data[:start] + bytes(4096) + data[start + 4096 :])[: len(data)])
        done = subprocess.run(command("digest", spoilt), env=ENVIRONMENT, capture_output=True, timeout=20)
        if done.returncode:
            noticed += 1
            assert done.returncode == 2 and not done.stdout and b"spoilt.h5" in done.stderr
            assert not done.stderr.rstrip().endswith(b":")
        else:
            assert contents(spoilt) == expected
    assert noticed > len(data) / 4096 / 2


def test_a_changed_bit_of_any_table_or_of_the_config_is_named(tmp_path):
    whole, spoilt, choose = run(tmp_path / "run", WORLD) / "run.h5", tmp_path / "spoilt.h5", random.Random(1)
    with h5py.File(whole) as file:
        columns = {name: choose.choice(list(file[name])) for name in file if len(file[name]["island"])}
    assert len(columns) > 10
    for name, column in columns.items():
        flip(shutil.copy(whole, spoilt), f"{name}/{column}")
        assert f"/{name} fails its checksum" in skerry("digest", spoilt, status=2).stderr
    spoilt.write_bytes(whole.read_bytes().replace(b'"generation_ticks": 10', b'"generation_ticks": 11'))
    assert "root attributes" in skerry("digest", spoilt, status=2).stderr


def test_what_publishes_or_copies_values_checks_them(tmp_path):
    folder = run(tmp_path / "run", WORLD)
    with h5py.File(folder / "run.h5", "r+") as file:
        file.attrs["note"] = "a user's own"
    subprocess.run(["h5repack", folder / "run.h5", tmp_path / "packed.h5"], check=True)
    skerry("export", folder, "--format", "h5", "--output", tmp_path / "bundle")
    assert digests(tmp_path / "packed.h5") == digests(tmp_path / "bundle") == digests(folder)
    flip(folder / "run.h5", "generations/mean_age")
    exports = [
        ("export", folder, "--format", to, "--output", tmp_path / to) for to in ("h5", "csv", "moonai")
    ]
    for words in ("describe", "methods", folder), ("compare", folder, folder), *exports:
        assert "/generations fails its checksum" in skerry(*words, status=2).stderr


@pytest.mark.parametrize(
    ("how", "which", "ranks"),
    [
        ("flip", [0], None),
        ("flip", [2], 2),
        ("flip", [-1], None),
        ("replace", [1], None),
        ("cut", [1, 2], 3),
        ("remove", [0, 2, -1], None),
    ],
    ids=str,
)
def test_a_resume_says_what_is_damaged_and_plays_only_that_again(stopped_once, stopped, how, which, ranks):
    _, end, expected = stopped_once
    parts, timing = parts_of(stopped), table(stopped, "timing")
    for part in (parts[n] for n in which):
        if how == "flip":
            flip(part, "population/fitness")
        elif how == "replace":
            shutil.copy(parts[2], part)
        elif how == "cut":
            part.write_bytes(part.read_bytes()[:50000])
        else:
            part.unlink()
    assert parts[which[0]].name in skerry("digest", stopped, status=2).stderr
    said = skerry("--resume", stopped, "-g", end, ranks=ranks).stderr
    assert "again" in said and all(how == "remove" or parts[n].name in said for n in which)
    assert digests(stopped) == expected and not (stopped / "parts").exists()
    assert len(list(stopped.glob("*.damaged.h5"))) == len(which) * (how != "remove")
    lost = [g for n in which for g in range(*map(int, parts[n].stem.split("-")[1:]))]
    kept = table(stopped, "timing")["simulate_s"][: len(timing["generation"])] == timing["simulate_s"]
    assert (kept == ~np.isin(timing["generation"], lost)).all()


def test_a_part_that_is_damaged_while_the_run_goes_on_is_not_merged(tmp_path):
    folder = tmp_path / "run"
    with running(folder, WORLD, "-g", 0, "--checkpoint", 1) as process:
        wait_for(lambda: attributes(folder)["end_generation"] >= 1)
        process.send_signal(signal.SIGSTOP)
        spoilt = parts_of(folder)[-1]
        flip(spoilt, "population/fitness")
        process.send_signal(signal.SIGCONT)
        assert process.wait(200) == 1
    with h5py.File(folder / "checkpoint.h5") as checkpoint:
        end = checkpoint.attrs["end_generation"]
    assert f"{spoilt.name} is damaged: /population" in skerry("--resume", folder, "-g", end).stderr
    assert digests(folder) == digests(run(tmp_path / "unbroken", WORLD, "-g", end))


@pytest.mark.parametrize("how", ["cut", "flip", "replay"])
def test_a_finished_record_is_blamed_itself_and_made_again(tmp_path, how):
    folder = run(tmp_path / "run", WORLD)
    record, expected = folder / "run.h5", digests(folder)
    if how == "cut":
        record.write_bytes(record.read_bytes()[:200000])
    elif how == "flip":
        flip(record, "ticks/x")
    else:
        skerry("replay", folder, "--generation", 0, "--count", 14, "--output", tmp_path / "replay")
        shutil.copy(tmp_path / "replay" / "run.h5", record)
    damaged = record.read_bytes()
    said = skerry("--resume", folder).stderr
    cause = {"cut": "truncated", "flip": "/ticks fails", "replay": "another record"}[how]
    assert str(record) in said and cause in said and "missing" not in said and "0 to 13 again" in said
    assert digests(folder) == expected and (folder / "run.damaged.h5").read_bytes() == damaged


def test_a_branch_is_mended_from_its_first_state_and_not_without_it(tmp_path):
    folder = tmp_path / "branch"
    skerry("--from", run(tmp_path / "parent", WORLD, "-g", 5), "-g", 14, "--output", folder)
    expected = digests(folder)
    flip(folder / "run.h5", "species/size")
    skerry("--resume", folder)
    assert digests(folder) == expected
    (folder / "run.h5").write_bytes(b"lost")
    said = skerry("--resume", folder, "-g", 20, status=2).stderr
    assert "5 to 13 cannot be played again" in said and "--from" in said
    assert (folder / "run.h5").read_bytes() == b"lost"
    skerry("--from", folder, "-g", 20, "--output", tmp_path / "on")


@pytest.mark.parametrize("is_noted", [True, False], ids=["noted", "as in format 2"])
def test_generations_whose_fitness_a_callback_gave_are_not_made_up(tmp_path, is_noted):
    with Simulation(WORLD, output=tmp_path) as simulation:
        simulation.run(fitness=lambda rows: -rows.distance, progress=False)
    if not is_noted:
        with h5py.File(tmp_path / "checkpoint.h5", "r+") as file:
            file.attrs["launches"] = file.attrs["launches"].replace("given_fitness", "other")
            del file.attrs["checksum"]
    flip(tmp_path / "run.h5", "ticks/x")
    damaged = (tmp_path / "run.h5").read_bytes()
    said = skerry("--resume", tmp_path, status=2).stderr
    assert ("a callback gave" if is_noted else "do not lead to") in said and "/ticks fails" in said
    assert (tmp_path / "run.h5").read_bytes() == damaged and not list(tmp_path.glob("parts/*"))


def test_python_refuses_a_part_that_is_another(stopped):
    shutil.copy(*parts_of(stopped)[:2])
    with pytest.raises(RecordError, match="not the part that its name says"):
        open_run(stopped)


def test_a_stop_while_it_mends_is_saved(tmp_path):
    folder = run(tmp_path / "run", WORLD)
    expected = digests(folder)
    (folder / "run.h5").unlink()
    assert "stopped at generation" in skerry("--resume", folder, "--max-time", "0.00001s", status=75).stdout
    skerry("--resume", folder)
    assert digests(folder) == expected


def test_a_damaged_checkpoints_message_has_its_cause(tmp_path):
    data, causes = (
        (run(tmp_path / "run", WORLD, "-g", 2, "--islands", 1) / "checkpoint.h5").read_bytes(),
        set(),
    )
    for start in range(0, len(data), 1024):
        (tmp_path / "checkpoint.h5").write_bytes(
            (data[:start] + bytes(1024) + data[start + 1024 :])[: len(data)]
        )
        done = skerry(
            "--from", tmp_path / "checkpoint.h5", "-g", 3, "--output", tmp_path / f"{start}", status=None
        )
        assert done.returncode in (0, 2)
        causes |= {done.stderr.splitlines()[0].rsplit(":", 1)[1].strip()} if done.returncode else set()
    assert len(causes) > 3 and "" not in causes
