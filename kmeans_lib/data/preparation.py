"""From whatever table a user holds to the attributes, and the starting rows, of an analysis."""

import os

import numpy as np
import pandas as pd

from kmeans_lib.core.dataset import Dataset
from kmeans_lib.core.errors import InputError, one_or_many, quote
from kmeans_lib.data.cells import Kind, read_cell
from kmeans_lib.data.frames import add_notes, as_frame, few, notes_of, pick_columns
from kmeans_lib.data.reader import read_table
from kmeans_lib.data.roles import role

SAMPLED_CELLS = 1000


def attributes_of(table: object, columns: object = None) -> pd.DataFrame:
    """The columns to cluster. In a DataFrame that is not from `read_table`, names and codes
    still have to be found and moved into the index."""
    if isinstance(table, str | os.PathLike):
        return read_table(table, columns=columns, quiet=True)  # type: ignore[arg-type]
    frame = as_frame(table)
    if frame.columns.has_duplicates:
        twice = few(frame.columns[frame.columns.duplicated()])
        raise InputError(f"Nama kolom {twice} dipakai lebih dari sekali. Bedakan namanya.")
    labels = [] if notes_of(frame) else [name for name in frame if _identifies(frame, name)]
    if labels and len(labels) < frame.shape[1]:
        has_names = not isinstance(frame.index, pd.RangeIndex)
        frame = frame.set_index(labels, append=has_names)
        add_notes(frame, f"Kolom yang tidak ikut dihitung: {few(labels)}.")
    return frame if columns is None else frame[pick_columns(columns, [*frame], labels)]


def _identifies(frame: pd.DataFrame, name: str) -> bool:
    values = frame[name].dropna().head(SAMPLED_CELLS).tolist()
    cells = [
        read_cell(value if isinstance(value, str | int | float) else str(value)) for value in values
    ]
    if 2 * sum(cell.kind >= Kind.DATE for cell in cells) > len(cells):
        return True
    return role(name, cells, is_first=False, before_names=False) != "attribute"


def rows_as_start(rows: object, whole: pd.DataFrame, kept: pd.DataFrame) -> list[int]:
    """Positions in `kept` of rows that the user named or counted in `whole`, before any drop."""
    index = None if isinstance(whole.index, pd.RangeIndex) else whole.index
    names = Dataset(np.zeros((len(whole), 1)), index)
    stays = whole.notna().all(axis=1).to_numpy() | (len(kept) == len(whole))
    positions = []
    for row in one_or_many(rows):
        if not stays[position := names.find(row)]:
            raise InputError(
                f"Baris awal {quote(names.name(position))} ikut terbuang karena nilainya tidak "
                "lengkap. Pilih baris lain."
            )
        positions.append(int(stays[:position].sum()))
    return positions
