# ctest-label: sanitize
"""The optimisers that keep state, in whole runs of a world."""

import json

import numpy as np
import pandas as pd
import pytest
from program import digest, digests, run, skerry, table, where, write_config

PLACE = [{"measure": f"end_{axis}", "least": 0, "most": 120, "cells": 6} for axis in "xy"]
METHODS = {
    "cma_es": {"breeding": "cma_es", "layers": [3, 2], "start_point": 0},
    "diagonal": {"breeding": "cma_es", "layers": [3, 2], "covariance": "diagonal", "patience": 2},
    "pgpe": {"breeding": "pgpe", "layers": [3, 2], "traits": {"name": "colour"}},
    "map_elites": {"breeding": "map_elites", "descriptors": PLACE, "add_node_rate": 0.3},
    "novelty": {"fitness": "novelty", "descriptors": ["end_x", "end_y"], "novelty_archive": 12},
}
METHODS |= {
    "map of layers": {"breeding": "map_elites", "descriptors": PLACE, "layers": [3, 2]},
    "novelty of layers": METHODS["novelty"] | {"layers": [3, 2]},
}


def world(own, **top):
    snail = {
        "name": "snail",
        "count": 3,
        "population": 9,
        "speed": 3,
        "senses": {"sense": "nearest", "kind": "leaf"},
        "diet": {"kind": "leaf", "reach": 8, "energy": 5},
        "measures": [{"name": f"end_{axis}", "of": axis, "take": "last"} for axis in "xy"],
    }
    return {
        "seed": 3,
        "islands": 3,
        "grid_width": 120,
        "grid_height": 120,
        "generation_ticks": 20,
        "max_generations": 10,
        "archive_interval": 4,
        "migration": {"interval": 2},
        "kinds": [snail | own, {"name": "leaf", "count": 12, "respawn_rate": 0.1}],
    } | top


@pytest.mark.parametrize("method", METHODS)
def test_it_resumes_on_other_ranks_and_replays_with_its_migrants(tmp_path, method):
    whole = run(tmp_path / "whole", world(METHODS[method]), "--threads", 2)
    broken = run(tmp_path / "broken", world(METHODS[method]), "-g", 5, "--backend", "reference")
    skerry("--resume", broken, "-g", 10, ranks=2)
    assert digests(broken) == digests(whole)
    assert len(table(whole, "migrations")["id"]) == 3 * 2 * 5
    skerry("replay", whole, "-g", 7, "--island", 1)  # which checks the hash of what the optimiser keeps
    text = skerry("describe", "methods", whole).stdout
    assert {"map": "MAP-Elites", "nov": "Novelty is", "pgp": "PGPE"}.get(method[:3], "CMA-ES") in text
    assert "A migrant" in text


def test_islands_and_generations_may_differ_in_their_optimiser(tmp_path):
    mixed = world(
        {"layers": [2]},
        overrides=[{"islands": 1, "set": {"kinds.snail.breeding": "pgpe"}}],
        schedule=[{"setting": "kinds.snail.breeding", "generations": [3, 6], "values": ["cma_es", "neat"]}],
    )
    broken = run(tmp_path / "broken", mixed, "-g", 3)
    for generations in 4, 6, 10:
        skerry("--resume", broken, "-g", generations)
    assert digest(broken) == digest(run(tmp_path / "whole", mixed))


