"""A turn of the whole field: plants and remains, then biots, then immigrants."""

import numpy as np
from numpy.random import Generator

from sandbox.compiler.decorators import entry, inner, thorough
from sandbox.kit.draws import below

from ..model.causes import IMMIGRANT
from ..model.constants import EGG_COST, FOUNDER_ENERGY, FOUNDER_RULES, FUNGUS_SPREAD, MOON_PHASE
from ..model.kinds import APPLE_TREE, EGG, GONE, PINE, SEASONS, SPECIES_COUNT, SUMMER
from ..model.params import MOST_FATHERS_SHARE
from ..model.words import MAX_RULES
from ..space.field import MAX_THINGS, Field, Queues, Record, Rows
from ..space.prefetch import prefetch_biots
from .breeding import random_life
from .decision import take_turn
from .lifecycle import place_biot
from .order import enqueue, sort_queue
from .plants import act, drop_manna, grow

_SEASON_COUNT = len(SEASONS)
_LEAST_MOTHERS_PRICE = int(EGG_COST * (1 - MOST_FATHERS_SHARE))


@entry
def season_at(settings: Record, step: int) -> int:
    """The season of the turn that follows a step."""
    seasons = (step + settings.year_start) // settings.season_length
    return SUMMER if settings.manna else seasons % _SEASON_COUNT


@entry
def moon_at(step: int) -> int:
    """The phase of the moon in the turn that follows a step."""
    return step // MOON_PHASE % 4


@entry
def count_kinds(tally: Record, first: int, last: int) -> int:
    """Count the things whose kind is from `first` to `last`, inclusive."""
    total = 0
    for kind in range(first, last + 1):
        total += tally.counts[kind]
    return total


@entry
def is_crowded(settings: Record, tally: Record) -> bool:
    population = count_kinds(tally, 0, SPECIES_COUNT - 1) + tally.counts[EGG]
    everything = count_kinds(tally, 0, len(tally.counts) - 1)
    return population >= settings.population_limit or everything >= MAX_THINGS


@entry
def room_for_turn(settings: Record, tally: Record) -> tuple[int, int, int]:
    """The most rows of things, lives and rules that the next turn could write."""
    # Only the mother's price limits births: a father may pay from a meal eaten in the same turn.
    young = min(tally.energy // _LEAST_MOTHERS_PRICE, settings.population_limit)
    founders = count_kinds(tally, APPLE_TREE, PINE) + SPECIES_COUNT * settings.drift_founders
    remains = FUNGUS_SPREAD * count_kinds(tally, 0, len(tally.counts) - 1)
    # In one turn an egg can be laid, hatch when pushed, and be killed for meat: three rows.
    things = 3 * young + 2 * founders + remains + int(settings.manna_rate) + 1
    return things, young + founders, young * MAX_RULES + founders * FOUNDER_RULES


@thorough
def run_turns(field: Field, queues: Queues, rng: Generator, tallies: Rows, repack_at: int) -> int:
    """Take a turn for each row of `tallies`, and copy the tally there. Return how many were taken.

    It stops sooner if the field is crowded, out of room, or has `repack_at` rows of things.
    """
    settings, tally = field.settings, field.tally
    for taken in range(len(tallies)):
        things, lives, rules = room_for_turn(settings, tally)
        if (
            tally.things + things > len(field.things)
            or tally.lives + lives > len(field.lives)
            or tally.rules + rules > len(field.rules)
            or (taken > 0 and (tally.things >= repack_at or is_crowded(settings, tally)))
        ):
            return taken
        _turn(field, queues, rng)
        tallies[taken] = tally
    return len(tallies)


@inner
def _turn(field: Field, queues: Queues, rng: Generator) -> None:
    settings, tally, things = field.settings, field.tally, field.things
    new_season = (
        not settings.manna and (tally.step + settings.year_start) % settings.season_length == 0
    )
    tally.season, tally.young_allowed = season_at(settings, tally.step), settings.population_limit
    tally.moon = moon_at(tally.step)
    tally.step += 1
    biots, others = _grow_and_enqueue(field, queues, new_season)

    sort_queue(queues.others, others, queues.ordered, queues.tiles)
    for index in range(others):
        slot = queues.ordered[index].slot
        if things[slot].kind != GONE:
            act(field, rng, slot)
    if settings.manna:
        drop_manna(field, rng)

    sort_queue(queues.biots, biots, queues.ordered, queues.tiles)
    for index in range(biots):
        prefetch_biots(field, queues.ordered, index, biots)
        slot = queues.ordered[index].slot
        if things[slot].kind != GONE:
            take_turn(field, rng, slot, queues.outcomes)

    all_dead = count_kinds(tally, 0, SPECIES_COUNT - 1) == 0
    if settings.drift and (all_dead or tally.step % settings.drift_every == 0):
        _immigrate(field, rng)


@inner
def _grow_and_enqueue(field: Field, queues: Queues, new_season: bool) -> tuple[int, int]:
    """Grow plants and remains. Queue the biots, and the other things that must act."""
    biots = others = 0
    season = field.tally.season
    for slot in range(np.uint64(field.tally.things)):
        thing = field.things[slot]
        if thing.kind < SPECIES_COUNT:
            enqueue(queues.biots[biots], field.settings, thing, slot)
            biots += 1
        elif thing.kind != GONE and grow(thing, season, new_season):
            enqueue(queues.others[others], field.settings, thing, slot)
            others += 1
    return biots, others


@inner
def _immigrate(field: Field, rng: Generator) -> None:
    settings = field.settings
    for arrival in range(SPECIES_COUNT * settings.drift_founders):
        row = random_life(field, rng, arrival % SPECIES_COUNT, IMMIGRANT)
        x, y = below(rng, settings.width), below(rng, settings.height)
        place_biot(field, rng, row, x, y, FOUNDER_ENERGY)
        field.tally.arrivals += 1
