"""A record that keeps only ancestors, against a plain pruning of the full record of the same run."""

import copy
import shutil

import h5py
import numpy as np
import pandas as pd
import program
import pytest
import skerry
from skerry import figures

pytestmark = pytest.mark.filterwarnings("error:the ancestry")

END = 40
SEES = {"speed": 3, "senses": {"sense": "nearest", "kind": "cress"}}
EATS = {"diet": {"kind": "cress", "reach": 12, "energy": 30}}
POND = {
    "seed": 11, "islands": 3, "max_generations": END, "generation_ticks": 12, "grid_width": 120,
    "grid_height": 90, "migration": {"interval": 2, "count": 1, "delay": 3},
    "measures": [{"name": "end_x", "of": "x", "take": "last"}],
    "kinds": [
        {"name": "cress", "count": 30, "respawn_rate": 0.3},
        {"name": "newt", "count": 6, "breeding": "spawn", "max_count": 14, "spawn_interval": 5, "max_age": 28,
         "spawn_cost": 0, "child_energy": "initial", **SEES, **EATS},
        {"name": "snail", "count": 7, "breeding": "replace", "after_extinction": "elites",
         "initial_energy": 20, "energy_drain_per_tick": 4, "max_age": 17, **SEES, **EATS},
        {"name": "midge", "count": 9, **SEES, **EATS},
    ],
}  # fmt: skip
KINDS = ["newt", "snail", "midge"]
KEEP = {"log_lives": "ancestors"}


def pruned_plainly(folder, end=END):
    """By id, the last rows of generation end - 1's members, of migrants under way, and of their lines."""
    last = {}
    for row in pd.DataFrame(program.table(folder, "births")).to_dict("records"):
        if row["generation"] < end:
            last[row["id"]] = row | {"born": row["generation"], "generation": -1}
    for row in pd.DataFrame(program.table(folder, "population")).to_dict("records"):
        if row["generation"] < end:
            last[row["id"]] = row
    arrivals = program.table(folder, "migrations")
    under_way = (arrivals["generation"] >= end - 1) & (arrivals["generation"] - 3 < end)
    living = [id for id, row in last.items() if row["generation"] in (-1, end - 1)]
    lines = []
    for ids in living, [*living, *arrivals["source_id"][under_way].tolist()]:
        lines.append({})
        for id in ids:
            while id >= 0:
                lines[-1][id], id = last[id], last[id]["parent_a"]
    return lines


def kept(folder):
    return pd.DataFrame(program.table(folder, "ancestors"))


def assert_same_lineages(run, full):
    for kind in KINDS:
        assert run.newick(kind) == full.newick(kind)
        pd.testing.assert_frame_equal(run.common_ancestors(kind, -1), full.common_ancestors(kind, -1))
        rows = run.genealogy(kind)
        assert rows.to_csv() == full.genealogy(kind).to_csv()
    for id in full.genealogy("newt")["id"].iloc[-1], rows["id"].iloc[-1]:
        ours, theirs = (each.ancestry(id, both_parents=False) for each in (run, full))
        pd.testing.assert_frame_equal(ours, theirs, check_dtype=False, check_categorical=False)
    assert run.phylogeny(id, False).to_csv() == full.phylogeny(id, False).to_csv()


@pytest.fixture(scope="module")
def full(tmp_path_factory):
    return program.run(tmp_path_factory.mktemp("full") / "run", POND)


@pytest.fixture(scope="module")
def pruned(tmp_path_factory):
    return program.run(tmp_path_factory.mktemp("pruned") / "run", POND | KEEP)


@pytest.fixture(scope="module")
def halfway(tmp_path_factory):
    """It is pruned in every generation, and on two ranks."""
    folder = tmp_path_factory.mktemp("halfway") / "run"
    return program.run(folder, POND | KEEP | {"checkpoint_interval": 1}, "-g", 19, ranks=2)


def test_it_holds_the_lines_of_the_living_and_of_migrants_and_nobody_else(full, halfway):
    of_the_living, wanted = pruned_plainly(full, 19)
    rows = kept(halfway)
    assert len(of_the_living) < len(wanted) < len(program.table(full, "births")["id"]) / 2
    assert list(rows["id"]) == sorted(wanted, key=lambda id: (id % 3, id))
    assert (rows["generation"] == 18).all() and (rows["birth"] == 3).sum() > 5 and not rows["pinned"].any()
    rows = rows.assign(generation=rows["last_generation"], island=rows["last_island"])
    for row in rows.to_dict("records"):
        np.testing.assert_equal({column: row[column] for column in wanted[row["id"]]}, wanted[row["id"]])


def test_the_rest_of_the_record_and_the_lineages_are_the_full_ones(full, pruned):
    ours, theirs = program.digests(pruned), program.digests(full)
    differing = {name for name in ours | theirs if ours.get(name) != theirs.get(name)}
    assert differing == {"population", "births", "ancestors"} and skerry.open_run(pruned).population.empty
    assert_same_lineages(skerry.open_run(pruned), skerry.open_run(full))
    assert len(figures.tree(skerry.open_run(pruned)).axes) >= len(KINDS)


