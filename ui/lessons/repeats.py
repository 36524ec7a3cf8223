"""The window that "Try it 30 times" opens. Its lines appear as the runs finish."""

import dataclasses
import threading
from pathlib import Path
from tempfile import TemporaryDirectory
from time import monotonic

from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QDialog, QWidget

from sandbox import SandboxError
from sandbox.analysis.charts.changes import timed_changes
from sandbox.analysis.charts.clock import counts_generations
from sandbox.engine.lesson import Repeat
from sandbox.engine.origin import AnyOrigin, Briefing
from sandbox.engine.schedule import filtered
from sandbox.kit.edits import Edit, Track, Untrack
from sandbox.lab.dispatch import SweepProgress, run_plan
from sandbox.lab.executors import ProcessExecutor
from sandbox.lab.loaded_runs import LoadedRuns, load_runs
from sandbox.lab.plan import Plan, plan_sweep
from sandbox.lab.run_lines import RunLines, clocks_of, run_lines
from sandbox.lessons.variants import handout_of, variant_origin
from sandbox.util.formulas import all_read
from sandbox.util.threads import cores

from ..common.application import application
from ..common.dialogs import choose_save
from ..common.file_formats import FIGURE_KINDS
from ..common.widgets import button, column, label, progress_bar, row, set_role
from ..plots.figure import save_figure
from ..plots.runs import RunsChart, runs_figure
from ..session.background_jobs import BackgroundJobs

REDRAW_SECONDS = 1
REPEAT_ROWS = 300


class Repeats(QDialog):
    """Makes the runs while it is shown. If it is shown again, it makes those that are left."""

    def __init__(self, parent: QWidget, origin: AnyOrigin, repeat: Repeat) -> None:
        super().__init__(parent)
        self._origin, self._repeat = origin, repeat
        self._folder = TemporaryDirectory(prefix="demiurge-", ignore_cleanup_errors=True)
        self._jobs = BackgroundJobs(self)
        self._stop = stop = threading.Event()
        self.running = self.complete = False
        self.chart, self.note = RunsChart(), label("", "muted", wrap=True)
        self.chart.show_message("Starting the runs…")
        self._bar = progress_bar("Progress of the runs")
        self._bar.setFixedWidth(160)
        self._export = button("Export…", self.export, icon="export-variant")
        self._export.setEnabled(False)
        foot = row(self.note, self._bar, self._export, button("Close", self.close), stretch=0)
        self.setLayout(column(self.chart, foot, margin=10))
        self.chart.setMinimumSize(480, 280)
        self.setWindowTitle(f"{origin.briefing.title}, {repeat.times} times")
        self.setWindowFlag(Qt.WindowType.WindowMaximizeButtonHint)
        self.destroyed.connect(lambda: stop.set())
        application().aboutToQuit.connect(self.close)

    def export(self) -> None:
        title, lines = self.windowTitle(), self.chart.lines
        if lines and (path := choose_save(self, "Export", title, FIGURE_KINDS)):
            try:
                save_figure(runs_figure(lines, title), path)
            except SandboxError as error:
                self._tell(str(error), "bad")

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._start()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():  # it was not just minimised
            self._stop.set()

    def _start(self) -> None:
        if not (self.running or self.complete):
            self.running = True
            self._stop.clear()
            self._bar.setRange(0, 0)
            self._bar.show()
            self._jobs.run(self._run, self._ended, self._failed)

    def _run(self) -> SweepProgress:
        repeat, out, drawn = self._repeat, Path(self._folder.name), 0.0

        def tell(progress: SweepProgress) -> None:
            nonlocal drawn
            is_due = monotonic() > drawn + REDRAW_SECONDS or progress.done == progress.total
            if progress.done and is_due:
                lines = _repeat_lines(load_runs(out), repeat, self._origin)
                self._jobs.deliver(lambda found: self._show(progress, found), lines)
                drawn = monotonic()

        plan, workers = _plan_repeat(self._origin, repeat), max(1, cores() - 1)
        return run_plan(plan, out, lambda: ProcessExecutor(workers), tell, self._stop)

    def _show(self, progress: SweepProgress, lines: RunLines) -> None:
        self.chart.show_lines(lines)
        self._export.setEnabled(True)
        self._bar.setRange(0, progress.total)
        self._bar.setValue(progress.done)
        self._tell(str(progress))

    def _ended(self, progress: SweepProgress) -> None:
        self.running, self.complete = False, progress.done == progress.total
        self._bar.hide()
        if progress.failures:
            self._tell(f"{progress}: {progress.failures[0].error}", "bad")
        elif self.complete:
            self._tell("Each line is one run. The runs in a plot differ only by chance.")
        elif self.isVisible():  # it was closed, and opened again before it had stopped
            self._start()

    def _failed(self, error: Exception) -> None:
        self.running = False
        self._bar.hide()
        self.chart.show_message("The runs could not be made.")
        self._tell(str(error) if isinstance(error, SandboxError) else repr(error), "bad")

    def _tell(self, text: str, role: str = "muted") -> None:
        self.note.setText(text[:400])
        set_role(self.note, role)


