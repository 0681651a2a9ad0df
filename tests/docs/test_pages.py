"""The manual against the program: its tables, its links and its examples."""

import importlib
import os
import re
import shlex
import subprocess
import sys

import pytest
from program import ENVIRONMENT, PYPI, ROOT, SKERRY, skerry

# The examples share one folder, in which the page on analysis reads the runs of the others.
PAGES = [
    ROOT / "README.md",
    *sorted((ROOT / "docs").glob("*.md"), key=lambda page: (page.stem == "analysis", page.stem)),
]
OURS = re.compile(r"(mpirun .* )?(build/)?skerry[ -]|sbatch ")


@pytest.mark.parametrize(("topic", "page"), [("settings", "config.md"), ("record", "record.md")])
def test_a_page_ends_with_the_programs_tables(topic, page):
    tables = skerry("describe", topic).stdout.strip()
    assert tables.count("\n| `") > 100
    assert (ROOT / "docs" / page).read_text().strip().endswith(tables)


def test_the_forecasts_page_lists_every_key_and_names_every_table():
    keys, *tables = skerry("describe", "forecast").stdout.split("### `/")
    page = (ROOT / "docs" / "forecast.md").read_text()
    assert keys.count("\n| `") > 40 and page.strip().endswith(keys.strip())
    assert tables and all(f"`/{table.splitlines()[0]}" in page for table in tables)


def test_the_worked_part_is_the_source():
    quoted = re.findall(r"```c\n(.*?)```", (ROOT / "docs/architecture.md").read_text(), re.S)
    assert quoted and all(text in (ROOT / "src/world/parts/density.h").read_text() for text in quoted)


def anchors(page):
    titles = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_paths_lead_somewhere(page):
    text = page.read_text()
    for path, anchor in re.findall(r"\]\(([^):#]*)(?:#([^)]*))?\)", text):
        target = page.parent / path if path else page
        assert target.exists() and (not anchor or anchor in anchors(target)), f"{path}#{anchor}"
    for path in re.findall(
        r"[` ]((?:src|cuda|mpi|io|jobs|tests|configs|examples|experiments)/[a-z_/.-]*)[` \n]", text
    ):
        assert (ROOT / path).exists(), path
    assert page == PAGES[0] or f"docs/{page.name}" in PAGES[0].read_text()


def test_mkdocs_builds_every_page_with_the_references_from_the_source(tmp_path):
    subprocess.run(
        [sys.executable, "-B", "-m", "mkdocs", "build", "--quiet", "-d", tmp_path], cwd=ROOT, check=True
    )
    listed = re.findall(r"- ([\w-]+\.md)", (ROOT / "mkdocs.yml").read_text())
    assert sorted(listed) == sorted(page.name for page in PAGES[1:])
    reference = (tmp_path / "api.html").read_text()
    assert "skerry.simulation.Simulation.run" in reference and "skerry_set_fitness" in reference


def examples(page):
    """In order: files to write, Python, MATLAB, and the indented commands that start with our programs.
    A block marked sh needs a cluster, a GPU or many minutes."""
    blocks = r"^```([^\n]*)\n(.*?)^```|^    ((?:[^\n]*\\\n)*[^\n]+)"
    for language, text, line in re.findall(blocks, page.read_text(), re.M | re.S):
        if OURS.match(line):
            yield "command", shlex.split(line.replace("\\\n", ""), comments=True)
        elif language.startswith("json ") or language == "python" or text.startswith("addpath"):
            yield language, text


def call(words, env):
    if "bench" in words:
        words += ["--scale", "1", "--generations", "1"]
    viewing = "view" in words or "--view" in words
    if viewing and "OFF" in re.findall(
        r"SKERRY_VIEW:BOOL=(\w+)", SKERRY.with_name("CMakeCache.txt").read_text()
    ):
        return
    if words[0].startswith("skerry-"):  # in this process, which saves importing matplotlib each time
        getattr(importlib.import_module("skerry.cli"), words[0].removeprefix("skerry-"))(words[1:])
        return
    with subprocess.Popen(words, env=env, stdout=subprocess.PIPE, text=True) as process:
        served = viewing and any("http://127.0.0.1:" in line for line in process.stdout)
        if "view" in words:
            process.terminate()
        process.stdout.read()
    assert served == viewing and process.returncode == 0, shlex.join(words)


def test_every_example_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(ROOT / "analysis")
    monkeypatch.setenv("SKERRY_PROGRAM", str(SKERRY))
    monkeypatch.syspath_prepend(PYPI)
    for name, target in (
        ("configs", ROOT / "configs"),
        ("analysis", ROOT / "analysis"),
        ("examples", ROOT / "examples"),
        ("jobs", ROOT / "jobs"),
        ("build", SKERRY.parent),
    ):
        (tmp_path / name).symlink_to(target)
    env = ENVIRONMENT | {
        "PATH": f"{SKERRY.parent}:{ROOT}/tests/docs/slurm:{os.environ['PATH']}",
        "PYTHONPATH": "analysis",
    }
    names, count = {}, 0
    for page in PAGES:
        for kind, example in examples(page):
            print(page.name, example)
            count += 1
            if kind == "command":
                call(example, env)
            elif kind == "python":
                exec(example, names)
            elif kind == "matlab":
                subprocess.run(["octave-cli", "--norc", "--no-history", "--eval", example], check=True)
            else:
                (tmp_path / kind.split('"')[1]).write_text(example)
    assert count > 50
