"""The time of each call that users make, on small and large data, beside scikit-learn's."""

import subprocess
import sys
import timeit
from collections.abc import Callable

import numpy as np
from sklearn.cluster import KMeans
from sklearn.metrics import davies_bouldin_score, silhouette_score

import kmeans_lib as km

SHAPES = [(7, 2, 2), (514, 6, 4), (5_000, 8, 6), (200_000, 3, 8)]
MOST_SILHOUETTE_ROWS = 20_000

Call = Callable[[], object]


def milliseconds(call: Call | None) -> str:
    return "" if call is None else f"{1000 * min(timeit.repeat(call, number=1, repeat=3)):.1f}"


def calls(n: int, width: int, k: int) -> dict[str, tuple[Call | None, Call | None]]:
    """Each call of ours, with its counterpart if there is one."""
    rng = np.random.default_rng(n)
    points = rng.normal(size=(n, width)) + 3 * rng.normal(size=(k, width))[rng.integers(k, size=n)]
    start = {"init": points[:k], "max_iter": 20}
    run = km.kmeans(points, k, **start)
    timed: dict[str, tuple[Call | None, Call | None]] = {
        "kmeans, given start": (
            lambda: km.kmeans(points, k, **start),
            lambda: KMeans(k, n_init=1, tol=0, **start).fit(points),
        ),
        "kmeans, 10 restarts": (
            lambda: km.kmeans(points, k, max_iter=20),
            lambda: KMeans(k, n_init=10, tol=0, max_iter=20, random_state=0).fit(points),
        ),
        "silhouette": (
            lambda: km.silhouette(points, run.labels),
            lambda: silhouette_score(points, run.labels),
        ),
        "davies_bouldin": (
            lambda: km.davies_bouldin(points, run.labels),
            lambda: davies_bouldin_score(points, run.labels),
        ),
        "explain, as HTML": (lambda: km.explain(run)._repr_html_(), None),
        "plot": (lambda: km.plot(run), None),
        "stepper, first frame": (lambda: km.widgets.stepper(run), None),
    }
    if n > MOST_SILHOUETTE_ROWS:
        timed["silhouette"] = None, None
    return timed


def main() -> None:
    columns = [calls(*shape) for shape in SHAPES]
    print("| ms (scikit-learn) |", " | ".join(f"{n:,}×{d}, K={k}" for n, d, k in SHAPES), "|")
    print("|---" * (len(SHAPES) + 1) + "|")
    for name in columns[0]:
        times = [map(milliseconds, column[name]) for column in columns]
        cells = [f"{ours} ({theirs})" if theirs else ours for ours, theirs in times]
        print(f"| {name} | {' | '.join(cells)} |", flush=True)
    for module in ("numpy", "kmeans_lib"):
        command = [sys.executable, "-c", f"import {module}"]
        print(f"\nimport {module}: {milliseconds(lambda c=command: subprocess.check_call(c))} ms")


if __name__ == "__main__":
    main()
