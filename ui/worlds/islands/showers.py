"""The showers under which deep pasture grows, each drawn as a patch of rain."""

from collections.abc import Iterable
from functools import cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QRadialGradient

from sandbox.worlds.islands.observe.view import Shower

from ...view.painting import round_pen

CLOUD, RAIN = QColor(24, 48, 92, 95), QColor(235, 245, 255, 215)
RADIUS = 160  # of a shower, in the units of the drawing
DROPS, SLANT, DROP_WIDTH = 46, QPointF(-3.5, 10), 3.0
GOLDEN_ANGLE = np.pi * (3 - 5**0.5)  # spreads the drops evenly, as a sunflower does its seeds


def draw_showers(painter: QPainter, showers: Iterable[Shower], part: QRectF) -> None:
    """Draw the showers that reach a part of the map, on a painter in the map's coordinates."""
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    for x, y, radius, strength in showers:
        box = QRectF(x - radius, y - radius, 2 * radius, 2 * radius)
        if box.intersects(part):
            painter.setOpacity(strength)
            painter.drawImage(box, _picture(_side_for(box.width() * painter.transform().m11())))
    painter.restore()


def _side_for(pixels: float) -> int:
    """Choose a picture that need not be shrunk by more than half, or its drops would break up."""
    return int(2 ** np.clip(np.ceil(np.log2(pixels)), 4, 9))


@cache
def _picture(side: int) -> QImage:
    picture = QImage(side, side, QImage.Format.Format_ARGB32_Premultiplied)
    picture.fill(Qt.GlobalColor.transparent)
    shade, clear = QRadialGradient(0, 0, RADIUS), QColor(CLOUD)
    clear.setAlpha(0)
    shade.setStops([(0.6, CLOUD), (1.0, clear)])
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setWindow(-RADIUS, -RADIUS, 2 * RADIUS, 2 * RADIUS)
        painter.fillRect(painter.window(), shade)
        painter.setPen(round_pen(RAIN, DROP_WIDTH))
        for drop in range(DROPS):
            out, angle = 0.85 * RADIUS * np.sqrt((drop + 0.5) / DROPS), drop * GOLDEN_ANGLE
            middle = QPointF(out * np.cos(angle), out * np.sin(angle))
            painter.drawLine(middle - SLANT, middle + SLANT)
    return picture
