"""The fire, smoke and dust of meteors and volcanoes.

All of it follows from an upheaval's age, so a rewind or an exported video shows the same.
"""

import math

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPolygonF, QRadialGradient

from sandbox.worlds.islands.land.geography import Geography
from sandbox.worlds.islands.model.upheavals import BLAST, CRATER_RADIUS, ERUPTION, Upheaval
from sandbox.worlds.islands.observe.view import View

from ...common.theme import faded
from ...view.painting import around, draw_disc, round_pen

WHITE_HOT, YELLOW, ORANGE, EMBER = "#FFFBEA", "#FFD34E", "#FF7A21", "#C4301B"
SOOT, ASH, STEAM, DUSK = "#3D3538", "#8A8083", "#F4F6F8", "#33231F"
VEIL, VEIL_TURNS = 0.42, 120  # the opacity of a meteor's dust, and the turns in which it spreads
SMOKE_TURNS, COOLING_TURNS = 260, 260  # after a strike, and after an eruption
RIVERS, RIVER_STEPS = 7, 26


def veil_of(view: View) -> QColor:
    """Return the translucent colour that dust lays over the land and the sea."""
    dust = sum(
        each.dust_at(view.turn) * min((view.turn - each.began) / VEIL_TURNS, 1)
        for each in view.upheavals
    )
    return faded(DUSK, VEIL * 1.5 * dust / (0.5 + dust))


def veiled(colour: QColor, veil: QColor) -> QColor:
    share = veil.alphaF()
    channels = zip(colour.getRgbF()[:3], veil.getRgbF()[:3], strict=True)  # type: ignore[index]
    return QColor.fromRgbF(*(under + share * (over - under) for under, over in channels))


def draw_upheavals(painter: QPainter, view: View, turn: float) -> None:
    """Draw on a painter in the map's coordinates. `turn` may lie between two turns."""
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for each in view.upheavals:
        age = max(turn - each.began, 0)
        if each.kind == "meteor" and age < SMOKE_TURNS:
            _draw_impact(painter, each, age)
        elif each.kind == "volcano" and age < ERUPTION + COOLING_TURNS:
            _draw_eruption(painter, each, age, view.geography)


def _draw_impact(painter: QPainter, meteor: Upheaval, age: float) -> None:
    at, crater, front = QPointF(*meteor.at), meteor.size * CRATER_RADIUS, meteor.radius_at(age)
    luck = _luck(meteor, 48)
    _glow(painter, at, 1.7 * crater, _fading(age, 60, SMOKE_TURNS), ORANGE, EMBER)
    if heat := _fading(age, 0.7 * BLAST, 1.8 * BLAST):
        wave = QRadialGradient(at, front)
        stops = (0.3, EMBER, 0.15), (0.75, ORANGE, 0.5), (0.94, YELLOW, 0.85), (1, WHITE_HOT, 1)
        wave.setStops([(place, faded(colour, heat * alpha)) for place, colour, alpha in stops])
        _fill_disc(painter, at, front, wave)
    if air := _fading(age, 6, 2 * BLAST):  # the sound outruns the fire
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for speed, width in ((0.2, 16), (0.13, 8)):
            radius = front + speed * crater * age
            painter.setPen(round_pen(faded(WHITE_HOT, 0.55 * air), width * meteor.size))
            painter.drawEllipse(at, radius, radius)
    rising = 1 - math.exp(-age / 45)
    smoke = min(age / 14, 1) * _fading(age, 70, SMOKE_TURNS)
    for turned, out, bulk in luck[np.argsort(-luck[:, 1])][12:]:
        middle = at + _way(turned * math.tau) * crater * out * (0.7 + 2.4 * rising)
        middle += QPointF(1, -0.45) * crater * age / 170
        _puff(painter, middle, crater * (0.2 + 0.25 * bulk) * (1 + rising), smoke, SOOT, ASH)
    if flying := _fading(age, 22, 48):
        for turned, out, bulk in luck:
            way, reach = _way(turned * math.tau), crater * (2.5 + 4 * out)
            tail, head = (reach * (1 - math.exp(-max(it, 0) / 20)) for it in (age - 4, age))
            _streak(
                painter, at + way * tail, at + way * head, meteor.size * (7 + 11 * bulk), flying
            )
    if trail := _fading(age, 2, 16):
        _streak(painter, at + QPointF(-11, -8) * crater, at, 0.8 * crater * trail, trail)
    _glow(painter, at, crater * (2.2 + age / 20), _fading(age, 12, 46), WHITE_HOT, YELLOW)
    _glow(painter, at, 9 * crater, 0.75 * _fading(age, 0, 9), WHITE_HOT, WHITE_HOT)


