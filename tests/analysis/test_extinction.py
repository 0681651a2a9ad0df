"""A kind that has died out has a count of 0 and no means, in every reader, figure and comparison."""

import json
import re
import shutil

import numpy as np
import pandas as pd
import program
import pytest
import skerry
from test_matlab import octave

MEANS = ["best_fitness", "mean_fitness", "median_fitness", "worst_fitness"]
MEANS += ["mean_complexity", "mean_hidden_nodes", "mean_meals", "mean_age"]


def grazer(name, food, **more):
    kind = {"name": name, "count": 10, "max_count": 30, "speed": 3, "breeding": "spawn", "spawn_interval": 20}
    kind |= {"spawn_cost": 30, "initial_energy": 30, "spawn_min_energy": 50, "energy_drain_per_tick": 0.1}
    diet = {"kind": food, "reach": 12, "energy": 20}
    return kind | {"max_age": 150, "senses": [{"sense": "nearest", "kind": food}], "diet": [diet]} | more


TRAIT = {"name": "girth", "sets": "radius", "least": 2, "most": 4}
WORLD = {
    "grid_width": 200,
    "grid_height": 200,
    "generation_ticks": 20,
    "max_generations": 40,
    "migration": {"interval": 0},
    "kinds": [
        {"name": "sedge", "count": 60, "respawn_rate": 0.2},
        grazer("vole", "sedge", traits=[TRAIT]),
        grazer("hare", "sedge"),
    ],
}
STARVES = {"kinds.hare.diet.0.energy": 0.01}
TREATMENTS = {
    "plenty": {},
    "lean": STARVES,
    "barren": STARVES | {"kinds.vole.diet.0.energy": 0.01},
    "marginal": {},
}
SEEDS = 8


@pytest.fixture(scope="module")
def swept(tmp_path_factory):
    folder = tmp_path_factory.mktemp("extinction") / "sweep"
    plan = {"config": WORLD, "islands": 1, "seeds": SEEDS, "treatments": TREATMENTS}
    program.skerry("sweep", program.write_config(folder.with_suffix(".json"), plan), "--output", folder)
    for seed in "seed_2", "seed_5", "seed_6":  # so that it dies out in these, and in no others
        shutil.copy(folder / "lean" / seed / "run.h5", folder / "marginal" / seed)
    return folder


@pytest.fixture(scope="module")
def lean(swept):
    return swept / "lean" / "seed_1"


def test_every_reader_leaves_the_means_undefined(lean, tmp_path):
    stored = pd.DataFrame(program.table(lean, "generations"))
    dead = stored["count"] == 0
    assert 0 < dead.sum() < 40 and (stored.loc[dead, MEANS] == 0).all(axis=None)
    expected = stored[MEANS].mask(dead, axis=0)
    program.skerry("export", lean, "--format", "csv", "--output", tmp_path / "csv")
    with skerry.Simulation(json.loads((lean / "config.json").read_text())) as simulation:
        simulation.run(progress=False)
        live = simulation.table("generations")
    for rows in (
        skerry.open_run(lean).generations,
        skerry.open_run(lean).table("generations", columns=MEANS),
        skerry.read_csv(tmp_path / "csv" / "generations.csv"),
        live,
        octave(tmp_path, f"rows = skerry_table('{lean}', 'generations')")["rows"],
        octave(tmp_path, f"rows = skerry_table('{lean}', 'generations', 'columns', {{{str(MEANS)[1:-1]}}})")[
            "rows"
        ],
    ):
        np.testing.assert_array_equal(pd.DataFrame(rows)[MEANS], expected)
        assert "count" in rows or len(pd.DataFrame(rows).columns) == len(MEANS)
    assert "hare: extinct" in program.skerry("status", lean).stdout


def test_a_line_ends_where_its_kind_does(lean, tmp_path):
    run = skerry.open_run(lean)
    vole, hare = skerry.figures.complexity(run).axes
    assert np.isfinite(vole.lines[0].get_ydata()).all() and hare.get_xlim()[1] >= 39
    assert list(np.isnan(hare.lines[0].get_ydata())) == list(
        run.table("generations", kinds="hare")["count"] == 0
    )
    code = (
        f"figure = skerry_plot('{lean}', 'complexity');"
        "lows = cellfun(@min, get(findobj(figure, 'type', 'line'), 'ydata'));"
        f"skerry_plot('{lean}', 'counts', 'counts.png'); skerry_plot('{lean}', 'network', 'network.png')"
    )
    assert (octave(tmp_path, code)["lows"] > 1).all()


def effects_of(swept, tmp_path, *more):
    (tmp_path / "effects.csv").unlink(missing_ok=True)
    said = program.skerry("compare", swept, *more, "--output", tmp_path / "effects.csv").stdout
    return said, skerry.read_csv(tmp_path / "effects.csv").set_index(["treatment", "kind", "measure"])


def last_tenth(swept, treatment, kind):
    """Each seed's stored rows of generations 36 to 39."""
    tables = (program.table(swept / treatment / f"seed_{seed + 1}", "generations") for seed in range(SEEDS))
    return [pd.DataFrame(rows).query(f"kind == {kind} and generation >= 36") for rows in tables]


