"""Telling from its members' places whether a species moves in herds.

Its **crowding** is how many of its kind are near a member, divided by how many would be if all
those around it were shuffled, each over its own kind of ground. Creatures that are scattered have
a crowding of 1, even if they keep to one region, an islet, a wood or a shore.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..land.geography import Geography
from ..model.genes import HERDING
from ..model.habitats import DEEP_WATER
from ..model.records import CELL, PX, Rows

NEAR, AROUND = 48 * PX, 192 * PX
LEAST_HERDING = 10  # the mean gene, below which a crowd has some other cause
LEAST_COMPANY = 3  # of its kind that are NEAR a member, on average
LEAST_CROWDING = 3
PARTS = 1000  # sums are whole numbers of these parts of a creature, so they are exact everywhere

_DEPTHS = (0, 50, 150, DEEP_WATER)  # in metres; each begins another kind of sea
_WOOD, _BARREN, _ANOTHER_ISLAND, _KINDS = range(len(_DEPTHS) + 1, len(_DEPTHS) + 5)
# The ground around a member is measured at these offsets from it. They make the NEAR part 2% too
# large, so crowding errs on the low side.
_ALONG = np.arange(-AROUND + NEAR // 8, AROUND, NEAR // 4)
_SQUARE = np.stack(np.meshgrid(_ALONG, _ALONG)).reshape(2, -1)
_PROBES = _SQUARE[:, (_SQUARE * _SQUARE).sum(axis=0) <= AROUND * AROUND]


class Company(NamedTuple):
    """How many of its own kind are NEAR a member, on average, in PARTS."""

    found: int
    shuffled: int


def moves_in_herds(creatures: Rows, rows: NDArray[np.intp], sample: Rows, land: Geography) -> bool:
    """Whether a species has the gene for herding, and a sample of it really stands in herds."""
    if creatures["genes"][rows, HERDING].sum(dtype=np.int64) < LEAST_HERDING * len(rows):
        return False
    found, shuffled = company_of(creatures, rows, sample, land)
    return found >= max(LEAST_CROWDING * shuffled, LEAST_COMPANY * PARTS)


def company_of(creatures: Rows, rows: NDArray[np.intp], sample: Rows, land: Geography) -> Company:
    """Measure the company that a sample of a species' members keeps."""
    places = np.stack([creatures["x"][rows], creatures["y"][rows]]).astype(np.int64)
    found = shuffled = 0
    for member in sample:
        place = np.array([[member["x"]], [member["y"]]], np.int64)
        itself = _count(land, place, np.zeros_like(place))
        near, around = _count(land, place, places - place) - itself
        near_room, room_around = _count(land, place, _PROBES)
        found += PARTS * int(near.sum())
        shuffled += int((PARTS * around * near_room // np.maximum(room_around, 1)).sum())
    return Company(found // len(sample), shuffled // len(sample))


def _count(
    land: Geography, place: NDArray[np.int64], offsets: NDArray[np.int64]
) -> NDArray[np.int64]:
    """Count the points on each kind of ground: in one row those NEAR, in the next those AROUND."""
    squared = (offsets * offsets).sum(axis=0)
    column, row = (place + offsets) // CELL
    rows, columns = land.island.shape
    counts = (squared <= AROUND * AROUND) & (row >= 0) & (column >= 0)
    counts &= (row < rows) & (column < columns)
    cells = row[counts], column[counts]
    kinds = np.digitize(-land.height[cells], _DEPTHS)
    kinds[land.trees[cells] > 0] = _WOOD
    kinds[land.cliff[cells] | land.sea_ice[cells]] = _BARREN
    island, own = land.island[cells], land.island[place[1, 0] // CELL, place[0, 0] // CELL]
    kinds[(island >= 0) & (island != own)] = _ANOTHER_ISLAND
    near = kinds[squared[counts] <= NEAR * NEAR]
    return np.stack([np.bincount(each, minlength=_KINDS) for each in (near, kinds)])
