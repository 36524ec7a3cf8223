"""What a creature can tell of the world and of itself.

It looks for a target only when a rule asks, and notes what it found in `seen`.
"""

from numpy import uint64

from sandbox.compiler.decorators import inlined, inner
from sandbox.kit.ecosystem.rules import NEGATED, TARGET_BITS, TERM_SHIFT
from sandbox.kit.ecosystem.tables import require_branches

from ..genetics.distance import can_breed
from ..model import words
from ..model.draws import WHIMS, draw
from ..model.genes import HIGHEST, ORNAMENT, SIZE
from ..model.records import (
    CELL,
    EATS_MEAT,
    NONE,
    OPEN,
    ORNAMENT_SHIFT,
    PX,
    SEA,
    UNIT,
    Arrays,
    Record,
)
from ..model.words import (
    BIGGER,
    FOOD,
    FRIEND,
    IS_UNDERFOOT,
    LAND,
    MEAT,
    PLANTS,
    SENSE_HAS_TARGET,
    SHORE,
    SMALLER,
    STRANGER,
    WATER,
)
from .body import cost_of_young, eats_meat, gene, sight_of, spare_fur
from .forage import appeal_of
from .index import bucket_rows, entries_in_row
from .space import can_cross, can_enter, cell_at, is_on_map

SOMETIMES_IN = 8
PLAIN_CONTRAST = 40  # a coat this far from the ground's shade hides nothing
DISCOMFORT = 0.1  # fur this far from the best feels hot or cold
_ROOT_HALF = 0.7071


@inlined
def look(arrays: Arrays, creature: Record, own: int, target: int) -> int:
    """Find the nearest of a target. Gives the target under which `seen` holds it.

    `own` is the creature's entry.
    """
    seen, wanted = arrays.seen, target
    if wanted == FOOD:
        target = MEAT if eats_meat(arrays.constants, creature) else PLANTS
    while True:
        if not seen.looked >> target & 1:
            seen.looked |= 1 << target
            if target == PLANTS:
                _find_plants(arrays, creature, seen)
            elif target == SHORE:
                _find_shore(arrays, creature, seen)
            elif target in (WATER, LAND):
                _find_ground(arrays, creature, seen, target)
            elif target in (MEAT, FRIEND, STRANGER, words.CREATURE, SMALLER, BIGGER):
                _find_nearest(arrays, creature, own, target)
        if wanted != FOOD or target == PLANTS or seen.found[MEAT] != NONE:
            return target
        target = PLANTS


@inlined
def _note(seen: Record, target: int, row: int, dx: int, dy: int) -> None:
    seen.found[target], seen.dx[target], seen.dy[target] = row, dx, dy


@inlined
def distance_squared(seen: Record, target: int) -> int:
    dx, dy = int(seen.dx[target]), int(seen.dy[target])
    return dx * dx + dy * dy


@inlined
def is_within(seen: Record, target: int, distance: float) -> bool:
    return bool(
        seen.found[target] != NONE and distance_squared(seen, target) <= distance * distance
    )


@inlined
def is_in_reach(constants: Record, seen: Record, target: int) -> bool:
    """Plants, water and land are in reach only underfoot."""
    return is_within(seen, target, 0.0 if IS_UNDERFOOT[target] else constants.reach * PX)


@inlined
def _places_around(constants: Record, creature: Record) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """Return the offsets of eight places at half its sight, starting straight ahead."""
    scale = sight_of(constants, creature) / (2 * UNIT)
    ahead_x, ahead_y = creature.heading_x * scale, creature.heading_y * scale
    half_x, half_y = (ahead_x - ahead_y) * _ROOT_HALF, (ahead_x + ahead_y) * _ROOT_HALF
    ax, ay, hx, hy = int(ahead_x), int(ahead_y), int(half_x), int(half_y)
    return (ax, hx, -ay, -hy, -ax, -hx, ay, hy), (ay, hy, ax, hx, -ay, -hy, -ax, -hx)


