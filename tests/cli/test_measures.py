"""Declared measures, from the config to the record, fitness, tournaments and comparisons."""

import copy
import csv
import json
import sys

import numpy as np
import pytest
from program import ROOT, digest, digests, run, skerry, table, where, write_config

sys.path.insert(0, str(ROOT / "analysis"))
from skerry import Simulation


def measure(name, of, take):
    return {"name": name, "of": of, "take": take}


VOLE = {
    "name": "vole", "count": 12, "speed": 3, "diet": {"kind": "moss", "reach": 8, "energy": 20},
    "senses": [{"sense": "nearest", "kind": "moss"}],
}  # fmt: skip
OWL = {
    "name": "owl", "count": 3, "speed": 4, "diet": {"kind": "vole", "reach": 5, "energy": 20},
    "senses": [{"sense": "nearest", "kind": "vole"}],
}  # fmt: skip
MOSS = {"name": "moss", "count": 20, "respawn_rate": 0.2}
PLAIN = {
    "seed": 3, "islands": 2, "max_generations": 4, "generation_ticks": 30, "grid_width": 120,
    "grid_height": 100, "zones": [{"x": 60, "y": 50, "radius": 30, "speed": 0.8}],
    "kinds": [VOLE, OWL, MOSS],
}  # fmt: skip
SPAWNS = {"breeding": "spawn", "max_count": 30, "spawn_interval": 4, "spawn_cost": 10, "max_age": 20}


def measured(**vole):
    """Both kinds have end_x, and only voles sheltered."""
    config = copy.deepcopy(PLAIN) | {"measures": [measure("end_x", "x", "last")]}
    config["kinds"][0] |= {"measures": [measure("sheltered", "zones.0", "mean")]} | vole
    return config


def rows_of(path):
    with path.open() as file:
        return list(csv.DictReader(file))


def test_columns_agree_with_the_ticks_and_change_no_result(tmp_path):
    folder = run(tmp_path / "run", measured() | {"tick_log_enabled": True, "tick_log_interval": 1})
    assert digest(folder) == digest(run(tmp_path / "plain", PLAIN))
    rows, ticks = table(folder, "population"), table(folder, "ticks")
    assert np.isnan(where(rows, kind=1)["sheltered"]).all() and len(set(rows["sheltered"])) > 10
    for i, kind in enumerate(rows["kind"]):
        own = where(ticks, **{key: rows[key][i] for key in ("generation", "island", "id")})
        assert rows["end_x"][i] == pytest.approx(own["x"][-1], abs=1e-4)
        inside = np.hypot(own["x"] - 60, own["y"] - 50) <= 30
        if kind == 0:
            assert rows["sheltered"][i] == pytest.approx(inside[: max(int(rows["age"][i]), 1)].mean())


@pytest.mark.parametrize(
    "vole", [{"population": 10, "team": 3, "credit": "group"}, SPAWNS | {"rank_by": "total"}]
)
def test_fitness_weighs_them_on_any_ranks_and_across_a_resume(tmp_path, vole):
    config = measured(fitness={"sheltered": 5, "end_x": -0.5, "meals": 1}, **vole)
    whole = run(tmp_path / "whole", config)
    rows = where(table(whole, "population"), kind=0)
    assert rows["sheltered"].max() > 0
    assert np.allclose(
        rows["fitness"], 5 * rows["sheltered"] - 0.5 * rows["end_x"] + rows["meals"], atol=1e-4
    )
    run(tmp_path / "parts", config, "-g", 2, ranks=2)
    skerry("run", "--resume", tmp_path / "parts", "-g", 4)
    assert digests(tmp_path / "parts")["population"] == digests(whole)["population"]
    refusal = skerry("run", "--resume", whole, "-g", 5, "--set", "measures.end_x.take=most", status=2)
    assert "measures.end_x.take" in refusal.stderr


@pytest.mark.parametrize("interval", [0, 1])
def test_children_and_the_place_and_tick_of_a_birth(tmp_path, interval):
    own = [
        measure("young", "children", "last"),
        measure("cradle", "x", "first"),
        measure("since", "tick", "first"),
    ]
    config = measured(**SPAWNS | {"measures": own, "spawn_distance": 0, "max_age": 45})
    folder = run(
        tmp_path / "run",
        config | {"islands": 1, "birth_interval": interval, "tick_log_enabled": True, "tick_log_interval": 1},
    )
    rows, births, ticks = (where(table(folder, name), kind=0) for name in ("population", "births", "ticks"))
    assert rows["young"].max() > 0 and (rows["since"].max() > 0) == interval
    for i, one in enumerate(rows["id"]):
        assert rows["young"][i] == (births["parent_a"] == one).sum()
        first = {column: values[0] for column, values in where(ticks, id=one).items()}
        assert rows["since"][i] == first["tick"]
        if rows["parent_a"][i] >= 0:
            parent = where(ticks, id=rows["parent_a"][i])
            before = parent["generation"] * 30 + parent["tick"] < first["generation"] * 30 + first["tick"]
            assert rows["cradle"][i] == pytest.approx(parent["x"][before][-1], abs=1e-4)


