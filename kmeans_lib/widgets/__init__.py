"""Peraga interaktif: geser sebuah nilai, lalu lihat gambar dan perhitungannya berubah."""

from kmeans_lib.widgets.stepping import stepper

__all__ = ["stepper"]
