"""The page's behaviour where the world does not matter: odd names, live runs, crowds, and endings."""

import sys

import numpy as np
from program import ROOT, SMALL, run, table, where, write_config
from selenium.webdriver import Keys
from serving import serving

MARKUP = "<img src=x>"


def test_names_show_as_text(page, tmp_path):
    senses = [{"sense": "nearest", "kind": MARKUP}]
    kinds = [{"name": MARKUP, "count": 30, "speed": 2, "senses": senses}]
    folder = run(tmp_path / "<b>run", {"kinds": kinds, "max_generations": 2, "generation_ticks": 20})
    with serving("view", folder) as viewer:
        page.open(viewer.url + "#tick=1&id=0")
        page.press("t")
        page.until("frame.scene.generation === 1")
        page.go(tick=1, id=0)
        for selector in ["#kinds", "#creature-name", "#map-kind", "#training"]:
            assert MARKUP in page.text(selector)
        assert "<b>run" in page.text("#run")
        assert page.value("document.querySelectorAll('img, b').length") == 0
        page.leave()


def test_a_config_evolves_as_it_is_watched_and_escape_stops_the_viewer(page, tmp_path):
    settings = {**SMALL, "islands": 2, "max_generations": 0}
    with serving("view", write_config(tmp_path / "small.json", settings)) as viewer:
        page.open(viewer.url)
        page.press("h")
        page.until("frame.scene.generation > 20")
        page.press("h ")
        _, generation, _ = page.at()
        folder = run(tmp_path / "run", settings, "--generations", generation + 1)
        recorded = where(table(folder, "generations"), island=0, generation=generation, kind=1)
        assert page.value("frame.scene.kinds[1].mean") == recorded["mean_fitness"][0]
        page.until(f"overview.history.answer.standings.generation.includes({generation})")
        page.press(Keys.ESCAPE)
        page.find("#quit").click()
        assert viewer.process.wait(30) == 0
        page.until("document.querySelector('#trouble').textContent.includes('has stopped')")


def test_the_page_follows_a_run_that_goes_on(page, tmp_path):
    folder = run(tmp_path / "run", SMALL, "--generations", 2)
    with serving("view", folder) as viewer:
        page.open(viewer.url + "#generation=1&tick=60")
        page.press(" ")
        assert page.text(".notice") == "The end"
        run(folder, SMALL, "--generations", 4, "--resume-if-exists")
        page.until("frame.scene.generation === 2")
        page.until("overview.history.answer.standings.generation.includes(3)")
        page.leave()


def test_a_link_to_a_moment_that_does_not_exist_says_so(page, tmp_path):
    with serving("view", run(tmp_path / "run", SMALL)) as viewer:
        page.open(viewer.url + "#island=9&generation=3&tick=-4&zoom=1e9&x=left&id=99999")
        assert "no generation 3 of island 9" in page.text("#trouble")
        assert page.at() == (0, 3, 0) and page.value("view.camera") == {"x": 0.5, "y": 0.5, "zoom": 10}
        page.leave()


def test_hunters_are_triangles_others_circles_and_the_dead_fade(page, tmp_path):
    counts = {"predator_count": 1, "prey_count": 1, "food_count": 1, "stop_on_extinction": False}
    starving = {**SMALL, **counts, "generation_ticks": 120, "initial_energy": 1, "energy_drain_per_tick": 0.1}
    with serving("view", write_config(tmp_path / "two.json", starving)) as viewer:
        page.open(viewer.url + "#tick=1")
        for slot, roundness in [(0, 0.34), (1, 1)]:
            x, y = page.value(f"[frame.x[{slot}] / 2 ** 32, frame.y[{slot}] / 2 ** 32]")
            page.go(tick=1, x=x, y=y, zoom=6)
            picture, (x, y) = page.pixels(), page.place_of(slot)
            rows, columns = np.nonzero(picture == picture[int(y), int(x)])
            assert (
                abs(len(rows) / (np.pi * np.hypot(columns + 0.5 - x, rows + 0.5 - y).max() ** 2) - roundness)
                < 0.1
            )
        reds = []
        for tick in [1, 15, 60, 120]:
            page.go(tick=tick)
            x, y = page.place_of(0)
            reds.append(page.pixels()[int(y), int(x)] >> 16)
        assert reds[0] > reds[1] > reds[2] > reds[3] == 0x12
        page.leave()


def test_a_crowd_is_drawn_where_it_is(page, tmp_path):
    crowd = {
        "grid_width": 4000,
        "grid_height": 3000,
        "predator_count": 1000,
        "prey_count": 3000,
        "food_count": 10,
    }
    with serving(
        "view", write_config(tmp_path / "crowd.json", {**SMALL, **crowd, "generation_ticks": 3})
    ) as viewer:
        page.open(viewer.url + "#tick=0")
        lens, picture = page.value("camera.lensOf(pane.canvas, frame.scene)"), page.pixels()
        xs, ys, colours = (
            page.value("""[things.xOf, things.yOf].map((of) => [...frame.x.keys()].map((i) => of(frame, i)))
            .concat([[...things.looksOf(frame.scene).colour]])""")
        )
        columns, rows = (
            (lens["left"] + np.array(xs) * lens["scale"]),
            (lens["top"] + np.array(ys) * lens["scale"]),
        )
        hits = picture[rows.astype(int), columns.astype(int)] == colours
        assert hits[:4000].mean() > 0.9  # some are covered by others
        assert np.isin(picture, colours).mean() < 0.2
        page.leave()


