"""The default scene: point at a thing to name it, click or drag it to inspect it."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPixmap

from sandbox.errors import SandboxError
from sandbox.kit.edits import Release
from sandbox.kit.simple_view import Kind, SimpleView

from ...common import sprites
from ...common.drag_data import DragData
from ...common.sprites import sprite_of
from ...session.frame import Frame
from ...session.session import Session
from ...session.speed import Speed
from ...view.scene import Draggable, WorldScene
from .drawing import Field

REACH = 6  # in pixels: how near the pointer must be to a tiny thing
CARRIED_SIDE = 48
MOST_KINDS_IN_STATUS = 4


class DefaultScene(WorldScene):
    opening_speed = Speed(10)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._zoom = 1.0
        self._field = Field(SimpleView(1, 1))
        self.addItem(self._field)
        session.selection.changed.connect(self._ring)
        session.selection.highlight_changed.connect(self._ring)

    def show_frame(self, frame: Frame) -> None:
        if isinstance(frame.view, SimpleView):
            self._field.show_view(frame.view)
        self.setSceneRect(self._field.boundingRect())
        self._ring()

    def look(self, visible: QRectF, scale: float, ratio: float) -> None:
        self._zoom = scale

    def position_of(self, id: int) -> QPointF | None:
        return self._field.place_of(id)

    def press(self, at: QPointF, modifiers: Qt.KeyboardModifier) -> Draggable | None:
        if found := self._thing_at(at):
            id, kind = found
            return Draggable(id, lambda: sprites.portrait(sprite_of(kind), CARRIED_SIDE))
        return None

    def hover(self, at: QPointF | None) -> str:
        view = self._field.view
        if at is None or not self.sceneRect().contains(at):
            return ""
        if found := self._thing_at(at):
            return f"{found[1].name} {found[0]}".capitalize()
        if view.layer is None:
            return ""
        rows, columns = view.layer.values.shape
        row = min(int(at.y() / view.height * rows), rows - 1)
        column = min(int(at.x() / view.width * columns), columns - 1)
        return f"{view.layer.name}: {view.layer.values[row, column]:.0%}"

    def drop(self, drag_data: DragData, at: QPointF) -> None:
        if drag_data.genome is not None:
            place = (at.x(), at.y()) if self.sceneRect().contains(at) else None
            self.session.edit(Release(drag_data.genome, at=place), then=self.select_first)

    def portrait(
        self, genome: str | None, detail: object, side: int, ratio: float
    ) -> QPixmap | None:
        """The picture of the kind whose name is the genome's label."""
        form, kinds = self.session.world.genome, self._field.view.kinds
        if genome is None:
            return None
        try:
            label = form.label(form.parse(genome)).lower()
        except SandboxError:
            return None
        for kind in kinds:
            if kind.name.lower() == label or len(kinds) == 1:
                return sprites.portrait(sprite_of(kind), side, ratio)
        return None

    def status(self, frame: Frame) -> str:
        view = frame.view
        if not isinstance(view, SimpleView):
            return "Nothing is drawn, because this world's view is not a SimpleView."
        if len(view.kinds) > MOST_KINDS_IN_STATUS:
            return f"{len(view.ids):,} in all"
        counts = np.bincount(view.kind, minlength=len(view.kinds))
        named = zip(view.kinds, counts, strict=True)
        return " · ".join(f"{kind.name.capitalize()}: {count:,}" for kind, count in named)

    def _thing_at(self, at: QPointF) -> tuple[int, Kind] | None:
        view, row = self._field.view, self._field.row_at(at, REACH / self._zoom)
        return None if row is None else (int(view.ids[row]), view.kinds[view.kind[row]])

    def _ring(self) -> None:
        selection = self.session.selection
        self._field.ringed = {*selection.highlighted, *filter(None, [selection.id])}
        self._field.update()


SCENE = DefaultScene
