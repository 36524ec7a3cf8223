import math

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest

from sandbox.kit.edits import SetParams
from sandbox.records.groups import Box
from sandbox.ui.common.drag_data import DragData
from sandbox.ui.view.canvas import Canvas
from sandbox.worlds.biots.model.kinds import FOX, ROCK
from tests.support.window import asked, drop, until

from .support import (
    AROUND,
    EMPTY,
    WALKER,
    creature,
    inspected,
    opened,
    places,
    undo,
)

pytestmark = pytest.mark.usefixtures("qapp")


def test_the_palette_adds_in_view_counts_and_removes(qtbot):
    _, scene = opened(**EMPTY)
    qtbot.addWidget(palette := scene.panel())
    palette.show()
    scene.look(AROUND, 1, 1)
    for button in (palette.buttons[FOX], palette.one, palette.five):
        qtbot.mouseClick(button, Qt.MouseButton.LeftButton)
    assert palette.buttons[FOX].count == 6
    assert all(AROUND.contains(QPointF(*place)) for place in places(scene, FOX))
    qtbot.mouseClick(palette.clear, Qt.MouseButton.LeftButton)
    assert not scene.view.biots and not palette.clear.isEnabled()


def test_the_memome_shows_what_fired_and_why_and_tracks_a_rule(qtbot):
    genome = "always -> split\nhot -> if\npain -> run\nalways -> move\nalways -> end"
    session, scene = opened(creature(genome), creature("always -> relax"), **EMPTY)
    session.step()
    id = int(scene.view.things.id[0])
    qtbot.addWidget(memome := scene.genome_view())
    memome.show_inspection(inspected(session, id))
    memome.show()
    split, _, run, move, _ = memome.rules.rows
    assert [row for row in memome.rules.rows if row.firing] == [move]
    assert (move.share.text(), run.share.text()) == ("100%", "")
    assert move.contentsMargins().left() > split.contentsMargins().left()
    assert "too little energy" in split.why.text() and "false" in run.why.text()
    track, _, _, show_bearers, _ = run.menu().actions()
    track.trigger()
    track.trigger()
    assert session.frame.metrics["pain_run"] == session.frame.metrics["pain_run_2"] == 1
    show_bearers.trigger()
    assert session.selection.highlighted == {id}
    session.play()
    assert not split.why.isVisible()


@pytest.mark.parametrize(
    ("body", "params", "shown"),
    [("", {}, False), ("", {"body_genes": True}, True), ("armour: 40", {}, True)],
)
def test_the_inspector_shows_a_body_that_is_unusual_or_may_become_so(qtbot, body, params, shown):
    session, scene = opened(creature(f"{body}\n{WALKER}"), **EMPTY, **params)
    qtbot.addWidget(memome := scene.genome_view())
    memome.show_inspection(inspected(session, 1))
    memome.show()
    assert memome.body.isVisible() == shown and not memome.immunity.isVisible()
    assert {bar.name: bar.value for bar in memome.body.bars}["armour"] == (40 if body else 0)
    assert not memome.grab().isNull()


def test_one_click_scatters_the_trap(qtbot):
    session, scene = opened(source="biots/trap")
    qtbot.addWidget(palette := scene.panel())
    palette.show()
    spiral = places(scene, ROCK)
    assert scene.home() == scene.sceneRect()
    qtbot.mouseClick(palette.strew, Qt.MouseButton.LeftButton)
    strewn = places(scene, ROCK)
    assert len(strewn) == len(spiral) and (strewn.std(axis=0) > 2 * spiral.std(axis=0)).all()
    undo(session)
    assert np.array_equal(places(scene, ROCK), spiral)


def test_in_the_window_a_click_inspects_a_drop_moves_and_escape_clears(window, show):
    session = show("biots", **EMPTY)
    view = window.findChild(Canvas)
    middle = view.viewport().rect().center()
    drop(view.viewport(), DragData("biots", kind="rock").mime(), QPointF(middle))
    asked(session)
    QTest.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=middle)
    [id] = session.frame.view.things.id.tolist()
    assert session.selection.id == id
    drop(view.viewport(), DragData("biots", id).mime(), QPointF(40, 40))
    asked(session)
    assert math.dist(view.mapFromScene(view.shown.position_of(id)).toTuple(), (40, 40)) < 2
    session.selection.select_group(Box())
    QTest.keyClick(view, Qt.Key.Key_Escape)
    assert not session.selection.highlighted


def test_the_traits_page_offers_body_genes_once_they_are_on(window, show):
    page, session = window.plots.traits, show("biots", **EMPTY)
    window.plots.tabs.setCurrentWidget(page)
    until(lambda: list(page.gene_buttons) == ["memes"])
    walkers = (creature(f"speed: {speed}\n{WALKER}") for speed in (80, 140))
    session.edit(SetParams({"body_genes": True}), *walkers)
    until(lambda: "speed" in page.gene_buttons)
    page.gene_buttons["speed"].click()
    table = page.history.table()
    assert [table[name][0] for name in ("percentile_10", "mean_speed", "percentile_90")] == [
        80,
        110,
        140,
    ]
