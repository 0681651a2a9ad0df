"""Worlds that are stepped and steered by hand, and PettingZoo's view of them."""

import copy
import gc

import numpy as np
import pytest
import skerry
import worlds
from program import SMALL
from skerry.environment import Environment

PERSISTING = {"kinds": {"prey": {"breeding": "spawn", "max_count": 30, "motion": "steer"}}}


@pytest.mark.parametrize("more", [{}, PERSISTING])
def test_a_world_plays_what_the_run_plays_next_and_its_views_follow(more):
    sim = skerry.Simulation(SMALL | more | {"islands": 2, "tick_log_enabled": True})
    sim.run(2)
    world = sim.world(island=1)
    state = world.state("prey")
    sim.run(1)
    ticks = sim.table("ticks", 2, 1, "prey")
    sim.close()
    for tick in 0, 10, 20:
        world.step(tick + 1 - world.tick)
        logged = ticks[ticks.tick == tick]
        for column in "id", "alive", "x", "y", "heading", "energy", "meals":
            assert np.array_equal(state[column][: len(logged)], logged[column], equal_nan=True) and len(
                logged
            )
    world.step(10**9)
    assert world.over and world.tick <= 60 and not state["x"].flags.writeable
    places = state["x"].copy()
    del world
    gc.collect()
    assert np.array_equal(state["x"], places)


def test_births_go_on_in_a_world_that_is_stepped_and_reset_but_not_in_a_controlled_kind():
    kind = {
        "count": 1,
        "max_count": 9,
        "speed": 0,
        "spawn_cost": 1,
        "child_energy": "initial",
        "senses": {"sense": "energy"},
        "breeding": "spawn",
        "spawn_interval": 4,
    }
    sim = skerry.Simulation({"birth_interval": 1, "kinds": [kind | {"name": name} for name in "ab"]})
    world = sim.world()
    for _ in range(2):
        world.reset()
        world.step(5)
        assert list(world.state("a")["id"][:3]) == [0, 2, -1]
    world.control("b")
    world.step(4)
    assert list(world.state("a")["age"][:5]) == [9, 5, 1, 1, 0]
    assert list(world.state("b")["age"][:3]) == [9, 5, 0]


@pytest.mark.parametrize("more", [{}, {"breeding": "replace", "max_age": 7}])
def test_many_worlds_in_one_call_play_as_each_does_alone(more):
    sim = skerry.Simulation(worlds.world(**more), threads=2)
    sim.run(2)
    many, alone = sim.worlds(3), [sim.world(episode=episode) for episode in range(3)]
    for again in [False, True, False], [True, False, True], [False] * 3:
        for world in many, *alone:
            own = world.control("b")
            for _ in range(20):
                own.outputs[:] = own.inputs[..., :2]
                world.step()
        many = copy.copy(many)
        assert list(many.tick) == [world.tick for world in alone]
        assert list(many.over) == [world.over for world in alone]
        for n, world in enumerate(alone):
            assert np.array_equal(many.control("b").inputs[n], world.control("b").inputs)
            for kind in world.kinds:
                np.testing.assert_equal(
                    {key: rows[n] for key, rows in many.state(kind).items()}, world.state(kind)
                )
        many.reset(7, where=again)
        for episode, n in enumerate(np.flatnonzero(again), 7):
            alone[n].reset(episode)
    assert list(many.tick) == [20, 40, 20]
    for call, cause in [
        (lambda: sim.worlds(0), "count is 0"),
        (lambda: sim.worlds(10**9), "worlds need about"),
        (lambda: many.reset(where=[0, 2, 1]), "true or false for each world"),
        (lambda: many.reset(2**31 - 2), "the last episode is"),
        (lambda: Environment(many, "a"), "an environment is one world"),
    ]:
        with pytest.raises(skerry.InputError, match=cause):
            call()


def test_a_controlled_kind_moves_as_told_from_where_it_stood():
    world = skerry.Simulation(worlds.world(motion="direct")).world()
    world.step(3)
    state = world.state("a")
    x, y = state["x"].copy(), state["y"].copy()
    controls = world.control("a")
    controls.outputs[:] = 7, 0.5
    world.step(4)
    assert np.allclose(state["x"], (x + 12) % 150, atol=1e-3) and np.array_equal(state["y"], y)
    assert np.array_equal(controls.inputs[:, -2:], [[1, 0]] * 6)
    controls.outputs[2, 1] = np.nan
    for call, cause in [
        (world.step, "a in slot 2 is not a number"),
        (lambda: world.step(-1), "ticks is -1"),
        (lambda: world.control("food"), "no kind with a brain called food"),
        (lambda: world.state("c"), "choose from a, b, food"),
        (lambda: skerry.Simulation(SMALL).world(1), "island is 1, but must be from 0 to 0"),
    ]:
        with pytest.raises(skerry.InputError, match=cause):
            call()


@pytest.mark.parametrize(
    "more",
    [
        {},
        {"motion": "vector", "recurrent": True, "max_hidden_nodes": 3},
        {"layers": [4, 3, 2], "recurrent": True},
    ],
)
def test_a_creatures_own_brain_as_the_policy_earns_its_recorded_fitness(more):
    sim = skerry.Simulation(worlds.world(count=1, fitness={"meals": 1, "distance": 0.5}, **more))
    sim.run(4)
    env = Environment(sim.world(), "a")
    sim.run(1)
    brain, (observations, _), earned = sim.brain("a"), env.reset(), 0
    memory = np.zeros(brain.memory)
    while env.agents:
        action, memory = np.split(brain([*observations["a_0"], *memory]), [2])
        observations, rewards, *_ = env.step({"a_0": action})
        earned += rewards["a_0"]
    assert earned == pytest.approx(sim.table("population", 4, kinds="a").fitness[0], rel=1e-4) and earned > 1


def test_a_state_has_the_traits_and_markers_that_the_record_has():
    inherited = {"markers": 3, "traits": [{"name": "red", "least": 1, "most": 2}]}
    sim = skerry.Simulation(SMALL | {"islands": 1, "kinds": {"prey": inherited}})
    sim.run(2)
    state = sim.world().state("prey")
    sim.run(1)
    traits = sim.table("population_traits", 2, kinds="prey").set_index("id").value
    assert np.array_equal(state["traits.red"], traits[state["id"]]) and traits.nunique() > 1
    assert [(state["markers"] >> m & 1).sum() for m in range(3)] == list(sim.table("alleles", 2).ones)
