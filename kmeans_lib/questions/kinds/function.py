"""A function to write, tried on inputs from the smallest up."""

import ast
import inspect
import textwrap
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np

from kmeans_lib.core.arrays import Floats
from kmeans_lib.core.errors import quote
from kmeans_lib.questions.draw import Draw
from kmeans_lib.questions.key import Mistake
from kmeans_lib.questions.marking import names_of, not_right
from kmeans_lib.questions.method import Method, WrongWay, quietly
from kmeans_lib.questions.model import Prompt
from kmeans_lib.questions.runner.calling import Failure, Outcome, is_empty, try_each
from kmeans_lib.questions.runner.wire import encode
from kmeans_lib.questions.verdict import NOT_ATTEMPTED, Code, Unreadable, Verdict
from kmeans_lib.report.document import Paragraph

Inputs = tuple[Any, ...]
IN_PLACE = "Fungsi Anda mengubah masukan `{}`. Buat array baru, misalnya dengan `.copy()`."


@dataclass(frozen=True)
class Trial:
    inputs: Inputs
    expected: Any
    result: Any
    changed: Sequence[int]  # which inputs the function altered
    is_equal: bool

    @property
    def passed(self) -> bool:
        return self.is_equal and not self.changed


@dataclass(frozen=True)
class Function:
    """Soal menulis fungsi. Fungsi mahasiswa dibandingkan dengan `method` pada setiap `cases`.

    parameters: nama parameter, misalnya "x, centroids".
    observe: untuk fungsi yang acak; menerima fungsi itu dan sebuah masukan, lalu mengembalikan
        ringkasan yang dibandingkan dalam batas `tolerance`.
    solution: untuk tugas; kode jawaban yang benar, yang menjadi kunci dan pembahasannya.

    `cases` boleh berupa fungsi dari pengundi. Pada tugas, contoh untuk mahasiswa lalu diundi dari
    kode kelas, dan masukan ujinya dari rahasia dosen.
    """

    prompt: Prompt
    parameters: str
    method: Method
    cases: Sequence[Inputs] | Callable[[Draw], Sequence[Inputs]]
    observe: Callable[..., Any] | None = None
    tolerance: float = 1e-6
    solution: str = ""

    def blank(self, name: str) -> str:
        return f"def {name}({self.parameters}):\n    pass  # ganti baris ini dengan kode Anda"

    def drawn(self, draw: Draw) -> list[Inputs]:
        """The cases, from the smallest up."""
        cases = self.cases(draw) if callable(self.cases) else self.cases
        return sorted(cases, key=lambda inputs: sum(map(np.size, inputs)))

    @cached_property
    def inputs(self) -> list[Inputs]:
        return self.drawn(Draw(self.parameters))

    @cached_property
    def expected(self) -> list[Any]:
        return [self.method.right(*inputs) for inputs in self.inputs]

    @cached_property
    def labels(self) -> list[str]:
        """The same for equal cases, in whichever question."""
        return [str(encode(inputs)) for inputs in self.inputs]

    def mark(self, response: object) -> Verdict:
        if not callable(response):
            raise Unreadable(
                f"Yang diminta adalah fungsi dengan parameter {self.parameters}. Tulis dengan def."
            )
        if is_empty(response):
            return NOT_ATTEMPTED
        return self.judge(try_each(response, self.inputs, self.observe), _source_of(response))

    def judge(self, outcomes: Sequence[Outcome], source: str) -> Verdict:
        """From what the function gave for `inputs`, wherever it ran."""
        trials = [
            Trial(inputs, expected, result, changed, self.is_same(result, expected))
            for inputs, expected, (result, changed) in zip(
                self.inputs, self.expected, outcomes, strict=False
            )
        ]
        failed = [trial for trial in trials if not trial.passed]
        if not failed:
            return Verdict(1.0, f"Fungsi Anda lolos pada {len(trials)} masukan uji.")
        message, mistakes = self._diagnosis(source, trials, failed[0])
        # Tiny inputs pass by luck, so a function earns a share only once most of them do.
        share = (len(trials) - len(failed)) / len(self.inputs)
        return Verdict(share / 2 if share > 0.5 else 0.0, message, mistakes, self._shown(failed[0]))

    def example(self, name: str, case: int) -> Code:
        call = f"{name}({self.parameters})  # menghasilkan {_as_code(self.expected[case])}"
        return Code(f"{self._as_assignments(self.inputs[case])}\n{call}")

    def is_same(self, result: Any, expected: Any, leeway: float = 0) -> bool:
        if isinstance(expected, tuple):
            fits = isinstance(result, tuple | list) and len(result) == len(expected)
            return fits and all(map(partial(self.is_same, leeway=leeway), result, expected))
        numbers = as_numbers(result)
        if numbers is None or numbers.shape != np.shape(expected):
            return False
        return bool((numbers == expected).all()) or np.allclose(  # the first is far quicker
            numbers, expected, 1e-6, self.tolerance + leeway, equal_nan=True
        )

    def _diagnosis(
        self, source: str, trials: list[Trial], first: Trial
    ) -> tuple[str, tuple[str, ...]]:
        if isinstance(first.result, Failure):
            return first.result.message, ()
        if first.result is None:
            return "Fungsi Anda tidak mengembalikan apa pun. Akhiri dengan `return`.", (
                "no_return",
            )
        if not (first.is_equal or self.observe) and all(
            self.is_same(t.result, t.expected, 0.01) for t in trials
        ):
            return "Hasilnya sudah dekat. Jangan membulatkan apa pun di dalam fungsi.", ("rounded",)
        fits = [self._fits(way, trials, first) for way in self.method.wrong]
        ways = [
            way for way, fit in zip(self.method.wrong, fits, strict=True) if fit == max(fits) > 0
        ]
        # Stopping early looks the same whether the loop has no test or one that always holds.
        has_test = _stops_on_a_condition(source)
        ruled_out = {"one_step", "fixed_count"} if has_test else {"compared_with_itself"}
        ways = [*{way.name: way for way in ways if way.name not in ruled_out}.values()]
        causes = [Mistake(way.name, way.message, ()) for way in ways]
        messages, names = [], names_of(causes)
        if not first.is_equal:
            messages.append(
                not_right("Fungsi Anda", "hasilnya", causes)
                if causes
                else "Hasil fungsi Anda belum tepat."
            )
        if first.changed:
            messages.append(IN_PLACE.format(self._names[first.changed[0]]))
            names += ("input_changed",)
        return " ".join(messages), names

    def _fits(self, way: WrongWay, trials: list[Trial], first: Trial) -> int:
        """How many wrong results it gives: 0 unless that is the first one and most of the rest."""

        def gives(trial: Trial) -> bool:
            return self.is_same(trial.result, quietly(way.compute, *trial.inputs))

        wrong = [t for t in trials if not t.is_equal and not isinstance(t.result, Failure)]
        # A loose comparison fits by chance too easily, so there every result must fit.
        if first.is_equal or not all(map(gives, trials if self.observe else [first])):
            return 0
        count = sum(map(gives, wrong))
        return count if 2 * count > len(wrong) else 0

    @property
    def _names(self) -> list[str]:
        return [name.strip() for name in self.parameters.split(",")]

    def _as_assignments(self, inputs: Inputs) -> str:
        given = zip(self._names, inputs, strict=False)
        return "\n".join(f"{name} = {_as_code(value)}" for name, value in given)

    def _shown(self, trial: Trial) -> list[Paragraph | Code]:
        shown: list[Paragraph | Code] = [
            Paragraph("Inilah masukan uji terkecil yang gagal:"),
            Code(self._as_assignments(trial.inputs)),
        ]
        if isinstance(trial.result, Failure) or trial.result is None or trial.is_equal:
            return shown
        results = f"Hasil Anda: {_as_code(trial.result)}\nSeharusnya: {_as_code(trial.expected)}"
        lead = Paragraph("Berikut ringkasan dari banyak pemanggilan, seperti dijelaskan pada soal:")
        return [*shown, *[lead] * bool(self.observe), Code(results)]


def as_numbers(value: object) -> Floats | None:
    """A result as an array of floats, or None if it is not made of numbers."""
    try:
        array = np.asarray(value)
    except (ValueError, TypeError):
        return None
    return array.astype(float) if array.dtype.kind in "biuf" else None


def _source_of(function: Callable[..., Any]) -> str:
    try:
        return textwrap.dedent(inspect.getsource(function))
    except (OSError, TypeError):
        return ""


def _stops_on_a_condition(source: str) -> bool:
    """Has it a loop that some test can end? Then ending at once is the test's fault."""
    try:
        tree = ast.parse(source)
    except SyntaxError:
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


def _as_code(value: object) -> str:
    if isinstance(value, tuple) and len(value) < 5:
        return ", ".join(map(_as_code, value))
    if as_numbers(value) is None or np.size(np.asarray(value)) > 200:
        return quote(value)
    text = str(np.round(np.asarray(value) + 0, 4).tolist()).replace("inf", "np.inf")
    return f"np.array({text})" if isinstance(value, np.ndarray) and value.ndim else text
