"""How good a clustering is, whichever method made it."""

import numpy as np

from kmeans_lib.core.arrays import Floats, Indices
from kmeans_lib.core.assignment import measure
from kmeans_lib.core.centers import means
from kmeans_lib.core.dataset import Dataset
from kmeans_lib.core.errors import InputError, quote
from kmeans_lib.core.inputs import as_dataset, is_missing
from kmeans_lib.core.metrics import Metric, as_metric, blocks, refuse_too_many_pairs


def silhouette(
    data: object, labels: object, *, metric: str = "euclidean", p: float | None = None
) -> float:
    """Rata-rata silhouette, dari −1 sampai 1. Makin besar makin baik.

    Untuk setiap data, s = (b − a) / maks(a, b). Di sini a adalah rata-rata jaraknya ke anggota
    lain di klasternya, dan b adalah rata-rata jaraknya ke klaster lain yang terdekat. Data yang
    sendirian di klasternya bernilai 0. `labels` berisi satu nomor atau nama klaster per baris.

    >>> round(silhouette([1, 2, 9, 10], [0, 0, 1, 1]), 4)
    0.8745
    """
    dataset = as_dataset(data)
    clusters = as_clusters(labels, len(dataset))
    refuse_too_many_pairs(len(dataset), "Silhouette")
    return float(silhouettes(dataset, clusters, as_metric(metric, p)).mean())


def davies_bouldin(
    data: object, labels: object, *, metric: str = "euclidean", p: float | None = None
) -> float:
    """Indeks Davies-Bouldin, 0 atau lebih. Makin kecil makin baik.

    Untuk setiap pasangan klaster, R = (SSW + SSW lawannya) / SSB. SSW adalah rata-rata jarak
    anggota ke titik rata-rata klasternya, dan SSB adalah jarak kedua titik rata-rata itu.
    Indeksnya adalah rata-rata dari R terbesar setiap klaster; tak hingga bila ada SSB yang 0.

    >>> davies_bouldin([1, 2, 9, 10], [0, 0, 1, 1])
    0.125
    """
    dataset = as_dataset(data)
    clusters = as_clusters(labels, len(dataset))
    return float(worst_overlaps(dataset, clusters, as_metric(metric, p)).mean())


def silhouettes(data: Dataset, labels: Indices, metric: Metric) -> Floats:
    """The silhouette s of each point."""
    sizes = np.bincount(labels)
    by_cluster = np.asfortranarray(data.points[np.argsort(labels, kind="stable")])
    cluster_starts = np.cumsum(sizes) - sizes
    scores = np.zeros(len(data))
    for rows in blocks(len(data), data.points.size):
        sums = np.add.reduceat(metric.distances(by_cluster, data.points[rows]), cluster_starts).T
        own = labels[rows, None] == np.arange(len(sizes))
        others_in_own = sizes[labels[rows]] - 1
        a = sums[own] / np.maximum(others_in_own, 1)
        b = np.where(own, np.inf, sums / sizes).min(axis=1)
        larger = np.maximum(a, b)
        np.divide(b - a, larger, out=scores[rows], where=(others_in_own > 0) & (larger > 0))
    return scores


def worst_overlaps(data: Dataset, labels: Indices, metric: Metric) -> Floats:
    """The largest Davies-Bouldin R of each cluster."""
    sizes = np.bincount(labels)
    centroids = means(data.points, labels, len(sizes))
    ssw = np.bincount(labels, metric.between(data.points, centroids[labels])) / sizes
    worst = np.empty(len(sizes))
    for cluster, centroid in enumerate(centroids):
        ssb = measure(centroids, centroid[None], metric, data.slack)[:, 0]
        r = np.divide(ssw[cluster] + ssw, ssb, out=np.full(len(ssb), np.inf), where=ssb > 0)
        worst[cluster] = np.delete(r, cluster).max()
    return worst


def as_clusters(labels: object, n: int) -> Indices:
    """Any labels, numbers or names, renumbered from 0 without gaps."""
    given = np.asarray(labels, dtype=None if hasattr(labels, "dtype") else object)
    if given.shape != (n,):
        raise InputError(
            f"labels berisi {given.size} nilai, padahal data memiliki {n} baris. Berikan satu "
            "list datar dengan satu label untuk setiap baris, misalnya run.labels."
        )
    if given.dtype.kind not in "biu":
        given = _numbered(given.tolist())
    names, clusters = np.unique(given, return_inverse=True)
    if len(names) < 2:
        raise InputError(
            "Semua data berlabel sama. Ukuran ini membandingkan klaster, "
            "jadi pakailah paling sedikit 2 klaster."
        )
    return clusters


def _numbered(labels: list[object]) -> Indices:
    for row, label in enumerate(labels):
        if is_missing(label) or not np.isscalar(label):
            raise InputError(
                f"labels baris ke-{row + 1} berisi {quote(label)}. Isi nomor atau nama klasternya."
            )
    numbers = {label: number for number, label in enumerate(dict.fromkeys(labels))}
    return np.array([numbers[label] for label in labels])
