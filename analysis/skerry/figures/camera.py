"""A world that is played by hand, as pixels."""

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from ..record.scenario import Scenario
from ..record.tables import Array
from .picture import Frame, Picture

LONGER_SIDE, DPI = 640, 100  # pixels


class Camera:
    def __init__(self, scenario: Scenario) -> None:
        pixels = 2 * np.ceil(scenario.size / scenario.size.max() * LONGER_SIDE / 2)  # video needs even sides
        figure = Figure(figsize=tuple((pixels + 0.5) / DPI), dpi=DPI)
        ax = figure.add_axes((0, 0, 1, 1))
        self._canvas, self._picture = FigureCanvasAgg(figure), Picture(ax, scenario)
        ax.set_axis_off()
        self._canvas.draw()
        self._background = self._canvas.copy_from_bbox(figure.bbox)

    def shoot(self, frame: Frame) -> Array:
        """It gives (height, width, 3) bytes."""
        self._canvas.restore_region(self._background)
        self._picture.show(frame)
        self._picture.paint()
        return np.array(self._canvas.buffer_rgba())[..., :3]
