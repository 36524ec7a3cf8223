"""The Tree of life page. Time runs across, and a branch is as thick as its species is numerous."""

from collections.abc import Callable, Iterator
from math import ceil, copysign
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QMouseEvent,
    QPainter,
    QPainterPath,
    QPaintEvent,
    QPen,
    QPolygonF,
    QTransform,
)
from PySide6.QtWidgets import QWidget

from sandbox.analysis.descent.newick import labels_for
from sandbox.analysis.descent.tree_layout import (
    BEND,
    Branch,
    TreeLayout,
    ancestors_until,
    lay_out_tree,
)
from sandbox.engine.timeline import Timeline
from sandbox.kit.capabilities import SpeciesHistory
from sandbox.kit.ecosystem.field_guide import SpeciesSummary, ancestry, start_of
from sandbox.records.groups import Species

from ...common import theme
from ...common.widgets import draw_text, tip
from ...plots.chart import Chart, Table
from ...plots.figure import Figure, figure_of, run_title
from ...plots.items import PlotDrawing, pen_of
from ...plots.legend import LegendEntry
from ...plots.plot_view import polygon_of
from ...session.live_query import LiveQuery
from ..context import PanelContext
from ..plots.population import ANCESTOR, GREY, species_history
from .common import DIMMED, Portraits, name_font, numbers_of, selected_species, summaries

PAGE = "Tree of life"
NEAR_FORK, NEAR_BRANCH = 6, 5  # in pixels
THIN = 4  # in pixels: a branch no thicker than this needs no help to get round a bend
MARK = 3  # half the width of a cross or an arrowhead, in pixels
TIPS_WIDTH, LEADER, NAME_HEIGHT, MOST_COLUMNS = 250, 22, 11, 4


class TreeData(NamedTuple):
    species: list[SpeciesSummary]
    history: SpeciesHistory
    step_name: str
    in_lesson: bool  # so no ancestor may look like one of its living descendants


def tree_data(timeline: Timeline) -> TreeData | None:
    species, history = summaries(timeline), species_history(timeline)
    if not (species and history):
        return None
    return TreeData(species, history, timeline.world.step_name, timeline.origin.briefing.is_lesson)


