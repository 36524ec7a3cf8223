"""Fitting a grid of heights to the map's cells.

Replays depend on this, so it uses only + − × ÷ √, and sums only whole numbers in any order.
"""

from math import sqrt

import numpy as np
from numpy.typing import NDArray

from sandbox.errors import SandboxError

from ..model.params import LEAST_SIDE, MAX_SIDE, IslandsParams
from ..model.records import CELL_PX, grid_shape
from .maps import Field, Layer, layer

SHORE_SPREAD = 6  # cells over which a sea of unknown depth deepens
SHALLOWEST, SEA_DEPTH = 20, 700  # of such a sea, in metres
LEAST_OPEN = 0.75  # of the land; on a high plateau the cliffs must begin higher
SLIVER = 2  # cells; the heights are stretched rather than leave so thin a strip of sea
_WEIGHT_STEPS = 64

Heights = NDArray[np.int64]  # in metres above the shore; 0 is sea whose depth is not known


def fitted(heights: Heights, shape: tuple[int, int]) -> Layer:
    """The heights as large as they fit, in the middle of the sea, with their shape kept."""
    scale = min(new / old for new, old in zip(shape, heights.shape, strict=True))
    rows, columns = (max(round(side * scale), 1) for side in heights.shape)
    if shape[0] - rows + shape[1] - columns <= SLIVER:
        rows, columns = shape
    top, left = (shape[0] - rows) // 2, (shape[1] - columns) // 2
    cells = np.zeros(shape, np.int64)
    cells[top : top + rows, left : left + columns] = resampled(heights, (rows, columns))
    if cells.max() <= 0:
        raise SandboxError("this map has no land, or none as large as a cell")
    offshore = np.clip(1 - 2 * share_of_land(cells > 0, SHORE_SPREAD), 0, 1)
    return layer("height", np.where(cells, cells, -SHALLOWEST - SEA_DEPTH * offshore * offshore))


def resampled(heights: Heights, shape: tuple[int, int]) -> Heights:
    """Heights on another grid. A cell is what most of it is, and has the mean height of that part.

    The highest cell keeps the height of the summit, as a spot height does on a printed map.
    """
    down, across = map(_weights, shape, heights.shape)
    is_land = heights > 0
    land, sea, above, below = (
        down @ part.astype(float) @ across.T
        for part in (is_land, ~is_land, heights * is_land, heights * ~is_land)
    )
    means = np.where(land > sea, above, below) / np.maximum(land, sea)
    cells = np.rint(means).astype(np.int64)
    if cells.max() > 0:
        cells.flat[means.argmax()] = heights.max()
    return cells


def _weights(new: int, old: int) -> Field:
    """How much each old cell counts towards each new one, as whole numbers."""
    scale = old / new
    distances = np.abs((np.arange(new)[:, None] + 0.5) * scale - (np.arange(old) + 0.5))
    return np.rint(_WEIGHT_STEPS * np.clip((max(scale, 1) + 1) / 2 - distances, 0, 1))


def share_of_land(is_land: NDArray[np.bool_], reach: int) -> Field:
    """The share of land within about `reach` cells of each cell."""
    share, side = is_land.astype(np.float64), 2 * (reach // 2) + 1
    for _ in range(4):  # twice along each axis
        padded = np.pad(share, ((side // 2, side // 2), (0, 0)), "edge")
        share = np.asarray(sum(padded[at : at + len(share)] for at in range(side))).T / side
    return share


def suited_size(heights: Heights) -> dict[str, int]:
    """The `width` and `height` of a map with this shape and the usual area."""
    rows, columns = grid_shape(IslandsParams())
    scale = sqrt(rows * columns / heights.size)
    height, width = (max(round(side * scale) * CELL_PX, LEAST_SIDE) for side in heights.shape)
    return {"width": min(width, MAX_SIDE), "height": min(height, MAX_SIDE)}


def suited_cliffs(heights: NDArray[np.integer], params: IslandsParams) -> dict[str, int]:
    """A higher `cliff_height`, if too little of this land could be walked on without it."""
    land = np.sort(heights[heights > params.sea_level])
    needed = int(land[int(LEAST_OPEN * len(land))]) if len(land) else 0
    return {"cliff_height": needed} if needed > params.cliff_height else {}
