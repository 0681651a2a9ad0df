"""What a cluster brings: locks that only one node sees, disks that fill up, and Slurm."""

import json
import os
import re
import signal
import subprocess
import sys
import time

import pytest
from program import (
    ENVIRONMENT,
    ROOT,
    SKERRY,
    SMALL,
    attributes,
    digests,
    run,
    running,
    skerry,
    table,
    wait_for,
    write_config,
)

ENDLESS = SMALL | {"max_generations": 0, "islands": 2}
LONG_GENERATION = {
    "generation_ticks": 10**7,
    "stop_on_extinction": False,
    "energy_drain_per_tick": 0,
    "predator_count": 900,
}
WORDY = ENDLESS | {"tick_log_enabled": True, "tick_log_interval": 1, "checkpoint_interval": 10}


@pytest.fixture(scope="module")
def mock(tmp_path_factory):
    library = tmp_path_factory.mktemp("mock") / "file_system.so"
    source = ROOT / "tests" / "support" / "mocks" / "file_system.c"
    subprocess.run(["cc", "-D_GNU_SOURCE", "-shared", "-fPIC", source, "-o", library], check=True)
    return {"LD_PRELOAD": str(library)}


def status(folder, **options):
    return json.loads(skerry("status", folder, "--json", **options).stdout)


def age_heartbeat(folder):
    os.utime(folder / ".lock", (time.time() - 300,) * 2)


def test_a_writer_on_another_node_is_noticed_by_its_heartbeat_even_within_a_long_generation(tmp_path, mock):
    folder, elsewhere = tmp_path / "run", mock | {"MOCK_HOST": "login1"}
    with running(folder, ENDLESS | LONG_GENERATION, "--threads", 1) as process:
        wait_for((folder / "status.json").exists)
        age_heartbeat(folder)
        wait_for(lambda: status(folder, env=elsewhere)["state"] == "running")
        said = skerry("--resume", folder, env=elsewhere, status=2).stderr
        assert f"another skerry is running there, on {os.uname().nodename}" in said
        process.kill()
    assert status(folder)["state"] == "interrupted"
    age_heartbeat(folder)
    assert status(folder, env=elsewhere)["state"] == "interrupted"


def test_a_suspended_writer_is_stalled_and_gives_way_to_one_that_took_it_for_dead(tmp_path, mock):
    folder = tmp_path / "run"
    with running(folder, ENDLESS | {"generation_ticks": 2000, "stop_on_extinction": False}) as process:
        wait_for(lambda: (folder / "status.json").exists() and status(folder)["agent_steps_per_second"])
        process.send_signal(signal.SIGSTOP)
        try:
            os.waitid(os.P_PID, process.pid, os.WSTOPPED)
            age_heartbeat(folder)
            said = skerry("status", folder).stdout
            assert "stalled (no heartbeat for" in said and "speed" not in said
            skerry("--resume", folder, "--max-time", "0.2s", env=mock | {"MOCK_HOST": "node2"}, status=75)
            taken_over = {path: path.read_bytes() for path in folder.rglob("*.*")}
        finally:
            process.send_signal(signal.SIGCONT)
        process.send_signal(signal.SIGUSR1)
        assert process.wait() == 1
    assert {path: path.read_bytes() for path in folder.rglob("*.*")} == taken_over


def test_a_run_whose_heart_beats_but_that_ends_no_generation_is_stalled(tmp_path):
    folder = tmp_path / "run"
    with running(folder, ENDLESS | LONG_GENERATION, "--threads", 1):
        wait_for((folder / "status.json").exists)
        filed = json.loads((folder / "status.json").read_text())
        filed |= {"updated": int(time.time()) - 300, "agent_steps_per_second": 1e6, "slowest_rank": 0}
        for pace, state, speed in (None, "running", 1e6), (200, "running", 1e6), (2, "stalled", None):
            write_config(folder / "status.json", filed | {"seconds_per_generation": pace})
            assert [status(folder)[key] for key in ("state", "agent_steps_per_second")] == [state, speed]


def disk(mock, folder, megabytes):
    return mock | {"MOCK_DISK": str(folder), "MOCK_BYTES": str(megabytes * 10**6)}


