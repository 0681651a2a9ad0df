"""Small worlds, written with default settings as a newcomer would, give the right answers."""

import json
import sys

import numpy as np
import pytest
from program import ROOT, digest, run, skerry, table, where, write_config

sys.path.insert(0, str(ROOT / "analysis"))
from skerry import InputError, Simulation, open_run

GRASS = {"name": "grass", "count": 100, "respawn_rate": 0.05}
RABBIT = {
    "name": "rabbit", "count": 60, "speed": 3, "senses": [{"sense": "nearest", "kind": "grass"}],
    "diet": [{"kind": "grass", "reach": 8, "energy": 10}],
}  # fmt: skip
WARY = RABBIT | {"senses": [*RABBIT["senses"], {"sense": "nearest", "kind": "fox"}]}
FOX = {
    "name": "fox", "count": 6, "speed": 3, "senses": [{"sense": "nearest", "kind": "rabbit"}],
    "diet": [{"kind": "rabbit", "reach": 8, "energy": 50}],
}  # fmt: skip
SPAWNS = RABBIT | {"breeding": "spawn", "max_count": 200}


def world(*kinds, generations=1, **settings):
    return {"seed": 1, "islands": 1, "max_generations": generations, "kinds": list(kinds)} | settings


def without(kind, key):
    return {name: value for name, value in kind.items() if name != key}


def rabbits(folder, name="generations", **keys):
    return where(table(folder, name), kind=1, **keys)


@pytest.fixture
def refusal(tmp_path):
    return lambda config, *words: skerry(
        "check", write_config(tmp_path / "c.json", config), *words, status=2
    ).stderr


def test_hunting_shortens_lives_though_harmless_foxes_starve(tmp_path):
    fox = FOX | {"energy_drain_per_tick": 0.5}
    hunted = run(tmp_path / "hunted", world(GRASS, WARY, fox, generations=10))
    harmless = run(
        tmp_path / "harmless", world(GRASS, WARY, fox, generations=10), "--set", "kinds.fox.diet.0.chance=0"
    )
    assert (
        set(table(harmless, "episodes")["ticks"]) == {500}
        and not where(table(harmless, "generations"), kind=2)["alive"].any()
    )
    assert rabbits(harmless)["mean_age"][-1] == 500 > rabbits(hunted)["mean_age"][-1] + 20


def test_those_that_cannot_sense_each_other_evolve_no_common_direction(tmp_path):
    config = world(GRASS, RABBIT, generations=60, generation_ticks=200, islands=3, migration={"interval": 0})
    run(tmp_path / "run", config)
    assert open_run(tmp_path / "run").behaviour(59, measures="alignment")["alignment"].mean() < 0.25


def test_crossover_alone_keeps_the_share_of_enabled_links(tmp_path):
    """Toggling switches some links off, and then stops. Many islands average the drift out."""
    kind = {"name": "a", "count": 60, "speed": 0, "fitness": {"alive": 1}, "breeding": "wright_fisher"}
    kind["senses"] = [{"sense": "energy"}, {"sense": "velocity"}, {"sense": "nearest", "kind": "a"}]
    config = world(
        kind, generations=40, generation_ticks=1, islands=16, add_node_rate=0, add_connection_rate=0
    )
    config |= {"schedule": {"setting": "toggle_rate", "generations": [0, 5], "values": [1, 0]}}

    def links(folder, generation):
        return where(table(folder, "population"), generation=generation)["links"].mean()

    folder = run(
        tmp_path / "run",
        config
        | {
            "crossover_rate": 0,
            "schedule": [config["schedule"], {"setting": "crossover_rate", "generations": 5, "values": 1}],
        },
    )
    assert links(folder, 6) < 12 and links(folder, 39) == pytest.approx(links(folder, 6), rel=0.1)
    skerry(
        "run", folder / "config.json", "--set", "disable_inherit_rate=0.75", "--output", tmp_path / "paper"
    )
    assert links(tmp_path / "paper", 39) < 0.7 * links(folder, 6)


