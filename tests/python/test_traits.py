"""Traits that set settings, as a user states them."""

import pytest
import skerry

FIELD = {"seed": 4, "grid_width": 150, "grid_height": 150, "generation_ticks": 30, "max_generations": 6}
SEED = {"name": "seed", "count": 60, "respawn_rate": 0.1}
FINCH = {
    "name": "finch",
    "count": 30,
    "speed": 2,
    "diet": [{"kind": "seed", "reach": 6, "energy": 10}],
    "senses": [{"sense": "nearest", "kind": "seed"}],
}
SPAWNS = {"breeding": "spawn", "max_count": 90, "spawn_interval": 10}


def world(**finch):
    return FIELD | {"kinds": [SEED, FINCH | finch]}


def setting(sets, least=1, most=2):
    return {"traits": [{"name": "t", "least": least, "most": most, "sets": sets}]}


def test_only_the_children_of_mutators_mutate():
    traits = [
        {"name": "mutator", "least": 0, "most": 1, "levels": 2, "sets": "trait_mutation_rate"},
        {"name": "hue", "initial": 128, "step": 5},
    ]
    sim = skerry.Simulation(world(traits=traits, **SPAWNS), settings={"max_generations": 1})
    founders = sim.world(0).state("finch")
    mutators = set(founders["id"][(founders["alive"] == 1) & (founders["traits.mutator"] == 1)])
    sim.run()
    now = sim.world(0).state("finch")
    hues = dict(zip(now["id"], now["traits.hue"], strict=True))
    children = sim.births[sim.births.parent_a.between(0, 29) & sim.births.id.isin(hues)]
    changed = children.id.map(hues) != 128
    assert 3 < changed.sum() < len(children) - 3
    assert (changed == children.parent_a.isin(mutators)).all()


def test_a_run_resumes_and_replays_from_its_stored_config(tmp_path):
    sets = ["diet.seed.reach", {"setting": "diet.seed.energy", "values": [30, 12, 8]}, "spawn_distance"]
    senses = [*FINCH["senses"], {"sense": "trait", "kind": "finch", "trait": "t"}]
    diet = [{"kind": "seed", "shared": True}]
    config = world(diet=diet, senses=senses, **SPAWNS, **setting(sets, 2, 9)) | {"time_step": 0.5}
    with skerry.Simulation(config, output=tmp_path / "run") as whole:
        whole.run()
        digest, stored = whole.digest, whole.config
        assert not [name for name in whole.world(0).state("finch") if "inherited" in name]
    assert stored["kinds"][1]["traits"][0]["sets"][1] == {"setting": "diet.0.energy", "values": [30, 12, 8]}
    with skerry.Simulation(stored, output=tmp_path / "cut") as cut:
        cut.run(3)
    with skerry.Simulation(output=tmp_path / "cut", resume=True) as cut:
        cut.run()
        assert cut.digest == digest
    assert len(skerry.open_run(tmp_path / "run").replay(4))


@pytest.mark.parametrize(
    ("finch", "words"),
    [
        (setting("count"), "sets names count, which no trait can set"),
        (setting("diet.nut.reach"), "that list has no such item"),
        (setting("diet.seed.reach"), "reach goes only with a kind in which no trait sets it"),
        ({"diet": [{"kind": "seed", "energy": 1}]}, "reach is missing"),
        (setting(["move_cost", "move_cost"]), "which the trait t already sets"),
        (setting("mutation_rate"), "must lie between 0 and 1, as mutation_rate does"),
        (setting("max_age", 0), "must lie above 0"),
        (setting({"setting": "move_cost", "values": [1]}), "must be a list of 2 to 9 numbers"),
        (setting("learning_rate"), "goes only with the brains layers"),
        (setting("spawn_distance"), "goes only with the breeding spawn"),
        (setting("turn"), "goes only with another motion"),
        (setting("mate_tolerance") | SPAWNS, "goes only with a mate_range"),
        (setting("spawn_cost", 0) | SPAWNS, "spawn_cost is 0"),
        ({"senses": [{"sense": "trait", "kind": "seed", "trait": "t"}]}, "seed has no such trait"),
        ({"senses": [{"sense": "trait", "trait": "t"}]}, "finch has no such trait"),
    ],
)
def test_a_mistake_is_named(finch, words):
    with pytest.raises(skerry.InputError, match=words):
        skerry.Simulation(world(**finch))


def test_all_who_use_up_a_food_share_it_or_none_does():
    sharer = FINCH | {"name": "tit", "diet": [FINCH["diet"][0] | {"shared": True}]}
    with pytest.raises(skerry.InputError, match="so that of finch must have it too"):
        skerry.Simulation(FIELD | {"kinds": [SEED, FINCH, sharer]})
