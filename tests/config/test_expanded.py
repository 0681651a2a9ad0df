# ctest-label: sanitize
"""A stored config is complete, and takes changes as its original would."""

import json

import pytest
from program import ROOT, SMALL, digest, run, skerry, write_config

POND = {
    "seed": 3, "islands": 2, "max_generations": 4, "generation_ticks": 30, "time_step": 0.5,
    "grid_width": 200, "grid_height": 200, "migration": {"interval": 2},
    "zones": {"x": 50, "y": 50, "radius": 40, "speed": "0.5", "kinds": "pike"},
    "kinds": [
        {"name": "algae", "count": 30, "respawn_rate": 0.1},
        {"name": "newt", "count": 20, "speed": "3", "mutation_rate": 0.3,
         "diet": {"kind": "algae", "reach": 8, "energy": 20},
         "senses": [{"sense": "Nearest", "kind": "algae"}], "traits": {"name": "hue"}},
        {"name": "pike", "count": 6, "speed": 4, "motion": "steer", "layers": 2,
         "diet": [{"kind": "newt", "reach": 8, "energy": 60}],
         "senses": {"sense": "eye", "kind": "newt"}},
    ],
}  # fmt: skip


@pytest.fixture
def resolve(tmp_path):
    def call(config, *sets, status=0):
        words = [word for setting in sets for word in ("--set", setting)]
        done = skerry("check", write_config(tmp_path / "c.json", config), *words, status=status)
        return done.stderr if status else json.loads(done.stdout)

    return call


def settings(stored):
    return {key: value for key, value in stored.items() if key != "typed"}


def test_each_kind_is_written_out_with_the_settings_that_apply(resolve):
    stored = resolve(POND)
    algae, newt, pike = stored["kinds"]
    assert stored["format"] == 3
    assert algae == {
        "drift": 0,
        "name": "algae",
        "count": 30,
        "brain": "none",
        "respawn_rate": 0.1,
        "radius": 0,
        "solid": False,
    }
    assert (newt["speed"], newt["energy_drain_per_tick"], newt["brain"]) == (3, 0.1, "neat")
    assert newt["senses"] == [{"sense": "nearest", "kind": "algae", "corpses": False, "neighbours": 1}]
    assert newt["diet"][0]["chance"] == 1 and newt["migration"]["interval"] == 2
    assert (pike["layers"], pike["turn"], pike["senses"][0]["cells"]) == ([2], 90, 9)
    assert "turn" not in newt and "add_node_rate" in newt and "add_node_rate" not in pike
    assert stored["zones"][0]["kinds"] == ["pike"] and stored["zones"][0]["speed"] == 0.5


SHIPPED = [path for folder in ("", "studies") for path in sorted((ROOT / "configs" / folder).glob("*.json"))]


@pytest.mark.parametrize("path", SHIPPED, ids=lambda path: path.stem)
def test_what_is_written_out_decides_whatever_was_typed(resolve, path):
    """So it will when defaults have changed, and the typed text comes to something else."""
    stored = json.loads(skerry("check", path).stdout)
    assert resolve(stored) == stored
    other = json.loads(stored["typed"]) | {"initial_weight_range": 0.77, "grid_width": 5000}
    assert settings(resolve(stored | {"typed": json.dumps(other)})) == settings(stored)
    if "prey_count" not in stored:
        assert settings(resolve(settings(stored))) == settings(stored)


@pytest.mark.parametrize(
    ("config", "sets"),
    [
        (SMALL, ["food_count=100"]),
        (SMALL, ["mutation_rate=0.1"]),
        (SMALL, ["mutation_rate=0.1", "kinds.prey.mutation_rate=0.3"]),
        (SMALL, ["boundary_mode=clamp", "sensors=vector", "kinds.prey.diet.0.reach=4"]),
        (SMALL, ["migration.rate=0.1"]),
        (POND, ["mutation_rate=0.1"]),
        (POND, ["kinds.pike.motion=vector", "kinds.newt.count=33"]),
        (
            POND,
            [
                "kinds.newt.breeding=spawn",
                "kinds.newt.max_count=50",
                "kinds.newt.diet.0.reach=3",
                "zones.0.x=60",
            ],
        ),
    ],
)
def test_a_change_to_a_stored_config_is_that_change_to_its_original(resolve, config, sets):
    stored = resolve(config)
    changed = settings(resolve(stored, *sets))
    assert changed == settings(resolve(config, *sets)) != settings(stored)


def test_a_setting_at_the_top_reaches_only_the_kinds_that_took_it_from_there(resolve):
    _, newt, pike = resolve(resolve(POND), "mutation_rate=0.1")["kinds"]
    assert (newt["mutation_rate"], pike["mutation_rate"]) == (0.3, 0.1)


def test_a_stored_config_may_be_edited_by_hand(resolve):
    stored = resolve(SMALL)
    stored |= {"mutation_rate": 0.1, "food_count": 9}
    stored["kinds"][0]["mutation_rate"] = 0.9
    stored["kinds"][1]["diet"][0]["energy"] = 1
    predator, prey, food = resolve(stored)["kinds"]
    assert (predator["mutation_rate"], prey["mutation_rate"], food["count"]) == (0.9, 0.1, 9)
    assert prey["diet"][0]["energy"] == 1

    stored = resolve(SMALL)
    kinds = [*stored["kinds"], {"name": "rock", "count": 2}]
    assert resolve(stored | {"kinds": kinds})["kinds"][:3] == stored["kinds"]
    stored = resolve(POND)
    del stored["zones"], stored["kinds"][2], stored["kinds"][1]["nutrients"]
    assert settings(resolve(stored)) == settings(stored)


def test_a_stored_config_repeats_a_run_whose_schedule_passes_one_kind_by(tmp_path):
    world = POND | {"schedule": {"setting": "mutation_rate", "generations": 1, "values": 1}}
    first = run(tmp_path / "first", world)
    skerry("run", first / "config.json", "--output", tmp_path / "again")
    assert digest(tmp_path / "again") == digest(first)
    pinned = skerry("run", "--resume", first, "-g", 6, "--set", "kinds.pike.mutation_rate=0.3", status=2)
    assert "a resume cannot change kinds.pike.mutation_rate" in pinned.stderr


def test_a_later_format_is_refused(resolve):
    assert "a later version of Skerry" in resolve(resolve(POND) | {"format": 4, "new": 1}, status=2)


@pytest.mark.parametrize(
    "where",
    [
        {"overrides": {"islands": 1, "set": {"migration.rate": 0.1}}},
        {"overrides": {"islands": 1, "set": {"migration": {"rate": 0.1}}}},
        {"schedule": {"setting": "migration.rate", "generations": 2, "values": 0.1}},
    ],
)
def test_a_rate_of_migration_brings_its_defaults_wherever_it_is_set(resolve, tmp_path, where):
    for config in {"islands": 2} | where, resolve({"islands": 2} | where):
        shown = skerry("check", write_config(tmp_path / "late.json", config), "--island", 1, "--at", 2)
        assert json.loads(shown.stdout)["migration"] == resolve({"migration": {"rate": 0.1}})["migration"]
        assert json.loads(shown.stdout)["kinds"][0]["migration"]["select"] == "random"
