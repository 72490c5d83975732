"""Random numbers from a hash, which are the same on every Python, NumPy and system."""

import hashlib
from collections.abc import Sequence
from typing import TypeVar

import numpy as np

from kmeans_lib.core.arrays import Floats

Item = TypeVar("Item")


class Draw:
    """Pengundi untuk data soal. Seed yang sama selalu memberikan undian yang sama."""

    def __init__(self, seed: object, topic: str | None = None) -> None:
        self._seed, text = seed, f"{seed}" if topic is None else f"{topic}/{seed}"
        self._state = hashlib.sha256(text.encode()).digest()

    def about(self, topic: str) -> "Draw":
        """Undian yang sama pada semua soal milik seorang mahasiswa, misalnya ukuran jaraknya."""
        return Draw(self._seed, topic)

    def choice(self, items: Sequence[Item]) -> Item:
        """Salah satu unsur."""
        return items[self.integer(0, len(items) - 1)]

    def integer(self, low: int, high: int) -> int:
        """Bilangan bulat dari `low` sampai `high`, termasuk keduanya."""
        self._state = hashlib.sha256(self._state).digest()
        return low + int.from_bytes(self._state[:8]) % (high - low + 1)

    def sample(self, items: Sequence[Item], count: int) -> list[Item]:
        """Sebanyak `count` unsur yang berbeda, dalam urutan acak."""
        left = list(items)
        return [left.pop(self.integer(0, len(left) - 1)) for _ in range(count)]

    def points(self, count: int, width: int = 2, most: int = 12) -> Floats:
        """Titik-titik yang berbeda, dengan koordinat bulat dari 1 sampai `most`."""
        if count > most**width:
            raise ValueError(f"there are no {count} different points within {most}")
        found: dict[tuple[int, ...], None] = {}
        while len(found) < count:
            found[tuple(self.integer(1, most) for _ in range(width))] = None
        return np.array([*found], dtype=float)
