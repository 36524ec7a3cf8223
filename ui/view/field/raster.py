"""Compiled drawing of the field. QPainter is too slow: it needs one Python call per sprite.

A picture is rows of premultiplied 0xAARRGGBB. While it is mixed, a colour is *spread*: each channel
has 16 bits of one number, so that one multiplication by a weight of 0 to 128 scales all four.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sandbox.compiler.decorators import entry, inner

Pixels = NDArray[np.uint32]
Packed = Any  # one pixel, widened to np.int64

# Where a sprite id lies in an atlas, and its middle within that.
CELL = np.dtype([("first", "i8"), ("width", "i8"), ("height", "i8"), ("x", "f8"), ("y", "f8")])
# Positions are in field px, and angles in radians clockwise. A tint of 0 means none.
STAMP = np.dtype(
    [
        ("sprite_id", "i4"),
        ("x", "f4"),
        ("y", "f4"),
        ("angle", "f4"),
        ("size", "f4"),
        ("opacity", "f4"),
        ("tint", "u4"),
    ]
)

CHANNELS = 0x00FF_00FF_00FF_00FF
WEIGHT_BITS = 7
WHOLE = 1 << WEIGHT_BITS
POINT = 16  # binary places of a position in an atlas
ALPHA = 0xFF00_0000


def spread(colours: Any) -> Any:
    return (colours | colours << 24) & CHANNELS


_spread = inner(spread)


@inner
def _mix(first: int, second: int, weight: int) -> int:
    return (first * (WHOLE - weight) + second * weight) >> WEIGHT_BITS & CHANNELS


@inner
def _over(colour: int, pixel: Packed) -> int:
    """Lay a spread, premultiplied colour over a picture's pixel."""
    both = colour + _mix(_spread(pixel), 0, ((colour >> 48) + 1) >> 1)
    # Rounding must not leave an opaque pixel slightly clear.
    return (both | both >> 24) & 0xFFFF_FFFF | (ALPHA if pixel >= ALPHA else 0)


@inner
def _tinted(colour: int, tint: Packed) -> int:
    """Give a colour the tint's hue, and keep its brightness."""
    light = max(colour & 0xFF, colour >> 16 & 0xFF, colour >> 32 & 0xFF)
    return _mix(0, _spread(tint & 0xFF_FFFF), light >> 1) | colour >> 48 << 48


@entry
def draw_stamps(
    picture: Pixels,
    left: float,
    top: float,
    scale: float,
    stamps: Any,
    cells: Any,
    atlas: NDArray[np.int64],
    atlas_scale: float,
) -> None:
    """Draw sprites in order, each turned, sized and placed to a fraction of a pixel."""
    height, width = picture.shape
    for stamp in stamps:
        cell, zoom = cells[stamp.sprite_id], scale * stamp.size / atlas_scale
        weight, tint = int(stamp.opacity * WHOLE), np.int64(stamp.tint)
        if zoom <= 0 or weight <= 0:
            continue
        cos, sin = math.cos(stamp.angle), math.sin(stamp.angle)
        # The middle of its cell on the picture, and how far the turned cell reaches from there.
        across, down = cell.width / 2 - cell.x, cell.height / 2 - cell.y
        x = (stamp.x - left) * scale + (across * cos - down * sin) * zoom
        y = (stamp.y - top) * scale + (across * sin + down * cos) * zoom
        reach_x = (abs(cos) * cell.width + abs(sin) * cell.height) * zoom / 2
        reach_y = (abs(sin) * cell.width + abs(cos) * cell.height) * zoom / 2
        first, last = max(0, int(x - reach_x + 0.5)), min(width, int(x + reach_x + 0.5))
        du, dv = int(cos / zoom * (1 << POINT)), int(-sin / zoom * (1 << POINT))
        start, stride = cell.first, cell.width
        u_limit, v_limit = np.uint64((stride - 1) << POINT), np.uint64((cell.height - 1) << POINT)
        for row in range(max(0, int(y - reach_y + 0.5)), min(height, int(y + reach_y + 0.5))):
            dx, dy = first + 0.5 - x, row + 0.5 - y
            u = int(((dx * cos + dy * sin) / zoom + (stride - 1) / 2) * (1 << POINT))
            v = int(((dy * cos - dx * sin) / zoom + (cell.height - 1) / 2) * (1 << POINT))
            for column in range(first, last):
                if np.uint64(u) < u_limit and np.uint64(v) < v_limit:
                    colour = _sample(atlas, start, stride, u, v)
                    if colour:
                        colour = _mix(0, _tinted(colour, tint) if tint else colour, weight)
                        at = np.uint64(row), np.uint64(column)
                        picture[at] = _over(colour, np.int64(picture[at]))
                u, v = u + du, v + dv


