"""Copies and pickles of simulations, worlds and environments go on as the original does, by themselves."""

import copy
import pickle

import joblib
import numpy as np
import pandas as pd
import pytest
import scripts
import skerry
import worlds
from program import SMALL, digest
from skerry.environment import Environment

WAYS = [copy.copy, copy.deepcopy, lambda thing: pickle.loads(pickle.dumps(thing))]
WORLDS = {
    "plain": SMALL | {"islands": 3, "migration": {"interval": 2, "delay": 1}},
    "halls": SMALL | {"hall_of_fame": 2, "episodes": 2},
    "teams": worlds.world(team=3, population=5),
    "memory": worlds.world(recurrent=True, max_hidden_nodes=3),
    "births": worlds.world(breeding="replace", max_age=7) | {"birth_interval": 2},
    "learning": worlds.world(
        layers=[4, 2],
        learning_rate=0.1,
        breeding="replace",
        max_age=9,
        senses={"sense": "nearest", "kind": "food", "turn_reward": 1},
    )
    | {"birth_interval": 1},
}


def assert_alike(one, other):
    assert (one.tick, one.over) == (other.tick, other.over)
    for kind in one.kinds:
        np.testing.assert_equal(one.state(kind), other.state(kind))


@pytest.mark.parametrize("name", WORLDS)
def test_a_simulations_copy_has_its_past_and_its_future(name):
    sim, unbroken = skerry.Simulation(WORLDS[name]), skerry.Simulation(WORLDS[name])
    unbroken.run()
    for way in WAYS:
        twin, then = way(sim), (sim.generation, sim.digest)
        twin.run()
        assert (sim.generation, sim.digest) == then and twin.digest == unbroken.digest
        pd.testing.assert_frame_equal(twin.population, unbroken.population)
        sim = way(sim)
        sim.run(2)


def test_a_copy_leaves_the_folder_to_the_original_and_needs_no_founders_file(tmp_path):
    first = skerry.Simulation(SMALL)
    first.run(1)
    skerry.save_genomes(first.champion("prey"), file := tmp_path / "founders.json")
    with skerry.Simulation(SMALL, output=tmp_path / "run", settings={"kinds.prey.founders": file}) as sim:
        file.unlink()
        sim.run(5)
        twin = copy.copy(sim)
        pd.testing.assert_frame_equal(twin.replay(), sim.replay())
        twin.run()
        assert twin.output is None and skerry.open_run(tmp_path / "run").span == range(5)
        with pytest.raises(skerry.RecordError, match="needs a simulation with an `output`"):
            twin.replay()
        sim.run()
    assert twin.digest == digest(tmp_path / "run")
    pd.testing.assert_frame_equal(WAYS[-1](sim).generations, twin.generations)


@pytest.mark.parametrize("name", WORLDS)
@pytest.mark.parametrize("controlled", [False, True])
def test_a_worlds_copy_goes_on_from_its_tick(name, controlled):
    sim = skerry.Simulation(WORLDS[name])
    sim.run(2)
    world, unbroken = sim.world(episode=1), sim.world(episode=1)
    for each in [world, unbroken] * controlled:
        each.control(each.kinds[1]).outputs[:] = 0.9, 0.2
    for way in WAYS:
        world.step(11)
        unbroken.step(11)
        original, world = world, way(world)
        original.step(5)
        assert_alike(world, unbroken)
    for each in world, unbroken:
        each.reset(3)
        each.step(20)
    assert_alike(world, unbroken)


@pytest.mark.parametrize("way", WAYS)
def test_an_environments_copy_is_stepped_by_itself(way):
    env = Environment(skerry.Simulation(worlds.world()).world(), "a", "rgb_array")
    actions = dict.fromkeys(env.possible_agents, (1, 0.25))
    env.reset(seed=4)
    env.step(actions)
    env.render()
    twin = way(env)
    found = twin.step(actions)
    assert env.world.tick == 1
    np.testing.assert_equal(env.step(actions), found)
    np.testing.assert_equal(env.reset(), twin.reset())
    assert env.np_random.random() == twin.np_random.random()


def test_joblib_takes_simulations_to_its_workers_and_back(monkeypatch):
    def go_on(sim, generations):
        sim.run(generations)
        return sim

    monkeypatch.setenv("PYTHONPATH", scripts.PATH["PYTHONPATH"])
    sim = skerry.Simulation(SMALL)
    sim.run(2)
    for twin in joblib.Parallel(2)(joblib.delayed(go_on)(sim, n) for n in (1, 2)):
        sim.run(1)
        assert twin.digest == sim.digest


def test_a_damaged_pickle_is_refused():
    sim = skerry.Simulation(SMALL)
    for thing in sim, sim.world():
        with pytest.raises(skerry.InputError, match="damaged"):
            pickle.loads(b"grid_widtH".join(pickle.dumps(thing).split(b"grid_width")))
