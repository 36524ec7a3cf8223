"""A small map of the whole world in a corner of the canvas. Click or drag to move the view."""

from PySide6.QtCore import QPointF, QRectF, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from .scene import WorldScene

LARGEST = QSize(144, 108)
MIN_FRAME = 7
REFRESH_MILLISECONDS = 400


class Minimap(QWidget):
    pointed = Signal(QPointF)

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setAccessibleName("Minimap")
        # Not WA_OpaquePaintEvent: after a move, Qt paints such a widget over what covers it.
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self._scene: WorldScene | None = None
        self._image: QImage | None = None
        self._visible = QRectF()
        self._step = -1  # of the image
        timer = QTimer(self, interval=REFRESH_MILLISECONDS)
        timer.timeout.connect(self._refresh_if_changed)
        timer.start()
        self.hide()

    def show_view(self, scene: WorldScene, visible: QRectF) -> None:
        whole = scene.sceneRect()
        wanted = scene.is_field and not visible.adjusted(-2, -2, 2, 2).contains(whole)
        stale = scene is not self._scene or self.isHidden()
        self._scene, self._visible = scene, visible
        self.resize(whole.size().toSize().scaled(LARGEST, Qt.AspectRatioMode.KeepAspectRatio))
        self.setVisible(wanted)
        if stale:
            self._refresh()
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor("#555b63"))
            if self._scene is None or self._image is None:
                return
            painter.drawImage(QRectF(self.rect()), self._image)
            painter.setPen(QColor("#24282e"))
            painter.drawRect(self.rect().adjusted(0, 0, -1, -1))
            whole = self._scene.sceneRect()
            scale = self.width() / whole.width()
            seen = self._visible & whole
            frame = QRectF((seen.topLeft() - whole.topLeft()) * scale, seen.size() * scale)
            grow = max(0, MIN_FRAME - frame.width()) / 2
            frame.adjust(-grow, -grow, grow, grow)
            for colour, width in (("#24282e", 3), ("#ffffff", 1)):
                painter.setPen(QPen(QColor(colour), width))
                painter.drawRect(frame)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._scene:
            whole = self._scene.sceneRect()
            self.pointed.emit(whole.topLeft() + event.position() * whole.width() / self.width())

    def _refresh_if_changed(self) -> None:
        """Redraw the map, unless the run is playing and no new frame has come."""
        session = self._scene.session if self._scene and not self.isHidden() else None
        if session and not (session.playing and session.frame.step == self._step):
            self._refresh()

    def _refresh(self) -> None:
        if self._scene and not self.isHidden():
            self._step = self._scene.session.frame.step
            self._image = self._scene.minimap(self.size() * self.devicePixelRatioF())
            self.update()
