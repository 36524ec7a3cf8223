"""The bottom dock: a page of charts for each of the world's, other pages, and the timeline."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, partial

import numpy as np
from PySide6.QtCore import QPoint, Qt, QTimer, Signal
from PySide6.QtWidgets import QMenu, QWidget

from sandbox import SandboxError
from sandbox.analysis.charts.changes import changes_of
from sandbox.analysis.charts.clock import clock_of
from sandbox.engine.origin import Briefing
from sandbox.engine.timeline import Timeline
from sandbox.kit.capabilities import HasSpecies
from sandbox.kit.ecosystem.genetics import HasGenetics
from sandbox.kit.metrics import Plot
from sandbox.kit.traits import HasTraits
from sandbox.lessons.runs import control_curves
from sandbox.records.columns import Columns, formula_values, rows_of
from sandbox.records.history import MetricRows

from ...common.widgets import column, holding, literal, row, tool_button
from ...plots.chart import Chart, Table
from ...plots.figure import Exportable, Figure, with_times
from ...plots.history import (
    KEPT_KEY,
    KEPT_NAME,
    KEPT_NAME_KEY,
    ChartData,
    HistoryChart,
    OtherRun,
    history_figure,
    plots_of,
)
from ...plots.plot_view import AXIS_WIDTH
from ...plots.sides import both_figures
from ...session.live_query import LiveQuery
from ...session.session import Session
from ...session.window_state import Saved
from ...view.scene import WorldScene
from ..events.timeline import TimelineSlider
from ..futures.lanes import HANDLE
from ..futures.menu import FuturesMenu
from .enlarger import Enlarger
from .genetics import PAGE as GENETICS_PAGE
from .genetics import GeneticsPage
from .other_page import PagePair
from .page_tabs import PageTabs
from .population import PAGE as POPULATION_PAGE
from .population import PopulationPage
from .traits import PAGE as TRAITS_PAGE
from .traits import TraitsPage

Hidden = dict[str, set[str]]  # the titles of hidden curves, by "page/axis"


class _Page(QWidget):
    """A page of line charts. They are made when first needed, so that a world opens sooner."""

    def __init__(self, session: Session, plots: list[Plot], hidden: Hidden) -> None:
        super().__init__()
        self._hidden = hidden
        self._plots, self._described = plots, session.frame.described
        self._step_name = session.world.step_name

    @cached_property
    def charts(self) -> list[HistoryChart]:
        charts = [HistoryChart(plot, self._described, self._step_name) for plot in self._plots]
        for chart in charts:
            chart.legend.hidden = self._hidden[f"{chart.plot.page}/{chart.plot.axis}"]
        self.setLayout(row(*charts, spacing=2))
        return charts

    def has_values(self, rows: MetricRows) -> bool:
        metrics = (curve.metric for plot in self._plots for curve in plot.curves)
        return any(np.isfinite(formula_values(rows, metric)).any() for metric in metrics)


class Plots(QWidget):
    came_forward = Signal()  # it has turned to a page that the user asked for elsewhere

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._scene: WorldScene | None = None
        self._plots: list[Plot] = []
        self._pages: list[_Page] = []
        self._kept: tuple[Columns, MetricRows] | None = None  # an earlier run, from a save
        self._kept_name: str | None = None
        self._hidden: Hidden = defaultdict(set)
        self._guides: dict[str, float] = {}
        self.tabs = PageTabs()
        self.traits = TraitsPage(session)
        self.tabs.addTab(self.traits, TRAITS_PAGE)
        self.genetics = GeneticsPage(session)
        self.tabs.addTab(self.genetics, GENETICS_PAGE)
        session.selection.locus_chosen.connect(self._show_locus)
        self.population = PopulationPage(session)
        self.population.setParent(self)
        self.population.hide()
        self.futures = FuturesMenu(session, self)
        self.tabs.add_button(self.futures.button)
        self.pages = PagePair(self.tabs)
        self.timeline = TimelineSlider(session, self.futures)
        under = row(self.timeline, self.timeline.scroll_bar, spacing=0)
        under.setContentsMargins(AXIS_WIDTH - HANDLE // 2, 0, 2, 0)
        content = holding(column(self.tabs.header, self.pages, under, spacing=1))
        self.enlarger = Enlarger(self, content)
        # Empty charts mean nothing, so they wait for the first world. The dock keeps its size.
        self._content, policy = content, content.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        content.setSizePolicy(policy)
        content.hide()
        self.enlarge_button = tool_button(self.enlarger.action)
        self.tabs.add_button(self.enlarge_button)
        self.tabs.currentChanged.connect(self.enlarger.show_all)
        self.tabs.currentChanged.connect(self._drop_half)
        self.tabs.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.tabs.customContextMenuRequested.connect(self._offer_to_enlarge)

        self._live_query = LiveQuery(session, content, self._chart_data, self._show, every=0.3)
        self.tabs.currentChanged.connect(self._live_query.again)
        timer = QTimer(self, interval=300)  # a scene may find its guides at any time
        timer.timeout.connect(self._check_guides)
        timer.start()

    @property
    def charts(self) -> list[HistoryChart]:
        """The line charts on the page that is showing."""
        page = self.tabs.currentWidget()
        return page.charts if isinstance(page, _Page) else []

    def show_scene(self, scene: WorldScene) -> None:
        self._scene, self._plots = scene, []
        self.traits.follow(scene)
        self._content.show()
        self._kept = self._kept_name = None
        self._hidden.clear()
        self.enlarger.action.setChecked(False)
        world = self._session.world
        self.tabs.setTabVisible(self.tabs.indexOf(self.traits), isinstance(world, HasTraits))
        is_diploid = isinstance(world, HasGenetics) and world.is_diploid(self._session.frame.params)
        self.tabs.setTabVisible(self.tabs.indexOf(self.genetics), is_diploid)
        self.tabs.removeTab(self.tabs.indexOf(self.population))
        self.population.hide()
        if isinstance(world, HasSpecies):
            self.tabs.insertTab(0, self.population, POPULATION_PAGE)
        self._build()
        self.tabs.setCurrentIndex(0)
        self._live_query.again()  # a change of theme makes new charts of an unchanged run

    def ask_figure(self, then: Callable[[Figure], object]) -> None:
        """Make a figure of the page that is showing."""
        session, page = self._session, self.tabs.currentWidget()
        copy, pair = self.pages.copy, session.frame.pair
        charts = [chart for chart in self.charts if chart not in self.enlarger.left_out]
        title = self.tabs.tabText(self.tabs.currentIndex())

        def draw(data: ChartData) -> None:
            data = replace(data, last=int(data.rows.steps[-1]))
            page = [(chart.plot, self._complete(chart.plot, data)) for chart in charts]
            handout = session.origin.briefing.handout
            variant = handout.variant if handout else None
            then(history_figure(session.world, session.frame.seed, page, variant))

        def no_table() -> Table:
            raise SandboxError(f"{title} exports as PNG or SVG")

        if charts:
            session.ask(self._chart_data, draw)  # a hidden dock's charts are out of date
        elif isinstance(page, Exportable) and isinstance(copy, Exportable) and pair:
            page.ask_figure(
                lambda one: copy.ask_figure(lambda two: then(both_figures(pair.names, (one, two))))
            )
        elif isinstance(page, Exportable):
            session.ask(
                lambda timeline: (clock_of(timeline), changes_of(timeline)),
                lambda times: page.ask_figure(lambda it: then(with_times(it, *times))),
            )
        else:
            then(Figure(title, page, no_table))

    def saved(self) -> list[Saved]:
        return [
            Saved(KEPT_KEY, Columns, lambda: self._kept and self._kept[0], self._keep_curves),
            Saved(KEPT_NAME_KEY, str, lambda: self._kept_name, self._name_kept_curves),
            Saved("plot", str, lambda: self.tabs.tabText(self.tabs.currentIndex()), self.show_page),
            Saved("hidden_curves", dict[str, list[str]], self._hidden_curves, self._hide_curves),
            *self.traits.saved(),
            *self.genetics.saved(),
        ]

    def _drop_half(self) -> None:
        if self.tabs.currentWidget() not in (pages := (self.traits, self.genetics)):
            for page in pages:
                page.chooser.drop_half()

    def _show_locus(self) -> None:
        """Plot the chosen locus. One whose alleles are numbers is shown as its gene, on Traits."""
        session, world = self._session, self._session.world
        loci = world.loci if isinstance(world, HasGenetics) else ()
        locus = next((each for each in loci if each.name == session.selection.locus), None)
        if locus and locus.gene:
            session.ask(
                lambda timeline: locus.gene in timeline.simulation.population().columns,
                partial(self._show_gene, locus.gene),
            )
        elif locus and self.tabs.isTabVisible(self.tabs.indexOf(self.genetics)):
            self.genetics.show_locus(locus.name)
            self.tabs.setCurrentWidget(self.genetics)
            self.came_forward.emit()

    def _show_gene(self, gene: str, is_in_use: bool) -> None:
        if not is_in_use:
            self._session.show_status(f"The gene {gene} is switched off, so it has no plot.")
            return
        self.traits.show_gene(gene)
        self.tabs.setCurrentWidget(self.traits)
        self.came_forward.emit()

    def _offer_to_enlarge(self, at: QPoint) -> None:
        page, enlarger = self.tabs.currentWidget(), self.enlarger
        under = self.tabs.childAt(at)
        menu = QMenu(self.tabs)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for chart in page.findChildren(Chart):
            if under and chart.isAncestorOf(under) and not enlarger.left_out:
                alone = partial(enlarger.show_alone, chart, page)
                menu.addAction("Fill the Window with This Chart", alone)
        if menu.isEmpty():
            menu.addAction(enlarger.action)
        menu.popup(self.tabs.mapToGlobal(at))

    def _hidden_curves(self) -> dict[str, list[str]] | None:
        return {chart: sorted(titles) for chart, titles in self._hidden.items() if titles} or None

    def _hide_curves(self, hidden: dict[str, list[str]]) -> None:
        for chart, titles in hidden.items():
            self._hidden[chart].update(titles)
        self._live_query.again()

    def page_titles(self) -> list[str]:
        return [self.tabs.tabText(at).replace("&&", "&") for at in range(self.tabs.count())]

    def show_page(self, title: str) -> None:
        """Turn to the page with this title, if the open world has one."""
        tabs = self.tabs
        for index in range(tabs.count()):
            if tabs.tabText(index) in (title, literal(title)) and (
                tabs.widget(index) in self._pages or tabs.isTabVisible(index)
            ):
                tabs.setCurrentIndex(index)
                return

    def _build(self) -> None:
        session = self._session
        plots = plots_of(
            session.world, session.origin, session.frame.tracked, session.frame.colours
        )
        self.tabs.keep_to(_pages_of_lesson(session.origin.briefing))
        if plots == self._plots:
            return
        showing, self._plots = self.tabs.tabText(self.tabs.currentIndex()), plots
        self.enlarger.show_all()
        self.tabs.blockSignals(True)
        for page in self._pages:
            self.tabs.removeTab(self.tabs.indexOf(page))
            page.deleteLater()
        self._pages = []
        first, briefing = self.tabs.indexOf(self.population) + 1, session.origin.briefing
        # A lesson opens on its own charts, and they keep their tab.
        leading = briefing.plots[0].page if briefing.handout and briefing.plots else None
        for index, title in enumerate(dict.fromkeys(plot.page for plot in plots), first):
            page = _Page(session, [plot for plot in plots if plot.page == title], self._hidden)
            self._pages.append(page)
            self.tabs.insertTab(0 if title == leading else index, page, literal(title))
        titles = [self.tabs.tabText(index) for index in range(self.tabs.count())]
        self.tabs.setCurrentIndex(titles.index(showing) if showing in titles else 0)
        self.tabs.blockSignals(False)

    def _show(self, chart_data: ChartData) -> None:
        if self._scene is None:
            return
        self._build()
        other = chart_data.other if chart_data.is_compared else None
        runs = [chart_data.rows, other.rows] if other else [chart_data.rows]
        for page in self._pages:
            wanted = page is self.tabs.currentWidget() or any(map(page.has_values, runs))
            if wanted != self.tabs.isTabVisible(index := self.tabs.indexOf(page)):
                self.tabs.setTabVisible(index, wanted)
        for other_chart in self.tabs.findChildren(Chart):
            if not isinstance(other_chart, HistoryChart):
                other_chart.set_clock(chart_data.clock)
                other_chart.set_changes(chart_data.changes)
        for chart in self.charts:
            chart.show_data(self._complete(chart.plot, chart_data))
            if not self.enlarger.left_out:
                chart.setVisible(not chart.is_empty or chart is self.charts[0])

    def _complete(self, plot: Plot, data: ChartData) -> ChartData:
        """Add the scene's shading and, for the world's first plot, its guides."""
        assert self._scene
        guides = dict(self._scene.guides) if plot is self._session.world.plots[0] else {}
        return replace(data, shades=self._scene.shades, guides=guides)

    def _check_guides(self) -> None:
        if self._scene and self._scene.guides != self._guides:
            self._guides = dict(self._scene.guides)
            self._live_query.again()

    def _chart_data(self, timeline: Timeline) -> ChartData:
        """Gather the run's curves, with those of the compared future or else of an earlier run."""
        data = ChartData(
            timeline.history,
            timeline.end.step,
            timeline.events,
            clock=clock_of(timeline),
            changes=changes_of(timeline),
            in_lesson=timeline.origin.briefing.is_lesson,
        )
        if other := self._session.beside.cursor(timeline):
            compared = OtherRun(other.future.name, other.history)
            return data.compared_with(compared, timeline.future.name)
        if control := control_curves(timeline):
            return replace(data, other=OtherRun(*control), name=timeline.future.name)
        if kept := self._kept:
            return replace(data, other=OtherRun(self._kept_name or KEPT_NAME, kept[1]))
        return data

    def _keep_curves(self, columns: Columns) -> None:
        self._kept = columns, rows_of(columns)
        self._live_query.again()

    def _name_kept_curves(self, name: str) -> None:
        self._kept_name = name
        self._live_query.again()


def _pages_of_lesson(briefing: Briefing) -> list[str]:
    """List the pages that a lesson uses. The others were not made for it, and may mislead."""
    if briefing.handout is None:
        return []
    viewed = (step.view.plot for step in briefing.handout.lesson.steps if step.view)
    return [*map(literal, [*(plot.page for plot in briefing.plots), *viewed])]
