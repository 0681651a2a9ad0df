"""Standard output that cannot be written."""

import os
import subprocess

import pytest
from program import CLASSIC, ENVIRONMENT, SMALL, command, digests, run


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return run(tmp_path_factory.mktemp("output") / "run", SMALL)


def into(file, *words):
    return subprocess.run(command(*words), env=ENVIRONMENT, stdout=file, stderr=subprocess.PIPE, text=True)


@pytest.mark.parametrize(
    "line",
    [
        "digest RUN",
        "check CONFIG",
        "describe settings",
        "describe methods RUN",
        "status RUN",
        "status RUN --json",
        "compare RUN RUN",
        "--version",
        "digest --help",
    ],
)
def test_a_command_fails_with_the_cause(folder, line):
    with open("/dev/full", "w") as full:
        done = into(full, *({"RUN": folder, "CONFIG": CLASSIC}.get(word, word) for word in line.split()))
    assert done.returncode == 1 and "cannot write the output: No space left on device" in done.stderr


def test_a_run_finishes_all_the_same_and_a_reader_that_left_is_no_failure(folder, tmp_path):
    with open("/dev/full", "w") as full:
        assert into(full, folder / "config.json", "--output", tmp_path / "full").returncode == 1
    reading, writing = os.pipe()
    os.close(reading)
    with open(writing, "w") as pipe:
        assert into(pipe, folder / "config.json", "--output", tmp_path / "pipe").returncode == 0
    assert digests(tmp_path / "full") == digests(tmp_path / "pipe") == digests(folder)
