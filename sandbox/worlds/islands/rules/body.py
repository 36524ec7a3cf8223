"""What genes cost and what they buy."""

from math import sqrt

from sandbox.compiler.decorators import entry, inlined

from ..model.genes import ARMOUR, CARNIVORY, FUR, GENE_COUNT, JAW, SIGHT, SIZE, SPEED
from ..model.records import PX, Record, Rows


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
    creature.upkeep = body * (costs + constants.rule_upkeep * creature.rule_count)
    creature.stride = constants.stride * PX * sqrt(speed) * (1 - constants.armour_drag * armour)
    creature.lifespan = int(constants.lifespan * sqrt(size))


@entry
def develop_all(constants: Record, creatures: Rows) -> None:
    for creature in creatures:
        develop(constants, creature)


@inlined
def stride_of(constants: Record, creature: Record) -> float:
    """Its stride now. It shortens through the second half of life."""
    old = min(max(2 * creature.age / (creature.lifespan + 1) - 1, 0.0), 1.0)
    return float(creature.stride * (1 - constants.frailty * old))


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


@inlined
def plant_yield(constants: Record, creature: Record, cell: Record) -> float:
    """The share of forage's energy that it gains. Forage is as tough as its cell is dry."""
    misfit = gene(creature, JAW) - (1 - cell.moisture * 0.01)
    carnivory = gene(creature, CARNIVORY)
    digested = (1 - carnivory) * (1 - constants.mixed_diet_loss * carnivory)
    return float(digested / (1 + constants.jaw_loss * misfit * misfit))