def test_each_button_does_what_its_key_does(page, tmp_path):
    state = "[player.at, { ...view, panes: view.panes.length, fps: 0 }, !!document.querySelector(':modal')]"
    with serving("view", run(tmp_path / "run", SMALL)) as viewer:
        page.open(viewer.url + "#tick=0")
        buttons = page.value(
            "[...document.querySelectorAll('nav button')].map(({ id, title }) => [id, title])"
        )
        assert len(buttons) == 14
        for name, title in buttons:
            key, outcomes = title[title.rindex("(") + 1 : -1].lower().replace("space", " "), []
            for act, what in [(page.press, key), (page.click, f"#{name}")]:
                page.value(
                    "[(view.speed = 2), document.querySelectorAll('dialog').forEach((one) => one.close())]"
                )
                # At the very end nothing moves by itself, whatever is pressed.
                page.go(generation=11, tick=3 if name == "step" else 60, zoom=2)
                before = page.value(state)
                act(what)
                if name == "train":
                    page.until(f"document.querySelectorAll('#training li').length === {len(outcomes) + 1}")
                    page.settle()
                outcomes.append(page.value(state))
            assert outcomes[0] == outcomes[1], name
            assert outcomes[0] != before or name == "train", name
        page.leave()


def test_the_map_can_show_another_kind(page, tmp_path):
    with serving("view", run(tmp_path / "run", SMALL, "--islands", 3)) as viewer:
        page.open(viewer.url + "#generation=4&tick=0")
        page.until("document.querySelector('#migration').textContent.includes('generation 4')")
        predators = page.pixels("#map")
        page.click("#map-kind option:last-child")
        assert (page.pixels("#map") != predators).sum() > 100
        page.leave()


def test_in_a_world_that_persists_time_and_the_selection_carry_on(page, tmp_path):
    with serving("view", ROOT / "configs" / "box.json", "--seed", 1) as viewer:
        ids = viewer.ask("scene", island=0, generation=13)["kinds"][1]["ids"]
        earlier = viewer.ask("scene", island=0, generation=8)["kinds"][1]["ids"]
        mover = next(one for one in ids if one in earlier and earlier.index(one) != ids.index(one))
        page.open(viewer.url + f"#generation=8&tick=0&id={mover}")
        page.value("""void ((window.seen = []), (player.show = (next) => {
            window.seen.push(next.creature && [next.creature.id, next.vitals.age]);
            Object.getPrototypeOf(player).show.call(player, next);
        }))""")
        age = page.value("frame.vitals.age")
        page.press(" ")
        assert page.until("window.seen.length >= 45 && window.seen.slice(0, 45)") == [
            [mover, age + i + 1] for i in range(45)
        ]
        page.leave()


def test_hunters_are_warm_and_prey_cool_in_any_order_and_all_have_the_figures_colours(page, tmp_path):
    sys.path.insert(0, str(ROOT / "analysis"))
    from skerry import open_run
    from skerry.record.scenario import scenario_of

    body = {"count": 30, "speed": 2, "senses": [{"sense": "energy"}]}
    kinds = [body | {"name": "hare"}, body | {"name": "vole"}]
    kinds.append(body | {"name": "fox", "diet": [{"kind": "hare", "reach": 5, "energy": 5}]})
    kinds.append(body | {"name": "stag", "attacks": [{"kind": "hare", "reach": 5}]})
    kinds += [{"name": name, "count": 1} for name in ("grass", "clover")]
    world = {"kinds": kinds, "compatibility_threshold": 0.1, "generation_ticks": 5, "seed": 1}
    folder = run(tmp_path / "run", world, "-g", 1)
    with serving("view", folder) as viewer:
        page.open(viewer.url + "#tick=0")
        emblems = page.value(
            "frame.scene.kinds.map((one) => colours.css(things.emblemOf(frame.scene, one)[1]))"
        )
        assert emblems == [kind.colour for kind in scenario_of(open_run(folder)).kinds.values()]
        colours = np.array(page.value("[...things.looksOf(frame.scene).colour]"))[:90].reshape(3, 30)
        red, blue = colours >> 16, colours & 255
        assert (blue[:2] > red[:2]).all() and (red[2] > blue[2]).all()
        assert min(len(set(own)) for own in colours) > 4
        signs = page.value("[colours.css(colours.POSITIVE), colours.css(colours.NEGATIVE)]")
        assert (
            f'COLOURS = ["{signs[0]}", "{signs[1]}"'.upper()
            in (ROOT / "analysis/skerry/figures/drawing.py").read_text()
        )
        page.leave()
