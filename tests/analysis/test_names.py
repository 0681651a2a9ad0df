"""Users' names stay as they were given, in every reader."""

import json

import pandas as pd
import program
import pytest
import skerry
from test_matlab import octave

GRAZERS = ["007", "1e3"]
FOODS = ["1.50", "1-50"]
TREATMENTS = ["01", "früh", "2", "春"]


@pytest.fixture(scope="module")
def swept(tmp_path_factory):
    folder = tmp_path_factory.mktemp("names") / "sweep"
    grazer = {
        "count": 5,
        "senses": [{"sense": "nearest", "kind": FOODS[0]}],
        "diet": [{"kind": food, "reach": 9, "energy": 5} for food in FOODS],
        "traits": [{"name": "02", "sets": "speed", "least": 1, "most": 3}],
    }
    kinds = [{"name": name, "count": 9, "respawn_rate": 0.1} for name in FOODS]
    kinds += [{"name": name} | grazer for name in GRAZERS]
    treatments = {
        name: {"vision_range": 20 + n, "kinds.007.senses.0.kind": FOODS[0]}
        for n, name in enumerate(TREATMENTS)
    }
    world = {"kinds": kinds, "generation_ticks": 5, "max_generations": 2}
    plan = {"config": world, "islands": 1, "seeds": 1, "treatments": treatments}
    program.skerry("sweep", program.write_config(folder.with_suffix(".json"), plan), "--output", folder)
    return folder


def check_read(path, tmp_path, **expected):
    python, matlab = skerry.read_csv(path), octave(tmp_path, f"rows = skerry_csv('{path}')")["rows"]
    assert len(matlab) == len(python.columns)
    for column, names in expected.items():
        assert (
            set(python[column].dropna()) == set(names) == {name for name in matlab[column] if len(name)}
        ), column


def test_in_a_sweep_and_its_comparison(swept, tmp_path):
    assert all((swept / name / "seed_1" / "run.h5").exists() for name in TREATMENTS)
    rows = skerry.open_sweep(swept, "traits")
    assert list(rows["treatment"].unique()) == TREATMENTS and set(rows["kinds.007.senses.0.kind"]) == {"1.50"}
    assert "früh against 01" in program.skerry("compare", swept, "--output", tmp_path / "e.csv").stdout
    check_read(tmp_path / "e.csv", tmp_path, baseline=["01"], kind=GRAZERS)
    assert set(skerry.read_csv(tmp_path / "e.csv")["treatment"]) == set(TREATMENTS[1:])


def test_in_an_export_and_a_tournament(swept, tmp_path):
    folder = swept / "01" / "seed_1"
    program.skerry("export", folder, "--format", "csv", "--output", tmp_path / "csv")
    check_read(tmp_path / "csv" / "traits.csv", tmp_path, trait=["02"], kind=GRAZERS)
    assert skerry.read_csv(tmp_path / "csv" / "species.csv")["species"].dtype == int
    program.skerry("tournament", folder, "--against", "unevolved", "--output", tmp_path / "t.csv")
    check_read(tmp_path / "t.csv", tmp_path, kind=GRAZERS)


def test_in_a_forecast(tmp_path):
    text = (program.ROOT / "configs" / "forecast" / "cycles.json").read_text()
    for name, number in ("sea", "03"), ("plant", "04"), ("grazer", "05"), ("predator", "06"):
        text = text.replace(f'"{name}"', f'"{number}"')
    model = program.write_config(tmp_path / "model.json", json.loads(text) | {"steps": 3})
    program.skerry("forecast", model, "--output", tmp_path / "run")
    program.skerry("export", tmp_path / "run", "--format", "csv", "--output", tmp_path / "csv")
    check_read(tmp_path / "csv" / "populations.csv", tmp_path, patch=["03"], species=["04", "05", "06"])


def test_as_a_columns_name(tmp_path):
    frame = pd.DataFrame({"=1+1": [1], "'a": ["@b"]})
    skerry.write_csv(frame, tmp_path / "t.csv")
    assert (tmp_path / "t.csv").read_text().startswith("'=1+1,''a\n")
    pd.testing.assert_frame_equal(skerry.read_csv(tmp_path / "t.csv"), frame)
