"""Peraga interaktif: geser sebuah nilai, lalu lihat gambar dan perhitungannya berubah."""

from kmeans_lib.widgets.explorers.borders import borders
from kmeans_lib.widgets.explorers.choice_of_k import choice_of_k
from kmeans_lib.widgets.explorers.colours import colours
from kmeans_lib.widgets.explorers.descent import descent
from kmeans_lib.widgets.explorers.em_steps import em_steps
from kmeans_lib.widgets.explorers.half_steps import half_steps
from kmeans_lib.widgets.explorers.hierarchy import hierarchy
from kmeans_lib.widgets.explorers.landscape import landscape
from kmeans_lib.widgets.explorers.middle import middle
from kmeans_lib.widgets.explorers.outlier import outlier
from kmeans_lib.widgets.explorers.overlap import overlap
from kmeans_lib.widgets.explorers.paths import paths
from kmeans_lib.widgets.explorers.plus_plus import plus_plus
from kmeans_lib.widgets.explorers.regions import regions
from kmeans_lib.widgets.explorers.scaling import scaling
from kmeans_lib.widgets.explorers.shapes import shapes
from kmeans_lib.widgets.explorers.silhouettes import silhouettes
from kmeans_lib.widgets.explorers.softness import softness
from kmeans_lib.widgets.explorers.sse_surface import sse_surface
from kmeans_lib.widgets.explorers.starts import starts
from kmeans_lib.widgets.explorers.stepper import stepper
from kmeans_lib.widgets.explorers.stop_rules import stop_rules
from kmeans_lib.widgets.explorers.unit_circle import unit_circle
from kmeans_lib.widgets.explorers.upload import upload

__all__ = [
    "borders",
    "choice_of_k",
    "colours",
    "descent",
    "em_steps",
    "half_steps",
    "hierarchy",
    "landscape",
    "middle",
    "outlier",
    "overlap",
    "paths",
    "plus_plus",
    "regions",
    "scaling",
    "shapes",
    "silhouettes",
    "softness",
    "sse_surface",
    "starts",
    "stepper",
    "stop_rules",
    "unit_circle",
    "upload",
]
