"""Calling a student's function in their own kernel, without its errors or loops escaping.

This guards against accidents. It is no sandbox: the code is the student's, on their own machine.
"""

import ast
import dis
import inspect
import io
import sys
import textwrap
import traceback
import warnings
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass
from types import FrameType
from typing import Any

MOST_LINES = 1_000_000  # per call; a count, unlike a clock, is the same on every machine
GLOSSES: dict[type[BaseException], str] = {
    NameError: (
        "Ada nama yang belum dikenal. Periksa ejaannya, dan jalankan dulu sel yang membuatnya."
    ),
    IndexError: "Ada indeks yang melewati batas, atau array yang dimensinya lain dari dugaan Anda.",
    ZeroDivisionError: "Ada pembagian dengan nol.",
    TypeError: "Ada nilai yang jenisnya tidak cocok, atau banyak parameternya tidak sesuai.",
    ValueError: "Periksa ukuran array Anda dengan `.shape`.",
    RecursionError: "Fungsi ini memanggil dirinya tanpa henti.",
}


@dataclass(frozen=True)
class Failure:
    message: str
    is_endless: bool = False


class _TooLong(BaseException):
    """Not an Exception, so that the student's `except Exception` cannot swallow it."""


def call(
    function: Callable[..., Any], inputs: Sequence[Any], observe: Callable[..., Any] | None = None
) -> Any:
    """The function's result or a `Failure`. What it prints and warns is dropped."""
    own, lines = getattr(function, "__globals__", None), 0

    def count(frame: FrameType, event: str, argument: object) -> Any:
        nonlocal lines
        if (lines := lines + 1) > MOST_LINES:
            raise _TooLong
        return count if frame.f_globals is own else None

    def counted(*arguments: Any) -> Any:
        nonlocal lines
        lines, tracer = 0, sys.gettrace()
        sys.settrace(count)
        try:
            return function(*arguments)
        finally:
            sys.settrace(tracer)

    try:
        with redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
            return observe(counted, *inputs) if observe else counted(*inputs)
    except _TooLong:
        return Failure(
            "Fungsi Anda tidak kunjung selesai. Periksa syarat berhenti perulangannya.", True
        )
    except (Exception, SystemExit) as error:
        return Failure(_described(error, own))


def _described(error: BaseException, own: object) -> str:
    """The error and the student's own line, without a traceback."""
    walked = traceback.walk_tb(error.__traceback__)
    theirs = traceback.StackSummary.extract(step for step in walked if step[0].f_globals is own)
    place = f" pada baris `{theirs[-1].line}`" if theirs and theirs[-1].line else ""
    gloss = next((text for kind, text in GLOSSES.items() if isinstance(error, kind)), "")
    said = textwrap.shorten(f"{type(error).__name__}: {error}", 200)
    return f"Fungsi Anda berhenti dengan galat{place}. {gloss} Pesan Python: {said}".replace(
        "  ", " "
    )


def is_empty(function: object) -> bool:
    """Does it do nothing at all, as the function that the student was given?"""
    if not inspect.isfunction(function):
        return False
    idle = {"RESUME", "NOP", "RETURN_VALUE"}
    return all(
        op.opname in idle or (op.opname.endswith("_CONST") and op.argval is None)
        for op in dis.get_instructions(function)
    )


def stops_on_a_condition(function: Callable[..., Any]) -> bool:
    """Has it a loop that some test can end? Then ending at once is the test's fault."""
    try:
        tree = ast.parse(textwrap.dedent(inspect.getsource(function)))
    except (OSError, TypeError, SyntaxError):
        return False
    for loop in ast.walk(tree):
        if isinstance(loop, ast.While) and not isinstance(loop.test, ast.Constant):
            return True
        tests = [node for node in ast.walk(loop) if isinstance(node, ast.If)]
        exits = [
            n for test in tests for n in ast.walk(test) if isinstance(n, ast.Break | ast.Return)
        ]
        if isinstance(loop, ast.While | ast.For) and exits:
            return True
    return False