@inlined
def _find_plants(arrays: Arrays, creature: Record, seen: Record) -> None:
    """Try underfoot, and then the richest of the places around."""
    constants, land = arrays.constants, arrays.land
    here = cell_at(constants, creature.x, creature.y)
    if appeal_of(arrays, creature, land[here]) >= constants.least_forage:
        _note(seen, PLANTS, here, 0, 0)
        return
    x, y = int(creature.x), int(creature.y)
    across, down = _places_around(constants, creature)
    # A score is the forage, then the order of the place. Taking the highest needs no branch.
    least, ceiling = constants.least_forage << 3, 1 << 62
    sight = sight_of(constants, creature)
    far_from_edge = is_on_map(constants, x - sight, y - sight)
    far_from_edge &= is_on_map(constants, x + sight, y + sight)
    while True:
        best = 0
        for place in range(8):
            on_map = far_from_edge or is_on_map(constants, x + across[place], y + down[place])
            cell = cell_at(constants, x + across[place], y + down[place]) if on_map else here
            is_shallow = land[cell].depth <= creature.deepest
            score = appeal_of(arrays, creature, land[cell]) * is_shallow << 3 | 7 - place
            best = max(best, score if score < ceiling else 0)
        if best < least:
            seen.found[PLANTS] = NONE
            return
        dx, dy = across[7 - (best & 7)], down[7 - (best & 7)]
        if can_cross(constants, land, creature, dx, dy):
            _note(seen, PLANTS, cell_at(constants, x + dx, y + dy), dx, dy)
            return
        ceiling = best


@inner
def _find_ground(arrays: Arrays, creature: Record, seen: Record, target: int) -> None:
    """Find water or land: underfoot, or else at the first of the places around that has it."""
    constants, wanted = arrays.constants, SEA if target == WATER else OPEN
    across, down = _places_around(constants, creature)
    seen.found[target] = NONE
    for place in range(-1, 8):
        dx, dy = (0, 0) if place < 0 else (across[place], down[place])
        x, y = creature.x + dx, creature.y + dy
        if is_on_map(constants, x, y) and arrays.land[cell_at(constants, x, y)].ground == wanted:
            _note(seen, target, 0, dx, dy)
            return


