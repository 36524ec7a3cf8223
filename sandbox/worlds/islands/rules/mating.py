"""Whom a creature takes as its mate, among those that it could breed with."""

from sandbox.compiler.decorators import inlined

from ..model.genes import SIZE
from ..model.outcomes import FIRES, MATE_TOO_WEAK, NO_FRIEND
from ..model.records import PX, Arrays, Record
from ..model.words import FRIEND
from .body import cost_of_young, gene
from .senses import is_within, look


@inlined
def choose_mate(arrays: Arrays, creature: Record, own: int) -> int:
    """Write the nearest friend into the intent and give FIRES, or say why there is no mate."""
    constants, intent = arrays.constants, arrays.intents[own]
    intent.other = arrays.seen.found[look(arrays, creature, own, FRIEND)]
    if not is_within(arrays.seen, FRIEND, constants.mate_range * PX):
        return NO_FRIEND
    mate = arrays.creatures[arrays.entries[intent.other].row]
    return FIRES if _agrees(constants, creature, mate) else MATE_TOO_WEAK


@inlined
def _agrees(constants: Record, creature: Record, mate: Record) -> bool:
    """Whether a mate can pay its share of the young, and keep the energy of a newborn."""
    share = constants.mate_share * cost_of_young(constants, creature)
    return bool(mate.energy >= share + constants.birth_energy * gene(mate, SIZE))
