"""A question: a name, hints, and a recipe that makes its task from a seed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Protocol, Self

from kmeans_lib.core.errors import one_of
from kmeans_lib.questions.draw import Draw
from kmeans_lib.questions.verdict import NOT_ATTEMPTED, Unreadable, Verdict
from kmeans_lib.report.document import Block, Paragraph

LEVELS = ("mudah", "sedang", "sulit")
Prompt = str | Sequence[str | Block]


class Task(Protocol):
    """One kind of thing to ask, with its data filled in."""

    @property
    def prompt(self) -> Prompt: ...

    def blank(self, name: str) -> str:
        """The code that a student starts from."""

    def mark(self, response: object) -> Verdict:
        """May raise `Unreadable`."""


@dataclass(frozen=True)
class Question:
    """Sebuah soal. `name` sekaligus menjadi nama variabel atau fungsi jawabannya."""

    name: str
    recipe: Callable[[Draw], Task] = field(repr=False)
    hints: Sequence[str] = field(default=(), repr=False)
    level: str = "sedang"
    seed: object = 0

    @cached_property
    def task(self) -> Task:
        return self.recipe(Draw(f"{self.name}/{self.seed}"))

    @property
    def statement(self) -> list[Block]:
        prompt = self.task.prompt
        parts = [prompt] if isinstance(prompt, str) else prompt
        return [Paragraph(part) if isinstance(part, str) else part for part in parts]

    def variant(self, seed: object) -> Self:
        """Soal yang sama dengan undian data yang lain."""
        return replace(self, seed=seed)

    def mark(self, response: object) -> Verdict:
        """Nilai sebuah jawaban, dan sebutkan kesalahannya bila dikenali."""
        if response is None or response is ... or isinstance(response, Question):
            return NOT_ATTEMPTED
        try:
            return self.task.mark(response)
        except Unreadable as problem:
            return Verdict(0, str(problem), problem.mistakes)


KNOWN: dict[str, Question] = {}


def question(*hints: str, level: str = "sedang") -> Callable[[Callable[[Draw], Task]], Question]:
    """Jadikan sebuah fungsi sebagai soal yang dikenal oleh `ask`, `check`, dan `hint`.

    Fungsi itu menerima pengundi (`Draw`) dan mengembalikan `Number`, `Table`, `Partition`,
    `Calculation`, `Choice`, atau `Function`. Nama fungsi menjadi nama soal.

    hints: petunjuk, dari yang paling samar sampai yang paling jelas.
    level: "mudah", "sedang", atau "sulit".
    """

    def register(recipe: Callable[[Draw], Task]) -> Question:
        made = Question(recipe.__name__, recipe, hints, one_of("level", level, LEVELS))
        KNOWN[made.name] = made
        return made

    return register
