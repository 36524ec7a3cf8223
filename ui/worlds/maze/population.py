"""A population as the scene shows it: cards in the ranking, and lines on the board."""

from collections.abc import Container, Iterable
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPen

from sandbox.worlds.maze.grid import Maze
from sandbox.worlds.maze.state import Walkers
from sandbox.worlds.maze.view import Walk, trace

from ...common import theme
from ...view.board.cards import Card
from ...view.painting import placed, round_pen
from ...view.polygons import polygon
from . import colour_scheme
from .board import Picture, WalkLine
from .ground import Ground
from .symbols import Points

BOLD = 0.17
PODIUM_LANES = (0, -0.21, 0.21)
THUMBNAIL_DETAIL = 6  # points of a walk for each unit of a picture's width
RANKED = "Best first, by the distance left"
MOST_HAIRLINES = 100
MOST_HAIRLINE_STEPS = 30_000  # in all of them together


class PopulationWalks:
    """A population's walks, each of which is traced when it is first drawn."""

    def __init__(self, maze: Maze, walkers: Walkers) -> None:
        self.maze, self.walkers = maze, walkers
        self.ids: list[int] = walkers.records["id"].tolist()
        self._walks: dict[int, Walk] = {}

    @property
    def ranked(self) -> list[int]:
        slots: list[int] = self.walkers.ranking.tolist()
        return slots

    def walk(self, slot: int) -> Walk:
        if slot not in self._walks:
            self._walks[slot] = trace(self.maze, self.walkers.genome(slot))
        return self._walks[slot]

    def cards(
        self, slots: Iterable[int], ringed: Container[int] = (), *, scored: bool = True
    ) -> list[Card]:
        ring = theme.current().warn
        scores = self.walkers.records[["fitness", "moves", "killed"]].tolist()
        return [
            Card(
                self.ids[slot],
                _caption(*scores[slot]) if scored else "",
                (self, slot),
                ring if slot in ringed else None,
            )
            for slot in slots
        ]

    def ranked_cards(self) -> list[Card]:
        cards = self.cards(self.ranked)
        for place, colour in enumerate(colour_scheme.current().podium[: len(cards)]):
            cards[place] = replace(cards[place], accent=colour)
        return cards

    def stroke(self, slot: int, colour: str, badge: str = "", lane: float = 0) -> WalkLine:
        return WalkLine(self.walk(slot).path, colour, BOLD, lane, badge)

    def podium(self) -> list[WalkLine]:
        """The lines of the best three walks, with the best drawn last."""
        places = zip(self.ranked, colour_scheme.current().podium, "123", PODIUM_LANES, strict=False)
        return [self.stroke(*place) for place in places][::-1]

    def hairlines(self, slots: Iterable[int]) -> list[WalkLine]:
        """Thin lines for these walks, up to a number that can be drawn quickly."""
        most = min(MOST_HAIRLINES, MOST_HAIRLINE_STEPS // self.walkers.genes.shape[1])
        colours = colour_scheme.current().walks
        return [
            WalkLine(self.walk(slot).path, colours[slot % 2], lane=float(_lane(slot)))
            for slot, _ in zip(slots, range(most), strict=False)
        ]

    def ends(self) -> Points:
        """Where each scored walk ends, in its own lane; NaN where a dot would hide a bomb."""
        lanes = np.where(self.walkers.records["killed"], np.nan, _lane(np.arange(len(self.ids))))
        return self.maze.points(self.walkers.records["end"]) + (0.5 + lanes[:, np.newaxis])

    def picture(self, *, everyone: bool) -> Picture:
        if not everyone:
            return Picture(self.podium())
        return Picture([*self.hairlines(self.ranked[3:]), *self.podium()], self.ends())


def _caption(fitness: float, moves: int, killed: bool) -> str:
    """The distance left, or the moves of a solution, in four characters."""
    left = -fitness
    if killed:
        return "×"
    if not left:
        return f"✓{moves}" if moves < 1_000 else "✓"
    if left >= 999.5:
        return f"{left / 1_000:.1f}k"
    return f"{left:.1f}" if left < 99.95 else f"{left:.0f}"


def _lane(slots: int | Points) -> Points:
    """Each walk's offset from the middle of a corridor. The golden ratio spreads them evenly."""
    return (np.asarray(slots) * 0.618034 % 1 - 0.5) * 0.64


def draw_thumbnail(painter: QPainter, area: QRectF, ground: Ground, walk: Walk) -> None:
    """Draw one walk on a faint copy of the maze."""
    maze, colours = ground.maze, theme.current()
    scale = min(area.width() / maze.columns, area.height() / maze.rows)
    corner = area.center() - QPointF(maze.columns, maze.rows) * scale / 2
    colour = colours.good if walk.solved else colours.bad if walk.killed else colours.accent
    with placed(painter, corner.x(), corner.y(), scale):
        opacity = painter.opacity()
        painter.setOpacity(0.3 * opacity)
        ground.draw_small(painter)
        painter.setOpacity(opacity)
        painter.setPen(QPen(QColor(colour), 0))
        every = len(walk.path) // round(THUMBNAIL_DETAIL * area.width() + 1) + 1
        painter.drawPolyline(polygon(walk.path[::-every] + 0.5))
        painter.setPen(round_pen(colour, 3.5 / scale))
        painter.drawPoint(QPointF(walk.end[0] + 0.5, walk.end[1] + 0.5))
