"""A function to write, tried on inputs from the smallest up."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np

from kmeans_lib.core.arrays import Floats
from kmeans_lib.core.errors import quote
from kmeans_lib.questions.calling import Failure, call, is_empty, stops_on_a_condition
from kmeans_lib.questions.key import Mistake
from kmeans_lib.questions.marking import names_of, not_right
from kmeans_lib.questions.method import Method, WrongWay, quietly
from kmeans_lib.questions.model import Prompt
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
    """

    prompt: Prompt
    parameters: str
    method: Method
    cases: Sequence[Inputs]
    observe: Callable[..., Any] | None = None
    tolerance: float = 1e-6

    def blank(self, name: str) -> str:
        return f"def {name}({self.parameters}):\n    pass  # ganti baris ini dengan kode Anda"

    @cached_property
    def _expected(self) -> list[tuple[Inputs, Any]]:
        from_small = sorted(self.cases, key=lambda inputs: sum(map(np.size, inputs)))
        return [(inputs, self.method.right(*inputs)) for inputs in from_small]

    def mark(self, response: object) -> Verdict:
        if not callable(response):
            raise Unreadable(
                f"Yang diminta adalah fungsi dengan parameter {self.parameters}. Tulis dengan def."
            )
        if is_empty(response):
            return NOT_ATTEMPTED
        trials = []
        for inputs, expected in self._expected:
            trials.append(trial := self._try(response, inputs, expected))
            if isinstance(trial.result, Failure) and trial.result.is_endless:
                break
        failed = [trial for trial in trials if not trial.passed]
        if not failed:
            return Verdict(1.0, f"Fungsi Anda lolos pada {len(trials)} masukan uji.")
        message, mistakes = self._diagnosis(response, trials, failed[0])
        # Tiny inputs pass by luck, so a function earns a share only once most of them do.
        share = (len(trials) - len(failed)) / len(self.cases)
        return Verdict(share / 2 if share > 0.5 else 0.0, message, mistakes, self._shown(failed[0]))

    def _try(self, function: Callable[..., Any], inputs: Inputs, expected: Any) -> Trial:
        copies = [each.copy() if isinstance(each, np.ndarray) else each for each in inputs]
        result = call(function, copies, self.observe)
        changed = [i for i, each in enumerate(copies) if not np.array_equal(each, inputs[i])]
        return Trial(inputs, expected, result, changed, self._same(result, expected))

    def _same(self, result: Any, expected: Any, leeway: float = 0) -> bool:
        if isinstance(expected, tuple):
            fits = isinstance(result, tuple | list) and len(result) == len(expected)
            return fits and all(map(partial(self._same, leeway=leeway), result, expected))
        numbers = as_numbers(result)
        if numbers is None or numbers.shape != np.shape(expected):
            return False
        return np.allclose(numbers, expected, 1e-6, self.tolerance + leeway, equal_nan=True)

    def _diagnosis(
        self, function: Any, trials: list[Trial], first: Trial
    ) -> tuple[str, tuple[str, ...]]:
        if isinstance(first.result, Failure):
            return first.result.message, ()
        if first.result is None:
            return "Fungsi Anda tidak mengembalikan apa pun. Akhiri dengan `return`.", (
                "no_return",
            )
        if not (first.is_equal or self.observe) and all(
            self._same(t.result, t.expected, 0.01) for t in trials
        ):
            return "Hasilnya sudah dekat. Jangan membulatkan apa pun di dalam fungsi.", ("rounded",)
        fits = [self._fits(way, trials, first) for way in self.method.wrong]
        ways = [
            way for way, fit in zip(self.method.wrong, fits, strict=True) if fit == max(fits) > 0
        ]
        # Stopping early looks the same whether the loop has no test or one that always holds.
        has_test = stops_on_a_condition(function)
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
            return self._same(trial.result, quietly(way.compute, *trial.inputs))

        wrong = [t for t in trials if not t.is_equal and not isinstance(t.result, Failure)]
        # A loose comparison fits by chance too easily, so there every result must fit.
        if first.is_equal or not all(map(gives, trials if self.observe else [first])):
            return 0
        count = sum(map(gives, wrong))
        return count if 2 * count > len(wrong) else 0

    @property
    def _names(self) -> list[str]:
        return [name.strip() for name in self.parameters.split(",")]

    def _shown(self, trial: Trial) -> list[Paragraph | Code]:
        given = zip(self._names, trial.inputs, strict=False)
        shown: list[Paragraph | Code] = [
            Paragraph("Inilah masukan uji terkecil yang gagal:"),
            Code("\n".join(f"{name} = {_as_code(value)}" for name, value in given)),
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


def _as_code(value: object) -> str:
    if isinstance(value, tuple) and len(value) < 5:
        return ", ".join(map(_as_code, value))
    if as_numbers(value) is None or np.size(np.asarray(value)) > 200:
        return quote(value)
    text = str(np.round(np.asarray(value) + 0, 4).tolist()).replace("inf", "np.inf")
    return f"np.array({text})" if isinstance(value, np.ndarray) and value.ndim else text
