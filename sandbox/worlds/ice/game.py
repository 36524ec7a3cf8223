"""Score a board by playing the ball game.

A board can make 9^10 balls, too many to follow one by one. Each column holds only the number of
balls in it and the sum of their values.
"""

import numpy as np

from sandbox.compiler.decorators import kernel

from .genome import ADD, COLUMN, FIELD_BITS, FIELD_MASK, KIND, KINDS, LEFT, RIGHT, ROW, SIZE, SPLIT
from .state import Record

ENTRY_COLUMN = 4
EXIT_COLUMN = 5
FEWEST_PARTS = 5  # of an irreducibly complex board
EMPTY = len(KINDS)

# Scratch space for one game. A set of columns is a bit mask.
_TABLE = np.dtype(
    [
        ("boxes", "i8", (SIZE, SIZE)),
        ("boxed", "i8", SIZE),  # for each row, the columns that have a box
        ("overwritten", "?"),  # whether two genes name the same cell
        ("falling", "i8"),  # the columns that have balls
        ("count", "i8", SIZE),
        ("total", "i8", SIZE),
        ("caught_count", "i8", SIZE),
        ("caught_total", "i8", SIZE),
    ],
    align=True,
)
_FIRST_COLUMN = np.array([(mask & -mask).bit_length() - 1 for mask in range(1 << SIZE)])


def new_table() -> Record:
    return np.zeros(1, _TABLE)[0]


@kernel
def field_of(gene: int, field: int) -> int:
    return (gene >> field * FIELD_BITS) & FIELD_MASK


@kernel
def fitness_of(table: Record, individual: Record, ball: int) -> int:
    """Copy a board to `table`, play it, and return its fitness."""
    for row in range(SIZE):
        table["boxed"][row] = 0
    overwritten = 0
    for index in range(individual["length"]):
        gene = individual["genes"][index]
        column, row = field_of(gene, COLUMN), field_of(gene, ROW)
        table["boxes"][row, column] = field_of(gene, KIND)
        overwritten |= table["boxed"][row] & 1 << column
        table["boxed"][row] |= 1 << column
    table["overwritten"] = overwritten != 0
    return max(play(table, ball) - individual["length"], 0)


@kernel
def is_irreducible(table: Record, individual: Record, ball: int) -> bool:
    """Whether the board just scored has enough genes, a fitness above 0, and 0 without any one."""
    length = individual["length"]
    # An overwritten gene is never essential. Without one, a knockout just empties a cell.
    if individual["fitness"] == 0 or length < FEWEST_PARTS or table["overwritten"]:
        return False
    for index in range(length):
        gene = individual["genes"][index]
        row, cell = field_of(gene, ROW), 1 << field_of(gene, COLUMN)
        table["boxed"][row] ^= cell
        survives = play(table, ball) > length - 1
        table["boxed"][row] ^= cell
        if survives:
            return False
    return True


@kernel
def play(table: Record, ball: int) -> int:
    """Play the board in `table`, and return the total value of the balls that reach the exit."""
    for column in range(SIZE):
        table["count"][column] = table["total"][column] = 0
    table["count"][ENTRY_COLUMN], table["total"][ENTRY_COLUMN] = 1, ball
    table["falling"] = 1 << ENTRY_COLUMN
    for row in range(SIZE):
        if table["falling"] & table["boxed"][row]:
            _pass_row(table, row)
    return table["total"][EXIT_COLUMN]


@kernel(inline="always")
def _pass_row(table: Record, row: int) -> None:
    # Collect the balls on every box first, so that balls dropped here are not handled twice.
    caught = remaining = table["falling"] & table["boxed"][row]
    table["falling"] &= ~caught
    while remaining:
        column = _FIRST_COLUMN[remaining]
        remaining &= remaining - 1
        table["caught_count"][column] = table["count"][column]
        table["caught_total"][column] = table["total"][column]
        table["count"][column] = table["total"][column] = 0
    while caught:
        column = _FIRST_COLUMN[caught]
        caught &= caught - 1
        count, total = table["caught_count"][column], table["caught_total"][column]
        box = _box_at(table, row, column)
        if box in (SPLIT, LEFT):
            _roll(table, row, column, 1, count, total)
        if box in (SPLIT, RIGHT):
            _roll(table, row, column, -1, count, total)
        if box in (ADD, EMPTY):
            _drop(table, column, count, total + count * (box == ADD))


@kernel
def _roll(table: Record, row: int, column: int, way: int, count: int, total: int) -> None:
    """Send balls sideways from `column` until a box or the wall turns them down."""
    while 0 <= column + way < SIZE:
        column += way
        box = _box_at(table, row, column)
        if box == ADD:
            total += count
        elif box == SPLIT:
            _drop(table, column, count, total)
        elif box != EMPTY:
            break
    _drop(table, column, count, total)


@kernel
def _box_at(table: Record, row: int, column: int) -> int:
    if not table["boxed"][row] >> column & 1:
        return EMPTY
    box = table["boxes"][row, column]
    return EMPTY if box == SPLIT and (column == 0 or column == SIZE - 1) else box


@kernel
def _drop(table: Record, column: int, count: int, total: int) -> None:
    table["falling"] |= 1 << column
    table["count"][column] += count
    table["total"][column] += total
