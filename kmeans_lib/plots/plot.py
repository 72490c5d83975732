"""`plot`: a still picture of data or of a run."""

from dataclasses import dataclass

from kmeans_lib.core.dataset import Dataset
from kmeans_lib.core.errors import InputError, known_arguments
from kmeans_lib.core.inputs import as_dataset
from kmeans_lib.core.run import Run
from kmeans_lib.plots.canvas import Canvas
from kmeans_lib.plots.half_step import as_half_step
from kmeans_lib.plots.scene import MOST_DOTS, Scene, draw_points, omissions
from kmeans_lib.plots.stage import placed, spans_of, stage_for


@dataclass(frozen=True, repr=False)
class Picture:
    """Gambar yang tampil sendiri di notebook. `png` berisi berkas gambarnya."""

    title: str
    png: bytes

    def __repr__(self) -> str:
        return f"<Gambar: {self.title}>"

    def _repr_png_(self) -> bytes:
        return self.png


@known_arguments
def plot(data_or_run: object, *, step: int = -1) -> Picture:
    """Gambar sebuah data, atau hasil `kmeans` beserta centroid, jejak, dan batas klasternya.

    step: 0 untuk keadaan awal, 1 untuk keanggotaan pertama, 2 untuk centroid baru pertama, dan
        seterusnya. Bawaannya -1, yaitu hasil akhir.

    Bila atributnya lebih dari dua, yang digambar adalah dua atribut pertama.

    >>> plot([[1, 2], [3, 4]])
    <Gambar: Sebaran 2 data>
    """
    if isinstance(data_or_run, Run):
        return _run_picture(data_or_run, step)
    if step != -1:
        raise InputError("step hanya berlaku untuk hasil km.kmeans. Hapus step, atau berikan run.")
    data = as_dataset(data_or_run)
    shown, title = first_attributes(data), f"Sebaran {len(data)} data"
    stage = stage_for(data, shown, spans_of(data.points), legend=())
    spots = placed(data.points[data.sample(MOST_DOTS)], shown)
    canvas = Canvas(stage, title, omissions(data, borders=False))
    return Picture(title, canvas.png(lambda ax: draw_points(ax, spots, None)))


def first_attributes(data: Dataset) -> tuple[int, ...]:
    return (0, 1)[: len(data.features)]


def _run_picture(run: Run, step: int) -> Picture:
    at, shown = as_half_step(run, step), first_attributes(run.data)
    spans = spans_of(run.data.points, run.start.centroids)
    legend = ("data", "centroid", "jejak")[: 2 + (at.index > 1)]
    stage = stage_for(run.data, shown, spans, legend, run.n_iter)
    return Picture(at.title, Canvas(stage, at.title, omissions(run.data)).png(Scene(at, shown)))
