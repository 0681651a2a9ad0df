# ctest-label: sanitize
"""Topologies, choices of migrants, and islands that differ, as the record shows them."""

import numpy as np
import pytest
from program import SMALL, digests, run, table, where


def migrate(tmp_path, islands, migration, **more):
    world = SMALL | {"islands": islands, "generation_ticks": 15, "migration": {"interval": 2} | migration}
    folder = run(tmp_path / "run", world | {"compatibility_threshold": 3} | more)
    return table(folder, "migrations"), table(folder, "population")


EVERY_PAIR = {(a, b) for a in range(4) for b in range(4) if a != b}
TORUS = {(row * 4 + col, (row + down) % 3 * 4 + (col + right) % 4)
         for row in range(3) for col in range(4)
         for down, right in ((0, 1), (0, -1), (1, 0), (-1, 0))}  # fmt: skip


@pytest.mark.parametrize(
    ("islands", "migration", "edges"),
    [
        (4, {"topology": "none"}, set()),
        (1, {"topology": "ring"}, set()),
        (4, {"topology": "ring"}, {(0, 1), (1, 2), (2, 3), (3, 0)}),
        (12, {"topology": "torus"}, TORUS),
        (4, {"topology": "star"}, {pair for pair in EVERY_PAIR if 0 in pair}),
        (4, {"topology": "full"}, EVERY_PAIR),
        (4, {"topology": "random"}, EVERY_PAIR),
        (4, {"edges": [[0, 2], [1, 2], [2, 3]]}, {(0, 2), (1, 2), (2, 3)}),
    ],
)
def test_a_topology_uses_its_edges_and_brings_count_arrivals(tmp_path, islands, migration, edges):
    moves, _ = migrate(tmp_path, islands, migration | {"count": 3})
    assert set(zip(moves["source"], moves["island"], strict=True)) == edges
    for island in {to for _, to in edges}:
        for kind in (0, 1):
            assert list(where(moves, island=island, kind=kind)["generation"]) == sorted(
                [1, 3, 5, 7, 9, 11] * 3
            )


def ranks_at_home(moves, members):
    for generation, source, kind, fitness in zip(
        *(moves[c] for c in ("generation", "source", "kind", "fitness")), strict=True
    ):
        yield (where(members, generation=generation, island=source, kind=kind)["fitness"] > fitness).mean()


@pytest.mark.parametrize(
    ("select", "low", "high"), [("best", 0, 0.06), ("tournament", 0.13, 0.28), ("random", 0.37, 0.53)]
)
def test_select_decides_how_fit_the_migrants_are(tmp_path, select, low, high):
    assert low <= np.mean(list(ranks_at_home(*migrate(tmp_path, 8, {"select": select})))) <= high


@pytest.mark.parametrize("replace", ["offspring", "worst", "random"])
def test_arrivals_replace_the_members_that_replace_names(tmp_path, replace):
    moves, members = migrate(tmp_path, 4, {"replace": replace})
    (tmp_path / "alone").mkdir()
    _, unmixed = migrate(tmp_path / "alone", 4, {"topology": "none"})
    taken = []
    for island in range(4):
        present = where(members, generation=2, island=island, kind=1)
        arrived, sent = (
            np.nonzero(present["birth"] == 3)[0],
            where(moves, generation=1, island=island, kind=1),
        )
        assert set(zip(present["id"][arrived], present["parent_a"][arrived], strict=True)) == set(
            zip(sent["id"], sent["source_id"], strict=True)
        )
        assert set(present["origin"][arrived]) == {(island - 1) % 4} and 0 not in arrived
        if replace == "worst":  # the twin run shows who would have sat there
            fitness = dict(zip(*(where(unmixed, generation=1)[c] for c in ("id", "fitness")), strict=True))
            parents = np.array(
                [fitness.get(a) for a in where(unmixed, generation=2, island=island, kind=1)["parent_a"]]
            )
            assert sorted(parents[arrived]) == sorted(parents[1:])[:2]
        taken.append(list(arrived))
    assert (taken == [[18, 19]] * 4) == (replace == "offspring")


def test_fewer_arrive_where_there_are_fewer_members(tmp_path):
    moves, members = migrate(tmp_path, 2, {"count": 50}, predator_count=1, prey_count=3)
    assert set(moves["kind"]) == {1} and len(where(moves, generation=1, island=0)["id"]) == 2
    assert len(members["id"]) == 12 * 2 * 4


def test_a_frozen_kind_keeps_its_founders(tmp_path):
    moves, members = migrate(tmp_path, 2, {}, kinds={"prey": {"evolve": False}})
    assert set(where(members, kind=1)["born"]) == {0} and set(moves["kind"]) == {0}
    assert where(members, kind=0)["born"].max() == 11


def test_an_override_makes_an_island_what_it_would_be_under_those_settings(tmp_path):
    world = SMALL | {"islands": 3, "migration": {"topology": "none"}}
    changes = {"prey_count": 33, "boundary_mode": "clamp", "episodes": 2, "generation_ticks": 25}
    mixed = table(
        run(tmp_path / "mixed", world | {"overrides": [{"islands": 1, "set": changes}]}), "generations"
    )
    for island, same in ((0, world), (1, world | changes)):
        plain = table(run(tmp_path / str(island), same), "generations")
        assert list(where(mixed, island=island)["state_hash"]) == list(
            where(plain, island=island)["state_hash"]
        )


def test_islands_that_differ_still_trade_the_same_on_any_ranks(tmp_path):
    changes = {
        "prey_count": 4,
        "migration.interval": 2,
        "migration.topology": "full",
        "activation_function": "tanh",
    }
    world = SMALL | {"islands": 3, "overrides": [{"islands": 2, "set": changes}]}
    assert digests(run(tmp_path / "three", world, ranks=3)) == digests(run(tmp_path / "one", world))
    assert set(where(table(tmp_path / "one", "migrations"), island=2)["generation"]) == {1, 3, 5, 7, 9, 11}


def test_diversity_starts_as_chance_says_and_isolation_keeps_islands_apart(tmp_path):
    world = SMALL | {
        "islands": 4,
        "diversity_interval": 1,
        "compatibility_threshold": 3,
        "max_generations": 40,
    }
    apart = table(run(tmp_path / "apart", world | {"migration": {"topology": "none"}}), "diversity")
    mixed = table(run(tmp_path / "mixed", world | {"migration": {"interval": 1}}), "diversity")
    for column in ("within", "between"):  # two uniform weights in [-1, 1] differ by 2/3
        assert where(apart, generation=0)[column].mean() == pytest.approx(0.4 * 2 / 3, rel=0.05)
    late = apart["generation"] >= 30
    assert apart["between"][late].mean() > 1.3 * max(
        apart["within"][late].mean(), mixed["between"][late].mean()
    )
