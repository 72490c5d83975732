"""Where the table is on its sheet: below the titles and the header, above the footnotes."""

import re
from dataclasses import dataclass

import numpy as np

from kmeans_lib.core.errors import InputError
from kmeans_lib.data.cells import Cell, Kind
from kmeans_lib.data.sheet import Sheet

MOST_TOP_ROWS = 60  # the header is looked for this far down
LABEL_HEADING = re.compile(
    r"(?i)(no|nomor|nama|name|nim|id|kode|provinsi|kabupaten/kota|kecamatan|wilayah|responden)\.?"
    r"|nama \w+"
)
FOOTNOTE = re.compile(r"(?i)(sumber|source|catatan|notes?|ket(erangan)?|diolah|data)\b|[*\d]+\)|\*")
SUBHEADING = re.compile(r"(?i)(kab(upaten)?|kota|regency|municipality|city|[\s/.:])+")


@dataclass(frozen=True)
class Layout:
    values: list[int]  # the columns that hold numbers
    labels: list[int]  # and those that hold text
    top: list[int]  # rows of titles and headers
    body: list[int]
    remarks: list[int]  # footnotes, subheadings and repeats of the header


def find_layout(sheet: Sheet) -> Layout:
    numeric = np.isin(sheet.kinds, [Kind.NUMBER, Kind.DAMAGED])
    with_numbers = numeric.any(axis=1)
    if not with_numbers.any():
        raise InputError(
            f'Tidak ada kolom berisi angka; baris pertama terbaca "{sheet.line(sheet.rows[0])}". '
            "Pisahkan kolom dengan koma, titik koma, atau tab, dan tulis angka tanpa kata lain."
        )
    # The first of these rows may be a header of years, which says nothing of what is below it.
    kinds = sheet.kinds[np.flatnonzero(with_numbers)[int(with_numbers.sum() > 2) :]]
    words, figures = (kinds >= Kind.DATE).sum(axis=0), (kinds > Kind.EMPTY).sum(axis=0)
    labels = [c for c in sheet.columns if 2 * words[c] > figures[c]]
    values = [c for c in sheet.columns if c not in labels and (figures[c] or numeric[:, c].any())]
    if not values:
        raise InputError(
            "Tidak ada kolom yang sebagian besar isinya angka. Periksa isi tabel dan pemisahnya."
        )
    # Where rows have names, one without a letter or a digit is a rule drawn with dashes.
    rows = [
        row
        for row in sheet.rows.tolist()
        if with_numbers[row] or not labels or re.search(r"\w", sheet.line(row))
    ]
    first = _first_data_row(sheet, rows, values, labels)
    top, below = rows[:first], rows[first:]
    remarks = _remarks(sheet, top, below, values, labels)
    return Layout(
        values, labels, top, [row for row in below if row not in remarks], sorted(remarks)
    )


def is_year(cell: Cell) -> bool:
    return any(
        x is not None and 1900 <= x <= 2100 and x.is_integer() for x in (cell.comma, cell.dot)
    )


def _first_data_row(sheet: Sheet, rows: list[int], values: list[int], labels: list[int]) -> int:
    """The position in `rows` of the first row of data."""
    first_data, header, full_rows = None, None, 0
    for position, row in enumerate(rows[:MOST_TOP_ROWS]):
        kinds = sheet.kinds[row, values]
        words, filled = (kinds == Kind.TEXT).sum(), (kinds != Kind.EMPTY).sum()
        if _is_header(sheet, row, header, values, labels, rows[position + 1 : position + 30]):
            if 2 * filled > len(values):  # numbers above the real header were only remarks
                first_data, header = None, row
        elif filled > words or (header is not None and filled):
            first_data = position if first_data is None else first_data
            full_rows += filled == len(values)
            if header is not None or full_rows > 2:
                break
    if first_data is None:
        raise InputError("Tabel ini hanya berisi judul. Isi paling sedikit satu baris data.")
    # Rows just above that have a name but no values are data too, unless they are headings.
    while header is not None and rows[first_data - 1] > header:
        if sheet.filled[rows[first_data - 1], values].any():
            break
        first_data -= 1
    return first_data


def _is_header(
    sheet: Sheet,
    row: int,
    header: int | None,
    values: list[int],
    labels: list[int],
    next_: list[int],
) -> bool:
    """Does the row name the columns? `header` is the last row above that did."""
    cells = sheet.cells[row]
    filled = [c for c in values if cells[c].text]
    numbers = [c for c in filled if cells[c].kind in (Kind.NUMBER, Kind.DAMAGED)]
    if _numbers_the_columns([cell for cell in cells if cell.text], bool(labels)):
        return True
    if header is None:
        if any(LABEL_HEADING.fullmatch(cell.text) for cell in cells) and 2 * len(filled) > len(
            values
        ):
            return True
    elif sheet.filled[header, values].all():
        # Under a complete header, a row with a name of its own is data, even with a typo in it.
        named = any(cells[c].text not in ("", sheet.cells[header][c].text) for c in labels[:1])
        if (named or not labels) and (numbers or len(values) == 1):
            return False
    years = [c for c in numbers if is_year(cells[c])]
    if numbers and years == numbers:
        below = [cell for c in years for cell in sheet.column(c, next_) if cell.kind == Kind.NUMBER]
        if 2 * sum(map(is_year, below)) <= len(below):
            return True
    words = sum(cells[c].kind in (Kind.TEXT, Kind.DATE) for c in filled)
    return 2 * words > len(filled) or (header is None and words > 0 and 2 * words == len(filled))


def _numbers_the_columns(cells: list[Cell], has_labels: bool) -> bool:
    """BPS prints (1) (2) (3) under its headers. Excel may turn that into -1 -2 -3."""
    counted = [abs(cell.whole or 0) for cell in cells] == list(range(1, len(cells) + 1))
    return counted and len(cells) > 1 and (has_labels or cells[0].text == "(1)")


def _remarks(
    sheet: Sheet, top: list[int], below: list[int], values: list[int], labels: list[int]
) -> set[int]:
    """Rows among and under the data that are not data."""
    figures = np.isin(sheet.kinds[:, values], [Kind.MISSING, Kind.NUMBER, Kind.DAMAGED]).sum(axis=1)
    alone = sheet.filled.sum(axis=1) == 1
    last = max((row for row in below if figures[row]), default=below[-1])
    header_lines = {sheet.line(row) for row in top}
    header_starts = {next(cell.text for cell in sheet.cells[row] if cell.text) for row in top}
    remarks: set[int] = set()
    others_apart = len(below) > 2 and below[1] - below[0] > 1  # a blank row after every row
    in_footer = False
    for row in below:
        start = next(cell for cell in sheet.cells[row] if cell.text)
        if (
            start.text in header_starts
            and start.kind != Kind.NUMBER
            and sheet.line(row) in header_lines
        ):
            remarks.add(row)
        elif figures[row] and not in_footer:
            # "Sumber: BPS, 2024" in a comma-separated file seems to hold a number.
            in_footer = bool(re.match(r"(?i)(sumber|source|catatan|keterangan)\s*:", start.text))
        elif row > last:
            like_a_name = not re.search(r"[:=]", start.text) and len(start.text.split()) <= 4
            apart = not sheet.filled[row - 1].any()
            in_footer |= bool(FOOTNOTE.match(start.text)) or (apart and not others_apart)
            in_footer |= not like_a_name and alone[row]
        elif alone[row] and SUBHEADING.fullmatch(start.text):
            remarks.add(row)
        if in_footer:
            remarks.add(row)
    return remarks
