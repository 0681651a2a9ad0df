"""The PettingZoo environment, under PettingZoo's own checks and SuperSuit's wrappers."""

import json

import numpy as np
import program
import pytest
import skerry
import supersuit
import worlds
from matplotlib.colors import to_rgb
from pettingzoo.test import parallel_api_test, parallel_seed_test
from program import SMALL
from skerry.environment import Environment
from skerry.record.scenario import PLANTS

HALF_EMPTY = worlds.world(breeding="spawn", max_count=12, motion="steer")


def make(config, kinds="a", **options):
    return Environment(skerry.Simulation(config).world(), kinds, **options)


def play_out(env, action=(1, 1)):
    env.reset(seed=0)
    while env.agents:
        last = env.step(dict.fromkeys(env.agents, np.float32(action)))
    return last


@pytest.mark.parametrize("config", [worlds.world(), HALF_EMPTY])
def test_pettingzoos_own_checks(config):
    parallel_api_test(make(config, ["a", "b"]), 100)
    parallel_seed_test(lambda: make(config))
    env = make(config)
    assert not np.array_equal(*(env.reset(seed)[0]["a_0"] for seed in (1, 2)))
    with pytest.raises(skerry.InputError, match="the action of a_0 is None"):
        env.step({})


def test_extinction_terminates_and_only_the_last_tick_truncates():
    crowded = SMALL | {"prey_count": 2, "predator_count": 30, "grid_width": 100, "grid_height": 100}
    crowded["stop_on_extinction"] = True
    env = make(crowded, "predator")
    _, _, terminated, truncated, _ = play_out(env)
    assert list(terminated.values()) == [True] * 30 and not any(truncated.values())
    ticks = env.world.tick
    _, _, terminated, truncated, _ = play_out(make(crowded | {"generation_ticks": ticks}, "predator"))
    assert all(terminated.values()) and not any(truncated.values())
    going_on = crowded | {"generation_ticks": ticks + 1, "stop_on_extinction": False}
    _, _, terminated, truncated, _ = play_out(make(going_on, "predator"))
    assert list(truncated.values()) == [True] * 30 and not any(terminated.values())


def test_every_bit_of_a_seed_counts_and_it_seeds_np_random():
    env = make(worlds.world())
    found = [(env.reset(seed)[0], env.np_random.random()) for seed in (5, np.uint64(5), np.int8(5))]
    np.testing.assert_equal(found[1:], found[:1] * 2)
    large = 5, 2**31 + 5, 2**32 + 5, 2**64 + 5
    assert len({env.reset(seed)[0]["a_0"].tobytes() for seed in large * 2}) == len(large)
    with pytest.raises(skerry.InputError, match="seed is -1"):
        env.reset(-1)
    with pytest.raises(skerry.InputError, match="seed is 5.5"):
        env.reset(5.5)


def test_the_bounds_of_senses_hold_in_random_worlds_and_are_finite():
    tool = program.BUILD / "tests/random-parts"
    for seed in range(40):
        sim = skerry.Simulation(json.loads(program.skerry(seed, program=tool).stdout), threads=1)
        world, random = sim.world(), np.random.default_rng(seed)
        controls = [world.control(kind) for kind in json.loads(sim.attributes["labels"])]
        for _ in range(20):
            for own in controls:
                assert np.isfinite([own.least_inputs, own.most_inputs]).all()
                assert (own.least_inputs - 1e-5 <= own.inputs).all(), seed
                assert (own.inputs <= own.most_inputs + 1e-5).all(), seed
                own.outputs[:] = random.uniform(own.least, own.most, own.outputs.shape)
            world.step()


def test_spaces_have_each_senses_own_bounds():
    eye = {"sense": "eye", "kind": "food", "cells": 1}
    senses = [{"sense": "energy"}, {"sense": "gain"}, eye, eye | {"binary": True}]
    space = make(worlds.world(senses=senses)).observation_space("a_0")
    assert (list(space.low), list(space.high)) == ([0, -1, 0, 0], [1, 1, 1024, 1])


def test_the_state_has_every_slot_and_a_picture_shows_them():
    env = make(HALF_EMPTY, render_mode="rgb_array")
    play_out(env)
    rows, food = env.state().reshape(-1, 7), env.world.state("food")
    assert env.state_space.contains(env.state()) and len(rows) == 12 + 9 + 30 and not rows[6:12].any()
    assert np.allclose(rows[21:, 1], food["x"] * food["alive"])
    picture = env.render()
    assert picture.shape == (428, 640, 3) and picture.dtype == np.uint8
    places = (np.column_stack([food["y"], food["x"]])[food["alive"] == 1] * 640 / 150).astype(int)
    green = 255 * (0.6 * np.array(to_rgb(PLANTS[0])) + 0.4)
    assert np.allclose(np.median(picture[tuple(places.T)], axis=0), green, atol=2)
    assert make(HALF_EMPTY).render() is None


@pytest.mark.parametrize("wrap", [lambda env: supersuit.frame_skip_v0(env, 4), supersuit.normalize_obs_v0])
def test_supersuits_wrappers_take_it(wrap):
    env = wrap(make(worlds.world()))
    observations = play_out(env)[0]
    assert observations and all(
        env.observation_space(agent).contains(seen) for agent, seen in observations.items()
    )


def test_it_is_vectorised_with_empty_slots_through_several_episodes():
    one = supersuit.pettingzoo_env_to_vec_env_v1(supersuit.black_death_v3(make(HALF_EMPTY)))
    both = supersuit.concat_vec_envs_v1(one, 2, base_class="gymnasium")
    observations, _ = both.reset(seed=1)
    assert len(observations) == 12 and not np.array_equal(observations[:6], observations[6:])
    ends = sum(both.step(np.ones((12, 2), np.float32))[2].all() for _ in range(90))
    assert ends == 2
