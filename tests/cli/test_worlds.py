"""Worlds of other parts, through the program: the promise, audits of their records, and refusals."""

import json
import subprocess

import numpy as np
import pandas as pd
import pytest
from support.program import BUILD, EMULATED, ROOT, digest, digests, run, skerry, table, write_config


def shipped(name, **changes):
    return {**json.loads((ROOT / "configs" / f"{name}.json").read_text()), "seed": 3, **changes}


def frame(folder, name):
    return pd.DataFrame(table(folder, name))


def check_promise(tmp_path, settings, ranks):
    settings = {
        **settings,
        "islands": 3,
        "max_generations": 12,
        "archive_interval": 5,
        "tick_log_enabled": True,
    }
    whole = run(tmp_path / "whole", settings, "--threads", 2)
    split = run(tmp_path / "split", settings, "-g", 3, "--backend", "cuda", program=EMULATED)
    skerry("run", "--resume", split, "-g", 7, "--backend", "reference")
    skerry("run", "--resume", split, "-g", 12, ranks=ranks)
    assert digests(split) == digests(whole)
    skerry("replay", whole, "--generation", 9, "--island", 1)
    return whole


@pytest.mark.parametrize("name", ["birds", "box", "cells", "food-chain"])
def test_a_shipped_world_has_one_digest_across_backends_ranks_and_resumes(tmp_path, name):
    ticks = {"birds": 30, "box": 10, "cells": 40, "food-chain": 15}[name]
    folder = check_promise(tmp_path, shipped(name, generation_ticks=ticks, migration={"interval": 2}), 3)
    assert len(frame(folder, "migrations"))


@pytest.mark.parametrize("seed", [*range(200, 210), 214])  # in the last, creatures cross borders
def test_so_do_random_parts(tmp_path, seed):
    text = subprocess.run(
        [BUILD / "tests" / "random-parts", str(seed)], capture_output=True, check=True
    ).stdout
    check_promise(tmp_path, json.loads(text), 2 + seed % 2)


def test_a_swarm_has_one_digest_and_its_record_shows_its_teams(tmp_path):
    folder = check_promise(tmp_path, shipped("swarm", generation_ticks=3, episodes=1), 2)
    assert set(frame(folder, "generations")["count"]) == {32}
    assert set(frame(folder, "episodes").episode) == set(range(32))
    prey = frame(folder, "ticks").query("kind == 1").groupby(["generation", "island"]).id
    assert set(prey.size()) == {50} and set(prey.nunique()) == {1}
    skerry(
        "tournament", folder, "--against", "unevolved", "--against", "scripted", "--output", tmp_path / "t"
    )


def test_a_schedule_equals_a_branch_and_reaches_migration(tmp_path):
    settings = {"seed": 1, "islands": 2, "generation_ticks": 20, "migration": {"interval": 0}}
    schedule = [
        {"setting": "prey_count", "generations": 3, "values": 40},
        {"setting": "migration.interval", "generations": [5, 7], "values": [1, 0], "islands": 1},
    ]
    scheduled = run(tmp_path / "scheduled", {**settings, "schedule": schedule}, "-g", 9)
    start = run(tmp_path / "start", settings, "-g", 3)
    skerry("run", "--from", start, "--set", "prey_count=40", "-g", 6, "--output", tmp_path / "branch")
    hashes = frame(scheduled, "generations").query("3 <= generation < 6").state_hash
    assert list(hashes) == list(frame(tmp_path / "branch", "generations").state_hash)
    moves = frame(scheduled, "migrations")
    assert set(zip(moves.generation, moves.island, strict=True)) == {(5, 1), (6, 1)}


@pytest.mark.parametrize("name", ["box", "cells"])
def test_births_at_any_tick_keep_the_promise_and_are_counted(tmp_path, name):
    settings = shipped(name, generation_ticks=35, birth_interval=1, migration={"interval": 2})
    folder = check_promise(tmp_path, settings | {"tick_log_interval": 1}, 2)
    assert len(frame(folder, "migrations"))
    keys = ["generation", "island", "kind", "tick"]
    seen, counts = frame(folder, "ticks"), frame(folder, "counts").set_index(keys)
    alive, born = seen.groupby(keys).alive.sum(), seen.drop_duplicates("id").groupby(keys).size()
    assert counts.alive[alive.index].equals(alive.astype("int32"))
    assert counts.born[counts.born > 0].equals(born.astype("int32"))
    assert born.reset_index().tick.nunique() > 5
    assert list(frame(folder, "births").id) == list(seen.drop_duplicates("id").id)
    skerry("tournament", folder, "--against", "unevolved", "--output", tmp_path / "tournament")


