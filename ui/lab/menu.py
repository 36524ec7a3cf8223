"""The Lab menu's commands for experiments."""

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from sandbox.lessons.work import Work

from ..common.widgets import action
from ..session.session import Session
from .experiment import Confirm, Experiment

RESULTS = "Open Results or &Mark Hand-ins…"
AFTER_LESSON = "To Mark Hand-ins, First Open Another World"


class Lab(QObject):
    def __init__(self, window: QWidget, session: Session, confirm: Confirm) -> None:
        super().__init__(window)
        self._window, self._session, self._confirm = window, session, confirm
        self._experiment: Experiment | None = None
        self._is_teachers = False  # the open world was opened beside the results
        session.opened.connect(self._note_opened)
        self.commands = [
            action(
                self,
                "&Experiment…",
                self.experiment,
                help="Vary a parameter over many seeds, and compare",
                icon="flask-outline",
                key="Ctrl+Shift+E",
            ),
            action(
                self,
                RESULTS,
                lambda: self.experiment().choose_results(),
                help="Mark a folder of a class's hand-ins, or compare the runs of a sweep",
            ),
        ]

    def follow_lesson(self, is_trial: bool) -> None:
        """Withhold the class's results while a pupil takes a locked lesson."""
        session = self._session
        handout = session.origin.briefing.handout if session.is_open else None
        is_taken = handout and handout.lesson.locked and session.document.lesson_work != Work()
        is_offered = not is_taken or is_trial or self._is_teachers
        for command in self.commands:
            command.setEnabled(is_offered)
        self.commands[1].setText(RESULTS if is_offered else AFTER_LESSON)

    def _note_opened(self) -> None:
        self._is_teachers = self._experiment is not None and self._experiment.isVisible()

    def experiment(self) -> Experiment:
        """Show the Experiment dialog, which is made when first needed."""
        if self._experiment is None:
            self._experiment = Experiment(self._window, self._session, self._confirm)
        self._experiment.follow_world()
        self._experiment.show_form()
        self._experiment.show()
        self._experiment.raise_()
        self._experiment.activateWindow()
        return self._experiment
