"""A sweep's chart: a median and a band for each setting, and beside them a dot for each run."""

import html
from itertools import compress

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QColor, QFontMetrics, QPainterPath, QPen

from sandbox import SandboxError
from sandbox.analysis.charts.curves import range_of
from sandbox.catalog import LISTINGS
from sandbox.lab.comparison import Comparison, SettingRuns
from sandbox.lab.design import Outcome
from sandbox.util.text import counted

from ..common import theme
from ..common.widgets import tip
from .chart import Chart, Table
from .items import pen_of
from .legend import LegendEntry
from .plot_view import PlotView

MAX_SETTINGS = 40  # each of 8 colours in each of 5 styles of line
GOLDEN_RATIO = 0.618034  # spreads dots evenly, and the same way each time
RING = QPainterPath()
RING.addEllipse(QPointF(), 0.5, 0.5)
RING.addEllipse(QPointF(), 0.33, 0.33)


def check_lines(count: int, what: str) -> None:
    if count > MAX_SETTINGS:
        raise SandboxError(
            f"a figure holds {MAX_SETTINGS} {what}, not {count:,}; "
            "choose some with `demiurge plot --only KEY=VALUE`"
        )


def series_pen(index: int, view: PlotView) -> QPen:
    style, colour = divmod(index, len(theme.SERIES))
    lighter = QColor(theme.SERIES[colour]).lighter(135 if view.colours.dark else 100)
    return pen_of(lighter, 2, Qt.PenStyle(Qt.PenStyle.SolidLine.value + style))


def spread(count: int) -> NDArray[np.float64]:
    """Offsets from −1 to 1 that keep so many dots apart, the same each time."""
    return ((np.arange(count) * GOLDEN_RATIO + 0.5) % 1 - 0.5) * 2


class RunDots(Chart):
    """A chart with a dot for each run in its `runs_view`, which a double click opens."""

    picked = Signal(Outcome)

    def __init__(self, for_file: bool, apart: bool) -> None:
        super().__init__(for_file, legend_below=True)
        self.dots: list[tuple[float, float, Outcome]] = []  # x and y in `runs_view`
        self.runs_view = PlotView(for_file) if apart else self.view
        self.setAccessibleName("Figure")
        self.setAccessibleDescription("The Summary and Runs tabs give its numbers.")
        self.runs_view.pointed.connect(self._point_at_run)
        self.runs_view.double_clicked.connect(self._pick_run)

    def _run_at(self, at: QPointF) -> Outcome | None:
        x, y = [dot[0] for dot in self.dots], [dot[1] for dot in self.dots]
        index = self.runs_view.nearest(x, y, at)
        return None if index is None else self.dots[index][2]

    def _point_at_run(self, at: QPointF) -> None:
        run, shapes = self._run_at(at), Qt.CursorShape
        name = f"{run.file or f'Seed {run.seed}'}. Double-click to open it." if run else ""
        self.runs_view.setToolTip(tip(name))
        self.runs_view.viewport().setCursor(
            shapes.PointingHandCursor if run else shapes.ArrowCursor
        )

    def _pick_run(self, at: QPointF) -> None:
        if run := self._run_at(at):
            self.picked.emit(run)


