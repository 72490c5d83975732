"""A typed hand calculation, cut into its iterations."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import takewhile

from kmeans_lib.core.dataset import Dataset
from kmeans_lib.core.notation import cluster_names
from kmeans_lib.questions.grids import under
from kmeans_lib.questions.memberships import (
    Labels,
    counted_either_way,
    in_two_clusters,
    readings_of,
)
from kmeans_lib.questions.tokens import (
    Line,
    Token,
    cluster_in,
    is_cluster,
    lines_of,
    values_in,
    word_for,
)
from kmeans_lib.questions.verdict import Unreadable

MOST_PAGES = 30
FIRST_HEADING = re.compile(r"\s*iterasi *(?:ke-? ?)?(\d{1,2})\b", re.IGNORECASE)
PARTS = ("jarak", "klaster", "centroid")
HOW = (
    "Isi tabel yang disediakan, atau tulis satu list berisi (jarak, klaster, centroid baru) untuk "
    "setiap iterasi."
)


@dataclass
class Page:
    """One iteration as written. A part that was left out is empty."""

    distances: list[Line] = field(default_factory=list)
    readings: list[Labels] = field(default_factory=list)  # of the labels
    centroids: list[Line] = field(default_factory=list)

    @property
    def is_blank(self) -> bool:
        has_labels = any(label is not None for labels in self.readings for label in labels)
        return not (has_labels or has_numbers([*self.distances, *self.centroids]))


def has_numbers(lines: Sequence[Line]) -> bool:
    return any(isinstance(token, float) for line in lines for token in line)


def pages_of(response: object, data: Dataset, k: int) -> list[Page]:
    """Pages that are still all blank are left out."""
    if isinstance(response, str):
        if (first := FIRST_HEADING.match(response)) and int(first[1]) > 1:
            raise Unreadable(
                f"Jawaban ini dimulai dari iterasi {first[1]}. Tulis semua iterasi, mulai dari "
                "iterasi 1, di dalam satu pasang tanda kutip."
            )
        pages = _Sheet(data, k).pages(lines_of(response, [*data.names, *data.features]))
        if not pages and response.strip(" \n?"):
            raise Unreadable(f"Tidak ada tabel yang terbaca. {HOW}")
    elif isinstance(response, list | tuple):
        pages = [_from_parts(each, data, k) for each in response[: MOST_PAGES + 1]]
    else:
        raise Unreadable(f"Jawaban ini tidak dapat dibaca. {HOW}")
    if len(pages) > MOST_PAGES:
        raise Unreadable(f"Jawaban ini memuat lebih dari {MOST_PAGES} iterasi. Periksa isinya.")
    return [page for page in pages if not page.is_blank]


def _from_parts(parts: object, data: Dataset, k: int) -> Page:
    if isinstance(parts, Mapping) and set(parts) <= set(PARTS):
        parts = [parts.get(name) for name in PARTS]
    if not isinstance(parts, list | tuple) or len(parts) not in (2, 3):
        raise Unreadable(f"Jawaban ini tidak dapat dibaca. {HOW}")
    names = [*data.names, *data.features]
    distances, labels, *centroids = (
        [] if p is None or p is ... else lines_of(p, names) for p in parts
    )
    return Page(distances, readings_of(labels, data, k) if labels else [], *centroids)


class _Sheet:
    """Text, read line by line. Any line that is neither a point's nor a centroid's is a remark."""

    def __init__(self, data: Dataset, k: int) -> None:
        self.k, self.names = k, [*map(word_for, data.names)]
        self.features = [*map(word_for, data.features)]
        self.clusters = [*map(word_for, cluster_names(k))]
        self.points: dict[Token, Line] = dict(zip(self.names, data.points.tolist(), strict=True))
        self.header: Line = []
        self.distances: list[dict[Token, Line]] = []
        self.labels: list[dict[Token, Token]] = []
        self.centroids: list[list[Line]] = []

    def pages(self, lines: Sequence[Line]) -> list[Page]:
        has_names = any(token in self.names for line in lines for token in line)
        for line in self._upright(lines):
            lead = line[: line.index(values[0])] if (values := values_in(line)) else line
            name = next((token for token in line[:2] if token in self.names), None)
            is_bare = bool(values) and not lead
            if name is not None and (values or is_cluster(line[-1])):
                is_working = bool(values) and any(map(is_cluster, lead))  # D(P1, C1) = …
                if not is_working and line != [name, *self.points[name]]:  # or the data restated
                    self._add_point(name, line)
            elif is_bare and not has_names and (len(values) > self.k or is_cluster(line[-1])):
                count = len(self.distances[-1]) if self.distances else 0
                self._add_point(self.names[count % len(self.names)], line)
            elif (
                values
                and self.centroids
                and (is_bare or set(lead) & {*self.clusters, *self.features})
            ):
                self.centroids[-1] += [line] if self.centroids[-1] else [self.header, line]
            elif not values and len(line) > 1:
                self.header = line
        return [*map(self._page, self.distances, self.labels, self.centroids)]

    def _upright(self, lines: Sequence[Line]) -> Iterator[Line]:
        """A table with the points across it, as many books have it, becomes a line per point."""
        position, width = 0, len(self.names)

        def fits(row: Line) -> bool:
            return len(row) - width in (0, 1) and row[-1] not in self.names

        while position < len(lines):
            line, position = lines[position], position + 1
            across = [token for token in line if token in self.names]
            if len(across) == width and (rows := [*takewhile(fits, lines[position:])]):
                position += len(rows)
                rows.sort(key=lambda row: (cluster_in(row[0]) or 0) if values_in(row) else self.k)
                yield from map(list, zip(across, *(row[-width:] for row in rows), strict=True))
            else:
                yield line

    def _add_point(self, name: Token, line: Line) -> None:
        values, header = values_in(line), self.header
        if len({*filter(is_cluster, line)}) > 1:
            raise in_two_clusters(name)
        is_repeated = not self.distances or name in self.distances[-1]
        is_membership = not values or (len(values) == self.k and self._flagged(values))
        if is_repeated and self.distances and is_membership and not self.centroids[-1]:
            self.labels[-1][name] = self._flagged(values) or line[-1]  # a second table
            return
        if is_repeated:
            self.distances.append({})
            self.labels.append({})
            self.centroids.append([])
        picked = values_in([token for word in self.clusters for token in under(line, header, word)])
        labels = [*filter(is_cluster, line), *under(line, header, "klaster")]
        if len(values) >= 2 * self.k and (flagged := self._flagged(values[-self.k :])):
            labels, values = [*labels, flagged], values[: -self.k]
        elif not any(map(is_cluster, line)) and len(values) > self.k:
            labels.append(values.pop())
        self.distances[-1][name] = [*(picked if len(picked) == self.k else values[-self.k :])]
        self.labels[-1][name] = labels[0] if labels else None

    def _flagged(self, values: Sequence[float | None]) -> Token:
        """The cluster that these numbers mark, if they are a row of a membership matrix."""
        marks_one = values.count(1) == 1 and values.count(0) == self.k - 1
        return self.clusters[values.index(1)] if marks_one else None

    def _page(
        self, distances: dict[Token, Line], labels: dict[Token, Token], centroids: list[Line]
    ) -> Page:
        blank: Line = [None] * self.k
        rows = [[name, *distances.get(name, blank)] for name in self.names]
        return Page(rows, counted_either_way([*map(labels.get, self.names)], self.k), centroids)
