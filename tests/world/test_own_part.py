# ctest-label: sanitize
"""examples/parts. CI's sanitized build has it, and its plain build does not."""

import hashlib
import json

import numpy as np
from program import BUILD, EMULATED, ROOT, SKERRY, attributes, digest, digests, skerry, table

CONFIG = ROOT / "examples/clock.json"


def test_a_part_from_outside_runs_on_every_backend_and_only_where_it_is_built_in(tmp_path):
    if "examples/parts" not in (BUILD / "CMakeCache.txt").read_text():
        assert 'sense is "clock", but must be' in skerry("check", CONFIG, status=2).stderr
        return
    small = CONFIG, "--seed", 1, "-g", 2, "--set", "generation_ticks=20"
    for backend, program in ("reference", SKERRY), ("cpu", SKERRY), ("cuda", EMULATED):
        skerry(*small, "--backend", backend, "--output", tmp_path / backend, program=program)
    skerry(*small, "--set", "kinds.grazer.senses.0.period=9", "--output", tmp_path / "slower")
    assert (
        digest(tmp_path / "reference")
        == digest(tmp_path / "cpu")
        == digest(tmp_path / "cuda")
        != digest(tmp_path / "slower")
    )
    root, source = attributes(tmp_path / "cpu"), (ROOT / "examples/parts/clock.h").read_bytes()
    assert f"parts clock.h {hashlib.sha256(source).hexdigest()[:16]}" in root["build"]
    assert json.loads(root["labels"])["grazer"]["inputs"][0] == "clock cosine"


def test_waterworlds_lidar_reads_the_first_thing_on_each_ray(tmp_path):
    """The agent is 60 from the left wall. Poison lies 40 along +x, and hides food at 70."""
    config = json.loads((ROOT / "examples/waterworld.json").read_text())
    if "examples/parts" not in (BUILD / "CMakeCache.txt").read_text():
        assert 'motion is "thrust"' in skerry("check", ROOT / "examples/waterworld.json", status=2).stderr
        return
    config |= {"seed": 1, "episodes": 1, "max_generations": 1, "generation_ticks": 12}
    config["kinds"][0] |= {"population": 3, "layers": [4]}
    (path := tmp_path / "small.json").write_text(json.dumps(config))
    for backend, program in ("reference", SKERRY), ("cpu", SKERRY), ("cuda", EMULATED):
        skerry(path, "--backend", backend, "--output", tmp_path / backend, program=program)
        assert digest(tmp_path / backend) == digest(tmp_path / "reference")
    assert json.loads(attributes(tmp_path / "cpu")["labels"])["agent"]["linear_outputs"]
    many = path, "--set", "episodes=700", "--set", "generation_ticks=2"  # which a GPU plays in bundles
    for backend, program in ("cpu", SKERRY), ("cuda", EMULATED):
        skerry(*many, "--backend", backend, "--output", tmp_path / f"many-{backend}", program=program)
    assert digest(tmp_path / "many-cuda") == digest(tmp_path / "many-cpu")
    expected = {0: 1, 1: 1, 2: 40 / 120, 5 * 15: 60 / 120, 5 * 15 + 1: 1, 5 * 7: 1}
    readings = []
    config["kinds"][0]["measures"] = [
        {"name": f"m{n}", "of": f"input.{n}", "take": "first"} for n in expected
    ]
    for kind, x in zip(config["kinds"], (60, 130, 100), strict=True):
        kind |= {"count": 1, "start": {"x": x, "y": 300}}
    config["kinds"][0]["measures"].append({"name": "v150", "of": "input.150", "take": "last"})
    for scaled in False, True:
        config["kinds"][0]["senses"][0]["scaled"] = scaled
        path.write_text(json.dumps(config | {"zones": []}))
        skerry(path, "--output", tmp_path / f"placed-{scaled}")
        readings.append(table(tmp_path / f"placed-{scaled}", "population"))
    plain, scaled = readings
    assert np.allclose([plain[f"m{n}"][0] for n in expected], list(expected.values()), atol=1e-4)
    assert np.allclose([1 - scaled[f"m{n}"][0] for n in expected], list(expected.values()), atol=1e-4)
    # The first member is PGPE's centre, whose weights are 0, so it moves alike in both.
    assert plain["v150"][0] != 0 and np.isclose(20 * scaled["v150"][0], plain["v150"][0])


def test_a_part_from_outside_brings_a_measure(tmp_path):
    config = ROOT / "examples/home.json"
    if "examples/parts" not in (BUILD / "CMakeCache.txt").read_text():
        assert 'sense is "home", but must be' in skerry("check", config, status=2).stderr
        return
    born = [{"name": f"born_{axis}", "of": axis, "take": "first"} for axis in "xy"]
    small = config, "--seed", 1, "-g", 1, "--set", f"measures={json.dumps(born)}"
    for setting in (
        "generation_ticks=20",
        "tick_log_enabled=true",
        "tick_log_interval=1",
        "boundary_mode=clamp",
    ):
        small += "--set", setting
    for backend, program in ("reference", SKERRY), ("cpu", SKERRY), ("cuda", EMULATED):
        skerry(*small, "--backend", backend, "--output", tmp_path / backend, program=program)
        assert digests(tmp_path / backend) == digests(tmp_path / "reference")
    rows, ticks = table(tmp_path / "cpu", "population"), table(tmp_path / "cpu", "ticks")
    away = np.hypot(*(ticks[axis].reshape(20, 70) - rows[f"born_{axis}"] for axis in "xy"))
    assert away.max() > 10 and np.allclose(rows["strayed"], away.max(axis=0), atol=1e-3)
    assert np.allclose(rows["fitness"], rows["meals"] - 0.01 * rows["strayed"], atol=1e-5)
    clash = json.dumps({"name": "strayed", "of": "x", "take": "last"})
    assert (
        "taken by one of its parts" in skerry("check", config, "--set", f"measures={clash}", status=2).stderr
    )


def test_an_optimiser_from_outside_breeds_and_its_state_is_saved(tmp_path):
    config = ROOT / "examples/climber.json"
    if "examples/parts" not in (BUILD / "CMakeCache.txt").read_text():
        assert 'breeding is "climber", but must be' in skerry("check", config, status=2).stderr
        return
    small = config, "--seed", 1, "--set", "generation_ticks=20", "--output"
    skerry(*small, tmp_path / "whole", "-g", 6)
    skerry(*small, tmp_path / "broken", "-g", 3)
    skerry("--resume", tmp_path / "broken", "-g", 6)
    skerry(*small, tmp_path / "fixed", "-g", 6, "--set", "kinds.grazer.climber_factor=1")
    assert digest(tmp_path / "whole") == digest(tmp_path / "broken") != digest(tmp_path / "fixed")
    rows = table(tmp_path / "whole", "population")
    assert set(rows["parent_a"][rows["born"] == 5]) == {table(tmp_path / "whole", "champions")["id"][4]}
    assert "by a factor of 1.5" in skerry("describe", "methods", tmp_path / "whole").stdout
