"""What the files of this run change about those of the runs before it."""

from dataclasses import replace

from kmeans_lib.grading.identity import Claim, Directory
from kmeans_lib.grading.roster import Student
from kmeans_lib.grading.submission import Submission


class Arrivals:
    """A file from an earlier run stays, unless the same student or name has a new one.

    So one late file can be graded by itself, and repeating an older command undoes nothing.
    """

    def __init__(self, earlier: list[Submission], now: list[Submission], names: Directory) -> None:
        self._before = [names.claim(each) for each in earlier if not each.is_replaced]
        self._contents = {claim.submission.content for claim in self._before}
        self._outdated = {each.content for each in earlier} - self._contents
        known = {each.id: each for each in earlier}
        labels = {claim.submission.label for claim in self._before}
        # An old file matters again only under a name that is in use: it may have been sent anew.
        self._new = [
            names.claim(each)
            for each in now
            if each.id not in known or (known[each.id].is_replaced and each.label in labels)
        ]
        self._ousted = self._giving_way()
        changed = [
            *(replace(claim.submission, is_replaced=True) for claim in self._ousted),
            *(claim.submission for claim in self._new),
        ]
        self.all = [*{**known, **{each.id: each for each in changed}}.values()]
        self.current = [each for each in self.all if not each.is_replaced]

    def _giving_way(self) -> list[Claim]:
        """A sound file does not give way to an old version, which waits as a duplicate."""
        newer = [claim for claim in self._new if claim.submission.content not in self._outdated]
        for_sound, for_doubted = _marks_of(newer), _marks_of(self._new)
        return [
            claim
            for claim in self._before
            if not (for_doubted if claim.doubt else for_sound).isdisjoint(
                [claim.owner, *_by_name(claim)]
            )
        ]

    def newly_answered(self) -> list[tuple[Student, Submission]]:
        """Readable files with new content that take the place of a student's file, or of none."""
        stayed = {claim.owner for claim in self._before if not claim.doubt}
        stayed -= {claim.owner for claim in self._ousted}
        return [
            (claim.owner, claim.submission)
            for claim in self._new
            if claim.owner and claim.owner not in stayed
            if not claim.submission.problem and claim.submission.content not in self._contents
        ]

    def remarks(self) -> list[str]:
        contents = {each.content for each in self.current}
        return [
            f"  Diganti dengan berkas baru: {claim.submission.label}"
            for claim in self._ousted
            if claim.submission.content not in contents
        ]


def _marks_of(claims: list[Claim]) -> set[object]:
    """Only a file that is surely a student's own replaces theirs under another name."""
    return {
        *(claim.owner for claim in claims if not claim.doubt),
        *(mark for claim in claims for mark in [*_by_name(claim), (claim.submission.label, None)]),
    }


def _by_name(claim: Claim) -> list[object]:
    """Students often leave the file's name as it was, so a name alone does not make it the same."""
    return [(claim.submission.label, mark) for mark in (claim.owner, claim.submission.nim)]
