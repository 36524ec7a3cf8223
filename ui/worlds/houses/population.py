"""The population as ranked cards."""

from collections.abc import Iterable

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from sandbox.worlds.houses.params import Puzzle
from sandbox.worlds.houses.state import Pool
from sandbox.worlds.houses.streets import survey

from ...view.board.cards import Card
from .town import draw_fitted


def cards_of(pool: Pool, slots: Iterable[int], puzzle: Puzzle) -> list[Card]:
    ids, fitness = pool.ids.tolist(), pool.fitness.tolist()
    return [Card(ids[slot], str(fitness[slot]), (pool.layouts[slot], puzzle)) for slot in slots]


def card_aspect(puzzle: Puzzle) -> float:
    """The town's aspect ratio, limited so that a caption still fits."""
    return min(max(puzzle.width / puzzle.height, 0.6), 3)


def paint_card(painter: QPainter, room: QRectF, card: Card) -> None:
    draw_fitted(survey(*card.subject), painter, room)
