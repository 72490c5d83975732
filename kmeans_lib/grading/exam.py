"""`kmeans exam`: the assignment's questions on paper, with data that only the secret gives."""

from html import escape
from pathlib import Path

from kmeans_lib.core.errors import InputError
from kmeans_lib.core.progress import tracked
from kmeans_lib.grading.classroom import Classroom
from kmeans_lib.grading.dealing import task_of
from kmeans_lib.grading.master import blamed_on, load_master
from kmeans_lib.grading.pages import heading, page
from kmeans_lib.grading.roster import Student
from kmeans_lib.questions.assigned.solved import worked
from kmeans_lib.questions.kinds.calculation import Calculation
from kmeans_lib.questions.kinds.function import Function
from kmeans_lib.questions.model import Question, Task, blocks_of
from kmeans_lib.questions.verdict import Code
from kmeans_lib.questions.view import html_of
from kmeans_lib.report.bars import progress_bars
from kmeans_lib.report.document import Block, Paragraph
from kmeans_lib.report.files import store

HOW = Paragraph(
    "Kerjakan pada lembar jawaban, dan tuliskan langkah-langkahnya. Tulis angka sampai dua "
    "desimal, kecuali bila soal meminta lain."
)


def exam(class_folder: Path, folder: Path, sitting: str = "") -> str:
    """Another `sitting` draws other data. Returns what to tell."""
    room = Classroom(class_folder)
    everything = load_master(room.master_path).questions
    questions = [question for question in everything if not question.data]
    if not questions:
        raise InputError("Semua soal tugas ini memerlukan komputer. Pakai folder kelas tugas lain.")
    title, secret = f"Ujian {sitting}".strip(), room.secret
    sheets: dict[str, list[str]] = {"soal": [], "kunci": []}
    with progress_bars():
        for student in tracked([*room.roster.values()], "Membuat soal ujian"):
            seed = f"{secret}/{sitting}/{student.key}"
            with blamed_on(f"Soal ujian untuk NIM {student.nim}"):
                tasks = [(question, task_of(question, seed, secret)) for question in questions]
            for kind, name in [("soal", title), ("kunci", f"Kunci {title}")]:
                sheets[kind].append(sheet := _sheet(name, student, tasks, kind == "kunci"))
                store(folder / kind / f"{student.file_name}.html", page(name, [sheet]))
    for kind, bodies in sheets.items():
        store(folder / kind / "semua.html", page(f"{title}: {kind}", bodies))
    left_out = ", ".join(question.name for question in everything if question.data)
    return (
        f"{len(room.roster)} lembar dengan {len(questions)} soal."
        + f" Tidak disertakan karena memerlukan komputer: {left_out}." * bool(left_out)
        + f"\nCetak dari peramban:  {folder / 'soal' / 'semua.html'}"
        + f"\nRahasiakan:  {folder / 'kunci'}"
    )


def _sheet(title: str, student: Student, tasks: list[tuple[Question, Task]], is_key: bool) -> str:
    total = sum(question.points for question, _ in tasks)
    parts = [f"<h1>{escape(title)}</h1>", html_of([Paragraph(str(student)), *[HOW] * (not is_key)])]
    for number, (question, task) in enumerate(tasks, start=1):
        title = heading(f"Soal {number} (bobot {round(100 * question.points / total)}%)")
        parts.append(f"<article>{title}{html_of(_on_paper(task, question.name))}</article>")
        parts += [heading("Pembahasan", 3), html_of(worked(task, question.name))] * is_key
    return "".join(parts)


def _on_paper(task: Task, name: str) -> list[Block | Code]:
    if isinstance(task, Calculation):
        return [*blocks_of(task.prompt_on_paper)]
    signature = [Code(f"def {name}({task.parameters}):")] if isinstance(task, Function) else []
    return [*blocks_of(task.prompt), *signature]
