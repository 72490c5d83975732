"""Sharing work among threads, which the kernels allow by releasing the interpreter's lock.

Numba's own parallel loops compile more slowly, and on GNU OpenMP they end a forked process.
"""

import os
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import TypeVar

import numba

THREADS: int = numba.config.NUMBA_NUM_THREADS  # type: ignore[attr-defined]
LEAST_SHARE = 1_000_000  # gaps; measuring fewer takes less time than waking a thread
SHARES_PER_THREAD = 3  # rows differ in cost, so a thread that ends early takes another share

Result = TypeVar("Result")


def shares(rows: int, gaps: int) -> list[slice]:
    """The rows in even slices, the same number for each thread that the work is worth."""
    worth = max(1, gaps // LEAST_SHARE)
    count = worth if worth < THREADS else THREADS * min(worth // THREADS, SHARES_PER_THREAD)
    return [slice(rows * i // count, rows * (i + 1) // count) for i in range(count)]


def in_threads(job: Callable[[slice], Result], slices: Iterable[slice]) -> list[Result]:
    """The job's result for each slice, in no particular order. The calling thread takes part."""
    waiting, results = deque(slices), []

    def work() -> None:
        while True:
            try:
                rows = waiting.popleft()
            except IndexError:
                return
            results.append(job(rows))

    helpers = [_pool(os.getpid()).submit(work) for _ in range(min(THREADS, len(waiting)) - 1)]
    try:
        work()
    finally:
        waiting.clear()  # after Ctrl+C, the others stop too
    for helper in helpers:
        if not helper.cancel():
            helper.result()
    return results


@cache
def _pool(process: int) -> ThreadPoolExecutor:
    """One for each process, since a forked child inherits the pool but not its threads."""
    return ThreadPoolExecutor(THREADS, "kmeans")
