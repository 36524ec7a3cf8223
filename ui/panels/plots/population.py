"""The Population page of a world that has species: their numbers, as stacked areas."""

import math
from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np
from PySide6.QtGui import QColor, QResizeEvent

from sandbox.analysis.descent.tree_layout import last_daughters
from sandbox.engine.timeline import Timeline
from sandbox.kit.capabilities import HasSpecies, SpeciesHistory
from sandbox.kit.ecosystem.field_guide import HasFieldGuide
from sandbox.kit.world import AnyWorld
from sandbox.records.groups import Species
from sandbox.util.text import counted

from ...common import theme
from ...plots.chart import Table
from ...plots.figure import Figure, figure_of, run_title
from ...plots.legend import format_number
from ...plots.stacked import Series, StackedChart
from ...session.live_query import LiveQuery
from ...session.session import Session

PAGE = "Population"
MINOR, MINOR_COLOUR = -1, "#A9AFB8"  # the key of the series that adds up the minor species
# It is pale, because with red-green blindness a pink species looks middle grey.
ANCESTOR, GREY = "Common ancestor", "#cfd0cc"
ANCESTORS = -2  # the key of the series that adds them up
LOW = 120  # px: the height of a low chart
ROOM_PER_NAME = 7  # px: what each name in a legend adds to that
NO_HISTORY = SpeciesHistory([], [], np.zeros(0, np.int64), np.zeros((0, 0)))


def species_history(timeline: Timeline) -> SpeciesHistory | None:
    world, simulation = timeline.world, timeline.simulation
    if not isinstance(world, HasSpecies):
        return None
    return world.species_history(simulation.state, simulation.params)


class PopulationData(NamedTuple):
    history: SpeciesHistory
    splits: Mapping[int, int]  # by species: the step before which it counts as a common ancestor


def population_data(timeline: Timeline) -> PopulationData | None:
    """In a lesson, no ancestor may look like one of its living descendants."""
    if not (history := species_history(timeline)):
        return None
    world, simulation = timeline.world, timeline.simulation
    if not (timeline.origin.briefing.handout and isinstance(world, HasFieldGuide)):
        return PopulationData(history, {})
    species = world.species_summaries(simulation.state, simulation.params)
    splits = {at: species[daughter].born for at, daughter in last_daughters(species).items()}
    return PopulationData(history, splits)


def population_figure(world: AnyWorld, seed: int, data: PopulationData) -> Figure:
    chart = SpeciesChart(for_file=True)
    chart.show_history(data.history, world.step_name, data.splits)
    return figure_of(run_title(world, seed, PAGE), [chart])


class SpeciesChart(StackedChart):
    """Stacked counts of species, keyed by number. Each point but the last is a mean over steps."""

    legend_help = "The number alive now. Click to highlight the species"
    _mean_over = ""  # how many steps a point stands for, in words, if it is more than one

    def __init__(self, for_file: bool = False) -> None:
        super().__init__("", for_file=for_file)
        self.show_history(NO_HISTORY, "step")

    def show_history(
        self, history: SpeciesHistory, step_name: str, splits: Mapping[int, int] | None = None
    ) -> None:
        self._history = history
        # The first and the last step that each point stands for.
        self._firsts = self._lasts = history.steps
        if history.bounds is not None:
            self._firsts = history.bounds
            self._lasts = np.append(history.bounds[1:] - 1, history.bounds[-1])
        span = int((self._lasts - self._firsts).max(initial=0)) + 1
        self._mean_over = counted(span, step_name) if span > 1 else ""
        series, ancestors = [], np.zeros(len(history.steps))
        for at, row in zip(history.numbers, history.counts, strict=False):
            if splits and at in splits:
                before = row * (history.steps < splits[at])
                ancestors, row = ancestors + before, row - before
            series.append(Series(at, history.names[at], QColor(history.colours[at]), row))
        if minor := len(history.names) - len(series):
            name = f"{minor:,} minor species"
            series.append(Series(MINOR, name, QColor(MINOR_COLOUR), history.counts[-1]))
        if ancestors.any():
            series.insert(0, Series(ANCESTORS, ANCESTOR, QColor(GREY), ancestors))
        self.show_series(history.steps, series, step_name)
        if self.for_file and len(history.steps):
            now = f"{step_name} {history.steps[-1]:,}"
            self.set_caption(f"The right edge and the legend give the number alive at {now}.")

    def draw(self) -> None:
        """Leave the legend out of a low chart. The Species dock and the tooltips name its bands."""
        spare = math.inf if self.for_file else self.height() - theme.scaled(LOW)
        over = f" over {self._mean_over}" * (spare > 0)
        self.y_title = f"Mean count{over}" if self._mean_over else "Count"
        super().draw()
        names = max(len(each.legend.entries) for each in (self, self.partner or self))
        self.legend.setVisible(spare >= theme.scaled(ROOM_PER_NAME) * names)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().height() != event.oldSize().height() and not self.for_file:
            self.draw()

    def latest(self, series: Series) -> str:
        if series.key == ANCESTORS:
            return ""
        if count := series.values[-1]:
            return f"{count:,.0f}"
        if series.key == MINOR:
            return "gone"
        return "merged" if series.key in self._history.merged_into else "extinct"

    def table(self) -> Table:
        drawn = super().table()
        when = self.steps.searchsorted(drawn["step"])
        return {
            "step": self._lasts[when],
            "species": drawn["name"],
            "mean_count": drawn["value"],
            "mean_from": self._firsts[when],
        }

    def describe_series(self, series: Series, index: int) -> str:
        history, value = self._history, series.values[index]
        first, last = self._firsts[index], self._lasts[index]
        if first == last:
            lines = [f"{series.name}: {value:,.0f} at {self.step_name} {first:,}"]
        else:
            steps = f"{self.step_name}s {first:,} to {last:,}"
            lines = [f"{series.name}: a mean of {format_number(value)} over {steps}"]
        if series.key in (MINOR, ANCESTORS):
            return lines[0]
        assert isinstance(series.key, int)
        if series.key in history.merged_into:
            lines.append(f"It has merged into {history.names[history.merged_into[series.key]]}")
        elif not series.values[-1]:
            lines.append("It has died out")
        return "\n".join([*lines, "Click to highlight it"])


class PopulationPage(SpeciesChart):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._live_query = LiveQuery(session, self, population_data, self._show, every=0.3)
        self.chosen.connect(self._choose)
        session.selection.group_changed.connect(self._show_group)
        session.opened.connect(self._clear)

    def ask_figure(self, then: Callable[[Figure], object]) -> None:
        session = self._session

        def draw(data: PopulationData | None) -> None:
            if data:
                then(population_figure(session.world, session.frame.seed, data))

        session.ask(population_data, draw)

    def _show(self, data: PopulationData | None) -> None:
        if data:
            self.show_history(data.history, self._session.world.step_name, data.splits)
            self._show_group()

    def _clear(self) -> None:
        self.show_history(NO_HISTORY, "step")
        self.select(None)

    def _choose(self, species: int) -> None:
        if species not in (MINOR, ANCESTORS):
            name = next(each.name for each in self.series if each.key == species)
            self._session.selection.toggle_group(Species(name))

    def _show_group(self) -> None:
        group = self._session.selection.group
        self.select(next((each.key for each in self.series if Species(each.name) == group), None))
