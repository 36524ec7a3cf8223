"""Each creature reads its rules and chooses an action.

Deciding reads the world and writes only the creature's own intent, so any number of threads can
share the creatures out.
"""

from math import sqrt

import numpy as np
from numpy import uint64
from numpy.typing import NDArray

from sandbox.compiler.decorators import CACHE_LINE, apart, inlined, inner, prefetch
from sandbox.kit.ecosystem.rules import TARGET_BITS, TERM_SHIFT
from sandbox.kit.ecosystem.tables import require_branches

from ..model import foods, words
from ..model.draws import KEY_LIMIT, RAFT, SIDE, draw, uniform
from ..model.genes import ARMOUR, CARNIVORY, SIZE
from ..model.outcomes import (
    ALREADY_THERE,
    BLOCKED,
    CANNOT_FLY,
    FALSE,
    FIRES,
    NEEDS_MATE,
    NO_LANDING,
    NOT_IN_REACH,
    NOT_IN_SIGHT,
    TOO_WEAK,
    WRONG_TARGET,
)
from ..model.records import CELL, CREATURE, NONE, OPEN, PX, SEA, UNIT, Arrays, Record, Rows
from ..model.words import CAN_AIM, IS_CREATURE, MEAT, PLANTS
from .body import cost_of_young, eats_meat, gene, plant_yield, season_warmth, spare_fur, stride_of
from .flight import can_fly, fly_on, short_flight, take_off
from .forage import appeal_of_low, high_forage, low_forage
from .herding import follow_herd, is_due_to_herd
from .index import LEAD
from .mating import choose_mate
from .senses import count_rivals, distance_squared, holds, is_in_reach, look
from .space import can_cross, cell_at, heading_of, is_on_map, turned

CRAWLING, WALKING, RUNNING = 0.5, 1.0, 2.0  # in strides
_RULES_LINE = CREATURE.fields["rules"][1] // CACHE_LINE  # type: ignore[index]


@apart
def decide(arrays: Arrays, first: int, last: int, outcomes: NDArray[np.int8]) -> None:
    """Fill the intents of the entries from `first` up to `last`.

    Unless it is empty, `outcomes` is left saying how each rule that the last creature read fared.
    """
    constants = arrays.constants
    season = season_warmth(constants, arrays.tally.step)
    turn_key = draw(constants.salt, arrays.tally.step)
    for own in range(max(first, 0), last):
        ahead = arrays.entries[own + LEAD].row
        for line in range(_RULES_LINE + 1):
            prefetch(arrays.creatures, ahead, line)
        creature, intent = arrays.creatures[uint64(arrays.entries[own].row)], arrays.intents[own]
        warmth = arrays.land[cell_at(constants, creature.x, creature.y)].warmth + season
        misfit = spare_fur(constants, creature, warmth)
        extra = constants.fur_upkeep * misfit * misfit
        # One neighbour costs nothing, so that mates can meet.
        if eats_meat(constants, creature) and not creature.aloft:
            extra += constants.rival_upkeep * max(count_rivals(arrays, creature, own) - 1, 0)
        intent.cost, intent.gain = creature.upkeep * (1 + extra), 0.0
        intent.lot, intent.claim = draw(creature.key, turn_key), KEY_LIMIT
        intent.x, intent.y = creature.x, creature.y
        intent.heading_x, intent.heading_y = creature.heading_x, creature.heading_y
        intent.rule, intent.verb, intent.biter = NONE, words.REST, NONE
        arrays.seen.looked, intent.rafted, intent.aloft = 0, False, creature.aloft
        if creature.aloft:
            fly_on(constants, creature, intent)
            continue
        if uniform(intent.lot, RAFT) < constants.rafting and _raft(
            constants, arrays.land, creature, intent
        ):
            continue
        for index in range(0 if creature.busy else creature.rule_count):
            action = creature.rules[2 * index + 1]
            if action >> TERM_SHIFT in (words.MATE, words.SPLIT) and _is_too_weak(
                constants, creature, action >> TERM_SHIFT
            ):
                if not len(outcomes):
                    continue  # whatever its condition, which may be costly to test
                action = NONE
            if not holds(arrays, creature, own, index, warmth):
                outcome = FALSE
            else:
                outcome = TOO_WEAK if action == NONE else _attempt(arrays, creature, own, action)
            if len(outcomes):
                outcomes[index] = outcome
            if outcome == FIRES:
                intent.rule, intent.verb = index, action >> TERM_SHIFT
                break
        if is_due_to_herd(creature) and _is_grazing_or_roaming(intent):
            follow_herd(arrays, creature, own)


