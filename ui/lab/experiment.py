"""The Experiment dialog: a sweep of the open world, in the background."""

import threading
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QDialog, QFileDialog, QWidget

from sandbox import SandboxError
from sandbox.engine.edit_fields import edit_fields
from sandbox.engine.origin import AnyOrigin
from sandbox.lab.dispatch import SweepProgress, run_plan
from sandbox.lab.executors import ProcessExecutor
from sandbox.lab.folder_checks import check_folder
from sandbox.lab.plan import Plan
from sandbox.storage.document import Document
from sandbox.storage.sources import origin_again, origin_here

from ..common.application import application
from ..common.widgets import (
    button,
    column,
    holding,
    label,
    progress_bar,
    row,
    scrolling,
    set_role,
    show_text,
)
from ..session.background_jobs import BackgroundJobs
from ..session.session import Session
from .results_view import ResultsView
from .setup_form import SetupForm, SweepRequest

# Makes the call, unless the user would rather keep the open world.
Confirm = Callable[[Callable[[], object]], None]

FORM_WIDTH = 290
REDRAW_MILLISECONDS = 500


class Experiment(QDialog):
    """The dialog. Closing it only hides it, and a sweep goes on until it is stopped."""

    def __init__(self, window: QWidget, session: Session, confirm: Confirm) -> None:
        super().__init__(window)
        self._session, self._confirm = session, confirm
        self._jobs = BackgroundJobs(self)
        self._stop = stop = threading.Event()
        self.running = False
        self.form, self.results = SetupForm(), ResultsView()
        self.go = button("", self._start_or_stop)
        self.go.setDefault(True)
        self.note, self._bar = (
            label("", "muted", wrap=True),
            progress_bar("Progress of the runs"),
        )
        self.clashes = label("", "bad", wrap=True)
        self.clashes.hide()
        self._browse = button(
            "Open Results…", self.choose_results, help="A folder of a sweep, hand-ins or saves"
        )
        self._redraw = QTimer(self, singleShot=True, interval=REDRAW_MILLISECONDS)

        buttons = row(self._browse, self.go)
        self._left = left = holding(
            column(scrolling(self.form), self.clashes, self.note, self._bar, buttons, spacing=8)
        )
        left.setFixedWidth(FORM_WIDTH)
        self.setLayout(row(left, self.results, margin=12, spacing=14))
        self.setWindowTitle("Experiment")
        self.resize(window.size().boundedTo(window.screen().availableSize()) * 0.88)

        self._redraw.timeout.connect(self.results.reread)
        self.form.changed.connect(self._show_state)
        self.results.opening.connect(self._open_run)
        self.results.error_reported.connect(self._show_error)
        self.results.shown.connect(self._make_room)
        self.results.status_posted.connect(self._show_status)
        self._session.opened.connect(self.follow_world)
        self.destroyed.connect(lambda: stop.set())
        application().aboutToQuit.connect(stop.set)
        self.follow_world()

    def follow_world(self) -> None:
        session = self._session
        if not self.running:
            steps = session.origin.briefing.stop_at or session.world.default_steps
            fields = edit_fields(session.origin)
            self.form.show_world(session.world, session.frame.params, steps, fields)
            self._show_state()

    def choose_results(self) -> None:
        title = "Choose a Folder: Hand-ins to Mark, a Sweep, or Saved Worlds"
        if name := QFileDialog.getExistingDirectory(self, title):
            self.clashes.hide()
            self.show_results(Path(name))
            self._show_status(f"Reading {Path(name).name}…")  # a class can take half a minute
            once = Qt.ConnectionType.SingleShotConnection
            self.results.shown.connect(lambda: self._show_status(""), once)

    def show_results(self, folder: Path) -> None:
        self._show_status("")
        self.setWindowTitle(f"Experiment – {folder.name}")
        self.results.show_folder(folder)

    def _make_room(self) -> None:
        """Hide the form while a class's results are shown."""
        comparison = self.results.comparison
        self.show_form(not (comparison and comparison.loaded_runs.class_work))

    def show_form(self, shown: bool = True) -> None:
        self._left.setVisible(shown)

    def _start_or_stop(self) -> None:
        if self.running:
            self._stop.set()
            return
        try:
            request = self.form.request()
        except SandboxError as error:
            self._show_error(str(error))
            return
        if request.from_here:
            self._session.pause()  # so that a sweep that is stopped can go on from the same moment
        name = self._session.world.name
        origin = origin_here if request.from_here else origin_again
        self._session.ask(origin, lambda found: self._plan(name, found, request))

    def _plan(self, name: str, origin: AnyOrigin, request: SweepRequest) -> None:
        if self.running:
            return
        self.running = True
        self._stop.clear()
        self._bar.setRange(0, 0)
        self._show_status("Checking each setting")
        self._show_state()
        self._jobs.run(
            partial(request.plan, name, origin),
            lambda plan: self._sweep(plan, request),
            self._failed,
        )

    def _sweep(self, plan: Plan, request: SweepRequest) -> None:
        out, stop = request.out, self._stop
        show_text(self.clashes, "\n".join(plan.notes))
        try:
            check_folder(out, plan)
        except SandboxError:
            # A different sweep gets a new folder, unless the user named this one.
            if self.form.offer_folder():
                out = self.form.request().out

        def tell(progress: SweepProgress) -> None:
            self._jobs.deliver(lambda told: self._show_progress(told, out), progress)

        self._jobs.run(
            lambda: run_plan(plan, out, lambda: ProcessExecutor(request.jobs), tell, stop),
            self._ended,
            self._failed,
        )

    def _show_progress(self, progress: SweepProgress, out: Path) -> None:
        if not progress.made:
            self.show_results(out)
        elif not self._redraw.isActive():
            self._redraw.start()
        self._bar.setRange(0, progress.total)
        self._bar.setValue(progress.done)
        self._show_status(str(progress))

    def _ended(self, progress: SweepProgress) -> None:
        self._finish()
        if progress.done < progress.total:
            self._show_status(
                f"Stopped at {progress.done:,} of {progress.total:,} runs. Press Run to continue."
            )
        elif progress.failures:
            self._show_error(f"{progress}: {progress.failures[0].error}")
        elif progress.notice:
            self._show_error(progress.notice)
        else:
            self._show_status(f"{progress} are done. Double-click a dot to open its world.")
        self._session.show_status(f"Experiment: {progress.done:,} of {progress.total:,} runs")

    def _failed(self, error: Exception) -> None:
        self._finish()
        self._show_error(str(error) if isinstance(error, SandboxError) else repr(error))

    def _finish(self) -> None:
        self.running = False
        self.follow_world()

    def _open_run(self, begin: Callable[[], Document]) -> None:
        def go() -> None:
            self.hide()
            self._session.open(begin)
            self._session.show_status("Lab ▸ Experiment returns to the results")

        self._confirm(go)

    def _show_state(self) -> None:
        runs = self.form.runs
        self.go.setText("Stop" if self.running else f"Run {runs:,} Time{'s' * (runs != 1)}")
        self._bar.setVisible(self.running)
        for widget in (self.form, self._browse):
            widget.setEnabled(not self.running)

    def _show_status(self, text: str, role: str = "muted") -> None:
        self.note.setText(text)
        if role == "bad":
            self.show_form()
        set_role(self.note, role)

    def _show_error(self, text: str) -> None:
        self._show_status(text[:400], "bad")
