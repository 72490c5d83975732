"""Find and move the controls of an explorer, as a reader would."""

import ipywidgets as ui

CONTAINERS = (ui.Box, ui.HTML, ui.Image)


def controls_of(widget):
    if not isinstance(widget, CONTAINERS):
        yield widget
    for child in getattr(widget, "children", ()):
        yield from controls_of(child)


def control(explorer, label):
    (found,) = (c for c in controls_of(explorer) if c.description == label)
    return found


def moves_to_ends(widget):
    """Move the control to each of its ends, pausing after each. An unknown kind is an error."""
    if isinstance(widget, ui.Button):
        yield widget.click()
    elif widget.has_trait("index"):
        for index in (0, len(widget.options) - 1):
            yield setattr(widget, "index", index)
    else:
        for end in ("min", "max"):
            yield setattr(widget, "value", getattr(widget, end))


def move_every_control(explorer):
    """Also the controls that appear on the way. Returns how many were moved."""
    done = set()
    while waiting := [c for c in controls_of(explorer) if c not in done]:
        done.add(waiting[0])
        for _ in moves_to_ends(waiting[0]):
            assert explorer.frame, f"{waiting[0].description}: {explorer.beside.value}"
            assert explorer.frame.title in explorer.beside.value
    return len(done)
