import base64
import json
import re
from html.parser import HTMLParser

import matplotlib
import numpy as np
import program
import pytest
import skerry
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from matplotlib.text import Text
from skerry import cli, figures

TYPE_3 = rb"/Type3|/FontType 3"


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text, self.sources = set(), [], []
        self.feed(path.read_text())

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.sources += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.text.append(data)


def test_a_report_holds_every_figure_and_needs_no_other_file(finished, tmp_path):
    cli.report([str(finished), "--output", str(tmp_path / "r.html")])
    page = Page(tmp_path / "r.html")
    images = [base64.b64decode(source.removeprefix("data:image/png;base64,")) for source in page.sources]
    assert len(set(images)) == 17 and all(image.startswith(b"\x89PNG") for image in images)
    assert str(2**64 - 59) in page.text and figures.fitness(skerry.open_run(finished)).caption in page.text


def test_names_stay_text_in_a_report_and_in_csv(odd_names, tmp_path):
    page = Page(skerry.report.write(odd_names))
    assert {"=1+1", "<b>", "Skerry run: <i>"} <= set(page.text) and not {"b", "i", "script"} & page.tags
    assert "Fitness" in page.text and not {"Migration", "Traits", "Phase"} & set(page.text)
    program.skerry("export", odd_names, "--format", "csv", "--output", tmp_path)
    skerry.write_csv(skerry.open_run(odd_names).phylogeny(), tmp_path / "tree.csv")
    for name in "generations.csv", "tree.csv":
        assert ",'=1+1," in (tmp_path / name).read_text() and ",=" not in (tmp_path / name).read_text()
        assert set(skerry.read_csv(tmp_path / name)["kind"]) == {"=1+1", "<b>", "$\\x$"}


def test_figures_show_the_records_values(finished):
    run, prey = skerry.open_run(finished), program.where(program.table(finished, "generations"), kind=1)
    mean, best = figures.fitness(run).axes[1].lines
    assert mean.get_ydata() == pytest.approx(prey["mean_fitness"].reshape(-1, 3).mean(axis=1))
    assert best.get_ydata() == pytest.approx(prey["best_fitness"].reshape(-1, 3).mean(axis=1))
    (alive,) = figures.survivors(run, islands=2, kinds="prey").axes[0].lines
    assert list(alive.get_ydata()) == list(5 * prey["alive"][2::3])
    ring = figures.migration(run).axes[0].images[0].get_array().filled(0)
    assert np.array_equal(
        ring, len(run.table("migrations", islands=0, kinds="prey")) * np.roll(np.eye(3), 1, 1)
    )
    bars = sum(bar.get_height() for bar in figures.timing(run).axes[0].patches)
    assert bars == pytest.approx(run.timing.filter(regex="_s$").to_numpy().sum())


def test_trajectories_use_the_islands_own_world_and_break_where_it_wraps(tmp_path):
    overrides = {"islands": "1-2", "set": {"grid_width": 90, "predator_count": 1, "attack_range": 0.01}}
    more = {
        "islands": 3,
        "overrides": overrides,
        "tick_log_enabled": True,
        "tick_log_interval": 1,
        "max_generations": 1,
    }
    run = skerry.open_run(program.run(tmp_path / "run", {**program.SMALL, **more}))
    ax = figures.trajectories(run, island=2).axes[1]
    steps = np.concatenate([np.diff(paths.get_segments(), axis=1)[:, 0] for paths in ax.collections])
    assert ax.get_xlim() == (0, 90) and np.hypot(*steps.T).max() < 3.51 and 400 < len(steps) < 8 * 59


@pytest.mark.parametrize(
    "ending, start", [("png", b"\x89PNG"), ("svg", b"<?xml"), ("pdf", b"%PDF"), ("eps", b"%!PS")]
)
def test_the_plot_command_writes_each_format_and_prints_the_caption(
    finished, tmp_path, capsys, ending, start
):
    cli.plot(["network", str(finished), "-g", "3", "--kind", "prey", "-o", str(tmp_path / f"f.{ending}")])
    written = (tmp_path / f"f.{ending}").read_bytes()
    assert written.startswith(start) and not re.search(TYPE_3, written)
    assert "caption: Neural networks, with inputs" in capsys.readouterr().out
    assert ending == "eps" or b"Neural networks, with inputs" in written


