# ctest-label: sanitize
"""Creatures that move between islands, landscapes of tiles, and interventions."""

import sys

import numpy as np
import pytest
from program import BUILD, ROOT, run, table, where, write_config
from serving import serving

ALIVE, DEAD = 0, 1
FIELD = {"seed": 2, "grid_width": 100, "grid_height": 80, "generation_ticks": 35, "max_generations": 13}
FIELD |= {"archive_interval": 5, "overrides": [{"islands": "3", "set": {"kinds.a.count": 0}}]}
# They go straight, and are never old enough to spawn.
WALKERS = {"name": "a", "count": 5, "max_count": 40, "speed": 3, "energy_drain_per_tick": 0.01}
WALKERS |= {"breeding": "spawn", "spawn_interval": 10000, "senses": [{"sense": "constant", "values": [1]}]}
LANDSCAPE = FIELD | {"islands": 6, "migration": {"select": "border"}, "kinds": [WALKERS]}

BREEDERS = WALKERS | {"spawn_interval": 25, "max_age": 60, "child_energy": "initial", "max_count": 20}
ACTS = [
    {"remove": "a", "fraction": 0.4, "generations": [0, 4, 11]},
    {"introduce": "a", "count": 3, "generations": [2, 4]},
]
BUSY = FIELD | {"islands": 4, "kinds": [BREEDERS], "schedule": ACTS, "tick_log_enabled": True}
BUSY["tick_log_interval"] = 17
MIGRATIONS = {"border": {"select": "border"}, "rate": {"move": True, "rate": 0.3, "topology": "ring"}}


@pytest.mark.parametrize("recorded", [13, 4, None])
@pytest.mark.parametrize("migration", MIGRATIONS)
def test_travellers_and_interventions_are_the_runs_with_a_record_or_without(tmp_path, migration, recorded):
    config = BUSY | {"migration": MIGRATIONS[migration]}
    folder, path = run(tmp_path / "run", config), write_config(tmp_path / "config.json", config)
    if recorded:
        path = run(tmp_path / "early", config, "--generations", recorded)
        (path / "status.json").write_bytes((folder / "status.json").read_bytes())
    ticks, summaries = table(folder, "ticks"), table(folder, "generations")
    with serving("view", path) as viewer:
        for island, generation in (1, 12), (3, 0), (3, 4), (0, 0), (2, 11), (2, 3):
            here = {"island": island, "generation": generation}
            (kind,) = viewer.ask("scene", **here)["kinds"]
            assert kind["mean"] == where(summaries, **here)["mean_fitness"][0]
            frame = viewer.ask("frames", **here, tick=35)["frames"][0]
            rows = where(ticks, **here, tick=34, alive=1)
            assert list(frame["x"][frame["state"] == ALIVE] / 2**32 * 100) == list(rows["x"])
        moves = where(table(folder, "moves"), generation=10)
        arrows = viewer.ask("map", generation=11)["migration"]
        assert arrows["from"] == list(moves["source"]) != [] and arrows["to"] == list(moves["island"])


def test_a_traveller_fades_from_the_tick_of_its_death(tmp_path):
    config = LANDSCAPE | {"generation_ticks": 60, "kinds": [WALKERS | {"energy_drain_per_tick": 2}]}
    with serving("view", write_config(tmp_path / "config.json", config)) as viewer:
        frames = [viewer.ask("frames", island=i, generation=0, tick=60)["frames"][0] for i in range(6)]
    since = np.concatenate([frame["level"][frame["state"] == DEAD] for frame in frames])
    assert len(since) > 15 and since.max() <= 10 and 6 <= since.min() < 10  # a journey delays it by a tick


@pytest.mark.skipif(
    "SKERRY_SANITIZE:BOOL=ON" in (BUILD / "CMakeCache.txt").read_text(),
    reason="Python cannot load a library that has the sanitizers",
)
def test_a_callers_intervention_is_shown_once_the_record_has_it(tmp_path):
    sys.path.insert(0, str(ROOT / "analysis"))
    import skerry

    with skerry.Simulation(LANDSCAPE, output=tmp_path / "run") as sim:
        sim.run(2)
        sim.save()
        with serving("view", tmp_path / "run") as viewer:
            viewer.ask("scene", island=0, generation=1)  # which leaves it holding the start of generation 2
            assert sim.remove("a", 1, island=0) > 0
            sim.run(1)
            sim.save()
            viewer.ask("scene", island=0, generation=2)
            assert viewer.ask("frames", island=0, generation=2, tick=1)["frames"][0]["alive"] == [0]


MARKS = """import(new URL("renderers.js", location)).then(async ({ SmoothRenderer: { prototype } }) => {
    const { mark } = prototype, lens = camera.lensOf(pane.canvas, frame.scene), places = [];
    prototype.mark = (_, x, y) => places.push([(x - lens.left) / lens.scale, (y - lens.top) / lens.scale]);
    (await import(new URL("world.js", location))).drawWorld(pane.canvas, frame);
    prototype.mark = mark;
    pane.drawn = [];
    return places;
})"""


def test_the_page_shows_walkers_going_straight_over_one_landscape(page, tmp_path):
    with serving("view", write_config(tmp_path / "config.json", LANDSCAPE)) as viewer:
        page.open(viewer.url + "#tick=8")
        seen = [np.array(page.value(MARKS))]
        for _ in range(3):  # through an exchange
            page.press("n")
            seen.append(np.array(page.value(MARKS)))
        assert page.value("[frame, ...frame.others].some((tile) => tile.tick === 11)")
        assert page.text("#kinds").split()[1] == "25" and (np.ptp(seen[0], axis=0) > [200, 100]).all()
        for before, after in zip(seen, seen[1:], strict=False):
            steps = (after[:, None] - before + [150, 80]) % [300, 160] - [150, 80]
            assert len(after) == 25 and np.linalg.norm(steps, axis=2).min(axis=1).max() < 3.01
        page.go(tick=9)
        assert page.value("[frame, ...frame.others].some((tile) => tile.strays.length)")

        page.go(tick=0)
        x, y = next(place for place in page.value(MARKS) if place[0] > 200 and place[1] > 80)
        lens = page.value("camera.lensOf(pane.canvas, frame.scene)")
        page.drag(".focus canvas", lens["left"] + x * lens["scale"], lens["top"] + y * lens["scale"])
        assert page.at()[0] == 5 and page.value("frame.creature.id === player.chosen")
        page.press("w")
        assert len(page.value(MARKS)) == 5
        page.press("w ")
        page.until("frame.scene.generation === 2 && frame.others.every((tile) => tile.tick === frame.tick)")
        page.leave()
