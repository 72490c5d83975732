"""Which file counts for which student, given what the lecturer has decided."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace

from kmeans_lib.grading.archive import Result
from kmeans_lib.grading.identity import Claim, Directory, Doubt
from kmeans_lib.grading.lecturer import IGNORE
from kmeans_lib.grading.roster import Student
from kmeans_lib.grading.submission import Submission
from kmeans_lib.questions.assigned.nim import nim_key


def merged(earlier: list[Submission], now: list[Submission], names: Directory) -> list[Submission]:
    """A file from an earlier run stays, unless the same student or name has a new one.

    So one late file can be graded by itself. Only a file that is surely a student's own replaces
    theirs under another name.
    """
    claims = [*map(names.claim, now)]
    owners = {claim.owner for claim in claims if not claim.doubt}
    # Students often leave the file's name as it was, so a name alone does not make it the same.
    same = {
        (c.submission.label, mark) for c in claims for mark in (c.owner, None, c.submission.nim)
    }

    def stays(old: Submission) -> bool:
        owner = names.claim(old).owner
        return owner not in owners and same.isdisjoint({(old.label, owner), (old.label, old.nim)})

    return [*{each.id: each for each in [*now, *filter(stays, earlier)]}.values()]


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
        self._in_their_name: dict[str, list[Claim]] = defaultdict(list)
        for claim in (each for own in self.open.values() for each in own):
            self._in_their_name[nim_key(claim.submission.nim)].append(claim)

    def claims_of(self, student: Student) -> list[Claim]:
        """The file that counts, or else those that wait and are, or say that they are, theirs."""
        if student in self.credited:
            return [self.credited[student]]
        return self.open[student] or self._in_their_name[student.key]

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
