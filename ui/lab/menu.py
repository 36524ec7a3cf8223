"""The Lab menu's commands for experiments."""

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from ..common.widgets import action
from ..session.session import Session
from .experiment import Confirm, Experiment


class Lab(QObject):
    def __init__(self, window: QWidget, session: Session, confirm: Confirm) -> None:
        super().__init__(window)
        self._window, self._session, self._confirm = window, session, confirm
        self._experiment: Experiment | None = None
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
                "Open Results or &Mark Hand-ins…",
                lambda: self.experiment().choose_results(),
                help="Mark a folder of a class's hand-ins, or compare the runs of a sweep",
            ),
        ]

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
