"""One seed, one result."""

import json
import random

import pytest
from program import EMULATED, ROOT, SMALL, attributes, digest, digests, run, skerry, table


def random_world(seed):
    """Each is hard in its own way, and random in the rest."""
    chance = random.Random(seed)
    hard = [
        {"boundary_mode": "clamp", "predator_count": 40, "prey_count": 120, "grid_width": 900},
        {
            "grid_width": 9,
            "grid_height": 4,
            "attack_range": 0.2,
            "prey_count": 110,
            "stop_on_extinction": False,
        },
        {"vision_range": 5000, "episodes": 2, "energy_drain_per_tick": 6},
        {"add_node_rate": 1, "add_connection_rate": 1, "max_generations": 20},
    ][seed]
    return SMALL | {
        "islands": 4,
        "seed": chance.getrandbits(64),
        "generation_ticks": chance.randint(10, 20),
        "max_generations": 7,
        "sensors": chance.choice(["polar", "vector"]),
        "activation_function": ["sigmoid", "tanh", "relu"][seed % 3],
        "food_respawn_rate": chance.random(),
        "archive_interval": 3,
        "tick_log_enabled": True,
        "tick_log_interval": 4,
        **hard,
    }  # fmt: skip


@pytest.mark.parametrize("seed", range(4))
def test_every_table_is_the_same_on_any_ranks_threads_and_backend(tmp_path, seed):
    world = random_world(seed)
    expected = digests(run(tmp_path / "plain", world, "--backend", "reference", "--threads", 1))
    ways = [
        ({"ranks": ranks}, ["--backend", "cpu", "--threads", 1 + (ranks + seed) % 2])
        for ranks in (1, 2, 3, 4)
    ]
    ways += [
        ({}, ["--backend", "cpu", "--threads", 2, "--checkpoint", 2]),
        ({"env": {"SKERRY_ISA": "portable"}}, ["--backend", "cpu"]),
        ({"program": EMULATED}, ["--backend", "cuda"]),
        ({"program": EMULATED, "env": {"SKERRY_GPU_PATH": "phases"}, "ranks": 2}, ["--backend", "cuda"]),
    ]
    for number, (how, flags) in enumerate(ways):
        assert digests(run(tmp_path / str(number), world, *flags, **how)) == expected, (how, flags)

    sparse = {"tick_log_enabled": False, "log_interval": 5, "diversity_interval": 0, "archive_interval": 9}
    thinned = digests(run(tmp_path / "thinned", world | sparse, ranks=2))
    assert thinned["results"] == expected["results"] and thinned["ticks"] != expected["ticks"]
    assert digest(run(tmp_path / "other", world | {"seed": world["seed"] ^ 1 << 63})) != expected["results"]


def test_threads_within_one_large_island_change_nothing(tmp_path):
    large = {
        "grid_width": 4000,
        "grid_height": 3000,
        "predator_count": 1100,
        "prey_count": 4500,
        "food_count": 5000,
    }
    world = SMALL | large | {"max_generations": 3, "generation_ticks": 140}
    one, three = (digests(run(tmp_path / str(threads), world, "--threads", threads)) for threads in (1, 3))
    assert one == three


def test_64_islands_on_16_ranks_give_the_one_rank_digest(tmp_path):
    world = SMALL | {
        "islands": 64,
        "migration": {"interval": 2, "count": 3, "topology": "torus"},
        "max_generations": 6,
    }
    spread = run(tmp_path / "many", world, "--threads", 1, ranks=16)
    assert set(table(spread, "timing")["rank"]) == set(range(16))
    assert digests(spread) == digests(run(tmp_path / "one", world))


def test_the_saved_config_repeats_a_run_that_drew_its_seed_and_took_its_islands_from_the_ranks(tmp_path):
    first = run(tmp_path / "first", SMALL | {"seed": 0}, ranks=3)
    saved = json.loads((first / "config.json").read_text())
    assert saved["islands"] == 3 and saved["seed"] == attributes(first)["seed"] != 0
    skerry(first / "config.json", "--output", tmp_path / "again")
    assert digests(tmp_path / "again") == digests(first)


GOLDEN = json.loads((ROOT / "tests" / "cli" / "golden.json").read_text())


@pytest.mark.parametrize("config", sorted(path.name for path in (ROOT / "configs").glob("*.json")))
def test_each_shipped_config_has_its_golden_digest(tmp_path, config):
    """If this fails, results have changed: raise SK_RESULTS_VERSION, and then renew golden.json."""
    flags, expected = GOLDEN["configs"][config]
    skerry(ROOT / "configs" / config, "--seed", 1, *flags.split(), "--output", tmp_path)
    assert (attributes(tmp_path)["results_version"], digest(tmp_path)) == (
        GOLDEN["results_version"],
        expected,
    )
