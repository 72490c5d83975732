"""One right option among several, each with its reason."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from string import ascii_uppercase
from typing import NamedTuple

from kmeans_lib.questions.draw import Draw
from kmeans_lib.questions.model import Prompt
from kmeans_lib.questions.tokens import BLANK
from kmeans_lib.questions.verdict import NOT_ATTEMPTED, Unreadable, Verdict
from kmeans_lib.report.document import Block, Bullets, Paragraph


class Option(NamedTuple):
    text: str
    reason: str
    is_right: bool


@dataclass(frozen=True)
class Choice:
    """Soal pilihan ganda. `reasons` memetakan setiap pilihan ke penjelasannya.

    Tuliskan pilihan yang benar paling dulu; urutannya diacak sebelum ditampilkan.
    """

    stem: Prompt
    reasons: Mapping[str, str]
    order: Sequence[int] = ()  # an assignment sets it, differently for each student

    @cached_property
    def options(self) -> dict[str, Option]:
        """Menurut hurufnya."""
        options = [Option(*pair, i == 0) for i, pair in enumerate(self.reasons.items())]
        order = self.order or Draw([*self.reasons]).sample(range(len(options)), len(options))
        return {letter: options[i] for letter, i in zip(ascii_uppercase, order, strict=False)}

    @property
    def prompt(self) -> list[str | Block]:
        lettered = Bullets([f"{letter}. {option.text}" for letter, option in self.options.items()])
        return [*([self.stem] if isinstance(self.stem, str) else self.stem), lettered]

    def blank(self, name: str) -> str:
        return f'{name} = "{BLANK}"'

    def mark(self, response: object) -> Verdict:
        if isinstance(response, str):
            if not (typed := _plain(response)):
                return NOT_ATTEMPTED
            spellings = [
                {_plain(way): option for way in (option.text, f"{letter} {option.text}")}
                for letter, option in self.options.items()
            ]
            for known in [
                {_plain(letter): each for letter, each in self.options.items()},
                *spellings,
            ]:
                if typed in known:
                    text, reason, is_right = known[typed]
                    chosen = Paragraph(f"Pilihan Anda: {text}")
                    return Verdict(float(is_right), reason, as_read=[chosen])
        letters = ", ".join(f'"{letter}"' for letter in self.options)
        raise Unreadable(f"Tulis satu huruf pilihan Anda di dalam tanda kutip: {letters}.")


def _plain(text: str) -> str:
    return " ".join(re.sub(r"[()?.\"']", " ", text.casefold()).split())
