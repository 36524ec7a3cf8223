"""Kernels that paint the ground and the sea of one tile.

A tile is seven planes of pixels. Three are pictures of the same place: lush, grazed bare, and under
snow. A fourth holds the leaves of its trees, and is transparent elsewhere. The other three say how
much grazing, cold and browsing each pixel needs before it changes.
"""

import numpy as np
from numpy.typing import NDArray

from sandbox.compiler.decorators import inlined, inner, kernel

from .ground import (
    CELL,
    COAST,
    COLDEST,
    FIELD_COUNT,
    HEIGHT,
    HOTTEST,
    ICE,
    LIGHT,
    MOISTURE,
    NOISE_SIDE,
    ROCK,
    SHADE,
    SHELF,
    SLOPE,
    TREES,
    WARMTH,
    WEED,
    Floats,
)

Pixels = NDArray[np.uint32]
Colour = tuple[float, float, float]

SIDE = 128  # of a tile, in pixels
PICTURE_COUNT, LIMIT_COUNT = 4, 3
LUSH, BARE, SNOWY, LEAVES = range(PICTURE_COUNT)
GRAZING_LIMIT, SNOW_LIMIT, BROWSING_LIMIT = range(LIMIT_COUNT)  # in 256ths of the food or a degree
NEVER = 30000  # a limit that is not reached
AT_ONCE = 1024  # added to a grazing limit, it makes the pixel change in one step and not in three
TEXEL = 4  # of the noise, in a world's pixels
FLOE_SPACING = 46  # in a world's pixels
SMALLEST_DETAIL = 0.15  # below this scale, no single tree, rock or frond is drawn

SAND = (243.0, 229.0, 186.0)
WET_SAND = (214.0, 199.0, 156.0)
PALE_SOIL = (238.0, 228.0, 196.0)
LAVA = (88.0, 80.0, 84.0)
STONE = (158.0, 150.0, 142.0)
UPLAND = (190.0, 186.0, 156.0)
STRAW = (212.0, 186.0, 128.0)
SNOW = (240.0, 244.0, 249.0)
FOAM = (248.0, 253.0, 250.0)
COLD_SEA = (104.0, 146.0, 172.0)
WEED_BED = (58.0, 150.0, 124.0)
SEA_ICE = (214.0, 231.0, 241.0)
FAR_FOREST = (72.0, 132.0, 88.0)
SUNLIGHT = (255.0, 247.0, 214.0)
COOL_SHADOW = (0.64, 0.75, 0.83)  # what is left of each channel
WARM_SHADOW = (0.78, 0.73, 0.72)
SNOW_SHADOW = (128.0, 150.0, 194.0)


@inner
def ramp(value: float, low: float, high: float) -> float:
    """0 at `low`, 1 at `high`, and smooth between."""
    t = min(max((value - low) * (1 / (high - low)), 0.0), 1.0)
    return t * t * (3 - 2 * t)


@inner
def _mix(a: Colour, b: Colour, t: float) -> Colour:
    return a[0] + (b[0] - a[0]) * t, a[1] + (b[1] - a[1]) * t, a[2] + (b[2] - a[2]) * t


@inner
def _pack(colour: Colour) -> int:
    return 0xFF000000 | int(colour[0]) << 16 | int(colour[1]) << 8 | int(colour[2])


@inner
def blend(a: int, b: int, share: int) -> int:
    """Mix two packed colours, with `share` 256ths of the second. Red and blue are done together."""
    u = np.uint32
    rest = u(256 - share)
    outer = u(u(a & 0xFF00FF) * rest + u(b & 0xFF00FF) * u(share)) >> u(8) & u(0xFF00FF)
    green = u(u(a & 0xFF00) * rest + u(b & 0xFF00) * u(share)) >> u(8) & u(0xFF00)
    return u(u(0xFF000000) | outer | green)  # type: ignore[return-value]


@inner
def spline(position: float) -> tuple[int, tuple[float, float, float, float]]:
    """The first of the four cells around a position in world pixels, and their cubic weights."""
    cell = position / CELL - 0.5
    first = int(np.floor(cell))
    t = cell - first
    a, d = (1 - t) ** 3 / 6, t**3 / 6
    b = 2 / 3 - t * t + t**3 / 2
    return first - 1, (a, b, 1 - a - b - d, d)


