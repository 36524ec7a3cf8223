"""What follows from a map and the parameters: sea, cliffs, climate and islands."""

from itertools import product

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sandbox.compiler.decorators import entry

from ..model.draws import KEY_LIMIT
from ..model.habitats import (
    CLIFF_DEPTH,
    DEEP_WATER,
    LOWEST_TREE,
    SEA_ICE,
    TALLEST_TREE,
    TREE_MOISTURE,
    TREE_WARMTH,
)
from ..model.params import IslandsParams
from ..model.records import CLIFF, LAND, NEAR, OPEN, SEA, Rows
from .maps import Map

MOST_CLEARANCE = 8  # in cells; a longer line is checked cell by cell
PALEST_SEA, DARKEST_SEA = 35, 80  # the shades that a coat must match in the shallows and the deep
WETTEST_FOREST = 90  # the moisture from which trees are tallest
FULL = 2**31 - 1  # as forage or leaves, this fills every cell


def land_of(
    chart: Map,
    params: IslandsParams,
    forage: ArrayLike,
    leaves: ArrayLike,
    *,
    old: Rows | None = None,
) -> Rows:
    """The cells as kernels read them. None has more forage or leaves than it can hold.

    If the `old` cells have the same depths, the ways between them are not worked out again.
    """
    land = np.zeros(chart.height.shape, LAND)
    altitude = chart.height.astype(np.int64) - params.sea_level
    dry_ground = np.where(chart.height > params.cliff_height, CLIFF, OPEN)
    land["ground"] = np.where(altitude > 0, dry_ground, SEA)
    is_open, is_sea = land["ground"] == OPEN, land["ground"] == SEA
    land["depth"] = np.where(is_sea, np.maximum(-altitude, 1), ~is_open * CLIFF_DEPTH)
    cooling = params.lapse_rate * np.maximum(chart.height, 0) / 1000
    land["warmth"] = chart.warmth / 10 + params.warmth - cooling
    land["moisture"] = np.minimum(np.rint(chart.moisture * params.rain), 100)
    land["shade"], land["claim"], land["leaf_claim"] = chart.shade, KEY_LIMIT, KEY_LIMIT
    land["grows"] = is_open
    if old is not None and np.array_equal(old["depth"], land["depth"]):
        for name in ("clearance", "clear_ways", "deepest_near"):
            land[name] = old[name]
    else:
        land["deepest_near"] = _deepest_near(land["depth"])
        for inside in (is_open, is_sea) if params.innovations else (is_open,):
            land["clearance"] += _clearance(inside)
            land["clear_ways"] |= _clear_ways(inside)
    if params.innovations:
        _add_sea(land, chart)
        _add_trees(land)
    land["is_deep"] = land["grows"] & params.deep_pasture
    # A cell is filled only to its top layer, since deep pasture takes time to grow.
    room = np.where(land["is_deep"] & (np.asarray(forage) != FULL), params.pasture_depth, 1)
    land["forage"] = land["grows"] * np.minimum(forage, room * params.most_forage)
    land["leaves"] = (land["trees"] > 0) * np.minimum(leaves, params.most_forage)
    return land


def _add_sea(land: Rows, chart: Map) -> None:
    """Make the sea a place to live. Rain does not change how tough its seaweed is."""
    is_sea = land["ground"] == SEA
    land["grows"] |= is_sea & (land["warmth"] >= SEA_ICE)
    deep = np.minimum(land["depth"][is_sea].astype(np.int64), DEEP_WATER)
    land["shade"][is_sea] = PALEST_SEA + (DARKEST_SEA - PALEST_SEA) * deep // DEEP_WATER
    land["moisture"][is_sea] = chart.moisture[is_sea]


def _add_trees(land: Rows) -> None:
    wetness = np.minimum(land["moisture"].astype(np.int64), WETTEST_FOREST) - TREE_MOISTURE
    is_forest = (land["ground"] == OPEN) & (land["warmth"] > TREE_WARMTH) & (wetness > 0)
    rise = -((LOWEST_TREE - TALLEST_TREE) * wetness // (WETTEST_FOREST - TREE_MOISTURE))
    land["trees"] = is_forest * (LOWEST_TREE + rise)


def _deepest_near(depth: NDArray[np.int16]) -> NDArray[np.int16]:
    """Beyond the edge of the map is as a cliff."""
    padded = np.pad(depth, NEAR, constant_values=CLIFF_DEPTH)
    return np.asarray(np.lib.stride_tricks.sliding_window_view(padded, depth.shape).max((0, 1)))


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
