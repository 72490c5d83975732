"""Finding the answers in a notebook's code by their names, without running any of it."""

import ast
import dis
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import lru_cache
from types import CodeType

from kmeans_lib.questions.assigned.nim import NAME, nim_key
from kmeans_lib.questions.assigned.statements import (
    DEFINITIONS,
    UNPARSABLE,
    Statement,
    statements_of,
)
from kmeans_lib.questions.runner.program import Piece
from kmeans_lib.questions.tokens import BLANK
from kmeans_lib.questions.verdict import Unreadable

Cells = Iterable[tuple[int, str]]  # each code cell's number, or 0 if that is not known, and text
MOST_PIECES = 500


class Script:
    def __init__(self, cells: Cells) -> None:
        self._by_name: dict[str, list[Statement]] = defaultdict(list)
        for number, source in cells:
            for statement in statements_of(source, number):
                for name in statement.names:
                    self._by_name[name].append(statement)

    @property
    def nim(self) -> str:
        """As typed, or nothing."""
        try:
            typed = self.typed(NAME)
        except Unreadable:
            return ""
        return str(typed).strip()[:40] if isinstance(typed, str | int) and nim_key(typed) else ""

    def mentions(self, name: str) -> bool:
        return bool(self._by_name[name])

    def last(self, name: str, blank: str = "") -> Statement | None:
        """The last assignment, unless that is a spare copy of the `blank` that was handed out."""
        untouched = [*map(_words, statements_of(blank, 0)), [], [BLANK]]
        filled = [each for each in self._by_name[name] if _words(each) not in untouched]
        return filled[-1] if filled else None

    def typed(self, name: str, blank: str = "") -> object:
        """The literal that is assigned to the name, or None."""
        if (statement := self.last(name, blank)) is None:
            return None
        _refuse_broken(statement)
        match statement.node:
            case ast.Assign([ast.Name(), *_], value) | ast.AnnAssign(_, _, ast.expr() as value):
                try:
                    return ast.literal_eval(value)
                except (*UNPARSABLE, TypeError):
                    pass
        raise Unreadable(
            f"Tulis isi `{name}` langsung di dalam tanda kutip. Variabel dan hitungan Python tidak "
            "dijalankan saat jawaban ini dinilai."
        )

    def function(self, name: str) -> Statement | None:
        """Its last definition. `sse = sse(x)` tries a function out, and is no new answer."""
        found = self._by_name[name]
        defined = [each for each in found if _defines(each)]
        attempts = [each for each in defined or found if not _does_nothing(each)]
        return attempts[-1] if attempts else None

    def program(
        self, name: str, answers: Collection[str], instead: Mapping[str, str] | None = None
    ) -> list[Piece]:
        """The function and just the statements that it needs, each after those that it needs.

        Other `answers` count in their last form, and the rest as they stood at the function's own
        cell. `instead` has code to put in the place of some of the answers.
        """
        root = self.function(name)
        assert root
        pieces: list[Piece] = []
        seen = {name}

        def add(statement: Statement) -> None:
            _refuse_broken(statement)
            if len(seen) > MOST_PIECES:
                raise Unreadable("Fungsi ini bergantung pada terlalu banyak nama lain.")
            for needed in _names_read(statement):
                if needed not in seen:
                    seen.add(needed)
                    for each in sources_of(needed):
                        add(each)
            pieces.append(statement.piece)

        def sources_of(needed: str) -> list[Statement]:
            if instead and needed in instead:
                return statements_of(instead[needed], 0)
            if needed in answers:
                return [*filter(None, [self.function(needed)])]
            return self._in_effect(needed, root.cell)

        for star in self._by_name["*"]:
            if isinstance(star.node, ast.ImportFrom) and star.node.module in ("numpy", "math"):
                add(star)
        add(root)
        return pieces

    def _in_effect(self, name: str, cell: int) -> list[Statement]:
        """The statement that last set the name, and those that changed it since."""
        found = self._by_name[name]
        found = [each for each in found if each.node] or found
        found = [each for each in found if _defines(each)] or found
        found = [each for each in found if each.cell <= cell] or found[:1]
        if found and isinstance(found[-1].node, ast.Import):  # numpy, then numpy.linalg
            return found
        fresh = [i for i, s in enumerate(found) if _defines(s) or name not in _names_read(s)]
        return found[max(fresh, default=0) :]


def _defines(statement: Statement) -> bool:
    if statement.node is None:
        return statement.piece.text.lstrip().startswith("def")
    value = getattr(statement.node, "value", None)
    return isinstance(statement.node, DEFINITIONS) or isinstance(value, ast.Lambda)


def _does_nothing(statement: Statement) -> bool:
    return isinstance(statement.node, ast.FunctionDef) and all(
        isinstance(line, ast.Pass)
        or (isinstance(line, ast.Expr) and isinstance(line.value, ast.Constant))
        for line in statement.node.body
    )


def _words(statement: Statement) -> list[str] | None:
    """Of the text that it assigns, if it does."""
    match statement.node:
        case ast.Assign(_, ast.Constant(str() as text)):
            return text.split()
    return None


def _refuse_broken(statement: Statement) -> None:
    if statement.node is None:
        raise Unreadable(f"Ada galat sintaks pada {_place(statement)}{statement.error}")


def _place(statement: Statement) -> str:
    return f"sel ke-{statement.cell}, " if statement.cell else ""


def _names_read(statement: Statement) -> list[str]:
    """The global names that it looks up, now or when its function is called."""
    if statement.node is None:
        return []
    try:
        return _lookups_of(statement.piece)
    except UNPARSABLE as error:  # such as `break` outside a loop, which only compiling finds
        line = getattr(error, "lineno", statement.line)
        said = f"baris {line}. Pesan Python: {getattr(error, 'msg', error)}"
        raise Unreadable(f"Ada galat sintaks pada {_place(statement)}{said}") from None


@lru_cache(maxsize=256)  # a helper is needed by many answers
def _lookups_of(piece: Piece) -> list[str]:
    return [*_lookups(piece.compiled())]


def _lookups(code: CodeType) -> Iterator[str]:
    for op in dis.get_instructions(code):
        if op.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
            yield op.argval
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _lookups(inner)
