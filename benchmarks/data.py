"""Seeded data for the benchmarks."""

import numpy as np

from kmeans_lib.core.arrays import Floats


def blobs(n: int, width: int, k: int, apart: float = 2) -> Floats:
    """K round clouds of spread 1, whose centres have the spread `apart`."""
    rng = np.random.default_rng(n)
    return (
        rng.normal(size=(n, width)) + apart * rng.normal(size=(k, width))[rng.integers(k, size=n)]
    )


def uniform(n: int, width: int) -> Floats:
    return np.random.default_rng(n).random((n, width))
