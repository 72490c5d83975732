"""The figures of a report: the choice of K, cluster profiles, and a map of the clusters."""

import io
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

import matplotlib.style
import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from kmeans_lib.core.arrays import Floats, Indices
from kmeans_lib.core.dataset import Dataset
from kmeans_lib.plots.backdrop import CENTROID, cluster_keys, set_ticks, shortened
from kmeans_lib.plots.canvas import STYLE
from kmeans_lib.plots.clusters import MOST_DOTS, draw_points, footnotes
from kmeans_lib.plots.palette import INK, colour, marker

WIDTH = 6.4  # inches
PRINT_DPI = 160
MOST_PROFILED = 30  # attributes


@contextmanager
def _figure(height: float, file: io.BytesIO) -> Iterator[Figure]:
    with matplotlib.style.context(STYLE | {"font.size": 10}, after_reset=True):
        figure = Figure((WIDTH, height), layout="constrained")
        yield figure
        figure.savefig(file, format="png", dpi=PRINT_DPI)


def measures_by_k(panels: Mapping[str, tuple[Mapping[int, float], int | None]]) -> bytes:
    """For each measure its value at each K, with the K that it prefers ringed."""
    with _figure(4.6, file := io.BytesIO()) as figure:
        for ax, (name, (values, best)) in zip(
            figure.subplots(2, 2).flat, panels.items(), strict=True
        ):
            finite = {k: value for k, value in values.items() if np.isfinite(value)}
            ax.plot([*finite], [*finite.values()], marker="o", markersize=4, color=INK)
            if best in finite:
                ax.plot(best, finite[best], "o", markersize=13, color=colour(1), fillstyle="none")
            ax.set(xlabel="Banyak klaster (K)", ylabel=name)
            ax.margins(0.1)
            ax.xaxis.set_major_locator(MaxNLocator(10, integer=True, min_n_ticks=1))
            set_ticks(ax.yaxis, ax.get_ylim(), most=5)
    return file.getvalue()


def cluster_profiles(data: Dataset, centroids: Floats, titles: Sequence[str]) -> bytes:
    """Each centroid between each attribute's minimum (0) and maximum (1)."""
    low, ranges = data.points.min(axis=0), np.ptp(data.points, axis=0)
    places = (centroids - low) / np.where(ranges > 0, ranges, 1)
    telling = np.sort(np.argsort(-np.ptp(places, axis=0), kind="stable")[:MOST_PROFILED])
    names = [textwrap.fill(shortened(data.features[j], 52), 28) for j in telling]
    with _figure(1.6 + 0.36 * len(names), file := io.BytesIO()) as figure:
        ax = figure.add_subplot()
        for cluster, row in enumerate(places[:, telling]):
            ax.plot(row, range(len(row)), marker=marker(cluster), color=colour(cluster))
        ax.set_yticks(range(len(names)), names)
        ax.set_ylim(len(names) - 0.5, -0.5)
        ax.set_xlim(min(0, places.min()) - 0.04, max(1, places.max()) + 0.04)
        ax.set_xlabel("Letak centroid (0 = nilai terkecil, 1 = terbesar)")
        ax.grid(axis="y", color="#dddddd")
        set_ticks(ax.xaxis, ax.get_xlim())
        if len(names) < len(data.features):
            ax.set_title(f"{len(names)} atribut yang paling membedakan klaster", fontsize=10)
        _legend(figure, titles)
    return file.getvalue()


def cluster_map(data: Dataset, centroids: Floats, labels: Indices, titles: Sequence[str]) -> bytes:
    """The points by cluster: in rows for one attribute, on principal components for over two."""
    rows, width = data.sample(MOST_DOTS), len(data.features)
    names = [shortened(data.descriptions.get(name, name), 70) for name in data.features]
    spots, centres = data.points[rows], centroids
    if width == 1:
        spots = np.column_stack([spots, labels[rows]])
        centres = np.column_stack([centres, range(len(centres))])
    elif width > 2:
        spots, centres, names = _on_principal_components(spots, centres)
    with _figure(4.4 if width > 1 else 1.7 + 0.45 * len(titles), file := io.BytesIO()) as figure:
        ax = figure.add_subplot(xlabel=names[0])
        draw_points(ax, spots, labels[rows])
        ax.update_datalim(spots)
        for cluster, centre in enumerate(centres):
            ax.plot(*centre, marker=marker(cluster), color=INK, fillstyle="none", ms=15, mew=2)
        set_ticks(ax.xaxis, ax.get_xlim())
        if width == 1:
            ax.set_yticks(range(len(titles)), titles)
            ax.set_ylim(len(titles) - 0.5, -0.5)
        else:
            ax.set_ylabel(shortened(names[1], 45))
            set_ticks(ax.yaxis, ax.get_ylim())
        if len(rows) < len(data):
            ax.set_title(footnotes(data)[0], fontsize=9)
        _legend(figure, titles if width > 1 else [], with_centroid=True)
    return file.getvalue()


def _on_principal_components(points: Floats, centroids: Floats) -> tuple[Floats, Floats, list[str]]:
    middle = points.mean(axis=0)
    variances, directions = np.linalg.eigh((points - middle).T @ (points - middle))
    plane = directions[:, :-3:-1]
    plane *= np.where(plane.sum(axis=0) < 0, -1, 1)  # larger values lie to the right and up
    shares = np.abs(variances[:-3:-1]) / (variances.sum() or 1)
    names = [f"Komponen utama {i + 1} ({share:.0%} keragaman)" for i, share in enumerate(shares)]
    return (points - middle) @ plane, (centroids - middle) @ plane, names


def _legend(figure: Figure, titles: Sequence[str], with_centroid: bool = False) -> None:
    keys = [key.handle() for key in [*cluster_keys(titles), *[CENTROID] * with_centroid]]
    figure.legend(handles=keys, loc="outside upper center", ncols=3 if len(keys) > 4 else 4)
