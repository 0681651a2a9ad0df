"""Markers, drift and migration against population genetics."""

import itertools

import numpy as np
import pandas as pd
import program
import pytest
import skerry
from program import SMALL, digest, digests
from skerry.analysis.genetics import fst


def test_fst_counts_the_pairs_that_differ():
    islands = [[[0, 0, 1], [1, 1, 1]], [[1, 1, 1, 1], [0, 1, 0, 0]], [[0, 1], [0, 0]]]  # by island and marker
    rows = [(0, "a", m, sum(alleles), len(alleles)) for own in islands for m, alleles in enumerate(own)]
    found = fst(pd.DataFrame(rows, columns=["generation", "kind", "marker", "ones", "count"]))
    within = [
        np.mean([a != b for a, b in itertools.combinations(own[m], 2)]) for own in islands for m in (0, 1)
    ]
    between = [
        np.mean([a != b for a in one[m] for b in other[m]])
        for one, other in itertools.combinations(islands, 2)
        for m in (0, 1)
    ]
    assert found.to_numpy().tolist() == [[0, "a", pytest.approx(1 - np.mean(within) / np.mean(between))]]


@pytest.mark.parametrize(("rate", "theory"), [(0.004, 0.610), (0.02, 0.258), (0.1, 0.057)])
def test_fst_is_wrights(rate, theory):
    sim = skerry.Simulation("wright", seed=1, settings={"migration.rate": rate}, threads=1)
    sim.run(3000)
    assert sim.fst(slice(500, None)).fst.mean() == pytest.approx(theory, rel=0.1)
    assert len(sim.migrations) / 3000 / 200 == pytest.approx(rate, rel=0.1)


def test_markers_change_nothing_else_and_survive_ranks_breaks_and_replays(tmp_path):
    world = SMALL | {"islands": 3, "migration": {"rate": 0.2, "delay": 1}, "archive_interval": 4}
    world |= {"kinds": {"prey": {"breeding": "replace"}}, "energy_drain_per_tick": 1}
    marked = world | {"markers": 40, "marker_mutation_rate": 0.05}
    whole, bare = program.run(tmp_path / "whole", marked), program.run(tmp_path / "bare", world)
    broken = program.run(tmp_path / "broken", marked, "-g", 5, ranks=2)
    program.skerry("run", "--resume", broken, "-g", 12)
    assert digest(whole) == digest(bare) and digests(broken) == digests(whole)
    branch = skerry.Simulation(start_from=f"{whole}@7")
    branch.run()
    pd.testing.assert_frame_equal(branch.alleles, skerry.open_run(whole).table("alleles", range(7, 12)))
    assert list(branch.fst()) == ["generation", "kind", "fst"] and len(branch.fst().dropna()) == 10
    assert branch.ancestry(branch.champion("predator").graph["id"])["birth"].iloc[-1] == "founder"
    with pytest.raises(skerry.RecordError, match="needs the setting markers"):
        skerry.open_run(bare).fst()
