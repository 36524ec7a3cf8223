"""The symbols that creatures share: dots for the far view, counters, bites, wakes and halos."""

import math
from functools import cache

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QSizeF
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPolygonF

from sandbox.worlds.islands.species.hues import species_colour

from ...common import theme
from ...common.sprites import FORMAT
from ...common.widgets import painted
from ...view.field.selection import INK, PAPER
from ...view.field.surface import Atlas
from ...view.painting import round_pen

# The first three are in the order of the diets. They are white, to be tinted, and so is the
# counter, which is the disc that a body stands on.
DISC, DIAMOND, ARROW, COUNTER, BURST, WAKE, RIM, HALO = range(8)
BURST_COLOUR, HALO_COLOUR = QColor("#E5383B"), QColor("#FFE14D")


@cache
def hue_colours() -> NDArray[np.int64]:
    """The colour of a species, by its hue."""
    return np.array([QColor(species_colour(hue)).rgb() for hue in range(360)], np.int64)


@cache
def symbols(width: float) -> Atlas:
    """Render the symbols `width` pixels wide. At a stamp's size 1, each covers 1 px of the map."""
    side = math.ceil(2 * width)
    atlas = Atlas(width, HALO + 1, (HALO + 1) * (side + 2) ** 2)
    for symbol in range(HALO + 1):

        def paint(painter: QPainter, symbol: int = symbol) -> None:
            painter.translate(side / 2, side / 2)
            painter.scale(width / 2, width / 2)
            _draw(painter, symbol)

        atlas.put(symbol, painted(QSizeF(side, side), 1, paint).toImage().convertToFormat(FORMAT))
    return atlas


def symbol_picture(symbol: int, colour: QColor, side: int) -> QImage:
    """Draw one of the dots for a key."""

    def paint(painter: QPainter) -> None:
        painter.translate(side / 2, side / 2)
        painter.scale(side / 3.6, side / 3.6)
        _draw(painter, symbol, colour)

    return painted(QSizeF(side, side), 1, paint).toImage()


def _draw(painter: QPainter, symbol: int, colour: QColor = PAPER) -> None:
    if symbol == WAKE:
        _draw_wake(painter)
        return
    path = QPainterPath()
    if symbol in (DISC, COUNTER, RIM, HALO):
        path.addEllipse(QPointF(), 0.85, 0.85)
    else:
        path.addPolygon(QPolygonF([QPointF(*corner) for corner in _corners(symbol)]))
        path.closeSubpath()
    fill, line, width = {
        COUNTER: (PAPER, theme.faded(INK, 0.7), 0.1),
        BURST: (BURST_COLOUR, PAPER, 0.2),
        RIM: (theme.faded(PAPER, 0.7), theme.faded(PAPER, 0), 0.1),
        HALO: (theme.faded(HALO_COLOUR, 0.6), theme.faded(HALO_COLOUR, 0.5), 0.14),
    }.get(symbol, (colour, INK, 0.45))
    painter.strokePath(path, round_pen(line, width))
    painter.fillPath(path, fill)


def _draw_wake(painter: QPainter) -> None:
    """Draw ripples that spread and fade behind a swimmer, which is in the middle and heads up."""
    for x, y, opacity in ((0.22, -0.62, 0.85), (0.42, 0.1, 0.6), (0.62, 0.82, 0.32)):
        for side in (-1, 1):
            ripple = QPainterPath(QPointF(side * x, y))
            ripple.quadTo(side * (x + 0.26), y + 0.28, side * (x + 0.36), y + 0.82)
            painter.strokePath(ripple, round_pen(theme.faded(PAPER, opacity), 0.075))


def _corners(symbol: int) -> list[tuple[float, float]]:
    if symbol == DIAMOND:
        return [(0, -1.25), (0.9, 0), (0, 1.25), (-0.9, 0)]
    if symbol == ARROW:
        return [(0, -1.55), (1.1, 1.2), (0, 0.6), (-1.1, 1.2)]
    radii = (1, 0.45, 0.8, 0.45) * 4
    angles = (math.tau * at / len(radii) for at in range(len(radii)))
    return [(r * math.sin(a), r * math.cos(a)) for r, a in zip(radii, angles, strict=True)]
