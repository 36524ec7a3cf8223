"""Selecting a group on a map: by dragging a box, or by clicking a name."""

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainterPath

from sandbox.records.groups import Box, Group

from ...session.session import Session
from ..scene import Drag, WorldScene


class BoxSelector(Drag):
    """A drag that selects all who are in a box. A click that draws no box deselects."""

    def __init__(self, scene: WorldScene) -> None:
        self._scene = scene
        self._corners: tuple[QPointF, QPointF] | None = None

    def press(self, at: QPointF, *_: object) -> Drag:
        self._corners = at, at
        return self

    def move(self, at: QPointF) -> None:
        if self._corners:
            self._corners = self._corners[0], at
            self._scene.update()

    def release(self, at: QPointF) -> None:
        if self._corners:
            box = QRectF(self._corners[0], at).normalized()
            edges = map(round, (box.left(), box.top(), box.right(), box.bottom()))
            self._scene.session.selection.select_group(None if box.isEmpty() else Box(*edges))
        self.cancel()

    def cancel(self) -> None:
        self._corners = None
        self._scene.update()

    def outline(self) -> QPainterPath:
        """The outline of the box that is being dragged, or else of the one that is selected."""
        path = QPainterPath()
        group, field = self._scene.session.selection.group, self._scene.sceneRect()
        if self._corners:
            path.addRect(QRectF(*self._corners).normalized())
        elif isinstance(group, Box):
            first = QPointF(max(group.left, field.left()), max(group.top, field.top()))
            last = QPointF(min(group.right, field.right()), min(group.bottom, field.bottom()))
            path.addRect(QRectF(first, last))
        return path


class GroupClick(Drag):
    def __init__(self, session: Session, group: Group) -> None:
        self._session, self._group = session, group

    def release(self, at: QPointF) -> None:
        self._session.selection.toggle_group(self._group)
