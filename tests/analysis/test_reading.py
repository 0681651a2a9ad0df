"""The Python package, against plain h5py."""

import json
import random
import shutil
import tracemalloc

import h5py
import networkx as nx
import numpy as np
import pandas as pd
import program
import pytest
import skerry
from skerry.analysis import lineage
from skerry.record import tables


def plain(frame):
    return frame.astype({column: str for column in frame.select_dtypes("category")})


def test_tables_hold_the_records_values_with_names_for_codes(finished):
    run = skerry.open_run(finished)
    assert run.seed == 2**64 - 59 == run.config["seed"]
    names = {"kind": ["predator", "prey"], "birth": ["founder", "clone", "crossover", "migrant"]}
    names["death"] = ["none", "eaten", "starved", "killed", "aged", "culled"]
    assert len(run.tables) == 26 and not {"archive", "journal"} & set(run.tables)
    for name in run.tables:
        stored = program.table(finished, name)
        assert list(run[name]) == list(stored) and run[name].empty == name.endswith(
            (
                "traits",
                "births",
                "given_fitness",
                "given_parents",
                "alleles",
                "markers",
                "signals",
                "counts",
                "ancestors",
                "niches",
                "moves",
                "interventions",
            )
        )
        for column, values in stored.items():
            np.testing.assert_array_equal(
                run[name][column], np.take(names[column], values) if column in names else values
            )
    assert run.ticks.attrs["units"]["x"] == "pixels" == run.columns("ticks").loc["x", "units"]


@pytest.mark.parametrize("most_reads", [0, 1000])
def test_a_choice_gives_the_rows_that_filtering_the_whole_would(stopped, monkeypatch, most_reads):
    run = skerry.open_run(stopped)
    whole, end, dice = plain(run.population), run.span.stop, random.Random(1)
    monkeypatch.setattr(tables, "BLOCK", 100)
    monkeypatch.setattr(tables, "MOST_READS", most_reads)
    for generations in [0, -1, slice(-3, None), slice(1, 9, 3), range(2, 10**12), [7, 2, 3], [], end]:
        islands, kind = dice.sample(range(3), dice.randint(1, 2)), dice.choice(["predator", "prey"])
        listed = {0: [0], -1: [end - 1]}.get(generations, []) if isinstance(generations, int) else generations
        listed = range(end)[listed] if isinstance(listed, slice) else listed
        keep = (
            whole["generation"].map(listed.__contains__)
            & whole["island"].isin(islands)
            & (whole["kind"] == kind)
        )
        got = run.table("population", generations, islands, kind, ["id", "fitness"])
        pd.testing.assert_frame_equal(got, whole.loc[keep, ["id", "fitness"]].reset_index(drop=True))


