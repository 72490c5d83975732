"""A function rebuilt from pieces of a notebook, in a namespace that has NumPy and little else."""

import __future__

import builtins
import linecache
import sys
from collections.abc import Iterable, Sequence
from types import CodeType
from typing import Any, NamedTuple, NoReturn

import numpy as np

from .calling import Failure, Outcome, Refused, call, try_each

ONLY_FOR_SHOW = {"matplotlib", "seaborn", "IPython"}  # drawing is harmless, and is skipped


class Piece(NamedTuple):
    """One statement. `cell` and `line` count from 1, and `cell` is 0 if it is not known."""

    text: str
    cell: int = 0
    line: int = 1

    def compiled(self, file_name: str = "") -> CodeType:
        # Annotations are never evaluated, so that one which names pandas needs no pandas.
        flags = __future__.annotations.compiler_flag
        return compile(self.padded, file_name, "exec", flags, dont_inherit=True)

    @property
    def padded(self) -> str:
        return "\n" * (self.line - 1) + self.text


def try_program(
    name: str, pieces: Iterable[Piece], cases: Iterable[Sequence[Any]]
) -> list[Outcome]:
    names: dict[str, Any] = {"__name__": "jawaban", "__builtins__": _builtins(), "np": np}
    for number, piece in enumerate(pieces):
        file_name = f"<sel ke-{piece.cell}> {number}" if piece.cell else f"<jawaban> {number}"
        linecache.cache[file_name] = (0, None, piece.padded.splitlines(True), file_name)
        if failure := call(exec, [piece.compiled(file_name), names], own=names):
            return [Outcome(failure)]
    if not callable(names.get(name)):
        return [Outcome(Failure(f"`{name}` bukan fungsi. Tulis jawabannya dengan `def`."))]
    return try_each(names[name], cases)


def _builtins() -> dict[str, Any]:
    notebooks = {"display": _Nothing(), "exit": sys.exit, "quit": sys.exit}
    return {**vars(builtins), **notebooks, "input": _no_input, "__import__": _import}


def _import(name: str, *rest: Any, **named: Any) -> Any:
    package = name.partition(".")[0]
    if package in ONLY_FOR_SHOW:
        return _Nothing()
    if package == "numpy" or package in sys.stdlib_module_names:
        return builtins.__import__(name, *rest, **named)
    raise Refused(
        f"Soal ini harus ditulis sendiri dengan NumPy dan pustaka bawaan Python, tanpa `{package}`."
    )


def _no_input(prompt: object = "") -> NoReturn:
    raise EOFError


class _Nothing:
    """Stands in for a drawing library: whatever is asked of it gives itself."""

    def __getattr__(self, name: str) -> "_Nothing":
        if name.startswith("__"):
            raise AttributeError(name)
        return self

    def __call__(self, *arguments: object, **named: object) -> "_Nothing":
        return self

    def __getitem__(self, index: object) -> "_Nothing":
        return self

    def __iter__(self) -> Any:  # figure, axes = plt.subplots()
        return iter((self, self))
