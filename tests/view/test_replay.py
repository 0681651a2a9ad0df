# ctest-label: sanitize
"""What the viewer shows is what the run computed, and watching changes nothing."""

import os
import pty
import signal
import socket
import subprocess

import numpy as np
import pytest
from program import (
    ENVIRONMENT,
    ROOT,
    SMALL,
    command,
    digests,
    run,
    skerry,
    table,
    wait_for,
    where,
    write_config,
)
from serving import serving

# Migrants cross in several directions, and generations lie on both sides of an archived one.
ISLANDS = {
    **SMALL,
    "islands": 4,
    "archive_interval": 5,
    "migration": {"interval": 2, "topology": "random", "count": 3},
    "episodes": 2,
    "boundary_mode": "clamp",
}
ENDLESS = {**ISLANDS, "max_generations": 0}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    logged = {**ISLANDS, "tick_log_enabled": True, "tick_log_interval": 7}
    return run(tmp_path_factory.mktemp("view") / "run", logged)


def check_generation(viewer, folder, island, generation):
    here = {"island": island, "generation": generation}
    scene = viewer.ask("scene", **here)
    frames = viewer.ask("frames", **here, tick=1, stride=7, count=3)["frames"]
    assert scene["ticks"] == where(table(folder, "episodes"), **here, episode=0)["ticks"][0]
    for k, kind in enumerate(scene["kinds"][:2]):
        members = where(table(folder, "population"), **here, kind=k)
        for ours, column in [("ids", "id"), ("species", "species"), ("fitness", "fitness")]:
            assert kind[ours] == members[column].tolist()
        slots = slice(kind["first"], kind["first"] + kind["count"])
        for frame in frames:
            rows = where(table(folder, "ticks"), **here, kind=k, tick=frame["tick"] - 1)
            assert np.array_equal(frame["x"][slots] / 2**32 * scene["width"], rows["x"])
            assert np.array_equal(frame["y"][slots] / 2**32 * scene["height"], rows["y"])
            assert np.array_equal(frame["state"][slots] == 0, rows["alive"])
            turned = np.exp(2j * np.pi * frame["heading"][slots] / 2**16)
            assert np.abs(turned - np.exp(1j * np.nan_to_num(rows["heading"]))).max() < 2e-4


def check_standings(standings, rows):
    assert len(rows["kind"]) > 0
    for column in ["generation", "island", "kind"]:
        assert standings[column] == rows[column].tolist()
    for column in ["worst", "mean", "best"]:
        assert standings[column] == rows[f"{column}_fitness"].tolist()


def check_overview(viewer, folder):
    generations, moves = table(folder, "generations"), where(table(folder, "migrations"), generation=9)
    archipelago = viewer.ask("map", generation=11)
    check_standings(archipelago["standings"], where(generations, generation=11))
    assert 0 < len(moves["kind"]) < 4 * 2 * 3  # some find no room
    assert archipelago["migration"] == {
        "generation": 9,
        "from": moves["source"].tolist(),
        "to": moves["island"].tolist(),
        "kind": moves["kind"].tolist(),
    }
    check_standings(viewer.ask("chart", island=2)["standings"], where(generations, island=2))


def without_record(folder, tmp_path):
    """As a run looks before its first part is written."""
    for name in ["config.json", "status.json"]:
        (tmp_path / name).write_bytes((folder / name).read_bytes())
    return tmp_path


def partly_recorded(folder, tmp_path):
    early = run(tmp_path / "early", ISLANDS, "--generations", 4)
    (early / "status.json").write_bytes((folder / "status.json").read_bytes())
    return early


SOURCES = {
    "logged": lambda folder, tmp_path: folder,
    "unlogged": lambda folder, tmp_path: run(tmp_path / "run", {**ISLANDS, "log_interval": 5}) / "run.h5",
    "config": lambda folder, tmp_path: write_config(tmp_path / "config.json", ISLANDS),
    "without_record": without_record,
    "partly_recorded": partly_recorded,
}


@pytest.mark.parametrize("source", SOURCES)
def test_any_moment_in_any_order_is_the_recorded_one(folder, tmp_path, source):
    path = SOURCES[source](folder, tmp_path)
    before = sorted(tmp_path.rglob("*"))
    with serving("view", path) as viewer:
        for island, generation in [(3, 11), (3, 4), (0, 0), (1, 6), (1, 7), (2, 5), (3, 11)]:
            check_generation(viewer, folder, island, generation)
        check_overview(viewer, folder)
    assert sorted(tmp_path.rglob("*")) == before


@pytest.mark.parametrize("world", ["box", "cells"])
def test_a_world_that_persists_evolves_in_memory_as_it_does_in_a_run(tmp_path, world):
    options = [
        ROOT / "configs" / f"{world}.json",
        "--islands",
        2,
        "-g",
        16,
        "--seed",
        1,
        "--set",
        "migration.interval=3",
    ]
    skerry("run", *options, "--output", tmp_path / "run")
    rows = table(tmp_path / "run", "generations")
    assert len(table(tmp_path / "run", "migrations")["id"]) > 0
    with serving("view", *options) as viewer:
        viewer.ask("scene", island=1, generation=15)
        check_standings(viewer.ask("chart", island=1)["standings"], where(rows, island=1))