@pytest.mark.parametrize("births", [{}, {"birth_interval": 0}])
@pytest.mark.parametrize("spawning", [{}, {"spawn_cost": 80, "spawn_min_energy": 0}, {"spawn_cost": 5}])
def test_a_birth_makes_no_energy(tmp_path, births, spawning):
    kind = SPAWNS | spawning | {"energy_drain_per_tick": 0, "spawn_interval": 5, "max_count": 2000}
    config = world(
        GRASS | {"count": 0},
        kind,
        generations=4,
        generation_ticks=10,
        tick_log_enabled=True,
        tick_log_interval=1,
    )
    ticks = where(table(run(tmp_path / "run", config | births), "ticks"), alive=1)
    totals = {
        key: where(ticks, generation=key[0], tick=key[1])["energy"].sum()
        for key in set(zip(ticks["generation"], ticks["tick"], strict=True))
    }
    assert len(set(ticks["id"])) >= 120 and max(totals.values()) == pytest.approx(6000, rel=1e-5)
    assert totals[3, 5] == pytest.approx(6000, rel=1e-5)


def test_those_that_spawn_without_food_die_out(tmp_path):
    folder = run(tmp_path / "run", world(GRASS | {"count": 0}, SPAWNS, generations=40))
    assert rabbits(folder)["born"].sum() > 60 and rabbits(folder)["alive"][2:].sum() == 0


def test_births_come_when_they_are_due(tmp_path):
    kind = SPAWNS | {"count": 1, "spawn_cost": 1, "spawn_min_energy": 10}
    counts = rabbits(run(tmp_path / "run", world(GRASS | {"count": 0}, kind)), "counts")
    assert counts["tick"][counts["born"] > 0].tolist() == list(range(0, 500, 50))  # the founder is first


@pytest.mark.parametrize(
    "breeding",
    [
        {"breeding": "replace"},
        {
            "breeding": "spawn",
            "max_count": 60,
            "spawn_interval": 3,
            "spawn_cost": 1,
            "child_energy": "initial",
        },
    ],
)
def test_migrants_find_room_though_births_come_at_once(tmp_path, breeding):
    kind = RABBIT | breeding | {"energy_drain_per_tick": 6}
    config = world(GRASS, kind, generations=6, generation_ticks=25, islands=2, migration={"interval": 2})
    arrived = table(run(tmp_path / "run", config), "migrations")
    assert (arrived["id"] >= 0).sum() == 3 * 2 * 2


def test_age_alone_makes_no_champion(tmp_path):
    """With fitness for nothing but age, a founder would win by its total for as long as it lived."""
    kind = SPAWNS | {"rank_by": "rate", "fitness": {"age": 1}, "spawn_interval": 150, "max_count": 400}
    config = world(GRASS, kind, generations=4, generation_ticks=200, evolve=False)
    by_default = run(
        tmp_path / "default", config | {"kinds": [GRASS, without(without(kind, "rank_by"), "fitness")]}
    )
    assert json.loads((by_default / "config.json").read_text())["kinds"][1]["rank_by"] == "rate"
    by_rate, by_total = (
        run(tmp_path / "rate", config),
        run(tmp_path / "total", config, "--set", "kinds.rabbit.rank_by=total"),
    )
    assert (rabbits(by_total, "champions")["id"] < 60).all()
    assert rabbits(by_rate, "champions")["id"][-1] >= 60
    assert (rabbits(by_rate, "champions")["fitness"] < rabbits(by_rate)["best_fitness"]).any()


def test_progress_shows_how_many_live_where_a_kind_persists(tmp_path):
    config = write_config(tmp_path / "c.json", world(GRASS, SPAWNS, generations=2, generation_ticks=60))
    said = skerry(config, "--output", tmp_path / "run").stdout
    alive = rabbits(tmp_path / "run")["alive"][-1]
    assert f"| rabbit {alive:.0f} alive" in said and "fitness" not in said and alive > 60
    assert f"rabbit: {alive:.0f} alive per island" in skerry("status", tmp_path / "run").stdout


def test_a_fitness_function_that_could_change_no_birth_is_refused():
    with Simulation(world(GRASS, SPAWNS)) as sim, pytest.raises(InputError, match="changes no birth"):
        sim.run(fitness=lambda rows: rows.meals)
    with Simulation(world(GRASS, SPAWNS | {"rank_by": "total"})) as sim:
        sim.run(fitness=lambda rows: -rows.id)
        assert list(sim.table("champions")["id"]) == [0]


