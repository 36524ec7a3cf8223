"""What genes cost and what they buy."""

from math import sqrt
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from sandbox.compiler.decorators import entry, inlined

from ..model.genes import (
    ARMOUR,
    CARNIVORY,
    FINS,
    FUR,
    GENE_COUNT,
    JAW,
    NECK,
    SIGHT,
    SIZE,
    SPEED,
    WINGS,
)
from ..model.habitats import (
    ANY_DEPTH,
    AT_SEA,
    FLIER_LIFT,
    HEAVIEST_FLIER,
    IN_AIR,
    ON_LAND,
    ON_SHORE,
    SWIMMER_FINS,
    WADER_FINS,
)
from ..model.params import IslandsParams
from ..model.records import PX, Record, Rows
from .space import cell_at

Warmth = TypeVar("Warmth", float, NDArray[np.float64])


@inlined
def gene(creature: Record, which: int) -> float:
    """A gene as a share of 100."""
    return float(creature.genes[which] * 0.01)


@inlined
def develop(constants: Record, creature: Record) -> None:
    """Work out the figures that last a creature's whole life."""
    size, speed, armour = gene(creature, SIZE), gene(creature, SPEED), gene(creature, ARMOUR)
    body = constants.base_upkeep + size * (constants.size_upkeep + size * constants.bulk_upkeep)
    costs = 1.0
    for which in range(GENE_COUNT):
        costs += constants.upkeeps[which] * gene(creature, which) * gene(creature, which)
    costs += constants.wing_upkeep * gene(creature, WINGS)
    creature.upkeep = body * (costs + constants.rule_upkeep * creature.rule_count)
    creature.stride = constants.stride * PX * sqrt(speed) * (1 - constants.armour_drag * armour)
    creature.lifespan = int(constants.lifespan * sqrt(size))
    _develop_organs(constants, creature)


@inlined
def _develop_organs(constants: Record, creature: Record) -> None:
    """Work out where its fins, neck and wings let it go, and what they let it eat."""
    size, armour = gene(creature, SIZE), gene(creature, ARMOUR)
    fins, neck, wings = gene(creature, FINS), gene(creature, NECK), gene(creature, WINGS)
    lightness = min(HEAVIEST_FLIER * 0.01 / size, 1.0)
    creature.lift = wings * lightness * lightness * (1 - armour) * (1 - neck) * (1 - fins / 2)
    creature.stride *= 1 + 0.3 * creature.lift
    creature.stroke = creature.stride * (0.4 + 0.9 * fins)
    creature.stride *= 1 - 0.8 * fins
    stooping = 1 - constants.neck_loss * neck
    creature.land_share = (1 - fins) * stooping * (1 - constants.wing_loss * wings)
    creature.sea_share, creature.leaf_share = (0.15 + 0.85 * fins) * stooping, 1 - fins
    creature.tidal_share = 4 * fins * (1 - fins) * stooping  # it needs both legs and fins there
    creature.height = 10 * sqrt(size) * (1 + constants.neck_reach * neck)
    creature.deepest = int(constants.wading_depth * creature.genes[FINS])
    if creature.genes[FINS] > SWIMMER_FINS:
        creature.habitat, creature.deepest = AT_SEA, ANY_DEPTH
    elif creature.lift >= FLIER_LIFT:
        creature.habitat = IN_AIR
    else:
        creature.habitat = ON_SHORE if creature.genes[FINS] >= WADER_FINS else ON_LAND


@entry
def develop_all(constants: Record, creatures: Rows) -> None:
    for creature in creatures:
        develop(constants, creature)


@inlined
def stride_of(constants: Record, land: Rows, creature: Record) -> float:
    """Its stride where it is now. It shortens through the second half of life."""
    old = min(max(2 * creature.age / (creature.lifespan + 1) - 1, 0.0), 1.0)
    is_in_water = land[cell_at(constants, creature.x, creature.y)].depth > 0
    stride = creature.stroke if is_in_water else creature.stride
    return float(stride * (1 - constants.frailty * old))


@inlined
def sight_of(constants: Record, creature: Record) -> int:
    return int(constants.sight_range * PX * gene(creature, SIGHT))


@inlined
def eats_meat(constants: Record, creature: Record) -> bool:
    return bool(creature.genes[CARNIVORY] >= constants.meat_threshold)


@inlined
def cost_of_young(constants: Record, creature: Record) -> float:
    """What one of its own size costs to bear."""
    return float((constants.body_energy + constants.birth_energy) * gene(creature, SIZE))


@entry
def season_warmth(constants: Record, step: int) -> float:
    """What the season adds, in °C: two parabolas in place of a sine. The year starts in spring."""
    if not constants.seasons:
        return 0.0
    phase = 2 * ((step + constants.year_start) % constants.year_length) / constants.year_length
    wave = phase * (1 - phase) if phase < 1 else (phase - 1) * (phase - 2)
    return float(4 * constants.season_swing * wave)


@inlined
def spare_fur(constants: Record, creature: Record, warmth: float) -> float:
    """How far its fur is above the best for that warmth, as a share of 100."""
    best = (constants.bare_warmth - warmth) / (constants.bare_warmth - constants.furry_warmth)
    return float(gene(creature, FUR) - best)


def best_fur(params: IslandsParams, warmth: Warmth) -> Warmth:
    """The gene for fur that costs least at that warmth. It may be beyond the gene's range."""
    return 100 * (params.bare_warmth - warmth) / (params.bare_warmth - params.furry_warmth)


@inlined
def plant_yield(constants: Record, creature: Record, cell: Record) -> float:
    """The share of forage's energy that it gains. Forage is as tough as its cell is dry."""
    misfit = gene(creature, JAW) - (1 - cell.moisture * 0.01)
    carnivory = gene(creature, CARNIVORY)
    digested = (1 - carnivory) * (1 - constants.mixed_diet_loss * carnivory)
    return float(digested / (1 + constants.jaw_loss * misfit * misfit))
