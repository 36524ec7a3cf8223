"""The fitness function: find the roads connected to the entry, and count the houses they reach.

A layout has one 64-bit integer per row, with bit x set if square x is a road, so one operation
handles a row. Kernels that allocate nothing skip numba's reference counts with `_nrt=False`.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from sandbox.compiler.decorators import kernel

from .params import MAX_SIDE, Puzzle

Row = np.uint64
Layout = NDArray[np.uint64]
Squares = NDArray[np.bool_]  # indexed [y, x]

NO_SQUARES, ONE_SQUARE, ALL_SQUARES = Row(0), Row(1), ~Row(0)


@kernel
def span(x: int, width: int) -> Row:
    """A row with `width` bits set, starting at `x`."""
    return (ALL_SQUARES >> (MAX_SIDE - width)) << x


@kernel
def _widened(row: Row) -> Row:
    return row | row << 1 | row >> 1


@kernel
def _size(row: Row) -> int:
    size = 0
    while row:
        row &= row - ONE_SQUARE
        size += 1
    return size


@kernel
def _along(roads: Row, start: Row) -> Row:
    """Extend `start` to all the roads connected to it within the row."""
    known = NO_SQUARES
    while start != known:
        known = start
        start |= _widened(start) & roads
    return known


@kernel(_nrt=False)
def find_streets(layout: Layout, puzzle: Puzzle, streets: Layout) -> None:
    """Fill `streets` with the roads connected to the entry. The entry always counts as a road."""
    last = puzzle.height - 1
    for y in range(puzzle.height):
        streets[y] = NO_SQUARES
    streets[puzzle.entry_y] = _along(layout[puzzle.entry_y], span(puzzle.entry_x, 1))
    # Work down the rows, and step back up whenever one grows: that may open the row above.
    y = max(puzzle.entry_y - 1, 0)
    while y <= last:
        opened = (streets[max(y - 1, 0)] | streets[min(y + 1, last)]) & layout[y] & ~streets[y]
        if opened:
            streets[y] |= _along(layout[y], opened)
        y += -1 if opened and y > 0 else 1


@kernel(_nrt=False)
def _reached(layout: Layout, puzzle: Puzzle, streets: Layout, y: int) -> Row:
    """The houses in row `y` that lie beside a connected road, as bits."""
    across = streets[max(y - 1, 0)] | streets[min(y + 1, puzzle.height - 1)]
    beside = _widened(streets[y] | across) if puzzle.diagonals else _widened(streets[y]) | across
    return beside & ~(layout[y] | streets[y]) & span(0, puzzle.width)


@kernel(_nrt=False, forceinline=True)
def _count_in_one_word(layout: Layout, puzzle: Puzzle) -> int:
    """The fitness of a town that fits in 64 bits, with all its rows handled at once."""
    width = puzzle.width
    roads = left_edge = NO_SQUARES
    for y in range(puzzle.height):
        roads = roads << width | layout[puzzle.height - 1 - y]
        left_edge = left_edge << width | ONE_SQUARE
    streets, known, near = span(puzzle.entry_y * width + puzzle.entry_x, 1), NO_SQUARES, NO_SQUARES
    while streets != known:
        known = streets
        wide = known | known << 1 & ~left_edge | (known & ~left_edge) >> 1
        near = wide | known << width | known >> width
        streets |= near & roads
    if puzzle.diagonals:
        near |= wide << width | wide >> width
    return _size(near & ~(roads | streets) & span(0, width * puzzle.height))


@kernel(_nrt=False, forceinline=True)
def count_houses(layout: Layout, puzzle: Puzzle, streets: Layout) -> int:
    """Count the houses that the connected roads reach. `streets` is scratch space."""
    if puzzle.width < MAX_SIDE and puzzle.width * puzzle.height <= MAX_SIDE:
        return _count_in_one_word(layout, puzzle)
    find_streets(layout, puzzle, streets)
    houses = 0
    for y in range(puzzle.height):
        houses += _size(_reached(layout, puzzle, streets, y))
    return houses


def fitness_of(layout: Layout, puzzle: Puzzle) -> int:
    return count_houses(layout, puzzle, np.empty_like(layout))


def to_squares(layouts: NDArray[np.uint64], width: int) -> Squares:
    """Unpack an array of rows into booleans, adding an axis for x."""
    return layouts[..., None] >> np.arange(width, dtype=Row) & ONE_SQUARE == ONE_SQUARE


def to_layout(roads: Squares) -> Layout:
    return (roads << np.arange(roads.shape[-1], dtype=Row)).sum(axis=-1, dtype=Row)


@dataclass(frozen=True)
class Town:
    """An evaluated layout: its roads, connected roads and reached houses."""

    puzzle: Puzzle
    roads: Squares  # the entry among them
    streets: Squares  # the roads that join the entry
    reached: Squares  # the houses that count

    @property
    def fitness(self) -> int:
        return int(self.reached.sum())


def survey(layout: Layout, puzzle: Puzzle) -> Town:
    rows = np.empty((3, puzzle.height), Row)
    _survey(layout, puzzle, rows[0], rows[1], rows[2])
    return Town(puzzle, *to_squares(rows, puzzle.width))


@kernel(_nrt=False)
def _survey(
    layout: Layout, puzzle: Puzzle, roads: Layout, streets: Layout, reached: Layout
) -> None:
    find_streets(layout, puzzle, streets)
    for y in range(puzzle.height):
        roads[y], reached[y] = layout[y] | streets[y], _reached(layout, puzzle, streets, y)
