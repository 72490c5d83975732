"""Progress bars, which appear only once a job has taken a second."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from tqdm import tqdm

from kmeans_lib.core.progress import WATCHER

PATIENCE = 1.0  # seconds


@contextmanager
def progress_bars() -> Iterator[None]:
    token = WATCHER.set(_bar)
    try:
        yield
    finally:
        WATCHER.reset(token)


def _bar(items: Sequence[Any], label: str) -> Iterable[Any]:
    """One bar at a time, for the outermost job: notebooks cannot stack them."""
    token = WATCHER.set(None)
    try:
        look = "{desc}: {bar:30} {n}/{total} [{elapsed}]"
        yield from tqdm(items, label, delay=PATIENCE, leave=False, bar_format=look)
    finally:
        WATCHER.reset(token)