def test_a_trait_can_cross_its_range(tmp_path):
    trait = {"name": "speed", "sets": "speed", "least": 0.5, "most": 6, "initial": 0.94}
    config = world(
        GRASS, without(RABBIT, "speed") | {"traits": [trait]}, generations=60, generation_ticks=150
    )
    means = rabbits(run(tmp_path / "run", config), "traits")["mean"]
    assert means[0] < 1 and means[-1] > 2.5


@pytest.mark.parametrize(
    ("kinds", "message"),
    [
        ((GRASS, without(RABBIT, "speed")), "kinds.rabbit.speed is missing"),
        ((GRASS, RABBIT | {"diet": {"kind": "grass", "reach": 8}}), "kinds.rabbit.diet.energy is missing"),
        ((without(GRASS, "respawn_rate"), RABBIT), "kinds.grass.respawn_rate is missing"),
        ((GRASS, RABBIT | {"senses": {"sense": "nearest"}}), "kinds.rabbit.senses.kind is missing"),
        ((GRASS, RABBIT | {"senses": {"sense": "density"}}), "kinds.rabbit.senses.kind is missing"),
        ((GRASS, RABBIT | {"senses": {"sense": "walls"}}), "a torus has no walls"),
        ((GRASS, without(SPAWNS, "max_count")), "kinds.rabbit.max_count is missing"),
        (
            (GRASS, RABBIT | {"traits": {"name": "size", "sets": "radius"}}),
            "kinds.rabbit.traits.most is missing",
        ),
        ((GRASS, SPAWNS | {"max_age": 50}), "could never have a child"),
        ((GRASS, SPAWNS | {"spawn_across_zones": True}), "goes only with a kind that a zone blocks"),
        ((GRASS, RABBIT | {"max_age": 501}), "max_age goes only with a kind that can live so long"),
        ((GRASS, RABBIT | {"senses": [{"sense": "energy"}, {"sense": "eye"}]}), "the sense eye needs one"),
        ((GRASS, SPAWNS | {"spawn_cost": 0}), "a child would have no energy"),
        ((GRASS, SPAWNS | {"crossover_rate": 0.5}), "crossover_rate goes only with"),
        ((GRASS, SPAWNS | {"tournament_size": 5}), "tournament_size goes only with"),
        ((GRASS, SPAWNS | {"fitness": {"meals": 1}}), "Under spawn it changes no birth"),
        ((GRASS | {"mutation_rate": 1}, RABBIT), "goes only with a kind with a brain"),
    ],
)
def test_a_world_that_could_not_work_as_written_is_refused_with_the_cause(refusal, kinds, message):
    assert message in refusal(world(*kinds))


def test_a_setting_at_the_top_is_refused_if_it_reaches_no_kind(refusal, tmp_path):
    assert "crossover_rate goes only with" in refusal(world(GRASS, SPAWNS, crossover_rate=0.5))
    own = world(GRASS, RABBIT | {"mutation_rate": 1})
    assert "does not state its own" in refusal(own, "--set", "mutation_rate=0.3")
    assert "does not state its own" in refusal({"kinds": {"prey": {"count": 9}}}, "--set", "prey_count=20")
    walled = {"islands": 2, "overrides": {"islands": 1, "set": {"boundary_mode": "clamp"}}}
    run(tmp_path / "one island has walls", world(GRASS, RABBIT | {"senses": {"sense": "walls"}}) | walled)


def test_the_classic_kinds_keep_moonais_choices_in_the_open(tmp_path):
    resolved = json.loads(skerry("check", write_config(tmp_path / "c.json", {})).stdout)
    predator = resolved["kinds"][0]
    keys = (
        "sensors",
        "motion",
        "fitness_survival_weight",
        "disable_inherit_rate",
        "target_species",
        "species_share",
    )
    assert [predator[key] for key in keys] == ["polar", "direct", 1, 0.75, 0, "mean"]
    assert [sense["values"] for sense in predator["senses"] if sense["sense"] == "constant"] == [
        [-1, 0],
        [0] * 4,
    ]
    assert not resolved["stop_on_extinction"]


