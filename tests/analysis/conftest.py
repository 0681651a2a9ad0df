import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager

import h5py
import program
import pytest

sys.path[:0] = [str(program.ROOT / "analysis"), str(program.PYPI)]

SEED = 2**64 - 59  # no double holds it
LOGGED = {**program.SMALL, "seed": SEED, "islands": 3, "tick_log_enabled": True, "diversity_interval": 4}


@pytest.fixture(scope="session")
def finished(tmp_path_factory):
    return program.run(tmp_path_factory.mktemp("finished") / "run", LOGGED)


def written(folder):
    if not (folder / "run.h5").exists():
        return 0
    with h5py.File(folder / "run.h5") as record:
        return record.attrs["end_generation"]


@contextmanager
def endless(scratch):
    """The same run, but endless and so in parts, with its process. It has got further than `finished`."""
    config = program.write_config(
        scratch / "c.json", {**LOGGED, "max_generations": 0, "checkpoint_interval": 2}
    )
    folder = scratch / "going"
    words = program.command("run", config, "--output", folder, "--quiet", "--threads", 1)
    with subprocess.Popen(words, env=program.ENVIRONMENT) as process:
        try:
            while written(folder) < LOGGED["max_generations"]:
                assert process.poll() is None
                time.sleep(0.01)
            yield folder, process
        finally:
            process.kill()


@pytest.fixture
def going(tmp_path):
    with endless(tmp_path) as (folder, _):
        yield folder


@pytest.fixture(scope="session")
def stopped_once(tmp_path_factory):
    with endless(tmp_path_factory.mktemp("stopped")) as (folder, process):
        process.send_signal(signal.SIGUSR1)
        assert process.wait() == 75
    return folder


@pytest.fixture
def stopped(stopped_once, tmp_path):
    return shutil.copytree(stopped_once, tmp_path / "stopped")


@pytest.fixture(scope="session")
def odd_names(tmp_path_factory):
    """Kinds whose names are a formula, markup and TeX."""
    senses = [{"sense": "nearest", "kind": "<b>"}, {"sense": "energy"}]
    diet = {"kind": "<b>", "reach": 9, "energy": 5}
    kinds = [
        {"name": "=1+1", "count": 5, "speed": 3, "senses": senses, "diet": diet},
        {"name": "<b>", "count": 8, "speed": 2, "senses": senses},
        {"name": "$\\x$", "count": 4, "speed": 2, "senses": senses},
    ]
    settings = {"kinds": kinds, "generation_ticks": 20, "max_generations": 2, "seed": 3}
    return program.run(tmp_path_factory.mktemp("odd") / "<i>", settings)