@pytest.fixture(scope="module", params=[("box", 0), ("cells", 0), ("box", 1), ("cells", 7)])
def persisting(request, tmp_path_factory):
    name, interval = request.param
    settings = shipped(name, islands=2, max_generations=40, tick_log_enabled=True, tick_log_interval=1)
    settings["birth_interval"] = interval
    return settings, run(tmp_path_factory.mktemp("persisting") / "run", settings)


def test_births_and_deaths_account_for_every_member(persisting):
    _, folder = persisting
    keys, causes = ["generation", "island", "kind"], ["eaten", "starved", "killed", "aged", "culled"]
    counts = frame(folder, "generations").set_index(keys)
    fates, lives = frame(folder, "episodes").set_index(keys), frame(folder, "population")
    assert (counts["count"] == fates.alive + fates[causes].sum(axis=1)).all()
    assert (counts["count"] == counts.born + counts.alive.groupby(keys[1:]).shift(fill_value=0)).all()
    assert lives.id.is_unique and len(lives) > 50
    assert [(lives.death == code).sum() for code in range(1, 6)] == list(fates[causes].sum())
    steps = frame(folder, "timing").agent_steps.sum()
    seen = frame(folder, "ticks")
    assert steps == seen.alive.sum() + lives.death.isin([2, 4]).sum()  # those die after their move


def test_the_living_carry_on_where_they_were(persisting):
    settings, folder = persisting
    size = np.array([settings["grid_width"], settings["grid_height"]])
    seen = frame(folder, "ticks").sort_values(["id", "generation", "tick"])
    moves = seen.groupby("id")[["x", "y"]].diff().dropna().to_numpy()
    lengths = np.hypot(*((moves + size / 2) % size - size / 2).T)
    assert 0 < lengths.max() <= max(kind.get("speed", 0) for kind in settings["kinds"]) * 1.0001
    assert (seen.groupby("id").generation.nunique() > 1).any()


def test_no_two_solid_creatures_newly_overlap(tmp_path):
    def new_overlaps(solid):
        kind = {"name": "a", "count": 60, "speed": 3, "radius": 4, "solid": solid}
        settings = {
            "seed": 1,
            "grid_width": 100,
            "grid_height": 100,
            "generation_ticks": 80,
            "max_generations": 1,
        }
        settings |= {"tick_log_enabled": True, "tick_log_interval": 1}
        folder = run(
            tmp_path / str(solid),
            {
                **settings,
                "kinds": {
                    **kind,
                    "senses": {"sense": "nearest", "kind": "a"},
                    "motion": "direct",
                    "sensors": "polar",
                },
            },
        )
        places = frame(folder, "ticks")[["x", "y"]].to_numpy().reshape(80, 60, 2)
        gaps = np.linalg.norm((places[:, :, None] - places[:, None] + 50) % 100 - 50, axis=3)
        assert (places[1:] != places[:-1]).mean() > 0.1
        return ((gaps[:-1] >= 8.0001) & (gaps[1:] < 7.9999)).sum()

    assert new_overlaps(True) == 0 < new_overlaps(False)


def lone(**kind):
    kind = {"name": "a", "count": 1, "senses": {"sense": "energy"}, "breeding": "spawn", **kind}
    kind = {"speed": 0, "max_count": 1, "child_energy": "initial", "spawn_cost": 0} | kind
    return {"seed": 1, "birth_interval": 0, "generation_ticks": 10, "max_generations": 50, "kinds": [kind]}


def test_spawning_follows_its_timer_its_price_and_its_limit(tmp_path):
    """A parent has 100, and pays 30 a child at ages 30, 50 and 70; its first child has one at 60."""
    rules = {"spawn_interval": 20, "spawn_delay": 10, "spawn_cost": 30, "spawn_min_energy": 40}
    counts = table(run(tmp_path / "run", lone(max_count=6, energy_drain_per_tick=0, **rules)), "generations")[
        "count"
    ]
    assert list(counts[:11]) == [1, 1, 1, 2, 2, 3, 4, 5, 6, 6]


