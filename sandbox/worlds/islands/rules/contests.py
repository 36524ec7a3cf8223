"""Contests for a meal, a bite or a mate. The lowest lot wins."""

from sandbox.compiler.decorators import apart, atomic_add, atomic_min, inlined
from sandbox.kit.report import NOBODY

from ..genetics.heredity import conceive
from ..model.causes import BY_MATING, BY_SPLIT
from ..model.draws import CHILD, DODGE, ESCAPE, below, draw, uniform
from ..model.foods import DIET_OF_FOOD, FOOD_COUNT, GRAZER, LEAVES
from ..model.genes import SIZE
from ..model.records import NONE, SHARER, UNIT, Arrays
from ..model.words import BITE, EAT, FLEE, MATE, MAX_RULES, SPLIT
from .body import cost_of_young, develop, gene, stride_of
from .flight import can_fly, short_flight, take_off
from .space import heading_of


@inlined
def claim(arrays: Arrays, first: int, last: int) -> None:
    """Leave the lowest lot on each cell and carcass, and list those who would bite or breed."""
    for own in range(max(first, 0), last):
        intent = arrays.intents[own]
        if intent.verb == EAT and DIET_OF_FOOD[intent.meal] == GRAZER:
            cell = arrays.land[intent.other]
            if intent.meal == LEAVES:
                atomic_min(cell, "leaf_claim", intent.lot)
            elif cell.is_deep:  # there is no contest, since all can share it
                atomic_add(cell, "claim", SHARER + int(intent.amount))
            else:
                atomic_min(cell, "claim", intent.lot)
        elif intent.verb == EAT:
            atomic_min(arrays.carcasses[intent.other], "claim", intent.lot)
        elif intent.verb in (BITE, MATE, SPLIT):
            arrays.listed[atomic_add(arrays.counters, "listed", 1)] = own


@apart
def bite_and_breed(arrays: Arrays) -> None:
    """Carry out the listed bites and births that win their contests.

    A creature takes part in at most one bite or birth as its object, so the order cannot matter.
    """
    intents, listed = arrays.intents, arrays.listed[: arrays.counters.listed]
    for own in listed:
        intent = intents[own]
        intents[intent.other].claim = min(intents[intent.other].claim, intent.lot)
        if intent.verb == MATE:
            intent.claim = min(intent.claim, intent.lot)
    for own in listed:
        intent = intents[own]
        other = intents[intent.other]
        if intent.verb != BITE:
            if intent.claim == intent.lot == other.claim:
                _bear(arrays, own, intent.other)
        elif other.claim == intent.lot and not (
            _dodges(arrays, intent.other, own) or _flies_off(arrays, intent.other, own)
        ):
            other.biter, other.wound = own, intent.amount
        else:
            intent.gain = 0.0


@inlined
def _dodges(arrays: Arrays, prey: int, hunter: int) -> bool:
    """A creature that flees may dodge a bite. Its odds rise with its stride against the biter's."""
    constants, creatures, entries = arrays.constants, arrays.creatures, arrays.entries
    odds = constants.dodging * stride_of(constants, arrays.land, creatures[entries[prey].row])
    total = odds + stride_of(constants, arrays.land, creatures[entries[hunter].row])
    chance = uniform(arrays.intents[hunter].lot, DODGE) * total
    return bool(arrays.intents[prey].verb == FLEE and chance < odds)


@inlined
def _flies_off(arrays: Arrays, prey: int, hunter: int) -> bool:
    """A creature with more lift than its biter may spring out of reach, and a flier flies away.

    Only the bite that has won its contest comes here, so no other can change the prey's intent.
    """
    constants, intent = arrays.constants, arrays.intents[prey]
    creature = arrays.creatures[arrays.entries[prey].row]
    margin = creature.lift - arrays.creatures[arrays.entries[hunter].row].lift
    if uniform(arrays.intents[hunter].lot, ESCAPE) >= constants.wing_escape * margin:
        return False
    if can_fly(creature) and not (intent.aloft or intent.rafted):
        heading_x, heading_y, least = creature.heading_x, creature.heading_y, short_flight(creature)
        take_off(constants, arrays.land, creature, intent, heading_x, heading_y, least)
    return True


@inlined
def _bear(arrays: Arrays, own: int, other: int) -> None:
    """Put a young in the log of births, where it waits for its id."""
    constants, tally = arrays.constants, arrays.tally
    parent = arrays.creatures[arrays.entries[own].row]
    mate = arrays.creatures[arrays.entries[other].row]
    arrays.born[tally.born_rows] = parent
    young = arrays.born[tally.born_rows]
    young.key = draw(arrays.intents[own].lot, CHILD)
    young.parent, young.mate, young.operator = parent.id, NOBODY, BY_SPLIT
    share, own_share = 0.0, constants.split_cost
    if other != own:
        young.mate, young.operator, share = mate.id, BY_MATING, constants.mate_share
        own_share = 1 - share
    lives = conceive(constants, young, mate, arrays.chromosomes, tally.pair_rows)
    develop(constants, young)
    # A young that is larger than its parent has planned for is born with less in store.
    cost = min(cost_of_young(constants, young), parent.energy / (own_share + share))
    young.energy = cost - constants.body_energy * gene(young, SIZE)
    if young.energy <= 0 or share * cost > mate.energy:
        return
    parent.energy -= own_share * cost
    mate.energy -= share * cost
    if not lives:
        tally.stillbirths += 1
        tally.sexual_stillbirths += other != own
        return
    tally.pair_rows += constants.is_diploid
    parent.offspring += 1
    mate.offspring += other != own
    tally.born_rows += 1
    tally.births += 1
    tally.sexual_births += other != own

    young.heading_x, young.heading_y = heading_of(
        below(young.key, -2, 2 * UNIT) - UNIT, below(young.key, -3, 2 * UNIT) - UNIT
    )
    young.born, young.generation = tally.step, parent.generation + 1
    young.age, young.busy, young.offspring, young.pain, young.firing = 0, 0, 0, False, NONE
    young.browsing = False
    for food in range(FOOD_COUNT):
        young.ate[food] = 0.0
    for index in range(MAX_RULES):
        young.fired[index] = 0
