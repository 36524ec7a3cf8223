"""Charts of one value for each run: against what was varied, or as the share that met `until`."""

import numpy as np
from PySide6.QtGui import QFontMetrics

from sandbox import SandboxError
from sandbox.analysis.charts.curves import Values, range_of
from sandbox.analysis.statistics import CONFIDENCE, mean_interval, share_interval
from sandbox.catalog import LISTINGS
from sandbox.lab.comparison import Comparison, SettingRuns
from sandbox.lab.response import Response, response
from sandbox.util.text import counted

from ..common import theme
from .chart import Table
from .figure import Figure, figure_of
from .items import pen_of
from .legend import LegendEntry
from .sweep import RING, RunDots, SweepChart, check_lines, series_pen, spread

SHARE_RANGE = (-0.04, 1.04)
LEVEL = f"{CONFIDENCE:.0%}"


def comparison_figure(shown: Comparison | Response, log: bool = False) -> Figure:
    chart: ResponseChart | WaitingChart | SweepChart
    comparison = shown.comparison if isinstance(shown, Response) else shown
    if log and (comparison.kind == "share" or (comparison.kind == "time" and shown is comparison)):
        raise SandboxError(
            f"{comparison.metric.name} is drawn as a share of the runs, which has no log scale"
        )
    if isinstance(shown, Response):
        (chart := ResponseChart(for_file=True)).show_response(shown, log)
    else:
        (chart := chart_for(shown)(for_file=True)).show_comparison(shown, log)
    return figure_of(chart.title.text(), [chart])


def chart_for(comparison: Comparison) -> "type[ResponseChart | WaitingChart | SweepChart]":
    """The kind of chart that suits what is compared."""
    if comparison.own is None:
        return SweepChart
    return WaitingChart if comparison.kind == "time" else ResponseChart


def _table(rows: list[dict[str, object]]) -> Table:
    return {name: np.array([row[name] for row in rows], object) for name in rows[0]}


def _failures(comparison: Comparison) -> str:
    failed = sum(group.failed for group in comparison.groups)
    return bool(failed) * f"This leaves out {counted(failed, 'run')} that failed."


