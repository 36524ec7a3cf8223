"""The part of the lesson's panel that holds one step, and has the focus when that step opens."""

from PySide6.QtCore import QEvent
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QScrollArea, QWidget

from ..common.focus import RETURN_KEYS, SPACE
from ..common.widgets import make_clear, set_role
from .question import FeedbackCard

MARK_WIDTH, MARGIN = 3, 8  # of the line that shows the focus, and up to the text


class StepArea(QScrollArea):
    """A screen reader says its step, the arrow keys scroll it, and Tab goes to its controls.

    Space and Return do as Tab does, here and on feedback. So a second press of a key cannot begin
    the run, which would lock the pupil's prediction.
    """

    def __init__(self, page: QWidget) -> None:
        super().__init__(widgetResizable=True)
        self.setWidget(page)
        # A border from the style sheet would make Qt misjudge the room, and cut the text short.
        self.setViewportMargins(MARGIN, 0, 0, 0)
        self._mark = QFrame(self)
        set_role(self._mark, "focus")
        self._mark.hide()
        self.setAccessibleName("Step")
        make_clear(self)

    def open_step(self, heading: str, text: str) -> None:
        self.setAccessibleName(heading)
        self.setAccessibleDescription(text)
        self.verticalScrollBar().setValue(0)
        self.clearFocus()  # so that a screen reader is told again
        self.setFocus()

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.FocusIn, QEvent.Type.FocusOut, QEvent.Type.Resize):
            self._mark.setGeometry(0, 0, MARK_WIDTH, self.height())
            self._mark.setVisible(self.hasFocus())
        is_press = isinstance(event, QKeyEvent) and event.key() in (SPACE, *RETURN_KEYS)
        if is_press and (self.hasFocus() or isinstance(self.focusWidget(), FeedbackCard)):
            assert isinstance(event, QKeyEvent)
            if event.type() == QEvent.Type.KeyPress and not event.isAutoRepeat():
                self.focusNextChild()
            event.accept()
            return True
        return super().event(event)
