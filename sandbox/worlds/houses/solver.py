"""Find a provably best town, by dynamic programming over the squares in reading order.

The *frontier* is the most recently decided square of each column. Only the frontier affects the
undecided squares, so the search keeps just the best partial town for each frontier. A road that is
not connected to the entry could be a house instead, so only towns with one road network are tried.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sandbox.compiler.decorators import kernel
from sandbox.errors import SandboxError

from .params import Puzzle
from .streets import Town, survey, to_layout

# Each extra square on the shorter side about triples the number of frontiers.
EASY_SIDE = 9
HARD_SIDE, HARD_SQUARES = 12, 144
LIMIT = (
    f"towns whose shorter side is at most {EASY_SIDE}, "
    f"or at most {HARD_SIDE} with up to {HARD_SQUARES} squares"
)

# A frontier is one integer, with a mark for each square and the newest lowest. A house is either
# counted, or waiting for a road; roads that are joined so far share a mark, from FIRST_ROAD up.
MARK_BITS, MARK = 4, 0b1111
COUNTED, WAITING, FIRST_ROAD, NEW_ROAD = 0, 1, 2, MARK
COMPLETE = -1  # the network lies wholly behind the frontier, so only houses may follow
DEAD_END = -2  # a road has been cut off
GOLDEN_RATIO_HASH = np.uint64(0x9E3779B97F4A7C15)


class Square(NamedTuple):
    """The next square to decide. Its neighbours are given as positions in the frontier."""

    length: int  # of the frontier
    edges: int  # bit n is set if the square n back shares an edge with it,
    touching: int  # or is near enough to serve it
    is_entry: bool


class CancelledError(Exception):
    """The caller no longer wants the answer."""


def solvable(puzzle: Puzzle) -> bool:
    side, squares = min(puzzle.width, puzzle.height), puzzle.width * puzzle.height
    return side <= EASY_SIDE or (side <= HARD_SIDE and squares <= HARD_SQUARES)


def solve(puzzle: Puzzle, cancelled: Callable[[], bool] = lambda: False) -> Town:
    """Return an optimal town."""
    if not solvable(puzzle):
        raise SandboxError(f"the optimum can be proven only for {LIMIT}")
    width, height, entry_x, entry_y, diagonals = puzzle
    if width > height:
        turned = solve(Puzzle(height, width, entry_y, entry_x, diagonals), cancelled)
        return survey(to_layout(turned.roads.T), puzzle)
    frontiers, houses = np.array([COUNTED], np.int64), np.zeros(1, np.int64)
    trail = []
    for y, x in np.ndindex(height, width):
        if cancelled():
            raise CancelledError
        frontiers, houses, moves = _decide(frontiers, houses, _square(x, y, puzzle))
        trail.append(moves.copy())
    roads = _retrace(trail, _best_ending(frontiers, houses))
    return survey(to_layout(np.reshape(roads, (height, width))), puzzle)


def _square(x: int, y: int, puzzle: Puzzle) -> Square:
    def behind(*offsets: tuple[int, int]) -> int:
        return sum(
            1 << (up * puzzle.width + left - 1)
            for left, up in offsets
            if 0 <= x - left < puzzle.width and up <= y
        )

    edges, corners = behind((1, 0), (0, 1)), behind((1, 1), (-1, 1)) if puzzle.diagonals else 0
    is_entry = (x, y) == (puzzle.entry_x, puzzle.entry_y)
    return Square(puzzle.width + puzzle.diagonals, edges, edges | corners, is_entry)


def _retrace(trail: list[NDArray[np.int32]], index: int) -> list[bool]:
    roads = []
    for moves in reversed(trail):
        index, road = divmod(int(moves[index]), 2)
        roads.append(bool(road))
    return roads[::-1]


@kernel
def _decide(
    frontiers: NDArray[np.int64], houses: NDArray[np.int64], square: Square
) -> tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.int32]]:
    """Decide one square. Return the new frontiers, with the best score and move for each.

    A move is twice the index of the earlier frontier, plus one for a road.
    """
    most = 2 * len(frontiers)
    found = np.empty(most, np.int64)
    best = np.empty(most, np.int64)
    moves = np.empty(most, np.int32)
    table, count = np.full(2 * most, -1, np.int32), 0
    for move in range(most):
        earlier = frontiers[move // 2]
        frontier, gain = _build_road(earlier, square) if move % 2 else _build_house(earlier, square)
        if frontier == DEAD_END:
            continue
        place = _look_up(table, found, frontier)
        if table[place] < 0:
            table[place], found[count], best[count] = count, frontier, -1
            count += 1
        index, total = table[place], houses[move // 2] + gain
        if total > best[index]:
            best[index], moves[index] = total, move
    return found[:count], best[:count], moves[:count]


@kernel
def _look_up(table: NDArray[np.int32], found: NDArray[np.int64], frontier: int) -> int:
    """The place in a hash table that holds a frontier's index in `found`, or is free for it."""
    hashed = np.int64(np.uint64(frontier) * GOLDEN_RATIO_HASH >> 32)
    place = int(hashed * len(table) >> 32)
    while table[place] >= 0 and found[table[place]] != frontier:
        place = place + 1 if place + 1 < len(table) else 0
    return place


