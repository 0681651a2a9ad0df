"""A forecast's record in Python, Octave and CSV, and its figure."""

import subprocess
import sys

import numpy as np
import program
import pytest
import scipy.io
from webs import TABLES, by_step, example, forecast

sys.path.insert(0, str(program.ROOT / "analysis"))

import skerry
from skerry import cli


@pytest.fixture(scope="module")
def evolved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("forecast") / "out"
    forecast(folder, "evolution", "steps=70")
    return folder


def test_python_reads_every_table_and_names_its_indices(evolved):
    run = skerry.open_run(evolved)
    for name in TABLES:
        frame = run[name]
        for column, values in program.table(evolved, name).items():
            names = run.attributes.get(column + "_names")
            assert frame[column].tolist() == ([names[i] for i in values] if names else values.tolist())
    last = run.table("stages", step=70, patch="refuge", species="predator")
    assert last[["prey", "outcome"]].values.tolist() == [["grazer", "no_hunters"]]


def test_octave_reads_every_table(evolved, tmp_path):
    code = "".join(f"{name} = skerry_table('{evolved}', '{name}');" for name in TABLES) + "save -v6 out.mat"
    path = f"--path={program.ROOT / 'analysis' / 'matlab'}"
    subprocess.run(["octave-cli", "--norc", "--no-history", path, "--eval", code], cwd=tmp_path, check=True)
    got = scipy.io.loadmat(tmp_path / "out.mat", simplify_cells=True)
    for name in TABLES:
        np.testing.assert_equal(got[name], program.table(evolved, name))


def test_export_writes_every_table_exactly_and_with_names(evolved, tmp_path):
    for form in ("csv", "h5"):
        program.skerry("export", evolved, "--format", form, "--output", tmp_path / form)
    run, bundle = skerry.open_run(evolved), skerry.open_run(tmp_path / "h5")
    for name in TABLES:
        expected = run[name].to_dict("list")
        assert skerry.read_csv(tmp_path / "csv" / f"{name}.csv").to_dict("list") == expected
        assert bundle[name].to_dict("list") == expected


def test_the_figure_draws_each_living_species_in_each_patch(evolved):
    figure, populations = skerry.forecast.populations(evolved), by_step(evolved)
    assert [ax.get_title() for ax in figure.axes] == ["clear", "murky", "refuge"]
    for ax, own in zip(figure.axes, populations, strict=True):
        assert [list(line.get_ydata()) for line in ax.lines] == [list(n[n > 0]) for n in own.T]
    (ax,) = skerry.forecast.populations(evolved, "murky", "grazer").axes
    assert [list(line.get_ydata()) for line in ax.lines] == [list(populations[1, :, 1])]


def test_the_figure_marks_an_extinction_and_keeps_names_as_text(tmp_path):
    forecast(tmp_path / "out", "exclusion", "species.a.name=$\\x$")
    (ax,) = skerry.forecast.populations(tmp_path / "out").axes
    assert [list(line.get_xdata()) for line in ax.lines if line.get_marker() == "x"] == [[515]]
    cli.plot(["populations", str(tmp_path / "out"), "-o", str(tmp_path / "figure.svg")])
    assert "$\\x$" in (tmp_path / "figure.svg").read_text()


def test_the_figure_says_what_it_leaves_out_even_where_nothing_lives(tmp_path):
    chain = example("food-chain")
    patches = [chain["patches"][0] | {"name": f"p{i}"} for i in range(13)]
    species = [chain["species"][0] | {"name": f"s{i}", "population": 0} for i in range(11)]
    forecast(tmp_path / "out", {"steps": 1, "patches": patches, "species": species})
    words = skerry.forecast.populations(tmp_path / "out").caption
    assert "first 12 of 13 patches" in words and "the 3 species" in words


def test_the_figure_refuses_a_run(tmp_path):
    with pytest.raises(skerry.RecordError, match="not a forecast"):
        skerry.forecast.populations(program.run(tmp_path / "run", program.SMALL))
