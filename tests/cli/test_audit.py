"""Checks a record against the rules with h5py and numpy alone."""

import math
import subprocess

import h5py
import numpy as np
import pytest
from program import CLASSIC, SMALL, attributes, run, skerry, table, where

SPEED, GAIN, REACH, DRAIN = (3, 3.5), (50, 30), 15, 2.5
SIZE = np.array([300, 200])


@pytest.fixture(scope="module", params=["wrap", "clamp"])
def logged(request, tmp_path_factory):
    settings = {
        "boundary_mode": request.param,
        "tick_log_enabled": True,
        "tick_log_interval": 1,
        "islands": 3,
    }
    world = SMALL | settings | {"energy_drain_per_tick": DRAIN, "checkpoint_interval": 5}
    return run(tmp_path_factory.mktemp("audit") / "run", world, ranks=2), request.param == "wrap"


def populations(folder):
    """Each population's rows, and its tick columns as (ticks, agents)."""
    ticks, members = table(folder, "ticks"), table(folder, "population")
    for key in np.ndindex(12, 3, 2):
        keys = dict(zip(("generation", "island", "kind"), key, strict=True))
        rows = where(members, **keys)
        yield (
            keys,
            rows,
            {name: column.reshape(-1, len(rows["id"])) for name, column in where(ticks, **keys).items()},
        )


def offsets(a, b, wraps):
    return (b - a + SIZE / 2) % SIZE - SIZE / 2 if wraps else b - a


def places(ticks):
    return np.stack([ticks["x"], ticks["y"]], -1)


def test_no_move_beats_top_speed_and_moves_add_up_to_distance(logged):
    folder, wraps = logged
    longest = [0, 0]
    for keys, rows, ticks in populations(folder):
        at = places(ticks)
        assert (at >= 0).all() and (at <= SIZE).all()
        moves = offsets(at[:-1], at[1:], wraps)
        lengths = np.linalg.norm(moves, axis=-1)
        longest[keys["kind"]] = max(longest[keys["kind"]], lengths.max(initial=0))
        assert (lengths[ticks["alive"][:-1] == 0] == 0).all()
        first_move = rows["distance"] - lengths.sum(0)
        assert (first_move > -1e-3).all() and (first_move < SPEED[keys["kind"]] + 1e-3).all()
        if wraps:
            turn = np.arctan2(moves[..., 1], moves[..., 0]) - ticks["heading"][1:]
            assert (np.cos(turn[lengths > 0.01]) > 0.999999).all()
    assert longest == pytest.approx(SPEED, rel=1e-6)


def test_predators_meals_equal_prey_eaten_and_every_kill_was_within_reach(logged):
    folder, wraps = logged
    episodes, everyone = table(folder, "episodes"), list(populations(folder))
    assert episodes["eaten"].sum() > 100 and episodes["starved"].sum() > 20
    for (keys, hunters, hunt), (prey_keys, prey, flight) in zip(everyone[::2], everyone[1::2], strict=True):
        fates = where(episodes, **prey_keys)
        assert hunters["meals"].sum() == fates["eaten"][0] and where(episodes, **keys)["eaten"][0] == 0
        assert fates["alive"][0] == prey["alive"].sum() == 20 - fates["eaten"][0] - fates["starved"][0]
        assert fates["ticks"][0] == len(flight["tick"])
        assert fates["ticks"][0] == 60 or not (hunters["alive"].any() and prey["alive"].any())
        for tick, hunter in zip(*np.nonzero(np.diff(hunt["meals"], axis=0)), strict=True):
            died = flight["alive"][tick] > flight["alive"][tick + 1]
            gaps = offsets(places(hunt)[tick, hunter], places(flight)[tick, died], wraps)
            assert np.linalg.norm(gaps, axis=-1).min() <= REACH + 1e-4


def test_energy_balances_and_ticks_end_in_the_population_rows(logged):
    for keys, rows, ticks in populations(logged[0]):
        assert rows["energy"] == pytest.approx(100 + GAIN[keys["kind"]] * rows["meals"] - DRAIN * rows["age"])
        assert (ticks["energy"][ticks["alive"] == 1] > 0).all()
        assert set(np.diff(ticks["meals"], axis=0).ravel()) <= {0, 1}
        for column in ("id", "meals", "energy", "alive"):
            assert (ticks[column][-1] == rows[column]).all()


