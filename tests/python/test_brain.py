"""Brains as NumPy functions and as ONNX models."""

import json
import math
import random

import neat
import networkx as nx
import numpy as np
import onnx
import onnxruntime
import program
import pytest
import skerry
from neat.aggregations import sum_aggregation
from neat.export import export_network_json
from worlds import BRAINS


def by_hand():
    graph = nx.DiGraph()
    for node, role in {0: "input", 1: "input", 2: "bias", 3: "output", 4: "output", 90: "hidden"}.items():
        graph.add_node(node, type=role)
    graph.add_weighted_edges_from([(0, 90, 2), (2, 90, -1), (90, 3, 3), (1, 3, 0.5)])
    graph.add_edge(0, 3, weight=9, enabled=False)
    return graph


def test_a_brain_computes_what_its_links_say():
    def sigmoid(x):
        return 1 / (1 + math.exp(-4.9 * x))

    for settings, f in (
        ({"sigmoid_slope": 4.9}, sigmoid),
        ({"activation_function": "tanh"}, math.tanh),
        ({"activation_function": "ReLU"}, lambda x: max(x, 0)),
    ):
        found = skerry.Brain(by_hand(), settings)([0.6, -0.8])
        assert found.dtype == np.float32 and found == pytest.approx([f(3 * f(0.2) - 0.4), f(0)], abs=1e-6)


@pytest.mark.parametrize("name", BRAINS)
def test_onnxruntime_agrees_with_numpy(name, tmp_path):
    sim = skerry.Simulation(BRAINS[name])
    sim.run()
    brain = sim.brain("a")
    brain.to_onnx(tmp_path / "brain.onnx")
    onnx.checker.check_model(onnx.load(str(tmp_path / "brain.onnx")), full_check=True)
    inputs = np.random.default_rng(1).uniform(-1, 1, (200, len(brain.inputs))).astype(np.float32)
    (outputs,) = onnxruntime.InferenceSession(tmp_path / "brain.onnx").run(["outputs"], {"inputs": inputs})
    assert len(sim.champion("a")) > len(brain.inputs) + 1 + len(brain.outputs) and outputs.std(0).max() > 1e-3
    np.testing.assert_allclose(outputs, brain(inputs), rtol=1e-5, atol=1e-5)


def test_an_exported_genome_is_the_champions_brain(tmp_path):
    run = skerry.open_run(program.run(tmp_path / "run", BRAINS["tanh"]))
    program.skerry(
        "export", tmp_path / "run", "--format", "genomes", "--kind", "a", "--output", tmp_path / "saved"
    )
    file, inputs = tmp_path / "saved/genomes.json", np.linspace(-1, 1, len(run.brain("a").inputs))
    assert list(skerry.Brain(file, run.kind_settings("a"), index=-1)(inputs)) == list(run.brain("a")(inputs))
    with pytest.raises(skerry.RecordError, match="cannot read genome 99"):
        skerry.Brain(file, index=99)


def test_what_does_not_fit_is_refused():
    with pytest.raises(ValueError, match="this brain takes 2"):
        skerry.Brain(by_hand())([1, 2, 3])
    with pytest.raises(skerry.RecordError, match="layers have 7 nodes, but the genome has 3"):
        skerry.Brain(by_hand(), {"layers": [5, 2]})
    with pytest.raises(skerry.RecordError, match="no cycle"):
        skerry.Brain(nx.compose(by_hand(), nx.DiGraph([(3, 90)])))


def shuffled(seed, recurrent):
    """A genome of 3 inputs and 2 outputs, with its ids and its lists in no order."""
    rng = random.Random(seed)
    ids = rng.sample(range(12), 9)
    inputs, bias, hidden, outputs = ids[:3], ids[3], ids[4:7], ids[7:]
    ends = [(a, b) for b in hidden + outputs for a in [*inputs, bias]]
    ends += [(a, b) for a in hidden + outputs * recurrent for b in outputs + hidden * recurrent]
    roles = ["input"] * 3 + ["bias"] + ["hidden"] * 3 + ["output"] * 2
    numbers = {"input": 0, "hidden": 1, "output": 2, "bias": 3}
    nodes = [
        {"id": i, "type": rng.choice([r, r.upper(), numbers[r]])} for i, r in zip(ids, roles, strict=True)
    ]
    links = [
        {"in": a, "out": b, "weight": rng.uniform(-2, 2), "enabled": rng.random() < 0.8} for a, b in ends
    ]
    return {"nodes": rng.sample(nodes, 9), "connections": rng.sample(links, len(links))}


def engines_moves(file, **settings):
    """What a creature that the file founds senses in each tick, and how it then moves. Also its settings."""
    senses = [{"sense": "velocity"}, {"sense": "age"}]
    kind = {"name": "a", "count": 1, "speed": 1, "motion": "direct", "senses": senses, "founders": file}
    sim = skerry.Simulation({"kinds": [kind | settings], "generation_ticks": 8, "seed": 1}, threads=1)
    world, moves = sim.world(), [[0, 0]]
    for _ in range(8):
        world.step()
        moves.append([world.state("a")[name][0] for name in ("vx", "vy")])
    return np.column_stack([moves[:-1], np.arange(8) / 8]), moves[1:], sim.kind_settings("a")


