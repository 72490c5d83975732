"""A number, or a table of them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from kmeans_lib.core.arrays import Floats
from kmeans_lib.core.errors import InputError
from kmeans_lib.questions.grids import laid_out, numbers_of
from kmeans_lib.questions.key import Flags, Key, as_key
from kmeans_lib.questions.marking import as_grid, mark_numbers
from kmeans_lib.questions.model import Prompt
from kmeans_lib.questions.tokens import BLANK, lines_of, values_in
from kmeans_lib.questions.verdict import NOT_ATTEMPTED, Unreadable, Verdict
from kmeans_lib.report.document import table_of

THOUSAND = 1000


@dataclass(frozen=True)
class Table:
    """Soal yang jawabannya tabel angka. Setiap sel bernilai sama.

    subject: sebutan sebuah sel dalam umpan balik, dengan tempat untuk {row} dan {column}.
    working: pembahasan untuk umpan balik tugas.
    """

    prompt: Prompt
    key: Key
    rows: Sequence[str]
    columns: Sequence[str]
    subject: str = "{column} untuk {row}"
    corner: str = "Data"
    working: Prompt = ()

    def __post_init__(self) -> None:
        if self.key.exact.shape != (len(self.rows), len(self.columns)):
            raise InputError(
                f"Kunci berukuran {self.key.exact.shape}, padahal ada {len(self.rows)} nama baris "
                f"dan {len(self.columns)} nama kolom. Samakan ukurannya."
            )

    def blank(self, name: str) -> str:
        rows = [[row, *[BLANK] * len(self.columns)] for row in self.rows]
        return f'{name} = """\n{laid_out([self.corner, *self.columns], rows)}\n"""'

    @property
    def is_large(self) -> bool:
        """Then 1.250 means 1250."""
        return bool(abs(self.key.exact).max() >= THOUSAND)

    def read(self, response: object) -> tuple[Floats, Flags] | None:
        """The numbers and which of them are filled in, or None if none is."""
        lines = lines_of(response, [*self.rows, *self.columns], self.is_large)
        if not (values := [value for line in lines for value in values_in(line)]) and lines:
            raise Unreadable("Tidak ada angka yang terbaca. Tulis hasil hitungannya.")
        if all(value is None for value in values):
            return None
        return as_grid(numbers_of(lines, self.rows, self.columns), self.key, "tabel")

    def mark(self, response: object) -> Verdict:
        if (grid := self.read(response)) is None:
            return NOT_ATTEMPTED

        def subject(row: int, column: int) -> str:
            return self.subject.format(row=self.rows[row], column=self.columns[column])

        marked = mark_numbers(*grid, self.key, subject)
        rows = [[name, *marked.cells(row)] for row, name in enumerate(self.rows)]
        table = [table_of("", [self.corner, *self.columns], rows)]
        return Verdict(
            marked.score, marked.message, marked.mistakes, table * marked.has_error, table
        )


@dataclass(frozen=True)
class Number:
    """Soal yang jawabannya satu angka. `key` boleh berupa angka itu sendiri."""

    prompt: Prompt
    key: Key | float
    subject: str = "Jawaban Anda"
    working: Prompt = ()

    @property
    def table(self) -> Table:
        one_cell = as_key(self.key)[np.newaxis, np.newaxis]
        return Table(self.prompt, one_cell, [self.subject], ["Nilai"], "{row}", "")

    def blank(self, name: str) -> str:
        return f'{name} = "{BLANK}"'

    def mark(self, response: object) -> Verdict:
        if isinstance(response, str):  # of a chain such as √500 ≈ 22,36, the last stage
            response = re.split("[=≈]", response)[-1]
        return replace(self.table.mark(response), details=())
