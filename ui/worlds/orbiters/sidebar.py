"""Beside the field: the stage of the search, the ranked Waves, their spreads, and the champion."""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen
from PySide6.QtWidgets import QGraphicsScene

from sandbox.worlds.orbiters.genome import ANGLE, MAX_SPREAD, MIN_SPREAD, SPREAD
from sandbox.worlds.orbiters.scoring import meets_goal, outcome
from sandbox.worlds.orbiters.state import Waves
from sandbox.worlds.orbiters.view import OrbitersView

from ...common import theme
from ...session.session import Session
from ...view.board.cards import Card, Ranking
from ...view.painting import PaintedItem, draw_box, draw_text, round_pen
from ...view.scene import Draggable
from .colour_scheme import ColourScheme
from .symbols import FONT_SIZE, paint_badge, paint_wedge

LEFT, WIDE = 818, 344
AREA = QRectF(LEFT - 2, -2, WIDE + 4, 604)
PHASE_ROW = QRectF(LEFT, 0, WIDE, 50)
PHASE_TEXT = QRectF(LEFT, 54, WIDE, 24)
CARDS = QRectF(LEFT, 90, WIDE, 356)
RULER = QRectF(LEFT, 452, WIDE, 78)
RECORD = QRectF(LEFT, 546, WIDE, 54)
CARD_SCALE = 1.4  # a ranking is drawn for units of about a pixel, and the field's are smaller
HEADING = 18
RULER_MARKS = {1: "1", 1e-5: "10⁻⁵", 1e-10: "10⁻¹⁰", 1e-15: "10⁻¹⁵"}

_TOP_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignTop
WIDE_FAN, HAIR_THIN = 0.25, 1e-3  # spreads, in radians
FEW_PLACES = 0.25  # as a share of the Waves


@dataclass(frozen=True)
class Phase:
    """One of the three phases of the search, with its description for each goal."""

    title: str
    endurance: str
    artillery: str
    spread: float  # of the wedge in its icon


PHASES = EXPLORE, NARROW, REFINE = (
    Phase("Explore", "Wide fans, from many places", "Wide fans, in all directions", 0.6),
    Phase("Narrow", "A few places, and narrowing fans", "The fans close in on good aims", 0.18),
    Phase("Refine", "One place, and a hair-thin beam", "A fine beam, tuned to the target", 0),
)


def phase_of(view: OrbitersView) -> Phase:
    waves = view.waves
    spread, places = np.median(waves.genes[:, SPREAD]), waves.places
    if places > max(1, FEW_PLACES * len(waves)) or spread > WIDE_FAN:
        return EXPLORE
    on_target = view.params.artillery and meets_goal(view.champion.flight, view.params)
    return REFINE if places == 1 and (spread < HAIR_THIN or on_target) else NARROW


def short(fitness: int) -> str:
    return f"{fitness:,}" if fitness < 100_000 else f"{fitness // 1_000:,}k"


def cards_of(waves: Waves) -> list[Card]:
    columns = (waves.ids, waves.fitness, waves.families, waves.genes)
    return [
        Card(id, short(fitness), (family, genes[ANGLE], genes[SPREAD]))
        for id, fitness, family, genes in zip(*(each.tolist() for each in columns), strict=True)
    ]


