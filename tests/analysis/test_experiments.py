"""Sweeps and tournaments, as the real commands write them."""

import csv
import itertools
import shutil

import numpy as np
import pandas as pd
import program
import pytest
import skerry
from matplotlib.text import Text
from skerry import figures

SEEDS = [1, 2, 2**64 - 59]


@pytest.fixture(scope="module")
def swept(tmp_path_factory):
    scratch = tmp_path_factory.mktemp("sweep")
    program.write_config(scratch / "c.json", {**program.SMALL, "max_generations": 3})
    treatments = {"usual": {}, "NA": {"mutation_rate": 0.9, "episodes": 2, "migration.topology": "none"}}
    plan = program.write_config(
        scratch / "s.json", {"config": "c.json", "seeds": SEEDS, "islands": 2, "treatments": treatments}
    )
    program.skerry("sweep", plan, "--output", scratch / "out")
    return scratch / "out"


def test_a_sweep_is_one_table_with_factors_and_exact_seeds(swept):
    rows = skerry.open_sweep(swept, generations=-1, kinds="prey")
    assert (
        set(rows.attrs["factors"]) == {"mutation_rate", "episodes", "migration.topology"} and len(rows) == 12
    )
    for row in rows.to_dict("records"):
        run = swept / row["treatment"] / f"seed_{row['seed']}"
        stored = program.where(program.table(run, "generations"), generation=2, island=row["island"], kind=1)
        assert row["mean_fitness"] == stored["mean_fitness"]
        assert (row["mutation_rate"], row["migration.topology"]) == {
            "usual": (0.3, "ring"),
            "NA": (0.9, "none"),
        }[row["treatment"]]


def test_intervals_take_seeds_and_not_islands_as_samples(swept):
    stored = [program.table(swept / "NA" / f"seed_{seed}", "generations") for seed in SEEDS]
    means = [program.where(rows, generation=2, kind=1)["mean_fitness"].mean() for rows in stored]
    half = 4.303 * np.std(means, ddof=1) / np.sqrt(3)  # Student's t for 2 degrees of freedom
    *_, ends, _, names = figures.sweep(swept).axes
    *_, interval, seeds = ends.collections
    (low, _), (high, _) = interval.get_segments()[0]
    assert [text.get_text() for text in names.texts] == ["", "usual", "NA"]
    assert ((low + high) / 2, (high - low) / 2) == pytest.approx((np.mean(means), half), rel=1e-4)
    assert list(seeds.get_offsets()[:, 0]) == pytest.approx(means)


def test_a_sweeps_figure_draws_a_trait_or_a_declared_measure_under_the_users_names(tmp_path):
    hare = {"name": "hare", "count": 9, "senses": [{"sense": "energy"}]}
    hare["traits"] = [{"name": "pace", "sets": "speed", "least": 1, "most": 3}]
    hare["measures"] = [{"name": "east", "of": "x", "take": "mean"}]
    program.write_config(tmp_path / "c.json", {"max_generations": 2, "generation_ticks": 9, "kinds": [hare]})
    plan = {"config": "c.json", "seeds": 2, "islands": 2, "grid": {"mutation_rate": [0.1, 0.9]}}
    program.skerry("sweep", program.write_config(tmp_path / "s.json", plan), "--output", tmp_path / "out")
    runs = sorted((tmp_path / "out" / "mutation_rate=0.9").iterdir())
    for column, table, stored in ("trait_pace", "traits", "mean"), ("east", "population", "east"):
        means = [program.where(program.table(run, table), generation=1)[stored].mean() for run in runs]
        *_, ends, _, names = figures.sweep(tmp_path / "out", column, {column: "y", "mutation_rate": "m"}).axes
        assert list(ends.collections[-1].get_offsets()[:, 0]) == pytest.approx(means)
        assert (ends.get_xlabel(), names.texts[0].get_text()) == ("y, last generation", "m")
    with pytest.raises(skerry.RecordError, match="no column of numbers 'west'.*trait_pace, east"):
        figures.sweep(tmp_path / "out", "west")


def test_names_replace_a_sweeps_kinds_and_treatments(swept):
    names = {"prey": "Voles", "usual": "Control", "treatment": "Diet", "absent": "Unused"}
    texts = {text.get_text() for text in figures.sweep(swept, names=names).findobj(Text)}
    assert {"Voles", "Control", "Diet", "NA"} <= texts and not texts & set(names)


