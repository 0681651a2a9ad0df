"""A user's function as the task."""

import copy
import json
import sys

import numpy as np
import pandas as pd
import program
import pytest
import scripts
import skerry
from program import ROOT

FIT = {"name": "fit", "population": 20, "inputs": 3, "outputs": 2}
VECTOR = {"name": "x", "population": 12, "dimensions": 30}
GROWING = {"add_node_rate": 0.8, "add_connection_rate": 1}
X = np.random.default_rng(0).normal(size=(4, 20, 3))


def config(*kinds):
    return {
        "kinds": list(kinds),
        "seed": 3,
        "islands": 2,
        "migration": {"interval": 2},
        "archive_interval": 4,
    }


def sphere(brains):
    x = brains.weights.astype(float)
    noise = np.random.default_rng(brains.seed).normal(size=len(x))
    return pd.DataFrame({"fitness": 1e6 - (x**2).sum(axis=1), "first": x[:, 0], "distance": noise})


@pytest.mark.parametrize(
    "brain",
    [
        GROWING | {"activation_function": "tanh"},
        GROWING | {"recurrent": True, "linear_outputs": True},
        {"layers": [5, 4, 2], "activations": ["relu", "tanh", "sigmoid"]},
        {"layers": [5, 2], "recurrent": True, "linear_outputs": True},
    ],
)
def test_brains_answer_as_numpys_brain_does_and_remember_until_they_are_reset(brain):
    seen = {}

    def task(brains):
        answers = [brains(x) for x in X]
        brains.reset()
        assert np.array_equal(brains(X[0]), answers[0])
        seen[brains.generation, brains.island] = brains.ids.tolist(), np.array(answers)
        return answers[-1][:, 0]

    with skerry.Simulation(config(FIT | brain), task=task) as sim:
        sim.run(6)
        champion, oracle = sim.champion("fit", 5, 1), sim.brain("fit", 5, 1)
    ids, answers = seen[5, 1]
    row, memory = ids.index(champion.graph["id"]), np.zeros(oracle.memory)
    assert bool(oracle.memory) == ("recurrent" in brain) and champion.graph["fitness"] == answers[-1, row, 0]
    for x, answer in zip(X, answers, strict=True):
        outputs, memory = np.split(oracle([*x[row], *memory]), [2])
        assert np.allclose(outputs, answer[row], atol=1e-4)


def test_weights_go_node_by_node_with_the_bias_between_the_inputs_and_the_layer_before():
    def task(brains):
        w = brains.weights
        first, second = w[:, :16].reshape(-1, 4, 4), w[:, 16:].reshape(-1, 2, 5)
        hidden = np.tanh(np.einsum("nij,nj->ni", first[..., :3], X[0]) + first[..., 3])
        assert np.allclose(
            brains(X[0]), second[..., 0] + np.einsum("nij,nj->ni", second[..., 1:], hidden), atol=1e-5
        )
        task.best = w[w[:, 20].argmax()]
        return w[:, 20]

    kind = FIT | {"layers": [4, 2], "activation_function": "tanh", "linear_outputs": True}
    with skerry.Simulation(config(kind), task=task) as sim:
        sim.run(2)
        assert np.array_equal(sim.champion_weights("fit", island=1), task.best)


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    folder = tmp_path_factory.mktemp("task") / "whole"
    with skerry.Simulation(config(VECTOR), task=sphere, output=folder) as sim:
        sim.run(10)
    return folder


def test_the_record_has_the_unrounded_fitness_and_the_measures_that_the_task_gave(whole):
    run = skerry.open_run(whole)
    rows, best = run.table("population", -1), run.champion_weights("x").astype(float)
    top = rows.loc[rows["fitness"].idxmax()]
    assert top["fitness"] == 1e6 - (best**2).sum() and top["score"] == np.float32(top["fitness"])
    assert top["first"] == best[0] and rows["distance"].std() > 0.3 and not rows["meals"].any()
    assert rows["fitness"].mean() > run.table("population", 0)["fitness"].mean() + 1
    assert len(run.table("migrations")) and run.kind_settings("x")["measures"] == ["first"]
    assert json.loads((whole / "config.json").read_text()) == run.config


def test_a_stored_kind_has_no_setting_of_a_world(whole):
    assert not {"motion", "speed", "senses", "count", "vision_range"} & set(
        skerry.open_run(whole).kind_settings("x")
    )


def test_a_resume_a_copy_and_a_branch_go_on_to_the_same_bits(whole, tmp_path):
    with skerry.Simulation(config(VECTOR), task=sphere, output=tmp_path / "run") as sim:
        sim.run(0)
    for more in 3, 7:
        with skerry.Simulation(config(VECTOR), task=sphere, output=tmp_path / "run", resume=True) as sim:
            twin = copy.copy(sim)
            sim.run(more)
    twin.run(7)
    assert program.digest(tmp_path / "run") == twin.digest == program.digest(whole)
    with skerry.Simulation(start_from=f"{whole}@7", task=sphere) as branch:  # 4 to 6 come from the record
        branch.run(3)
        assert branch.table("population", 9).equals(skerry.open_run(whole).table("population", 9))


