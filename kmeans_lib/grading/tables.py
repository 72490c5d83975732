"""The tables of the grade book, each a heading row and then its rows."""

import statistics
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from kmeans_lib.grading import lecturer as own
from kmeans_lib.grading.classroom import Classroom
from kmeans_lib.grading.identity import Claim
from kmeans_lib.grading.lecturer import Lecturers
from kmeans_lib.grading.letters import Scale
from kmeans_lib.grading.marks import Waiting
from kmeans_lib.grading.standing import Standing, answer_id
from kmeans_lib.questions.kinds.essay import Essay

Row = list[str | float | None]
MOST_MISTAKES = 30


def grades(standings: Sequence[Standing], nobodys: list[Claim], names: list[str]) -> Iterator[Row]:
    """A row for each student, and then one for each notebook that belongs to none."""

    def about(claims: list[Claim]) -> Row:
        remarks = dict.fromkeys(claim.remark for claim in claims if claim.remark)
        return ["; ".join(claim.submission.label for claim in claims), " ".join(remarks)]

    yield ["NIM", "Nama", own.TOTAL, own.LETTER, "Status", *names, own.COMMENT, "Berkas", "Catatan"]
    for each in standings:
        lead: Row = [each.student.nim, each.student.name, each.total, each.letter, each.status]
        yield [*lead, *map(each.points.get, names), each.comments[own.COMMENT], *about(each.claims)]
    for claim in nobodys:
        lead = [claim.submission.nim, "", None, "", str(claim.doubt)]
        yield [*lead, *[None] * len(names), "", *about([claim])]


def answers(room: Classroom, standings: Sequence[Standing], lecturers: Lecturers) -> Iterator[Row]:
    """What only the lecturer can mark. A mark for a text that was replaced stays at the end."""
    yield ["NIM", "Nama", "Soal", "Jawaban", own.GIVEN, "Bobot", own.COMMENT, "Pegangan", own.ID]
    left = dict(lecturers.answers)
    for place, (name, top) in enumerate(room.points.items()):
        for each in standings:
            mark = each.result.marks[name] if each.result else None
            if mark and mark.waiting and mark.waiting != Waiting.CODE:
                given = left.pop(key := answer_id(each.student, name, mark), {})
                item = room.item(room.stored(each.student)[place])
                is_essay = isinstance(item.task, Essay)
                guide = (
                    getattr(item.task, "rubric", "")
                    if is_essay
                    else f"{mark.message}\n\nKunci:\n{item.answer}"
                )
                lead: Row = [each.student.nim, each.student.name, name, mark.text]
                yield [*lead, given.get(own.GIVEN), top, given.get(own.COMMENT), guide, key]
    for key, row in left.items():
        lead = [row["NIM"], "", row["Soal"], row["Jawaban"], row[own.GIVEN]]
        why = "Tidak dipakai, karena jawaban ini sudah diganti atau berkasnya sedang ditinjau."
        yield [*lead, room.points.get(row["Soal"]), row[own.COMMENT], why, key]


def files(
    claims: list[Claim], provisional: Mapping[str, float], room: Classroom, lecturers: Lecturers
) -> Iterator[Row]:
    yield [
        "Berkas",
        "Masalah",
        "Keterangan",
        "Diduga milik",
        "Nilai sementara",
        own.DECISION,
        own.ID,
    ]
    for claim in sorted(claims, key=lambda claim: (str(claim.owner), claim.submission.label)):
        key = claim.submission.id
        word = lecturers.decisions.get(key, "")
        decision = room.roster[word].nim if word in room.roster else word
        lead: Row = [claim.submission.label, claim.doubt or "", claim.remark]
        yield [*lead, str(claim.owner or ""), provisional.get(key), decision, key]


def summary(
    standings: Sequence[Standing], tops: Mapping[str, float], scale: Scale
) -> Iterator[Row]:
    yield ["Kelompok", "Besaran", "Nilai"]
    totals = [each.total for each in standings if each.total is not None]
    yield ["Kelas", "Mahasiswa", len(standings)]
    yield ["Kelas", "Sudah memiliki nilai", len(totals)]
    measures = {
        "Rata-rata": statistics.fmean,
        "Median": statistics.median,
        "Terendah": min,
        "Tertinggi": max,
    }
    yield from (["Nilai", name, of(totals)] for name, of in measures.items() if totals)  # type: ignore[operator]
    if len(totals) > 1:
        yield ["Nilai", "Simpangan baku", statistics.stdev(totals)]
    letters = Counter(each.letter for each in standings)
    for letter, low in scale.items():
        yield ["Banyak per huruf", f"{letter} (mulai {low:g})".replace(".", ","), letters[letter]]
    for status, count in Counter(each.status for each in standings).most_common():
        yield ["Banyak per status", status, count]
    for name, top in tops.items():
        if marks := [points for each in standings if (points := each.points[name]) is not None]:
            yield ["Rata-rata per soal (%)", name, 100 * statistics.fmean(marks) / top]


def mistakes(standings: Sequence[Standing]) -> Iterator[Row]:
    yield ["Mahasiswa", "Soal", "Contoh umpan baliknya"]
    counts, examples = Counter[tuple[str, str]](), dict[tuple[str, str], str]()
    for each in standings:
        for name, mark in (each.result.marks if each.result else {}).items():
            for mistake in mark.mistakes[:1]:
                counts[name, mistake] += 1
                examples.setdefault((name, mistake), mark.message)
    for key, count in counts.most_common(MOST_MISTAKES):
        yield [count, key[0], examples[key]]
