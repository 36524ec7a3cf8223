"""The timeline's lanes, and the Futures menu."""

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QInputDialog

from sandbox.catalog import load_world
from sandbox.engine.future_tree import FutureRow
from sandbox.kit.edits import Reseed, SetParams
from sandbox.storage import savefile
from sandbox.storage.document import Document
from sandbox.storage.sources import open_source
from sandbox.ui.panels.events.timeline import MOST_LANES, NEWS
from sandbox.ui.panels.futures.lanes import in_tree_order
from tests.support.runs import play
from tests.support.window import asked, digest, run_to, until

FIRST = "Original"
LEFT = Qt.MouseButton.LeftButton


def settled(session):
    asked(session)
    asked(session)
    return session.frame


def press(slider, key):
    QTest.keyClick(slider, key)
    return settled(slider._session)


def entries(menu):
    menu.aboutToShow.emit()
    return {each.text().partition("\t")[0]: each for each in menu.actions()}


@pytest.fixture
def forked(window, show):
    """ICE in a future that forks at step 10 and ends at 20, from one that ends at 40."""
    session = show("ice")
    run_to(session, 40)
    session.seek(10)
    session.edit(SetParams({"ball": 3}))
    settled(session)
    run_to(session, 20)
    return session, window.plots.timeline, window.plots.futures


def test_each_future_follows_its_parent_and_the_latest_fork_comes_first():
    rows = [("a", "", 0, 9), ("b", "a", 2, 9), ("c", "a", 5, 9), ("d", "b", 7, 9), ("e", "a", 2, 9)]
    assert [row.name for row in in_tree_order(FutureRow(*row) for row in rows)] == [*"acbde"]


@pytest.mark.parametrize("world", ["islands", "biots", "maze", "houses", "ice", "orbiters"])
def test_an_edit_in_the_past_shows_a_new_lane_and_a_click_goes_back(window, show, world):
    small = {"width": 1280, "height": 960, "founders": 10} if world == "islands" else {}
    session, slider = show(world, **small), window.plots.timeline
    run_to(session, 3)
    at_3, height = digest(session), slider.height()
    run_to(session, 4)
    assert window.plots.futures.button.isHidden()
    session.seek(2)
    session.edit(Reseed(5))
    settled(session)
    assert (slider.news, window.plots.futures.button.text()) == (NEWS, "2 futures")
    assert f"“{FIRST}” is kept" in window.statusBar().currentMessage()
    assert slider.height() > height
    slider.grab()
    lanes = slider.lanes
    QTest.mouseClick(slider, LEFT, pos=QPointF(lanes.x_of(3), lanes.y_of(FIRST)).toPoint())
    assert (settled(session).future, digest(session), slider.news) == (FIRST, at_3, "")


def test_a_drag_stays_in_its_own_future(forked):
    session, slider, _ = forked
    name, lanes = session.frame.future, slider.lanes
    QTest.mousePress(slider, LEFT, pos=lanes.place_of(15).toPoint())
    for step, reached in ((5, 5), (30, 20)):
        QTest.mouseMove(slider, QPointF(lanes.x_of(step), lanes.y_of(FIRST)).toPoint())
        assert (settled(session).future, session.frame.step) == (name, reached)
    QTest.mouseRelease(slider, LEFT)


def test_undo_and_redo_leave_no_other_lane(window, forked):
    session, *_ = forked
    before = session.frame.futures
    for _ in range(2):
        window.controls.undo.trigger()
        assert [row.name for row in settled(session).futures] == [FIRST]
        window.controls.redo.trigger()
        assert (settled(session).futures, session.frame.removed) == (before, ())


def test_the_menu_renames_deletes_and_restores_and_a_name_stays_text(window, forked):
    session, slider, menu = forked
    name, escaped = "<b>Tom</b> & Jerry", "<b>Tom</b> && Jerry"
    menu.rename.trigger()
    (dialog := window.findChild(QInputDialog)).setTextValue(name)
    dialog.accept()
    assert settled(session).future == name
    assert entries(menu)[escaped].isChecked()
    told = slider.help_at(QPointF(slider.width() - 5, slider.lanes.y_of(name)))
    assert f"{name}\nIt is the same as “{FIRST}” until generation 10" in told
    menu.delete.trigger()
    assert (settled(session).future, menu.delete.isEnabled()) == (FIRST, False)
    window.controls.undo.trigger()
    assert settled(session).future == name
    menu.delete.trigger()
    settled(session)
    entries(menu)
    entries(menu.removed)[escaped].trigger()
    settled(session)
    entries(menu)[escaped].trigger()
    assert (settled(session).future, session.frame.step) == (name, 20)


def test_fifty_futures_take_four_lanes_and_the_keyboard_reaches_each(window, show):
    def fork_often(timeline):
        for step in range(49):
            timeline.switch(FIRST, step)
            timeline.edit(Reseed(step))
        timeline.switch(FIRST)

    session, slider = show("ice", population=8), window.plots.timeline
    run_to(session, 50)
    asked(session, fork_often)
    lanes = slider.lanes
    assert (len(lanes.rows), slider.height() // lanes.height) == (50, MOST_LANES)
    for row in lanes.rows:
        assert session.frame.future == row.name
        assert 0 < slider.lanes.y_of(row.name) < slider.height()
        press(slider, Qt.Key.Key_Down)


def test_folded_plots_make_room_for_the_lanes(window, show):
    session, slider = show("ice"), window.plots.timeline
    window.folding.commands[2].trigger()
    run_to(session, 5)
    session.seek(2)
    session.edit(Reseed(5))
    settled(session)
    until(lambda: slider.visibleRegion().boundingRect().height() >= 2 * slider.lanes.height)


def test_the_stored_moments_of_a_past_that_is_cut_can_be_visited(window, qtbot, monkeypatch):
    timeline, digests = open_source("ice", 1, {"population": 8}), {}
    for _ in range(30):
        play(timeline, 4).keep_place()
        digests[timeline.step] = timeline.simulation.digest()
    text = savefile.encode(Document(timeline))
    monkeypatch.setattr(load_world("ice"), "rules", load_world("ice").rules + 1)
    session, slider = window.session, window.plots.timeline
    with qtbot.waitSignal(session.opened):
        session.open(lambda: savefile.decode(text), recovered=lambda: None)
    stills = settled(session).stills
    assert (len(stills) > 3, session.frame.first) == (True, 120)
    for step in reversed(stills):
        assert (press(slider, Qt.Key.Key_Left).step, digest(session)) == (step, digests[step])
    assert press(slider, Qt.Key.Key_Right).step == stills[1]
    QTest.mouseClick(slider, LEFT, pos=slider.lanes.place_of(stills[2]).toPoint() + QPoint(3, 0))
    assert (settled(session).step, window.errors) == (stills[2], [])
    assert "cannot be replayed" in slider.help_at(slider.lanes.place_of(stills[2] + 1))
