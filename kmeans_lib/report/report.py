"""A finished document, which shows itself in a notebook."""

from collections.abc import Sequence
from dataclasses import dataclass

from kmeans_lib.core.errors import whole_number
from kmeans_lib.report.document import Block
from kmeans_lib.report.html import STYLE, to_html
from kmeans_lib.report.text import to_text

SCREEN_ROWS = 40  # enough for a table of Indonesia's provinces


@dataclass(frozen=True, repr=False)
class Report:
    """Dokumen yang tampil sendiri di notebook. Di luar notebook, pakai `print`."""

    title: str
    blocks: Sequence[Block]
    max_rows: int | None = SCREEN_ROWS

    def __post_init__(self) -> None:
        if self.max_rows is not None:
            object.__setattr__(self, "max_rows", whole_number("max_rows", self.max_rows, 1))

    def __repr__(self) -> str:
        return f"<{self.title}>"

    def __str__(self) -> str:
        return to_text(self.blocks, self.max_rows)

    def _repr_html_(self) -> str:
        return STYLE + to_html(self.blocks, self.max_rows)
