"""A planet from pole to pole: continents, mountain ranges, island arcs and open oceans.

The continents are laid out on a sketch of a fixed number of cells, which is then stretched over
the map and given finer coasts. Lengths here are in the sketch's cells.
"""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from .fields import (
    Field,
    Mask,
    Shape,
    any_heading,
    between,
    blurred,
    centres,
    distance_inland,
    distance_to,
    distance_to_edge,
    distance_to_line,
    either_sign,
    length,
    noise,
    quantile,
    ramp,
    ranks,
    resized,
    shape_like,
    turned,
    uniform,
)
from .surface import Surface, ground_shade, rain_shadow, ridges, sea_depth, with_mountains

SKETCH_CELLS = 43_200
LAND_SHARE = 0.37  # before the island arcs are added
CONTINENT_WIDTHS = (27, 23, 19, 16, 11)  # from the backbone to the coast
ARCS, ARCS_TRIED, ARC_STEPS = 6, 300, 12
REACH = 40  # no greater distance matters
PEAK_SHARE = 0.06
# The climate at each latitude, which runs from 0 at the equator to 1 at either pole.
LATITUDES = (0, 0.13, 0.3, 0.4, 0.56, 0.72, 0.86, 1)
DEGREES = (28, 27, 24, 20, 13, 6, -1, -10)
MOISTURES = (86, 70, 30, 35, 62, 66, 50, 35)
TRADE_WINDS = 0.4  # up to this latitude the wind is from the east, and beyond it from the west


class Sketch(NamedTuple):
    inland: Field  # the distance from the coast, which is negative at sea
    uplift: Field  # from 0 on plains to 1 along a range
    shelf: Field  # how wide the shelf is


def continents(shape: Shape, rng: Generator) -> Surface:
    sketch = _sketch(shape_like(shape, SKETCH_CELLS), rng)
    inland, uplift, shelf = (resized(field, shape) for field in sketch)
    zoom = float(np.sqrt(inland.size / SKETCH_CELLS))
    latitude = np.abs(2 * centres(shape)[0] / shape[0] - 1)
    latitude += 0.035 * noise(shape, 22 * zoom, rng)

    # Some coasts are smooth and others are broken, most of all where ice has carved them.
    broken = ramp(noise(shape, 16 * zoom, rng, finest=8 * zoom) + 2 * latitude, -0.3, 2.2)
    inland += (0.3 + broken) * noise(shape, 3.5 * zoom, rng, roughness=0.68)
    rise = np.maximum(inland, 0)
    hills = np.maximum(1 + 0.75 * noise(shape, 14 * zoom, rng, roughness=0.68), 0.15)
    lowland = 2 + 420 * hills * rise / (rise + 5)
    crests = ridges(shape, max(6 * zoom, 3), rng)
    mountains = (uplift * uplift + 0.05) * (0.12 + crests) * rise / (rise + 0.8)
    above = with_mountains(lowland, mountains, inland > 0, PEAK_SHARE)
    above = np.minimum(above, (above + 2400) / 2)  # few peaks pass 4,000 m
    abyss = np.clip(
        1500 - 38 * inland + 380 * noise(shape, 16 * zoom, rng, roughness=0.7), 1100, 3000
    )
    depth = sea_depth(np.maximum(-inland, 0), shelf, abyss, zoom)
    height = np.where(inland > 0, above, -depth)

    westerly = ramp(latitude, TRADE_WINDS - 0.08, TRADE_WINDS + 0.08)
    shadow = westerly * rain_shadow(height, 14 * zoom)
    shadow += (1 - westerly) * rain_shadow(height[:, ::-1], 14 * zoom)[:, ::-1]
    belts = _at(latitude + 0.07 * noise(shape, 34 * zoom, rng), MOISTURES)
    moisture = belts + 9 - 26 * ramp(inland, 0, 20) - shadow / 42
    moisture += 17 * noise(shape, 26 * zoom, rng, roughness=0.66)
    moisture = np.clip(moisture, 8, 95)
    shade = ground_shade(moisture, 9 * zoom, rng)
    return Surface(height, _at(latitude, DEGREES), moisture, 45 + 0.7 * (shade - 45))


def _at(latitude: Field, values: tuple[int, ...]) -> Field:
    """Interpolate between the values at `LATITUDES`. numpy's `interp` may round differently."""
    total = np.full(latitude.shape, float(values[0]))
    for start, width, change in zip(LATITUDES, np.diff(LATITUDES), np.diff(values), strict=False):
        total += change * np.clip((latitude - start) / width, 0, 1)
    return total


