"""Charts of one trait: how it is spread now, how it has changed, and how it goes with another."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QResizeEvent, QTransform

from sandbox.analysis.charts.curves import range_of
from sandbox.analysis.groups.traits import BAND, Course, TraitSurvey, bin_edges, course
from sandbox.kit.traits import Columns, Trait
from sandbox.records.groups import GeneRange, Mask, Species

from ..common import theme
from ..view.field.colour_scale import ColourScale
from ..view.polygons import polygon
from .chart import Chart, Table, has_crossed
from .items import PlotDrawing, pen_of
from .legend import LegendEntry, format_number

MAX_SPECIES = 20  # that get a colour of their own
MAX_LINES = 8
MAX_KEYED = 3  # species that a histogram's own legend has room to name
TALL = 220  # px
WIDE = 400  # px; a narrower histogram has no gaps between its bars, and one entry in its legend
MAX_DOTS = 1_200
FEW_SAMPLES = 12
FOOT = 0.1  # of a histogram's height, below its bars, for the marks of the founders
DASHED = Qt.PenStyle.DashLine
OTHERS = "Other species"
BAND_TITLE = f"Middle {BAND[1] - BAND[0]:.0%}"


class TraitChart(Chart):
    """A chart of one trait. The selected group has its species' colours; the rest are grey.

    While the map is coloured by this trait, a colour must mean the same here, so species have none.
    """

    chosen = Signal(object)  # a Group

    def __init__(self, for_file: bool = False) -> None:
        super().__init__(for_file)
        self.survey: TraitSurvey | None = None
        self.trait = Trait("", 0, 1, "")
        self.step_name = "step"
        self.in_lesson = False
        self.scale: ColourScale | None = None  # the map's, if it is coloured by this trait

    def show_survey(self, survey: TraitSurvey, trait: Trait, step_name: str) -> None:
        self.survey, self.trait, self.step_name = survey, trait, step_name
        self._prepare(survey)
        self.draw()

    def draw(self) -> None:
        if self.survey:
            self._draw(self.survey)

    def redraw_paired(self) -> None:
        if self.survey:
            self.show_survey(self.survey, self.trait, self.step_name)

    def legend_clicked(self, title: str) -> None:
        if self.survey and title in self.survey.colours:
            self.chosen.emit(Species(title))

    def _prepare(self, survey: TraitSurvey) -> None:
        """Work out the numbers, once for each survey."""

    def _draw(self, survey: TraitSurvey) -> None:
        raise NotImplementedError

    def resizeEvent(self, event: QResizeEvent) -> None:
        if has_crossed(event, TALL):
            self.draw()

    def _x_title(self, title: str) -> str:
        """The x axis's title, or "" if the chart is too short."""
        return title if self.for_file or self.height() >= TALL else ""

    def _colour(self, name: str) -> QColor:
        assert self.survey
        if self.scale:
            return QColor(self.view.colours.text)
        return QColor(self.survey.colours.get(name, self.view.colours.muted))

    @property
    def _dimmed(self) -> QColor:
        # A scale may have greys of its own, which must stand out from this one.
        return theme.faded(self.view.colours.line, 0.5 if self.scale else 1)

    def _unselected_entry(self, survey: TraitSurvey) -> list[LegendEntry]:
        entry = LegendEntry("Others", pen_of(self._dimmed, 10))
        return [] if survey.now["chosen"].all() else [entry]


def _by_species(table: Columns, most: int = MAX_SPECIES) -> Iterator[tuple[str, Mask]]:
    """The chosen rows of each of the commonest species, and then those of all the others."""
    names, which = np.unique(table["species"], return_inverse=True)
    totals = np.bincount(which, table["weight"] * table["chosen"], len(names))
    commonest = [at for at in np.argsort(-totals, kind="stable")[:most] if totals[at]]
    for at in commonest:
        yield str(names[at]), table["chosen"] & (which == at)
    if (others := table["chosen"] & ~np.isin(which, commonest)).any():
        yield OTHERS, others


def _is_estimated(survey: TraitSurvey) -> bool:
    """Whether only a sample of the founders was kept."""
    return bool((survey.founders["weight"] > 1).any())


