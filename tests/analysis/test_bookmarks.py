"""A run goes on from where its last replay began, which saves time and changes nothing."""

import io
import random
from contextlib import contextmanager

import program
import pytest
import skerry
from pandas.testing import assert_frame_equal
from skerry.record import engine, progress

BRIEF = {"islands": 2, "max_generations": 12, "generation_ticks": 25, "archive_interval": 8}
WALKERS = {"name": "a", "count": 8, "max_count": 30, "speed": 3, "breeding": "spawn", "spawn_interval": 20}
WALKERS |= {"child_energy": "initial", "max_age": 70, "senses": [{"sense": "energy"}]}
LANDSCAPE = {"seed": 4, "grid_width": 90, "grid_height": 80, "kinds": [WALKERS], **BRIEF}
LANDSCAPE |= {"migration": {"select": "border"}}
LANDSCAPE["schedule"] = [{"remove": "a", "fraction": 0.3, "generations": [3, 9]}]
WORLDS = {
    "delayed migrants": program.SMALL | BRIEF | {"migration": {"interval": 1, "count": 2, "delay": 2}},
    "landscape": LANDSCAPE,
    "ancestors": LANDSCAPE | {"log_lives": "ancestors"},
}


@pytest.mark.parametrize("world", WORLDS)
def test_replays_in_any_order_are_those_of_a_run_just_opened(tmp_path, world):
    run = skerry.open_run(program.run(tmp_path / "run", WORLDS[world]))
    draw, kind = random.Random(5), run.kinds[0]
    for generation in [2, 3, 3, 6, 9, 11, 10, *draw.choices(range(12), k=3)]:
        island = int(draw.random() < 0.25)
        if generation % 3 == 0:
            asked = kind, kind, generation, island, 2
            assert_frame_equal(run.response(*asked), skerry.open_run(run.path).response(*asked))
        assert_frame_equal(
            run.replay(generation, island), skerry.open_run(run.path).replay(generation, island)
        )


def test_only_the_generations_since_the_last_replay_or_archive_are_played(tmp_path, monkeypatch):
    told = []

    @contextmanager
    def counting():
        told.append([])
        yield lambda _, what, done, count: told[-1].append((what, done, count))

    monkeypatch.setattr(engine, "counting", counting)
    run = skerry.open_run(program.run(tmp_path / "run", LANDSCAPE))
    for generation, island in (5, 0), (5, 0), (7, 0), (10, 0), (9, 0), (11, 1), (11, 1):
        run.replay(generation, island)
    program.run(tmp_path / "other", LANDSCAPE | {"seed": 5})
    run.path.write_bytes((tmp_path / "other" / "run.h5").read_bytes())
    run.replay(11, 1)
    assert told == [[(b"generation", n, count) for n in range(count)] for count in (6, 1, 3, 3, 2, 4, 1, 4)]


def test_a_terminal_shows_how_far_a_long_replay_has_come(tmp_path, monkeypatch):
    terminal = type("Terminal", (io.StringIO,), {"isatty": lambda _: True})()
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    monkeypatch.setattr("sys.stderr", terminal)
    skerry.open_run(program.run(tmp_path / "run", LANDSCAPE)).replay(6)
    assert "0/7" in terminal.getvalue() and "generation" in terminal.getvalue()
