"""The end of a turn: carcasses rot, the dead are taken out, and the young join."""

from sandbox.compiler.decorators import inlined

from ..model.causes import KILLED
from ..model.draws import KEY_LIMIT
from ..model.genes import GENE_COUNT, SIZE
from ..model.habitats import AT_SEA, IN_AIR
from ..model.loci import MALE, NAMED_COUNT
from ..model.records import CLIFF, Arrays, Record, Rows
from .body import gene
from .index import enter
from .living import count_diet, counted_diet, is_browser
from .space import cell_at


@inlined
def rot(arrays: Arrays) -> None:
    tally, carcasses = arrays.tally, arrays.carcasses
    for row in range(tally.carcasses - 1, -1, -1):
        carcasses[row].age += 1
        if carcasses[row].meat <= 0 or carcasses[row].age > arrays.constants.carcass_life:
            tally.carcasses -= 1
            carcasses[row] = carcasses[tally.carcasses]


@inlined
def take_out_dead(arrays: Arrays) -> None:
    """The last of the living fill the rows of the listed."""
    tally, creatures = arrays.tally, arrays.creatures
    listed = arrays.listed[: arrays.counters.listed]
    for own in listed:
        _die(arrays, creatures[arrays.entries[own].row])
    last = tally.creatures - 1
    tally.creatures -= len(listed)
    for own in listed:
        row = arrays.entries[own].row
        if row < tally.creatures:
            while creatures[last].energy <= 0:
                last -= 1
            creatures[row] = creatures[last]
            arrays.unsorted[creatures[row].unsorted].row = row
            last -= 1


@inlined
def _die(arrays: Arrays, creature: Record) -> None:
    """Log a death and leave a carcass. The row is marked by having no energy."""
    tally, cause = arrays.tally, creature.cause
    meat = arrays.constants.body_energy * gene(creature, SIZE) + min(creature.energy, 0.0)
    ground = arrays.land[cell_at(arrays.constants, creature.x, creature.y)].ground
    if meat > 0 and ground != CLIFF:
        carcass = arrays.carcasses[tally.carcasses]
        carcass.key, carcass.meat, carcass.claim = creature.key, meat, KEY_LIMIT
        carcass.x, carcass.y, carcass.size = creature.x, creature.y, creature.genes[SIZE]
        is_kill = arrays.constants.innovations and cause == KILLED
        carcass.age, carcass.killer = 0, creature.killer * is_kill
        carcass.species = creature.species * is_kill
        tally.carcasses += 1
    creature.died = tally.step
    arrays.dead[tally.dead_rows] = creature
    creature.energy = 0.0
    tally.dead_rows += 1
    tally.deaths += 1
    tally.died_of[cause] += 1
    _count(arrays, creature, -1)


@inlined
def add_young(arrays: Arrays, first: int, written: int) -> None:
    """Give out ids in order of key, which favours no row, and add the young to the living.

    They begin at `first` in the log of births. Their entries go after the `written` ones.
    """
    tally, young = arrays.tally, arrays.born[first : arrays.tally.born_rows]
    _sort_by_key(young, arrays.intents)
    for place in range(len(young)):
        each = young[arrays.intents[place].other]
        each.id = tally.next_id
        tally.next_id += 1
        arrays.creatures[tally.creatures] = each
        enter(arrays, arrays.creatures[tally.creatures], tally.creatures, written + place)
        tally.creatures += 1
        _count(arrays, each, 1)


@inlined
def _sort_by_key(young: Rows, spare: Rows) -> None:
    """Shell sort their keys and rows in the `lot` and `other` of intents that are done with."""
    for place in range(len(young)):
        spare[place].lot, spare[place].other = young[place].key, place
    gap = len(young) // 2
    while gap:
        for place in range(gap, len(young)):
            key, row = spare[place].lot, spare[place].other
            while place >= gap and spare[place - gap].lot > key:
                spare[place].lot, spare[place].other = (
                    spare[place - gap].lot,
                    spare[place - gap].other,
                )
                place -= gap
            spare[place].lot, spare[place].other = key, row
        gap = 1 if gap == 2 else gap * 5 // 11


@inlined
def _count(arrays: Arrays, creature: Record, change: int) -> None:
    tally, counts = arrays.tally, arrays.species_counts
    tally.rules += change * creature.rule_count
    count_diet(tally, counted_diet(creature), change)
    for which in range(GENE_COUNT):
        value = int(creature.genes[which])
        tally.genes[which] += change * value
        tally.squares[which] += change * value * value
    for locus in range(NAMED_COUNT):
        tally.copies[locus] += change * creature.copies[locus]
    tally.heterozygous += change * creature.heterozygous
    tally.swimmers += change * (creature.habitat == AT_SEA)
    tally.fliers += change * (creature.habitat == IN_AIR)
    tally.browsers += change * is_browser(creature)
    tally.generations += change * creature.generation
    tally.males += change * (creature.sex == MALE)
    tally.species -= counts[creature.species] > 0
    counts[creature.species] += change
    tally.species += counts[creature.species] > 0
