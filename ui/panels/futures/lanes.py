"""Lay a run's futures out as lanes under one clock, and draw them as a tree."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPainterPath, QPen

from sandbox.engine.future_tree import FutureRow

from ...common import theme
from ...common.widgets import draw_text
from ...session.frame import Frame

HANDLE = 16  # px of room for the handle, half of it at each end of the lanes
MARGIN = 2
BEND = 7  # px, of the curve with which a future leaves its parent
NAME_SHARE = 0.34  # the most of the width that the names take
NAME_PADDING = 6


def in_tree_order(rows: Iterable[FutureRow]) -> list[FutureRow]:
    """Put each future after its parent. The latest fork comes first, so that no lines cross."""
    children = defaultdict[str, list[FutureRow]](list)
    for row in rows:
        children[row.parent].append(row)
    ordered, waiting = [], children[""]
    while waiting:
        ordered.append(row := waiting.pop())
        latest_first = sorted(children[row.name], key=lambda each: -each.forked)
        waiting += reversed(latest_first)
    return ordered


def name_font(*, bold: bool = False) -> QFont:
    font = theme.font(11, bold=bold)
    font.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
    return font


def lane_height() -> int:
    return max(QFontMetrics(name_font()).height(), 15)


def names_width(rows: Sequence[FutureRow]) -> int:
    """The width that all the names would like. A run with one future shows none."""
    if len(rows) < 2:
        return 0
    longest = sorted((row.name for row in rows), key=len)[-8:]
    metrics = QFontMetrics(name_font(bold=True))
    return max(map(metrics.horizontalAdvance, longest)) + 3 * NAME_PADDING


@dataclass(frozen=True)
class Lanes:
    """Where each future and each step lies, in a widget of that width."""

    frame: Frame
    width: int
    scrolled: int = 0  # how many lanes are hidden above

    @cached_property
    def rows(self) -> list[FutureRow]:
        return in_tree_order(self.frame.futures)

    @cached_property
    def places(self) -> dict[str, int]:
        return {row.name: place for place, row in enumerate(self.rows)}

    @cached_property
    def first(self) -> int:
        forks = (row.forked for row in self.rows[1:])
        return min([self.frame.first, *self.frame.stills, *forks])

    @cached_property
    def last(self) -> int:
        return max(row.end for row in self.rows)

    @cached_property
    def names_left(self) -> int:
        return self.width - min(names_width(self.rows), round(NAME_SHARE * self.width))

    @cached_property
    def height(self) -> int:
        """The height of one lane."""
        return lane_height()

    @property
    def compared(self) -> str | None:
        """The name of the future that is beside the present one, whose lane has its colour."""
        return self.frame.other.future if self.frame.other else None

    def row(self, name: str) -> FutureRow:
        return self.rows[self.places[name]]

    def x_of(self, step: int) -> float:
        share = (step - self.first) / (self.last - self.first) if self.last > self.first else 1
        return HANDLE / 2 + share * (self.names_left - HANDLE)

    def y_of(self, name: str) -> float:
        return MARGIN + (self.places[name] - self.scrolled + 0.5) * self.height

    def place_of(self, step: int) -> QPointF:
        """Where a step of the present future lies."""
        return QPointF(self.x_of(step), self.y_of(self.frame.future))

    def step_at(self, x: float) -> int:
        share = (x - HANDLE / 2) / max(self.names_left - HANDLE, 1)
        return self.first + round(min(max(share, 0), 1) * (self.last - self.first))

    def row_at(self, y: float) -> FutureRow:
        place = self.scrolled + max(0, int(y - MARGIN) // self.height)
        return self.rows[min(place, len(self.rows) - 1)]

    def draw(self, painter: QPainter, shown: int) -> None:
        """Draw that many lanes: the other futures in grey, and then the present one in colour."""
        colours, frame = theme.current(), self.frame
        grey = theme.tinted(colours.muted, colours.window, 0.6)
        in_sight = {row.name: row for row in self.rows[self.scrolled : self.scrolled + shown]}
        for row in self.rows:
            if row.name in in_sight or row.parent in in_sight:
                is_compared = row.name == self.compared
                pen = _pen(colours.warn, 2.5) if is_compared else _pen(grey, 1.5)
                painter.strokePath(self._path(row), pen)
        for row in in_sight.values():
            if row.name != frame.future:
                _dot(painter, QPointF(self.x_of(row.end), self.y_of(row.name)), 2.5, grey)
            if len(self.rows) > 1:
                self._draw_name(painter, row)
        self._draw_present(painter)

    def _path(self, row: FutureRow) -> QPainterPath:
        """The line of a future, from its parent's lane to its own end."""
        y, end = self.y_of(row.name), self.x_of(row.end)
        if not row.parent:
            path = QPainterPath(QPointF(self.x_of(self.first), y))
        else:
            x = self.x_of(row.forked)
            path = QPainterPath(QPointF(x, self.y_of(row.parent)))
            path.lineTo(x, y - BEND)
            path.quadTo(x, y, min(x + BEND, end), y)
        path.lineTo(end, y)
        return path

    def _draw_present(self, painter: QPainter) -> None:
        """Its own line is thick. A thin rail lies under the past that it shares with its parent."""
        colours, frame = theme.current(), self.frame
        row, now = self.row(frame.future), self.place_of(frame.step)
        pale = theme.tinted(colours.accent, colours.window, 0.35)
        begins = self.x_of(max(frame.first, row.forked if row.parent else 0))
        painter.setPen(_pen(pale, 2, Qt.PenStyle.DotLine))
        painter.drawLine(self.place_of(min([frame.first, *frame.stills])), QPointF(begins, now.y()))
        own = self._path(row)
        if frame.first > (row.forked if row.parent else self.first):  # its past is cut
            own = QPainterPath(self.place_of(frame.first))
            own.lineTo(self.place_of(frame.last))
        painter.strokePath(own, _pen(pale, 4))
        if now.x() >= begins:
            painter.save()
            painter.setClipRect(QRectF(0, 0, now.x() + 2, now.y() + 2))
            painter.strokePath(own, _pen(colours.accent, 4))
            painter.restore()
        for step in frame.stills:
            _dot(painter, self.place_of(step), 3, QColor(colours.accent))

    def _draw_name(self, painter: QPainter, row: FutureRow) -> None:
        colours, is_present = theme.current(), row.name == self.frame.future
        top = self.y_of(row.name) - self.height / 2
        area = QRectF(self.names_left + 2, top, self.width - self.names_left - 2, self.height)
        if is_present:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colours.wash))
            painter.drawRoundedRect(area, 5, 5)
        painter.setFont(name_font(bold=is_present))
        area.adjust(NAME_PADDING, 0, -NAME_PADDING, 0)
        other = colours.warn if row.name == self.compared else colours.muted
        draw_text(painter, area, row.name, colours.text if is_present else other)


def _pen(colour: str | QColor, width: float, style: Qt.PenStyle = Qt.PenStyle.SolidLine) -> QPen:
    return QPen(QColor(colour), width, style, Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin)


def _dot(painter: QPainter, centre: QPointF, radius: float, colour: QColor) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour)
    painter.drawEllipse(centre, radius, radius)
