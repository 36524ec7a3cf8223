"""Hints for a new user, shown in turn. Each stays hidden once dismissed or followed."""

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QSlider, QWidget

from ..common.dialogs import settings
from ..common.notice import Notice
from ..session.session import Session

TEXTS = (
    "Click any individual, or drag it to the side, to read its genome.",
    "Drag the timeline, just above, to go back in time.",
    "Open the Palette to add things, or Parameters to change the rules.",
)


class Hints(QObject):
    """Shows the hints in `notice`, one line for the status bar, where it covers nothing."""

    def __init__(
        self, window: QWidget, session: Session, timeline: QSlider, openers: list[QAction]
    ) -> None:
        super().__init__(window)
        self._session = session
        seen = str(settings().value("hints_seen", 0))
        self._seen = int(seen) if seen.isdecimal() else 0
        self._shown = ""
        self.notice = Notice(window, one_line=True)
        self.notice.dismiss.triggered.connect(lambda: self._finish(self._seen))
        session.opened.connect(self._show)
        session.frame_changed.connect(self._show)
        selection = session.selection
        selection.changed.connect(lambda: self._finish(0) if selection.id else None)
        selection.group_changed.connect(lambda: self._finish(0) if selection.group else None)
        timeline.sliderReleased.connect(lambda: self._finish(1))
        for opener in openers:
            opener.triggered.connect(lambda: self._finish(2))

    def again(self) -> None:
        self._remember(0)

    def _finish(self, hint: int) -> None:
        if hint == self._seen:
            self._remember(hint + 1)

    def _remember(self, seen: int) -> None:
        self._seen = seen
        settings().setValue("hints_seen", seen)
        self._show()

    def _show(self) -> None:
        if (text := self._text()) != self._shown:
            self._shown = text
            self.notice.tell(text, "hint")

    def _text(self) -> str:
        """The hint that is due. A lesson gets none, and the timeline's hint waits for a past."""
        session = self._session
        if self._seen >= len(TEXTS) or not session.is_open or session.origin.briefing.handout:
            return ""
        if self._seen == 1 and session.frame.first == session.frame.last:
            return ""
        return TEXTS[self._seen]
