"""Any typed answer, from a string to a DataFrame, as lines of words, numbers and blanks."""

import ast
import math
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from decimal import Decimal
from numbers import Integral, Real
from typing import Any

import numpy as np

from kmeans_lib.core.errors import quote
from kmeans_lib.data.cells import read_cell
from kmeans_lib.questions.verdict import Unreadable

Token = float | str | None  # a number, a word in lower case, or a cell left blank
Line = list[Token]

BLANK = "?"
MOST_CHARACTERS, MOST_TOKENS = 50_000, 20_000
CLUSTER = re.compile(r"c(\d{1,2})")
# Applied in this order, to the text in lower case.
REWRITES: list[tuple[str, str | Callable[[re.Match[str]], str]]] = [
    (r"(?<![\w.,])(?:[-−]?\d[\d.,]* ?/ ?\d+|√[\d.,]+) *[=≈] *(?=[-−]?\d)", ""),  # 46/5 = 9,2
    (r"[\u200b\ufeff\"'≈]|\(?\bseri\b\)?|\*(?![\d*])(?<!\*\*)", ""),
    (r"[−–]", "-"),
    (r"(?m)(^ *|[\t;(=] *)- +(?=\d)", r"\1-"),
    (r"\b(?:klaster|cluster|kelompok|centroid|c|k|μ|m) ?-? ?(\d{1,2})\b(?![.,]\d)", r"c\1"),
    (r"(?:sqrt|akar|√) ?(?:\( ?([\d.,]+) ?\)|([\d.,]*\d))", r"√\1\2"),
    (r"(?<=\d) */ *(?=\d)", "/"),
    (r"(?<=\d) +%", "%"),
    (r"(?<=\d)/(?=c\d)", " "),
    (r"\bke-(?=\d)", ""),
    (r"\{[\d,]+\}", lambda members: members[0].replace(",", " ")),
    (r"[)\]}][ ,;]*(?:dan +)?(?=[(\[{]|c\d)", "\n"),  # one point or group after another
]
SEPARATORS = re.compile(r"[\s;|()\[\]{}=:]+|,(?!\d)|(?<!\d),")


def lines_of(response: object, names: Iterable[str] = (), large: bool = False) -> list[Line]:
    """`names` stay whole words. With `large`, 1.250 means 1250."""
    reader = _Reader(names, large)
    return [line for line in reader.lines(response) if line]


def word_for(name: str) -> str:
    """A row's or a column's name as it appears among the tokens."""
    word = name.casefold()
    return word if re.fullmatch(r"[a-z]\w*", word) else "_" + re.sub(r"\W", "_", word)


def cluster_in(token: Token) -> int | None:
    """0 for the word c1."""
    found = CLUSTER.fullmatch(token) if isinstance(token, str) else None
    return int(found[1]) - 1 if found else None


def is_cluster(token: Token) -> bool:
    return cluster_in(token) is not None


def values_in(line: Line) -> list[float | None]:
    return [token for token in line if not isinstance(token, str)]


