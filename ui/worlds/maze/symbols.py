"""The symbols on a maze. Each is centred on the origin, and fits a cell of size 1."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from ...view.painting import around, draw_disc, draw_text, placed, round_pen
from ...view.polygons import polygon
from . import colour_scheme

Symbol = Callable[[QPainter], None]
Points = NDArray[np.number]  # a row of x and y each

SPARK = "#ffb020"
LONGEST_JOINED = 300  # Qt is very slow to join up a wide line that crosses itself many times
_ORIGIN = QPointF()


def line(painter: QPainter, points: Points, grain: float) -> None:
    """Draw a line through the points with the painter's pen, with no detail finer than `grain`."""
    if grain > 1:
        points = np.round(points / grain) * grain
        points = points[np.append(True, np.diff(points, axis=0).any(axis=1))]
    if len(points) <= LONGEST_JOINED or painter.pen().isCosmetic():
        painter.drawPolyline(polygon(points))
        return
    seen = painter.worldTransform().inverted()[0].mapRect(QRectF(painter.window()))
    reach = np.array(seen.size().toTuple()) / 2 + max(grain, 1) + 1
    near = (np.abs(points[:-1] - seen.center().toTuple()) < reach).all(axis=1)
    steps = np.hstack((points[:-1], points[1:]))[near]
    middles = steps[:, 0] + steps[:, 2] + 1j * (steps[:, 1] + steps[:, 3])
    once = np.unique(middles, return_index=True)[1]
    painter.drawLines([QLineF(*ends) for ends in steps[once].tolist()])


def put(painter: QPainter, point: tuple[int, int], symbol: Symbol, size: float = 1) -> None:
    """Draw a symbol in the middle of a cell."""
    with placed(painter, point[0] + 0.5, point[1] + 0.5, size):
        symbol(painter)


def start(painter: QPainter) -> None:
    colours = colour_scheme.current()
    draw_disc(painter, _ORIGIN, 0.44, colours.start)
    painter.setPen(round_pen(colours.floor, 0.08))
    painter.setBrush(QColor(colours.floor))
    painter.drawPolygon(polygon(np.array([(-0.11, -0.17), (0.19, 0), (-0.11, 0.17)])))


def target(painter: QPainter) -> None:
    colours = colour_scheme.current()
    for colour, radius in ((colours.target, 0.46), (colours.floor, 0.31), (colours.target, 0.18)):
        draw_disc(painter, _ORIGIN, radius, colour)


def bomb(painter: QPainter, colour: str = "") -> None:
    colours = colour_scheme.current()
    painter.setPen(round_pen(colour or colours.bomb, 0.16))
    painter.drawLine(QLineF(0, 0.04, 0.2, -0.2))
    painter.setPen(round_pen(colour or colours.bomb, 0.05))
    painter.drawLine(QLineF(0.2, -0.2, 0.32, -0.33))
    draw_disc(painter, QPointF(-0.05, 0.08), 0.3, colour or colours.bomb)
    if not colour:
        draw_disc(painter, QPointF(0.33, -0.34), 0.1, SPARK)
        draw_disc(painter, QPointF(-0.16, -0.02), 0.07, colours.wall)


def dead_end(painter: QPainter) -> None:
    """Draw a bomb that the algorithm placed: it has a cross and no spark."""
    colours = colour_scheme.current()
    bomb(painter, colours.dead_end)
    with placed(painter, -0.05, 0.08, 0.22):
        painter.setPen(round_pen(colours.floor, 0.3))
        painter.drawLines([QLineF(-0.5, -0.5, 0.5, 0.5), QLineF(-0.5, 0.5, 0.5, -0.5)])


def badge(painter: QPainter, colour: str, text: str) -> None:
    """Draw the head of a walk, with its rank or its role."""
    draw_disc(painter, _ORIGIN, 0.5, colour_scheme.current().floor)
    draw_disc(painter, _ORIGIN, 0.42, colour)
    with placed(painter, 0, 0, 1 / 20):
        ink = "#1d2129" if QColor(colour).lightnessF() > 0.46 else "white"
        draw_text(painter, around(_ORIGIN, 10), text, 12, ink, bold=True)
