"""Markers, labels and lines, drawn many at a time.

Matplotlib charges by the artist: half a millisecond for a line, over one for a text. A frame
therefore gathers its marks into two collections, with each label as a ready-made outline.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PathCollection
from matplotlib.font_manager import FontProperties
from matplotlib.markers import MarkerStyle
from matplotlib.path import Path
from matplotlib.textpath import TextPath
from matplotlib.transforms import Affine2D, IdentityTransform

from kmeans_lib.core.arrays import Floats


class Stamp(NamedTuple):
    """A shape measured in points, placed at a position in the data."""

    shape: Path
    at: Floats
    fill: str = "none"
    edge: str = "none"
    width: float = 0


class Stroke(NamedTuple):
    corners: Floats
    colour: str
    width: float
    style: str = "solid"


@lru_cache
def marker_shape(marker: str, size: float) -> Path:
    style = MarkerStyle(marker)
    return style.get_path().transformed(style.get_transform() + Affine2D().scale(size))


@lru_cache
def text_shapes(text: str, size: float, dx: float, dy: float) -> tuple[Path, Path]:
    """Bold text centred (dx, dy) points from its position, and a plate to put behind it."""
    font = FontProperties(family="DejaVu Sans", weight="bold")
    outline = TextPath((0, 0), text, size=size, prop=font)
    low, high = outline.vertices.min(axis=0), outline.vertices.max(axis=0)
    centred = outline.transformed(Affine2D().translate(*(-(low + high) / 2 + (dx, dy))))
    box = Affine2D().translate(-0.5, -0.5).scale(*(high - low + 4)).translate(dx, dy)
    return centred, Path.unit_rectangle().transformed(box)


def draw_stamps(ax: Axes, stamps: Sequence[Stamp], zorder: float) -> None:
    shapes, places, fills, edges, widths = zip(*stamps, strict=True)
    look = {"facecolors": fills, "edgecolors": edges, "linewidths": widths, "zorder": zorder}
    marks = PathCollection(shapes, [1], offsets=places, offset_transform=ax.transData, **look)
    marks.set_transform(IdentityTransform())
    ax.add_collection(marks, autolim=False)


def draw_strokes(ax: Axes, strokes: Sequence[Stroke], zorder: float) -> None:
    corners, colours, widths, styles = zip(*strokes, strict=True)
    lines = LineCollection(corners, colors=colours, linewidths=widths, linestyles=list(styles))
    lines.set_zorder(zorder)
    ax.add_collection(lines, autolim=False)
