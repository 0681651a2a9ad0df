"""A world that is played by hand, as pixels."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from ..record.scenario import Scenario
from ..record.tables import Array
from .picture import Picture

LONGER_SIDE, DPI = 640, 100  # pixels


class Camera:
    def __init__(self, scenario: Scenario) -> None:
        pixels = 2 * np.ceil(scenario.size / scenario.size.max() * LONGER_SIDE / 2)  # video needs even sides
        figure = Figure(figsize=tuple((pixels + 0.5) / DPI), dpi=DPI)
        ax = figure.add_axes((0, 0, 1, 1))
        self._canvas, self._picture = FigureCanvasAgg(figure), Picture(ax, scenario)
        ax.set_axis_off()

    def shoot(self, states: Mapping[str, Mapping[str, Array]]) -> Array:
        """`states` has each kind's, as from `World.state`. It gives (height, width, 3) bytes."""
        things = pd.concat(pd.DataFrame(state).assign(kind=kind) for kind, state in states.items())
        self._picture.show(things.rename(columns={"signal.0": "signal_0"}))
        self._canvas.draw()
        return np.array(self._canvas.buffer_rgba())[..., :3]
