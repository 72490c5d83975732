"""A Markdown cell as HTML: nbconvert's reading, with drawn formulas and the site's own links."""

from collections.abc import Mapping
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote, urlsplit

from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from nbformat import NotebookNode

from kmeans_lib.course.site import formulas


def prose(cell: NotebookNode, folder: Path, links: Mapping[Path, str]) -> str:
    """`folder` holds the notebook, and `links` gives the page of each published notebook."""
    renderer = _Renderer(folder, links, cell.get("attachments", {}))
    html = MarkdownWithMath(renderer=renderer).render(cell.source)
    return html.replace("<table>", '<div class="wide"><table>').replace(
        "</table>", "</table></div>"
    )


class _Renderer(IPythonRenderer):
    def __init__(self, folder: Path, links: Mapping[Path, str], attachments: Any) -> None:
        super().__init__(
            escape=False,
            embed_images=True,
            exclude_anchor_links=True,
            path=str(folder),
            attachments=attachments,
        )
        self._folder, self._links = folder, links

    def block_html(self, html: str) -> str:
        """Embedding pictures reparses the fragment, which would close an open <details>."""
        return super().block_html(html) if "<img" in html else html

    def inline_html(self, html: str) -> str:
        return super().inline_html(html) if "<img" in html else html

    def inline_math(self, body: str) -> str:
        return formulas.inline(body)

    def block_math(self, body: str) -> str:
        return formulas.displayed(body)

    def latex_environment(self, name: str, body: str) -> str:
        return formulas.displayed(rf"\begin{{{name}}}{body}\end{{{name}}}")

    def link(self, text: str, url: str, title: str | None = None) -> str:
        """A file that the site does not hold is named instead of linked."""
        address = urlsplit(url)
        if address.scheme:
            return super().link(text, url, title)
        if not address.path:
            return text  # headings have no anchors here
        target = (self._folder / unquote(address.path)).resolve()
        if target in self._links:
            return super().link(text, quote(self._links[target]), title)
        place = escape(f"{target.parent.name}/{target.name}")
        return f'{text} <span class="aside">(buka <code>{place}</code> di Jupyter)</span>'
