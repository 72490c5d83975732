"""The lecturer's own marks and decisions, read back from the workbook and never dropped."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Self

from kmeans_lib.core.errors import InputError
from kmeans_lib.data.cells import read_cell
from kmeans_lib.data.grid import read_grid
from kmeans_lib.grading.classroom import Classroom
from kmeans_lib.grading.letters import USUAL, Scale
from kmeans_lib.grading.roster import cell_text
from kmeans_lib.grading.storage import load_json, store_json
from kmeans_lib.questions.assigned.nim import nim_key

# The sheets and columns that are read back. WRITTEN is hidden, and repeats what the grader put in
# GRADES: a cell that differs from it was typed by the lecturer.
GRADES, ANSWERS, FILES, WRITTEN = "Nilai", "Jawaban", "Berkas", "Tertulis"
TOTAL, LETTER, COMMENT = "Nilai", "Huruf", "Komentar dosen"
GIVEN, DECISION, ID = "Nilai dosen", "Keputusan", "Kode"
ACCEPT, IGNORE = "terima", "abaikan"


@dataclass
class Lecturers:
    overrides: dict[str, dict[str, Any]] = field(default_factory=dict)  # by student, then column
    answers: dict[str, dict[str, Any]] = field(default_factory=dict)  # rows of ANSWERS, by ID
    decisions: dict[str, str] = field(default_factory=dict)  # by ID: ACCEPT, IGNORE or a NIM's key
    scale: Scale = field(default_factory=USUAL.copy)

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls(**load_json(path)) if path.exists() else cls()

    def keep(self, path: Path) -> None:
        store_json(path, asdict(self))

    def take_from(self, workbook: bytes, room: Classroom) -> None:
        """A row that is gone keeps its marks. A cell that was emptied gives its mark up."""
        written = {row.key: row for row in _rows(workbook, WRITTEN, "NIM")}
        tops = {TOTAL: 100, **room.points}
        for row in _rows(workbook, GRADES, "NIM"):
            if row.key in room.roster and row.key in written:
                own = {**self.overrides.get(row.key, {})}
                for name in row.cells.keys() & {*tops, LETTER, COMMENT}:
                    now, before = (
                        each.number(name, tops[name]) if name in tops else each.text(name) or None
                        for each in (row, written[row.key])
                    )
                    own[name] = None if now == before else now
                self.overrides[row.key] = {
                    n: value for n, value in own.items() if value is not None
                }
        for row in _rows(workbook, ANSWERS, ID, "NIM", "Soal", GIVEN):
            mark = row.number(GIVEN, room.points.get(row.text("Soal"), 0))
            self.answers.pop(row.text(ID), None)
            if mark is not None or row.text(COMMENT):
                texts = {name: row.text(name) for name in ("NIM", "Soal", "Jawaban", COMMENT)}
                self.answers[row.text(ID)] = {**texts, GIVEN: mark}
        for row in _rows(workbook, FILES, ID, DECISION):
            self.decisions.pop(row.text(ID), None)
            if word := row.text(DECISION).casefold():
                if word not in (ACCEPT, IGNORE) and (word := nim_key(word)) not in room.roster:
                    raise row.error(DECISION, f'"{ACCEPT}", "{IGNORE}", atau NIM yang terdaftar')
                if word == ACCEPT and not row.text("Diduga milik"):
                    raise row.error(DECISION, f'NIM pemiliknya, atau "{IGNORE}"')
                self.decisions[row.text(ID)] = word


@dataclass(frozen=True)
class _Row:
    sheet: str
    line: int
    cells: dict[str, object]

    @property
    def key(self) -> str:
        return nim_key(self.text("NIM"))

    def text(self, column: str) -> str:
        value = self.cells.get(column, "")
        return value.strip() if isinstance(value, str) else cell_text(value)

    def number(self, column: str, most: float) -> float | None:
        if not self.text(column):
            return None
        cell = read_cell(self.cells[column])
        readings = [value for value in (cell.comma, cell.dot) if value is not None]
        if not readings or cell.unit or not 0 <= min(readings) <= most:
            raise self.error(column, f"angka dari 0 sampai {most:g}")
        return min(readings)

    def error(self, column: str, wanted: str) -> InputError:
        return InputError(
            f"Pada nilai.xlsx, lembar {self.sheet}, baris {self.line}, kolom {column} berisi "
            f'"{self.text(column)[:40]}". Isi dengan {wanted}, simpan, lalu ulangi.'
        )


def _rows(workbook: bytes, sheet: str, *needed: str) -> Iterator[_Row]:
    """By the headings, so that sorting, and adding rows or columns, does no harm."""
    try:
        grid = read_grid(workbook, sheet, None)[0]
    except InputError:
        grid = []
    top = next((i for i, row in enumerate(grid) if {*needed} <= {*map(cell_text, row)}), None)
    if top is None:
        raise InputError(
            f"Lembar {sheet} pada nilai.xlsx, dengan kolom {', '.join(needed)}, tidak ditemukan. "
            "Kembalikan namanya. Atau pindahkan berkas itu ke folder lain: isian Anda sampai "
            "penilaian terakhir akan dipulihkan."
        )
    header = [*map(cell_text, grid[top])]
    for line, row in enumerate(grid[top + 1 :], start=top + 2):
        cells = dict(zip(header[::-1], row[::-1], strict=True))  # of two alike, the first counts
        if cell_text(cells[needed[0]]):
            yield _Row(sheet, line, cells)
