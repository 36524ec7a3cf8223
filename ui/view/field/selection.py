"""Draw the selection on a field: its ring, its outlines, and the dimming of the others."""

from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen

# The ground is the same in both themes, so these are too.
INK, PAPER = QColor("#2E2433"), QColor("#FFFFFF")
DIMMED_OPACITY = 0.45  # of the others, while some are highlighted
RING_GAP, LEAST_RING = 7, 9  # in the field's px, and in the screen's


def add_ring(outlines: QPainterPath, at: QPointF, radius: float, zoom: float) -> None:
    """Add the ring around a selected thing of that radius."""
    radius = max(radius + RING_GAP, LEAST_RING / zoom)
    outlines.addEllipse(at, radius, radius)


def draw_outlines(painter: QPainter, outlines: QPainterPath) -> None:
    """Draw white lines with a dark edge, which show on any ground and are as wide at any zoom."""
    for colour, width in ((INK, 4.5), (PAPER, 2.2)):
        pen = QPen(colour, width * painter.device().devicePixelRatioF())
        pen.setCosmetic(True)
        painter.strokePath(outlines, pen)
