"""Colours that stand for numbers or for categories on a map, and the keys that explain them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QLinearGradient, QPainter, QTransform

from ...common import theme
from .selection import INK, PAPER

SHADES = 64
# From dark to light, so that the order shows to any eye.
GENE_COLOURS = ("#3B2FA8", "#9C2FB5", "#E8566E", "#FCA636", "#FBF646")
KEY_WIDTH, KEY_HEIGHT, KEY_MARGIN = 176, 46, 8
LINE_HEIGHT, SWATCH, GAP = 17, 5.5, 8  # in a key of categories; a swatch's radius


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


class Category(NamedTuple):
    colour: str
    name: str
    meaning: str
    alive: int  # in the whole world


@dataclass(frozen=True)
class ColourKey:
    """A colour for each of a few categories, such as genotypes."""

    title: str
    categories: tuple[Category, ...]

    @property
    def colours(self) -> NDArray[np.int64]:
        """The colour of each category, as opaque 0xAARRGGBB."""
        return np.array([QColor(each.colour).rgb() for each in self.categories], np.int64)


@cache
def _blended(stops: tuple[str, ...]) -> NDArray[np.int64]:
    channels = np.array([(each.red(), each.green(), each.blue()) for each in map(QColor, stops)])
    places = np.linspace(0, len(stops) - 1, SHADES)
    red, green, blue = (
        np.interp(places, range(len(stops)), each).round().astype(np.int64) for each in channels.T
    )
    return np.asarray(0xFF << 24 | red << 16 | green << 8 | blue)


def draw_keys(painter: QPainter, corner: QPointF, keys: Sequence[ColourScale | ColourKey]) -> None:
    """Draw keys stacked up from `corner`, and of one size at any zoom."""
    foot = painter.worldTransform().map(corner)
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setWorldTransform(QTransform().translate(round(foot.x()) + KEY_MARGIN, round(foot.y())))
    for key in keys:
        painter.setFont(theme.font(11))
        if isinstance(key, ColourScale):
            _draw_scale(painter, key)
        else:
            _draw_categories(painter, key)
    painter.restore()


def _draw_card(painter: QPainter, width: float, height: float) -> QRectF:
    """Move the painter up to a new card, draw its background, and return the area inside it."""
    painter.translate(0, -height - KEY_MARGIN)
    card = QRectF(0, 0, width, height)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(theme.faded(PAPER, 0.92))
    painter.drawRoundedRect(card, 6, 6)
    painter.setPen(INK)
    return card.adjusted(GAP, 3, -GAP, -3)


def _draw_scale(painter: QPainter, scale: ColourScale) -> None:
    inside, align = _draw_card(painter, KEY_WIDTH, KEY_HEIGHT), Qt.AlignmentFlag
    bar = QRectF(inside.x(), inside.center().y() - 4, inside.width(), 8)
    gradient = QLinearGradient(bar.topLeft(), bar.topRight())
    for at, stop in enumerate(scale.stops):
        gradient.setColorAt(at / (len(scale.stops) - 1), QColor(stop))
    painter.fillRect(bar, gradient)
    painter.drawText(inside, align.AlignTop, scale.title)
    painter.drawText(inside, align.AlignBottom, f"{scale.low:,g}")
    painter.drawText(inside, align.AlignBottom | align.AlignRight, f"{scale.high:,g}")


def _draw_categories(painter: QPainter, key: ColourKey) -> None:
    plain, bold, align = theme.font(11), theme.font(12, bold=True), Qt.AlignmentFlag
    measure, right = QFontMetrics(plain).horizontalAdvance, align.AlignVCenter | align.AlignRight
    name_at = 2 * SWATCH + GAP
    names = (QFontMetrics(bold).horizontalAdvance(each.name) for each in key.categories)
    meaning_at = name_at + max(names) + GAP
    count_at = meaning_at + max(measure(each.meaning) for each in key.categories)
    width = max(count_at, measure(key.title)) + measure("000,000") + 2 * GAP
    line = _draw_card(painter, max(width, KEY_WIDTH), LINE_HEIGHT * (len(key.categories) + 1) + 8)
    line.setHeight(LINE_HEIGHT)
    painter.drawText(line, align.AlignVCenter, key.title)
    painter.drawText(line, right, "alive")
    for each in key.categories:
        line.translate(0, LINE_HEIGHT)
        painter.setBrush(QColor(each.colour))
        painter.drawEllipse(QPointF(line.x() + SWATCH, line.center().y()), SWATCH, SWATCH)
        painter.setFont(bold)
        painter.drawText(line.adjusted(name_at, 0, 0, 0), align.AlignVCenter, each.name)
        painter.setFont(plain)
        painter.drawText(line.adjusted(meaning_at, 0, 0, 0), align.AlignVCenter, each.meaning)
        painter.drawText(line, right, f"{each.alive:,}")
