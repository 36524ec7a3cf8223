"""Point at a plot with the arrow keys, to read its values without a mouse."""

from PySide6.QtCore import QEvent, QObject, QPoint, QPointF, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QToolTip, QWidget

from ..common.focus import RETURN_KEYS
from ..view.crosshair import ARROWS, Crosshair

ADVICE = "The arrow keys move a crosshair that reads the values, and Return clicks."
TIP_OFFSET = QPoint(12, 4)


class ChartPointer(QObject):
    """Shows a crosshair on a plot while that has the keyboard's focus. Places are in pixels."""

    pointed = Signal(QPointF)
    clicked = Signal(QPointF)
    left = Signal()

    def __init__(self, plot: QWidget) -> None:
        super().__init__(plot)
        self.crosshair = Crosshair(plot)
        plot.setAccessibleDescription(ADVICE)
        plot.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(watched, QWidget):
            return False
        if isinstance(event, QFocusEvent):
            tabs = Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason
            if event.type() == QEvent.Type.FocusIn and event.reason() in tabs:
                self.crosshair.appear()
            elif event.type() == QEvent.Type.FocusOut and self.crosshair.isVisible():
                self.crosshair.hide()
                self.left.emit()
        elif isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            return self._press(watched, event)
        return False

    def _press(self, plot: QWidget, key: QKeyEvent) -> bool:
        crosshair = self.crosshair
        if key.key() in ARROWS:
            crosshair.appear()
            crosshair.nudge(key)
            self.pointed.emit(crosshair.pixel)
            QToolTip.showText(
                plot.mapToGlobal(crosshair.pixel.toPoint()) + TIP_OFFSET, plot.toolTip(), plot
            )
            return True
        if key.key() in RETURN_KEYS and crosshair.isVisible():
            self.clicked.emit(crosshair.pixel)
            return True
        return False