@inlined
def _is_grazing_or_roaming(intent: Record) -> bool:
    is_grazing = intent.verb == words.EAT and intent.meal in (foods.PLANTS, foods.SEAWEED)
    return bool(
        (is_grazing or intent.verb in (words.CRAWL, words.MOVE, words.RUN)) and not intent.aloft
    )


@inlined
def _is_too_weak(constants: Record, creature: Record, verb: int) -> bool:
    needed = constants.mate_energy if verb == words.MATE else constants.split_energy
    return bool(creature.energy < needed * cost_of_young(constants, creature))


@inlined
def _splits_instead(constants: Record, creature: Record) -> bool:
    """Whether one that has found no mate has a young alone."""
    is_allowed = constants.innovations and constants.last_resort and not constants.has_sexes
    return bool(is_allowed and not _is_too_weak(constants, creature, words.SPLIT))


@inlined
def _attempt(arrays: Arrays, creature: Record, own: int, action: int) -> int:
    """Write an action into the intent and give FIRES, or say why it cannot be done."""
    constants, intent, seen = arrays.constants, arrays.intents[own], arrays.seen
    verb, target = action >> TERM_SHIFT, action & TARGET_BITS
    if verb == words.SPLIT and constants.has_sexes:
        return NEEDS_MATE
    if verb in (words.REST, words.SPLIT):
        intent.other = own
        return FIRES
    if verb in (words.TURN_LEFT, words.TURN_RIGHT):
        side = 1 if verb == words.TURN_RIGHT else -1
        intent.heading_x, intent.heading_y = turned(creature.heading_x, creature.heading_y, side)
        return FIRES
    if verb in (words.CRAWL, words.MOVE, words.RUN):
        strides = CRAWLING if verb == words.CRAWL else WALKING if verb == words.MOVE else RUNNING
        heading_x, heading_y = creature.heading_x, creature.heading_y
        moved = _go(constants, arrays.land, creature, intent, heading_x, heading_y, strides)
        return FIRES if moved else BLOCKED
    if verb == words.FLY:
        if not can_fly(creature):
            return CANNOT_FLY
        heading_x, heading_y, least = creature.heading_x, creature.heading_y, short_flight(creature)
        flew = take_off(constants, arrays.land, creature, intent, heading_x, heading_y, least)
        return FIRES if flew else NO_LANDING
    if verb == words.MATE:
        outcome = choose_mate(arrays, creature, own)
        if outcome == FIRES or not _splits_instead(constants, creature):
            return outcome
        intent.other = own
        return FIRES
    if not CAN_AIM[verb, target]:
        return WRONG_TARGET

    target = look(arrays, creature, own, target)
    intent.other = seen.found[target]
    if intent.other == NONE:
        return NOT_IN_SIGHT
    if verb == words.FLEE:
        return _flee(constants, arrays.land, creature, intent, seen.dx[target], seen.dy[target])
    in_reach = is_in_reach(constants, seen, target)
    if verb == words.CHASE:
        return ALREADY_THERE if in_reach else _chase(arrays, creature, intent, target)
    if in_reach and verb in (words.EAT, words.BITE):
        _plan_meal(arrays, creature, intent, target)
        return FIRES
    return NOT_IN_REACH


@inlined
def _go(
    constants: Record,
    land: Rows,
    creature: Record,
    intent: Record,
    heading_x: int,
    heading_y: int,
    strides: float,
) -> bool:
    """Plan a move, and return whether it can be made. A flier flies over what is in its way."""
    scale = strides * stride_of(constants, land, creature) * (1 / UNIT)
    dx, dy = int(heading_x * scale), int(heading_y * scale)
    if not can_cross(constants, land, creature, dx, dy):
        return can_fly(creature) and take_off(
            constants, land, creature, intent, heading_x, heading_y, 0.0
        )
    intent.x, intent.y = creature.x + dx, creature.y + dy
    intent.heading_x, intent.heading_y = heading_x, heading_y
    intent.cost += constants.stride_cost * gene(creature, SIZE) * strides * strides
    return True


@inlined
def _chase(arrays: Arrays, creature: Record, intent: Record, target: int) -> int:
    heading_x, heading_y = heading_of(arrays.seen.dx[target], arrays.seen.dy[target])
    strides = RUNNING if IS_CREATURE[target] else WALKING
    stride = max(stride_of(arrays.constants, arrays.land, creature), 1.0)
    strides = min(strides, sqrt(distance_squared(arrays.seen, target)) / stride)
    moved = _go(arrays.constants, arrays.land, creature, intent, heading_x, heading_y, strides)
    return FIRES if moved else BLOCKED


