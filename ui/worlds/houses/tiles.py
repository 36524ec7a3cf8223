"""The tiles that a town is drawn with, seen from above and lit from the top left."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPen, QPolygonF

from ...view.painting import draw_disc, placed

SIDES = ((0, -1), (1, 0), (0, 1), (-1, 0))
WAYS = (*SIDES, (1, -1), (1, 1), (-1, 1), (-1, -1))
ROOFS = ("#d9643f", "#c14f3d", "#e39a45", "#d9643f", "#5c88ad", "#c8583a")
LAWN, WASTE = "#a6cf80", "#c9cdc2"
ASPHALT, KERB, PAINT = "#4d5562", "#e4e0cd", "#f7efc9"
TRACK, GREY_ROOF, FOLIAGE, SHADOW = "#b3b3aa", "#a4a8ab", "#5a9e57", "#38102010"
FAR_ROOF, FAR_GREY_ROOF = "#f0a878", "#d9dbd6"

# A tile's number is one of these, plus: for a road, a bit for each side on which it goes on; for a
# house that counts, its style times len(WAYS) and the way to its street; for another, its style.
STREET = 0
WIDE_STREET = STREET + 2 ** len(SIDES)  # paved into its corners, where diagonal paths arrive
CUT_OFF_ROAD = WIDE_STREET + 2 ** len(SIDES)
HOME = CUT_OFF_ROAD + 2 ** len(SIDES)
CUT_OFF_HOUSE = HOME + len(ROOFS) * len(WAYS)
TILES = CUT_OFF_HOUSE + len(ROOFS)

DETAILED = 11  # pixels a side; smaller tiles are plain blocks, which stay sharp
CENTRE = QPointF(0, 0)
SQUARE = QRectF(-0.5, -0.5, 1, 1)


@lru_cache(maxsize=8)
def atlas(side: int) -> NDArray[np.uint32]:
    """Every tile at `side` pixels, indexed [tile, y, x]."""
    image = QImage(side, side * TILES, QImage.Format.Format_RGB32)
    painter = QPainter(image)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, side >= DETAILED)
    for tile in range(TILES):
        with placed(painter, side / 2, (tile + 0.5) * side, side):
            painter.setClipRect(SQUARE)
            (_paint_tile if side >= DETAILED else _paint_block)(painter, tile)
    painter.end()
    return np.frombuffer(image.constBits(), np.uint32).reshape(TILES, side, side).copy()


def _paint_block(painter: QPainter, tile: int) -> None:
    if tile < HOME:
        painter.fillRect(SQUARE, QColor(ASPHALT if tile < CUT_OFF_ROAD else GREY_ROOF))
    else:
        painter.fillRect(SQUARE, QColor(FAR_ROOF if tile < CUT_OFF_HOUSE else FAR_GREY_ROOF))


def _paint_tile(painter: QPainter, tile: int) -> None:
    counts = tile < CUT_OFF_ROAD or HOME <= tile < CUT_OFF_HOUSE
    ground = KERB if WIDE_STREET <= tile < CUT_OFF_ROAD else LAWN if counts else WASTE
    painter.fillRect(SQUARE, QColor(ground))
    if tile < HOME:
        joins = [QPointF(*side) for bit, side in enumerate(SIDES) if tile >> bit & 1]
        if counts:
            _paint_street(painter, joins)
        else:
            _pave(painter, joins, TRACK, 0.5)
    elif counts:
        style, way = divmod(tile - HOME, len(WAYS))
        _paint_home(painter, style, QPointF(*WAYS[way]))
    else:
        style = tile - CUT_OFF_HOUSE
        painter.setOpacity(0.75)
        _paint_roof(painter, _footprint(style, upright=style % 2 == 0), QColor(GREY_ROOF))


def _route(joins: list[QPointF]) -> QPainterPath:
    """A road's centre line: a curve for a bend, or else a straight line to each neighbour."""
    route = QPainterPath()
    if len(joins) == 2:
        route.moveTo(joins[0])
        route.lineTo(joins[0] / 2)
        route.cubicTo(joins[0] * 0.22, joins[1] * 0.22, joins[1] / 2)
        route.lineTo(joins[1])
    else:
        for join in joins:
            route.moveTo(join)
            route.lineTo(CENTRE if len(joins) == 1 else join * -0.1)  # overlapping, for no seam
    return route


