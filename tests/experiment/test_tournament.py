# ctest-label: sanitize
import csv
import itertools
import statistics

import pytest
from support.program import EMULATED, ROOT, SMALL, digest, run, skerry, table, where

WORLD = {**SMALL, "islands": 2, "archive_interval": 5}


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    """On island 1, predators can reach nothing."""
    settings = {**WORLD, "overrides": [{"islands": "1", "set": {"attack_range": 1e-6}}]}
    return run(tmp_path_factory.mktemp("runs") / "=a,b", settings)


@pytest.fixture
def play(tmp_path):
    names = itertools.count()

    def play(*arguments, **options):
        output = tmp_path / f"{next(names)}.csv"
        skerry("tournament", "--episodes", 2, *arguments, "--output", output, **options)
        with output.open() as file:
            return list(csv.DictReader(file))

    return play


def cells(rows, *columns):
    return [tuple(row[column] for column in columns) for row in rows]


def having(rows, **keys):
    return [row for row in rows if all(row[key] == str(value) for key, value in keys.items())]


def test_it_covers_the_first_archived_and_last_generations(saved, play):
    rows = play(saved, "--against", "unevolved")
    assert cells(rows, "generation", "island", "kind", "episode") == list(
        itertools.product(["0", "5", "10", "11"], "01", ["predator", "prey"], "01")
    )
    assert set(cells(rows, "run", "opponent", "opponent_generation")) == {(str(saved), "unevolved", "")}


def test_ranks_threads_and_backends_give_one_table(saved, play):
    everything = [f"--against={whom}" for whom in ("unevolved", "scripted", "generations", "islands")]
    plain = play(saved, *everything, "--backend", "reference")
    assert play(saved, *everything, "--backend", "cpu", "--threads", 2) == plain
    assert play(saved, *everything, ranks=3) == plain
    assert play(saved, *everything, "--seed", 2) != plain


def test_the_gpus_kernels_give_the_same_table(saved, play):
    words = saved, "--against=scripted", "--against=islands", "-g", 5, "--episodes", 1
    assert play(*words, "--backend", "cuda", program=EMULATED) == play(*words, "--backend", "cpu")


def test_both_kinds_rows_of_a_match_agree(saved, play):
    rows = play(saved, "--against", "generations", "--islands", 0, "--generations", "0-last/5")
    assert len(rows) == 3 * 3 * 2 * 2
    assert any(int(row["captures"]) for row in rows)
    for hunter in having(rows, kind="predator"):
        keys = {"generation": hunter["opponent_generation"], "opponent_generation": hunter["generation"]}
        (prey,) = having(rows, kind="prey", episode=hunter["episode"], **keys)
        caught, lived = float(hunter["meals"]) * 6, float(prey["age"]) * 20
        assert caught == pytest.approx(20 * (1 - float(prey["alive"])))
        assert float(hunter["capture_rate"]) == float(prey["capture_rate"]) == pytest.approx(caught / lived)


def test_a_transplant_varies_world_and_opponents_separately(saved, play):
    rows = play(saved, "--against", "islands")
    assert set(cells(rows, "island", "opponent_island", "world")) == set(itertools.product("01", repeat=3))
    assert {row["generation"] for row in rows} == {"11"}
    assert all(row["captures"] == "0" for row in having(rows, world=1))
    assert all(row["captures"] != "0" for row in having(rows, world=0))


def test_brains_bring_their_senses_to_another_runs_world(saved, play, tmp_path):
    other = run(tmp_path / "other", {**SMALL, "sensors": "vector", "activation_function": "tanh"})
    together = play(saved, other, "--against", "runs", "--islands", 0)
    assert len(set(cells(together, "run", "opponent_run"))) == 4
    assert {row["world_run"] for row in together} == {str(saved)}
    alone = play(other, "--against", "generations", "--generations", "last")
    away = having(together, run=other, opponent_run=other)
    assert cells(away, "kind", "meals", "age") == cells(alone, "kind", "meals", "age")


