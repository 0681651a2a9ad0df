"""Runs the built program as a user would, and reads its records with h5py."""

import contextlib
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import h5py
import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("SKERRY_BUILD", ROOT / "build"))
SKERRY = BUILD / "skerry"
EMULATED = BUILD / "tests" / "skerry-emulated"  # with an emulated card
CLASSIC = ROOT / "configs" / "classic.json"
PYPI = BUILD / "pypi" / sys.implementation.cache_tag  # where requirements.py installs
os.environ["SKERRY_LIBRARY"] = str(BUILD / "libskerry.so.0")

# Launchers that share a folder race: one removes it as another makes it.
MPI_FOLDER = tempfile.TemporaryDirectory(prefix="mpi", ignore_cleanup_errors=True)

ENVIRONMENT = {
    **os.environ,
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "OMPI_MCA_hwloc_base_binding_policy": "none",
    "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",  # Open MPI 5's names for those two
    "PRTE_MCA_hwloc_default_binding_policy": "none",
    "OMPI_MCA_orte_tmpdir_base": MPI_FOLDER.name,
    "PRTE_MCA_prte_tmpdir_base": MPI_FOLDER.name,
    "OMPI_MCA_mpi_yield_when_idle": "1",
    "OMPI_MCA_odls_base_sigkill_timeout": "0",
    "OMPI_MCA_pml": "ob1",  # not probing for network cards saves most of MPI's start-up
    "OMPI_MCA_btl": "self,vader",
    "OMP_WAIT_POLICY": "passive",  # tests share few cores
}

# A world that takes about a millisecond a generation.
SMALL = {
    "grid_width": 300,
    "grid_height": 200,
    "predator_count": 6,
    "prey_count": 20,
    "food_count": 30,
    "generation_ticks": 60,
    "add_node_rate": 0.2,
    "add_connection_rate": 0.3,
    "compatibility_threshold": 0.3,
    "migration": {"interval": 3},
    "seed": 7,
    "max_generations": 12,
}


def skip_without_emulator():
    if not (BUILD / "tests" / "has-emulator").read_text().startswith("1"):
        pytest.skip("this build has no CUDA")


def emulated_library():
    """The environment in which Python has an emulated card."""
    skip_without_emulator()
    return {"SKERRY_LIBRARY": str(BUILD / "tests" / "libskerry-emulated.so")}


def command(*arguments, ranks=None, program=SKERRY):
    """Without `ranks` there is no mpirun. Open MPI's own leaks are not ours to find."""
    if EMULATED in (program, *arguments):
        skip_without_emulator()
    launcher = ["mpirun", "-np", ranks, "env", "ASAN_OPTIONS=detect_leaks=0"] if ranks else []
    return [str(word) for word in (*launcher, program, *arguments)]


def skerry(*arguments, ranks=None, program=SKERRY, status=0, env=None, **options):
    """Runs it and checks its exit status, unless `status` is None."""
    done = subprocess.run(
        command(*arguments, ranks=ranks, program=program),
        env={**ENVIRONMENT, **(env or {})},
        capture_output=True,
        text=True,
        timeout=300,
        **options,
    )
    assert status in (None, done.returncode), f"exit {done.returncode}\n{done.stdout}\n{done.stderr}"
    return done


def write_config(path, settings):
    path.write_text(json.dumps(settings, indent=1))
    return path


def run(folder, settings, *arguments, **options):
    """Runs a config, given as a dict, into `folder`."""
    config = write_config(folder.with_name(folder.name + ".json"), settings)
    skerry("run", config, "--output", folder, *arguments, **options)
    return folder


@contextlib.contextmanager
def running(folder, settings, *arguments, ranks=None):
    """The same in the background. Whatever is left of it is ended afterwards."""
    config = write_config(folder.with_name(folder.name + ".json"), settings)
    line = command(config, "--quiet", "--output", folder, *arguments, ranks=ranks)
    with subprocess.Popen(line, env=ENVIRONMENT) as process:
        try:
            yield process
        finally:
            process.terminate()


def wait_for(condition):
    """A file that is not there yet counts as not yet."""
    for _ in range(12000):
        with contextlib.suppress(FileNotFoundError):
            if condition():
                return
        time.sleep(0.01)
    raise TimeoutError


def digests(folder):
    """Each table's hash, and "results"."""
    return dict(line.split() for line in skerry("digest", folder).stdout.splitlines())


def digest(folder):
    return digests(folder)["results"]


def table(folder, name):
    with h5py.File(folder / "run.h5") as record:
        return {column: values[:] for column, values in record[name].items()}


def where(rows, **keys):
    chosen = True
    for column, value in keys.items():
        chosen = chosen & (rows[column] == value)
    return {column: values[chosen] for column, values in rows.items()}


def attributes(folder):
    with h5py.File(folder / "run.h5") as record:
        return dict(record.attrs)


def ranks_of(job):
    """The process ids of a job's ranks: mpirun's children, or the job itself."""
    if job.args[0] != "mpirun":
        return [job.pid] if job.poll() is None else []
    lists = Path(f"/proc/{job.pid}/task").glob("*/children")
    with contextlib.suppress(OSError):
        return sorted(int(pid) for path in lists for pid in path.read_text().split())
    return []


def skip_unless_open_mpi():
    if "Open MPI" not in subprocess.check_output(["mpirun", "--version"], env=ENVIRONMENT, text=True):
        pytest.skip("this is about Open MPI")
