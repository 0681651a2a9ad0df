# ctest-label: sanitize
"""The command line: flags, refusals, progress, and the choice of backend."""

import json
import os
import pty
import re
import subprocess

import pytest
from program import (
    EMULATED,
    ENVIRONMENT,
    SMALL,
    attributes,
    command,
    digest,
    run,
    skerry,
    skip_unless_open_mpi,
    write_config,
)


@pytest.fixture
def config(tmp_path):
    return write_config(tmp_path / "small.json", SMALL)


def messages(done):
    return [line for line in done.stderr.splitlines() if line.startswith("skerry: ")]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--set", "prey_count=0"], "prey_count is 0"),
        (["--generatons", "3"], "the nearest is --generations"),
        (["--seed"], "--seed needs a value"),
        (["--backend", "gpu"], "--backend is gpu"),
        (["--max-time", "soon"], "--max-time is soon"),
        (["--islands", "2"], "more ranks (3) than islands (2)"),
        (["--output", "small.json/run"], "cannot make the folder small.json/run"),
        (["--set", "prey_count=16000000", "--set", "episodes=60000"], "of memory per rank"),
    ],
)
def test_bad_input_ends_all_ranks_with_one_message_and_writes_nothing(tmp_path, config, flags, message):
    said = messages(skerry(config, *flags, ranks=3, status=2, cwd=tmp_path))
    assert len(said) == 1 and message in said[0]
    assert os.listdir(tmp_path) == ["small.json"]


def test_a_run_is_never_overwritten(tmp_path, config):
    folder = run(tmp_path / "run", SMALL)
    before = {path: path.read_bytes() for path in folder.iterdir()}
    assert len(messages(skerry(config, "--output", folder, ranks=2, status=2))) == 1
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_moonais_flags_work_and_the_folder_is_dated(tmp_path, config):
    out = skerry("-c", config, "-s", 2**63 + 1, "-g", 3, "-v", "--headless", "--no-gpu", cwd=tmp_path).stdout
    (folder,) = (tmp_path / "output").iterdir()
    assert re.fullmatch(rf"\d{{8}}_\d{{6}}_seed{2**63 + 1}", folder.name) and folder.name in out
    assert attributes(folder)["seed"] == 2**63 + 1
    assert re.findall(r"generation (\d)/3 .* steps/s .* left .* prey fitness .* species", out) == [
        "1",
        "2",
        "3",
    ]


def test_help_lists_the_commands_and_a_slip_gets_the_nearest():
    assert all(word in skerry("--help").stdout for word in ("--resume", "replay", "digest"))
    assert "the nearest command is digest" in skerry("digets", status=2).stderr
    assert "give a config" in skerry(status=2).stderr
    assert "No such file" in skerry("digest", "nowhere", status=2).stderr


@pytest.mark.parametrize("ranks", [None, 2])
def test_progress_rewrites_its_line_only_on_a_terminal(tmp_path, config, ranks):
    assert not re.search("[\r\033]", skerry(config, "--output", tmp_path / "piped", ranks=ranks).stdout)
    if ranks:
        skip_unless_open_mpi()  # MPICH gives its ranks no terminal
    ours, theirs = pty.openpty()
    line = command(config, "--output", tmp_path / "shown", ranks=ranks)
    subprocess.run(line, stdin=subprocess.DEVNULL, stdout=theirs, stderr=theirs, env=ENVIRONMENT, check=True)
    assert b"\rgeneration " in os.read(ours, 1 << 16)


def test_a_terminal_shows_how_long_a_slow_generation_has_taken(tmp_path):
    ours, theirs = pty.openpty()
    endless = "generation_ticks=10000000", "stop_on_extinction=false", "energy_drain_per_tick=0"
    line = command(write_config(tmp_path / "slow.json", {}), *(f"--set={one}" for one in endless))
    with subprocess.Popen([*line, "--output", tmp_path / "out"], stdout=theirs, env=ENVIRONMENT) as process:
        os.close(theirs)
        shown = b""
        while b"\rgeneration " not in shown:
            shown += os.read(ours, 1 << 16)
        process.kill()
    assert re.search(rb"\rgeneration 1 has been under way for [2-9] s", shown)


@pytest.mark.parametrize("value", ["a//b #c", '"a//b #c"'])
def test_a_path_may_be_set_with_or_without_quotes(config, value):
    assert (
        json.loads(skerry("check", config, "--set", f"output_dir={value}").stdout)["output_dir"] == "a//b #c"
    )


def test_awkward_folder_names_work(tmp_path):
    folder = tmp_path / "a b: é 100% %b"
    run(folder, SMALL, "--checkpoint", 5, ranks=2)
    skerry("--resume", folder / "run.h5", "-g", 14)
    assert digest(f"{folder}/") == digest(run(tmp_path / "plain", SMALL, "--islands", 2, "-g", 14) / "run.h5")