@pytest.mark.parametrize("method", ["map_elites", "map of layers"])
def test_the_niches_are_the_best_of_each_cell(tmp_path, method):
    folder = run(tmp_path / "run", world(METHODS[method]))
    members, niches = (pd.DataFrame(table(folder, name)) for name in ("population", "niches"))
    members["niche"] = (members.end_x // 20 * 6 + members.end_y // 20).astype(int)
    best = members.loc[members.groupby(["island", "niche"]).fitness.idxmax()]
    elites = niches.drop_duplicates(["island", "niche"], keep="last").sort_values(["island", "niche"])
    columns = ["island", "niche", "id", "generation", "fitness", "end_x", "end_y"]
    assert len(niches) > len(elites) > 60 and np.array_equal(best[columns], elites[columns])
    children = members[members.birth.isin([1, 2])]
    assert (
        children.parent_a.isin(niches.id).all()
        and np.isin(table(folder, "migrations")["source_id"], niches.id).all()
    )


@pytest.mark.parametrize("method", [name for name, own in METHODS.items() if "descriptors" in own])
def test_a_migrant_that_took_a_niche_replays_and_exports_from_a_thinned_record(tmp_path, method):
    folder = run(tmp_path / "run", world(METHODS[method], log_interval=100))
    niches = pd.DataFrame(table(folder, "niches"))
    arrivals = niches[niches.id.isin(table(folder, "migrations")["id"]) & (niches.generation % 4 > 0)]
    one = next(arrivals.nlargest(1, "episode").itertuples())
    at = "-g", one.generation, "--island", one.island, "--episode", one.episode
    skerry("replay", folder, *at, "--output", tmp_path / "replay")
    path = where(table(tmp_path / "replay", "ticks"), id=one.id)
    assert (path["x"][-1], path["y"][-1]) == pytest.approx((one.end_x, one.end_y), abs=1e-3)
    at = "-g", one.generation, "--islands", one.island
    skerry("export", folder, "--format", "genomes", "--population", *at, "--output", tmp_path / "all")
    genomes = json.loads((tmp_path / "all/genomes.json").read_text())
    assert [genome["fitness"] for genome in genomes if genome["id"] == one.id] == [one.fitness]


def test_novelty_is_what_the_record_gives_by_its_definition(tmp_path):
    own = METHODS["novelty"] | {"fitness": {"novelty": 2, "meals": 1}, "novelty_neighbours": 4}
    folder = run(tmp_path / "run", world(own))
    members, niches = (pd.DataFrame(table(folder, name)) for name in ("population", "niches"))
    assert niches.niche.max() == 11 and members[members.birth == 3].id.isin(niches.id).all()
    for (generation, island), rows in members.groupby(["generation", "island"]):
        earlier = niches[(niches.generation < generation) & (niches.island == island)]
        known = pd.concat([rows, earlier.drop_duplicates("niche", keep="last")])[
            ["end_x", "end_y"]
        ].to_numpy()
        apart = np.sort(np.linalg.norm(known[: len(rows), None] - known, axis=2))
        assert np.allclose(rows.fitness, 2 * apart[:, 1:5].mean(axis=1) + rows.meals, rtol=1e-5)


@pytest.mark.parametrize(
    ("own", "message"),
    [
        ({"breeding": "cma_es"}, "needs a brain of fixed shape"),
        (METHODS["cma_es"] | {"population": 3}, "cma_es needs at least 4"),
        (METHODS["cma_es"] | {"start_point": [1, 2]}, "lists 2 numbers, but there are 20 weights"),
        (METHODS["cma_es"] | {"start_point": "origin"}, "start_point must list numbers"),
        (METHODS["cma_es"] | {"layers": [900, 2], "covariance": "full"}, "at most 4096 weights, not 5402"),
        (METHODS["pgpe"] | {"mutation_rate": 1}, "mutation_rate goes only with the breedings neat, roulette"),
        (METHODS["pgpe"] | {"patience": 1}, "patience goes only with the breeding cma_es"),
        ({"step_size": 1}, "step_size goes only with the breedings cma_es and pgpe"),
        ({"breeding": "map_elites"}, "descriptors is missing"),
        ({"descriptors": PLACE}, "descriptors goes only with the breeding map_elites, or a fitness"),
        (METHODS["map_elites"] | {"descriptors": "end_x"}, "must give the range of end_x"),
        (METHODS["map_elites"] | {"descriptors": PLACE[:1] * 9}, "lists more than 8"),
        (METHODS["map_elites"] | {"descriptors": [PLACE[0] | {"cells": 3000}] * 2}, "make 9000000 cells"),
        (METHODS["map_elites"] | {"fitness": "novelty"}, "cannot go with the breeding map_elites"),
        (METHODS["novelty"] | {"descriptors": "endx"}, "has only these: meals, age"),
        ({"novelty_neighbours": 3}, "goes only with a fitness that has novelty"),
    ],
)
def test_what_has_no_meaning_is_refused(tmp_path, own, message):
    assert message in skerry("check", write_config(tmp_path / "c.json", world(own)), status=2).stderr


def test_a_stored_config_has_the_optimisers_settings_and_a_resume_may_not_change_them(tmp_path):
    folder = run(tmp_path / "run", world(METHODS["cma_es"]), "-g", 1)
    snail = json.loads((folder / "config.json").read_text())["kinds"][0]
    assert (snail["covariance"], snail["start_point"]) == ("full", [0]) and "mutation_rate" not in snail
    assert "step_size" in skerry("--resume", folder, "--set", "kinds.snail.step_size=2", status=2).stderr
