"""A map of elites and novelty's archive, as Python lists and draws them."""

import numpy as np
import pytest
import skerry
from skerry import figures

MAP = {
    "breeding": "map_elites",
    "descriptors": [
        {"measure": "a", "least": -3, "most": 3, "cells": 6},
        {"measure": "b", "least": -2, "most": 2, "cells": 4},
    ],
}


def evolve(own):
    def task(brains):
        a, b, c = brains.weights.T
        return {"fitness": c, "a": a, "b": b}

    kind = {"name": "point", "dimensions": 3, "population": 20} | own
    sim = skerry.Simulation({"kinds": [kind]}, seed=1, islands=2, task=task)
    sim.run(12, progress=False)
    return sim


def test_a_map_shows_the_fittest_of_each_cell_on_any_island():
    sim = evolve(MAP)
    members, elites = sim.table("population"), sim.elites("point")
    cells = [(members.b + 2).clip(0, 3).astype(int), (members.a + 3).clip(0, 5).astype(int)]
    best = members.groupby(cells).fitness.max()
    assert sorted(elites.fitness) == sorted(best)
    assert len(elites) > len(sim.elites("point", 0)) >= len(sim.elites("point", 0, island=1))
    assert set(sim.elites("point", island=1).island) == {1}
    main, cover, _ = figures.niches(sim).axes
    drawn = main.collections[0].get_array().reshape(4, 6)
    assert drawn.count() == len(best) and all(drawn[cell] == value for cell, value in best.items())
    assert (main.get_xlabel(), main.get_ylabel()) == ("a", "b")
    assert cover.lines[0].get_ydata()[-1] == pytest.approx(100 * len(best) / 24)


def test_an_archive_keeps_its_latest_and_shows_all_that_entered():
    sim = evolve({"fitness": "novelty", "descriptors": ["a", "b"], "novelty_archive": 5})
    assert len(sim.elites("point")) == 2 * 5 and sim.elites("point").generation.min() > 5
    assert np.array_equal(figures.niches(sim).axes[0].collections[0].get_offsets(), sim.niches[["a", "b"]])


def test_a_run_with_no_descriptors_says_so(finished):
    with pytest.raises(skerry.RecordError, match="needs descriptors"):
        skerry.open_run(finished).elites("prey")
