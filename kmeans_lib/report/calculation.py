"""A run together with the scaling before it and the naming after it."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from kmeans_lib.core.arrays import Floats
from kmeans_lib.core.dataset import Dataset
from kmeans_lib.core.run import Run

if TYPE_CHECKING:
    from kmeans_lib.data.scaling import Scaling

LEVELS = {
    1: ("semua",),
    2: ("rendah", "tinggi"),
    3: ("rendah", "sedang", "tinggi"),
    4: ("sangat rendah", "rendah", "tinggi", "sangat tinggi"),
    5: ("sangat rendah", "rendah", "sedang", "tinggi", "sangat tinggi"),
}
NO_MEMBERS = "kosong"


@dataclass(frozen=True, eq=False)
class Calculation:
    run: Run
    scaling: "Scaling | None" = None
    order_by: int | None = None  # the attribute that ranks the clusters

    @property
    def original(self) -> Dataset:
        return self.run.data if self.scaling is None else self.scaling.original

    def in_original_units(self, points: Floats) -> Floats:
        return points if self.scaling is None else self.scaling.undo(points)

    @property
    def names(self) -> list[str]:
        """From rendah to tinggi. Clusters that are level on the attribute share a name."""
        values = self.run.centroids[:, self.order_by or 0]
        occupied = np.bincount(self.run.labels, minlength=self.run.k) > 0
        ranks = [int((values[occupied] < value - self.run.data.slack).sum()) for value in values]
        names = levels(int(occupied.sum()))
        return [names[r] if has else NO_MEMBERS for r, has in zip(ranks, occupied, strict=True)]


def levels(count: int) -> tuple[str, ...]:
    if count in LEVELS:
        return LEVELS[count]
    middle = (f"tingkat {rank}" for rank in range(2, count))
    return "tingkat 1 (terendah)", *middle, f"tingkat {count} (tertinggi)"
