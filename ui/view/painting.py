"""Drawing helpers that the worlds' scenes share."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from PySide6.QtCore import QEasingCurve, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QBrush, QColor, QPainter, QPen, QPixmap
from PySide6.QtWidgets import QGraphicsItem, QGraphicsScene

from ..common import theme
from ..common.widgets import painted

CENTRE = Qt.AlignmentFlag.AlignCenter
START = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
END = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
PARAGRAPH = int(Qt.AlignmentFlag.AlignTop) | int(Qt.TextFlag.TextWordWrap)

SMOOTH = QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform

Colour = str | QColor
Painting = Callable[[QPainter], object]
AreaPainter = Callable[[QPainter, QRectF], object]  # draws something into a rectangle

ease = QEasingCurve(QEasingCurve.Type.InOutCubic).valueForProgress


def mix(start: float, end: float, share: float) -> float:
    return start + (end - start) * share


def mix_rects(start: QRectF, end: QRectF, share: float) -> QRectF:
    corner = start.topLeft() * (1 - share) + end.topLeft() * share
    return QRectF(corner, start.size() * (1 - share) + end.size() * share)


def around(centre: QPointF, radius: float) -> QRectF:
    return QRectF(centre.x() - radius, centre.y() - radius, 2 * radius, 2 * radius)


def grown(area: QRectF, by: float) -> QRectF:
    return area.adjusted(-by, -by, by, by)


def round_pen(colour: Colour, width: float) -> QPen:
    return QPen(QColor(colour), width, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin)


@contextmanager
def placed(painter: QPainter, x: float, y: float, size: float = 1) -> Iterator[None]:
    """Move the painter's origin to (x, y) and scale by `size`, until the block ends."""
    painter.save()
    painter.translate(x, y)
    painter.scale(size, size)
    try:
        yield
    finally:
        painter.restore()


def draw_text(
    painter: QPainter,
    area: QRectF,
    text: str,
    size: int,
    colour: Colour,
    align: int = CENTRE,
    *,
    bold: bool = False,
) -> None:
    painter.setFont(theme.font(size, bold=bold))
    painter.setPen(QColor(colour))
    painter.drawText(area, int(align), text)


def draw_box(
    painter: QPainter,
    area: QRectF,
    radius: float,
    fill: Colour | QBrush | None,
    edge: Colour | None = None,
    width: float = 1,
) -> None:
    """Draw a rectangle with rounded corners."""
    painter.setPen(QPen(QColor(edge), width) if edge else Qt.PenStyle.NoPen)
    painter.setBrush(QColor(fill) if isinstance(fill, str) else fill or Qt.BrushStyle.NoBrush)
    painter.drawRoundedRect(area, radius, radius)


def draw_disc(painter: QPainter, centre: QPointF, radius: float, colour: Colour) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colour))
    painter.drawEllipse(centre, radius, radius)


def square_picture(side: int, ratio: float, paint: AreaPainter, margin: float = 0) -> QPixmap:
    area = grown(QRectF(0, 0, side, side), -margin)
    return painted(QSizeF(side, side), ratio, lambda painter: paint(painter, area))


class PaintedItem(QGraphicsItem):
    """A scene item that a function paints, over those made before it. If `still`, it is cached."""

    def __init__(self, scene: QGraphicsScene, area: QRectF, *, still: bool = True) -> None:
        super().__init__()
        self._area = area
        self._painting: Painting | None = None
        if still:
            self.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
        self.hide()
        scene.addItem(self)

    def display(self, painting: Painting | None, opacity: float = 1) -> None:
        self._painting = painting
        self.setOpacity(opacity)
        self.setVisible(painting is not None)
        self.update()

    def boundingRect(self) -> QRectF:
        return self._area

    def paint(self, painter: QPainter, *_: object) -> None:
        if self._painting:
            painter.save()
            painter.setRenderHints(SMOOTH)
            painter.setClipRect(self._area, Qt.ClipOperation.IntersectClip)
            self._painting(painter)
            painter.restore()