def test_a_maps_weights_are_those_that_earned_its_rows_even_where_the_record_is_thinned():
    cells = {"measure": "first", "least": -2, "most": 2, "cells": 40}
    mapped = config(VECTOR | {"breeding": "map_elites", "descriptors": [cells]}) | {"log_interval": 100}
    with skerry.Simulation(mapped, task=sphere) as sim:
        assert sim.weights("x", elites=True).shape == (0, 30)
        sim.run(9)
        rows, x = sim.elites("x", island=1), sim.weights("x", 1, elites=True).astype(float)
    assert rows["generation"].nunique() > 3 and (rows["fitness"] == 1e6 - (x**2).sum(axis=1)).all()
    with (
        skerry.Simulation(config(VECTOR), task=sphere) as sim,
        pytest.raises(skerry.InputError, match="no map"),
    ):
        sim.weights("x", elites=True)


def test_a_failure_leaves_the_run_where_it_stood(whole):
    def flaky(brains):
        if (brains.generation, brains.island) in fails:
            fails.pop(0)
            raise KeyError("mine")
        return sphere(brains).sort_values("fitness")

    fails = [(0, 1), (4, 1)]
    with skerry.Simulation(config(VECTOR), task=flaky) as sim:
        for stands in 0, 4:
            with pytest.raises(KeyError, match="mine"):
                sim.run(10)
            assert sim.generation == stands
        sim.run(6)
        assert sim.digest == program.digest(whole)


def test_a_config_may_weigh_the_measures_and_a_fitness_function_has_the_last_word():
    with skerry.Simulation(config(VECTOR | {"fitness": {"first": 2, "distance": -1}}), task=sphere) as sim:
        sim.run(1)
        sim.run(1, fitness=lambda rows: rows["first"])
        weighed, judged = sim.table("population", 0), sim.table("population", 1)
    assert np.allclose(weighed["fitness"], 2 * weighed["first"] - weighed["distance"], atol=1e-6)
    assert (judged["fitness"] == judged["first"]).all()


@pytest.mark.parametrize(
    ("kind", "task", "cause"),
    [
        (FIT, None, "none is given"),
        (FIT, "xor", "must be a function"),
        (FIT, lambda b: None, "gave None as fitness"),
        (FIT, lambda b: b(X[0]), r"shape \(20, 2\) as fitness"),
        (FIT, lambda b: b(X[0, :, :2]), r"shape \(20, 2\), but the brains take \(20, 3\)"),
        (FIT, lambda b: b([0, np.nan, 0]), "input 1 of row 0 is nan"),
        (FIT, lambda b: b.weights, "give it layers"),
        (FIT, lambda b: [np.inf] * 20, "gave inf for row 0"),
        (FIT, lambda b: {"reward": np.ones(20)}, "one must be fitness"),
        (FIT, lambda b: {"fitness": np.ones(20), "id": b.ids}, "id, which is taken"),
        (FIT, lambda b: {"fitness": np.ones(20), "a b": b.ids}, "a name must be"),
        (FIT, lambda b: {"fitness": np.ones(20), "far": ["x"] * 20}, "other than numbers as far"),
        (FIT, lambda b: {"fitness": np.ones(20), f"m{b.generation}": b.ids}, "gave no measure m0"),
        (FIT, lambda b: dict.fromkeys(["fitness", "late"][: b.generation + 1], b.ids), "new measure late"),
        (FIT, lambda b: pd.Series(1, range(1, 21)), "does not name each"),
        (FIT | {"fitness": {"scroe": 1}}, lambda b: b.ids, "no measure scroe.* the kind's fitness"),
        ({"name": "a", "population": 8}, sphere, "inputs and outputs, or dimensions"),
        (VECTOR, lambda b: b([]), "no brain to run"),
        (VECTOR | {"inputs": 2}, sphere, "not with dimensions"),
        (FIT | {"speed": 2}, sphere, "speed goes only with a world"),
        (FIT | {"breeding": "spawn"}, sphere, "only with a world"),
        (FIT | {"layers": [4, 3]}, sphere, "must end with its 2 outputs"),
        ({"name": "a", "count": 2, "speed": 1, "senses": [{"sense": "age"}]}, sphere, "task is world"),
    ],
)
def test_a_mistake_is_refused_with_its_cause(kind, task, cause):
    with pytest.raises(skerry.InputError, match=cause), skerry.Simulation(config(kind), task=task) as sim:
        sim.run(2)


def test_brains_that_outlive_their_call_are_refused():
    kept = []
    with skerry.Simulation(config(FIT), task=lambda brains: kept.append(brains) or np.ones(20)) as sim:
        sim.run(1)
    with pytest.raises(skerry.InputError, match="gone"):
        kept[0](X[0])