class Sidebar:
    def __init__(self, scene: QGraphicsScene, session: Session, scheme: ColourScheme) -> None:
        self._scheme, self._colours = scheme, theme.current()
        self._notes = PaintedItem(scene, AREA)
        area = QRectF(CARDS.topLeft() / CARD_SCALE, CARDS.size() / CARD_SCALE)
        self._ranking = Ranking(session, area, self._paint_card, aspect=1.17)
        self._ranking.setScale(CARD_SCALE)
        scene.addItem(self._ranking)
        self._heading, self._room = "", 0

    def show_view(self, view: OrbitersView) -> None:
        self._notes.display(partial(self._paint_notes, view))
        measure = "points" if view.params.artillery else "steps flown"
        self._heading = f"Fans of launches, by {measure}"
        self._room = len(view.waves)
        self.show_cards(cards_of(view.waves))

    def show_cards(self, cards: list[Card]) -> None:
        self._ranking.show_cards(cards, self._heading, self._room)

    def draggable_at(self, at: QPointF) -> Draggable | None:
        return self._ranking.draggable_at(at / CARD_SCALE)

    def _paint_card(self, painter: QPainter, area: QRectF, card: Card) -> None:
        family, angle, spread = card.subject
        paint_badge(painter, area, angle, spread, self._scheme.family(family))

    def _paint_notes(self, view: OrbitersView, painter: QPainter) -> None:
        self._paint_phases(painter, view)
        self._paint_ruler(painter, view.waves)
        title = f"Champion (generation {view.champion.found:,})"
        self._write(painter, RECORD.adjusted(30, 0, 0, 0), title, heading=True)
        self._write(painter, RECORD.adjusted(0, 25, 0, 0), f"It {outcome(view.champion.flight)}")
        painter.setPen(round_pen(QColor(self._scheme.champion), 3.5))
        painter.drawLine(RECORD.topLeft() + QPointF(2, 12), RECORD.topLeft() + QPointF(22, 12))

    def _paint_phases(self, painter: QPainter, view: OrbitersView) -> None:
        colours, now = self._colours, phase_of(view)
        width = (PHASE_ROW.width() + 4) / len(PHASES)
        for index, phase in enumerate(PHASES):
            box = QRectF(LEFT + index * width, PHASE_ROW.top(), width - 4, PHASE_ROW.height())
            ink = colours.on_accent if phase is now else colours.muted
            fill = colours.accent if phase is now else colours.surface
            draw_box(painter, box, 6, fill, colours.line)
            apex = QPointF(box.left() + 8, box.center().y())
            paint_wedge(painter, apex, 22, 0, phase.spread, ink)
            draw_text(painter, box.adjusted(32, 0, 0, 0), phase.title, FONT_SIZE, ink, bold=True)
        self._write(painter, PHASE_TEXT, now.artillery if view.params.artillery else now.endurance)

    def _paint_ruler(self, painter: QPainter, waves: Waves) -> None:
        """Plot the spreads on a log scale, since they soon become too narrow to see."""
        self._write(painter, RULER, "Width of each fan (radians)", heading=True)
        line = RULER.top() + 42

        def along(spread: float) -> float:
            share = math.log(max(spread, MIN_SPREAD) / MAX_SPREAD, MIN_SPREAD / MAX_SPREAD)
            return LEFT + 7 + share * (WIDE - 14)

        painter.setPen(round_pen(QColor(self._colours.muted), 1.2))
        painter.drawLine(QPointF(LEFT, line), QPointF(LEFT + WIDE, line))
        painter.setFont(theme.font(FONT_SIZE - 1))
        for spread, text in RULER_MARKS.items():
            x = along(spread)
            painter.drawLine(QPointF(x, line), QPointF(x, line + 10))
            painter.drawText(QRectF(x - 30, line + 11, 60, 22), Qt.AlignmentFlag.AlignCenter, text)
        painter.setPen(QPen(QColor(self._colours.stage), 1))
        rows = zip(waves.genes[:, SPREAD].tolist(), waves.families.tolist(), strict=True)
        for spread, family in reversed(list(rows)):
            painter.setBrush(theme.faded(self._scheme.family(family), 0.85))
            painter.drawEllipse(QPointF(along(spread), line), 6, 6)

    def _write(self, painter: QPainter, area: QRectF, text: str, *, heading: bool = False) -> None:
        colours = self._colours
        size, colour = (HEADING, colours.muted) if heading else (FONT_SIZE, colours.text)
        draw_text(painter, area, text, size, colour, _TOP_LEFT, bold=heading)
