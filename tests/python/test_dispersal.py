"""Creatures that move between islands."""

import numpy as np
import pandas as pd
import program
import pytest
import skerry
from program import digest

SIDE = 100
FIELD = {"seed": 2, "grid_width": SIDE, "grid_height": SIDE, "generation_ticks": 35, "max_generations": 6}
# They go straight for ever, and are never old enough to spawn.
WALKERS = {
    "name": "a",
    "count": 30,
    "max_count": 90,
    "speed": 3,
    "energy_drain_per_tick": 0.125,
    "breeding": "spawn",
    "spawn_interval": 10000,
    "senses": [{"sense": "constant", "values": [1]}],
}


def living(sim, islands):
    states = [pd.DataFrame(sim.world(i).state("a")).assign(island=i) for i in range(islands)]
    return pd.concat(states).query("alive == 1").set_index("id").sort_index()


@pytest.mark.parametrize(("columns", "rows"), [(3, 2), (2, 1)])
def test_walkers_go_straight_over_the_whole_landscape_and_none_is_lost(columns, rows):
    islands = columns * rows
    sim = skerry.Simulation(FIELD | {"migration": {"select": "border"}, "kinds": [WALKERS]}, islands=islands)
    start = living(sim, islands)
    sim.run()
    end = living(sim, islands)
    assert list(end.index) == list(start.index) and (end.island != start.island).any()
    for axis, tiles, tile_of in ("x", columns, lambda i: i % columns), ("y", rows, lambda i: i // columns):
        walked = start[axis] + SIDE * tile_of(start.island) + 3 * end[f"v{axis}"].astype(float) * end.age
        off = (end[axis] + SIDE * tile_of(end.island) - walked + 1) % (SIDE * tiles) - 1
        assert np.abs(off).max() < 0.01
    assert (end.energy == 100 - end.age / 8).all()
    assert (sim.counts.groupby(["generation", "tick"]).alive.sum() == 30 * islands).all()
    assert (sim.generations.groupby("generation").alive.sum() == 30 * islands).all()
    moves = sim.moves
    within = moves[moves.tick < 34].groupby("id").size().reindex(end.index, fill_value=0)
    assert (end.age == 6 * 35 - within).all() and set(moves.tick) == {9, 19, 29, 34}
    assert (np.minimum(moves[["x", "y"]], SIDE - moves[["x", "y"]]).min(axis=1) <= 3 * 10).all()
    assert sim.population.empty and sim.births.id.is_unique and sim.migrations.empty


def test_a_rate_is_each_creatures_chance_of_leaving():
    moving = {"move": True, "rate": 0.25, "topology": "ring"}
    sim = skerry.Simulation(FIELD | {"migration": moving, "kinds": [WALKERS]}, islands=8)
    sim.run()
    end, moves = living(sim, 8), sim.moves
    assert len(end) == 240 and (end.age == 6 * 35).all() and (end.energy == 100 - 6 * 35 / 8).all()
    assert abs(len(moves) - 360) < 3 * np.sqrt(360 * 0.75) and (moves.island == (moves.source + 1) % 8).all()
    assert np.nansum(skerry.figures.migration(sim).axes[0].images[0].get_array()) == len(moves)


def test_a_traveller_waits_for_a_free_slot_even_over_a_resume(tmp_path):
    moving = {"move": True, "interval": 1, "count": 4, "edges": [[0, 1]]}
    full = FIELD | {
        "islands": 2,
        "max_generations": 2,
        "migration": moving,
        "kinds": [WALKERS | {"max_count": 32}],
    }
    with skerry.Simulation(output=program.run(tmp_path / "run", full), resume=True) as sim:
        assert list(living(sim, 2).groupby("island").size()) == [22, 32]
        sim.remove("a", ids=living(sim, 2).query("island == 1").index[:16])
        sim.run(1)
        assert list(living(sim, 2).groupby("island").size()) == [18, 16 + 6 + 4]


def test_a_removal_reaches_the_travellers_that_wait_and_the_record_has_each_life(tmp_path):
    moving = {"move": True, "interval": 1, "count": 4, "edges": [[0, 1]]}
    cull = {"remove": "a", "fraction": 1, "generations": 2}
    full = FIELD | {"islands": 2, "migration": moving, "kinds": [WALKERS | {"max_count": 32}]}
    other = WALKERS | {"name": "b", "max_count": 30, "migration": {"topology": "none"}}
    full |= {"kinds": [*full["kinds"], other], "schedule": [cull]}
    whole = program.run(tmp_path / "whole", full)
    run = skerry.open_run(whole)
    assert not run.generations.query("kind == 'a' and generation >= 2").alive.any()
    culled = run.population.query("kind == 'a' and death == 'culled'").id
    assert sorted(culled) == sorted(run.interventions.id) == sorted(run.births.query("kind == 'a'").id)
    assert len(culled) == 60
    for last in 2, 3, 6:
        program.run(tmp_path / "cut", full, "--resume-if-exists", "--generations", last, ranks=2)
    assert digest(tmp_path / "cut") == digest(whole)
    program.skerry("replay", whole, "-g", 1, "--count", 4, "--island", 1, "--output", tmp_path / "again")


def pen(gap):
    corners = [(gap, gap), (SIDE - gap, gap), (SIDE - gap, SIDE - gap), (gap, SIDE - gap)]
    sides = [corners[i - 1] + corners[i] for i in range(4)]
    return [dict(zip(("x1", "y1", "x2", "y2"), side, strict=True)) for side in sides]


def test_no_creature_enters_a_pen_or_passes_a_fence_that_only_some_tiles_have():
    fence = {"x1": 50, "y1": 0, "x2": 50, "y2": SIDE}
    empty = {"kinds.a.count": 0}
    land = FIELD | {"migration": {"select": "border"}, "kinds": [WALKERS | {"max_count": 200}]}
    sim = skerry.Simulation(
        land | {"overrides": {"islands": 1, "set": empty | {"barriers": pen(31)}}}, islands=2
    )
    sim.run()
    guests = living(sim, 2).query("island == 1")
    assert len(guests) > 5 and not (guests.x.between(31, 69) & guests.y.between(31, 69)).any()
    columns = [{"islands": "1,2,4,5", "set": empty | {"barriers": [fence]}}]
    sim = skerry.Simulation(land | {"overrides": columns}, islands=6)
    sim.run()
    end = living(sim, 6)
    assert (end.island % 3 > 0).any() and not (end.island % 3 + end.x / SIDE).between(1.5, 2.5).any()


LEARNERS = {
    "layers": [3, 2],
    "learning_rate": 0.05,
    "inherit_learning": False,
    "senses": [{"sense": "nearest", "kind": "grass", "move_reward": 1}],
}
BREEDERS = {
    "count": 12,
    "max_count": 24,
    "spawn_interval": 4,
    "spawn_distance": 9,
    "mate_range": 30,
    "initial_energy": 20,
    "energy_drain_per_tick": 1,
    "diet": [{"kind": "grass", "reach": 6, "energy": 9}],
}


def test_a_crowded_landscape_has_one_result_on_any_ranks_and_replays(tmp_path):
    hoppers = BREEDERS | {"name": "b", "migration": {"move": True, "interval": 2, "select": "tournament"}}
    kinds = [
        WALKERS | BREEDERS | LEARNERS | {"migration": {"select": "border"}},
        WALKERS | hoppers | {"senses": [{"sense": "nearest", "kind": "grass"}]},
        {"name": "grass", "count": 60, "respawn_rate": 0.3},
    ]
    empty = [{"islands": "2-3", "set": {"kinds.a.count": 0}}]
    land = FIELD | {"islands": 4, "archive_interval": 4, "kinds": kinds, "overrides": empty}
    whole = program.run(tmp_path / "whole", land)
    program.run(tmp_path / "cut", land, "--generations", 3, "--backend", "reference", ranks=3)
    program.skerry("run", "--resume", tmp_path / "cut", "--generations", 6, ranks=2)
    program.skerry("run", "--from", f"{whole}@3", "--output", tmp_path / "branch")
    assert digest(tmp_path / "cut") == digest(whole)
    run, branch = skerry.open_run(whole), skerry.open_run(tmp_path / "branch")
    assert list(branch.generations.state_hash) == list(run.generations.query("generation >= 3").state_hash)
    assert (
        set(run.moves.kind) == {"a", "b"} and run.generations.query("kind == 'a' and island == 3").alive.any()
    )
    assert (
        run.births.id.is_unique
        and run.population.id.is_unique
        and set(run.population.id) < set(run.births.id)
    )
    program.skerry("replay", whole, "-g", 2, "--count", 4, "--island", 3, "--output", tmp_path / "again")


def test_children_with_brains_of_many_shapes_take_the_slots_of_those_that_leave():
    growing = {"add_node_rate": 0.5, "max_count": 200, "spawn_cost": 2, "mate_range": 0}
    senses = {"senses": [{"sense": "nearest", "kind": "grass"}]}
    kinds = [WALKERS | BREEDERS | growing | senses, {"name": "grass", "count": 200, "respawn_rate": 0.3}]
    land, digests = FIELD | {"islands": 2, "migration": {"select": "border"}, "kinds": kinds}, set()
    for backend in "cpu", "reference":
        sim = skerry.Simulation(land, backend=backend)
        sim.run()
        digests.add(sim.digest)
    assert len(digests) == 1 and len(sim.moves) > 500


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"boundary_mode": "clamp"}, "nothing walks through a wall"),
        ({"kinds.a.speed": 5}, "at least 125 pixels"),
        ({"migration.delay": 1}, "only with a delay of 0"),
        (
            {"overrides": [{"islands": 1, "set": {"generation_ticks": 9}}]},
            "islands cannot differ in generation_ticks",
        ),
        (
            {"schedule": [{"setting": "migration.select", "generations": 2, "values": "best"}]},
            "cannot change",
        ),
        (
            {"kinds.a": {"mate_range": 9, "mate_trait": "hue", "traits": {"name": "hue"}}},
            "mate_tolerance is missing",
        ),
        ({"overrides": [{"islands": 1, "set": {"barriers": pen(29)}}]}, "keep those over 30 pixels"),
        ({"overrides": [{"islands": 1, "set": {"barriers": pen(0)}}]}, "differ in their barriers"),
        (
            {"schedule": [{"setting": "barriers", "generations": 2, "values": [pen(9)], "islands": 1}]},
            "on only some tiles",
        ),
        (
            {"kinds": [{"name": "a", "count": 3, "speed": 1, "senses": {"sense": "age"}}]},
            "only with the breeding spawn",
        ),
    ],
)
def test_a_landscape_that_could_not_hold_together_is_refused(change, words):
    with pytest.raises(skerry.InputError, match=words):
        skerry.Simulation(
            FIELD | {"migration": {"select": "border"}, "kinds": [WALKERS]}, islands=2, settings=change
        )
