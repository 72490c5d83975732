"""Where the notebooks are."""

from pathlib import Path

from kmeans_lib.core.errors import InputError

FIRST_NOTEBOOK = "00_mulai.ipynb"
CHECKOUT_NOTEBOOKS = Path(__file__).resolve().parents[2] / "notebooks"


def course_folder(given: Path | None) -> Path:
    """The given folder, or else the notebooks of the project that the user is in or runs from."""
    if given is not None:
        if not given.is_dir():
            raise InputError(f'Folder "{given}" tidak ditemukan. Periksa ejaan dan letaknya.')
        return given.resolve()
    for folder in (Path.cwd(), Path.cwd() / "notebooks", CHECKOUT_NOTEBOOKS):
        if (folder / FIRST_NOTEBOOK).is_file():
            return folder
    raise InputError(
        f"Materi kuliah tidak ditemukan di sini. Sebutkan folder yang memuat {FIRST_NOTEBOOK}."
    )


def notebooks_in(folder: Path) -> list[Path]:
    """Every notebook below the folder, less Jupyter's checkpoints and other hidden copies."""
    return sorted(
        path
        for path in folder.rglob("*.ipynb")
        if not any(part.startswith(".") for part in path.relative_to(folder).parts)
    )
