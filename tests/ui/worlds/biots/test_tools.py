import math

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt

from sandbox.kit.edits import Release
from sandbox.ui.common.drag_data import DragData
from sandbox.ui.view.scene import Draggable
from sandbox.worlds.biots.editing.edits import Put
from sandbox.worlds.biots.model import kinds
from sandbox.worlds.biots.model.kinds import FOX, KINDS, ROCK

from .support import (
    EMPTY,
    PLAINLY,
    WALKER,
    creature,
    inspected,
    opened,
    places,
    stroke,
    undo,
)

pytestmark = pytest.mark.usefixtures("qapp")


def test_the_pointer_takes_a_biot_before_a_tree_and_nothing_from_afar():
    session, scene = opened(creature(), Put("pine", ((405, 400),)), **EMPTY)
    draggable = scene.press(QPointF(405, 400), PLAINLY)
    assert isinstance(draggable, Draggable) and not draggable.picture().isNull()
    assert scene.hover(QPointF(405, 400)).startswith(f"Fox {draggable.id}\nenergy 5,000")
    assert scene.press(QPointF(500, 400), PLAINLY) is None
    scene.drop(DragData("biots", draggable.id), QPointF(700.2, 99.8))
    assert places(scene, FOX).tolist() == [[700, 100]]
    scene.drop(DragData("biots", genome=WALKER), QPointF(50, 50))
    assert scene.position_of(session.selection.id) == QPointF(50, 50)
    scene.look(scene.sceneRect(), 0.05, 1)
    assert scene.press(QPointF(700, 100), PLAINLY) is None


@pytest.mark.parametrize("kind", range(len(KINDS)), ids=KINDS)
def test_any_kind_can_be_dropped_painted_and_inspected(kind):
    session, scene = opened(**EMPTY)
    scene.drop(DragData("biots", kind=KINDS[kind]), QPointF(900, 900))
    assert places(scene, kind).tolist() == [[900, 900]]
    id = int(scene.view.things.id[0])
    found = inspected(session, id)
    assert scene.portrait(found.genome, found.detail, 48, 1).width() == 48
    scene.tool_state.kind = kind
    stroke(scene, "Brush", (10, 10), (400, 10), (10, 10))
    painted = places(scene, kind)[1:]
    assert len(painted) >= 8 and painted[:, 1].max() <= 10 + scene.tool_state.radius
    assert min(math.dist(a, b) for n, a in enumerate(painted) for b in painted[:n]) > 10
    undo(session)
    assert len(places(scene, kind)) == 1


def test_the_same_stroke_paints_the_same_places():
    scenes = [opened(**EMPTY)[1] for _ in range(2)]
    for scene in scenes:
        stroke(scene, "Brush", (100, 100), (400, 200))
    first, second = (places(scene, scene.tool_state.kind) for scene in scenes)
    assert len(first) > 1 and np.array_equal(first, second)


def test_a_rectangle_of_rocks_holds_runners_in():
    runner = "species: fox\nalways -> run\nalways -> turn left"
    session, scene = opened(Release(runner, 20, (400, 400)), **EMPTY)
    stroke(scene, "Rectangle", (600, 620), (200, 190))
    for _ in range(80):
        session.step()
        assert (np.abs(places(scene, FOX) - 400) < 220).all()
    assert len(places(scene, FOX)) == 20


def test_a_line_snaps_level_stops_at_the_edge_and_can_be_given_up():
    session, scene = opened(**EMPTY)
    stroke(scene, "Line", (100, 100), (300, 300), release=False).cancel()
    assert not session.frame.undo and not scene.tool_state.pending_edit.places
    stroke(scene, "Line", (1400, 100), (1900, 105))
    x, y = places(scene, ROCK).T
    assert set(y) == {100} and 1590 < x.max() < 1600 and np.diff(x).max() <= 20


def test_the_eraser_removes_what_it_showed_and_can_spare_other_kinds():
    session, scene = opened()
    before = scene.view.things
    drag = stroke(scene, "Eraser", (100, 100), (900, 700), release=False)
    to_erase = scene.tool_state.pending_edit.to_erase
    drag.release(QPointF(900, 700))
    assert len(to_erase) > 5
    assert np.setdiff1d(before.id, scene.view.things.id).tolist() == to_erase.tolist()
    undo(session)
    scene.tool_state.kind, scene.tool_state.only_kind = kinds.PINE, True
    stroke(scene, "Eraser", (100, 100), (900, 700))
    assert set(before.kind[~np.isin(before.id, scene.view.things.id)]) == {kinds.PINE}


def test_many_things_move_and_go_as_one_gesture():
    rocks = Put("rock", ((100, 100), (150, 120), (600, 600), (900, 900)))
    session, scene = opened(rocks, **EMPTY)
    stroke(scene, "Select many", (200, 200), (50, 50))
    stroke(scene, "Select many", (600, 600), modifiers=Qt.KeyboardModifier.ShiftModifier)
    stroke(scene, "Select many", (100, 100), (130, 90))
    assert places(scene, ROCK).tolist() == [[130, 90], [180, 110], [630, 590], [900, 900]]
    undo(session)
    assert places(scene, ROCK).tolist() == [list(place) for place in rocks.places]
    remove = scene.commands()[-1]
    remove.trigger()
    assert places(scene, ROCK).tolist() == [[900, 900]] and not remove.isEnabled()


def test_a_group_dragged_past_the_edge_stops_there_and_keeps_its_shape():
    _, scene = opened(Put("rock", ((100, 100), (150, 120))), **EMPTY)
    stroke(scene, "Select many", (200, 200), (50, 50))
    stroke(scene, "Select many", (100, 100), (-500, 5000))
    assert places(scene, ROCK).tolist() == [[0, 1179], [50, 1199]]


def test_what_is_dropped_past_the_edge_lands_on_the_edge():
    _, scene = opened(Put("rock", ((100, 100),)), **EMPTY)
    scene.drop(DragData("biots", id=1), QPointF(-30, 50))
    scene.drop(DragData("biots", kind="rock"), QPointF(1700, 60))
    scene.drop(DragData("biots", genome=WALKER), QPointF(70, 1199.8))
    assert places(scene, ROCK).tolist() == [[0, 50], [1599, 60]]
    assert places(scene, FOX).tolist() == [[70, 1199]]
