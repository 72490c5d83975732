"""Start JupyterLab on the course."""

from collections.abc import Sequence
from pathlib import Path

from jupyterlab.labapp import LabApp

from kmeans_lib.course.folders import FIRST_NOTEBOOK


def open_lab(folder: Path, options: Sequence[str]) -> None:
    """Serve `folder` until the user quits, with the first notebook open if it is there."""
    first = [str(folder / FIRST_NOTEBOOK)] if (folder / FIRST_NOTEBOOK).is_file() else []
    LabApp.launch_instance([*first, f"--ServerApp.root_dir={folder}", *options])
