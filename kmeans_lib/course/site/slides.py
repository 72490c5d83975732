"""Where one slide ends and the next begins."""

import copy
import re
from collections.abc import Iterator
from itertools import pairwise, zip_longest

from nbformat import NotebookNode

from kmeans_lib.course.site.recording import RECORDING

REMARK = 520  # characters at most
STARTS = ("slide", "subslide")
OFF_STAGE = ("skip", "notes")
FENCE_OR_HEADING = re.compile(r"^```.*?^```|^(?=## )", re.MULTILINE | re.DOTALL)
ABOUT_CODE = re.compile("NumPy|scikit-learn|Python")  # in the heading of a section
ONLY_A_HEADING = re.compile(r"#+ .*")


def in_slides(notebook: NotebookNode) -> NotebookNode:
    """A copy in which each cell has a `role`: "slide", "fragment" or "".

    Cells keep their slide types, with three exceptions. A section always begins a slide, even in
    the middle of a cell. A heading stays with what follows it. A remark on a table or a picture
    appears on that one's slide.
    """
    deck = copy.deepcopy(notebook)
    shown = [cell for cell in deck.cells if _slide_type(cell) not in OFF_STAGE]
    deck.cells = [part for cell in shown for part in _parts(cell)]
    for before, cell, after in zip_longest(deck.cells[:-1], deck.cells[1:], deck.cells[2:]):
        if cell.metadata.role != "slide" or cell.source.startswith("#"):
            continue
        if before.cell_type == "markdown" and ONLY_A_HEADING.fullmatch(before.source.strip()):
            cell.metadata.role = ""
        elif _is_remark(cell, after) and _is_still(before):
            cell.metadata.role = "fragment"
    heading = ""
    for cell in deck.cells:
        if cell.cell_type == "markdown" and cell.source.startswith("## "):
            heading = cell.source.partition("\n")[0]
        cell.metadata.teaches_code = bool(ABOUT_CODE.search(heading))
    return deck


def _is_remark(cell: NotebookNode, after: NotebookNode | None) -> bool:
    """A short text that would have a slide to itself."""
    alone = after is None or after.metadata.role == "slide"
    short = len(cell.source) <= REMARK or cell.source.startswith("<details>")
    return alone and short and cell.cell_type == "markdown"


def _is_still(cell: NotebookNode) -> bool:
    """An explorer fills its slide, and its explanation gives the answer away."""
    outputs = cell.get("outputs", [])
    return bool(outputs) and not any(RECORDING in output.get("data", {}) for output in outputs)


def _slide_type(cell: NotebookNode) -> str:
    return cell.metadata.get("slideshow", {}).get("slide_type", "-")


def _parts(cell: NotebookNode) -> Iterator[NotebookNode]:
    kind = _slide_type(cell)
    cell.metadata.role = "slide" if kind in STARTS else "fragment" if kind == "fragment" else ""
    if cell.cell_type != "markdown":
        yield cell
        return
    headings = [found.start() for found in FENCE_OR_HEADING.finditer(cell.source) if not found[0]]
    cuts = sorted({0, *headings, len(cell.source)})
    for start, end in pairwise(cuts):
        part = copy.deepcopy(cell)
        part.source = cell.source[start:end]
        part.id = f"{cell.get('id', '')[:50]}-{start}"
        if start in headings:
            part.metadata.role = "slide"
        yield part
