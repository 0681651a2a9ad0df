"""Settings that Skerry's sources have and its shipped worlds leave off, and food in the log of ticks."""

import json
import re

import numpy as np
import pandas as pd
import pytest
from program import ROOT, SMALL, digest, run, skerry, table, write_config

LOGGED = {"seed": 1, "max_generations": 1, "tick_log_enabled": True, "tick_log_interval": 1}


def frame(folder, name):
    return pd.DataFrame(table(folder, name))


def steerer(**kind):
    """Its outputs are 0: it neither turns nor pushes under `raw`, and does both fully under `signed`."""
    kind = {"name": "a", "count": 1, "senses": {"sense": "energy"}, "motion": "steer", **kind}
    kind |= {} if "traits" in kind or "speed" in kind else {"speed": 0}
    return LOGGED | {"initial_weight_range": 0, "activation_function": "relu", "kinds": [kind]}


@pytest.mark.parametrize("start, speed", [({}, 1), ({"start_speed": 2}, 2), ({"start_speed": 9}, 5)])
def test_one_that_never_pushes_keeps_its_start_speed_within_its_limits(tmp_path, start, speed):
    world = steerer(steering="raw", min_speed=1, speed=5, **start) | {"generation_ticks": 10}
    assert table(run(tmp_path / "run", world), "population")["distance"] == pytest.approx([10 * speed])


@pytest.mark.parametrize("step", [1, 0.25])
def test_a_life_is_the_same_at_a_finer_time_step(tmp_path, step):
    """It brakes from 4 to 2 by 0.5 and turns by 10°, each per unit of time, and dies at 8."""
    legs = {"name": "legs", "sets": "speed", "least": 0, "most": 8, "initial": 8, "cost": 3}
    body = {"energy_drain_per_tick": 2, "move_cost": 8, "max_age": 8, "traits": legs}
    world = steerer(start_speed=4, min_speed=2, acceleration=0.5, turn=10, **body)
    folder = run(tmp_path / "run", world | {"time_step": step, "stop_on_extinction": True})
    life, headings = frame(folder, "population").iloc[0], np.unwrap(table(folder, "ticks")["heading"])
    distance = (3 - step / 4) * 4 + 2 * 4  # a tick brakes before it moves
    assert (life.age, life.distance) == pytest.approx((8 / step, distance))
    assert life.energy == pytest.approx(100 - (2 + 3) * 8 - distance)
    assert np.degrees(np.diff(headings)) == pytest.approx(-10 * step, rel=1e-4)
    assert list(table(folder, "traits")["mean"]) == [8]


def test_food_returns_as_soon_at_a_finer_time_step(tmp_path):
    """The eaters clear the world, and die, in the first tick."""
    eater = {"name": "a", "count": 1500, "speed": 0, "senses": {"sense": "energy"}, "initial_energy": 1e-3}
    kinds = [
        eater | {"diet": {"kind": "b", "reach": 50, "energy": 0}},
        {"name": "b", "count": 1500, "respawn_rate": 0.75},
    ]
    world = LOGGED | {"kinds": kinds, "time_step": 0.5, "generation_ticks": 3, "stop_on_extinction": False}
    food = frame(run(tmp_path / "run", world | {"tick_log_food": True}), "ticks").query("kind == 1")
    gone = (1 - food.alive).groupby(food.tick).sum().to_numpy()
    assert gone[0] > 300 and gone[1:] / gone[:-1] == pytest.approx(0.5, abs=0.1)


def test_a_time_step_that_takes_a_setting_out_of_range_is_refused(tmp_path):
    config = write_config(tmp_path / "c.json", steerer() | {"time_step": 3})
    assert "kinds.a.turn comes to 270 with time_step 3" in skerry("check", config, status=2).stderr


def test_learning_fades_along_a_lineage(tmp_path):
    """A lone clone takes one step a generation, from weights near 0, so its bias moves by the rate."""
    sense = {"sense": "nearest", "kind": "food", "move_reward": 1}
    kind = {"name": "a", "count": 1, "senses": sense, "layers": 2, "breeding": "roulette", "elites": 0}
    kind |= {"speed": 0, "motion": "direct", "sensors": "polar"}
    kind |= {"learning_rate": 1e-3, "mutation_rate": 0, "initial_weight_range": 0, "vision_range": 1e4}
    world = {"seed": 1, "generation_ticks": 1, "max_generations": 7}

    def steps(name, **more):
        folder = run(tmp_path / name, world | {"kinds": [kind | more, {"name": "food", "count": 1}]})
        weights = table(folder, "champion_links")["weight"].reshape(7, -1)
        return np.linalg.norm(np.diff(weights, axis=0, prepend=0), axis=1)

    assert steps("fading", learning_lineage_halflife=2) / steps("fixed") == pytest.approx(
        0.5 ** (np.arange(7) / 2), rel=0.01
    )