def test_a_decimal_comma_locale_changes_nothing(tmp_path):
    subprocess.run(["localedef", "-i", "de_DE", "-f", "UTF-8", tmp_path / "de_DE.UTF-8"], check=True)
    german = {"LOCPATH": str(tmp_path), "LC_ALL": "de_DE.UTF-8"}
    german["LSAN_OPTIONS"] = f"suppressions={tmp_path}/leaks"
    (tmp_path / "leaks").write_text("leak:__argz_add_sep\n")  # glibc's own copy of LOCPATH
    assert skerry("%.1f", 1, program="printf", env=german).stdout == "1,0"
    written = []
    for name, env in ("plain", None), ("german", german):
        folder = run(tmp_path / name, SMALL, "--set", "prey_speed=2.5", ranks=2, env=env)
        skerry("export", folder, "--format", "csv", "--output", folder / "csv", env=env)
        written.append([(folder / file).read_text() for file in ("config.json", "csv/generations.csv")])
    assert written[0] == written[1]


def test_in_a_shell_that_srun_started_no_command_need_wait_for_other_ranks(tmp_path, config):
    shell = {"SLURM_STEP_NUM_TASKS": "4", "OMPI_MCA_pml": "absent"}  # with which MPI cannot start
    skip_unless_open_mpi()
    assert skerry(config, "--output", tmp_path / "run", env=shell, status=None).returncode
    skerry(config, "--output", tmp_path / "run", env=shell | {"SKERRY_MPI": "0", "PMIX_RANK": "0"})
    for words in ["--version"], ["check", config], ["status", tmp_path / "run"]:
        assert skerry(*words, env=shell).stdout


def test_no_library_is_loaded_from_the_working_directory(tmp_path):
    (tmp_path / "libcjson.so.1").write_text("another user's")
    assert "skerry" in skerry("--version", cwd=tmp_path).stdout


NO_GPU = {"CUDA_VISIBLE_DEVICES": ""}


def test_without_a_gpu_auto_says_why_and_cuda_is_refused(tmp_path, config):
    assert re.match(r"backend: cpu .*: .*(driver|GPU|CUDA)", skerry(config, cwd=tmp_path, env=NO_GPU).stdout)
    assert "needs a GPU" in skerry(config, "--backend", "cuda", env=NO_GPU, status=2).stderr


def test_a_gpu_that_disagrees_with_the_cpu_stops_the_run(tmp_path, config):
    done = skerry(config, program=EMULATED, env={"WARPSIM_FAULT": "bit"}, status=1, cwd=tmp_path)
    assert "disagrees with the CPU" in done.stderr and "too few to fill this GPU" in done.stdout


@pytest.mark.parametrize(
    ("trouble", "status", "message"),
    [
        ("WARPSIM_FAULT=busy", 2, r"rank 1 on .* has none to use: .*busy"),
        ("WARPSIM_FAULT=lost", 1, r"GPU 0 \(emulated card 0\) failed: the device was lost.* \(on rank 1\)"),
        ("WARPSIM_MEMORY=1000", 2, r"rank 1's largest island needs about .* of GPU memory"),
        ("CUDA_VISIBLE_DEVICES=", 2, r"rank 1 on .* has none to use: no GPU is visible"),
    ],
)
def test_trouble_with_one_ranks_card_ends_the_job_with_the_rank_and_the_cause(
    tmp_path, config, trouble, status, message
):
    script = f'[ "${{PMI_RANK:-$PMIX_RANK}}" = 0 ] || export {trouble}; exec "$@"'
    flags = (config, "--backend", "cuda", "--output", tmp_path / "run")
    assert re.search(
        message, skerry("-c", script, "-", EMULATED, *flags, program="bash", ranks=2, status=status).stderr
    )


def test_a_run_too_large_for_the_card_plays_its_islands_in_turns(tmp_path, config):
    flags = (config, "--islands", 64, "-g", 2, "--seed", 1, "--output")
    skerry(*flags, tmp_path / "gpu", "--backend", "cuda", program=EMULATED, env={"WARPSIM_MEMORY": "400000"})
    skerry(*flags, tmp_path / "cpu", "--backend", "cpu")
    assert (
        skerry("digest", tmp_path / "gpu").stdout.split()[-1]
        == skerry("digest", tmp_path / "cpu").stdout.split()[-1]
    )


@pytest.mark.parametrize(
    ("visible", "cards", "sharers"),
    [
        (None, [0, 1, 2], 0),  # no scheduler: all four cards are visible
        ("1,2,3", [1, 2, 3], 0),  # Slurm without binding: each rank sees the job's cards
        ("$((3 - ${PMI_RANK:-$PMIX_RANK}))", [3, 2, 1], 0),  # with binding: each sees its own
        ("2,0", [2, 0, 2], 2),
        ("3", [3, 3, 3], 3),
    ],
)
def test_each_rank_takes_the_right_gpu(tmp_path, config, visible, cards, sharers):
    script = (f"CUDA_VISIBLE_DEVICES={visible} " if visible else "unset CUDA_VISIBLE_DEVICES; ") + 'exec "$@"'
    flags = (config, "-g", 1, "--output", tmp_path / "run")
    done = skerry("-c", script, "-", EMULATED, *flags, program="bash", ranks=3, env={"WARPSIM_CARDS": "4"})
    (launch,) = json.loads(attributes(tmp_path / "run")["launches"])
    assert [int(gpu.split()[-1]) for gpu in launch["gpus"]] == cards
    assert re.findall(r"(\d) ranks share one GPU", done.stderr) == ([str(sharers)] if sharers else [])
