"""The measures on arrangements made by hand, and the replays that feed them."""

import itertools
import math

import numpy as np
import pandas as pd
import program
import pytest
import skerry
from program import SMALL
from skerry.analysis.behaviour import MEASURES, of_ticks
from skerry.record import engine
from skerry.record.scenario import Kind, Scenario, scenario_of


def measured(paths, wraps=True, radius=None, hunts=("fish",)):
    """`paths` has, for each kind, each creature's places by tick. None is dead. The world is 100 by 80."""
    kinds = {name: Kind(9, "neat", False, True, 10, 0, frozenset(), "") for name in ("fish", "shark")}
    kinds["shark"] = Kind(9, "neat", False, True, 10, 0, frozenset(hunts), "")
    rows = [
        (kind, agent, tick, int(place is not None), *np.mod(place or (1, 1), (100, 80)))
        for kind, creatures in paths.items()
        for agent, path in enumerate(creatures)
        for tick, place in enumerate(path)
    ]
    ticks = pd.DataFrame(rows, columns=["kind", "agent", "tick", "alive", "x", "y"]).sample(
        frac=1, random_state=1
    )
    scenario = Scenario(np.array([100.0, 80.0]), wraps, 9, kinds)
    return of_ticks(ticks.assign(id=0), scenario, list(paths), list(MEASURES), radius).set_index(
        ["kind", "tick"]
    )


def test_spacing_counts_the_living_the_short_way_round():
    paths = {"fish": [[(1, 5)], [(97, 5)], [(1, 14)], [(50, 45)], [None]], "shark": [[(1, 77)], [None]]}
    torus, walled = (measured(paths, wraps).loc["fish", 0] for wraps in (True, False))
    assert (torus["alive"], torus["density"], walled["density"]) == (4, 6 / 4, 2 / 4)
    assert measured(paths, radius=5).loc["fish", 0]["density"] == 2 / 4
    far = math.hypot(49, 31)
    assert torus["neighbour_distance"] == pytest.approx((4 + 4 + 9 + far) / 4)
    assert walled["neighbour_distance"] == pytest.approx((9 + math.hypot(47, 40) + 9 + far) / 4)
    assert torus["threat_distance"] == pytest.approx((8 + math.hypot(4, 8) + 17 + math.hypot(49, 32)) / 4)
    lone = measured(paths).loc["shark", 0]
    assert lone["density"] == 0 and lone.drop(["alive", "density"]).isna().all()


def test_neighbours_agree_with_all_pairs_in_any_shape_of_world():
    random = np.random.default_rng(0)
    for case in range(200):
        size, wraps, radius = (
            10 ** random.uniform(0, 3, 2),
            case % 2,
            10 ** random.uniform(-1, 3) * (case % 5 > 0),
        )
        own, others = (
            (np.sort(random.integers(0, 4, n)), *(random.normal(0.5, spread, (n, 2)).clip(0, 1) * size).T)
            for n, spread in zip(random.integers(1, 200, 2), random.choice([0.01, 0.4], 2), strict=True)
        )
        among = None if case % 4 < 2 else others
        offsets = abs(np.array(own)[:, :, None] - np.array(among or own)[:, None])
        spans = np.minimum(offsets[1:], size[:, None, None] - offsets[1:]) if wraps else offsets[1:]
        distances = np.where(offsets[0] == 0, np.hypot(*spans), np.nan)
        if among is None:
            np.fill_diagonal(distances, np.nan)
        nearest, counts = engine.neighbours(own, among, size, wraps, radius)
        np.testing.assert_allclose(nearest, np.fmin.reduce(distances, axis=1), atol=1e-9)
        np.testing.assert_array_equal(counts, (distances <= radius).sum(axis=1))
    with pytest.raises(skerry.RecordError, match="nan, 1 is not within the world"):
        engine.neighbours(([0], [np.nan], [1]), None, (5, 5), True, 1)


def test_a_cannibal_is_no_threat_to_itself_and_ticks_do_not_mix():
    rows = measured({"shark": [[(10, 10), (10, 10)], [(13, 14), None]]}, hunts=["shark"]).loc["shark"]
    assert rows["threat_distance"].tolist() == pytest.approx([5, np.nan], nan_ok=True)


