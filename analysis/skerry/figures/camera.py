"""A world that is played by hand, as pixels."""

from collections.abc import Mapping

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from ..record.scenario import Scenario
from ..record.tables import Array
from .ground import Ground
from .picture import Painter, draw_ground
from .tints import tints_of

LONGER_SIDE, DPI = 640, 100  # pixels
DRAWN = {"x": "x", "y": "y", "heading": "heading", "signal.0": "signal_0"}


class Camera:
    def __init__(self, scenario: Scenario) -> None:
        pixels = 2 * np.ceil(scenario.size / scenario.size.max() * LONGER_SIDE / 2)  # video needs even sides
        figure = Figure(figsize=tuple((pixels + 0.5) / DPI), dpi=DPI)
        ax = figure.add_axes((0, 0, 1, 1))
        ground, canvas = Ground({0: scenario}), FigureCanvasAgg(figure)
        draw_ground(ax, ground)
        ax.set_axis_off()
        canvas.draw()
        self._looks = scenario.maps
        self._background = np.array(canvas.buffer_rgba())
        self._painter = Painter(ax, ground, sum(kind.slots for kind in scenario.kinds.values()))

    def shoot(self, states: Mapping[str, Mapping[str, Array]], maps: Mapping[str, Array]) -> Array:
        """Draws each kind's `World.state` and each `World.map`, as (height, width, 3) bytes."""
        pixels, frame = self._background.copy(), {}
        for kind, own in states.items():
            alive = own["alive"] == 1
            frame[kind] = {to: own[name][alive] for name, to in DRAWN.items() if name in own}
        if maps:
            self._painter.tint(pixels, [tints_of(self._looks, maps)])
        self._painter.paint(pixels, frame)
        return pixels[..., :3]
