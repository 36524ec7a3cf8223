"""A chart's legend: the name and value of each curve, which can be pointed at and clicked."""

import math
from dataclasses import dataclass

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from ..common import theme
from ..common.widgets import tip

SWATCH, GAP = 18, 12
MOST_SPARE = 36  # px that an entry keeps from a longer value, so that rows hold still


@dataclass(frozen=True)
class LegendEntry:
    title: str
    pen: QPen
    value: str = ""
    help: str = ""
    symbol: str = ""  # a character that is drawn in place of a line


def format_number(value: float) -> str:
    """Write a value in a few characters."""
    if math.isnan(value):
        return "–"
    return f"{value:,.0f}" if 100 <= abs(value) < 1e12 else f"{value:.3g}"


class Legend(QWidget):
    pointed_changed = Signal()
    clicked = Signal(str)  # a title

    def __init__(self, for_file: bool = False) -> None:
        super().__init__()
        self.entries: list[LegendEntry] = []
        self.note = ""  # follows the entries, and says what they leave unsaid
        self.pointed: str | None = None  # a title
        self.hidden: set[str] = set()  # titles
        self._for_file = for_file
        self._places: list[QRectF] = []
        self._note_place = QRectF()
        self._widths: dict[str, float] = {}  # by title
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAccessibleName("Legend")
        self.setAccessibleDescription("Left and right pick an entry; Enter clicks it.")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def show_entries(self, entries: list[LegendEntry], note: str = "") -> None:
        self.entries, self.note = entries, note
        self.setAccessibleName(", ".join(["Legend", *(f"{e.title} {e.value}" for e in entries)]))
        metrics, before, self._widths = self.fontMetrics(), self._widths, {}
        x, y, height = float(GAP), 2.0, metrics.height() + 1 + 3 * self._for_file

        def next_place(width: float) -> QRectF:
            nonlocal x, y
            if x + width > self.width() and x > GAP:
                x, y = GAP, y + height
            x += width + GAP
            return QRectF(x - width - GAP, y, width, height)

        for entry in entries:
            needed = SWATCH + 4 + metrics.horizontalAdvance(f"{entry.title} {entry.value}")
            spare = before.get(entry.title, 0) - needed
            self._widths[entry.title] = needed + (spare if 0 < spare <= MOST_SPARE else 0)
        self._places = [next_place(self._widths[entry.title]) for entry in entries]
        self._note_place = next_place(metrics.horizontalAdvance(note)) if note else QRectF()
        self.setFixedHeight(round(y + height) if entries else 0)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours = theme.LIGHT if self._for_file else theme.current()
        middle = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for entry, place in zip(self.entries, self._places, strict=True):
                if entry.title == self.pointed:
                    painter.fillRect(place.adjusted(-4, 0, 4, 0), QColor(colours.wash))
                painter.setOpacity(0.35 if entry.title in self.hidden else 1)
                painter.setPen(entry.pen)
                start = QPointF(place.left(), place.center().y())
                if entry.symbol:
                    swatch = QRectF(place.left(), place.top(), SWATCH, place.height())
                    painter.drawText(swatch, Qt.AlignmentFlag.AlignCenter, entry.symbol)
                else:
                    painter.drawLine(start, start + QPointF(SWATCH, 0))
                words = place.adjusted(SWATCH + 4, 0, GAP, 0)
                painter.setPen(QColor(colours.text))
                painter.drawText(words, middle, entry.title)
                words.adjust(self.fontMetrics().horizontalAdvance(entry.title + " "), 0, 0, 0)
                painter.setPen(QColor(colours.muted))
                painter.drawText(words, middle, entry.value)
                painter.setOpacity(1)
            painter.setPen(QColor(colours.muted))
            painter.drawText(self._note_place, middle, self.note)
            if self.hasFocus():
                painter.setPen(QColor(colours.accent))
                painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 4, 4)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self.show_entries(self.entries, self.note)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        placed = zip(self.entries, self._places, strict=True)
        self._point(next((entry for entry, at in placed if at.contains(event.position())), None))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)
        self._click()

    def leaveEvent(self, event: QEvent) -> None:
        self._point(None)

    def focusOutEvent(self, event: QEvent) -> None:
        self._point(None)
        self.update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right) and self.entries:
            now = next((i for i, each in enumerate(self.entries) if each.title == self.pointed), -1)
            onward = 1 if event.key() == Qt.Key.Key_Right else -1
            self._point(self.entries[(now + onward) % len(self.entries)])
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._click()
        else:
            super().keyPressEvent(event)

    def _point(self, entry: LegendEntry | None) -> None:
        if (title := entry.title if entry else None) != self.pointed:
            self.pointed = title
            self.setToolTip(tip(entry.help if entry else ""))
            self.pointed_changed.emit()
            self.update()

    def _click(self) -> None:
        if self.pointed is not None:
            self.clicked.emit(self.pointed)
