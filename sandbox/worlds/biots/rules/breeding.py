"""New lives: founders, splits, matings and eggs."""

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from sandbox.compiler.decorators import entry, inlined, inner
from sandbox.kit.draws import below, chance
from sandbox.kit.report import NOBODY

from ..model.body import HUNGER, IMMUNE_GENES, IMMUNITY, TRAIT_COUNT, USUAL_BODY
from ..model.causes import BY_EGG, BY_MATING, BY_SPLIT, DIVIDED, IS_MUTANT
from ..model.constants import (
    BREEDING_RESERVE,
    DEGREES,
    EGG_COST,
    LEAST_HUE_SHIFT,
    MOST_CROWD_MUTATION,
    MOST_HUE_SHIFT,
    MUTATION_AGE,
    MUTATION_CHANCE,
    SEXUAL_MUTATION_SHARE,
    SPECIATION_CHANCE,
    YOUNG_COST,
)
from ..model.kinds import DIVISION, EGG, HEART, MUTANT_DIVISION, SPADE, SPECIES_COUNT
from ..model.words import LAY
from ..space.field import MAX_COUNT, MAX_GENERATION, NONE, Field, Record, Rows
from .heredity import any_mutation, copy, cross, mutate, random_rules, vary_body
from .lifecycle import add, count_birth, end_life, gain, mark, place_biot, remove

_USUAL_BODY = np.array(USUAL_BODY)


@inner
def _open_life(field: Field, species: int, operator: int) -> int:
    """Add a row to `lives`. Its rules will be written at the end of `rules`."""
    row = field.tally.lives
    field.tally.lives += 1
    life = field.lives[row]
    life.species, life.operator, life.first = species, operator, field.tally.rules
    life.firing = life.seed = life.slot = life.cause = NONE
    life.asleep = life.pain = life.aloft = False
    life.busy = life.venom = life.load = life.infection = 0
    life.id = life.parent = life.mate = NOBODY
    life.idle = life.offspring = life.generation = life.born = life.died = life.killer = 0
    return row


@inner
def random_life(field: Field, rng: Generator, species: int, operator: int) -> int:
    """Add a row to `lives` for a founder with random rules, and return its index."""
    row = _open_life(field, species, operator)
    life = field.lives[row]
    life.hue = below(rng, DEGREES)
    for trait in range(TRAIT_COUNT):
        life.body[trait] = _USUAL_BODY[trait]
    if field.settings.parasites:
        life.body[IMMUNITY] = below(rng, 1 << IMMUNE_GENES)
    life.length = random_rules(rng, field.settings, field.rules[life.first :])
    field.tally.rules += life.length
    return row


@entry
def fill_random_rules(rng: Generator, settings: Record, rule_lists: NDArray[np.void]) -> None:
    """Fill each row of a matrix with a founder's rules."""
    for index in range(len(rule_lists)):
        random_rules(rng, settings, rule_lists[index])


@inner
def _conceive(field: Field, rng: Generator, mother: int, father: int, way: int, risk: float) -> int:
    """Add a row to `lives` for a child, and return its index. `father` is NONE in a split."""
    parent = field.lives[mother]
    row = _open_life(field, parent.species, way)
    child = field.lives[row]
    child.parent, child.hue = parent.id, parent.hue
    child.generation = min(parent.generation + 1, MAX_GENERATION)
    for trait in range(TRAIT_COUNT):
        child.body[trait] = parent.body[trait]
    own = field.rules[parent.first : parent.first + parent.length]
    rules = field.rules[child.first :]
    if father == NONE:
        child.length = copy(own, rules)
    else:
        mate = field.lives[father]
        child.mate = mate.id
        child.length = cross(rng, own, field.rules[mate.first : mate.first + mate.length], rules)
    if field.settings.body_genes:
        other = field.lives[mother if father == NONE else father].body
        vary_body(
            rng, child.body, other, father != NONE, (risk > 0) * field.settings.trait_mutation
        )
    child.infection = _inherited_infection(parent, child)
    if chance(rng, risk):
        _make_mutant(rng, field.settings, child, rules)
    field.tally.rules += child.length
    field.tally.young_allowed -= 1
    return row


@inlined
def _inherited_infection(mother: Record, child: Record) -> int:
    """A child's infection: its mother's, halved for each immune gene in which the two differ."""
    infection, differences = mother.infection, mother.body[IMMUNITY] ^ child.body[IMMUNITY]
    while differences:
        differences &= differences - 1
        infection >>= 1
    return infection


