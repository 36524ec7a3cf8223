"""The charts of a pupil's report: a row for each plot, with that pupil's runs side by side."""

from collections.abc import Sequence

import numpy as np
from shiboken6 import delete

from sandbox.analysis.charts.changes import Change, timed_changes
from sandbox.analysis.charts.clock import Clock, counts_generations
from sandbox.analysis.charts.curves import values_of
from sandbox.catalog import load_world
from sandbox.kit.metrics import Curve, Plot
from sandbox.lessons.hand_ins import HandIn
from sandbox.lessons.variants import variant_origin
from sandbox.records.columns import rows_of
from sandbox.records.history import MetricRows

from ...common import theme
from ...plots.figure import Figure, figure_svg, on_white
from ...plots.history import ChartData, HistoryChart, plots_of
from .pages import HEADING, WIDTH, Booklet, Drawing

MOST_PLOTS = 4
PLOT_HEIGHT = 210
SHRUNK = 0.85  # charts are drawn larger than they are printed, to make room for their legends


def add_charts(booklet: Booklet, hand_in: HandIn) -> None:
    runs = {name: rows_of(columns) for name, columns in hand_in.curves.items()}
    plots = [plot for plot in _lessons_plots(hand_in) if _has_values(plot, [*runs.values()])]
    if not plots or not any(rows.steps[-1] for rows in runs.values()):
        return
    booklet.gap(18)
    first = len(booklet.strips)
    booklet.text("My runs" if len(runs) > 1 else "My run", HEADING, bold=True)
    booklet.keep_together(first, with_next=True)
    across = min(2, len(runs))
    for plot in plots[:MOST_PLOTS]:
        drawn = _drawings(hand_in, plot, runs, WIDTH / across)
        for at in range(0, len(drawn), across):
            booklet.drawings(drawn[at : at + across])
            booklet.gap(4)


def _lessons_plots(hand_in: HandIn) -> list[Plot]:
    """The plots that the lesson shows, or else one of what it repeats, or the world's first."""
    world, steps = load_world(hand_in.world), hand_in.lesson.steps
    plots = plots_of(world, hand_in.origin, (), {})
    pages = {step.view.plot for step in steps if step.view}
    shown = [plot for plot in plots if plot.page in pages or plot in hand_in.origin.briefing.plots]
    titles = {metric.name: metric.title for metric in world.metrics}
    repeated = (metric for step in steps if step.repeat for metric, _ in step.repeat.measures)
    own = [Plot("", titles.get(name, name), (Curve(name, theme.SERIES[0]),)) for name in repeated]
    return shown or [*dict.fromkeys(own)] or [plot for plot in plots if plot.page == plots[0].page]


def _has_values(plot: Plot, runs: Sequence[MetricRows]) -> bool:
    columns = (values_of(curve, rows) for rows in runs for curve in plot.curves)
    return any(np.isfinite(column).any() for column in columns)


def _drawings(
    hand_in: HandIn, plot: Plot, runs: dict[str, MetricRows], width: float
) -> list[Drawing]:
    """Draw one plot of each run, all to one scale."""
    world, charts = load_world(hand_in.world), []
    for name, rows in runs.items():
        clock = Clock.of_rows(rows) if counts_generations(hand_in.origin) else None
        chart = HistoryChart(plot, world.metrics, world.step_name, for_file=True)
        last, changes = int(rows.steps[-1]), tuple[Change, ...]()
        if name in hand_in.lesson.variant_names:
            changes = timed_changes(variant_origin(hand_in.origin, name), last)
        chart.show_data(ChartData(rows, last, clock=clock, changes=changes))
        if hand_in.lesson.variants:
            chart.set_title(name)
        chart.view.setFixedHeight(PLOT_HEIGHT)
        charts.append(chart)
    ranges = np.array([chart.view.viewRange() for chart in charts if not chart.is_empty])
    x, y = zip(ranges[:, :, 0].min(axis=0), ranges[:, :, 1].max(axis=0), strict=True)
    drawn = []
    for chart in charts:
        chart.view.set_ranges(x, y)
        page = on_white([chart], round(width / SHRUNK))
        svg = figure_svg(Figure(plot.axis, page, chart.table))
        drawn.append((svg, width, page.height() * width / page.width()))
        delete(page)  # a class has hundreds, and they are large
    return drawn
