# ctest-label: sanitize
"""Stopping, resuming, branching and replaying."""

import fcntl
import json
import shutil
import signal

import h5py
import numpy as np
import pytest
from program import EMULATED, SMALL, attributes, digest, digests, run, running, skerry, table, wait_for, where

WORLD = SMALL | {"islands": 4, "archive_interval": 5, "max_generations": 14, "generation_ticks": 25}


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    return run(tmp_path_factory.mktemp("resume") / "unbroken", WORLD)


def reached(folder):
    return int(attributes(folder)["end_generation"])


def status(folder):
    return json.loads(skerry("status", folder, "--json").stdout)


def test_a_run_goes_on_after_a_move_on_other_ranks_and_backends(tmp_path, unbroken):
    run(tmp_path / "a", WORLD, "-g", 3, ranks=4, env={"SLURM_JOB_ID": "41"})
    folder = (tmp_path / "a").rename(tmp_path / "b")
    skerry("--resume", folder, "-g", 5, "--backend", "reference")
    skerry("--resume", folder, "-g", 7, "--backend", "cuda", program=EMULATED)
    skerry("--resume", folder, "-g", 14, "--checkpoint", 2, ranks=3)
    assert digests(folder) == digests(unbroken)
    launches = json.loads(attributes(folder)["launches"])
    spans = [(one["first_generation"], one["end_generation"], one["ranks"]) for one in launches]
    assert spans == [(0, 3, 4), (3, 5, 1), (5, 7, 1), (7, 14, 3)]
    assert launches[0]["job_id"] == "41" and launches[0]["hosts"] and launches[2]["gpus"]


def test_one_command_starts_continues_and_then_leaves_alone(tmp_path, unbroken):
    for generations in (6, 14):
        folder = run(tmp_path / "run", WORLD, "--resume-if-exists", "-g", generations)
    finished = (folder / "run.h5").read_bytes()
    run(folder, WORLD | {"seed": 0, "islands": 0}, "--resume-if-exists", ranks=2)
    assert (folder / "run.h5").read_bytes() == finished and digests(folder) == digests(unbroken)
    assert (status(folder)["state"], status(folder)["checkpoint_generation"]) == ("finished", 14)


def test_many_parts_are_merged_on_the_way(tmp_path):
    folder = tmp_path / "run"
    with running(folder, WORLD, "-g", 0, "--checkpoint", 1) as process:
        wait_for(lambda: reached(folder) > 40)
        process.send_signal(signal.SIGUSR1)
        assert process.wait() == 75
    assert len(attributes(folder)["parts"]) < reached(folder) - 25
    assert digests(folder) == digests(run(tmp_path / "plain", WORLD, "-g", reached(folder)))


@pytest.mark.parametrize(
    ("how", "ranks"),
    [("SIGTERM", None), ("SIGINT", None), ("SIGUSR1", 2), ("STOP", 2), ("time", 2)],
)
def test_a_stop_saves_exits_75_and_resumes_to_the_unbroken_digest(tmp_path, how, ranks):
    folder = tmp_path / "run"
    with running(
        folder, WORLD, "-g", 0, "--max-time", "0:02" if how == "time" else 0, ranks=ranks
    ) as process:
        wait_for(lambda: (folder / "status.json").exists() and status(folder)["kinds"])
        if how == "STOP":
            (folder / "STOP").touch()
        elif how != "time":
            process.send_signal(getattr(signal, how))
        assert process.wait() == 75
    assert status(folder)["reason"] == {"STOP": "STOP file", "time": "time limit"}.get(how, "signal")
    rows = table(folder, "generations")
    last = where(rows, generation=reached(folder) - 1, kind=0)
    assert status(folder)["kinds"][0]["best_fitness"] == pytest.approx(last["best_fitness"].max())
    total = reached(folder) + 4
    skerry("--resume", folder, "-g", total)
    assert digests(folder) == digests(run(tmp_path / "plain", WORLD, "-g", total))


def test_a_signal_gives_up_a_long_generation(tmp_path):
    endless = {
        "generation_ticks": 10**7,
        "stop_on_extinction": False,
        "energy_drain_per_tick": 0,
        "predator_count": 900,
    }
    with running(tmp_path / "run", WORLD | endless, ranks=2) as process:
        wait_for(lambda: (tmp_path / "run" / "status.json").exists())
        process.send_signal(signal.SIGUSR1)
        assert process.wait(60) == 75
    assert reached(tmp_path / "run") == 0 and (tmp_path / "run" / "checkpoint.h5").exists()


@pytest.fixture
def killed(tmp_path):
    folder = tmp_path / "run"
    with running(folder, WORLD, "-g", 0, "--checkpoint", 4) as process:
        wait_for(lambda: reached(folder) >= 12)
        assert "another skerry is running" in skerry("--resume", folder, status=2).stderr
        assert status(folder)["state"] == "running"
        process.kill()
    return folder


def test_a_dead_writer_blocks_nothing(tmp_path, killed):
    assert status(killed)["state"] == "interrupted"
    total = reached(killed) + 9
    skerry("--resume", killed, "-g", total, ranks=2)
    assert digests(killed) == digests(run(tmp_path / "plain", WORLD, "-g", total))
    assert not list(killed.glob("*.tmp"))


def test_a_missing_part_is_an_error_and_never_zeros(killed):
    shutil.rmtree(killed / "parts")
    assert "is missing" in skerry("digest", killed, status=2).stderr
    assert np.isnan(table(killed, "population")["fitness"]).all()