def test_staying_alive_counts(tmp_path):
    rows = rabbits(run(tmp_path / "run", world(GRASS, WARY, FOX, generations=30)), "population")
    late = {column: values[rows["generation"] >= 20] for column, values in rows.items()}
    assert np.corrcoef(late["fitness"], late["meals"])[0, 1] < 0.97
    assert np.corrcoef(late["fitness"], late["age"])[0, 1] > 0.8


def test_neat_forms_species_and_learns_as_well_as_without(tmp_path):
    config = world(GRASS, RABBIT, generations=40, generation_ticks=100, islands=12, migration={"interval": 0})
    several, one = (
        rabbits(run(tmp_path / name, config | settings), generation=39)
        for name, settings in (("several", {}), ("one", {"max_species": 1}))
    )
    assert several["species"].min() > 1 and 3 <= several["species"].mean() <= 6 and one["species"].max() == 1
    assert several["mean_meals"].mean() > 0.9 * one["mean_meals"].mean()


SHIPPED = [path for folder in ("", "studies") for path in sorted((ROOT / "configs" / folder).glob("*.json"))]


@pytest.mark.parametrize("path", SHIPPED, ids=lambda path: path.stem)
def test_check_has_no_note_but_for_the_classic_world(path):
    islands = [] if '"overrides"' in path.read_text() else ["--islands", 1]
    assert ("note:" in skerry("check", path, *islands).stderr) == (path.stem == "classic")


def test_a_rate_of_0_sends_no_migrants(tmp_path):
    config = world(GRASS, RABBIT, generations=11, generation_ticks=1, islands=2, migration={"rate": 0})
    assert not len(table(run(tmp_path / "run", config), "migrations")["generation"])


@pytest.mark.parametrize(
    ("setting", "message"),
    [("count=10", "the count of a kind that spawns"), ("founders=missing.json", "founders")],
)
def test_what_only_founding_reads_cannot_change_later(tmp_path, refusal, setting, message):
    config = world(GRASS, SPAWNS, generations=2, generation_ticks=20)
    branch = "run", "--from", run(tmp_path / "run", config), "-g", 4, "--output", tmp_path / "branch"
    assert f"cannot change {message}" in skerry(*branch, "--set", f"kinds.rabbit.{setting}", status=2).stderr
    key, value = setting.split("=")
    change = {"setting": f"kinds.rabbit.{key}", "generations": 1, "values": value}
    assert f"cannot change {message}" in refusal(config | {"schedule": change})


@pytest.mark.parametrize("migration", [{"rate": 0.2}, {"replace": "worst", "interval": 1, "count": 6}])
def test_every_parent_has_a_row_where_a_population_grows_as_migrants_arrive(tmp_path, migration):
    grows = {"setting": "kinds.rabbit.count", "generations": [0, 10], "values": [10, 300], "ramp": True}
    config = world(
        GRASS, RABBIT, generations=10, generation_ticks=2, islands=2, migration=migration, schedule=grows
    )
    rows = table(run(tmp_path / "run", config), "population")
    assert set(rows["parent_a"]) | set(rows["parent_b"]) <= {-1, *rows["id"]}


@pytest.mark.parametrize("boundary_mode", ["clamp", "wrap"])
def test_a_wall_that_holds_parents_holds_their_children(tmp_path, boundary_mode):
    zones = [{"x": x, "y": 300, "width": 4, "height": 700, "blocked": True} for x in (2, 100)]
    zones.append({"x": 50, "y": 300, "width": 80, "height": 600, "grows": "rabbit"})
    kind = SPAWNS | {"spawn_interval": 5, "spawn_cost": 5, "spawn_distance": 60}
    config = world(
        GRASS,
        kind,
        generations=3,
        generation_ticks=10,
        tick_log_enabled=True,
        zones=zones,
        boundary_mode=boundary_mode,
    )
    places = table(run(tmp_path / "held", config), "ticks")["x"]
    assert len(places) > 300 and ((places >= 4) & (places <= 98)).all()
    crossing = run(tmp_path / "crossing", config, "--set", "kinds.rabbit.spawn_across_zones=true")
    assert (table(crossing, "ticks")["x"] > 102).any() and digest(crossing) != digest(tmp_path / "held")


