"""The files of a results folder that the lecturer opens or uploads."""

import time
from collections.abc import Mapping, Sequence
from pathlib import Path

from kmeans_lib.core.errors import InputError
from kmeans_lib.core.progress import tracked
from kmeans_lib.grading.classroom import Classroom
from kmeans_lib.grading.feedback import feedback_page, written
from kmeans_lib.grading.identity import Directory
from kmeans_lib.grading.lecturer import COMMENT, GRADES
from kmeans_lib.grading.moodle import PREFIX, Worksheet, feedback_zip
from kmeans_lib.grading.standing import Standing
from kmeans_lib.grading.storage import as_csv
from kmeans_lib.grading.tables import Row
from kmeans_lib.grading.workbook import to_workbook
from kmeans_lib.report.files import store


class Results:
    def __init__(self, folder: Path) -> None:
        self.workbook, self.table = folder / "nilai.xlsx", folder / "nilai.csv"
        self.pages, self.backups = folder / "umpan_balik", folder / "cadangan"
        self.worksheet, self.zip = folder / "moodle_nilai.csv", folder / "moodle_umpan_balik.zip"
        self._as_written = folder / "arsip" / "nilai.xlsx"
        self.paths = [*vars(self).values(), folder / "arsip"]
        self.found = self._read_workbook()

    def write_book(
        self, sheets: Mapping[str, Sequence[Row]], standings: Sequence[Standing]
    ) -> None:
        if self._read_workbook() != self.found:
            raise InputError(f'"{self.workbook}" disimpan selagi penilaian berjalan. Ulangi.')
        if self.found and not (
            self._as_written.exists() and self._as_written.read_bytes() == self.found
        ):
            store(self.backups / f"nilai-{time.strftime('%Y%m%d-%H%M%S')}.xlsx", self.found)
        content = to_workbook(sheets, [each.overridden for each in standings])
        store(self.workbook, content)
        store(self._as_written, content)
        store(self.table, as_csv(sheets[GRADES]))

    def write_pages(self, room: Classroom, standings: Sequence[Standing]) -> None:
        for each in tracked(standings, "Menulis umpan balik"):
            store(self._page(each), feedback_page(room, each))
        prefixes = ((PREFIX.search(c.submission.label), s) for s in standings for c in s.claims[:1])
        final = [
            (found[0], self._page(s))
            for found, s in prefixes
            if found and s.result and s.total is not None
        ]
        if final or self.zip.exists():
            store(self.zip, feedback_zip(final))

    def write_worksheet(
        self, worksheet: Worksheet, standings: Sequence[Standing], names: Directory
    ) -> list[str]:
        """Returns the participants whom no student of the roster matches."""
        by_student = {each.student: each for each in standings}
        by_folder = {
            folder["id"]: each
            for each in standings
            for claim in each.claims
            if claim.owner == each.student and (folder := PREFIX.search(claim.submission.label))
        }

        def lookup(participant: str, name: str, number: str) -> tuple[float | None, str] | None:
            named = [by_student[s] for s in names.numbered_in(number) or names.named_in(name)]
            if (each := named[0] if len(named) == 1 else by_folder.get(participant)) is None:
                return None
            marks = [
                f"{name} {written(points)}"
                for name, points in each.points.items()
                if points is not None
            ]
            return (
                each.total,
                f"{'; '.join(marks) or 'dari dosen'}. {each.comments[COMMENT]}".strip(),
            )

        content, strangers = worksheet.filled(lookup)
        store(self.worksheet, content)
        return strangers

    def _page(self, standing: Standing) -> Path:
        return self.pages / f"{standing.student.file_name}.html"

    def _read_workbook(self) -> bytes:
        try:
            return self.workbook.read_bytes() if self.workbook.exists() else b""
        except OSError:
            raise InputError(
                f'"{self.workbook}" tidak dapat dibaca. Tutup dulu di Excel.'
            ) from None
