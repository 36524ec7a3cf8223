"""Plant food: how much of it a creature can get in a cell, and how it grows."""

from sandbox.compiler.decorators import entry, inlined

from ..model.habitats import DEEP_WATER, LOWEST_TREE, TALLEST_TREE
from ..model.records import Arrays, Record
from .body import season_warmth

REGROW_EVERY = 16  # turns; one row of the map in so many grows on each turn
_FULL_CANOPY = (TALLEST_TREE - LOWEST_TREE) / 3  # trees this far above the lowest grow fastest


@entry
def pasture_depth(constants: Record, step: int) -> float:
    """How many layers deep pasture has by now. Each holds as much as thin pasture does."""
    return float(1 + (constants.pasture_depth - 1) * min((step + 1) / constants.deepening, 1.0))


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
    per_degree = 1 / (constants.best_growth - constants.coldest_growth)
    fastest = REGROW_EVERY * constants.growth / most
    for row in range(step % REGROW_EVERY, constants.rows, REGROW_EVERY):
        for cell in arrays.land[row * constants.columns : (row + 1) * constants.columns]:
            if not cell.grows:
                continue
            warm = (cell.warmth + season - constants.coldest_growth) * per_degree
            rate = fastest * min(max(warm, 0.0), 1.0)
            share = min(rate * _fertility(constants, cell), 1.0)
            cell.forage += int(share * (most - top_layer(arrays, cell)))
            if cell.trees:
                cover = min((cell.trees - LOWEST_TREE) * (1 / _FULL_CANOPY), 1.0)
                share = min(rate * constants.canopy_growth * cover, 1.0)
                cell.leaves += int(share * (most - cell.leaves))


@inlined
def _fertility(constants: Record, cell: Record) -> float:
    """Return how fast a cell's forage or seaweed grows, as a share of the wettest land's."""
    if cell.depth:
        deep = min(cell.depth * (1 / DEEP_WATER), 1.0)
        return float(constants.sea_growth * (1 - deep) + constants.deep_sea_growth * deep)
    return float(constants.dry_growth + (1 - constants.dry_growth) * cell.moisture * 0.01)
