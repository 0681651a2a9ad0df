"""Maps, as a user gives them, reads them back and draws them."""

import numpy as np
import pytest
import skerry
from PIL import Image
from skerry import figures, films

LEVELS = np.array([[0, 51, 102, 153], [204, 255, 0, 51]])
VOLE = {"name": "vole", "count": 12, "speed": 3, "senses": [{"sense": "window", "map": "moss", "cells": 3}]}
GRAZES = {"grazes": [{"map": "moss", "bite": 0.05, "energy": 5}]}


def world(moss, **vole):
    size = {"grid_width": 200, "grid_height": 100, "generation_ticks": 12, "max_generations": 4}
    return size | {"seed": 3, "maps": [{"name": "moss"} | moss], "kinds": [VOLE | vole]}


@pytest.mark.parametrize(
    "saved",
    [
        b"P2\n4 2\n255\n0 51 102 153\n204 255 0 51\n",
        b"P2\r\n# Created by a paint program\r\n4 2\r\n5\r\n0 1 2 3 4 5 0 1",
        b"P5 4 2 255\n" + LEVELS.astype("u1").tobytes(),
        b"P5\n4 2\n65535\n" + (LEVELS * 257).astype(">u2").tobytes(),
    ],
)
def test_an_image_gives_its_levels_however_it_was_saved(tmp_path, saved):
    (tmp_path / "moss.pgm").write_bytes(saved)
    sim = skerry.Simulation(world({"file": tmp_path / "moss.pgm", "low": 1, "high": 3}))
    assert sim.world().map("moss") == pytest.approx(1 + 2 * LEVELS / 255)


@pytest.mark.parametrize(
    ("file", "cause"),
    [(np.ones(3), "rows and columns"), (-np.ones((2, 2)), "moss"), (np.full((2, 2), np.nan), "moss")],
)
def test_an_array_that_cannot_be_levels_is_refused(file, cause):
    with pytest.raises(skerry.InputError, match=cause):
        skerry.Simulation(world({"file": file}))


def test_a_run_resumes_and_replays_once_its_image_has_gone(tmp_path):
    image = tmp_path / "moss.pgm"
    image.write_bytes(b"P5 4 2 255\n" + LEVELS.astype("u1").tobytes())
    config = world({"file": image, "growth": 0.1}, breeding="spawn", max_count=30, **GRAZES)
    with skerry.Simulation(config) as whole:
        whole.run(3)
        before_the_last = whole.world().map("moss")
        whole.run()
        digest = whole.digest
    with skerry.Simulation(config, output=tmp_path / "run") as first:
        first.run(2)
    image.unlink()
    with skerry.Simulation(output=tmp_path / "run", resume=True) as second:
        second.run()
        assert second.digest == digest
    assert (skerry.open_run(tmp_path / "run").map("moss", 2) == before_the_last).all()


def test_a_replay_has_the_levels_of_each_tick_and_grazers_take_what_they_gain(tmp_path):
    config = world({"file": np.full((2, 4), 9.0)}, energy_drain_per_tick=0, max_energy=1000, **GRAZES)
    with skerry.Simulation(config, output=tmp_path / "run") as sim:
        played, stepped = sim.world(), []
        energy = played.state("vole")["energy"].sum()
        for _ in range(12):
            played.step()
            stepped.append(played.map("moss"))
        assert played.state("vole")["energy"].sum() - energy == pytest.approx(12 * 12 * 0.05 * 5, rel=1e-3)
        sim.run(1)
    replayed = skerry.open_run(tmp_path / "run").map("moss", 0, every=1)
    assert (replayed == stepped).all() and replayed.shape == (12, 2, 4)
    assert 72 - replayed.sum(axis=(1, 2)) == pytest.approx(12 * 0.05 * np.arange(1, 13), rel=1e-3)
    with pytest.raises(skerry.RecordError, match="moss"):
        skerry.open_run(tmp_path / "run").map("mos")


def test_a_still_and_a_film_tint_only_where_the_map_is(tmp_path):
    moss = {"file": np.array([[1.0, 0], [0, 0]])}
    with skerry.Simulation(world(moss, count=1, **GRAZES), output=tmp_path / "run") as sim:
        sim.run(1)
    run = skerry.open_run(tmp_path / "run")
    still = np.asarray(figures.world(run).axes[0].images[0].get_array())
    assert still[0, 0, 1] > still[0, 0, 0] and (still[0, -1] == 255).all() and (still[-1] == 255).all()
    with Image.open(films.movie(run, tmp_path / "film.gif", generations=[0])) as film:
        red, green, _ = np.moveaxis(np.asarray(film.convert("RGB"), int), -1, 0)
    rows, columns = np.nonzero(green > red + 30)
    assert len(rows) > green.size / 10
    assert np.median(rows) < len(green) / 2 and np.median(columns) < green.shape[1] / 2


SPAWNS = {"breeding": "spawn", "max_count": 20}


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        (world({"file": LEVELS, "high": 10}), "neither low nor high"),
        (world({"growth": 0.1}), "nothing to grow from"),
        (world({"growth": 0.1, "initial": 0}), "nothing to grow from"),
        (
            world({"initial": 1}, **GRAZES, **SPAWNS)
            | {"schedule": {"setting": "maps.moss.initial", "generations": 2, "values": 0}},
            "only founding reads",
        ),
    ],
)
def test_a_setting_that_would_mislead_is_refused(config, cause):
    with pytest.raises(skerry.InputError, match=cause):
        skerry.Simulation(config)
