"""Where one slide ends and the next begins."""

import copy
import re
from collections.abc import Iterator

from nbformat import NotebookNode

STARTS = ("slide", "subslide")
OFF_STAGE = ("skip", "notes")
FENCE_OR_HEADING = re.compile(r"^```.*?^```|^(?=## )", re.MULTILINE | re.DOTALL)
ONLY_A_HEADING = re.compile(r"#+ .*")


def in_slides(notebook: NotebookNode) -> NotebookNode:
    """A copy in which each cell has a `role`: "slide", "fragment" or "".

    Cells keep their slide types, but a section always begins a slide, even in the middle of a
    cell, and a heading is never left alone on one.
    """
    deck = copy.deepcopy(notebook)
    shown = [cell for cell in deck.cells if _slide_type(cell) not in OFF_STAGE]
    deck.cells = [part for cell in shown for part in _parts(cell)]
    for before, cell in zip(deck.cells, deck.cells[1:], strict=False):
        lone = before.cell_type == "markdown" and ONLY_A_HEADING.fullmatch(before.source.strip())
        if lone and not cell.source.startswith("## "):
            cell.metadata.role = ""
    return deck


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
    for start, end in zip(cuts, cuts[1:], strict=False):
        part = copy.deepcopy(cell)
        part.source = cell.source[start:end]
        part.pop("id", None)
        if start in headings:
            part.metadata.role = "slide"
        yield part
