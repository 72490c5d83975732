"""Where each student stands: marks, the lecturer's overrides, and what is still pending."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from kmeans_lib.core.rounding import round_half_away
from kmeans_lib.grading.archive import Mark, Result
from kmeans_lib.grading.identity import Claim
from kmeans_lib.grading.lecturer import COMMENT, GIVEN, LETTER, TOTAL, Lecturers
from kmeans_lib.grading.letters import letter_of
from kmeans_lib.grading.roster import Student
from kmeans_lib.grading.storage import digest

GRADED, BY_LECTURER, MISSING = "dinilai", "dinilai dosen", "tidak mengumpulkan"


@dataclass(frozen=True)
class Standing:
    """None stands for a mark that is pending."""

    student: Student
    status: str
    claims: list[Claim]  # the file that counts, or else those in doubt
    result: Result | None = None
    points: Mapping[str, float | None] = field(default_factory=dict)
    total: float | None = None
    letter: str = ""
    comments: Mapping[str, str] = field(default_factory=dict)  # by question, and under COMMENT
    overridden: frozenset[str] = frozenset()


def answer_id(student: Student, name: str, mark: Mark) -> str:
    """A lecturer's mark belongs to one text. If the student sends another, it waits anew."""
    return f"J{digest([student.key, name, mark.text])[:10]}"


def out_of_100(points: Mapping[str, float | None], tops: Mapping[str, float]) -> float:
    """Of the marks as they are shown, so that the row adds up."""
    earned = sum(each or 0 for each in points.values())
    return float(round_half_away(100 * earned / sum(tops.values()), 2))


def automatic(result: Result, tops: Mapping[str, float]) -> dict[str, float | None]:
    return {
        name: None if mark.waiting else float(round_half_away((mark.score or 0) * tops[name], 2))
        for name, mark in result.marks.items()
    }


def standing_of(
    student: Student,
    claims: list[Claim],
    result: Result | None,
    lecturers: Lecturers,
    tops: Mapping[str, float],
) -> Standing:
    """`result` is that of the file that counts, if one does."""
    own = lecturers.overrides.get(student.key, {})
    points = automatic(result, tops) if result else dict.fromkeys(tops)
    comments = {COMMENT: own.get(COMMENT, "")}
    marks = result.marks if result else {}
    for name, mark in marks.items():
        if mark.waiting and (row := lecturers.answers.get(answer_id(student, name, mark))):
            points[name], comments[name] = row[GIVEN], row[COMMENT]
    points |= {name: own[name] for name in tops if name in own}
    total = own.get(TOTAL, None if None in points.values() else out_of_100(points, tops))
    if total is None:
        waits = [mark.waiting for name, mark in marks.items() if points[name] is None]
        reasons = waits or [claim.doubt for claim in claims]
        status = "; ".join(dict.fromkeys(filter(None, reasons))) or MISSING
    else:
        status = GRADED if result and TOTAL not in own else BY_LECTURER
    letter = own.get(LETTER, "" if total is None else letter_of(total, lecturers.scale))
    return Standing(
        student, status, claims, result, points, total, letter, comments, frozenset(own)
    )
