"""One HTML page about a run or a sweep, which needs no other file and runs no script."""

import base64
import json
import warnings
from collections import defaultdict
from collections.abc import Callable
from html import escape
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from . import figures
from .analysis import replay
from .figures.drawing import island_or_first, png_of
from .figures.saving import CaptionedFigure
from .figures.worlds import last_scene
from .record.progress import shown
from .record.scenario import scenario_of
from .record.tables import NothingToDraw, RecordError
from .run import Run
from .sweep import open_sweep, read_manifest

PAGE = """<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="generator" content="skerry">
<title>{title}</title>
<style>
body {{ font: 16px/1.45 system-ui, sans-serif; max-width: 62em; margin: 2em auto; padding: 0 1em; }}
figure {{ margin: 1em 0; }}
img {{ max-width: 100%; }}
pre, div {{ overflow-x: auto; }}
table {{ border-collapse: collapse; font-variant-numeric: tabular-nums; }}
th, td {{ padding: .2em .8em; border-bottom: 1px solid #ddd; text-align: left; }}
</style>
<h1>{title}</h1>
{body}
</html>
"""
MOST_REPLAYED_ROWS = 2_000_000
EXTINCT = " Extinct is the share of islands on which a kind has died out. Means leave those islands out."
SWEEP_COLUMNS = ["mean_fitness", "best_fitness", "alive", "mean_complexity", "species"]
# Where members live on, fitness is a lifetime's total that age alone raises, so these come before it.
LEADING_FIGURES = ["counts", "traits", "phase"]
REPLAYED_FIGURES = {"response", "world", "trajectories", "occupancy", "behaviour"}
PERSISTENT_SWEEP_COLUMNS = ["alive", "born", "mean_complexity", "species"]


def _table(rows: pd.DataFrame, header: bool = True) -> str:
    html = rows.to_html(index=False, header=header, border=0, na_rep="", float_format="{:.4g}".format)
    return f"<div>{html}</div>"


def _image(figure: CaptionedFigure, title: str) -> str:
    source = f"data:image/png;base64,{base64.b64encode(png_of(figure)).decode()}"
    caption = f"<figcaption>{escape(figure.caption)}</figcaption>"
    return f'<figure><img alt="{escape(title)}" src="{source}">{caption}</figure>'


def _section(title: str, figure: CaptionedFigure) -> str:
    return f"<h2>{escape(title)}</h2>{_image(figure, title)}"


def _suited(run: Run) -> list[Callable[..., CaptionedFigure]]:
    """The figures that say something about this world."""
    scenario = scenario_of(run)
    creatures = [scenario.kinds[name] for name in scenario.creatures]
    suits = {
        "survivors": scenario.has_world
        and not all(kind.persists for kind in creatures)
        and bool(run.table("generations", columns=["alive", "count"]).eval("alive < count").any()),
        "phase": scenario.persists,
        "complexity": any(kind.brain == "neat" for kind in creatures),
        "species": any(kind.has_species for kind in creatures),
    }
    suits |= dict.fromkeys(REPLAYED_FIGURES, scenario.has_world)
    suits["network"] = not all("dimensions" in run.kind_settings(name) for name in scenario.creatures)
    suits["counts"] = scenario.persists or suits["survivors"]
    leading = [getattr(figures, name) for name in LEADING_FIGURES if scenario.persists]
    return [draw for draw in dict.fromkeys(leading + figures.OF_A_RUN) if suits.get(draw.__name__, True)]


def _figures(run: Run) -> list[str]:
    """A section for each figure. Empty figures are left out, and those that fail or are slow are named."""
    if not run.span:
        return []
    island = island_or_first(run, None)
    scenario = scenario_of(run)
    replayed = REPLAYED_FIGURES | (set() if scenario.persists else {"counts"})
    is_large = (
        scenario.has_world
        and replay.rows_per_generation(run, island) * len(last_scene(run)) > MOST_REPLAYED_ROWS
    )
    sections, missing = [], defaultdict(list)
    for draw in shown(_suited(run), "figure"):
        name = draw.__name__
        if name in replayed and is_large:
            missing["the world is large, so they are left to skerry-plot"].append(name)
            continue
        try:
            figure = draw(run, islands=island) if draw is figures.behaviour else draw(run)
            sections.append(_section(name.capitalize(), figure))
        except NothingToDraw:
            pass
        except RecordError as reason:
            missing[str(reason)].append(name)
    return sections + [
        f"<p>Not drawn: {', '.join(each)}: {escape(why)}.</p>" for why, each in missing.items()
    ]


def _settings(text: str) -> str:
    return f"<h2>Settings</h2><details><summary>All of them</summary><pre>{escape(text)}</pre></details>"


