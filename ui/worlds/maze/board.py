"""Everything drawn over the tiles: the heat map, the route, the walks, the start and the target."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from sandbox.worlds.maze.grid import Maze, Point
from sandbox.worlds.maze.state import Heat, patch_side

from ...common import theme
from ...view.painting import placed, round_pen
from ...view.polygons import polygon
from . import colour_scheme, symbols
from .ground import CellItem, indexed_image, whole
from .symbols import Points, Symbol, put

# Minimum sizes on screen, in pixels.
SMALLEST_END = 14
SMALLEST_BADGE = 14
THINNEST = 2
MOST_DOTS = 1_000
HEAT_LEVELS = 32
ROUTE_DOTS = 5  # pixels between the route's dots


@dataclass(frozen=True)
class WalkLine:
    """A walk as it is drawn. With no `width` it is a hairline."""

    path: Points
    colour: str
    width: float = 0
    lane: float = 0  # its offset from the cells' centres, so that walks do not hide each other
    badge: str = ""
    share: float = 1  # how much of it has been drawn

    def points(self) -> Points:
        reach = min(max(self.share, 0), 1) * (len(self.path) - 1)
        done = int(reach)
        points = self.path[: done + 2] + (0.5 + self.lane)
        if len(points) > done + 1:
            points[-1] += (points[-2] - points[-1]) * (1 - reach + done)
        return points


@dataclass(frozen=True)
class Picture:
    strokes: Sequence[WalkLine] = ()
    ends: Points = field(default_factory=lambda: np.empty((0, 2)))  # a dot each
    ring: tuple[Point, float] | None = None  # a centre and a radius
    falling: tuple[Point, float] | None = None  # a bomb's cell, and its animation's progress


@dataclass(frozen=True)
class PendingEdit:
    """The cells that a drag will change when it ends."""

    cells: Sequence[Point]
    mark: Symbol


class Board(CellItem):
    def __init__(self, maze: Maze) -> None:
        super().__init__()
        self.maze = maze
        self.picture = Picture()
        self.picked: Sequence[WalkLine] = ()  # drawn over any picture
        self.route: Points | None = None
        self.heat: QImage | None = None
        self.pending_edit: PendingEdit | None = None
        self.hovered: Point | None = None

    def show_picture(self, picture: Picture) -> None:
        self.picture = picture
        self.update()

    def show_pending_edit(self, pending_edit: PendingEdit | None) -> None:
        self.pending_edit = pending_edit
        self.update()

    def point_at(self, at: QPointF) -> Point | None:
        inside = self.mapFromScene(at)
        x, y = int(inside.x() // 1), int(inside.y() // 1)
        return (x, y) if 0 <= x < self.maze.columns and 0 <= y < self.maze.rows else None

    def centre_of(self, point: Point) -> QPointF:
        return self.mapToScene(QPointF(point[0] + 0.5, point[1] + 0.5))

    def paint(self, painter: QPainter, *_: object) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        pixel, maze = 1 / painter.worldTransform().m11(), self.maze
        self._draw_heat(painter)
        hairlines = [stroke for stroke in self.picture.strokes if not stroke.width]
        bold = [stroke for stroke in (*self.picture.strokes, *self.picked) if stroke.width]
        for stroke in hairlines:
            painter.setPen(QPen(theme.faded(stroke.colour, 0.28), 0))
            symbols.line(painter, stroke.points(), 2 * pixel)
        _draw_ends(painter, self.picture.ends, pixel)
        for stroke in bold:
            painter.setPen(round_pen(stroke.colour, max(stroke.width, THINNEST * pixel)))
            symbols.line(painter, stroke.points(), 2 * pixel)
        self._draw_route(painter, pixel)
        for stroke in bold:
            if stroke.badge:
                size = max(0.7, SMALLEST_BADGE * pixel)
                with placed(painter, *stroke.points()[-1].tolist(), size):  # type: ignore[call-arg]
                    symbols.badge(painter, stroke.colour, stroke.badge)
        for cell, mark in ((maze.start, symbols.start), (maze.target, symbols.target)):
            put(painter, maze.point(cell), mark, max(1, SMALLEST_END * pixel))
        self._draw_temporary(painter, pixel)

    def _draw_heat(self, painter: QPainter) -> None:
        if self.heat is not None:
            side = patch_side(self.maze.columns, self.maze.rows)
            covered = QRectF(0, 0, self.maze.columns / side, self.maze.rows / side)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
            painter.drawImage(whole(self.maze), self.heat, covered)

    def _draw_route(self, painter: QPainter, pixel: float) -> None:
        if self.route is not None:
            every = max(round(ROUTE_DOTS * pixel), 1)
            painter.setPen(round_pen(colour_scheme.current().route, max(0.22, 2.5 * pixel)))
            painter.drawPoints(polygon(self.route[::every] + 0.5))

    def _draw_temporary(self, painter: QPainter, pixel: float) -> None:
        """Draw the marks of the current clip or drag."""
        accent = theme.current().accent
        painter.setPen(round_pen(accent, 2 * pixel))
        if self.picture.ring:
            (x, y), radius = self.picture.ring
            painter.setBrush(theme.faded(accent, 0.15))
            painter.drawEllipse(QPointF(x + 0.5, y + 0.5), radius, radius)
        if self.hovered and not self.pending_edit:
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(QRectF(*self.hovered, 1, 1), 0.2, 0.2)
        if self.picture.falling:
            point, share = self.picture.falling
            painter.setOpacity(share)
            size = max(1, SMALLEST_END * pixel) * (2.5 - 1.5 * share)
            put(painter, point, symbols.dead_end, size)
        if self.pending_edit:
            painter.setOpacity(0.8)
            for point in self.pending_edit.cells:
                put(painter, point, self.pending_edit.mark)


def heat_image(heat: Heat) -> QImage:
    """Colour by the logarithm of the count, so that rare end points still show."""
    levels = np.ceil(np.log1p(heat) / np.log1p(max(heat.max(), 1)) * HEAT_LEVELS)
    shares = np.linspace(0, 0.85, HEAT_LEVELS + 1).tolist()
    colours = [theme.faded(colour_scheme.current().heat, share) for share in shares]
    return indexed_image(levels.astype(np.uint8), colours)


def _draw_ends(painter: QPainter, ends: Points, pixel: float) -> None:
    for parity, colour in enumerate(colour_scheme.current().walks):
        painter.setPen(round_pen(QColor(colour), max(0.2, 3 * pixel)))
        dots = ends[parity:MOST_DOTS:2]
        painter.drawPoints(polygon(dots[np.isfinite(dots[:, 0])]))