@pytest.mark.parametrize("other", [{"motion": "steer"}, {"signals": 1}])
def test_brains_whose_outputs_would_mean_something_else_are_refused(saved, tmp_path, other):
    odd = run(tmp_path / "odd", SMALL | {"kinds": {"prey": other}, "max_generations": 1})
    for runs in (saved, odd), (odd, saved):
        said = skerry(
            "tournament", *runs, "--against", "runs", "--output", tmp_path / "t.csv", status=2
        ).stderr
        assert f"the prey of {runs[1]}" in said and not (tmp_path / "t.csv").exists()


def test_a_population_of_one_is_its_own_champion(play, tmp_path):
    lone = run(tmp_path / "lone", {**SMALL, "predator_count": 1})
    crowd, champion = (play(lone, "--entrant", who, "-g", 3) for who in ("population", "champion"))
    results = ("meals", "prey_ticks")
    assert cells(having(crowd, kind="predator"), *results) == cells(
        having(champion, kind="predator"), *results
    )
    assert cells(having(crowd, kind="prey"), *results) != cells(having(champion, kind="prey"), *results)


def test_the_arms_race_learns_and_a_frozen_control_does_not(play, tmp_path):
    def gains(name, *settings):
        config = ROOT / "configs" / "arms-race.json"
        skerry(
            "run", config, "-s", 1, "-g", 25, "--set", "episodes=1", *settings, "--output", tmp_path / name
        )
        rows = play(tmp_path / name)
        for kind, column in ("predator", "capture_rate"), ("prey", "meals"):
            first, last = (having(rows, kind=kind, generation=generation) for generation in (0, 24))
            yield statistics.mean(
                float(b[column]) / float(a[column]) for a, b in zip(first, last, strict=True)
            )

    assert min(gains("evolving")) > 1.5
    assert list(gains("frozen", "--set", "evolve=false")) == [1, 1]


def test_a_hall_of_fame_survives_resume_and_recall(play, tmp_path):
    settings = {**WORLD, "episodes": 2, "hall_of_fame": 3, "hall_interval": 2}
    whole, split = run(tmp_path / "whole", settings), run(tmp_path / "split", settings, "-g", 7)
    skerry("run", "--resume", split, "-g", 12)
    assert digest(split) == digest(whole) != digest(run(tmp_path / "none", {**settings, "hall_of_fame": 0}))
    skerry("replay", whole, "-g", 8, "--island", 1)
    skerry("run", "--from", f"{whole}@6", "--set", "hall_of_fame=0", "--output", tmp_path / "branch")


@pytest.mark.parametrize(
    "arguments, message",
    [
        (["--against", "aliens"], "must be unevolved, scripted, generations, islands or runs"),
        (["--against", "runs"], "two runs or more"),
        (["--generations", "12"], "has generations 0 to 11"),
        (["--generations", "3,"], "must be like"),
        (["--islands", "2"], "has islands 0 to 1"),
        (["--episodes", "0"], "at least 1"),
        (["--episodes", "2000000000"], "millions of rows"),
        (["--entrant", "scripted", "--against", "islands"], "goes only with"),
        (["missing"], "missing"),
        (["--knock-out", "smell"], "or one of: nearest predator, nearest prey, energy"),
        (["--knock-out", "energy", "--entrant", "scripted"], "does not go with"),
        (["--ticks", "10000001"], "at most 10000000"),
    ],
)
def test_bad_input_is_refused(saved, tmp_path, arguments, message):
    done = skerry("tournament", saved, *arguments, "--output", tmp_path / "t.csv", status=2)
    assert message in done.stderr
    assert not list(tmp_path.iterdir())


def test_a_table_is_never_overwritten(saved, tmp_path):
    (tmp_path / "t.csv").write_text("mine")
    assert "already exists" in skerry("tournament", saved, "--output", tmp_path / "t.csv", status=2).stderr
    assert (tmp_path / "t.csv").read_text() == "mine"


