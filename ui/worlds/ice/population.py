"""The population as cards, half on either side of the board."""

import math
from collections.abc import Sequence
from functools import lru_cache, partial

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QPixmap

from sandbox.util.text import counted
from sandbox.worlds.ice.genome import Genes
from sandbox.worlds.ice.view import Board

from ...common import theme
from ...session.session import Session
from ...view.board.cards import HEADING, card_slots
from ...view.painting import END, START, draw_box, draw_text, grown, square_picture
from ...view.scene import Draggable
from .items import LEFT_SIDE, RIGHT_SIDE, WHOLE, ItemSet, SceneItem
from .symbols import abbreviated, paint_badge, paint_miniature

GAP = 4
MOST_CARDS = 120  # past this, the worst are left out and counted


@lru_cache(maxsize=4)
def slots_for(population: int) -> tuple[QRectF, ...]:
    """A place for each rank, in rows: the better half on the left."""
    count = min(population, MOST_CARDS)
    half = math.ceil(count / 2)
    columns = 2 if half <= 10 else math.ceil(math.sqrt(half * 0.7))
    rows = max(5, math.ceil(half / columns))
    width = (LEFT_SIDE.width() + GAP) / columns - GAP
    height = (LEFT_SIDE.height() - HEADING + GAP) / rows - GAP
    left, right = (
        card_slots(QRectF(side.x(), side.y() + HEADING, width, height), columns, half, GAP)
        for side in (LEFT_SIDE, RIGHT_SIDE)
    )
    return (*left, *right)[:count]


def portrait(genes: Genes, side: int, ratio: float = 1) -> QPixmap:
    return square_picture(side, ratio, partial(paint_miniature, genes=genes), side / 40)


class BoardCard(SceneItem):
    """The card of one board. Its `area` is at the origin, and it is moved with `setPos`."""

    def __init__(self, parent: "PopulationCards", size: QRectF) -> None:
        super().__init__(parent, QRectF(QPointF(), size.size()))
        self.board = Board(0, b"", 0, 0)
        self.label = ""  # its rank, or that it is new
        self.ring: str | None = None
        self._population, self._detailed = parent, False

    def show_board(self, board: Board, label: str, *, detailed: bool = True) -> None:
        if (board, label, detailed) != (self.board, self.label, self._detailed):
            self.board, self.label, self._detailed = board, label, detailed
            self.update()

    def set_ring(self, ring: str | None) -> None:
        if ring != self.ring:
            self.ring = ring
            self.update()

    @property
    def wide(self) -> bool:
        return self.area.width() > 1.5 * self.area.height()

    @property
    def picture(self) -> QRectF:
        """Where its board is drawn."""
        if self.wide:
            return QRectF(6, 6, self.area.height() - 12, self.area.height() - 12)
        side = min(self.area.width(), self.area.height() - 11) - 5
        return QRectF((self.area.width() - side) / 2, 3, side, side)

    def draw(self, painter: QPainter) -> None:
        colours, session, board = theme.current(), self._population.session, self.board
        ring = self.ring or (colours.warn if board.id in session.selection.highlighted else None)
        ring = ring or (colours.accent if board.id == session.selection.id else None)
        draw_box(painter, self.area, 6, colours.surface, ring or colours.line, 2.5 if ring else 1)
        paint_miniature(painter, self.picture, board.genes, routes=self._detailed)
        if not board.fitness:
            draw_box(painter, grown(self.picture, 1.5), 3, theme.faded(colours.surface, 0.55))
        ink = colours.text if board.fitness else colours.bad
        fitness = abbreviated(board.fitness) if board.fitness else "dead"
        if self.wide:
            text = self.area.adjusted(self.picture.right() + 3, 5, -5, -5)
            top = text.adjusted(0, 0, 0, 14 - text.height())
            draw_text(painter, top, self.label, 11, colours.muted, END)
            draw_text(painter, text, fitness, 19 if len(fitness) < 4 else 14, ink, END, bold=True)
            genes = top.translated(0, text.height() - 14).adjusted(-8, 0, 0, 0)
            draw_text(painter, genes, counted(len(board.genes), "gene"), 9, colours.muted, END)
        else:
            draw_text(painter, self.area.adjusted(0, self.picture.bottom(), 0, 0), fitness, 9, ink)
        if self._detailed and board.evaluation.irreducible:
            paint_badge(painter, QRectF(self.picture.x() + 2, self.picture.y() + 2, 18, 13))

    def press(self, at: QPointF) -> Draggable:
        genes = self.board.genes
        return Draggable(self.board.id, lambda: portrait(genes, 72))

    def hover(self, at: QPointF | None) -> str:
        board = self.board
        return f"Board {board.id}: fitness {board.fitness:,}. Click to select it."


class PopulationCards(ItemSet):
    """The population's cards, one for each rank.

    Unlike in a `Ranking`, each card is an item with its own cached picture, so that it can slide.
    """

    def __init__(self, session: Session, population: int) -> None:
        super().__init__()
        self.session = session
        self.slots = slots_for(population)
        self._places = _Places(self, population)
        self.cards = [BoardCard(self, slot) for slot in self.slots]
        self.setZValue(1)

    def show_boards(self, boards: Sequence[Board], *, detailed: bool = True) -> None:
        """Show these boards in order, and leave the other places empty."""
        for place, (card, slot) in enumerate(zip(self.cards, self.slots, strict=True)):
            card.setVisible(place < len(boards))
            card.setPos(slot.topLeft())
            card.setOpacity(1)
            card.set_ring(None)
            if place < len(boards):
                card.show_board(boards[place], f"#{place + 1}", detailed=detailed)

    def set_titles(self, left: str = "The fittest", right: str = "The least fit") -> None:
        if self._places.headings != (left, right):
            self._places.headings = (left, right)
            self._places.update()

    def card_of(self, id: int) -> BoardCard | None:
        return next((c for c in self.cards if c.isVisibleTo(self) and c.board.id == id), None)

    def redraw(self) -> None:
        for card in self.cards:
            card.update()


class _Places(SceneItem):
    def __init__(self, parent: PopulationCards, population: int) -> None:
        super().__init__(parent, WHOLE)
        self.headings = ("", "")
        self._slots, self._hidden = parent.slots, population - len(parent.slots)
        self.setEnabled(False)

    def draw(self, painter: QPainter) -> None:
        colours, headings = theme.current(), self.headings
        if self._hidden:
            headings = (f"The best {len(self._slots)}", f"{self._hidden:,} more are not shown")
        for side, text in zip((LEFT_SIDE, RIGHT_SIDE), headings, strict=True):
            line = QRectF(side.x() + 2, side.y() - 3, side.width() - 4, HEADING - 1)
            draw_text(painter, line, text, 12, colours.text, START, bold=True)
        for slot in self._slots:
            draw_box(painter, grown(slot, -1), 6, theme.faded(colours.line, 0.45))
