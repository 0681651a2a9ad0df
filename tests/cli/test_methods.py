"""`skerry describe methods`, against the configs that it describes."""

# ctest-label: sanitize
import json
import re

import markdown
import pytest
from program import ROOT, SMALL, skerry

ODD = [
    "1. Purpose and patterns",
    "2. Entities, state variables and scales",
    "3. Process overview and scheduling",
    "4. Design concepts",
    "5. Initialization",
    "6. Input data",
    "7. Submodels",
]


def described(folder, config, *flags):
    if isinstance(config, dict):
        (folder / "config.json").write_text(json.dumps(config))
        config = folder / "config.json"
    skerry("run", config, "--output", folder / "run", *flags)
    return skerry("describe", "methods", folder / "run").stdout


def test_it_gives_the_runs_own_figures_in_the_protocols_order(tmp_path):
    text = described(tmp_path, SMALL | {"islands": 3, "kinds": {"prey": {"mutation_rate": 0.45}}})
    assert re.findall("^## (.*)", text, re.M) == ODD
    digest = skerry("digest", tmp_path / "run").stdout.split()[-1]
    for words in "3 islands", "torus of 300 by 200", "60 to an episode", "12 generations", "seed 7", digest:
        assert words in text
    assert re.search(
        r"^- \*prey\*: species .* mutate with a chance of 0.45\. .* Every 3 generations", text, re.M
    )
    assert "- *predator*, *prey*: 1 × age / 60 + 5 × meals" in text
    predator, prey = text.split("### *prey*")
    assert "| `mutation_rate` | 0.45 |" in prey and "`mutation_rate`" not in predator


@pytest.mark.parametrize(
    ("world", "words"),
    [
        ("box", ["50 at first, and at most 490", "backpropagation", "Births come between generations"]),
        ("cells", ["It inherits *hunger*", "strikes *cell*", "eats dead *cell*"]),
        ("swarm", ["walled rectangle", "each in 50 creatures", "within 30 pixels of its target"]),
        ("long-race", ["recurrent", "2 zones", "up to 20 past champions", "| `zones.1.x` | 225 |"]),
    ],
)
def test_it_tells_of_the_parts_that_a_world_uses(tmp_path, world, words):
    text = described(tmp_path, ROOT / "configs" / f"{world}.json", "-g", 1, "--set", "generation_ticks=2")
    assert [phrase for phrase in words if phrase not in text] == []


def test_it_says_when_births_come(tmp_path):
    text = described(tmp_path, ROOT / "configs" / "box.json", "-g", 1, "--set", "birth_interval=2")
    assert "Births come every 2 ticks" in text and "Births come between" not in text


def test_a_kinds_name_stays_text(tmp_path):
    name = "[a](b)|*c*`d`_e_\n# f"
    kinds = [{"name": name, "count": 3, "speed": 1, "senses": [{"sense": "nearest", "kind": name}]}]
    page = markdown.markdown(described(tmp_path, {"kinds": kinds}, "-g", 1), extensions=["tables"])
    shown = name.replace("\n", " ")
    assert f"<h3><em>{shown}</em></h3>" in page and f"<td>{shown}</td>" in page and "<a " not in page


def test_it_needs_a_run(tmp_path):
    assert "usage" in skerry("describe", "methods", status=2).stderr
    assert "usage" in skerry("describe", "settings", tmp_path, status=2).stderr
    result = skerry("describe", "methods", tmp_path, status=2)
    assert str(tmp_path) in result.stderr and not result.stdout


def test_a_setting_that_a_trait_replaces_is_not_given_as_a_fact(tmp_path):
    trait = {"name": "pace", "sets": "speed", "least": 0, "most": 6}
    text = described(tmp_path, SMALL | {"kinds": {"prey": {"traits": trait}}}, "-g", 1)
    predator, prey = re.findall(r"^- \*pre\w+\*: \d.*Its brain.*", text, re.M)
    assert "top speed of 3 pixels" in predator
    assert "top speed" not in prey and "*pace*, from 0 to 6" in prey


HARES = {"name": "hare", "count": 9, "speed": 1, "senses": [{"sense": "age"}]}
SPAWNING = HARES | {"breeding": "spawn", "max_count": 20}


@pytest.mark.parametrize(
    ("world", "words"),
    [
        ({"migration": {"select": "border"}}, ["tiles of one landscape"]),
        (
            {"migration": {"move": True, "rate": 0.2}, "evolve": False},
            ["creature leaves its island with a chance of 0.2"],
        ),
        ({"schedule": {"remove": "hare", "fraction": 0.5, "generations": 1}}, ["removed or introduced"]),
        (
            {"episodes": 2, "kinds": [SPAWNING, HARES | {"name": "fox", "team": 5, "population": 4}]},
            ["played 4 times", "*hare*: each creature has a genome of its own", "last team has 4"],
        ),
    ],
)
def test_it_tells_how_a_world_that_persists_is_played(tmp_path, world, words):
    text = described(tmp_path, {"islands": 2, "generation_ticks": 5, "kinds": [SPAWNING]} | world, "-g", 2)
    assert [phrase for phrase in words if phrase not in text] == []
