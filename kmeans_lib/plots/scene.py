"""What moves in the picture of a run: points, centroids, trails, borders and distances."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from kmeans_lib.core.arrays import Floats, Indices
from kmeans_lib.core.assignment import assign
from kmeans_lib.core.dataset import Dataset
from kmeans_lib.core.notation import cluster_name
from kmeans_lib.plots.borders import draw_regions
from kmeans_lib.plots.half_step import HalfStep
from kmeans_lib.plots.marks import (
    Stamp,
    Stroke,
    draw_stamps,
    draw_strokes,
    marker_shape,
    text_shapes,
)
from kmeans_lib.plots.palette import HIGHLIGHT, INK, UNASSIGNED, colour, marker
from kmeans_lib.plots.stage import DATA_ROW, MOST_NAMES, placed, point_label, rows_for

MOST_DOTS = 1000
LABEL_SIDES = [(0, 19), (0, -19), (22, 0), (-22, 0)]  # points from the centroid


@dataclass(frozen=True)
class Scene:
    """One half-step over the `shown` attributes, with the row `chosen` singled out."""

    at: HalfStep
    shown: tuple[int, ...]
    chosen: int | None = None
    moving: int | None = None  # a row that the stage cannot name, since a slider moves it

    def __call__(self, ax: Axes) -> None:
        run, trail = self.at.run, self.at.trail
        rows = run.data.sample(MOST_DOTS)
        points = run.data.points[rows]
        heights = np.arange(len(trail)) / rows_for(run.n_iter)
        paths = [placed(trail[:, cluster], self.shown, heights) for cluster in range(run.k)]
        if self.at.index > 0:
            draw_regions(ax, trail[-1], run.rules.metric, self.shown, points)
        draw_points(ax, placed(points, self.shown), self._labels(rows))
        draw_strokes(ax, [*self._trails(paths), *self._distances(paths)], zorder=3)
        draw_stamps(ax, [*self._highlights(), *self._centroids(ax, paths)], zorder=4)

    def _labels(self, rows: Indices) -> Indices | None:
        run = self.at.run
        if self.at.index == 0:
            return None if run.init_labels is None else run.init_labels[rows]
        centroids = run.steps[self.at.iteration - 1].centroids
        return assign(run.data.points[rows], centroids, run.rules.metric, run.data.slack)

    def _trails(self, paths: list[Floats]) -> Iterator[Stroke]:
        for cluster, path in enumerate(paths):
            yield Stroke(path, colour(cluster), 2)
            if len(self.shown) == 1:
                plumb_line = np.array([(path[-1, 0], DATA_ROW), path[-1]])
                yield Stroke(plumb_line, colour(cluster), 1, "dotted")

    def _distances(self, paths: list[Floats]) -> Iterator[Stroke]:
        """From the chosen point to each centroid; along the axes if the metric goes that way."""
        if self.chosen is None or not self.at.is_assignment:
            return
        x, y = self._spot(self.chosen)
        for cluster, (to_x, to_y) in enumerate(path[-1] for path in paths):
            if len(self.shown) == 1:
                height = y * (0.85 - 0.65 * (cluster + 1) / (len(paths) + 1))
                route = [(x, height), (to_x, height)]
            elif self.at.run.rules.metric.p == 1:
                route = [(x, y), (to_x, y), (to_x, to_y)]
            else:
                route = [(x, y), (to_x, to_y)]
            yield Stroke(np.array(route), colour(cluster), 1.6, "dashed")

    def _centroids(self, ax: Axes, paths: list[Floats]) -> Iterator[Stamp]:
        # A ring lets a point under it show; in a crowd it needs white to be seen at all.
        points = self.at.run.data.points
        crowded = len(points) > MOST_NAMES
        backing, named = ("white", None) if crowded else ("none", placed(points, self.shown))
        for cluster, path in enumerate(paths):
            ink = colour(cluster)
            side = LABEL_SIDES[1] if len(self.shown) == 1 else _free_side(ax, path[-1], named)
            name, plate = text_shapes(cluster_name(cluster), 12, *side)
            yield from (Stamp(marker_shape("o", 4), stop, ink) for stop in path[:-1])
            yield Stamp(marker_shape(marker(cluster), 17), path[-1], backing, ink, 2.5)
            yield Stamp(plate, path[-1], backing)
            yield Stamp(name, path[-1], ink)

    def _highlights(self) -> Iterator[Stamp]:
        if self.chosen is not None:
            yield Stamp(marker_shape("o", 13), self._spot(self.chosen), edge=HIGHLIGHT, width=3.5)
        if self.moving is not None:
            label, _ = text_shapes(point_label(self.at.run.data, [self.moving]), 10, 0, 28)
            yield Stamp(label, self._spot(self.moving), INK)

    def _spot(self, row: int) -> Floats:
        return placed(self.at.run.data.points[[row]], self.shown)[0]


def _free_side(ax: Axes, centroid: Floats, named: Floats | None) -> tuple[int, int]:
    """The first side where a centroid's label misses the points and the names under them."""
    if named is None:
        return LABEL_SIDES[0]
    dots = (ax.transData.transform(named) - ax.transData.transform(centroid)) * 72 / ax.figure.dpi
    for side in LABEL_SIDES:
        on_a_dot = (abs(dots - side) < (14, 10)).all(axis=1)
        on_a_name = (abs(dots - (0, 16) - side) < (36, 11)).all(axis=1)
        if not (on_a_dot | on_a_name).any():
            return side
    return LABEL_SIDES[0]


def omissions(data: Dataset, borders: bool = True) -> list[str]:
    """What a picture of this data leaves out, for its reader."""
    remarks = []
    if len(data) > MOST_DOTS:
        remarks.append(f"Gambar memuat sampel {MOST_DOTS} dari {len(data)} data.")
    if (width := len(data.features)) > 2:
        remarks.append(f"Gambar memuat 2 dari {width} atribut; jarak memakai semuanya.")
        if borders:
            remarks.append("Batas klaster hanya perkiraan; warna titiklah yang pasti.")
    return remarks


def draw_points(ax: Axes, spots: Floats, labels: Indices | None) -> None:
    """Points in their cluster's colour and marker, or in grey if they have no cluster yet."""
    size = float(np.interp(len(spots), [20, 300, MOST_DOTS], [8, 5, 3]))
    groups = [(spots, UNASSIGNED, "o")]
    if labels is not None:
        groups = [(spots[labels == c], colour(c), marker(c)) for c in np.unique(labels)]
    for members, ink, shape in groups:
        dots = Line2D(*members.T, color=ink, marker=shape, markersize=size, markeredgewidth=0)
        dots.set_linestyle("none")
        ax.add_artist(dots)
