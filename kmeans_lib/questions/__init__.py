"""Soal latihan: jenis-jenisnya, kuncinya, dan pengenal kesalahannya.

Mahasiswa cukup memakai `km.check` dan `km.hint`. Nama-nama di sini untuk dosen yang menulis soal.
"""

from kmeans_lib.questions.draw import Draw
from kmeans_lib.questions.key import Key, Mistake
from kmeans_lib.questions.kinds.calculation import Calculation
from kmeans_lib.questions.kinds.choice import Choice
from kmeans_lib.questions.kinds.function import Function
from kmeans_lib.questions.kinds.partition import Partition
from kmeans_lib.questions.kinds.table import Number, Table
from kmeans_lib.questions.method import Method, WrongWay
from kmeans_lib.questions.model import Question, question
from kmeans_lib.questions.problems import hand_problem

__all__ = [
    "Calculation",
    "Choice",
    "Draw",
    "Function",
    "Key",
    "Method",
    "Mistake",
    "Number",
    "Partition",
    "Question",
    "Table",
    "WrongWay",
    "hand_problem",
    "question",
]