def _origins(origin: AnyOrigin, repeat: Repeat) -> dict[str, AnyOrigin]:
    """The origin of each variant that is repeated, by its name."""
    names = repeat.variant or handout_of(origin).lesson.name, *repeat.beside
    return {name: variant_origin(origin, name) for name in names}


def _last_step(origin: AnyOrigin, repeat: Repeat) -> int:
    return repeat.run_to or origin.briefing.stop_at or 0


def _plan_repeat(origin: AnyOrigin, repeat: Repeat) -> Plan:
    """Plan runs of the lesson's world and of the variants beside it, on seeds 1, 2, 3 and so on."""
    origins = {name: _bare(each, repeat) for name, each in _origins(origin, repeat).items()}
    steps = _last_step(origin, repeat)
    every = max(1, steps // REPEAT_ROWS)
    return plan_sweep(
        origins, (), {}, seeds=repeat.times, steps=steps, every=every, populations=False
    )


def _bare(origin: AnyOrigin, repeat: Repeat) -> AnyOrigin:
    """Leave out the lesson, and the counts by place that are not drawn, since they slow a run."""
    texts = [text for measure in repeat.measures for text in measure if text]
    drawn = {*texts, *all_read(texts, ())}

    def if_needed(edit: Edit) -> Edit | None:
        if isinstance(edit, Track) and edit.name not in drawn and (edit.box or edit.place):
            return edit if edit.name in untracked else None
        return edit

    edits = (edit for each in origin.schedule for edit in each.edits)
    untracked = {edit.name for edit in edits if isinstance(edit, Untrack)}
    return replace(origin, briefing=Briefing(), schedule=filtered(origin.schedule, if_needed))


def _repeat_lines(loaded_runs: LoadedRuns, repeat: Repeat, origin: AnyOrigin) -> RunLines:
    """Make a group of lines for each metric and variant."""
    found = [run_lines(loaded_runs, *measure, repeat.axis) for measure in repeat.measures]
    found = [it.as_frequencies() if repeat.frequency and it.is_share else it for it in found]
    clocks = clocks_of(loaded_runs) if counts_generations(origin) else {}
    last = _last_step(origin, repeat)
    changes = {name: timed_changes(each, last) for name, each in _origins(origin, repeat).items()}
    if len(found) == 1:
        return dataclasses.replace(found[0], clocks=clocks, changes=changes)
    titles = repeat.titles or [metric for metric, _ in repeat.measures]
    groups = [
        (f"{title}, {label}" if repeat.beside else title, lines, label)
        for title, each in zip(titles, found, strict=True)
        for label, lines in each.settings.items()
    ]
    unit = ("Frequency" if repeat.frequency else "Per cent") if found[0].is_share else "Value"
    return dataclasses.replace(
        found[0],
        column=unit.lower(),
        axis=repeat.axis or unit,
        settings={title: lines for title, lines, _ in groups},
        clocks={title: clocks.get(label) for title, _, label in groups},
        changes={title: changes.get(label, ()) for title, _, label in groups},
    )