def _per_cent(counts: NDArray[Any], whole: NDArray[Any]) -> NDArray[np.float64]:
    return np.asarray(100 * counts / (whole.sum() or 1))


class Histogram(TraitChart):
    """A histogram of a trait among the living. A drag selects a range, and a click one bar.

    The group, the others and the group's founders differ in number, so each is drawn as shares of
    its own total.
    """

    def __init__(self, for_file: bool = False) -> None:
        super().__init__(for_file)
        self.edges = np.array([0.0, 1.0])
        self.bars: dict[str, NDArray[Any]] = {}  # of the group, by species
        self.everyone = self.founders = np.zeros(1)
        self._values = np.zeros(0)  # that its bins must cover
        self._outlines_group = False  # and not all the founders
        self._dragged: GeneRange | None = None
        self.view.dragged.connect(self._drag)
        self.view.setCursor(Qt.CursorShape.CrossCursor)

    def table(self) -> Table:
        return {
            f"{self.trait.name}_from": np.ceil(self.edges[:-1]).astype(np.int64),
            f"{self.trait.name}_to": np.floor(self.edges[1:]).astype(np.int64),
            "all": self.everyone,
            self._outline_column(): self.founders,
            **self.bars,
        }

    def describe(self, at: QPointF) -> str:
        bar = self._bar_at(at.x())
        lines = [f"{name}: {counts[bar]:,.0f}" for name, counts in self.bars.items() if counts[bar]]
        if self.survey and self.survey.group:
            lines.append(f"All: {self.everyone[bar]:,}")
        if self.survey and self.founders.any():
            lines.append(f"{self._outline_title(self.survey)}: {self.founders[bar]:,.0f}")
        return "\n".join([self._range(bar, bar).title, *lines, "Click or drag to select"])

    def choose(self, at: QPointF) -> None:
        if self.edges[0] <= at.x() <= self.edges[-1]:
            self.chosen.emit(self._range(self._bar_at(at.x()), self._bar_at(at.x())))

    def _prepare(self, survey: TraitSurvey) -> None:
        name, first = self.trait.name, survey.founders
        values, founders = survey.now[name], first.get(name, np.full(len(first["id"]), np.nan))
        self._values = np.concatenate([values, founders])
        # Two futures' counts can be compared only in the same bins.
        partner = self.partner if isinstance(self.partner, Histogram) else None
        partner = partner if partner and partner.survey and partner.trait == self.trait else None
        self.edges = edges = bin_edges(self.trait, self._values, (partner or self)._values)
        if partner and not np.array_equal(partner.edges, edges):
            partner.redraw_paired()
        self.everyone = np.histogram(values, edges)[0]
        self._outlines_group = self._is_apart(survey) and bool(first["chosen"].any())
        weights = first["weight"] * first["chosen"] if self._outlines_group else first["weight"]
        self.founders = np.histogram(founders, edges, weights=weights)[0]
        self.bars = {
            species: np.histogram(values[rows], edges)[0]
            for species, rows in _by_species(survey.now)
        }

    def _draw(self, survey: TraitSurvey) -> None:
        view, x = self.view, np.repeat(self.edges, 2)[1:-1]
        is_apart = self._is_apart(survey)
        view.begin(self.trait.title, "% of each group" if is_apart else "% of all")
        counts = np.cumsum([0 * self.everyone, *self.bars.values()], axis=0)
        others = self.everyone - counts[-1]
        tops = _per_cent(counts, counts[-1] if is_apart else self.everyone)
        # Pupils read a group's bars, which one tall bar of the others would squash.
        shows_others = not (self.in_lesson and is_apart)
        rest = _per_cent(others * shows_others, others if is_apart else self.everyone)
        founders, highest = _per_cent(self.founders, self.founders), np.maximum(tops[-1], rest)
        top = max(highest.max(), founders.max(), 4)
        # A sample may miss a rare founder, and its bar would then seem to be new.
        marks_founders = self.in_lesson and self.founders.any() and not _is_estimated(survey)
        foot = -FOOT * top * marks_founders
        view.set_ranges((self.edges[0], self.edges[-1]), (foot, 1.08 * top))
        marked = self._dragged or survey.group
        if isinstance(marked, GeneRange) and marked.gene == self.trait.name:
            low, high = np.clip([marked.low - 0.5, marked.high + 0.5], *self.edges[[0, -1]])
            view.add_shades([(low, high, theme.faded(view.colours.accent, 0.15))])
        view.add_areas([(x, np.zeros(len(x)), rest.repeat(2), self._dimmed)])
        if not self.scale:
            view.add_areas(
                (x, np.repeat(low, 2), np.repeat(high, 2), self._colour(name))
                for name, low, high in zip(self.bars, tops, tops[1:], strict=False)
            )
        if self.width() >= WIDE and not self.for_file:  # so that neighbouring bars can be counted
            gaps = np.column_stack([0 * highest, highest]).ravel()
            view.add_line(self.edges[1:].repeat(2), gaps, pen_of(view.colours.surface), "pairs")
        if self.scale:
            self._draw_in_scale(self.scale, tops[-1])
        named = () if self.scale else self.bars
        entries = [LegendEntry(name, pen_of(self._colour(name), 10)) for name in named]
        entries += self._unselected_entry(survey) if shows_others else []
        if self.in_lesson:
            entries.insert(0, self._count_of_values(survey))
        if marks_founders:
            middles, ink = (self.edges[:-1] + self.edges[1:]) / 2, QColor(view.colours.text)
            held = middles[self.founders > 0]
            view.add_dots(held, np.full(len(held), foot / 2), ink, 5)
            help = "A dot is under each bar that had at least one at the start"
            entries.append(LegendEntry("There at the start", pen_of(ink), help=help, symbol="•"))
        if self.founders.any():
            pen = pen_of(view.colours.text, 1.2, DASHED)
            outline = np.pad(founders.repeat(2), 1)
            level = (outline == 0) & (np.roll(outline, 1) == 0) & (np.roll(outline, -1) == 0)
            line = np.repeat(self.edges, 2), np.where(level, np.nan, outline)
            if self.scale:  # whose darkest bars would hide the dashes
                view.add_line(*line, pen_of(view.colours.surface, 1.2))
            view.add_line(*line, pen)
            total = f"n = {self.founders.sum():,.0f}"
            help = "Drawn as shares of this number"
            entries.insert(0, LegendEntry(self._outline_title(survey), pen, total, help))
        is_keyed = self.for_file or 1 < len(self.bars) <= MAX_KEYED
        shown = [each for each in entries if is_keyed or each.title not in self.bars]
        self.legend.show_entries(shown if self.width() >= WIDE or self.for_file else shown[:1])

    def _count_of_values(self, survey: TraitSurvey) -> LegendEntry:
        values = survey.now[self.trait.name][survey.now["chosen"]]
        count = len(np.unique(values[np.isfinite(values)]))
        help = "Among those that are counted in the bars. A bar may hold more than one"
        return LegendEntry("Different values now", pen_of(self._dimmed), f"{count:,}", help, " ")

    def _draw_in_scale(self, scale: ColourScale, heights: NDArray[np.float64]) -> None:
        """Draw each bar in the map's colour for its value, with an edge in case that is pale."""
        colours = scale.colours[scale.pens((self.edges[:-1] + self.edges[1:]) / 2)].tolist()
        bars = (
            (self.edges[at : at + 2], np.zeros(2), np.full(2, height), QColor.fromRgba(colours[at]))
            for at, height in enumerate(heights)
            if height
        )
        self.view.add_areas(bars, pen_of(self.view.colours.text, 1.4))

    def _is_apart(self, survey: TraitSurvey) -> bool:
        """Whether a group is selected that is more than a range of these very bars."""
        group = survey.group
        return bool(group) and not (isinstance(group, GeneRange) and group.gene == self.trait.name)

    def _outline_title(self, survey: TraitSurvey) -> str:
        """Name the first sample. It is a later one if the run began empty."""
        step = survey.founders["step"].max(initial=0)
        title = f"{self.step_name.capitalize()} {step:,}" if step else "Founders"
        if survey.group and self._is_apart(survey):
            title += f", {survey.group.title if self._outlines_group else 'all'}"
        return f"{title} (estimated)" if _is_estimated(survey) else title

    def _outline_column(self) -> str:
        assert self.survey
        return "_".join(
            re.findall(r"\w+", self._outline_title(self.survey).lower().replace(",", ""))
        )

    def _bar_at(self, x: float) -> int:
        return int(np.clip(self.edges.searchsorted(x) - 1, 0, len(self.edges) - 2))

    def _range(self, first: int, last: int) -> GeneRange:
        low, high = float(self.edges[first] + 0.5), float(self.edges[last + 1] - 0.5)
        return GeneRange(self.trait.name, low, high)

    def _drag(self, start: QPointF, end: QPointF, finished: bool) -> None:
        chosen = self._range(*sorted(self._bar_at(at.x()) for at in (start, end)))
        self._dragged = None if finished else chosen
        self.draw()
        if finished:
            self.chosen.emit(chosen)


