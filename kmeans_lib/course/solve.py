"""`kmeans solve`: from a file to a printed result or a report."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from kmeans_lib.core.errors import InputError
from kmeans_lib.data.cells import read_cell
from kmeans_lib.data.reader import read_table
from kmeans_lib.report.analysis import analyze
from kmeans_lib.report.bars import progress_bars
from kmeans_lib.report.files import checked_output

READER_OPTIONS = ("sheet", "columns", "decimal", "keep_totals")


def solve(file: Path, outputs: Sequence[Path], options: dict[str, Any]) -> None:
    """`options` are those that the user typed, under their Python names."""
    for output in map(checked_output, outputs):
        if output.exists() and file.exists() and output.samefile(file):
            raise InputError(f'Laporan akan menimpa data Anda, "{file}". Pakai nama lain untuk -o.')
    reading = {name: options.pop(name) for name in READER_OPTIONS if name in options}
    with progress_bars():
        table = read_table(file, quiet=True, **reading)
    if "init" in options:
        options["init"] = _start(options["init"], len(table.columns))
    if "init_rows" in options:
        names = set(map(str, table.index)) if table.index.dtype.kind != "i" else set()
        options["init_rows"] = [_row(text, names, len(table)) for text in options["init_rows"]]
    if "init_labels" in options:
        options["init_labels"] = _allocation(options["init_labels"])
    options |= {name: typed_number(options[name]) for name in ("p", "tol") if name in options}
    analysis = analyze(table, **options)
    print(analysis.summary())
    for output in outputs:
        print(f"\nLaporan disimpan di {analysis.save(output)}")


def typed_number(text: str) -> float:
    """A number from the command line, with either decimal mark and no thousands mark."""
    if text.lower() in ("inf", "∞"):
        return float("inf")
    cell = read_cell(text)
    values = {cell.comma, cell.dot} - {None}
    if len(values) > 1:
        raise InputError(
            f'"{text}" dapat berarti ribuan atau desimal. Tulis tanpa tanda ribuan, atau '
            f'tambahkan satu nol di belakang bila itu desimal: "{text}0".'
        )
    if not values:
        raise InputError(f'"{text}" bukan angka. Tulis misalnya 57,5 atau 57.5.')
    return float(values.pop() or 0)


def _start(words: list[str], width: int) -> object:
    """A method's name, or one word per centroid with ; between its coordinates."""
    if len(words) == 1 and words[0][:1].isalpha():
        return words[0]
    start = [word.strip("()[] ").split(";") for word in words]
    for word, coordinates in zip(words, start, strict=True):
        if len(coordinates) != width:
            raise InputError(
                f'Centroid awal "{word}" berisi {len(coordinates)} angka, padahal ada {width} '
                'atribut. Pisahkan angkanya dengan titik koma, seperti --init "60;50" "80;70".'
            )
    return [[typed_number(text.strip()) for text in coordinates] for coordinates in start]


def _row(text: str, names: set[str], count: int) -> str | int:
    """A row's name, or its number counted from 1."""
    if text in names or not text.isdecimal():
        return text
    if not 1 <= int(text) <= count:
        raise InputError(f"Baris {text} tidak ada. Pilih nomor dari 1 sampai {count}.")
    return int(text) - 1


def _allocation(numbers: list[int]) -> list[int]:
    if set(numbers) != set(range(1, len(set(numbers)) + 1)):
        raise InputError(
            "Nomor klaster pada --init-labels harus 1 sampai K, tanpa ada yang terlewat."
        )
    return [number - 1 for number in numbers]