@inner
def _flee(constants: Record, land: Rows, creature: Record, intent: Record, dx: int, dy: int) -> int:
    heading_x, heading_y = heading_of(-dx, -dy)
    side = 2 * (draw(intent.lot, SIDE) & 1) - 1
    for _ in range(3):  # straight away, then at 45° and at 90°
        if _go(constants, land, creature, intent, heading_x, heading_y, RUNNING):
            return FIRES
        heading_x, heading_y = turned(heading_x, heading_y, side)
    return BLOCKED


@inner
def _raft(constants: Record, land: Rows, creature: Record, intent: Record) -> bool:
    """If it is on land and faces the sea, drift straight to the first open ground within range."""
    if land[cell_at(constants, creature.x, creature.y)].ground != OPEN:
        return False
    afloat = False
    for distance in range(CELL // 2, constants.raft_range * PX + 1, CELL // 2):
        x = creature.x + creature.heading_x * distance // UNIT
        y = creature.y + creature.heading_y * distance // UNIT
        if not is_on_map(constants, x, y):
            return False
        ground = land[cell_at(constants, x, y)].ground
        if ground == SEA:
            afloat = True
        elif ground != OPEN or (not afloat and distance > CELL):
            return False
        elif afloat:
            intent.x, intent.y, intent.rafted = x, y, True
            return True
    return False


@inlined
def _plan_meal(arrays: Arrays, creature: Record, intent: Record, target: int) -> None:
    constants, size = arrays.constants, gene(creature, SIZE)
    if target == PLANTS:
        _plan_grazing(arrays, creature, intent)
        return
    if target == MEAT:
        carcass = arrays.carcasses[intent.other]
        intent.meal = foods.PREY if carcass.killer == creature.id else foods.CARRION
        intent.amount = min(constants.mouthful * size, carcass.meat)
    else:
        prey = arrays.creatures[arrays.entries[intent.other].row]
        # The force depends on carnivory, or grazers would bite their rivals to death.
        force = (
            constants.bite * gene(creature, CARNIVORY) * size * min(size / gene(prey, SIZE), 1.0)
        )
        force *= 1 - constants.armour_strength * gene(prey, ARMOUR)
        whole = prey.energy + constants.body_energy * gene(prey, SIZE)
        intent.meal, intent.amount = foods.PREY, min(force, whole)
        intent.cost += constants.bite_cost * size
    intent.gain = intent.amount * constants.meat_yield * gene(creature, CARNIVORY)


@inlined
def _plan_grazing(arrays: Arrays, creature: Record, intent: Record) -> None:
    """Take a mouthful of the leaves or of the low forage, whichever is better."""
    constants, cell, size = arrays.constants, arrays.land[intent.other], gene(creature, SIZE)
    there, share = high_forage(constants, creature, cell), constants.grazing
    if there > appeal_of_low(arrays, creature, cell):
        intent.meal = foods.LEAVES
    else:
        there = low_forage(arrays, creature, cell)
        intent.meal = foods.SEAWEED if cell.depth else foods.PLANTS
        if cell.is_deep:
            # If a mouthful grew in step with size, the pasture would feed only a few giants.
            share, intent.pasture = constants.deep_grazing / sqrt(size), cell.forage
            _graze_onwards(arrays, creature, intent)
    intent.amount = int(there * min(share * size, 1.0))
    intent.gain = intent.amount * plant_yield(constants, creature, cell)


@inner
def _graze_onwards(arrays: Arrays, creature: Record, intent: Record) -> None:
    """On deep pasture it walks as it eats, and turns aside where the ground ahead is bare."""
    constants, land = arrays.constants, arrays.land
    heading_x, heading_y = creature.heading_x, creature.heading_y
    scale = stride_of(constants, land, creature) * (1 / UNIT)
    dx, dy = int(heading_x * scale), int(heading_y * scale)
    if can_cross(constants, land, creature, dx, dy):
        ahead = land[cell_at(constants, creature.x + dx, creature.y + dy)]
        if appeal_of_low(arrays, creature, ahead) >= constants.least_forage:
            _go(constants, land, creature, intent, heading_x, heading_y, WALKING)
            return
    side = 2 * (draw(intent.lot, SIDE) & 1) - 1
    intent.heading_x, intent.heading_y = turned(heading_x, heading_y, side)


require_branches((term.text for term in words.VERBS), _attempt)
require_branches((food.name for food in foods.FOODS), _plan_meal, _plan_grazing)