def move_of(outputs, settings):
    wish = np.array(outputs) if settings["activation_function"] == "tanh" else 2 * np.array(outputs) - 1
    return wish / max(np.hypot(*wish), 1)


def brains_moves(brain, inputs, settings):
    memory, moves = np.zeros(brain.memory), []
    for sensed in inputs:
        outputs, memory = np.split(brain([*sensed, *memory]), [2])
        moves.append(move_of(outputs, settings))
    return moves


@pytest.mark.parametrize("seed", range(12))
def test_a_file_gives_the_engines_brain_with_or_without_the_library(seed, tmp_path, lose_library):
    file, recurrent = tmp_path / "genome.json", seed % 2 == 1
    genome = shuffled(seed, recurrent)
    saved = [genome, [{"genome": genome}], {"population": [genome]}][seed % 3]
    file.write_text(json.dumps(saved), ["utf-8", "utf-8-sig", "utf-16"][seed // 4])
    inputs, moves, settings = engines_moves(
        file, **{"recurrent": True, "max_hidden_nodes": 3} if recurrent else {}
    )
    first = skerry.Brain(file, settings)
    lose_library()
    second, some = skerry.Brain(file, settings), np.linspace(-1, 1, len(first.inputs))
    np.testing.assert_allclose(brains_moves(first, inputs, settings), moves, atol=1e-5)
    np.testing.assert_allclose(second(some), first(some), atol=1e-6)


def test_a_graph_is_the_brain_that_the_engine_makes_of_it(tmp_path):
    graph = nx.DiGraph()
    for node, role in {2: "input", 0: "input", 1: "input", 3: "bias", 5: "output", 4: "output"}.items():
        graph.add_node(node, type=role)
    graph.add_weighted_edges_from([(1, 5, 2), (3, 4, -1), (0, 4, 1)])
    skerry.save_genomes(graph, tmp_path / "saved.json")
    inputs, moves, settings = engines_moves(tmp_path / "saved.json")
    np.testing.assert_allclose(
        brains_moves(skerry.Brain(graph, settings), inputs, settings), moves, atol=1e-5
    )


@pytest.mark.filterwarnings("ignore:.*utcnow")
@pytest.mark.parametrize("name", ["sigmoid", "tanh"])
@pytest.mark.parametrize("form", ["feed-forward", "recurrent", "with a silent output"])
def test_neat_pythons_own_export_moves_as_it_computes_there(name, form, tmp_path, lose_library):
    """Node 9 has no link into it, so it is not exported."""
    rng, function = random.Random(2), getattr(neat.activations, f"{name}_activation")
    sources = (
        {7: [-1, -3], 0: [7, -2], 1: [0, -3]} if form == "feed-forward" else {7: [-3, 7, 0], 0: [7, 0, 1, 9]}
    )
    sources |= {1: [-1, 0]} if form == "recurrent" else {}
    nodes = [
        (
            node,
            function,
            sum_aggregation,
            rng.uniform(-0.3, 0.3),
            0.8,
            [(a, rng.uniform(-0.6, 0.6)) for a in each],
        )
        for node, each in sources.items()
    ]
    network = (neat.nn.FeedForwardNetwork if form == "feed-forward" else neat.nn.RecurrentNetwork)(
        [-1, -2, -3], [0, 1], nodes
    )
    export_network_json(network, str(file := tmp_path / "winner.json"))
    more = {} if form == "feed-forward" else {"recurrent": True, "max_hidden_nodes": 1}
    inputs, moves, settings = engines_moves(file, activation_function=name, **more)
    np.testing.assert_allclose(
        [move_of(network.activate(sensed), settings) for sensed in inputs], moves, atol=1e-5
    )
    np.testing.assert_allclose(brains_moves(skerry.Brain(file, settings), inputs, settings), moves, atol=1e-5)
    bare = skerry.Brain(file, {key: value for key, value in settings.items() if key != "recurrent"})
    np.testing.assert_allclose(brains_moves(bare, inputs, settings), moves, atol=1e-5)
    if more:
        with pytest.raises(skerry.RecordError, match="must be recurrent too"):
            skerry.Brain(file, settings | {"recurrent": False})
    lose_library()
    with pytest.raises(skerry.RecordError, match="needs Skerry's library"):
        skerry.Brain(file, settings)


def test_the_moonai_export_is_read_and_bad_files_are_refused_either_way(tmp_path, lose_library):
    run = skerry.open_run(program.run(tmp_path / "run", program.SMALL))
    program.skerry("export", tmp_path / "run", "--format", "moonai", "--output", tmp_path / "moon")
    kind = run.table("champions", -1).sort_values("fitness")["kind"].iloc[-1]
    good = json.dumps(shuffled(0, False))
    faults = [
        ('"in": ', '"in": 99'),
        ('"weight": ', '"weight": 5000, "was": '),
        ("true", '"yes"'),
        ("]}", ""),
    ]
    for _ in range(2):
        brain = skerry.Brain(tmp_path / "moon/genomes.json", run.kind_settings(kind), index=-1)
        some = np.linspace(-1, 1, len(brain.inputs))
        np.testing.assert_allclose(brain(some), run.brain(kind)(some), atol=1e-6)
        for old, new in faults:
            (tmp_path / "bad.json").write_text(good.replace(old, new, 1))
            with pytest.raises(skerry.RecordError, match="cannot read genome 0 of"):
                skerry.Brain(tmp_path / "bad.json")
        lose_library()
