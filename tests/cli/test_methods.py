"""`skerry describe methods`, against the configs that it describes."""

# ctest-label: sanitize
import json
import re

import markdown
import pytest
from program import ROOT, SMALL, attributes, skerry


def described(folder, config, *flags):
    """Gives the paragraphs by their headings, and the tables under "Settings"."""
    if isinstance(config, dict):
        (folder / "config.json").write_text(json.dumps(config))
        config = folder / "config.json"
    skerry("run", config, "--output", folder / "run", *flags)
    prose, tables = skerry("describe", "methods", folder / "run").stdout.split("## Settings")
    paragraphs = dict(re.findall(r"^\*\*(.*?)\.\*\* (.*)", prose, re.M))
    return {"all": prose, "Settings": tables} | paragraphs


def missing(words, text):
    return [phrase for phrase in words if phrase not in text]


def test_it_gives_the_runs_own_figures_in_the_protocols_order(tmp_path):
    text = described(tmp_path, SMALL | {"islands": 3, "kinds": {"prey": {"mutation_rate": 0.45}}})
    assert list(text)[2:] == [
        "Entities and scales",
        "Process overview and scheduling",
        "The kind *predator*",
        "The kind *prey*",
        "The kind *food*",
        "Initialisation",
        "Fitness",
        "Reproduction of *predator*",
        "Reproduction of *prey*",
        "Migration",
        "Stochasticity and observation",
    ]
    digest = skerry("digest", tmp_path / "run").stdout.split()[-1]
    figures = "12 generations on 3 islands", "torus of 300 × 200", "episode of 60 ticks", "seed 7", digest
    assert not missing(figures, text["all"])
    assert "probability of 0.45 a child's weights mutate" in text["Reproduction of *prey*"]
    assert "probability of 0.3 a child's weights mutate" in text["Reproduction of *predator*"]
    assert text["Fitness"].startswith("Fitness is (ticks lived / 60) + 5 × meals")
    assert "After every 3 generations" in text["Migration"]
    assert "| `mutation_rate` | 0.3 | 0.45 |  |" in text["Settings"]


WORLDS = {
    "box": [
        "up to 490 creatures of the kind *prey* (50 at first)",
        "backpropagation",
        "only between generations",
    ],
    "cells": ["*hunger* (256 levels", "one blow in a tick, at the nearest *cell*", "dead *cell* within 12"],
    "swarm": ["each controls 50 creatures", "within 30 pixels of the target", "eats nothing for 10 ticks"],
    "long-race": [
        "recurrent",
        "Zone 1 is a disc of radius 45 centred at (225, 225)",
        "up to 20 past champions",
    ],
    "studies/hard-maze": ["one ray at 180° from its heading", "11 straight barriers", "placed at (36, 184)"],
    "studies/signals": ["It emits", "It perceives signal 0"],
    "tasks/xor": ["exclusive or", "exp(−4.9 x)"],
    "tasks/double-pole": ["poles of 1 m (0.1 kg) and 0.1 m (0.01 kg)", "more than 36°", "100000 steps"],
}


def leaves(value):
    if isinstance(value, dict):
        return [
            leaf
            for key, member in value.items()
            if member not in ([], None)
            for leaf in [*key.split("."), *leaves(member)]
        ]
    return [leaf for member in value for leaf in leaves(member)] if isinstance(value, list) else []


@pytest.mark.parametrize("world", WORLDS)
def test_a_shipped_config_reads_as_sentences_and_the_tables_have_every_setting(tmp_path, world):
    short = () if world.startswith("tasks") else ("--set", "generation_ticks=2")
    text = described(tmp_path, ROOT / "configs" / f"{world}.json", "-g", 1, *short)
    assert not missing(WORLDS[world], text["all"])
    assert re.findall(r"`\w+`", text["all"].partition("**Stochasticity")[0]) == []
    assert "[Describe" not in text["all"]
    for paragraph in list(text.values())[2:]:
        assert paragraph.endswith(".") and not re.search(
            r"  | [.,]|\.\.|\. [a-z]|\b1 (tick|unit)s", paragraph
        )
    stored = json.loads(attributes(tmp_path / "run")["config"])
    tabled = set(re.findall(r"\w+", text["Settings"].replace("\\", "")))
    assert set(leaves(stored["kinds"])) - tabled <= {"name", "target_fitness"}


