"""Figures of the world, films, and what a notebook shows."""

import io
import json
import subprocess

import networkx as nx
import numpy as np
import program
import pytest
import skerry
from PIL import Image
from program import SMALL
from skerry import cli, figures
from skerry.figures.frames import reel_of
from skerry.figures.ground import ground_of

RED, CYAN = (230, 0, 0), (0, 191, 230)
SPEED = {"name": "pace", "sets": "speed", "least": 1, "most": 4, "step": 30}
LASTING = SMALL | {"birth_interval": 0, "generation_ticks": 6, "attack_range": 6}
LASTING["kinds"] = {"prey": {"breeding": "spawn", "max_count": 60, "spawn_interval": 20, "traits": SPEED}}


@pytest.fixture(scope="module")
def lasting(tmp_path_factory):
    return program.run(tmp_path_factory.mktemp("lasting") / "run", LASTING)


def test_counts_go_by_tick_in_the_generations_that_have_births_within_them(tmp_path):
    schedule = {"setting": "birth_interval", "generations": [1, 2], "values": [2, 0]}
    folder = program.run(tmp_path / "run", LASTING | {"schedule": [schedule]}, "-g", 3)
    (line,) = figures.counts(skerry.open_run(folder), kinds="prey").axes[0].lines
    ends, within = (
        program.where(program.table(folder, name), kind=1)["alive"] for name in ("generations", "counts")
    )
    assert list(line.get_xdata()) == pytest.approx([1, 4 / 3, 5 / 3, 2, 3])
    assert list(line.get_ydata()) == [ends[0], *within, ends[2]]


def test_counts_phase_and_traits_show_the_records_values(lasting, finished):
    run, rows = skerry.open_run(lasting), program.table(lasting, "generations")
    hunters, prey = (list(program.where(rows, kind=kind)["alive"]) for kind in (0, 1))
    assert [list(line.get_ydata()) for line in figures.counts(run).axes[0].lines] == [hunters, prey]
    steps = figures.phase(run).axes[0].collections[0].get_segments()
    assert [tuple(step[1]) for step in steps] == list(zip(prey, hunters, strict=True))[1:] and len(
        set(prey)
    ) > 3
    assert list(figures.traits(run).axes[0].lines[0].get_ydata()) == list(
        program.table(lasting, "traits")["mean"]
    )
    (line,) = figures.counts(skerry.open_run(finished), 3, 2, "prey").axes[0].lines
    end = program.where(program.table(finished, "episodes"), generation=3, island=2, kind=1)
    assert (len(line.get_ydata()), line.get_ydata()[-1]) == (end["ticks"][0], end["alive"][0])


def test_the_map_of_a_kind_that_stands_still_is_where_it_stands(tmp_path):
    kinds = [{"name": "rock", "count": 1, "speed": 1e-6, "senses": {"sense": "energy"}}]
    world = {
        "kinds": kinds,
        "grid_width": 40,
        "grid_height": 20,
        "seed": 1,
        "max_generations": 1,
        "generation_ticks": 5,
    }
    run = skerry.open_run(program.run(tmp_path / "run", world))
    x, y = run.replay()[["x", "y"]].iloc[0]
    cells = figures.occupancy(run).axes[0].collections[0].get_array().reshape(20, 40)
    assert cells[int(y), int(x)] == cells.sum() == 800


def frames_of(path):
    """As ffmpeg decodes them."""
    probe = ["ffprobe", "-v", "error", "-show_streams", "-of", "json", path]
    (stream,) = json.loads(subprocess.check_output(probe))["streams"]
    raw = subprocess.check_output(
        ["ffmpeg", "-v", "error", "-i", path, "-f", "rawvideo", "-pix_fmt", "rgb24", "-"]
    )
    return np.frombuffer(raw, np.uint8).reshape(-1, stream["height"], stream["width"], 3).astype(int), stream


@pytest.mark.parametrize("ending, codec", [("mp4", "h264"), ("gif", "gif")])
def test_a_film_shows_two_generations_side_by_side(finished, tmp_path, ending, codec):
    film = tmp_path / f"film.{ending}"
    cli.plot(["movie", str(finished), "-g", "0,11", "--islands", "2", "--every", "20", "-o", str(film)])
    frames, stream = frames_of(film)
    assert len(frames) == 3 and stream["codec_name"] == codec
    for left, generation in (8, 0), (496, 11):  # each world is 300 by 200, and takes 480 by 320 pixels
        rows = program.where(
            program.table(finished, "ticks"), generation=generation, island=2, tick=20, alive=1
        )
        for kind, colour in enumerate([RED, CYAN]):
            own = program.where(rows, kind=kind)
            seen = frames[1][(28 + 1.6 * own["y"]).astype(int), (left + 1.6 * own["x"]).astype(int)]
            assert (abs(seen - colour).max(axis=1) < 70).mean() > 0.7


def test_a_film_of_a_world_that_persists_runs_on_through_its_generations(lasting, tmp_path):
    film = skerry.films.movie(skerry.open_run(lasting), tmp_path / "film.gif", range(2, 10), every=12)
    assert Image.open(film).n_frames == 4