class TreeChart(Chart):
    """The tree of species. The wheel zooms in on a span of time, which reveals minor species."""

    chosen = Signal(int)  # the number of a species
    fork_chosen = Signal(int)  # the number of the species that arose there

    def __init__(self, portraits: Portraits, for_file: bool = False) -> None:
        super().__init__(for_file)
        self.data: TreeData | None = None
        self.selected: int | None = None
        self._lit: set[int] = set()
        self.tree = TreeLayout([], 0)
        self.ancestors: dict[int, float] = {}  # by species: the step up to which it is grey
        self.crosses: dict[int, QPointF] = {}  # by species
        self.arrows: dict[int, QLineF] = {}
        self.tips = _Tips(self, portraits)
        self.views.addWidget(self.tips)
        self.view.y_axis.hide()
        self.view.box.invertY()
        self.view.x_axis.overhang = 2
        self.view.box.setMouseEnabled(x=True, y=False)

    def show_tree(self, data: TreeData | None, selected: int | None) -> None:
        self.data, self.selected = data, selected
        self._lit = set(ancestry(data.species, selected) if data else ())
        self.show_message("" if data else "No species has lived yet.")
        self.draw()

    @property
    def span(self) -> tuple[float, float]:
        now = max(float(self.data.history.steps[-1]), 1) if self.data else 1
        first, last = self.view.box.viewRange()[0]
        if not self.zoomed or first >= now - 1:
            return 0, now
        return max(first, 0), min(max(last, max(first, 0) + 1), now)

    def opacity(self, number: int) -> float:
        """A species' opacity. With a selection, all but it and its ancestors are dimmed."""
        return 1 if not self._lit or number in self._lit else DIMMED

    def draw(self) -> None:
        view, data, span = self.view, self.data, self.span
        x_title = data.step_name.capitalize() if data and self.for_file else ""
        view.begin(x_title, "the species", over_time=True)
        self.tree = TreeLayout([], 0)
        if data:
            self.tree = lay_out_tree(data.species, data.history, span, self.selected)
            self.ancestors = ancestors_until(data.species, span) if data.in_lesson else {}
            view.set_ranges(span, (0, 1))
            self._draw_branches(data.species)
            self._draw_endings(data.species)
        self.tips.update()

    def table(self) -> Table:
        species = self.data.species if self.data else []

        def names(numbers: Iterator[int | None]) -> np.ndarray:
            return np.array(["" if at is None else species[at].name for at in numbers], object)

        return {
            "name": names(iter(range(len(species)))),
            "parent": names(each.parent for each in species),
            "born": np.array([each.born for each in species], np.int64),
            "died": np.array([each.died for each in species], float),
            "merged_into": names(each.merged_into for each in species),
            "count": np.array([each.members for each in species], np.int64),
            "diet": np.array([each.diet for each in species], object),
            "description": np.array([each.sentence for each in species], object),
            "label": np.array(labels_for(each.name for each in species), object),
            "parted": np.array([each.parted for each in species], float),
        }

    def describe(self, at: QPointF) -> str:
        if not self.data:
            return ""
        if (number := self._fork_at(at)) is not None:
            child = self.data.species[number]
            parent = self.data.species[child.parent or 0]
            step, start = self.data.step_name, start_of(self.data.species, number)
            split = f"{child.name} and {parent.name} split from a common ancestor"
            named = f" {child.name} was named on {step} {child.born:,}." * (start < child.born)
            return f"{split} on {step} {start:,}.{named}\nClick to rewind to the split."
        if (number := self._branch_at(at)) is not None:
            is_ancestor = at.x() < self.ancestors.get(number, -np.inf)
            return ANCESTOR if is_ancestor else self.describe_species(number)
        more = f" {self.tree.left_out:,} minor species are left out." if self.tree.left_out else ""
        return f"Scroll to zoom in, and double-click to see the whole run.{more}"

    def describe_species(self, number: int) -> str:
        assert self.data
        species = self.data.species[number]
        numbers = numbers_of(species, self.data.step_name)
        if species.merged_into is not None:
            numbers += f" into {self.data.species[species.merged_into].name}"
        return f"{species.name}\n{species.sentence}\n{numbers}."

    def choose(self, at: QPointF) -> None:
        if (number := self._fork_at(at)) is not None:
            self.fork_chosen.emit(number)
        elif (number := self._branch_at(at)) is not None:
            self.chosen.emit(number)

    def _draw_branches(self, species: list[SpeciesSummary]) -> None:
        view, colours = self.view, self.view.colours

        def colour(number: int, is_ancestor: bool = False) -> QColor:
            own = GREY if is_ancestor else species[number].colour
            return theme.tinted(own, colours.surface, self.opacity(number))

        def draw(painter: QPainter, to_pixels: QTransform, _: QRectF) -> None:
            for shape, fill, bend in shapes:
                if bend and (width := bend.thickness * abs(to_pixels.m22())) > THIN:
                    pen = QPen(fill, width, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin)
                    painter.setPen(pen)
                    painter.drawPolyline(to_pixels.map(bend.middle))
                painter.setPen(pen_of(fill))  # so that a rare species shows; a wider pen is slow
                painter.setBrush(fill)
                painter.drawPolygon(to_pixels.map(shape))
            for line, fill in unnamed:
                painter.setPen(pen_of(fill, 1, Qt.PenStyle.DashLine))
                painter.drawPolyline(to_pixels.map(line))
            painter.setBrush(QColor(colours.surface))
            for place, opacity in forks:
                ink = theme.tinted(colours.text, colours.surface, 0.8 * opacity)
                painter.setPen(pen_of(ink))
                painter.drawEllipse(to_pixels.map(place), 2.4, 2.4)

        # A parent covers the start of its child, and the lit cover the dimmed.
        branches = sorted(self.tree.branches, key=lambda b: (self.opacity(b.species), -b.species))
        shapes, unnamed = [], []
        for b in branches:
            named = min(int(b.steps.searchsorted(species[b.species].born)), len(b.steps) - 1)
            split = named + int(b.steps[named:-1].searchsorted(self.ancestors.get(b.species, 0)))
            bend = _bend(b, named, self.span)
            if is_ancestor := split > named:
                shapes.append((_outline(b, slice(named, split + 1)), colour(b.species, True), bend))
                bend = None
            shapes.append((_outline(b, slice(split, None)), colour(b.species), bend))
            points = map(QPointF, b.steps[: named + 1], b.middle[: named + 1])
            unnamed.append((QPolygonF(list(points)), colour(b.species, is_ancestor)))
        forks = [
            (QPointF(b.steps[0], b.middle[0]), self.opacity(b.species)) for b in branches if b.forks
        ]
        view.add(PlotDrawing(draw))
        for b in branches:
            if b.species == self.selected and b.steps[-1] < self.span[1]:  # lead to its name
                pen = pen_of(colour(b.species), 1, Qt.PenStyle.DotLine)
                view.add_line([b.steps[-1], self.span[1]], [b.middle[-1]] * 2, pen)

    def _draw_endings(self, species: list[SpeciesSummary]) -> None:
        """End a species that died out with a cross, and one that merged with an arrow."""
        colours, branches = self.view.colours, {b.species: b for b in self.tree.branches}
        self.crosses, self.arrows = {}, {}
        for number, branch in branches.items():
            died, joined = species[number].died, species[number].merged_into
            if died is None or died > self.span[1]:
                continue
            end = QPointF(died, branch.middle[-1])
            if joined is None:
                self.crosses[number] = end
            else:
                other = branches.get(joined, branch)
                middle = np.interp(died, other.steps, other.middle)
                half = np.interp(died, other.steps, other.thickness) / 2
                edge = float(middle + copysign(half, end.y() - middle))
                self.arrows[number] = QLineF(end, QPointF(died, edge))

        def pen(number: int, style: Qt.PenStyle = Qt.PenStyle.SolidLine) -> QPen:
            ink = theme.tinted(colours.text, colours.surface, self.opacity(number))
            return pen_of(ink, 1.2, style)

        def draw(painter: QPainter, to_pixels: QTransform, _: QRectF) -> None:
            for number, end in self.crosses.items():
                at = to_pixels.map(end)
                painter.setPen(pen(number))
                for arm in (QPointF(MARK, MARK), QPointF(MARK, -MARK)):
                    painter.drawLine(at - arm, at + arm)
            for number, arrow in self.arrows.items():
                line = to_pixels.map(arrow)
                painter.setPen(pen(number, Qt.PenStyle.DotLine))
                painter.drawLine(line)
                painter.setBrush(painter.pen().color())
                painter.setPen(Qt.PenStyle.NoPen)
                back = copysign(2 * MARK, -line.dy())
                head = QPolygonF([QPointF(), QPointF(-MARK, back), QPointF(MARK, back)])
                painter.drawPolygon(head.translated(line.p2()))

        self.view.add(PlotDrawing(draw))
        forks = [b for b in branches.values() if b.forks]
        marks = (
            ("Split", "○", forks),
            ("Extinction", "×", self.crosses),
            ("Merger", "▼", self.arrows),
        )
        ink = pen_of(colours.text)
        entries = [LegendEntry(title, ink, symbol=sign) for title, sign, drawn in marks if drawn]
        if any(b.steps[0] < species[b.species].born for b in forks):
            dashed = pen_of(colours.text, 1, Qt.PenStyle.DashLine)
            entries.insert(1, LegendEntry("Apart, not yet named", dashed))
        if self.ancestors:
            entries.insert(0, LegendEntry(ANCESTOR, pen_of(GREY, 6)))
        self.legend.show_entries(entries, "A branch is as thick as its species is numerous")

    def legend_clicked(self, title: str) -> None:
        """Ignore the click, since this legend only explains the marks."""

    def _fork_at(self, at: QPointF) -> int | None:
        width, height = self.view.box.viewPixelSize()
        gaps = {
            b.species: np.hypot((b.steps[0] - at.x()) / width, (b.middle[0] - at.y()) / height)
            for b in self.tree.branches
            if b.forks
        }
        return _nearest(gaps, NEAR_FORK)

    def _branch_at(self, at: QPointF) -> int | None:
        width, height = self.view.box.viewPixelSize()

        def gap(branch: Branch) -> float:
            middle = np.interp(at.x(), branch.steps, branch.middle)
            thickness = np.interp(at.x(), branch.steps, branch.thickness)
            return float(abs(at.y() - middle) - thickness / 2) / height

        gaps = {
            b.species: gap(b)
            for b in self.tree.branches
            if b.steps[0] - width <= at.x() <= b.steps[-1] + width
        }
        return _nearest(gaps, NEAR_BRANCH)


