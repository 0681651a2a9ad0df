# ctest-label: sanitize
"""Configs, as `skerry check` reads them."""

import json
import os

import pytest
from program import CLASSIC, skerry

MOONAI_DEFAULTS = json.loads(CLASSIC.read_text()) | {"max_generations": 0}
del MOONAI_DEFAULTS["stop_on_extinction"]  # which is our own


@pytest.fixture
def check(tmp_path):
    def call(text, *arguments, status=0):
        data = (
            text
            if isinstance(text, bytes)
            else (text if isinstance(text, str) else json.dumps(text)).encode()
        )
        (tmp_path / "c.json").write_bytes(data)
        return skerry("check", "c.json", *arguments, status=status, cwd=tmp_path)

    return call


def test_the_defaults_are_the_42_of_the_classic_config(check):
    resolved = json.loads(check("{}").stdout)
    assert len(MOONAI_DEFAULTS) == 42
    assert {key: resolved[key] for key in MOONAI_DEFAULTS} == MOONAI_DEFAULTS


def test_a_resolved_config_resolves_to_itself_with_its_seed_exact(check):
    given = {
        "seed": 2**64 - 1,
        "mutation_rate": 0.1 + 0.2,
        "islands": 3,
        "kinds": {"prey": {"evolve": False}},
        "overrides": [{"islands": "1-2", "set": {"prey_speed": 5}}],
    }
    once = check(given).stdout
    assert check(once).stdout == once
    resolved = json.loads(once)
    assert [kind.get("evolve") for kind in resolved["kinds"]] == [True, False, None]
    del given["kinds"]
    assert {key: resolved[key] for key in given} == given


def test_text_that_a_saved_config_could_not_hold_is_refused(check):
    assert json.loads(check("{}", "--set", "output_dir=café").stdout)["output_dir"] == "café"
    latin1 = os.fsdecode("output_dir=café".encode("latin-1"))
    assert "--set output_dir: this is not UTF-8" in check("{}", "--set", latin1, status=2).stderr


def test_all_errors_come_in_one_pass_with_file_line_value_and_what_is_allowed(check):
    text = (
        '{\n"mutation_rate": 3,\n"prey_cuont": 5,\n"migration": {\n"topology": "rign"},\n"food_count": 50.5}'
    )
    assert sorted(check(text, "--set", "episodes=0", status=2).stderr.splitlines()) == [
        "skerry: c.json:2: mutation_rate is 3, but must be between 0 and 1",
        "skerry: c.json:3: prey_cuont is not a setting; the nearest is prey_count",
        'skerry: c.json:5: migration.topology is "rign", but must be none, ring, torus, star, full, '
        "random or edges",
        "skerry: c.json:6: food_count is 50.5, but must be a whole number from 0 to 16777216",
        "skerry: command line: episodes is 0, but must be a whole number from 1 to 65536",
    ]


CLEAN = '{\n"prey_count": 50,\n"boundary_mode": "clamp",\n"tick_log_enabled": true\n}'


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("utf-16-be"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("50,", '50, // "half"\n /* of, } */ # 100\n'),
        CLEAN.replace("true", "True,"),
        f"```json\n{CLEAN}\n```\n",
        CLEAN.replace("50", "50.0"),
        CLEAN.replace("50", '"50"'),
        CLEAN.replace("50", "5e1"),
        CLEAN.replace("clamp", "Clamp"),
    ],
)
def test_files_as_people_save_them_read_as_the_clean_one(check, saved):
    assert check(saved).stdout == check(CLEAN).stdout


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"seed": 1,\n"seed": 2}', "c.json:2: seed is given twice"),
        ('{\n"prey_speed": 3,5\n}', "c.json:2: this is not valid JSON (decimals take a point"),
        ('{\n"prey_speed": NaN}', 'c.json:2: prey_speed is "NaN", but must be'),
        ('{\n"output_dir": "C:\\data"}', "c.json:2: this is not valid JSON: a quotation"),
        ('{\n"prey_speed": 1e999}', "c.json:2: prey_speed is 1e999"),
        ('{"seed": 18446744073709551616}', "seed is 18446744073709551616"),
        ("{}\nmore", "c.json:2: there is text after the last brace"),
        ("", "empty"),
        ("[]", "must be an object"),
        ("[" * 100000, "nested more than 32"),
        (b'{"output_dir": "caf\xe9"}', "not UTF-8"),
        ('{"Prey_Count": 1}', "the nearest is prey_count"),
        ('{"kinds": {"wolf": {"count": 1}}}', "kinds.wolf fits none"),
        ('{"kinds": [{"name": "a", "count": 1}]}', "at least one kind with a brain"),
        ('{"prey_count": 1, "kinds": []}', "prey_count is shorthand"),
        ('{"kinds": {"prey": {"diet": [{"kind": "fod", "reach": 1}]}}}', "the nearest is food"),
        ('{"islands": 2, "migration": {"edges": [[0, 2]]}}', "islands from 0 to 1"),
        ('{"islands": 2, "overrides": [{"islands": "1-2", "set": {}}]}', "islands from 0 to 1"),
        ('{"overrides": [{"islands": 0, "set": {"sensors": "vector"}}]}', "cannot differ in sensors"),
        ('{"overrides": [{"islands": 0, "set": {"seed": 1}}]}', "seed belongs to the whole run"),
        ('{"overrides": [{"islands": 0,\n"set": {"prey_speed": -1}}]}', "c.json:2: prey_speed is -1"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_bad_input_is_refused_by_cause(check, text, message):
    assert message in check(text, status=2).stderr


def test_a_lua_config_is_refused_with_the_version_of_moonai_that_is_read(tmp_path):
    (tmp_path / "config.lua").write_text("-- Our runs\nreturn { default = moonai_defaults }\n")
    said = skerry("check", tmp_path / "config.lua", status=2).stderr
    assert "is Lua" in said and "commit 83e9a94" in said


def test_set_takes_dotted_paths_and_text(check):
    sets = ["migration.interval=5", "kinds.prey.mutation_rate=0.9", "output_dir=a//b #1", "sensors=vector"]
    resolved = json.loads(check("{}", *(word for s in sets for word in ("--set", s))).stdout)
    assert resolved["migration"]["interval"] == 5 and resolved["migration"]["count"] == 2
    assert [kind.get("mutation_rate") for kind in resolved["kinds"]] == [0.3, 0.9, None]
    assert (resolved["output_dir"], resolved["sensors"]) == ("a//b #1", "vector")


def test_overrides_are_shown_resolved_and_later_ones_win(check):
    overrides = [
        {"islands": "1-3,5", "set": {"prey_speed": 5, "migration": {"count": 1}}},
        {"islands": [3], "set": {"prey_speed": 6}},
    ]
    config = {"islands": 6, "migration": {"interval": 4}, "overrides": overrides}
    shown = check(config).stderr
    assert "islands 0,4: no overrides" in shown
    assert "islands 1-2,5: migration.count = 1, prey_speed = 5" in shown
    third = json.loads(check(config, "--island", 3).stdout)
    assert (third["prey_speed"], third["migration"]["count"], third["migration"]["interval"]) == (6, 1, 4)


def test_it_says_which_kinds_will_stay_one_species(check):
    said = check({"kinds": {"prey": {"target_species": 3}}}).stderr
    assert "predator will probably stay one species" in said and "prey will" not in said
    assert "species" not in check(CLASSIC.with_name("species.json").read_text()).stderr
