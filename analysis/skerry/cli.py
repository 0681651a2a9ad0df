"""The commands skerry-report, skerry-plot and skerry-table."""

import argparse
import inspect
import re
import sys
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from . import figures, films, forecast
from . import report as reports
from .record.tables import RecordError
from .run import Run
from .sheets import write_csv

FIGURES: dict[str, Callable[..., Any]] = {
    **{draw.__name__: draw for draw in figures.OF_A_RUN},
    "ciao": figures.ciao,
    "progress": figures.progress,
    "knock_outs": figures.knock_outs,
    "sweep": figures.sweep,
    "populations": forecast.populations,
}
TABLES: dict[str, Callable[..., Any]] = {
    "behaviour": Run.behaviour,
    "genealogy": Run.genealogy,
    "newick": Run.newick,
    "common_ancestors": Run.common_ancestors,
    "clades": Run.clades,
}


def _perform(parser: argparse.ArgumentParser, work: Callable[[], Path]) -> None:
    warnings.formatwarning = lambda message, *_, **__: f"warning: {message}\n"
    try:
        print(f"wrote {work()}")
    except (RecordError, OSError) as error:
        print(f"{parser.prog}: {error}", file=sys.stderr)
        sys.exit(2 if isinstance(error, RecordError | FileNotFoundError) else 1)


def report(words: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        "skerry-report", description="Writes one self-contained HTML page.", allow_abbrev=False
    )
    parser.add_argument("folder", help="a run's or a sweep's")
    parser.add_argument("-o", "--output", help="the page; by default report.html in that folder")
    options = parser.parse_args(words)
    _perform(parser, lambda: reports.write(options.folder, options.output))


def span(text: str) -> range:
    """A range as Skerry writes it: 5, 5-9 or 5-."""
    found = re.fullmatch(r"\s*(\d+)\s*(-\s*(\d*))?\s*", text)
    if not found:
        raise ValueError(f"{text} must be like 5, 5-9 or 5-")
    return range(int(found[1]), int(found[3] or (2**31 if found[2] else found[1])) + 1)


def spans(text: str) -> list[range]:
    return [span(part) for part in text.split(",")]


def _add_choices(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-g", "--generations", type=spans, metavar="RANGE", help="like 5, 5-9 or 5-, or several with commas"
    )
    parser.add_argument("--islands", type=span, metavar="RANGE", help="like 5, 5-9 or 5-")
    parser.add_argument("--kind", dest="kinds", metavar="NAME", help="only this kind")
    parser.add_argument("--episode", type=int, metavar="E", help="for behaviour and movie; 0 by default")
    parser.add_argument(
        "--radius", type=float, metavar="PIXELS", help="for behaviour's density; by default the kind's sight"
    )


def _generations(options: argparse.Namespace, name: str) -> Any:
    """A film keeps its ranges apart, to show them side by side."""
    if name == "movie" or len(options.generations) == 1:
        return options.generations if name == "movie" else options.generations[0]
    end = Run(options.path).span.stop
    return [generation for part in options.generations for generation in part[: max(end - part.start, 1)]]


def _arguments(options: argparse.Namespace, name: str, *functions: Callable[..., Any]) -> dict[str, Any]:
    """The options that were given, under the names that the functions have for them."""
    takes = {key for function in functions for key in inspect.signature(function).parameters}
    choice = {}
    for key, wanted in vars(options).items():
        if wanted is None or key in ("name", "path", "output"):
            continue
        wanted = _generations(options, name) if key == "generations" else wanted
        if key[:-1] in takes and key == "kinds":
            choice["kind"] = wanted
        elif key[:-1] in takes and len(wanted) == 1:
            choice[key[:-1]] = wanted[0]
        elif key[:-1] in takes:
            raise RecordError(f"{name} shows one {key[:-1]}, so --{key} cannot be a range")
        elif key in takes or ("choice" in takes and key in ("generations", "islands", "kinds")):
            choice[key] = wanted
        else:
            raise RecordError(f"--{key.replace('kinds', 'kind').replace('_', '-')} does not go with {name}")
    return choice


