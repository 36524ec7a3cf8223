"""Draw a town by choosing a tile for each square: large, as a portrait, or on a card."""

import math
from collections.abc import Iterable
from functools import partial

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QRectF, QSizeF, Qt
from PySide6.QtGui import QImage, QPainter, QPixmap

from sandbox.worlds.houses.params import Puzzle
from sandbox.worlds.houses.state import Pool
from sandbox.worlds.houses.streets import Squares, Town, survey

from ...view.board.cards import Card
from ...view.painting import square_picture
from .tiles import (
    CUT_OFF_HOUSE,
    CUT_OFF_ROAD,
    DETAILED,
    HOME,
    ROOFS,
    SIDES,
    STREET,
    WAYS,
    WIDE_STREET,
    atlas,
)

Tiles = NDArray[np.intp]

LARGEST_TILE, LARGEST_PICTURE = 192, 2_048  # pixels a side; a closer look is scaled up
_PLAIN_TILES = np.array([CUT_OFF_HOUSE, CUT_OFF_ROAD, STREET, HOME])


def way_out(puzzle: Puzzle) -> tuple[int, int]:
    """The direction from the entry out of the town."""
    if puzzle.entry_x in (0, puzzle.width - 1):
        return (1, 0) if puzzle.entry_x else (-1, 0)
    return (0, 1) if puzzle.entry_y else (0, -1)


def plain_tiles(town: Town) -> Tiles:
    """One plain tile for each kind of square, for small pictures."""
    return _PLAIN_TILES[town.reached * 3 + town.roads + town.streets]


def tiles_of(town: Town) -> Tiles:
    """Choose each square's tile, so that roads join and houses face their street."""
    puzzle = town.puzzle
    joins = (_neighbours(town.roads, SIDES) << np.arange(len(SIDES))).sum(axis=-1)
    joins[puzzle.entry_y, puzzle.entry_x] |= 1 << SIDES.index(way_out(puzzle))
    facing = _neighbours(town.streets, WAYS).argmax(axis=-1)
    # A square keeps its style from one layout to the next, so only real changes catch the eye.
    y, x = np.indices(town.roads.shape)
    style = (x * x * 7 + y * y * 13 + x * y * 5 + x * 3 + y) % 31 % len(ROOFS)
    street = WIDE_STREET if puzzle.diagonals else STREET
    return np.select(
        [town.streets, town.roads, town.reached],
        [street + joins, CUT_OFF_ROAD + joins, HOME + style * len(WAYS) + facing],
        CUT_OFF_HOUSE + style,
    )


def fitted(puzzle: Puzzle, room: QRectF) -> QRectF:
    """The largest rectangle of the town's shape that fits in the middle of `room`."""
    rect, shape = QRectF(room), QSizeF(puzzle.width, puzzle.height)
    rect.setSize(shape.scaled(room.size(), Qt.AspectRatioMode.KeepAspectRatio))
    rect.moveCenter(room.center())
    return rect


def draw_town(painter: QPainter, rect: QRectF, town: Town, part: QRectF | None = None) -> None:
    """Fill `rect` with a town, or with `part` of it in squares, as sharply as the device shows."""
    height, width = town.roads.shape
    part = part or QRectF(0, 0, width, height)
    wanted = math.ceil(rect.width() / part.width() * painter.deviceTransform().m11())
    side = max(1, min(wanted, LARGEST_TILE, LARGEST_PICTURE // max(width, height)))
    tiles = tiles_of(town) if side >= DETAILED else plain_tiles(town)
    pixels = atlas(side)[tiles].swapaxes(1, 2).tobytes()
    image = QImage(pixels, width * side, height * side, QImage.Format.Format_RGB32)
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    # A painter may keep the image, and so it must own its pixels.
    painter.drawImage(rect, image.copy(), QRectF(part.topLeft() * side, part.size() * side))


def draw_fitted(town: Town, painter: QPainter, room: QRectF) -> None:
    draw_town(painter, fitted(town.puzzle, room), town)


def portrait(town: Town, side: int, ratio: float = 1) -> QPixmap:
    return square_picture(side, ratio, partial(draw_fitted, town))


def cards_of(pool: Pool, slots: Iterable[int], puzzle: Puzzle) -> list[Card]:
    ids, fitness = pool.ids.tolist(), pool.fitness.tolist()
    return [Card(ids[slot], str(fitness[slot]), (pool.layouts[slot], puzzle)) for slot in slots]


def card_aspect(puzzle: Puzzle) -> float:
    """The town's aspect ratio, limited so that a caption still fits."""
    return min(max(puzzle.width / puzzle.height, 0.6), 3)


def paint_card(painter: QPainter, room: QRectF, card: Card) -> None:
    draw_fitted(survey(*card.subject), painter, room)


def _neighbours(squares: Squares, ways: tuple[tuple[int, int], ...]) -> Squares:
    """For each square and direction, whether the neighbour in that direction is set."""
    height, width = squares.shape
    framed = np.zeros((height + 2, width + 2), bool)
    framed[1:-1, 1:-1] = squares
    return np.dstack([framed[1 + y : 1 + y + height, 1 + x : 1 + x + width] for x, y in ways])
