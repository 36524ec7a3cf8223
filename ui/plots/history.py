"""A chart of a run's metrics over time."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import cycle
from typing import Any, NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF, QResizeEvent, QTransform

from sandbox.analysis.charts import curves
from sandbox.analysis.charts.changes import Change
from sandbox.analysis.charts.clock import Clock
from sandbox.analysis.charts.curves import Values, range_of
from sandbox.analysis.futures.wording import LETTERS
from sandbox.engine.origin import Origin
from sandbox.engine.run_log import EDIT, SCHEDULED
from sandbox.errors import blaming
from sandbox.kit.metrics import Curve, Metric, Plot
from sandbox.kit.report import Event
from sandbox.kit.world import AnyWorld
from sandbox.records.columns import Columns, metric_values, rows_of, smoothed
from sandbox.records.history import MetricRows
from sandbox.records.tracking import FIRST_PARENT_LINE
from sandbox.util.files import decoding

from ..common import theme
from ..view.scene import Shade
from .chart import Chart, Table
from .figure import Figure, figure_of, run_title
from .items import PlotDrawing, are_whole, pen_of, theory_pen
from .legend import LegendEntry, format_number
from .sides import A, B, side_pen

TRACKED_PAGE = "Tracked"
RUN_NAME, KEPT_NAME = "this run", "kept from before"
# A save of format 2 may hold the curves of an earlier run, under these keys of its window.
KEPT_KEY, KEPT_NAME_KEY = "what_if", "what_if_name"
MIN_SPAN = 10  # steps
MAX_MARK_LINES, MAX_MARK_LINES_IN_FILE = 10, 40  # with more marks, only edits get a line
NEAR_PIXELS = 5
NAMED_HEIGHT = 220  # px; a lower chart gives only the letters of two futures, and not their names
GUIDE_COLOURS = theme.SERIES[2:4]
DIMMED = 0.35  # the opacity of the other curves, while one is pointed at
SOLID, DASHED, DOTTED = Qt.PenStyle.SolidLine, Qt.PenStyle.DashLine, Qt.PenStyle.DotLine


class OtherRun(NamedTuple):
    """Curves that are drawn behind the run's own, dotted."""

    name: str
    rows: MetricRows


@dataclass(frozen=True)
class ChartData:
    """What the charts of one run draw."""

    rows: MetricRows  # up to the step that is shown
    last: int  # the furthest step reached, which is later after a rewind
    events: Sequence[Event] = ()
    other: OtherRun | None = None
    guides: Mapping[str, float] = field(default_factory=dict)  # level lines, by title
    shades: Callable[[float, float], list[Shade]] = lambda first, last: []
    name: str = RUN_NAME  # tells its rows from the other's in a table
    is_compared: bool = False  # the two are futures at one step, A and B
    clock: Clock | None = None
    changes: Sequence[Change] = ()
    in_lesson: bool = False  # a pupil's charts title both axes, however short they are

    @property
    def rates_like(self) -> MetricRows | None:
        """B's rates cover the same steps as A's, even if B has finished sooner."""
        return self.rows if self.is_compared else None

    def compared_with(self, other: OtherRun, name: str) -> "ChartData":
        """Make this run A, under that name, and the other B."""
        ours = curves.on_shared_steps(self.rows, other.rows)
        theirs = OtherRun(other.name, curves.on_shared_steps(other.rows, self.rows))
        both = replace(self, rows=ours, other=theirs, name=name, is_compared=True)
        return replace(both, clock=None, changes=())

    def until(self, step: int) -> "ChartData":
        """Leave out what comes after that step, in both runs."""
        other = self.other and self.other._replace(rows=curves.until(self.other.rows, step))
        rows = curves.until(self.rows, step)
        return replace(self, rows=rows, other=other, last=min(self.last, step))


