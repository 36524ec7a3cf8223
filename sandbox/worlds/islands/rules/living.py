"""Each creature eats, moves and ages. Threads share them out, so common totals are atomic."""

from numpy import uint64

from sandbox.compiler.decorators import CACHE_LINE, apart, atomic_add, inlined, prefetch

from ..model.causes import BY_SPLIT, DROWNED, FELL, KILLED, OLD_AGE, POISONED, STARVED
from ..model.diets import MEAT_GUT
from ..model.draws import KEY_LIMIT, POISON, uniform
from ..model.foods import DIET_OF_FOOD, FOOD_COUNT, GRAZER, HUNTER, LEAVES, PREY, SCAVENGER
from ..model.genes import CARNIVORY, SIZE
from ..model.loci import RESISTANCE
from ..model.records import CLIFF, CREATURE, ENERGY_PARTS, NONE, SHARER, Arrays, Record
from ..model.words import BITE, EAT
from .body import cost_of_young
from .index import LEAD, enter
from .space import cell_at

_FIRED_LINE = CREATURE.fields["fired"][1] // CACHE_LINE  # type: ignore[index]


@apart
def live(arrays: Arrays, first: int, last: int) -> None:
    """Give the entries from `first` up to `last` their turn, and list those who die."""
    constants, entries = arrays.constants, arrays.entries
    for own in range(max(first, 0), last):
        ahead = entries[own + LEAD].row
        for line in (0, 1, 2, _FIRED_LINE):
            prefetch(arrays.creatures, ahead, line)
        creature, intent = arrays.creatures[uint64(entries[own].row)], arrays.intents[own]
        if intent.verb == EAT:
            _eat(arrays, intent)
        creature.busy -= creature.busy > 0
        creature.pain, creature.firing = intent.biter != NONE, intent.rule
        if intent.rule != NONE:
            creature.fired[intent.rule] += 1
        creature.age += 1
        if creature.pain:
            creature.energy -= intent.wound
            if creature.energy <= 0:
                creature.killer = arrays.creatures[entries[intent.biter].row].id
                _list_death(arrays, own, KILLED)
                continue
        creature.x, creature.y = intent.x, intent.y
        creature.heading_x, creature.heading_y = intent.heading_x, intent.heading_y
        creature.aloft, creature.browsing = intent.aloft, False
        if intent.rafted:
            atomic_add(arrays.tally, "rafts", 1)
        if intent.gain > 0:
            _digest(arrays, creature, intent)
        most = constants.most_energy * cost_of_young(constants, creature)
        creature.energy = min(creature.energy + intent.gain - intent.cost, most)
        cell = arrays.land[cell_at(constants, creature.x, creature.y)]
        if creature.energy <= 0 or creature.age > creature.lifespan:
            _list_death(arrays, own, STARVED if creature.energy <= 0 else OLD_AGE)
        elif cell.depth and not creature.aloft and (cell.ground == CLIFF or not creature.deepest):
            # It was born at sea with no fins, or the ground changed while it was in the air.
            _list_death(arrays, own, FELL if cell.ground == CLIFF else DROWNED)
        elif constants.poison > 0 and _is_poisoned(constants, creature, intent):
            _list_death(arrays, own, POISONED)
        else:
            enter(arrays, creature, entries[own].row, own)


@inlined
def _is_poisoned(constants: Record, creature: Record, intent: Record) -> bool:
    return not creature.copies[RESISTANCE] and uniform(intent.lot, POISON) < constants.poison


@inlined
def _eat(arrays: Arrays, intent: Record) -> None:
    """Only the winner writes to a cell or a carcass."""
    if DIET_OF_FOOD[intent.meal] != GRAZER:
        carcass = arrays.carcasses[intent.other]
        if carcass.claim == intent.lot:
            carcass.meat, carcass.claim = carcass.meat - intent.amount, KEY_LIMIT
            return
    else:
        cell = arrays.land[intent.other]
        if intent.meal == LEAVES:
            if cell.leaf_claim == intent.lot:
                cell.leaves, cell.leaf_claim = cell.leaves - int(intent.amount), KEY_LIMIT
                return
        elif cell.is_deep:
            _share_pasture(cell, intent)
            return
        elif cell.claim == intent.lot:
            cell.forage, cell.claim = cell.forage - int(intent.amount), KEY_LIMIT
            return
    intent.gain = 0.0


