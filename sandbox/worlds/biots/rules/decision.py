"""How a biot chooses an action from its rules, and takes its turn."""

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from sandbox.compiler.decorators import entry, inlined
from sandbox.kit.ecosystem.rules import TERM_SHIFT

from ..model.causes import OLD_AGE, STARVED
from ..model.kinds import GONE, TREES
from ..model.outcomes import (
    CLOSED,
    FALSE,
    FIRES,
    GRANTS,
    NO_EFFECT,
    OTHER_BRANCH,
    ROCK_IN_WAY,
    SKIPPED,
    STEERS,
)
from ..model.words import BRANCHING, ELSE_IF, END, IF, OR, RELAX, SKIP, STEERING
from ..space.field import MAX_COUNT, NONE, Field
from ..space.grid import among, is_near, kinds_near
from .actions import attempt, perform
from .lifecycle import end_life
from .prefilter import cannot_fire, ruled_out
from .senses import holds
from .upkeep import pay_upkeep


@entry
def decide(
    field: Field, slot: int, outcomes: NDArray[np.int8], prefiltered: bool
) -> tuple[int, int, int, int, bool]:
    """Find the first rule that would act, and note the outcome of each rule read in `outcomes`.

    Returns that rule's index or NONE, its target, where the biot would stand, and whether a rock
    blocked an earlier rule. With `prefiltered`, rules that cannot fire get no outcome.
    The field does not change.
    """
    biot = field.things[slot]
    life = field.lives[biot.life]
    if life.busy:
        return NONE, NONE, biot.x, biot.y, False
    close = kinds_near(field, biot.x, biot.y, field.settings.reach)
    depth = 0  # how many blocks are open
    closed = 0  # the depth of the block that is being passed over, or 0 while reading
    taken = False  # whether that block's chain has had its branch
    skip = grant = blocked = False
    senses, verbs = ruled_out(field.settings, biot, life, field.tally.season)
    rules, species = field.rules[life.first : life.first + life.length], life.species
    for index in range(len(rules)):
        rule = rules[index]
        if prefiltered & (not grant) & cannot_fire(rule, species, senses, verbs, close):
            skip = False
            continue
        verb, skipped, skip = rule.action >> TERM_SHIFT, skip, False
        granted, grant = grant, False
        if among(BRANCHING, verb):
            if verb == END:
                outcomes[index] = (
                    NO_EFFECT if depth == 0 else CLOSED if 0 < closed < depth else STEERS
                )
                closed = 0 if closed == depth else closed
                depth = max(depth - 1, 0)
                continue
            if verb == IF or depth == 0:
                depth += 1
            elif closed == 0 or (closed == depth and taken):
                closed, taken, outcomes[index] = depth, True, OTHER_BRANCH
                continue
            elif closed == depth:
                closed = 0
        if closed:
            outcomes[index] = CLOSED
            continue

        true = not skipped and (granted or holds(field, slot, life, rule.condition, close))
        outcome = SKIPPED if skipped else STEERS if true else FALSE
        if not among(STEERING, verb):
            if true:
                outcome, target, x, y = attempt(field, slot, life, rule.action, close)
                blocked |= outcome == ROCK_IN_WAY
                if outcome == FIRES:
                    outcomes[index] = FIRES
                    return index, target, x, y, blocked
        elif verb in (IF, ELSE_IF):
            closed, taken = 0 if true else depth, False
        elif verb == OR:
            grant, outcome = true, GRANTS if true else outcome
        else:
            skip = not skipped and true == (verb == SKIP)
        outcomes[index] = outcome
    return NONE, NONE, biot.x, biot.y, blocked


@inlined
def take_turn(field: Field, rng: Generator, slot: int, outcomes: NDArray[np.int8]) -> None:
    biot = field.things[slot]
    life = field.lives[biot.life]
    index, target, x, y, blocked = decide(field, slot, outcomes, True)
    if index == NONE:
        action = RELAX << TERM_SHIFT
        life.idle += life.idle < MAX_COUNT
    else:
        rule = field.rules[life.first + index]
        action = rule.action
        rule.fired += rule.fired < MAX_COUNT
    life.firing, life.asleep, life.pain = index, action >> TERM_SHIFT == RELAX, False
    field.tally.biot_turns += 1
    field.tally.blocked_turns += blocked & life.asleep
    if life.aloft:  # it stays up while it rests and its tree stands; a climb sets it again
        life.aloft = life.asleep and is_near(field, biot.x, biot.y, 0, TREES, NONE)
    if life.busy:
        life.busy, life.asleep = life.busy - 1, False
    from_x, from_y = biot.x, biot.y
    perform(field, rng, slot, action, target, x, y)
    if (field.settings.has_upkeep | (life.load | life.venom != 0)) and biot.kind != GONE:
        pay_upkeep(field, rng, slot, from_x, from_y)
    if biot.kind != GONE:
        biot.age += not biot.permanent
        if biot.energy <= 0 or biot.age > biot.max_age:
            end_life(field, slot, STARVED if biot.energy <= 0 else OLD_AGE)
