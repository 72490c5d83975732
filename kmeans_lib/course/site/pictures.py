"""Pictures small enough to travel inside a page, by the hundred."""

import base64
import io
from collections.abc import Callable
from functools import lru_cache
from html import escape
from typing import Any

import numpy as np
from PIL import Image

from kmeans_lib.plots.backdrop import Backdrop
from kmeans_lib.plots.marks import Panel

PALETTE = 128  # colours kept of a chart
PHOTO = 10_000  # a picture with more colours than this is a photograph
AREA = 400  # pixels; a colour that has more is kept exactly
PIXELS_PER_EM = 16


class Painter:
    """A panel is two pictures: its backdrop, which frames share, and over it what differs."""

    def __init__(self, paint: Callable[[Panel], Image.Image]) -> None:
        self._paint = paint
        self._backdrop = lru_cache(maxsize=16)(self._bare)

    def html(self, panel: Panel) -> str:
        bare, backdrop = self._backdrop(panel.backdrop)
        pixels = np.array(self._paint(panel).convert("RGBA"))
        pixels[pixels.view(np.uint32)[..., 0] == bare.view(np.uint32)[..., 0]] = 0
        marks = _tag(Image.fromarray(pixels))
        return f'<div class="panel" {width_style(pixels.shape[1])}>\n{backdrop}\n{marks}</div>'

    def _bare(self, backdrop: Backdrop) -> tuple[np.ndarray, str]:
        picture = self._paint(Panel(backdrop, [])).convert("RGBA")
        return np.array(picture), _tag(picture)


def still(encoded: str, description: str) -> str:
    """A picture among a cell's outputs, from its base64 text."""
    picture = Image.open(io.BytesIO(base64.b64decode(encoded))).convert("RGBA")
    return f'<div class="panel" {width_style(picture.width)}>{_tag(picture, description)}</div>'


def width_style(pixels: float) -> str:
    """The style sheet sizes a picture in em, so that it grows with the text of a slide."""
    return f'style="--width:{pixels / PIXELS_PER_EM:.1f}"'


def _in_few_colours(picture: Image.Image, exact: list[Any]) -> Image.Image:
    """Left to itself, the quantiser makes one grey of the pale tints that tell regions apart."""
    pixels = np.array(picture)
    few = np.array(picture.quantize(PALETTE, Image.Quantize.FASTOCTREE).convert("RGBA"))
    is_kept = np.isin(pixels.view(np.uint32), np.array(exact, np.uint8).view(np.uint32))
    return Image.fromarray(np.where(is_kept, pixels, few))


def _tag(picture: Image.Image, description: str = "") -> str:
    file = io.BytesIO()
    if (counts := picture.getcolors(PHOTO)) is None:
        picture.save(file, "WEBP", quality=85, method=2)
    else:
        few = _in_few_colours(picture, [colour for count, colour in counts if count > AREA])
        few.save(file, "WEBP", lossless=True, quality=30, method=2)  # quality is effort here
    source = f"data:image/webp;base64,{base64.b64encode(file.getvalue()).decode('ascii')}"
    size = f'width="{picture.width}" height="{picture.height}"'
    return f'<img alt="{escape(description)}" {size} decoding="sync" src="{source}">'