class TraitHistory(TraitChart):
    """A trait over time: the group's mean and spread, its species' means, and the mean of all."""

    def __init__(self, for_file: bool = False) -> None:
        super().__init__(for_file)
        self.steps = np.zeros(0, np.int64)
        self.group = self.everyone = Course(*np.zeros((len(Course._fields), 0)))
        self.species: dict[str, Course] = {}

    def table(self) -> Table:
        """The rows of each line. The means are of `sampled` individuals, out of `count`."""
        assert self.survey
        courses = self._courses(self.survey)
        present = np.concatenate([each.individuals > 0 for _, each in courses])
        columns = {
            "step": np.tile(self.steps, len(courses)),
            "group": np.repeat(np.array([name for name, _ in courses], object), len(self.steps)),
            "count": np.concatenate([each.individuals for _, each in courses]).round(),
            f"mean_{self.trait.name}": np.concatenate([each.mean for _, each in courses]),
        }
        for share, edge in zip(BAND, (self.group.low, self.group.high), strict=True):
            rest = np.full(len(present) - len(edge), np.nan)
            columns[f"percentile_{100 * share:.0f}"] = np.concatenate([edge, rest])
        columns["sampled"] = np.concatenate([each.sampled for _, each in courses])
        return {name: column[present] for name, column in columns.items()}

    def describe(self, at: QPointF) -> str:
        if not (self.survey and len(self.steps)):
            return ""
        index = int(np.abs(self.steps - at.x()).argmin())
        courses = self._courses(self.survey)
        lines = [
            f"{name}: {each.mean[index]:,.0f}" for name, each in courses if each.individuals[index]
        ]
        heading = f"{self._y_title} at {self.view.when(self.step_name, self.steps[index])}"
        if (sampled := self.everyone.sampled[index]) < round(self.everyone.individuals[index]):
            heading += f", from a sample of {sampled:,}"
        return "\n".join([heading, *lines])

    def _prepare(self, survey: TraitSurvey) -> None:
        past, name = survey.past, self.trait.name
        self.steps = steps = np.unique(past["step"])
        self.group = course(past, name, past["chosen"], steps)
        self.everyone = course(past, name, np.ones_like(past["chosen"]), steps, banded=False)
        self.species = {
            species: course(past, name, rows, steps, banded=False)
            for species, rows in _by_species(past, MAX_LINES)
            if species != OTHERS
        }

    def _title(self, survey: TraitSurvey) -> str:
        return survey.group.title if survey.group else "All"

    def _courses(self, survey: TraitSurvey) -> list[tuple[str, Course]]:
        everyone = [("All", self.everyone)] if survey.group else []
        return [(self._title(survey), self.group), *self.species.items(), *everyone]

    @property
    def _y_title(self) -> str:
        return f"Mean {self.trait.title.lower()}"

    def _draw(self, survey: TraitSurvey) -> None:
        view, steps, group = self.view, self.steps.astype(float), self.group
        view.begin(self._x_title(self.step_name.capitalize()), self._y_title, over_time=True)
        first = steps[0] if len(steps) else 0
        lines = [each.mean for each in (self.everyone, *self.species.values())]
        heights = range_of([group.low, group.high, *lines])
        last = steps.max(initial=0) if self.partner else survey.last  # the other may go further
        # Joining a few samples would show an effect beginning before the change that caused it.
        is_joined = len(steps) > FEW_SAMPLES or not self.in_lesson
        view.set_ranges(range_of([first, last, first + 10], pad=0 if is_joined else 0.03), heights)
        band, bold = theme.faded(view.colours.accent, 0.16), pen_of(view.colours.text, 2.4)
        # A pupil would take the band for a group's variety, but two alleles can lie far apart.
        has_band = not (self.in_lesson and survey.group)
        if has_band and is_joined:
            view.add_areas([(steps, group.low, group.high, band)])
        elif has_band:
            ends = np.column_stack([group.low, group.high]).ravel()
            view.add_line(steps.repeat(2), ends, pen_of(theme.faded(band, 0.3), 10), "pairs")
        means = group.mean[group.individuals > 0]
        change = f"{format_number(means[0])} → {format_number(means[-1])}" if len(means) else ""
        entries = [LegendEntry(self._title(survey), bold, change, "The mean, first and last")]
        if survey.group and is_joined:
            entries.append(LegendEntry("All", pen_of(view.colours.muted, 1.2, DASHED)))
            view.add_line(steps, self.everyone.mean, entries[-1].pen)
        entries += [LegendEntry(BAND_TITLE, pen_of(band, 10))] * has_band
        # A species' mean leaps when another is named, which a pupil would take for a real change.
        by_species = not self.in_lesson and len(self.species) > 1 and not self.scale
        for name, each in self.species.items() if by_species else ():
            view.add_line(steps, each.mean, pen_of(self._colour(name), 1.4))
            entries += [LegendEntry(name, pen_of(self._colour(name), 3))] * self.for_file
        if by_species and not self.for_file:
            pen = pen_of(self._colour(next(iter(self.species))), 1.4)
            help = "The means of the commonest, each in its colour. Point at the chart for names"
            entries.append(LegendEntry("Species", pen, help=help))
        if is_joined:
            view.add_line(steps, group.mean, bold)
        else:
            view.add_dots(steps, group.mean, bold.color())
            entries[0] = replace(entries[0], symbol="●")
        if len(steps) and group.individuals[-1]:
            view.add_dots(steps[-1:], group.mean[-1:], bold.color())
        self.legend.show_entries(entries)


