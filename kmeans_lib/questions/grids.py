"""From lines of tokens to the numbers of a table, in the rows and columns that were asked for."""

from collections.abc import Sequence

from kmeans_lib.questions.tokens import Line, values_in, word_for

Rows = list[list[float | None]]


def numbers_of(lines: Sequence[Line], rows: Sequence[str], columns: Sequence[str]) -> Rows:
    """Names settle the order and the orientation. Without them, the layout is taken as it is."""
    row_words, column_words = [*map(word_for, rows)], [*map(word_for, columns)]
    body = [line for line in lines if values_in(line)]
    above = lines[: lines.index(body[0])] if body else []
    header = above[-1] if above else []
    is_turned = _named(body, column_words) or set(row_words) <= set(header)
    if is_turned and not _named(body, row_words) and not set(column_words) <= set(header):
        turned = _arranged(body, header, column_words, row_words)
        if len({*map(len, turned)}) == 1:
            return [list(row) for row in zip(*turned, strict=True)]
    return _arranged(body, header, row_words, column_words)


def _named(body: Sequence[Line], words: list[str]) -> list[Line]:
    """The line of each name, if each has exactly one."""
    firsts = [next((token for token in line if token in words), None) for line in body]
    if len(body) != len(words) or set(firsts) != set(words):
        return []
    return [body[firsts.index(word)] for word in words]


def _arranged(body: Sequence[Line], header: Line, rows: list[str], columns: list[str]) -> Rows:
    body = _named(body, rows) or body
    fits_header = all(len(line) - len(header) in (0, 1) for line in body)
    if fits_header and all(header.count(word) == 1 for word in columns):
        # Counted from the right, since the names of the rows may have no heading.
        places = [header.index(word) - len(header) for word in columns]
        picked = [values_in([line[place] for place in places]) for line in body]
        if all(len(row) == len(columns) for row in picked):
            return picked
    numbers = [values_in(line) for line in body]
    firsts, counting = [row[0] for row in numbers], list(range(len(numbers) + 1))
    has_spare = len(rows) > 2 and all(len(row) == len(columns) + 1 for row in numbers)
    is_numbered = has_spare and firsts in (counting[1:], counting[:-1])
    return [row[1:] for row in numbers] if is_numbered else numbers


def laid_out(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """A table as text to type into."""
    widths = [max(7, *(len(row[c]) for row in [header, *rows])) for c in range(len(header))]
    padded = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in [header, *rows])
    return "\n".join(padded)
