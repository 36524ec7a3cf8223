"""What the scenes of roamed worlds share: the first view, the selection ring and dimming."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF, QSize, QSizeF
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPen

# The ground is the same in both themes, so these are too.
INK, PAPER = QColor("#2E2433"), QColor("#FFFFFF")
DIMMED_OPACITY = 0.45  # of the others, while some are highlighted
RING_GAP, LEAST_RING = 7, 9  # in the field's px, and in the screen's
SEARCH_CELLS = 4  # across and down a part, in the search for the busiest


def busiest_part(
    field: QRectF, size: QSizeF, x: NDArray[Any], y: NDArray[Any], weights: NDArray[Any]
) -> QRectF:
    """The part of that size whose things weigh most, or the middle if none has weight."""
    size = size.boundedTo(field.size())
    part = QRectF(QPointF(), size)
    part.moveCenter(field.center())
    if weights.any():
        cell, width, height = size / SEARCH_CELLS, field.width(), field.height()
        bins = round(width / cell.width()), round(height / cell.height())
        counts, xs, ys = np.histogram2d(x, y, bins, ((0, width), (0, height)), weights=weights)
        parts = np.lib.stride_tricks.sliding_window_view(counts, (SEARCH_CELLS, SEARCH_CELLS))
        totals = parts.sum(axis=(2, 3))
        column, row = np.unravel_index(totals.argmax(), totals.shape)
        part.moveLeft(min(float(xs[column]), width - size.width()))
        part.moveTop(min(float(ys[row]), height - size.height()))
    return part


def draw_unscaled(
    painter: QPainter, part: QRectF, render: Callable[[QPointF, QSize, float, float], QImage]
) -> None:
    """Copy a picture that is made on the device's own pixels, so that it is not resampled.

    `render` is given the field's place at the corner, the size in pixels, the zoom and the ratio.
    """
    to_screen, ratio = painter.worldTransform(), painter.device().devicePixelRatioF()
    box = to_screen.mapRect(part)
    pixels = QRectF(box.topLeft() * ratio, box.size() * ratio).toAlignedRect()
    origin = QPointF(pixels.topLeft()) / ratio
    picture = render(to_screen.inverted()[0].map(origin), pixels.size(), to_screen.m11(), ratio)
    picture.setDevicePixelRatio(ratio)
    painter.setWorldMatrixEnabled(False)
    painter.drawImage(origin, picture)
    painter.setWorldMatrixEnabled(True)


def add_ring(outlines: QPainterPath, at: QPointF, radius: float, zoom: float) -> None:
    """The ring around a selected thing of that radius."""
    radius = max(radius + RING_GAP, LEAST_RING / zoom)
    outlines.addEllipse(at, radius, radius)


def draw_outlines(painter: QPainter, outlines: QPainterPath) -> None:
    """White lines with a dark edge, which show on any ground and are as wide at any zoom."""
    for colour, width in ((INK, 4.5), (PAPER, 2.2)):
        pen = QPen(colour, width * painter.device().devicePixelRatioF())
        pen.setCosmetic(True)
        painter.strokePath(outlines, pen)