@inner
def _sample(atlas: NDArray[np.int64], start: int, stride: int, u: int, v: int) -> int:
    """Sample the atlas bilinearly. Unsigned indices skip numba's check for negative ones."""
    at = start + (v >> POINT) * stride + (u >> POINT)
    across = u >> (POINT - WEIGHT_BITS) & (WHOLE - 1)
    upper = _mix(atlas[np.uint64(at)], atlas[np.uint64(at + 1)], across)
    lower = _mix(atlas[np.uint64(at + stride)], atlas[np.uint64(at + stride + 1)], across)
    return _mix(upper, lower, v >> (POINT - WEIGHT_BITS) & (WHOLE - 1))


@entry
def draw_copies(
    picture: Pixels,
    left: float,
    top: float,
    scale: float,
    stamps: Any,
    models: NDArray[np.int64],
    starts: NDArray[np.int64],
    specks: NDArray[np.int64],
) -> None:
    """Copy a pre-rendered sprite (a model) to the pixel nearest each stamp.

    A model's pixels are the rows of `specks` from `starts[model]` on. Each row holds an x offset,
    a y offset and a spread colour.
    """
    height, width = np.uint64(picture.shape[0]), np.uint64(picture.shape[1])
    for index in range(len(stamps)):
        stamp, model = stamps[index], models[index]
        x, y = math.floor((stamp.x - left) * scale + 0.5), math.floor((stamp.y - top) * scale + 0.5)
        weight, tint = int(stamp.opacity * WHOLE), np.int64(stamp.tint)
        for speck in range(np.uint64(starts[model]), np.uint64(starts[model + 1])):
            column, row = np.uint64(x + specks[speck, 0]), np.uint64(y + specks[speck, 1])
            if column < width and row < height:
                colour = specks[speck, 2]
                if tint or weight < WHOLE:
                    colour = _mix(0, _tinted(colour, tint) if tint else colour, weight)
                picture[row, column] = _over(colour, np.int64(picture[row, column]))


@entry
def draw_dots(
    picture: Pixels,
    left: float,
    top: float,
    scale: float,
    xs: NDArray[np.int32],
    ys: NDArray[np.int32],
    pens: NDArray[np.uint16],
    sides: NDArray[np.int64],
    colours: NDArray[np.int64],
) -> None:
    """Draw a square at each place, with its pen's side in pixels and its pen's spread colour."""
    height, width = picture.shape
    for index in range(len(xs)):
        side, colour = sides[pens[index]], colours[pens[index]]
        x = math.floor((xs[index] - left) * scale - (side - 1) / 2)
        y = math.floor((ys[index] - top) * scale - (side - 1) / 2)
        if side == 1:
            if 0 <= x < width and 0 <= y < height:
                picture[y, x] = _over(colour, np.int64(picture[y, x]))
        elif -side < x < width and -side < y < height:
            for row in range(max(0, y), min(height, y + side)):
                for column in range(max(0, x), min(width, x + side)):
                    picture[row, column] = _over(colour, np.int64(picture[row, column]))
