"""The view of the world, with its mouse, keyboard and drag-and-drop handling."""

from pathlib import Path

import numpy as np
from PySide6.QtCore import QEvent, QMimeData, QPointF, Qt, Signal
from PySide6.QtGui import (
    QDragEnterEvent,
    QDragMoveEvent,
    QDropEvent,
    QFocusEvent,
    QHelpEvent,
    QInputEvent,
    QKeyEvent,
    QMouseEvent,
)
from PySide6.QtWidgets import QApplication, QMenu, QToolTip

from sandbox.engine.timeline import Timeline
from sandbox.kit.ecosystem.genetics import HasGenetics
from sandbox.kit.edits import Id

from ..common.drag_data import DragData, drag_data_of, start_drag
from ..common.focus import RETURN_KEYS
from ..common.widgets import action, tip
from ..session.session import Session
from ..session.window_state import Saved
from .camera import Camera
from .crosshair import ADVICE, ARROWS, Crosshair
from .scene import Drag, Draggable, Tool


class Canvas(Camera):
    file_dropped = Signal(Path, QPointF)
    crossing_requested = Signal(DragData, int)  # what was dropped, and the id that it fell on

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._tool: Tool | None = None
        self._held: Drag | Draggable | None = None
        self._pressed: QPointF | None = None  # where a button was pressed, while it is down
        self._panned = False
        self._tooltip = ""
        self._group_is_new = False
        self.crosshair, self.drop_menu = Crosshair(self), QMenu(self)
        self.setAccessibleName("World")
        self.setAcceptDrops(True)
        self.setMouseTracking(True)
        session.look_requested.connect(lambda x, y: self.look_at(QPointF(x, y)))
        session.selection.group_changed.connect(self._await_group)
        session.selection.highlight_changed.connect(self._find_group)

    def saved(self) -> list[Saved]:
        session = self._session

        def follow(following: bool) -> None:
            session.selection.following = following

        def select(id: int) -> None:
            """Restore the selection, unless it is one of the dead that the save left out."""

            def check(known: bool) -> None:
                if not known and session.selection.id == id:
                    session.selection.following = False
                    session.selection.select(None)

            session.selection.select(id)
            session.ask(lambda timeline: _is_known(timeline, id), check)

        return [
            Saved("following", bool, lambda: session.selection.following or None, follow),
            Saved("selection", Id, lambda: session.selection.id, select),
            *super().saved(),  # last, since a selection can open a dock and so move the centre
        ]

    def use(self, tool: Tool | None) -> None:
        self._tool = tool
        self._reset_cursor()

    def follow(self) -> None:
        session = self._session
        if (
            self.shown
            and session.selection.following
            and session.selection.id
            and not self._pressed
        ):
            place = self.shown.position_of(session.selection.id)
            if place is not None:
                self.look_at(place)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._pressed is None:
            self.crosshair.hide()
            self._press(event, event.position(), grab=event.button() == Qt.MouseButton.LeftButton)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.shown is None or self.crosshair.isVisible():
            return
        if self._pressed is None or isinstance(self._held, Drag):
            self._point(event.position())
        elif isinstance(self._held, Draggable):
            if self._is_drag(event.position()):
                start_drag(
                    self, DragData(self._session.world.name, self._held.id), self._held.picture()
                )
                self.let_go()
        elif self._is_drag(event.position()) or self._panned:
            moved = event.position() - self._pressed
            self.viewport().setCursor(Qt.CursorShape.ClosedHandCursor)
            self._session.selection.following = False
            self._panned = True
            self._pressed = event.position()
            self.pan(moved)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if not event.buttons():
            self._release(event.position())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, crosshair = event.key(), self.crosshair
        if key == Qt.Key.Key_Escape and self._held is not None:
            self._cancel_drag()
        elif key in RETURN_KEYS and crosshair.isHidden():
            self._show_crosshair()
        elif key in RETURN_KEYS:
            if self._pressed is None and not event.isAutoRepeat():
                self._press(event, crosshair.pixel)
        elif key in ARROWS and crosshair.isVisible():
            if beyond := crosshair.nudge(event):
                self._session.selection.following = False
                self.pan(-beyond)
            self._point(crosshair.pixel)
        else:
            if key == Qt.Key.Key_Escape:
                crosshair.hide()
            super().keyPressEvent(event)

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if event.key() in RETURN_KEYS and self.crosshair.isVisible() and not event.isAutoRepeat():
            pixel, held = self.crosshair.pixel, self._held
            if self.shown and isinstance(held, Draggable) and self._is_drag(pixel):
                self._drop(DragData(self._session.world.name, held.id), pixel)
            self._release(pixel)

    def focusInEvent(self, event: QFocusEvent) -> None:
        if event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason):
            self._show_crosshair()
        super().focusInEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        if self.crosshair.isVisible():  # the release of its key will go elsewhere
            self._cancel_drag()
            self.crosshair.hide()
        super().focusOutEvent(event)

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip and isinstance(event, QHelpEvent):
            QToolTip.showText(event.globalPos(), tip(self._tooltip), self)
            return True
        if event.type() == QEvent.Type.Leave and self.shown:
            self._tooltip = self.shown.hover(None)
        return super().viewportEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        self.dragMoveEvent(event)

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        if drag_data_of(event.mimeData()) or dropped_file(event.mimeData()):
            event.acceptProposedAction()

    def dragLeaveEvent(self, event: QEvent) -> None:
        pass  # the scene never saw it enter

    def dropEvent(self, event: QDropEvent) -> None:
        place, drag_data = self.place(event.position()), drag_data_of(event.mimeData())
        event.acceptProposedAction()
        if path := dropped_file(event.mimeData()):
            self.file_dropped.emit(path, place)
        elif drag_data and self.shown and drag_data.world == self._session.world.name:
            self._drop(drag_data, event.position())
        elif drag_data:
            self._session.error_reported.emit(
                f"That belongs to {drag_data.world}, not to this world."
            )

    def let_go(self) -> None:
        self._pressed = None
        if self._held is not None:
            self._held = None
            self._session.hold(False)
        self._reset_cursor()

    def _drop(self, dropped: DragData, pixel: QPointF) -> None:
        """Put down what was dragged. One creature on another could mean a cross, so that asks."""
        place, menu = self.place(pixel), self.drop_menu

        def put_down() -> None:
            if self.shown:
                self.shown.drop(dropped, place)
                if dropped.id is not None and self.shown.is_field:  # a creature was moved
                    self._session.selection.select(dropped.id)

        if (mate := self._mate_for(dropped, place)) is None:
            put_down()
            return
        menu.clear()
        title = f"&Cross with Creature {mate}, Which Is Here…"
        cross = action(menu, title, lambda: self.crossing_requested.emit(dropped, mate))
        put = action(menu, "&Move Here" if dropped.id else "&Release Here", put_down)
        menu.addActions([cross, put])
        menu.popup(self.viewport().mapToGlobal(pixel.toPoint()))

    def _mate_for(self, dropped: DragData, place: QPointF) -> int | None:
        """Return the id of another creature at this place, in a run that has crosses."""
        world, params = self._session.world, self._session.frame.params
        is_one = dropped.kind is None and dropped.count == 1
        if not (is_one and isinstance(world, HasGenetics) and world.is_diploid(params)):
            return None
        under = self.shown and self.shown.press(place, Qt.KeyboardModifier.NoModifier)
        return under.id if isinstance(under, Draggable) and under.id != dropped.id else None

    def _await_group(self) -> None:
        self._group_is_new = True

    def _find_group(self) -> None:
        """If none of a newly selected group is in view, go to the member nearest to its middle."""
        is_new, self._group_is_new = self._group_is_new, False
        if not (is_new and self.shown and self.shown.is_field) or self._session.selection.following:
            return
        visible, places = self.visible, []
        for place in map(self.shown.position_of, self._session.selection.highlighted):
            if place is not None:
                if visible.contains(place):
                    return
                places.append((place.x(), place.y()))
        if places:
            gaps = np.hypot(*(places - np.median(places, axis=0)).T)
            self.look_at(QPointF(*places[gaps.argmin()]))

    def _press(self, event: QInputEvent, pixel: QPointF, *, grab: bool = True) -> None:
        if self.shown is None:
            return
        self._pressed, self._panned = pixel, False
        if grab:
            press = self._tool.press if self._tool else self.shown.press
            self._held = press(self.place(pixel), event.modifiers())
            if self._held is not None:
                self._session.hold(True)

    def _point(self, pixel: QPointF) -> None:
        if isinstance(self._held, Drag):
            self._held.move(self.place(pixel))
        elif self.shown:
            self._tooltip = self.shown.hover(self.place(pixel))

    def _release(self, pixel: QPointF) -> None:
        held, self._pressed = self._held, None
        if isinstance(held, Drag):
            held.release(self.place(pixel))
        elif isinstance(held, Draggable):
            self._session.selection.select(held.id)
        self.let_go()

    def _cancel_drag(self) -> None:
        if isinstance(self._held, Drag):
            self._held.cancel()
        self.let_go()

    def _is_drag(self, pixel: QPointF) -> bool:
        moved = QPointF() if self._pressed is None else pixel - self._pressed
        return moved.manhattanLength() >= QApplication.startDragDistance()

    def _show_crosshair(self) -> None:
        if self.shown and self._pressed is None:
            self.crosshair.appear()
            self._session.show_status(ADVICE)

    def _reset_cursor(self) -> None:
        shape = Qt.CursorShape.CrossCursor if self._tool else Qt.CursorShape.ArrowCursor
        self.viewport().setCursor(shape)


def dropped_file(data: QMimeData) -> Path | None:
    return next((Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()), None)


def _is_known(timeline: Timeline, id: int) -> bool:
    simulation = timeline.simulation
    return bool(
        timeline.run_log.lineage.find(id)
        or timeline.world.inspect(simulation.state, simulation.params, id)
    )
