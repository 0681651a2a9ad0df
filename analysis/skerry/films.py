"""Films of any island and generations, as MP4 or GIF."""

import contextlib
import itertools
import shutil
import subprocess
from collections.abc import Iterable, Iterator, Sequence
from os import PathLike
from pathlib import Path

import matplotlib
import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont
from PIL import Image, ImageDraw, ImageFont

from .analysis.progress import shown
from .figures.drawing import island_or_first
from .figures.picture import Frame, Picture, frames_of, keys
from .figures.worlds import last_scene
from .record.scenario import check_world, scenario_of
from .record.tables import RecordError
from .run import Run

USUAL_FRAMES = 250
MOST_ACROSS = 3
PANEL_PIXELS, MARGIN, HEADING, FOOTING, TITLE_PIXELS = 480, 8, 28, 32, 14
DPI = 100
ENCODING = "-vcodec h264 -preset veryfast -pix_fmt yuv420p"

Scene = int | range
Reel = list[tuple[tuple[int, int], Frame]]  # each frame with its generation and tick


def _check(output: Path, fps: float) -> None:
    ending = output.suffix.lower()
    if ending not in (".mp4", ".gif"):
        raise RecordError(f"the film's name is {output}, but must end in .mp4 or .gif")
    if not output.parent.is_dir():
        raise RecordError(f"cannot write {output}: there is no folder {output.parent}")
    if not 0 < fps <= 100:
        raise RecordError(f"fps is {fps}, but must be above 0 and at most 100")
    if ending == ".mp4" and not shutil.which(matplotlib.rcParams["animation.ffmpeg_path"]):
        raise RecordError("an MP4 needs the program ffmpeg; install it, or write a .gif")


def _write(output: Path, images: Iterator[Image.Image], fps: float) -> None:
    first = next(images)
    if output.suffix.lower() == ".gif":
        first.save(output, save_all=True, append_images=images, duration=int(1000 / fps), loop=0)
        return
    words = [matplotlib.rcParams["animation.ffmpeg_path"], "-y", "-v", "error", "-f", "rawvideo"]
    words += f"-pix_fmt rgba -s {first.width}x{first.height} -r {fps} -i - {ENCODING}".split()
    with subprocess.Popen([*words, f"file:{output}"], bufsize=0, stdin=subprocess.PIPE) as ffmpeg:
        assert ffmpeg.stdin
        with contextlib.suppress(BrokenPipeError):  # ffmpeg says why
            ffmpeg.stdin.writelines(image.tobytes() for image in itertools.chain([first], images))
    if ffmpeg.returncode:
        raise OSError(f"ffmpeg could not write {output}")


def _reel(run: Run, generations: list[int], island: int, episode: int, every: int) -> Reel:
    """Where generations are shorter than `every`, some are passed over."""
    scenario = scenario_of(run, island)
    rows = run.replay(generations, island, episode, min(every, scenario.ticks), food=True)
    return list(frames_of(rows, scenario).items())[:: max(every // scenario.ticks, 1)]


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


def _shoot(run: Run, island: int, reels: Sequence[Reel]) -> Iterator[Image.Image]:
    """The stage is drawn again only where a schedule may change it. A reel that ends keeps its last frame."""
    figure, drawn = _stage(run, island, len(reels)), None
    canvas = FigureCanvasAgg(figure)
    font = ImageFont.truetype(findfont(FontProperties()), TITLE_PIXELS)  # Matplotlib sets text slowly
    for n in shown(range(max(map(len, reels))), "frame"):
        moments, frames = zip(*(reel[min(n, len(reel) - 1)] for reel in reels), strict=True)
        generations = [generation for generation, _ in moments]
        if not drawn or (run.config.get("schedule") and generations != drawn):
            worlds = [scenario_of(run, island, generation) for generation in generations]
            pictures, drawn = list(map(Picture, figure.axes, worlds)), generations
            canvas.draw()
            background = canvas.copy_from_bbox(figure.bbox)
        canvas.restore_region(background)
        for picture, frame in zip(pictures, frames, strict=True):
            picture.show(frame)
            picture.paint()
        image = Image.fromarray(np.array(canvas.buffer_rgba()))
        for ax, (generation, tick) in zip(figure.axes, moments, strict=True):
            corner = ax.bbox.x0, image.height - ax.bbox.y1 - MARGIN
            title = f"Island {island}, generation {generation}, tick {tick}"
            ImageDraw.Draw(image).text(corner, title, "black", font, "ls")
        yield image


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
    _check(Path(output), fps)
    island = island_or_first(run, island)
    generations = last_scene(run) if generations is None else generations
    each: Sequence[Scene] = (
        list(generations)
        if isinstance(generations, Iterable) and not isinstance(generations, range)
        else [generations]
    )
    check_world(run)
    scenes = [run.chosen(scene, 1) for scene in each]
    if not scenes or (every is not None and every < 1):
        raise RecordError("a film needs a generation, and at least one tick a frame")
    every = every or -(-max(map(len, scenes)) * scenario_of(run, island).ticks // USUAL_FRAMES)
    reels = [_reel(run, scene, island, episode, every) for scene in scenes]
    _write(Path(output), _shoot(run, island, reels), fps)
    return Path(output)
