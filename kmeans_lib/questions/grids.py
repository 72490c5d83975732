"""From lines of tokens to the numbers of a table, in the rows and columns that were asked for."""

from collections.abc import Sequence

from kmeans_lib.questions.tokens import Line, Token, values_in, word_for

Rows = list[list[float | None]]


def numbers_of(lines: Sequence[Line], rows: Sequence[str], columns: Sequence[str]) -> Rows:
    """Names settle the order and the orientation. Without them, the layout is taken as it is."""
    row_words, column_words = [*map(word_for, rows)], [*map(word_for, columns)]
    upright, turned = (
        _by_names(lines, row_words, column_words),
        _by_names(lines, column_words, row_words),
    )
    if {*map(len, turned)} == {len(rows)} and {*map(len, upright)} != {len(columns)}:
        return [list(row) for row in zip(*turned, strict=True)]
    if upright:
        return upright
    body = [line for line in lines if values_in(line)]
    bare = [line for line in body if len(values_in(line)) == len(line)]
    body = bare if len(bare) == len(rows) else body  # the others are titles and remarks
    numbers = [_cells(line, header_of(lines, column_words), column_words) for line in body]
    firsts, counting = [row[0] for row in numbers if row], list(range(len(numbers) + 1))
    has_spare = len(rows) > 2 and all(len(row) == len(columns) + 1 for row in numbers)
    is_numbered = has_spare and firsts in (counting[1:], counting[:-1])
    return [row[1:] for row in numbers] if is_numbered else numbers


def _by_names(lines: Sequence[Line], rows: list[str], columns: list[str]) -> Rows:
    header = header_of(lines, columns)
    return [_cells(line, header, columns) for line in _named_lines(lines, rows)]


def _named_lines(lines: Sequence[Line], words: list[str]) -> list[Line]:
    """For each name the numbers that follow it, if every name has some."""
    found: dict[Token, Line] = {}
    for line in lines:
        for part in _split_at(line, words):
            name = next((token for token in part if token in words), None)
            if name is not None and values_in(part[part.index(name) :]):
                found.setdefault(name, part)
    return [found[word] for word in words] if len(found) == len(words) else []


def _split_at(line: Line, words: list[str]) -> list[Line]:
    """A line such as C1 6 4 C2 2 10 holds two rows."""
    starts = [i for i, token in enumerate(line[:-1]) if token in words and values_in(line[i + 1 :])]
    starts = starts[1:] if len(starts) > 1 else []
    return [line[a:b] for a, b in zip([0, *starts], [*starts, len(line)], strict=True)]


def header_of(lines: Sequence[Line], columns: list[str]) -> Line:
    return next((line for line in lines if not values_in(line) and set(columns) <= set(line)), [])


def under(line: Line, header: Line, word: str) -> Line:
    """The cell under a heading, if the line fits the header. Row names may have no heading."""
    spare = len(line) - len(header)
    return [line[header.index(word) + spare]] if word in header and spare in (0, 1) else []


def _cells(line: Line, header: Line, columns: list[str]) -> list[float | None]:
    """A line's number for each column, or all its numbers if nothing says which is which."""
    own_labels = [
        values_in(part[part.index(word) :])
        for word, part in zip(columns, _named_lines([line], columns), strict=False)
    ]
    if own_labels and all(len(values) == 1 for values in own_labels):
        return [values[0] for values in own_labels]
    picked = values_in([token for word in columns for token in under(line, header, word)])
    if len(picked) == len(columns):
        return picked
    values = values_in(line)
    if len(values) > len(columns):  # tabs that only line the numbers up, or that trail after them
        filled: list[float | None] = [value for value in values if value is not None]
        if len(filled) == len(columns):
            return filled
        if all(value is None for value in values[len(columns) :]):
            return values[: len(columns)]
    return values


def laid_out(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """A table as text to type into."""
    widths = [max(7, *(len(row[c]) for row in [header, *rows])) for c in range(len(header))]
    padded = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in [header, *rows])
    return "\n".join(padded)
