"""Draw the maze's tiles: rounded blocks when zoomed in, one pixel per cell when zoomed out."""

import math

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QLineF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPixmap, QTransform
from PySide6.QtWidgets import QGraphicsItem

from sandbox.worlds.maze.grid import BOMB, DEAD_END, WALL, Maze, Tiles

from ...view.painting import draw_box, grown, placed, round_pen
from . import colour_scheme, symbols

NEAR = 6  # pixels per cell from which blocks are drawn
MARGIN = 12  # scene units, for marks that are larger than a cell
ROUNDING = 0.22
DEPTH = 0.14  # of a block's side


class CellItem(QGraphicsItem):
    """An item whose unit is a cell."""

    def __init__(self) -> None:
        super().__init__()
        self._bounds = QRectF()

    def fit(self, maze: Maze, area: QRectF) -> None:
        scale = area.width() / maze.columns
        margin = MARGIN / scale
        self.prepareGeometryChange()
        self._bounds = grown(whole(maze), margin)
        self.setPos(area.topLeft())
        self.setScale(scale)

    def boundingRect(self) -> QRectF:
        return self._bounds


class Ground(CellItem):
    def __init__(self, maze: Maze) -> None:
        super().__init__()
        self.maze, self._image = maze, image_of(maze.grid)
        self._drawn = QPixmap()
        self._drawn_for: object = None
        self._shrunk: dict[int, QImage] = {}

    def show_maze(self, maze: Maze) -> None:
        same = maze.columns == self.maze.columns and np.array_equal(maze.tiles, self.maze.tiles)
        self.maze = maze
        if not same:
            self._image, self._shrunk, self._drawn_for = image_of(maze.grid), {}, None
            self.update()

    def draw_small(self, painter: QPainter) -> None:
        """Draw the cells as pixels, averaged where several share one."""
        pixels = painter.deviceTransform().m11()
        halvings = max(math.floor(-math.log2(pixels)), 0)
        if halvings not in self._shrunk:
            size = (self._image.size() / 2**halvings).expandedTo(QSize(1, 1))
            self._shrunk[halvings] = self._image.scaled(
                size, mode=Qt.TransformationMode.SmoothTransformation
            )
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, pixels < 2)
        painter.drawImage(whole(self.maze), self._shrunk[halvings])

    def paint(self, painter: QPainter, *_: object) -> None:
        # Qt's own cache may draw the whole of a zoomed item, which can have millions of cells.
        transform, ratio = painter.worldTransform(), painter.device().devicePixelRatioF()
        area = transform.mapRect(self.boundingRect()).toAlignedRect() & painter.window()
        if area.isEmpty():
            return
        if self._drawn_for != (transform, area, ratio):
            self._drawn, self._drawn_for = QPixmap(area.size() * ratio), (transform, area, ratio)
            self._drawn.setDevicePixelRatio(ratio)
            self._drawn.fill(Qt.GlobalColor.transparent)
            with QPainter(self._drawn) as inner:
                inner.translate(-area.topLeft())
                inner.setWorldTransform(transform, combine=True)
                self._draw(inner, transform.inverted()[0].mapRect(QRectF(area)))
        painter.save()
        painter.setWorldTransform(QTransform())
        painter.drawPixmap(area.topLeft(), self._drawn)
        painter.restore()

    def _draw(self, painter: QPainter, visible: QRectF) -> None:
        colours, floor = colour_scheme.current(), whole(self.maze)
        rim = 3 / self.scale()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        draw_box(painter, grown(floor, rim), 1.5 * rim, colours.wall_side)
        if painter.worldTransform().m11() < NEAR:
            self.draw_small(painter)
            return
        painter.fillRect(floor, QColor(colours.floor))
        seen = (visible.adjusted(-1, -1, 1, 1) & floor).toAlignedRect()
        left, top = seen.left(), seen.top()
        with placed(painter, left, top):
            draw_near(
                painter, self.maze.grid[top : top + seen.height(), left : left + seen.width()]
            )


def whole(maze: Maze) -> QRectF:
    return QRectF(0, 0, maze.columns, maze.rows)


def image_of(grid: Tiles) -> QImage:
    colours = colour_scheme.current()
    tiles = (colours.floor, colours.wall, colours.dead_end, colours.bomb)
    return indexed_image(grid, [QColor(colour) for colour in tiles])


def indexed_image(indices: NDArray[np.uint8], colours: list[QColor]) -> QImage:
    rows, columns = indices.shape
    pixels = indices.tobytes()
    image = QImage(pixels, columns, rows, columns, QImage.Format.Format_Indexed8)
    image.setColorTable([colour.rgba() for colour in colours])
    return image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)


def draw_near(painter: QPainter, grid: Tiles) -> None:
    colours, (rows, columns) = colour_scheme.current(), grid.shape
    painter.setPen(round_pen(colours.grid, 0.04))
    painter.drawLines(
        [QLineF(x, 0, x, rows) for x in range(1, columns)]
        + [QLineF(0, y, columns, y) for y in range(1, rows)]
    )
    # Every run of walls across, and every run down: together they round only the outer corners.
    walls = grid == WALL
    blocks = [QRectF(x, y, length, 1) for y, x, length in _runs(walls)]
    blocks += [QRectF(x, y, 1, length) for x, y, length in _runs(walls.T) if length > 1]
    painter.setPen(Qt.PenStyle.NoPen)
    for colour, depth in ((colours.wall_side, 0), (colours.wall, DEPTH)):
        painter.setBrush(QColor(colour))
        for block in blocks:
            painter.drawRoundedRect(block.adjusted(0, 0, 0, -depth), ROUNDING, ROUNDING)
    # The tops of the runs leave a gap wherever four walls meet.
    for y, x, length in _runs(walls[1:, 1:] & walls[:-1, 1:] & walls[1:, :-1] & walls[:-1, :-1]):
        painter.drawRect(QRectF(x + 0.5, y + 0.5, length, 1))
    for tile, mark in ((DEAD_END, symbols.dead_end), (BOMB, symbols.bomb)):
        for y, x in np.argwhere(grid == tile).tolist():
            symbols.put(painter, (x, y), mark)


def _runs(cells: NDArray[np.bool_]) -> list[list[int]]:
    """The row, the first column and the length of each run of true cells."""
    edges = np.diff(cells.astype(np.int8), axis=1, prepend=0, append=0)
    begins, ends = np.argwhere(edges > 0), np.argwhere(edges < 0)
    runs: list[list[int]] = np.column_stack((begins, ends[:, 1] - begins[:, 1])).tolist()
    return runs
