"""Every explorer, and the base that they share. nbval cannot see inside a widget."""

import base64

import ipywidgets as ui
import numpy as np
import pytest

import kmeans_lib as km
from kmeans_lib.widgets.explorer import WIDGET_VIEW, Explorer
from tests.controls import control, controls_of, move_every_control

CLOUD = np.random.default_rng(0).normal(size=(1200, 4))
MARKS = km.load("nilai_mahasiswa")

# For each public explorer, the ways of calling it that differ in their controls.
EXAMPLES = {
    "stepper": [
        (km.kmeans(MARKS, 2, init=[[60, 50], [80, 70]], round_centroids=1), {}),
        (km.kmeans(km.load("contoh_1"), 2), {"point": -1, "point_range": (20, 60)}),
        (km.kmeans(CLOUD, 3, n_init=1, metric="minkowski", p=1.5, max_iter=8), {}),
        (km.kmeans(MARKS, 3, init="partition", center="medoid", empty="farthest"), {"step": 0}),
        (km.kmeans(MARKS, 1, center="median", stop="ratio"), {"step": -1}),
    ],
}


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("name", km.widgets.__all__)
def test_every_control_reaches_its_ends(name):
    for argument, options in EXAMPLES[name]:
        explorer = getattr(km.widgets, name)(argument, **options)
        first = explorer.picture.value, explorer.beside.value, explorer.below.value
        assert move_every_control(explorer) >= 5
        assert explorer.picture.value != first[0]
        assert {c._model_module for c in controls_of(explorer)} == {"@jupyter-widgets/controls"}
        control(explorer, "Atur ulang").click()
        assert (explorer.picture.value, explorer.beside.value, explorer.below.value) == first


@pytest.fixture
def fragile(contoh_2):
    """An explorer that refuses 1 and crashes on 2."""
    frame, slider = km.widgets.stepper(contoh_2).frame, ui.IntSlider()

    def make_frame():
        if slider.value == 1:
            raise km.InputError("Nilai <1> tidak dapat dipakai.")
        return [frame, frame][slider.value]

    return Explorer([slider], make_frame), slider


def test_bad_input_replaces_the_stale_frame_until_it_is_mended(fragile):
    explorer, slider = fragile
    slider.value = 1
    assert "Nilai &lt;1&gt; tidak dapat dipakai." in explorer.beside.value
    assert (explorer.picture.layout.visibility, explorer.below.value) == ("hidden", "")
    slider.value = 0
    assert explorer.picture.layout.visibility == "visible"
    assert "31,62" in explorer.beside.value


def test_a_crash_is_shown_and_raised(fragile):
    explorer, slider = fragile
    with pytest.raises(IndexError):
        slider.value = 2
    assert "galat" in explorer.beside.value
    assert "IndexError" in explorer.beside.value


def test_display_carries_a_still_picture_and_the_tables(contoh_2, monkeypatch):
    shown = {}
    monkeypatch.setattr("kmeans_lib.widgets.explorer.display", lambda b, raw: shown.update(b))
    (explorer := km.widgets.stepper(contoh_2))._ipython_display_()
    assert shown[WIDGET_VIEW]["model_id"] == explorer.model_id
    assert base64.b64decode(shown["image/png"]).startswith(b"\x89PNG")
    assert "Jaja   14,14* 14,14  C1 (seri)" in shown["text/plain"]
