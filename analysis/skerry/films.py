"""Films of any island and generations, as MP4 or GIF."""

from collections.abc import Iterable, Sequence
from os import PathLike
from pathlib import Path

import pandas as pd
from matplotlib import animation
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .figures.drawing import island_or_first
from .figures.picture import Picture, keys
from .figures.worlds import last_scene
from .record.scenario import scenario_of
from .record.tables import RecordError
from .run import Run

USUAL_FRAMES = 250
MOST_ACROSS = 3
PANEL_PIXELS, MARGIN, HEADING, FOOTING = 480, 8, 28, 32
DPI = 100

Scene = int | range


def _writer(output: Path, fps: float) -> animation.AbstractMovieWriter:
    ending = output.suffix.lower()
    if ending not in (".mp4", ".gif"):
        raise RecordError(f"the film's name is {output}, but must end in .mp4 or .gif")
    if not output.parent.is_dir():
        raise RecordError(f"cannot write {output}: there is no folder {output.parent}")
    if not 0 < fps <= 100:
        raise RecordError(f"fps is {fps}, but must be above 0 and at most 100")
    if ending == ".gif":
        return animation.PillowWriter(fps)
    if not animation.FFMpegWriter.isAvailable():
        raise RecordError("an MP4 needs the program ffmpeg; install it, or write a .gif")
    return animation.FFMpegWriter(fps)


def _frames(run: Run, generations: list[int], island: int, episode: int, every: int) -> list[pd.DataFrame]:
    """Where generations are shorter than `every`, some are passed over."""
    ticks = scenario_of(run, island).ticks
    rows = run.replay(generations, island, episode, min(every, ticks), food=True)
    return [frame for _, frame in rows.groupby(["generation", "tick"])][:: max(every // ticks, 1)]


def _stage(run: Run, island: int, count: int) -> Figure:
    """Laid out in whole and even pixels, which video needs."""
    scenario, across = scenario_of(run, island), min(count, MOST_ACROSS)
    wide = PANEL_PIXELS * (3 if count == 1 else 2) // 2
    high = 2 * round(min(max(scenario.size[1] / scenario.size[0], 0.2), 1) * wide / 2)
    width, height = across * (wide + MARGIN) + MARGIN, -(-count // across) * (high + HEADING) + FOOTING
    figure = Figure(figsize=((width + 0.5) / DPI, (height + 0.5) / DPI), dpi=DPI)
    for n in range(count):
        left, top = MARGIN + n % across * (wide + MARGIN), (n // across + 1) * (high + HEADING)
        figure.add_axes((left / width, 1 - top / height, wide / width, high / height))
    figure.legend(
        handles=keys(scenario), loc="lower center", ncol=len(scenario.kinds), frameon=False, borderaxespad=0.1
    )
    return figure


def movie(
    run: Run,
    output: str | PathLike[str],
    generations: Scene | Iterable[Scene] | None = None,
    island: int | None = None,
    episode: int = 0,
    every: int | None = None,
    fps: float = 25,
) -> Path:
    """Writes a film. A range of generations is played in a row, and the items of a list side by side.

    A frame is `every` ticks, by default so many that the film has at most 250 frames.
    """
    writer, island = _writer(Path(output), fps), island_or_first(run, island)
    generations = last_scene(run) if generations is None else generations
    each: Sequence[Scene] = (
        list(generations)
        if isinstance(generations, Iterable) and not isinstance(generations, range)
        else [generations]
    )
    scenes = [run.chosen(scene, 1) for scene in each]
    if not scenes or (every is not None and every < 1):
        raise RecordError("a film needs a generation, and at least one tick a frame")
    every = every or -(-max(map(len, scenes)) * scenario_of(run, island).ticks // USUAL_FRAMES)
    reels = [_frames(run, scene, island, episode, every) for scene in scenes]
    figure = _stage(run, island, len(reels))
    pictures: dict[Axes, tuple[int, Picture]] = {}  # with the generation whose world it has
    with writer.saving(figure, str(output), DPI):
        for n in range(max(map(len, reels))):
            for ax, reel in zip(figure.axes, reels, strict=True):
                if n >= len(reel):
                    continue  # one that has ended keeps its last frame
                generation, tick = reel[n][["generation", "tick"]].iloc[0]
                if not n or (run.config.get("schedule") and pictures[ax][0] != generation):
                    pictures[ax] = generation, Picture(ax, scenario_of(run, island, generation))
                pictures[ax][1].show(reel[n])
                ax.set_title(
                    f"Island {island}, generation {generation}, tick {tick}", loc="left", size=10, y=1
                )
            writer.grab_frame()
    return Path(output)
