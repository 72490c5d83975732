"""The files of a results folder that the lecturer opens or uploads."""

import re
import time
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from kmeans_lib.core.errors import InputError
from kmeans_lib.core.progress import tracked
from kmeans_lib.grading.classroom import Classroom
from kmeans_lib.grading.feedback import feedback_page, written
from kmeans_lib.grading.identity import Claim, Directory
from kmeans_lib.grading.lecturer import COMMENT, GRADES
from kmeans_lib.grading.moodle import PREFIX, Worksheet, feedback_zip
from kmeans_lib.grading.roster import Student
from kmeans_lib.grading.standing import Standing
from kmeans_lib.grading.storage import as_csv
from kmeans_lib.grading.tables import Row
from kmeans_lib.grading.workbook import to_workbook
from kmeans_lib.report.files import write_whole

Folders = Mapping[Student, re.Match[str]]  # matches of PREFIX


def moodle_folders(standings: Sequence[Standing], everything: Iterable[Claim]) -> Folders:
    """A correction that came by e-mail has no folder, and keeps that of the file it replaced."""
    sure = [claim for claim in everything if not claim.doubt]
    own = [claim for each in standings for claim in each.claims if claim.owner == each.student]
    found = ((claim.owner, PREFIX.search(claim.submission.label)) for claim in [*sure, *own])
    return {student: folder for student, folder in found if student and folder}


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
            write_whole(self.backups / f"nilai-{time.strftime('%Y%m%d-%H%M%S')}.xlsx", self.found)
        content = to_workbook(sheets, [each.overridden for each in standings])
        write_whole(self.workbook, content)
        write_whole(self._as_written, content)
        write_whole(self.table, as_csv(sheets[GRADES]))

    def write_pages(self, room: Classroom, standings: Sequence[Standing], folders: Folders) -> None:
        for each in tracked(standings, "Menulis umpan balik"):
            write_whole(self._page(each), feedback_page(room, each))
        final = [
            (folders[each.student][0], self._page(each))
            for each in standings
            if each.student in folders and each.result and each.total is not None
        ]
        if final or self.zip.exists():
            write_whole(self.zip, feedback_zip(final))

    def write_worksheet(
        self,
        worksheet: Worksheet,
        standings: Sequence[Standing],
        names: Directory,
        folders: Folders,
    ) -> list[str]:
        """Returns the participants whom no student of the roster matches."""
        by_student = {each.student: each for each in standings}
        by_folder = {folder["id"]: by_student[student] for student, folder in folders.items()}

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
                f"{'; '.join(marks) or 'ditetapkan oleh dosen'}. {each.comments[COMMENT]}".strip(),
            )

        content, strangers = worksheet.filled(lookup)
        write_whole(self.worksheet, content)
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
