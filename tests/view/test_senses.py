"""What the page draws of senses and bodies agrees with where things are."""

import json

import numpy as np
import pytest
from program import ROOT, SMALL, run, table, where, write_config
from serving import serving

ALIVE, CORPSE = 0, 2


def shipped(name):
    return {**json.loads((ROOT / "configs" / f"{name}.json").read_text()), "seed": 3}


def looks(page, tmp_path, settings, creatures, **moment):
    """For some creatures' senses: the name, the tips of what is drawn, and the things looked at.
    Places are complex numbers, measured from the creature."""
    with serving("view", write_config(tmp_path / "world.json", settings)) as viewer:
        page.open(viewer.url + "#tick=0")
        page.go(**moment)
        scene, state = page.value("[frame.scene, [...frame.state]]")
        xs, ys, radii, sights = page.value("""[
            ...[things.xOf, things.yOf].map((of) => [...frame.x.keys()].map((slot) => of(frame, slot))),
            [...things.looksOf(frame.scene).radius], [...things.looksOf(frame.scene).sight]]""")
        size, places = np.array([scene["width"], scene["height"]]), np.array([xs, ys]).T
        members = [(kind, i) for kind in scene["kinds"] if kind["thinks"] for i in range(len(kind["ids"]))]
        members = [(kind, i) for kind, i in members if state[kind["first"] + i] == ALIVE]
        for kind, i in members[:: len(members) // creatures]:
            slot = kind["first"] + i
            page.go(**moment, id=kind["ids"][i])
            offsets = places - places[slot]
            offsets = (offsets if scene["walls"] else (offsets + size / 2) % size - size / 2) @ [1, 1j]
            drawn = page.value(
                "frame.scene.kinds[frame.creature.kind].senses.map((one) => senses.readingsOf(frame, one))"
            )
            for sense, readings in zip(kind["senses"], drawn, strict=True):
                if sense["kind"] < 0 or sense["name"] == "density":
                    continue
                target, wanted = scene["kinds"][sense["kind"]], CORPSE if sense["corpses"] else ALIVE
                slots = range(target["first"], target["first"] + target["count"])
                seen = [other for other in slots if state[other] == wanted and other != slot]
                tips = np.array([one["reach"] * sights[slot] * np.exp(1j * one["angle"]) for one in readings])
                lit = np.array([one["strength"] > 0 for one in readings])
                yield sense, tips, lit, offsets[seen], np.array(radii)[seen], sights[slot]
        page.leave()


def steering(sensors):
    senses = [{"sense": "nearest", "kind": "ant"}]
    ant = {"name": "ant", "count": 30, "speed": 2, "motion": "steer", "turn": 20, "acceleration": 1}
    return {"sensors": sensors, "seed": 3, "generation_ticks": 40, "kinds": [{**ant, "senses": senses}]}


@pytest.mark.parametrize(
    ("settings", "moment"),
    [
        (SMALL, {"tick": 5}),
        (shipped("cells"), {"generation": 3, "tick": 20}),
        (steering("polar"), {"tick": 5}),
        (steering("vector"), {"tick": 5}),
    ],
)
def test_a_line_ends_on_the_nearest_thing_in_sight(page, tmp_path, settings, moment):
    lines = 0
    for _, tips, _, things, _, sight in looks(page, tmp_path, settings, 3, **moment):
        nearest = sorted(things[abs(things) <= sight], key=abs)[:1]
        assert list(tips) == pytest.approx(nearest, abs=0.05)
        lines += len(tips)
    assert lines >= 2


def test_an_eye_lights_the_cells_that_hold_food(page, tmp_path):
    states = set()
    for sense, tips, lit, things, _, sight in looks(page, tmp_path, shipped("birds"), 3, tick=30):
        within = (abs(np.angle(things / tips[:, None])) < sense["step"] / 2) & (abs(things) < sight)
        assert list(lit) == list(within.any(axis=1))
        states |= set(lit)
    assert states == {True, False}


def test_a_ray_ends_on_the_rim_of_what_it_meets(page, tmp_path):
    rims = 0
    for _, tips, lit, things, radii, sight in looks(page, tmp_path, shipped("box"), 4, tick=5):
        for tip in tips[lit & (abs(tips) > 0)]:
            assert (abs(things - tip) - radii).min() == pytest.approx(0, abs=1e-4)
            rims += 1
        assert abs(tips[~lit]) == pytest.approx(sight)
    assert rims >= 3


def test_corpses_are_brown_and_b_gives_bodies_their_own_colours(page, tmp_path):
    with serving("view", write_config(tmp_path / "cells.json", shipped("cells"))) as viewer:
        page.open(viewer.url + "#generation=3&tick=20")
        state, kind = page.value("[[...frame.state], frame.scene.kinds[0]]")
        by_species = page.pixels()
        page.press("b")
        by_traits, own = page.pixels(), kind["appearance"]

        def colours(picture, wanted):
            slots = [slot for slot, value in enumerate(state) if value == wanted][:7]
            return slots, np.array([picture[int(y), int(x)] for x, y in map(page.place_of, slots)])

        slots, found = colours(by_traits, ALIVE)
        expected = [own["red"][i] << 16 | own["green"][i] << 8 | own["blue"][i] for i in slots]
        assert (found == expected).sum() >= 5  # some are covered by others
        assert not (colours(by_species, ALIVE)[1] == expected).any()
        _, found = colours(by_species, CORPSE)
        red, green, blue = found >> 16, found >> 8 & 255, found & 255
        assert ((red > green) & (green > blue) & (blue > 0x1F)).mean() > 0.5
        page.leave()


def test_zones_scents_signals_and_memory_are_drawn(page, tmp_path):
    ant = {"name": "ant", "count": 4, "speed": 4, "motion": "steer", "turn": 1, "min_speed": 4, "radius": 6}
    ant |= {"senses": {"sense": "energy"}, "signals": 1, "marks": True, "recurrent": True, "layers": [3, 4]}
    rock = {"x": 5, "y": 100, "width": 40, "height": 60, "blocked": True}
    world = {"kinds": [ant], "zones": rock, "grid_width": 300, "grid_height": 200, "seed": 2}
    folder = run(tmp_path / "run", world | {"tick_log_enabled": True, "tick_log_interval": 1}, "-g", 1)
    with serving("view", folder) as viewer:
        page.open(viewer.url + "#tick=0")
        lens, start = page.value("camera.lensOf(pane.canvas, frame.scene)"), page.pixels()

        def at(picture, x, y):
            return picture[int(lens["top"] + y * lens["scale"]), int(lens["left"] + x * lens["scale"])]

        ground, quiet = page.value("[colours.GROUND, things.looksOf(frame.scene).colour[0]]")
        assert at(start, 15, 100) == at(start, 290, 100) != ground == at(start, 30, 100) == at(start, 15, 65)

        page.go(tick=20)
        later, ticks = page.pixels(), table(folder, "ticks")
        now, before = where(ticks, tick=19), where(ticks, tick=14)
        for agent, signal in enumerate(where(table(folder, "signals"), tick=19)["value"]):
            red = (
                at(later, now["x"][agent], now["y"][agent]) >> 16
            )  # a calm ant has none, and scent adds none
            assert quiet >> 16 == 0 and 0.55 * 255 * signal < red <= 0.8 * 255 * signal + 1
            trail = at(later, before["x"][agent], before["y"][agent])
            assert trail & 255 > ground & 255 and trail >> 16 <= ground >> 16

        page.go(tick=19, id=0)
        hidden = page.value("frame.vitals.values")[5:8]
        page.go(tick=20, id=0)
        memory = page.value("frame.scene.kinds[0].senses[1]")
        assert (memory["name"], memory["input"], memory["width"]) == ("memory", 1, 3)
        assert page.value("frame.vitals.values")[1:4] == hidden
        x, y = page.value(
            "network.layOut(document.querySelector('#network'), frame.creature.network).places[1]"
        )
        assert page.pixels("#network")[int(y), int(x)] == page.value(f"colours.activationColour({hidden[0]})")
        page.leave()


def test_the_page_knows_who_has_a_slot_as_births_go_on(page, tmp_path):
    logged = {"birth_interval": 1, "generation_ticks": 300, "tick_log_enabled": True, "tick_log_interval": 1}
    folder = run(tmp_path / "run", shipped("cells") | logged, "-g", 2)
    rows, traits = where(table(folder, "ticks"), generation=1), table(folder, "population_traits")
    with serving("view", folder) as viewer:
        page.open(viewer.url + "#tick=0")
        for tick in (250, 0, 120):
            page.go(generation=1, tick=tick)
            ids, shapes = page.value("[frame.scene.kinds[0].ids, [...things.looksOf(frame.scene).shape]]")
            next_tick = where(rows, tick=tick)
            assert [one for one in ids if one is not None] == list(next_tick["id"])
            known = [where(traits, id=one, trait=0)["level"] for one in next_tick["id"]]
            assert all(
                shapes[slot] == level[0]
                for slot, level in zip(next_tick["agent"], known, strict=True)
                if len(level)
            )
        newborn = int(next_tick["id"].max())
        assert newborn not in where(rows, tick=0)["id"]
        page.go(generation=1, tick=120, id=newborn)
        assert page.value("frame.creature.id") == newborn
        page.leave()
