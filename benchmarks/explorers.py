"""Each explorer that takes the user's data, in the kernel, on a usual table and ten times that."""

import time
from collections.abc import Callable
from statistics import median

import pandas as pd

import kmeans_lib as km
from benchmarks.course import in_the_kernel
from benchmarks.data import blobs
from kmeans_lib.widgets.explorer import Explorer

ROWS, WIDTH, K = (514, 5140), 6, 4


def openers(n: int) -> dict[str, Callable[[], Explorer]]:
    table = pd.DataFrame(blobs(n, WIDTH, K).round(2)).add_prefix("Ukuran ")
    run, file = km.kmeans(table, K), table.to_csv(index=False).encode()
    flat = km.kmeans(table.iloc[:, :2], K)
    return {
        "stepper": lambda: km.widgets.stepper(run),
        "borders": lambda: km.widgets.borders(flat),
        "descent": lambda: km.widgets.descent(run),
        "stop_rules": lambda: km.widgets.stop_rules(run),
        "plus_plus": lambda: km.widgets.plus_plus(table, K),
        "starts": lambda: km.widgets.starts(table, K),
        "silhouettes": lambda: km.widgets.silhouettes(run),
        "choice_of_k": lambda: km.widgets.choice_of_k(table),
        "scaling": lambda: km.widgets.scaling(table, K),
        "upload": lambda: km.widgets.upload(file),
    }


def milliseconds(opener: Callable[[], Explorer]) -> str:
    """To open it, then the median and the slowest first visit to a notch."""
    began = time.perf_counter()
    try:
        explorer = opener()
    except km.InputError:
        return "refused | |"
    opening, moves = 1000 * (time.perf_counter() - began), in_the_kernel(explorer)
    return f"{opening:,.0f} | {median(moves):,.0f} | {max(moves):,.0f}"


def main() -> None:
    print("| ms |", *(f"{n:,} rows: opening | Median move | Slowest |" for n in ROWS))
    print("|---" * (3 * len(ROWS) + 1) + "|")
    sizes = [*map(openers, ROWS)]
    sizes[0]["stepper"]()  # loads the libraries
    for name in sizes[0]:
        print(f"| {name} |", *(f"{milliseconds(size[name])} |" for size in sizes), flush=True)


if __name__ == "__main__":
    main()