def _draw_eruption(painter: QPainter, volcano: Upheaval, age: float, land: Geography) -> None:
    at, radius = QPointF(*volcano.at), volcano.radius_at(age)
    heat = _fading(age, ERUPTION, ERUPTION + COOLING_TURNS)
    force = _fading(age, ERUPTION - 40, ERUPTION + 60)
    _glow(painter, at, 1.05 * radius, 0.6 * heat, ORANGE, EMBER)
    rivers, luck = QPainterPath(), _luck(volcano, 40)
    for number, (turned, bend, length) in enumerate(luck[:RIVERS]):
        angle = math.tau * (number + 0.7 * turned) / RIVERS
        course = _river(at, angle, bend, radius * (0.8 + 0.6 * length), land)
        rivers.addPolygon(QPolygonF(course))
        if not land.island_at((course[-1].x(), course[-1].y())):
            for puff in range(4):
                life = (age / 60 + puff / 4 + bend) % 1
                middle = course[-1] + QPointF(0.3, -0.16) * radius * life
                opacity = heat * math.sin(math.pi * life)
                _puff(painter, middle, radius * (0.05 + 0.11 * life), opacity, STEAM, STEAM)
    for colour, width, share in (
        (EMBER, 0.085, heat),
        (ORANGE, 0.05, heat**2),
        (YELLOW, 0.02, force),
    ):
        painter.strokePath(rivers, round_pen(faded(colour, share), width * radius))
    for life, aside, bulk in sorted(((age / 150 + it[0]) % 1, *it[1:]) for it in luck)[::-1]:
        if life * 150 < age:  # or it would have left the vent before the eruption began
            drift = QPointF(1, -0.62 + 0.5 * (aside - 0.5)) * volcano.size * 720 * life
            size = volcano.size * (16 + 100 * life) * (0.7 + 0.5 * bulk)
            _puff(painter, at + drift, size, force * min(1.6 * (1 - life), 1), SOOT, ASH)
    for turned, out, bulk in luck[:22]:
        life, way = (age / 28 + bulk) % 1, _way(turned * math.tau) * radius * (0.3 + 0.6 * out)
        tail, head = (at + way * it * (2 - it) for it in (max(life - 0.14, 0), life))
        _streak(painter, tail, head, volcano.size * 12, force * (1 - life * life))
    pulse = 1 + 0.12 * math.sin(age / 3)
    _glow(painter, at, (0.22 * radius + 26 * volcano.size) * pulse, heat, WHITE_HOT, ORANGE)


def _river(
    vent: QPointF, angle: float, bend: float, length: float, land: Geography
) -> list[QPointF]:
    """Trace a winding flow of lava from the vent, as far as the sea."""
    course = [vent]
    for out in np.linspace(0, length, RIVER_STEPS)[1:]:
        wind = 0.17 * math.sin(out / 37 + 20 * bend) + 0.07 * math.sin(out / 13 + 50 * bend)
        course.append(vent + _way(angle + wind) * out)
        if not land.island_at((course[-1].x(), course[-1].y())):
            break
    return course


def _glow(painter: QPainter, at: QPointF, radius: float, share: float, core: str, rim: str) -> None:
    if share > 0:
        light = QRadialGradient(at, radius)
        stops = (0.3, core, share), (0.6, rim, 0.7 * share), (1, rim, 0)
        light.setStops([(place, faded(colour, alpha)) for place, colour, alpha in stops])
        _fill_disc(painter, at, radius, light)


def _puff(painter: QPainter, at: QPointF, radius: float, share: float, dark: str, lit: str) -> None:
    """Draw a ball of smoke, lit from the north-west as the land is."""
    if share > 0:
        draw_disc(painter, at, radius, faded(dark, 0.6 * share))
        draw_disc(
            painter, at - QPointF(0.16, 0.18) * radius, 0.72 * radius, faded(lit, 0.4 * share)
        )


def _streak(painter: QPainter, tail: QPointF, head: QPointF, width: float, share: float) -> None:
    """Draw something that flies and burns: a bright head, and a flame that tapers behind it."""
    if share > 0:
        along = head - tail
        across = _way(math.atan2(along.y(), along.x()) + math.pi / 2) * width / 2
        for colour, part in ((ORANGE, 1), (YELLOW, 0.55)):
            draw_disc(painter, head, part * width / 2, faded(colour, share))
            painter.drawPolygon([head + across * part, tail, head - across * part])


def _fill_disc(painter: QPainter, at: QPointF, radius: float, fill: QRadialGradient) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(fill)
    painter.drawEllipse(around(at, radius))


def _fading(age: float, begins: float, ends: float) -> float:
    """Return 1 until the age at which the fading begins, and then less, down to 0."""
    return min(max((ends - age) / (ends - begins), 0), 1)


def _way(angle: float) -> QPointF:
    return QPointF(math.cos(angle), math.sin(angle))


def _luck(upheaval: Upheaval, count: int) -> np.ndarray:
    """Return three numbers from 0 to 1 for each of so many things, the same in every frame."""
    return np.random.default_rng([int(along) for along in upheaval.at]).random((count, 3))
