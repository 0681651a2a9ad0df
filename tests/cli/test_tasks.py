# ctest-label: sanitize
"""The tasks that are not worlds, as runs."""

import csv
import json

import pytest
from program import BUILD, ROOT, digest, digests, skerry, table, where, write_config

XOR = ROOT / "configs/tasks/xor.json"


def test_a_task_has_islands_ranks_a_record_and_a_resume(tmp_path):
    small = "--seed", 4, "--islands", 3, "--set", "migration.interval=2", "--set", "restart_interval=5"
    skerry("run", XOR, *small, "-g", 8, "--threads", 4, "--output", tmp_path / "whole")
    skerry("run", XOR, *small, "-g", 3, "--threads", 2, "--output", tmp_path / "parts")
    skerry("run", "--resume", tmp_path / "parts", "-g", 8, ranks=2)
    assert digest(tmp_path / "whole") == digest(tmp_path / "parts")
    rows = table(tmp_path / "whole", "population")
    assert len(rows["id"]) == 8 * 3 * 150 and len(table(tmp_path / "whole", "migrations")["id"])
    assert (rows["score"] == rows["fitness"].astype("f")).all() and 0 < rows["fitness"].min() < 16
    assert not where(rows, generation=5)["birth"].any() and where(rows, generation=4)["birth"].any()
    skerry("run", "--from", f"{tmp_path / 'whole'}@6", "--output", tmp_path / "branch")
    ends = [where(table(tmp_path / run, "generations"), generation=7) for run in ("whole", "branch")]
    assert (ends[0]["state_hash"] == ends[1]["state_hash"]).all()
    assert "exclusive or" in skerry("describe", "methods", tmp_path / "whole").stdout
    assert "solver" in skerry("status", tmp_path / "whole").stdout


def test_solve_counts_the_rows_of_the_same_run_up_to_its_first_solution(tmp_path):
    sets = "--set", "seed=7", "--set", "islands=2", "--set", "migration.interval=3"
    skerry("solve", XOR, *sets, "--set", "runs=1", "--output", tmp_path / "runs.csv")
    (row,) = csv.DictReader((tmp_path / "runs.csv").open())
    skerry("run", XOR, *sets, "-g", row["generations"], "--output", tmp_path / "run")
    assert table(tmp_path / "run", "population")["solved"].argmax() + 1 == int(row["evaluations"])


def test_a_sweep_compares_runs_of_a_task(tmp_path):
    sweep = {
        "config": str(XOR),
        "seeds": 2,
        "islands": 1,
        "set": {"max_generations": 3},
        "treatments": {"few": {"population": 20}, "many": {"population": 60}},
    }
    skerry("sweep", write_config(tmp_path / "sweep.json", sweep), "--output", tmp_path / "sweep")
    said = skerry("compare", tmp_path / "sweep").stdout
    assert "solved" in said and "fitness" in said and "meals" not in said


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ("episodes=2", "episodes goes only with a world"),
        ("recurrent=true", "nothing to remember"),
        ("kinds.solver.inputs=3", "the task xor has 2"),
        ("kinds.solver.dimensions=3", "done with a brain"),
        ("kinds.net.layers=2", "named solver"),
        ('measures=["far"]', "has its own"),
        ("task_settings.steps=3", "xor has none"),
        ("task=world", "population belongs in a kind"),
        ('overrides={"islands": 0, "set": {"task": "double_pole"}}', "cannot differ in task"),
    ],
)
def test_what_has_no_meaning_is_refused(setting, cause):
    assert cause in skerry("check", XOR, "--set", setting, status=2).stderr


def test_a_task_from_outside_runs_only_where_it_is_built_in(tmp_path):
    config = write_config(
        tmp_path / "car.json",
        {"task": "mountain_car", "population": 30, "seed": 1, "runs": 2, "max_generations": 40},
    )
    if "examples/parts" not in (BUILD / "CMakeCache.txt").read_text():
        assert 'task is "mountain_car", but must be' in skerry("check", config, status=2).stderr
        return
    assert "solved 2 of 2" in skerry("solve", config).stdout
    for name, steps in ("one", 150), ("again", 150), ("brief", 20):
        threads = "--threads", 3 if name == "again" else 1
        skerry(
            "run",
            config,
            "-g",
            5,
            *threads,
            "--set",
            f"task_settings.steps={steps}",
            "--output",
            tmp_path / name,
        )
    assert digests(tmp_path / "one")["population"] == digests(tmp_path / "again")["population"]
    brief = table(tmp_path / "brief", "population")
    assert (brief["fitness"] == brief["swing"]).all() and not brief["solved"].any()
    assert json.loads((tmp_path / "brief/config.json").read_text())["task_settings"] == {"steps": 20}