@kernel
def spread_cells(cells: Floats, left: int, top: int, scale: float) -> tuple[Floats, int]:
    """The rows of cells that a tile needs, each interpolated to pixels; and the first's index."""
    rows, columns, planes = cells.shape
    first = spline((top + 0.5) / scale)[0]
    count = spline((top + SIDE - 0.5) / scale)[0] + 4 - first
    spread = np.zeros((count, planes, SIDE), np.float32)
    taps, weights = np.empty((SIDE, 4), np.int64), np.empty((SIDE, 4), np.float32)
    for x in range(SIDE):
        start, cubic = spline((left + x + 0.5) / scale)
        for tap in range(4):
            taps[x, tap], weights[x, tap] = min(max(start + tap, 0), columns - 1), cubic[tap]
    done = 0
    for y in range(SIDE):  # from afar, most rows of cells lie between two of pixels
        start = spline((top + y + 0.5) / scale)[0] - first
        for i in range(max(start, done), min(start + 4, count)):
            row = min(max(first + i, 0), rows - 1)
            for plane in range(planes):
                for x in range(SIDE):
                    total = np.float32(0)
                    for tap in range(4):
                        total += weights[x, tap] * cells[row, taps[x, tap], plane]
                    spread[i, plane, x] = total
        done = start + 4
    return spread, first


@inner
def interpolate(spread: Floats, first: int, position: float, line: Floats) -> None:
    """Fill `line` with each plane's values along one row of pixels."""
    start, weights = spline(position)
    i = start - first
    a, b = np.float32(weights[0]), np.float32(weights[1])
    c, d = np.float32(weights[2]), np.float32(weights[3])
    for p in range(line.shape[0]):
        for x in range(SIDE):
            upper = a * spread[i, p, x] + b * spread[i + 1, p, x]
            line[p, x] = upper + c * spread[i + 2, p, x] + d * spread[i + 3, p, x]


@inlined
def noise_at(noise: Floats, x: float, y: float, plane: int) -> float:
    u, v = abs(x) / TEXEL, abs(y) / TEXEL
    i, j, wrap = int(v), int(u), NOISE_SIDE - 1
    s, t = u - j, v - i
    i0, i1, j0, j1 = i & wrap, (i + 1) & wrap, j & wrap, (j + 1) & wrap
    upper = noise[i0, j0, plane] * (1 - s) + noise[i0, j1, plane] * s
    lower = noise[i1, j0, plane] * (1 - s) + noise[i1, j1, plane] * s
    return float(upper + (lower - upper) * t)


@inner
def random_at(column: int, row: int, purpose: int) -> float:
    """A number from 0 to 1 that depends only on the place, so that tiles agree at their edges."""
    bits = (column * 73856093 ^ row * 19349663 ^ purpose * 83492791) & 0x7FFFFFFF
    for _ in range(2):
        bits = (bits ^ bits >> 15) * 0x45D9F3B & 0x7FFFFFFF
    return (bits ^ bits >> 15) / 2**31


@inner
def _highlighted(colour: Colour, light: float) -> Colour:
    if light > 0:
        return _mix(colour, SUNLIGHT, 0.26 * light)
    # A blue shadow would turn sand grey.
    left = _mix(COOL_SHADOW, WARM_SHADOW, ramp(colour[0] - colour[1], -15, 20))
    shaded = (colour[0] * left[0], colour[1] * left[1], colour[2] * left[2])
    return _mix(colour, shaded, -light)


@inner
def _banded(value: float, step: float, softness: float) -> float:
    """Pull a value towards multiples of `step`, since flat patches look painted."""
    steps = value * (1 / step)
    whole = np.floor(steps)
    return 0.3 * value + 0.7 * step * float(
        whole + ramp(steps - whole, 0.5 - softness, 0.5 + softness)
    )


@inner
def _surf(water: Colour, coast: float, broad: float, fine: float, edge: float) -> Colour:
    """Foam along the shore, and a broken line of it further out."""
    foam = 0.8 * ramp(coast + 0.17 + 0.035 * fine, -edge, edge)
    line = ramp(abs(coast + 0.62 + 0.05 * broad), 0.035 + edge, 0.035 - edge)
    return _mix(water, FOAM, max(foam, 0.4 * line * ramp(broad + 0.5 * fine, -0.7, 0.3)))


