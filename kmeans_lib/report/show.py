"""Any table of numbers, written the Indonesian way."""

from kmeans_lib.core.dataset import Dataset
from kmeans_lib.core.errors import known_arguments, whole_number
from kmeans_lib.core.inputs import as_dataset
from kmeans_lib.core.notation import Notation
from kmeans_lib.core.rounding import MOST_DECIMALS
from kmeans_lib.report.document import Cell, Lazy, Row, Table
from kmeans_lib.report.report import SCREEN_ROWS, Report


@known_arguments
def show(
    data: object,
    caption: str = "",
    *,
    decimals: int | None = None,
    max_rows: int | None = SCREEN_ROWS,
) -> Report:
    """Tampilkan tabel angka dengan koma desimal dan pembulatan seperti di kertas.

    `data` berupa DataFrame, array, atau list. Dengan `decimals`, semua angka ditulis dengan
    sekian desimal.

    >>> print(show([4.125, 2.675], "Contoh", decimals=2))
    Contoh
    Data    Nilai
    Data 1   4,13
    Data 2   2,68
    """
    dataset = as_dataset(data)
    write = notation_for(dataset, decimals)
    table = points_table(str(caption), dataset, write, fixed=decimals is not None)
    return Report(f"Tabel {len(dataset)} baris", [table], max_rows)


def notation_for(data: Dataset, decimals: object) -> Notation:
    if decimals is None:
        return Notation.for_data(data)
    return Notation(whole_number("decimals", decimals, 0, MOST_DECIMALS), data.slack)


def points_table(caption: str, data: Dataset, write: Notation, fixed: bool = False) -> Table:
    number = write.fixed if fixed else write.coordinate

    def row(index: int) -> Row:
        return [Cell(data.name(index)), *(Cell(number(x).text, True) for x in data.points[index])]

    return Table(caption, [data.heading, *data.features], Lazy(len(data), row))
