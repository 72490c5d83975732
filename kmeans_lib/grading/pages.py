"""A page to read or print, which needs no other file and can run no script."""

from collections.abc import Iterable
from html import escape

from kmeans_lib.report.html import STYLE

LAYOUT = (
    "<style>body{font-family:system-ui,sans-serif;max-width:52em;margin:2em auto;padding:0 1em}"
    "h1{font-size:1.6em}h2{font-size:1.25em;margin-top:1.6em;border-bottom:1px solid #888}"
    "pre{overflow-x:auto;background:#8881;padding:.5em}p{overflow-wrap:anywhere}"
    "section+section{break-before:page}article,table{break-inside:avoid}h2,h3{break-after:avoid}"
    "@media print{body{margin:0}pre{white-space:pre-wrap}}</style>"
)


def page(title: str, sheets: Iterable[str]) -> bytes:
    """Each of `sheets` is HTML, and begins on new paper."""
    body = "\n".join(f'<section><div class="km">{sheet}</div></section>' for sheet in sheets)
    return (
        '<!DOCTYPE html>\n<html lang="id"><head><meta charset="utf-8">'
        '<meta http-equiv="Content-Security-Policy" '
        "content=\"default-src 'none'; style-src 'unsafe-inline'; img-src data:\">"
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{escape(title)}</title>{STYLE}{LAYOUT}</head>\n<body>{body}</body></html>\n"
    ).encode(errors="replace")


def heading(text: str, level: int = 2) -> str:
    return f"<h{level}>{escape(text)}</h{level}>"
