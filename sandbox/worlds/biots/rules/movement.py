"""Where a step would take a biot, or what blocks it."""

from sandbox.compiler.decorators import inlined, inner

from ..model.body import SPEED
from ..model.constants import BEARING, BLOCKING_RADIUS, STRIDE, STRIDE_AMONG_TREES, TREE_RADIUS
from ..model.kinds import BIOTS, ROCKS, SNAKE, TREES
from ..model.outcomes import AMONG_TREES, BIOT_IN_WAY, FIRES, ROCK_IN_WAY
from ..model.words import CRAWL, JUMP
from ..space.field import NONE, Field, Record
from ..space.grid import (
    ahead_of,
    among,
    grid_search,
    is_near,
    kinds_near,
    squared_distance,
    turned,
)


@inlined
def stride(field: Field, slot: int, life: Record, verb: int) -> tuple[int, int, int]:
    """Test a step. Return its outcome, and where the biot would then stand."""
    biot = field.things[slot]
    length, hindered = STRIDE[life.species, verb], STRIDE_AMONG_TREES[verb]
    if (
        length != hindered
        and kinds_near(field, biot.x, biot.y, TREE_RADIUS) & TREES
        and is_near(field, biot.x, biot.y, TREE_RADIUS, TREES, NONE)
    ):
        length = hindered
    if length == 0:
        return AMONG_TREES, biot.x, biot.y
    bearing = turned(biot.heading, BEARING[verb])
    x, y = ahead_of(field.settings, biot, bearing, length * life.body[SPEED] // 100)
    if verb != JUMP:
        slithers = verb == CRAWL and life.species == SNAKE
        rocky = not slithers and kinds_near(field, x, y, BLOCKING_RADIUS) & ROCKS != 0
        if rocky and _is_blocked(field, slot, x, y, ROCKS):
            return ROCK_IN_WAY, biot.x, biot.y
        if field.settings.solid_bodies and _is_blocked(field, slot, x, y, BIOTS):
            return BIOT_IN_WAY, biot.x, biot.y
    return FIRES, x, y


@grid_search
def _any_in_way(field: Field, slot: int, _: bool, given: tuple[int, ...]) -> tuple[bool, bool]:
    walker, x, y, solid = given
    biot, thing = field.things[walker], field.things[slot]
    limit = min(BLOCKING_RADIUS * BLOCKING_RADIUS, squared_distance(thing, biot.x, biot.y))
    found = (squared_distance(thing, x, y) <= limit) & among(solid, thing.kind) & (slot != walker)
    return found, found


@inner
def _is_blocked(field: Field, walker: int, x: int, y: int, solid: int) -> bool:
    """Whether a step would end too close to something solid, and no farther from it than now."""
    return _any_in_way(field, x, y, BLOCKING_RADIUS, solid, False, (walker, x, y, solid))
