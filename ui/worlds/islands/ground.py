"""What the terrain's picture is made from: smooth fields by cell, colours and noise."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PySide6.QtGui import QColor

from sandbox.worlds.islands.model.habitats import SEA_ICE

Floats = NDArray[np.float32]

CELL = 32  # in a world's pixels
REACH = 10  # a cell changes no field further away than this, in cells
# The planes of `fields`. COAST and ROCK are positive on land and on cliffs.
FIELD_COUNT = 12
COAST, ROCK, SHELF, HEIGHT, LIGHT, SLOPE, WARMTH, MOISTURE, SHADE, TREES, WEED, ICE = range(12)
NOWHERE = np.zeros((), np.bool_)  # stands for a plane of the land that is 0 in every cell

NOISE_SIDE = 512
COLDEST, HOTTEST = -10, 32
# The ground's colour by warmth (rows) and moisture (columns).
WARMTHS = (COLDEST, 0, 5, 11, 20, HOTTEST)
MOISTURES = (0, 21, 29, 44, 61, 69, 100)
GROUND = (
    "#C4C2B8 #BDBDB2 #B4B9AC #AAB5A8 #A1B0A4 #94A89E #8CA29B",
    "#C6BFA9 #BFBA9F #B3B595 #A6B194 #98AB90 #819E87 #769682",
    "#D2C6A2 #CBC29A #B8BC8C #A4B888 #93B183 #779F79 #699473",
    "#E3D1A2 #DDCE9B #C5C888 #A8C47E #93BA76 #76A56C #679A68",
    "#EDD7A4 #E8D39C #D2CD86 #B2C97A #97BF72 #75A868 #619B64",
    "#EFCE98 #ECCF95 #DCCB82 #C3C876 #9FC06C #6EA666 #569562",
)
SEA = "#A5DDD2 #7FCCCB #5FB2C3 #4A98B8 #3F83AA #38739C"  # from the shore to the deep
DEPTHS, DEPTH_TONES = (0, 40, 250, 1000, 1500, 2800), (0, 0.1, 0.36, 0.66, 0.78, 1)
WEED_DEPTHS, WEED_COVER = (60, 500), (1, 0.12)  # beds are thickest where seaweed grows fastest


class Land(NamedTuple):
    """The lasting state of the map. Each array is indexed by (row, column)."""

    height: NDArray[np.number]  # metres above the sea; sea where 0 or less
    cliff: NDArray[np.bool_]
    warmth: NDArray[np.number]  # the yearly mean, in °C
    moisture: NDArray[np.number]  # 0 to 100
    shade: NDArray[np.number]  # 0 (pale) to 100 (dark)
    trees: NDArray[np.number | np.bool_] = NOWHERE  # their height in metres
    seaweed: NDArray[np.bool_] = NOWHERE
    sea_ice: NDArray[np.bool_] = NOWHERE


def fields(land: Land, window: tuple[slice, slice] = (slice(None), slice(None))) -> Floats:
    """The planes that the painter interpolates, as (row, column, plane), for part of a map."""
    # Towards the map's rim the sea deepens and its ice breaks up, to meet what lies beyond.
    down, across = (np.minimum(i, i[::-1]) for i in map(np.arange, land.height.shape))
    to_rim = np.minimum(down[window[0], None], across[window[1]]).astype(np.float32)
    rim = np.clip(1.1 - to_rim / 5, 0, 1) ** 2
    ice_rim = np.minimum(to_rim / max(4.5, min(land.height.shape) / 22), 1)
    land = Land._make(plane[window] for plane in land)
    height = land.height.astype(np.float32)
    dry = height > 0
    south, east = _slopes(height)
    # Heights say where between two cells the shore lies, which smooths the grid's steps.
    shore = np.clip(1.5 * height / (np.hypot(south, east) + 1), -1, 1)
    sign = np.where(dry, np.float32(1), np.float32(-1))
    shore = np.where(np.abs(_blur(sign, 1)) < 1, shore, sign)
    coast = _outline(dry, 0.45 * sign + 0.55 * shore + 0.12)
    cliff = land.cliff & dry
    rock = _outline(cliff, np.where(cliff, 1, -1))
    deep = np.interp(-height, DEPTHS, DEPTH_TONES).astype(np.float32)
    near = _blur(dry.astype(np.float32), 3)
    offshore = np.clip(1 - 2 * near, 0, 1)
    shelf = deep + 0.1 * offshore**2
    shelf += (1.1 - shelf) * np.sqrt(offshore) * rim
    south, east = _slopes(np.maximum(height, 0))
    facing = 0.75 * east + 0.65 * south  # the sun is in the north-west
    light = 0.35 * np.tanh(facing / 45) + 0.7 * np.tanh(facing / 260)  # low hills show too
    slope = np.tanh(np.hypot(south, east) / 220 + np.maximum(height, 0) / 1600)
    weed = _at_sea(land.seaweed * np.interp(-height, WEED_DEPTHS, WEED_COVER), dry) * (1 - rim)
    packed = np.clip(0.6 + (SEA_ICE - land.warmth) / 5, 0.6, 1)  # the colder, the closer the floes
    ice = _at_sea(land.sea_ice * packed, dry) * ice_rim
    planes = (coast, rock, shelf, height, light, slope, land.warmth, land.moisture, land.shade)
    return np.stack((*planes, land.trees, weed, ice), axis=-1, dtype=np.float32)


def _at_sea(values: NDArray[np.number | np.bool_], dry: NDArray[np.bool_]) -> Floats:
    """Smooth a field of the sea and carry it onto the land, so that it lasts up to the shore."""
    sea = _blur((~dry).astype(np.float32), 1)
    return np.divide(_blur(values.astype(np.float32), 1), np.maximum(sea, 0.01), dtype=np.float32)


def _outline(inside: NDArray[np.bool_], start: NDArray[np.number]) -> Floats:
    """Adjust a field until, once interpolated, it has the right sign well around each centre.

    Otherwise smoothing would erase an islet or a strait that is one cell wide.
    """
    sign = np.where(inside, np.float32(1), np.float32(-1))
    field = start.astype(np.float32)
    for _ in range(4):
        field += 1.5 * sign * np.maximum(0.3 - sign * _blur(field, 1, 1 / 6), 0)
    return field


def _blur(field: Floats, times: int, side: float = 0.25, stride: int = 1) -> Floats:
    """Mix each cell with the cells `stride` away, which each weigh `side`."""
    before, middle, after = slice(-2 * stride), slice(stride, -stride), slice(2 * stride, None)
    for _ in range(times):
        wide = np.pad(field, stride, mode="edge")
        rows = side * (wide[before] + wide[after]) + (1 - 2 * side) * wide[middle]
        field = side * (rows[:, before] + rows[:, after]) + (1 - 2 * side) * rows[:, middle]
    return field


def _slopes(height: Floats) -> tuple[Floats, Floats]:
    """The rise to the south and to the east, in metres a cell."""
    wide = np.pad(height, 1, mode="edge")
    return (wide[2:, 1:-1] - wide[:-2, 1:-1]) / 2, (wide[1:-1, 2:] - wide[1:-1, :-2]) / 2


@cache
def ground_colours() -> Floats:
    """Red, green and blue for each half degree from `COLDEST`, and each unit of moisture."""
    rows = [_blend(np.arange(101.0), MOISTURES, _colours(row)) for row in GROUND]
    return _blend(np.arange(COLDEST, HOTTEST + 0.5, 0.5), WARMTHS, np.array(rows))


@cache
def sea_colours() -> Floats:
    return _blend(np.linspace(0, 1, 256), (0, 0.14, 0.32, 0.55, 0.78, 1), _colours(SEA))


def _colours(names: str) -> Floats:
    return np.array([QColor(name).toTuple()[:3] for name in names.split()], np.float32)  # type: ignore[index]


def _blend(at: NDArray[np.floating], stops: tuple[float, ...], colours: Floats) -> Floats:
    blended = np.apply_along_axis(lambda values: np.interp(at, stops, values), 0, colours)
    return np.ascontiguousarray(blended, np.float32)


@cache
def noise() -> Floats:
    """Three repeating textures, mostly within ±2: broad patches, fine patches, and lit bumps."""
    rng = np.random.default_rng(1)
    frequency = np.hypot(np.fft.fftfreq(NOISE_SIDE)[:, None], np.fft.rfftfreq(NOISE_SIDE))

    def texture(longest: float, shortest: float, falloff: float) -> NDArray[np.float64]:
        strength = (
            np.exp(-((frequency * shortest) ** 2)) / np.hypot(frequency, 1 / longest) ** falloff
        )
        strength[0, 0] = 0
        values = np.fft.irfft2(strength * np.exp(2j * np.pi * rng.random(frequency.shape)))
        return values / values.std()

    broad, fine = texture(40, 7, 2), texture(12, 4.5, 1.5)
    ridges = -np.hypot(texture(50, 10, 2.6), 0.12)
    bumps = np.roll(ridges, (-1, -1), (0, 1)) - ridges
    return np.stack((broad, fine, bumps / bumps.std()), axis=-1, dtype=np.float32)
