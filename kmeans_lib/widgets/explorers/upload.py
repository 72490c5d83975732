"""What clusters are in my own table?"""

import os
from functools import lru_cache
from pathlib import Path, PurePath

import pandas as pd

from kmeans_lib.core.errors import InputError, known_arguments
from kmeans_lib.data.bundled import DATA_SETS, load
from kmeans_lib.data.grid import sheet_names
from kmeans_lib.data.reader import attribute_names, read_table
from kmeans_lib.data.source import read_bytes
from kmeans_lib.plots.clusters import Clusters, footnotes
from kmeans_lib.plots.marks import Panel
from kmeans_lib.plots.stage import stage_for
from kmeans_lib.report.analysis import Analysis, analyze
from kmeans_lib.report.choice import recommendation
from kmeans_lib.report.closing import quality_line
from kmeans_lib.report.document import Block, Bullets, Paragraph
from kmeans_lib.report.profiles import centroids_in_units, members_table, naming
from kmeans_lib.widgets import controls as make
from kmeans_lib.widgets.explorer import Explorer, Frame
from kmeans_lib.widgets.transfer import Downloads, FileChooser, Upload

MISSING = {
    "Belum dipilih": None,
    "Buang barisnya": "drop",
    "Isi dengan nol": "zero",
    "Isi dengan rata-rata": "mean",
}
DECIMALS = {"Otomatis": None, "Koma": ",", "Titik": "."}
SCALES = {
    "Otomatis": "auto",
    "Normalisasi min-max": "minmax",
    "Standardisasi z-score": "zscore",
    "Tanpa penskalaan": "none",
}
FORMATS = {"Laporan Word": ".docx", "Hitungan Excel": ".xlsx", "Laporan HTML": ".html"}
EXAMPLE, FIRST_K = "negara", 3
# The library's messages name Python arguments. Here the reader has menus instead.
IN_MENU_WORDS = {
    "Pilih missing=": "Pada pilihan Nilai kosong, pilih missing=",
    "Tambahkan decimal=": "Pada pilihan Tanda desimal, pilih decimal=",
    "tambahkan decimal=": "pilih decimal=",
    "Periksa decimal": "Periksa Tanda desimal",
    "pilih kolom lain saja dengan columns": "hapus centang kolom itu",
    " dengan columns": " dengan menghapus centangnya",
    "dipilih dengan sheet": "dipilih pada pilihan Lembar",
    **{f'missing="{word}"': f'"{label}"' for label, word in MISSING.items()},
    **{f'decimal="{mark}"': f'"{label}"' for label, mark in DECIMALS.items()},
}


@known_arguments
def upload(file: str | os.PathLike[str] | None = None) -> Explorer:
    """Peraga: unggah tabel Anda, pilih atribut, skala, dan K, lalu unduh laporannya.

    file: berkas yang langsung dibuka. Bila kosong, peraga dimulai dengan data negara.
    """
    if file is None:
        return _Workbench(
            (f"{EXAMPLE}.csv", load(EXAMPLE).to_csv().encode()), DATA_SETS[EXAMPLE].credit
        ).explorer
    content = read_bytes(file, 'km.widgets.upload("data.xlsx")')
    return _Workbench(
        (Path(file).name if isinstance(file, str | os.PathLike) else "data", content)
    ).explorer


def _in_menu_words(message: str) -> str:
    for python, menu in IN_MENU_WORDS.items():
        message = message.replace(python, menu)
    return message


class _Workbench:
    def __init__(self, first: Upload, credit: str = "") -> None:
        self.file = FileChooser(first, ".csv,.tsv,.txt,.xlsx,.xls,.ods")
        self.credits = {first: credit}
        self.sheet, self.order = make.menu("Lembar", {}), make.menu("Namai menurut", {})
        self.decimal, self.missing = (
            make.menu("Tanda desimal", DECIMALS),
            make.menu("Nilai kosong", MISSING),
        )
        self.scale, self.columns = make.menu("Skala", SCALES), make.Checklist("Atribut")
        self.k = make.menu("K", {"Otomatis": None} | {str(k): k for k in range(2, 11)}, FIRST_K)
        self.downloads = Downloads(FORMATS, self.report)
        self.analysis: Analysis | None = None
        self.opened: Upload | None = None
        self.names, self.table = (
            lru_cache(maxsize=2)(attribute_names),
            lru_cache(maxsize=2)(read_table),
        )
        menus = [self.sheet, self.decimal, self.missing, self.scale, self.k, self.order]
        self.explorer = Explorer([self.file, *menus, self.columns, self.downloads], self.frame)

    def frame(self) -> Frame:
        self.analysis = None
        self.downloads.withdraw()
        try:
            return self._analysed()
        except InputError as error:
            raise InputError(_in_menu_words(str(error))) from None

    def _analysed(self) -> Frame:
        if self.opened != self.file.value:
            self._open()
        table = self._read()
        choices = {
            "k": self.k,
            "missing": self.missing,
            "scale": self.scale,
            "order_by": self.order,
        }
        self.analysis = analysis = analyze(
            table, **{name: menu.value for name, menu in choices.items()}
        )
        this = analysis.calculation
        data, centroids = this.original, this.in_original_units(this.run.centroids)
        panel = Panel(stage_for(data), [Clusters(data, analysis.labels, centroids)])
        beside: list[Block] = [
            centroids_in_units(this),
            naming(this),
            quality_line(this.run),
            Bullets([*map(_in_menu_words, analysis.notes)]),
        ]
        if analysis.choice is not None:
            beside.append(Paragraph(recommendation(analysis.choice)))
        title = f"{len(data)} data dalam {analysis.k} klaster"
        return Frame(title, [panel], beside, [members_table(this)], footnotes(data, borders=False))

    def _open(self) -> None:
        """What was chosen for one file says nothing about the next."""
        self.decimal.index = self.missing.index = self.scale.index = 0
        self.k.value = FIRST_K
        self.columns.offer([])
        make.offer(self.sheet, {"Otomatis": None})
        make.offer(
            self.sheet,
            {"Otomatis": None} | {name: name for name in sheet_names(self.file.value[1])},
        )
        self.opened = self.file.value

    def _read(self) -> pd.DataFrame:
        content, sheet, decimal = self.file.value[1], self.sheet.value, self.decimal.value
        self.columns.offer(self.names(content, sheet, decimal))
        if not (columns := self.columns.ticked):
            raise InputError("Centang paling sedikit satu atribut.")
        make.offer(self.order, {name: name for name in columns})
        wanted = columns if self.columns.value else None  # None also reports empty columns
        table = self.table(content, sheet=sheet, columns=wanted, decimal=decimal, quiet=True)
        table.attrs["credit"] = self.credits.get(self.file.value, "")
        return table

    def report(self, suffix: str) -> Upload | None:
        if self.analysis is None:
            return None
        name = f"laporan_{PurePath(self.file.value[0]).stem}{suffix}"
        with self.explorer.guarded():
            return name, self.analysis.render(suffix)
        return None
