# ctest-label: sanitize
import csv
import json

import h5py
import numpy as np
import pytest
from program import SMALL, attributes, digests, run, skerry, table, where

SEED = 2**64 - 59


@pytest.fixture(scope="module")
def record(tmp_path_factory):
    more = {
        "seed": SEED,
        "islands": 3,
        "tick_log_enabled": True,
        "archive_interval": 5,
        "generation_ticks": 90,
    }
    return run(tmp_path_factory.mktemp("export") / "run", {**SMALL, **more})


def export(source, output, format, *options, **how):
    return skerry("export", source, "--format", format, "--output", output, *options, **how)


def sheet(path):
    return list(csv.DictReader(line for line in path.read_text().splitlines() if not line.startswith("#")))


def test_csv_holds_just_the_chosen_rows_and_tables(record, tmp_path):
    export(
        record,
        tmp_path,
        "csv",
        "-g",
        "4-6",
        "--islands",
        "1-",
        "--kind",
        "prey",
        "--tables",
        "population,timing",
    )
    assert {path.name for path in tmp_path.iterdir()} == {
        "population.csv",
        "timing.csv",
        "attributes.csv",
        "columns.csv",
        "config.json",
    }
    stored = where(table(record, "population"), kind=1)
    chosen = np.isin(stored["generation"], [4, 5, 6]) & (stored["island"] > 0)
    rows = sheet(tmp_path / "population.csv")
    assert [int(row["id"]) for row in rows] == list(stored["id"][chosen])
    assert {(row["kind"], row["birth"]) for row in rows} == {
        ("prey", b) for b in ("clone", "crossover", "migrant")
    }
    assert len(sheet(tmp_path / "timing.csv")) == 6


def test_any_file_of_tables_is_exported_with_its_names_as_text(tmp_path):
    with h5py.File(tmp_path / "run.h5", "w") as file:
        file.attrs.update(format_version=1, contents="other", beast_names=["=1+1", "<b>"])
        file["census/beast"] = np.array([0, 1], "i4")
        file["census/mass"] = [0.1, 2.5]
    export(tmp_path, tmp_path / "csv", "csv")
    export(tmp_path, tmp_path / "h5", "h5")
    assert (tmp_path / "csv" / "census.csv").read_text() == "beast,mass\n'=1+1,0.1\n<b>,2.5\n"
    assert list(table(tmp_path / "h5", "census")["mass"]) == [0.1, 2.5]
    assert "not a run's record" in export(tmp_path, tmp_path / "m", "moonai", status=2).stderr


def test_a_whole_bundle_is_smaller_and_has_the_same_digests(record, tmp_path):
    export(record, tmp_path, "h5")
    assert digests(tmp_path) == digests(record)
    assert (tmp_path / "run.h5").stat().st_size < 0.7 * (record / "run.h5").stat().st_size


@pytest.mark.parametrize("generation", [3, 5, 9])  # from the seed, at an archived state, and after migrants
def test_a_bundle_of_one_generation_and_island_replays(record, tmp_path, generation):
    export(record, tmp_path, "h5", "-g", generation, "--islands", 2, "--tables", "champions")
    assert attributes(tmp_path)["seed"] == SEED and not len(table(tmp_path, "ticks")["x"])
    assert list(table(tmp_path, "champions")["generation"]) == [generation] * 2
    skerry("replay", tmp_path, "--island", 2, "--output", tmp_path / "again")
    original = where(table(record, "population"), generation=generation, island=2)
    assert list(table(tmp_path / "again", "population")["fitness"]) == list(original["fitness"])


