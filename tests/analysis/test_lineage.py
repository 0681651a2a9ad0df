"""Ancestry in worlds that persist, and in runs that branch."""

import shutil

import h5py
import pandas as pd
import program
import pytest
import skerry
from phylotrackpy.systematics import Systematics
from program import SMALL

LASTING = SMALL | {"birth_interval": 0, "generation_ticks": 15, "islands": 2, "attack_range": 4}
LASTING["kinds"] = {"prey": {"breeding": "spawn", "max_count": 60, "spawn_interval": 20, "max_age": 70}}
LASTING["kinds"]["prey"] |= {"spawn_cost": 0, "child_energy": "initial"}


@pytest.fixture(scope="module")
def lasting(tmp_path_factory):
    """Its prey persist, and its predators do not."""
    return program.run(tmp_path_factory.mktemp("lasting") / "run", LASTING | {"tick_log_enabled": True})


@pytest.mark.filterwarnings("error:the ancestry")
def test_the_living_have_their_place_in_a_world_that_persists(lasting):
    run = skerry.open_run(lasting)
    tree = run.phylogeny().set_index("id")
    seen = run.table("ticks", kinds="prey").groupby("id")["generation"]
    prey = tree[tree["kind"] == "prey"].sort_index()
    assert prey["origin_time"].to_dict() == seen.min().to_dict()
    assert prey["destruction_time"].fillna(12).to_dict() == (seen.max() + 1).to_dict()
    living = prey[prey["destruction_time"].isna()]
    assert len(living) == run.table("generations", -1, kinds="prey")["alive"].sum() > 0
    assert ((tree["ancestor_list"] == "[none]") == (tree["birth"] == "founder")).all()
    line = run.ancestry(living["origin_time"].idxmax())
    assert list(line["parent_a"]) == [*line["id"][1:], -1] and len(line) > 3
    assert list(line["death"] == "none") == list(line["id"].isin(living.index))


@pytest.mark.parametrize("world", [SMALL | {"islands": 2}, LASTING], ids=["generations", "lasting"])
def test_a_branch_goes_on_into_its_parents_or_says_that_it_cannot(tmp_path, world):
    (tmp_path / "here").mkdir()
    whole = skerry.open_run(program.run(tmp_path / "here" / "a", world)).phylogeny()
    for origin, name in ("a@4", "b"), ("b@9", "c"):
        program.skerry("--from", origin, "--output", name, cwd=tmp_path / "here")
    moved = (tmp_path / "here").rename(tmp_path / "there")
    run = skerry.open_run(moved / "c")
    pd.testing.assert_frame_equal(run.phylogeny(), whole, check_categorical=False)
    shutil.rmtree(moved / "a")
    with pytest.warns(UserWarning, match="b/run.h5 starts at generation 4"):
        assert run.phylogeny()["destruction_time"].min() == 5


def test_a_record_with_no_births_warns_and_goes_on(tmp_path):
    folder, end = program.run(tmp_path / "run", LASTING), LASTING["max_generations"]
    with h5py.File(folder / "run.h5", "r+") as record:
        del record["births"]
    with pytest.warns(UserWarning, match="/births"):
        skerry.open_run(folder).phylogeny()
    program.skerry("--resume", folder, "-g", end + 3)
    whole = program.run(tmp_path / "whole", LASTING, "-g", end + 3)
    assert program.digest(folder) == program.digest(whole)
    assert skerry.open_run(folder).births.equals(skerry.open_run(whole).table("births", range(end, end + 3)))


def test_phylotrackpy_loads_a_phylogeny(finished, tmp_path):
    rows = skerry.open_run(finished).phylogeny(both_parents=False)
    skerry.write_csv(rows, tmp_path / "tree.csv")
    tracker = Systematics(str)
    tracker.load_from_file(str(tmp_path / "tree.csv"), "id", True)
    assert (tracker.get_num_taxa(), tracker.get_num_roots()) == (len(rows), 3 * 26)
    assert list(skerry.read_csv(tmp_path / "tree.csv")["ancestor_list"]) == list(rows["ancestor_list"])