@pytest.fixture(scope="module")
def averaged(tmp_path_factory):
    return run(tmp_path_factory.mktemp("audit") / "run", SMALL | {"islands": 3, "episodes": 3}, ranks=3)


def test_fitness_follows_from_the_other_columns(averaged):
    c = {name: column.astype(float) for name, column in table(averaged, "population").items()}
    earned = (
        c["age"] / 60 + 5 * c["meals"] + 0.5 * c["energy"] / 100 + 0.1 * c["distance"] / math.hypot(*SIZE)
    )
    assert c["fitness"] == pytest.approx(earned - 0.01 * (c["nodes"] + c["links"]), abs=1e-12)
    assert (c["meals"] % 1 != 0).any()
    assert table(averaged, "timing")["agent_steps"].sum() == round(3 * c["age"].sum())


def test_summaries_species_and_champions_follow_from_the_members(averaged):
    names = ("generations", "population", "species", "champions", "champion_links")
    summaries, members, species, champions, links = (table(averaged, name) for name in names)
    assert summaries["species"].max() > 1
    for i in range(len(summaries["count"])):
        keys = {name: summaries[name][i] for name in ("generation", "island", "kind")}
        rows, groups, genes = where(members, **keys), where(species, **keys), where(links, **keys)
        fitness = rows["fitness"]
        found = [summaries[name + "_fitness"][i] for name in ("best", "mean", "median", "worst")]
        assert found == pytest.approx([fitness.max(), fitness.mean(), np.median(fitness), fitness.min()])
        assert summaries["mean_complexity"][i] == pytest.approx((rows["nodes"] + rows["links"]).mean())
        assert summaries["count"][i] == len(fitness) == groups["size"].sum() == (6, 20)[keys["kind"]]
        assert groups["mean_fitness"] == pytest.approx(
            [fitness[rows["species"] == s].mean() for s in groups["species"]]
        )
        best = where(rows, id=champions["id"][i])
        assert best["fitness"] == fitness.max() and best["links"] == genes["enabled"].sum()
        assert best["nodes"] == len({*genes["from_node"], *genes["to_node"]})


def test_every_individual_has_one_id_and_parents_from_the_generation_before(averaged):
    rows = table(averaged, "population")
    facts = list(
        zip(*(rows[name] for name in ("id", "island", "kind", "born", "birth", "parent_a")), strict=True)
    )
    assert len(set(facts)) == len(set(rows["id"])) and set(rows["birth"]) == {0, 1, 2, 3}
    present = set(zip(rows["generation"], rows["kind"], rows["id"], strict=True))
    assert len(present) == len(facts)
    for born, kind, birth, a, b in zip(
        *(rows[n] for n in ("born", "kind", "birth", "parent_a", "parent_b")), strict=True
    ):
        assert (born - 1, kind, a) in present if birth else (a, born) == (-1, 0)
        assert (born - 1, kind, b) in present if birth == 2 else b == -1


def test_the_finished_record_is_one_plain_ordered_and_described_file(logged):
    folder = logged[0]
    assert not (folder / "parts").exists()
    with h5py.File(folder / "run.h5") as record:
        for name, group in record.items():
            assert len({dataset.shape for dataset in group.values()}) == 1, name
            for dataset in group.values():
                assert dataset.ndim == 1 and not dataset.is_virtual
                assert dataset.attrs["units"] and dataset.attrs["description"]
            keys = list(
                zip(*(group[key][:] for key in ("generation", "island", "kind") if key in group), strict=True)
            )
            assert keys == sorted(keys), name
    root = attributes(folder)
    assert list(root["kinds"]) == ["predator", "prey", "food"] and root["format_version"] == 3
    assert root["config"] == (folder / "config.json").read_text()
    assert "mean_fitness" in subprocess.check_output(
        ["h5dump", "-g", "/generations", folder / "run.h5"], text=True
    )


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_prey_learn_to_eat(tmp_path, seed):
    skerry(CLASSIC, "-s", seed, "-g", 100, "--set", "predator_count=1", "--output", tmp_path)
    prey = where(table(tmp_path, "population"), kind=1)
    assert (
        prey["meals"][prey["generation"] >= 95].mean() >= 1.5 * prey["meals"][prey["generation"] == 0].mean()
    )
