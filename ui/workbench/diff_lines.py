"""One line of a diff, drawn. Its sign tells what its colour does."""

from typing import NamedTuple

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QGuiApplication, QPainter

from .. import theme
from .diff import Pair, changed_spans

REMOVED, ADDED, SAME = "−", "+", ""
SIGN_WIDTH = 18


class Line(NamedTuple):
    sign: str
    text: str
    other: str | None = None  # what it replaces, or is replaced by

    def __str__(self) -> str:
        return f"{self.sign} {self.text}".strip()


def sides(pair: Pair) -> tuple[Line | None, Line | None]:
    """The old line and the new."""
    old, new = (REMOVED, ADDED) if pair.differs else (SAME, SAME)
    return (
        None if pair.old is None else Line(old, pair.old, pair.new),
        None if pair.new is None else Line(new, pair.new, pair.old),
    )


def changes(pairs: list[Pair]) -> list[Line]:
    return [line for pair in pairs if pair.differs for line in sides(pair) if line]


def paint_line(painter: QPainter, area: QRectF, line: Line) -> None:
    colours = theme.current()
    colour = {REMOVED: colours.bad, ADDED: colours.good, SAME: colours.muted}[line.sign]
    font = QGuiApplication.font() if " " in line.text else theme.fixed_font()
    metrics, words = QFontMetricsF(font), area.adjusted(SIGN_WIDTH, 0, -2, 0)
    painter.save()
    painter.setClipRect(area)
    painter.setFont(font)
    if line.sign:
        painter.fillRect(area, theme.faded(colour, 0.1))
    for span in changed_spans(line.text, line.other) if line.sign and line.other else ():
        left, right = (words.left() + metrics.horizontalAdvance(line.text[:at]) for at in span)
        painter.fillRect(
            QRectF(left, area.top(), right - left, area.height()), theme.faded(colour, 0.28)
        )
    painter.setPen(QColor(colour))
    sign = QRectF(area.left(), area.top(), SIGN_WIDTH, area.height())
    painter.drawText(sign, Qt.AlignmentFlag.AlignCenter, line.sign)
    painter.setPen(QColor(colours.text if line.sign else colours.muted))
    shown = metrics.elidedText(line.text, Qt.TextElideMode.ElideRight, words.width())
    painter.drawText(words, Qt.AlignmentFlag.AlignVCenter, shown)
    painter.restore()
