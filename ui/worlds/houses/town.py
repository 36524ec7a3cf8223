"""A town as a picture: which tile goes on each square."""

import numpy as np
from numpy.typing import NDArray
from PySide6.QtGui import QImage

from sandbox.worlds.houses.params import Puzzle
from sandbox.worlds.houses.streets import Squares, Town

from .tiles import CUT_OFF_HOUSE, CUT_OFF_ROAD, HOME, ROOFS, SIDES, STREET, WAYS, atlas

Tiles = NDArray[np.intp]


def way_out(puzzle: Puzzle) -> tuple[int, int]:
    """The side on which the entry meets the world beyond."""
    if puzzle.entry_x in (0, puzzle.width - 1):
        return (1, 0) if puzzle.entry_x else (-1, 0)
    return (0, 1) if puzzle.entry_y else (0, -1)


def tiles_of(town: Town) -> Tiles:
    """The tile for each square of a town, or of many."""
    puzzle = town.puzzle
    joins = (_neighbours(town.roads, SIDES) << np.arange(len(SIDES))).sum(axis=-1)
    joins[..., puzzle.entry_y, puzzle.entry_x] |= 1 << SIDES.index(way_out(puzzle))
    facing = _neighbours(town.streets, WAYS).argmax(axis=-1)
    # A square keeps its style from one layout to the next, so only real changes catch the eye.
    y, x = np.indices((puzzle.height, puzzle.width))
    style = (x * x * 7 + y * y * 13 + x * y * 5 + x * 3 + y) % 31 % len(ROOFS)
    return np.select(
        [town.streets, town.roads, town.reached],
        [STREET + joins, CUT_OFF_ROAD + joins, HOME + style * len(WAYS) + facing],
        CUT_OFF_HOUSE + style,
    )


def picture(tiles: Tiles, side: int) -> QImage:
    """One town's tiles at `side` pixels a square."""
    height, width = (squares * side for squares in tiles.shape)
    pixels = atlas(side)[tiles].swapaxes(1, 2).tobytes()
    return QImage(pixels, width, height, QImage.Format.Format_RGB32).copy()


def _neighbours(squares: Squares, ways: tuple[tuple[int, int], ...]) -> Squares:
    """With one more axis: whether the square in each way is set."""
    *many, height, width = squares.shape
    framed = np.zeros((*many, height + 2, width + 2), bool)
    framed[..., 1:-1, 1:-1] = squares
    shifted = [framed[..., 1 + y : 1 + y + height, 1 + x : 1 + x + width] for x, y in ways]
    return np.stack(shifted, axis=-1)
