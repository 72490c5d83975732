"""The Hasil sheet, which picks its numbers from whichever iteration the run stops at."""

from collections.abc import Sequence

import numpy as np

from kmeans_lib.core.metrics import EUCLIDEAN
from kmeans_lib.core.notation import cluster_name
from kmeans_lib.core.objective import squared_errors
from kmeans_lib.report.calculation import NO_MEMBERS, Calculation, levels
from kmeans_lib.report.excel.centres import Source
from kmeans_lib.report.excel.iteration import IterationSheet
from kmeans_lib.report.excel.page import Area, Entry, Live, Page

UNFINISHED = "BELUM SELESAI: masukan ini memerlukan lebih banyak iterasi. Buat ulang berkasnya."


def write_results(
    page: Page, this: Calculation, source: Source, sheets: Sequence[IterationSheet]
) -> None:
    run, inputs = this.run, source.inputs
    features, width, named = run.data.features, len(run.data.features), this.order_by is not None
    stopped_at = sheets[-1].stopped_at
    page.say(
        Live(f'IF({stopped_at}=0,"{UNFINISHED}","Perhitungan selesai.")', "Perhitungan selesai.")
    )
    summary = page.reserve(["Ukuran", "Nilai"], 2)
    header = ["Centroid akhir", *features, "Banyak anggota", *["Nama klaster"] * named]
    centroids = page.reserve(header, run.k)
    in_units = page.reserve(["Dalam satuan asli", *features], run.k) if this.scaling else None
    header = [run.data.heading, "Klaster", "Kuadrat jarak ke centroid", *["Nama klaster"] * named]
    table = page.reserve(header, len(run.data))
    labels, sizes = table.part(column=0), centroids.part(column=width)

    def final(cells: Sequence[Area]) -> str:
        """An error while the run is unfinished, so that no stale result can be mistaken for it."""
        return f"CHOOSE({summary.part(0)},{','.join(map(str, cells))})"

    iterations = Live(f"IF({stopped_at}=0,NA(),{stopped_at})", run.n_iter)
    sse = Live(f"SUM({table.part(column=1)})", run.sse)
    page.fill(summary, [["Banyak iterasi", iterations], ["SSE", sse]])

    names, rows = this.names, []
    for c, size in enumerate(np.bincount(run.labels, minlength=run.k)):
        row: list[Entry] = [cluster_name(c)]
        for j, value in enumerate(run.centroids[c]):
            row.append(Live(final([sheet.new_centroids.part(c, j) for sheet in sheets]), value))
        rows.append([*row, Live(f"COUNTIF({labels},{c + 1})", size)])
    if named:
        ranked, words = centroids.part(column=this.order_by), _write_levels(page, run.k)
        for c, row in enumerate(rows):
            rank = f"1+SUMPRODUCT(({sizes}>0)*({ranked}<{ranked.part(c)}-{inputs.slack}))"
            name = f'INDEX({words},COUNTIF({sizes},">0"),{rank})'
            row.append(Live(f'IF({sizes.part(c)}=0,"{NO_MEMBERS}",{name})', names[c]))
    page.fill(centroids, rows)
    if in_units and inputs.divisor and inputs.offset:
        page.fill(in_units, _unscaled_rows(this, centroids, inputs.offset, inputs.divisor))

    squares = squared_errors(run.data, run.labels, run.centroids, EUCLIDEAN)
    rows = []
    for i, label in enumerate(run.labels):
        own = f"INDEX({centroids.part(column=0, width=width)},{labels.part(i)},0)"
        row = [source.name(i), Live(final([sheet.labels.part(i) for sheet in sheets]), label + 1)]
        row.append(Live(f"SUMXMY2({inputs.points.part(i)},{own})", squares[i]))
        if named:
            row.append(
                Live(f"INDEX({centroids.part(column=width + 1)},{labels.part(i)})", names[label])
            )
        rows.append(row)
    page.fill(table, rows)


def _write_levels(page: Page, k: int) -> Area:
    area = page.reserve(["Banyak klaster berisi", *(f"Urutan {n + 1}" for n in range(k))], k)
    page.fill(area, ([count, *levels(count)] for count in range(1, k + 1)))
    return area


def _unscaled_rows(
    this: Calculation, scaled: Area, offset: Area, divisor: Area
) -> list[list[Entry]]:
    def entry(c: int, j: int, value: float) -> Entry:
        return Live(f"{scaled.part(c, j)}*{divisor.part(0, j)}+{offset.part(0, j)}", value)

    return [
        [cluster_name(c), *(entry(c, j, value) for j, value in enumerate(centroid))]
        for c, centroid in enumerate(this.in_original_units(this.run.centroids))
    ]
