"""A figure that can go into a paper as it is saved."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.backend_bases import RendererBase
from matplotlib.figure import Figure

TRUETYPE, TYPE_3 = 42, 3  # Matplotlib's default is Type 3, which many journals refuse
CAPTION_FIELDS = {"png": "Description", "svg": "Description", "pdf": "Subject"}
BELOW_LINES = 1.5  # a zorder


class CaptionedFigure(Figure):  # type: ignore[misc,unused-ignore]
    """Its `caption` says how to read it. That is not drawn, and goes into a saved file's metadata."""

    caption = ""

    def savefig(self, fname: Any, **options: Any) -> None:
        if hasattr(fname, "get_pagecount"):  # a PdfPages embeds its fonts later, by the user's own settings
            super().savefig(fname, **options)
            return
        ending = options.get("format") or Path(fname if isinstance(fname, str | Path) else "").suffix[1:]
        if self.caption and (field := CAPTION_FIELDS.get(ending.lower())):
            options["metadata"] = {field: self.caption} | (options.get("metadata") or {})
        with matplotlib.rc_context({"pdf.fonttype": TRUETYPE}):
            super().savefig(fname, **options)

    def draw(self, renderer: Any) -> None:
        """Every way of saving ends here. Text that would be in a Type 3 font is drawn as outlines.

        That is all text in PostScript, where even an embedded TrueType font has Type 3 to fall back on.
        """
        language = self.canvas.get_default_filetype()
        if language == "ps" or (language == "pdf" and matplotlib.rcParams["pdf.fonttype"] == TYPE_3):
            renderer.draw_text = partial(RendererBase.draw_text, renderer)
        with self._bands_as_pixels(language == "ps"):
            super().draw(renderer)

    @contextmanager
    def _bands_as_pixels(self, wanted: bool) -> Iterator[None]:
        """PostScript has no transparency, so a band would hide its own line and the other bands."""
        banded = [
            ax
            for ax in self.axes
            if wanted
            and ax.get_rasterization_zorder() is None
            and any(each.get_alpha() and each.zorder < BELOW_LINES for each in (*ax.collections, *ax.patches))
        ]
        for ax in banded:
            ax.set_rasterization_zorder(BELOW_LINES)
        try:
            yield
        finally:
            for ax in banded:
                ax.set_rasterization_zorder(None)
