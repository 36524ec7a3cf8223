"""The field as a stack of painted items, so that only those that change are repainted."""

import math
from collections.abc import Collection
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QGraphicsScene

from sandbox.worlds.orbiters.flight import TARGET
from sandbox.worlds.orbiters.genome import ANGLE
from sandbox.worlds.orbiters.preview import traced
from sandbox.worlds.orbiters.state import Waves
from sandbox.worlds.orbiters.system import Body
from sandbox.worlds.orbiters.view import OrbitersView

from ...common import theme
from ...view.painting import PaintedItem, Painting
from .colour_scheme import ColourScheme
from .sky import FIELD, paint_gun, paint_planet, paint_stars, paint_target, sky_image
from .symbols import FONT_SIZE, clear_of, paint_label, paint_place, paint_ring
from .trails import FAN_POINTS, FlightGroup, fan_reach, hairline

FINEST_SKY = 2  # pixels to a unit
MOST_LABELS = 10  # with more places than this, their numbers would be clutter
FAN_OPACITY = 0.5


class Field:
    def __init__(self, scene: QGraphicsScene, scheme: ColourScheme) -> None:
        self.scheme = scheme
        self._sky = PaintedItem(scene, FIELD)
        self.fans = PaintedItem(scene, FIELD)
        self.fading_fans = PaintedItem(scene, FIELD)  # fans that fade while the others stay
        self._chosen = PaintedItem(scene, FIELD)
        self.record = PaintedItem(scene, FIELD)
        self._planets = PaintedItem(scene, FIELD)
        self.action = PaintedItem(scene, FIELD, still=False)
        self._places = PaintedItem(scene, FIELD)
        self.flyers = PaintedItem(scene, FIELD, still=False)
        self.pending_edit = PaintedItem(scene, FIELD, still=False)
        self.champion: FlightGroup | None = None
        self._bodies: tuple[Body, ...] | None = None
        self._champion_of: object = None

    def show_system(self, view: OrbitersView) -> None:
        if self._bodies != (bodies := view.system.bodies):
            self._bodies = bodies
            self._sky.display(partial(self._paint_sky, bodies))
            self._planets.display(partial(self._paint_planets, bodies))

    def show_champion(self, view: OrbitersView, shown: bool) -> None:
        launch = view.champion.orbiter.genes[0].tolist()
        if self._champion_of != (key := (launch, view.system, view.params, shown)):
            self._champion_of = key
            self.champion = (
                FlightGroup.single(launch, view.course, self.scheme.champion) if shown else None
            )
            self.record.display(self.champion.paint_path if self.champion else None)
        self.record.setOpacity(1)

    def fans_of(self, view: OrbitersView, waves: Waves, opacity: float = FAN_OPACITY) -> Painting:
        def paint(painter: QPainter) -> None:
            reach = fan_reach(view.waves)
            flights = traced(waves, view.course, reach, FAN_POINTS)
            FlightGroup.of(waves, flights, self.scheme).paint_fans(painter, reach, opacity)

        return paint

    def show_places(
        self, view: OrbitersView, waves: Waves, highlighted: Collection[int] = ()
    ) -> None:
        self._places.display(partial(self._paint_places, view, waves, highlighted))

    def show_chosen(self, view: OrbitersView, id: int | None, *, flights: bool) -> None:
        row = None if id is None else view.waves.row_of(id)
        self._chosen.display(
            None if row is None else partial(self._paint_chosen, view, row, flights)
        )

    def _paint_sky(self, bodies: tuple[Body, ...], painter: QPainter) -> None:
        scale = min(max(painter.deviceTransform().m11(), 0.25), FINEST_SKY)
        painter.drawImage(FIELD, sky_image(bodies, self.scheme, scale))
        paint_stars(painter, self.scheme)
        painter.setPen(hairline(QColor(theme.current().line), 2))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(FIELD)

    def _paint_planets(self, bodies: tuple[Body, ...], painter: QPainter) -> None:
        painter.setFont(theme.font(FONT_SIZE - 2))
        for number, body in enumerate(bodies):
            paint_planet(painter, body, number)
            painter.setPen(theme.faded(self.scheme.text, 0.75))
            reach = body.radius / math.sqrt(2)
            painter.drawText(QPointF(body.x + reach + 3, body.y + reach + 13), str(number))

    def _paint_places(
        self, view: OrbitersView, waves: Waves, highlighted: Collection[int], painter: QPainter
    ) -> None:
        scheme = self.scheme
        for x, y, *_ in waves.genes[np.isin(waves.ids, list(highlighted))].tolist():
            paint_ring(painter, QPointF(x, y), 14, theme.current().warn)
        if view.params.artillery:
            shot = view.champion.flight
            paint_target(painter, view.system.target, shot["fate"] == TARGET, scheme)
            paint_gun(painter, view.system.gun, float(shot["angle"]), scheme)
            return
        rows = zip(waves.genes[::-1].tolist(), waves.families[::-1].tolist(), strict=True)
        places = {(x, y): (angle, family) for (x, y, angle, _), family in rows}
        for place, (angle, family) in places.items():
            at, colour = QPointF(*place), scheme.family(family)
            if len(places) <= MOST_LABELS:
                paint_label(painter, clear_of(at, angle), str(family), colour, scheme)
            paint_place(painter, at, colour, scheme)

    def _paint_chosen(self, view: OrbitersView, row: int, flights: bool, painter: QPainter) -> None:
        wave, colour = view.waves[[row]], self.scheme.text
        place, best = wave.genes[0, :ANGLE].tolist(), wave.best_flights[0]
        paint_ring(painter, QPointF(*place), 11, theme.current().accent)
        if not flights:
            return
        self.fans_of(view, wave, 1)(painter)
        # The champion's own Wave has its best path drawn already.
        if not (self.champion and best == view.champion.flight):
            FlightGroup.single([*place, best["angle"]], view.course, colour).paint_path(painter)
