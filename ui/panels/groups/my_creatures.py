"""The My creatures page: how each released or tracked group is doing, and what it dies of."""

from collections.abc import Callable
from dataclasses import replace
from itertools import cycle

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from sandbox.analysis.groups.summary import GroupSummary, shares, summaries
from sandbox.engine.timeline import Timeline
from sandbox.engine.tracks import design_colours
from sandbox.kit.ecosystem.capability import Ecosystem
from sandbox.kit.metrics import Curve, Plot
from sandbox.util.text import percent

from ...common import theme
from ...common.widgets import button, clear, column, label, row, tip
from ...plots.figure import WIDTH, Figure, on_white
from ...plots.history import ChartData, HistoryChart, history_figure
from ...session.live_query import LiveQuery
from ...session.window_state import Saved
from ..context import PanelContext
from ..plots.group_chooser import NARROW
from ..widgets import line, on_return, table

PAGE = "My creatures"
NAME, ALIVE, SHARE, FATE = range(4)
MAX_CHANGES = 3
NO_GROUPS = "No group is tracked in this future."
ABOUT = """Click a group to highlight it.
A family's members are its founders and their descendants, through either parent. Its share is \
that of the ancestry of the living: a child of one member and one outsider counts half as much as \
that member. Any other group's share is that of the living."""

Charts = list[tuple[Plot, ChartData]]


class MyCreatures(QWidget):
    def __init__(self, context: PanelContext) -> None:
        super().__init__()
        self._context, self._session = context, context.session
        self.groups: list[GroupSummary] = []
        self.charts: list[HistoryChart] = []
        self._all_charts: Charts = []
        self.rows = table(PAGE, "Group", "Alive", "Share", "How they are doing", stretch=FATE)
        self.rows.setToolTip(tip(ABOUT))
        self.drift = label(role="muted", wrap=True)
        self.follow = button("Follow", self._follow, help="Keep one of its members in view")
        self.compare = button(
            "Compare with the Design…",
            self._compare,
            help="See the genome that you released beside that of a typical descendant",
        )
        under = row(self.drift, self.follow, self.compare, stretch=0)
        self._chart_place = row()
        parts = row(column(self.rows, under, spacing=3), self._chart_place, margin=2)
        parts.setStretch(0, 3)
        parts.setStretch(1, 2)
        self.setLayout(parts)

        self._live_query = LiveQuery(self._session, self, _look_up, self._show, every=0.5)
        self.rows.itemClicked.connect(self._light)
        on_return(self.rows, self._light)
        self.rows.currentItemChanged.connect(self._describe)

    @property
    def group(self) -> GroupSummary | None:
        item = self.rows.currentItem()
        return self.groups[self.rows.indexOfTopLevelItem(item)] if item else None

    def saved(self) -> list[Saved]:
        """What the page of a compared future copies from this one."""
        return [Saved("my_creatures", str, self._chosen, self._choose)]

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._describe()

    def ask_figure(self, then: Callable[[Figure], object]) -> None:
        session = self._session

        def draw(answer: tuple[list[GroupSummary], Charts]) -> None:
            if charts := answer[1]:
                then(history_figure(session.world, session.frame.seed, charts))
            else:
                then(Figure(PAGE, on_white([label(NO_GROUPS)], WIDTH), dict))

        session.ask(_look_up, draw)

    def _show(self, answer: tuple[list[GroupSummary], Charts]) -> None:
        groups, charts = answer
        is_new = [plot for plot, _ in self._all_charts] != [plot for plot, _ in charts]
        self._all_charts = charts
        if is_new:
            self.rows.clear()
            self.groups = groups
            self.rows.addTopLevelItems(
                [line(each.group.title, right=(ALIVE, SHARE)) for each in groups]
            )
            if latest := self.rows.topLevelItem(len(groups) - 1):
                self.rows.setCurrentItem(latest)
        self.groups = groups
        for at, group in enumerate(groups):
            if item := self.rows.topLevelItem(at):
                item.setText(ALIVE, f"{group.count:,}")
                item.setText(SHARE, percent(group.share))
                item.setText(FATE, group.fate)
                item.setToolTip(FATE, tip(f"{group.fate}\n{group.reason}".strip()))
        self._describe()

    def _draw_charts(self) -> None:
        """Draw every group, or on a narrow page only the chosen one."""
        charts = self._all_charts
        if self.width() < NARROW:
            charts = [
                (replace(plot, curves=(curve,)), data)
                for plot, data in charts
                for curve in plot.curves
                if curve.metric == self._chosen()
            ]
        if [chart.plot for chart in self.charts] != [plot for plot, _ in charts]:
            clear(self._chart_place)
            step_name = self._session.world.step_name
            self.charts = [HistoryChart(plot, (), step_name) for plot, _ in charts]
            for chart in self.charts:
                self._chart_place.addWidget(chart)
        for chart, (_, data) in zip(self.charts, charts, strict=True):
            chart.show_data(data)

    def _chosen(self) -> str | None:
        return self.group.group.title if self.group else None

    def _choose(self, title: str) -> None:
        for at, each in enumerate(self.groups):
            if each.group.title == title and (item := self.rows.topLevelItem(at)):
                self.rows.setCurrentItem(item)

    def _describe(self) -> None:
        group, text = self.group, "" if self.groups else NO_GROUPS
        self.follow.setEnabled(bool(group and group.typical))
        self.compare.setEnabled(bool(group and group.typical and group.design))
        if group and group.typical and group.design:
            changes = group.changes[:MAX_CHANGES] + ("…",) * (len(group.changes) > MAX_CHANGES)
            text = f"A typical one, against your design: {', '.join(changes) or 'no change'}"
        self.compare.setVisible(self.width() >= NARROW)
        self.drift.setText((group and group.reason) or text)
        self._draw_charts()

    def _light(self) -> None:
        if group := self.group:
            self._session.selection.toggle_group(group.group)

    def _follow(self) -> None:
        if (group := self.group) and group.typical and group.typical.id:
            self._session.selection.select_group(group.group)
            self._context.show_individual(group.typical.id)
            self._session.selection.following = True

    def _compare(self) -> None:
        if (group := self.group) and group.design and group.typical:
            self._context.comparing.emit(group.design, group.typical)


def _look_up(timeline: Timeline) -> tuple[list[GroupSummary], Charts]:
    """Return the summaries, with one chart for the families and one for the other groups."""
    colours = dict(zip(timeline.simulation.tracks, cycle(theme.SERIES)))
    colours |= design_colours(timeline.simulation)
    titles = {metric.name: metric.title for metric in timeline.simulation.metrics}
    axes = (
        "Share of ancestry, %",
        "Share of the living, %" if isinstance(timeline.world, Ecosystem) else "Individuals",
    )
    charts = []
    for axis, rows in zip(axes, shares(timeline), strict=True):
        if curves := tuple(Curve(name, colours[name], titles[name]) for name in rows.names):
            charts.append((Plot(PAGE, axis, curves), ChartData(rows, timeline.end.step)))
    return summaries(timeline), charts
