"""When compiled code is worth loading. Results are the same either way; only the time differs.

Work is counted in *gaps*: one attribute of one point against one partner. Loading Numba costs
about as much as NumPy spends on `LOADING_COST` of them, and several times that when it must first
compile. So it is loaded once the work done without it, with the work in sight, has reached that.
"""

import warnings
from importlib import import_module

from kmeans_lib.core.arrays import Floats

CLASSROOM_CELLS = 10_000  # a table of no more numbers is always left to NumPy
LOADING_COST = 250_000_000


class Engine:
    def __init__(self) -> None:
        self.spent = 0
        self.usable: bool | None = None  # None until Numba has been tried

    def compiles(self, points: Floats, partners: int, passes: int = 1) -> bool:
        """Should compiled code measure these points against so many partners, so many times?"""
        if points.size <= CLASSROOM_CELLS:
            return False
        if self.usable is None and self.spent + passes * points.size * partners >= LOADING_COST:
            self.usable = _load()
        return bool(self.usable)

    def charge(self, points: Floats, partners: int) -> None:
        """Count work that NumPy does, of a kind that tends to come again."""
        if points.size > CLASSROOM_CELLS:
            self.spent += points.size * partners


def _load() -> bool:
    try:
        import_module("kmeans_lib.core.compiled.kernels")
    except ImportError as error:
        warnings.warn(
            f"Numba tidak dapat dimuat ({error}). Hasilnya tetap sama, tetapi data besar dihitung "
            "lebih lambat. Pasang ulang dengan: pip install --upgrade numba",
            stacklevel=1,
        )
        return False
    return True


ENGINE = Engine()