def test_the_lit_network_gives_the_next_move(folder):
    with serving("view", folder) as viewer:
        here = {"island": 2, "generation": 11}
        members = where(table(folder, "population"), **here, kind=0)
        slot = int(np.argmax(members["nodes"] * (members["age"] > 8)))
        reply = viewer.ask("frames", **here, tick=7, slot=slot)
    network, values = reply["creature"]["network"], np.array(reply["frames"][0]["vitals"]["values"])
    sums = np.bincount(network["to"], values[network["from"]] * network["weights"], len(values))
    assert network["hidden"] > 0
    assert values[network["inputs"] + 1 :] == pytest.approx(
        1 / (1 + np.exp(-sums[network["inputs"] + 1 :])), abs=1e-5
    )
    heading = where(table(folder, "ticks"), **here, kind=0, agent=slot, tick=7)["heading"]
    assert np.arctan2(2 * values[-1] - 1, 2 * values[-2] - 1) == pytest.approx(heading[0], abs=1e-4)


@pytest.mark.parametrize("recorded", [True, False])
def test_a_branch_starts_where_it_was_taken(folder, tmp_path, recorded):
    logged = {**ISLANDS, "tick_log_enabled": True, "tick_log_interval": 7, "prey_speed": 5}
    branch = run(tmp_path / "branch", logged, "--from", f"{folder}@7")
    shown = branch
    if not recorded:
        shown = run(tmp_path / "stopped", logged, "--from", f"{folder}@7", "--max-time", "0.0001s", status=75)
    with serving("view", shown) as viewer:
        assert [viewer.ask("run")[key] for key in ["first", "recorded"]] == [7, 12 if recorded else 7]
        assert viewer.answer("scene", island=0, generation=6)[0] == 404
        check_generation(viewer, branch, 1, 7)


def test_a_long_chart_is_thinned_evenly(tmp_path):
    folder = run(tmp_path / "run", {**SMALL, "generation_ticks": 1, "max_generations": 1100})
    with serving("view", folder) as viewer:
        rows = table(folder, "generations")
        thinned = {column: values[rows["generation"] % 2 == 0] for column, values in rows.items()}
        check_standings(viewer.ask("chart", island=0)["standings"], thinned)


def test_a_watched_run_has_the_digest_of_an_unwatched_one(folder, tmp_path):
    config, watched = write_config(tmp_path / "config.json", ENDLESS), tmp_path / "watched"
    options = ["--view", "--quiet", "--output", watched, "--checkpoint", 5, "--threads", 1]
    with serving("run", config, *options, ranks=2) as viewer:
        assert viewer.ask("run")["state"] == "running"
        # One browser never finishes its request, and one never reads its answer.
        address = ("127.0.0.1", viewer.port)
        with socket.create_connection(address) as mute, socket.create_connection(address) as deaf:
            mute.sendall(b"GET /")
            ask = f"GET /{viewer.token}/api/frames?island=0&generation=0&tick=0&count=64 HTTP/1.1\r\n"
            deaf.sendall(f"{ask}Host: localhost\r\n\r\n".encode() * 200)
            start = viewer.ask("run")["recorded"]
            while (recorded := viewer.ask("run")["recorded"]) < start + 15:
                viewer.ask("scene", island=1, generation=max(recorded - 1, 0))
        check_generation(viewer, folder, 3, 11)
        (watched / "STOP").touch()
        assert viewer.process.wait(60) == 75
        assert f"watch again with: skerry view {watched}" in viewer.process.stdout.read()
    done = table(watched, "generations")["generation"][-1] + 1
    assert digests(watched)["results"] == digests(run(tmp_path / "alone", ISLANDS, "-g", done))["results"]


def viewer_of(process):
    with open(f"/proc/{process.pid}/task/{process.pid}/children") as children:
        return int(children.read())


def has_ended(pid):
    try:
        with open(f"/proc/{pid}/stat") as status:
            return status.read().rsplit(")", 1)[1].split()[0] == "Z"
    except (FileNotFoundError, ProcessLookupError):
        return True


@pytest.mark.parametrize("mishap", [signal.SIGSTOP, signal.SIGKILL])
def test_a_run_outlasts_a_viewer_that_hangs_or_dies(tmp_path, mishap):
    config = write_config(tmp_path / "config.json", ENDLESS)
    with serving("run", config, "--view", "--quiet", "--output", tmp_path / "run") as viewer:
        child = viewer_of(viewer.process)
        os.kill(child, mishap)
        (tmp_path / "run" / "STOP").touch()
        assert viewer.process.wait(60) == 75 and has_ended(child)


def test_a_killed_run_takes_its_viewer_with_it(tmp_path):
    config = write_config(tmp_path / "config.json", ENDLESS)
    with serving("run", config, "--view", "--quiet", "--output", tmp_path / "run") as viewer:
        child = viewer_of(viewer.process)
        viewer.ask("run")
        viewer.process.kill()
        wait_for(lambda: has_ended(child))


def test_at_a_terminal_the_viewer_outlasts_the_run(tmp_path):
    config = write_config(tmp_path / "config.json", SMALL)
    ours, theirs = pty.openpty()
    line = command(config, "--view", "--port", 0, "--output", tmp_path / "run")
    with subprocess.Popen(line, env=ENVIRONMENT, stdout=theirs) as process, open(ours) as terminal:
        os.close(theirs)
        while "still serving" not in terminal.readline():
            continue
        child = viewer_of(process)
        assert not has_ended(child)
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 0 and has_ended(child)
