"""The conditions of rules: what a biot senses of the field and of itself."""

import math

import numpy as np

from sandbox.compiler.decorators import inlined, inner
from sandbox.kit.ecosystem.rules import NEGATED, TARGET_BITS, TERM_SHIFT

from ..model.body import FULLNESS, HUNGER, SIGHT
from ..model.causes import BY_EGG, BY_MATING, OPERATORS, TREE_LAID
from ..model.codes import check_handled, consecutive, set_of
from ..model.constants import (
    BREEDING_RESERVE,
    DEGREES,
    EGG_COST,
    IN_LEAF,
    KIN_HUES,
    LIFE_STAGES,
    SPLIT_ENERGY,
    YOUNG_COST,
)
from ..model.kinds import AUTUMN, BIOTS, EASTWARD, SOUTHWARD, TREES
from ..model.words import (
    ALWAYS,
    ANCIENT,
    COLD,
    DRY,
    FACING_EAST,
    FACING_NORTH,
    FACING_SOUTH,
    FACING_WEST,
    FEEL,
    FULL,
    FULL_MOON,
    GROWN,
    HOT,
    HUNGRY,
    IN_AUTUMN,
    IN_SPRING,
    IN_SUMMER,
    IN_WINTER,
    JUVENILE,
    NEW_MOON,
    ON_THE_GROUND,
    PAIN,
    QUALIFIERS,
    RELATED,
    SEE_AHEAD,
    SEE_FAR,
    SEE_LEFT,
    SEE_MIDWAY,
    SEE_NEAR,
    SEE_RIGHT,
    SENSE_NAMES,
    TARGET_KINDS,
    UNRELATED,
    WANING_MOON,
    WAXING_MOON,
    WET,
    YOUNG,
)
from ..space.field import NONE, Field, Record
from ..space.grid import (
    among,
    grid_search,
    is_near,
    kinds_near,
    offset,
    squared_distance,
    turned,
)

# What `nearest` may require of a target, apart from its kind.
ANY, FACED, LEAFY, MORTAL = 0, 1, 2, 4

# The senses that each branch of `holds` takes.
_WEDGES = consecutive(SEE_LEFT, SEE_AHEAD, SEE_RIGHT)
_BODY_AND_SEASON = consecutive(
    HUNGRY, FULL, JUVENILE, ANCIENT, PAIN, IN_SPRING, IN_SUMMER, IN_AUTUMN, IN_WINTER, HOT, COLD
)
_RANGES = consecutive(SEE_NEAR, SEE_MIDWAY, SEE_FAR)
_MOON = consecutive(NEW_MOON, WAXING_MOON, FULL_MOON, WANING_MOON)
_COMPASS = consecutive(FACING_NORTH, FACING_EAST, FACING_SOUTH, FACING_WEST)
_RAINS = consecutive(WET, DRY)
check_handled(
    "holds",
    SENSE_NAMES,
    set_of(ALWAYS, FEEL) | _WEDGES | _BODY_AND_SEASON | _RANGES | _MOON | _COMPASS | _RAINS,
)

_HALF_WEDGE = math.tan(math.radians(22.5))
_WEDGE_CENTRE = 0.55  # a circle this far along a wedge, and as wide, holds all of it

# The energy that a biot needs to breed the way it was born, by the operator of its birth.
NEEDED_TO_BREED = np.full(len(OPERATORS), SPLIT_ENERGY)
NEEDED_TO_BREED[BY_MATING:BY_EGG] = BREEDING_RESERVE + YOUNG_COST
NEEDED_TO_BREED[BY_EGG:] = NEEDED_TO_BREED[TREE_LAID] = BREEDING_RESERVE + EGG_COST


@inlined
def holds(field: Field, slot: int, life: Record, condition: int, close: int) -> bool:
    """Whether a condition is true. `close` is `kinds_near` for the biot's reach."""
    biot, sense = field.things[slot], condition >> TERM_SHIFT
    wanted = TARGET_KINDS[life.species, condition & TARGET_BITS]
    if sense == ALWAYS:
        found = True
    elif sense == FEEL:
        if not wanted & close:
            found = False
        elif wanted & QUALIFIERS:
            found = nearest(field, slot, field.settings.reach, wanted, ANY) != NONE
        else:
            found = is_near(field, biot.x, biot.y, field.settings.reach, wanted, slot)
    elif among(_WEDGES, sense):
        found = sees(field, biot, turned(biot.heading, sense - SEE_AHEAD), life.body[SIGHT], wanted)
    elif among(_BODY_AND_SEASON, sense):
        found = holds_of_body_or_season(biot, life, sense, field.tally.season)
    elif among(_RANGES, sense):
        found = _sees_at_range(field, slot, sense - SEE_NEAR, wanted)
    elif among(_MOON, sense):
        found = field.tally.moon == sense - NEW_MOON
    elif among(_COMPASS, sense):
        found = turned(biot.heading, 1 - 2 * (sense - FACING_NORTH)) <= 2
    else:  # _RAINS
        found = field.tally.season % 2 == sense - WET
    return found != (condition & NEGATED != 0)


