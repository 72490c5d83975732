"""From lines of tokens to each point's cluster, however the grouping was written down."""

from collections.abc import Sequence

from kmeans_lib.core.dataset import Dataset
from kmeans_lib.questions.grids import header_of, under
from kmeans_lib.questions.tokens import Line, Token, cluster_in, is_cluster, values_in, word_for
from kmeans_lib.questions.verdict import Unreadable

Labels = list[int | None]  # counted from 0; None where the student gave none
HOW = 'Tulis klaster setiap data secara berurutan, misalnya "C1 C1 C2".'


def readings_of(lines: Sequence[Line], data: Dataset, k: int) -> list[Labels]:
    """Usually one reading. If bare numbers could count from 1 or from 0, those two in turn."""
    words = [*map(word_for, data.names)]
    lines = _values_as_names(lines, data, words)
    if any(token in words for line in lines for token in line):
        given = _by_name(lines, words, k)
        return counted_either_way([given.get(word) for word in words], k)
    rows = [values for line in lines if (values := values_in(line))]
    if len(rows) == len(data) and all(len(row) == k for row in rows) and _are_flags(rows):
        return counted_either_way([_flagged(row, data.name(i)) for i, row in enumerate(rows)], k)
    if len(rows) == k and all(len(row) == len(data) for row in rows) and _are_flags(rows):
        raise Unreadable(
            "Baris dan kolomnya tertukar. Tulis satu baris untuk setiap data.", ("transposed",)
        )
    tokens = [t for line in lines for t in line if not isinstance(t, str) or is_cluster(t)]
    named: Line = [*filter(is_cluster, tokens)]
    return counted_either_way(named if len(named) == len(data) else tokens, k)


def counted_either_way(tokens: Sequence[Token], k: int) -> list[Labels]:
    numbers = [token for token in tokens if isinstance(token, float)]
    if any(not number.is_integer() or not 0 <= number < 1000 for number in numbers):
        raise Unreadable(f"Nomor klaster harus berupa bilangan bulat. {HOW}")
    firsts = [0] if 0 in numbers or not numbers else [1] if k in numbers else [1, 0]
    return [
        [int(t) - first if isinstance(t, float) else cluster_in(t) for t in tokens]
        for first in firsts
    ]


def in_two_clusters(name: Token) -> Unreadable:
    return Unreadable(f"{str(name).strip('_').title()} tercantum di lebih dari satu klaster.")


def _are_flags(rows: Sequence[Sequence[float | None]]) -> bool:
    return all(value in (0, 1, None) for row in rows for value in row)


def _flagged(flags: Sequence[float | None], name: str) -> Token:
    """The cluster that a row of a membership matrix marks."""
    if flags.count(1) == 1:
        return f"c{flags.index(1) + 1}"
    if 1 not in flags and None in flags:
        return None
    raise Unreadable(
        f"Keanggotaan {name} harus memuat tepat satu angka 1, juga bila jaraknya seri."
    )


def _values_as_names(lines: Sequence[Line], data: Dataset, words: list[str]) -> Sequence[Line]:
    """With one attribute, groups are often written by value: {2, 3} and {4, 10}."""
    names: dict[Token, str] = dict(zip(data.points[:, 0].tolist(), words, strict=True))
    numbers = [value for line in lines for value in values_in(line)]
    is_by_value = len(names) == len(numbers) == len(data) and set(names) == set(numbers)
    is_named = any(token in words for line in lines for token in line)
    if len(data.features) > 1 or not is_by_value or is_named:
        return lines
    return [[names.get(token, token) for token in line] for line in lines]


def _by_name(lines: Sequence[Line], words: list[str], k: int) -> dict[Token, Token]:
    if header := header_of(lines, ["klaster"]):  # whatever other columns there are
        rows = [
            (name, under(line, header, "klaster"))
            for line in lines
            for name in line
            if name in words
        ]
        cells: dict[Token, Token] = {
            name: t for name, cell in rows for t in cell if not isinstance(t, str) or is_cluster(t)
        }
        has_doubles = any(
            len({*filter(is_cluster, line)}) > 1 for line in lines if line is not header
        )
        if len(cells) == len(rows) == len(words) and not has_doubles:
            return cells
    kept = (
        [t for t in line if t in words or not isinstance(t, str) or is_cluster(t)] for line in lines
    )
    lines = [line for line in kept if line]
    first, *below = lines
    if set(first) == set(words) and below:  # the names are the headings
        return _under_headings(first, below)
    if (groups := sum(set(line) <= set(words) for line in lines)) > k:
        raise Unreadable(f"Yang terbaca ada {groups} kelompok, padahal K = {k}. {HOW}")
    pairs: list[tuple[Token, Token]] = []
    for group, line in enumerate(line for line in lines if any(t in words for t in line)):
        pairs += _pairs(line, words, k, group)
    for name, cluster in pairs:
        if dict(pairs)[name] != cluster:
            raise in_two_clusters(name)
    return dict(pairs)


def _under_headings(names: Line, below: Sequence[Line]) -> dict[Token, Token]:
    if all(len(values_in(line)) == len(names) for line in below) and len(below) > 1:
        ordered = sorted(below, key=lambda line: cluster_in(line[0]) or 0)
        columns = zip(*map(values_in, ordered), strict=True)
        return {n: _flagged(flags, str(n).title()) for n, flags in zip(names, columns, strict=True)}
    if len(below[-1]) != len(names):
        raise Unreadable(f"Banyak klasternya tidak sama dengan banyak nama. {HOW}")
    return dict(zip(names, below[-1], strict=True))


def _pairs(line: Line, words: list[str], k: int, group: int) -> list[tuple[Token, Token]]:
    """Each name on the line with its cluster, which may stand before or after it."""
    names, others = [t for t in line if t in words], [t for t in line if t not in words]
    if not others:
        return [(name, f"c{group + 1}") for name in names]
    if len(names) == 1:
        after = line[line.index(names[0]) + 1 :]
        if len(after) == k == len(values_in(after)) and _are_flags([values_in(after)]):
            return [(names[0], _flagged(values_in(after), str(names[0]).title()))]
        return [(names[0], each) for each in [*filter(is_cluster, after)] or (after or others)[-1:]]
    pairs: list[tuple[Token, Token]] = []
    cluster: Token = None
    for token in reversed(line) if line[0] in words else line:
        if token in words:
            pairs.append((token, cluster))
        else:
            cluster = token
    return pairs
