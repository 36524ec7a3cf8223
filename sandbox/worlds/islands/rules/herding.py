"""Herding: a creature turns towards others of its kind that have found better pasture."""

from math import sqrt

from numpy import uint64

from sandbox.compiler.decorators import inlined, inner

from ..genetics.distance import can_breed
from ..model.draws import CONFUSION, below, draw
from ..model.genes import HERDING
from ..model.records import PX, UNIT, Arrays, Record
from .body import gene
from .forage import low_forage
from .index import bucket_rows, entries_in_row
from .space import can_cross, cell_at, heading_of, is_on_map

LOOK_EVERY = 4  # turns
ELBOW_ROOM = 14 * PX  # it turns away from any that is nearer
# These are the pulls on a creature with herding 100, as multiples of its own heading.
_ENVY = 20  # towards one that eats twice as well
_ALIGNMENT = 1.2  # along the heading of each of the others
_PUSH = 2  # away from one that touches it
_FLOOR = 20  # is added to both forages, so that bare ground gives no endless ratio


@inlined
def is_due_to_herd(creature: Record) -> bool:
    return bool(creature.genes[HERDING] and creature.age % LOOK_EVERY == 0)


@inner
def follow_herd(arrays: Arrays, creature: Record, own: int) -> None:
    """Turn the heading of a creature's intent. The sums are whole, so their order cannot matter."""
    constants, land, intent = arrays.constants, arrays.land, arrays.intents[own]
    x, y, radius = int(creature.x), int(creature.y), int(constants.herd_range * PX)
    per_own = 1 / (low_forage(arrays, creature, land[cell_at(constants, x, y)]) + _FLOOR)
    friends = pull_x = pull_y = push_x = push_y = 0
    for bucket_row in bucket_rows(constants, y, radius):
        for at in entries_in_row(arrays, bucket_row, x, radius):
            entry = arrays.entries[uint64(at)]
            dx, dy = entry.x - x, entry.y - y
            squared = dx * dx + dy * dy
            if (squared > radius * radius) | (at == own) | (entry.size == 0):
                continue
            other = arrays.creatures[uint64(entry.row)]
            if not (
                can_breed(constants, creature, other)
                and can_cross(constants, land, creature, dx, dy)
            ):
                continue
            cell = land[_seen_feeding_at(constants, creature, intent, other)]
            better = max((low_forage(arrays, other, cell) + _FLOOR) * per_own - 1, 0.0)
            per_distance = 1 / sqrt(max(squared, 1))
            weight = _ENVY * UNIT * better * per_distance
            pull_x += int(weight * dx + _ALIGNMENT * other.heading_x)
            pull_y += int(weight * dy + _ALIGNMENT * other.heading_y)
            friends += 1
            if squared < ELBOW_ROOM * ELBOW_ROOM:
                push = _PUSH * UNIT * (per_distance - 1 / ELBOW_ROOM)
                push_x, push_y = push_x - int(push * dx), push_y - int(push * dy)
    if friends:
        turning = gene(creature, HERDING)
        intent.heading_x, intent.heading_y = heading_of(
            int(intent.heading_x + turning * (pull_x / friends + push_x)),
            int(intent.heading_y + turning * (pull_y / friends + push_y)),
        )


@inlined
def _seen_feeding_at(constants: Record, creature: Record, intent: Record, other: Record) -> int:
    """Return the cell whose forage another seems to have."""
    x, y = int(other.x), int(other.y)
    if not constants.herd_cues:
        key, radius = draw(draw(intent.lot, CONFUSION), other.key), int(constants.herd_range * PX)
        near_x = creature.x + below(key, 0, 2 * radius) - radius
        near_y = creature.y + below(key, 1, 2 * radius) - radius
        if is_on_map(constants, near_x, near_y):
            x, y = near_x, near_y
    return cell_at(constants, x, y)
