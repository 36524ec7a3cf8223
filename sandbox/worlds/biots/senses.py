"""What a biot can tell of the world and of itself."""

import math

import numpy as np

from .body import FULLNESS, HUNGER, SIGHT
from .compiling import inlined, rule
from .fates import BY_EGG, BY_MATING, OPERATORS, TREE_LAID
from .field import NONE, Field, Record
from .figures import BREEDING_RESERVE, EGG_COST, IN_LEAF, LIFE_STAGES, SPLIT_ENERGY, YOUNG_COST
from .grid import (
    among,
    cells_around,
    first_in,
    is_near,
    kinds_near,
    offset,
    squared_distance,
    turned,
)
from .kinds import AUTUMN, EASTWARD, SOUTHWARD, TREES
from .words import (
    ALWAYS,
    ANCIENT,
    FEEL,
    FULL,
    HOT,
    HUNGRY,
    IN_SPRING,
    IN_WINTER,
    JUVENILE,
    MEANT,
    NEGATED,
    PAIN,
    SEE_AHEAD,
    SEE_RIGHT,
    TARGET_BITS,
    TERM_SHIFT,
)

# What `nearest` may ask of a target, beside its kind.
ANY, FACED, LEAFY, MORTAL = 0, 1, 2, 4

_HALF_WEDGE = math.tan(math.radians(22.5))
_WEDGE_CENTRE = 0.55  # a circle this far along a wedge, and as wide, holds all of it

# By the operator of its own birth.
NEEDED_TO_BREED = np.full(len(OPERATORS), SPLIT_ENERGY)
NEEDED_TO_BREED[BY_MATING:BY_EGG] = BREEDING_RESERVE + YOUNG_COST
NEEDED_TO_BREED[BY_EGG:] = NEEDED_TO_BREED[TREE_LAID] = BREEDING_RESERVE + EGG_COST


@inlined
def holds(field: Field, slot: int, life: Record, condition: int, close: int) -> bool:
    """`close` is what `kinds_near` says of the biot's reach."""
    biot, sense = field.things[slot], condition >> TERM_SHIFT
    wanted = MEANT[life.species, condition & TARGET_BITS]
    if sense == ALWAYS:
        found = True
    elif sense == FEEL:
        found = wanted & close != 0 and is_near(
            field, biot.x, biot.y, field.rules.reach, wanted, slot
        )
    elif sense <= SEE_RIGHT:
        found = sees(field, biot, turned(biot.heading, sense - SEE_AHEAD), life.body[SIGHT], wanted)
    else:
        found = is_so(biot, life, sense, field.tally.season)
    return found != (condition & NEGATED != 0)


@inlined
def is_so(biot: Record, life: Record, sense: int, season: int) -> bool:
    if sense == HUNGRY:
        return biot.energy < life.body[HUNGER]
    if sense == FULL:
        return biot.energy >= NEEDED_TO_BREED[life.operator] + life.body[FULLNESS]
    if sense == JUVENILE:
        return biot.age * LIFE_STAGES < biot.max_age
    if sense == ANCIENT:
        return biot.age * LIFE_STAGES > biot.max_age * (LIFE_STAGES - 1)
    if sense == PAIN:
        return life.pain
    if sense <= IN_WINTER:
        return season == sense - IN_SPRING
    return (season < AUTUMN) == (sense == HOT)


@inlined
def sees(field: Field, biot: Record, heading: int, depth: int, wanted: int) -> bool:
    """Whether anything wanted is in the 45° wedge about a heading."""
    radius = int(depth * _WEDGE_CENTRE) + 3
    east, south = offset(heading, radius - 3)
    x, y = biot.x + east, biot.y + south
    if not kinds_near(field, x, y, radius) & wanted:
        return False
    left, right, top, bottom = cells_around(field.rules, x, y, radius)
    for row in range(top, bottom + 1):
        for column in range(left, right + 1):
            slot = first_in(field, row, column, wanted)
            while slot >= 0:
                thing = field.things[slot]
                east, south = thing.x - biot.x, thing.y - biot.y
                forward = east * EASTWARD[heading] + south * SOUTHWARD[heading]
                sideways = abs(east * SOUTHWARD[heading] - south * EASTWARD[heading])
                close = east * east + south * south <= depth * depth
                if close & (sideways < forward * _HALF_WEDGE) & among(wanted, thing.kind):
                    return True
                slot = thing.next
    return False


@rule
def nearest(field: Field, seeker: int, radius: int, wanted: int, demands: int) -> int:
    """The slot of the nearest other thing that fits, or NONE. Of two as near, the elder."""
    origin = field.things[seeker]
    best, least = NONE, radius * radius
    left, right, top, bottom = cells_around(field.rules, origin.x, origin.y, radius)
    for row in range(top, bottom + 1):
        for column in range(left, right + 1):
            slot = first_in(field, row, column, wanted)
            while slot >= 0:
                thing = field.things[slot]
                distance = squared_distance(thing, origin.x, origin.y)
                if among(wanted, thing.kind) & (distance <= least) & (slot != seeker):
                    wins = best == NONE or distance < least or thing.id < field.things[best].id
                    if wins and _fits(origin, thing, demands):
                        best, least = slot, distance
                slot = thing.next
    return best


@inlined
def _fits(origin: Record, thing: Record, demands: int) -> bool:
    east, south = thing.x - origin.x, thing.y - origin.y
    if demands & FACED and east * EASTWARD[origin.heading] + south * SOUTHWARD[origin.heading] < 0:
        return False
    if demands & LEAFY and among(TREES, thing.kind) and thing.energy < IN_LEAF:
        return False
    return not (demands & MORTAL and thing.permanent)
