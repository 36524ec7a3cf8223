"""The archipelago, two islands, ring and plain. Saves depend on every bit of these maps."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from .fields import Field, centres, length, ranks, uniform
from .surface import NORTH_WARMTH, SOUTH_WARMTH, Surface

LAND_SHARE = 0.55  # of an archipelago
SQUARE_SIDE = 20  # in cells; an archipelago has one point in each such square


def simple_map(name: str, shape: tuple[int, int], rng: Generator) -> Surface:
    latitude = centres(shape)[0] / shape[0]
    if name == "plain":
        flat = np.ones(shape)
        return Surface(100 * flat, 17 * flat, 50 * flat, 45 * flat)
    inland = _SHAPES[name](shape, rng)
    ridges = 1 - np.abs(2 * _noise(shape, 26, rng, octaves=3))
    ridges = np.clip((ridges - 0.72) / 0.28, 0, 1)
    ranges = np.clip(0.55 + 2.2 * _noise(shape, 22, rng), 0, 1)
    hills = 1 + 1.2 * _noise(shape, 9, rng)
    rise = np.clip(inland, 0, 1)
    above = 1 + 560 * rise * hills + 2300 * ridges * ridges * ranges * np.minimum(2.2 * rise, 1)
    height = np.where(inland > 0, above, np.maximum(1400 * inland, -1500))
    warmth = NORTH_WARMTH + (SOUTH_WARMTH - NORTH_WARMTH) * latitude + 4 * _noise(shape, 24, rng)
    moisture = 10 + 80 * ranks(_noise(shape, 30, rng, octaves=3))
    shade = 45 + 45 * _noise(shape, 26, rng, octaves=3) + 0.2 * (moisture - 50)
    return Surface(height, warmth, moisture, shade)


# Each shape gives how far inland a cell is: above 0 on land, and about 1 in an island's middle.


def _archipelago(shape: tuple[int, int], rng: Generator) -> Field:
    """Land split by straits, which run midway between scattered points."""
    rows, columns = shape
    y, x = _warped(shape, rng)
    side = min(SQUARE_SIDE, np.sqrt(rows * columns / 20))
    down, across = max(round(rows / side), 1), max(round(columns / side), 2)
    offsets = 0.15 + 0.7 * uniform((2, down, across), rng)
    islands = _share_squares(down, across, rng)
    square_y, square_x = (y * down / rows).astype(int), (x * across / columns).astype(int)
    distances, owners = [], []
    for dy in (-1, 0, 1):
        for dx in (-1, 0, 1):
            row, column = np.clip(square_y + dy, 0, down - 1), np.clip(square_x + dx, 0, across - 1)
            point_y = (row + offsets[0, row, column]) * rows / down
            point_x = (column + offsets[1, row, column]) * columns / across
            distances.append(length(y - point_y, x - point_x))
            owners.append(islands[row, column])
    owner = np.take_along_axis(np.array(owners), np.argmin(distances, axis=0)[None], 0)
    to_other = np.where(np.array(owners) == owner, 4 * side, distances).min(axis=0)
    to_strait = (to_other - np.min(distances, axis=0)) / 2
    to_edge = _to_edge(shape) * np.clip(0.4 + 0.8 * _noise(shape, 18, rng, octaves=2), 0.1, 2)
    inland = _soft_least(to_strait, to_edge) / (0.42 * side)
    inland = inland * (1 + 1.1 * _noise(shape, 13, rng, 3)) + 0.28 * _noise(shape, 8, rng, 3)
    inland -= np.sort(inland, axis=None)[int((1 - LAND_SHARE) * inland.size)]
    return np.minimum(inland, (_to_edge(shape) - 1) / 4)


def _share_squares(down: int, across: int, rng: Generator) -> NDArray[np.int64]:
    """The island of each square. In each block of 4 × 5, one large island runs north to south."""
    islands = np.arange(down * across).reshape(down, across)
    for top in range(0, down, 4):
        for left in range(0, across, 5):
            block = islands[top : top + 4, left : left + 5]
            large, column = -1 - block[0, 0], int(3 * uniform((1,), rng)[0])
            for row in range(len(block)):
                drift, wide, *joins = uniform((7,), rng)
                column = min(max(column + int(2 * drift + 0.5) - 1, 0), 2)
                first, last = (0, 3) if 0 < row < 3 else (0, 2) if wide < 0.5 else (1, 3)
                block[row, column + first : column + last] = large
                for at in range(block.shape[1] if row else 0):
                    if joins[at] < 0.55 and min(block[row, at], block[row - 1, at]) >= 0:
                        block[row, at] = block[row - 1, at]
    return islands


def _two_islands(shape: tuple[int, int], rng: Generator) -> Field:
    """A northern and a southern island, with a strait about 100 m deep between them."""
    rows, columns = shape
    y, x = centres(shape)
    north, south = (
        length((y / rows - at) / 0.2, (x / columns - 0.5) / 0.42) for at in (0.26, 0.74)
    )
    inland = 1 - np.minimum(north, south) + 0.3 * _noise(shape, 12, rng)
    strait = np.abs(y - rows / 2)
    inland = np.minimum(inland, (strait - 1.5) / (0.1 * rows))
    ridge = -0.07 - np.maximum(np.abs(x / columns - 0.5) - 0.12, 0) * 4 - strait / (4 * rows)
    return np.maximum(inland, ridge)


def _ring(shape: tuple[int, int], rng: Generator) -> Field:
    y, x = centres(shape)
    radius = length(y / shape[0] - 0.5, x / shape[1] - 0.5) + 0.05 * _noise(shape, 16, rng)
    return 0.6 * (1 - np.abs(radius - 0.35) / 0.11) + 0.15 * _noise(shape, 6, rng)


_SHAPES: dict[str, Callable[[tuple[int, int], Generator], Field]] = {
    "archipelago": _archipelago,
    "two islands": _two_islands,
    "ring": _ring,
}


def _warped(shape: tuple[int, int], rng: Generator) -> tuple[Field, Field]:
    y, x = centres(shape)
    reach = min(16, min(shape) / 4)
    return y + reach * _noise(shape, 22, rng), x + reach * _noise(shape, 22, rng)


def _to_edge(shape: tuple[int, int]) -> Field:
    y, x = centres(shape)
    return _soft_least(np.minimum(y, shape[0] - y), np.minimum(x, shape[1] - x))


def _soft_least(one: Field, other: Field) -> Field:
    """Nearly the lesser of two distances, with corners rounded."""
    return one * other / (length(one, other) + 1e-9)


def _noise(shape: tuple[int, int], period: float, rng: Generator, octaves: int = 4) -> Field:
    """Smooth noise from about −0.6 to 0.6, whose largest features are `period` cells wide."""
    total, strength = np.zeros(shape), 1.0
    for _ in range(octaves):
        values = uniform((int(shape[0] / period) + 3, int(shape[1] / period) + 3), rng) - 0.5
        for axis, shift in enumerate(uniform((2,), rng)):
            place = np.arange(shape[axis]) / period + shift
            before = place.astype(int)
            part = place - before
            part = np.expand_dims(part * part * (3 - 2 * part), 1 - axis)
            values = values.take(before, axis) * (1 - part) + values.take(before + 1, axis) * part
        total += strength * values
        period, strength = period / 2, strength / 2
    return total
