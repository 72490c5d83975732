"""The class list, from a table with the columns NIM and Nama."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from kmeans_lib.core.errors import InputError
from kmeans_lib.data.cells import read_cell
from kmeans_lib.data.grid import read_grid
from kmeans_lib.questions.assigned.nim import nim_key

MOST_STUDENTS, LONGEST_NIM = 5000, 30
NIM_HEADINGS = {"nim", "npm", "nrp", "nomahasiswa", "nomormahasiswa", "nomorindukmahasiswa"}
NAME_HEADINGS = {"nama", "namamahasiswa", "namalengkap", "name", "fullname"}
EXACT_IN_EXCEL = 1e15


@dataclass(frozen=True)
class Student:
    nim: str
    name: str

    @property
    def key(self) -> str:
        return nim_key(self.nim)

    @property
    def file_name(self) -> str:
        """Some campuses' numbers have slashes."""
        return re.sub(r"[^A-Za-z0-9.-]", "-", self.nim).strip(".-")

    def __str__(self) -> str:
        return f"{self.name} ({self.nim})"


Roster = dict[str, Student]  # by key, in the lecturer's order


def read_roster(path: Path) -> Roster:
    rows = read_grid(path, None, ".")[0]
    for top, header in enumerate(rows):  # noqa: B007
        nims, names = columns_named(header, NIM_HEADINGS), columns_named(header, NAME_HEADINGS)
        if nims and names:
            break
    else:
        raise InputError(f'"{path}" tidak memiliki kolom NIM dan Nama. Beri judul kedua kolom itu.')
    roster: Roster = {}
    for number, row in enumerate(rows[top + 1 :], start=top + 2):
        cells = [*row, *[""] * len(header)]
        nim, name = cells[nims[0]], cell_text(cells[names[0]])
        is_student = any(map(str.isalpha, name)) and not columns_named([name], NAME_HEADINGS)
        if is_student or (not name and re.fullmatch(r"\S*\d{4}\S*", cell_text(nim))):
            student = Student(_checked_nim(nim, f'Baris {number} pada "{path}"'), name)
            if roster.setdefault(student.key, student) != student:
                raise InputError(
                    f'Baris {number} pada "{path}": {student} memakai NIM yang sama dengan '
                    f"{roster[student.key]}. Betulkan salah satunya."
                )
    if not 0 < len(roster) <= MOST_STUDENTS:
        raise InputError(f'"{path}" harus memuat 1 sampai {MOST_STUDENTS} mahasiswa.')
    return roster


def cell_text(value: object) -> str:
    """As it shows in a spreadsheet, without spare spaces or the apostrophe that marks a text."""
    return read_cell(value).text.removeprefix("'")


def columns_named(header: Sequence[object], headings: Collection[str]) -> list[int]:
    words = (re.sub(r"[\W_]", "", str(cell).casefold()) for cell in header)
    return [column for column, word in enumerate(words) if word in headings]


def _checked_nim(value: object, place: str) -> str:
    text = cell_text(value)
    is_rounded = isinstance(value, float) and value >= EXACT_IN_EXCEL
    if is_rounded or re.fullmatch(r"(?i)\d([.,]\d+)?e\+\d+|\d[.,]\d+e\d+", text):
        raise InputError(
            f"{place}: NIM {text} sudah dibulatkan oleh Excel. Atur kolomnya sebagai teks, lalu "
            "isi ulang dari sumbernya."
        )
    if not re.search("[1-9]", text) or len(text) > LONGEST_NIM:
        raise InputError(f'{place}: "{text[:40]}" bukan NIM. Isi NIM-nya, atau hapus baris itu.')
    return re.sub(r"^(\d+)[.,]0$", r"\1", text)
