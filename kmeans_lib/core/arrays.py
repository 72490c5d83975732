"""Names for the two kinds of array that the package passes around."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]  # points, centroids, distances
Indices = NDArray[np.intp]  # labels and row numbers, counted from 0

Array = TypeVar("Array", bound=NDArray[Any])


def frozen(array: Array) -> Array:
    """Make the array read-only, so that a recorded run cannot be edited by accident."""
    array.flags.writeable = False
    return array


def largest_values(points: Floats) -> Floats:
    """Each attribute's largest absolute value."""
    return np.maximum(points.max(axis=0), -points.min(axis=0))