def plots_of(
    world: AnyWorld, origin: Origin, tracked: Sequence[str], colours: Mapping[str, str]
) -> list[Plot]:
    """The scenario's plots, the world's, and one of the tracked groups if there are any."""
    usual = zip(tracked, cycle(theme.SERIES))
    curves = tuple(Curve(name, colours.get(name, colour)) for name, colour in usual)
    counts = Plot(TRACKED_PAGE, "Individuals", curves)

    def titled(curve: Curve) -> Curve:
        if curve.metric not in origin.first_parent_lines:
            return curve
        return replace(curve, title=f"{curve.title or curve.metric} ({FIRST_PARENT_LINE})")

    plots = (plot for plot in (*origin.briefing.plots, *world.plots, counts) if plot.curves)
    return [replace(plot, curves=tuple(map(titled, plot.curves))) for plot in plots]


def kept_curves(window: Mapping[str, Any]) -> OtherRun | None:
    """Read the curves of an earlier run from a save's window, if it holds any."""
    if KEPT_KEY not in window:
        return None
    with blaming(f"window.{KEPT_KEY}"), decoding("these are not a plot's curves"):
        rows = rows_of(msgspec.convert(window[KEPT_KEY], Columns))
    return OtherRun(str(window.get(KEPT_NAME_KEY, KEPT_NAME)), rows)


def history_figure(
    world: AnyWorld, seed: int, page: Sequence[tuple[Plot, ChartData]], variant: str | None = None
) -> Figure:
    """Make a figure of one page of plots. `variant` is the name of a lesson's run."""
    charts, variant = [], None if page[0][1].is_compared else variant
    for plot, data in page:
        charts.append(HistoryChart(plot, world.metrics, world.step_name, for_file=True))
        charts[-1].show_data(replace(data, name=variant) if variant else data)
    shown = [chart for chart in charts if not chart.is_empty] or charts[:1]
    subject = page[0][0].page + (f" ({variant})" if variant else "")
    figure = figure_of(run_title(world, seed, subject), shown)
    for chart in set(charts).difference(shown):
        # Before 6.12, PySide crashes when the garbage collector frees a chart with no parent.
        chart.setParent(figure.widget)
        chart.hide()
    return figure


def _either(numbers: Iterable[int]) -> str:
    """Join numbers with "or", since a chart's rates and means can cover different steps."""
    return " or ".join(f"{number:,}" for number in sorted(numbers))


