"""/ticks.heading is the way that a creature faces, whatever else its world has."""

import numpy as np
import pytest
from program import run, table, where, write_config

SEES = [{"sense": "nearest", "kind": "moss"}]
EYE = [{"sense": "eye", "kind": "moss", "cells": 3}]


def ticks_of(folder, vole, *others):
    """The voles' moves as complex numbers (ticks - 1, voles), and their headings (ticks, voles)."""
    vole = {"name": "vole", "count": 30, "speed": 4, "senses": SEES, "motion": "direct"} | vole
    world = {"seed": 3, "max_generations": 1, "generation_ticks": 40, "grid_width": 200, "grid_height": 200}
    world |= {"tick_log_enabled": True, "tick_log_interval": 1, "vision_range": 25, "sensors": "vector"}
    kinds = [{"name": "moss", "count": 12}, vole, *others]
    rows = where(table(run(folder, world | {"kinds": kinds}), "ticks"), kind=1)
    x, y, heading = (rows[column].reshape(40, 30) for column in ("x", "y", "heading"))
    moves = (np.diff(x, axis=0) + 100) % 200 - 100 + 1j * ((np.diff(y, axis=0) + 100) % 200 - 100)
    return moves, heading


@pytest.fixture
def wary(tmp_path):
    """Founders with no bias, which so stand exactly still whenever they see no moss."""

    def make(inputs):
        nodes = [{"id": i, "type": "input"} for i in range(inputs)] + [{"id": inputs, "type": "bias"}]
        nodes += [{"id": inputs + n, "type": "output"} for n in (1, 2)]
        links = [
            {"in": i, "out": inputs + 1 + i % 2, "weight": -3 - i, "enabled": True} for i in range(inputs)
        ]
        return {"founders": str(write_config(tmp_path / "wary.json", {"nodes": nodes, "connections": links}))}

    return make


def test_it_is_the_way_of_the_move_and_no_unrelated_setting_changes_it(tmp_path, wary):
    moves, heading = ticks_of(tmp_path / "plain", wary(3))
    still = moves == 0
    assert 0.1 < still.mean() < 0.99 and np.isnan(heading[1:][still]).all()
    assert np.abs(np.exp(1j * heading[1:][~still]) - moves[~still] / abs(moves[~still])).max() < 1e-3
    steerer = {"name": "owl", "count": 2, "speed": 1, "senses": SEES, "motion": "steer"}
    for n, (more, others) in enumerate(
        [({"move_cost": 0.01}, []), ({"max_energy": 500}, []), ({}, [steerer])]
    ):
        np.testing.assert_array_equal(ticks_of(tmp_path / f"{n}", wary(3) | more, *others)[1], heading)


def test_one_whose_eye_needs_it_keeps_it_while_it_stands_still(tmp_path, wary):
    moves, heading = ticks_of(tmp_path / "run", wary(3) | {"senses": EYE})
    still = moves == 0
    assert 0.1 < still.mean() < 0.999 and (heading[1:][still] == heading[:-1][still]).all()
    assert np.abs(np.exp(1j * heading[1:][~still]) - moves[~still] / abs(moves[~still])).max() < 1e-3
