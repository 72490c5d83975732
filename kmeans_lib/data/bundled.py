"""The bundled data sets, by name."""

from collections.abc import Callable

import pandas as pd

from kmeans_lib.core.errors import one_of


def _contoh_1() -> pd.DataFrame:
    values = [2, 3, 4, 10, 11, 12, 20, 25, 35]
    return pd.DataFrame({"Nilai": values}, index=[f"x{i + 1}" for i in range(len(values))])


def _nilai_mahasiswa() -> pd.DataFrame:
    names = pd.Index(["Udin", "Nana", "Jaja", "Jaka", "Ujang", "Jarna", "Asep"], name="Nama")
    marks = {"KCB": [70, 60, 70, 50, 80, 90, 70], "MP": [80, 50, 60, 70, 50, 70, 80]}
    data = pd.DataFrame(marks, index=names)
    data.attrs["descriptions"] = {course: f"Nilai {course} (skala 0–100)" for course in marks}
    return data


DATA_SETS: dict[str, Callable[[], pd.DataFrame]] = {
    "contoh_1": _contoh_1,
    "nilai_mahasiswa": _nilai_mahasiswa,
}


def load(name: str) -> pd.DataFrame:
    """Muat data bawaan sebagai DataFrame baru; nama barisnya ada di indeks.

    "contoh_1": sembilan bilangan, x1 sampai x9, pada Contoh 1 (data rekaan).
    "nilai_mahasiswa": nilai Kecerdasan Buatan (KCB) dan Metodologi Penelitian (MP) tujuh
        mahasiswa pada Contoh 2 (data rekaan).

    >>> load("nilai_mahasiswa").loc["Udin"].tolist()
    [70, 80]
    """
    return DATA_SETS[one_of("name", name, DATA_SETS)]()
