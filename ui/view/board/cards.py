"""A population as a grid of ranked cards, for a board's scene."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPixmap
from PySide6.QtWidgets import QGraphicsItem, QGraphicsObject

from ...common import theme
from ...common.widgets import painted
from ...session.session import Session
from ..painting import draw_box
from ..scene import Draggable

HEADING = 20
CAPTION = 14
GAP = 3
MIN_WIDTH = 16  # if cards would be narrower, the worst are left out
MIN_CAPTIONED_WIDTH = 28


@dataclass(frozen=True)
class Card:
    id: int
    caption: str  # its fitness, in a few characters
    subject: Any = None  # for the painter
    accent: str | None = None  # the colour of its border
    opacity: float = 1


# Draws a card's subject into a rectangle.
CardPainter = Callable[[QPainter, QRectF, Card], None]


def card_slots(first: QRectF, columns: int, count: int, gap: float) -> list[QRectF]:
    """Lay out `count` rectangles like `first` in rows, with a gap between them."""
    across, down = first.width() + gap, first.height() + gap
    places = (divmod(index, columns) for index in range(count))
    return [first.translated(x * across, y * down) for y, x in places]


class Ranking(QGraphicsObject):
    """A grid of cards, with a coloured border on the selected and the highlighted ones.

    Keep the item at the scene's origin.
    """

    def __init__(
        self, session: Session, area: QRectF, painter: CardPainter, aspect: float = 1
    ) -> None:
        super().__init__()
        self.area, self.aspect = area, aspect  # a picture's width over its height
        self._session, self._paint_subject = session, painter
        self._cards: Sequence[Card] = ()
        self._heading = ""
        self._slots: list[QRectF] = []
        self._laid_out: object = None
        self.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
        session.selection.changed.connect(self._repaint)
        session.selection.highlight_changed.connect(self._repaint)

    def show_cards(self, cards: Sequence[Card], heading: str = "Best first", room: int = 0) -> None:
        """Show these cards. `room` keeps space for that many, so that none moves as more come."""
        self._cards, self._heading = cards, heading
        count = max(len(cards), room, 1)
        if self._laid_out != (shape := (count, QRectF(self.area), self.aspect)):
            self.prepareGeometryChange()
            self._laid_out, self._slots = shape, self._lay_out(count)
        self.update()

    def rect_of(self, id: int) -> QRectF | None:
        return next((slot for card, slot in self._placed() if card.id == id), None)

    def card_at(self, at: QPointF) -> Card | None:
        return next((card for card, slot in self._placed() if slot.contains(at)), None)

    def draggable_at(self, at: QPointF) -> Draggable | None:
        card = self.card_at(at)
        return None if card is None else Draggable(card.id, lambda: self.picture(card))

    def picture(self, card: Card, side: int = 72) -> QPixmap:
        whole = QRectF(0, 0, side, round(side / self.aspect) + CAPTION)
        slot = whole.adjusted(1, 1, -1, -1)
        return painted(whole.size(), 1, lambda painter: self._paint_card(painter, slot, card))

    def boundingRect(self) -> QRectF:
        return self.area.adjusted(-2, -2, 2, 2)

    def paint(self, painter: QPainter, *_: object) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        hidden = len(self._cards) - len(self._slots)
        heading = self._heading + (f" · {hidden:,} more not shown" if hidden > 0 else "")
        painter.setFont(theme.font(13, bold=True))
        painter.setPen(QColor(theme.current().muted))
        painter.drawText(self.area, Qt.AlignmentFlag.AlignLeft, heading)
        painter.setFont(theme.font(11))
        for card, slot in self._placed():
            self._paint_card(painter, slot, card)

    def _repaint(self) -> None:
        self.update()

    def _placed(self) -> "zip[tuple[Card, QRectF]]":
        return zip(self._cards, self._slots, strict=False)

    def _lay_out(self, count: int) -> list[QRectF]:
        """The cards' rectangles, in the fewest columns that hold `count` cards."""
        area = self.area.adjusted(0, HEADING, GAP, GAP)
        for columns in range(1, max(1, int(area.width() // (MIN_WIDTH + GAP))) + 1):
            width = area.width() / columns - GAP
            height = width / self.aspect + (CAPTION if width >= MIN_CAPTIONED_WIDTH else 0)
            rows = math.floor(area.height() / (height + GAP))
            if rows * columns >= count:
                break
        first = QRectF(area.x(), area.y(), width, height)
        return card_slots(first, columns, min(count, rows * columns), GAP)

    def _paint_card(self, painter: QPainter, slot: QRectF, card: Card) -> None:
        colours, session = theme.current(), self._session
        ring = colours.warn if card.id in session.selection.highlighted else card.accent
        ring = colours.accent if card.id == session.selection.id else ring
        painter.save()
        painter.setOpacity(card.opacity)
        draw_box(painter, slot, 3, colours.surface, ring or colours.line, 2.5 if ring else 0.8)
        picture = slot.adjusted(2, 2, -2, -2)
        if slot.width() >= MIN_CAPTIONED_WIDTH:
            picture.adjust(0, 0, 0, -CAPTION)
            painter.setPen(QColor(colours.text))
            foot = Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignBottom
            painter.drawText(slot.adjusted(0, 0, 0, -1), foot, card.caption)
        self._paint_subject(painter, picture, card)
        painter.restore()
