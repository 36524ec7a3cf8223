"""New things for an edit or a new field, as batches that have no ids yet."""

import zlib
from collections.abc import Sequence

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from sandbox.kit.edits import Place
from sandbox.kit.genome import Genomes

from ..model.body import ARMOUR, TRAIT_COUNT, USUAL_BODY
from ..model.constants import (
    DEGREES,
    FOUNDER_ENERGY,
    FOUNDER_RULES,
    FRESH_ENERGY,
    FRUITS_AT,
    IN_LEAF,
    LIFESPAN,
    MAX_AGE_AT_BIRTH,
    RIPE_ENERGY,
    RIPENING,
    ROTTEN_TURNS,
)
from ..model.kinds import EGG, HEADING_COUNT, MEAT, SOFT_FRUIT
from ..model.params import BiotsParams
from ..rules.breeding import fill_random_rules
from ..space.field import LIFE, NONE, RULE, THING
from ..space.settings import settings_of
from ..state.batch import Batch

Integers = NDArray[np.int64]

CARCASS_ENERGY = 2000
CROWD_SPACING = 20  # a crowd fills a circle of this many px × the root of its number
SAPLING_TURNS = 50


def on_field(params: BiotsParams, places: Sequence[Place] | NDArray[np.number]) -> Integers:
    """Round places to whole pixels, and move any that lie outside the field to its edge."""
    return np.clip(np.rint(places), 0, (params.width - 1, params.height - 1)).astype(np.int64)


def scattered(
    params: BiotsParams,
    rng: Generator,
    count: int,
    at: Place | None = None,
    radius: float | None = None,
) -> Integers:
    if at is None:
        return rng.integers(0, (params.width, params.height), (count, 2))
    if radius is None:
        radius = CROWD_SPACING * (count - 1) ** 0.5
    # Drawn from the part of the circle that is on the field, so that none pile up along an edge.
    [centre] = on_field(params, [at])
    low, high = on_field(params, np.array([centre - radius, centre + radius]))
    places = np.empty((0, 2), np.int64)
    while len(places) < count:
        tries = rng.integers(low, high, (count, 2), endpoint=True)
        places = np.concatenate([places, tries[np.hypot(*(tries - centre).T) <= radius]])
    return places[:count]


def founders(params: BiotsParams, rng: Generator, species: Integers) -> Batch:
    """Make biots with random rules, apart from the rules that the `head_start_` parameters set."""
    count = len(species)
    rule_lists = np.zeros((count, FOUNDER_RULES), RULE)
    fill_random_rules(rng, settings_of(params), rule_lists)
    things, lives = np.zeros(count, THING), np.zeros(count, LIFE)
    things["life"], lives["first"] = np.arange(count), FOUNDER_RULES * np.arange(count)
    lives["species"], lives["length"], lives["body"] = species, FOUNDER_RULES, USUAL_BODY
    lives["firing"] = lives["seed"] = lives["cause"] = NONE
    lives["hue"] = rng.integers(0, DEGREES, count)
    return _as_biots(Batch(things, lives, rule_lists.ravel()), rng)


def copies(genomes: Sequence[bytes], rng: Generator) -> Batch:
    """Biots with the given genomes. Equal genomes begin with equal hues."""
    batch = Batch.of_genomes(Genomes.of(genomes))
    batch.lives["hue"] = [_hue_of(genome) for genome in genomes]
    return _as_biots(batch, rng)


def _hue_of(genome: bytes) -> int:
    """Hash a genome into a hue. Stored runs depend on it, so it reads only five of the traits."""
    return zlib.crc32(genome[: 2 * ARMOUR] + genome[2 * TRAIT_COUNT :]) % DEGREES


def _as_biots(batch: Batch, rng: Generator) -> Batch:
    things, lives = batch.things, batch.lives
    things["kind"], things["energy"] = lives["species"], FOUNDER_ENERGY
    things["heading"] = rng.integers(0, HEADING_COUNT, len(things))
    things["max_age"] = MAX_AGE_AT_BIRTH[lives["length"]]
    return batch


def as_eggs(biots: Batch) -> Batch:
    things = biots.things
    things["kind"], things["heading"] = EGG, 0
    things["energy"], things["max_age"] = FRESH_ENERGY[EGG], LIFESPAN[EGG]
    return biots


def plain_things(kinds: Integers, ages: Integers) -> Batch:
    """Things without a genome: grown trees, fruit as ripe as its age, and the rest."""
    batch = Batch.blank(len(kinds))
    things, is_tree = batch.things, FRUITS_AT[kinds] > 0
    things["kind"], things["max_age"], things["grown"] = kinds, LIFESPAN[kinds], is_tree
    things["age"] = ages
    rotting = np.maximum(ages - (LIFESPAN[kinds] - ROTTEN_TURNS - 1), 0)
    ripened = np.minimum(RIPENING * ages, RIPE_ENERGY[kinds]) - RIPENING * rotting
    things["energy"] = np.select(
        [is_tree, SOFT_FRUIT >> kinds & 1 == 1, kinds == MEAT],
        [IN_LEAF, np.maximum(ripened, 0), CARCASS_ENERGY],
        FRESH_ENERGY[kinds],
    )
    return batch


def mixed_trees(rng: Generator, kinds: Integers) -> Batch:
    """Trees of mixed ages, which do not all fruit at once."""
    batch = plain_things(kinds, rng.integers(0, LIFESPAN[kinds]))
    things = batch.things
    things["grown"] = things["age"] >= SAPLING_TURNS
    grown_energy = rng.integers(IN_LEAF, FRUITS_AT[kinds])
    things["energy"] = np.where(
        things["grown"], grown_energy, things["age"] * IN_LEAF // SAPLING_TURNS
    )
    return batch
