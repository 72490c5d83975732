"""`read_table`: a table as people really save it, to a DataFrame of attributes."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from kmeans_lib.core.errors import InputError, known_arguments, one_of
from kmeans_lib.data.cells import Kind
from kmeans_lib.data.columns import MARKS, Column, to_numbers
from kmeans_lib.data.frames import add_notes, few, notes_of, pick_columns
from kmeans_lib.data.grid import column_letter, read_grid
from kmeans_lib.data.headers import Header, read_header
from kmeans_lib.data.layout import Layout, find_layout
from kmeans_lib.data.missing import CHOICES, settle_missing
from kmeans_lib.data.roles import role
from kmeans_lib.data.sheet import Sheet, address
from kmeans_lib.data.totals import TOTAL, named_totals, summed_total


@known_arguments
def read_table(
    source: object,
    *,
    sheet: str | int | None = None,
    columns: str | Iterable[str] | None = None,
    decimal: str | None = None,
    missing: str | None = None,
    keep_totals: bool = False,
    quiet: bool = False,
) -> pd.DataFrame:
    """Baca tabel dari berkas CSV, TSV, XLSX, XLS, atau ODS, atau dari teks yang ditempel.

    Kolom hasilnya adalah atribut. Nama, NIM, kode, dan tahun masuk ke indeks. Judul, catatan kaki,
    dan baris total disisihkan, dan semua yang disisihkan dilaporkan. Nilai kosong menjadi NaN.

    source: nama berkas, isi berkas (bytes), atau teks yang disalin dari Excel.
    sheet: nama lembar, atau indeksnya yang dihitung dari 0. Bawaannya lembar pertama yang berisi.
    columns: nama atribut yang dipakai. Bawaannya semua.
    decimal: "," atau ".", bila angka seperti 116.594 tidak dapat dipastikan artinya.
    missing: "drop" membuang baris yang tidak lengkap; "zero" dan "mean" mengisinya.
    keep_totals: True bila baris yang tampak seperti total sebenarnya adalah data.
    quiet: True agar laporan tidak dicetak. Laporan itu tetap ada di `attrs["notes"]`.

    >>> read_table("No;Nama;Gaji\\n1;Ani;Rp2.500.000\\n2;Budi;Rp750.000")["Gaji"].tolist()
    Terbaca 2 baris dan 1 atribut: Gaji.
    Kolom yang tidak ikut dihitung: No dan Nama.
    [2500000.0, 750000.0]
    """
    decimal = None if decimal is None else one_of("decimal", decimal, MARKS)
    grid, notes = read_grid(source, sheet, decimal)
    table = _Reading(Sheet(grid), notes).table(columns, decimal, keep_totals)
    if missing is not None:
        table = settle_missing(table, missing)
    if not quiet:
        print(*notes_of(table), sep="\n")
        if gaps := int(table.isna().any(axis=1).sum()):
            print(f"Ada {gaps} baris yang nilainya belum lengkap. {CHOICES}")
    return table


def attribute_names(source: object, sheet: str | None, decimal: str | None) -> list[str]:
    """What `columns` may name, even in a table where some column's numbers would be refused."""
    grid, notes = read_grid(source, sheet, decimal)
    return [column.name for column in _Reading(Sheet(grid), notes).attributes(None)]


