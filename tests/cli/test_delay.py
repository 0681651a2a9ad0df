# ctest-label: sanitize
"""migration.delay: migrants arrive later, and results still do not depend on ranks or on timing.
They also enter shared halls of fame."""

import pytest
from program import EMULATED, SMALL, digests, run, running, skerry, table, wait_for, where

MIGRATION = {"interval": 3, "delay": 4, "topology": "full", "count": 3}
WORLD = SMALL | {
    "islands": 5,
    "max_generations": 16,
    "diversity_interval": 5,
    "elites": 0,
    "migration": MIGRATION,
}


WORLD |= {"episodes": 2, "hall_of_fame": 4, "hall_interval": 2, "hall_shared": True, "hall_draw": "winners"}
WORLD |= {"generation_ticks": 30, "archive_interval": 7}


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    return run(tmp_path_factory.mktemp("delay") / "run", WORLD)


def test_the_best_of_one_generation_arrive_that_many_later(plain):
    moves, champions = table(plain, "migrations"), table(plain, "champions")
    assert set(moves["generation"]) == {6, 9, 12, 15} and len(moves["id"]) == 4 * 5 * 2 * 3
    for g, source, kind, id in zip(
        *(moves[key] for key in ("generation", "source", "kind", "source_id")), strict=True
    ):
        assert where(champions, generation=g - 4, island=source, kind=kind)["id"] == id
    assert set(table(plain, "diversity")["generation"]) == {4, 9, 14}


def test_ranks_a_gpu_and_a_break_with_migrants_on_the_way_change_nothing(plain, tmp_path):
    broken = run(tmp_path / "run", WORLD, "-g", 6, "--checkpoint", 2, ranks=3)
    skerry("run", "--resume", broken, "-g", 9, "--backend", "cuda", program=EMULATED)
    skerry("run", "--resume", broken, "-g", 16, ranks=2)
    assert digests(broken) == digests(plain)


def test_a_branch_takes_up_those_on_the_way_unless_it_changes_the_delay(plain, tmp_path):
    skerry("run", "--from", f"{plain}@9", "--output", tmp_path / "same")
    assert (
        table(tmp_path / "same", "generations")["state_hash"]
        == table(plain, "generations")["state_hash"][90:]
    ).all()
    skerry("run", "--from", f"{plain}@9", "--set", "migration.delay=1", "--output", tmp_path / "sooner")
    assert set(table(tmp_path / "sooner", "migrations")["generation"]) == {12, 15}


def test_ranks_that_do_not_wait_for_each_other_still_stop_together(tmp_path):
    folder, endless = tmp_path / "run", WORLD | {"max_generations": 0, "log_interval": 100}
    with running(folder, endless, "--threads", 1, ranks=2) as job:
        wait_for(lambda: "prey" in (folder / "status.json").read_text())
        (folder / "STOP").touch()
        assert job.wait(60) == 75
    done = table(folder, "generations")["generation"][-1] + 1
    assert digests(folder)["results"] == digests(run(tmp_path / "alone", endless, "-g", done))["results"]


def test_the_delay_is_one_for_the_whole_run():
    refusal = skerry("check", "classic", "--set", "kinds.prey.migration.delay=2", status=2).stderr
    assert "migration.delay must be the same for all kinds and islands" in refusal
