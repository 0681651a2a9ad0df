"""The tiny form of every study in experiments/studies, and the checks that the full forms make."""

import sys

import pandas as pd
import pytest
from program import ENVIRONMENT, ROOT, SKERRY

sys.path.insert(0, str(ROOT / "experiments"))
import lab  # noqa: E402
import study  # noqa: E402
from studies import Study  # noqa: E402


def labels(rows):
    return {row.split("|")[1] for row in rows}


@pytest.mark.parametrize("name", study.NAMES)
def test_a_study_shows_its_effects_and_prints_the_manuals_tables(name, tmp_path, monkeypatch):
    for key, value in (ENVIRONMENT | {"SKERRY_PROGRAM": str(SKERRY)}).items():
        monkeypatch.setenv(key, value)
    done = study.perform(name, [str(SKERRY)], tmp_path, "tiny")
    assert done.effects and [effect for effect, is_shown in done.effects.items() if not is_shown] == []
    assert done.tables
    for header, rows in done.tables.items():
        assert labels(rows) <= labels(lab.published(header)), header
    assert (done.folder / "figure.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("treated", "control", "is_shown"),
    [
        ([13, 24, 35], [10, 20, 30], True),  # 4 ± 2.48, though the seeds differ by much more
        ([10, 20, 30], [13, 24, 35], False),
        ([11, 24, 37], [10, 20, 30], False),  # 4 ± 7.45
        ([10, 20, 30], [10, 20, 30], False),
        ([13], [10, 20, 30], False),
    ],
)
def test_an_effect_must_have_its_sign_and_stand_clear_of_chance(tmp_path, treated, control, is_shown):
    done = Study([], tmp_path, "tiny", 1)
    done.expect("It helps", pd.Series(treated), pd.Series(control))
    assert study.conclude(done) == is_shown


def test_a_full_form_fails_unless_its_table_is_the_manuals(tmp_path, monkeypatch, capsys):
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs" / "page.md").write_text("| A | B |\n|---|---|\n| x | 1 ± 2 |\n| y | |\n\n| z | 3 |\n")
    monkeypatch.setattr(lab, "ROOT", tmp_path)

    def passes(header, *rows):
        done = Study([], tmp_path, "full", 1)
        done.publish("Title", header, rows)
        return study.conclude(done)

    assert passes("AB", ["x", "1 ± 2"], ["y", ""])
    assert not passes("AB", ["x", "1 ± 2"]) and not passes("AC", ["x", "1 ± 2"], ["y", ""])
    capsys.readouterr()
    assert not passes("AB", ["x", "1 ± 3"], ["y", ""])
    assert "- | x | 1 ± 2 |\n+ | x | 1 ± 3 |" in capsys.readouterr().out
