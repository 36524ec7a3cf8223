"""Each action in two halves: whether it would succeed, which changes nothing, and the deed."""

from numpy.random import Generator

from .body import STRENGTH
from .breeding import breed, hatch, price_of_young, split
from .compiling import inlined, rule, spliced
from .fates import KILLED, POISONED
from .field import MAX_AGE, NONE, Field, Record
from .figures import (
    ANY_TREE_LOSS,
    BREEDING_RESERVE,
    COST,
    FUNGUS_POISON,
    GRAB_DISTANCE,
    OPEN_TO,
    PUSH_DISTANCE,
    PUSHED_EGG_LOSS,
    ROCK_PUSH_COST,
    SPLIT_ENERGY,
    STRENGTH_PERCENT,
    TURN,
)
from .gaits import stride
from .grid import ahead_of, among, shift, turned
from .kinds import (
    BIOTS,
    BITE,
    BONE,
    EDIBLE,
    EGG,
    FUNGUS,
    LEAFY_TREES,
    MEAT,
    ROCK,
    TEETH,
    TREE_TO_FRUIT,
    WINTER,
)
from .plants import is_rotten
from .senses import ANY, FACED, LEAFY, MORTAL, nearest
from .things import end_life, gain, mark, remove
from .verdicts import (
    DORMANT,
    FIRES,
    NO_FRIEND,
    NO_LEAVES,
    NO_ROOM,
    NO_TARGET,
    TOO_WEAK,
    UNFIT_TARGET,
)
from .words import (
    ANY_TREE,
    ATTACK,
    CRAWL,
    CURVE_LEFT,
    CURVE_RIGHT,
    EAT,
    GRAB,
    LAY,
    MEANT,
    PUSH,
    SPLIT,
    TARGET_BITS,
    TERM_SHIFT,
)


@spliced
def attempt(
    field: Field, slot: int, life: Record, action: int, close: int
) -> tuple[int, int, int, int]:
    """A verdict, the slot of the action's target, and where the biot would then stand."""
    biot, verb = field.things[slot], action >> TERM_SHIFT
    verdict, target, x, y = FIRES, NONE, biot.x, biot.y
    if verb < CRAWL:
        pass
    elif verb <= CURVE_RIGHT:
        verdict, x, y = stride(field, slot, life, verb)
        if verb >= CURVE_LEFT:
            verdict = FIRES
    elif verb <= PUSH:
        verdict, target = _reach(
            field, slot, verb, MEANT[life.species, action & TARGET_BITS], close
        )
    elif verb <= LAY:
        verdict, target = _court(field, slot, verb)
    else:
        verdict = DORMANT
    return verdict, target, x, y


@inlined
def _reach(field: Field, slot: int, verb: int, named: int, close: int) -> tuple[int, int]:
    wanted = named & OPEN_TO[verb]
    if not wanted:
        return UNFIT_TARGET, NONE
    demands = FACED | MORTAL
    if verb in (EAT, GRAB):
        demands = FACED | LEAFY | (MORTAL if wanted & BIOTS else ANY)
        if wanted & LEAFY_TREES and field.tally.season == WINTER:
            return NO_LEAVES, NONE
    target = nearest(field, slot, field.rules.reach, wanted, demands) if wanted & close else NONE
    return NO_TARGET if target == NONE else FIRES, target


@inlined
def _court(field: Field, slot: int, verb: int) -> tuple[int, int]:
    biot = field.things[slot]
    if biot.energy < (SPLIT_ENERGY if verb == SPLIT else BREEDING_RESERVE + price_of_young(verb)):
        return TOO_WEAK, NONE
    if field.tally.young_allowed < 2:
        return NO_ROOM, NONE
    if verb == SPLIT:
        return FIRES, NONE
    partner = nearest(field, slot, field.rules.reach, 1 << biot.kind, ANY)
    return NO_FRIEND if partner == NONE else FIRES, partner


@spliced
def perform(
    field: Field, rng: Generator, slot: int, action: int, target: int, x: int, y: int
) -> None:
    """Do what `attempt` found to be possible."""
    biot, verb = field.things[slot], action >> TERM_SHIFT
    if verb <= CURVE_RIGHT:
        shift(field, slot, x, y)
        biot.heading = turned(biot.heading, TURN[verb])
        gain(field.tally, biot, -COST[verb])
    elif verb == EAT or (verb == GRAB and among(EDIBLE, field.things[target].kind)):
        _eat(field, slot, target, action & TARGET_BITS)
    elif verb <= PUSH:
        _strike(field, rng, slot, target, verb)
    elif verb == SPLIT:
        split(field, rng, slot)
    else:
        breed(field, rng, slot, target, verb)


@rule
def _eat(field: Field, slot: int, target: int, named: int) -> None:
    biot, meal = field.things[slot], field.things[target]
    mark(field, BONE if meal.kind == MEAT else BITE, meal)
    if among(LEAFY_TREES, meal.kind):
        gain(field.tally, biot, meal.energy - (ANY_TREE_LOSS if named == ANY_TREE else 0))
        meal.energy = 0
        return
    if is_rotten(meal):
        field.lives[biot.life].seed = meal.kind - TREE_TO_FRUIT
    gain(field.tally, biot, -FUNGUS_POISON if meal.kind == FUNGUS else meal.energy)
    remove(field, target)
    if biot.energy <= 0:
        end_life(field, slot, POISONED)


@rule
def _strike(field: Field, rng: Generator, slot: int, target: int, verb: int) -> None:
    """Attack, grab or push."""
    biot, victim = field.things[slot], field.things[target]
    gain(field.tally, biot, -(ROCK_PUSH_COST if victim.kind == ROCK else COST[verb]))
    if verb != ATTACK:
        start, distance = (biot, GRAB_DISTANCE) if verb == GRAB else (victim, PUSH_DISTANCE)
        x, y = ahead_of(field.rules, start, biot.heading, distance)
        shift(field, target, x, y)
    if verb != PUSH:
        mark(field, TEETH, victim)
    strength = field.lives[biot.life].body[STRENGTH] * STRENGTH_PERCENT[biot.kind] // 100
    victim.max_age = max(victim.max_age - strength, -MAX_AGE)
    if victim.kind == EGG and verb == PUSH:
        hatch(field, rng, target, PUSHED_EGG_LOSS)
    elif among(BIOTS, victim.kind):
        hurt = field.lives[victim.life]
        hurt.pain = True
        if verb != PUSH:
            hurt.seed = NONE
        if victim.age > victim.max_age:
            end_life(field, target, KILLED)