# They go straight for ever, and are never old enough to spawn.
WALKERS = {"name": "a", "count": 4, "max_count": 40, "speed": 3, "energy_drain_per_tick": 0.01}
WALKERS |= {"breeding": "spawn", "spawn_interval": 10000, "senses": [{"sense": "constant", "values": [1]}]}
FIELD = {"seed": 2, "grid_width": 100, "grid_height": 80, "generation_ticks": 35, "max_generations": 3}


@pytest.fixture(scope="module")
def landscape(tmp_path_factory):
    """Three tiles by two, of which the last starts empty. Half of the walkers are removed at generation 2."""
    config = FIELD | {"islands": 6, "migration": {"select": "border"}, "kinds": [WALKERS]}
    config["overrides"] = [{"islands": "5", "set": {"kinds.a.count": 0}}]
    config["schedule"] = [{"remove": "a", "fraction": 0.5, "generations": [2]}]
    return skerry.open_run(program.run(tmp_path_factory.mktemp("landscape") / "run", config))


def test_walkers_cross_a_landscape_in_straight_lines_and_are_in_every_frame(landscape):
    reel = reel_of(landscape, ground_of(landscape, None), [0, 1], 0, 1, 1)
    assert len(reel) == 70 and len(landscape.table("moves", [0, 1])) > 20
    walkers = [frame["a"] for frame in reel.values()]
    places = np.array([np.column_stack([own["x"], own["y"]])[own["who"].argsort()] for own in walkers])
    assert places.shape == (70, 20, 2) and (places.max(axis=(0, 1)) > [290, 150]).all()
    steps = (np.diff(places, axis=0) + 10) % [300, 160] - 10
    misses = abs(steps).max(axis=2) < 1e-3  # the tick that a journey takes
    assert misses.sum() == (landscape.table("moves", [0, 1])["tick"] < 34).sum()
    assert abs(steps - np.median(steps, axis=0))[~misses].max() < 1e-3


def test_a_film_shows_a_whole_landscape_with_trails_and_a_scale(landscape, tmp_path):
    def last_frame(**options):
        return frames_of(skerry.films.movie(landscape, tmp_path / "f.gif", 2, every=2, **options))[0][-1]

    bare, trailed = last_frame(trail=0, width=600), last_frame(width=600)
    assert bare.shape == (28 + 320 + 32, 616, 3)
    rows = landscape.table("generations", 2)
    own = reel_of(landscape, ground_of(landscape, None), [2], 0, 2, 1)[2, 34]["a"]
    assert len(own["x"]) == rows["alive"].sum() == 20 - len(landscape.interventions) < 20
    is_inside = (own["x"] > 10) & (own["x"] < 290) & (own["y"] > 10) & (own["y"] < 150)
    for back, has_ink in (0, (True, True)), (6, (False, True)):  # pixels of the world behind a walker
        x, y = own["x"] - back * np.cos(own["heading"]), own["y"] - back * np.sin(own["heading"])
        for frame, expected in zip((bare, trailed), has_ink, strict=True):
            places = np.column_stack([28 + 2 * y, 8 + 2 * x])[is_inside].astype(int)
            reds = [frame[row - 1 : row + 2, column - 1 : column + 2, 0].min() for row, column in places]
            assert (np.median(reds) < 220) == expected
    assert (bare[16, -107:-9] < 80).all() and bare[16, -110].min() > 200  # 50 of the 300 pixels across
    tile = figures.world(landscape, 0, island=5, tick=0).axes[0]
    assert tile.get_xlim() == (0, 100) and not tile.collections
    assert figures.world(landscape).axes[0].get_xlim() == (0, 300)


@pytest.mark.parametrize(
    "command, words, message",
    [
        (cli.plot, ["movie", "-o", "film.avi"], "must end in .mp4 or .gif"),
        (cli.plot, ["movie", "-g", "0,40"], "it holds 0 to 11"),
        (cli.plot, ["movie", "--every", "0"], "one tick a frame"),
        (cli.plot, ["movie", "--trail", "-1"], "0 or more ticks"),
        (cli.plot, ["movie", "--width", "9"], "from 480 to 4000"),
        (cli.plot, ["movie", "--kind", "prey"], "--kind does not go with movie"),
        (cli.plot, ["counts", "-g", "1-3"], "one generation"),
        (cli.plot, ["world", "--tick", "60"], "ticks are 0 to 59"),
        (cli.table, ["clades"], "needs --kind"),
        (cli.table, ["newick", "--kind", "prey", "--by-tick"], "--by-tick does not go with newick"),
    ],
)
def test_a_mistake_is_named(finished, capsys, command, words, message):
    with pytest.raises(SystemExit) as stop:
        command([words[0], str(finished), *words[1:]])
    assert stop.value.code == 2 and message in capsys.readouterr().err