class TraitScatter(TraitChart):
    """A dot for each individual, or for an even sample of very many. A click chooses a species."""

    def __init__(self, for_file: bool = False) -> None:
        super().__init__(for_file)
        self.other = self.trait  # on the y axis

    def table(self) -> Table:
        assert self.survey
        now = self.survey.now
        names = ("id", "species", self.trait.name, self.other.name)
        selected = {"selected": now["chosen"]} if self.survey.group else {}
        return {name: now[name] for name in names} | selected

    def describe(self, at: QPointF) -> str:
        return self._species_at(at)

    def choose(self, at: QPointF) -> None:
        self.legend_clicked(self._species_at(at))

    def _species_at(self, at: QPointF) -> str:
        if not self.survey:
            return ""
        now = self.survey.now
        row = self.view.nearest(now[self.trait.name], now[self.other.name], at)
        return "" if row is None else str(now["species"][row])

    def _draw(self, survey: TraitSurvey) -> None:
        view, now = self.view, survey.now
        x, y = (now[trait.name].astype(float) for trait in (self.trait, self.other))
        view.begin(self.trait.title, self.other.title)
        across, up = bin_edges(self.trait, x), bin_edges(self.other, y)
        view.set_ranges((across[0], across[-1]), (up[0], up[-1]))
        species = list(_by_species(now))
        layers = [(self._dimmed, ~now["chosen"])]
        layers += [(theme.faded(self._colour(name), 0.75), rows) for name, rows in species]
        dots = []
        for colour, mask in layers:
            rows = np.flatnonzero(mask)
            rows = rows if self.for_file else rows[:: 2 * len(rows) // MAX_DOTS + 1]
            if len(rows):
                dots.append((pen_of(colour, 4), polygon(np.column_stack([x[rows], y[rows]]))))

        def paint(painter: QPainter, to_pixels: QTransform, _: QRectF) -> None:
            for pen, points in dots:
                pen.setCapStyle(Qt.PenCapStyle.RoundCap)
                painter.setPen(pen)
                painter.drawPoints(to_pixels.map(points))

        view.add(PlotDrawing(paint))
        entries = [LegendEntry(name, pen_of(self._colour(name), 10)) for name, _ in species]
        self.legend.show_entries(entries + self._unselected_entry(survey) if self.for_file else [])
