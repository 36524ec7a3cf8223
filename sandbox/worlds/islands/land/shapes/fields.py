"""Arithmetic on fields, which hold a number for each cell: noise, distances and resizing."""

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

Field = NDArray[np.float64]
Mask = NDArray[np.bool_]
Shape = tuple[int, int]  # rows and columns


def centres(shape: Shape) -> Field:
    """The y and the x of each cell's centre."""
    return np.indices(shape, np.float64) + np.float64(0.5)


def shape_like(shape: Shape, cells: int) -> Shape:
    """A shape of about so many cells, with the same proportions unless they are extreme."""
    rows = round(np.sqrt(cells * min(max(shape[0] / shape[1], 0.5), 1.6)))
    return rows, round(cells / rows)


def length(y: Field, x: Field) -> Field:
    return np.sqrt(y * y + x * x)


def ramp(values: Field, start: float, end: float) -> Field:
    """Rise smoothly from 0 where the values are at `start` to 1 where they are at `end`."""
    part = np.clip((values - start) / (end - start), 0, 1)
    return part * part * (3 - 2 * part)


def ranks(values: Field, among: Field | None = None) -> Field:
    """Replace each value by the share of `among`, or of all the values, that is less than it."""
    ordered = np.sort(values if among is None else among, axis=None)
    return np.searchsorted(ordered, values) / ordered.size


def quantile(values: Field, share: float) -> float:
    """The value that has that share of the values below it."""
    place = int(share * values.size)
    return float(np.partition(values, place, axis=None)[place])


def uniform(shape: tuple[int, ...], rng: Generator) -> Field:
    """Numbers from 0 to 1, from the generator's raw bits, which numpy promises never to change."""
    return (rng.bit_generator.random_raw(shape) >> np.uint64(11)) / 2**53


def between(low: float, high: float, rng: Generator) -> float:
    return low + (high - low) * float(uniform((1,), rng)[0])


def either_sign(rng: Generator) -> int:
    return 1 if between(0, 1, rng) < 0.5 else -1


def blurred(field: Field, times: int = 1) -> Field:
    for _ in range(times):
        wide = np.pad(field, 1, mode="edge")
        rows = wide[:-2] + 2 * wide[1:-1] + wide[2:]
        field = (rows[:, :-2] + 2 * rows[:, 1:-1] + rows[:, 2:]) / 16
    return field


def resized(field: Field, shape: Shape) -> Field:
    """Stretch a field over another number of cells, along Catmull-Rom curves."""
    for axis in (1, 0):
        old, new = field.shape[axis], shape[axis]
        if old != new:
            place = (np.arange(new) + 0.5) * old / new - 0.5
            before = np.floor(place).astype(int)
            part = np.expand_dims(place - before, 1 - axis)
            rest = 1 - part
            weights = (
                -part * rest * rest / 2,
                1 + part * part * (1.5 * part - 2.5),
                1 + rest * rest * (1.5 * rest - 2.5),
                -rest * part * part / 2,
            )
            a, b, c, d = (
                weight * field.take(before + step, axis, mode="clip")
                for step, weight in enumerate(weights, -1)
            )
            field = a + b + c + d
    return field


def noise(
    shape: Shape, widest: float, rng: Generator, finest: float = 3, roughness: float = 0.55
) -> Field:
    """Noise mostly within ±1, with patches from `widest` down to `finest` cells across.

    Each halving of the width multiplies the strength by `roughness`. Every width is made of
    blurred random numbers, which favour no direction and show no grid.
    """
    total, strength, width = np.zeros((1, 1)), 6.0, widest
    while True:
        spacing = max(width / 3, 1)
        rows, columns = (int(np.ceil(side / spacing)) + 2 * (spacing > 1) for side in shape)
        patches = blurred(uniform((rows + 4, columns + 4), rng) - 0.5, 2)[2:-2, 2:-2]
        total = resized(total, (rows, columns)) + strength * patches
        width, strength = width / 2, strength * roughness
        if width < finest:
            return resized(total, shape)


def distance_to(inside: Mask, reach: int) -> Field:
    """How far each cell is from the nearest cell that is inside, up to `reach` cells."""
    squares = np.where(inside, 0, reach * reach).astype(np.int32)
    for _ in range(2):
        nearest = squares.copy()
        for step in range(1, min(reach, len(squares))):
            np.minimum(nearest[step:], squares[:-step] + step * step, out=nearest[step:])
            np.minimum(nearest[:-step], squares[step:] + step * step, out=nearest[:-step])
        squares = nearest.T
    return np.sqrt(squares, dtype=np.float64)


def distance_inland(land: Mask, reach: int) -> Field:
    """How far each cell is from a smoothed coast. It is positive on land and negative at sea."""
    steps = np.where(land, distance_to(~land, reach) - 0.5, 0.5 - distance_to(land, reach))
    smooth = blurred(steps)
    return np.where(land, np.maximum(smooth, 0.15), np.minimum(smooth, -0.15))


def distance_to_edge(shape: Shape) -> Field:
    y, x = centres(shape)
    return np.minimum(np.minimum(y, shape[0] - y), np.minimum(x, shape[1] - x))


def distance_to_line(y: Field, x: Field, points: Field) -> Field:
    """How far each place is from a line through `points`, which are rows of y and x."""
    nearest = np.full(y.shape, np.inf)
    for (top, left), (down, across) in zip(points, np.diff(points, axis=0), strict=False):
        along = ((y - top) * down + (x - left) * across) / (down * down + across * across + 1e-9)
        along = np.clip(along, 0, 1)
        nearest = np.minimum(nearest, length(y - top - along * down, x - left - along * across))
    return nearest


def any_heading(rng: Generator) -> Field:
    return turned(uniform((2,), rng) - 0.5, 0)


def turned(heading: Field, bend: Field | float) -> Field:
    """Turn a heading, which is a y and an x, by the angle whose tangent is `bend`."""
    y, x = heading[0] + bend * heading[1], heading[1] - bend * heading[0]
    return np.array([y, x]) / (length(y, x) + 1e-12)