def test_eating_corpses_is_not_hunting(tmp_path):
    senses = [{"sense": "energy"}]
    corpses = [{"kind": kind, "corpses": True, "reach": 30, "energy": 5} for kind in ("deer", "crow")]
    body = {"count": 6, "speed": 2, "senses": senses, "corpse_ticks": 20}
    kinds = [body | {"name": "deer", "max_age": 5}, body | {"name": "crow", "diet": corpses}]
    world = {"kinds": kinds, "generation_ticks": 20, "max_generations": 1, "tick_log_enabled": True}
    folder = run(tmp_path / "run", world)
    skerry("compare", folder, folder, "--against", "unevolved", "--output", tmp_path / "c.csv")
    skerry("export", folder, "--format", "moonai", "--output", tmp_path / "moonai")
    with (tmp_path / "c.csv").open() as effects, (tmp_path / "moonai" / "ticks.csv").open() as ticks:
        measures = {row["measure"] for row in having(csv.DictReader(effects), kind="crow")}
        assert {"meals", "age"} <= measures and "capture_rate" not in measures
        assert {row["type"] for row in csv.DictReader(ticks)} == {"prey"}


def two_foods(red, blue):
    return [{"kind": food, "reach": 8, "energy": gain} for food, gain in (("red", red), ("blue", blue))]


@pytest.fixture(scope="module")
def adapted(tmp_path_factory):
    """Grazers gain from red on island 0 and from blue on island 1, and their fitness is their energy."""
    foods = [{"name": name, "count": 30, "respawn_rate": 0.2} for name in ("red", "blue")]
    senses = [{"sense": "nearest", "kind": food["name"]} for food in foods]
    grazer = {"name": "grazer", "count": 30, "speed": 3, "senses": senses, "diet": two_foods(20, 0)}
    world = {"seed": 1, "islands": 2, "grid_width": 500, "grid_height": 400, "generation_ticks": 100}
    world |= {f"fitness_{what}_weight": 0 for what in ("survival", "kill", "distance")}
    world |= {"fitness_energy_weight": 1, "complexity_penalty_weight": 0.01, "sensors": "vector"}
    world |= {"add_node_rate": 0, "toggle_rate": 0, "max_generations": 40, "archive_interval": 39}
    world |= {"migration": {"topology": "none"}, "kinds": [grazer, *foods]}
    world["overrides"] = [{"islands": 1, "set": {"kinds.grazer.diet": two_foods(0, 20)}}]
    return run(tmp_path_factory.mktemp("adapted") / "run", world)


def mean(rows, column, **keys):
    return statistics.mean(float(row[column]) for row in having(rows, **keys))


def test_a_transplant_shows_local_adaptation_in_fitness_energy_and_meals_by_food(adapted, play):
    rows = play(adapted, "--against", "islands")
    for row in rows:
        red, blue = float(row["meals_red"]), float(row["meals_blue"])
        assert red + blue == pytest.approx(float(row["meals"]))
        assert float(row["energy"]) == pytest.approx(100 - 10 + 20 * (blue if row["world"] == "1" else red))
        assert float(row["fitness"]) == pytest.approx(float(row["energy"]) / 100 - 0.01 * (9 + 14))
    for home, liked, other in (0, "meals_red", "meals_blue"), (1, "meals_blue", "meals_red"):
        assert mean(rows, liked, island=home) > 1.5 * mean(rows, other, island=home)
        fitness = [mean(rows, "fitness", island=island, world=home) for island in (home, 1 - home)]
        assert fitness[0] > 1.2 * fitness[1]


