"""The part of the lesson's panel that holds one step, and has the focus when that step opens."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QScrollArea, QWidget

from ..common.focus import RETURN_KEYS, SPACE
from .question import FeedbackCard

STYLE = "QScrollArea, QScrollArea > * > .QWidget { background: none }"


class StepArea(QScrollArea):
    """A screen reader says its step, the arrow keys scroll it, and Tab goes to its controls.

    Space and Return do as Tab does, here and on feedback. So a second press of a key cannot begin
    the run, which would lock the pupil's prediction.
    """

    def __init__(self, page: QWidget) -> None:
        super().__init__(widgetResizable=True)
        self.setWidget(page)
        self.setObjectName("step")
        self.setAccessibleName("Step")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setStyleSheet(STYLE)
        self.viewport().setAutoFillBackground(False)
        page.setAutoFillBackground(False)

    def open_step(self, heading: str, text: str) -> None:
        self.setAccessibleName(heading)
        self.setAccessibleDescription(text)
        self.verticalScrollBar().setValue(0)
        self.clearFocus()  # so that a screen reader is told again
        self.setFocus()

    def event(self, event: QEvent) -> bool:
        is_press = isinstance(event, QKeyEvent) and event.key() in (SPACE, *RETURN_KEYS)
        if is_press and (self.hasFocus() or isinstance(self.focusWidget(), FeedbackCard)):
            assert isinstance(event, QKeyEvent)
            if event.type() == QEvent.Type.KeyPress and not event.isAutoRepeat():
                self.focusNextChild()
            event.accept()
            return True
        return super().event(event)
