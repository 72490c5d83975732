"""The bytes of a user's file, up to a limit."""

import os
from pathlib import Path

from kmeans_lib.core.errors import InputError

MOST_BYTES = 100 * 10**6


def read_bytes(source: object, example: str) -> bytes:
    if isinstance(source, bytes | bytearray | memoryview):
        return bytes(source)
    if not isinstance(source, str | os.PathLike):
        raise InputError(
            f"Yang diperlukan adalah nama berkas, bukan {type(source).__name__}. "
            f"Tulis misalnya {example}."
        )
    try:
        with Path(source).expanduser().open("rb") as file:
            refuse_above(os.fstat(file.fileno()).st_size, MOST_BYTES)
            return file.read(MOST_BYTES + 1)
    except FileNotFoundError:
        raise InputError(
            f'Berkas "{source}" tidak ditemukan. Periksa ejaan, akhiran, dan foldernya.'
        ) from None
    except OSError:
        raise InputError(
            f'"{source}" tidak dapat dibuka. Pastikan itu berkas, bukan folder, dan tutup dulu '
            "bila sedang dibuka di program lain."
        ) from None


def refuse_above(size: int, most: int, what: str = "Ukuran berkas") -> None:
    if size > most:
        raise InputError(
            f"{what} melebihi batas {most // 10**6} MB. Buang baris, kolom, atau lembar yang "
            "tidak diperlukan."
        )