def test_a_report_suits_its_world_and_says_what_needs_the_library(lasting, tmp_path, lose_library):
    lose_library()
    page = skerry.report.write(lasting, tmp_path / "r.html").read_text()
    assert all(f"<h2>{title}</h2>" in page for title in ("Counts", "Phase", "Traits", "Tree"))
    assert (
        "<h2>Migration" not in page
        and "Not drawn: response, world, trajectories, occupancy, behaviour: cannot load" in page
    )


def test_a_run_and_a_brain_show_themselves_in_a_notebook(finished):
    run = skerry.open_run(finished)
    assert str(run.seed) in run._repr_html_() and "data:image/png" in run._repr_html_()
    assert len(Image.open(io.BytesIO(run.champion("prey")._repr_png_())).getcolors(1 << 16)) > 50


def test_a_response_is_the_brains_own_answer_to_each_place(finished):
    """Worked from the champion's links, with the classic senses of a newborn that sees one predator."""
    run = skerry.open_run(finished)
    rows, genome = run.response("prey", "predator", 5, 1, cells=6), run.champion("prey", 5, 1)
    assert sorted(set(rows["x"])) == pytest.approx([-250 / 3, -50, -50 / 3, 50 / 3, 50, 250 / 3])
    for row in rows.itertuples():
        seen = (distance := np.hypot(row.x, row.y)) <= 100
        inputs = {"prey closeness": -1, "food closeness": -1, "energy": 1, "bias": 1}
        inputs |= {"predator closeness": 1 - distance / 100 if seen else -1, "predator density": 0.1 * seen}
        inputs["predator angle"] = seen * np.arctan2(row.y, row.x) / np.pi
        values = {}
        for node in nx.topological_sort(genome):
            total = sum(values[a] * link["weight"] * link["enabled"] for a, link in genome.pred[node].items())
            given = genome.nodes[node]["type"] in ("input", "bias")
            values[node] = inputs.get(genome.nodes[node]["label"], 0) if given else 1 / (1 + np.exp(-total))
        wish = 2 * np.array([values[16], values[17]]) - 1
        assert row[5:] == pytest.approx((values[16], values[17]), abs=1e-5)
        assert (row.move_x, row.move_y) == pytest.approx(wish / max(np.hypot(*wish), 1), abs=1e-5)
    titles = [ax.get_title() for ax in figures.response(run).axes[:2]]
    assert titles == ["predator, with one prey", "prey, with one predator"]
    with pytest.raises(skerry.RecordError, match="the nearest is predator"):
        run.response("prey", "predators")
    with pytest.raises(skerry.RecordError, match="no food with a brain"):
        run.response("food", "prey")


def test_knock_outs_are_drawn_against_the_intact_and_left_out_of_other_figures(finished, tmp_path):
    words = "tournament", finished, "-g", "0,11", "--islands", 0, "--episodes", 2
    program.skerry(*words, "--knock-out", "nearest food", "--knock-out", 15, "--output", tmp_path / "cut.csv")
    program.skerry(*words, "--output", tmp_path / "whole.csv")
    rows = skerry.read_csv(tmp_path / "cut.csv").query("kind == 'prey'")
    means = rows.fillna({"knocked_out": ""}).groupby("knocked_out", sort=False)["meals"].mean()
    bars = figures.knock_outs(tmp_path / "cut.csv", "meals", "prey").axes[0].patches
    assert [bar.get_width() for bar in bars] == pytest.approx(list(means[["nearest food", "15"]] - means[""]))
    measured = rows.assign(shelter=2 * rows["meals"])  # as a declared measure stands in the table
    assert figures.knock_outs(measured, "shelter").axes[0].patches[0].get_width() == 2 * bars[0].get_width()
    cut, whole = (figures.progress(tmp_path / name, "fitness").axes[1] for name in ("cut.csv", "whole.csv"))
    assert list(cut.lines[0].get_ydata()) == list(whole.lines[0].get_ydata())


def test_a_zone_is_drawn_round_the_torus_and_holds_what_grows_in_it(tmp_path):
    zone = {"x": 10, "y": 100, "radius": 50, "grows": "food"}
    run = skerry.open_run(program.run(tmp_path / "run", SMALL | {"zones": zone, "max_generations": 1}))
    ax = figures.world(run).axes[0]
    tint, food, *_ = ax.collections
    assert ax.get_legend().get_texts()[-1].get_text() == "growing zone"
    places = food.get_offsets()
    held = np.array([path.contains_points([*places, (150, 100)], radius=1) for path in tint.get_paths()])
    assert held[:, :-1].any(axis=0).all() and not held[:, -1].any() and max(x for x, _ in places) > 260


def test_the_response_of_one_that_steers_has_its_turn(tmp_path):
    kinds = {"prey": {"motion": "steer", "turn": 30}}
    run = skerry.open_run(program.run(tmp_path / "run", SMALL | {"kinds": kinds, "max_generations": 1}))
    rows = run.response("prey", "food", cells=4)
    assert rows["turn"].nunique() > 4
    assert list(rows["turn"]) == pytest.approx(list(30 * (2 * rows["output turn"] - 1)), abs=1e-4)
