"""The base of every explorer: controls above, and one frame that follows them.

No flicker: the picture and the tables are permanent widgets whose values are replaced, never an
output area that is cleared. No queue of stale frames: a frame is drawn inside the message that
moved the control, and ipywidgets holds back that control's next value, keeping only the newest,
until the kernel has answered. Drawing on a timer or a thread would defeat this.
"""

import base64
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from html import escape

import ipywidgets as ui
from IPython.display import display

from kmeans_lib.core.errors import InputError
from kmeans_lib.plots.canvas import Backdrop, Canvas, Drawing
from kmeans_lib.report.document import Block, Paragraph, Section
from kmeans_lib.report.html import STYLE, to_html
from kmeans_lib.report.text import to_text

TABLE_ROWS = 10
WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
STILL_NOTE = "Gambar diam. Jalankan sel ini untuk memakai penggeser."


@dataclass(frozen=True)
class Frame:
    """All that an explorer shows for one setting of its controls."""

    title: str
    backdrop: Backdrop
    drawing: Drawing
    beside: Sequence[Block] = ()
    below: Sequence[Block] = ()
    notes: Sequence[str] = ()  # under the picture


class Explorer(ui.VBox):
    """Peraga: sekumpulan penggeser, sebuah gambar, dan perhitungan di sampingnya."""

    def __init__(self, controls: Sequence[ui.Widget], make_frame: Callable[[], Frame]) -> None:
        """`make_frame` reads the controls. It may adjust them too, without starting a redraw."""
        self._make_frame = make_frame
        self._canvas = lru_cache(maxsize=8)(Canvas)
        self._paused = False
        self.frame: Frame | None = None

        self.picture = ui.Image(format="jpeg", layout={"width": "100%", "margin": "0"})
        self.beside = ui.HTML(layout={"flex": "1 1 400px", "min_width": "0"})
        self.below, self.notes = ui.HTML(), ui.HTML()
        reset = ui.Button(description="Atur ulang", icon="undo", layout={"flex": "none"})
        reset.on_click(lambda _: self.reset())
        place = {"flex": "1 1 380px", "max_width": "572px", "margin": "0 12px 0 0"}
        holder = ui.VBox([self.picture, self.notes], layout=place)
        super().__init__(
            [
                ui.HTML(STYLE, layout={"display": "none"}),
                ui.HBox([controls[0], reset]),
                *controls[1:],
                ui.Box(
                    [holder, self.beside], layout={"flex_flow": "row wrap", "margin": "8px 0 0"}
                ),
                self.below,
            ]
        )
        self.redraw()
        self._initial = {control: control.value for control in _inputs(controls)}
        for control in self._initial:
            control.observe(lambda _: self.redraw(), "value")

    def redraw(self) -> None:
        """Gambar ulang menurut posisi penggeser saat ini."""
        if self._paused:
            return
        try:
            with self._pause():
                frame = self._make_frame()
            # The browser decodes the picture while the tables are being written.
            self.picture.value = self._canvas(frame.backdrop).jpeg(frame.drawing)
            self.beside.value = to_html([Section(frame.title, frame.beside)], TABLE_ROWS)
            self.below.value = to_html(frame.below, TABLE_ROWS)
        except InputError as error:
            self._show_problem(escape(str(error)))
        except Exception:
            details = f"<pre>{escape(traceback.format_exc())}</pre>"
            self._show_problem(f"Peraga ini mengalami galat. Laporkan rincian berikut.{details}")
            raise
        else:
            self.frame = frame
            self.notes.value = to_html(map(Paragraph, frame.notes), None)
            self.picture.layout.visibility = "visible"

    def reset(self) -> None:
        """Kembalikan semua penggeser ke posisi semula."""
        # One control's range may depend on the others, so it can need a second turn.
        for _ in range(2):
            with self._pause():
                for control, value in self._initial.items():
                    control.value = value
            self.redraw()

    def _show_problem(self, message: str) -> None:
        """Take the last frame away: beside controls that have moved on, its numbers are wrong."""
        self.frame = None
        self.picture.layout.visibility = "hidden"
        self.beside.value = f'<div class="km"><div class="problem">{message}</div></div>'
        self.below.value = self.notes.value = ""

    @contextmanager
    def _pause(self) -> Iterator[None]:
        self._paused = True
        try:
            yield
        finally:
            self._paused = False

    def _ipython_display_(self) -> None:
        """The live widget, with a still picture and a text for readers without a kernel."""
        view = {"version_major": 2, "version_minor": 0, "model_id": self.model_id}
        bundle: dict[str, object] = {WIDGET_VIEW: view, "text/plain": "<Peraga>"}
        if frame := self.frame:
            still = Canvas(frame.backdrop, frame.title, [*frame.notes, STILL_NOTE]).png(
                frame.drawing
            )
            blocks = [Section(frame.title, [*frame.beside, *frame.below])]
            bundle["image/png"] = base64.b64encode(still).decode("ascii")
            bundle["text/plain"] = to_text(blocks, TABLE_ROWS)
        display(bundle, raw=True)


def _inputs(widgets: Sequence[ui.Widget]) -> Iterator[ui.Widget]:
    """The outermost widgets that have a value; a compound control speaks for its parts."""
    for widget in widgets:
        if widget.has_trait("value"):
            yield widget
        else:
            yield from _inputs(getattr(widget, "children", ()))
