"""How long the Biots scene takes to draw a frame, in milliseconds, while the world plays.

Every frame is a new turn, caught half way through its glide, with the view panned or zoomed so
that nothing can be reused. Taking the turn and copying it out belong to the run's thread, and are
not counted.
"""

import math
import os
import time
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import QApplication

from sandbox.storage.document import Document
from sandbox.storage.sources import open_source
from sandbox.ui.session.session import Session
from sandbox.ui.view.scene import scene_for
from sandbox.worlds.biots.editing.edits import Scatter

CANVAS = QSizeF(1366, 768)
FRAMES = 30


class Case(NamedTuple):
    title: str
    width: int
    height: int
    turns: int  # taken first
    biots: int  # then added, up to this many
    closest: float = 0  # the zoom on the last frame; the first shows the whole field


CASES = {
    "default": Case("the default world", 1600, 1200, 3000, 0),
    "crowd": Case("10,000 sprites in view", 5464, 3072, 0, 8_000),
    "continent": Case("100,000 creatures in view", 38_000, 28_500, 0, 100_000),
    "dive": Case("from 100,000 creatures down to one", 38_000, 28_500, 0, 100_000, 4),
}


def timings(case):
    """The milliseconds of each frame."""
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    _ = QApplication.instance() or QApplication([])
    session = Session()
    session.open(lambda: Document(_world(case)))
    scene, canvas = scene_for(session), QImage(CANVAS.toSize(), QImage.Format.Format_RGB32)
    list(scene.tasks)  # which a window does in its first seconds
    session.play()
    whole = min(CANVAS.width() / case.width, CANVAS.height() / case.height)
    taken = []
    for number, zoom in enumerate(np.geomspace(whole, case.closest or whole, FRAMES)):
        part = QRectF(QPointF(), CANVAS / zoom)
        part.moveCenter(scene.sceneRect().center() + QPointF(1, 1) * math.sin(number) / zoom)
        session.step()
        began = time.process_time()
        scene.look(part, zoom, 1)
        scene.show_frame(session.frame)
        scene.animate(0.5 / session.pace.rate)
        with QPainter(canvas) as painter:
            scene.render(painter, QRectF(canvas.rect()), part)
        taken.append(1000 * (time.process_time() - began))
    return taken


def _world(case):
    timeline = open_source("biots", 1, {"width": case.width, "height": case.height})
    while timeline.step < case.turns:
        timeline.stride(case.turns - timeline.step, 1)
    if (lacking := case.biots - timeline.simulation.state.biots) > 0:
        timeline.edit(Scatter("biot", lacking))
    return timeline
