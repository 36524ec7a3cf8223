"""The pyqtgraph items that charts are drawn with.

pyqtgraph draws in data coordinates with cosmetic pens, which come out too thin in a sharp PNG and
do not scale in an SVG. For files, these items draw in pixels with ordinary pens.
"""

from collections.abc import Callable, Iterable, Sequence

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPen, QTransform

from sandbox.analysis.charts.clock import Clock

from ..common import theme

LABEL_GAP = 4  # px between two labels of an x axis
GENERATION_GAP = 48  # the least px between two ticks of an axis of generations

Ticks = list[tuple[float | None, list[float]]]

THEORY_WIDTH, THEORY_OPACITY = 7, 0.25


def pen_of(
    colour: str | QColor, width: float = 1, style: Qt.PenStyle = Qt.PenStyle.SolidLine
) -> QPen:
    return QPen(QColor(colour), width, style, Qt.PenCapStyle.FlatCap, Qt.PenJoinStyle.RoundJoin)


def theory_pen(colour: str) -> QPen:
    """The pen for what theory expects: a wide, pale band."""
    return pen_of(theme.faded(colour, THEORY_OPACITY), THEORY_WIDTH)


def format_tick(value: float) -> str:
    return f"{value + 0.0:,.10g}".replace("-", "−")


def _round_up(least: float) -> float:
    """The first of 1, 2, 5, 10, 20 and so on, or of their tenths, that is at least so much."""
    gaps = 10 ** np.floor(np.log10(least)) * np.array([1, 2, 5, 10])
    return float(gaps[gaps >= least][0])


def are_whole(samples: Iterable[ArrayLike]) -> bool:
    """Whether no sample holds a fraction."""
    return not any((np.mod(each, 1) > 0).any() for each in samples)


class Axis(pg.AxisItem):
    """An axis that writes numbers in full, and has a few round ticks on any logarithmic range.

    With a `clock`, it is an axis of steps that has its ticks where whole generations were reached.
    """

    clock: Clock | None = None
    is_count = False  # its ticks are at whole numbers
    overhang = 10  # how many pixels a label may reach past the right end

    def boundingRect(self) -> QRectF:
        """Widen the bounds, because pyqtgraph drops a label that reaches outside them."""
        return QRectF(super().boundingRect()).adjusted(-20, -8, self.overhang, 8)

    def set_clock(self, clock: Clock | None) -> None:
        if clock or self.clock:
            self.clock, self.picture = clock, None
            self.update()

    def set_counted(self, is_count: bool) -> None:
        if is_count != self.is_count:
            self.is_count, self.picture = is_count, None
            self.update()

    def tickValues(self, low: float, high: float, size: float) -> Ticks:
        if not (clock := self.clock):
            ticks: Ticks = super().tickValues(low, high, size)
            return ticks
        ends = np.clip([low, high], *clock.steps[[0, -1]])
        first, last = clock.at(ends)
        gap = 1.0
        if first < last and size > 0:  # the run may have crossed only a part of the axis
            reached = size * (ends[1] - ends[0]) / (high - low)
            gap = _round_up(max(1, GENERATION_GAP * (last - first) / reached))
        steps = clock.reaches(gap * np.arange(np.ceil(first / gap), last // gap + 1))
        return [(gap, steps[np.isfinite(steps)].tolist())]

    def tickStrings(self, values: Sequence[float], scale: float, spacing: float) -> list[str]:
        if self.clock:
            return [format_tick(round(each)) for each in self.clock.at(values)]
        if self.logMode:
            return [format_tick(10**value) for value in values]
        return [format_tick(round(value / spacing) * spacing) for value in values]

    def tickSpacing(self, low: float, high: float, size: float) -> list[tuple[float, float]]:
        """Space ticks by whole numbers for a count, and on an x axis so that their labels fit."""
        levels: list[tuple[float, float]] = super().tickSpacing(low, high, size)
        if self.is_count and not self.logMode and levels and levels[0][0] % 1:
            levels = [(_round_up(max(1, levels[0][0])), 0)]
        if self.orientation != "bottom" or not (levels and size > 0 and low < high):
            return levels
        gap, metrics = levels[0][0], QFontMetrics(self.style["tickFont"] or self.font())
        widest = max(map(metrics.horizontalAdvance, self.tickStrings([low, high], 1, gap)))
        if gap >= (least := (widest + LABEL_GAP) * (high - low) / size):
            return levels
        return [(_round_up(least), 0)]

    def logTickValues(self, low: float, high: float, size: float, linear: Ticks) -> Ticks:
        if high - low < 1:
            [(gap, _)] = self.tickSpacing(10**low, 10**high, size)
            ticks = np.log10(np.arange(np.ceil(10**low / gap), 10**high / gap) * gap)
        else:
            digits = (1, 2, 5) if size / (high - low) > 60 else (1,)
            powers = np.arange(np.floor(low), high, max(1, int(linear[0][0] or 1)))
            ticks = np.add.outer(powers, np.log10(digits)).ravel()
        return [(None, ticks[(low <= ticks) & (ticks <= high)].tolist())]


class Line(pg.PlotCurveItem):
    def paint(self, painter: QPainter, *rest: object) -> None:
        if self.opts["pen"].isCosmetic():
            super().paint(painter, *rest)
            return
        path = painter.transform().map(self.getPath())
        painter.resetTransform()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.strokePath(path, self.opts["pen"])


class PlotDrawing(pg.GraphicsObject):
    """A plot item that is painted by `draw(painter, data to pixels, the area in pixels)`."""

    def __init__(self, draw: Callable[[QPainter, QTransform, QRectF], None]) -> None:
        super().__init__()
        self._draw = draw

    def boundingRect(self) -> QRectF:
        return self.viewRect() or QRectF()

    def viewRangeChanged(self) -> None:
        self.prepareGeometryChange()

    def paint(self, painter: QPainter, *_: object) -> None:
        to_pixels = painter.transform()
        painter.resetTransform()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self._draw(painter, to_pixels, to_pixels.mapRect(self.boundingRect()))
