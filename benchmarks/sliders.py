"""From key press to new picture in real JupyterLab: the stepper against `interact` with pyplot.

Both draw the same figure with the same drawing code, in one kernel, in alternating rounds. The
stepper also rewrites its tables and arithmetic; `interact` shows the picture alone.
"""

from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import Locator

from tests.browser import Lab, jupyter_lab, slider, write_notebook

ROUNDS = 5
KEYS = ["ArrowRight"] * 3 + ["ArrowLeft"] * 3

SETUP = """
import ipywidgets, matplotlib.pyplot as plt, numpy as np
import kmeans_lib as km
from kmeans_lib.plots.canvas import DPI, STYLE

plt.rcParams.update(STYLE)

def cloud(n, width, k):
    rng = np.random.default_rng(n)
    points = rng.normal(size=(n, width)) + 2 * rng.normal(size=(k, width))[rng.integers(k, size=n)]
    return km.kmeans(points, k, init=points[:k])

def find(widget, label):
    if getattr(widget, "description", None) == label:
        return widget
    return next(filter(None, (find(w, label) for w in getattr(widget, "children", ()))), None)

def with_interact(run, label):
    # The frames are made beforehand, so `interact` is charged for drawing only.
    explorer = km.widgets.stepper(run)
    control, frames = find(explorer, label), []
    name = "index" if control.has_trait("index") else "value"
    for _ in range(4):
        frames.append(explorer.frame.panels[0])
        setattr(control, name, getattr(control, name) + 1)

    @ipywidgets.interact(posisi=ipywidgets.IntSlider(0, max=3))
    def draw(posisi):
        frame = frames[posisi]
        _, ax = plt.subplots(figsize=frame.backdrop.size, dpi=DPI)
        frame.backdrop.draw(ax)
        frame.backdrop.finish(ax)
        frame(ax)
        plt.show()

contoh_1 = km.kmeans(km.load("contoh_1"), 2, init=[2, 4], metric="manhattan")
contoh_2 = km.kmeans(km.load("nilai_mahasiswa"), 2, init=[[60, 50], [80, 70]])
"""

CASES = [
    ("contoh_1", "Langkah"),
    ("contoh_2", "Langkah"),
    ("contoh_2", "C1 awal: KCB"),
    ("cloud(300, 2, 3)", "Langkah"),
    ("cloud(300, 2, 3)", "C1 awal: Atribut 1"),
    ("cloud(514, 6, 4)", "Langkah"),
    ("cloud(5000, 2, 5)", "Langkah"),
]

# Resolves with the milliseconds from the key going down until a new image in the cell has loaded.
STOPWATCH = """cell => {
    window.lap = new Promise(done => {
        let pressed;
        const once = {capture: true, once: true};
        document.addEventListener('keydown', event => pressed = event.timeStamp, once);
        cell.addEventListener('load', () => done(performance.now() - pressed), once);
    });
}"""


def laps(lab: Lab, cell: Locator, label: str) -> list[float]:
    slider(cell, label).first.focus()
    times = []
    for key in KEYS:
        lab.page.wait_for_timeout(200)
        cell.evaluate(STOPWATCH)
        lab.page.keyboard.press(key)
        times.append(lab.page.evaluate("window.lap"))
    return times


def main() -> None:
    print("| Run | Slider | stepper (ms) | interact (ms) | Ratio |\n|---|---|---|---|---|")
    with TemporaryDirectory() as folder, jupyter_lab(folder) as lab:
        for number, (run, label) in enumerate(CASES):
            ours, theirs = f"km.widgets.stepper({run})", f"with_interact({run}, {label!r})"
            write_notebook(Path(folder, f"{number}.ipynb"), SETUP, ours, theirs)
            lab.open(f"{number}.ipynb")
            lab.run_all()
            fast, slow = [], []
            for _ in range(ROUNDS):
                fast += laps(lab, lab.cell(ours), label)
                slow += laps(lab, lab.cell(theirs), "posisi")
            a, b = median(fast), median(slow)
            print(f"| {run} | {label} | {a:.0f} | {b:.0f} | {b / a:.1f}× |", flush=True)
            lab.command("docmanager:save")


if __name__ == "__main__":
    main()
