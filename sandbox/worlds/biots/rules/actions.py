"""Each action in two steps: `attempt` checks it and changes nothing, and `perform` does it."""

from numpy.random import Generator

from sandbox.compiler.decorators import entry, inlined, inner
from sandbox.kit.draws import chance
from sandbox.kit.ecosystem.rules import TARGET_BITS, TERM_SHIFT

from ..model.body import ARMOUR, CARNIVORY, STRENGTH, VENOM
from ..model.causes import KILLED, POISONED
from ..model.codes import check_handled, set_of
from ..model.constants import (
    ANY_TREE_LOSS,
    BREEDING_RESERVE,
    COST,
    FUNGUS_POISON,
    GRAB_DISTANCE,
    LONGEST_MEAL,
    MOST_VENOM,
    PUSH_DISTANCE,
    PUSHED_EGG_LOSS,
    ROCK_PUSH_COST,
    SPLIT_ENERGY,
    STRENGTH_PERCENT,
    TURN,
    VALID_TARGETS,
    WHOLE_YIELD,
)
from ..model.kinds import (
    BIOTS,
    BITE,
    BONE,
    EDIBLE,
    EGG,
    FLESH,
    FRUIT,
    FUNGUS,
    HEADING_COUNT,
    LEAFY_TREES,
    MEAT,
    ROCK,
    TEETH,
    THORNY,
    TREE_TO_FRUIT,
    TREES,
    WINTER,
)
from ..model.meals import EGGS_OF, PLANT_SOURCE
from ..model.outcomes import (
    ALREADY_CARRYING,
    FIRES,
    INVALID_TARGET,
    NO_EFFECT,
    NO_FRIEND,
    NO_LEAVES,
    NO_ROOM,
    NO_TARGET,
    NO_TREE,
    NOT_CARRYING,
    REFUSED,
    TOO_WEAK,
)
from ..model.words import (
    ANY_TREE,
    ATTACK,
    CARRY,
    CLIMB,
    CRAWL,
    CURVE_LEFT,
    CURVE_RIGHT,
    DROP,
    EAT,
    FLIP,
    GRAB,
    GROWN,
    JUMP,
    LAY,
    MATE,
    MOVE,
    ON_THE_GROUND,
    PASS,
    PUSH,
    QUALIFIERS,
    RELAX,
    RETREAT,
    RUN,
    SPLIT,
    STEERING,
    STRAFE_LEFT,
    STRAFE_RIGHT,
    TARGET_KINDS,
    TURN_LEFT,
    TURN_RIGHT,
    VERB_NAMES,
)
from ..space.field import MAX_AGE, NONE, Field, Record
from ..space.grid import ahead_of, among, shift, turned
from .breeding import breed, consents, hatch, prices_of_young, split
from .lifecycle import end_life, gain, mark, remove
from .movement import stride
from .plants import is_rotten
from .senses import ANY, FACED, LEAFY, MORTAL, nearest

# The verbs that each branch of `attempt` and `perform` takes. `decide` reads those of STEERING.
_IN_PLACE = set_of(RELAX, TURN_LEFT, TURN_RIGHT)
_CURVES = set_of(CURVE_LEFT, CURVE_RIGHT)
_STEPS = set_of(CRAWL, MOVE, RUN, JUMP, RETREAT, STRAFE_LEFT, STRAFE_RIGHT) | _CURVES
_CONTACT = set_of(EAT, ATTACK, GRAB, PUSH)
_BREEDING = set_of(SPLIT, MATE, LAY)
_OTHERS = set_of(FLIP, CLIMB, CARRY, DROP)
check_handled(
    "attempt",
    VERB_NAMES,
    _IN_PLACE | _STEPS | _CONTACT | _BREEDING | _OTHERS | STEERING | set_of(PASS),
)


