"""Telling from its members' places whether a species moves in herds."""

import numpy as np
from numpy.typing import NDArray

from ..land.geography import Geography
from ..model.genes import HERDING
from ..model.records import CELL, Rows

NEAR, AROUND = 3 * CELL // 2, 6 * CELL
LEAST_HERDING = 10  # the mean gene, below which a crowd has some other cause
LEAST_COMPANY = 3  # of its kind that are NEAR the typical member
# How many times denser they are NEAR a member than AROUND it. Without herding, it is 1 to 2.
LEAST_CROWDING = 3


def moves_in_herds(creatures: Rows, rows: NDArray[np.intp], sample: Rows, land: Geography) -> bool:
    """Whether a species has the gene for herding, and a sample of it really stands in herds."""
    if creatures["genes"][rows, HERDING].sum(dtype=np.int64) < LEAST_HERDING * len(rows):
        return False
    x, y = (creatures[along][rows].astype(np.int64) for along in "xy")
    company = np.array([_within(x - each["x"], y - each["y"]) for each in sample]) - 1
    near, around = company.sum(axis=0).tolist()
    near_room, room_around = np.sum([_room(land, each) for each in sample], axis=0).tolist()
    is_crowded = near * room_around >= LEAST_CROWDING * around * near_room
    return bool(is_crowded and np.median(company[:, 0]) >= LEAST_COMPANY)


def _within(dx: NDArray[np.int64], dy: NDArray[np.int64]) -> list[int]:
    """Count the offsets that are NEAR, and those that are AROUND."""
    squared = dx * dx + dy * dy
    return [int(np.count_nonzero(squared <= radius * radius)) for radius in (NEAR, AROUND)]


def _room(land: Geography, member: np.void) -> list[int]:
    """Count the cells of a member's own island, or of the sea, so that an islet makes no herd."""
    row, column, reach = member["y"] // CELL, member["x"] // CELL, AROUND // CELL
    top, left = max(row - reach, 0), max(column - reach, 0)
    window = land.island[top : row + reach + 1, left : column + reach + 1]
    down, across = np.nonzero(window == land.island[row, column])
    return _within((across + left - column) * CELL, (down + top - row) * CELL)
