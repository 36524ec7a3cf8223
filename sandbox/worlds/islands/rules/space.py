"""Places on the map: cells, clear lines and headings."""

from math import sqrt
from typing import Any

from sandbox.compiler.decorators import inlined, inner

from ..model.habitats import AT_SEA
from ..model.records import CELL, CELL_SHIFT, NEAR, UNIT, Record, Rows


@inlined
def cell_at(constants: Record, x: int, y: int) -> int:
    # The mask tells the compiler that the index is not negative, which saves a check at each use.
    return int(((y >> CELL_SHIFT) * constants.columns + (x >> CELL_SHIFT)) & 0x7FFFFFFF)


@inlined
def is_on_map(constants: Record, x: int, y: int) -> bool:
    return bool((x >= 0) & (x < constants.columns * CELL) & (y >= 0) & (y < constants.rows * CELL))


def could_enter(creature: Record, cell: Record) -> Any:
    """Whether a cell is no cliff, no water too deep for a creature, and no land to a swimmer.

    Python may give it arrays of either. Kernels call it as `can_enter`.
    """
    depth = cell["depth"]
    return (depth <= creature["deepest"]) & (depth >= (creature["habitat"] == AT_SEA))


can_enter = inlined(could_enter)


@inlined
def can_cross(constants: Record, land: Rows, creature: Record, dx: int, dy: int) -> bool:
    """Whether a creature could go straight to the place at that offset. It notices no other.

    One that was born on ground that it would not enter may cross more of the same, to get away.
    """
    x, y = creature.x, creature.y
    cell, is_swimmer = land[cell_at(constants, x, y)], creature.habitat == AT_SEA
    across = ((x + dx) >> CELL_SHIFT) - (x >> CELL_SHIFT)
    down = ((y + dy) >> CELL_SHIFT) - (y >> CELL_SHIFT)
    cells = max(abs(across), abs(down))
    # The first cell's record nearly always shows that the line is clear, with one branch.
    way = cell.clear_ways >> ((down + NEAR) * (2 * NEAR + 1) + across + NEAR & 31) & 1
    is_same_ground = (cells <= cell.clearance) | (cells <= NEAR) & way
    if is_same_ground & ((cell.depth == 0) | is_swimmer):
        return True
    if (cells <= NEAR) & (cell.deepest_near <= creature.deepest) & (not is_swimmer):
        return True
    shallowest, deepest = min(int(is_swimmer), cell.depth), max(creature.deepest, cell.depth)
    return is_on_map(constants, x + dx, y + dy) and _walk_line(
        constants, land, x, y, dx, dy, shallowest, deepest
    )


@inner
def _walk_line(
    constants: Record, land: Rows, x: int, y: int, dx: int, dy: int, shallowest: int, deepest: int
) -> bool:
    """Visit each cell on the line. It steps through sides only, so it cannot slip past a corner."""
    cell = cell_at(constants, x, y)
    across, down = (
        abs(((x + dx) >> CELL_SHIFT) - (x >> CELL_SHIFT)),
        abs(((y + dy) >> CELL_SHIFT) - (y >> CELL_SHIFT)),
    )
    to_column = CELL - (x & CELL - 1) if dx > 0 else (x & CELL - 1)
    to_row = CELL - (y & CELL - 1) if dy > 0 else (y & CELL - 1)
    while across or down:
        if across and (not down or to_column * abs(dy) <= to_row * abs(dx)):
            cell, across, to_column = cell + (1 if dx > 0 else -1), across - 1, to_column + CELL
        else:
            cell += constants.columns if dy > 0 else -constants.columns
            down, to_row = down - 1, to_row + CELL
        if (land[cell].depth > deepest) | (land[cell].depth < shallowest):
            return False
    return True


@inlined
def heading_of(dx: int, dy: int) -> tuple[int, int]:
    """The heading along an offset. With no offset it is north."""
    if dx == 0 and dy == 0:
        return 0, -UNIT
    scale = UNIT / sqrt(dx * dx + dy * dy)
    return int(dx * scale), int(dy * scale)


@inlined
def turned(heading_x: int, heading_y: int, side: int) -> tuple[int, int]:
    """A heading turned by 45°: to the right if `side` is 1, and to the left if it is −1."""
    return heading_of(heading_x - side * heading_y, heading_y + side * heading_x)