class ResponseChart(RunDots):
    """Each setting's mean or share, with its interval, along the thing that was varied."""

    def __init__(self, for_file: bool = False) -> None:
        super().__init__(for_file, apart=False)
        self._response: Response | None = None
        self.view.box.sigResized.connect(self._label_axis)

    def show_comparison(self, comparison: Comparison, log: bool = False) -> None:
        self.show_response(response(comparison), log)

    def show_response(self, shown: Response, log: bool = False) -> None:
        check_lines(len(shown.lines), "lines")
        comparison = self._comparison = shown.comparison
        self._response, self._is_share = shown, comparison.kind == "share"
        self._log = log and not self._is_share
        self._estimates = {it.setting.number: self._estimate(it) for it in comparison.groups}
        world = LISTINGS[comparison.loaded_runs.world.name]
        subject = comparison.own.subject if comparison.own else comparison.metric.name
        self.set_title(f"{world.title}: {subject}{',' * (' ' in subject)} by {shown.axis}")
        self.set_caption(" ".join(filter(None, self._caption())))
        self.show_message("")
        self.draw()

    def table(self) -> Table:
        shown = self._response
        assert shown
        name, rows = "share" if self._is_share else "mean", []
        places = {it.setting.number: x for line in shown.lines.values() for x, it in line}
        for group in self._comparison.groups:
            number = group.setting.number
            middle, low, high = self._estimates[number]
            row = group.setting.cells | ({shown.axis: places[number]} if shown.measured else {})
            estimate = {name: middle, f"{name}_low": low, f"{name}_high": high}
            rows.append(row | {"runs": len(group.defined)} | estimate)
        return _table(rows)

    def draw(self) -> None:
        if not (shown := self._response):
            return
        view, measured = self.view, shown.measured
        places = np.array(
            range_of(measured.values(), pad=0) if measured else [*shown.ticks.values()]
        )
        entries = [LegendEntry(it, series_pen(at, view)) for at, it in enumerate(shown.lines)]
        self.legend.show_entries(entries if len(entries) > 1 else [])
        lines = {at: it for at, it in enumerate(shown.lines) if it not in self.legend.hidden}
        groups = [group for label in lines.values() for _, group in shown.lines[label]]
        values = [(*it.values, *self._estimates[it.setting.number]) for it in groups]
        y_range = SHARE_RANGE if self._is_share else range_of(values, self._log)
        span = float(np.ptp(places)) or 1.0
        gap = float(np.diff(places).min(initial=span))
        margin = 0.06 * span if shown.scale and len(places) > 1 else 0.5
        x_title = shown.axis + " (log scale)" * (shown.scale == "log")
        view.begin(x_title, self._comparison.metric.title + " (log scale)" * self._log, self._log)
        view.set_ranges((places[0] - margin, places[-1] + margin), y_range)
        self._label_axis()

        # Lines that share a place stand side by side, each in a lane of its own.
        lane = min(0.6 * gap, 1.6 * margin) / len(entries)
        lane = 0 if measured else min(lane, 0.03 * span) if shown.scale else lane
        foot = y_range[0] + 0.015 * (y_range[1] - y_range[0])
        self.dots = []
        for at, label in lines.items():
            xs = np.array([x for x, _ in shown.lines[label]]) + lane * (at - (len(entries) - 1) / 2)
            line = [group for _, group in shown.lines[label]]
            for x, group in zip(xs, line, strict=True) if not self._is_share else ():
                scattered = x + 0.4 * lane * spread(len(group.values))
                own = measured[group.setting.number] if measured else scattered
                self._draw_runs(at, group, own, 10**foot if self._log else foot)
            self._draw_estimates(at, xs, line, is_bold=label == self.legend.pointed)

    def _draw_runs(self, index: int, group: SettingRuns, x: Values, foot: float) -> None:
        colour = theme.faded(series_pen(index, self.view).color(), 0.4)
        missing, is_time = np.isnan(group.values), self._comparison.kind == "time"
        never = np.array([is_time and not each.has_reached for each in group.outcomes], bool)
        y = np.where(missing, foot, group.values)
        marks = (~missing & ~never, 5, "o"), (~missing & never, 8, "t1"), (missing, 8, RING)
        for which, size, symbol in marks:
            drawn = which & np.isfinite(x)
            self.view.add_dots(x[drawn], y[drawn], colour, size, symbol)
        self.dots += zip(x.tolist(), y.tolist(), group.outcomes, strict=True)

    def _draw_estimates(
        self, index: int, x: Values, line: list[SettingRuns], is_bold: bool
    ) -> None:
        assert self._response
        view, pen = self.view, series_pen(index, self.view)
        estimates = np.array([self._estimates[group.setting.number] for group in line])
        if self._response.scale:
            pen.setWidthF(3 if is_bold else 1.5)
            view.add_line(x, estimates[:, 0], pen)
        if (known := np.isfinite(x + estimates[:, 1])).any():
            ends = estimates[known, 1:].ravel()
            view.add_line(np.repeat(x[known], 2), ends, pen_of(pen.color(), 2), "pairs")
        known = np.isfinite(x + estimates[:, 0])
        view.add_dots(x[known], estimates[known, 0], pen.color(), 12 if is_bold else 10)

    def _estimate(self, group: SettingRuns) -> tuple[float, float, float]:
        interval = share_interval if self._is_share else mean_interval
        mean = float(group.defined.mean()) if len(group.defined) else np.nan
        low, high = interval(group.independent)
        if self._comparison.kind == "time":
            low, high = np.clip([low, high], 0, self._comparison.loaded_runs.steps).tolist()
        return mean, low, high

    def _label_axis(self) -> None:
        """Put a tick at each value, and leave out the labels that would overlap."""
        if not (shown := self._response):
            return
        width_of = QFontMetrics(theme.font(self.view.font_size)).horizontalAdvance
        (left, right), _ = self.view.box.viewRange()
        scale, ticks, edge = self.view.box.width() / (right - left), [], -np.inf
        for label, place in shown.ticks.items():
            half = width_of(label) / 2 + 4
            fits = place * scale - half >= edge
            ticks.append((place, label if fits else ""))
            edge = place * scale + half if fits else edge
        self.view.x_axis.setTicks(None if shown.measured else [ticks])

    def _caption(self) -> list[str]:
        comparison = self._comparison
        sizes = sorted({len(group.defined) for group in comparison.groups})
        runs = f"{sizes[0]:,} to " * (len(sizes) > 1) + counted(sizes[-1], "run")
        missing = sum(len(group.values) - len(group.defined) for group in comparison.groups)
        if self._is_share:
            sentences = [
                f"Dot: the share of {runs}. Bar: Wilson's {LEVEL} interval.",
                bool(missing) * f"This leaves out {counted(missing, 'run')} with no value.",
            ]
        else:
            has_never = any(np.isnan(group.times).any() for group in comparison.groups)
            sentences = [
                f"Small dot: one run's {comparison.measure}. Large dot: the mean of {runs}.",
                f"Bar: its {LEVEL} interval, where the runs can show one.",
                (comparison.kind == "time" and has_never) * "▲: a run that never got there.",
                bool(missing) * "○: a run with no value; means leave it out.",
                self._log * "Zero and below are drawn at the foot of the axis.",
            ]
        if self._response and self._response.measured:
            axis = self._response.axis
            sentences.append(f"A setting stands at the mean {axis} of its runs that have one.")
        return [*sentences, _failures(comparison), comparison.caveat]