def made_up_grid(levels):
    """Each treatment's fitness is its number, plus a tenth of the seed."""
    keys = "weight_mutation_power", "kinds.predator.diet.0.confusion_range", "kinds.prey.vision_range"
    names = ["+".join(map("{}={}".format, keys, values)) for values in itertools.product(levels, repeat=3)]
    rows = pd.MultiIndex.from_product(
        [["predator", "prey"], names, range(3), range(4)], names=["kind", "treatment", "seed", "generation"]
    ).to_frame(index=False)
    rows["treatment"] = pd.Categorical(rows["treatment"], names)
    return rows.assign(mean_fitness=rows["treatment"].cat.codes + rows["seed"] / 10)


@pytest.mark.parametrize(("levels", "panels"), [(["1", "1e+06"], 6), (["1", "20", "1e+06"], 2)])
def test_a_grid_keeps_wide_panels_and_a_table_whose_cells_stand_apart(levels, panels):
    figure = figures.sweep(made_up_grid(levels))
    figure.draw_without_rendering()
    plots, table = [ax for ax in figure.axes if ax.axison], figure.axes[-1]
    assert len(plots) == panels and figure.get_figwidth() < 12
    assert min(ax.bbox.width for ax in plots) > 3 * figure.dpi
    assert all(len(ax.lines) == 4 for ax in plots if ax.get_xlabel() == "generation")
    boxes = [text.get_window_extent() for text in table.texts]
    assert not any(a.overlaps(b) for a, b in itertools.combinations(boxes, 2))
    assert [text.get_text() for text in table.texts if text.get_position()[1] == 1] == ["1", "1", levels[1]]
    second = [dots for dots in plots[-1].collections if dots.get_gid() == "seeds"][1]
    assert list(second.get_offsets()[:, 0]) == [1, 1.1, 1.2]


def test_runs_that_are_not_done_are_left_out_with_a_warning(swept, tmp_path):
    copy = shutil.copytree(swept, tmp_path / "copy")
    (copy / "manifest.csv").write_text((swept / "manifest.csv").read_text().replace(",done,", ",stopped,", 1))
    with pytest.warns(UserWarning, match="1 of 6 runs are not done"):
        assert len(skerry.open_sweep(copy)) == 5 * 12
    assert len(skerry.open_sweep(copy, unfinished=True)) == 6 * 12


def test_a_sweeps_report_has_its_figures_and_runs(swept, monkeypatch):
    monkeypatch.setattr(skerry.report, "SWEEP_COLUMNS", ["alive"])
    page = skerry.report.write(swept).read_text()
    assert page.count("<img") == 1 and "6 of 6 runs are done" in page and f"<td>{SEEDS[2]}</td>" in page


def test_the_ciao_matrix_pools_captures_over_prey_ticks(finished, tmp_path):
    table = tmp_path / "t.csv"
    program.skerry(
        "tournament",
        finished,
        "--against",
        "generations",
        "--against",
        "unevolved",
        "-g",
        "0,5,11",
        "--episodes",
        2,
        "--output",
        table,
    )
    rows = [row for row in csv.DictReader(table.read_text().splitlines()) if row["kind"] == "predator"]
    cell = [row for row in rows if (row["generation"], row["opponent_generation"]) == ("11", "5")]
    captures, ticks = (sum(float(row[column]) for row in cell) for column in ("captures", "prey_ticks"))
    ax = figures.ciao(table).axes[0]
    assert ax.get_title() == "predator" and [label.get_text() for label in ax.get_xticklabels()] == [
        "0",
        "5",
        "11",
    ]
    assert ax.images[0].get_array()[2, 1] == pytest.approx(1000 * captures / ticks)


def test_progress_pools_a_runs_matches_and_then_averages_runs(swept, tmp_path):
    table, runs = tmp_path / "t.csv", [swept / "usual" / f"seed_{seed}" for seed in SEEDS]
    against = "--against=unevolved", "--against=scripted", "--against=generations"
    program.skerry("tournament", *runs, *against, "--episodes", 2, "--output", table)
    last = skerry.read_csv(table).query("kind == 'prey' and opponent == 'scripted' and generation == 2")
    rates = [1000 * own["captures"].sum() / own["prey_ticks"].sum() for _, own in last.groupby("run")]
    ax = figures.progress(table).axes[1]
    assert [line.get_label() for line in ax.lines] == ["against unevolved", "against scripted"]
    assert ax.lines[1].get_xydata()[-1] == pytest.approx([2, np.mean(rates)])
    assert sorted(y for x, y in ax.collections[-1].get_offsets() if x == 2) == pytest.approx(sorted(rates))
    assert figures.progress(table, "age", "prey").axes[0].lines[1].get_ydata()[-1] == pytest.approx(
        last["age"].mean()
    )