class HistoryChart(Chart):
    def __init__(
        self, plot: Plot, metrics: Sequence[Metric], step_name: str, for_file: bool = False
    ) -> None:
        super().__init__(for_file)
        self.plot, self._step_name, self._over_time = plot, step_name, plot.against == "step"
        self.chart_data = ChartData(MetricRows((), np.zeros(0, np.int64), np.zeros((0, 0))), 0)
        self._metrics = {metric.name: metric for metric in metrics}
        self._values: dict[Curve, Values] = {}  # at every row, of the curves that have any
        self._theirs: dict[Curve, Values] = {}  # the same for the future that is compared
        self._their_points: tuple[NDArray[np.int64], dict[Curve, Values]] | None = None  # as drawn
        self._steps = self.chart_data.rows.steps  # of the points that are drawn
        self._heights: dict[Curve, Values] = {}  # at those points
        self._firsts: list[NDArray[np.int64]] = []  # by curve: the first step that each covers
        self._marks: list[Event] = []
        self._other_entries: list[LegendEntry] = []
        self._pointer: float | None = None
        self._pointer_label = ""
        self._is_named = False  # the legend has the names of the two futures
        self.view.box.setMouseEnabled(x=self._over_time, y=False)

    def show_data(self, chart_data: ChartData) -> None:
        chart_data = chart_data.until(self.plot.until) if self.plot.until else chart_data
        self.chart_data, self.view.clock = chart_data, chart_data.clock
        self.view.changes = chart_data.changes
        values = {curve: curves.values_of(curve, chart_data.rows) for curve in self.plot.curves}
        others = chart_data.other.rows if chart_data.other and chart_data.is_compared else None
        self._theirs = {
            curve: curves.values_of(curve, others, chart_data.rates_like)
            for curve in values
            if others
        }
        self._values = {
            curve: each
            for curve, each in values.items()
            if np.isfinite(each).any() or np.isfinite(self._theirs.get(curve, ())).any()
        }
        # A share may be only 0 or 1 so far, so a count must have passed 1.
        has_many = any((each > 1).any() for each in self._values.values())
        self.view.y_axis.set_counted(has_many and are_whole(self._values.values()))
        self.draw()

    @property
    def is_empty(self) -> bool:
        return not self._values

    def table(self) -> Table:
        data = self.chart_data
        plot = replace(self.plot, curves=tuple(self._values) or self.plot.curves)
        runs = [(data.name, data.rows), *filter(None, [data.other])]
        table = curves.table_of(plot, runs, data.rates_like)
        rows = len(table["step"])
        return table | {title: np.full(rows, level) for title, level in self._levels().items()}

    def draw(self) -> None:
        data, plot, view, hidden = self.chart_data, self.plot, self.view, self.legend.hidden
        if not data.rows:
            return
        first, last = self._span()
        means, self._heights = self._sample(data.rows, first, last)
        self._steps, x = means.steps, metric_values(means, plot.against)
        rates_from = curves.rates_from(data.rows)[data.rows.steps.searchsorted(means.steps)]
        means_from = curves.means_from(means)
        self._firsts = [rates_from if curve.per else means_from for curve in self._values]
        lines = [(x, self._heights[each], self._pen(each)) for each in self._visible()]
        keys, self._their_points = self._run_entries(), None
        lines = [] if data.is_compared and keys[A].title in hidden else lines
        if data.other and keys[-1].title not in hidden:
            rows = data.other.rows
            ends = np.interp((first, last), self._their_places(rows.steps), rows.steps)
            kept, heights = self._sample(rows, *ends)
            kept_x, self._their_points = metric_values(kept, plot.against), (kept.steps, heights)
            kept_x = self._their_places(kept.steps) if self._over_time else kept_x
            measured = (each for each in self._visible() if not each.theory)
            lines += [(kept_x, heights[each], self._pen(each, B)) for each in measured]
        lines = [line for line in lines if np.isfinite(line[1]).any()]
        edges = [edge for _, edge in curves.edges_of(plot, means)]
        band_pen = pen_of(theme.faded(plot.curves[:2][-1].colour, 0.2), 10)
        whose = "of A" * data.is_compared
        self._other_entries = [LegendEntry(plot.band_title, band_pen, whose)] if edges else []
        self._other_entries += keys
        edges = [] if plot.band_title in hidden else edges
        x_range = (first, last)
        if not self._over_time:
            x_range = range_of([x, *(each for each, _, _ in lines)], pad=0.03)
        for (title, level), colour in zip(self._levels().items(), cycle(GUIDE_COLOURS)):
            pen = pen_of(colour, 1.5, DASHED)
            self._other_entries.append(LegendEntry(title, pen, format_number(level)))
            lines += [] if title in hidden else [(np.array(x_range), np.full(2, level), pen)]

        step_title = self._step_name.capitalize() if self.for_file or data.in_lesson else ""
        x_title = step_title if self._over_time else self._metric(plot.against).title
        view.begin(x_title, plot.axis, plot.log, self._over_time)
        heights_drawn = [*edges, *(y for _, y, _ in lines), plot.limits or ()]
        view.set_ranges(x_range, range_of(heights_drawn, plot.log))
        if self._over_time:
            kinds = (EDIT, SCHEDULED, *plot.marks)
            named = {change.step for change in view.changes}
            marks = (e for e in data.events if e.kind in kinds and e.step not in named)
            self._marks = [event for event in marks if first <= event.step <= last]
            view.add_shades([(s.first, s.last, s.colour) for s in data.shades(first, last)])
            view.add(PlotDrawing(self._paint_marks))
        if edges:
            view.add_areas([(x, edges[0], edges[1], band_pen.color())])
        for xs, ys, pen in reversed(lines):  # the first curve goes on top
            if len(xs) == 1:
                view.add_dots(xs, ys, pen.color(), size=7)
            else:
                view.add_line(xs, ys, pen)
        self._fill_legend()

    def describe(self, at: QPointF) -> str:
        """Name the events near the pointer. Also move its line, and update the legend."""
        if not self._over_time:
            return ""
        self._pointer, near = at.x(), NEAR_PIXELS * self.view.box.viewPixelSize()[0]
        self._fill_legend()
        return "\n".join(
            [each.text for each in self._marks if abs(each.step - at.x()) <= near][-5:]
        )

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.chart_data.is_compared and self._is_named != self._has_room():
            self.draw()

    def leaveEvent(self, event: QEvent) -> None:
        self._pointer = None
        self._fill_legend()

    def _span(self) -> tuple[float, float]:
        if self.zoomed:
            first, last = self.view.viewRange()[0]
            return first, last
        data, first = self.chart_data, int(self.chart_data.rows.steps[0])
        last = data.rows.steps[-1] if self.partner else data.last  # the other may go further
        last = max(last, self._their_places(data.other.rows.steps)[-1] if data.other else 0)
        return first, max(last, first + (1 if self.for_file else MIN_SPAN))

    def _their_places(self, steps: NDArray[np.int64]) -> Values:
        """Where the other run's steps lie on the axis, which may show this run's generations."""
        clock, other = self.view.clock, self.chart_data.other
        theirs = Clock.of_rows(other.rows) if clock and other else None
        return clock.matching(theirs, steps) if clock and theirs else steps.astype(float)

    def _sample(
        self, rows: MetricRows, first: float, last: float
    ) -> tuple[MetricRows, dict[Curve, Values]]:
        """The rows to draw, and each curve's height at them. A file gets every row."""
        kept = np.arange(len(rows)) if self.for_file else curves.sample(rows.steps, first, last)
        means = smoothed(rows.under(self.plot.metrics).where(kept))
        like = self.chart_data.rates_like
        return means, {curve: curves.line_of(curve, rows, kept, like) for curve in self.plot.curves}

    def _levels(self) -> dict[str, float]:
        """The level lines, by title."""
        plot = self.plot
        own = {} if plot.level is None else {plot.level_title or "Level": plot.level}
        return {**self.chart_data.guides, **own}

    def _metric(self, name: str) -> Metric:
        return self._metrics.get(name) or Metric(name, name, "")

    def _title(self, curve: Curve) -> str:
        return curve.title or self._metric(curve.metric).title

    def _visible(self) -> list[Curve]:
        return [each for each in self.plot.curves if self._title(each) not in self.legend.hidden]

    def _pen(self, curve: Curve, side: int = A) -> QPen:
        if curve.theory:
            return theory_pen(curve.colour)
        pointed = self.legend.pointed
        bold = pointed == self._title(curve)
        is_curve = pointed in [self._title(each) for each in self._visible()]
        colour = theme.faded(curve.colour, DIMMED if is_curve and not bold else 1)
        return side_pen(side, colour, 3 if bold else 1.6, curve.dashed)

    def _fill_legend(self) -> None:
        """Fill the legend. On the screen it has the values at the pointer, or the latest."""
        steps, row, heights, name = self._steps, -1, self._values, self._step_name
        if self._pointer is not None and len(steps):
            row, heights = int(np.abs(steps - self._pointer).argmin()), self._heights
            self._pointer_label = self.view.when(name, steps[row])
            if firsts := {each[row] for each in self._firsts} - {steps[row]}:
                mean = f"mean of {name}s {_either(firsts)} to {steps[row]:,}"
                self._pointer_label = self.view.when(name, steps[row], mean)
        entries = [
            LegendEntry(
                self._title(curve),
                theory_pen(curve.colour)
                if curve.theory
                else pen_of(curve.colour, 3, DOTTED if curve.dashed else SOLID),
                "" if self.for_file else self._reading(curve, heights[curve][row]),
                self._metric(curve.metric).help,
            )
            for curve in self._values
        ] + self._other_entries
        if self.for_file:
            pens = {event.kind: self._mark_pen(event) for event in self._marks}
            entries += [
                LegendEntry(kind.capitalize(), pens[kind], symbol="▼") for kind in sorted(pens)
            ]
        self.legend.show_entries(entries, self._note())
        self.view.box.update()

    def _reading(self, curve: Curve, own: float) -> str:
        """A curve's value for the legend. In a comparison, that of B follows that of A."""
        if curve not in self._theirs:
            return format_number(own)
        theirs = self._theirs[curve][-1]
        if self._pointer is not None:
            if self._their_points is None:
                return format_number(own)
            steps, heights = self._their_points
            theirs = heights[curve][np.abs(steps - self._pointer).argmin()]
        return f"A {format_number(own)}, B {format_number(theirs)}"

    def _run_entries(self) -> list[LegendEntry]:
        """The legend's entries that tell the two runs apart, if there are two."""
        data, ink = self.chart_data, self.view.colours.text
        if data.other is None:
            return []
        if not data.is_compared:
            solid = LegendEntry(f"Solid: {data.name}", side_pen(A, ink, 2))
            return [solid, LegendEntry(f"Dotted: {data.other.name}", side_pen(B, ink, 2))]
        self._is_named = has_room = self._has_room()
        return [
            LegendEntry(f"Future {LETTERS[side]}", side_pen(side, ink, 2), name * has_room, name)
            for side, name in enumerate((data.name, data.other.name))
        ]

    def _has_room(self) -> bool:
        return self.for_file or self.height() >= NAMED_HEIGHT

    def _note(self) -> str:
        """Say how many steps a point covers, if that is more than one."""
        if self.view.clock and not self.for_file:
            return ""  # the pointer's label says so
        spans = {int((self._steps - firsts).max(initial=0)) + 1 for firsts in self._firsts} - {1}
        return f"Lines are means over {_either(spans)} {self._step_name}s" if spans else ""

    def _mark_pen(self, event: Event) -> QPen:
        colours = self.view.colours
        if event.kind in (EDIT, SCHEDULED):
            return pen_of(colours.warn if event.kind == EDIT else colours.accent, 1, DOTTED)
        looks = (colours.muted, colours.bad, colours.good)
        return pen_of(looks[self.plot.marks.index(event.kind) % len(looks)], 1, DOTTED)

    def _paint_marks(self, painter: QPainter, to_pixels: QTransform, area: QRectF) -> None:
        """Mark the events, the step that is shown, and the pointer."""
        colours, now = self.view.colours, int(self.chart_data.rows.steps[-1])

        def upright(step: float, pen: QPen) -> float:
            x = to_pixels.map(QPointF(step, 0)).x()
            painter.setPen(pen)
            painter.drawLine(QLineF(x, area.top(), x, area.bottom()))
            return x

        most = MAX_MARK_LINES_IN_FILE if self.for_file else MAX_MARK_LINES
        # Of the marks of one kind that fall on one pixel, only one need be drawn.
        apart = {(round(each.step * to_pixels.m11()), each.kind): each for each in self._marks}
        for event in apart.values():
            pen, no_pen = self._mark_pen(event), QPen(Qt.PenStyle.NoPen)
            lined = event.kind == EDIT or len(self._marks) <= most
            x = upright(event.step, pen if lined else no_pen)
            painter.setPen(no_pen)
            painter.setBrush(pen.color())
            corners = [QPointF(-4, 0), QPointF(4, 0), QPointF(0, 6)]
            painter.drawPolygon(QPolygonF(corners).translated(x, area.top()))
        if now < self.chart_data.last:
            upright(now, QPen(QColor(colours.accent), 2))
        if self._pointer is not None:
            x = upright(self._pointer, QPen(QColor(colours.muted), 1))
            width = painter.fontMetrics().horizontalAdvance(self._pointer_label)
            left = x + 4 if x + width + 4 < area.right() else x - width - 4
            painter.drawText(QPointF(left, area.top() + 18), self._pointer_label)
