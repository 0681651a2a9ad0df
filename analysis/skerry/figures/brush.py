"""Paints things and their trails straight into a frame's pixels. Matplotlib takes many times as long."""

from collections import deque

import numpy as np
from matplotlib.colors import to_rgb
from PIL import Image, ImageDraw

from ..record.tables import Array

HEADINGS, PHASES = 32, 2  # of a stamp: its turns, and its places along a pixel
TRAIL_OPACITY = 0.6  # at its newest end


def blend(pixels: Array, places: Array, opacities: Array, colour: str) -> None:
    """pixels: (height, width, 4) bytes. `places` count them row by row. A repeated place takes its last."""
    words = pixels.view(np.uint32).ravel()
    own = np.uint32(int.from_bytes(bytes(round(255 * part) for part in to_rgb(colour)), "little"))
    under, mask, shares = words[places], np.uint32(0x00FF00FF), (opacities * 256).astype(np.uint32)
    # Two channels are mixed in one multiplication: red with blue, and then green with the unused fourth.
    even, odd = (
        (under >> by & mask) * (256 - shares) + (own >> by & mask) * shares for by in map(np.uint32, (0, 8))
    )
    words[places] = even >> np.uint32(8) & mask | odd & ~mask | np.uint32(0xFF000000)


class Stamp:
    """An outline in pixels, as complex corners about its centre. Only one that `turns` has a heading."""

    def __init__(self, outline: Array, turns: bool) -> None:
        self.reach, self._headings = int(abs(outline).max()) + 1, HEADINGS if turns else 1
        side, covers = 2 * self.reach + 1, []
        fineness = min(max(200 // side, 1), 8)  # samples along a pixel
        for heading, down, across in np.ndindex(self._headings, PHASES, PHASES):
            centre = (self.reach + 0.5 / PHASES) * (1 + 1j) + complex(across, down) / PHASES
            corners = fineness * (centre + outline * np.exp(2j * np.pi * heading / HEADINGS)) - 0.5 - 0.5j
            fine = Image.new("L", (fineness * side,) * 2)
            ImageDraw.Draw(fine).polygon([(corner.real, corner.imag) for corner in corners.round()], 255)
            covers.append(np.asarray(fine.reduce(fineness), np.float32).ravel() / 255)
        # The most covered pixels come last, so that the edge of one thing does not show within another.
        order = np.argsort(covers)[:, -np.count_nonzero(covers, axis=1).max() :]
        self._covers = np.take_along_axis(np.array(covers), order, 1).T.copy()
        self._down, self._across = (part.T.astype(np.int32) - self.reach for part in np.divmod(order, side))

    def press(
        self, pixels: Array, x: Array, y: Array, headings: Array, opacity: Array | float, colour: str
    ) -> None:
        """Places are in pixels. They must lie at least `reach` within the frame."""
        (column, across), (row, down) = (
            np.divmod((PHASES * each).astype(np.int32), PHASES) for each in (x, y)
        )
        turn = np.rint(headings * (HEADINGS / 2 / np.pi)).astype(np.int32) % self._headings
        which, width = (turn * PHASES + down) * PHASES + across, pixels.shape[1]
        places = (self._down * width + self._across).take(which, axis=1) + (row * width + column)
        blend(pixels, places.ravel(), (self._covers.take(which, axis=1) * opacity).ravel(), colour)


class Trails:
    """One kind's trails, over the last `frames` frames. A step of `longest` pixels or more is a jump."""

    def __init__(self, frames: int, longest: float) -> None:
        self._frames, self._longest = frames, longest
        self._steps: deque[Array] = deque(maxlen=frames)  # the pixels of each frame's, oldest first
        self._who, self._places = np.empty(0, np.int64), np.empty(0, complex)

    def forget(self) -> None:
        self._steps.clear()
        self._who = self._who[:0]

    def extend(self, pixels: Array, who: Array, x: Array, y: Array, colour: str) -> None:
        _, before, now = np.intersect1d(self._who, who, return_indices=True)
        starts, self._who, self._places = self._places[before], who, x + 1j * y
        moves = self._places[now] - starts
        counts = np.ceil(abs(moves)).astype(int) * (abs(moves) < self._longest)
        step = np.repeat(np.arange(len(counts)), counts)
        points = starts[step] + moves[step] * (np.cumsum(counts)[step] - np.arange(len(step))) / counts[step]
        self._steps.append(points.imag.astype(int) * pixels.shape[1] + points.real.astype(int))
        ages = np.repeat(np.arange(len(self._steps))[::-1], list(map(len, self._steps)))
        blend(pixels, np.concatenate(self._steps), TRAIL_OPACITY * (1 - ages / self._frames), colour)
