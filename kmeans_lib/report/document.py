"""What a report is made of, whatever the format that it ends up in.

Anything as long as the data is a `Lazy` list. A screen asks it for a few items, a file can ask
for all, and no text is made for the items that nobody asks for.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Generic, Literal, TypeAlias, TypeVar

from kmeans_lib.report.formula import Equation, Formula

Item = TypeVar("Item")


@dataclass(frozen=True)
class Gap:
    """Stands where `count` items were left out."""

    count: int


@dataclass(frozen=True)
class Lazy(Generic[Item]):
    """`count` items, made on request. A shortened list prefers the `notable` positions."""

    count: int
    make: Callable[[int], Item]
    notable: Sequence[int] = ()

    def shown(self, most: int | None) -> Iterator[Item | Gap]:
        """About `most` items (None for all), with a gap wherever some are left out."""
        following = 0
        for position in self._positions(most):
            if position > following:
                yield Gap(position - following)
            yield self.make(position)
            following = position + 1
        if following < self.count:
            yield Gap(self.count - following)

    def _positions(self, most: int | None) -> Sequence[int]:
        if most is None or self.count <= most:
            return range(self.count)
        chosen: set[int] = set()
        for position in chain(self.notable[: (most + 2) // 3], [0, self.count - 1], range(most)):
            if len(chosen) < most:
                chosen.add(int(position))
        # A note about one missing item would take as much room as the item.
        return sorted(chosen | {position + 1 for position in chosen if position + 2 in chosen})


def listing(items: Sequence[Item]) -> Lazy[Item]:
    return Lazy(len(items), items.__getitem__)


@dataclass(frozen=True)
class Cell:
    """`mark` is "chosen" for the winner of a comparison, and "tied" for one that equals it."""

    text: str
    numeric: bool = False
    mark: Literal["", "chosen", "tied"] = ""
    cluster: int | None = None


Row = Sequence[Cell]


@dataclass(frozen=True)
class Table:
    caption: str
    header: Sequence[str]
    rows: Lazy[Row]


@dataclass(frozen=True)
class Paragraph:
    text: str


@dataclass(frozen=True)
class Bullets:
    items: Sequence[str]


@dataclass(frozen=True)
class Names:
    """A lead-in and a list that runs on in the same sentence."""

    lead: str
    names: Lazy[str]


@dataclass(frozen=True)
class Equations:
    lines: Lazy[Equation]


@dataclass(frozen=True)
class Definition:
    """A general formula, on a line of its own."""

    formula: Formula


@dataclass(frozen=True)
class Beside:
    """Tables that stand side by side where there is room."""

    tables: Sequence[Table]


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence["Block"]


Block: TypeAlias = Section | Paragraph | Bullets | Names | Definition | Equations | Table | Beside
