"""Fitness from weights and from callbacks, and target_fitness."""

import os
import signal

import numpy as np
import pandas as pd
import program
import pytest
import scripts
import skerry
import worlds
from program import SMALL, digest

WORLD = SMALL | {"islands": 3, "archive_interval": 5}


def thrift(rows):
    return rows.meals.astype(float) - rows.distance.astype(float) / 1024


def weighed(weights=None):
    own = {"fitness": weights or {"meals": 1, "distance": -1 / 1024}}
    return WORLD | {"kinds": {"predator": own, "prey": own}}


@pytest.fixture(scope="module")
def typed(tmp_path_factory):
    return program.run(tmp_path_factory.mktemp("typed") / "run", weighed())


def test_a_callback_evolves_as_the_same_weights_do_and_its_run_replays(typed, tmp_path):
    out = tmp_path / "out"
    with skerry.Simulation(WORLD, output=out, settings={"log_interval": 4}) as sim:
        sim.run(fitness=lambda rows: thrift(rows).sort_values())
    rows = sim.population
    assert digest(out) == digest(typed) and np.array_equal(rows.fitness, thrift(rows))
    program.skerry(
        "export",
        out,
        "--format",
        "h5",
        "--generations",
        9,
        "--tables",
        "generations",
        "--output",
        tmp_path / "cut.h5",
    )
    for record in out, tmp_path / "cut.h5":
        program.skerry("replay", record, "-g", 9, "--island", 1, "--output", f"{record}.replayed")
    program.skerry(
        "tournament", out, "-g", 8, "--entrant", "champion", "--episodes", 1, "--output", tmp_path / "t.csv"
    )


def test_a_callback_sees_the_rows_that_are_recorded_and_may_leave_them():
    seen, sim, plain = [], skerry.Simulation(WORLD), skerry.Simulation(WORLD)
    sim.run(2, fitness={"prey": seen.append})
    plain.run(2)
    recorded = plain.table("population", kinds="prey").drop(columns="species")
    assert (pd.concat(seen).to_numpy() == recorded.to_numpy()).all() and len(seen) == 6
    assert sim.digest == plain.digest and sim.given_fitness.empty


def interrupt(_):
    os.kill(os.getpid(), signal.SIGINT)
    while True:
        pass


@pytest.mark.parametrize(
    ("fault", "error", "cause"),
    [
        (lambda rows: 1 / 0, ZeroDivisionError, "division"),
        (lambda rows: rows.meals * np.nan, skerry.InputError, "gave nan for row 0 of prey on island 1"),
        (lambda rows: [1, 2], skerry.InputError, "one number for each of 20 rows"),
        (interrupt, KeyboardInterrupt, None),
    ],
)
def test_a_failing_callback_reaches_the_caller_and_the_run_goes_on(typed, tmp_path, fault, error, cause):
    def failing(rows):
        due = (rows.generation[0], rows.island[0], rows.kind[0]) == (5, 1, "prey")
        return fault(rows) if due else thrift(rows)

    sim = skerry.Simulation(WORLD, output=tmp_path)
    with pytest.raises(error, match=cause):
        sim.run(fitness=failing)
    assert sim.generation == 5 == len(skerry.open_run(tmp_path).span)
    sim.run(fitness=thrift)
    assert sim.digest == digest(typed)
    sim.close()


def test_when_one_rank_of_a_gpu_run_fails_all_stand_still(typed, tmp_path):
    script = f"""
        def thrift(rows, bad=None):
            assert (rows.generation[0], rows.island[0]) != bad
            return rows.meals.astype(float) - rows.distance.astype(float) / 1024

        with skerry.Simulation({WORLD!r}, backend="cuda") as sim:
            for bad in (2, 1), (3, 2), (4, 0):
                try:
                    sim.run(fitness=lambda rows: thrift(rows, bad))
                except AssertionError if sim.rank == bad[1] // 2 else skerry.SimulationError:
                    pass
                assert sim.generation == bad[0]
            sim.run(fitness=thrift)
            assert sim.digest == {digest(typed)!r} and sim.world(2).state("prey")["id"][0] % 3 == 2
    """
    scripts.run(tmp_path, script, program.emulated_library(), ranks=2)


