"""The benchmark counts what a run counts. No test here depends on how fast anything is."""

import json

import pytest
from support.program import EMULATED, ROOT, SMALL, run, skerry, table, write_config


def bench(*words, **options):
    return json.loads(skerry("bench", "--json", *words, **options).stdout)


def test_it_plays_the_steps_of_a_run_on_any_backend_threads_and_ranks(tmp_path):
    larger = {
        "grid_width": 600,
        "grid_height": 400,
        "predator_count": 24,
        "prey_count": 80,
        "food_count": 120,
    }
    folder = run(tmp_path / "run", {**SMALL, **larger, "islands": 2, "max_generations": 2})
    words = (
        "--world",
        write_config(tmp_path / "small.json", SMALL),
        "--scale",
        4,
        "-g",
        2,
        "--networks",
        "young",
    )
    rows = bench(
        *words, "--islands", 2, "--threads", "1,2", "--backend", "cpu", "--backend", "cuda", program=EMULATED
    )
    rows += bench(*words, "--islands", 1, "--threads", 1, ranks=2)
    assert [(row["backend"], row["threads"], row["ranks"]) for row in rows] == [
        ("cpu", 1, 1),
        ("cpu", 2, 1),
        ("cuda", 1, 1),
        ("cuda", 2, 1),
        ("cpu", 1, 2),
    ]
    for row in rows:
        assert (row["creatures"], row["agent_steps"]) == (104, table(folder, "timing")["agent_steps"].sum())
        assert row["steps_per_second"] == pytest.approx(row["agent_steps"] / row["seconds"])
    assert (
        sum(rows[0]["play_seconds"].values()) <= rows[0]["generation_seconds"]["play"] <= rows[0]["seconds"]
    )


def test_it_covers_each_shipped_world_small_and_large_and_each_shape():
    lines = skerry("bench", "-g", 1, "--set", "generation_ticks=2").stdout.splitlines()
    rows = [line.split() for line in lines if line.count("|") == 2][2:]
    shapes = {path.stem for path in (ROOT / "configs" / "shapes").glob("*.json")}
    assert shapes == {"duel", "forager", "wide-brains", "large-ecology"}
    assert sorted(row[0] for row in rows if row[0] in shapes and row[3] == "young") == sorted(shapes)
    assert {row[0] for row in rows} - shapes == {path.stem for path in (ROOT / "configs").glob("*.json")} - {
        "ecology",
        "gpu",
        "grassland",
        "long-race",
        "wright",
    }
    assert [(row[1], row[3]) for row in rows if row[0] == "classic"] == [
        ("200", "young"),
        ("200", "grown"),
        ("2000", "young"),
        ("2000", "grown"),
    ]


@pytest.mark.parametrize(
    "words, cause",
    [
        ("--scale 0", "--scale is 0"),
        ("--world nowhere", "nowhere"),
        ("--networks old", "young or grown"),
        ("--world classic --scale 1000000", "prey.count is 150000000"),
        ("--world classic --scale 9999 --islands 9999", "memory"),
    ],
)
def test_bad_options_are_refused(words, cause):
    assert cause in skerry("bench", *words.split(), status=2).stderr