def _sketch(shape: Shape, rng: Generator) -> Sketch:
    y, x = centres(shape)
    bent_y, bent_x = (along + 10 * noise(shape, 26, rng, roughness=0.5) for along in (y, x))
    land = _continents(bent_y, bent_x, rng)
    inland = distance_inland(land, REACH)

    # One kind of range follows a coast, like the Andes. The other crosses the interior.
    active = ramp(noise(shape, 40, rng, finest=20), 0.05, 0.65)
    coastal = active * ramp(np.abs(blurred(inland, 12) - 5), 7, -1)
    seams = ramp(np.abs(noise(shape, 60, rng, roughness=0.4)), 0.26, -0.04)
    interior = seams * ramp(noise(shape, 36, rng, finest=18), -0.4, 0.5) * ramp(inland, -2, 6)
    uplift = np.maximum(coastal, interior)

    shelf = np.clip(3.4 + 2.6 * noise(shape, 20, rng), 1.5, 7) * (1 - 0.6 * active)
    beads = noise(shape, 4, rng, finest=2)
    for _ in range(ARCS):
        away = distance_to_line((3 * y + bent_y) / 4, (3 * x + bent_x) / 4, _arc(land, rng))
        width = between(0, 1, rng) + 2.3 * beads
        land |= (away < width) & (distance_to_edge(shape) > 3)
        uplift = np.maximum(uplift, 0.7 * ramp(away, 4, 0))
    shelf += (1.6 - shelf) * ramp(inland, -6, -12)
    return Sketch(distance_inland(land, REACH), blurred(uplift), shelf)


def _continents(y: Field, x: Field, rng: Generator) -> Mask:
    """Spread land around backbones that lie far apart, and keep a sea between each two."""
    shape = (len(y), y.shape[1])
    middles: list[Field] = []
    outlines = []
    for width in CONTINENT_WIDTHS:
        places = (0.17 + 0.66 * uniform((12, 2), rng)) * shape
        apart = [length(*(places - middle).T) for middle in middles] or [np.ones(len(places))]
        middles.append(places[np.argmax(np.min(apart, axis=0))])
        heading = any_heading(rng)
        limbs = [_limb(y, x, middles[-1], heading * way, width, rng) for way in (1, -1)]
        limbs.append(
            _limb(y, x, middles[-1], turned(heading, 9 * either_sign(rng)), 0.8 * width, rng)
        )
        outlines.append(np.min(limbs, axis=0))
    nearest, second = np.sort(outlines, axis=0)[:2]
    margin = 7 + 26 * ranks(noise(shape, 20, rng, finest=10))
    crowding = ramp(distance_to_edge(shape) / margin, 1.3, -0.2)
    cost = nearest + 0.9 * ramp(second - nearest, 0.9, -0.1) + 2.5 * crowding * crowding
    cost += 0.42 * noise(shape, 24, rng, roughness=0.66) + 9 * (distance_to_edge(shape) < 3)
    return cost < quantile(cost, LAND_SHARE)


def _limb(y: Field, x: Field, start: Field, heading: Field, width: float, rng: Generator) -> Field:
    """A field that is about 1 at the coast of a wandering and tapering arm of land."""
    outline, place = np.full(y.shape, np.inf), start
    for taper in (1, 0.85, 0.65, 0.5):
        heading = turned(heading, between(-0.7, 0.7, rng))
        step = np.array([place, place + between(0.45, 0.85, rng) * width * heading])
        reach = distance_to_line(y, x, step) / width
        outline, place = np.minimum(outline, 1 - taper + reach), step[1]
    return outline


def _arc(land: Mask, rng: Generator) -> Field:
    """The points of an arc that leaves a coast: of many, the one that stays farthest out at sea."""
    shape = (len(land), land.shape[1])
    offshore = distance_to(land, 14)
    room = np.minimum(offshore, distance_to_edge(shape) - 8) - 20 * land
    coast = np.argwhere(offshore == 1)
    places = [coast[(len(coast) * uniform((ARCS_TRIED,), rng)).astype(int)].T + 0.5]
    heading = turned(uniform((2, ARCS_TRIED), rng) - 0.5, 0)
    bend, stride = either_sign(rng) * between(0.09, 0.17, rng), between(3, 5.5, rng)
    score = np.zeros(ARCS_TRIED)
    for _ in range(ARC_STEPS):
        heading = turned(heading, bend)
        places.append(places[-1] + stride * heading)
        row, column = (np.clip(places[-1][axis].astype(int), 0, shape[axis] - 1) for axis in (0, 1))
        score += room[row, column]
    return np.array(places)[..., np.argmax(score)]
