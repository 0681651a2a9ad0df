"""Films of any island and generations, as MP4 or GIF."""

import contextlib
import functools
import itertools
import shutil
import subprocess
from collections.abc import Callable, Iterable, Iterator, Sequence
from os import PathLike
from pathlib import Path

import matplotlib
import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont
from matplotlib.lines import Line2D
from PIL import Image, ImageDraw, ImageFont

from .figures.frames import Reel, living_in, reel_of, thinning
from .figures.ground import Ground, ground_of
from .figures.picture import Painter, draw_ground, draw_scale, keys
from .figures.tints import Tints, tints_at
from .figures.worlds import last_scene
from .record.progress import shown
from .record.tables import RecordError
from .run import Run

USUAL_FRAMES = 250
USUAL_TRAIL, MOST_WITH_TRAILS = 20, 1000  # ticks, and creatures
MOST_ACROSS = 3
LEAST_PIXELS, MOST_PIXELS = 480, 4000
MARGIN, HEADING, FOOTING, TITLE_PIXELS = 8, 28, 32, 14
DPI = 100
ENCODING = "-vcodec h264 -preset veryfast -bf 0 -subq 1 -pix_fmt yuv420p"

Scene = int | range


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


def _stage(ground: Ground, count: int, pixels: int, thin: int) -> Figure:
    """A figure with axes for `count` scenes, laid out in whole and even pixels, which video needs."""
    across, wide = min(count, MOST_ACROSS), pixels // 2 * 2
    high = 2 * round(min(max(ground.size[1] / ground.size[0], 0.05), 1) * wide / 2)
    width, height = across * (wide + MARGIN) + MARGIN, -(-count // across) * (high + HEADING) + FOOTING
    figure = Figure(figsize=((width + 0.5) / DPI, (height + 0.5) / DPI), dpi=DPI)
    for n in range(count):
        left, top = MARGIN + n % across * (wide + MARGIN), (n // across + 1) * (high + HEADING)
        figure.add_axes((left / width, 1 - top / height, wide / width, high / height))
    handles = keys(ground) + [Line2D([], [], linestyle="", label=f"One in {thin} is drawn")] * (thin > 1)
    figure.legend(handles=handles, loc="lower center", ncol=len(handles), frameon=False, borderaxespad=0.1)
    return figure


@functools.cache
def _letter(letter: str) -> tuple[Image.Image, float]:
    """A letter's image, which starts at the middle of a square, and its width."""
    font = ImageFont.truetype(findfont(FontProperties()), TITLE_PIXELS)
    shape = Image.new("L", (2 * TITLE_PIXELS,) * 2)
    ImageDraw.Draw(shape).text((TITLE_PIXELS,) * 2, letter, 255, font, "ls")
    return shape, font.getlength(letter)


def _write_title(image: Image.Image, start: tuple[float, float], title: str) -> None:
    """Pastes cached letters, since to typeset a title would take longer than the rest of a frame."""
    x, y = start
    for shape, width in map(_letter, title):
        image.paste((0, 0, 0, 255), (round(x) - TITLE_PIXELS, round(y) - TITLE_PIXELS), shape)
        x += width


def _shoot(
    figure: Figure,
    reels: Sequence[Reel],
    tints: Sequence[Tints],
    ground_in: Callable[[int], Ground],
    things: float,
    trail: int,
) -> Iterator[Image.Image]:
    """The stage is drawn again where a schedule changes it. A reel that ends keeps its last frame."""
    canvas, drawn = FigureCanvasAgg(figure), None
    orders = list(map(list, reels))
    for n in shown(range(max(map(len, reels))), "frame"):
        moments = [order[min(n, len(order) - 1)] for order in orders]
        grounds = [ground_in(generation) for generation, _ in moments]
        if drawn != (looks := [ground.looks for ground in grounds]):
            for ax, ground in zip(figure.axes, grounds, strict=True):
                draw_ground(ax, ground)
                draw_scale(ax, ground.size)
            canvas.draw()
            painters = [Painter(*each, things, trail) for each in zip(figure.axes, grounds, strict=True)]
            background, drawn = np.array(canvas.buffer_rgba()), looks
        pixels = background.copy()
        for painter, reel, own, moment in zip(painters, reels, tints, moments, strict=True):
            if own:
                painter.tint(pixels, own[moment])
            painter.paint(pixels, reel[moment], moment[0])
        image = Image.fromarray(pixels)
        for ax, ground, (generation, tick) in zip(figure.axes, grounds, moments, strict=True):
            corner = ax.get_position(original=True).x0 * image.width, image.height - ax.bbox.y1 - MARGIN
            _write_title(image, corner, f"{ground.name.capitalize()}, generation {generation}, tick {tick}")
        yield image


def movie(
    run: Run,
    output: str | PathLike[str],
    generations: Scene | Iterable[Scene] | None = None,
    island: int | None = None,
    episode: int = 0,
    every: int | None = None,
    fps: float = 25,
    trail: int | None = None,
    width: int | None = None,
) -> Path:
    """Writes a film. A range of generations is played in a row, and the items of a list side by side.

    A frame is `every` ticks, by default so many that the film has at most 250 frames. Without an `island`,
    a landscape is shown whole. A creature leaves a `trail` of that many ticks: by default 20, but none in a
    crowd. `width` is that of each scene, in the film's pixels.

    By default it shows the last generation or, in a world that persists, the last 200 ticks.
    """
    _check(Path(output), fps)
    if width is not None and not LEAST_PIXELS <= width <= MOST_PIXELS:
        raise RecordError(f"width is {width}, but must be from {LEAST_PIXELS} to {MOST_PIXELS}")
    if trail is not None and trail < 0:
        raise RecordError(f"trail is {trail}, but must be 0 or more ticks")
    ground = ground_of(run, island)
    generations = last_scene(run) if generations is None else generations
    each: Sequence[Scene] = (
        list(generations)
        if isinstance(generations, Iterable) and not isinstance(generations, range)
        else [generations]
    )
    scenes = [run.chosen(scene, 1) for scene in each]
    if not scenes or (every is not None and every < 1):
        raise RecordError("a film needs a generation, and at least one tick a frame")
    every = every or -(-max(map(len, scenes)) * ground.first.ticks // USUAL_FRAMES)
    living = living_in(run, ground, sorted(set().union(*scenes)))
    is_crowd = sum(living[name] for name in ground.first.creatures) > MOST_WITH_TRAILS
    trail, thin = USUAL_TRAIL * (not is_crowd) if trail is None else trail, thinning(living)
    reels = [reel_of(run, ground, scene, episode, every, thin) for scene in scenes]
    if not all(reels):
        raise RecordError(f"nothing has lived in those generations of {ground.name}")

    @functools.lru_cache(len(scenes))
    def ground_in(generation: int) -> Ground:
        return ground_of(run, island, generation) if run.config.get("schedule") else ground

    width = width or (LEAST_PIXELS if len(scenes) > 1 else 1080 if is_crowd or len(ground.tiles) > 1 else 720)
    tints = [tints_at(run, ground, list(reel), episode, min(every, ground.first.ticks)) for reel in reels]
    stage = _stage(ground, len(scenes), width, thin)
    _write(Path(output), _shoot(stage, reels, tints, ground_in, sum(living.values()), trail // every), fps)
    return Path(output)
