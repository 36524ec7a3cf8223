"""The Parameters dock. A change is an edit, unless the parameter needs a restart."""

from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from sandbox import SandboxError
from sandbox.errors import unknown
from sandbox.kit.edits import SetParams
from sandbox.kit.params import Value, as_dict, changed, parameters
from sandbox.lessons.locks import locks

from ...common import theme
from ...common.form import ParamsForm
from ...common.widgets import button, column, row, scrolling
from ...session.frame import Frame
from ...session.session import Session
from ...session.window_state import Saved

LEAST_WIDTH = 210


class Parameters(QWidget):
    restarting = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.pending: dict[str, Value] = {}  # for the next restart
        self._shown: Any = None
        self._form = ParamsForm(())
        self._form_of: type | None = None  # the class of parameters that it was made for
        self._scroll = scrolling(self._form)
        self._restart = button("Restart to apply", self.restarting.emit, icon="restart")
        self._restart.setDefault(True)
        self._reset = button("Reset all", self._reset_all, help="Go back to every default")
        self._restart.hide()
        self._reset.hide()
        self.setLayout(column(self._scroll, row(self._restart, self._reset, margin=4), spacing=0))
        self.setMinimumWidth(theme.scaled(LEAST_WIDTH))
        session.opened.connect(self._build)
        session.start_changed.connect(self._build)
        session.frame_changed.connect(self._show_frame)

    def saved(self) -> list[Saved]:
        return [
            Saved("next_restart", dict[str, Any], lambda: self.pending or None, self._set_pending)
        ]

    def _set_pending(self, values: dict[str, Any]) -> None:
        declared = parameters(self._session.world.params)
        waiting = [name for name, each in declared.items() if each.restart]
        for name in values:
            if name not in waiting:
                raise SandboxError(unknown("parameter for a restart", name, waiting))
        self.pending = {name: declared[name].read(value) for name, value in values.items()}
        self._show()

    def fit_text(self) -> None:
        self.setMinimumWidth(theme.scaled(LEAST_WIDTH))
        self._form_of = None
        if self._session.is_open:
            self._fill()

    def _build(self) -> None:
        self.pending = {}
        self._fill()

    def showEvent(self, event: QShowEvent) -> None:
        if self._session.is_open:
            self._fill()

    def _fill(self) -> None:
        """Update the form. It is slow to make, so that waits until the dock is visible."""
        if self.isVisible() and self._form_of is not self._session.world.params:
            self._form_of = self._session.world.params
            self._form = ParamsForm(parameters(self._session.world.params).values())
            self._form.asked.connect(lambda name, value: self._set({name: value}))
            self._form.refused.connect(self._session.error_reported)
            self._scroll.setWidget(self._form)
        if self._form_of is self._session.world.params:
            self._form.lock(self._is_locked)
        self._show()

    def _is_locked(self, name: str) -> bool:
        handout = self._session.origin.briefing.handout
        return handout is not None and locks(handout.lesson, name)

    def _show_frame(self, frame: Frame) -> None:
        if frame.params != self._shown:
            self._show()

    def _show(self) -> None:
        self._shown = params = self._session.frame.params
        if self._form_of is self._session.world.params:
            self._form.show_values(as_dict(params) | self.pending)
        self._restart.setVisible(bool(self.pending))
        self._reset.setVisible(not all(map(self._is_locked, changed(params) | self.pending)))

    def _reset_all(self) -> None:
        declared = parameters(self._session.world.params)
        names = changed(self._session.frame.params) | self.pending
        self._set({name: declared[name].default for name in names if not self._is_locked(name)})

    def _set(self, typed: dict[str, object]) -> None:
        session = self._session
        declared, now = parameters(session.world.params), as_dict(session.frame.params)
        with session.reporting_errors():
            values = {name: declared[name].read(value) for name, value in typed.items()}
            live: dict[str, Value] = {}
            for name, value in values.items():
                self.pending.pop(name, None)
                if value != now[name]:
                    (self.pending if declared[name].restart else live)[name] = value
            self._show()
            if live:
                session.edit(SetParams(live))