@pytest.mark.parametrize(
    ("zones", "message"),
    [
        ([{"radius": 9, "outside": True, "blocked": True}], "too little room"),
        ([{"radius": 50, "blocked": True}, {"radius": 40, "grows": "grass"}], "leave grass too little room"),
        ([{"width": 2, "height": 300, "blocked": True}], "which rabbit would cross in one move"),
    ],
)
def test_zones_that_could_not_hold_are_refused(refusal, zones, message):
    assert message in refusal(world(GRASS, RABBIT, zones=[{"x": 90, "y": 90} | zone for zone in zones]))


def test_a_kinds_setting_at_the_top_is_told_where_it_belongs(refusal):
    assert "motion belongs in a kind" in refusal(world(GRASS, RABBIT), "--set", "motion=direct")


@pytest.mark.parametrize(
    "setting",
    [
        "kinds.grass.count=59", "kinds.grass.count=130", "kinds.rabbit.max_count=300",
        "kinds.rabbit.max_count=60", "kinds.fox.count=9", "kinds.fox.count=2", "boundary_mode=clamp",
    ],
)  # fmt: skip
def test_a_branch_carries_a_persistent_world_over_whatever_its_counts(tmp_path, setting):
    kinds = GRASS | {"respawn_rate": 0}, SPAWNS, FOX
    first = run(tmp_path / "run", world(*kinds, generations=3, generation_ticks=40, tick_log_food=True))

    def start(name, *sets):
        words = [word for one in ("tick_log_enabled=true", *sets) for word in ("--set", one)]
        skerry("run", "--from", first, "-g", 5, *words, "--output", tmp_path / name)
        return where(table(tmp_path / name, "ticks"), generation=3, tick=0)

    control, changed = start("control"), start("changed", setting)
    assert where(control, kind=0)["alive"].sum() < 70 and np.median(where(control, kind=1)["energy"]) < 90
    for kind in 0, 1:
        was, now = where(control, kind=kind), where(changed, kind=kind)
        kept = min(len(was["x"]), len(now["x"]))
        assert kept > 40 and np.median(abs(was["energy"][:kept] - now["energy"][:kept])) < 1
        assert (was["alive"][:kept] == now["alive"][:kept]).mean() > 0.9
        assert np.median(abs(was["x"][:kept] - now["x"][:kept])) < 4
    assert len(where(changed, kind=0)["x"]) == {"59": 59, "130": 130}.get(setting.partition("=")[2], 100)
    assert len(where(changed, kind=2)["x"]) == {"9": 9, "2": 2}.get(setting.partition("=")[2], 6)


def test_the_methods_of_a_control_that_spawns_keep_its_rule_of_birth(tmp_path):
    folder = run(tmp_path / "run", world(GRASS, SPAWNS, evolve=False, generation_ticks=5))
    text = skerry("describe", "methods", folder).stdout
    assert "has a child, at a cost of 50" in text and "Children are exact copies" in text
    assert "species" not in text.partition("## Settings")[0].lower()


def test_going_on_with_an_old_run_from_its_first_file_says_how(tmp_path):
    config = world(GRASS, SPAWNS | {"crossover_rate": 0.5}, generation_ticks=5)
    for name, typed in ("refused", config), ("changed", world(GRASS, SPAWNS, generation_ticks=5)):
        folder = run(tmp_path / name, typed | {"format": 2})
        again = "run", write_config(tmp_path / "c.json", typed), "--output", folder, "--resume-if-exists"
        assert 'add "format": 2 to' in skerry(*again, status=2).stderr
        plan = {"config": typed, "islands": 1, "seeds": 1}
        for marked, status in (plan | {"format": 2}, 0), (plan, 2):
            file = write_config(tmp_path / "s.json", marked)
            said = skerry("sweep", file, "--output", tmp_path / f"{name} sweep", status=status).stderr
        assert 'add "format": 2 to' in said