@inlined
def attempt(
    field: Field, slot: int, life: Record, action: int, close: int
) -> tuple[int, int, int, int]:
    """Test an action. Return its outcome, its target's slot, and where the biot would stand."""
    biot, verb = field.things[slot], action >> TERM_SHIFT
    outcome, target, x, y = FIRES, NONE, biot.x, biot.y
    if among(_IN_PLACE, verb):
        pass
    elif among(_STEPS, verb):
        outcome, x, y = stride(field, slot, life, verb)
        if among(_CURVES, verb):
            outcome = FIRES
    elif verb == CARRY and life.load:
        outcome = ALREADY_CARRYING
    elif among(_CONTACT, verb) or verb == CARRY:
        outcome, target = _attempt_contact(
            field, slot, verb, TARGET_KINDS[life.species, action & TARGET_BITS], close
        )
    elif among(_BREEDING, verb):
        outcome, target = _attempt_breeding(field, slot, verb)
    elif verb == PASS:
        outcome = NO_EFFECT
    elif verb == CLIMB:
        target = nearest(field, slot, field.settings.reach, TREES | GROWN, ANY)
        outcome = NO_TREE if target == NONE else FIRES
    elif verb == DROP and not life.load:
        outcome = NOT_CARRYING
    return outcome, target, x, y


@inlined
def _attempt_contact(field: Field, slot: int, verb: int, named: int, close: int) -> tuple[int, int]:
    wanted = named & VALID_TARGETS[verb]
    if verb == ATTACK and not field.settings.thorns:
        wanted &= ~THORNY
    if not wanted:
        return INVALID_TARGET, NONE
    required = FACED | MORTAL
    if verb in (EAT, GRAB):
        required = FACED | LEAFY | (MORTAL if wanted & BIOTS else ANY)
        if wanted & LEAFY_TREES and field.tally.season == WINTER:
            return NO_LEAVES, NONE
    if not wanted & close:
        return NO_TARGET, NONE
    wanted |= named & QUALIFIERS
    if wanted & BIOTS and not field.lives[field.things[slot].life].aloft:
        wanted |= ON_THE_GROUND
    target = nearest(field, slot, field.settings.reach, wanted, required)
    return NO_TARGET if target == NONE else FIRES, target


@inlined
def _attempt_breeding(field: Field, slot: int, verb: int) -> tuple[int, int]:
    biot = field.things[slot]
    hers, his = prices_of_young(field.settings, verb)
    if biot.energy < (SPLIT_ENERGY if verb == SPLIT else BREEDING_RESERVE + hers):
        return TOO_WEAK, NONE
    if field.tally.young_allowed < 2:
        return NO_ROOM, NONE
    if verb == SPLIT:
        return FIRES, NONE
    partner = nearest(field, slot, field.settings.reach, 1 << biot.kind, ANY)
    if partner == NONE:
        return NO_FRIEND, NONE
    return FIRES if consents(field, field.things[partner], his) else REFUSED, partner


@inlined
def perform(
    field: Field, rng: Generator, slot: int, action: int, target: int, x: int, y: int
) -> None:
    """Do what `attempt` found to be possible."""
    biot, verb = field.things[slot], action >> TERM_SHIFT
    if among(_IN_PLACE | _STEPS, verb):
        shift(field, slot, x, y)
        biot.heading = turned(biot.heading, TURN[verb])
        gain(field.tally, biot, -COST[verb])
    elif verb == EAT or (verb == GRAB and among(EDIBLE, field.things[target].kind)):
        _eat(field, rng, slot, target, action & TARGET_BITS)
    elif among(_CONTACT, verb):
        _strike(field, rng, slot, target, verb)
    elif verb == SPLIT:
        split(field, rng, slot)
    elif among(_BREEDING, verb):
        breed(field, rng, slot, target, verb)
    else:  # _OTHERS
        _perform_other(field, slot, target, verb)


