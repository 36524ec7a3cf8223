"""The Food web page: who has eaten whom lately, with arrows as wide as the energy that flows."""

from collections import Counter
from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QTransform

from sandbox.engine.timeline import Timeline
from sandbox.kit.ecosystem.field_guide import Flow, Food, HasFoodWeb
from sandbox.records.groups import Species
from sandbox.util.text import percent

from ...common import theme
from ...plots.chart import Chart, Table
from ...plots.figure import Figure, figure_of, run_title
from ...plots.items import PlotDrawing, pen_of
from ...session.live_query import LiveQuery
from ..context import PanelContext
from .common import (
    DIMMED,
    LEAST_SHARE,
    Portraits,
    name_font,
    numbers_of,
    selected_species,
)
from .web_picture import FOOD_WIDTH, MOST_IN_A_ROW, WebData, WebPicture

PAGE = "Food web"


def web_data(timeline: Timeline) -> WebData | None:
    world, simulation = timeline.world, timeline.simulation
    if not isinstance(world, HasFoodWeb):
        return None
    web = world.food_web(simulation.state, simulation.params)
    species = world.species_summaries(simulation.state, simulation.params)
    return WebData(species, web, world.step_name)


class WebChart(Chart):
    chosen = Signal(object)  # a Species

    def __init__(self, portraits: Portraits, for_file: bool = False) -> None:
        super().__init__(for_file)
        self._portraits = portraits
        self.data: WebData | None = None
        self.selected: int | None = None
        self.picture: WebPicture | None = None  # as last painted
        self.legend.hide()
        self.view.x_axis.hide()
        self.view.y_axis.hide()

    def show_web(self, data: WebData | None, selected: int | None) -> None:
        self.data, self.selected, self.picture = data, selected, None
        self.show_message("" if data and data.web.flows else "Nothing has been eaten lately.")
        self.draw()

    def draw(self) -> None:
        self.view.begin("", "the food web")
        self.view.set_ranges((0, 1), (0, 1))
        self.view.add(PlotDrawing(self._paint))

    def table(self) -> Table:
        data, flows = self.data, self.data.web.flows if self.data else []
        return {
            "source": np.array([data.name(each.source) for each in flows if data], object),
            "eater": np.array([data.name(each.eater) for each in flows if data], object),
            "energy_per_step": np.array([each.energy for each in flows], float),
        }

    def explanation(self) -> str:
        assert self.data
        web, step = self.data.web, self.data.step_name
        rows = Counter(map(self.data.level, web.intakes()))
        is_crowded = max(rows.values(), default=0) >= MOST_IN_A_ROW
        limit = f" A row shows only the {MOST_IN_A_ROW} with the most energy." * is_crowded
        return (
            "Arrows point from food to eater. Each is as wide as the energy gained in "
            f"{step}s {web.first + 1:,} to {web.last:,}. "
            f"Those under {LEAST_SHARE:.0%} of an eater's energy are left out.{limit} {web.note}"
        ).rstrip()

    def describe(self, at: QPointF) -> str:
        if not (self.data and self.picture):
            return ""
        data, pixel = self.data, self.view.box.mapViewToScene(at)
        if (number := self._species_at(at)) is not None:
            species = data.species[number]
            return f"{species.name}\n{species.sentence}\n{numbers_of(species, data.step_name)}."
        near = QRectF(pixel.x() - 2, pixel.y() - 2, 4, 4)
        for flow, arrow in reversed(self.picture.arrows.items()):
            if arrow.intersects(near):
                share = flow.energy / data.web.intakes()[flow.eater]
                source = "its own kind" if flow.source == flow.eater else data.name(flow.source)
                parts = ", ".join(f"{percent(part)} {how}" for how, part in flow.parts)
                source += f" ({parts})" * bool(parts)
                return (
                    f"{data.name(flow.eater)} got {percent(share)} of its energy from {source}: "
                    f"on average {flow.energy:,.1f} a {data.step_name}, all members together."
                )
        return self.explanation()

    def choose(self, at: QPointF) -> None:
        if self.data and (number := self._species_at(at)) is not None:
            self.chosen.emit(Species(self.data.name(number)))

    def _species_at(self, at: QPointF) -> int | None:
        picture, pixel = self.picture, self.view.box.mapViewToScene(at)
        places = (*picture.boxes.items(), *picture.names.items()) if picture else ()
        under = (node for node, box in places if isinstance(node, int) and box.contains(pixel))
        return next(under, None)

    def _paint(self, painter: QPainter, _: QTransform, area: QRectF) -> None:
        if not (data := self.data):
            return
        if self.picture is None or self.picture.area != area.adjusted(1, 1, -1, -3):
            self.picture = WebPicture(data, area.adjusted(1, 1, -1, -3))
        picture = self.picture
        chosen = self.selected if self.selected in self.picture.boxes else None
        lit = [flow for flow in picture.arrows if chosen in (None, flow.source, flow.eater)]
        for flow, arrow in picture.arrows.items():
            painter.setOpacity(0.85 if flow in lit else DIMMED / 2)
            painter.fillPath(arrow, QColor(data.colour(flow.source)))
        linked = {node for flow in lit for node in (flow.source, flow.eater)}
        for node in picture.boxes:
            painter.setOpacity(1 if chosen is None or node in linked else DIMMED)
            if isinstance(node, Food):
                self._paint_food(painter, picture, node)
            else:
                self._paint_species(painter, picture, node)
        painter.setOpacity(1)
        self._paint_cannibalism(painter, picture, lit)

    def _paint_cannibalism(self, painter: QPainter, picture: WebPicture, lit: list[Flow]) -> None:
        """Write by each loop how much of the species' energy came from its own kind."""
        intakes = picture.data.web.intakes()
        painter.setFont(theme.font(10))
        painter.setPen(QColor(self.view.colours.text))
        for flow in lit:
            if flow.source == flow.eater and (place := picture.loop_labels.get(flow.eater)):
                text = f"{percent(flow.energy / intakes[flow.eater])}\nown kind"
                align = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
                painter.drawText(place, align, text)

    def _paint_food(self, painter: QPainter, picture: WebPicture, food: Food) -> None:
        box, colours = picture.boxes[food], self.view.colours
        painter.setPen(pen_of(food.colour))
        painter.setBrush(theme.tinted(food.colour, colours.surface, 0.25))
        painter.drawRoundedRect(box, 7, 7)
        painter.setPen(QColor(colours.text))
        painter.setFont(theme.font(11, bold=True))
        title = QRectF(box.left(), box.top(), min(box.width(), FOOD_WIDTH), box.height())
        painter.drawText(title, Qt.AlignmentFlag.AlignCenter, food.name)

    def _paint_species(self, painter: QPainter, picture: WebPicture, number: int) -> None:
        species = picture.data.species[number]
        box = picture.boxes[number]
        colours = self.view.colours
        painter.setPen(pen_of(species.colour, 2 if number == self.selected else 1))
        painter.setBrush(theme.tinted(species.colour, colours.surface, 0.18))
        painter.drawEllipse(box)
        self._portraits.paint(painter, species, box.adjusted(1, 1, -1, -1))
        if species.died is not None:
            tag = QRectF(box.center().x() - 21, box.bottom() - 12, 42, 12)
            painter.setPen(pen_of(colours.muted))
            painter.setBrush(QColor(colours.surface))
            painter.drawRoundedRect(tag, 4, 4)
            painter.setFont(theme.font(9))
            word = "extinct" if species.merged_into is None else "merged"
            painter.drawText(tag, Qt.AlignmentFlag.AlignCenter, word)
        place, beside = picture.names[number], picture.data.level(number) > 1
        if place.width() >= 24:
            font = name_font(11 if beside else 9, bold=number == self.selected)
            lines = (
                QFontMetrics(font).elidedText(line, Qt.TextElideMode.ElideRight, int(place.width()))
                for line in species.name.split(" ", 1)
            )
            painter.setFont(font)
            painter.setPen(QColor(colours.text if species.members else colours.muted))
            align = Qt.AlignmentFlag.AlignVCenter if beside else Qt.AlignmentFlag.AlignCenter
            painter.drawText(place, align, "\n".join(lines))


class WebPage(WebChart):
    def __init__(self, context: PanelContext, portraits: Portraits) -> None:
        super().__init__(portraits)
        self._session = context.session
        self._live_query = LiveQuery(self._session, self, web_data, self._show, every=1)
        self.chosen.connect(self._session.selection.toggle_group)
        self._session.selection.group_changed.connect(lambda: self._show(self.data))
        self._session.opened.connect(lambda: self._show(None))

    def ask_figure(self, then: Callable[[Figure], object]) -> None:
        session = self._session

        def draw(data: WebData | None) -> None:
            chart = WebChart(self._portraits, for_file=True)
            chart.show_web(data, selected_species(session, data.species if data else []))
            if data and data.web.flows:
                chart.set_caption(chart.explanation())
            then(figure_of(run_title(session.world, session.frame.seed, PAGE), [chart]))

        session.ask(web_data, draw)

    def _show(self, data: WebData | None) -> None:
        self.show_web(data, selected_species(self._session, data.species if data else []))