class WaitingChart(RunDots):
    """For each setting, the share of its runs that have met `until` by each step."""

    def __init__(self, for_file: bool = False) -> None:
        super().__init__(for_file, apart=False)

    def show_comparison(self, comparison: Comparison, log: bool = False) -> None:
        """A share has no log scale, so `log` is not used."""
        check_lines(len(comparison.groups), "settings")
        self._comparison, loaded_runs = comparison, comparison.loaded_runs
        step_name = loaded_runs.world.step_name
        self.set_title(f"{LISTINGS[loaded_runs.world.name].title}: {comparison.measure}")
        left_out = sum(len(group.outcomes) - len(group.times) for group in comparison.groups)
        sentences = (
            f"Line: the share of the runs that had met it by that {step_name}. Dot: one run.",
            "Runs that never met it are counted, and keep their line below 1.",
            bool(left_out) * f"This leaves out {counted(left_out, 'run')} whose world filled up.",
            _failures(comparison),
            loaded_runs.missing_caveat,
            loaded_runs.seed_caveat,
        )
        self.set_caption(" ".join(filter(None, sentences)))
        self.show_message("")
        self.draw()

    def table(self) -> Table:
        return _table(
            [
                group.setting.cells | {"steps": step, "share": share, "runs": len(group.times)}
                for group in self._comparison.groups
                for step, share in zip(*(it.tolist() for it in self._curve(group)), strict=True)
            ]
        )

    def draw(self) -> None:
        view, loaded_runs = self.view, self._comparison.loaded_runs
        x_title = f"{loaded_runs.world.step_name.capitalize()}s since the start"
        view.begin(x_title, "Share of runs that have met it")
        view.set_ranges((0, loaded_runs.steps or 1), SHARE_RANGE)
        entries, self.dots = [], []
        for at, group in enumerate(self._comparison.groups):
            met = sorted((it for it in group.outcomes if it.has_reached), key=lambda it: it.until)
            title, pen = f"{group.setting.number}: {group.label}", series_pen(at, view)
            counts = f"{len(met):,} of {counted(len(group.times), 'run')} met it"
            entries.append(LegendEntry(title, series_pen(at, view), counts))
            if title in self.legend.hidden:
                continue
            steps, shares = self._curve(group)
            pen.setWidthF(3.5 if title == self.legend.pointed else 2)
            view.add_line(np.repeat(steps, 2)[1:], np.repeat(shares, 2)[:-1], pen)
            x, y = [it.until for it in met], (np.arange(len(met)) + 1) / max(len(group.times), 1)
            view.add_dots(x, y, pen.color(), 5)
            self.dots += zip(x, y.tolist(), met, strict=True)
        self.legend.show_entries(entries)

    def _curve(self, group: SettingRuns) -> tuple[Values, Values]:
        """The first step, the last, and each at which the share rises, with the share there."""
        times = np.sort(group.times[np.isfinite(group.times)])
        steps = np.union1d(times, [0, self._comparison.loaded_runs.steps or 0])
        return steps, times.searchsorted(steps, "right") / (len(group.times) or np.nan)