def _pave(painter: QPainter, joins: list[QPointF], colour: str, width: float) -> None:
    painter.strokePath(_route(joins), _pen(colour, width))
    if len(joins) < 2:
        draw_disc(painter, CENTRE, width / 2, QColor(colour))


def _paint_street(painter: QPainter, joins: list[QPointF]) -> None:
    _pave(painter, joins, KERB, 1)
    _pave(painter, joins, ASPHALT, 0.68)
    painter.setPen(_pen(PAINT, 0.04))
    if len(joins) == 2:
        route = _route(joins)
        length = route.length()
        for share in (0.25, 0.75):
            middle = 0.5 + (length - 1) * share
            ends = (route.percentAtLength(middle + reach) for reach in (-0.1, 0.1))
            painter.drawLine(QLineF(*map(route.pointAtPercent, ends)))
    else:
        for join in joins:
            painter.drawLine(QLineF(join * 0.22, join * 0.36))


def _paint_home(painter: QPainter, style: int, way: QPointF) -> None:
    painter.setPen(_pen(KERB, 0.14))
    painter.drawLine(QLineF(CENTRE, way))
    roof = _footprint(style, upright=way.y() == 0).translated(way * -0.04)
    _paint_roof(painter, roof, QColor(ROOFS[style]))
    chimney = QRectF(0, 0, 0.08, 0.08)
    chimney.moveCenter(roof.center() + QPointF(0.11 if style % 2 else -0.11, -0.11))
    painter.fillRect(chimney.translated(0.025, 0.025), QColor(SHADOW))
    painter.fillRect(chimney, QColor(KERB))
    if style % 3 != 1:
        across = QPointF(-way.y(), way.x()) * (1 if style % 2 else -1)
        corner = across if way.x() and way.y() else way + across
        _paint_tree(painter, corner * 0.33)


def _footprint(style: int, *, upright: bool) -> QRectF:
    length, depth = 0.62 + 0.04 * (style % 3), 0.5
    width, height = (depth, length) if upright else (length, depth)
    return QRectF(-width / 2, -height / 2, width, height)


def _paint_roof(painter: QPainter, eaves: QRectF, colour: QColor) -> None:
    """Paint a hipped roof: four slopes that rise to a ridge."""
    painter.fillRect(eaves.translated(0.05, 0.06), QColor(SHADOW))
    inset = min(eaves.width(), eaves.height()) / 2
    ridge = eaves.adjusted(inset, inset, -inset, -inset)
    low, high = (
        [each.topLeft(), each.topRight(), each.bottomRight(), each.bottomLeft()]
        for each in (eaves, ridge)
    )
    painter.setPen(_pen(colour.darker(145), 0.018))
    for slope, light in enumerate((122, 92, 80, 108)):
        after = (slope + 1) % 4
        painter.setBrush(colour.lighter(light))
        painter.drawPolygon(QPolygonF([low[slope], low[after], high[after], high[slope]]))


def _paint_tree(painter: QPainter, at: QPointF) -> None:
    draw_disc(painter, at + QPointF(0.025, 0.03), 0.125, QColor(SHADOW))
    draw_disc(painter, at, 0.125, QColor(FOLIAGE))
    draw_disc(painter, at - QPointF(0.03, 0.03), 0.07, QColor(FOLIAGE).lighter(118))


def _pen(colour: QColor | str, width: float) -> QPen:
    return QPen(QColor(colour), width, c=Qt.PenCapStyle.FlatCap, j=Qt.PenJoinStyle.RoundJoin)