def test_moonai_files_have_its_layout_and_pool_the_kinds(record, tmp_path):
    export(record, tmp_path, "moonai", "--islands", 1, "-g", "2-")
    heads = {
        name: (tmp_path / f"{name}.csv").read_text().splitlines()[:2]
        for name in ("stats", "species", "ticks")
    }
    seed = f"# master_seed={SEED}"
    assert heads["stats"] == [
        seed,
        "generation,predator_count,prey_count,best_fitness,avg_fitness,num_species,avg_complexity",
    ]
    assert heads["species"] == [seed, "generation,species_id,size,avg_fitness,best_fitness,stagnation_count"]
    assert heads["ticks"][0] == "generation,tick,agent_id,type,alive,x,y,energy,kills,food_eaten"
    config = json.loads((tmp_path / "config.json").read_text())
    assert len(config) == 41 and (config["seed"], config["prey_count"], config["attack_range"]) == (
        SEED,
        20,
        15,
    )
    skerry("check", tmp_path / "config.json")

    everyone, genomes = table(record, "population"), json.loads((tmp_path / "genomes.json").read_text())
    for generation, stats, genome in zip(range(2, 12), sheet(tmp_path / "stats.csv"), genomes, strict=True):
        own = where(everyone, generation=generation, island=1)
        alive = [own["alive"][own["kind"] == kind].sum() for kind in (0, 1)]
        species = len(set(zip(own["kind"], own["species"], strict=True)))
        wanted = [
            generation,
            *alive,
            own["fitness"].max(),
            own["fitness"].mean(),
            species,
            own["links"].mean(),
        ]
        assert [float(value) for value in stats.values()] == pytest.approx(wanted, rel=1e-12)
        assert set(genome) == {
            "generation",
            "fitness",
            "nodes",
            "connections",
            "num_nodes",
            "num_connections",
        }
        assert (genome["generation"], genome["fitness"]) == (generation, own["fitness"].max())
        assert [node["type"] for node in genome["nodes"]] == [0] * 15 + [3, 2, 2] + [1] * (
            genome["num_nodes"] - 18
        )
    genes = {(c["in"], c["out"], c["innovation"]) for genome in genomes for c in genome["connections"]}
    assert len(genes) == len({gene[:2] for gene in genes}) == len({gene[2] for gene in genes}) > 32
    assert (1, 17, 3) in genes and max(max(gene) for gene in genes) < 200

    for row in sheet(tmp_path / "species.csv"):
        species, kind = divmod(int(row["species_id"]), 3)
        own = where(everyone, island=1, kind=kind, species=species)
        assert float(row["best_fitness"]) == own["fitness"][own["generation"] <= int(row["generation"])].max()
        assert int(row["size"]) == (own["generation"] == int(row["generation"])).sum()
    frame = sheet(tmp_path / "ticks.csv")[26 * 5 : 26 * 6]
    stored = where(table(record, "ticks"), generation=2, island=1, tick=50)
    assert [(int(row["agent_id"]), row["type"]) for row in frame] == list(
        enumerate(["predator"] * 6 + ["prey"] * 20)
    )
    assert [float(row["x"]) for row in frame] == list(stored["x"])
    assert [int(row["kills" if row["type"] == "predator" else "food_eaten"]) for row in frame] == list(
        stored["meals"]
    )


@pytest.mark.parametrize(
    "words, message",
    [
        (["xls"], "must be csv, h5, moonai or genomes"),
        (["csv", "-g", "5-12"], "within the record's: 0-11"),
        (["csv", "-g", "5:7"], "must be like 5, 5-9 or 5-"),
        (["h5", "--islands", "2-1"], "within the record's: 0-2"),
        (["moonai", "--islands", "0-1"], "hold one island"),
        (["csv", "--tables", "tick"], "the nearest is ticks"),
        (["genomes", "--kind", "pray"], "the nearest is prey"),
        (["h5", "--kind", "prey"], "needs every kind"),
    ],
)
def test_a_bad_option_is_named_and_leaves_nothing(record, tmp_path, words, message):
    assert message in export(record, tmp_path / "out", *words, status=2).stderr
    assert not (tmp_path / "out").exists()


def test_nothing_is_overwritten(record):
    before = (record / "config.json").read_text()
    assert "new or empty folder" in export(record, record, "moonai", status=2).stderr
    assert (record / "config.json").read_text() == before


def test_a_run_in_parts_is_exported_unless_one_is_missing(tmp_path):
    source = run(
        tmp_path / "run", {**SMALL, "max_generations": 0}, "--checkpoint", 5, "--max-time", "0.3s", status=75
    )
    export(source, tmp_path / "h5", "h5")
    assert digests(tmp_path / "h5") == digests(source) and "parts" not in attributes(tmp_path / "h5")
    (source / attributes(source)["parts"][0]).unlink()
    assert "is missing" in export(source, tmp_path / "csv", "csv", status=2).stderr
