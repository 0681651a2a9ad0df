"""A disk that really fills up. It mounts a small tmpfs, so it needs root."""

import contextlib
import subprocess

import pytest
from program import ENVIRONMENT, SMALL, attributes, command, digests, run, skerry, wait_for, write_config

WORLD = SMALL | {"islands": 4, "max_generations": 0, "checkpoint_interval": 40}


@pytest.fixture
def disk(tmp_path):
    folder = tmp_path / "disk"
    folder.mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=30m", "tmpfs", folder], check=True)
    yield folder
    subprocess.run(["umount", folder], check=True)


@pytest.mark.parametrize("ranks", [None, 3])
def test_a_run_stops_while_its_record_can_still_be_merged(tmp_path, disk, ranks):
    folder = disk / "run"
    skerry(write_config(tmp_path / "c.json", WORLD), "--output", folder, ranks=ranks, status=75)
    end = attributes(folder)["end_generation"]
    skerry("--resume", folder, "-g", end)
    print(f"{end} generations, {(folder / 'run.h5').stat().st_size / 1e6:.1f} MB")
    assert digests(folder) == digests(run(tmp_path / "plain", WORLD, "-g", end))


@pytest.mark.parametrize("ranks", [None, 3])
def test_a_disk_that_another_fills_ends_the_job_and_it_resumes_with_room(tmp_path, disk, ranks):
    folder = disk / "run"
    line = command(write_config(tmp_path / "c.json", WORLD), "-q", "--output", folder, ranks=ranks)
    with subprocess.Popen(line, env=ENVIRONMENT, stderr=subprocess.PIPE, text=True) as job:
        wait_for((folder / "run.h5").exists)
        while job.poll() is None:
            with contextlib.suppress(OSError), open(disk / "other", "ab", buffering=0) as other:
                other.write(bytes(1 << 24))
        said = job.stderr.read()
    assert job.returncode == 1 and said.count("No space left on device") == 1
    (disk / "other").unlink()
    end = attributes(folder)["end_generation"] + 50
    skerry("--resume", folder, "-g", end, ranks=2)
    assert digests(folder) == digests(run(tmp_path / "plain", WORLD, "-g", end))
