"""Run a notebook and store its outputs, leaving out all that differs from run to run."""

from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError

from kmeans_lib.core.errors import InputError
from kmeans_lib.report.files import write_whole
from kmeans_lib.widgets.explorer import WIDGET_VIEW

CELL_SECONDS = 120
METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}


def refresh(path: Path) -> bool:
    """Bring the stored outputs up to date, and say whether that changed the file."""
    before = path.read_bytes()
    try:
        notebook = nbformat.reads(before.decode("utf-8"), as_version=4)
    except (ValueError, AttributeError, nbformat.ValidationError):
        raise InputError(f'"{path}" bukan notebook yang utuh. Pulihkan dari salinannya.') from None
    try:
        NotebookClient(
            notebook,
            kernel_name="python3",
            timeout=CELL_SECONDS,
            record_timing=False,
            store_widget_state=False,
            coalesce_streams=True,
            extra_arguments=["--log-level=ERROR"],
            resources={"metadata": {"path": str(path.parent)}},
        ).execute()
    except CellExecutionError as error:
        raise InputError(
            f'Sebuah sel di "{path}" gagal sehingga berkasnya tidak diubah. '
            f"Perbaiki sel itu, lalu ulangi.\n{error}"
        ) from None
    notebook.metadata.update(METADATA)
    notebook.metadata.pop("widgets", None)
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            # Without its kernel a widget is an error message; the still picture shows instead.
            output.get("data", {}).pop(WIDGET_VIEW, None)

    after = f"{nbformat.writes(notebook)}\n".encode()
    if after != before:
        write_whole(path, after)
    return after != before
