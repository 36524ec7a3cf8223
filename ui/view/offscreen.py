"""Pictures of a world, with no window."""

from collections.abc import Iterator

from PySide6.QtCore import QBuffer, QRectF, QSize, Qt
from PySide6.QtGui import QImage, QPainter
from shiboken6 import delete

from sandbox import SandboxError
from sandbox.engine.timeline import Timeline
from sandbox.storage.document import Document
from sandbox.util.files import StrPath, write

from ..common.application import application
from ..session.frame import Frame
from ..session.session import Session
from .painting import SMOOTH
from .scene import WorldScene, scene_for

LARGEST = QSize(1920, 1440)
STRIPS = 12


class OffscreenRenderer:
    """Draws a run at its current step. It can be used again after the run moves on."""

    def __init__(self, timeline: Timeline) -> None:
        application(offscreen=True)
        self.session = Session()
        self.session.open(lambda: Document(timeline), failed=_raise)
        self.scene = scene_for(self.session)

    def close(self) -> None:
        """Delete the scene and the session, whose connections would keep the run alive."""
        delete(self.scene)
        delete(self.session)

    def refresh(self) -> Frame:
        self.session.refresh()
        self.scene.show_frame(self.session.frame)
        return self.session.frame

    def picture(self, largest: QSize = LARGEST, area: QRectF | None = None) -> QImage:
        self.refresh()
        return picture_of(self.scene, largest, area)


def picture_of(scene: WorldScene, largest: QSize = LARGEST, area: QRectF | None = None) -> QImage:
    """Draw `area`, or the whole scene. If a canvas shows the scene, call `scene.look` after."""
    area = scene.sceneRect() if area is None else area
    size = area.size().scaled(largest, Qt.AspectRatioMode.KeepAspectRatio).toSize()
    image = QImage(size.expandedTo(QSize(1, 1)), QImage.Format.Format_RGB32)
    image.fill(scene.backgroundBrush().color())
    scene.look(area, image.width() / area.width(), 1)
    with QPainter(image) as painter:
        painter.setRenderHints(SMOOTH)
        scene.render(painter, QRectF(image.rect()), area, Qt.AspectRatioMode.IgnoreAspectRatio)
    return image


def rehearse(scene: WorldScene, area: QRectF | None = None) -> Iterator[QImage]:
    """Draw what `picture_of` would, a strip at a time. The caches then make that quick."""
    area = scene.sceneRect() if area is None else area
    size = area.size().scaled(LARGEST, Qt.AspectRatioMode.KeepAspectRatio).toSize()
    strip = QRectF(area.x(), area.y(), area.width(), area.height() / STRIPS)
    for at in range(STRIPS):
        yield picture_of(scene, size, strip.translated(0, at * strip.height()))


def save_png(image: QImage, path: StrPath) -> None:
    write(path, png_of(image))


def png_of(image: QImage) -> bytes:
    buffer = QBuffer()
    if not image.save(buffer, "PNG"):  # type: ignore[call-overload]
        raise SandboxError("the picture cannot be made into a PNG")
    return bytes(buffer.data().data())


def _raise(error: Exception) -> None:
    raise error
