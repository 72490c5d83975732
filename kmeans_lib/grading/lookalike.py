"""Wrong answers that are right for another student of the class."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from itertools import pairwise

from kmeans_lib.core.notation import listed
from kmeans_lib.grading.classroom import Classroom
from kmeans_lib.grading.marks import Answer
from kmeans_lib.grading.roster import Student
from kmeans_lib.questions.kinds.function import Function
from kmeans_lib.questions.runner.calling import Outcome
from kmeans_lib.questions.verdict import Unreadable

NUMBER = re.compile(r"(?<![\w.,])\d{1,9}(?:[.,]\d{1,20})?")
FITS, FAR_BETTER = 0.8, 0.3  # a score on the other's data, and its lead over that on one's own
FEWEST_NUMBERS = 6  # fewer agree by chance in a large class
CANDIDATES = 3


class Lookalikes:
    def __init__(self, room: Classroom) -> None:
        self._room = room

    def remark(self, student: Student, answers: Sequence[Answer]) -> str:
        """For the lecturer, or nothing."""
        wrong = [a for a in answers if a.response is not None and a.verdict.score not in (None, 1)]
        code = [answer for answer in wrong if isinstance(answer.item.task, Function)]
        typed = [a for a in wrong if a not in code and (a.verdict.score or 0) <= 1 - FAR_BETTER]
        return self._by_numbers(student, typed) or self._by_results(code)

    def _by_numbers(self, student: Student, answers: list[Answer]) -> str:
        """Only the few whose keys share most numbers with these answers are tried."""
        votes = Counter(
            other
            for answer in answers
            for pair in _pairs(str(answer.response))
            for other in self._index.get((answer.item.name, pair), ())
            if other != student
        )
        for other, _ in sorted(votes.items(), key=lambda v: (-v[1], v[0].key))[:CANDIDATES]:
            theirs = {each["name"]: each for each in self._room.stored(other)}
            fitting = []
            for answer in answers:
                with suppress(Unreadable):
                    task = self._room.item(theirs[answer.item.name]).task
                    needed = max(FITS, (answer.verdict.score or 0) + FAR_BETTER)
                    fitting += [answer] * ((task.mark(answer.response).score or 0) >= needed)
            if sum(len(NUMBER.findall(str(each.response))) for each in fitting) >= FEWEST_NUMBERS:
                return f"Jawaban {_names(fitting)} cocok dengan data {other}."
        return ""

    def _by_results(self, answers: list[Answer]) -> str:
        """One known confusion, such as Euclidean for Manhattan, is an honest mistake."""
        fitting = [answer for answer in answers if self._solves_another(answer)]
        if len(fitting) > 1 or any(not answer.verdict.mistakes for answer in fitting):
            return f"Fungsi {_names(fitting)} menjawab versi soal milik mahasiswa lain."
        return ""

    def _solves_another(self, answer: Answer) -> bool:
        """Judged on the test inputs that the two versions have in common."""
        own = answer.item.task
        assert isinstance(own, Function) and isinstance(answer.response, list)
        results: dict[str, Outcome] = dict(zip(own.labels, answer.response, strict=False))
        for other in self._room.variants(answer.item.name):
            assert isinstance(other, Function)
            common = [i for i, label in enumerate(other.labels) if label in results]
            if other is not own and 2 * len(common) > len(other.labels):
                pairs = ((results[other.labels[i]], other.expected[i]) for i in common)
                if all(
                    not got.changed and other.is_same(got.result, right) for got, right in pairs
                ):
                    return True
        return False

    @cached_property
    def _index(self) -> dict[tuple[str, tuple[int, int]], list[Student]]:
        index = defaultdict(list)
        for student in self._room.roster.values():
            for stored in self._room.stored(student):
                for pair in _pairs(stored["answer"]):
                    index[stored["name"], pair].append(student)
        return index


def _pairs(text: str) -> set[tuple[int, int]]:
    """Each two numbers that follow one another, in tenths."""
    tenths = (int(10 * float(number.replace(",", ".")) + 1e-6) for number in NUMBER.findall(text))
    return set(pairwise(tenths))


def _names(answers: list[Answer]) -> str:
    return listed([answer.item.name for answer in answers])
