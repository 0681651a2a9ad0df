"""Other programs' files of genomes, large ones of ours, and `skerry compare` on two."""

import json
import math
import random

import networkx as nx
import program
import pytest
import skerry
from program import SMALL

ONCE = {**SMALL, "max_generations": 1, "islands": 1}
FIXED = [{"id": id, "type": "input" if id < 15 else "bias" if id == 15 else "output"} for id in range(18)]


def save(path, value):
    path.write_text(json.dumps(value, indent=1))
    return path


def founded(folder, file, **settings):
    return skerry.open_run(program.run(folder, ONCE | settings, "--set", f"kinds.prey.founders={file}"))


def genome(*links):
    hidden = [{"id": id, "type": "hidden"} for id in {b for _, b, *_ in links} if id > 17]
    keys = "in", "out", "weight", "enabled"
    return {"nodes": FIXED + hidden, "connections": [dict(zip(keys, link, strict=False)) for link in links]}


@pytest.mark.parametrize("wrap", [lambda one: one, lambda one: {"genome": one, "fitness": -math.inf}])
def test_moonais_checkpoint_founds_a_kind(tmp_path, wrap):
    population = [wrap(genome(*((i, 16, 0.5) for i in range(size)))) for size in (1, 4, 2)]
    checkpoint = {"generation": 9, "population": population, "rng_state": "1f", "species_stagnation": []}
    run = founded(tmp_path / "run", save(tmp_path / "checkpoint.json", checkpoint))
    assert list(run.table("population", kinds="prey")["links"]) == ([1, 4, 2] * 7)[:20]


def test_an_export_past_the_limits_of_a_config_founds_a_kind(tmp_path):
    tiny = {"predator_count": 1, "prey_count": 2, "food_count": 1, "generation_ticks": 1, "elites": 0}
    old = program.run(tmp_path / "old", SMALL | tiny | {"islands": 40, "max_generations": 70})
    program.skerry("export", old, "--format", "genomes", "-g", "0-", "--output", tmp_path / "all")
    file = tmp_path / "all" / "genomes.json"
    assert file.stat().st_size > 16 << 20
    nodes = [len(json.loads(line.rstrip(","))["nodes"]) for line in file.read_text().split("\n")[2:-2:2]]
    new = founded(tmp_path / "new", file, prey_count=len(nodes), generation_ticks=1)
    assert list(new.table("population", kinds="prey")["nodes"]) == nodes and len(set(nodes)) > 3


def test_a_kind_takes_its_own_whatever_is_wrong_with_the_others(tmp_path):
    others = {"kind": "bird", "nodes": [], "connections": []}
    file = save(tmp_path / "g.json", [others, genome((3, 17, 1)) | {"kind": "prey"}, others])
    assert list(founded(tmp_path / "run", file).champion("prey").edges) == [(3, 17)]


@pytest.mark.parametrize("recurrent", [False, True])
def test_innovation_numbers_name_one_link_each_and_python_gives_the_same(finished, tmp_path, recurrent):
    if recurrent:
        looping = {"recurrent": True, "add_connection_rate": 1, "islands": 4}
        finished = program.run(tmp_path / "run", SMALL | looping)
    program.skerry("export", finished, "--format", "genomes", "--output", tmp_path / "out")
    exported, run = json.loads((tmp_path / "out" / "genomes.json").read_text()), skerry.open_run(finished)
    skerry.save_genomes((run.champion(g["kind"], 11, g["island"]) for g in exported), tmp_path / "g.json")
    ours, pythons = (
        {(link["in"], link["out"], link["innovation"]) for g in genomes for link in g["connections"]}
        for genomes in (exported, json.loads((tmp_path / "g.json").read_text()))
    )
    assert len(ours) == len({link[:2] for link in ours}) == len({link[2] for link in ours}) > 32
    assert ours == pythons and {(0, 16, 0), (0, 17, 1), (15, 17, 31)} < ours
    assert any(a in (16, 17) and b in (16, 17) for a, b, _ in ours) == recurrent


def neat_python(activation="sigmoid"):
    """Node 5 has only its bias, and output 0 feeds output 1 through node 17."""
    rng = random.Random(1)
    edges = [(-1, 0), (-15, 1), (-7, 2), (-2, 2), (2, 0), (5, 0), (0, 17), (17, 1), (-3, 1)]
    about = {"activation": {"name": activation, "custom": False}, "aggregation": {"name": "sum"}}
    nodes = [
        {"id": id, "type": "hidden" if id > 1 else "output", **about}
        | {"bias": rng.uniform(0, 0.3), "response": rng.uniform(0.5, 1.5)}
        for id in (5, 2, 0, 17, 1)
    ]
    nodes += [{"id": -1 - i, "type": "input", "activation": {"name": "identity"}} for i in range(15)]
    connections = [
        {"from": a, "to": b, "weight": rng.uniform(-0.3, 0.6), "enabled": a != -3} for a, b in edges
    ]
    return {
        "format_version": "1.0",
        "network_type": "feedforward",
        "nodes": nodes,
        "connections": connections,
    }


def sigmoid(x):
    return 1 / (1 + math.exp(-x))