@pytest.mark.parametrize("centre", [(50, 40), (0, 0)], ids=["inside", "across the corner"])
def test_a_mill_a_school_and_a_burst(centre):
    def ring(radius, angle):
        return [
            [
                tuple(np.add(centre, radius(t) * np.array([np.cos(a + angle(t)), np.sin(a + angle(t))])))
                for t in range(3)
            ]
            for a in np.arange(8) * np.pi / 4
        ]

    mill = measured({"fish": ring(lambda t: 10, lambda t: np.radians(-12 * t))}).loc["fish", 2]
    expected = [0, math.cos(math.radians(6)), 20 * math.sin(math.radians(6)), 12]
    assert mill[["alignment", "milling", "speed", "turning"]].tolist() == pytest.approx(expected, abs=1e-9)
    burst = measured({"fish": ring(lambda t: 4 + 2 * t, lambda t: 0)}).loc["fish", 2]
    assert burst[["alignment", "milling", "speed", "turning"]].tolist() == pytest.approx(
        [0, 0, 2, 0], abs=1e-6
    )
    school = [[(x + 3 * t, y - 4 * t) for t in range(3)] for (x, y), *_ in ring(lambda t: 5, lambda t: 0)]
    rows = measured({"fish": school}).loc["fish"]
    assert rows.loc[2, ["alignment", "milling", "speed"]].tolist() == pytest.approx([1, 0, 5], abs=1e-9)
    assert rows["speed"].isna().tolist() == [1, 0, 0] and rows["turning"].isna().tolist() == [1, 1, 0]


def test_one_that_stands_still_has_a_speed_but_no_direction():
    row = measured({"fish": [[(5, 5), (5, 5)], [(9, 9), (12, 9)], [(20, 9), (20, 12)]]}).loc["fish", 1]
    assert (row["speed"], row["alignment"]) == pytest.approx((2, math.sqrt(0.5)))


def test_a_signal_is_measured_overall_after_a_threat_was_in_sight_and_at_meals():
    """The shark is within 10 of the first fish after tick 1 alone. The second fish eats in tick 1."""
    kinds = {"fish": Kind(2, "neat", False, True, 10, 0, frozenset(), "", signals=1)}
    kinds["shark"] = Kind(1, "neat", False, True, 10, 0, frozenset(["fish"]), "")
    ticks = pd.DataFrame(
        {
            "kind": ["fish"] * 6 + ["shark"] * 3,
            "agent": [0, 0, 0, 1, 1, 1, 0, 0, 0],
            "tick": [0, 1, 2] * 3,
            "x": [10, 10, 10, 60, 60, 60, 30, 19, 30.0],
            "meals": [0, 0, 0, 0, 1, 1, 0, 0, 0],
            "signal_0": [0, 0.1, 0.9, 0, 0.5, 0, *[np.nan] * 3],
        }
    ).assign(id=0, alive=1, y=5.0)
    names = ["signal_0", "signal_0_threatened", "signal_0_feeding"]
    rows = of_ticks(ticks, Scenario(np.array([100.0, 80.0]), True, 3, kinds), list(kinds), names, None, False)
    assert rows[names].to_numpy().ravel() == pytest.approx([0.25, 0.9, 0.5, *[np.nan] * 3], nan_ok=True)


@pytest.fixture(scope="module")
def twins(tmp_path_factory):
    """One run with every tick logged and one with every seventh."""
    folder, world = (
        tmp_path_factory.mktemp("twins"),
        SMALL | {"islands": 2, "tick_log_enabled": True, "archive_interval": 4},
    )
    return [skerry.open_run(program.run(folder / str(n), world | {"tick_log_interval": n})) for n in (1, 7)]


def test_a_replay_gives_the_ticks_that_a_run_would_have_logged(twins, lose_library):
    logged, thin = twins
    wanted = logged.table("ticks", [1, 2, 3, 4, 5, 6, 10], 1)
    pd.testing.assert_frame_equal(thin.replay([10, *range(1, 7)], 1), wanted)
    thirds = wanted[(wanted["generation"] == 10) & (wanted["tick"] % 3 == 0)].reset_index(drop=True)
    pd.testing.assert_frame_equal(thin.replay(-2, 1, every=3), thirds)
    lose_library()
    pd.testing.assert_frame_equal(logged.replay(10, 1, every=3), thirds)
    with pytest.raises(skerry.RecordError, match="library: /no/such/libskerry.so"):
        thin.replay()


def test_a_runs_table_agrees_with_all_pairs_and_with_the_distance_recorded(twins):
    logged, thin = twins
    rows = thin.behaviour([0, 9], 1, radius=40).set_index(["generation", "kind"])
    prey = logged.table("ticks", 9, 1, "prey", alive=1)
    near = sum(
        math.hypot(*np.minimum(abs(a - b), (300, 200) - abs(a - b))) <= 40
        for _, frame in prey.groupby("tick")
        for a, b in itertools.combinations(frame[["x", "y"]].to_numpy(), 2)
    )
    assert rows.loc[(9, "prey"), "density"] == pytest.approx(2 * near / len(prey))
    hunters = logged.table("population", 9, 1, "predator")
    assert rows.loc[(9, "predator"), "speed"] == pytest.approx(
        hunters["distance"].sum() / hunters["age"].sum(), rel=0.02
    )
    assert list(rows["threat_distance"].isna()) == [True, False] * 2


