"""Writing an output file so that a failure never costs the old one."""

import os
import re
import secrets
from pathlib import Path

from kmeans_lib.core.errors import InputError, quote

FORMATS = (".docx", ".xlsx", ".html")
NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def fit_for_xml(text: str) -> str:
    """Without control characters, one of which makes Word or Excel refuse the whole file."""
    return NOT_IN_XML.sub("", text)


def checked_output(path: object) -> Path:
    if not isinstance(path, str | os.PathLike) or Path(path).suffix.lower() not in FORMATS:
        raise InputError(
            f"Nama berkas {quote(str(path))} tidak dapat dipakai. Akhiri dengan .docx untuk Word, "
            ".xlsx untuk Excel, atau .html."
        )
    target = Path(path).expanduser()
    if not target.parent.is_dir():
        raise InputError(f'Folder "{target.parent}" tidak ada. Buat dulu, atau pilih folder lain.')
    return target


def write_whole(path: Path, content: bytes) -> None:
    """Write beside the file, then swap the two in one step."""
    draft = path.with_name(f".{secrets.token_hex(4)}.tmp")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    except OSError:
        raise InputError(
            f'"{path}" tidak dapat ditulis, dan berkas lamanya tidak diubah. Tutup dulu bila '
            "sedang dibuka di Word atau Excel, periksa ruang simpan, atau pakai nama lain."
        ) from None
    finally:
        draft.unlink(missing_ok=True)


def store(path: Path, content: bytes) -> None:
    """`write_whole`, making the folders on the way."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError:
        raise InputError(f'Folder "{path.parent}" tidak dapat dibuat. Pilih tempat lain.') from None
    write_whole(path, content)
