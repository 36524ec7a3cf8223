"""What a drag carries between the canvas and the docks."""

from collections.abc import Callable

import msgspec
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt
from PySide6.QtGui import QDrag, QMouseEvent, QPixmap
from PySide6.QtWidgets import QApplication, QToolButton, QWidget

MIME_TYPE = "application/x-demiurge-drag"


class DragData(msgspec.Struct, frozen=True):
    """What is dragged: an existing object's `id`, a `kind` of object to add, or a `genome`."""

    world: str
    id: int | None = None
    kind: str | None = None
    genome: str | None = None
    name: str = ""  # of the genome
    count: int = 1  # of its copies
    hue: int | None = None  # of the species that they are to be

    def mime(self) -> QMimeData:
        data = QMimeData()
        data.setData(MIME_TYPE, msgspec.json.encode(self))
        return data


def drag_data_of(data: QMimeData) -> DragData | None:
    if not data.hasFormat(MIME_TYPE):
        return None
    return msgspec.json.decode(bytes(data.data(MIME_TYPE).data()), type=DragData)


def start_drag(source: QWidget, drag_data: DragData, picture: QPixmap | None) -> None:
    """Start a drag, and return when it is dropped or cancelled."""
    drag = QDrag(source)
    drag.setMimeData(drag_data.mime())
    if picture:
        size = picture.deviceIndependentSize().toSize()
        drag.setPixmap(picture)
        drag.setHotSpot(QPoint(size.width() // 2, size.height() // 2))
    drag.exec(Qt.DropAction.CopyAction)


class DragButton(QToolButton):
    """A button that can also be dragged away, carrying `drag_data`."""

    def __init__(self, drag_data: DragData, picture: Callable[[], QPixmap | None]) -> None:
        super().__init__()
        self._drag_data, self._carried = drag_data, picture
        self._pressed = QPointF()
        self.setCursor(Qt.CursorShape.OpenHandCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = event.position()
        super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        pulled = (event.position() - self._pressed).manhattanLength()
        if self.isDown() and pulled >= QApplication.startDragDistance():
            self.setDown(False)
            self.setChecked(True)
            start_drag(self, self._drag_data, self._carried())
