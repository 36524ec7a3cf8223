"""File › Print, which is in the menu only while a lesson is being taken or written."""

from msgspec.structs import replace
from PySide6.QtCore import QObject
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QWidget

from sandbox.engine.origin import AnyOrigin
from sandbox.engine.timeline import Timeline
from sandbox.lessons.hand_ins import HandIn

from ..common.widgets import action
from ..lessons.player import LessonPlayer
from ..lessons.printing.dialog import PrintDialog
from ..lessons.printing.papers import Paper, papers_of_pupil, worksheets
from ..session.session import Session
from .writing import Writing


class Printing(QObject):
    def __init__(
        self, window: QWidget, session: Session, player: LessonPlayer, writing: Writing
    ) -> None:
        super().__init__(window)
        self._window, self._session, self._player, self._writing = window, session, player, writing
        help, key = "A worksheet or a report, on paper or as PDF", QKeySequence.StandardKey.Print
        self.action = action(
            self, "&Print…", self.print, help=help, icon="printer-outline", key=key
        )
        self.action.setVisible(False)
        for signal in (player.step_opened, session.frame_changed, writing.side.visibilityChanged):
            signal.connect(self._show_action)

    def _show_action(self) -> None:
        self.action.setVisible(self._player.handout is not None or self._writing.is_open)

    def print(self) -> None:
        self._session.pause()
        if self._writing.is_open and not self._writing.is_tried:
            self._writing.once_sound(self._print_draft, self._writing.panel.show_mistake)
        else:
            self._print_work()

    def _print_draft(self, origin: AnyOrigin) -> None:
        if handout := origin.briefing.handout:
            self._offer(worksheets(origin, handout.lesson))
        else:
            self._session.show_status("Add a step first, so that there is a worksheet to print.")

    def _print_work(self) -> None:
        player = self._player
        told = {number for number in player.lesson.questions if player.answering.feedback(number)}
        has_begun = bool(player.work.answers or player.work.done)
        work = replace(player.work, pupil=player.work.pupil.strip() or "No name")

        def review(timeline: Timeline) -> HandIn:
            return HandIn.of(copy := timeline.copy(), work, "", 0, lambda: copy)

        self._session.ask(review, lambda own: self._offer(papers_of_pupil(own, told, has_begun)))

    def _offer(self, papers: list[Paper]) -> None:
        PrintDialog(self._window, papers).open()
