"""jobs/skerry.slurm on a real one-node Slurm, in a network namespace of its own, through a wall limit
and a requeue. It needs root and Debian's slurm-wlm, munge, libpmix-dev and iproute2."""

import json
import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

import pytest
from program import ENVIRONMENT, ROOT, SKERRY, SMALL, attributes, digests, run, write_config

SETTINGS = """ClusterName=test
SlurmctldHost={host}(127.0.0.1)
SlurmUser=root
AuthInfo=socket={home}/munge.socket,cred_expire=10
StateSaveLocation={home}/state
SlurmdSpoolDir={home}/spool
SlurmctldPidFile={home}/slurmctld.pid
SlurmdPidFile={home}/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_Core_Memory
SlurmdParameters=config_overrides
GresTypes=gpu
NodeName={host} NodeAddr=127.0.0.1 CPUs=2 RealMemory=2048 Gres=gpu:2
PartitionName=all Nodes=ALL Default=YES State=UP
"""


@pytest.fixture(scope="module")
def slurm():
    """Gives a function that runs a Slurm command. The two GPUs are only names for Slurm to hand out."""
    home, name = Path(tempfile.mkdtemp()), f"skerry{os.getpid()}"
    home.chmod(0o755)
    (home / "slurm.conf").write_text(SETTINGS.format(home=home, host=os.uname().nodename.split(".")[0]))
    for number in (0, 1):
        (home / f"gpu{number}").touch()
    (home / "gres.conf").write_text(f"Name=gpu File={home}/gpu[0-1]\n")
    (home / "cgroup.conf").write_text(
        "CgroupPlugin=cgroup/v1\n"
    )  # unused; detecting one fails in a namespace
    (home / "spool").mkdir()
    (home / "munge.key").write_bytes(os.urandom(128))
    env = ENVIRONMENT | {"SLURM_CONF": str(home / "slurm.conf"), "SKERRY": str(SKERRY)}

    def call(*words):
        return subprocess.check_output(
            ["ip", "netns", "exec", name, *map(str, words)], env=env, text=True, cwd=home
        ).strip()

    subprocess.run(["ip", "netns", "add", name], check=True)
    daemons = []
    try:
        call("ip", "link", "set", "lo", "up")
        call("ip", "address", "add", "10.77.0.1/32", "dev", "lo")  # or Slurm finds IPv4 unconfigured
        files = [f"--{part}-file={home}/munge.{part}" for part in ("key", "pid", "seed")]
        for line in (
            ["munged", "-F", "-f", f"--socket={home}/munge.socket", *files],
            ["slurmctld", "-D"],
            ["slurmd", "-D"],
        ):
            with open(home / f"{line[0]}.log", "w") as log:
                daemons.append(
                    subprocess.Popen(["ip", "netns", "exec", name, *line], env=env, stdout=log, stderr=log)
                )
            time.sleep(2)
        assert all(daemon.poll() is None for daemon in daemons), (home / "slurmd.log").read_text()
        yield call
    finally:
        for daemon in reversed(daemons):
            daemon.terminate()
            daemon.wait()
        subprocess.run(["ip", "netns", "delete", name], check=True)
        shutil.rmtree(home)


def submit(slurm, tmp_path, world):
    sizes = ["--ntasks=2", "--cpus-per-task=1", "--time=2", "--signal=USR1@100", f"--output={tmp_path}/log"]
    config = write_config(tmp_path / "c.json", world)
    return slurm("sbatch", "--parsable", *sizes, ROOT / "jobs" / "skerry.slurm", config, tmp_path / "run")


def wait_until(condition):
    deadline = time.time() + 500
    while not condition():
        assert time.time() < deadline
        time.sleep(1)


def test_a_job_requeues_at_its_limit_and_stops_when_asked(slurm, tmp_path):
    world, folder = (
        SMALL | {"max_generations": 0, "islands": 2, "generation_ticks": 20000, "episodes": 20},
        tmp_path / "run",
    )
    world |= {"energy_drain_per_tick": 0, "stop_on_extinction": False}
    job = submit(slurm, tmp_path, world)
    wait_until(lambda: (tmp_path / "log").exists() and "resuming" in (tmp_path / "log").read_text())
    time.sleep(3)
    (folder / "STOP").touch()
    wait_until(lambda: not slurm("squeue", "--noheader"))
    print((tmp_path / "log").read_text())
    first, second = json.loads(attributes(folder)["launches"])
    assert first["job_id"] == second["job_id"] == job and first["ranks"] == 2
    assert 0 < first["end_generation"] == second["first_generation"] < second["end_generation"]
    assert digests(folder) == digests(run(tmp_path / "plain", world, "-g", second["end_generation"]))


def test_a_job_that_finishes_no_generation_is_not_requeued(slurm, tmp_path):
    endless = {
        "generation_ticks": 10**7,
        "stop_on_extinction": False,
        "energy_drain_per_tick": 0,
        "predator_count": 2000,
    }
    job = submit(slurm, tmp_path, SMALL | endless)
    wait_until(lambda: not slurm("squeue", "--noheader"))
    assert "No generation was finished" in (tmp_path / "log").read_text()
    assert "Restarts=0" in slurm("scontrol", "show", "job", job)


def test_a_rank_that_dies_ends_the_job_without_pmix(slurm, tmp_path):
    program = tmp_path / "ranks"
    program.write_text('#!/bin/sh\n[ "$1 $SLURM_PROCID" = "run 0" ] && exec sleep 600\nexit 1\n')
    program.chmod(0o755)
    sizes = ["--ntasks=2", "--cpus-per-task=1", "--time=20", f"--output={tmp_path}/log"]
    own = f"--export=ALL,SKERRY={program},SKERRY_SRUN=--mpi=none"
    job = slurm(
        "sbatch", "--parsable", own, *sizes, ROOT / "jobs" / "skerry.slurm", "c.json", tmp_path / "run"
    )
    wait_until(lambda: not slurm("squeue", "--noheader"))
    assert "JobState=FAILED" in slurm("scontrol", "show", "job", job)