def test_commands_work_on_its_record_or_say_why_not(whole, tmp_path):
    said = program.skerry("describe", "methods", whole).stdout
    assert "vector of 30" in said and "[Describe the function" in said and "pixels" not in said
    assert "first" in program.skerry("compare", whole, whole).stdout
    program.skerry("export", whole, "--format", "genomes", "--population", "--output", tmp_path / "all")
    (saved,) = (tmp_path / "all").glob("*.json")
    assert len(json.loads(saved.read_text())) == 24
    with skerry.Simulation(config(VECTOR | {"founders": saved}), task=sphere) as sim:
        assert (sim.weights("x") == skerry.open_run(whole).champion_weights("x", island=0)).all(axis=1).any()
    out = "--output", tmp_path / "out"
    for words in (
        ("view", whole),
        ("replay", whole, "--generation", 1, *out),
        ("probe", whole, "--generation", 1, "--kind", "x", "--other", "x", *out),
        ("tournament", whole, *out),
        ("compare", whole, whole, "--against", "unevolved"),
        ("export", whole, "--format", "moonai", *out),
        ("bench", "--world", whole / "config.json"),
    ):
        assert "has the task function and no world" in program.skerry(*words, status=2).stderr
    assert "none is given" in program.skerry("run", whole / "config.json", *out, status=2).stderr
    assert not (tmp_path / "out").exists()
    run = skerry.open_run(whole)
    for draw in "survivors", "counts", "response", "world", "trajectories", "occupancy", "behaviour":
        with pytest.raises(skerry.RecordError, match="needs a world"):
            getattr(skerry.figures, draw)(run)


def test_a_thinned_record_cannot_be_played_again(tmp_path):
    with skerry.Simulation(config(VECTOR) | {"log_interval": 2}, task=sphere, output=tmp_path) as sim:
        sim.run(4)
    with pytest.raises(skerry.InputError, match="generation 1 of .* cannot be played again"):
        skerry.Simulation(start_from=f"{tmp_path}@3", task=sphere)


def test_the_gymnasium_example_solves_cartpole_on_two_ranks_as_on_one(tmp_path):
    import gymnasium

    options = {"program": sys.executable, "env": scripts.PATH}
    said = program.skerry("-B", ROOT / "examples/cartpole.py", tmp_path / "two", ranks=2, **options).stdout
    assert "a mean reward of 500 " in said and "on 2 ranks" in said
    run = skerry.open_run(tmp_path / "two")
    with skerry.Simulation(run.config, task=skerry.tasks.gymnasium("CartPole-v1", episodes=5)) as alone:
        alone.run()
        assert alone.digest == program.digest(tmp_path / "two")
    brain, environment, steps = run.brain("cart"), gymnasium.make("CartPole-v1"), 0
    for seed in range(10):
        seen, over = environment.reset(seed=seed)[0], [False]
        while not any(over):
            seen, _, *over, _ = environment.step(int(brain(seen)[0] > 0.5))
            steps += 1
    assert steps / 10 >= environment.spec.reward_threshold


def test_an_environment_that_may_never_end_needs_a_limit():
    with pytest.raises(skerry.InputError, match="give max_episode_steps"):
        skerry.tasks.gymnasium("CliffWalking-v1")
    cliff = skerry.tasks.gymnasium("CliffWalking-v1", max_episode_steps=7)
    with skerry.Simulation(config(FIT | {"inputs": 48, "outputs": 4}), task=cliff) as sim:
        sim.run(1)
        assert sim.table("population")["steps"].max() == 7


def test_the_champion_of_a_task_outlasts_a_restart():
    point = {"name": "x", "dimensions": 3, "population": 8, "breeding": "cma_es"}
    with skerry.Simulation({"kinds": [point]}, seed=1, task=lambda b: -((b.weights - 2) ** 2).sum(1)) as sim:
        sim.run(20)
        while sim.generation < 300 and abs(sim.champion_weights("x", -1) - 2).max() < 0.5:
            sim.run(1)
        assert sim.generation < 300 and sim.champion_weights("x") == pytest.approx([2, 2, 2], abs=1e-4)


def test_gymnasiums_actions_span_their_space():
    swing, climb = skerry.tasks.gymnasium("Pendulum-v1"), skerry.tasks.gymnasium("MountainCar-v0")
    assert (swing.inputs, swing.outputs, climb.inputs, climb.outputs) == (3, 1, 2, 3)
    assert swing.actions(np.array([[-3.0], [0], [0.5]]), -1, 1).tolist() == [[-2], [0], [1]]
    assert climb.actions(np.array([[0.1, 0.2, 0.9], [0.7, 0.2, 0.1]])) == [2, 0]
    with pytest.raises(skerry.InputError, match="needs 3 inputs and 1 outputs"):
        skerry.Simulation(config(FIT), task=swing).run(1)
