"""A scene of Biots without a window, and ways to look at it and use its tools."""

import numpy as np
import pytest
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from sandbox.storage.document import Document
from sandbox.storage.sources import open_source
from sandbox.ui.common import sprites
from sandbox.ui.session.session import Session
from sandbox.ui.view.scene import scene_for
from sandbox.worlds.biots.editing.edits import Put
from tests.support.window import asked

EMPTY = {"founders": 0, "starting_trees": 0, "drift": False}
WALKER = "species: fox\nalways -> move"
PLAINLY = Qt.KeyboardModifier.NoModifier
AROUND = QRectF(350, 350, 100, 100)  # the place (400, 400)


def opened(*edits, source="biots", **params):
    session = Session()
    session.open(lambda: Document(open_source(source, 1, params)))
    scene = scene_for(session)
    session.frame_changed.connect(scene.show_frame)
    session.error_reported.connect(pytest.fail)
    session.fault_raised.connect(lambda error: pytest.fail(repr(error)))
    if edits:
        session.edit(*edits)
    return session, scene


def creature(genome=WALKER, at=(400, 400)):
    return Put("fox", (at,), genomes=(genome,))


def canvas(width, height, ratio=1):
    picture = QImage(width * ratio, height * ratio, QImage.Format.Format_RGB32)
    picture.setDevicePixelRatio(ratio)
    picture.fill(QColor("#88cc88"))
    return picture


def colours(picture):
    return sprites.pixels_of(picture)[..., 2::-1].astype(int)


def seen(scene, part=AROUND, zoom=1, ratio=1):
    size = (part.size() * zoom).toSize()
    picture = canvas(size.width(), size.height(), ratio)
    with QPainter(picture) as painter:
        scene.render(painter, QRectF(0, 0, size.width(), size.height()), part)
    return colours(picture)


def where(picture, colour):
    """The (x, y) of each pixel of nearly that colour."""
    return np.argwhere(np.abs(picture - QColor(colour).getRgb()[:3]).sum(axis=2) < 40)[:, ::-1]


def places(scene, kind):
    things = scene.view.things
    return np.column_stack([things.x, things.y])[things.kind == kind]


def stroke(scene, title, *points, modifiers=PLAINLY, release=True):
    [tool] = [tool for tool in scene.tools() if tool.title == title]
    drag = tool.press(QPointF(*points[0]), modifiers)
    for point in points[1:]:
        drag.move(QPointF(*point))
    if release:
        drag.release(QPointF(*points[-1]))
    return drag


def inspected(session, id):
    return asked(
        session, lambda run: run.world.inspect(run.simulation.state, run.simulation.params, id)
    )


def undo(session):
    session.travel(lambda timeline, progress: timeline.undo(progress))