@inlined
def _share_pasture(cell: Record, intent: Record) -> None:
    """If there is too little, each gets less. The last to come takes off the meals of all."""
    claimed = atomic_add(cell, "claim", -SHARER) - KEY_LIMIT
    wanted = claimed % SHARER
    if wanted > intent.pasture:
        intent.gain *= intent.pasture / wanted
    if claimed < 2 * SHARER:
        cell.forage, cell.claim = max(intent.pasture - wanted, 0), KEY_LIMIT


@inlined
def _digest(arrays: Arrays, creature: Record, intent: Record) -> None:
    energy, before = int(intent.gain * ENERGY_PARTS + 0.5), counted_diet(creature)
    was_browser = is_browser(creature)
    creature.ate[intent.meal] += intent.gain
    creature.browsing = intent.meal == LEAVES
    if is_browser(creature) != was_browser:
        atomic_add(arrays.tally, "browsers", -1 if was_browser else 1)
    carrion, prey = _eaten_as(creature, SCAVENGER), _eaten_as(creature, HUNTER)
    half = (_eaten_as(creature, GRAZER) + carrion + prey) / 2
    creature.diet = HUNTER if prey > half else SCAVENGER if carrion > half else GRAZER
    after = counted_diet(creature)
    if after != before:
        count_diet(arrays.tally, before, -1)
        count_diet(arrays.tally, after, 1)
    arrays.eaten[creature.species, intent.meal] += energy
    if intent.meal == PREY:
        bite = arrays.bites[atomic_add(arrays.tally, "bite_rows", 1)]
        bite.energy, bite.eater = energy, creature.species
        # Only a bite needs digesting. With a pause after carrion too, no meat eaters arise.
        if intent.verb == BITE:
            creature.busy = int(arrays.constants.digestion * intent.gain / creature.genes[SIZE])
            bite.prey = arrays.creatures[arrays.entries[intent.other].row].species
        else:
            bite.prey = arrays.carcasses[intent.other].species


@inlined
def is_browser(creature: Record) -> bool:
    """Whether leaves gave it over half of its energy, as in `model/diets.py`."""
    if creature.ate[LEAVES] == 0:
        return False
    eaten = 0.0
    for food in range(FOOD_COUNT):
        eaten += creature.ate[food]
    return bool(2 * creature.ate[LEAVES] > eaten)


@inlined
def _eaten_as(creature: Record, diet: int) -> float:
    """Add up the energy that it has had from the foods of one diet."""
    eaten = 0.0
    for food in range(FOOD_COUNT):
        if DIET_OF_FOOD[food] == diet:
            eaten += creature.ate[food]
    return eaten


@inlined
def counted_diet(creature: Record) -> int:
    """Its diet, as `diets_of` in `model/diets.py` gives it."""
    if creature.diet != GRAZER:
        return int(creature.diet)
    plants = _eaten_as(creature, GRAZER)
    if _eaten_as(creature, SCAVENGER) > plants:
        return SCAVENGER
    is_newcomer = creature.operator < BY_SPLIT and plants == 0
    return NONE if is_newcomer and creature.genes[CARNIVORY] >= MEAT_GUT else GRAZER


@inlined
def count_diet(tally: Record, diet: int, change: int) -> None:
    if diet == GRAZER:
        atomic_add(tally, "grazers", change)
    elif diet == SCAVENGER:
        atomic_add(tally, "scavengers", change)
    elif diet == HUNTER:
        atomic_add(tally, "hunters", change)


@inlined
def _list_death(arrays: Arrays, own: int, cause: int) -> None:
    arrays.creatures[arrays.entries[own].row].cause = cause
    arrays.unsorted[own] = arrays.entries[own]
    arrays.unsorted[own].row = NONE
    arrays.listed[atomic_add(arrays.counters, "listed", 1)] = own
