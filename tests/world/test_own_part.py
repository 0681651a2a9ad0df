# ctest-label: sanitize
"""examples/parts. CI's sanitized build has it, and its plain build does not."""

import hashlib
import json

from program import BUILD, EMULATED, ROOT, SKERRY, attributes, digest, skerry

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
