"""jobs/gpu-report.sh, on the emulator: it must leave a report whatever goes wrong."""

import json
import os
import signal
import subprocess

import pytest
from program import BUILD, ROOT, wait_for

REPORTER = BUILD / "tests" / "gpu-report-emulated"


def start(folder, faults, **env):
    """Starts the script. Only the steps that match a key of `faults` really run, after its value."""
    reporter = folder / "reporter"
    cases = "".join(f'{step}) {before} exec {REPORTER} "$@";;\n' for step, before in faults.items())
    reporter.write_text(f'#!/bin/sh\ncase "$*" in\n{cases}esac\n')
    reporter.chmod(0o755)
    return subprocess.Popen(
        [ROOT / "jobs/gpu-report.sh", "--rehearse", folder / "report.json"],
        env=os.environ | {"SKERRY_REPORTER": reporter} | env,
    )


def read(folder):
    report = json.loads((folder / "report.json").read_text())
    return report["result"], {step["step"]: step for step in report["steps"]}


def first(steps, words):
    return next(step for name, step in steps.items() if name.startswith(words))


def test_it_compares_every_world_and_tells_skipped_from_failed(tmp_path):
    run = ["device", "agreement*swarm*", "agreement*scents*", "overlap*", "speed*birds*", "shapes*birds*"]
    assert start(tmp_path, dict.fromkeys(run, "")).wait() == 0
    result, steps = read(tmp_path)
    assert result == "passed" and steps["device"]["rows"][0]["name"] == "emulated card 0"
    assert {step["result"] for name, step in steps.items() if "sanitizer" in name} == {"skipped"}
    swarm = first(steps, "agreement configs/swarm.json")["rows"]
    assert [(row["worlds"], row["agrees"]) for row in swarm] == [(32, True)] * 4
    assert {row["path"] for row in first(steps, "agreement tests/bare/scents.json")["rows"]} == {
        "phases", "blocks", "state", "shared",
    }  # fmt: skip
    overlapping = first(steps, "overlap")["rows"]
    assert [(row["blocks_per_world"] > 1, row["agrees"]) for row in overlapping] == [(True, True)] * 2


def test_it_goes_on_after_a_wrong_bit_and_a_kernel_that_hangs(tmp_path):
    faults = {"agreement*birds*": "WARPSIM_FAULT=hang", "agreement*classic*1\\ 1*": "WARPSIM_FAULT=bit"}
    assert start(tmp_path, faults, SKERRY_STEP_SECONDS="8").wait() == 1
    result, steps = read(tmp_path)
    hung, wrong = first(steps, "agreement configs/birds"), first(steps, "agreement configs/classic")
    assert result == hung["result"] == wrong["result"] == "failed" and "within 8 s" in hung["cause"]
    assert not any(row["agrees"] for row in wrong["rows"]) and first(steps, "shapes")["result"] == "passed"


def test_without_a_card_it_says_why(tmp_path):
    assert start(tmp_path, {"device": "CUDA_VISIBLE_DEVICES="}).wait() == 1
    result, steps = read(tmp_path)
    assert (
        result == "failed" and list(steps) == ["device"] and "no GPU is visible" in steps["device"]["cause"]
    )


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
def test_an_interrupted_one_keeps_what_it_had(tmp_path, number):
    script = start(
        tmp_path, {"device": "", "agreement*birds*": f"touch {tmp_path}/begun; WARPSIM_FAULT=hang"}
    )
    wait_for((tmp_path / "begun").exists)
    assert read(tmp_path)[0] == "unfinished"  # all that SIGKILL would leave
    script.send_signal(number)
    assert script.wait() == 130
    result, steps = read(tmp_path)
    assert (
        result == first(steps, "agreement configs/birds")["result"] == "interrupted"
        and steps["device"]["rows"]
    )