def _draw(options: argparse.Namespace) -> Path:
    if options.name == "movie":
        return films.movie(
            Run(options.path), options.output or "movie.mp4", **_arguments(options, "movie", films.movie)
        )
    output = Path(options.output or f"{options.name}.png")
    if output.suffix.lower() not in (".png", ".svg", ".pdf", ".eps"):
        raise RecordError(f"--output is {output}, but must end in .png, .svg, .pdf or .eps")
    draw = FIGURES[options.name]
    choice = _arguments(options, options.name, draw, *[Run.behaviour] * (draw is figures.behaviour))
    figure = draw(Run(options.path) if draw in figures.OF_A_RUN else options.path, **choice)
    figure.savefig(output)
    print(f"caption: {figure.caption}")
    return output


def plot(words: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        "skerry-plot", description="Draws one figure or film.", allow_abbrev=False
    )
    parser.add_argument(
        "name", choices=[*FIGURES, "movie"], metavar="figure", help=", ".join([*FIGURES, "movie"])
    )
    parser.add_argument(
        "path",
        help="a run's or forecast's folder; for sweep a sweep's; for a tournament's figures its CSV",
    )
    parser.add_argument(
        "-o", "--output", help="a .png, .svg, .pdf or .eps, by default FIGURE.png; for movie a .mp4 or .gif"
    )
    _add_choices(parser)
    parser.add_argument(
        "--column",
        help="for sweep, a column of /generations (mean_fitness, or alive where the world persists), "
        "trait_NAME or a declared measure; "
        "for progress (capture_rate) and knock_outs (fitness), one of the CSV",
    )
    parser.add_argument(
        "--other", metavar="NAME", help="for response, the kind that stands around the champion"
    )
    parser.add_argument("--tick", type=int, metavar="T", help="for world; by default the middle one")
    parser.add_argument(
        "--every", type=int, metavar="N", help="for movie, the ticks per frame; by default for 250 frames"
    )
    parser.add_argument(
        "--fps", type=float, metavar="N", help="for movie, the frames per second; 25 by default"
    )
    parser.add_argument(
        "--trail", type=int, metavar="N", help="for movie, a trail's ticks; 20 by default, but 0 in a crowd"
    )
    parser.add_argument("--width", type=int, metavar="N", help="for movie, each scene's width in its pixels")
    options = parser.parse_args(words)
    _perform(parser, lambda: _draw(options))


def _tabulate(options: argparse.Namespace) -> Path:
    compute = TABLES[options.name]
    output = Path(options.output or f"{options.name}.{'nwk' if compute is Run.newick else 'csv'}")
    if output.exists():
        raise RecordError(f"{output} already exists; give another --output")
    choice = _arguments(options, options.name, compute)
    if compute is not Run.behaviour and "kind" not in choice:
        raise RecordError(f"{options.name} needs --kind NAME")
    result = compute(Run(options.path), **choice)
    if isinstance(result, str):
        output.write_text(result)
    else:
        write_csv(result, output)
    return output


def table(words: Sequence[str] | None = None) -> None:
    about = "Computes a table of behaviour or descent, and writes it as CSV, or a tree as Newick."
    parser = argparse.ArgumentParser("skerry-table", description=about, allow_abbrev=False)
    parser.add_argument("name", choices=TABLES, metavar="table", help=", ".join(TABLES))
    parser.add_argument("path", help="a run's folder")
    parser.add_argument("-o", "--output", help="a new file; by default TABLE.csv, or newick.nwk")
    _add_choices(parser)
    parser.add_argument(
        "--by-tick", action="store_true", default=None, help="for behaviour, a row for each tick"
    )
    options = parser.parse_args(words)
    _perform(parser, lambda: _tabulate(options))
