"""What follows from a map and the parameters: sea, cliffs, climate and islands."""

from itertools import product

import numpy as np
from numpy.typing import NDArray

from sandbox.compiler.decorators import entry

from ..model.draws import KEY_LIMIT
from ..model.params import IslandsParams
from ..model.records import CLIFF, LAND, NEAR, OPEN, SEA, Rows
from .maps import Map

MOST_CLEARANCE = 8  # in cells; a longer line is checked cell by cell


def land_of(chart: Map, params: IslandsParams, forage: NDArray[np.integer]) -> Rows:
    """The cells as kernels read them, with no forage where none can grow."""
    land = np.zeros(chart.height.shape, LAND)
    altitude = chart.height.astype(np.int64) - params.sea_level
    dry_ground = np.where(chart.height > params.cliff_height, CLIFF, OPEN)
    land["ground"] = np.where(altitude > 0, dry_ground, SEA)
    cooling = params.lapse_rate * np.maximum(chart.height, 0) / 1000
    land["warmth"] = chart.warmth / 10 + params.warmth - cooling
    land["moisture"] = np.minimum(np.rint(chart.moisture * params.rain), 100)
    land["shade"], land["claim"] = chart.shade, KEY_LIMIT
    is_open = land["ground"] == OPEN
    land["clearance"], land["clear_ways"] = _clearance(is_open), _clear_ways(is_open)
    land["forage"] = np.where(is_open, np.minimum(forage, params.most_forage), 0)
    return land


def _clearance(is_open: NDArray[np.bool_]) -> NDArray[np.uint8]:
    clearance = np.zeros(is_open.shape, np.uint8)
    for _ in range(MOST_CLEARANCE):
        padded = np.pad(is_open, 1)
        padded = padded[:-2] & padded[1:-1] & padded[2:]
        is_open = padded[:, :-2] & padded[:, 1:-1] & padded[:, 2:]
        clearance += is_open
    return clearance


def _clear_ways(is_open: NDArray[np.bool_]) -> NDArray[np.int32]:
    """The bits go row by row over the cells around."""
    side, ways = 2 * NEAR + 1, np.zeros(is_open.shape, np.int32)
    shifted = np.lib.stride_tricks.sliding_window_view(np.pad(is_open, NEAR), is_open.shape)
    for bit, corner in enumerate(product(range(side), repeat=2)):
        down, across = (slice(min(at, NEAR), max(at, NEAR) + 1) for at in corner)
        ways |= shifted[down, across].all(axis=(0, 1)).astype(np.int32) << bit
    return ways


def label_regions(inside: NDArray[np.bool_]) -> NDArray[np.int32]:
    """Number from 1 the regions of cells that are joined by their sides. Other cells are 0."""
    labels = -np.pad(inside, 1).astype(np.int32, order="C")  # the rim saves checking for edges
    _label(labels.ravel(), labels.shape[1], np.empty(inside.size, np.int64))
    return labels[1:-1, 1:-1].copy()


@entry
def _label(labels: NDArray[np.int32], columns: int, waiting: NDArray[np.int64]) -> None:
    """A cell that still needs a number is negative."""
    count = 0
    for start in range(len(labels)):
        if labels[start] < 0:
            count += 1
            labels[start], waiting[0], left = count, start, 1
            while left:
                left -= 1
                cell = waiting[left]
                for near in (cell - columns, cell + columns, cell - 1, cell + 1):
                    if labels[near] < 0:
                        labels[near], waiting[left] = count, near
                        left += 1
