"""Whom a creature takes as its mate, among those that it could breed with."""

from numpy import uint64

from sandbox.compiler.decorators import inlined

from ..model.draws import CHOICE, draw, uniform
from ..model.genes import PREFERENCE, SIZE
from ..model.loci import MALE
from ..model.outcomes import FIRES, IS_MALE, MATE_TOO_WEAK, NO_FRIEND, NO_MATE
from ..model.records import NONE, ORNAMENT_SHIFT, PX, Arrays, Record
from ..model.words import FRIEND
from .body import cost_of_young, gene
from .index import bucket_rows, entries_in_row
from .senses import is_friend, is_within, look
from .space import can_cross


@inlined
def choose_mate(arrays: Arrays, creature: Record, own: int) -> int:
    """Write a mate into the intent and give FIRES, or say why there is none."""
    if creature.sex == MALE:
        return IS_MALE
    if arrays.constants.is_diploid:
        return _choose_by_ornament(arrays, creature, own)
    constants, intent = arrays.constants, arrays.intents[own]
    intent.other = arrays.seen.found[look(arrays, creature, own, FRIEND)]
    if not is_within(arrays.seen, FRIEND, constants.mate_range * PX):
        return NO_FRIEND
    mate = arrays.creatures[arrays.entries[intent.other].row]
    return FIRES if _agrees(constants, creature, mate) else MATE_TOO_WEAK


@inlined
def _choose_by_ornament(arrays: Arrays, creature: Record, own: int) -> int:
    """Of the willing friends in range, take the one whose ornament and luck score highest."""
    constants, intent = arrays.constants, arrays.intents[own]
    x, y = int(creature.x), int(creature.y)
    radius = int(constants.choice_range * constants.mate_range * PX)
    liking = constants.choosiness * gene(creature, PREFERENCE) * 0.01
    best, best_key, intent.other = -1.0, 0, NONE
    for bucket_row in bucket_rows(constants, y, radius):
        for at in entries_in_row(arrays, bucket_row, x, radius):
            other = arrays.entries[uint64(at)]
            dx, dy = other.x - x, other.y - y
            if (dx * dx + dy * dy > radius * radius) | (at == own) | (other.size == 0):
                continue
            # Its luck is drawn by its place, so that most candidates' rows are never read.
            luck = uniform(draw(intent.lot, CHOICE), int(other.x) << 32 | other.y)
            score = liking * (other.signs >> ORNAMENT_SHIFT) + luck
            if score < best:
                continue
            mate = arrays.creatures[uint64(other.row)]
            if score == best and mate.key > best_key:
                continue
            if (
                _agrees(constants, creature, mate)
                and is_friend(constants, creature, mate)
                and can_cross(constants, arrays.land, creature, dx, dy)
            ):
                best, best_key, intent.other = score, mate.key, at
    return NO_MATE if intent.other == NONE else FIRES


@inlined
def _agrees(constants: Record, creature: Record, mate: Record) -> bool:
    """Whether a mate can pay its share of the young, and keep the energy of a newborn."""
    share = constants.mate_share * cost_of_young(constants, creature)
    return bool(mate.energy >= share + constants.birth_energy * gene(mate, SIZE))