def test_compare_has_them_too_and_can_be_narrowed(adapted, play, tmp_path):
    def compared(name, *more):
        against = "--against", "unevolved", "--episodes", 2
        skerry("compare", adapted, adapted, *against, *more, "--output", tmp_path / name)
        with (tmp_path / name).open() as file:
            return {row["measure"]: float(row["baseline_mean"]) for row in csv.DictReader(file)}

    rows, measures = (
        play(adapted, "-g", "last"),
        ["fitness", "meals", "age", "energy", "meals_red", "meals_blue"],
    )
    assert compared("all.csv") == pytest.approx({measure: mean(rows, measure) for measure in measures})
    assert list(compared("some.csv", "--measure", "meals_blue", "--measure", "age")) == ["age", "meals_blue"]
    said = skerry("compare", adapted, adapted, "--measure", "energy", status=2).stderr
    assert "the measures without --against are: extinct count alive fitness meals age" in said


def test_a_knock_out_shows_the_sense_that_a_brain_relies_on(adapted, play):
    cuts = ["senses", "red x", "6", "99"]
    rows = play(adapted, "-g", "last", "--islands", 0, *(f"--knock-out={cut}" for cut in cuts))
    assert cells(having(rows, episode=0), "knocked_out", "links_cut") == [
        ("", "0"), ("nearest red", "6"), ("nearest blue", "6"), ("red x", "2"), ("6", "2"), ("99", "0")
    ]  # fmt: skip
    whole = cells(play(adapted, "-g", "last", "--islands", 0), "fitness")
    assert (
        cells(having(rows, knocked_out=""), "fitness")
        == cells(having(rows, knocked_out=99), "fitness")
        == whole
    )
    red = {cut: mean(rows, "meals_red", knocked_out=cut) for cut in ("", "nearest red", "nearest blue")}
    assert red["nearest red"] < 0.6 * min(red[""], red["nearest blue"])


def test_a_match_in_a_world_that_persists_lasts_long_enough_to_show_something(play, tmp_path):
    folder = run(
        tmp_path / "run", SMALL | {"generation_ticks": 5, "kinds": {"prey": {"breeding": "replace"}}}
    )
    assert {row["ticks"] for row in play(folder, "-g", 0)} == {"500"}
    longer = play(folder, "--ticks", 12, "-g", 0)
    assert {row["ticks"] for row in longer} == {"12"}
    assert longer == play(folder, "--ticks", 12, "-g", 0, "--backend", "cuda", program=EMULATED)


def test_knocking_out_memory_cuts_the_links_from_the_last_tick(play, tmp_path):
    kinds = {"predator": {"layers": [3, 2]}, "prey": {"add_node_rate": 1, "max_hidden_nodes": 4}}
    folder = run(
        tmp_path / "run",
        SMALL | {"recurrent": True, "add_node_rate": 1, "kinds": kinds, "max_generations": 4},
    )
    rows = play(folder, "-g", "last", "--entrant", "champion", "--knock-out", "memory")
    links = where(table(folder, "champion_links"), generation=3, kind=1, enabled=1)
    remembered = (links["from_node"] > 15).sum()
    assert remembered and cells(having(rows, episode=0, knocked_out="memory"), "kind", "links_cut") == [
        ("predator", str(3 * 3)),
        ("prey", str(remembered)),
    ]


def test_a_chain_of_runs_plays_as_the_one_run_that_it_equals(play, tmp_path):
    whole, first = run(tmp_path / "whole", WORLD, "-g", 6), run(tmp_path / "first", WORLD, "-g", 4)
    second = tmp_path / "second"
    skerry("run", "--from", f"{first}@3", "-g", 6, "--output", second)
    words = "--against", "generations", "--islands", 0, "-g", "0,3,last"
    chained, single = (
        [{key: value for key, value in row.items() if not key.endswith("run")} for row in play(*runs, *words)]
        for runs in ((first, second, "--chain"), (whole,))
    )
    assert chained == single and len(single) == 3 * 3 * 2 * 2
    said = skerry("tournament", whole, second, "--chain", "--output", tmp_path / "no.csv", status=2).stderr
    assert "did not come from" in said
