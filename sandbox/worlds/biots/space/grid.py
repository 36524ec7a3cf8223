"""Places on the field, and the grid of cells that finds what is near one."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np

from sandbox.compiler.decorators import inlined, inner

from ..model.kinds import BIOTS, EASTWARD, EVERYTHING, HEADING_COUNT, SOUTHWARD, TREES
from .field import CELL_SHIFT, LAYERS, NONE, Field, Record

EDGE_SHIFT = 30  # px by which an edge shifts whatever crosses it
_HALF_CELL = 1 << CELL_SHIFT - 1
_LAYERS = np.array(LAYERS)
_UNIT = 1 / np.hypot(EASTWARD, SOUTHWARD)

Result = TypeVar("Result")
Given = TypeVar("Given")


@inlined
def among(kinds: int, kind: int) -> bool:
    return kinds >> kind & 1 != 0


@inlined
def turned(heading: int, eighths: int) -> int:
    return (heading + eighths) & (HEADING_COUNT - 1)


@inlined
def offset(heading: int, distance: int) -> tuple[int, int]:
    """Convert a distance along a heading to whole pixels east and south."""
    along = int(distance * _UNIT[heading] + 0.5)
    return along * EASTWARD[heading], along * SOUTHWARD[heading]


@inlined
def wrapped(settings: Record, x: int, y: int) -> tuple[int, int]:
    while True:
        if x >= settings.width:
            x, y = x - settings.width, y - EDGE_SHIFT
        elif x < 0:
            x, y = x + settings.width, y + EDGE_SHIFT
        elif y >= settings.height:
            x, y = x - EDGE_SHIFT, y - settings.height
        elif y < 0:
            x, y = x + EDGE_SHIFT, y + settings.height
        else:
            return x, y


@inlined
def ahead_of(settings: Record, thing: Record, heading: int, distance: int) -> tuple[int, int]:
    east, south = offset(heading, distance)
    return wrapped(settings, thing.x + east, thing.y + south)


@inlined
def squared_distance(thing: Record, x: int, y: int) -> int:
    east, south = thing.x - x, thing.y - y
    return east * east + south * south


@inlined
def cell_at(settings: Record, x: int, y: int) -> int:
    return (y >> CELL_SHIFT) * settings.columns + (x >> CELL_SHIFT)


@inlined
def cells_around(settings: Record, x: int, y: int, radius: int) -> tuple[int, int, int, int]:
    """The first and last column, then row, that a circle touches. No circle crosses an edge."""
    last_column, last_row = settings.columns - 1, settings.rows - 1
    return (
        min(max((x - radius) >> CELL_SHIFT, 0), last_column),
        min(max((x + radius) >> CELL_SHIFT, 0), last_column),
        min(max((y - radius) >> CELL_SHIFT, 0), last_row),
        min(max((y + radius) >> CELL_SHIFT, 0), last_row),
    )


@inlined
def kinds_near(field: Field, x: int, y: int, radius: int) -> int:
    """Quickly get a set of kinds that includes all those within the radius, and perhaps others."""
    if radius > _HALF_CELL:
        return EVERYTHING
    left, right, top, bottom = cells_around(field.settings, x, y, radius)
    cells, upper, lower = field.cells, top * field.settings.columns, bottom * field.settings.columns
    above = cells[upper + left].kinds | cells[upper + right].kinds
    return above | cells[lower + left].kinds | cells[lower + right].kinds


@inlined
def layer_of(kinds: int) -> int:
    """Which of a cell's linked lists holds a set of kinds. No search spans two."""
    return 0 if kinds & BIOTS else 1 if kinds & TREES else 2


def grid_search(
    visit: Callable[[Field, int, Result, Given], tuple[Result, bool]],
) -> Callable[[Field, int, int, int, int, Result, Given], Result]:
    """Make a kernel that searches around a place, from a function that looks at one thing.

    `visit` gets a slot, the result so far and `given`, and returns the new result and whether to
    stop. It sees every wanted thing within the radius and some others, so it checks kind and
    distance itself. (In numba a generator is slow to compile, and a cursor slow to run.)
    """
    visit_one = inlined(visit)

    def search(
        field: Field, x: int, y: int, radius: int, wanted: int, result: Result, given: Given
    ) -> Result:
        left, right, top, bottom = cells_around(field.settings, x, y, radius)
        for row in range(top, bottom + 1):
            for column in range(left, right + 1):
                cell = field.cells[np.uint64(row * field.settings.columns + column)]
                slot = cell.first[layer_of(wanted)] if cell.kinds & wanted else NONE
                while slot >= 0:
                    result, stop = visit_one(field, slot, result, given)
                    if stop:
                        return result
                    slot = field.things[slot].next
        return result

    search.__qualname__ = f"{visit.__qualname__}_search"  # numba names machine code by it
    return inlined(search)


@inlined
def link(field: Field, slot: int) -> None:
    thing = field.things[slot]
    cell, layer = field.cells[cell_at(field.settings, thing.x, thing.y)], layer_of(1 << thing.kind)
    thing.next = cell.first[layer] if cell.kinds & _LAYERS[layer] else NONE
    cell.first[layer] = slot
    cell.kinds |= 1 << thing.kind


@inlined
def unlink(field: Field, slot: int) -> None:
    thing = field.things[slot]
    cell, layer = field.cells[cell_at(field.settings, thing.x, thing.y)], layer_of(1 << thing.kind)
    if cell.first[layer] == slot:
        cell.first[layer] = thing.next
    kinds, at = cell.kinds & ~_LAYERS[layer], cell.first[layer]
    while at >= 0:
        other = field.things[at]
        if other.next == slot:
            other.next = thing.next
        kinds |= 1 << other.kind
        at = other.next
    cell.kinds = kinds


@inlined
def shift(field: Field, slot: int, x: int, y: int) -> None:
    thing = field.things[slot]
    if cell_at(field.settings, x, y) == cell_at(field.settings, thing.x, thing.y):
        thing.x, thing.y = x, y
    else:
        unlink(field, slot)
        thing.x, thing.y = x, y
        link(field, slot)


@grid_search
def _any_near(field: Field, slot: int, _: bool, given: tuple[int, ...]) -> tuple[bool, bool]:
    x, y, radius, wanted, but = given
    thing = field.things[slot]
    close = squared_distance(thing, x, y) <= radius * radius
    found = close & among(wanted, thing.kind) & (slot != but)
    return found, found


@inner
def is_near(field: Field, x: int, y: int, radius: int, wanted: int, but: int) -> bool:
    """Whether a thing of a wanted kind is within the radius, apart from the one in slot `but`."""
    return _any_near(field, x, y, radius, wanted, False, (x, y, radius, wanted, but))