class SweepChart(RunDots):
    def __init__(self, for_file: bool = False) -> None:
        super().__init__(for_file, apart=True)
        self._groups: list[SettingRuns] = []
        self.runs_view.y_axis.setStyle(showValues=False)
        self.views.addWidget(self.runs_view, 42)
        self.views.setStretch(0, 58)
        self.runs_view.box.sigResized.connect(self._label_settings)

    def show_comparison(self, comparison: Comparison, log: bool = False) -> None:
        check_lines(len(comparison.groups), "settings")
        self._comparison, self._groups, self._log = comparison, list(comparison.groups), log
        self._bands = comparison.bands()
        self._ended_early = [
            [
                final and trace.steps[-1] < comparison.goal(trace)
                for final, trace in zip(group.final, group.traces, strict=True)
            ]
            for group in self._groups
        ]
        cells = [group.setting.cells for group in self._groups]
        self._varied = [name for name in cells[0] if len({each[name] for each in cells}) > 1][1:]
        by = f" by {' and '.join(self._varied)}" if 0 < len(self._varied) < 3 else ""
        world = LISTINGS[comparison.loaded_runs.world.name]
        self.set_title(f"{world.title}: {comparison.metric.name}{by}")
        self.set_caption(" ".join(self._caption()))
        self.show_message("")
        self.draw()

    def table(self) -> Table:
        steps = self._bands[0][0]
        cells = [group.setting.cells for group in self._groups]
        settings = {
            name: np.repeat(np.array([each[name] for each in cells], object), len(steps))
            for name in cells[0]
        }
        lower, median, upper = np.hstack([band for _, band in self._bands])
        numbers = {"lower_quartile": lower, "median": median, "upper_quartile": upper}
        # The quartiles leave out runs with no value, so say how many they are of.
        none = np.zeros(len(steps), int)
        runs = [sum((~np.isnan(each) for each in g.curves(steps)), none) for g in self._groups]
        table = (
            settings | {"step": np.tile(steps, len(cells))} | numbers | {"runs": np.hstack(runs)}
        )
        if (np.diff(steps) > 1).any():
            table["mean_from"] = np.tile(np.append(steps[0], steps[:-1] + 1), len(cells))
        return table

    def draw(self) -> None:
        comparison, view, runs_view = self._comparison, self.view, self.runs_view
        entries = [
            LegendEntry(f"{group.setting.number}: {group.label}", self._pen(at), self._counts(at))
            for at, group in enumerate(self._groups)
        ]
        self.legend.show_entries(entries)
        shown = [at for at, entry in enumerate(entries) if entry.title not in self.legend.hidden]
        values = [each for at in shown for each in (self._bands[at][1], self._groups[at].values)]
        y_range = range_of([*values, *(self._early_ends(at)[1] for at in shown)], self._log)

        y_title = comparison.metric.title + " (log scale)" * self._log
        view.begin(comparison.loaded_runs.time_axis.capitalize(), y_title, self._log)
        view.set_ranges(range_of([self._bands[0][0], comparison.window or ()], pad=0), y_range)
        runs_view.begin("Setting", "", self._log)
        runs_view.set_ranges((-0.5, len(entries) - 0.5), y_range)
        runs_view.y_axis.setWidth(1)
        runs_view.setMaximumWidth(30 + max(150, 56 * len(entries)))
        heading = comparison.heading
        for each, title in ((view, ""), (runs_view, heading)):  # both, so that the plots line up
            each.set_title(title, color=view.colours.text, size=f"{view.font_size}px")
        self._label_settings()

        if comparison.window:
            view.add_shades([(*comparison.window, theme.faded(view.colours.muted, 0.1))])
        for at in shown:
            steps, (lower, _, upper) = self._bands[at]
            view.add_areas([(steps, lower, upper, theme.faded(self._pen(at).color(), 0.17))])
        self.dots, foot = [], y_range[0] + 0.015 * (y_range[1] - y_range[0])
        for at in shown:
            (steps, (_, median, _)), pen = self._bands[at], self._pen(at)
            pen.setWidthF(3.5 if entries[at].title == self.legend.pointed else 2)
            view.add_line(steps, median, pen)
            view.add_dots(*self._early_ends(at), pen.color(), 9, "x")
            self._draw_runs(at, foot=10**foot if self._log else foot)

    def _draw_runs(self, index: int, foot: float) -> None:
        view, group, colour = self.runs_view, self._groups[index], self._pen(index).color()
        reach = min(0.3, 0.16 * len(self._groups))
        x = index + spread(len(group.values)) * reach
        missing, early = np.isnan(group.values), np.array(self._ended_early[index], bool)
        y = np.where(missing, foot, group.values)
        for which, size, symbol in (
            (~missing & ~early, 6, "o"),
            (~missing & early, 9, "x"),
            (missing, 8, RING),
        ):
            view.add_dots(x[which], y[which], theme.faded(colour, 0.75), size, symbol)
        self.dots += zip(x.tolist(), y.tolist(), group.outcomes, strict=True)
        if len(group.defined):
            ends, median = index + np.array([-1.25, 1.25]) * reach, np.median(group.defined)
            view.add_line(ends, [median, median], pen_of(view.colours.text, 2))

    def _early_ends(self, index: int) -> tuple[list[float], list[float]]:
        """The last step and value of each run that ended early."""
        traces = compress(self._groups[index].traces, self._ended_early[index])
        ended = [trace for trace in traces if np.isfinite(trace.values[-1, 0])]
        return [each.steps[-1] for each in ended], [each.values[-1, 0] for each in ended]

    def _label_settings(self) -> None:
        """Label the settings with the one thing that varies if that fits, or with numbers."""
        if not (groups := self._groups):
            return
        axis, room = self.runs_view.x_axis, max(1, self.runs_view.box.width() / len(groups))
        width_of = QFontMetrics(theme.font(self.view.font_size)).horizontalAdvance
        numbers = [str(group.setting.number) for group in groups]
        title, ticks = "Setting", list(enumerate(numbers))
        ticks = ticks[:: int((width_of(numbers[-1]) + 4) / room) + 1]
        if len(self._varied) == 1:
            [name] = self._varied
            label = self._comparison.loaded_runs.value_label
            settings = [group.setting for group in groups]
            words = [label(s, name) if name in s.values else s.treatment for s in settings]
            if max(map(width_of, words)) < room - 4:
                title, ticks = name, list(enumerate(words))
        axis.setLabel(html.escape(title), **axis.labelStyle)
        axis.setTicks([ticks])

    def _pen(self, index: int) -> QPen:
        return series_pen(index, self.view)

    def _counts(self, index: int) -> str:
        group, name = self._groups[index], self._comparison.loaded_runs.timed_event
        early = compress(group.outcomes, self._ended_early[index])
        counts = {
            f"reached “{name}”": np.isfinite(group.times).sum(),
            "ended early": sum(not run.has_reached for run in early),
            "failed": group.failed,
        }
        parts = [f"{number:,} {words}" for words, number in counts.items() if number]
        return ", ".join([counted(len(group.outcomes), "run"), *parts])

    def _caption(self) -> list[str]:
        comparison = self._comparison
        traces = (trace for group in self._groups for trace in group.traces)
        runs = "runs" + " that have a value then" * any(np.isnan(it.values).any() for it in traces)
        sentences = [
            f"Line: the median of the {runs}. Band: their middle half, from quartile to quartile.",
            f"Dot: one run's {comparison.measure}. Bar: their median.",
        ]
        if any(self._early_ends(at)[0] for at in range(len(self._groups))):
            sentences.append("×: a run that ended early, whose last value is carried on.")
        if any(np.isnan(group.values).any() for group in self._groups):
            why = "as after dying out" + " or stopping too soon" * bool(
                comparison.window or comparison.step
            )
            sentences.append(f"○: a run with no value, {why}; medians leave it out.")
        if (np.diff(self._bands[0][0]) > 1).any():
            sentences.append("The lines are smoothed: each point is a mean over a short time.")
        if comparison.caveat:
            sentences.append(comparison.caveat)
        if self._log:
            sentences.append("Zero and below are drawn at the foot of the axis.")
        return sentences
