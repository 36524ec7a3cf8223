"""The right side of the Experiment dialog: a folder's figure, its summary and its runs."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QStackedWidget, QTabWidget, QWidget

from sandbox import SandboxError
from sandbox.kit.metrics import Metric
from sandbox.lab.alignment import aligned, starts_of
from sandbox.lab.comparison import Comparison, compare
from sandbox.lab.design import Outcome
from sandbox.lab.loaded_runs import LoadedRuns, ReadSeries, load_runs
from sandbox.lab.rows import run_rows, setting_rows
from sandbox.lab.run_lines import RunLines, run_lines
from sandbox.lab.summary import footnote, run_table, summary_table
from sandbox.records.history import MetricRows
from sandbox.storage.tables import write_rows

from ..common.dialogs import choose_save
from ..common.file_formats import FIGURE_KINDS, TABLE_KINDS
from ..common.metric_list import list_metrics
from ..common.text_table import TextTable
from ..common.widgets import SPIN_LIMIT, STRETCH, button, column, holding, label, row, spin
from ..lessons.class_view import ClassView
from ..plots.figure import save_figure
from ..plots.outcomes import ResponseChart, WaitingChart, chart_for, comparison_figure
from ..plots.runs import RunsChart, runs_figure
from ..plots.sweep import SweepChart
from ..session.background_jobs import BackgroundJobs

MAX_CACHED_SERIES = 5_000
TITLE_PART = 30  # characters of a lesson's title in a file's name
FIGURE, SUMMARY, RUNS, LEFT_OUT, CLASS = range(5)  # the tabs
NO_RESULTS = (
    "Choose what to vary and press Run.\n"
    "Each setting is tried on many seeds, and its curve appears here."
)


class ResultsView(QWidget):
    """Shows a folder's results. Files are read on another thread, one reading at a time."""

    opening = Signal(object)  # a function that gives a run's Timeline
    error_reported = Signal(str)
    status_posted = Signal(str)
    shown = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.folder: Path | None = None
        self.comparison: Comparison | None = None
        self._loaded_runs: LoadedRuns | None = None
        self._jobs = BackgroundJobs(self)
        self._busy = self._stale = self._reread = False
        self._load: Callable[[], LoadedRuns] | None = None
        self._listed: list[Outcome] = []
        self._cache: dict[tuple[object, ...], MetricRows] = {}

        self.metrics, self.control = QComboBox(), QComboBox()
        self.metrics.setAccessibleName("Metric")
        self.metrics.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.control.setAccessibleName("Control")
        self.control.setMinimumContentsLength(24)
        self.windowed, self.log = QCheckBox("Mean from"), QCheckBox("Log scale")
        self.windowed.setToolTip(
            "Judge each run by its mean over these steps, not by its last value"
        )
        self.first = spin("First step of the window", 0, SPIN_LIMIT, 0)
        self.last = spin("Last step of the window", 0, SPIN_LIMIT, 0)
        self.figure, self.summary, self.runs = SweepChart(), TextTable("Summary"), TextTable("Runs")
        self.each, self.share_of = QCheckBox("A line for each run"), QComboBox()
        self.share_of.setAccessibleName("As a share of")
        self.lines, self.class_view, self._figures = RunsChart(), ClassView(), QStackedWidget()
        charts: tuple[SweepChart, ResponseChart, WaitingChart]
        charts = self.figure, ResponseChart(), WaitingChart()
        self.charts = {type(chart): chart for chart in charts}
        for chart in (*charts, self.lines):
            self._figures.addWidget(chart)
            chart.picked.connect(self._open_run)
        self.aligned = QCheckBox("Align starts")
        self.aligned.setToolTip("Count steps from each run's own start")
        self.aligned.hide()  # until runs are shown that start at different steps
        self.figure.setMinimumSize(480, 320)
        self.figure.show_message(NO_RESULTS)
        self._footnote = label("", "muted", wrap=True)
        self._unread = TextTable("Files left out")
        self._open = button("Open as a World", self.open_chosen, icon="play")

        self.tabs = QTabWidget(documentMode=True)
        choices = row(self.each, self.share_of, STRETCH, margin=4)
        self.tabs.addTab(holding(column(choices, self._figures, spacing=0)), "Figure")
        control = row(label("Control"), self.control, STRETCH)
        self.tabs.addTab(
            holding(column(control, self.summary, self._footnote, margin=4)), "Summary"
        )
        self.tabs.addTab(holding(column(self.runs, row(STRETCH, self._open), margin=4)), "Runs")
        self.tabs.addTab(self._unread, "Left out")
        self.tabs.addTab(self.class_view, "Class")
        for tab in (LEFT_OUT, CLASS):
            self.tabs.setTabVisible(tab, False)
        self.share_of.hide()
        window = self.windowed, self.first, label("to"), self.last
        export = button("Export…", self.export, help="What this tab shows", icon="export-variant")
        scales = self.aligned, self.log
        self._bar = holding(row(label("Metric"), self.metrics, *window, *scales, STRETCH, export))
        self._bar.setEnabled(False)
        self.setLayout(column(self._bar, self.tabs))

        for choice in (self.metrics, self.control, self.share_of):
            choice.activated.connect(self.refresh)
        for switch in (self.windowed, self.log, self.each):
            switch.toggled.connect(self.refresh)
        for field in (self.first, self.last):
            field.setKeyboardTracking(False)
            field.setFixedWidth(96)
            field.valueChanged.connect(self._window_moved)
        self.aligned.toggled.connect(self._align)
        self.each.toggled.connect(self.share_of.setVisible)
        self.runs.activated.connect(self.open_chosen)
        self.class_view.regrouped.connect(self._regroup)
        self.class_view.error_reported.connect(self.error_reported)

    def show_folder(self, folder: Path) -> None:
        self.folder, self._loaded_runs, self._cache = folder, None, {}
        self._load = partial(load_runs, folder)
        self.reread()

    def reread(self) -> None:
        self._reread = True
        self.refresh()

    def refresh(self) -> None:
        self._stale = True
        if self._busy or (load := self._load) is None:
            return
        self._busy, self._stale = True, False
        if self._reread or self._loaded_runs is None:
            self._reread = False
            self._jobs.run(load, lambda found: self._read(load, found), self._failed)
        else:
            self._compare(self._loaded_runs)

    def open_chosen(self) -> None:
        if (at := self.runs.currentIndex().row()) >= 0:
            self._open_run(self._listed[at])

    def export(self) -> None:
        comparison, tab = self.comparison, self.tabs.currentIndex()
        if comparison is None:
            return
        work = comparison.loaded_runs.class_work
        subject = work.model.title if work else comparison.loaded_runs.world.name
        part = "marks" if tab == CLASS else f"{comparison.metric.name} {self.tabs.tabText(tab)}"
        stem = f"{subject[:TITLE_PART]} {part}"
        if not (path := choose_save(self, "Export", stem, TABLE_KINDS if tab else FIGURE_KINDS)):
            return
        try:
            if tab == FIGURE and self._figures.currentWidget() is self.lines and self.lines.lines:
                save_figure(runs_figure(self.lines.lines, log=self.log.isChecked()), path)
            elif tab == CLASS and self.class_view.work:
                write_rows(path, self.class_view.work.rows())
            elif tab == FIGURE:
                log = self.log.isChecked() and comparison.kind == "number"
                save_figure(comparison_figure(comparison, log), path)
            else:
                runs = run_rows(comparison.loaded_runs, comparison)
                write_rows(path, setting_rows(comparison) if tab == SUMMARY else runs)
        except SandboxError as error:
            self.error_reported.emit(str(error))
        else:
            self.status_posted.emit(f"Exported {path.name}")

    def _regroup(self) -> None:
        """Judge a class again, without reading its hand-ins again."""
        work, comparison = self.class_view.work, self.comparison
        regroup = comparison.loaded_runs.regroup if comparison else None
        if regroup and work and self.folder in (work.folder, work.folder / work.model.file):
            self._load, self._loaded_runs = partial(regroup), None
            self.refresh()

    def _read(self, load: Callable[[], LoadedRuns], loaded_runs: LoadedRuns) -> None:
        if load is not self._load:  # something newer has been asked for
            self._finish()
            return
        if self._loaded_runs is None:
            self._fill_choices(loaded_runs)
        self._loaded_runs = replace(loaded_runs, series=self._cached(loaded_runs.series))
        self._stale = self._reread  # this comparison takes in every choice that was made so far
        self._compare(self._loaded_runs)

    def _cached(self, read: ReadSeries) -> ReadSeries:
        """Read each run's file once, however often the folder is read again."""
        cache = self._cache

        def series(outcome: Outcome, names: Sequence[str], totals: bool = True) -> MetricRows:
            key = (*outcome.key, outcome.file, outcome.digest, totals, *names)
            if key not in cache:
                if len(cache) > MAX_CACHED_SERIES:
                    cache.clear()
                cache[key] = read(outcome, names, totals)
            return cache[key]

        return series

    def _fill_choices(self, loaded_runs: LoadedRuns) -> None:
        chosen, own = self.metrics.currentData(), loaded_runs.own_outcomes
        metrics = [loaded_runs.metric(name) for name in loaded_runs.metrics]
        list_metrics(self.metrics, [*(Metric(name, name, "") for name in own), *metrics])
        if chosen in own or not own:
            self.metrics.setCurrentIndex(max(0, self.metrics.findData(chosen)))
        self.aligned.setChecked(False)
        self.control.clear()
        self.control.addItems([f"{at}: {words}" for at, words in loaded_runs.labels().items()])
        self.windowed.setChecked(False)
        self._unread.show_rows([["File, and why"], *([each] for each in loaded_runs.unread)])
        self.tabs.setTabText(LEFT_OUT, f"Left out ({len(loaded_runs.unread):,})")
        self.tabs.setTabVisible(LEFT_OUT, bool(loaded_runs.unread))
        self.share_of.clear()
        self.share_of.addItem("in its own units")
        for each in metrics:
            self.share_of.addItem(f"as a share of {each.title}", each.name)
        self.tabs.setTabVisible(CLASS, loaded_runs.class_work is not None)
        if work := loaded_runs.class_work:
            self.class_view.show_work(work)
            self.tabs.setCurrentIndex(CLASS)
            self.each.setChecked(True)
            for metric, share_of in [e for e in work.measures if e[0] in loaded_runs.metrics][:1]:
                self.metrics.setCurrentIndex(self.metrics.findData(metric))
                self.share_of.setCurrentIndex(max(0, self.share_of.findData(share_of)))

    def _compare(self, loaded_runs: LoadedRuns) -> None:
        has_steps = self.metrics.currentData() not in loaded_runs.own_outcomes
        for control in (self.windowed, self.each, self.share_of, self.aligned):
            control.setEnabled(has_steps)
        is_windowed, is_aligned = has_steps and self.windowed.isChecked(), self.aligned.isChecked()
        window = (self.first.value(), self.last.value()) if is_windowed else None
        asked = (self.metrics.currentData(), window, self.control.currentIndex() + 1)
        each, share_of = has_steps and self.each.isChecked(), self.share_of.currentData()

        def work() -> tuple[Comparison, RunLines | None, bool]:
            runs = aligned(loaded_runs) if is_aligned else loaded_runs
            lines = run_lines(runs, asked[0], share_of) if each else None
            return compare(runs, *asked), lines, len(set(starts_of(loaded_runs).values())) > 1

        self._jobs.run(work, lambda found: self._show(*found), self._failed)

    def _show(self, comparison: Comparison, lines: RunLines | None, can_align: bool) -> None:
        chart = self.charts[chart_for(comparison)]
        self._figures.setCurrentWidget(self.lines if lines else chart)
        self.aligned.setVisible(can_align)
        self.log.setEnabled(comparison.kind == "number")
        if lines:
            self.lines.show_lines(lines, self.log.isChecked())
        self.comparison = comparison
        self._bar.setEnabled(True)
        try:
            chart.show_comparison(comparison, self.log.isChecked())
        except SandboxError as error:
            chart.show_message(str(error))
        self.summary.show_rows(summary_table(comparison))
        self._footnote.setText(footnote(comparison))
        at = self.runs.currentIndex().row()
        chosen, self._listed = self._listed[at : at + 1], list(comparison.loaded_runs.outcomes)
        self.runs.show_rows(run_table(comparison))
        names = [(each.key, each.file) for each in self._listed]
        name = (chosen[0].key, chosen[0].file) if chosen else None
        self.runs.selectRow(names.index(name) if name in names else 0)
        self._open.setEnabled(bool(self._listed))
        for field in (self.first, self.last):
            field.setEnabled(comparison.window is not None)
        if not self.windowed.isChecked() and (span := comparison.span):
            last = span[1] if comparison.step is None else comparison.step
            self.first.setValue(min((span[0] + last) // 2, SPIN_LIMIT))
            self.last.setValue(min(last, SPIN_LIMIT))
        self.shown.emit()
        self._finish()

    def _failed(self, error: Exception) -> None:
        self.error_reported.emit(str(error) if isinstance(error, SandboxError) else repr(error))
        self._finish()

    def _finish(self) -> None:
        self._busy = False
        if self._stale:
            self.refresh()

    def _align(self) -> None:
        self.windowed.setChecked(False)  # its steps were counted the other way
        self.refresh()

    def _window_moved(self) -> None:
        if self.windowed.isChecked():
            self.refresh()

    def _open_run(self, outcome: Outcome) -> None:
        assert self.comparison
        loaded_runs = self.comparison.loaded_runs
        self.opening.emit(lambda: loaded_runs.reopen(outcome))
