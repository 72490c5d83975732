"""The grade book as an Excel file, in which the lecturer also marks and decides."""

import io
import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

import xlsxwriter

from kmeans_lib.grading import lecturer as own
from kmeans_lib.grading.tables import Row
from kmeans_lib.report.files import fit_for_xml

TO_FILL, TYPED_OVER = "#FFF2CC", "#FCD5B4"
FOR_THE_LECTURER = {own.COMMENT, own.GIVEN, own.DECISION}
LONGEST_TEXT, WIDEST, TALLEST = 32_000, 60, 409  # in characters, characters and points
GUIDE = [
    "Cara memakai",
    "Tulis di berkas ini, simpan, tutup, lalu jalankan lagi perintah kmeans grade yang sama.",
    f"{own.ANSWERS}: isi {own.GIVEN} untuk uraian dan untuk jawaban yang tidak terbaca.",
    f'{own.FILES}: isi {own.DECISION} dengan "{own.ACCEPT}" (untuk mahasiswa pada kolom Diduga '
    f'milik), dengan NIM pemiliknya, atau dengan "{own.IGNORE}". Dari berkas ganda, terima satu.',
    f"{own.GRADES}: untuk mengoreksi, timpa angka sebuah soal, {own.TOTAL}, atau {own.LETTER}. "
    "Sel itu lalu menjadi jingga. Kosongkan sel itu untuk kembali ke nilai otomatis.",
    "Mahasiswa yang tidak mengumpulkan tidak diberi 0 sampai Anda mengetikkannya.",
    "Perubahan lain, misalnya kolom tambahan, hanya tersimpan pada salinan di folder cadangan.",
]


def to_workbook(
    sheets: Mapping[str, Sequence[Row]], overridden: Sequence[Collection[str]]
) -> bytes:
    """`overridden` has, for each student's row, the columns that the lecturer has typed over."""
    content = io.BytesIO()
    header, *rows = sheets[own.GRADES]
    typed = {
        (r, header.index(name)) for r, names in enumerate(overridden, start=1) for name in names
    }
    written = [
        [None if (r, c) in typed else value for c, value in enumerate(row)]
        for r, row in enumerate([header, *rows])
    ]
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        for name, table in sheets.items():
            _add_sheet(book, name, table, typed if name == own.GRADES else ())
        _add_sheet(book, "Petunjuk", [[line] for line in GUIDE], ())
        _add_sheet(book, own.WRITTEN, written, ()).hide()
    return content.getvalue()


def _add_sheet(
    book: Any, name: str, rows: Sequence[Row], typed: Collection[tuple[int, int]]
) -> Any:
    sheet, header, wraps = book.add_worksheet(name), rows[0], name not in (own.GRADES, own.WRITTEN)
    looks: dict[tuple[bool, str], Any] = {}

    def look(is_text: bool, colour: str) -> Any:
        if (is_text, colour) not in looks:
            shown = {
                "num_format": "@" if is_text else "General",
                "text_wrap": wraps,
                "valign": "top",
            }
            filled = {"bg_color": colour, "border": 1, "border_color": "#D9D9D9"} if colour else {}
            looks[is_text, colour] = book.add_format({**shown, **filled})
        return looks[is_text, colour]

    widths = [_width(row[c] for row in rows) for c in range(len(header))]
    sheet.write_row(0, 0, header, book.add_format({"bold": True, "bottom": 1}))
    for r, row in enumerate(rows[1:], start=1):
        for c, value in enumerate(row):
            colour = TO_FILL if header[c] in FOR_THE_LECTURER else TYPED_OVER * ((r, c) in typed)
            if isinstance(value, str):  # never write(), which takes =… for a formula
                sheet.write_string(r, c, fit_for_xml(value)[:LONGEST_TEXT], look(True, colour))
            elif value is None:
                sheet.write_blank(r, c, None, look(False, colour))
            else:
                sheet.write_number(
                    r, c, value if name != "Statistik" else round(value, 2), look(False, colour)
                )
        if wraps:
            sheet.set_row(r, min(TALLEST, 15 * max(map(_lines, row, widths))))
    for c, width in enumerate(widths):
        sheet.set_column(c, c, 30 if header[c] == own.COMMENT else width)
    sheet.freeze_panes(1, 2 * (header[0] == "NIM"))
    if len(header) > 3:
        sheet.autofilter(0, 0, len(rows) - 1, len(header) - 1)
    return sheet


def _width(values: Iterable[object]) -> int:
    """With room for the filter's button."""
    return min(WIDEST, 4 + max(len(value) if isinstance(value, str) else 6 for value in values))


def _lines(value: object, width: int) -> int:
    return sum(max(1, math.ceil(1.1 * len(line) / width)) for line in str(value).split("\n"))
