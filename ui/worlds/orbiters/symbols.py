"""The symbols that the field and the cards share: places, wedges and labels."""

import math

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen

from ...common import theme
from ...common.theme import faded
from ...view.painting import around, draw_box, draw_disc, draw_text
from .colour_scheme import ColourScheme
from .sky import FIELD
from .trails import hairline

PLACE_RADIUS = 5
FONT_SIZE = 16  # about 11 px in the smallest window


def paint_wedge(
    painter: QPainter, at: QPointF, reach: float, angle: float, spread: float, colour: str
) -> None:
    """Paint a Wave's aim as a wedge, with one spread to either side."""
    middle, half = -math.degrees(angle % math.tau), math.degrees(min(spread, math.pi))
    painter.setPen(hairline(QColor(colour)))
    painter.setBrush(faded(colour, 0.35))
    painter.drawPie(around(at, reach), round((middle - half) * 16), round(half * 32))
    painter.setPen(hairline(QColor(colour), 1.6))
    painter.drawLine(at, at + QPointF(math.cos(angle), math.sin(angle)) * reach)


def paint_badge(painter: QPainter, area: QRectF, angle: float, spread: float, colour: str) -> None:
    """Paint a wedge on a dial that fills `area`."""
    centre, reach = area.center(), min(area.width(), area.height()) / 2 - 1
    draw_disc(painter, centre, reach, faded(colour, 0.13))
    paint_wedge(painter, centre, reach, angle, spread, colour)
    painter.setBrush(QColor(colour))
    painter.drawEllipse(centre, reach / 8, reach / 8)


def paint_place(painter: QPainter, at: QPointF, colour: str, scheme: ColourScheme) -> None:
    painter.setPen(QPen(QColor(scheme.sky), 1.5))
    painter.setBrush(QColor(colour))
    painter.drawEllipse(at, PLACE_RADIUS, PLACE_RADIUS)


def paint_ring(painter: QPainter, at: QPointF, radius: float, colour: str) -> None:
    painter.setPen(hairline(QColor(colour), 2))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawEllipse(at, radius, radius)


def clear_of(at: QPointF, angle: float) -> QPointF:
    """Where to label a launch, so that the label is not in its way."""
    return at + QPointF(0, 2.2 * FONT_SIZE) if math.sin(angle) < 0 else at


def paint_label(
    painter: QPainter, at: QPointF, text: str, colour: str, scheme: ColourScheme
) -> None:
    """Write text up and to the right of a place, on a patch of sky inside the field."""
    font = theme.font(FONT_SIZE, bold=True)
    size = QFontMetricsF(font).size(0, text)
    patch = QRectF(0, 0, size.width() + 10, size.height() + 2)
    patch.moveTo(
        max(min(at.x() + 9, FIELD.right() - patch.width() - 4), 4),
        min(max(at.y() - patch.height() - 5, 4), FIELD.bottom() - patch.height() - 4),
    )
    draw_box(painter, patch, 5, faded(scheme.sky, 0.8))
    draw_text(painter, patch, text, FONT_SIZE, colour, bold=True)
