"""`kmeans assign`: make a class folder, or add students to one."""

import secrets
from pathlib import Path

from kmeans_lib.core.errors import InputError
from kmeans_lib.core.progress import tracked
from kmeans_lib.grading.classroom import FORMAT, Classroom
from kmeans_lib.grading.dealing import Dealer
from kmeans_lib.grading.handout import notebook
from kmeans_lib.grading.master import Master, find_master, load_master
from kmeans_lib.grading.roster import read_roster
from kmeans_lib.grading.storage import as_csv, digest, store_json
from kmeans_lib.questions.assigned.frozen import Json
from kmeans_lib.questions.assigned.sealed import seal
from kmeans_lib.report.bars import progress_bars
from kmeans_lib.report.files import store


def assign(name: str, roster_path: Path, folder: Path) -> str:
    """Students who are in the folder already keep their questions. Returns what to tell."""
    listed, master, room = (
        read_roster(roster_path),
        load_master(find_master(name)),
        Classroom(folder),
    )
    about, secret = _settled(room, master)
    roster = {**(room.roster if room.roster_path.exists() else {}), **listed}
    new = [student for student in roster.values() if not room.path_of(student).exists()]
    dealer = Dealer(master, about["code"], secret)
    with progress_bars():
        dealt = {student.key: dealer.deal(student) for student in tracked(new, "Membuat soal")}
    stored = {key: dealt.get(key) or room.stored(student) for key, student in roster.items()}
    first = next(iter(stored.values()))
    _refuse_unlike_blanks(first, [*stored.values()])

    # Nothing is written until every question has been made, and the secret goes first.
    if not room.secret_path.exists():
        store(room.secret_path, secret.encode())
    store_json(room.about_path, about)
    store(room.master_path, master.path.read_bytes())
    for label, task in dealer.shared.items():
        if not (path := room.shared_folder / f"{label}.json").exists():
            store_json(path, task)
    for student in new:
        store_json(room.path_of(student), dealt[student.key])
    publics = {key: [each["public"] for each in own] for key, own in stored.items()}
    for key, student in roster.items():
        if not (path := room.private / "kunci" / f"{student.file_name}.ipynb").exists():
            sealed = seal(about["code"], {key: publics[key]})
            store(path, notebook(master, about, sealed, stored[key], student.nim))
    store(room.roster_path, as_csv([["NIM", "Nama"], *([s.nim, s.name] for s in roster.values())]))
    handout = folder / "mahasiswa" / f"{about['name']}.ipynb"
    store(handout, notebook(master, about, seal(about["code"], publics), first))
    return (
        f"{about['title']}: {len(roster)} mahasiswa, {len(new)} di antaranya baru. "
        f"Kode kelas {about['code']}.\n"
        f"Bagikan:  {handout}\n"
        f"Simpan dan rahasiakan:  {room.private}"
    )


def _settled(room: Classroom, master: Master) -> tuple[Json, str]:
    """What the folder says of the assignment, and its secret. Neither is ever replaced."""
    if room.about_path.exists():
        if room.about["fingerprint"] != master.fingerprint:
            raise InputError(
                f'"{room.folder}" sudah berisi {room.about["name"]} dengan soal yang berbeda, dan '
                "soal yang mungkin sudah dibagikan tidak ditimpa. Pakai folder lain untuk tugas "
                f'ini. Untuk menambah mahasiswa ke tugas lama, pakai "{room.master_path}".'
            )
        return room.about, room.secret
    secret = room.secret if room.secret_path.exists() else secrets.token_hex(32)
    about = {
        "format": FORMAT,
        "name": master.path.stem,
        "title": master.title,
        "code": digest([secret, master.fingerprint])[:8].upper(),
        "fingerprint": master.fingerprint,
        "points": {question.name: question.points for question in master.questions},
    }
    return about, secret


def _refuse_unlike_blanks(first: list[Json], everyones: list[list[Json]]) -> None:
    for own in everyones:
        for one, other in zip(first, own, strict=True):
            if one["blank"] != other["blank"]:
                raise InputError(
                    f'Bentuk jawaban soal "{one["name"]}" berbeda antarmahasiswa, padahal '
                    "notebook-nya satu. Samakan banyak dan nama baris serta kolomnya."
                )