@inner
def _perform_other(field: Field, slot: int, target: int, verb: int) -> None:
    """Flip, climb, carry or drop."""
    biot = field.things[slot]
    life = field.lives[biot.life]
    gain(field.tally, biot, -COST[verb])
    if verb == FLIP:
        biot.heading = turned(biot.heading, HEADING_COUNT // 2)
    elif verb == DROP:
        life.load = 0
    else:
        mover, goal = (slot, field.things[target]) if verb == CLIMB else (target, biot)
        shift(field, mover, goal.x, goal.y)
        if verb == CLIMB:
            life.aloft = True
        else:
            life.load = field.things[target].id


@inner
def _eat(field: Field, rng: Generator, slot: int, target: int, named: int) -> None:
    biot, meal = field.things[slot], field.things[target]
    settings, life = field.settings, field.lives[biot.life]
    mark(field, BONE if meal.kind == MEAT else BITE, meal)
    if among(LEAFY_TREES, meal.kind):
        _digest(field, biot, meal, meal.energy - (ANY_TREE_LOSS if named == ANY_TREE else 0))
        meal.energy = 0
        return
    if is_rotten(meal) or (among(FRUIT, meal.kind) and chance(rng, settings.dispersal)):
        life.seed = meal.kind - TREE_TO_FRUIT
    if meal.kind == FUNGUS:
        gain(field.tally, biot, -poison_of(settings, meal))
    else:
        _digest(field, biot, meal, meal.energy)
    remove(field, target)
    if biot.energy <= 0:
        end_life(field, slot, POISONED)


@inner
def _digest(field: Field, biot: Record, meal: Record, energy: int) -> None:
    settings, tally = field.settings, field.tally
    life, flesh = field.lives[biot.life], among(FLESH, meal.kind)
    life.busy = min(
        energy * (settings.handling if flesh else settings.chewing) // 1000, LONGEST_MEAL
    )
    if settings.digestion:
        fit = life.body[CARNIVORY] if flesh else 100 - life.body[CARNIVORY]
        energy = energy * settings.yields[fit] // WHOLE_YIELD
    gain(tally, biot, energy)
    tally.meals[biot.kind, _source_of(field, meal)] += energy
    if settings.diet_records:
        tally.food[biot.kind] += energy
        tally.prey[biot.kind] += energy * (meal.grown & (meal.kind == MEAT))


@inlined
def _source_of(field: Field, meal: Record) -> int:
    if meal.kind == EGG:
        return EGGS_OF + field.lives[meal.life].species
    return meal.heading if meal.kind == MEAT else PLANT_SOURCE[meal.kind]


@entry
def poison_of(settings: Record, fungus: Record) -> int:
    """The energy that a biot loses by eating this fungus."""
    if not settings.ripening_poison:
        return FUNGUS_POISON
    life = max(fungus.max_age, 1)
    return 2 * FUNGUS_POISON * min(fungus.age, life) // life


@inner
def _strike(field: Field, rng: Generator, slot: int, target: int, verb: int) -> None:
    """Attack, grab or push."""
    biot, victim = field.things[slot], field.things[target]
    moves_rock = verb == PUSH and victim.kind == ROCK
    gain(field.tally, biot, -(ROCK_PUSH_COST if moves_rock else COST[verb]))
    if verb != ATTACK:
        start, distance = (biot, GRAB_DISTANCE) if verb == GRAB else (victim, PUSH_DISTANCE)
        x, y = ahead_of(field.settings, start, biot.heading, distance)
        shift(field, target, x, y)
    if verb != PUSH:
        mark(field, TEETH, victim)
    life = field.lives[biot.life]
    if field.settings.thorns and among(THORNY, victim.kind) and not biot.permanent:
        biot.max_age -= field.settings.thorns
        life.pain = True
    strength = life.body[STRENGTH] * STRENGTH_PERCENT[biot.kind] // 100
    if among(BIOTS, victim.kind):
        strength = strength * (100 - field.lives[victim.life].body[ARMOUR]) // 100
    victim.max_age = max(victim.max_age - strength, -MAX_AGE)
    if victim.kind == EGG and verb == PUSH:
        hatch(field, rng, target, PUSHED_EGG_LOSS)
    elif among(BIOTS, victim.kind):
        hurt = field.lives[victim.life]
        hurt.pain = True
        hurt.aloft &= verb == ATTACK
        if verb != PUSH:
            hurt.seed = NONE
            hurt.venom = min(hurt.venom + life.body[VENOM], MOST_VENOM)
        if victim.age > victim.max_age:
            hurt.killer = life.id
            end_life(field, target, KILLED)