@inlined
def _find_shore(arrays: Arrays, creature: Record, seen: Record) -> None:
    constants = arrays.constants
    seen.found[SHORE] = NONE
    for distance in range(CELL // 2, sight_of(constants, creature) + 1, CELL // 2):
        dx, dy = creature.heading_x * distance // UNIT, creature.heading_y * distance // UNIT
        x, y = creature.x + dx, creature.y + dy
        if not (
            is_on_map(constants, x, y)
            and can_enter(creature, arrays.land[cell_at(constants, x, y)])
        ):
            _note(seen, SHORE, 0, dx, dy)
            return


@inlined
def _find_nearest(arrays: Arrays, creature: Record, own: int, target: int) -> None:
    """Find meat or a creature. The lower key wins a tie."""
    constants, size = arrays.constants, creature.genes[SIZE]
    x, y, sight = int(creature.x), int(creature.y), sight_of(constants, creature)
    if target == MEAT:
        sight = int(constants.smell * sight)
    above = int(size * constants.size_margin) if target == BIGGER else 0
    up_to = int(size / constants.size_margin) if target == SMALLER else HIGHEST[SIZE]
    found, nearest, found_dx, found_dy = NONE, sight * sight, 0, 0
    first_row = constants.bucket_rows if target == MEAT else 0
    # To a meat eater, an ornament makes a creature seem nearer than it is.
    is_lured = (
        constants.is_diploid and target not in (MEAT, FRIEND) and eats_meat(constants, creature)
    )
    lure = constants.ornament_lure * 0.01 if is_lured else 0.0
    radius = int(sight * (1 + lure * HIGHEST[ORNAMENT]))
    for bucket_row in bucket_rows(constants, y, radius):
        for at in entries_in_row(arrays, first_row + bucket_row, x, radius):
            other = arrays.entries[uint64(at)]
            dx, dy = other.x - x, other.y - y
            squared = dx * dx + dy * dy
            if is_lured:
                nearer = 1 + lure * (other.signs >> ORNAMENT_SHIFT)
                squared = int(squared / (nearer * nearer))
            # One branch for all four tests is quicker than four.
            if (squared > nearest) | (other.size <= above) | (other.size > up_to) | (at == own):
                continue
            if target != MEAT and not _notices(arrays, creature, other, target, squared, sight):
                continue
            if squared == nearest and found != NONE and not _wins_tie(arrays, target, at, found):
                continue
            if can_cross(constants, arrays.land, creature, dx, dy):
                found, nearest, found_dx, found_dy = at, squared, dx, dy
    if target == MEAT and found != NONE:
        found = arrays.entries[found].row
    _note(arrays.seen, target, found, found_dx, found_dy)


@inlined
def _notices(
    arrays: Arrays, creature: Record, other: Record, target: int, squared: int, sight: int
) -> bool:
    """Whether another creature's coat fails to hide it, and it is a friend or stranger if asked."""
    constants = arrays.constants
    # If a coat hid it from its friends too, camouflage would spread where there are no hunters.
    if target != FRIEND or not constants.is_diploid:
        hidden = max(PLAIN_CONTRAST - other.contrast, 0) * (1 / PLAIN_CONTRAST)
        seen_from = sight * (1 - constants.camouflage * hidden)
        if squared > seen_from * seen_from:
            return False
    if target == FRIEND:
        return is_friend(constants, creature, arrays.creatures[uint64(other.row)])
    return target != STRANGER or not can_breed(
        constants, creature, arrays.creatures[uint64(other.row)]
    )


@inlined
def is_friend(constants: Record, creature: Record, other: Record) -> bool:
    """Whether two creatures could be mates: alike enough, and not of the same sex."""
    is_same_sex = constants.has_sexes and creature.sex == other.sex
    return not is_same_sex and can_breed(constants, creature, other)


@inlined
def _wins_tie(arrays: Arrays, target: int, one: int, other: int) -> bool:
    one, other = arrays.entries[one].row, arrays.entries[other].row
    if target == MEAT:
        return bool(arrays.carcasses[one].key < arrays.carcasses[other].key)
    return bool(arrays.creatures[one].key < arrays.creatures[other].key)


@inlined
def count_rivals(arrays: Arrays, creature: Record, own: int) -> int:
    """Count the other meat eaters of its own habitat that it could reach within its territory."""
    constants, x, y, rivals = arrays.constants, int(creature.x), int(creature.y), 0
    radius = int(constants.territory * PX)
    for bucket_row in bucket_rows(constants, y, radius):
        for at in entries_in_row(arrays, bucket_row, x, radius):
            other = arrays.entries[uint64(at)]
            dx, dy = other.x - x, other.y - y
            if other.signs & EATS_MEAT and (dx * dx + dy * dy <= radius * radius) & (at != own):
                is_alike = arrays.creatures[uint64(other.row)].habitat == creature.habitat
                rivals += is_alike and can_cross(constants, arrays.land, creature, dx, dy)
    return rivals


@inlined
def holds(arrays: Arrays, creature: Record, own: int, index: int, warmth: float) -> bool:
    """Whether the condition of the rule at `index` is true."""
    constants, seen = arrays.constants, arrays.seen
    condition = creature.rules[2 * index]
    sense = condition >> TERM_SHIFT
    if sense == words.ALWAYS:
        true = True
    elif SENSE_HAS_TARGET[sense]:
        target = look(arrays, creature, own, condition & TARGET_BITS)
        true = seen.found[target] != NONE and _lies(constants, creature, seen, sense, target)
    elif sense == words.FULL:
        true = creature.energy >= constants.mate_energy * cost_of_young(constants, creature)
    elif sense == words.HUNGRY:
        true = creature.energy < constants.birth_energy * gene(creature, SIZE)
    elif sense == words.SOMETIMES:
        true = draw(arrays.intents[own].lot, WHIMS + index) % SOMETIMES_IN == 0
    elif sense == words.PAIN:
        true = creature.pain
    elif sense == words.HOT:
        true = spare_fur(constants, creature, warmth) > DISCOMFORT
    else:
        true = sense == words.COLD and spare_fur(constants, creature, warmth) < -DISCOMFORT
    return true != bool(condition & NEGATED)


@inlined
def _lies(constants: Record, creature: Record, seen: Record, sense: int, target: int) -> bool:
    """Whether a target that it sees is where the sense asks."""
    if sense == words.SEE:
        return True
    if sense == words.FEEL:
        return is_in_reach(constants, seen, target)
    if sense == words.SEE_NEAR:
        return is_within(seen, target, sight_of(constants, creature) / 2)
    dx, dy = int(seen.dx[target]), int(seen.dy[target])
    ahead = dx * creature.heading_x + dy * creature.heading_y
    right = dy * creature.heading_x - dx * creature.heading_y
    if sense == words.SEE_AHEAD:
        return bool(ahead >= abs(right))
    return bool(right > 0 if sense == words.SEE_RIGHT else sense == words.SEE_LEFT and right < 0)


require_branches((term.text for term in words.SENSES), holds, _lies)
require_branches((term.text for term in words.TARGETS), look)