HARES = {"name": "hare", "count": 9, "speed": 1, "senses": [{"sense": "age"}]}
SPAWNING = HARES | {"breeding": "spawn", "max_count": 20}


def test_every_part_optimiser_and_task_has_a_sentence_of_its_own():
    """A build would otherwise ask its user to describe them."""
    sources = {
        path.name: path.read_text() for top in ("src", "examples") for path in (ROOT / top).rglob("*.[ch]")
    }
    declares = re.compile(r"^SK_(PART\((SENSE|MOTION|BODY)|OPTIMISER\(|TASK\()", re.M)
    parts = {name: text for name, text in sources.items() if declares.search(text)}
    assert {"eye.h", "diet.h", "neat.c", "xor.c", "clock.h"} <= set(parts)
    assert [name for name, text in parts.items() if ".describe = " not in text] == []


def test_a_made_up_world_gets_the_defaults_that_it_never_stated(tmp_path):
    moth = {
        "name": "moth",
        "count": 6,
        "speed": 2,
        "motion": "steer",
        "marks": True,
        "breeding": "cma_es",
        "layers": [4, 3],
        "senses": [{"sense": "smell", "kind": "moth"}, {"sense": "nearest", "kind": "lamp", "neighbours": 2}],
        "diet": [{"kind": "lamp", "reach": 5, "energy": -1, "used_up": False}],
        "measures": [{"name": "closest", "of": "nearest.lamp", "take": "least"}],
        "fitness": {"closest": -2, "age": 1},
    }
    lamp = {"name": "lamp", "count": 3, "drift": 0.5}
    text = described(tmp_path, {"kinds": [moth, lamp], "time_step": 0.5, "generation_ticks": 3}, "-g", 1)
    words = [
        "each of the 2 nearest *lamp* within a range of 100 pixels, relative to its heading",
        "turns by at most 45° in a tick",
        "between 0 and 1 pixel per tick",
        "9 inputs and 3 outputs",
        "(55 weights and biases in all)",
        "a grid with 40 cells",
        "costs it 1 unit of energy and is not used up",
    ]
    assert not missing(words, text["The kind *moth*"])
    assert "±0.25 pixels per tick" in text["The kind *lamp*"] and "reappears" not in text["The kind *lamp*"]
    assert text["Fitness"].startswith("Fitness is −2 × *closest* + *age*.")
    assert "minimum, in a creature's life, of its distance to the nearest *lamp*" in text["Fitness"]
    assert "step size of 0.5" in text["Reproduction"] and "mutate" not in text["Reproduction"]
    assert "| `turn` | 90 |  |" in text["Settings"]


def test_a_kinds_name_stays_text(tmp_path):
    name = "[a](b)|*c*`d`_e_\n# f"
    senses, diet = [{"sense": "nearest", "kind": name}], [{"kind": name, "reach": 1, "energy": 1}]
    kind = {"name": name, "count": 3, "speed": 1, "senses": senses, "diet": diet}
    text = described(tmp_path, {"kinds": [kind | {"fitness": f"meals.{name}"}]}, "-g", 1)
    page = markdown.markdown(text["all"] + text["Settings"], extensions=["tables"])
    shown = name.replace("\n", " ")
    assert f"<th><em>{shown}</em></th>" in page and f"<td>fitness.meals.{shown}</td>" in page
    assert f"nearest <em>{shown}</em> within" in page and "<a " not in page


def test_it_needs_a_run(tmp_path):
    assert "usage" in skerry("describe", "methods", status=2).stderr
    assert "usage" in skerry("describe", "settings", tmp_path, status=2).stderr
    result = skerry("describe", "methods", tmp_path, status=2)
    assert str(tmp_path) in result.stderr and not result.stdout


