"""A chart with a line for each run, and a plot for each setting, side by side."""

import html
from collections.abc import Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import QPen

from sandbox.analysis.charts.curves import range_of
from sandbox.lab.design import Outcome
from sandbox.lab.run_lines import RunLine, RunLines
from sandbox.util.text import counted

from ..common import theme
from ..common.widgets import tip
from .chart import Chart, Table
from .figure import Figure, figure_of
from .items import are_whole, pen_of
from .legend import LegendEntry
from .plot_view import NEAR_PIXELS, PlotView

MOST_PLOTS = 4  # more settings share one plot


def runs_figure(lines: RunLines, title: str = "", log: bool = False) -> Figure:
    chart = RunsChart(for_file=True)
    chart.show_lines(lines, log)
    return figure_of(title or lines.axis, [chart])


def _ends(lines: Sequence[RunLine], value: float) -> int:
    """Count the lines that end at this value, where they hide each other."""
    return sum(bool(line.values[-1] == value) for line in lines)


def _notes_on_ends(lines: Sequence[RunLine], whole: float) -> list[str]:
    """Say where shares end. Their mean is fair to the runs that have not yet reached an edge."""
    fixed, lost, unit = _ends(lines, whole), _ends(lines, 0), "%" * (whole == 100)
    ends = [line.values[-1] for line in lines if np.isfinite(line.values[-1])]
    mean = f"{np.mean(ends):.{0 if unit else 2}f}{unit}" if ends else "–"
    return [
        f"{counted(len(lines), 'run')}, final mean {mean}",
        f"{fixed} end at {whole}{unit}, {lost} at 0{unit}, {len(ends) - fixed - lost} between",
    ]


def _means_from(line: RunLine) -> NDArray[np.int64]:
    """The first step that each point covers. The first and the last cover only their own."""
    firsts = line.steps.copy()
    firsts[1:-1] = line.steps[:-2] + 1
    return firsts


class RunsChart(Chart):
    picked = Signal(Outcome)  # a run whose line was double-clicked

    def __init__(self, for_file: bool = False) -> None:
        super().__init__(for_file, legend_below=True)
        self.lines: RunLines | None = None
        self.plots = [self.view, *(PlotView(for_file) for _ in range(MOST_PLOTS - 1))]
        self._log = self._are_means = False
        self._pointed: RunLine | None = None
        self._drawn: dict[PlotView, list[RunLine]] = {}
        self.setAccessibleName("A line for each run")
        for plot in self.plots:
            self.views.addWidget(plot, 1)
            plot.pointed.connect(partial(self._point_in, plot))
            plot.double_clicked.connect(self._pick)

    def show_lines(self, lines: RunLines, log: bool = False) -> None:
        self.lines, self._log, self._pointed = lines, log, None
        every = [line for runs in lines.settings.values() for line in runs]
        self._are_means = any((np.diff(line.steps) > 1).any() for line in every)
        means = "The lines are smoothed: each point but the last is a mean over a short time."
        self.set_caption(means if self._are_means else "")
        self.show_message("")
        self.draw()

    def table(self) -> Table:
        assert self.lines
        runs = [(label, line) for label, lines in self.lines.settings.items() for line in lines]
        lengths = [len(line.steps) for _, line in runs]
        table = {
            "setting": np.repeat([label for label, _ in runs], lengths),
            "run": np.repeat([line.name for _, line in runs], lengths),
            "step": np.concatenate([[], *(line.steps for _, line in runs)]),
            self.lines.column: np.concatenate([[], *(line.values for _, line in runs)]),
        }
        if self._are_means:
            table["mean_from"] = np.concatenate([_means_from(line) for _, line in runs])
        return table

    def draw(self) -> None:
        if not (lines := self.lines):
            return
        settings, apart = list(lines.settings.items()), len(lines.settings) <= MOST_PLOTS
        every = [line for _, runs in settings for line in runs]
        x_range = range_of([line.steps for line in every], pad=0)
        y_range = range_of([line.values for line in every], self._log)
        whole = lines.whole
        if lines.is_share and not self._log and not any((e.values > whole).any() for e in every):
            y_range = range_of([(0, whole)], pad=0.02)
        titles = [f"{label} ({counted(len(runs), 'run')})" for label, runs in settings]
        is_count = not lines.is_share and are_whole(line.values[-1:] for line in every)
        for at, plot in enumerate(self.plots):
            plot.y_axis.set_counted(is_count)
            plot.setVisible(at < (len(settings) if apart else 1))
            # Settings that share a plot share no clock and no changes.
            label = settings[at][0] if apart and at < len(settings) else ""
            plot.clock, plot.changes = lines.clocks.get(label), lines.changes.get(label, ())
            plot.keeps_label_room = apart and any(lines.changes.values())
            plot.begin(lines.step_name.capitalize(), "" if at else lines.axis, self._log, True)
            plot.set_ranges(x_range, y_range)
            title = None
            if apart and at < len(settings):
                runs = settings[at][1]
                notes = [counted(len(runs), "run")]
                if lines.is_share and runs and _ends(every, whole):
                    notes = _notes_on_ends(runs, whole)
                title = "<br>".join([f"<b>{html.escape(label)}</b>", *notes])
            plot.set_title(title, color=plot.colours.text, size=f"{plot.font_size + 1}px")
            plot.title.setMinimumWidth(0)  # a long title must not widen it
        self._drawn = {plot: [] for plot in self.plots}
        for at, (_, runs) in enumerate(settings):
            plot = self.plots[at if apart else 0]
            if titles[at] not in self.legend.hidden:
                self._drawn[plot] += runs
                for line in runs:
                    plot.add_line(line.steps, line.values, self._pen(at, len(runs)))
        for plot, drawn in self._drawn.items():
            if (bold := self._pointed) and any(bold is each for each in drawn):
                plot.add_line(bold.steps, bold.values, pen_of(plot.colours.text, 2.5))
        entries = [LegendEntry(title, self._pen(at, 1)) for at, title in enumerate(titles)]
        self.legend.show_entries([] if apart else entries)

    def describe(self, at: QPointF) -> str:
        return self._pointed.name if self._pointed else ""

    def leaveEvent(self, event: QEvent) -> None:
        if self._pointed:
            self._pointed = None
            self.draw()

    def _pen(self, setting: int, runs: int) -> QPen:
        """The pen for a setting's lines. The more runs it has, the fainter each line is."""
        style, colour = divmod(setting, len(theme.SERIES))
        faded = theme.faded(theme.SERIES[colour], min(1, max(0.2, 3 / max(1, runs) ** 0.5)))
        return pen_of(faded, 1.3, Qt.PenStyle(Qt.PenStyle.SolidLine.value + style % 5))

    def _point_in(self, plot: PlotView, at: QPointF) -> None:
        drawn = self._drawn.get(plot, [])
        heights = [np.interp(at.x(), e.steps, e.values, np.nan, np.nan) for e in drawn]
        gaps = np.abs(plot.heights(heights) - at.y()) / plot.box.viewPixelSize()[1]
        line = drawn[int(np.nanargmin(gaps))] if (gaps <= NEAR_PIXELS).any() else None
        if line is not self._pointed:
            self._pointed = line
            self.draw()
        plot.setToolTip(tip(self.describe(at)))

    def _pick(self) -> None:
        if self._pointed:
            self.picked.emit(self._pointed.outcome)
