"""The `kmeans` command. Each subcommand imports what it needs, so that `--help` is instant."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path
from unittest.mock import patch

from kmeans_lib.core.errors import InputError
from kmeans_lib.course.folders import course_folder, notebooks_in

# argparse looks each of its own messages up through gettext, which has no Indonesian for it.
ARGPARSE_WORDS = {
    "usage: ": "pemakaian: ",
    "positional arguments": "argumen",
    "options": "pilihan",
    "show this help message and exit": "tampilkan bantuan ini",
    "%(prog)s: error: %(message)s\n": "%(prog)s: %(message)s\n",
    "argument %(argument_name)s: %(message)s": "%(argument_name)s: %(message)s",
    "the following arguments are required: %s": "%s wajib diisi",
    "invalid choice: %(value)r (choose from %(choices)s)": (
        "%(value)r tidak dikenal; pilih salah satu: %(choices)s"
    ),
}


def main(argv: Sequence[str] | None = None) -> int:
    with patch.object(argparse, "_", lambda text: ARGPARSE_WORDS.get(text, text)):
        parser = _parser()
        arguments, extra = parser.parse_known_args(argv)
        if extra and arguments.command != "lab":
            parser.error(f"argumen tidak dikenal: {' '.join(extra)}")
    try:
        folder = course_folder(arguments.folder)
        if arguments.command == "lab":
            _lab(folder, extra)
        else:
            _refresh(folder)
    except InputError as error:
        print(error, file=sys.stderr)
        return 1
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="kmeans", description="Perangkat kuliah K-Means.")
    commands = parser.add_subparsers(dest="command", metavar="PERINTAH", required=True)
    lab = commands.add_parser(
        "lab",
        help="buka materi kuliah di JupyterLab",
        epilog="Pilihan lain diteruskan ke JupyterLab, misalnya --port=9000 atau --no-browser.",
    )
    refresh = commands.add_parser("refresh", help="jalankan semua notebook dan simpan keluarannya")
    for command in (lab, refresh):
        where = "folder notebook (bawaan: materi kuliah)"
        command.add_argument("folder", nargs="?", type=Path, metavar="FOLDER", help=where)
    return parser


def _lab(folder: Path, options: Sequence[str]) -> None:
    from kmeans_lib.course.lab import open_lab

    open_lab(folder, options)


def _refresh(folder: Path) -> None:
    from kmeans_lib.course.refresh import refresh

    for path in notebooks_in(folder):
        print(f"{path.relative_to(folder)}: {'diperbarui' if refresh(path) else 'tidak berubah'}")
