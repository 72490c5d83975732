"""What a student may have of a task: enough to read an answer, and nothing to judge it by."""

from dataclasses import replace

import numpy as np

from kmeans_lib.questions.draw import Draw
from kmeans_lib.questions.key import Key
from kmeans_lib.questions.kinds.chain import Chain
from kmeans_lib.questions.kinds.choice import Choice
from kmeans_lib.questions.kinds.essay import Essay
from kmeans_lib.questions.kinds.function import Function
from kmeans_lib.questions.kinds.partition import Partition
from kmeans_lib.questions.kinds.table import THOUSAND, Number, Table
from kmeans_lib.questions.method import Method
from kmeans_lib.questions.model import Task

EXAMPLES = 4


def public(task: Task, draw: Draw) -> Task:
    """`draw` is for a function's examples. A calculation has no key but its data."""
    match task:
        case Number():
            return replace(task, key=_stand_in(task.table))
        case Table():
            return replace(task, key=Key(np.full(task.key.exact.shape, _stand_in(task))))
        case Chain():
            return replace(task, steps=dict.fromkeys(task.steps, _stand_in(task.table)), follows={})
        case Partition():
            return replace(task, key=Key(np.zeros(len(task.data))))
        case Choice():
            as_shown = {option.text: "" for option in task.options.values()}
            return replace(task, reasons=as_shown, order=range(len(as_shown)))
        case Essay():
            return replace(task, rubric="")
        case Function():
            # Neither the trivial cases nor the bulky ones, and under half of a list that is given.
            cases = task.drawn(draw)
            examples = cases[len(cases) // 5 :: max(3, len(cases) // 6)][:EXAMPLES]
            return replace(task, method=Method(task.method.right), cases=examples, solution="")
    return task


def _stand_in(table: Table) -> float:
    """The reader needs to know whether thousands are expected."""
    return THOUSAND * table.is_large
