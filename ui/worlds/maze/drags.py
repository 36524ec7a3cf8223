"""Edit the maze with the mouse. A drag shows a preview, and makes one edit when it ends."""

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from sandbox.worlds.maze.edits import TILES, MoveStart, MoveTarget, Paint, Tile
from sandbox.worlds.maze.grid import Point

from ...session.session import Session
from ...view.board.cells import cells_between
from ...view.scene import Drag
from . import colour_scheme, symbols
from .board import Board, PendingEdit


class PaintDrag(Drag):
    """Paint every cell that the pointer crosses, except the start and the target."""

    def __init__(self, session: Session, board: Board, tile: Tile, point: Point) -> None:
        self._session, self._board, self._tile = session, board, tile
        self._last: Point | None = None
        self._cells: dict[Point, None] = {}
        self._reach(point)

    def move(self, at: QPointF) -> None:
        self._reach(self._board.point_at(at))

    def release(self, at: QPointF) -> None:
        self.move(at)
        self.cancel()
        if self._cells:
            self._session.edit(Paint(self._tile, tuple(self._cells)))

    def cancel(self) -> None:
        self._board.show_pending_edit(None)

    def _reach(self, point: Point | None) -> None:
        maze = self._board.maze
        for each in cells_between(self._last or point, point) if point else ():
            cell = maze.cell(*each)
            if cell not in (maze.start, maze.target) and maze.tiles[cell] != TILES[self._tile]:
                self._cells[each] = None
        self._last = point
        self._board.show_pending_edit(PendingEdit(list(self._cells), self._mark))

    def _mark(self, painter: QPainter) -> None:
        colours = colour_scheme.current()
        colour = colours.wall if self._tile == "wall" else colours.floor
        painter.fillRect(QRectF(-0.5, -0.5, 1, 1), QColor(colour))
        if self._tile == "bomb":
            symbols.bomb(painter)


class MoveDrag(Drag):
    """Move the start or the target. Releasing outside the maze cancels the move."""

    def __init__(
        self, session: Session, board: Board, edit: type[MoveStart | MoveTarget], point: Point
    ) -> None:
        self._session, self._board, self._edit = session, board, edit
        maze, is_start = board.maze, edit is MoveStart
        self._mark = symbols.start if is_start else symbols.target
        self._home = maze.point(maze.start if is_start else maze.target)
        board.show_pending_edit(PendingEdit([point], self._mark))

    def move(self, at: QPointF) -> None:
        point = self._board.point_at(at)
        self._board.show_pending_edit(PendingEdit([point] if point else [], self._mark))

    def release(self, at: QPointF) -> None:
        self.cancel()
        point = self._board.point_at(at)
        if point and point != self._home:
            self._session.edit(self._edit(point))

    def cancel(self) -> None:
        self._board.show_pending_edit(None)