@kernel
def _mark(frontier: int, back: int) -> int:
    return frontier >> back * MARK_BITS & MARK


@kernel
def _build_house(frontier: int, square: Square) -> tuple[int, int]:
    """Put a house on the square. Return the next frontier, and how many more houses count."""
    if square.is_entry or frontier == COMPLETE:
        return DEAD_END if square.is_entry else COMPLETE, 0
    served = False
    for back in range(square.length):
        served |= square.touching >> back & 1 == 1 and _mark(frontier, back) >= FIRST_ROAD
    return _advanced(frontier, COUNTED if served else WAITING, square.length), int(served)


@kernel
def _build_road(frontier: int, square: Square) -> tuple[int, int]:
    """Put a road on the square. Return the next frontier, and how many more houses count."""
    if frontier == COMPLETE:
        return DEAD_END, 0
    joined = gain = 0  # a bit for each mark that the new road joins
    for back in range(square.length):
        if square.edges >> back & 1 and _mark(frontier, back) >= FIRST_ROAD:
            joined |= 1 << _mark(frontier, back)
    for back in range(square.length):
        mark = _mark(frontier, back)
        if joined >> mark & 1:
            frontier += (NEW_ROAD - mark) << back * MARK_BITS
        elif mark == WAITING and square.touching >> back & 1:
            frontier += (COUNTED - mark) << back * MARK_BITS
            gain += 1
    return _advanced(frontier, NEW_ROAD, square.length), gain


@kernel
def _advanced(frontier: int, newest: int, length: int) -> int:
    """Add a square and drop the oldest. Renumber roads so that equivalent frontiers are equal."""
    frontier = frontier << MARK_BITS | newest
    renumbered, next_road = 0, FIRST_ROAD
    names = WAITING << WAITING * MARK_BITS  # the new mark for each old one; 0 for a road unseen
    for back in range(length):
        mark = _mark(frontier, back)
        if mark >= FIRST_ROAD and not _mark(names, mark):
            names |= next_road << mark * MARK_BITS
            next_road += 1
        renumbered |= _mark(names, mark) << back * MARK_BITS
    oldest = _mark(frontier, length)
    if oldest >= FIRST_ROAD and not _mark(names, oldest):
        return COMPLETE if next_road == FIRST_ROAD else DEAD_END
    return renumbered


def _best_ending(frontiers: NDArray[np.int64], houses: NDArray[np.int64]) -> int:
    """The index of the best of the last frontiers that have one network."""
    split = np.zeros(len(frontiers), bool)
    for back in range(HARD_SIDE + 1):
        split |= frontiers >> back * MARK_BITS & MARK == FIRST_ROAD + 1
    return int(np.argmax(np.where(split, -1, houses)))
