"""What follows a biot's action: carrying, upkeep, crowding, parasites, seeds and venom."""

from numpy.random import Generator

from sandbox.compiler.decorators import entry, inlined, inner
from sandbox.kit.draws import chance

from ..model.body import ARMOUR, CARNIVORY, SIGHT, SPEED, STRENGTH, VENOM
from ..model.causes import KILLED
from ..model.constants import (
    CARRYING_COST,
    DROPPING_CHANCE,
    UPKEEP_EVERY,
    VENOM_PER_TURN,
    WORST_INFECTION,
)
from ..model.kinds import BIOTS, FOOD, WINTER
from ..space.field import NONE, Field, Record
from ..space.grid import grid_search, shift, squared_distance
from .lifecycle import end_life, gain
from .plants import sow


@inner
def pay_upkeep(field: Field, rng: Generator, slot: int, from_x: int, from_y: int) -> None:
    """Apply what follows the action of a biot that began its turn at (`from_x`, `from_y`)."""
    settings, tally, biot = field.settings, field.tally, field.things[slot]
    life = field.lives[biot.life]
    if life.load:
        _move_load(field, biot, life, from_x, from_y)
    if (tally.step + biot.id) % UPKEEP_EVERY == 0:
        cost = settings.upkeep * upkeep_of(life) + _cost_of_neighbours(field, slot)
        if settings.parasites:
            life.infection = min(life.infection + UPKEEP_EVERY, WORST_INFECTION)
            cost += settings.parasites * life.infection / 1000
        gain(tally, biot, -int(UPKEEP_EVERY * cost + 0.5))
        seeding = settings.dispersal > 0 and life.seed != NONE and tally.season != WINTER
        if seeding and chance(rng, DROPPING_CHANCE):
            sow(field, rng, life.seed, biot.x, biot.y)
            life.seed = NONE
    if life.venom:
        dose = min(life.venom, VENOM_PER_TURN)
        life.venom -= dose
        biot.max_age -= dose
        if biot.age > biot.max_age:
            end_life(field, slot, KILLED)


@grid_search
def _find_load(field: Field, slot: int, _: int, given: tuple[int, int, int]) -> tuple[int, bool]:
    id, x, y = given
    thing = field.things[slot]
    found = thing.id == id and squared_distance(thing, x, y) == 0
    return slot if found else NONE, found


@inlined
def _move_load(field: Field, biot: Record, life: Record, x: int, y: int) -> None:
    """Move a biot's load along with it. A load that is no longer at (x, y) has been lost."""
    slot = _find_load(field, x, y, 0, FOOD, NONE, (life.load, x, y))
    if slot == NONE:
        life.load = 0
    else:
        shift(field, slot, biot.x, biot.y)
        gain(field.tally, biot, -CARRYING_COST)


@entry
def upkeep_of(life: Record) -> float:
    """A body's energy cost each turn. Costs outgrow benefits, so each trait has a best value."""
    strength, speed = life.body[STRENGTH] / 400, life.body[SPEED] / 100
    sight, armour, venom = life.body[SIGHT] / 75, life.body[ARMOUR] / 25, life.body[VENOM] / 200
    weapons = strength * strength + armour * armour + venom * venom
    return weapons + sight * sight + 2 * speed * speed * speed


@grid_search
def _count_neighbours(
    field: Field, slot: int, so_far: tuple[int, int], given: tuple[Record, int, int]
) -> tuple[tuple[int, int], bool]:
    """Add up nearby friends and rivalry, in whole numbers so that the order cannot matter."""
    crowd, rivalry = so_far
    biot, own_slot, carnivory = given
    other = field.things[slot]
    near = squared_distance(other, biot.x, biot.y) <= field.settings.home_range**2
    if near & (slot != own_slot):
        friend = other.kind == biot.kind
        crowd += friend
        # A flesh eater drives off other flesh eaters, and any of its own species.
        threat = 100 if friend else carnivory
        rivalry += threat * field.lives[other.life].body[CARNIVORY]
    return (crowd, rivalry), False


@inlined
def _cost_of_neighbours(field: Field, slot: int) -> float:
    """The energy that a biot loses each turn to crowding and to rivals."""
    settings, biot = field.settings, field.things[slot]
    if settings.crowding + settings.territory == 0:
        return 0.0
    given = biot, slot, field.lives[biot.life].body[CARNIVORY]
    crowd, rivalry = _count_neighbours(
        field, biot.x, biot.y, settings.home_range, BIOTS, (0, 0), given
    )
    rivals = rivalry / (100 * 100)  # one rival costs nothing, so mates can meet
    return settings.crowding * crowd + settings.territory * rivals * max(rivals - 1, 0)