def test_what_needs_the_extinct_is_refused(full, pruned):
    run, lives = skerry.open_run(pruned), program.table(full, "population")
    gone = np.setdiff1d(lives["id"], run.ancestors["id"])[0]
    crossed = run.table("ancestors", birth="crossover")["id"].max()
    for ask, cause in [
        (lambda: run.newick("newt", 20), "members of generation 20"),
        (lambda: figures.muller(run), "members of generation 0"),
        (lambda: figures.ancestor(run), "members of generation 0"),
        (lambda: run.ancestry(gone), "not among them"),
        (lambda: run.ancestry(crossed), "both_parents=False"),
        (run.phylogeny, "give an id"),
    ]:
        with pytest.raises(skerry.RecordError, match=f"log_lives ancestors.*{cause}"):
            ask()
    refusal = program.skerry("--resume", pruned, "--set", "log_lives=all", status=2)
    assert "cannot change log_lives" in refusal.stderr


def test_resumes_and_branches_keep_the_same_ancestors(tmp_path, pruned, halfway):
    resumed = shutil.copytree(halfway, tmp_path / "resumed")
    with skerry.Simulation(output=resumed, resume=True, settings={"checkpoint_interval": 0}) as sim:
        sim.run(8)  # the finished record is now a part, with outdated ancestors
        assert set(sim.ancestors["generation"]) == {26} == set(kept(resumed)["generation"])
        killed = shutil.copytree(resumed, tmp_path / "killed")
        sim.run(END - 27)
    with h5py.File(killed / "checkpoint.h5", "r+") as checkpoint:
        checkpoint["ancestors/parent_a"][3] += 1
    assert "/ancestors fails its checksum" in program.skerry("--resume", killed, "-g", END).stderr
    program.skerry(
        "--from", halfway, "-g", END, "--output", tmp_path / "branch", "--set", "checkpoint_interval=0"
    )
    for folder in resumed, killed, tmp_path / "branch":
        assert kept(folder).equals(kept(pruned)) and not (folder / "parts").exists()
    assert program.digests(resumed) == program.digests(killed) == program.digests(pruned)


def test_lost_generations_are_played_again_without_their_lives(tmp_path, pruned, halfway):
    folder = shutil.copytree(halfway, tmp_path / "run")
    (folder / "run.h5").unlink()
    program.skerry("--resume", folder, "-g", END, "--set", "checkpoint_interval=0")
    assert program.digests(folder) == program.digests(pruned)


def test_a_branch_may_keep_its_lives_in_the_other_way(tmp_path, full, halfway):
    usual = "-g", END, "--set", "checkpoint_interval=0", "--set"
    program.skerry("--from", f"{full}@19", "--output", tmp_path / "fewer", *usual, "log_lives=ancestors")
    program.skerry("--from", halfway, "--output", tmp_path / "more", *usual, "log_lives=all")
    for name in "fewer", "more":
        assert_same_lineages(skerry.open_run(tmp_path / name), skerry.open_run(full))


def test_a_branch_from_an_earlier_generation_says_that_its_lines_stop_short(tmp_path, full, pruned):
    started = program.skerry("--from", f"{pruned}@{END - 1}", "--output", tmp_path / "branch")
    assert f"lineages will start at generation {END - 1}" in started.stderr
    for kind in "newt", "midge":
        with pytest.warns(UserWarning, match="ancestors of a later generation"):
            ours = skerry.open_run(tmp_path / "branch").genealogy(kind)
        assert set(ours.query("member == 1")["id"]) == set(
            skerry.open_run(full).genealogy(kind).query("member == 1")["id"]
        )


def test_a_branch_may_declare_other_measures(tmp_path, pruned, halfway):
    measures = [{"name": name, "of": name[-1], "take": "last"} for name in ("end_y", "end_x")]
    with skerry.Simulation(
        start_from=halfway, settings={"measures": measures, "max_generations": END}
    ) as sim:
        sim.run()
        rows = sim.ancestors
    assert rows.drop(columns="end_y").equals(skerry.open_run(pruned).ancestors)
    assert (rows["end_y"].isna() == (rows["last_generation"] < 19)).all()


def test_a_copy_of_a_simulation_in_memory_has_them_whatever_the_log_interval(pruned):
    with skerry.Simulation(POND | KEEP | {"log_interval": 7}) as sim:
        sim.run(23)
        with copy.deepcopy(sim) as twin:
            twin.run()
            assert twin.ancestors.equals(skerry.open_run(pruned).ancestors)
            assert twin.newick("snail") == skerry.open_run(pruned).newick("snail")


def test_the_elites_of_a_map_stay_until_they_have_bred():
    mapped = {
        "breeding": "map_elites",
        "descriptors": [{"measure": "end_x", "least": 0, "most": 120, "cells": 30}],
    }
    world = POND | {"kinds": [POND["kinds"][0], POND["kinds"][3] | mapped]}
    with skerry.Simulation(world) as whole, skerry.Simulation(world | KEEP) as sim:
        whole.run()
        for _ in range(END // 2):
            sim.run(2)
        assert sim.newick("midge") == whole.newick("midge")


def test_the_estimate_knows_the_setting(tmp_path, pruned):
    config = program.write_config(tmp_path / "long.json", POND | {"max_generations": 10**9})
    assert "log_lives set to ancestors" in program.skerry("check", config).stderr
    assert (
        "set log_lives to ancestors" in program.skerry(config, "--output", tmp_path / "run", status=2).stderr
    )
    said = program.skerry("check", pruned / "config.json").stderr.split(
        "the ancestors of the living are about "
    )[1]
    size, unit = said.split()[:2]
    assert unit == "kB" and 0.5 < float(size) * 1000 / kept(pruned).memory_usage(index=False).sum() < 3
