"""The Designer's portrait, which can be dragged onto the map."""

from collections.abc import Callable

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QApplication, QLabel

from ...common.drag_data import DragData, start_drag
from ...common.widgets import tip

CARRIED_SIDE = 52


class Portrait(QLabel):
    def __init__(self, carried: Callable[[], DragData | None]) -> None:
        super().__init__()
        self.carried = carried
        self._pressed: QPointF | None = None
        self.setAccessibleName("Portrait")
        self.setToolTip(tip("Drag it onto the map to release the copies there"))
        self.setCursor(Qt.CursorShape.OpenHandCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = event.position() if event.button() == Qt.MouseButton.LeftButton else None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed is None:
            return
        if (event.position() - self._pressed).manhattanLength() >= QApplication.startDragDistance():
            self._pressed = None
            if drag_data := self.carried():
                side = round(CARRIED_SIDE * self.pixmap().devicePixelRatio())
                smoothly = Qt.TransformationMode.SmoothTransformation
                start_drag(self, drag_data, self.pixmap().scaledToWidth(side, smoothly))
