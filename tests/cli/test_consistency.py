"""Worlds that combine parts at random, whose records must agree with themselves.

SKERRY_WORLDS tries more of them."""

import os
import random

import numpy as np
import pandas as pd
import pytest
from program import run, table

KEYS = ["generation", "island", "kind"]
DEATHS = {"eaten": 1, "starved": 2, "killed": 3, "aged": 4, "culled": 5}
FOUNDER, CLONE, CROSSOVER, MIGRANT = range(4)
GENERATIONS, ISLANDS = 12, 3


def some(draw, chance, **settings):
    return settings if draw.random() < chance else {}


def creature(draw, name, food, count, breeding):
    kind = {
        "name": name,
        "count": count,
        "speed": draw.choice([2, 5]),
        "breeding": breeding,
        "initial_energy": 30,
        "energy_drain_per_tick": draw.choice([0.3, 1, 2]),
        "senses": [{"sense": "nearest", "kind": food}, {"sense": "energy"}],
        "diet": [{"kind": food, "reach": 9, "energy": 15}],
    }
    kind |= some(draw, 0.3, max_age=draw.randint(5, 40)) | some(draw, 0.3, corpse_ticks=4)
    kind |= some(draw, 0.3, motion="steer") | some(draw, 0.2, layers=[3, 2]) | some(draw, 0.3, markers=3)
    kind |= some(draw, 0.4, traits=[{"name": "pace", "sets": "vision_range", "least": 20, "most": 90}])
    if breeding == "spawn":
        kind |= {"max_count": count * draw.randint(1, 3), "spawn_interval": draw.randint(3, 15)}
        kind |= {"spawn_cost": draw.choice([5, 12])} | some(draw, 0.5, spawn_distance=20)
        kind |= some(draw, 0.4, after_extinction=draw.choice(["afresh", "elites"]))
        kind["spawn_interval"] = min(kind["spawn_interval"], kind.get("max_age", 99) - 1)
    if breeding not in ("spawn", "replace") and "max_age" in kind:
        kind["senses"].append({"sense": "age"})  # or a life longer than an episode would be refused
    if breeding == "replace":
        kind |= some(draw, 0.4, species_max_age=3) | some(draw, 0.4, regrow_lost_species=True)
    return kind


def random_world(seed):
    draw = random.Random(seed)
    afresh, lasting = ["neat", "neat", "roulette", "wright_fisher"], ["spawn", "spawn", "replace"]
    persists = seed % 2
    hare = creature(draw, "hare", "clover", 12, draw.choice(lasting if persists else afresh))
    fox = creature(draw, "fox", "hare", 4, draw.choice([*lasting, "neat"] if persists else afresh))
    fox |= some(draw, 0.3, attacks=[{"kind": "hare", "reach": 14}], attack=0.6)
    world = {
        "seed": seed + 1,
        "islands": ISLANDS,
        "max_generations": GENERATIONS,
        "grid_width": 150,
        "grid_height": 100,
        "boundary_mode": draw.choice(["wrap", "clamp"]),
        "generation_ticks": draw.choice([7, 20]),
        "kinds": [{"name": "clover", "count": 25, "respawn_rate": 0.2}, hare, fox],
    }
    migration = draw.choice([{"rate": 0.15}, {"interval": 1, "count": 3}, {"interval": 3}])
    migration |= {"replace": draw.choice(["offspring", "worst", "random", "random"])} | some(
        draw, 0.5, delay=draw.randint(1, 3)
    )
    world["migration"] = migration | some(draw, 0.5, topology=draw.choice(["full", "star"]))
    zones = [
        {"x": 75, "y": 50, "width": 8, "height": 60, "blocked": True},
        {"x": 30, "y": 30, "radius": 25, "speed": 0.5},
    ]
    world |= some(draw, 0.5, zones=draw.sample(zones, draw.randint(1, 2)))
    changes = {"kinds.clover.respawn_rate": [0.2, 0.01], "kinds.fox.speed": [1, 6]}
    if persists:
        world["birth_interval"] = draw.choice([0, 1, 4])
    elif draw.random() < 0.4:
        hare |= {"team": draw.choice([2, 5]), "population": draw.choice([4, 9])} | some(
            draw, 0.5, credit="group"
        )
        changes["kinds.hare.population"] = draw.choice([[3, 30], [15, 4]])
    else:
        world |= some(draw, 0.6, episodes=3, hall_of_fame=2, hall_interval=2, hall_shared=draw.random() < 0.5)
        changes |= {"kinds.hare.count": draw.choice([[4, 60], [4, 60], [30, 6]]), "kinds.fox.count": [2, 9]}
    schedule = [
        {"setting": key, "generations": [1, 9], "values": changes[key], "ramp": draw.random() < 0.7}
        | some(draw, 0.3, islands="1-2")
        for key in draw.sample(list(changes), 2)
    ]
    own = {"kinds.clover.count": 5} | some(draw, 0.5, **{"kinds.fox.initial_energy": 40})
    own |= some(draw, 0.5, **{"kinds.hare.count": 7}) if persists or "kinds.hare.count" not in changes else {}
    return (
        world | some(draw, 0.7, schedule=schedule) | some(draw, 0.6, overrides=[{"islands": "0", "set": own}])
    )


