"""Missing values. What a gap means is the user's knowledge, so the user chooses."""

import pandas as pd

from kmeans_lib.core.errors import InputError, one_of
from kmeans_lib.data.frames import add_notes, few

CHOICES = (
    'Pilih missing="drop" untuk membuang barisnya, missing="zero" bila kosong berarti nol, atau '
    'missing="mean" untuk mengisinya dengan rata-rata kolom.'
)


def settle_missing(table: pd.DataFrame, missing: str | None) -> pd.DataFrame:
    """A copy without gaps. With gaps and no choice, an error that names their rows."""
    how = None if missing is None else one_of("missing", missing, ("drop", "zero", "mean"))
    gaps = table.isna().any(axis=1).to_numpy()
    if not gaps.any():
        return table.copy()
    if isinstance(table.index, pd.RangeIndex):  # rows keep their numbers when others are dropped
        table = table.set_axis([f"Data {row + 1}" for row in range(len(table))])
    rows = few(table.index[gaps])
    if how is None:
        columns = few(table.columns[table.isna().any()])
        raise InputError(
            f"Ada {gaps.sum()} baris yang kosong di kolom {columns}, yaitu {rows}. {CHOICES}"
        )
    if how == "drop":
        if gaps.all():
            emptiest = table.isna().sum().idxmax()
            raise InputError(
                f'Tidak ada baris yang lengkap. Tinggalkan kolom "{emptiest}" dengan columns, '
                'atau pilih missing="zero" atau missing="mean".'
            )
        return add_notes(table[~gaps].copy(), f"Dibuang {gaps.sum()} baris tak lengkap: {rows}.")
    filler, words = (
        (0, "0") if how == "zero" else (table.mean(numeric_only=True), "rata-rata kolom")
    )
    filled = table.apply(lambda c: c.astype(float) if c.dtype.kind in "iu" else c).fillna(filler)
    filled.attrs = dict(table.attrs)
    return add_notes(filled, f"Nilai kosong diisi dengan {words} pada {gaps.sum()} baris: {rows}.")