def test_compare_reports_extinction_and_counts_and_averages_only_the_living(swept, tmp_path):
    said, effects = effects_of(swept, tmp_path)
    for treatment, kind in ("lean", "hare"), ("barren", "hare"), ("barren", "vole"):
        own = effects.loc[treatment].loc[kind]
        assert list(own.index) == ["extinct", "count", "alive"] and list(own["treatment_mean"]) == [1, 0, 0]
    plenty, marginal = last_tenth(swept, "plenty", 2), last_tenth(swept, "marginal", 2)
    living = [seed for seed in range(SEEDS) if marginal[seed]["alive"].iloc[-1]]
    own = effects.loc["marginal"].loc["hare"]
    assert len(living) == 5 and own.loc["extinct", "treatment_mean"] == 1 - len(living) / SEEDS
    for column in "count", "alive":
        assert own.loc[column, "treatment_mean"] == pytest.approx(pd.concat(marginal)[column].mean())
    assert own.loc["age", "pairs"] == len(living) and f"({len(living)} pair" in said
    for side, rows in ("baseline_mean", plenty), ("treatment_mean", marginal):
        assert own.loc["age", side] == pytest.approx(
            np.mean([rows[seed]["mean_age"].mean() for seed in living])
        )


def test_extinction_in_every_pair_still_has_an_interval(swept, tmp_path):
    """Bonett and Price's, by hand: 9 and 1 of 10 pairs, and z = 2.638 for six comparisons."""
    effects = effects_of(swept, tmp_path, "--measure", "extinct")[1]
    row = effects.loc["lean", "hare", "extinct"]
    assert len(effects) == 6 and (row["low"], row["high"]) == pytest.approx(
        (0.8 - 2.638 * 0.036**0.5, 1), abs=1e-3
    )


def test_compare_against_fixed_rivals_leaves_the_dead_out(swept, tmp_path):
    effects = effects_of(swept, tmp_path, "--against", "unevolved", "--episodes", 1)[1]
    assert (
        list(effects.loc["lean"].loc["hare"].index) == ["extinct"]
        and "meals" in effects.loc["lean"].loc["vole"].index
    )


def test_so_it_does_those_that_died_in_the_last_generation(swept, lean, tmp_path):
    last = skerry.open_run(lean).table("generations", kinds="hare").query("count > 0").iloc[-1]
    assert last["alive"] == 0
    program.skerry(lean / "config.json", "-g", last["generation"] + 1, "--output", tmp_path / "short")
    runs = swept / "plenty" / "seed_1", tmp_path / "short"
    effects = effects_of(runs[0], tmp_path, runs[1], "--against", "unevolved", "--episodes", 1)[1]
    assert list(effects.xs("hare", level="kind")["treatment_mean"].items()) == [
        ((str(runs[1]), "extinct"), 1)
    ]


def test_compare_has_traits_and_gives_lifetime_totals_only_when_asked(swept, tmp_path):
    def girth(treatment):
        tables = (program.table(swept / treatment / f"seed_{seed + 1}", "traits") for seed in range(SEEDS))
        return np.mean([rows["mean"][rows["generation"] >= 36].mean() for rows in tables])

    for more in (), ("--measure", "trait_girth"), ("--against", "unevolved", "--episodes", 1):
        effects = effects_of(swept, tmp_path, *more)[1]
        row = effects.loc["lean", "vole", "trait_girth"]
        assert (row["baseline_mean"], row["treatment_mean"]) == pytest.approx(
            (girth("plenty"), girth("lean"))
        )
        assert ("fitness" in effects.index.unique("measure")) == ("--against" in more)
        assert ("barren", "vole", "trait_girth") not in effects.index
    assert ("lean", "vole", "meals") in effects_of(swept, tmp_path, "--measure", "meals")[1].index


def test_a_tournament_has_no_means_of_the_dead(lean, tmp_path):
    program.skerry(
        "tournament", lean, "--against", "unevolved", "--generations", "last", "--output", tmp_path / "t.csv"
    )
    rows = skerry.read_csv(tmp_path / "t.csv")
    for column in "meals", "age", "alive", "fitness", "energy", "meals_sedge":
        assert list(rows[column].isna()) == list(rows["kind"] == "hare")


def test_a_run_that_ended_with_none_left_goes_on_counting_as_0(swept):
    rows = skerry.open_sweep(swept, kinds="hare")
    counts, means = (
        skerry.figures.intervals(rows, column).set_index(["treatment", "generation"])
        for column in ("count", "mean_age")
    )
    assert rows[rows["treatment"] == "barren"]["generation"].max() < 39
    assert list(counts.loc[("barren", 39), ["seeds", "mean"]]) == [SEEDS, 0]
    assert means.loc[("lean", 39), "seeds"] == 0 and np.isnan(means.loc[("lean", 39), "mean"])


def test_where_a_world_persists_reports_lead_with_counts_and_traits(swept, lean, monkeypatch):
    monkeypatch.setattr(skerry.report, "MOST_REPLAYED_ROWS", 0)
    monkeypatch.setattr(skerry.report, "png_of", lambda figure: b"")
    pages = [skerry.report.write(folder).read_text() for folder in (lean, swept)]
    of_run, of_sweep = (re.findall("<h2>(.*?)</h2>", page) for page in pages)
    assert of_run[:4] == ["Last generation", "Counts", "Traits", "Fitness"]
    assert of_sweep[:4] == ["Extinction", "Alive", "Born", "Trait girth"]
    first_tables = pages[0].split("<h2>Counts")[0]
    assert "girth" in first_tables and "extinct" in first_tables and "fitness" not in first_tables
    assert 'alt="Counts"' in skerry.open_run(lean)._repr_html_()
    assert skerry.figures.sweep(swept).axes[0].get_ylabel() == "alive"
