"""The names of islands, written over the map when it is seen from afar."""

import math
from collections.abc import Sequence
from functools import lru_cache

from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QFont, QPainter, QPainterPath, QPixmap

from sandbox.worlds.islands.land.geography import Island

from ...common import theme
from ...common.widgets import painted
from ...view.field.selection import INK, PAPER
from ...view.painting import round_pen
from .terrain import CELL

LEAST_AREA = 22**2  # of an island on the screen, in px²
LETTERS = ((450**2, 28), (200**2, 20), (130**2, 15), (0, 11))  # their height, by its least area
MOST_NAMES = 24
EDGE = 3


def draw_names(
    painter: QPainter, islands: Sequence[Island], part: QRectF, offshore: bool = False
) -> dict[str, QRectF]:
    """Write the islands' names, and return the part of the map that each covers.

    The largest islands go first, and a name that would cover another is left out. With
    `offshore`, a name that would hide much of its island goes below it.
    """
    to_screen, ratio = painter.worldTransform(), painter.device().devicePixelRatioF()
    cell_area = (CELL * to_screen.m11()) ** 2
    least = LEAST_AREA / cell_area
    left, top, right, bottom = part.left(), part.top(), part.right(), part.bottom()
    named = [
        each
        for each in islands
        if each.cells >= least and left <= each.x <= right and top <= each.y <= bottom
    ]
    taken: dict[str, QRectF] = {}
    painter.setWorldMatrixEnabled(False)
    for island in sorted(named, key=lambda each: -each.cells)[:MOST_NAMES]:
        height = next(height for area, height in LETTERS if island.cells * cell_area > area)
        picture = _lettering(island.name, height, ratio)
        box = QRectF(QPointF(), picture.deviceIndependentSize())
        box.moveCenter(to_screen.map(QPointF(island.x, island.y)))
        radius = math.sqrt(island.cells * cell_area / math.pi)
        if offshore and box.width() > 0.7 * radius:
            box.translate(0, radius + box.height() / 2)
        if not any(box.intersects(other) for other in taken.values()):
            painter.drawPixmap(box.topLeft().toPoint(), picture)
            taken[island.name] = box
    painter.setWorldMatrixEnabled(True)
    return {name: to_screen.inverted()[0].mapRect(box) for name, box in taken.items()}


@lru_cache(maxsize=256)
def _lettering(name: str, pixels: int, ratio: float) -> QPixmap:
    font = theme.font(pixels, bold=True)
    font.setItalic(True)
    font.setLetterSpacing(QFont.SpacingType.AbsoluteSpacing, 0.8)
    path = QPainterPath()
    path.addText(0, 0, font, name)
    box = path.boundingRect()
    path.translate(QPointF(EDGE, EDGE) - box.topLeft())

    def paint(painter: QPainter) -> None:
        painter.strokePath(path, round_pen(theme.faded(INK, 0.7), 3))
        painter.fillPath(path, PAPER)

    return painted(box.size() + QSizeF(2 * EDGE, 2 * EDGE), ratio, paint)
