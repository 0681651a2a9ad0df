"""A caller's weights in a simulation's worlds."""

import json
import os
import re
import signal
import sys
import threading
import time

import numpy as np
import program
import pytest
import scripts
import skerry
from program import ROOT, emulated_library
from worlds import BRAINS, world

GRAZER = json.loads((ROOT / "examples/grazer.json").read_text()) | {"seed": 2, "generation_ticks": 50}
FOODS = world(layers=[3, 2], population=15, team=2, fitness={"meals.food": 1, "meals.b": 3})
SPAWNING = world(layers=[3, 2])
SPAWNING["kinds"][1] |= {"breeding": "spawn", "max_count": 20, "spawn_interval": 5}
POLES = {"task": "double_pole", "seed": 1, "kinds": [{"name": "a", "population": 10, "layers": [3, 1]}]}


@pytest.mark.parametrize(
    "config",
    [
        BRAINS["layers"],
        BRAINS["composite"] | {"episodes": 3, "hall_of_fame": 2, "hall_interval": 1},
        FOODS,
        SPAWNING,
        POLES,
    ],
)
def test_the_members_own_weights_get_the_next_generations_rows_and_nothing_changes(config):
    with skerry.Simulation(config, islands=2) as sim, skerry.Simulation(config, islands=2) as untouched:
        sim.run(2)
        weights = sim.weights("a", island=1)
        rows = sim.evaluate("a", weights, island=1)
        assert not rows.equals(sim.evaluate("a", -weights, island=1))
        assert len(sim.evaluate("a", weights[0])) == 1 and len(sim.evaluate("a", [*weights] * 3)) == 3 * len(
            weights
        )
        sim.run(2)
        untouched.run(4)
        assert sim.digest == untouched.digest
        assert np.array_equal(rows, sim.table("population", 2, 1, "a")[list(rows)])


def test_each_row_is_its_own_brains_and_a_seed_draws_other_worlds():
    """The second brain heads for the nearest grass, the third flees it, and the first stands still."""
    seeker = np.zeros((1, 12), np.float32)
    seeker[0, [0, 7]] = 5
    with skerry.Simulation(GRAZER, settings={"kinds.grazer.layers": [2]}) as sim:
        brains = np.concatenate([0 * seeker, seeker, -seeker])
        rows, others = sim.evaluate("grazer", brains), sim.evaluate("grazer", brains, seed=9)
    assert rows["distance"][0] == 0 and rows["meals"][1] > 3 + rows["meals"][2]
    assert (rows["fitness"] == rows["meals"]).all() and not rows.equals(others)


def test_the_pycma_example_teaches_a_grazer_to_eat():
    said = program.skerry(
        "-B", ROOT / "examples/with_pycma.py", program=sys.executable, env=scripts.PATH
    ).stdout
    before, after = map(float, re.findall(r"\d+\.\d", said))
    assert before < 2 and after > 20


def test_ctrl_c_cuts_a_long_evaluation_short_and_the_next_is_whole():
    with skerry.Simulation(GRAZER, settings={"energy_drain_per_tick": 0}, threads=1) as sim:
        rows = sim.evaluate("grazer", weights := sim.weights("grazer"))
        settings = {"energy_drain_per_tick": 0, "generation_ticks": 10**7}
        with skerry.Simulation(GRAZER, settings=settings, threads=1) as endless:
            threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT]).start()
            began = time.monotonic()
            with pytest.raises(KeyboardInterrupt):
                endless.evaluate("grazer", weights)
            assert time.monotonic() - began < 5
        assert rows.equals(sim.evaluate("grazer", weights))


SCRIPT = f"""
import numpy as np
for config, kind in ({GRAZER!r}, "grazer"), ({FOODS!r}, "a"):
    with skerry.Simulation(config, islands=2, backend=BACKEND) as sim:
        sim.run(1)
        rows = sim.evaluate(kind, np.sin(np.arange(7 * sim.weights(kind).shape[1])).reshape(7, -1), island=1)
        sim.run(1)
        if sim.rank == sim.ranks - 1:
            print(rows.to_numpy().tolist(), sim.digest)
"""


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    return scripts.run(tmp_path_factory.mktemp("plain"), SCRIPT.replace("BACKEND", "'reference'")).stdout


def test_two_ranks_share_the_worlds_and_get_the_plain_backends_rows(plain, tmp_path):
    assert scripts.run(tmp_path, SCRIPT.replace("BACKEND", "'cpu'"), ranks=2).stdout == plain != ""


def test_so_does_a_gpu(request, tmp_path):
    card = emulated_library()
    assert scripts.run(
        tmp_path, SCRIPT.replace("BACKEND", "'cuda'"), env=card
    ).stdout == request.getfixturevalue("plain")


@pytest.mark.parametrize(
    ("config", "kind", "weights", "cause"),
    [
        (GRAZER, "grazer", np.zeros((3, 5)), "needs from 1 to .* rows of 34"),
        (GRAZER, "grazer", np.zeros((0, 34)), "are 0 rows"),
        (GRAZER, "grazer", np.zeros((2, 2, 34)), "a row for each brain"),
        (GRAZER, "grazer", [[0] * 34, [0]], "all of one length"),
        (GRAZER, "grazer", [[0] * 34, [0, np.nan] * 17], "weight 1 of row 1 is nan"),
        (GRAZER, "grazer", np.zeros((20000, 34)), "more than 65536 worlds"),
        (GRAZER, "grass", [0], "neither layers nor dimensions"),
        (GRAZER, "wolf", [0], "no kind called wolf"),
        (world(layers=[2], breeding="replace"), "a", [0], "no episode of its own"),
    ],
)
def test_a_mistake_is_refused_with_its_cause(config, kind, weights, cause):
    with skerry.Simulation(config) as sim, pytest.raises(skerry.InputError, match=cause):
        sim.evaluate(kind, weights)
