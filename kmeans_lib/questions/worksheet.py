"""A typed hand calculation, cut into its iterations."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from kmeans_lib.core.dataset import Dataset
from kmeans_lib.questions.tokens import Line, Token, cluster_in, lines_of, values_in, word_for
from kmeans_lib.questions.verdict import Unreadable

MOST_PAGES = 30
PARTS = ("jarak", "klaster", "centroid")
HOW = (
    "Isi tabel yang disediakan, atau tulis satu list berisi (jarak, klaster, centroid baru) untuk "
    "setiap iterasi."
)


@dataclass
class Page:
    """One iteration as written. A part that was left out is empty."""

    distances: list[Line] = field(default_factory=list)
    labels: list[Token] = field(default_factory=list)
    centroids: list[Line] = field(default_factory=list)

    @property
    def is_blank(self) -> bool:
        has_labels = any(token is not None for token in self.labels)
        return not (has_labels or has_numbers([*self.distances, *self.centroids]))


def has_numbers(lines: Sequence[Line]) -> bool:
    return any(isinstance(token, float) for line in lines for token in line)


def pages_of(response: object, data: Dataset, k: int) -> list[Page]:
    """Pages that are still all blank are left out."""
    names = data.names
    if isinstance(response, str):
        pages = _from_text(lines_of(response, [*names, *data.features]), names, k)
        if not pages and response.strip(" \n?"):
            raise Unreadable(f"Tidak ada tabel yang terbaca. {HOW}")
    elif isinstance(response, list | tuple):
        pages = [_from_parts(each, [*names, *data.features]) for each in response[: MOST_PAGES + 1]]
    else:
        raise Unreadable(f"Jawaban ini tidak dapat dibaca. {HOW}")
    if len(pages) > MOST_PAGES:
        raise Unreadable(f"Jawaban ini memuat lebih dari {MOST_PAGES} iterasi. Periksa isinya.")
    return [page for page in pages if not page.is_blank]


def _from_parts(parts: object, names: list[str]) -> Page:
    if isinstance(parts, Mapping) and set(parts) <= set(PARTS):
        parts = [parts.get(name) for name in PARTS]
    if not isinstance(parts, list | tuple) or len(parts) not in (2, 3):
        raise Unreadable(f"Jawaban ini tidak dapat dibaca. {HOW}")
    distances, labels, *centroids = (
        [] if p is None or p is ... else lines_of(p, names) for p in parts
    )
    tokens = [
        t for line in labels for t in line if not isinstance(t, str) or cluster_in(t) is not None
    ]
    return Page(distances, tokens, *centroids)


def _from_text(lines: Sequence[Line], names: list[str], k: int) -> list[Page]:
    """An iteration is a line for each point, and then a line for each centroid."""
    words = [*map(word_for, names)]
    iterations: list[tuple[list[Line], list[Line]]] = []
    for above, line in zip([[], *lines], lines, strict=False):
        points, centroids = iterations[-1] if iterations else ([], [])
        if str(line[0]).startswith("iterasi"):
            iterations.append(([], []))
        elif not values_in(line):
            continue
        elif _is_centroid(line, words):
            # Centroids above their table are only those in use. The first brings its heading.
            heading = [] if centroids or values_in(above) else [above]
            centroids += [*heading, line] if points else []
        elif iterations and not centroids and len(points) < len(names):
            points.append(line)
        else:
            iterations.append(([line], []))
    return [_page(points, centroids, words, k) for points, centroids in iterations if points]


def _is_centroid(line: Line, words: list[str]) -> bool:
    """Does a cluster's name, and no point's, stand before the line's numbers?"""
    lead = line[: line.index(values_in(line)[0])]
    return not set(lead) & set(words) and any(cluster_in(token) is not None for token in lead)


def _page(points: list[Line], centroids: list[Line], words: list[str], k: int) -> Page:
    """A point's line ends in its distances and then its cluster."""
    named = [next((token for token in line if token in words), None) for line in points]
    if set(named) == set(words) and len(points) == len(words):
        points = [points[named.index(word)] for word in words]
    rows = [
        [t for t in line if not isinstance(t, str) or cluster_in(t) is not None] for line in points
    ]
    if len(rows) != len(words):
        raise Unreadable(
            f"Ada iterasi yang berisi {len(rows)} baris data, padahal datanya {len(words)}."
        )
    has_cluster = [len(row) > k or cluster_in(row[-1]) is not None for row in rows]
    labels = [row[-1] if has else None for row, has in zip(rows, has_cluster, strict=True)]
    distances = [
        (row[:-1] if has else row)[-k:] for row, has in zip(rows, has_cluster, strict=True)
    ]
    return Page(distances, labels, centroids)
