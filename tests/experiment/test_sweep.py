# ctest-label: sanitize
"""`skerry sweep`, and `skerry compare` on its results."""

import csv
import statistics
import subprocess

import pytest
from support.program import ENVIRONMENT, ROOT, SMALL, command, digest, run, skerry, table, where, write_config

SWEEP = {
    "config": SMALL,
    "islands": 2,
    "seeds": 2,
    "treatments": {"plain": {}, "slow": {"kinds.predator.speed": 1}},
    "grid": {"migration.topology": ["ring", "none"]},
}


def read(path):
    with path.open() as file:
        return list(csv.DictReader(file))


def sweep(folder, settings, *arguments, **options):
    file = write_config(folder.with_suffix(".json"), settings)
    skerry("sweep", file, "--output", folder, *arguments, **options)
    return read(folder / "manifest.csv")


def column(rows, name):
    return [row[name] for row in rows]


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    return sweep(tmp_path_factory.mktemp("sweeps") / "whole", SWEEP)


def test_the_manifest_lists_the_runs_that_skerry_run_gives(whole, tmp_path):
    assert column(whole, "seed") == list("11112222")
    assert column(whole, "migration.topology") == ["ring", "none"] * 4
    assert column(whole, "kinds.predator.speed") == list("33113311")
    assert set(column(whole, "status")) == {"done"}
    assert len(set(column(whole, "digest"))) == 8
    assert whole[7]["path"] == "slow+migration.topology=none/seed_2"
    settings = {**SMALL, "predator_speed": 1, "migration": {"topology": "none"}}
    assert whole[7]["digest"] == digest(run(tmp_path / "one", settings, "-s", 2, "--islands", 2))


def test_ranks_share_the_runs_out(whole, tmp_path):
    assert sweep(tmp_path / "s", SWEEP, ranks=3) == whole


def test_array_tasks_may_run_at_once(whole, tmp_path):
    folder = tmp_path / "s"
    assert (
        column(sweep(folder, SWEEP, "--task", 1, ranks=2), "status") == ["pending", "done"] + ["pending"] * 6
    )
    words = ("sweep", folder / "sweep.json", "--output", folder, "-q", "--task")
    jobs = [subprocess.Popen(command(*words, task), env=ENVIRONMENT) for task in range(8)]
    assert [job.wait() for job in jobs] == [0] * 8
    assert read(folder / "manifest.csv") == whole


def test_a_second_launch_skips_resumes_and_takes_added_seeds(whole, tmp_path):
    folder = tmp_path / "s"
    first = sweep(folder, {**SWEEP, "seeds": 1, "set": {"max_generations": 5}})
    assert column(first, "generations") == ["5"] * 4
    assert sweep(folder, SWEEP) == whole
    files = {path: path.stat().st_mtime_ns for path in folder.glob("*/*/*")}
    assert sweep(folder, SWEEP) == whole
    assert files == {path: path.stat().st_mtime_ns for path in folder.glob("*/*/*")}


def test_a_time_limit_leaves_a_sweep_to_be_continued(tmp_path):
    endless = {**SWEEP, "set": {"max_generations": 10**5}}
    rows = sweep(tmp_path / "s", endless, "--max-time", "0.2s", status=75)
    assert rows[0]["status"] in ("stopped", "pending")
    assert column(rows[1:], "status") == ["pending"] * 7


def test_changed_settings_are_refused_before_anything_is_touched(tmp_path):
    folder = tmp_path / "s"
    before = sweep(folder, {**SWEEP, "seeds": 1}), (folder / "sweep.json").read_text()
    for change in {"mutation_rate": 0.9}, {"max_generations": 3}:
        assert (
            sweep(folder, {**SWEEP, "set": change}, status=2),
            (folder / "sweep.json").read_text(),
        ) == before


def test_a_users_own_files_are_never_overwritten(tmp_path):
    small = {"config": SMALL, "islands": 1, "seeds": 1}
    mine, other = write_config(tmp_path / "sweep.json", small), write_config(tmp_path / "other.json", SWEEP)
    text = mine.read_text()
    assert "no sweep wrote" in skerry("sweep", other, "--output", tmp_path, status=2).stderr
    skerry("sweep", mine, "--output", tmp_path)
    assert mine.read_text() == text


def test_a_failed_run_stops_no_other_and_is_listed_and_retried(whole, tmp_path):
    folder = tmp_path / "s"
    obstacle = folder / whole[2]["path"] / "run.h5"
    obstacle.parent.mkdir(parents=True)
    obstacle.write_text("not a record")
    rows = sweep(folder, SWEEP, status=1)
    assert column(rows, "status") == ["done"] * 2 + ["failed"] + ["done"] * 5
    assert "no checkpoint" in rows[2]["error"]
    assert f"left out: {whole[2]['path']} (failed: " in skerry("compare", folder).stdout
    obstacle.unlink()
    assert sweep(folder, SWEEP) == whole


