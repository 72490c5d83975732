"""Test inputs for functions, from the smallest that can show a fault to a dozen rows."""

from collections.abc import Iterator

import numpy as np

from kmeans_lib.core.arrays import Floats, Indices
from kmeans_lib.core.dataset import Dataset
from kmeans_lib.core.loop import lloyd
from kmeans_lib.core.rules import Rules
from kmeans_lib.core.starts import Start
from kmeans_lib.questions.draw import Draw

ROWS = [1, 2, 2, 3, 3, 4, 5, 6, 8, 12]


def points(draw: Draw, fewest: int = 1) -> Iterator[Floats]:
    """Whole coordinates, so that a tie is a tie however a function computes it."""
    for count in ROWS:
        for width in (1, 2, 3):
            yield draw.points(max(count, fewest), width, most=15)


def pairs(draw: Draw) -> list[tuple[Floats, Floats]]:
    both = (draw.points(2, width, most=9) for width in (1, 2, 3, 5) for _ in range(6))
    return [(a, b) for a, b in both]


def with_centroids(draw: Draw, fewest: int = 1) -> list[tuple[Floats, Floats]]:
    drawn = [(x, draw.points(k, x.shape[1], 15)) for x in points(draw) for k in range(fewest, 4)]
    ties = [(np.full((1, width), 2.0), np.outer([1.0, 3.0], np.ones(width))) for width in (1, 2)]
    return [*drawn, *ties]


def labels_for(draw: Draw, count: int, k: int, least: int = 1) -> Indices:
    """At least `least` points in each cluster."""
    labels = [*range(k)] * least + [draw.integer(0, k - 1) for _ in range(count - k * least)]
    return np.array(draw.sample(labels, count))


def clustered(draw: Draw) -> list[tuple[Floats, Indices]]:
    """Two to four clusters, each of two points or more, whose means differ."""
    found = []
    for k in (2, 3, 3, 4):
        for x in points(draw, fewest=2 * k):
            labels = labels_for(draw, len(x), k, least=2)
            if len({tuple(x[labels == c].mean(axis=0)) for c in range(k)}) == k:
                found.append((x, labels))
    return found[::3]


def updates(draw: Draw) -> list[tuple[Floats, Indices, Floats]]:
    """Every other case has centroids of an integer type, and every fourth an empty cluster."""
    found = []
    for number, (x, old) in enumerate(with_centroids(draw)):
        used = min(len(x), len(old) - (number % 4 == 0 and len(old) > 1))
        labels = np.array(draw.sample(range(len(old)), used))[labels_for(draw, len(x), used)]
        found.append((x, labels, old.astype(int if number % 2 else float)))
    return found


def runs(draw: Draw) -> list[tuple[Floats, Floats]]:
    """Short runs and long ones, with empty clusters, integer starts and ties in the first step."""
    # Values that grow ever faster make the border creep along them for many steps.
    cubes = [np.arange(count, dtype=float)[:, None] ** 3 for count in (9, 20, 40)]
    found: list[tuple[Floats, Floats]] = [(x, x[:k]) for x in cubes for k in (2, 3, 4)]
    trading = np.array([[12, 6], [11, 8], [1, 1], [4, 2], [9, 3], [2, 4]], dtype=float)
    found.append((trading, trading[:2]))  # two points trade clusters, so the sizes stay the same
    for x, start in [*with_centroids(draw, 2), *with_centroids(draw, 2)]:
        found.append((x, start.astype(draw.sample([int, float], 1)[0])))
    return [(x, start) for x, start in found if not _has_a_late_tie(x, start)]


def _has_a_late_tie(x: Floats, start: Floats) -> bool:
    """Between fractional centroids, whether floats see a tie depends on how the code is written."""
    steps = lloyd(Dataset(x), Start(1.0 * start), Rules()).steps[1:]
    return bool((np.diff(np.sort([step.distances for step in steps]))[..., 0] < 1e-6).any())
