"""The Palette dock: the commands, and a key to the symbols."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QAction, QPainter
from PySide6.QtWidgets import QWidget

from ...common.keys import with_local_keys
from ...common.widgets import STRETCH, column, holding, label, row, scrolling
from ...view.painting import draw_box, placed, round_pen
from ...view.palette_widgets import Swatch, command_button
from . import colour_scheme, symbols
from .symbols import Symbol

SWATCH = 20


def panel(commands: Sequence[QAction]) -> QWidget:
    best = colour_scheme.current().podium[0]
    key: list[tuple[Symbol, str]] = [
        (_wall, "Wall: click or drag"),
        (symbols.start, "Start: drag it"),
        (symbols.target, with_local_keys("Target: drag, or Ctrl+click")),
        (symbols.bomb, with_local_keys("Bomb: Shift+click")),
        (symbols.dead_end, "Bomb on a dead end"),
        (partial(symbols.badge, colour=best, text="1"), "The best three walks"),
        (_others, "The other walks"),
        (_route, "The shortest route"),
    ]
    rows = [
        row(Swatch(SWATCH, partial(_paint_key, mark)), label(text, wrap=True)) for mark, text in key
    ]
    parts = (*map(command_button, commands), label("Key", "heading"), *rows, STRETCH)
    return scrolling(holding(column(*parts, margin=8, spacing=3)))


def _paint_key(symbol: Symbol, painter: QPainter, area: QRectF) -> None:
    with placed(painter, area.center().x(), area.center().y(), area.width()):
        symbol(painter)


def _wall(painter: QPainter) -> None:
    colours = colour_scheme.current()
    for colour, height in ((colours.wall_side, 0.9), (colours.wall, 0.76)):
        draw_box(painter, QRectF(-0.45, -0.45, 0.9, height), 0.2, colour)


def _others(painter: QPainter) -> None:
    for colour, y in zip(colour_scheme.current().walks, (-0.17, 0.17), strict=True):
        painter.setPen(round_pen(colour, 0.05))
        painter.drawLine(QLineF(-0.45, y, 0.3, y))
        painter.setPen(round_pen(colour, 0.22))
        painter.drawPoint(QPointF(0.3, y))


def _route(painter: QPainter) -> None:
    painter.setPen(round_pen(colour_scheme.current().route, 0.2))
    for x in (-0.35, 0, 0.35):
        painter.drawPoint(QPointF(x, 0))
