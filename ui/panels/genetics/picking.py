"""A drawing whose items can be picked with the mouse or the keyboard."""

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QHelpEvent, QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QScrollArea, QToolTip, QWidget

from ...common import theme
from ...common.widgets import tip

STEPS = {Qt.Key.Key_Up: -1, Qt.Key.Key_Left: -1, Qt.Key.Key_Down: 1, Qt.Key.Key_Right: 1}


class PickableDrawing(QWidget):
    """The arrow keys move among the items, and Enter or a click picks one."""

    picked = Signal(int)  # the place of the item among `areas`
    moved = Signal()  # `current` has changed

    def __init__(self, name: str) -> None:
        super().__init__()
        self.current = 0
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)

    def areas(self) -> list[QRectF]:
        """Return where each item is drawn, in the order of the arrow keys."""
        raise NotImplementedError

    def describe(self, item: int) -> str:
        raise NotImplementedError

    def move_to(self, item: int) -> None:
        self.current = item
        self.setAccessibleDescription(self.describe(item))
        self.moved.emit()
        self.update()

    def paint_focus(self, painter: QPainter) -> None:
        if self.hasFocus() and (areas := self.areas()):
            painter.setPen(theme.faded(theme.current().accent, 0.9))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(areas[self.current].adjusted(0.5, 0.5, -0.5, -0.5), 4, 4)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            item = self._item_at(QPointF(event.pos()))
            text = "" if item is None else tip(self.describe(item))
            QToolTip.showText(event.globalPos(), text, self)
            return True
        # The window's shortcuts would otherwise take the arrow keys.
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            plain = not event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier
            event.setAccepted(plain and event.key() in STEPS)
            return True
        return super().event(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._item_at(event.position()) is None:
            self.unsetCursor()
        else:
            self.setCursor(Qt.CursorShape.PointingHandCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        item = self._item_at(event.position())
        if item is not None and event.button() == Qt.MouseButton.LeftButton:
            self.move_to(item)
            self.picked.emit(item)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        areas, key = self.areas(), Qt.Key(event.key())
        if areas and key in STEPS:
            self.move_to(min(max(self.current + STEPS[key], 0), len(areas) - 1))
            self.scroll_to_current()
        elif areas and key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.picked.emit(self.current)
        else:
            super().keyPressEvent(event)

    def _item_at(self, point: QPointF) -> int | None:
        return next((at for at, area in enumerate(self.areas()) if area.contains(point)), None)

    def scroll_to_current(self) -> None:
        area, holder = self.areas()[self.current], self.parentWidget()
        while holder and not isinstance(holder, QScrollArea):
            holder = holder.parentWidget()
        if isinstance(holder, QScrollArea) and (content := holder.widget()):
            point = self.mapTo(content, area.center().toPoint())
            holder.ensureVisible(point.x(), point.y(), 0, round(area.height()))
