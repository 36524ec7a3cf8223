"""How the two futures that are compared are marked: a letter, a colour and a kind of line."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from sandbox.analysis.futures.wording import LETTERS

from ..common import theme
from ..common.widgets import column, draw_text, holding, label, row, tip
from .chart import Chart, Table
from .figure import WIDTH, Figure, on_white
from .items import pen_of

A, B = 0, 1
BADGE, SAMPLE, GAP = 20, 26, 5  # px
FAINT = 0.85  # the opacity of B's lines
Style = Qt.PenStyle


def side_pen(side: int, colour: str | QColor, width: float, dashed: bool = False) -> QPen:
    """The pen for a line of one future. Those of B are dotted."""
    if side == A:
        return pen_of(colour, width, Style.DashLine if dashed else Style.SolidLine)
    faint = theme.faded(colour, FAINT * QColor(colour).alphaF())
    return pen_of(faint, width + 0.4, Style.DashDotLine if dashed else Style.DotLine)


class Badge(QWidget):
    """A future's letter on its colour, with a sample of its line if that is wanted."""

    def __init__(self, side: int, *, with_line: bool = False, for_file: bool = False) -> None:
        super().__init__()
        self._side, self._for_file = side, for_file
        self.setFixedSize(BADGE + (GAP + SAMPLE) * with_line, BADGE)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours = theme.LIGHT if self._for_file else theme.current()
        with QPainter(self) as painter:
            _paint_letter(painter, self._side, colours)
            painter.setPen(side_pen(self._side, colours.text, 2))
            painter.drawLine(QLineF(BADGE + GAP, BADGE / 2, BADGE + GAP + SAMPLE, BADGE / 2))


class Spine(QWidget):
    """A future's letter and name, running down the edge of its page of plots."""

    def __init__(self, side: int) -> None:
        super().__init__()
        self._side, self.name = side, ""
        self.setFixedWidth(BADGE)

    def show_name(self, name: str) -> None:
        if name != self.name:
            self.name = name
            self.setToolTip(tip(name))
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, room = theme.current(), self.height() - BADGE - GAP
        with QPainter(self) as painter:
            painter.setFont(theme.font(11))
            length = min(room, painter.fontMetrics().horizontalAdvance(self.name) + 2)
            painter.save()
            painter.translate(0, BADGE + GAP + length)
            painter.rotate(-90)
            draw_text(painter, QRectF(0, 0, length, BADGE), self.name, _colour(self._side, colours))
            painter.restore()
            _paint_letter(painter, self._side, colours)


def _colour(side: int, colours: theme.Theme) -> str:
    return colours.accent if side == A else colours.warn


def _paint_letter(painter: QPainter, side: int, colours: theme.Theme) -> None:
    square = QRectF(0, 0, BADGE, BADGE)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Style.NoPen)
    painter.setBrush(QColor(_colour(side, colours)))
    painter.drawRoundedRect(square, 5, 5)
    painter.setPen(QColor(colours.on_accent))
    painter.setFont(theme.font(13, bold=True))
    painter.drawText(square, Qt.AlignmentFlag.AlignCenter, LETTERS[side])


def pair_charts(one: QWidget, other: QWidget | None) -> None:
    """Give the charts of two like pages the same axes. With no `other`, part them again."""

    def charts(page: QWidget) -> list[Chart]:
        return [page] if isinstance(page, Chart) else page.findChildren(Chart)

    ours, theirs = charts(one), charts(other) if other else []
    for at, chart in enumerate(ours):
        chart.pair_with(theirs[at] if len(ours) == len(theirs) else None)


def both_figures(names: Sequence[str], figures: Sequence[Figure]) -> Figure:
    """Put one future's figure above the other's. The table's column `run` names the future."""
    pair_charts(figures[A].widget, figures[B].widget)
    parts: list[QWidget] = []
    for side, (name, figure) in enumerate(zip(names, figures, strict=True)):
        heading = label(name)
        heading.setStyleSheet("font-size: 15px; font-weight: 600")
        figure.widget.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen, False)
        figure.widget.setFixedSize(figure.widget.size())
        named = row(Badge(side, for_file=True), heading, margin=6)
        parts.append(holding(column(named, figure.widget, spacing=0)))
        figure.widget.show()
    page = on_white(parts, WIDTH + 12)
    return Figure(figures[A].title, page, lambda: _stacked(names, [it.table() for it in figures]))


def _stacked(names: Sequence[str], tables: Sequence[Table]) -> Table:
    """One table under the other. A column that only one has is empty in the other."""
    lengths = [len(next(iter(table.values()), ())) for table in tables]
    stacked = {
        title: np.concatenate(
            [
                table[title].astype(object) if title in table else np.full(length, "", object)
                for table, length in zip(tables, lengths, strict=True)
            ]
        )
        for title in dict.fromkeys(title for table in tables for title in table)
    }
    return stacked | {"run_" if "run" in stacked else "run": np.repeat(names, lengths)}