class _Bend(NamedTuple):
    middle: QPolygonF
    thickness: float


def _bend(branch: Branch, named: int, span: tuple[float, float]) -> _Bend | None:
    """The steep start of a branch that is named as it leaves its parent.

    It is drawn as a wide line, since an outline of the right height would look like a thread there.
    """
    end = int(branch.steps.searchsorted(branch.steps[0] + BEND * (span[1] - span[0])))
    if not branch.forks or named >= 0.75 * end or end >= len(branch.steps):
        return None
    points = map(QPointF, branch.steps[:end], branch.middle[:end])
    return _Bend(QPolygonF(list(points)), float(branch.thickness[named:end].min()))


def _outline(branch: Branch, part: slice) -> QPolygonF:
    edges = (branch.middle[part] + side * branch.thickness[part] / 2 for side in (-1, 1))
    return polygon_of(branch.steps[part], *edges)


def _nearest(gaps: dict[int, float], within: float) -> int | None:
    return min((at for at in gaps if gaps[at] <= within), key=gaps.__getitem__, default=None)


def _spread(heights: list[float], side: float, room: float) -> list[float]:
    """Move rising heights only as far as is needed to set them `side` apart, if they fit."""
    pitch = min((room - side) / max(len(heights) - 1, 1), side)
    offsets = pitch * np.arange(len(heights))
    starts = np.array(heights) - offsets
    starts = (np.maximum.accumulate(starts) + np.minimum.accumulate(starts[::-1])[::-1]) / 2
    lowest = room - side / 2 - offsets.max(initial=0)
    return [float(each) for each in np.clip(starts, side / 2, lowest) + offsets]