def test_a_part_that_cannot_be_locked_is_read_all_the_same(killed):
    expected = digests(killed)
    with next((killed / "parts").glob("*.h5")).open() as part:
        fcntl.flock(part, fcntl.LOCK_EX)
        assert digests(killed) == expected


def spoil(path, how):
    data = bytearray(path.read_bytes())
    if how == "flip":
        with h5py.File(path) as checkpoint:
            data[checkpoint["archive/word"].id.get_offset() + 9000] ^= 4
    if how == "config":
        data[data.index(b'"prey_speed": 3.5') + 14] = ord("4")
    path.write_bytes(data[: len(data) // 2] if how == "cut" else data)


@pytest.mark.parametrize("how", ["flip", "config", "cut"])
def test_a_damaged_checkpoint_falls_back_and_says_so(tmp_path, unbroken, how):
    folder = run(tmp_path / "run", WORLD, "-g", 11, "--checkpoint", 4)
    spoil(folder / "checkpoint.h5", how)
    assert "previous checkpoint, at generation 8" in skerry("--resume", folder, "-g", 14, ranks=2).stderr
    assert digests(folder) == digests(unbroken)
    for name in ("checkpoint.h5", "checkpoint.previous.h5"):
        spoil(folder / name, how)
    assert "no checkpoint is usable" in skerry("--resume", folder, "-g", 20, status=2).stderr
    assert digests(folder) == digests(unbroken)


def test_a_resume_refuses_what_would_change_results(tmp_path, unbroken):
    folder = run(tmp_path / "run", WORLD, "-g", 6)
    for flags in (
        ["--set", "prey_speed=4"],
        ["--seed", 8],
        ["--set", "kinds.prey.evolve=false"],
        ["--islands", 2],
    ):
        assert "--from" in skerry("--resume", folder, "-g", 9, *flags, status=2).stderr
    assert "already has 6" in skerry("--resume", folder, "-g", 5, status=2).stderr
    skerry("--resume", folder, "-g", 14, "--set", "log_interval=4")
    assert digest(folder) == digest(unbroken)
    for name in ("checkpoint.h5", "run.h5"):
        with h5py.File(folder / name, "r+") as file:
            file.attrs["results_version"] = 999
    assert "results_version 999" in skerry("--resume", folder, status=2).stderr
    assert "results_version 999" in skerry("replay", folder, status=2).stderr


@pytest.mark.parametrize("generation", [0, 5, 8])
def test_a_branch_with_no_change_retraces_its_parent(tmp_path, unbroken, generation):
    skerry("--from", f"{unbroken}@{generation}", "--output", tmp_path, ranks=2)
    whole = table(unbroken, "generations")
    assert list(table(tmp_path, "generations")["state_hash"]) == list(
        whole["state_hash"][whole["generation"] >= generation]
    )
    parent = json.loads(attributes(tmp_path)["parent"])
    assert (parent["run_id"], parent["generation"]) == (attributes(unbroken)["run_id"], generation)


def test_a_branch_changes_course_and_replays_by_itself(tmp_path, unbroken):
    assert "give more than 14" in skerry("--from", unbroken, status=2).stderr
    assert (
        "cannot change sensors"
        in skerry("--from", unbroken, "-g", 20, "--set", "sensors=vector", status=2).stderr
    )
    changes = ["--set", "prey_count=31", "--set", "kinds.predator.evolve=false"]
    skerry("--from", unbroken, "-g", 20, *changes, "--output", tmp_path)
    members, earlier = table(tmp_path, "population"), table(unbroken, "population")
    assert len(where(members, generation=14, island=0, kind=1)["id"]) == 31
    assert where(members, kind=0)["born"].max() == 14
    assert not set(members["id"][members["born"] >= 14]) & set(earlier["id"])
    skerry("replay", tmp_path, "--generation", 14)


@pytest.mark.parametrize(("generation", "island"), [(0, 0), (4, 3), (5, 1), (13, 2)])
def test_replay_gives_back_what_thinning_left_out(tmp_path, generation, island):
    world = WORLD | {"migration": {"interval": 2, "replace": "worst", "topology": "full"}}
    full = run(tmp_path / "full", world | {"tick_log_enabled": True, "tick_log_interval": 1})
    thin = run(tmp_path / "thin", world | {"log_interval": 100}, ranks=2)
    skerry("replay", thin, "--generation", generation, "--island", island, "--output", tmp_path / "again")
    for name in ("ticks", "population", "champion_links"):
        expected = where(table(full, name), generation=generation, island=island)
        assert len(expected["island"])
        np.testing.assert_equal(table(tmp_path / "again", name), expected)


def test_replay_keeps_the_episode_asked_for_and_notices_a_wrong_record(tmp_path):
    folder = run(tmp_path / "run", WORLD | {"episodes": 3})
    skerry("replay", folder, "--generation", 7, "--episode", 2)
    ticks = where(table(folder / "replay_7_0_2", "ticks"), kind=1)
    alive = where(table(folder, "episodes"), generation=7, island=0, kind=1)["alive"]
    assert ticks["alive"][-20:].sum() == alive[2] != alive[0]
    for flags in (["--generation", 14], ["--island", 4], ["--episode", 3]):
        assert flags[0] in skerry("replay", folder, *flags, status=2).stderr
    with h5py.File(folder / "run.h5", "r+") as record:
        record["generations/mean_fitness"][6 * 8] += 1e-9
    assert "generation 6, do not match" in skerry("replay", folder, "--generation", 8, status=1).stderr