@inner
def weed_bed(weed: float, broad: float) -> float:
    """A number that is positive within a bed of seaweed. `broad` is the noise there."""
    return min(2.5 * weed - 1.9 + 0.75 * broad, 8 * weed - 1.2)


@inner
def _frozen(water: Colour, ice: float, x: float, y: float, scale: float) -> Colour:
    """Cover water with floes, which shrink and part as `ice` falls from 1 to 0."""
    x, y = x / FLOE_SPACING, y / FLOE_SPACING
    nearest, second, luck = 9.0, 9.0, 0.0
    for row in range(int(y) - 1, int(y) + 2):
        for column in range(int(x) - 1, int(x) + 2):
            across = column + random_at(column, row, 1) - x
            down = row + random_at(column, row, 2) - y
            away = across * across + down * down
            second = min(second, max(away, nearest))
            if away < nearest:
                nearest, luck = away, random_at(column, row, 3)
    nearest, second = np.sqrt(nearest), np.sqrt(second)
    gap = 0.03 + (1 - ice) * (0.1 + 0.9 * luck)
    inside = min(second - nearest - gap, 1.3 * ice - 0.12 - nearest)
    pixel = 1 / (FLOE_SPACING * scale)
    cover = ramp(inside, -pixel, pixel)
    # Floes that are finer than a pixel would only speckle.
    cover += (ramp(ice, 0.36, 0.44) - cover) * ramp(scale, 0.14, 0.04)
    slush = _mix(water, SEA_ICE, 0.45 * ice * ice)
    return _mix(
        slush, _mix(SEA_ICE, FOAM, 0.6 * luck * ramp(scale, 0.06, 0.2)), (0.3 + 0.55 * ice) * cover
    )


