"""What a biot can tell of the world and of itself."""

import math

import numpy as np

from .body import FULLNESS, HUNGER, SIGHT
from .compiling import inlined, rule
from .fates import BY_EGG, BY_MATING, OPERATORS, TREE_LAID
from .field import NONE, Field, Record
from .figures import (
    BREEDING_RESERVE,
    DEGREES,
    EGG_COST,
    IN_LEAF,
    KIN_HUES,
    LIFE_STAGES,
    SPLIT_ENERGY,
    YOUNG_COST,
)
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
from .kinds import AUTUMN, BIOTS, EASTWARD, SOUTHWARD, TREES
from .words import (
    ALWAYS,
    ANCIENT,
    COLD,
    FACING_NORTH,
    FACING_WEST,
    FEEL,
    FULL,
    GROWN,
    HOT,
    HUNGRY,
    IN_SPRING,
    IN_WINTER,
    JUVENILE,
    MEANT,
    NEGATED,
    NEW_MOON,
    ON_THE_GROUND,
    PAIN,
    PROVISOS,
    RELATED,
    SEE_AHEAD,
    SEE_FAR,
    SEE_NEAR,
    SEE_RIGHT,
    TARGET_BITS,
    TERM_SHIFT,
    UNRELATED,
    WANING_MOON,
    WET,
    YOUNG,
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
        if not wanted & close:
            found = False
        elif wanted & PROVISOS:
            found = nearest(field, slot, field.rules.reach, wanted, ANY) != NONE
        else:
            found = is_near(field, biot.x, biot.y, field.rules.reach, wanted, slot)
    elif sense <= SEE_RIGHT:
        found = sees(field, biot, turned(biot.heading, sense - SEE_AHEAD), life.body[SIGHT], wanted)
    elif sense <= COLD:
        found = is_so(biot, life, sense, field.tally.season)
    elif sense <= SEE_FAR:
        found = _sees_at_range(field, slot, sense - SEE_NEAR, wanted)
    elif sense <= WANING_MOON:
        found = field.tally.moon == sense - NEW_MOON
    elif sense <= FACING_WEST:
        found = turned(biot.heading, 1 - 2 * (sense - FACING_NORTH)) <= 2
    else:
        found = field.tally.season % 2 == sense - WET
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
                seen = close & (sideways < forward * _HALF_WEDGE) & among(wanted, thing.kind)
                if seen and (not wanted & PROVISOS or _meets(field, biot, thing, wanted)):
                    return True
                slot = thing.next
    return False


@rule
def _sees_at_range(field: Field, seer: int, third: int, wanted: int) -> bool:
    """Whether anything wanted is in one third of the depth of the three wedges."""
    biot = field.things[seer]
    depth, heading = field.lives[biot.life].body[SIGHT], biot.heading
    inner, outer = depth * third // 3, depth * (third + 1) // 3
    left, right, top, bottom = cells_around(field.rules, biot.x, biot.y, outer)
    for row in range(top, bottom + 1):
        for column in range(left, right + 1):
            slot = first_in(field, row, column, wanted)
            while slot >= 0:
                thing = field.things[slot]
                east, south = thing.x - biot.x, thing.y - biot.y
                forward = east * EASTWARD[heading] + south * SOUTHWARD[heading]
                sideways = abs(east * SOUTHWARD[heading] - south * EASTWARD[heading])
                in_range = inner * inner < east * east + south * south <= outer * outer
                seen = in_range & (sideways * _HALF_WEDGE < forward) & among(wanted, thing.kind)
                if seen and _meets(field, biot, thing, wanted):
                    return True
                slot = thing.next
    return False


@rule
def _meets(field: Field, asker: Record, thing: Record, wanted: int) -> bool:
    """Whether a thing of a wanted kind also meets the provisos."""
    if wanted & (YOUNG | GROWN):
        return thing.grown == (wanted & GROWN != 0)
    if not among(BIOTS, thing.kind):
        return True
    other = field.lives[thing.life]
    if wanted & ON_THE_GROUND and other.aloft:
        return False
    apart = abs(other.hue - field.lives[asker.life].hue)
    related = (thing.kind == asker.kind) & (min(apart, DEGREES - apart) <= KIN_HUES)
    return not wanted & (UNRELATED if related else RELATED)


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
                    fits = wins and _fits(origin, thing, demands)
                    if fits and (not wanted & PROVISOS or _meets(field, origin, thing, wanted)):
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
