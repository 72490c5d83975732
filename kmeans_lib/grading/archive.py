"""What a results folder remembers between runs, under `arsip`.

daftar.json     the format, the class code, and every submission so far
dosen.json      the lecturer's marks and decisions, as last read from the workbook
berkas/*.json   the submissions' code
hasil/*.json    their marks, which are made again if they are missing
"""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from kmeans_lib.core.errors import InputError
from kmeans_lib.grading.storage import load_json, refuse_newer, store_json
from kmeans_lib.grading.submission import Cells, Submission

FORMAT = 1


@dataclass(frozen=True)
class Mark:
    """`score` runs from 0 to 1, and is None for a question that was not attempted."""

    score: float | None
    message: str
    mistakes: Sequence[str]
    waiting: str | None  # a value of Waiting
    text: str  # the answer, if the lecturer has to read it


@dataclass(frozen=True)
class Result:
    """A submission's marks on one student's questions. Its feedback stays on disk, in `path`."""

    path: Path
    marks: dict[str, Mark]
    lookalike: str

    @property
    def feedback(self) -> dict[str, str]:
        return load_json(self.path)["feedback"]


class Archive:
    def __init__(self, results: Path, code: str) -> None:
        self.folder, self._code = results / "arsip", code
        self._list, self.lecturers = self.folder / "daftar.json", self.folder / "dosen.json"
        self.submissions: list[Submission] = []
        if self._list.exists():
            stored = load_json(self._list)
            refuse_newer(stored["format"], FORMAT, results)
            if stored["code"] != code:
                raise InputError(
                    f'"{results}" berisi nilai tugas atau kelas lain. Pakai folder lain.'
                )
            self.submissions = [Submission(**each) for each in stored["submissions"]]

    def keep_list(self, submissions: list[Submission]) -> None:
        listed = [*map(asdict, submissions)]
        store_json(self._list, {"format": FORMAT, "code": self._code, "submissions": listed})

    def keep_cells(self, submission: Submission, cells: Cells) -> None:
        if cells and not (path := self._cells_path(submission)).exists():
            store_json(path, cells)

    def has_cells(self, submission: Submission) -> bool:
        return self._cells_path(submission).exists()

    def cells(self, submission: Submission) -> Cells:
        return load_json(self._cells_path(submission))

    def result(self, key: str) -> Result | None:
        try:
            stored = load_json(path := self._result_path(key))
        except InputError:
            return None
        marks = {name: Mark(**mark) for name, mark in stored["marks"].items()}
        return Result(path, marks, stored["lookalike"])

    def keep_result(
        self, key: str, marks: dict[str, Mark], lookalike: str, feedback: dict[str, str]
    ) -> Result:
        plain = {name: asdict(mark) for name, mark in marks.items()}
        path = self._result_path(key)
        store_json(path, {"marks": plain, "lookalike": lookalike, "feedback": feedback})
        return Result(path, marks, lookalike)

    def _cells_path(self, submission: Submission) -> Path:
        return self.folder / "berkas" / f"{submission.content}.json"

    def _result_path(self, key: str) -> Path:
        return self.folder / "hasil" / f"{key}.json"