class _Tip(NamedTuple):
    species: int
    start: float  # the height at which its branch reaches the edge
    portrait: QRectF
    name: QRectF  # empty if there is no room


class _Tips(QWidget):
    """The portraits and names at the right edge. Crowded portraits stand in several columns."""

    def __init__(self, chart: TreeChart, portraits: Portraits) -> None:
        super().__init__()
        self._chart, self._portraits = chart, portraits
        self.setFixedWidth(TIPS_WIDTH)
        self.setMouseTracking(True)

    def placed(self) -> list[_Tip]:
        chart, view = self._chart, self._chart.view
        if not chart.data:
            return []
        species, last = chart.data.species, chart.span[1]
        ends = {
            b.species: view.box.mapViewToScene(QPointF(last, b.middle[-1])).y()
            for b in chart.tree.branches
            if b.species == chart.selected
            or (b.steps[-1] >= last and b.species not in chart.crosses | chart.arrows)
        }
        ranked = sorted(
            ends,
            key=lambda at: (
                at != chart.selected,
                -species[at].level,
                -chart.opacity(at),
                -species[at].members,
            ),
        )
        side = float(np.clip(self.height() // max(len(ends), 1), 24, 40))
        shown = sorted(ranked[: MOST_COLUMNS * int(self.height() // side)], key=ends.__getitem__)
        heights = _spread([ends[at] for at in shown], side, self.height())
        columns = min(ceil(0.9 * side / min(np.diff(heights), default=side)), MOST_COLUMNS)
        left, named = LEADER + columns * side + 4, dict[int, QRectF]()
        for at in (each for each in ranked if each in shown):
            top = heights[shown.index(at)] - NAME_HEIGHT / 2
            box = QRectF(left, top, self.width() - left, NAME_HEIGHT)
            if not any(box.intersects(other) for other in named.values()):
                named[at] = box
        return [
            _Tip(
                at,
                ends[at],
                QRectF(LEADER + row % columns * side, height - side / 2, side, side),
                named.get(at, QRectF()),
            )
            for row, (at, height) in enumerate(zip(shown, heights, strict=True))
        ]

    def paintEvent(self, event: QPaintEvent) -> None:
        chart, tips = self._chart, self.placed()
        if not chart.data:
            return
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for each in tips:
                y, line = each.portrait.center().y(), QPainterPath(QPointF(0, each.start))
                line.cubicTo(LEADER / 2, each.start, LEADER / 2, y, LEADER, y)
                line.lineTo(each.name.left() - 3 if each.name else each.portrait.center().x(), y)
                opacity = 0.55 * chart.opacity(each.species)
                colour = theme.faded(chart.data.species[each.species].colour, opacity)
                painter.strokePath(line, pen_of(colour))
            for each in tips:
                self._paint_tip(painter, each, chart.data.species[each.species])

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        number = self._species_at(event.position())
        self.setToolTip("" if number is None else tip(self._chart.describe_species(number)))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (number := self._species_at(event.position())) is not None:
            self._chart.chosen.emit(number)

    def _paint_tip(self, painter: QPainter, place: _Tip, species: SpeciesSummary) -> None:
        painter.setOpacity(self._chart.opacity(place.species))
        self._portraits.paint(painter, species, place.portrait)
        if place.name:
            font = name_font(11, bold=place.species == self._chart.selected)
            text = species.name + (f", {species.diet}" if species.level > 1 else "")
            painter.setFont(font)
            draw_text(painter, place.name, text, self._chart.view.colours.text)

    def _species_at(self, at: QPointF) -> int | None:
        under = (t for t in self.placed() if t.portrait.contains(at) or t.name.contains(at))
        return next((each.species for each in under), None)


class TreePage(TreeChart):
    def __init__(self, context: PanelContext, portraits: Portraits) -> None:
        super().__init__(portraits)
        self._session, self._portraits = context.session, portraits
        self._live_query = LiveQuery(self._session, self, tree_data, self._show, every=1.5)
        self.chosen.connect(self._choose)
        self.fork_chosen.connect(self._rewind)
        self._session.selection.group_changed.connect(lambda: self._show(self.data))
        self._session.opened.connect(self._clear)

    def ask_figure(self, then: Callable[[Figure], object]) -> None:
        session = self._session

        def draw(data: TreeData | None) -> None:
            chart = TreeChart(self._portraits, for_file=True)
            chart.show_tree(data, selected_species(session, data.species if data else []))
            if left_out := chart.tree.left_out:
                chart.set_caption(f"{left_out:,} minor species are left out.")
            then(figure_of(run_title(session.world, session.frame.seed, PAGE), [chart]))

        session.ask(tree_data, draw)

    def _show(self, data: TreeData | None) -> None:
        self.show_tree(data, selected_species(self._session, data.species if data else []))

    def _clear(self) -> None:
        self.zoomed = False
        self._show(None)

    def _choose(self, number: int) -> None:
        assert self.data
        self._session.selection.toggle_group(Species(self.data.species[number].name))

    def _rewind(self, number: int) -> None:
        """Rewind to a split, and select the species, or its parent if it is not yet named."""
        assert self.data
        session, parent = self._session, self.data.species[number].parent or 0

        def select(species: list[SpeciesSummary]) -> None:
            for at in [each for each in (number, parent) if each < len(species)][:1]:
                session.selection.select_group(Species(species[at].name))

        session.seek(start_of(self.data.species, number), lambda _: session.ask(summaries, select))
