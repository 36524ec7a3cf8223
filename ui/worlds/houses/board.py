"""A large picture of one town, with its title and score."""

import math

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPolygonF
from PySide6.QtWidgets import QGraphicsItem

from sandbox.util.text import counted
from sandbox.worlds.houses.streets import Town

from ...common import theme
from ...view.painting import draw_box, draw_text, grown
from .town import draw_town, fitted, way_out

HEADING = 40
MARGIN = 14  # around the town, to leave room for the entry's arrow


def houses(count: int) -> str:
    return counted(count, "house")


def scaled_into(part: QRectF, town: Town, rect: QRectF) -> QRectF:
    """Where `part` of a town, in squares, lies when the whole is drawn in `rect`."""
    side = rect.width() / town.puzzle.width
    return QRectF(rect.topLeft() + part.topLeft() * side, part.size() * side)


class Board(QGraphicsItem):
    def __init__(self, town: Town) -> None:
        super().__init__()
        self.town, self.title, self.note = town, "", ""
        self.scored = True
        self._area = QRectF()
        self._marked: QRectF | None = None
        self.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)

    def place(self, area: QRectF) -> None:
        self.prepareGeometryChange()
        self._area = area
        self.update()

    def show_town(self, town: Town, title: str, note: str = "", *, scored: bool = True) -> None:
        relabelled = (title, note, scored) != (self.title, self.note, self.scored)
        if relabelled or _differ(town, self.town):
            self.town, self.title, self.note, self.scored = town, title, note, scored
            self.update()

    def mark(self, part: QRectF | None) -> None:
        """Outline some squares, or none."""
        if part != self._marked:
            self._marked = part
            self.update()

    @property
    def land(self) -> QRectF:
        return fitted(
            self.town.puzzle, self._area.adjusted(MARGIN, HEADING + MARGIN, -MARGIN, -MARGIN)
        )

    def nearest_square(self, at: QPointF) -> tuple[int, int]:
        land, puzzle = self.land, self.town.puzzle
        offset = (at - land.topLeft()) * (puzzle.width / land.width())
        x, y = math.floor(offset.x()), math.floor(offset.y())
        return min(max(x, 0), puzzle.width - 1), min(max(y, 0), puzzle.height - 1)

    def square_at(self, at: QPointF) -> tuple[int, int] | None:
        return self.nearest_square(at) if self.isVisible() and self.land.contains(at) else None

    def describe(self, x: int, y: int) -> str:
        town = self.town
        if (x, y) == (town.puzzle.entry_x, town.puzzle.entry_y):
            return f"The entry, at ({x}, {y}). It is always road."
        if town.roads[y, x]:
            link = "joined to" if town.streets[y, x] else "cut off from"
            return f"Road at ({x}, {y}), {link} the entry"
        return f"House at ({x}, {y}), {'which counts' if town.reached[y, x] else 'out of reach'}"

    def boundingRect(self) -> QRectF:
        return self._area

    def paint(self, painter: QPainter, *_: object) -> None:
        colours, land = theme.current(), self.land
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        draw_box(painter, grown(self._area, -1), 8, colours.surface, colours.line, 0.8)
        self._paint_heading(painter)
        draw_town(painter, land, self.town)
        self._paint_entry(painter)
        if self._marked:
            outline(painter, scaled_into(self._marked, self.town, land))

    def _paint_heading(self, painter: QPainter) -> None:
        colours, align = theme.current(), Qt.AlignmentFlag
        heading = self._area.adjusted(MARGIN, 9, -MARGIN, 0)
        heading.setHeight(HEADING - 3)
        draw_text(painter, heading, self.title, 15, colours.text, align.AlignLeft, bold=True)
        if self.scored:
            score = houses(self.town.fitness)
            draw_text(painter, heading, score, 15, colours.text, align.AlignRight, bold=True)
        draw_text(painter, heading, self.note, 12, colours.muted, align.AlignBottom)

    def _paint_entry(self, painter: QPainter) -> None:
        puzzle = self.town.puzzle
        square = scaled_into(QRectF(puzzle.entry_x, puzzle.entry_y, 1, 1), self.town, self.land)
        out = QPointF(*way_out(puzzle))
        tip, across = square.center() + out * (square.width() / 2 + 1), QPointF(out.y(), out.x())
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(theme.current().accent))
        painter.drawPolygon(
            QPolygonF([tip, tip + out * 9 + across * 7, tip + out * 9 - across * 7])
        )


def outline(painter: QPainter, rect: QRectF) -> None:
    """Draw an outline that is visible on both lawn and asphalt."""
    for colour, width in ((theme.LIGHT.surface, 4), (theme.LIGHT.accent, 2)):
        draw_box(painter, rect, 2, None, colour, width)


def _differ(one: Town, other: Town) -> bool:
    pairs = ((one.roads, other.roads), (one.streets, other.streets))
    return one.puzzle != other.puzzle or not all(np.array_equal(*pair) for pair in pairs)