class Record:
    """The tables as frames, and who was a member when: a row for each individual, with its `first` and `last`
    generation. The last is GENERATIONS for one that persists and never died."""

    def __init__(self, folder, world):
        for name in (
            "generations",
            "population",
            "births",
            "episodes",
            "migrations",
            "species",
            "champions",
            "counts",
        ):
            setattr(self, name, pd.DataFrame(table(folder, name)))
        self.persisting = [
            k for k, kind in enumerate(world["kinds"]) if kind.get("breeding") in ("spawn", "replace")
        ]
        scheduled = {item["setting"] for item in world.get("schedule", [])}
        self.resized = [  # a schedule adds new members as clones of the generation that has just been bred
            k
            for k, kind in enumerate(world["kinds"])
            if scheduled & {f"kinds.{kind['name']}.{key}" for key in ("count", "population")}
        ]
        self.is_dealt = any("team" in kind for kind in world["kinds"])
        self.delay = world["migration"].get("delay", 0)
        afresh = self.population[~self.population["kind"].isin(self.persisting)]
        self.members = pd.concat([afresh.drop_duplicates("id")[list(self.births)], self.births]).set_index(
            "id"
        )
        self.members["first"] = self.members.pop("generation")
        last = self.population.groupby("id")["generation"].max()
        self.members["last"] = last.reindex(self.members.index, fill_value=GENERATIONS)

    def tally(self, rows):
        """Rows for each row of /generations."""
        return (
            rows.groupby(KEYS)
            .size()
            .reindex(pd.MultiIndex.from_frame(self.generations[KEYS]), fill_value=0)
            .to_numpy()
        )


def check_identities(record):
    """An id names one individual, who stays on its island and is listed until it leaves."""
    members, rows = record.members, record.population
    assert members.index.is_unique and rows["id"].isin(members.index).all()
    for column in "island", "kind", "parent_a", "parent_b", "birth", "origin":
        assert (members.loc[rows["id"], column].to_numpy() == rows[column]).all(), column
    assert (members.loc[rows["id"], "first"].to_numpy() == rows["born"]).all()
    assert not rows.duplicated(["generation", "id"]).any()
    dead = rows[rows["kind"].isin(record.persisting)]
    assert dead["id"].is_unique and (dead["death"] > 0).all()


def check_parents(record):
    """Every parent exists, is of the child's kind, and was a member when and where the child was made."""
    members = record.members
    assert ((members["parent_a"] < 0) == (members["birth"] == FOUNDER)).all()
    assert ((members["parent_b"] >= 0) == (members["birth"] == CROSSOVER)).all()
    for column in "parent_a", "parent_b":
        children = members[members[column] >= 0]
        assert children[column].isin(members.index).all(), "a parent is in no row"
        parents = members.loc[children[column]].set_index(children.index)
        is_migrant = children["birth"] == MIGRANT
        made = children["first"] - 1 - record.delay * is_migrant
        assert (parents["kind"] == children["kind"]).all()
        assert ((parents["island"] == children["island"]) != is_migrant).all()
        assert (parents["last"] >= made).all()
        is_early = children["kind"].isin(record.persisting) & ~is_migrant  # born within a generation
        is_added = children["kind"].isin(record.resized) & (children["birth"] == CLONE)
        assert (parents["first"] <= made + (is_early | is_added)).all()
        assert (children[column] != children.index).all()


def check_migrants(record):
    """The arrivals are the next generation's migrants."""
    moves = record.migrations[record.migrations["generation"] < GENERATIONS - 1].set_index("id").sort_index()
    arrived = record.members[record.members["birth"] == MIGRANT].sort_index()
    assert list(moves.index) == list(arrived.index)
    assert (moves["generation"] + 1 == arrived["first"]).all() and (
        moves["island"] == arrived["island"]
    ).all()
    assert (moves["source_id"] == arrived["parent_a"]).all()
    assert (record.members.loc[moves["source_id"], "island"].to_numpy() == moves["source"]).all()


def check_counts(record):
    """Births less deaths give the counts."""
    rows, members = record.generations, record.members
    persists = rows["kind"].isin(record.persisting).to_numpy()
    born, listed = (
        record.tally(members.rename(columns={"first": "generation"})),
        record.tally(record.population),
    )
    assert len(rows) == (rows["generation"].max() + 1) * ISLANDS * 2 and (rows["born"] == born).all()
    assert (rows["count"] == listed)[~persists].all()
    living = pd.Series(born - listed).groupby([rows["island"], rows["kind"]]).cumsum()
    assert (rows["alive"] == living)[persists].all() and (rows["count"] == living + listed)[persists].all()
    sizes = record.species.groupby(KEYS)["size"].sum()
    assert list(sizes) == list(rows["count"][rows["count"] > 0])
    best = members.loc[record.champions["id"]].set_index(record.champions.index)
    assert record.champions["generation"].between(best["first"], best["last"]).all()
    assert (best[["island", "kind"]] == record.champions[["island", "kind"]]).all(axis=None)


def check_deaths(record):
    """/episodes counts the deaths that /population lists, and /counts ends where it does."""
    first = record.episodes[record.episodes["episode"] == 0].reset_index()
    if not record.is_dealt:
        for cause, code in DEATHS.items():
            assert (first[cause] == record.tally(record.population.query(f"death == {code}"))).all(), cause
        assert (first[["alive", *DEATHS]].sum(axis=1) == record.generations["count"]).all()
    if len(record.counts):
        finer = record.counts[record.counts["kind"] > 0].groupby(KEYS).agg({"alive": "last", "born": "sum"})
        persists = first["kind"].isin(record.persisting).to_numpy()
        assert (finer["alive"].to_numpy() == first["alive"] + first["culled"]).all()
        assert (finer["born"].to_numpy() == record.generations["born"])[persists].all()


@pytest.mark.parametrize("seed", range(int(os.environ.get("SKERRY_WORLDS", 60))))
def test_a_record_agrees_with_itself(tmp_path, seed):
    world = random_world(seed)
    record = Record(run(tmp_path / "run", world, "--threads", 1), world)
    assert len(record.migrations) or record.persisting
    assert np.isfinite(record.population["fitness"]).all()
    for check in check_identities, check_parents, check_migrants, check_counts, check_deaths:
        check(record)