@inlined
def holds_of_body_or_season(biot: Record, life: Record, sense: int, season: int) -> bool:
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
def _relative_place(biot: Record, heading: int, thing: Record) -> tuple[int, int]:
    """How far a thing is along a heading, and to either side. On a diagonal both are × √2."""
    east, south = thing.x - biot.x, thing.y - biot.y
    forward = east * EASTWARD[heading] + south * SOUTHWARD[heading]
    return forward, abs(east * SOUTHWARD[heading] - south * EASTWARD[heading])


@grid_search
def _any_in_wedge(
    field: Field, slot: int, _: bool, given: tuple[Record, int, int, int]
) -> tuple[bool, bool]:
    biot, heading, depth, wanted = given
    thing = field.things[slot]
    forward, sideways = _relative_place(biot, heading, thing)
    close = squared_distance(thing, biot.x, biot.y) <= depth * depth
    seen = close & (sideways < forward * _HALF_WEDGE) & among(wanted, thing.kind)
    found = seen and (not wanted & QUALIFIERS or _meets(field, biot, thing, wanted))
    return found, found


@inlined
def sees(field: Field, biot: Record, heading: int, depth: int, wanted: int) -> bool:
    """Whether anything wanted is in the 45° wedge about a heading."""
    radius = int(depth * _WEDGE_CENTRE) + 3
    east, south = offset(heading, radius - 3)
    x, y = biot.x + east, biot.y + south
    if not kinds_near(field, x, y, radius) & wanted:
        return False
    return _any_in_wedge(field, x, y, radius, wanted, False, (biot, heading, depth, wanted))


@grid_search
def _any_in_range(
    field: Field, slot: int, _: bool, given: tuple[Record, int, int, int]
) -> tuple[bool, bool]:
    biot, near, far, wanted = given
    thing = field.things[slot]
    forward, sideways = _relative_place(biot, biot.heading, thing)
    in_range = near * near < squared_distance(thing, biot.x, biot.y) <= far * far
    seen = in_range & (sideways * _HALF_WEDGE < forward) & among(wanted, thing.kind)
    found = seen and _meets(field, biot, thing, wanted)
    return found, found


@inner
def _sees_at_range(field: Field, seer: int, third: int, wanted: int) -> bool:
    """Whether anything wanted is in one third of the depth of the three wedges."""
    biot = field.things[seer]
    depth = field.lives[biot.life].body[SIGHT]
    near, far = depth * third // 3, depth * (third + 1) // 3
    return _any_in_range(field, biot.x, biot.y, far, wanted, False, (biot, near, far, wanted))


@inner
def _meets(field: Field, asker: Record, thing: Record, wanted: int) -> bool:
    """Whether a thing of a wanted kind also meets the set's QUALIFIERS."""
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


@grid_search
def _nearest_fit(
    field: Field, slot: int, so_far: tuple[int, int], given: tuple[Record, int, int, int]
) -> tuple[tuple[int, int], bool]:
    """Keep the slot and squared distance of the nearest thing so far that fits the search."""
    best, least = so_far
    origin, seeker, wanted, required = given
    thing = field.things[slot]
    distance = squared_distance(thing, origin.x, origin.y)
    if among(wanted, thing.kind) & (distance <= least) & (slot != seeker):
        wins = best == NONE or distance < least or thing.id < field.things[best].id
        fits = wins and _fits(origin, thing, required)
        if fits and (not wanted & QUALIFIERS or _meets(field, origin, thing, wanted)):
            best, least = slot, distance
    return (best, least), False


@inner
def nearest(field: Field, seeker: int, radius: int, wanted: int, required: int) -> int:
    """The slot of the nearest other thing that fits, or NONE. A tie goes to the lower id."""
    origin = field.things[seeker]
    given = origin, seeker, wanted, required
    best, _ = _nearest_fit(
        field, origin.x, origin.y, radius, wanted, (NONE, radius * radius), given
    )
    return best


@inlined
def _fits(origin: Record, thing: Record, required: int) -> bool:
    east, south = thing.x - origin.x, thing.y - origin.y
    if required & FACED and east * EASTWARD[origin.heading] + south * SOUTHWARD[origin.heading] < 0:
        return False
    if required & LEAFY and among(TREES, thing.kind) and thing.energy < IN_LEAF:
        return False
    return not (required & MORTAL and thing.permanent)
