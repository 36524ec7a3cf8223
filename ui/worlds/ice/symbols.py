"""Draw ICE's wood, boxes and balls. They look the same in both themes."""

import math
from functools import cache
from itertools import chain

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QRadialGradient

from sandbox.worlds.ice.game import ENTRY_COLUMN, EXIT_COLUMN
from sandbox.worlds.ice.genome import ADD, KINDS, LEFT, RIGHT, SIZE, SPLIT, Genes
from sandbox.worlds.ice.trace import Balls, scoring_hops, trace

from ...common import theme
from ...view.painting import around, draw_box, draw_text, grown, round_pen

BOX_COLOURS = {SPLIT: "#0b6fae", ADD: "#00875f", LEFT: "#c8560a", RIGHT: "#9c4a8c"}
BOX_NAMES = {SPLIT: "Split", ADD: "Add", LEFT: "Left", RIGHT: "Right"}
BOX_USES = {
    SPLIT: "One ball becomes two.",
    ADD: "The ball gains a point.",
    LEFT: "Turns it to its own left.",
    RIGHT: "Turns it to its own right.",
}
MAPLE, WALNUT, GROOVE = "#ecd3a3", "#6f4527", "#8a5f33"
BRASS, IVORY, INK, BALL = "#f2c14e", "#fff8e8", "#2b1c10", "#c1272d"
BALL_RADIUS = 11
_POINTERS = {SPLIT: (-1, 1), ADD: (), LEFT: (1,), RIGHT: (-1,)}  # where a falling ball goes


def abbreviated(number: int) -> str:
    """A number in about four characters."""
    rounded = float(f"{number:.3g}")
    for power, suffix in ((15, "P"), (12, "T"), (9, "G"), (6, "M"), (3, "k")):
        if abs(number) >= 10_000 and abs(rounded) >= 10**power:
            return f"{rounded / 10**power:g}{suffix}".replace("-", "−")
    return str(number).replace("-", "−")


@cache
def _grain(colour: str) -> QImage:
    """Growth rings, bent a little as in a sawn plank, with fibres along them."""
    side = 768
    y, x = np.indices((side, side)) / side
    bend = 0.02 * np.sin(5 * y + 9 * x) + 0.012 * np.sin(11 * y - 17 * x) + 0.03 * np.sin(13 * x)
    rings = ((x + bend) * 21 % 1) ** 3
    fibres = np.random.default_rng(0).random(2 * side)[((x + bend / 3 + 0.1) * side).astype(int)]
    shade = 1.04 - 0.075 * rings - 0.045 * fibres
    base = QColor(colour)
    pixels = np.clip(shade[..., None] * (base.red(), base.green(), base.blue()), 0, 255)
    data = pixels.astype(np.uint8).tobytes()
    return QImage(data, side, side, 3 * side, QImage.Format.Format_RGB888).copy()


def wood(colour: str, area: QRectF) -> QBrush:
    grain = _grain(colour)
    brush, scale = QBrush(grain), max(area.width(), area.height()) / grain.width()
    brush.setTransform(brush.transform().translate(area.x(), area.y()).scale(scale, scale))
    return brush


def paint_box(painter: QPainter, area: QRectF, kind: int) -> None:
    """Paint a box with its letter, and a pointer for each way it sends a falling ball."""
    colour, side = QColor(BOX_COLOURS[kind]), area.width()
    draw_box(painter, area.translated(side / 24, side / 12), side / 5, theme.faded(INK, 0.3))
    draw_box(painter, area, side / 5, colour.darker(135))
    face = area.adjusted(0, 0, 0, -side / 12)
    draw_box(painter, face, side / 5, colour)
    painter.setBrush(QColor(IVORY))
    for way in _POINTERS[kind]:
        tip = face.center() + QPointF(way * side * 0.44, 0)
        back = (tip + QPointF(-way * side * 0.15, up * side * 0.13) for up in (-1, 1))
        painter.drawPolygon([tip, *back])
    letter = KINDS[kind] + ("⁺" if kind == ADD else "")
    draw_text(painter, face, letter, round(side * 0.58), IVORY, bold=True)