def test_a_setting_that_a_trait_replaces_is_not_given_as_a_fact(tmp_path):
    trait = {"name": "pace", "sets": "speed", "least": 0, "most": 6}
    text = described(tmp_path, SMALL | {"kinds": {"prey": {"traits": trait}}}, "-g", 1)
    assert "top speed of 3 pixels" in text["The kind *predator*"]
    assert not missing(
        ["top speed of *pace* pixels", "*pace* (256 levels from 0 to 6)"], text["The kind *prey*"]
    )


@pytest.mark.parametrize("select", ["best", "random"])
def test_a_fitness_that_picks_migrants_is_described_and_so_is_any_measure(tmp_path, select):
    hare = {"name": "hare", "count": 9, "max_count": 20, "breeding": "spawn", "senses": [{"sense": "energy"}]}
    hare |= {"speed": 1, "measures": [{"name": "haste", "of": "speed", "take": "most"}]}
    world = {"max_generations": 1, "islands": 2, "migration": {"select": select, "count": 2}, "kinds": [hare]}
    text = described(tmp_path, world)
    assert ("Fitness is" in text["Fitness"]) == (select == "best")
    assert "The measure *haste* is the maximum" in text["Fitness"]
    assert not missing(["receives up to 2 migrants", "it does not arrive"], text["Migration"])


def test_inherited_settings_and_packs_are_described(tmp_path):
    sets = ["diet.0.reach", "spawn_distance", {"setting": "diet.0.energy", "values": [30, 5, 0]}]
    wolf = SPAWNING | {"name": "wolf", "diet": {"kind": "hare", "needs": 3, "shared": True}, "mate_range": 9}
    wolf["traits"] = {"name": "jaw", "least": 2, "most": 6, "blends": True, "sets": sets}
    wolf["senses"] = {"sense": "trait", "kind": "wolf", "trait": "jaw"}
    text = described(tmp_path, {"generation_ticks": 5, "kinds": [HARES, wolf]}, "-g", 1)
    words = [
        "*hare* within *jaw* pixels, which gives it (30 to 5 to 0, linearly over the range of *jaw*) units",
        "at least 3 eaters go for the same one",
        "share it evenly",
        "the trait *jaw* of the nearest *wolf*",
        "appears *jaw* pixels from its parent",
        "For *jaw* it instead takes their mean",
    ]
    assert not missing(words, text["all"])


@pytest.mark.parametrize(
    ("world", "words"),
    [
        ({"birth_interval": 2, "islands": 1}, ["Births come every 2 ticks", "No fitness function"]),
        (
            {"migration": {"select": "border"}},
            ["tiles of one landscape, 2 across and 1 down. Each holds", "mates and maps"],
        ),
        (
            {"migration": {"move": True, "rate": 0.2}, "evolve": False},
            ["creature leaves its island with a probability of 0.2"],
        ),
        (
            {"schedule": {"remove": "hare", "fraction": 0.5, "generations": 1}},
            ["*hare* loses a random 50% of its creatures in generation 1", "removed or introduced"],
        ),
        (
            {
                "schedule": {
                    "setting": "kinds.hare.speed",
                    "generations": [0, 9],
                    "values": [1, 3],
                    "ramp": True,
                },
                "overrides": {"islands": "1", "set": {"vision_range": 7}},
            },
            ["linearly through 1 in generation 0 and 3 in generation 9", "instead: vision\\_range 7."],
        ),
        (
            {"episodes": 2, "kinds": [SPAWNING, HARES | {"name": "fox", "team": 5, "population": 4}]},
            ["played 4 times", "**Fitness of *hare*.** Fitness is", "last team has 4"],
        ),
    ],
)
def test_it_tells_how_a_world_that_persists_is_played(tmp_path, world, words):
    text = described(tmp_path, {"islands": 2, "generation_ticks": 5, "kinds": [SPAWNING]} | world, "-g", 2)
    assert not missing(words, text["all"])