def test_a_fitness_function_has_them_in_its_rows():
    with Simulation(measured()) as sim:
        sim.run(progress=False, fitness={"vole": lambda rows: rows["sheltered"] + rows["end_x"]})
        rows = sim.table("population", kinds="vole")
    assert rows["sheltered"].max() > 0 and np.allclose(rows["fitness"], rows["sheltered"] + rows["end_x"])


def test_tournaments_and_comparisons_have_them_and_their_columns_are_taken(tmp_path):
    config = measured(fitness={"sheltered": 2})
    runs = [run(tmp_path / str(seed), config | {"seed": seed, "log_interval": 2}) for seed in (1, 2)]
    skerry("tournament", runs[0], "--episodes", 1, "--output", tmp_path / "matches.csv")
    matches = rows_of(tmp_path / "matches.csv")
    voles = [row for row in matches if row["kind"] == "vole"]
    assert voles and all(float(row["fitness"]) == pytest.approx(2 * float(row["sheltered"])) for row in voles)
    assert {row["sheltered"] for row in matches if row["kind"] == "owl"} == {""}

    skerry("compare", *runs, "--measure", "sheltered", "--output", tmp_path / "record.csv")
    (effect,) = rows_of(tmp_path / "record.csv")
    means = [where(table(folder, "population"), generation=2, kind=0)["sheltered"].mean() for folder in runs]
    assert [float(effect["baseline_mean"]), float(effect["treatment_mean"])] == pytest.approx(means)
    skerry("compare", *runs, "--against", "unevolved", "--episodes", 1, "--output", tmp_path / "played.csv")
    played = {row["measure"]: row for row in rows_of(tmp_path / "played.csv") if row["kind"] == "vole"}
    assert float(played["fitness"]["treatment_mean"]) == pytest.approx(
        2 * float(played["sheltered"]["treatment_mean"])
    )

    for name in {*table(runs[0], "population"), *matches[0], *played}:
        more = [measure("sheltered", "x", "last"), measure(name, "x", "last")]
        path = write_config(tmp_path / "taken.json", measured(measures=more))
        assert f"the name {name}, which is taken" in skerry("check", path, status=2).stderr


def test_as_many_as_may_be_declared_are_recorded_and_exported(tmp_path):
    many = [measure(f"m{n}", "age", "sum") for n in range(16)]
    folder = run(tmp_path / "run", PLAIN | {"measures": many, "checkpoint_interval": 1})
    skerry("export", folder, "--format", "csv", "--output", tmp_path / "csv")
    for row in rows_of(tmp_path / "csv/population.csv"):
        assert float(row["m15"]) == float(row["age"]) * (float(row["age"]) + 1) / 2


@pytest.mark.parametrize(
    ("setting", "value", "message"),
    [
        ("measures", measure("a", "zones.1", "mean"), "is of zones.1, but vole has only these: x, y,"),
        ("measures", measure("a", "input.3", "mean"), "input.0 to input.2"),
        ("measures", measure("a", "health", "mean"), "is of health, but"),
        ("measures", measure("a", "children", "last"), "is of children, but"),
        ("measures", measure("a/b", "x", "last"), "a name must be a letter"),
        ("measures", measure("a", "x", "median"), "sum, mean, least, most, first or last"),
        ("measures", {"name": "a", "of": "x"}, "take is missing"),
        ("measures", [measure(f"m{n}", "x", "last") for n in range(17)], "lists more than 16"),
        ("kinds.moss.measures", [measure("a", "x", "last")], "goes only with a kind with a brain"),
        (
            "overrides",
            {"islands": 1, "set": {"measures": [measure("a", "x", "last")]}},
            "names of their measures",
        ),
    ],
)
def test_mistakes_are_refused(tmp_path, setting, value, message):
    path = write_config(tmp_path / "config.json", PLAIN)
    assert message in skerry("check", path, "--set", f"{setting}={json.dumps(value)}", status=2).stderr