@pytest.mark.parametrize(
    ("activation", "theirs", "ours"),
    [
        ("sigmoid", lambda x: sigmoid(5 * x), lambda x: sigmoid(2 * x)),
        ("tanh", lambda x: math.tanh(2.5 * x), math.tanh),
        ("relu", lambda x: max(x, 0), lambda x: max(x, 0)),
    ],
)
def test_a_network_of_neat_python_computes_what_it_did_there(tmp_path, activation, theirs, ours):
    network, inputs = neat_python(activation), [i / 15 for i in range(1, 16)]
    there = {-1 - i: value for i, value in enumerate(inputs)}
    for node in network["nodes"][:5]:
        links = [link for link in network["connections"] if link["to"] == node["id"] and link["enabled"]]
        total = sum(link["weight"] * there[link["from"]] for link in links)
        there[node["id"]] = theirs(node["bias"] + node["response"] * total)
    file = save(tmp_path / "winner.json", network)
    graph = founded(tmp_path / "run", file, activation_function=activation, sigmoid_slope=2).champion("prey")
    here = dict(enumerate([*inputs, 1]))
    for node in nx.topological_sort(graph):
        total = sum(link["weight"] * link["enabled"] * here[a] for a, link in graph.pred[node].items())
        here.setdefault(node, ours(total))
    assert [here[16], here[17]] == pytest.approx([there[0], there[1]], rel=1e-5) and 0 < there[1] < 1


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"sigmoid"', '"gauss"', "activation is gauss, but the kind's activation_function is sigmoid"),
        ('"sum"', '"max"', "aggregation is max"),
        ('"feedforward"', '"recurrent"', "network_type is recurrent, so the kind must be"),
        ('"feedforward"', '"ctrnn"', "network_type is ctrnn"),
        ('"output"', '"hidden"', "it has 15 inputs and 1 outputs, but this kind needs 15 and 2"),
        ('"from": -15', '"from": -16', "from -16 to 1 names a node"),
        ('"from": -7', '"from": 17', "cycle"),
    ],
)
def test_a_network_of_neat_python_that_cannot_be_ours_is_refused_by_cause(tmp_path, old, new, message):
    (tmp_path / "g.json").write_text(json.dumps(neat_python()).replace(old, new, 1))
    words = program.CLASSIC, "-g", 1, "--set", "kinds.prey.founders=g.json"
    assert message in program.skerry(*words, cwd=tmp_path, status=2).stderr


def test_two_genomes_are_compared_link_by_link(tmp_path):
    a = save(tmp_path / "a.json", genome((0, 16, 1), (1, 16, 0.5), (2, 17, 1), (3, 17, -1)))
    b = genome((0, 16, 1), (1, 16, -1), (2, 17, 1, False), (2, 40, 1), (40, 17, 0.25))
    b = save(tmp_path / "b.JSON", {"population": [{"genome": b}, {"genome": genome()}]})
    said = program.skerry("--compare", a, b).stdout
    assert said == program.skerry("compare", a, b).stdout
    assert "the first of 2 genomes" in said and "hidden nodes 1, links 5, enabled 4" in said
    assert f"distance: {3 / 5 + 0.4 * 1.5 / 3:g}," in said
    assert "3 in both, of which 2 differ; 1 only in A; 2 only in B" in said
    assert [" ".join(line.split()) for line in said.splitlines()[-5:]] == [
        "1 16 0.5 -1",
        "2 17 1 1 off",
        "3 17 -1 -",
        "40 17 - 0.25",
        "2 40 - 1",
    ]
    narrow = save(tmp_path / "c.json", {"nodes": FIXED[14:], "connections": []})
    assert "do not align" in program.skerry("compare", a, narrow, status=2).stderr
    assert "give two JSON files" in program.skerry("compare", a, tmp_path, status=2).stderr


def test_a_whole_population_is_saved_and_founds_its_like(finished, tmp_path):
    words = "export", finished, "--format", "genomes", "--population"
    program.skerry(*words, "-g", 7, "--islands", 1, "--output", tmp_path / "all")
    saved = json.loads((tmp_path / "all" / "genomes.json").read_text())
    members = skerry.open_run(finished).table("population", 7, 1)
    members = members.sort_values(["kind", "fitness", "id"], ascending=[True, False, True])
    assert [(g["id"], g["fitness"]) for g in saved] == list(
        zip(members["id"], members["fitness"], strict=True)
    )
    new = founded(tmp_path / "new", tmp_path / "all" / "genomes.json").table("population", kinds="prey")
    assert new[["nodes", "links"]].values.tolist() == members[["nodes", "links"]].values[6:].tolist()
    assert (
        "one generation" in program.skerry(*words, "-g", "3-4", "--output", tmp_path / "no", status=2).stderr
    )


def test_a_landscapes_population_has_each_creature_once(tmp_path):
    walker = {"count": 30, "max_count": 90, "speed": 2, "breeding": "spawn", "senses": [{"sense": "energy"}]}
    world = {"grid_width": 80, "grid_height": 80, "islands": 2, "migration": {"select": "border"}}
    world |= {"max_generations": 1, "generation_ticks": 50, "kinds": [walker | {"name": n} for n in "ab"]}
    run = program.run(tmp_path / "run", world)
    program.skerry("export", run, "--format", "genomes", "--population", "--output", tmp_path / "all")
    rows = program.table(run, "generations")
    saved = json.loads((tmp_path / "all" / "genomes.json").read_text())
    assert rows["count"].sum() > len(saved) == len({one["id"] for one in saved}) == 120
