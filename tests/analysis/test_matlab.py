"""The MATLAB functions in Octave: its own branch, and MATLAB's over a stand-in for h5read."""

import json
import subprocess
from pathlib import Path

import h5py
import numpy as np
import program
import pytest
import scipy.io
import skerry
from skerry import cli
from skerry.record.tables import attributes_of


def octave(tmp_path, code, mocked=False):
    """Runs code, and gives the variables that it leaves."""
    folders = [program.ROOT / "analysis" / "matlab"] + [Path(__file__).parent / "mock"] * mocked
    done = subprocess.run(
        [
            "octave-cli",
            "--norc",
            "--no-history",
            *(f"--path={f}" for f in folders),
            "--eval",
            f"{code}; save -v6 out.mat",
        ],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return scipy.io.loadmat(tmp_path / "out.mat", simplify_cells=True)


def test_python_octave_and_csv_agree_on_every_value(finished, tmp_path):
    run = skerry.open_run(finished)
    program.skerry("export", finished, "--format", "csv", "--output", tmp_path / "csv")
    reads = "".join(f"{name} = skerry_table('{finished}', '{name}');" for name in run.tables)
    got = octave(tmp_path, f"{reads} seed = skerry_info('{finished}').seed")
    attributes = skerry.read_csv(tmp_path / "csv" / "attributes.csv").set_index("attribute")["value"]
    assert int(got["seed"]) == run.seed == int(attributes["seed"]) == 2**64 - 59
    for name in run.tables:
        python, csv = run[name], skerry.read_csv(tmp_path / "csv" / f"{name}.csv")
        assert list(python) == list(csv) and set(python) == set(got[name])
        for column, stored in program.table(finished, name).items():
            np.testing.assert_array_equal(got[name][column], stored)
            np.testing.assert_array_equal(csv[column].astype(python[column].dtype), python[column])
            assert python[column].dtype == "category" or np.array_equal(
                python[column], stored, equal_nan=True
            )


@pytest.mark.parametrize("mocked", [False, True])
def test_ranges_and_genomes_of_a_run_in_parts_match_pythons(stopped, tmp_path, mocked):
    with h5py.File(stopped / "run.h5") as file:
        (stopped / "run.h5.json").write_text(json.dumps(attributes_of(file)))
    got = octave(
        tmp_path,
        f"global values_read; values_read = 0; run = '{stopped}';"
        "rows = skerry_table(run, 'ticks', 'generations', [3 4], 'islands', [0 2], "
        "'kind', 'prey', 'columns', 'x');"
        "read = values_read; genome = skerry_genome(run, 'prey', 11);"
        "none = numel(skerry_table(run, 'migrations', 'generations', 0).id)",
        mocked,
    )
    run = skerry.open_run(stopped)
    assert list(got["rows"]) == ["x"] and got["none"] == 0
    assert list(got["rows"]["x"]) == list(run.table("ticks", [3, 4], [0, 2], "prey")["x"])
    needed = 3 * len(run.table("ticks", [3, 4]))
    assert needed < got["read"] < needed + 30 * len(run.attributes["parts"]) if mocked else got["read"] == 0
    graph, nodes = run.champion("prey", 11), list(got["genome"]["nodes"])
    weights = np.zeros((len(graph),) * 2)
    for a, b, link in graph.edges(data=True):
        weights[nodes.index(a), nodes.index(b)] = link["weight"] * link["enabled"]
    assert got["genome"]["id"] == graph.graph["id"] and np.array_equal(got["genome"]["weights"], weights)


def test_a_missing_part_is_an_error(stopped, tmp_path):
    lost = skerry.open_run(stopped).attributes["parts"][-1]
    (stopped / lost).unlink()
    got = octave(tmp_path, f"try, skerry_table('{stopped}', 'generations'); catch, said = lasterr(); end")
    assert f"{lost} is missing" in got["said"]


def test_kinds_of_a_list_are_known_by_name(odd_names, tmp_path):
    got = octave(tmp_path, f"kinds = skerry_info('{odd_names}').kinds")
    assert list(got["kinds"]) == skerry.open_run(odd_names).kinds


def test_octave_reads_the_computed_tables_and_a_tournaments(odd_names, finished, tmp_path):
    run, kind = skerry.open_run(finished), "prey"
    tables = {"behaviour": skerry.open_run(odd_names).behaviour()}
    cli.table(["behaviour", str(odd_names), "-o", str(tmp_path / "behaviour.csv")])
    for name in "genealogy", "common_ancestors", "clades":
        cli.table([name, str(finished), "--kind", kind, "-o", str(tmp_path / f"{name}.csv")])
        tables[name] = getattr(run, name)(kind)
    (tmp_path / '="a",b').symlink_to(finished)
    program.skerry(
        "tournament",
        '="a",b',
        "-g",
        0,
        "--episodes",
        1,
        "--knock-out",
        0,
        "--output",
        "played.csv",
        cwd=tmp_path,
    )
    tables["played"] = skerry.read_csv(tmp_path / "played.csv")
    got = octave(tmp_path, ";".join(f"{name} = skerry_csv('{name}.csv')" for name in tables))
    for name, rows in tables.items():
        assert list(got[name]) == list(rows)
        for column in rows:
            if column in ("kind", "birth", "run", "entrant", "opponent", "world_run"):
                assert list(got[name][column]) == list(rows[column])
            elif column == "knocked_out":
                assert [str(cell) if len(cell) else "" for cell in got[name][column]] == list(
                    rows[column].fillna("")
                )
            elif column != "opponent_run":
                assert np.array_equal(got[name][column], rows[column], equal_nan=True), column


def test_the_figures_are_drawn_with_a_panel_per_kind(finished, tmp_path):
    names = ["fitness", "network", "trajectories"]
    octave(tmp_path, ";".join(f"skerry_plot('{finished}', '{name}', '{name}.svg')" for name in names))
    for name in names:
        drawn = (tmp_path / f"{name}.svg").read_text()
        assert ">predator<" in drawn and ">prey<" in drawn


def test_figures_are_saved_as_png_and_pdf(finished, tmp_path):
    octave(tmp_path, ";".join(f"skerry_plot('{finished}', 'species', 'a.{end}')" for end in ("png", "pdf")))
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")
    assert (tmp_path / "a.pdf").read_bytes().startswith(b"%PDF")
