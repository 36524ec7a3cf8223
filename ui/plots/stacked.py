"""A stacked-area chart of named series that come and go."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QColor

from sandbox.analysis.charts.curves import Values
from sandbox.analysis.charts.stacking import stack

from ..common import theme
from .chart import Chart, Table
from .items import pen_of
from .legend import LegendEntry, format_number
from .plot_view import Area

MOST_PRESENT, MOST_PRESENT_IN_FILE = 20, 60  # that a legend names
USUAL_ENTRIES = 12  # series that are gone are named only to make up this many
MAX_OUTLINED = 60  # more series than this are too thin, and too slow, to outline


@dataclass(frozen=True)
class Series:
    key: Hashable
    name: str
    colour: QColor
    values: Values  # at each step; 0 or NaN where it is absent
    parent: Hashable | None = None  # the key of an earlier series that it is drawn inside


class StackedChart(Chart):
    """Stacks series with the first lowest. The legend names those present at the last step."""

    chosen = Signal(object)  # the key of the series that was clicked, in the plot or the legend
    legend_help = ""

    def __init__(self, y_title: str, top: float | None = None, for_file: bool = False) -> None:
        """`top` fixes the height of the y axis, as for percentages."""
        super().__init__(for_file)
        self.y_title, self._top = y_title, top
        self._selected: Hashable | None = None
        self.show_series([], [], "step")

    def show_series(self, steps: ArrayLike, series: Sequence[Series], step_name: str) -> None:
        self.steps, self.series, self.step_name = np.asarray(steps, float), series, step_name
        index: dict[Hashable, int] = {each.key: at for at, each in enumerate(series)}
        values = np.array([each.values for each in series], float)
        self._values = np.nan_to_num(values.reshape(len(series), len(self.steps)))
        self._low, self._high = stack(self._values, [index.get(each.parent) for each in series])
        present = _largest(self._values[:, -1:].sum(axis=1))
        named = present[: MOST_PRESENT_IN_FILE if self.for_file else MOST_PRESENT]
        gone = _largest(self._values.sum(axis=1) * ~self._values[:, -1:].any(axis=1))
        # In the order of the stack, so that entries hold still while their numbers change.
        listed = [*sorted(named), *sorted(gone[: max(0, USUAL_ENTRIES - len(named))])]
        self._listed, self._unnamed = [series[at] for at in listed], len(present) - len(named)
        self.draw()

    def select(self, key: Hashable | None) -> None:
        """Outline one series and dim the rest. None clears the selection."""
        if key != self._selected:
            self._selected = key
            self.draw()

    def draw(self) -> None:
        view, colours = self.view, self.view.colours
        view.begin(self.step_name.capitalize() * self.for_file, self.y_title, over_time=True)
        self.legend.show_entries(
            [
                LegendEntry(s.name, pen_of(s.colour, 10), self.latest(s), self.legend_help)
                for s in self._listed
            ],
            f"and {self._unnamed:,} more that are rarer now" if self._unnamed else "",
        )
        if not len(self.steps):
            return
        top = self._top or 1.05 * self._high.max(initial=0) or 1
        view.set_ranges((self.steps[0], max(self.steps[-1], self.steps[0] + 1)), (0, top))
        pointed = (each.key for each in self._listed if each.name == self.legend.pointed)
        lit = next(pointed, self._selected)
        areas = {s.key: area for at, s in enumerate(self.series) if (area := self._area(at))}
        gap = pen_of(theme.faded(colours.surface, 0.6), 0.5) if len(areas) <= MAX_OUTLINED else None
        if lit not in areas:
            view.add_areas(areas.values(), gap)
            return
        # The dimmed stay opaque, because a series is drawn over its parent.
        dimmed = [
            (*area[:3], area[3] if key == lit else theme.tinted(area[3], colours.surface, 0.4))
            for key, area in areas.items()
        ]
        view.add_areas(dimmed, gap)
        clear = QColor(Qt.GlobalColor.transparent)
        view.add_areas([(*areas[lit][:3], clear)], pen_of(colours.text, 1.5))

    def latest(self, series: Series) -> str:
        """What the legend says of a series at the last step."""
        return format_number(series.values[-1]) if series.values[-1] > 0 else "gone"

    def table(self) -> Table:
        """A row for each series at each step where it is present."""
        which, when = np.nonzero(self._values)
        names = np.array([each.name for each in self.series], object)
        steps = self.steps[when].astype(np.int64)
        return {"step": steps, "name": names[which], "value": self._values[which, when]}

    def series_at(self, at: QPointF) -> tuple[Series, int] | None:
        """The innermost series at a place, and the index of the nearest step."""
        if not len(self.steps) or not self.steps[0] <= at.x() <= self.steps[-1]:
            return None
        place = float(np.interp(at.x(), self.steps, np.arange(len(self.steps))))
        around, weights = [int(place), int(np.ceil(place))], [1 - place % 1, place % 1]
        low, high = self._low[:, around] @ weights, self._high[:, around] @ weights
        inside = np.flatnonzero((low <= at.y()) & (at.y() < high))
        return (self.series[inside[-1]], round(place)) if len(inside) else None

    def describe(self, at: QPointF) -> str:
        return self.describe_series(*found) if (found := self.series_at(at)) else ""

    def describe_series(self, series: Series, index: int) -> str:
        value = format_number(series.values[index])
        return f"{series.name}: {value} at {self.view.when(self.step_name, self.steps[index])}"

    def choose(self, at: QPointF) -> None:
        if found := self.series_at(at):
            self.chosen.emit(found[0].key)

    def legend_clicked(self, title: str) -> None:
        if found := [each for each in self._listed if each.name == title]:
            self.chosen.emit(found[0].key)

    def _area(self, index: int) -> Area | None:
        """A series' area, from the step before it appears to the step after it is gone."""
        low, high = self._low[index], self._high[index]
        if not len(present := np.flatnonzero(high > low)):
            return None
        span = slice(max(present[0] - 1, 0), present[-1] + 2)
        return self.steps[span], low[span], high[span], self.series[index].colour


def _largest(sizes: Values) -> list[int]:
    """The indices of the sizes that are above zero, largest first."""
    return [at for at in np.argsort(-sizes, kind="stable").tolist() if sizes[at] > 0]