def _last_generation(run: Run) -> str:
    rows = run.table("generations", -1)
    rows["extinct"] = rows["count"] == 0
    columns = ["born"] if scenario_of(run).persists else ["mean_fitness", "best_fitness"]
    columns = ["extinct"] * bool(rows["extinct"].any()) + [
        "count",
        *["alive"] * scenario_of(run).has_world,
        *columns,
        "species",
        "mean_complexity",
    ]
    about = "Means over the islands." + EXTINCT * ("extinct" in columns)
    tables = [rows.groupby("kind", observed=True)[columns].mean()]
    if len(traits := run.table("traits", -1)):
        tables.append(traits.groupby(["kind", "trait"], observed=True)[["mean", "deviation"]].mean())
    return f"<h2>Last generation</h2><p>{about}</p>" + "".join(_table(each.reset_index()) for each in tables)


def _facts(run: Run) -> list[str]:
    attributes, span = run.attributes, run.span
    facts: dict[str, Any] = {
        "Seed": run.seed,
        "Generations": f"{span.start} to {span.stop - 1}" if span else "none yet",
        "Finished": "no" if "parts" in attributes else "yes",
        "Islands": run.config["islands"],
        "Build": attributes["build"],
        "Results version": attributes["results_version"],
    }
    return [
        _table(pd.DataFrame([(name, str(value)) for name, value in facts.items()]), header=False),
        _last_generation(run),
    ]


def summary(run: Run) -> str:
    """What a notebook shows for a run."""
    draw: Callable[[Run], CaptionedFigure] = figures.fitness
    if scenario_of(run).persists:
        draw = figures.counts
    image = _image(draw(run), draw.__name__.capitalize()) if run.span else ""
    return "\n".join([*_facts(run), image]).replace("h2>", "h4>")


def _about_run(run: Run) -> list[str]:
    if run.contents != "run":
        raise RecordError(f"{run.path} holds a {run.contents}; a report is about a run or a sweep")
    return [*_facts(run), *_figures(run), _settings(json.dumps(run.config, indent=2, ensure_ascii=False))]


def _extinctions(rows: pd.DataFrame) -> list[str]:
    last = rows[
        rows["generation"]
        == rows.groupby(["treatment", "seed"], observed=True)["generation"].transform("max")
    ]
    dead = last.assign(extinct=last["count"] == 0).groupby(["kind", "treatment"], observed=True)
    table = dead.agg(seeds=("seed", "nunique"), extinct=("extinct", "mean")).reset_index()
    return [
        f"<h2>Extinction</h2><p>These are the last generations of the runs.{EXTINCT}</p>{_table(table)}"
    ] * bool(table["extinct"].any())


def _by_treatment(rows: pd.DataFrame, column: str, title: str) -> list[str]:
    last = figures.intervals(rows, column).drop_duplicates(["kind", "treatment"], keep="last")
    return [_section(title, figures.sweep(rows, column)), _table(last)]


def _outcomes(folder: Path) -> list[str]:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".* are not done")  # the page says so
        traits = open_sweep(folder, "traits", columns=["generation", "kind", "trait", "mean"])
    columns = PERSISTENT_SWEEP_COLUMNS if traits.attrs["persists"] else SWEEP_COLUMNS
    rows = open_sweep(folder, columns=["generation", "kind", "count", *columns])
    each = [_by_treatment(rows, column, column.replace("_", " ").capitalize()) for column in columns]
    each[2:2] = [  # after the counts, or the fitnesses
        _by_treatment(own, "mean", f"Trait {name}") for name, own in traits.groupby("trait", observed=True)
    ]
    return _extinctions(rows) + [html for section in each for html in section]


def _about_sweep(folder: Path) -> list[str]:
    manifest = read_manifest(folder)
    done = (manifest["status"] == "done").sum()
    sections = [f"<p>{done} of {len(manifest)} runs are done, and only those are drawn.</p>"]
    if done:
        sections += _outcomes(folder)
    runs = manifest.drop(columns=["task", "path"]).astype(object).fillna("").astype(str)
    return [*sections, "<h2>Runs</h2>" + _table(runs), _settings((folder / "sweep.json").read_text("utf-8"))]


def write(path: str | PathLike[str], output: str | PathLike[str] | None = None) -> Path:
    """Reports on the run or sweep at `path`, by default into report.html there. Returns the page's path."""
    given = Path(path).expanduser().absolute()
    folder = given if given.is_dir() else given.parent
    page = Path(output) if output else folder / "report.html"
    if page.suffix.lower() not in (".html", ".htm"):
        raise RecordError(f"the report's name is {page}, but must end in .html")
    is_sweep = given.is_dir() and (given / "manifest.csv").exists()
    sections = _about_sweep(folder) if is_sweep else _about_run(Run(given))
    title = f"Skerry {'sweep' if is_sweep else 'run'}: {folder.resolve().name}"
    page.write_text(PAGE.format(title=escape(title), body="\n".join(sections)), "utf-8", errors="replace")
    return page