@pytest.mark.parametrize(
    "change, message",
    [
        ({"islands": None}, "islands is missing"),
        ({"seeds": None}, "seeds is missing"),
        ({"seeds": [4, 4]}, "lists 4 twice"),
        ({"seeds": [0]}, "from 1 to"),
        ({"seed": 3}, "the nearest is seeds"),
        ({"set": {"seed": 3}}, "seed cannot be set"),
        ({"set": {"max_generations": 0}}, "a sweep must fix it"),
        ({"grid": {"mutation_rate": [0.1, 3]}}, "mutation_rate is 3"),
        ({"grid": {"hall_of_fame": [0, 5]}}, "needs at least two episodes"),
        ({"grid": {"mutation_rate": []}}, "has no values"),
        ({"grid": {"elites": [1, 1]}}, "two treatments would be called"),
        ({"grid": {"elites": list(range(5000))}}, "at most 2000"),
        ({"treatments": {"../up": {}}}, "cannot name a treatment's folder"),
        ({"treatments": [{}]}, "must be an object"),
        ({"config": "missing.json"}, "missing.json"),
    ],
)
def test_a_bad_file_is_refused(tmp_path, change, message):
    settings = {key: value for key, value in {**SWEEP, **change}.items() if value is not None}
    file = write_config(tmp_path / "s.json", settings)
    assert message in skerry("sweep", file, "--output", tmp_path / "s", status=2).stderr
    assert not (tmp_path / "s").exists()


def test_the_shipped_sweeps_are_sound():
    counts = {
        path.stem: skerry("sweep", path, "--count").stdout for path in ROOT.glob("configs/sweeps/*.json")
    }
    assert counts["moonai"] == "80\n"


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("compare") / "study"
    treatments = {"plain": {}, "same": {"log_interval": 5}, "famine": {"food_count": 3}}
    sweep(
        folder,
        {"config": {**SMALL, "max_generations": 4}, "islands": 2, "seeds": 10, "treatments": treatments},
    )
    return folder


def test_compare_takes_the_run_as_the_replicate(study, tmp_path):
    said = skerry("compare", study, "--last", 3, "--output", tmp_path / "c.csv").stdout
    assert "food_count: 30 -> 3" in said
    effects = {(row["treatment"], row["kind"], row["measure"]): row for row in read(tmp_path / "c.csv")}

    def meals(treatment):
        tables = (table(study / treatment / f"seed_{seed}", "generations") for seed in range(1, 11))
        return [where(rows, kind=1)["mean_meals"][-6:].mean() for rows in tables]

    plain, famine, found = meals("plain"), meals("famine"), effects["famine", "prey", "meals"]
    difference = statistics.mean(famine) - statistics.mean(plain)
    pooled = ((statistics.variance(plain) + statistics.variance(famine)) / 2) ** 0.5
    assert found["pairs"] == "10"
    assert float(found["difference"]) == pytest.approx(difference)
    assert float(found["hedges_g"]) == pytest.approx(difference / pooled * 0.9576, rel=1e-3)
    assert float(found["low"]) < difference < float(found["high"]) < 0
    assert {row["difference"] for key, row in effects.items() if key[0] == "same"} == {"0"}


def test_compare_against_fixed_rivals_is_a_tournament_in_the_baselines_world(study, tmp_path):
    against = "--against", "scripted", "--episodes", 2
    skerry("compare", study, *against, "--baseline", "same", "--output", tmp_path / "c.csv")
    (found,) = (
        row for row in read(tmp_path / "c.csv") if (row["treatment"], row["measure"]) == ("famine", "age")
    )
    words = (*against, "-g", "last", "--world", study / "same" / "seed_1")
    skerry("tournament", study, *words, "--output", tmp_path / "t.csv")
    rows = [row for row in read(tmp_path / "t.csv") if "/famine/" in row["run"] and row["kind"] == "prey"]
    assert len(rows) == 10 * 2 * 2
    assert float(found["treatment_mean"]) == pytest.approx(statistics.mean(map(float, column(rows, "age"))))


def test_two_runs_get_no_interval_and_moonais_flags_work(study):
    a, b = study / "plain" / "seed_1", study / "famine" / "seed_2"
    said = skerry("compare", a, b).stdout
    assert "seed: 1 -> 2" in said and "gives no interval" in said and "*" not in said
    assert skerry("--compare", a, b).stdout == skerry("--compare-b", b, "--compare-a", a).stdout == said
    assert "give two runs" in skerry("--compare", a, status=2).stderr
    assert "--episodes goes only with --against" in skerry("compare", a, b, "--episodes", 8, status=2).stderr
    assert (
        "is a sweep, and methods describes one run" in skerry("describe", "methods", study, status=2).stderr
    )
    assert "not a sweep's folder" in skerry("compare", a, status=2).stderr
    assert "the nearest is plain" in skerry("compare", study, "--baseline", "plan", status=2).stderr


def test_a_sweep_starts_from_a_saved_run(tmp_path):
    start = run(tmp_path / "start", SMALL, "--islands", 2, "-g", 3)
    settings = {"from": "start@2", "config": "start/config.json", "islands": 2, "seeds": [7]}
    settings["set"] = {"max_generations": 5}
    rows = sweep(tmp_path / "s", settings)
    skerry("run", "--from", f"{start}@2", "-s", 7, "-g", 5, "--output", tmp_path / "one")
    assert column(rows, "digest") == [digest(tmp_path / "one")]
    skerry("sweep", tmp_path / "s" / "sweep.json", "--output", tmp_path / "s")
    other = write_config(tmp_path / "other.json", {**settings, "from": "start@1"})
    assert "another from" in skerry("sweep", other, "--output", tmp_path / "s", status=2).stderr
