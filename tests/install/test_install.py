"""Installs into scratch folders, and uses what is there from outside the checkout."""

import os
import re
import shlex
import shutil
import subprocess
import sys

import pytest
import tomllib
from program import BUILD, ENVIRONMENT, ROOT, SMALL, attributes, digest, skerry, write_config

# What is installed must find its own library.
OUTSIDE = {name: value for name, value in ENVIRONMENT.items() if name not in ("SKERRY_LIBRARY", "PYTHONPATH")}

EVOLVE = """
import skerry, sys
sim = skerry.Simulation("classic", seed=int(sys.argv[1]), islands=2)
sim.run(2)
print(sim.digest)
"""


def call(*words, cwd, **env):
    done = subprocess.run(list(map(str, words)), cwd=cwd, env=OUTSIDE | env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + done.stderr


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """Installed, and then moved."""
    scratch = tmp_path_factory.mktemp("install")
    call("cmake", "--install", BUILD, "--prefix", scratch / "first", cwd=scratch)
    return (scratch / "first").rename(scratch / "a prefix")


@pytest.fixture(scope="module")
def record(prefix):
    config, output = prefix / "share/skerry/configs/classic.json", prefix.parent / "run"
    skerry("run", config, "-g", 2, "--output", output, ranks=2, program=prefix / "bin/skerry", cwd=prefix)
    return output


def test_the_installed_job_scripts_run_the_program_on_the_path(prefix, tmp_path):
    # The schedulers' launchers, reduced to starting the program that follows their options.
    for launcher in "srun", "mpirun":
        (tmp_path / launcher).write_text(
            '#!/bin/sh\nuntil [ "${1##*/}" = skerry ]; do shift; done\nexec "$@"\n'
        )
        (tmp_path / launcher).chmod(0o755)
    jobs, path = prefix / "share/skerry/jobs", f"{prefix / 'bin'}:{os.environ['PATH']}"
    config = write_config(tmp_path / "small.json", SMALL)
    env = {"PATH": f"{tmp_path}:{path}", "PBS_O_WORKDIR": str(tmp_path)}
    call(jobs / "local.sh", "-g", 2, "--output", "local", cwd=tmp_path, PATH=path)
    call("bash", jobs / "skerry.slurm", config, "slurm", cwd=tmp_path, **env)
    call("bash", jobs / "skerry.pbs", cwd=tmp_path, CONFIG=str(config), FOLDER="pbs", **env)
    assert sorted(run.parent.name for run in tmp_path.glob("*/run.h5")) == ["local", "pbs", "slurm"]


def commands():
    return re.findall(r"^  (\w+)", skerry("--help").stdout.split("Commands")[1], re.M)


def options(command):
    return re.findall(r"^ +(?:-\w, )?(--[\w-]+)", skerry(command, "--help").stdout, re.M)


def test_the_man_page_and_completion_know_every_command_and_option(prefix):
    page = call("man", "--warnings", "-l", "share/man/man1/skerry.1", cwd=prefix, MANWIDTH="500", LC_ALL="C")
    assert "warning:" not in page

    def complete(*words):
        script = '. "$0"; COMP_WORDS=(skerry "$@"); COMP_CWORD=$#; _skerry; echo "${COMPREPLY[*]}"'
        return call(
            "bash", "-c", script, "share/bash-completion/completions/skerry", *words, cwd=prefix
        ).split()

    assert complete("") == commands() and complete("exp") == ["export"]
    assert complete("some.json", "--se") == ["--seed", "--set"]
    for command in commands():
        section = re.search(rf"^   {command}\n(.*?)^ {{0,3}}\S", page, re.M | re.S)[1]
        assert complete(command, "--") == options(command)
        assert all(option in section for option in options(command))


def test_the_deb_holds_what_an_install_does_and_names_its_libraries(prefix, tmp_path):
    # Under Make, CPack would first rebuild the program that other tests are running.
    call("cpack", "--config", BUILD / "CPackConfig.cmake", "-D", "CPACK_CMAKE_GENERATOR=Ninja", cwd=tmp_path)
    (deb,) = tmp_path.glob("skerry_*.deb")
    needs = call("dpkg-deb", "--field", deb, "Depends", cwd=tmp_path)
    assert all(name in needs for name in ("openmpi-bin", "libhdf5-openmpi", "libcjson"))
    call("dpkg-deb", "--extract", deb, "root", cwd=tmp_path)
    usr = tmp_path / "root/usr"
    files = {str(path.relative_to(usr)) for path in usr.rglob("*")}
    assert files == {str(path.relative_to(prefix)) for path in prefix.rglob("*")}
    assert {"share/skerry/matlab/skerry_table.m", "share/skerry/jobs/packages.txt"} < files
    skerry("check", usr / "share/skerry/configs/classic.json", program=usr / "bin/skerry")


def test_the_package_installs_from_a_git_url_by_way_of_a_wheel_and_reports(record, tmp_path):
    clone, pip = tmp_path / "repository", [sys.executable, "-m", "pip", "--no-cache-dir", "--isolated"]
    shutil.copytree(
        ROOT / "analysis", clone / "analysis", ignore=shutil.ignore_patterns("build", "*.egg-info")
    )
    for words in (
        ["init"],
        ["add", "."],
        ["-c", "user.name=test", "-c", "user.email=test", "commit", "-m", "All"],
    ):
        call("git", *words, cwd=clone)
    offline = ["--no-index", "--no-deps", "--no-build-isolation"]
    call(*pip, "wheel", *offline, f"git+{clone.as_uri()}#subdirectory=analysis", cwd=tmp_path)
    shutil.rmtree(clone)
    call(*pip, "install", *offline, "--target", "site", *tmp_path.glob("skerry-*.whl"), cwd=tmp_path)
    assert (tmp_path / "site/skerry/py.typed").exists()
    call(tmp_path / "site/bin/skerry-report", record, cwd=record, PYTHONPATH=str(tmp_path / "site"))
    assert (record / "report.html").read_text().count("<img") == 8  # those that need no replay


def test_both_python_packages_are_described_alike():
    whole, reader = (tomllib.loads((ROOT / at / "pyproject.toml").read_text()) for at in (".", "analysis"))
    assert whole["project"] | {"description": ""} == reader["project"] | {"description": ""}


def test_the_library_shows_only_the_headers_names(prefix):
    declared = re.findall(
        r"^(?!typedef)\w.*\b(skerry_\w+)\(", (prefix / "include/skerry.h").read_text(), re.M
    )
    shown = call("nm", "--dynamic", "--defined-only", "--just-symbols", "lib/libskerry.so", cwd=prefix)
    assert set(shown.split()) == set(declared)


def test_the_c_example_builds_both_ways_and_finds_what_python_does(prefix, tmp_path):
    call("cmake", "-S", ROOT / "examples", "-B", ".", f"-DCMAKE_PREFIX_PATH={prefix}", cwd=tmp_path)
    call("cmake", "--build", ".", cwd=tmp_path)
    flags = call(
        "pkg-config",
        "--cflags",
        "--libs",
        "skerry",
        cwd=tmp_path,
        PKG_CONFIG_PATH=str(prefix / "lib/pkgconfig"),
    )
    call("cc", "-Wall", "-Wextra", "-Werror", ROOT / "examples/thrifty.c", *shlex.split(flags), cwd=tmp_path)
    script = """if True:
        import skerry
        sim = skerry.Simulation("arms-race", seed=1, islands=2)
        sim.run(5, fitness=lambda rows: rows.meals.astype(float) - 0.001 * rows.distance.astype(float))
        world = sim.world()
        world.step(10)
        for x, y in zip(world.state("prey")["x"], world.state("prey")["y"]):
            print(f"{x:.3f} {y:.3f}")
    """
    wanted = call(
        sys.executable, "-B", "-c", script, cwd=tmp_path, PYTHONPATH=str(prefix / "lib/python3/dist-packages")
    )
    assert call("./thrifty", cwd=tmp_path) == wanted and wanted.count("\n") == 150
    assert call("./a.out", cwd=tmp_path, LD_LIBRARY_PATH=str(prefix / "lib")) == wanted


def test_the_installed_python_package_runs_and_draws(prefix, record):
    path = str(prefix / "lib/python3/dist-packages")
    seed = attributes(record)["seed"]
    assert call(sys.executable, "-B", "-c", EVOLVE, seed, cwd=record, PYTHONPATH=path).strip() == digest(
        record
    )
    call(sys.executable, "-B", "-m", "skerry", "plot", "fitness", ".", cwd=record, PYTHONPATH=path)
    assert (record / "fitness.png").read_bytes().startswith(b"\x89PNG")
