"""Controls that read in Indonesian, from widgets that ipywidgets 7.7 and 8 both have."""

import math
from collections.abc import Iterable, Sequence
from html import escape

import ipywidgets as ui
import numpy as np
import traitlets

from kmeans_lib.core.dataset import Dataset
from kmeans_lib.core.metrics import LAMBDAS, Metric
from kmeans_lib.core.notation import Notation
from kmeans_lib.report.arithmetic import metric_name

LOOK = {"style": {"description_width": "120px"}, "layout": {"width": "auto"}}
MOST_NOTCHES = 80
MOST_LISTED = 1000
PLAY_INTERVAL = 1200  # milliseconds


def grid(controls: Sequence[ui.Widget]) -> ui.GridBox:
    """Two controls to a row, or one on a narrow screen."""
    columns = "repeat(auto-fill, minmax(max(280px, 45%), 1fr))"
    return ui.GridBox(list(controls), layout={"grid_template_columns": columns})


def choice_slider(label: str, options: Iterable[tuple[str, object]], value: object) -> ui.Widget:
    # ipywidgets 7 writes a description into the page as HTML, and 8 as text.
    label = escape(label) if ui.__version__.startswith("7.") else label
    return ui.SelectionSlider(description=label, options=list(options), value=value, **LOOK)


def number_slider(label: str, low: float, high: float, value: float, write: Notation) -> ui.Widget:
    """Round numbers from about `low` to about `high`, with a notch for `value` itself.

    A FloatSlider would show a decimal point, and would move `value` to its nearest step.
    """
    unit = 10.0 ** math.floor(math.log10((high - low) / MOST_NOTCHES))
    step = next(m * unit for m in (1, 2, 5, 10) if (high - low) / (m * unit) <= MOST_NOTCHES)
    counts = np.arange(math.floor(low / step + 1e-6), math.ceil(high / step - 1e-6) + 1)
    notches = [*(float(f"{count * step:.15g}") for count in counts), value]
    by_text = {write.coordinate(notch).text: notch for notch in notches}
    return choice_slider(label, sorted(by_text.items(), key=lambda option: option[1]), value)


def metric_slider(current: Metric) -> ui.Widget:
    """The metrics in order of λ, from Manhattan to Chebyshev."""
    metrics = [Metric("minkowski", 3.0), *(Metric(*item) for item in LAMBDAS.items()), current]
    by_lambda = {metric.p: metric for metric in metrics}
    options = [(metric_name(metric), metric) for _, metric in sorted(by_lambda.items())]
    return choice_slider("Ukuran jarak", options, current).add_class("km-wide-readout")


def row_chooser(data: Dataset, row: int) -> ui.Widget:
    """Its value is the row's number, counted from 1."""
    if len(data) > MOST_LISTED:
        return ui.BoundedIntText(row + 1, min=1, max=len(data), description="Baris ke-", **LOOK)
    options = [(data.name(i), i + 1) for i in range(len(data))]
    return ui.Dropdown(description="Uraikan data", options=options, value=row + 1, **LOOK)


def attribute_chooser(label: str, data: Dataset, attribute: int) -> ui.Widget:
    options = [(name, j) for j, name in enumerate(data.features)]
    return ui.Dropdown(description=label, options=options, value=attribute, **LOOK)


class Player(ui.HBox):
    """A slider over frames 0 to `last`, with play, back and forward buttons."""

    value = traitlets.Int()

    def __init__(self, value: int, last: int) -> None:
        self._slider = ui.IntSlider(value, max=last, description="Langkah", readout=False, **LOOK)
        self._slider.layout.flex, self._slider.layout.padding = "1 1 240px", "0 14px 0 0"
        self._play = ui.Play(max=last, interval=PLAY_INTERVAL, show_repeat=False)
        back, forward = self._button("Mundur", -1), self._button("Maju", +1)
        layout = {"flex": "1 1 auto", "flex_flow": "row wrap"}
        super().__init__([self._slider, back, forward, self._play], layout=layout)
        traitlets.link((self._slider, "value"), (self, "value"))
        traitlets.link((self._slider, "value"), (self._play, "value"))

    def set_last(self, last: int) -> None:
        """Change the number of frames. A player that was at the end stays at the end."""
        value = last if self.value == self._slider.max else min(self.value, last)
        self._play.max = self._slider.max = last
        self._slider.value = value

    def _button(self, label: str, frames: int) -> ui.Widget:
        def move(_: object) -> None:
            self._slider.value += frames  # the slider keeps itself within its ends

        button = ui.Button(description=label, layout={"width": "76px"})
        button.on_click(move)
        return button