@pytest.mark.parametrize("interval", [1, 4])
def test_where_luck_plays_no_part_births_within_generations_equal_short_ones(tmp_path, interval):
    rules = {"spawn_interval": 7, "spawn_delay": 2, "spawn_cost": 30, "spawn_min_energy": 50, "max_age": 25}
    settings = lone(max_count=900, **rules)
    short = run(tmp_path / "short", settings | {"generation_ticks": interval}, "-g", 96 // interval)
    long = run(tmp_path / "long", settings | {"generation_ticks": 48, "birth_interval": interval}, "-g", 2)
    expected, counts = frame(short, "generations"), frame(long, "counts")
    assert list(counts.alive) == list(expected.alive) and list(counts.born) == list(expected.born)
    assert list(counts.tick + 48 * counts.generation) == list(range(interval - 1, 96, interval))
    lives = [frame(folder, "population").sort_values("id").energy for folder in (short, long)]
    assert list(lives[0]) == list(lives[1]) and len(lives[0]) > 20


@pytest.mark.parametrize(
    "kind, why, generations",
    [
        ({"energy_drain_per_tick": 0.9}, "nothing alive is left", 20),
        ({"energy_drain_per_tick": 0, "initial_weight_range": 0}, "nothing changes", 10),
        ({"energy_drain_per_tick": 0.9, "after_extinction": "afresh"}, "", 50),
        ({"energy_drain_per_tick": 0.9, "after_extinction": "elites"}, "", 50),
    ],
)
def test_a_world_that_comes_to_nothing_ends_the_run_and_says_why(tmp_path, kind, why, generations):
    config = write_config(tmp_path / "world.json", {**lone(**kind), "islands": 2})
    said = skerry(config, "--output", tmp_path / "run", ranks=2).stdout
    assert (f"the run ends here: {why}" in said) == bool(why)
    if "nothing alive" in why:
        assert ": extinct" in skerry("status", tmp_path / "run").stdout
    before = digest(tmp_path / "run")
    skerry("run", "--resume", tmp_path / "run")
    assert digest(tmp_path / "run") == before
    assert table(tmp_path / "run", "generations")["generation"][-1] + 1 == generations
    births = set(table(tmp_path / "run", "population")["birth"])
    assert (1 in births) == (kind.get("after_extinction") == "elites")
    sweep = {"config": str(config), "islands": 2, "seeds": 1, "treatments": {"only": {}}}
    skerry("sweep", write_config(tmp_path / "sweep.json", sweep), "--output", tmp_path / "sweep")
    assert list(pd.read_csv(tmp_path / "sweep" / "manifest.csv").status) == ["done"]


EYE = {"sense": "eye", "kind": "food", "cells": 4}


def grazer(**kind):
    kind = {
        "name": "a",
        "count": 30,
        "speed": 3,
        "diet": {"kind": "food", "reach": 10, "energy": 0},
        "senses": [EYE],
        **kind,
    }
    food = {"name": "food", "count": 100, "respawn_rate": 1}
    return {"seed": 2, "max_generations": 3, "generation_ticks": 150, "kinds": [kind, food]}


NEAREST, STEER = {"sense": "nearest", "kind": "food"}, {"motion": "steer", "min_speed": 2, "turn": 30}


@pytest.mark.parametrize(
    "motion, sense",
    [
        ({"motion": "direct"}, NEAREST),
        ({"motion": "vector"}, NEAREST),
        ({"motion": "actions", "layers": [12]}, NEAREST),
        (STEER, NEAREST),
        ({**STEER, "steering": "difference"}, NEAREST),
        ({**STEER, "steering": "raw", "activations": "tanh"}, {**EYE, "cells": 8, "angle": 360}),
    ],
)
def test_a_reward_teaches_to_approach_or_to_avoid(tmp_path, motion, sense):
    def nearness(reward):
        """The "food" stands still, and counts a meal for each tick in which a creature is near."""
        taught = {**sense, "turn_reward": reward, "move_reward": reward}
        settings = grazer(
            **{"layers": [2], **motion}, senses=taught, learning_rate=0.5, sensors="vector", evolve=False
        )
        settings["kinds"][0]["diet"] = []
        settings["kinds"][1]["diet"] = {"kind": "a", "reach": 10, "energy": 0, "used_up": False}
        settings["kinds"][1] |= {"senses": {"sense": "energy"}, "count": 25, "speed": 0, "respawn_rate": 0}
        return (
            frame(run(tmp_path / str(reward), settings), "generations").query("kind == 1").mean_meals.iloc[-1]
        )

    assert nearness(1) > 3 * nearness(-1)


def test_a_genome_with_loops_is_saved_and_founds_only_a_recurrent_kind(tmp_path):
    growing = {"recurrent": True, "add_connection_rate": 1, "elites": 0}
    source = run(tmp_path / "source", grazer(**growing))
    skerry("export", source, "--format", "genomes", "--output", tmp_path / "saved")
    file = tmp_path / "saved" / "genomes.json"
    assert any(link["in"] in (5, 6) for link in json.loads(file.read_text())[-1]["connections"])
    run(tmp_path / "founded", grazer(founders=str(file), **growing))
    wrong = write_config(tmp_path / "wrong.json", grazer(founders=str(file)))
    assert "a link leaves an output" in skerry("check", wrong, status=2).stderr


def test_a_composite_holds_a_saved_brain_frozen(tmp_path):
    source = run(tmp_path / "source", grazer(layers=[3, 2], traits={"name": "hue"}))
    skerry("export", source, "--format", "genomes", "--output", tmp_path / "saved")
    file = tmp_path / "saved" / "genomes.json"
    saved = json.loads(file.read_text())[-1]
    assert saved["traits"] == [table(source, "champion_traits")["level"][-1]]
    cut = [link["weight"] for link in saved["connections"] if link["out"] >= 7]
    part = {"file": str(file), "layers": [3, 2]}
    composite = grazer(senses=[EYE, {"sense": "energy"}], parts=[part], layers=[5, 5, 2], mutation_rate=1)
    folder = run(tmp_path / "composite", composite)
    links = frame(folder, "champion_links").query("generation == 2")
    assert list(links[links.to_node.between(8, 10)].weight) == cut and len(cut) == 15
    assert len(links) == 15 + 5 * (3 + 1 + 1) + 5 * 6 + 2 * 6
    founded = run(tmp_path / "founded", grazer(layers=[3, 2], traits={"name": "hue"}, founders=str(file)))
    assert set(frame(founded, "population_traits").query("generation == 0").level) == set(saved["traits"])
    for wrong, words in (
        (grazer(parts={**part, "layers": [4, 2]}, layers=2), "kinds.a.parts.file cannot be"),
        (grazer(layers=[4, 2], founders=str(file)), "not in the shape of these layers"),
        (grazer(layers=[3, 2], founders=str(file)), "its 1 traits do not fit the kind's 0"),
    ):
        said = skerry(
            write_config(tmp_path / "wrong.json", wrong), "--output", tmp_path / "wrong", status=2
        ).stderr
        assert words in said and str(file) in said
    file.unlink()
    skerry("replay", folder, "--generation", 2)


@pytest.mark.parametrize(
    "kind, top, words",
    [
        (
            {"learning_rate": 0.1},
            {},
            "learning_rate goes only with the brains layers and composite, not neat",
        ),
        ({"brain": "neat", "parts": {"layers": [2, 2]}}, {}, "parts goes only with the brain composite"),
        ({"breeding": "spawn"}, {"episodes": 2}, "needs a kind that is bred afresh"),
        ({"breeding": "replace", "population": 77}, {}, "each creature is born with a genome of its own"),
        (
            {"diet": {"kind": "fod", "reach": 1}},
            {},
            'kind is "fod", but there is no such kind; the nearest is food',
        ),
        ({"diet": {"kind": "a", "corpses": True, "reach": 1}}, {}, "a leaves none: give it corpse_ticks"),
        ({"layers": [5, 3]}, {}, "layers ends with 3, but this motion needs 2 outputs"),
        ({"layers": [5, 2], "activations": "relu"}, {}, "activations lists 1, but layers lists 2"),
        ({"turn": 10}, {}, "turn goes only with the motion steer"),
        (
            {"senses": {**NEAREST, "cells": 2}},
            {},
            "cells goes only with eye, rays, signal, rangefinders and window",
        ),
        ({"senses": {"sense": "signal", "kind": "a"}}, {}, "channel is 0, but a has 0 signals"),
        ({"layers": 2, "signals": 1}, {}, "needs 3 outputs, with those for its signals"),
        ({"team": 31}, {}, "team is 31, which is above count"),
        (
            {"team": 2, "breeding": "replace"},
            {},
            "team, population and credit go only with a kind that is bred afresh",
        ),
        ({"team": 30, "population": 70000}, {}, "takes more than 65536 worlds"),
        ({"recurrent": True, "max_hidden_nodes": 1000}, {}, "recurrent adds 1002 inputs to the senses' 4"),
        ({"senses": {"sense": "smell", "kind": "a"}}, {}, "which leaves no scent: give it marks"),
        ({"looks_like": "a"}, {}, "must be a kind that has no looks_like of its own"),
        ({}, {"zones": {"x": 1, "y": 1, "width": 5}}, "needs either a radius, or a width and a height"),
        (
            {},
            {"zones": {"x": 900, "y": 1, "radius": 5}},
            "centre is at (900, 1), but the world is 800 by 600",
        ),
        (
            {},
            {"zones": {"x": 1, "y": 1, "radius": 5, "grows": "fod"}},
            'zones.grows is "fod", but there is no',
        ),
        ({"senses": {"sense": "rays", "kind": "food"}}, {}, "which no ray can hit: give it a radius"),
        (
            {"senses": [{**EYE, "cells": 600}] * 2},
            {},
            "senses fill 1200 inputs, but a brain has at most 1000",
        ),
        ({"traits": {"name": "x", "sets": "defence"}}, {}, "must lie between 0 and 1, as defence does"),
        (
            {"layers": [3, 2]},
            {"islands": 2, "overrides": {"islands": 1, "set": {"kinds.a.layers": [4, 2]}}},
            "cannot differ in layers",
        ),
        (
            {},
            {"birth_interval": 1},
            "birth_interval needs a kind with one of the breedings spawn and replace",
        ),
    ],
)
def test_parts_that_do_not_combine_are_refused_by_name(tmp_path, kind, top, words):
    assert (
        words
        in skerry("check", write_config(tmp_path / "bad.json", {**grazer(**kind), **top}), status=2).stderr
    )


@pytest.mark.parametrize("name", ["birds", "box", "cells", "food-chain"])
def test_the_other_commands_take_any_world(tmp_path, name):
    folder = run(tmp_path / "run", shipped(name, generation_ticks=20, max_generations=12))
    skerry(
        "tournament",
        folder,
        "--against",
        "unevolved",
        "--against",
        "scripted",
        "--output",
        tmp_path / "t.csv",
    )
    ages, persists = pd.read_csv(tmp_path / "t.csv").age, name in ("box", "cells")
    assert ages.between(1, 500 if persists else 20).all() and (ages.max() > 20) == persists
    for form in "csv", "h5", "moonai":
        skerry("export", folder, "--format", form, "--output", tmp_path / form)
    skerry("replay", tmp_path / "h5")
    skerry("run", "--from", folder, "--set", "grid_width=900", "-g", 14, "--output", tmp_path / "wider")
    first = json.loads((folder / "config.json").read_text())["kinds"][0]["name"]
    fewer = "kinds.prey.max_count=60" if name == "box" else f"kinds.{first}.count=7"
    skerry("run", "--from", folder, "--set", fewer, "-g", 14, "--output", tmp_path / "fewer")


@pytest.mark.parametrize("view", [{"angle": 90}, {"angle": 360, "binary": True}])
def test_rays_meet_corpses_that_are_larger_than_the_living_alike_on_each_backend(tmp_path, view):
    dying = {
        "name": "a",
        "count": 30,
        "speed": 0,
        "radius": 40,
        "max_age": 5,
        "corpse_ticks": 100,
        "senses": {"sense": "energy"},
    }
    seeing = {
        "name": "b",
        "count": 100,
        "speed": 2,
        "senses": {"sense": "rays", "kind": "a", "corpses": True, "cells": 5, **view},
    }
    settings = {"seed": 1, "max_generations": 3, "generation_ticks": 10, "vision_range": 50}
    settings["kinds"] = [dying | {"breeding": "replace"}, seeing | {"breeding": "spawn", "max_count": 100}]
    settings["schedule"] = [{"setting": "kinds.a.radius", "generations": [1], "values": [1]}]
    plain, tuned = (
        run(tmp_path / backend, settings, "--backend", backend) for backend in ("reference", "cpu")
    )
    assert digest(plain) == digest(tuned)