@pytest.mark.parametrize(
    "choice, message",
    [
        ({"generations": 12}, "it holds 0 to 11"),
        ({"islands": 2}, "the islands are 0 to 1"),
        ({"episode": 1}, "the episodes are 0 to 0"),
        ({"kinds": "food"}, "no kind with a brain 'food'"),
        ({"measures": "charm"}, "choose from density"),
        ({"radius": 0}, "above 0"),
    ],
)
def test_a_mistake_is_named(twins, choice, message):
    with pytest.raises(skerry.RecordError, match=message):
        twins[1].behaviour(**choice)


def test_threats_are_those_that_eat_the_living_or_strike(tmp_path):
    body = {"count": 2, "speed": 1, "senses": {"sense": "energy"}, "corpse_ticks": 5}
    kinds = [
        body | {"name": "deer"},
        body | {"name": "crow", "diet": {"kind": "deer", "corpses": "True", "reach": 1, "energy": 1}},
        body | {"name": "stag", "attacks": {"kind": "deer", "reach": 1}},
        body | {"name": "wolf", "diet": [{"kind": "deer", "reach": 1, "energy": 1}]},
    ]
    run = skerry.open_run(
        program.run(tmp_path / "run", {"kinds": kinds, "max_generations": 1, "generation_ticks": 1})
    )
    assert scenario_of(run).threats("deer") == ["stag", "wolf"]


def test_signals_are_logged_as_they_were_paid_for_on_every_backend(tmp_path):
    """With no other cost, the energy that a tick takes is the sum of its signals."""
    caller = {"name": "a", "count": 5, "speed": 2, "senses": {"sense": "nearest", "kind": "a"}}
    kinds = [caller | {"name": "mute"}, caller | {"signals": 6, "signal_cost": 1, "initial_energy": 200}]
    world = {
        "kinds": kinds,
        "seed": 1,
        "max_generations": 2,
        "generation_ticks": 20,
        "energy_drain_per_tick": 0,
    }
    run = skerry.open_run(program.run(tmp_path / "run", world))
    rows, channels = run.replay().query("kind == 'a'"), [f"signal_{n}" for n in range(6)]
    spent = -rows.groupby("agent")["energy"].diff().dropna()
    assert list(spent) == pytest.approx(list(rows.loc[spent.index, channels].sum(axis=1)), abs=6 / 510)
    means = run.behaviour(-1).set_index("kind")[channels]
    assert list(means.loc["a"]) == pytest.approx(list(rows[channels].mean()))
    assert means.loc["a"].nunique() == 6 and means.loc["mute"].isna().all()
    logged = world | {"tick_log_enabled": True, "tick_log_interval": 1}
    program.run(tmp_path / "gpu", logged, "--backend", "cuda", program=program.EMULATED)
    pd.testing.assert_frame_equal(skerry.open_run(tmp_path / "gpu").replay(), run.replay())


def test_measures_follow_a_schedule_even_if_the_founders_file_is_gone(twins, tmp_path):
    """Distances wrap at the width of their own generation."""
    skerry.save_genomes(twins[0].champion("prey"), tmp_path / "prey.json")
    world = SMALL | {"max_generations": 2, "kinds": {"prey": {"founders": str(tmp_path / "prey.json")}}}
    world["schedule"] = {"setting": "grid_width", "generations": [1], "values": [900]}
    run = skerry.open_run(program.run(tmp_path / "run", world))
    (tmp_path / "prey.json").unlink()
    assert [scenario_of(run, 0, generation).size[0] for generation in (0, 1)] == [300, 900]
    first = run.replay(1).query("kind == 'prey' and tick == 0 and alive == 1")[["x", "y"]].to_numpy()
    gaps = abs(first[:, None] - first)
    nearest = np.sort(np.linalg.norm(np.minimum(gaps, (900, 200) - gaps), axis=2))[:, 1]
    assert run.behaviour(1, 0, "prey", by_tick=True)["neighbour_distance"][0] == pytest.approx(nearest.mean())


def test_an_island_has_its_own_zones(tmp_path):
    world = SMALL | {
        "islands": 2,
        "max_generations": 1,
        "zones": [{"x": 50, "y": 50, "radius": 20, "speed": 0.5}],
    }
    moved = {"overrides": {"islands": 1, "set": {"zones.0.x": 200}}}
    run = skerry.open_run(program.run(tmp_path / "run", world | moved))
    assert [scenario_of(run, island, 0).zones[0].centre[0] for island in (0, 1)] == [50, 200]
