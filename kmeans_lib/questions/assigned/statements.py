"""A code cell as statements, whatever magics and syntax errors it has. Nothing is run."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from kmeans_lib.questions.runner.program import Piece

MOST_ERRORS = 100  # in one cell; the rest of it then counts as one
UNPARSABLE = (SyntaxError, ValueError, RecursionError, MemoryError)
WRAPPING_MAGIC = re.compile(r"\A\s*%%(time|timeit|capture|prun)\b.*")
LINE_MAGIC = re.compile(r"([ \t]*)(?:%time +(?P<timed>.*)|[%!?][\w%?].*|(pip|conda) install .*)")
BEGINS_A_STATEMENT = re.compile(r"(?!(else|elif|except|finally)\b)[^\s#)\]}]")
NAMED = re.compile(r"\s*(?:def\s+(\w+)|(\w+)\s*=(?!=))")
DEFINITIONS = (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)


@dataclass(frozen=True, eq=False)
class Statement:
    """`node` is None where Python cannot read the text, and `error` then says why."""

    cell: int
    line: int
    lines: list[str]  # of the whole cell
    node: ast.stmt | None
    end: int = 0
    error: str = ""

    @property
    def names(self) -> list[str]:
        """The names that it gives a value, or whose value it changes."""
        match self.node:
            case None:
                found = NAMED.match(self.lines[self.line - 1])
                return [found[1] or found[2]] if found else []
            case ast.FunctionDef(name) | ast.ClassDef(name):
                return [name]
            case ast.Import([alias]) | ast.ImportFrom(_, [alias]):
                return [alias.asname or alias.name.partition(".")[0]]
            case ast.Assign(targets):
                return [name for target in targets for name in _targets(target)]
            case ast.AugAssign(target) | ast.AnnAssign(target, _, ast.expr()):
                return [*_targets(target)]
        return []

    @property
    def piece(self) -> Piece:
        """As it was typed if it has its lines to itself, and else as Python would write it."""
        text = "".join(self.lines[self.line - 1 : self.end])
        if self.node and not _is_one_like(text, self.node):
            text = ast.unparse(self.node)
        return Piece(text, self.cell, self.line)


@lru_cache(maxsize=64)  # a student's every check reads their cells again
def statements_of(source: str, cell: int) -> list[Statement]:
    source = WRAPPING_MAGIC.sub("", source.replace("\r\n", "\n").replace("\r", "\n"))
    if source.lstrip().startswith("%%"):
        return []
    lines = [f"{line}\n" for line in source.split("\n")]
    first = next((line for line in lines if line.strip()), "")
    indent = first[: len(first) - len(first.lstrip())]  # which IPython takes off every line
    return [*_recovered([line.removeprefix(indent) for line in lines], cell)]


def _recovered(lines: list[str], cell: int) -> Iterator[Statement]:
    """An error costs the top-level statement that it is in, and no other."""
    start, budget = 0, MOST_ERRORS

    def parsed(end: int) -> list[ast.stmt]:
        return ast.parse("\n" * start + "".join(lines[start:end])).body

    while start < len(lines):
        try:
            yield from _flat(parsed(len(lines)), lines, cell)
            return
        except UNPARSABLE as error:
            at = min(max(start, (getattr(error, "lineno", 0) or 0) - 1), len(lines) - 1)
            said = f"baris {at + 1}: `{lines[at].strip()[:200]}`"
            why = f"{said}. Pesan Python: {getattr(error, 'msg', error)}"
        budget -= 1
        if budget > 0 and (magic := LINE_MAGIC.match(lines[at])):
            lines[at] = f"{magic[1]}{magic['timed'] or 'pass'}\n"
            continue
        starts = [i for i in range(start + 1, len(lines)) if BEGINS_A_STATEMENT.match(lines[i])]
        for broken in [i for i in reversed(starts) if i <= at][:budget]:
            try:
                yield from _flat(parsed(broken), lines, cell)
                break
            except UNPARSABLE:
                budget -= 1
        else:
            broken = start
        end = next((i for i in starts if i > at and budget > 0), len(lines))
        yield Statement(cell, broken + 1, lines, None, end, why)
        start = end


def _flat(nodes: list[ast.stmt], lines: list[str], cell: int) -> Iterator[Statement]:
    """One import to a statement, and the definitions inside `try`, `if` and `with` too."""
    for node in nodes:
        parts: list[ast.stmt] = [node]
        if isinstance(node, ast.Import):
            parts = [ast.Import([alias]) for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            parts = [ast.ImportFrom(node.module, [alias], node.level) for alias in node.names]
        elif isinstance(node, ast.Try | ast.If | ast.With):
            yield from _flat([n for n in node.body if isinstance(n, DEFINITIONS)], lines, cell)
        line = min(each.lineno for each in [node, *getattr(node, "decorator_list", [])])
        yield from (Statement(cell, line, lines, part, node.end_lineno or line) for part in parts)


def _is_one_like(text: str, node: ast.stmt) -> bool:
    try:
        return [*map(ast.dump, ast.parse(text).body)] == [ast.dump(node)]
    except UNPARSABLE:
        return False


def _targets(target: ast.expr) -> Iterator[str]:
    match target:
        case ast.Name(name):
            yield name
        case ast.Tuple(parts) | ast.List(parts):
            yield from (name for part in parts for name in _targets(part))
        case ast.Subscript(inner) | ast.Starred(inner):
            yield from _targets(inner)
