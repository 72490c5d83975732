"""Real Word tables. One too wide for the page goes on in further tables, names repeated."""

from collections.abc import Sequence

from kmeans_lib.report.document import Cell, Gap, Row, Table
from kmeans_lib.report.text import gap_text
from kmeans_lib.report.word.markup import paragraph, run

TEXT_WIDTH = 7938  # twips: 14 cm
CHARACTER = 100  # twips, at 10 points
PADDING = 230
WIDEST_TEXT = 30  # characters, past which a cell wraps
ROWS_KEPT_TOGETHER = 15
SHADE = '<w:shd w:val="clear" w:color="auto" w:fill="E3E3E3"/>'


def table_parts(table: Table, most_rows: int | None) -> list[str]:
    rows = list(table.rows.shown(most_rows))
    full = [row for row in rows if not isinstance(row, Gap)]
    widths = [_width(heading, [row[c] for row in full]) for c, heading in enumerate(table.header)]
    groups = [[0]]
    for column in range(1, len(widths)):
        if len(groups[-1]) > 1 and sum(widths[c] for c in [*groups[-1], column]) > TEXT_WIDTH:
            groups.append([0])
        groups[-1].append(column)
    return [_table(table.header, rows, columns, widths) for columns in groups]


def _width(heading: str, cells: Sequence[Cell]) -> int:
    longest_word = max(map(len, heading.split()), default=0)
    longest = max(len(cell.text) + cell.text.isupper() * len(cell.text) // 3 for cell in cells)
    return PADDING + CHARACTER * min(max(longest_word, len(heading) // 4, longest), WIDEST_TEXT)


def _table(
    header: Sequence[str], rows: list[Row | Gap], columns: list[int], least: list[int]
) -> str:
    stretch = min(TEXT_WIDTH / sum(least[c] for c in columns), 1.6)
    widths = [int(least[c] * stretch) for c in columns]

    def line(cells: Row, place: int) -> str:
        is_header = place < 0
        # A short table stays on one page; a long one only keeps its first rows with the header.
        keep = place < (len(rows) - 1 if len(rows) <= ROWS_KEPT_TOGETHER else 2)
        content = "".join(
            _cell(cells[c], width, is_header, keep)
            for c, width in zip(columns, widths, strict=True)
        )
        repeated = "<w:tblHeader/>" * is_header
        return f"<w:tr><w:trPr><w:cantSplit/>{repeated}</w:trPr>{content}</w:tr>"

    def gap(row: Gap) -> str:
        span = f'<w:tcPr><w:gridSpan w:val="{len(columns)}"/></w:tcPr>'
        return f"<w:tr><w:tc>{span}{paragraph('IsiTabel', run(gap_text(row)))}</w:tc></w:tr>"

    body = (gap(row) if isinstance(row, Gap) else line(row, i) for i, row in enumerate(rows))
    grid = "".join(f'<w:gridCol w:w="{width}"/>' for width in widths)
    return (
        '<w:tbl><w:tblPr><w:tblStyle w:val="TableGrid"/>'
        f'<w:tblW w:w="{sum(widths)}" w:type="dxa"/><w:jc w:val="center"/>'
        f'<w:tblLayout w:type="fixed"/></w:tblPr><w:tblGrid>{grid}</w:tblGrid>'
        f"{line([*map(Cell, header)], -1)}{''.join(body)}</w:tbl>"
    )


def _cell(cell: Cell, width: int, is_header: bool, keep_with_next: bool) -> str:
    chosen = cell.mark == "chosen"
    side = "center" if is_header else "right" if cell.numeric else "left"
    properties = f'{"<w:keepNext/>" * keep_with_next}<w:jc w:val="{side}"/>'
    text = paragraph("IsiTabel", run(cell.text, bold=is_header or chosen), properties)
    look = f'<w:tcW w:w="{width}" w:type="dxa"/>{SHADE * chosen}<w:vAlign w:val="center"/>'
    return f"<w:tc><w:tcPr>{look}</w:tcPr>{text}</w:tc>"
