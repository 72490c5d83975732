"""What stands still behind a run: the axes, the legend and the names of the points."""

import math
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis, XAxis
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import Bbox

from kmeans_lib.core.arrays import Floats
from kmeans_lib.core.dataset import Dataset
from kmeans_lib.core.notation import Notation
from kmeans_lib.plots.palette import INK

MOST_NAMES = 20
MOST_UNEQUAL = 4  # axes whose spans differ more than this many times are not drawn to one scale
# With one attribute, the height of the points. The start is at 0 and the last row at 1.
DATA_ROW = -0.25
LEGEND: dict[str, dict[str, Any]] = {
    "data": {"marker": "o", "linestyle": ""},
    "centroid": {"marker": "o", "linestyle": "", "markersize": 12, "markerfacecolor": "none"},
    "jejak": {"marker": "."},
    "jarak": {"linestyle": "--"},
}
# Where a name may stand, in points from its marker, with its alignment.
SPOTS = [(0, -11, "center", "top"), (12, 0, "left", "center"), (-12, 0, "right", "center")]
SPOTS_ON_A_LINE = [(0, height, "center", "bottom") for height in (8, 19, 30)]

Span = tuple[float, float]


@dataclass(frozen=True)
class Stage:
    """With two `spans` a plane. With one a number line, above `rows` rows of iterations."""

    features: tuple[str, ...]
    spans: tuple[Span, ...]
    names: tuple[tuple[str, float, float], ...]
    legend: tuple[str, ...]
    rows: int = 0

    @property
    def size(self) -> tuple[float, float]:
        return 5.2, 4.2 if len(self.spans) == 2 or self.rows else 1.9

    def draw(self, ax: Axes) -> None:
        ax.set_xlabel(shortened(self.features[0]))
        ax.set_xlim(_padded(self.spans[0], 0.05))
        if len(self.spans) == 2:
            self._draw_plane(ax)
        else:
            self._draw_line(ax)
        for axis, span in zip((ax.xaxis, ax.yaxis), self.spans, strict=False):
            set_ticks(axis, span)
        if self.legend:
            keys = [Line2D([], [], color=INK, label=name, **LEGEND[name]) for name in self.legend]
            ax.legend(handles=keys, loc="lower center", bbox_to_anchor=(0.5, 1), ncols=len(keys))

    def finish(self, ax: Axes) -> None:
        if len(self.spans) == 2:
            self._equalise(ax)
        self._draw_names(ax)

    def _equalise(self, ax: Axes) -> None:
        """Widen one axis until both share a scale, so that equal distances look equal."""
        limits = np.array([ax.get_xlim(), ax.get_ylim()])
        per_pixel = np.ptp(limits, axis=1) / ax.bbox.size
        if per_pixel.max() <= MOST_UNEQUAL * per_pixel.min():
            halves = per_pixel.max() * ax.bbox.size / 2
            xlim, ylim = limits.mean(axis=1)[:, None] + np.outer(halves, [-1, 1])
            ax.set(xlim=xlim, ylim=ylim)

    def _draw_plane(self, ax: Axes) -> None:
        ax.set_ylabel(shortened(self.features[1]))
        ax.set_ylim(_padded(self.spans[1], 0.1))

    def _draw_line(self, ax: Axes) -> None:
        ax.axhline(DATA_ROW, color="#999999", linewidth=0.8, zorder=0)
        if not self.rows:
            ax.set(yticks=[], ylim=(DATA_ROW + 0.5, DATA_ROW - 1.5))
            ax.spines["left"].set_visible(False)
            return
        numbers = range(self.rows // 6, self.rows + 1, self.rows // 6)
        heights = [DATA_ROW, 0, *(number / self.rows for number in numbers)]
        ax.set_yticks(heights, ["data", "awal", *map(str, numbers)])
        ax.set_ylim(1.28, -0.68)
        ax.set_ylabel("Centroid sesudah iterasi ke-")

    def _draw_names(self, ax: Axes) -> None:
        """Each name takes the first free spot by its point, or is left out if there is none."""
        dots = ax.transData.transform([(x, y) for _, x, y in self.names] or np.empty((0, 2)))
        taken = [Bbox([dot - 5, dot + 5]) for dot in dots]
        for name, x, y in self.names:
            for dx, dy, ha, va in SPOTS if len(self.spans) == 2 else SPOTS_ON_A_LINE:
                text = ax.annotate(name, (x, y), (dx, dy), textcoords="offset points", ha=ha, va=va)
                text.set(fontsize=10, color=INK)
                box = text.get_window_extent().padded(3, 0)
                if ax.bbox.count_contains(box.corners()) == 4 and not box.count_overlaps(taken):
                    taken.append(box)
                    break
                text.remove()


def stage_for(
    data: Dataset,
    shown: tuple[int, ...],
    spans: Floats,
    legend: tuple[str, ...],
    n_iter: int = 0,
    unnamed: int | None = None,
) -> Stage:
    """The stage for these attributes. The `unnamed` row moves, so the scene names it."""
    sharing: dict[tuple[float, float], list[int]] = defaultdict(list)
    if len(data) <= MOST_NAMES:
        for row, (x, y) in enumerate(placed(data.points, shown).tolist()):
            if row != unnamed:
                sharing[x, y].append(row)
    names = tuple((point_label(data, rows), *spot) for spot, rows in sharing.items())
    rows = rows_for(n_iter) if len(shown) == 1 else 0
    features = tuple(data.descriptions.get(data.features[j], data.features[j]) for j in shown)
    return Stage(features, tuple((spans[j, 0], spans[j, 1]) for j in shown), names, legend, rows)


def rows_for(n_iter: int) -> int:
    """Rows come in sixes, so that the stage seldom changes while a slider changes the run."""
    return 6 * math.ceil(n_iter / 6)


def point_label(data: Dataset, rows: list[int]) -> str:
    """What is written at one spot: its value on a number line, else who is there."""
    if len(data.features) == 1:
        return Notation.for_data(data).result(data.points[rows[0], 0]).text
    return shortened(", ".join(map(data.name, rows)), 24)


def placed(points: Floats, shown: tuple[int, ...], height: float | Floats = DATA_ROW) -> Floats:
    """Where points appear on the stage, as rows of (x, y)."""
    y = points[:, shown[1]] if len(shown) == 2 else np.broadcast_to(height, len(points))
    return np.column_stack([points[:, shown[0]], y])


def spans_of(*groups: Floats) -> Floats:
    """Per attribute, a round (low, high) that holds all these points with a little to spare."""
    low = np.min([group.min(axis=0) for group in groups], axis=0)
    high = np.max([group.max(axis=0) for group in groups], axis=0)
    size = np.maximum(abs(low), abs(high))
    width = np.where(high - low > 1e-11 * size, high - low, np.maximum(10, size / 10))
    unit = 10 ** np.round(np.log10(width / 4)) / 2
    return np.column_stack([np.ceil(low / unit) - 1, np.floor(high / unit) + 1]) * unit[:, None]


def set_ticks(axis: Axis, span: Span, most: int = 8) -> None:
    """Round ticks with a decimal comma, and fewer of them if their numbers are long."""
    write = Notation(decimals=max(0, -math.floor(math.log10(span[1] - span[0]))))
    widest = max(len(write.fixed(end).text) for end in span) * isinstance(axis, XAxis)
    axis.set_major_locator(MaxNLocator(most if widest < 6 else 4, steps=[1, 2, 5, 10]))
    axis.set_major_formatter(lambda value, _: write.coordinate(value).text)


def _padded(span: Span, share: float) -> Span:
    low, high = span
    return low - share * (high - low), high + share * (high - low)


def shortened(text: str, width: int = 48) -> str:
    return text if len(text) <= width else f"{text[: width - 1]}…"