class _Reader:
    def __init__(self, names: Iterable[str], large: bool) -> None:
        self.large, self.cells = large, 0
        names = [*names]
        self.known = {*map(word_for, names)}
        spelt_apart = [name for name in names if word_for(name) != name.casefold()]
        self.names = sorted((name for name in spelt_apart if re.search(r"[^\W\d]", name)), key=len)

    def lines(self, response: Any) -> list[Line]:
        if isinstance(response, str):
            return self._text(response)
        if hasattr(response, "iloc"):
            return self._pandas(response)
        if isinstance(response, Mapping):
            return self._mapping(response)
        items = self._items(response)
        if items is None or all(self._items(item) is None for item in items):
            return [self._flat(response)]
        return [self._flat(item) for item in items]

    def _items(self, value: Any) -> Sequence[Any] | None:
        """What a list, an array or a set holds; None for anything else."""
        if isinstance(value, np.ndarray) or hasattr(value, "iloc") or hasattr(value, "nunique"):
            self._count(np.size(value))
            value = np.asarray(value).tolist()
        if isinstance(value, set | frozenset):
            return sorted(value, key=str)
        return value if isinstance(value, list | tuple | range) else None

    def _flat(self, value: Any, depth: int = 0) -> Line:
        self._count(1)
        if (items := self._items(value)) is not None and depth < 4:
            return [token for item in items for token in self._flat(item, depth + 1)]
        if isinstance(value, Mapping) and depth < 4:
            return [token for line in self._mapping(value, depth + 1) for token in line]
        if isinstance(value, str):
            return [token for line in self._text(value) for token in line] or [None]
        if value is None or value is ...:
            return [None]
        if isinstance(value, np.ndarray | np.bool_):
            value = value.item()
        if isinstance(value, Real | Decimal):
            with suppress(OverflowError):
                return [float(value)]
        raise Unreadable(f"{quote(value)} tidak dapat dibaca. Tulis angka, list, atau teks.")

    def _label(self, label: object) -> Line:
        """A label that only counts rows or columns says nothing."""
        return self._as_one(self._flat(label)) if isinstance(label, str) else []

    def _as_one(self, cell: Line) -> Line:
        """A cell of several words, such as "Jarak ke C1", is still one cell."""
        known = [token for token in cell if token in self.known or is_cluster(token)]
        return cell if values_in(cell) or len(known) > 1 else (known or cell)[:1]

    def _mapping(self, mapping: Mapping[Any, Any], depth: int = 0) -> list[Line]:
        """Keys that are numbers give the order."""
        keys = sorted(mapping) if all(isinstance(key, Integral) for key in mapping) else mapping
        return [[*self._label(key), *self._flat(mapping[key], depth)] for key in keys]

    def _pandas(self, table: Any) -> list[Line]:
        if table.ndim == 1:
            table = table.to_frame(0)
        if table.index.dtype.kind in "iu":  # as with a dict, numbers give the order
            table = table.sort_index(kind="stable")
        header = [token for name in table.columns for token in self._label(name)]
        rows = zip(table.index, self._items(table) or [], strict=True)
        return [header, *([*self._label(name), *self._flat(row)] for name, row in rows)]

    def _text(self, text: str) -> list[Line]:
        if len(text) > MOST_CHARACTERS:
            raise Unreadable(f"Jawaban ini melebihi {MOST_CHARACTERS} karakter. Periksa isinya.")
        if text.lstrip().startswith("[") and ";" not in text:
            with suppress(ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
                return self.lines(ast.literal_eval(text.strip()))
        text = text.casefold()
        for name in reversed(self.names):
            text = re.sub(rf"(?<!\w){re.escape(name.casefold())}(?!\w)", word_for(name), text)
        if "k" in self.known:  # then K 5 is no cluster
            text = re.sub(r"\bk *(?=\d)", "k = ", text)
        for pattern, replacement in REWRITES:
            text = re.sub(pattern, replacement, text)
        lines = [self._line(part) for line in text.splitlines() for part in self._groups(line)]
        self._count(sum(map(len, lines)))
        return lines

    def _groups(self, line: str) -> list[str]:
        """Semicolons and bars part cells, unless they stand between lists of names."""
        parts = [self._words(part) for part in re.split("[;|]", line)]
        only_names = all(word in self.known for part in parts for word in part)
        return (
            re.split("[;|]", line)
            if only_names and any(len(part) > 1 for part in parts)
            else [line]
        )

    def _line(self, text: str) -> Line:
        is_from_excel = "\t" in text
        cells = text.lstrip().split("\t") if is_from_excel else re.split(" {2,}", text)
        tokens = [[t for word in self._words(cell) for t in self._tokens(word)] for cell in cells]
        if len(cells) == 1:
            return tokens[0]
        empty: Line = [None] if is_from_excel and any(map(values_in, tokens)) else []
        return [token for cell in tokens for token in self._as_one(cell) or empty]

    def _words(self, text: str) -> list[str]:
        words = (w if w.startswith("..") else w.rstrip(".") for w in SEPARATORS.split(text))
        return [word for word in words if word.strip("-")]

    def _tokens(self, word: str) -> Line:
        if not word.strip("?_…."):
            return [None]
        if word == "nan":
            return [math.nan]
        if not re.search(r"\d", word) or re.fullmatch(r"[^\W\d][\w-]*²?", word):
            return [word]
        if (number := self._number(word)) is not None and (word.count(",") < 2 or self.large):
            return [number]
        if word.count(",") > 1 or re.search(r"[^\W\d]\d+,|\.\d+,\d+\.", word):  # 0,1,1
            return [token for part in word.split(",") for token in self._tokens(part)]
        raise Unreadable(
            f"{quote(word)} tidak terbaca sebagai angka. Tulis hasil akhirnya, misalnya 7,45 atau "
            "230/3, dan pisahkan beberapa angka dengan spasi atau titik koma."
        )

    def _number(self, word: str) -> float | None:
        if word.count("/") == 1:
            top, bottom = map(self._number, word.split("/"))
            return top / bottom if top is not None and bottom else None
        if word.count("√") == 1 and word.startswith("√"):
            square = self._number(word[1:])
            return None if square is None or square < 0 else math.sqrt(square)
        cell = read_cell(word)
        readings = [value for value in (cell.comma, cell.dot) if value is not None]
        if not readings:
            return None
        return (max if self.large else min)(readings, key=abs) / (100 if cell.unit == "%" else 1)

    def _count(self, cells: int) -> None:
        self.cells += cells
        if self.cells > MOST_TOKENS:
            raise Unreadable("Jawaban ini terlalu besar. Periksa variabel yang Anda isikan.")