def test_a_run_that_cannot_fit_is_refused_and_writes_nothing(tmp_path, mock):
    config, folder = write_config(tmp_path / "c.json", WORDY), tmp_path / "deep" / "run"
    said = skerry(config, "-g", 1000, "--output", folder, env=disk(mock, folder, 100), status=2).stderr
    assert re.search(r"needs about \d+ MB of disk.* has 100 MB free", said) and not folder.parent.exists()
    skerry(config, "-g", 20, "--output", folder, env=disk(mock, folder, 100))
    assert (
        "of disk"
        in skerry(config, "-g", 2 * 10**9, "--islands", 99, "--output", tmp_path / "real", status=2).stderr
    )


@pytest.mark.parametrize("ranks", [None, 2])
def test_a_run_with_no_limit_stops_while_it_can_still_be_merged(tmp_path, mock, ranks):
    folder, small = tmp_path / "disk" / "run", disk(mock, tmp_path / "disk", 40)
    config = write_config(tmp_path / "c.json", WORDY)
    assert "make room" in skerry(config, "--output", folder, env=small, ranks=ranks, status=75).stderr
    assert (status(folder)["state"], status(folder)["reason"]) == ("stopped", "the disk is nearly full")
    end = attributes(folder)["end_generation"]
    skerry("--resume", folder, "-g", end, env=small)
    assert 8e6 < (folder / "run.h5").stat().st_size < 20e6
    assert digests(folder) == digests(run(tmp_path / "unbroken", WORDY, "-g", end))


def test_so_does_a_loop_of_short_calls_in_python(tmp_path, mock):
    script = f"import skerry\nwith skerry.Simulation({WORDY}, output='run') as sim:\n"
    script += "  for _ in range(200): sim.run(1)"
    env = ENVIRONMENT | disk(mock, tmp_path, 8) | {"PYTHONPATH": str(ROOT / "analysis")}
    said = subprocess.run(
        [sys.executable, "-B", "-c", script], cwd=tmp_path, env=env, capture_output=True, text=True
    ).stderr
    assert (
        "Stopped" in said
        and "make room" in said
        and status(tmp_path / "run")["reason"] == "the disk is nearly full"
    )


def test_the_estimate_allows_for_growing_genomes(tmp_path):
    world = SMALL | {
        "generation_ticks": 2,
        "max_generations": 300,
        "complexity_penalty_weight": 0,
        "islands": 1,
    }
    folder = run(tmp_path / "run", world | {"archive_interval": 10})
    said, size = skerry("check", folder / "config.json").stderr, (folder / "run.h5").stat().st_size
    grown, young = (1e6 * float(figure) for figure in re.findall(r"disk: .*?about ([\d.]+) MB", said))
    assert table(folder, "champions")["genes"][-1] > 2 * table(folder, "champions")["genes"][0]
    assert 1.3 * young < size < grown < 2 * size


# As srun does with a second task, which waits for ever if the first fails, or is killed while it exits.
SRUN = """#!/bin/bash
while [[ $1 == -* ]]; do [[ $1 == --kill-on-bad-exit=1 ]] && kills=1; shift; done
"$@" && exit
[[ $kills ]] && exit 137
echo "the other task would wait for ever" && exit 99
"""


@pytest.mark.parametrize(
    ("how", "expected", "requeued"), [("time", 75, True), ("disk", 1, False), ("failure", 137, False)]
)
def test_the_slurm_script_ends_all_ranks_and_tells_a_stop_from_a_failure(
    tmp_path, mock, how, expected, requeued
):
    for name, text in ("srun", SRUN), ("scontrol", '#!/bin/sh\necho "scontrol $*"\n'):
        (tmp_path / name).write_text(text)
        (tmp_path / name).chmod(0o755)
    folder, config = tmp_path / "run", write_config(tmp_path / "c.json", WORDY)
    if how == "failure":  # the status of an earlier stop must not pass for this launch's
        skerry(config, "--output", folder, "--max-time", "0.1s", status=75)
    more = {"time": ["--max-time", "0.5s"], "disk": [], "failure": ["--seed", "99"]}[how]
    env = {"PATH": f"{tmp_path}:{os.environ['PATH']}", "SKERRY": str(SKERRY), "SLURM_JOB_ID": "41"}
    done = subprocess.run(
        ["bash", ROOT / "jobs" / "skerry.slurm", config, folder, *more],
        env=ENVIRONMENT | env | (disk(mock, folder, 20) if how == "disk" else {}),
        capture_output=True,
        text=True,
    )
    assert (done.returncode, "scontrol requeue 41" in done.stdout) == (expected, requeued), done.stderr
