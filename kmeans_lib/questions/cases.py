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


def crowds(draw: Draw) -> list[tuple[Floats, Floats]]:
    """Some points and centroids, and then so many that two metrics seldom label them alike."""
    sizes = [(count, draw.integer(2, 5)) for count in range(30, 90, 2)]
    large = [(draw.points(n, width, 30), draw.points(4, width, 30)) for n, width in sizes]
    return [*with_centroids(draw, 2)[::-5], *large]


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


def runs(draw: Draw, rules: Rules | None = None) -> list[tuple[Floats, Floats]]:
    """Short runs and long ones, with empty clusters, integer starts and ties in the first step."""
    # Values that grow ever faster make the border creep along them for many steps.
    cubes = [np.arange(count, dtype=float)[:, None] ** 3 for count in (9, 20, 40)]
    found: list[tuple[Floats, Floats]] = [(x, x[:k]) for x in cubes for k in (2, 3, 4)]
    trading = np.array([[12, 6], [11, 8], [1, 1], [4, 2], [9, 3], [2, 4]], dtype=float)
    found.append((trading, trading[:2]))  # two points trade clusters, so the sizes stay the same
    for x, start in [*with_centroids(draw, 2), *with_centroids(draw, 2)]:
        found.append((x, start.astype(draw.choice([int, float]))))
    return [(x, start) for x, start in found if _is_clear_cut(x, start, rules or Rules())]


def long_runs(draw: Draw, rules: Rules) -> list[tuple[Floats, Floats]]:
    """Runs that creep, so that where one ends depends on the metric and on the stop rule."""
    found = runs(draw, rules)[::10]
    for count in range(20, 60):
        x = draw.points(count, draw.integer(2, 3), most=draw.choice([12, 20, 40]))
        corner = x[np.argsort(x.sum(axis=1), kind="stable")[: draw.integer(2, 4)]]
        found += [(x, corner)] * _is_clear_cut(x, corner, rules)
    return found


def _is_clear_cut(x: Floats, start: Floats, rules: Rules) -> bool:
    """With fractional centroids, whether floats see a tie depends on how the code is written."""
    run = lloyd(Dataset(x), Start(1.0 * start), rules)
    distances = np.sort([step.distances for step in run.steps[1:]]).reshape(-1, len(start))
    margins = [np.diff(distances)[:, 0]]
    if rules.stop == "centroid":
        margins.append(np.array([step.shifts.max() for step in run.steps]) - rules.tol)
    if rules.stop == "objective":
        margins.append(abs(np.diff([step.objective for step in run.steps])) - rules.tol)
    return run.stop_reason == rules.stop and bool((abs(np.concatenate(margins)) >= 1e-6).all())
