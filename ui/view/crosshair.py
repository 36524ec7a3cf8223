"""A pointer that the arrow keys move over the world, for use without a mouse."""

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

SIDE, GAP = 32, 4
STRIDE, FINE_STRIDE = 12, 2  # px; the second with Alt
ARROWS: dict[int, QPointF] = {
    Qt.Key.Key_Left: QPointF(-1, 0),
    Qt.Key.Key_Right: QPointF(1, 0),
    Qt.Key.Key_Up: QPointF(0, -1),
    Qt.Key.Key_Down: QPointF(0, 1),
}
ADVICE = "The arrow keys move the crosshair. Return clicks, and drags while it is held down."


class Crosshair(QWidget):
    def __init__(self, canvas: QWidget) -> None:
        super().__init__(canvas)
        self._canvas = canvas
        self.pixel = QPointF()
        self.setFixedSize(SIDE, SIDE)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.hide()

    def appear(self) -> None:
        """Show the crosshair where it last was, or else in the centre."""
        room = QRectF(self._canvas.rect())
        self.put(self.pixel if self.pixel and room.contains(self.pixel) else room.center())
        self.show()

    def nudge(self, arrow: QKeyEvent) -> QPointF:
        """Move the crosshair, and return the part of the move beyond the canvas's edge."""
        fine = arrow.modifiers() & Qt.KeyboardModifier.AltModifier
        wanted = self.pixel + ARROWS[arrow.key()] * (FINE_STRIDE if fine else STRIDE)
        self.put(wanted)
        return wanted - self.pixel

    def put(self, pixel: QPointF) -> None:
        x = min(max(pixel.x(), 0), self._canvas.width() - 1)
        y = min(max(pixel.y(), 0), self._canvas.height() - 1)
        self.pixel = QPointF(x, y)
        self.move(round(x - SIDE / 2), round(y - SIDE / 2))

    def paintEvent(self, event: QPaintEvent) -> None:
        middle = QRectF(self.rect()).center()
        arms = [
            QLineF(middle + way * GAP, middle + way * (SIDE / 2 - 2)) for way in ARROWS.values()
        ]
        with QPainter(self) as painter:
            for colour, width in (("black", 4), ("white", 2)):  # so that it shows on any background
                painter.setPen(QPen(QColor(colour), width))
                painter.drawLines(arms)
