"""Teams in a world that persists, and a fitness function with births at any tick."""

import threading

import program
import pytest
import skerry
from program import digest

GRASS = {"name": "grass", "count": 150, "respawn_rate": 0.1}
HARE = {
    "name": "hare",
    "count": 40,
    "speed": 1,
    "initial_energy": 30,
    "energy_drain_per_tick": 0.5,
    "senses": [{"sense": "nearest", "kind": "grass"}],
    "diet": [{"kind": "grass", "reach": 10, "energy": 10}],
}
SPAWNING = {
    "breeding": "spawn",
    "max_count": 200,
    "spawn_min_energy": 50,
    "spawn_cost": 25,
    "spawn_interval": 5,
}
WOLVES = {
    "name": "wolf",
    "count": 4,
    "team": 2,
    "population": 16,
    "speed": 3,
    "fitness": {"meals": 1},
    "senses": [{"sense": "nearest", "kind": "hare"}],
    "diet": [{"kind": "hare", "reach": 4, "energy": 5}],
}
FIELD = {"seed": 3, "grid_width": 300, "grid_height": 300, "generation_ticks": 30, "islands": 2}


def test_teams_learn_to_hunt_a_kind_that_spawns(tmp_path):
    hunt = FIELD | {
        "max_generations": 12,
        "kinds": [GRASS, HARE | SPAWNING | {"energy_drain_per_tick": 0.1}, WOLVES],
    }
    run = skerry.open_run(program.run(tmp_path / "whole", hunt))
    wolves = run.table("generations", kinds="wolf").groupby("generation").mean_meals.mean()
    assert wolves[-3:].mean() > 2 * wolves[0] > 0
    hares = run.table("population", kinds="hare")
    assert (hares.death == "eaten").any() and (hares.born > 0).any() and hares.id.is_unique
    first_worlds = run.table("episodes", kinds="hare").query("episode == 0")
    assert (
        first_worlds.eaten.sum()
        == (hares.death == "eaten").sum()
        < run.table("episodes", kinds="hare").eaten.sum()
    )
    program.run(tmp_path / "cut", hunt, "--generations", 3, "--backend", "reference")
    program.skerry("run", "--resume", tmp_path / "cut", "--generations", 12, ranks=2)
    assert digest(tmp_path / "cut") == digest(tmp_path / "whole")
    program.skerry("replay", tmp_path / "whole", "-g", 7, "--episode", 5, "--output", tmp_path / "trial")


def replacing(**own):
    kinds = [GRASS, HARE | {"breeding": "replace", **own}, WOLVES | {"population": 4}]
    return FIELD | {"max_generations": 5, "kinds": kinds}


def test_a_fitness_function_chooses_the_parents_at_any_tick_and_its_run_replays(tmp_path):
    threads = set()

    def far(rows):
        threads.add(threading.get_ident())
        return rows.distance.astype(float) - rows.meals

    typed = program.run(tmp_path / "typed", replacing(fitness={"distance": 1, "meals": -1}))
    with skerry.Simulation(replacing(), output=tmp_path / "given", threads=2) as sim:
        sim.run(fitness={"hare": far})
    assert digest(tmp_path / "given") == digest(typed) and threads == {threading.get_ident()}
    assert set(sim.given_parents.episode) == {0, 1} and sim.given_parents.tick.nunique() > 5
    program.skerry("replay", tmp_path / "given", "-g", 4, "--island", 1, "--output", tmp_path / "again")


def test_an_exception_in_a_round_of_births_drops_the_generation():
    sim, plain = skerry.Simulation(replacing()), skerry.Simulation(replacing())
    sim.run(2)
    with pytest.raises(ZeroDivisionError):
        sim.run(1, fitness={"hare": lambda rows: 1 / 0 if (rows.death == "none").all() else None})
    sim.run()
    plain.run()
    assert sim.digest == plain.digest