@inner
def _make_mutant(rng: Generator, settings: Record, life: Record, rules: Rows) -> None:
    mutation = any_mutation(rng, life.length)
    life.length = mutate(rng, settings, rules, life.length, mutation)
    life.operator += 1 + mutation
    shift = LEAST_HUE_SHIFT + below(rng, MOST_HUE_SHIFT - LEAST_HUE_SHIFT + 1)
    life.hue = (life.hue + (shift if below(rng, 2) else -shift)) % DEGREES
    if settings.speciation and chance(rng, SPECIATION_CHANCE):
        life.species = (life.species + 1 + below(rng, SPECIES_COUNT - 1)) % SPECIES_COUNT


@inlined
def _mutation_risk(field: Field, parent: Record) -> float:
    settings = field.settings
    risk = (
        settings.mutation
        * settings.mutation_rate
        * MUTATION_CHANCE
        * (1 + parent.age // MUTATION_AGE)
    )
    if settings.mutation_crowd:
        biots = 0
        for species in range(SPECIES_COUNT):
            biots += field.tally.counts[species]
        risk *= min(biots / settings.mutation_crowd, MOST_CROWD_MUTATION)
    return risk


@inlined
def _count_offspring(life: Record, count: int) -> None:
    life.offspring = min(life.offspring + count, MAX_COUNT)


@inner
def split(field: Field, rng: Generator, slot: int) -> None:
    parent, risk = field.things[slot], _mutation_risk(field, field.things[slot])
    first = _conceive(field, rng, parent.life, NONE, BY_SPLIT, risk)
    firstborn = field.lives[first]
    second = _conceive(field, rng, first, NONE, firstborn.operator, 0.0)
    twin = field.lives[second]
    twin.parent, twin.generation = firstborn.parent, firstborn.generation
    _count_offspring(field.lives[parent.life], 2)
    mark(field, MUTANT_DIVISION if IS_MUTANT[firstborn.operator] else DIVISION, parent)
    end_life(field, slot, DIVIDED)
    for row in range(first, second + 1):
        place_biot(field, rng, row, parent.x, parent.y, parent.energy // 2)
        count_birth(field.tally, firstborn)


@inlined
def prices_of_young(settings: Record, verb: int) -> tuple[int, int]:
    """The energy that the mother pays for each child or egg, and that the father pays."""
    hers = settings.mothers_price[1 if verb == LAY else 0]
    return hers, (EGG_COST if verb == LAY else YOUNG_COST) - hers


@inlined
def consents(field: Field, father: Record, price: int) -> bool:
    """Whether a father agrees to breed. He refuses if paying his share would leave him hungry."""
    return price == 0 or father.energy - price >= max(field.lives[father.life].body[HUNGER], 1)


@inner
def breed(field: Field, rng: Generator, slot: int, partner: int, verb: int) -> None:
    """Make as many young, or eggs, as the parents can pay for."""
    tally, mother, father = field.tally, field.things[slot], field.things[partner]
    hers, his = prices_of_young(field.settings, verb)
    way = BY_EGG if verb == LAY else BY_MATING
    risk, sign = SEXUAL_MUTATION_SHARE * _mutation_risk(field, mother), HEART
    while (
        mother.energy - hers >= BREEDING_RESERVE
        and consents(field, father, his)
        and tally.young_allowed > 0
    ):
        gain(tally, mother, -hers)
        gain(tally, father, -his)
        _count_offspring(field.lives[mother.life], 1)
        row = _conceive(field, rng, mother.life, father.life, way, risk)
        if IS_MUTANT[field.lives[row].operator]:
            sign = SPADE
        if verb == LAY:
            field.things[add(field, EGG, mother.x, mother.y)].life = row
        else:
            place_biot(field, rng, row, mother.x, mother.y, YOUNG_COST)
            count_birth(tally, field.lives[row])
    mark(field, sign, mother)


@inner
def hatch(field: Field, rng: Generator, slot: int, loss: int) -> None:
    egg = field.things[slot]
    remove(field, slot)
    place_biot(field, rng, egg.life, egg.x, egg.y, max(egg.energy - loss, 1))
    count_birth(field.tally, field.lives[egg.life])
