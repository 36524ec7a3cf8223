"""Trees, fruit, fungi, eggs, meat and rocks: how all but the biots grow and decay."""

from numpy.random import Generator

from sandbox.compiler.decorators import inlined, inner
from sandbox.kit.draws import below, chance

from ..model.causes import TREE_LAID
from ..model.constants import (
    BONUS,
    DISEASE_RADIUS,
    FRUIT_COST,
    FRUIT_DISTANCE,
    FRUITS_AT,
    FUNGUS_RADIUS,
    FUNGUS_SPREAD,
    GAIN,
    IN_LEAF,
    LIFESPAN,
    RARE_FRUITING_CHANCE,
    RIPE_ENERGY,
    RIPENING,
    ROTTEN_TURNS,
    WOOD_FUNGUS_LIFE,
)
from ..model.kinds import (
    APPLE,
    CONE,
    CRACKED_ROCK,
    DEAD_WOOD,
    EASTWARD,
    EGG,
    FROG,
    FRUIT,
    FUNGUS,
    HEADING_COUNT,
    LOG,
    LOGS,
    MEAT,
    ROCK,
    SOFT_FRUIT,
    SOUTHWARD,
    TREE_TO_FRUIT,
    TREES,
    WINTER,
)
from ..space.field import MAX_ENERGY, NONE, Field, Record
from ..space.grid import among, grid_search, squared_distance, wrapped
from .breeding import hatch, random_life
from .lifecycle import add, mark, remove, sprout
from .senses import MORTAL, nearest

_FRUIT_KINDS = FRUIT.bit_count()
_FUNGUS_SPREADS, _FROG_EGG, _OTHER_FRUIT = range(3)


@inlined
def is_rotten(thing: Record) -> bool:
    return among(SOFT_FRUIT, thing.kind) & (thing.age >= thing.max_age - ROTTEN_TURNS)


@inlined
def _is_too_old(thing: Record) -> bool:
    return (thing.age >= thing.max_age) & (not thing.permanent)


@inlined
def grow(thing: Record, season: int, new_season: bool) -> bool:
    """Age and ripen a thing by one turn. Returns whether it must also `act`."""
    kind = thing.kind
    thing.age += not thing.permanent
    if among(TREES, kind):
        energy = thing.energy + GAIN[season, kind] + new_season * BONUS[season, kind]
        thing.energy = min(energy, MAX_ENERGY)
        thing.grown |= energy >= IN_LEAF
        return _is_too_old(thing) | (energy >= FRUITS_AT[kind])
    riper = max(thing.energy, min(thing.energy + RIPENING, RIPE_ENERGY[kind]))
    thing.energy = max(thing.energy - RIPENING, 0) if is_rotten(thing) else riper
    return _is_too_old(thing)


@inner
def act(field: Field, rng: Generator, slot: int) -> None:
    """Bear fruit or, at the end of its life, hatch, sprout or decay."""
    thing = field.things[slot]
    kind = thing.kind
    if not _is_too_old(thing):
        _bear(field, rng, slot)
    elif kind == EGG:
        hatch(field, rng, slot, 0)
    else:
        remove(field, slot)
        if among(FRUIT, kind):
            if kind == CONE or field.tally.season != WINTER:
                sow(field, rng, kind - TREE_TO_FRUIT, thing.x, thing.y)
        elif kind == FUNGUS:
            _spread_fungus(field, slot)
        elif kind == MEAT:
            add(field, ROCK, thing.x, thing.y)
        elif kind == LOG:
            _infest(field, thing)
        elif kind != ROCK and field.settings.dead_wood:
            # It becomes a fungus after a random wait, or sooner if one nearby spreads to it.
            wait = 1 + below(rng, 2 * LIFESPAN[LOG])
            field.things[add(field, LOG, thing.x, thing.y)].max_age = wait
        else:
            mark(field, CRACKED_ROCK if kind == ROCK else DEAD_WOOD, thing)


@inner
def _bear(field: Field, rng: Generator, slot: int) -> None:
    settings, tree = field.settings, field.things[slot]
    tree.energy -= FRUIT_COST[tree.kind]
    rarity = int(rng.random() / RARE_FRUITING_CHANCE) if settings.speciation else NONE
    if rarity == _FUNGUS_SPREADS:
        _spread_fungus(field, slot)
        return
    spot = below(rng, HEADING_COUNT)
    east, south = FRUIT_DISTANCE * EASTWARD[spot], FRUIT_DISTANCE * SOUTHWARD[spot]
    x, y = wrapped(settings, tree.x + east, tree.y + south)
    if rarity == _FROG_EGG and settings.frog_eggs:
        field.things[add(field, EGG, x, y)].life = random_life(field, rng, FROG, TREE_LAID)
        return
    fruit = tree.kind + TREE_TO_FRUIT
    if rarity == _OTHER_FRUIT:
        fruit = APPLE + (fruit - APPLE + 1 + below(rng, _FRUIT_KINDS - 1)) % _FRUIT_KINDS
    add(field, fruit, x, y)


@inner
def _spread_fungus(field: Field, source: int) -> None:
    """Turn the trees nearest to a thing into fungi. With `dead_wood` on, only dead trees."""
    hosts = LOGS if field.settings.dead_wood else TREES
    for _ in range(FUNGUS_SPREAD):
        slot = nearest(field, source, FUNGUS_RADIUS, hosts, MORTAL)
        if slot == NONE:
            return
        remove(field, slot)
        _infest(field, field.things[slot])


@inner
def _infest(field: Field, host: Record) -> None:
    fungus = field.things[add(field, FUNGUS, host.x, host.y)]
    if field.settings.dead_wood:
        fungus.max_age = WOOD_FUNGUS_LIFE


@grid_search
def _chance_of_health(
    field: Field, slot: int, spared: float, given: tuple[int, int, int]
) -> tuple[float, bool]:
    tree, x, y = given
    other = field.things[slot]
    near = squared_distance(other, x, y) <= DISEASE_RADIUS * DISEASE_RADIUS
    if near & (other.kind == tree):
        spared *= 1 - field.settings.tree_disease
    return spared, False


@inner
def sow(field: Field, rng: Generator, tree: int, x: int, y: int) -> None:
    """Try to sprout a seed. It fails if it catches a disease from a nearby tree of its kind."""
    if field.settings.tree_disease:
        spared = _chance_of_health(field, x, y, DISEASE_RADIUS, TREES, 1.0, (tree, x, y))
        if not chance(rng, spared):
            return
    sprout(field, tree, x, y)


@inner
def drop_manna(field: Field, rng: Generator) -> None:
    settings = field.settings
    for _ in range(int(settings.manna_rate) + chance(rng, settings.manna_rate % 1)):
        kind = FUNGUS if chance(rng, settings.manna_fungi) else APPLE + below(rng, 2)
        slot = add(field, kind, below(rng, settings.width), below(rng, settings.height))
        if kind != FUNGUS and settings.manna_life:
            field.things[slot].max_age = settings.manna_life
