"""Adding and removing things, and the counts that follow each birth and death."""

from numpy.random import Generator

from sandbox.compiler.decorators import inlined, inner
from sandbox.kit.draws import below

from ..model.body import GRADED_COUNT
from ..model.causes import DIVIDED, IS_MUTANT, IS_SEXUAL, KILLED, OLD_AGE, POISONED, STARVED
from ..model.constants import (
    FRESH_ENERGY,
    LIFESPAN,
    MAX_AGE_AT_BIRTH,
    SPROUTING_ROOM,
)
from ..model.kinds import GONE, GRAVESTONE, HEADING_COUNT, MEAT, ROCKS, TREES
from ..model.meals import CARRION_OF, KILLS_OF
from ..space.field import MAX_ENERGY, NONE, Field, Record
from ..space.grid import is_near, link, unlink


@inner
def add(field: Field, kind: int, x: int, y: int) -> int:
    """Put a new thing on the field, and return its slot."""
    tally = field.tally
    slot = tally.things
    thing = field.things[slot]
    thing.id, thing.kind, thing.x, thing.y = tally.next_id, kind, x, y
    thing.energy, thing.age, thing.max_age = FRESH_ENERGY[kind], 0, LIFESPAN[kind]
    thing.heading, thing.permanent, thing.grown, thing.life = 0, False, False, NONE
    tally.things += 1
    tally.next_id += 1
    tally.counts[kind] += 1
    link(field, slot)
    return slot


@inner
def remove(field: Field, slot: int) -> None:
    thing = field.things[slot]
    unlink(field, slot)
    field.tally.counts[thing.kind] -= 1
    thing.kind = GONE


@inlined
def mark(field: Field, sign: int, thing: Record) -> None:
    made = field.marks[field.tally.marks & (len(field.marks) - 1)]
    made.kind, made.turn, made.x, made.y = sign, field.tally.step, thing.x, thing.y
    field.tally.marks += 1


@inner
def sprout(field: Field, tree: int, x: int, y: int) -> bool:
    """Plant a sapling, if there is room for one."""
    if field.settings.manna:
        return False
    for in_the_way in (TREES, ROCKS):
        if is_near(field, x, y, SPROUTING_ROOM, in_the_way, NONE):
            return False
    add(field, tree, x, y)
    return True


@inlined
def gain(tally: Record, biot: Record, energy: int) -> None:
    """Change a biot's energy, and the sum that the metrics read."""
    energy = min(max(energy, -MAX_ENERGY), MAX_ENERGY - biot.energy)  # either way it fits 32 bits
    biot.energy += energy
    tally.energy += energy


@inner
def place_biot(field: Field, rng: Generator, row: int, x: int, y: int, energy: int) -> None:
    """Put a biot on the field for a row of `lives`."""
    tally, life = field.tally, field.lives[row]
    life.slot = add(field, life.species, x, y)
    biot = field.things[life.slot]
    biot.life, biot.heading = row, below(rng, HEADING_COUNT)
    biot.max_age = MAX_AGE_AT_BIRTH[life.length]
    life.id, life.born = biot.id, tally.step
    life.birthplace[0], life.birthplace[1] = x, y
    gain(tally, biot, energy)
    tally.rule_count += life.length
    tally.generations += life.generation
    count_body(tally, life, 1)


@inner
def count_body(tally: Record, life: Record, sign: int) -> None:
    """Add a biot's traits to the sums that the metrics read, or with `sign` -1 subtract them."""
    for trait in range(GRADED_COUNT):
        tally.traits[trait] += sign * life.body[trait]
        tally.squared_traits[trait] += sign * life.body[trait] * life.body[trait]


@inlined
def count_birth(tally: Record, life: Record) -> None:
    tally.births += 1
    tally.sexual_births += IS_SEXUAL[life.operator]
    tally.mutant_births += IS_MUTANT[life.operator]


@inner
def end_life(field: Field, slot: int, cause: int) -> None:
    """Remove a biot, and leave a sapling, meat or a gravestone as its cause of death requires."""
    tally, biot = field.tally, field.things[slot]
    life = field.lives[biot.life]
    life.died, life.cause = tally.step, cause
    remove(field, slot)
    _count_ending(tally, biot, life)
    if cause == DIVIDED:
        return
    if cause != KILLED and life.seed != NONE and sprout(field, life.seed, biot.x, biot.y):
        return
    if biot.energy > 0:
        meat = field.things[add(field, MEAT, biot.x, biot.y)]
        meat.energy, meat.grown = biot.energy, field.settings.diet_records & (cause == KILLED)
        meat.heading = (KILLS_OF if cause == KILLED else CARRION_OF) + life.species
    else:
        mark(field, GRAVESTONE, biot)


@inlined
def _count_ending(tally: Record, biot: Record, life: Record) -> None:
    tally.energy -= biot.energy
    tally.rule_count -= life.length
    tally.generations -= life.generation
    count_body(tally, life, -1)
    tally.lives_ended += 1
    tally.turns_lived += biot.age
    tally.offspring += life.offspring
    tally.splits += life.cause == DIVIDED
    tally.deaths += life.cause != DIVIDED
    tally.starvations += life.cause == STARVED
    tally.poisonings += life.cause == POISONED
    tally.old_age_deaths += life.cause == OLD_AGE
    tally.kills += life.cause == KILLED
