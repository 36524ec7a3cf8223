"""Flight. Its course is settled at take-off, and on the way it reads no rules and meets nobody."""

from sandbox.compiler.decorators import entry, inlined, inner

from ..model.genes import SIZE
from ..model.habitats import FLIER_LIFT
from ..model.records import PX, UNIT, Record, Rows
from .body import gene
from .space import can_enter, cell_at, is_on_map


@inlined
def can_fly(creature: Record) -> bool:
    return bool(creature.lift >= FLIER_LIFT)


@entry
def range_of_flight(constants: Record, creature: Record) -> float:
    """Return how far it can fly, in px."""
    return float(constants.flight_range * creature.lift * creature.lift)


@inlined
def short_flight(creature: Record) -> float:
    """Return how far it flies when nothing is in the way, in px, if its range allows."""
    return float(40 + 60 * creature.lift)


@inner
def take_off(
    constants: Record,
    land: Rows,
    creature: Record,
    intent: Record,
    heading_x: int,
    heading_y: int,
    least: float,
) -> bool:
    """Begin a flight to the first place, at least so many px ahead, where it can come down.

    If there is none within its range, leave the intent as it is and return False.
    """
    dx, dy = _wingbeat(constants, heading_x, heading_y)
    last = int(range_of_flight(constants, creature) / constants.flight_speed)
    first = min(int(least / constants.flight_speed) + 1, last)
    for turns in range(max(first, 1), last + 1):
        x, y = creature.x + turns * dx, creature.y + turns * dy
        if not is_on_map(constants, x, y):
            break
        if can_enter(creature, land[cell_at(constants, x, y)]):
            intent.heading_x, intent.heading_y, intent.aloft = heading_x, heading_y, turns
            fly_on(constants, creature, intent)
            return True
    return False


@inlined
def fly_on(constants: Record, creature: Record, intent: Record) -> None:
    """Take one of the turns of flight that an intent has left."""
    dx, dy = _wingbeat(constants, intent.heading_x, intent.heading_y)
    intent.aloft -= 1
    if is_on_map(
        constants, creature.x + dx, creature.y + dy
    ):  # an edit may have changed its course
        intent.x, intent.y = creature.x + dx, creature.y + dy
    intent.cost += constants.flight_cost * gene(creature, SIZE)


@inlined
def _wingbeat(constants: Record, heading_x: int, heading_y: int) -> tuple[int, int]:
    scale = constants.flight_speed * (PX / UNIT)
    return int(heading_x * scale), int(heading_y * scale)
