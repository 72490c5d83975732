"""What the clusters are like, in the units of the original data."""

import numpy as np

from kmeans_lib.core.notation import Notation, cluster_name
from kmeans_lib.report.calculation import Calculation
from kmeans_lib.report.document import Block, Cell, Figure, Lazy, Paragraph, Row, Table, listing


def profile_part(this: Calculation) -> list[Block]:
    run, data = this.run, this.original
    in_units, titles = this.in_original_units(run.centroids), _titles(this)

    def scatter() -> bytes:
        from kmeans_lib.plots.charts import cluster_map

        shown = (data, in_units) if len(data.features) <= 2 else (run.data, run.centroids)
        return cluster_map(*shown, run.labels, titles)

    def profile() -> bytes:
        from kmeans_lib.plots.charts import cluster_profiles

        return cluster_profiles(data, in_units, titles)

    blocks: list[Block] = [
        naming(this),
        centroids_in_units(this),
    ]
    if len(data.features) > 1:
        blocks.append(
            Figure("Profil klaster: letak centroid dalam rentang setiap atribut", profile)
        )
    flattened = ", diproyeksikan ke dua komponen utama (PCA)" * (len(data.features) > 2)
    return [*blocks, Figure(f"Sebaran data dan centroid{flattened}", scatter)]


def naming(this: Calculation) -> Paragraph:
    return Paragraph(
        f'Klaster dinamai dari rendah ke tinggi menurut centroidnya pada "'
        f'{this.original.features[this.order_by or 0]}". Nama itu tidak menilai atribut yang lain.'
    )


def centroids_in_units(this: Calculation) -> Table:
    run, data = this.run, this.original
    sizes = np.bincount(run.labels, minlength=run.k)
    in_units = this.in_original_units(run.centroids)
    rows: list[Row] = [[Cell("Banyak anggota"), *(Cell(str(size), True) for size in sizes)]]
    for j, feature in enumerate(data.features):
        spread = np.ptp(data.points[:, j]) + np.abs(data.points[:, j]).min()
        write = Notation.for_spread(float(spread), data.slack)
        rows.append([Cell(feature), *(Cell(write.fixed(x).text, True) for x in in_units[:, j])])
    header = ["Atribut", *_titles(this)]
    return Table("Centroid setiap klaster dalam satuan asli", header, listing(rows), True)


def _titles(this: Calculation) -> list[str]:
    return [f"{cluster_name(c)} ({name})" for c, name in enumerate(this.names)]


def members_table(this: Calculation) -> Table:
    run, names = this.run, this.names

    def row(index: int) -> Row:
        cluster = int(run.labels[index])
        texts = (this.original.name(index), cluster_name(cluster), names[cluster])
        return [Cell(str(index + 1), True), *map(Cell, texts)]

    header = ["No.", this.original.heading, "Klaster", "Nama klaster"]
    return Table("Klaster setiap data", header, Lazy(len(run.data), row), is_result=True)