@kernel(fastmath=True)
def paint_ground(
    fields: Floats,
    noise: Floats,
    grounds: Floats,
    seas: Floats,
    left: int,
    top: int,
    scale: float,
    pictures: Pixels,
    limits: NDArray[np.int16],
) -> None:
    """Paint the tile whose corner is at that pixel of the whole map, as drawn at `scale`."""
    spread, first = spread_cells(fields, left, top, scale)
    line = np.empty((FIELD_COUNT, SIDE), np.float32)
    edge = min(1.1 / (CELL * scale), 0.4)  # about a pixel, in the units of COAST
    soft = min(0.035 / scale, 0.5)
    grain = ramp(scale, 0.03, 0.25)  # noise finer than a pixel would only speckle
    far = ramp(scale, 0.09, 0.015)  # from there, pale shallows would blur every coast
    for y in range(SIDE):
        north = (top + y + 0.5) / scale
        interpolate(spread, first, north, line)
        for x in range(SIDE):
            west = (left + x + 0.5) / scale
            broad = grain * noise_at(noise, west, north, 0)
            coast, fine = line[COAST, x] + 0.0, 0.0
            if coast > -0.95:
                fine = grain * noise_at(noise, west, north, 1)
                coast += (0.05 * broad + 0.02 * fine) * ramp(coast, -0.9, -0.5)
            warmth = line[WARMTH, x] + 0.5 * broad
            water = weedy = FOAM
            pictures[LEAVES, y, x] = limits[BROWSING_LIMIT, y, x] = 0
            if coast < edge:
                depth = _banded(line[SHELF, x] + 0.014 * broad + 0.25 * far, 1 / 8, 0.6 * soft)
                i = min(max(int(depth * 255), 0), 255)
                water = (seas[i, 0] + 0.0, seas[i, 1] + 0.0, seas[i, 2] + 0.0)
                water = _mix(water, COLD_SEA, 0.4 * ramp(warmth, 14, -6) * max(1 - i / 240, 0))
                if coast > -0.85:
                    water = _mix(_surf(water, coast, broad, fine, edge), water, far)
                if line[ICE, x] > 0.01:
                    drift = grain * noise_at(noise, west / 3, north / 3, 0)
                    drift += (1 - 0.6 * grain) * noise_at(noise, west / 14, north / 14, 0)
                    ice = line[ICE, x] * (1 + (0.5 * drift + 0.2) * (1.15 - line[ICE, x]))
                    ice = min(max(ice, 0.0), 1.0)
                    water = _frozen(water, ice, west + 2 * broad, north - 2 * broad, scale)
                weed = line[WEED, x] * ramp(coast, -0.2, -0.7)
                bed = ramp(weed_bed(weed, broad), -2 * soft, 2 * soft)
                weedy = _mix(water, WEED_BED, 0.1 * weed + 0.24 * bed)
            if coast <= -edge:
                pictures[LUSH, y, x] = _pack(weedy)
                pictures[BARE, y, x] = pictures[SNOWY, y, x] = _pack(water)
                limits[GRAZING_LIMIT, y, x] = int(55 + 22 * min(max(broad, -2), 2))
                limits[SNOW_LIMIT, y, x] = NEVER
                continue

            moisture = _banded(line[MOISTURE, x] + 1.6 * broad + 0.6 * fine, 8, 0.7 * soft)
            i = int(2 * (min(max(warmth, COLDEST), HOTTEST) - COLDEST))
            j = int(min(max(moisture, 0), 100))
            lush = (grounds[i, j, 0] + 0.0, grounds[i, j, 1] + 0.0, grounds[i, j, 2] + 0.0)
            height, slope = line[HEIGHT, x], line[SLOPE, x]
            shade = _banded(line[SHADE, x] + 1.2 * broad + 0.6 * fine, 11.25, 0.7 * soft)
            lush = _mix(lush, UPLAND, 0.5 * ramp(height, 1100, 2800))
            bare = _mix(lush, STRAW, 0.2 + 0.5 * ramp(moisture, 15, 35))

            inland = coast + 0.9 * ramp(height, 0, 260) * min(2 * coast, 1) + 0.07 * broad
            beach = ramp(inland + 0.03 * fine, 0.76 + 1.5 * edge, 0.76 - 1.5 * edge)
            sand = _mix(SAND, WET_SAND, 0.7 * ramp(coast, 0.13 + edge, 0.11 - edge))
            sand = _mix(sand, STONE, 0.3 * ramp(warmth, 10, -2))
            rock = ramp(line[ROCK, x] + 0.07 * fine, -edge, edge)
            soil = LAVA if shade > 45 else PALE_SOIL
            tint = 0.85 * ramp(shade, 45, 108) + 0.6 * ramp(shade, 45, -10)
            lush = _mix(_mix(_mix(lush, sand, beach), STONE, rock), soil, tint)
            bare = _mix(_mix(_mix(bare, sand, beach), STONE, rock), soil, tint)

            bumps = grain * noise_at(noise, west, north, 2)
            light = line[LIGHT, x] + bumps * (0.04 + 0.19 * slope) * (1 - beach) + 0.015 * fine
            light = min(max(_banded(light, 0.25, soft), -1.2), 1.2)
            snowy = _mix(SNOW, SNOW_SHADOW, 0.36 * max(0.3 - light, 0) + 0.35 * rock)
            wet = ramp(coast, edge, -edge)
            pictures[LUSH, y, x] = _pack(_mix(_highlighted(lush, light), water, wet))
            pictures[BARE, y, x] = _pack(_mix(_highlighted(bare, light), water, wet))
            pictures[SNOWY, y, x] = _pack(_mix(snowy, water, wet))
            limits[GRAZING_LIMIT, y, x] = int(60 + 11 * fine + 6 * broad)
            if scale < SMALLEST_DETAIL:  # a forest is a darker green
                cover = ramp(line[TREES, x] + 0.4 * fine, 0.5, 7) * (1 - wet) * (1 - rock)
                leaves = _pack(_highlighted(_mix(FAR_FOREST, soil, tint), light)) & 0xFFFFFF
                pictures[LEAVES, y, x] = int(150 * cover) << 24 | leaves
                limits[BROWSING_LIMIT, y, x] = 256
            # Snow stays longer on shaded slopes, and melts at the water's edge.
            thaw = 0.2 * fine + 0.5 * line[LIGHT, x] + 12 * ramp(coast, 0.3, 0)
            limits[SNOW_LIMIT, y, x] = int(256 * min(max(warmth + thaw, -100), 100))
