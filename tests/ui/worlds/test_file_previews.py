"""The preview of a picture or an elevation file, and what comes of accepting it."""

from pathlib import Path

import numpy as np
from PIL import Image

from sandbox.ui.view.file_preview import PreviewDialog
from tests.support.window import asked, digest, drop, until

FILES = Path(__file__).parents[2] / "worlds/islands/files"
SMALL = {"width": 1600, "height": 1280}
SERPENT = np.array([list(row) for row in (".#...#...", ".#.#.#.#.", "...#...#.")]) == "#"


def preview(window):
    until(lambda: any(each.isVisible() for each in window.findChildren(PreviewDialog)))
    return next(each for each in window.findChildren(PreviewDialog) if each.isVisible())


def summary(dialog):
    until(lambda: dialog.outcome)
    return dialog.summary.text()


def test_a_dropped_map_is_made_as_its_preview_says_in_one_undoable_step(window, show):
    session = show("islands", **SMALL)
    before = digest(session)
    drop(window.world_pane.canvas.viewport(), FILES / "int16_inland.tif")
    dialog = preview(window)
    assert summary(dialog).startswith("1 island, covering 8")
    assert not dialog.invert.isVisible() and digest(session) == before
    dialog.slider.setValue(700)
    said = summary(dialog)
    dialog.go.click()
    until(lambda: session.frame.undo)
    view = session.frame.view
    height = view.geography.height
    assert (len(view.geography.islands), len(view.creatures.id), height.max()) == (2, 60, 1100)
    share = f"{(height > 0).mean():.0%}"
    assert said == f"2 islands, covering {share} of the map. The summit is 1,100 m above the sea."
    assert not [event for event in asked(session, lambda it: it.events) if event.pause]
    window.controls.undo.trigger()
    asked(session)
    assert digest(session) == before


def test_invert_swaps_land_and_sea_and_a_map_with_no_land_cannot_be_made(window, show, tmp_path):
    session = show("islands", **SMALL)
    before = digest(session)
    (tmp_path / "broken.png").write_text("not a picture")
    drop(window.world_pane.canvas.viewport(), tmp_path / "broken.png")
    until(lambda: window.errors)
    assert "broken.png: this is no map" in window.errors[0]
    Image.fromarray(np.kron(SERPENT, np.ones((30, 30), bool))).save(tmp_path / "a.PNG")
    drop(window.world_pane.canvas.viewport(), tmp_path / "a.PNG")
    dialog = preview(window)
    assert summary(dialog).startswith("4 islands")
    dialog.invert.click()
    assert summary(dialog).startswith("1 island,")
    dialog.slider.setValue(0)
    until(lambda: not dialog.go.isEnabled())
    assert dialog.summary.text() == "This map has no land, or none as large as a cell."
    dialog.reject()
    assert digest(session) == before


def test_a_picture_dropped_on_a_maze_opens_as_its_preview_says(window, show, tmp_path):
    session = show("maze")
    Image.fromarray(SERPENT).save(tmp_path / "a.png")
    drop(window.world_pane.canvas.viewport(), tmp_path / "a.png")
    dialog = preview(window)
    dialog.invert.click()
    assert summary(dialog) == "A maze of 9 × 3 cells. Its shortest route has 18 steps."
    dialog.go.click()
    until(lambda: session.frame.params.columns == 9)
    assert session.frame.metrics["shortest"] == 18


def test_opening_a_picture_that_does_not_settle_its_walls_shows_the_preview(window, tmp_path):
    Image.fromarray(SERPENT).save(tmp_path / "a.png")
    window.documents.open(tmp_path / "a.png", seed=7)
    dialog = preview(window)
    dialog.invert.click()
    summary(dialog)
    dialog.go.click()
    until(lambda: window.session.is_open)
    frame = window.session.frame
    assert (frame.metrics["shortest"], frame.seed, window.errors) == (18, 7, [])