def test_no_way_of_saving_gives_a_type_3_font_or_changes_the_users_settings(finished, tmp_path):
    figure, plain = figures.fitness(skerry.open_run(finished), kinds="prey"), Figure()
    plain.text(0, 0, "the control")
    plain.savefig(tmp_path / "plain.pdf")
    figure.savefig(tmp_path / "own.pdf")
    with open(tmp_path / "stream.ps", "wb") as stream:
        figure.savefig(stream, format="ps")
    figure.canvas.print_figure(tmp_path / "canvas.pdf")
    with PdfPages(tmp_path / "pages.pdf") as pages:
        pages.savefig(figure)
    assert [path.name for path in tmp_path.iterdir() if re.search(TYPE_3, path.read_bytes())] == ["plain.pdf"]
    assert b"/FontFile2" in (tmp_path / "own.pdf").read_bytes()  # so its text can be edited
    assert b"colorimage" in (tmp_path / "stream.ps").read_bytes()  # the bands
    assert matplotlib.rcParams["pdf.fonttype"] == 3 and figure.axes[0].get_rasterization_zorder() is None


def test_a_caption_is_text_and_is_not_drawn(finished):
    figure = figures.fitness(skerry.open_run(finished))
    assert "means of 3 islands" in figure.caption
    assert not any("islands" in text.get_text() for text in figure.findobj(Text))


@pytest.mark.parametrize(
    "words, message",
    [
        (["network", "-g", "1-3"], "shows one generation"),
        (["fitness", "-g", "50-"], "no such generation"),
        (["fitness", "--column", "x"], "--column does not go with fitness"),
        (["fitness", "-o", "run.h5"], "must end in .png"),
        (["sweep"], "manifest.csv"),
    ],
)
def test_the_plot_command_names_a_mistake(finished, capsys, words, message):
    with pytest.raises(SystemExit) as stop:
        cli.plot([words[0], str(finished), *words[1:]])
    assert stop.value.code == 2 and message in capsys.readouterr().err


def test_the_species_figure_shows_bands_or_why_there_is_only_one(tmp_path):
    config = json.loads((program.ROOT / "configs" / "species.json").read_text())
    config |= {"seed": 1, "max_generations": 40, "generation_ticks": 50}
    run = skerry.open_run(program.run(tmp_path / "species", config))
    assert 3 < run.table("generations", range(10, 40))["species"].mean() < 6
    assert (run.species.groupby(["kind", "species"]).size() > 15).groupby("kind").sum().min() >= 2
    bands = [len(ax.collections) for ax in figures.species(run).axes]
    assert bands == list(run.species.groupby("kind")["species"].nunique())
    plain = program.SMALL | {"compatibility_threshold": 3, "diversity_interval": 4}
    plain["overrides"] = {"islands": 0, "set": {"kinds.prey.compatibility_threshold": 4}}
    run = skerry.open_run(program.run(tmp_path / "plain", plain))
    ax = figures.species(run).axes[1]
    distances, threshold = ax.lines
    assert "one species" in ax.get_title() and not ax.collections and set(threshold.get_ydata()) == {4}
    assert list(distances.get_ydata()) == list(run.table("diversity", kinds="prey")["within"])


def test_a_kind_that_died_out_leaves_the_others_networks_and_its_migrants(tmp_path):
    childless = {"breeding": "spawn", "spawn_interval": 20, "spawn_min_energy": 10000, "max_count": 20}
    world = program.SMALL | {
        "islands": 2,
        "generation_ticks": 5,
        "stop_on_extinction": False,
        "kinds": {"predator": childless | {"max_age": 25}},
        "schedule": {"setting": "migration.interval", "generations": 4, "values": 0},
    }
    run = skerry.open_run(program.run(tmp_path / "run", world))
    assert run.table("generations", -1, kinds="predator")["count"].sum() == 0
    assert [ax.get_title().split(",")[0] for ax in skerry.figures.network(run).axes] == ["prey"]
    assert run.migrant(run.table("migrations", kinds="predator")["id"].iloc[0]).graph["kind"] == "predator"
    with pytest.raises(skerry.RecordError, match="nope"):
        run.columns("nope")