@pytest.mark.parametrize("regrow", [False, True])
def test_those_with_no_living_kin_may_give_way_to_founders(tmp_path, regrow):
    cells = json.loads((ROOT / "configs" / "cells.json").read_text()) | {"seed": 1, "max_generations": 12}
    cells["kinds"][0] |= {"regrow_lost_species": regrow, "corpse_ticks": 1, "after_extinction": "nothing"}
    cells["kinds"][0] |= {"compatibility_threshold": 1.5, "elites": 1}
    folder = run(tmp_path / "run", cells)
    lives, births, species = (frame(folder, name) for name in ("population", "births", "species"))
    dead = lives.groupby(["generation", "species"]).size().rename("dead")
    lost = species.join(dead, on=["generation", "species"]).query("dead == size and generation < 10")
    founders = births.query("birth == 0 and 0 < generation <= 10")
    assert lost["dead"].sum() > 20 and (births["birth"] > 0).any()
    # A corpse of a generation's last tick holds its place for one generation more.
    assert len(founders) == pytest.approx(regrow * lost["dead"].sum(), abs=2 * regrow)


def test_food_is_in_the_ticks_when_asked_for_and_changes_nothing_else(tmp_path):
    world = SMALL | LOGGED | {"food_respawn_rate": 0}
    plain, fed = run(tmp_path / "plain", world), run(tmp_path / "fed", world | {"tick_log_food": True})
    rows = frame(fed, "ticks")
    pd.testing.assert_frame_equal(rows.query("kind < 2"), frame(plain, "ticks"))
    food, meals = rows.query("kind == 2"), rows.query("kind == 1").groupby("tick").meals.sum()
    assert list(30 - food.groupby("tick").alive.sum()) == list(meals) and meals.iloc[-1] > 5
    assert set(food.id) == {-1} and len(food[["agent", "x", "y"]].drop_duplicates()) == 30
    skerry("replay", plain, "--food", "--output", tmp_path / "replay")
    pd.testing.assert_frame_equal(frame(tmp_path / "replay", "ticks"), rows)
    for folder in plain, fed:
        skerry("export", folder, "--format", "moonai", "--output", folder / "moonai")
    assert (plain / "moonai" / "ticks.csv").read_text() == (fed / "moonai" / "ticks.csv").read_text()
    assert digest(plain) == digest(fed)


def test_the_disk_estimate_fits_a_world_far_below_its_max_count(tmp_path):
    """Each has one child at the age of 40, and dies at 60, so the count stays near the first."""
    kind = {"name": "a", "count": 100, "max_count": 3000, "senses": {"sense": "energy"}, "breeding": "spawn"}
    kind |= {"speed": 0, "spawn_interval": 40, "max_age": 60, "spawn_cost": 0, "child_energy": "initial"}
    folder = run(
        tmp_path / "run",
        {"seed": 1, "kinds": [kind], "generation_ticks": 10, "max_generations": 500, "birth_interval": 0},
    )
    said = skerry("check", folder / "config.json").stderr
    first, *_, most = (float(size) * 1e6 for size in re.findall(r"disk: [^\n]*?about ([\d.]+) MB", said))
    assert first == pytest.approx((folder / "run.h5").stat().st_size, rel=0.25) and most > 4 * first


def test_the_disk_estimate_counts_the_lives_within_a_generation(tmp_path):
    kind = {"name": "a", "count": 100, "senses": {"sense": "energy"}, "breeding": "replace"}
    kind |= {
        "initial_energy": 10,
        "energy_drain_per_tick": 1,
        "speed": 1,
        "move_cost": 0.2,
    }  # some outlive others
    settings = {
        "seed": 1,
        "kinds": [kind],
        "generation_ticks": 1000,
        "birth_interval": 1,
        "max_generations": 3,
    }
    folder = run(tmp_path / "run", settings)
    (size,) = re.findall(r"disk: about ([\d.]+) MB", skerry("check", folder / "config.json").stderr)
    assert float(size) * 1e6 == pytest.approx((folder / "run.h5").stat().st_size, rel=0.25)