def test_each_measure_is_the_records_column_and_meals_are_told_apart():
    weights = {"meals": 1, "age": 2, "energy": 3, "distance": -4, "alive": 5, "nodes": 6, "links": 7}
    config = worlds.world(traits={"name": "hue"}, fitness=weights) | {"episodes": 3}
    sim = skerry.Simulation(
        config, settings={"kinds.a.fitness.meals.b": 1000, "kinds.a.fitness": {"traits.hue": 8}}
    )
    world, of_b = sim.world(), 0
    for episode in range(3):
        world.reset(episode)
        world.step(40)
        of_b += world.state("a")["meals.b"] / 3
    sim.run(1)
    rows, hues = sim.table("population", kinds="a"), sim.population_traits.value
    assert 0 < of_b.sum() < rows.meals.sum()
    assert np.allclose(rows.fitness, rows[list(weights)] @ pd.Series(weights) + 8 * hues + 1000 * of_b)


def test_foods_are_weighed_for_teams_and_in_tournaments(tmp_path):
    config = worlds.world(team=3, population=5, fitness={"meals.b": 2, "meals.food": 2})
    out = program.run(tmp_path / "run", config, "-g", 1)
    rows = skerry.open_run(out).table("population", kinds="a")
    program.skerry("tournament", out, "--output", tmp_path / "t.csv")
    played = pd.read_csv(tmp_path / "t.csv").query("kind == 'a'")
    assert (
        rows.meals.any()
        and np.allclose(rows.fitness, 2 * rows.meals)
        and np.allclose(played.fitness, 2 * played.meals)
    )


@pytest.mark.parametrize(
    ("kind", "cause"),
    [
        (
            {"fitness": {"meals.fod": 1}},
            "fitness.meals.fod is not a measure of prey, .* nodes, links, novelty, meals.food",
        ),
        ({"fitness": {"meals": "many"}}, "fitness.meals is .many., but must be between"),
        ({"fitness": [1]}, "must be an object"),
        ({"fitness": {}, "fitness_kill_weight": 2}, "fitness_kill_weight does nothing beside fitness"),
    ],
)
def test_bad_weights_are_named(kind, cause):
    with pytest.raises(skerry.InputError, match=cause):
        skerry.Simulation(SMALL | {"kinds": {"prey": kind}})


def test_a_target_ends_the_run_in_the_generation_that_meets_it_until_it_is_raised(typed, tmp_path):
    best = skerry.open_run(typed).table("generations", kinds="prey").groupby("generation").best_fitness.max()
    record = best[:11].idxmax()
    out = program.run(
        tmp_path / "out", weighed(), "--set", f"kinds.prey.target_fitness={float(best[record])!r}", ranks=2
    )
    assert "target_fitness is reached" in program.skerry("run", "--resume", out).stdout
    assert record > 0 and skerry.open_run(out).span == range(record + 1)
    assert not skerry.Simulation(start_from=out).finished
    program.skerry("run", "--resume", out, "--set", "kinds.prey.target_fitness=1e6")
    assert digest(out) == digest(typed)


def test_a_callback_scores_all_who_lived_in_a_generation_and_its_champions_can_be_found(tmp_path):
    kinds = {"prey": {"breeding": "replace", "max_age": 7}}
    with skerry.Simulation(SMALL | {"birth_interval": 1, "kinds": kinds}, output=tmp_path / "out") as sim:
        sim.run(3, fitness=lambda rows: rows.distance + 1)
    rows = sim.table("population", 2, kinds="prey")
    assert len(rows) > 5 * SMALL["prey_count"] and np.array_equal(rows.fitness, rows.distance + 1)
    program.skerry("replay", tmp_path / "out", "--generation", 2)
    program.skerry("tournament", tmp_path / "out", "--entrant", "champion", "--output", tmp_path / "t")
