"""Marking one part of a response cell by cell, and putting the parts together."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from kmeans_lib.core.arrays import Floats
from kmeans_lib.core.notation import Notation, cluster_name
from kmeans_lib.questions.grids import Rows
from kmeans_lib.questions.key import Flags, Key, Mistake
from kmeans_lib.questions.verdict import Unreadable
from kmeans_lib.report.document import Cell

CARRIED = " Langkah sesudahnya dinilai dengan meneruskan angka Anda."
SPACING = "Pisahkan angka dengan spasi atau titik koma."
DECIMAL_COMMA = (
    "Di Python, koma memisahkan dua angka sehingga desimal berkoma terbaca sebagai dua angka. "
    'Pakai titik, seperti 57.5, atau tulis jawabannya di dalam tanda kutip, seperti "57,5".'
)


@dataclass(frozen=True, eq=False)
class Marked:
    """A grid of cells as given, and the first thing to say about it if not all are right."""

    texts: Sequence[Sequence[str]]
    right: Flags
    filled: Flags
    message: str = ""
    mistakes: tuple[str, ...] = ()

    @property
    def score(self) -> float:
        return float(self.right.mean())

    @property
    def has_error(self) -> bool:
        return bool((self.filled & ~self.right).any())

    def cells(self, row: int) -> list[Cell]:
        wrong = (self.filled & ~self.right)[row]
        pairs = zip(self.texts[row], wrong, strict=True)
        return [Cell(text, True, "wrong" if is_wrong else "") for text, is_wrong in pairs]


def mark_numbers(
    given: Floats, filled: Flags, key: Key, subject: Callable[[int, int], str]
) -> Marked:
    right = filled & key.accepts(given)
    texts = np.where(filled, np.vectorize(as_typed)(given), "?").tolist()
    for row, column in np.argwhere(filled & ~right):
        causes = key.explain(given, filled, (row, column))
        message = not_right(subject(row, column), texts[row][column], causes)
        return Marked(texts, right, filled, message, names_of(causes))
    return Marked(texts, right, filled, _first_blank(filled, subject))


def mark_labels(
    given: Sequence[int | None],
    right: Flags,
    mistakes: Sequence[Mistake],
    subject: Callable[[int], str],
) -> Marked:
    """A wrong label fits some mistake by chance, so a mistake must fit all of them.

    The exception is a tie, which is no matter of chance.
    """
    filled = np.array([label is not None for label in given])
    texts = [["?" if label is None else cluster_name(label)] for label in given]
    message, causes = _first_blank(filled[:, None], lambda row, _: subject(row)), []
    for row in np.flatnonzero(filled & ~right)[:1]:
        ties = [
            m
            for m in mistakes
            if m.name == "ties_to_last" and np.ravel(m.values)[row] == given[row]
        ]
        causes = fitting(given, mistakes) or ties[:1]
        message = not_right(subject(row), texts[row][0], causes)
    return Marked(texts, (filled & right)[:, None], filled[:, None], message, names_of(causes))


def fitting(given: Sequence[int | None], mistakes: Sequence[Mistake]) -> list[Mistake]:
    return [*{m.name: m for m in mistakes if np.ravel(m.values).tolist() == [*given]}.values()]


def not_right(subject: str, shown: str, causes: Sequence[Mistake]) -> str:
    if not causes:
        return f"{subject} belum tepat. Periksa sekali lagi."
    others = "".join(f" Kemungkinan lain: {shown} {cause.message}" for cause in causes[1:])
    return f"{subject} belum tepat: {shown} {causes[0].message}{others}"


def names_of(causes: Sequence[Mistake]) -> tuple[str, ...]:
    return tuple(cause.name for cause in causes)


def as_typed(value: float) -> str:
    return "NaN" if np.isnan(value) else Notation(2).coordinate(value).text


def _first_blank(filled: Flags, subject: Callable[[int, int], str]) -> str:
    for row, column in np.argwhere(~filled):
        return f"{subject(row, column)} belum diisi."
    return ""


def as_grid(rows: Rows, key: Key, what: str) -> tuple[Floats, Flags]:
    """The numbers in the key's shape, and which of them are filled in."""
    height, width = shape = key.exact.shape
    flat, widths = [value for row in rows for value in row], {*map(len, rows)}
    is_one_line = len(rows) == 1 or (min(shape) == 1 and widths == {1})
    if len(flat) == height * width and (is_one_line or widths == {width}):
        filled = np.array([value is not None for value in flat]).reshape(shape)
        return np.array(flat, dtype=float).reshape(shape), filled
    if len(rows) == width and widths == {height}:
        raise Unreadable(
            f"Baris dan kolom {what} tertukar. Yang diminta adalah {height} baris dan {width} "
            "kolom.",
            ("transposed",),
        )
    if _is_split_by_commas(flat, key):
        raise Unreadable(DECIMAL_COMMA, ("decimal_comma",))
    if height * width == 1:
        raise Unreadable(f"Yang diminta adalah satu angka, tetapi yang terbaca ada {len(flat)}.")
    if len(rows) == height:
        row = next(i for i, row in enumerate(rows) if len(row) != width)
        raise Unreadable(
            f"Baris ke-{row + 1} pada {what} berisi {len(rows[row])} angka, padahal yang diminta "
            f"{width}. {SPACING}"
        )
    raise Unreadable(
        f"Yang diminta pada {what} adalah {height} baris dan {width} kolom, tetapi yang terbaca "
        f"ada {len(flat)} angka dalam {len(rows)} baris. {SPACING}"
    )


def _is_split_by_commas(flat: list[float | None], key: Key) -> bool:
    """Would joining pairs of whole numbers, as in 57 and 5, give about the right cells?"""
    left, joined = [np.nan if value is None else value for value in flat], 0
    for exact in key.exact.ravel():
        if not left:
            return False
        whole = left.pop(0)
        if (
            left
            and len(flat) - joined > key.exact.size
            and whole.is_integer()
            and left[0].is_integer()
        ):
            decimal = float(f"{abs(whole):.0f}.{abs(left[0]):.0f}")
            if key.exact.size == 1 or abs(decimal - abs(exact)) < min(
                0.1, abs(abs(whole) - abs(exact))
            ):
                joined += 1
                left.pop(0)
    return joined > 0 and not left