def paint_ball(painter: QPainter, centre: QPointF, balls: Balls, turn: float = 0) -> None:
    """Paint a numbered ball, rolled through `turn` radians. Merged ones show the least value."""
    ball = around(centre, BALL_RADIUS)
    draw_box(painter, ball.translated(1, 2), BALL_RADIUS, theme.faded(INK, 0.35))
    shine = QRadialGradient(centre - QPointF(4, 5), 1.6 * BALL_RADIUS)
    for stop, lightness in ((0, 150), (0.45, 100), (1, 60)):
        shine.setColorAt(stop, QColor(BALL).lighter(lightness))
    draw_box(painter, ball, BALL_RADIUS, QBrush(shine))
    painter.setPen(round_pen(theme.faded(IVORY, 0.85), 1.6))
    for start in (0, 180):
        painter.drawArc(grown(ball, -1.8), round(16 * (start - math.degrees(turn))), 16 * 40)
    value = abbreviated(balls.least) + ("+" if balls.greatest > balls.least else "")
    draw_text(painter, grown(ball, 6), value, 11 if len(value) < 3 else 8, "#ffffff", bold=True)
    if balls.number > 1:
        text = f"×{abbreviated(balls.number)}"
        badge = QRectF(centre.x() + 4, centre.y() - 17, 4 + 6 * len(text), 12)
        draw_box(painter, badge, 6, INK)
        draw_text(painter, badge, text, 9, IVORY, bold=True)


def paint_badge(painter: QPainter, area: QRectF) -> None:
    """Paint the badge of an irreducibly complex board."""
    draw_box(painter, area, 4, BRASS, INK, 0.6)
    draw_text(painter, area, "IC", round(area.height() * 0.7), INK, bold=True)


def paint_stud(painter: QPainter, centre: QPointF, radius: float, edge: float) -> None:
    """Paint the brass stud that marks an essential gene."""
    draw_box(painter, around(centre, radius), radius, BRASS, INK, edge)


def middle(grid: QRectF, column: float, row: float) -> QPointF:
    """The centre of a cell of a board that fills `grid`."""
    return grid.topLeft() + QPointF(column + 0.5, row + 0.5) * (grid.width() / SIZE)


def paint_routes(painter: QPainter, grid: QRectF, genes: Genes, moves: int | None = None) -> None:
    """Draw the balls' paths for the first `moves` moves. Paths to the exit are darker."""
    hops = dict.fromkeys(chain.from_iterable(trace(genes, 0).moves[:moves]))
    scoring = scoring_hops(genes)
    painter.save()
    painter.setClipRect(grid)
    for scores, colour in ((False, "#d2b27c"), (True, GROOVE)):
        width = max(grid.width() / 75, 1.2)
        painter.setPen(round_pen(colour, width))
        lines = [
            QLineF(middle(grid, *hop.start), middle(grid, *hop.end))
            for hop in hops
            if (hop in scoring) == scores
        ]
        painter.drawLines(lines)
    painter.restore()


def paint_miniature(painter: QPainter, grid: QRectF, genes: Genes, *, routes: bool = True) -> None:
    cell = grid.width() / SIZE
    draw_box(painter, grid, cell / 3, MAPLE, WALNUT, cell / 4)
    for column, y in ((ENTRY_COLUMN, grid.top()), (EXIT_COLUMN, grid.bottom())):
        gate = QRectF(grid.x() + column * cell, y - cell / 5, cell, cell / 2.5)
        painter.fillRect(gate, QColor(BRASS))
    if routes:
        paint_routes(painter, grid, genes)
    for column, row, kind in genes:
        box = around(middle(grid, column, row), cell * 0.45)
        painter.fillRect(box, QColor(BOX_COLOURS[kind]))
