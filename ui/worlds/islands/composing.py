"""Mixes a tile's pictures for a frame, by how far it is eaten and how cold it is."""

import numpy as np
from numpy.typing import NDArray

from sandbox.compiler.decorators import inner, kernel

from .ground import Floats
from .tiles import (
    AT_ONCE,
    BARE,
    BROWSING_LIMIT,
    GRAZING_LIMIT,
    LEAVES,
    LUSH,
    SIDE,
    SMALLEST_DETAIL,
    SNOW_LIMIT,
    SNOWY,
    Pixels,
    blend,
    interpolate,
    spread_cells,
)

FROST = 110  # a thin snow lies where it is this much too warm for a thick one, in 256ths of a °C


@inner
def _step(excess: np.int32, gain: np.int32, height: int) -> int:
    """0 until `excess` passes 0, and then a steep rise to `height`."""
    i32 = np.int32
    return min(max(i32(i32(excess) * gain), i32(0)), i32(height))  # type: ignore[return-value]


@kernel(fastmath=True)
def compose(
    pictures: Pixels,
    limits: NDArray[np.int16],
    has_leaves: bool,
    least_snow_limit: int,
    grazed: Floats,
    browsed: Floats,
    season_warmth: float,
    left: int,
    top: int,
    scale: float,
    frame: Pixels,
    frame_x: int,
    frame_y: int,
) -> None:
    """Mix a tile's pictures into `frame`, with its corner at that pixel of the frame."""
    spread, first = spread_cells(grazed, left, top, scale)
    spread_browsed = spread_cells(browsed, left, top, scale)[0] if has_leaves else spread
    line = np.empty((1, SIDE), np.float32)
    i32 = np.int32
    cold = i32(-256 * min(max(season_warmth, -100), 100))
    gain = i32(min(2 + 7 * scale, 24))  # keeps edges about a pixel wide
    leaf_gain = i32(1 if scale < SMALLEST_DETAIL else min(5 + 6 * scale, 40))
    for y in range(SIDE):
        interpolate(spread, first, (top + y + 0.5) / scale, line)
        out = frame[frame_y + y, frame_x : frame_x + SIDE]
        for x in range(SIDE):
            eaten = i32(i32(line[0, x] * np.float32(256)) - limits[GRAZING_LIMIT, y, x])
            browned = _step(eaten, gain, 80) + _step(eaten - 60, gain, 88)
            browned += _step(eaten - 120, gain, 88)
            if limits[GRAZING_LIMIT, y, x] >= AT_ONCE:
                browned = _step(eaten + AT_ONCE, i32(3 * gain), 256)
            out[x] = blend(pictures[LUSH, y, x], pictures[BARE, y, x], browned)
        if has_leaves:
            interpolate(spread_browsed, first, (top + y + 0.5) / scale, line)
            for x in range(SIDE):
                spared = i32(limits[BROWSING_LIMIT, y, x] - i32(line[0, x] * np.float32(256)))
                leaf = pictures[LEAVES, y, x]
                cover = i32(_step(spared, leaf_gain, 256) * i32(leaf >> np.uint32(24))) >> i32(8)
                out[x] = blend(out[x], leaf, cover)  # type: ignore[arg-type]
        if cold + FROST > least_snow_limit:
            for x in range(SIDE):
                frost = i32(cold - limits[SNOW_LIMIT, y, x])
                snow = _step(frost + FROST, gain, 90) + _step(frost, gain, 166)
                out[x] = blend(out[x], pictures[SNOWY, y, x], snow)
