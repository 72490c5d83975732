"""Which file counts for which student, given what the lecturer has decided."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace

from kmeans_lib.grading.archive import Result
from kmeans_lib.grading.identity import Claim, Directory, Doubt
from kmeans_lib.grading.lecturer import IGNORE
from kmeans_lib.grading.roster import Student
from kmeans_lib.grading.submission import Submission


def merged(earlier: list[Submission], now: list[Submission], names: Directory) -> list[Submission]:
    """A file from an earlier run stays, unless the same student or name has a new one.

    So one late file can be graded by itself. Only a file that is surely a student's own replaces
    theirs under another name.
    """
    labels, ids = {each.label for each in now}, {each.id for each in now}
    owners = {claim.owner for claim in map(names.claim, now) if not claim.doubt}
    typed = {(each.label, each.nim) for each in now}

    def is_replaced(old: Submission) -> bool:
        is_mended = old.label in labels and (old.problem or names.claim(old).doubt)
        is_same = old.id in ids or (old.label, old.nim) in typed
        return bool(is_same or is_mended or names.claim(old).owner in owners)

    return [
        *{each.id: each for each in [*now, *(e for e in earlier if not is_replaced(e))]}.values()
    ]


def decided(claim: Claim, decisions: Mapping[str, str], names: Directory) -> Claim:
    """With the owner that the lecturer has named, if they have."""
    word = decisions.get(claim.submission.id, "")
    return replace(claim, owner=names.roster.get(word, claim.owner))


def doubted(claim: Claim, result: Result | None) -> Claim:
    """With the doubts that only marking raises."""
    if result is None or claim.doubt:
        return claim
    if all(mark.score is None for mark in result.marks.values()):
        return replace(claim, doubt=Doubt.EMPTY, remark="Semua jawabannya masih kosong.")
    if result.lookalike:
        return replace(claim, doubt=Doubt.LOOKALIKE, remark=result.lookalike)
    return claim


class Review:
    """`credited` has the file that counts, and `open` those that wait, by their likely owner."""

    def __init__(self, claims: Iterable[Claim], decisions: Mapping[str, str]) -> None:
        self.credited: dict[Student, Claim] = {}
        self.open: dict[Student | None, list[Claim]] = defaultdict(list)
        self.listed: list[Claim] = []  # all that is not routine, decided or not
        by_owner: dict[Student | None, list[Claim]] = defaultdict(list)
        for claim in claims:
            if decisions.get(claim.submission.id) == IGNORE:
                self.listed.append(claim)
            else:
                by_owner[claim.owner].append(claim)
        for owner, own in by_owner.items():
            self._settle(owner, own, [claim for claim in own if claim.submission.id in decisions])

    def claims_of(self, student: Student) -> list[Claim]:
        return [self.credited[student]] if student in self.credited else self.open[student]

    def _settle(self, owner: Student | None, own: list[Claim], chosen: list[Claim]) -> None:
        real = [claim for claim in own if not claim.submission.is_extra or claim in chosen]
        if owner is None:
            self.listed += own
            self.open[None] = [c for c in own if c in real or c.submission.label.endswith(".ipynb")]
            return
        if len(real) > 1:
            remark = f"Ada {len(real)} berkas atas nama mahasiswa ini."
            real = [
                replace(c, doubt=c.doubt or Doubt.DUPLICATE, remark=f"{remark} {c.remark}".strip())
                for c in real
            ]
        own = real or own
        self.listed += [c for c in own if c.doubt or chosen]
        if len(chosen) == 1:
            self.credited[owner] = chosen[0]
        elif len(own) == 1 and not own[0].doubt:
            self.credited[owner] = own[0]
        else:
            self.open[owner] = own
