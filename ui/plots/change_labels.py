"""Mark where a lesson's world was changed: a line down a plot, and a label above it."""

from collections.abc import Callable, Iterator, Sequence

from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter

from sandbox.analysis.charts.changes import Change

from .items import pen_of

GAP = 8  # px between two labels


def label_places(
    changes: Sequence[Change], x_of: Callable[[int], float], area: QRectF, metrics: QFontMetrics
) -> Iterator[tuple[str, QRectF]]:
    """Place each title over its line. One that repeats the last, or has no room, is left out."""
    free, last = area.left(), ""
    for step, title in changes:
        x, width = x_of(step), metrics.horizontalAdvance(title)
        left = min(max(x - width / 2, free), area.right() - width)
        if title != last and free <= left <= x:
            yield title, QRectF(left, area.top() - metrics.height(), width, metrics.height())
            free, last = left + width + GAP, title


def paint_changes(
    painter: QPainter,
    changes: Sequence[Change],
    x_of: Callable[[int], float],
    area: QRectF,
    colour: str,
) -> None:
    """Mark the changes that lie within a plot's area. `x_of` gives a step's place in pixels."""
    shown = [each for each in changes if area.left() <= x_of(each.step) <= area.right() + 1]
    painter.setPen(pen_of(colour, 1))
    for each in shown:
        painter.drawLine(QLineF(x_of(each.step), area.top(), x_of(each.step), area.bottom()))
    painter.setPen(QColor(colour))
    for title, place in label_places(shown, x_of, area, painter.fontMetrics()):
        painter.drawText(place, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, title)