class _Reading:
    """One sheet on its way to a DataFrame, with notes on all that is set aside."""

    def __init__(self, sheet: Sheet, notes: list[str]) -> None:
        self.sheet, self.notes = sheet, notes
        self.layout: Layout = find_layout(sheet)
        self.header: Header = read_header(sheet, self.layout)
        self.rows = self.layout.body
        self.roles = dict.fromkeys(self.layout.labels, "text")
        for column in self.layout.values:
            cells, is_first = sheet.column(column, self.rows), column == sheet.columns[0]
            before_names = is_first and sheet.columns[1:2] == self.layout.labels[:1] != []
            heading = self.header.own(column) if self.header.exists else None
            self.roles[column] = role(heading, cells, is_first, before_names)

    def table(self, wanted: object, decimal: str | None, keep_totals: bool) -> pd.DataFrame:
        titles = [*self.header.titles, *self.layout.remarks]
        self._note("Judul dan catatan yang disisihkan", [f'"{self.sheet.line(r)}"' for r in titles])
        totals = [] if keep_totals else self._named_totals()
        self.rows = sorted(set(self.rows) - set(totals))
        if not self.rows:
            raise InputError("Tabel ini hanya berisi baris total. Periksa berkas dan lembarnya.")
        attributes = self.attributes(wanted)
        values, notes = to_numbers(attributes, decimal)
        self.notes += notes
        named = self.layout.labels and not keep_totals
        if named and (position := summed_total(values, self._names())) is not None:
            totals.append(self.rows.pop(position))
            values = np.delete(values, position, axis=0)
        self._note(
            "Baris total atau ringkasan yang disisihkan",
            [self._label(row) or self.sheet.line(row) for row in totals],
        )

        table = pd.DataFrame(values, self._index(), [column.name for column in attributes])
        found = f"Terbaca {len(table)} baris dan {len(attributes)} atribut: {few(table.columns)}."
        return add_notes(table, found, *self.notes)

    def _note(self, lead: str, items: Sequence[str]) -> None:
        if items:
            self.notes.append(f"{lead}: {few(items)}.")

    def _heading(self, column: int) -> str:
        return self.header.own(column) or f"kolom {column_letter(column)}"

    def _label(self, row: int) -> str:
        texts = (cell.text for cell in self.sheet.cells[row] if cell.kind == Kind.TEXT)
        return next(texts, "")

    def _identifiers(self, *roles: str) -> list[int]:
        return sorted(column for column, role in self.roles.items() if role in roles)

    def _name_columns(self) -> list[int]:
        """The columns of text that tell most rows apart, as against categories and remarks."""
        variety = {c: len(set(self.sheet.texts(c, self.rows))) for c in self.layout.labels}
        return [c for c in variety if 4 * variety[c] >= 3 * max(variety.values())]

    def _names(self) -> list[str]:
        return self.sheet.texts(self._name_columns()[0], self.rows)

    def _named_totals(self) -> list[int]:
        """A total's name may stand in another column than the names do, such as under No."""
        labels = [self._label(row) for row in self.rows]
        found = {i for i, label in enumerate(labels) if TOTAL.fullmatch(label)}
        for column in self._name_columns():
            own = self.sheet.texts(column, self.rows)
            names = [name or other for name, other in zip(own, labels, strict=True)]
            found |= named_totals(names, self.header.own(column))
        return [self.rows[position] for position in sorted(found)]

    def attributes(self, wanted: object) -> list[Column]:
        positions = self._identifiers("attribute")
        others = [self._heading(c) for c in sorted(self.roles.keys() - set(positions))]
        self._note("Kolom yang tidak ikut dihitung", others)
        if not positions:
            raise InputError(
                f"Tidak ada atribut untuk dikelompokkan: {few(others)} hanya menandai baris. "
                "Tambahkan kolom berisi angka, atau ganti judul kolom bila isinya memang ukuran."
            )
        by_name = {
            name: Column(name, column, self.rows[:], self.sheet.column(column, self.rows))
            for name, column in zip(self.header.names(positions), positions, strict=True)
        }
        if wanted is not None:
            return [by_name[name] for name in pick_columns(wanted, list(by_name), others)]
        blank = [n for n, c in by_name.items() if all(x.kind <= Kind.MISSING for x in c.cells)]
        unfilled = [self.header.own(c) for c in self.sheet.columns if c not in self.roles]
        self._note(
            "Kolom yang disisihkan karena tidak berisi angka", [*blank, *filter(None, unfilled)]
        )
        kept = [column for name, column in by_name.items() if name not in blank]
        if not kept:
            raise InputError(f"Kolom {few(blank)} tidak berisi angka. Isi dulu nilainya.")
        self._refuse_unnamed(kept)
        return kept

    def _refuse_unnamed(self, attributes: list[Column]) -> None:
        """Numbers past the header's end usually mean that a row was split in the wrong place."""
        last = attributes[-1]
        if self.header.exists and not self.header.parts[last.position]:
            row = next(r for r, cell in zip(last.rows, last.cells, strict=True) if cell.text)
            raise InputError(
                f"Sel {address(row, last.position)} berisi angka, tetapi kolomnya tidak berjudul. "
                "Bila koma dipakai sebagai tanda desimal sekaligus pemisah kolom, simpan ulang "
                "berkasnya sebagai XLSX. Bila tidak, beri judul pada kolom itu atau hapus isinya."
            )

    def _index(self) -> pd.Index | None:
        """Names, codes and years, and any other text that it takes to tell the rows apart."""
        texts = {
            c: self.sheet.texts(c, self.rows) for c in self._identifiers("text", "code", "year")
        }
        chosen = self._identifiers("code", "year") + self._name_columns()[:1]

        def variety(columns: list[int]) -> int:
            return len(set(zip(*(texts[column] for column in columns), strict=True)))

        for column in self.layout.labels:
            is_a_name = "nama" in self.header.own(column).lower()
            if column not in chosen and (is_a_name or variety([*chosen, column]) > variety(chosen)):
                chosen.append(column)
        if not chosen:  # rows are then called Data 1, Data 2 and so on
            return None
        chosen.sort()
        headings = [self.header.own(column) or None for column in chosen]
        if len(chosen) == 1:
            return pd.Index(texts[chosen[0]], name=headings[0])
        return pd.MultiIndex.from_arrays([texts[column] for column in chosen], names=headings)
