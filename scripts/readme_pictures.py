"""The README's animation and screenshots, which `make_pictures.py` draws. All show one run."""

import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np
import shiboken6
from PySide6.QtCore import QEventLoop, QPointF, QRectF, QSize, QTimer
from PySide6.QtGui import QImage, QPainter

from sandbox.engine.timeline import Timeline
from sandbox.storage.sources import open_source
from sandbox.ui.cli import FIRST_SOURCE
from sandbox.ui.common.application import application
from sandbox.ui.export.video import RATE, VideoWriter, writing_video
from sandbox.ui.shell.window import Window
from sandbox.ui.view.camera import Viewpoint
from sandbox.ui.view.offscreen import OffscreenRenderer
from sandbox.worlds.islands.editing.gradual import ice_age
from sandbox.worlds.islands.model.foods import HUNTER

IMAGES = Path(__file__).parents[1] / "docs" / "images"
SEED, EVOLVED = 9, 40_250  # of the world that the app opens on
FILM, WINDOW = QSize(768, 432), QSize(1366, 768)
SUMMERS = [1_000 * years + 250 for years in (0, 2, 5, 9, 13, 15, 17, 19, 22, 26, 32, 40)]
ICE_AGE = 36_250  # the turn at which the second future begins


def area_around(x: float, y: float, width: float) -> QRectF:
    area = QRectF(0, 0, width, width * FILM.height() / FILM.width())
    area.moveCenter(QPointF(x, y))
    return area


MAP = area_around(1_600, 1_480, 3_200)
COASTS = area_around(1_230, 1_290, 640), area_around(2_400, 1_990, 640)


class Film:
    """Adds shots to a video. A GIF stores only what changes, so the camera seldom moves."""

    def __init__(self, timeline: Timeline, renderer: OffscreenRenderer, video: VideoWriter) -> None:
        self._timeline, self._renderer, self._video = timeline, renderer, video

    def skip(self, turns: int) -> None:
        list(self._timeline.play(turns))
        self._renderer.refresh()

    def hold(self, area: QRectF, frames: int) -> None:
        for _ in range(frames):
            self._video.add_frame(self._renderer.scene, self._renderer.session.frame, area)

    def watch(self, area: QRectF, turns: int) -> None:
        """Show each turn for three frames, with the creatures in mid-stride."""
        session, motion = self._renderer.session, self._renderer.scene.renderer.motion
        for _ in range(turns):
            list(self._timeline.play(1))
            session.refresh()
            motion.glide(session.frame.view, area, RATE / 3)
            motion.advance(3 / RATE)
            self.hold(area, 3)


def make_animation() -> None:
    """Film the ancestor's landing, then the map as the years pass, then two coasts of today."""
    timeline = open_source("islands", SEED)
    with (
        closing(OffscreenRenderer(timeline)) as renderer,
        writing_video(IMAGES / "evolution.gif", FILM) as video,
    ):
        film, founders = Film(timeline, renderer, video), renderer.scene.view.creatures
        film.watch(area_around(np.median(founders.x), np.median(founders.y), 640), 13)
        for turn in SUMMERS:
            film.skip(turn - timeline.step)
            film.hold(MAP, 10)
        for coast in COASTS:
            film.watch(coast, 17)


def wait(until: Callable[[], object] = lambda: True, seconds: float = 4) -> None:
    """Run the window until something is so, and then while it finishes drawing."""
    loop = QEventLoop()
    while not until():
        QTimer.singleShot(100, loop.quit)
        loop.exec()
    QTimer.singleShot(round(1_000 * seconds), loop.quit)
    loop.exec()


@contextmanager
def first_window() -> Iterator[Window]:
    """Open the window as a newcomer would, with none of this user's settings, and pause it."""
    with tempfile.TemporaryDirectory() as home:
        os.environ["DEMIURGE_HOME"] = home
        application(offscreen=True)
        window = Window()
        window.showNormal()
        window.resize(WINDOW)
        window.session.opened.connect(window.session.pause)
        window.documents.open(FIRST_SOURCE)
        wait(lambda: window.plots.population.series)
        for _ in range(3):
            window.hints.notice.dismiss.trigger()
        yield window
        window.close_for_good()
        shiboken6.delete(window)


def save(name: str, *pictures: QImage) -> None:
    """Save pictures of one height, side by side."""
    widths = [each.width() for each in pictures]
    whole = QImage(sum(widths), pictures[0].height(), QImage.Format.Format_RGB32)
    with QPainter(whole) as painter:
        for at, picture in enumerate(pictures):
            painter.drawImage(sum(widths[:at]), 0, picture)
    whole.save(str(IMAGES / name), quality=90 if name.endswith(".jpg") else -1)


def make_screenshots() -> None:
    with first_window() as window:
        wait()
        save("window.jpg", window.grab().toImage())
        for shoot in (shoot_tree, shoot_genome, shoot_futures):
            shoot(window)


def shoot_tree(window: Window) -> None:
    plots = window.plots
    plots.tabs.setCurrentWidget(window.panels.tree)
    plots.enlarger.action.setChecked(True)
    wait(lambda: window.panels.tree.data)
    save("tree-of-life.png", window.panels.tree.grab().toImage())
    plots.enlarger.action.setChecked(False)
    plots.tabs.setCurrentWidget(plots.population)


def shoot_genome(window: Window) -> None:
    """Show the hunter nearest to the second coast, with both sides of its Inspector."""
    inspector, canvas = window.inspector, window.world_pane.canvas
    creatures, coast = window.session.frame.view.creatures, COASTS[1].center()
    distances = np.hypot(creatures.x - coast.x(), creatures.y - coast.y())
    row = np.where(creatures.diet == HUNTER, distances, np.inf).argmin()
    window.session.selection.select(int(creatures.id[row]))
    window.folding.commands[2].trigger()  # which folds the plots
    window.resize(WINDOW.width(), 850)
    wait(lambda: inspector.genome)
    canvas.set_viewpoint(Viewpoint(float(creatures.x[row]), float(creatures.y[row]), 3))
    wait()
    page = inspector.rect()
    page.setTop(max(inspector.toolbar.height(), page.height() - canvas.height()))
    body = inspector.grab(page).toImage()
    inspector.show_chromosomes.click()
    wait()
    part = canvas.rect()
    part.setSize(QSize(620, body.height()))
    part.moveCenter(canvas.rect().center())
    save("genome.jpg", canvas.grab(part).toImage(), body, inspector.grab(page).toImage())
    window.session.selection.select(None)


def shoot_futures(window: Window) -> None:
    """Begin an ice age in the past, and compare that future with the first."""
    session = window.session
    session.seek(ICE_AGE)
    wait(lambda: session.frame.step == ICE_AGE)
    ramp, _ = ice_age(session.frame.params, session.frame.view.geography)
    session.edit(ramp, name="Ice age")
    wait(lambda: len(session.frame.futures) == 2)
    window.resize(WINDOW.width(), 900)
    window.comparing.action.trigger()
    window.world_pane.canvas.fit()
    wait(lambda: session.frame.step >= EVOLVED and not session.playing, seconds=10)
    save("futures.jpg", window.grab().toImage())
