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


LEARNER = {
    "name": "a",
    "count": 6,
    "speed": 2,
    "layers": [2],
    "senses": [{"sense": "nearest", "kind": "a", "move_reward": 1}],
}


@pytest.mark.parametrize(("more", "changes"), [({}, False), ({"format": 2}, True)])
def test_a_learner_that_does_not_evolve_keeps_its_founders_weights(more, changes):
    control = LEARNER | {"learning_rate": 0.1, "evolve": False}
    sim = skerry.Simulation(
        {"generation_ticks": 30, "vision_range": 900, "kinds": [control]} | more, seed=1, islands=1
    )
    founders = sim.weights("a")
    sim.run(2)
    assert (sim.weights("a") != founders).any() == changes


def test_a_fitness_function_has_the_traits_that_a_configs_fitness_can_weigh():
    kind = LEARNER | {"senses": [{"sense": "age"}], "traits": [{"name": "red"}]}
    called, stated = (
        skerry.Simulation({"generation_ticks": 5, "kinds": [kind | more]}, seed=1, islands=1)
        for more in ({}, {"fitness": "traits.red"})
    )
    called.run(3, fitness=lambda rows: rows["traits.red"])
    stated.run(3)
    assert called.population.fitness.equals(stated.population.fitness)


def test_a_branch_can_take_another_optimiser(tmp_path):
    kind = LEARNER | {"senses": [{"sense": "age"}], "breeding": "cma_es", "step_size": 0.3}
    with skerry.Simulation(
        {"generation_ticks": 5, "kinds": [kind]}, islands=1, output=tmp_path / "run"
    ) as sim:
        sim.run(2)
    branch = skerry.Simulation(start_from=f"{tmp_path / 'run'}@2", settings={"kinds.a.breeding": "neat"})
    branch.run(1)
    assert "step_size" not in branch.config["kinds"][0] and len(branch.population) == 6
