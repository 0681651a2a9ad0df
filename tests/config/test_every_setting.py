"""A setting that a config accepts changes its run. Each gets a seeded new value, in several worlds."""

import random
import re
import sys

import pytest
from program import ROOT, skerry

sys.path.insert(0, str(ROOT / "analysis"))
from skerry import InputError, Simulation

TOP = {
    "seed": 3, "islands": 3, "max_generations": 6, "generation_ticks": 24, "grid_width": 120,
    "grid_height": 100, "diversity_interval": 1, "migration": {"interval": 2},
}  # fmt: skip
BUSY = {
    "mutation_rate": 0.8, "add_node_rate": 0.5, "add_connection_rate": 0.5, "toggle_rate": 0.5,
    "mutation_halflife": 3, "mutation_floor": 0.1, "markers": 8, "marker_mutation_rate": 0.1,
    "weight_replace_rate": 0.3, "compatibility_threshold": 0.5, "energy_drain_per_tick": 2,
}  # fmt: skip
MOSS = {"name": "moss", "count": 20, "respawn_rate": 0.2}
VOLE = {
    "name": "vole", "count": 20, "speed": 3, "diet": [{"kind": "moss", "reach": 8, "energy": 20}],
    "senses": [{"sense": "nearest", "kind": "moss"}, {"sense": "density", "kind": "vole"}],
    "traits": [{"name": "sight", "sets": "vision_range", "least": 10, "most": 60, "cost": 0.5}],
}  # fmt: skip
STOAT = {
    "name": "stoat", "count": 10, "speed": 4, "motion": "steer", "layers": [3, 4],
    "signals": 1, "marks": True,
    "attacks": [{"kind": "vole", "reach": 10}], "diet": [{"kind": "vole", "reach": 3, "energy": 30}],
    "senses": [
        {"sense": "eye", "kind": "vole", "cells": 3, "turn_reward": 1}, {"sense": "smell", "kind": "stoat"},
        {"sense": "signal", "kind": "stoat", "cells": 2},
    ],
    "learning_rate": 0.2, "learning_halflife": 10, "learning_floor": 0.05, "vision_range": 50,
}  # fmt: skip
SPAWNS = {"breeding": "spawn", "max_count": 24, "spawn_interval": 6, "spawn_cost": 20, "spawn_distance": 5}
SPAWNS["child_energy"] = "initial"  # so that they fill the world
PERSISTS = {"max_age": 30, "health": 3}
WORLDS = {
    "neat": [MOSS, VOLE | {"health": 3}, STOAT],
    "roulette": [MOSS, VOLE | {"breeding": "roulette"}],
    "spawn": [MOSS, VOLE | SPAWNS | PERSISTS, STOAT],
    "replace": [MOSS, VOLE | {"breeding": "replace", "initial_energy": 30}],
}

# Why a change to these may leave a run as it was. A key may be in a kind or one of its lists.
EXCEPTIONS = {
    "it is about the record, and says so": "output_dir log_interval checkpoint_interval archive_interval "
    "tick_log_enabled tick_log_interval tick_log_food target_fps log_lives",
    "it acts only on an event that these short runs may lack": "stop_on_extinction after_extinction "
    "regrow_lost_species max_species elite_min_species_size max_hidden_nodes add_connection_tries shared",
    "a disc or a corpse that nothing senses, eats or bumps into is only drawn": "radius corpse_ticks",
    "its mechanism is switched off in these worlds": "spawn_across_zones hall_interval blends",
}
EXCEPTED = set(" ".join(EXCEPTIONS.values()).split())
NOT_VALUES = {"format", "typed", "name", "kind", "sense", "layers", "activations"}


@pytest.fixture(scope="module")
def choices():
    """By key, for the settings that take one of some words."""
    rows = re.findall(
        r"^\| `(\w+)` \|[^|]*\| ([a-z_, ]+ or \w+) \|", skerry("describe", "settings").stdout, re.M
    )
    return {key: re.split(", | or ", allowed) for key, allowed in rows}


def leaves(value, path=()):
    if isinstance(value, dict):
        for key in value.keys() - NOT_VALUES:
            yield from leaves(value[key], (*path, key))
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from leaves(item, (*path, str(index)))
    else:
        yield ".".join(path), value


def others(key, value, chance, choices):
    """New values to try, until one is accepted."""
    if isinstance(value, bool):
        return [not value]
    if isinstance(value, str):
        words = [word for word in choices.get(key, []) if word != value]
        return chance.sample(words, len(words))
    if not value:
        return [30 * chance.uniform(0.6, 0.9)] if key.endswith("range") else [chance.uniform(0.6, 0.9), 2, 5]
    return [value * chance.uniform(0.1, 0.3), max(round(value / 3), 1) if value > 1 else 3, value * 2]


def outcome(config, settings):
    """Markers and diversity are outside the digest."""
    with Simulation(config, settings=settings, threads=1) as sim:
        sim.run(progress=False)
        return sim.digest, *(sim.table(name).to_numpy().tolist() for name in ("alleles", "diversity"))


@pytest.mark.parametrize("name", WORLDS)
def test_a_setting_is_refused_or_changes_the_run(name, choices):
    config = TOP | BUSY | {"kinds": WORLDS[name]}
    with Simulation(config) as sim:
        resolved = sim.config
    usual, idle, tried = repr(outcome(config, {})), [], 0
    for path, value in sorted(leaves(resolved), key=lambda leaf: leaf[0]):
        key = path.rpartition(".")[2]
        for other in [] if key in EXCEPTED else others(key, value, random.Random(path), choices):
            try:
                idle += [f"{path}={other}"] * (repr(outcome(config, {path: other})) == usual)
            except InputError:
                continue
            tried += 1
            break
    assert tried > 60 and not idle, " ".join(idle)
