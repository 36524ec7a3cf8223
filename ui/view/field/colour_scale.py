"""Colours that stand for numbers on a map, and the key that explains them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QLinearGradient, QPainter

from ...common import theme
from .selection import INK, PAPER

SHADES = 64
# From dark to light, so that the order shows to any eye.
GENE_COLOURS = ("#3B2FA8", "#9C2FB5", "#E8566E", "#FCA636", "#FBF646")
KEY_WIDTH, KEY_HEIGHT, KEY_MARGIN = 176, 46, 8


@dataclass(frozen=True)
class ColourScale:
    title: str
    low: float
    high: float
    stops: tuple[str, ...]

    @classmethod
    def for_gene(cls, title: str, values: NDArray[Any]) -> Self:
        """Make a scale for nearly all the values. Its ends are round, so it seldom changes."""
        low, high = np.percentile(values, (1, 99)) if len(values) else (0, 0)
        unit = 10 if high < 500 else 100
        low, high = unit * np.floor(low / unit), unit * np.ceil(high / unit)
        return cls(title, float(low), float(max(high, low + unit)), GENE_COLOURS)

    @property
    def colours(self) -> NDArray[np.int64]:
        """The scale's shades from low to high, as opaque 0xAARRGGBB."""
        return _blended(self.stops)

    def pens(self, values: ArrayLike) -> NDArray[np.intp]:
        """An index into `colours` for each value."""
        shares = (np.asarray(values, float) - self.low) / (self.high - self.low)
        return np.asarray(np.rint(np.clip(shares, 0, 1) * (SHADES - 1)), np.intp)


@cache
def _blended(stops: tuple[str, ...]) -> NDArray[np.int64]:
    channels = np.array([(each.red(), each.green(), each.blue()) for each in map(QColor, stops)])
    places = np.linspace(0, len(stops) - 1, SHADES)
    red, green, blue = (
        np.interp(places, range(len(stops)), each).round().astype(np.int64) for each in channels.T
    )
    return np.asarray(0xFF << 24 | red << 16 | green << 8 | blue)


def draw_keys(painter: QPainter, corner: QPointF, scales: Sequence[ColourScale]) -> None:
    """Draw a key for each scale, stacked up from `corner`, and of one size at any zoom."""
    foot = painter.worldTransform().map(corner)
    painter.save()
    painter.setWorldMatrixEnabled(False)
    painter.setFont(theme.font(11))
    for number, scale in enumerate(scales, start=1):
        top = foot.y() - number * (KEY_HEIGHT + KEY_MARGIN)
        card = QRectF(foot.x() + KEY_MARGIN, top, KEY_WIDTH, KEY_HEIGHT)
        inside = card.adjusted(8, 3, -8, -3)
        bar = QRectF(inside.x(), inside.center().y() - 4, inside.width(), 8)
        gradient = QLinearGradient(bar.topLeft(), bar.topRight())
        for at, stop in enumerate(scale.stops):
            gradient.setColorAt(at / (len(scale.stops) - 1), QColor(stop))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.faded(PAPER, 0.92))
        painter.drawRoundedRect(card, 6, 6)
        painter.fillRect(bar, gradient)
        painter.setPen(INK)
        align = Qt.AlignmentFlag
        painter.drawText(inside, align.AlignTop, scale.title)
        painter.drawText(inside, align.AlignBottom, f"{scale.low:,g}")
        painter.drawText(inside, align.AlignBottom | align.AlignRight, f"{scale.high:,g}")
    painter.restore()
