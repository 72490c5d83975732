"""A picture to keep: painted panels, with a title above them and notes below."""

import io
import textwrap
from collections.abc import Sequence

import matplotlib.style
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from kmeans_lib.plots.canvas import DPI, STYLE


def still_png(title: str, rows: Sequence[Sequence[Image.Image]], notes: Sequence[str]) -> bytes:
    width = max(sum(panel.width for panel in row) for row in rows)
    rows = [[_caption([title], width, 11.5, weight="bold")], *filter(None, rows)]
    if notes:
        rows.append([_caption(notes, width, 9, style="italic")])
    heights = [max(panel.height for panel in row) for row in rows]
    page = Image.new("RGB", (width, sum(heights)), "white")
    for number, row in enumerate(rows):
        left = (width - sum(panel.width for panel in row)) // 2
        for panel in row:
            page.paste(panel, (left, sum(heights[:number])))
            left += panel.width
    page.save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def _caption(texts: Sequence[str], width: int, size: float, **font: str) -> Image.Image:
    em = size * DPI / 72  # pixels
    lines = [line for text in texts for line in textwrap.wrap(text, int(width / (0.6 * em)))]
    with matplotlib.style.context(STYLE, after_reset=True):
        figure = Figure((width / DPI, (1.25 * len(lines) + 0.7) * em / DPI), DPI)
        figure.text(0.5, 0.5, "\n".join(lines), {"size": size, **font}, ha="center", va="center")
        (canvas := FigureCanvasAgg(figure)).draw()
    return Image.frombytes("RGBA", canvas.get_width_height(), canvas.buffer_rgba())
