"""Which columns identify rows. Those are never clustered, even when they hold numbers."""

import re

from kmeans_lib.data.cells import Cell, Kind
from kmeans_lib.data.layout import is_year

ROW_NUMBER = re.compile(r"(no|nomor|nomer|nmr|urut|index|indeks|unnamed 0|data ke)( urut)?|#")
CODE = re.compile(
    r"(id|kode|kd|code|nim|npm|nrp|nis|nisn|nik|nip|nidn|npsn|no|nomor|nomer|telepon|telp)( .*)?"
    r"|.* (id|code|nim)|(customer|user|kode|id)(id|pos|prov|kab|kec|wil)\w*"
)
TIME = re.compile(r"(tanggal|tgl|date|timestamp)( .*)?|bulan|month|periode|waktu")
YEAR = re.compile(r"\b(tahun|thn|year|angkatan)\b")
FEWEST_COUNTED_ROWS = 8


def role(heading: str, cells: list[Cell], is_first: bool, before_names: bool) -> str:
    """For a column of numbers: "number" (of the row), "code", "year" or "attribute"."""
    words = " ".join(re.findall(r"[a-z0-9#]+", heading.lower()))
    numbers = [cell for cell in cells if cell.kind in (Kind.NUMBER, Kind.DAMAGED)]
    if not numbers:
        return "attribute"
    counts_rows = _counts_rows(numbers)
    if ROW_NUMBER.fullmatch(words):
        if counts_rows:
            return "number"
        if words in ("no", "index", "indeks"):  # also a gas, and a kind of measurement
            whole = all(_as_count(cell) is not None for cell in numbers)
            return "code" if whole and (is_first or words == "no") else "attribute"
    if CODE.fullmatch(words) or (TIME.fullmatch(words) and words != "waktu"):
        return "code"
    if ((YEAR.search(words) or not words) and all(map(is_year, numbers))) or words in (
        "tahun",
        "year",
    ):
        return "year"
    if any(re.fullmatch(r"0\d{3,}", cell.text) for cell in numbers):
        return "code"
    if (
        is_first
        and counts_rows
        and (before_names or (not words and len(numbers) >= FEWEST_COUNTED_ROWS))
    ):
        return "number"
    return "attribute"


def _counts_rows(cells: list[Cell]) -> bool:
    """1, 2, 3… or 1., 2., 3.…, or the same from 0, as pandas writes."""
    counted = [_as_count(cell) for cell in cells]
    return any(counted == list(range(first, first + len(cells))) for first in (0, 1))


def _as_count(cell: Cell) -> int | None:
    digits = re.fullmatch(r"(\d{1,15})(\.|[.,]0+)?", cell.text)
    return digits and int(digits[1])
