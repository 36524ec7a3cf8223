"""Plant food: how much of it a creature can get in a cell, and how it grows."""

from math import pi

from sandbox.compiler.decorators import entry, inlined, inner

from ..model.draws import SHOWERS, below, draw
from ..model.habitats import DEEP_WATER, LOWEST_TREE, TALLEST_TREE
from ..model.records import CELL_PX, Arrays, Record
from .body import season_warmth

REGROW_EVERY = 16  # turns; one row of the map in so many grows on each turn
_FULL_CANOPY = (TALLEST_TREE - LOWEST_TREE) / 3  # trees this far above the lowest grow fastest


@entry
def deepened(constants: Record, step: int) -> float:
    """Return how far pasture has gone, from thin and even at 0 to deep and patchy at 1."""
    return float(min((step + 1) / constants.deepening, 1.0))


@entry
def pasture_depth(constants: Record, step: int) -> float:
    """How many layers deep pasture has by now. Each holds as much as thin pasture does."""
    return float(1 + (constants.pasture_depth - 1) * deepened(constants, step))


@inlined
def top_layer(arrays: Arrays, cell: Record) -> float:
    """Return a cell's forage, or on deep pasture the part of it that a mouth can get at."""
    if cell.is_deep:
        top = cell.forage / pasture_depth(arrays.constants, arrays.tally.step)
        return float(min(top, arrays.constants.most_forage))
    return float(cell.forage)


@inlined
def low_forage(arrays: Arrays, creature: Record, cell: Record) -> int:
    """Return the forage or seaweed of a cell that a creature's body lets it get."""
    afloat = (
        creature.sea_share if cell.depth > arrays.constants.tidal_depth else creature.tidal_share
    )
    share = afloat if cell.depth else creature.land_share
    return int(top_layer(arrays, cell) * share)


@inlined
def high_forage(constants: Record, creature: Record, cell: Record) -> int:
    """Return the leaves of a cell that a creature can reach, by its height or by perching."""
    reached = min(2 * creature.height / max(cell.trees, 1) - 1, 1.0)
    return int(cell.leaves * creature.leaf_share * max(reached, constants.perching * creature.lift))


@inlined
def appeal_of_low(arrays: Arrays, creature: Record, cell: Record) -> int:
    """Weigh a cell's low forage, so that `least_forage` is just worth eating on any pasture."""
    low, constants = low_forage(arrays, creature, cell), arrays.constants
    return int(low * constants.least_forage // constants.least_pasture) if cell.is_deep else low


@inlined
def appeal_of(arrays: Arrays, creature: Record, cell: Record) -> int:
    """Weigh the better of a cell's low forage and its leaves."""
    return max(appeal_of_low(arrays, creature, cell), high_forage(arrays.constants, creature, cell))


@inlined
def regrow(arrays: Arrays) -> None:
    constants, step = arrays.constants, arrays.tally.step
    season, most = season_warmth(constants, step), constants.most_forage
    evenly = 1 - deepened(constants, step) * constants.deep_pasture
    for row in range(step % REGROW_EVERY, constants.rows, REGROW_EVERY):
        for cell in arrays.land[row * constants.columns : (row + 1) * constants.columns]:
            if not cell.grows:
                continue
            rate = _rate(constants, cell, season)
            share = min(rate * _fertility(constants, cell), 1.0)
            cell.forage += int(evenly * share * (most - top_layer(arrays, cell)))
            if cell.trees:
                cover = min((cell.trees - LOWEST_TREE) * (1 / _FULL_CANOPY), 1.0)
                share = min(rate * constants.canopy_growth * cover, 1.0)
                cell.leaves += int(share * (most - cell.leaves))
        if constants.deep_pasture:
            _grow_under_showers(arrays, row, season)


@entry
def shower_in(salt: int, spell: int, side: int, down: int, across: int) -> tuple[int, int]:
    """Return the middle, in px, of the shower in a square of the map. Each spell has a new one."""
    key = draw(draw(draw(draw(salt, SHOWERS), spell), down), across)
    return across * side + below(key, 0, side), down * side + below(key, 1, side)


@inner
def _grow_under_showers(arrays: Arrays, row: int, season: float) -> None:
    """Give a row of deep pasture its growth. Each square of the map has a shower somewhere in it.

    Squares beyond the edges have showers too, so that every cell gets the same in the long run.
    """
    constants, step = arrays.constants, arrays.tally.step
    side, radius = constants.shower_spacing, constants.shower_radius
    spell = step // constants.shower_length
    # A shower is a paraboloid, whose middle is twice its mean.
    heaviest = deepened(constants, step) * 2 * side * side / (pi * radius * radius)
    layers, y = pasture_depth(constants, step), row * CELL_PX + CELL_PX // 2
    for down in range((y - radius) // side, (y + radius) // side + 1):
        for across in range(-radius // side, (constants.columns * CELL_PX + radius) // side + 1):
            x, shower_y = shower_in(constants.salt, spell, side, down, across)
            dy = shower_y - y
            first, last = (x - radius) // CELL_PX, (x + radius) // CELL_PX
            for column in range(max(first, 0), min(last + 1, constants.columns)):
                cell = arrays.land[row * constants.columns + column]
                dx = column * CELL_PX + CELL_PX // 2 - x
                rain = heaviest * (1 - (dx * dx + dy * dy) / (radius * radius))
                if cell.grows and rain > 0:
                    share = rain * _rate(constants, cell, season) * _fertility(constants, cell)
                    room = constants.most_forage - top_layer(arrays, cell)
                    cell.forage += int(min(share, layers) * room)


@inlined
def _rate(constants: Record, cell: Record, season: float) -> float:
    """Return the share of what it lacks that the wettest land would regrow, if it were as warm."""
    per_degree = 1 / (constants.best_growth - constants.coldest_growth)
    fastest = REGROW_EVERY * constants.growth / constants.most_forage
    warm = (cell.warmth + season - constants.coldest_growth) * per_degree
    return float(fastest * min(max(warm, 0.0), 1.0))


@inlined
def _fertility(constants: Record, cell: Record) -> float:
    """Return how fast a cell's forage or seaweed grows, as a share of the wettest land's."""
    if cell.depth:
        deep = min(cell.depth * (1 / DEEP_WATER), 1.0)
        return float(constants.sea_growth * (1 - deep) + constants.deep_sea_growth * deep)
    return float(constants.dry_growth + (1 - constants.dry_growth) * cell.moisture * 0.01)