def test_a_run_can_be_read_while_it_writes_and_merges_parts(going, finished):
    run, known = skerry.open_run(going), skerry.open_run(finished).generations
    while run.span.stop < 40:  # past the first merge
        rows = run.generations
        assert list(rows["generation"]) == [g for g in range(len(rows) // 6) for _ in range(6)]
        pd.testing.assert_frame_equal(rows[: len(known)], known)


def test_a_missing_part_is_an_error_and_never_fill_values(stopped):
    run = skerry.open_run(stopped)
    lost = run.attributes["parts"][0]
    (stopped / lost).unlink()
    with pytest.raises(skerry.RecordError, match=f"{lost}: it is missing"):
        run.table("generations")


def test_one_generation_of_a_huge_table_takes_little_memory(tmp_path):
    with h5py.File(tmp_path / "run.h5", "w") as file:
        file.attrs.update(format_version=1, end_generation=4000)
        file["ticks/generation"] = np.repeat(np.arange(4000, dtype="i4"), 1000)
        file.create_dataset("ticks/x", (4_000_000,), "f8", fillvalue=2)
    run = skerry.open_run(tmp_path)
    tracemalloc.start()
    rows = run.table("ticks", 1234)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert rows.to_dict("list") == {"generation": [1234] * 1000, "x": [2] * 1000}
    assert peak < 500_000  # the smaller column alone has 16 MB


def test_mistakes_are_named(finished, tmp_path):
    run = skerry.open_run(finished)
    shutil.copy(finished / "run.h5", tmp_path / "later.h5")
    with h5py.File(tmp_path / "later.h5", "r+") as file:
        file.attrs["format_version"] = tables.FORMAT_VERSION + 1
    for message, mistake in {
        "no table 'tick'": lambda: run["tick"],
        "no kind 'wolf'; choose from predator": lambda: run.table("species", kinds="wolf"),
        "no timing column 'kind'": lambda: run.table("timing", kinds="prey"),
        "no food champion": lambda: run.champion("food"),
        "no individual with the id 99999": lambda: run.ancestry(99999),
        "run.h5: it is missing": lambda: skerry.open_run(tmp_path),
        "cannot read .*config.json": lambda: skerry.open_run(finished / "config.json"),
        "a later version": lambda: skerry.open_run(tmp_path / "later.h5"),
    }.items():
        with pytest.raises(skerry.RecordError, match=message):
            mistake()


def test_genomes_are_graphs_of_the_size_that_the_population_table_gives(finished):
    run = skerry.open_run(finished)
    champion = run.champion("prey")
    assert champion.graph["fitness"] == run.table("generations", -1, kinds="prey")["best_fitness"].max()
    assert [champion.nodes[n]["label"] for n in (0, 6, 9, 15)] == [
        "predator closeness",
        "energy",
        "predator density",
        "bias",
    ]
    arrivals = run.table("migrations", 8)["id"]
    for genome in champion, *map(run.migrant, arrivals):
        row = run.table("population", id=genome.graph["id"]).iloc[0]
        assert nx.is_directed_acyclic_graph(genome)
        assert (len(genome), sum(on for *_, on in genome.edges(data="enabled"))) == (
            row["nodes"],
            row["links"],
        )


@pytest.mark.parametrize("block", [200, 10**6])
def test_ancestry_crosses_islands_and_matches_networkx(finished, monkeypatch, block):
    monkeypatch.setattr(lineage, "BLOCK", block)
    run, rows = skerry.open_run(finished), program.table(finished, "population")
    family = nx.DiGraph(
        [pair for p in ("parent_a", "parent_b") for pair in zip(rows[p], rows["id"], strict=True)]
    )
    migrant = run.migrations["id"].iloc[-1 - 2 * 2 * 3]
    found = run.ancestry(migrant)
    assert sorted(found["id"]) == sorted(nx.ancestors(family, migrant) - {-1} | {migrant})
    assert found["island"].nunique() > 1
    line = run.ancestry(migrant, both_parents=False)
    assert list(line["parent_a"]) == [*line["id"][1:], -1]


def test_a_phylogeny_follows_the_alife_standard(finished, tmp_path):
    run = skerry.open_run(finished)
    skerry.write_csv(run.phylogeny(), tmp_path / "p.csv")
    tree, everyone = pd.read_csv(tmp_path / "p.csv", index_col="id"), run.population.groupby("id")
    assert (tree["origin_time"].sort_index() == everyone["generation"].min()).all()
    assert (tree["destruction_time"].fillna(12).sort_index() == everyone["generation"].max() + 1).all()
    assert tree["destruction_time"].isna().sum() == 3 * 26
    for id, row in everyone.first().iterrows():
        listed = json.loads(tree.loc[id, "ancestor_list"].replace("none", "-1"))
        assert listed[0] == row["parent_a"] and {*listed, -1} == {row["parent_a"], row["parent_b"], -1}


def test_ancestry_refuses_a_thinned_record(tmp_path):
    run = skerry.open_run(program.run(tmp_path / "thin", {**program.SMALL, "log_interval": 5}))
    with pytest.raises(skerry.RecordError, match="needs log_interval 1"):
        run.phylogeny()


def test_the_package_has_the_programs_versions():
    said = program.skerry("--version").stdout
    assert f"skerry {skerry.__version__} " in said and f"format_version {tables.FORMAT_VERSION}," in said
