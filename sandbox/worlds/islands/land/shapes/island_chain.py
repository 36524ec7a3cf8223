"""The island chain: a large island, an arc of ever smaller ones, an atoll and lonely islands.

The islands are laid out on a sketch of a fixed number of cells, which is then stretched over the
map. Lengths and areas here are in the sketch's cells, which are those of a map of the usual size.
"""

import heapq
from operator import itemgetter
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
    ramp,
    ranks,
    resized,
    shape_like,
    turned,
    uniform,
)
from .surface import (
    NORTH_WARMTH,
    SOUTH_WARMTH,
    Surface,
    ground_shade,
    rain_shadow,
    ridges,
    sea_depth,
    with_mountains,
)

SKETCH_CELLS = 7500
LARGE_AREA = 2220
CHAIN_AREAS = (240, 165, 126, 52, 22, 8)
LONELY_AREA = 130
ATOLL_RADIUS = 4.2
SKETCHES_TRIED, ARCS_TRIED = 8, 1000
FROZEN_ROWS = 8  # little could live on an island there
CORNER = 24  # the radius of the corners that the large island keeps out of
REACH = 30  # no greater distance matters
PEAK_SHARE = 0.05


class Sketch(NamedTuple):
    inland: Field  # the distance from the coast, which is negative at sea
    uplift: Field  # from 0 on plains to 1 along the large island's spine
    shelf: Field  # how wide the shelf is
    lagoon: Field  # 1 within the atoll, and 0 elsewhere


def island_chain(shape: Shape, rng: Generator) -> Surface:
    rows, columns = shape
    sketch_shape = shape_like(shape, SKETCH_CELLS)
    _, sketch = min((_sketch(sketch_shape, rng) for _ in range(SKETCHES_TRIED)), key=itemgetter(0))
    zoom = float(np.sqrt(rows * columns / SKETCH_CELLS))
    height = _height(Sketch._make(resized(field, shape) for field in sketch), zoom, rng)
    latitude = centres(shape)[0] / rows
    degrees = NORTH_WARMTH + (SOUTH_WARMTH - NORTH_WARMTH) * latitude
    degrees += 2 * noise(shape, 24 * zoom, rng)
    wind = either_sign(rng)
    shadow = rain_shadow(height[:, ::wind], 14 * zoom)[:, ::wind]
    wetness = noise(shape, 24 * zoom, rng, roughness=0.45) - shadow / 900
    moisture = 10 + 80 * ranks(wetness, wetness[height > 0])
    return Surface(height, degrees, moisture, ground_shade(moisture, 24 * zoom, rng))


def _height(sketch: Sketch, zoom: float, rng: Generator) -> Field:
    """Raise the land and sink the sea floor. `zoom` is the map's cells to one of the sketch's."""
    inland, uplift, shelf, lagoon = sketch
    shape = (len(inland), inland.shape[1])
    if zoom > 1.5:  # a larger map has room for coves and islets that the sketch cannot hold
        inland = inland + 0.7 * noise(shape, 2.5 * zoom, rng, roughness=0.62)
    land = inland > 0
    rise = np.maximum(inland, 0)
    hills = np.maximum(1 + 0.9 * noise(shape, 8 * zoom, rng), 0.2)
    lowland = 2 + 380 * hills * rise / (rise + 6)
    crests = ridges(shape, max(8 * zoom, 3), rng)
    mountains = (uplift * uplift + 0.11) * (0.3 + crests) * rise / (rise + 2.5)
    above = with_mountains(lowland, mountains, land, PEAK_SHARE)
    abyss = np.clip(1500 - 90 * inland + 450 * noise(shape, 12 * zoom, rng), 1500, 3000)
    depth = sea_depth(np.maximum(-inland, 0), shelf, abyss, zoom)
    depth += np.clip(lagoon, 0, 1) * (20 - depth)
    return np.where(land, above, -depth)


def _sketch(shape: Shape, rng: Generator) -> tuple[int, Sketch]:
    """Lay out the islands. Also give a penalty, which counts land that has too little room."""
    y, x = centres(shape)
    bent_y, bent_x = y + 3.2 * noise(shape, 11, rng), x + 3.2 * noise(shape, 11, rng)
    # The open sea around the map varies in width, or coasts would follow its straight edges.
    margin = 2 + 8 * ranks(noise(shape, 7, rng))
    crowding = ramp(_room(shape) / margin, 1.6, -0.2)
    off_limits = 1.6 * crowding * crowding + 99 * (distance_to_edge(shape) < 2)
    ragged = noise(shape, 7, rng, finest=1.5, roughness=0.7)

    spine = _spine(shape, rng)
    outline = _large_outline(bent_y, bent_x, spine, rng) + 0.22 * ragged + off_limits
    land = _grown(outline, round(LARGE_AREA * between(1, 1.03, rng)))
    uplift = ramp(distance_to_line(bent_y, bent_x, spine[1:-1]), 15, -2)

    squeezed = np.zeros(shape, np.bool_)

    def add_island(middle: Field, heading: Field, area: int, gap: float, least_gap: int) -> None:
        """Add an island that shuns land within `gap`, and keeps `least_gap` from it."""
        radius = np.sqrt(area / np.pi)
        down, across = bent_y - middle[0], bent_x - middle[1]
        row, column = np.clip(middle.astype(int), 0, np.array(shape) - 1)
        down, across = down - down[row, column], across - across[row, column]
        along = (down * heading[0] + across * heading[1]) / 1.2
        aside = (down * heading[1] - across * heading[0]) * 1.2
        away = length(along, aside) / radius
        apart = distance_to(land, 14)
        cost = away + 0.42 * ragged * np.minimum(away, 1) + off_limits
        island = _grown(cost + 1.2 * ramp(apart, gap + 2.5, 1) + 50 * (apart < least_gap), area)
        land[island] = True
        squeezed[island & ((apart < least_gap + 1) | (away > 1.7) | (y < FROZEN_ROWS))] = True
        np.maximum(uplift, min(0.45 + radius / 28, 0.8) * ramp(away, 1.2, -0.2), out=uplift)

    middles, headings = _arc(land, rng)
    for middle, heading, area in zip(middles[1:], headings, CHAIN_AREAS, strict=True):
        heading = turned(heading, between(-0.7, 0.7, rng))
        add_island(middle, heading, round(area * between(1, 1.15, rng)), between(2.5, 4.5, rng), 3)
    near_chain = distance_to(land, REACH)

    add_island(_loneliest(land, 11), any_heading(rng), LONELY_AREA, 9, 8)
    near_lonely = distance_to(land & (near_chain > 0), REACH)
    unfit = land | (near_lonely < 6) | (y < 0.2 * shape[0])  # the north is too cold for coral
    reef, lagoon = _atoll(_loneliest(unfit, 8), (y + bent_y) / 2, (x + bent_x) / 2, rng)
    clear = (distance_to(land, 3) > 2) & (distance_to_edge(shape) > 2) & (near_lonely > 7)
    land |= reef & clear
    uplift[reef & clear] = 0

    skerries = noise(shape, 4, rng, finest=2) + 0.5 * ragged > 1.35
    apart = distance_to(land, 6)
    land |= skerries & (apart > 2) & (apart < 5) & (crowding < 0.3) & (near_lonely > 10)

    # A drowned ridge joins the first islands of the chain. The lonely ones rise from deep water.
    bank = ramp(distance_to_line(bent_y, bent_x, middles[:4]), 9, 2)
    shelf = np.clip(2.9 + 2.4 * noise(shape, 10, rng), 1.8, 5) + 2.5 * bank
    shelf += (1.7 - shelf) * np.maximum(ramp(near_chain, 4, 8), ramp(near_lonely, 12, 7))
    squeezed |= (land & (distance_to_edge(shape) < 4.5)) | (reef & ~clear)
    sketch = Sketch(distance_inland(land, REACH), blurred(uplift), shelf, lagoon * clear)
    return int(squeezed.sum() + 8 * (near_chain[near_lonely == 0] < 9).sum()), sketch


def _room(shape: Shape) -> Field:
    """The distance from the map's edge, as if its corners were rounded."""
    y, x = centres(shape)
    down, across = np.minimum(y, shape[0] - y), np.minimum(x, shape[1] - x)
    return CORNER - length(np.maximum(CORNER - down, 0), np.maximum(CORNER - across, 0))


def _spine(shape: Shape, rng: Generator) -> Field:
    """The points of the large island's backbone, which bends on its way from north to south."""
    side, lean = either_sign(rng), either_sign(rng) * between(0, 0.2, rng)
    middle = between(0.23, 0.28, rng) + abs(lean) / 2.5
    part = np.linspace(-1, 1, 9)
    bow = between(-0.13, 0.07, rng) * (0.7 - part * part * 1.4)
    twist = between(-0.2, 0.2, rng) * part * (1 - part * part)
    down = 0.5 + between(-0.05, 0.05, rng) + between(0.27, 0.33, rng) * part
    across = 0.5 + side * (middle + lean * part + bow + twist - 0.5)
    return np.stack([down * shape[0], across * shape[1]], axis=1)


def _large_outline(y: Field, x: Field, spine: Field, rng: Generator) -> Field:
    """A field that is about 1 at the large island's coast: a body, with capes and bays."""
    taper = between(-0.35, 0.35, rng)
    outline = np.full(y.shape, np.inf)
    for at in range(len(spine) - 1):
        part = (at - 3.5) / 3.5
        width = 15 * (1 - 0.5 * part * part + taper * part) * between(0.75, 1.2, rng)
        outline = np.minimum(outline, distance_to_line(y, x, spine[at : at + 2]) / width)
    side = either_sign(rng)
    for at in (1, 3, 5, 7):
        along = turned(spine[at + 1] - spine[at - 1], between(-0.6, 0.6, rng))
        outwards, side = side * np.array([along[1], -along[0]]), -side
        knee = spine[at] + between(13, 17, rng) * outwards
        tip = knee + between(5, 12, rng) * turned(outwards, between(-1.2, 1.2, rng))
        cape = distance_to_line(y, x, np.array([spine[at], knee, tip]))
        outline = np.minimum(outline, 0.45 + cape / between(6.5, 10, rng))
        if at in (3, 5) or between(0, 1, rng) < 0.3:
            head = spine[at] - between(9, 13, rng) * outwards
            mouth = head - 22 * turned(outwards, between(-0.7, 0.7, rng))
            bay = distance_to_line(y, x, np.array([head, mouth]))
            outline += 0.95 * ramp(bay, between(6, 10, rng), 0)
    return outline


def _grown(cost: Field, area: int) -> Mask:
    """Grow an island from the cheapest cell, always by the cheapest cell on its coast."""
    padded = np.pad(cost, 1, constant_values=np.inf)
    costs, columns = padded.ravel().tolist(), padded.shape[1]
    start = int(np.argmin(padded))
    coast, seen = [(costs[start], start)], {start}
    island = np.zeros(padded.shape, np.bool_)
    for _ in range(area):
        _, cell = heapq.heappop(coast)
        island.flat[cell] = True
        for near in {cell - columns, cell + columns, cell - 1, cell + 1} - seen:
            seen.add(near)
            heapq.heappush(coast, (costs[near], near))
    enclosed = island[:-2, 1:-1] & island[2:, 1:-1] & island[1:-1, :-2] & island[1:-1, 2:]
    return island[1:-1, 1:-1] | enclosed


def _arc(land: Mask, rng: Generator) -> tuple[Field, Field]:
    """Try many arcs that leave the large island, and choose the one with the most room.

    Return where it leaves the coast and the middles of its islands, and its heading at each island.
    """
    shape = (len(land), land.shape[1])
    offshore, to_edge = distance_to(land, REACH), distance_to_edge(shape)
    coast = np.argwhere(offshore == 1)
    place = coast[(len(coast) * uniform((ARCS_TRIED,), rng)).astype(int)].T + 0.5
    heading = turned(uniform((2, ARCS_TRIED), rng) - 0.5, 0)
    curve = either_sign(rng) * (0.012 + 0.022 * uniform((ARCS_TRIED,), rng))
    places, headings, faults, last_radius = [place], [], np.zeros(ARCS_TRIED), 0.0
    for number, area in enumerate(CHAIN_AREAS):
        radius = np.sqrt(area / np.pi)
        stride = 1.1 * (last_radius + radius) + between(2.5, 5, rng)
        heading = turned(heading, curve * stride)
        place, last_radius = place + stride * heading, radius
        row, column = (np.clip(place[axis].astype(int), 0, shape[axis] - 1) for axis in (0, 1))
        outside = length(place[0] - row, place[1] - column)
        faults += 8 * np.maximum(max(radius + 4, 8) + outside - to_edge[row, column], 0)
        faults += radius * np.maximum(radius + 3.5 - offshore[row, column], 0)
        faults += 0.6 * np.maximum(radius + 4 * min(number, 4) - offshore[row, column], 0)
        places.append(place)
        headings.append(heading)
    best = np.argmin(faults)
    return np.array(places)[..., best], np.array(headings)[..., best]


def _loneliest(land: Mask, margin: float) -> Field:
    """The place that is farthest from land, about `margin` or more from the map's edge."""
    to_edge = distance_to_edge((len(land), land.shape[1]))
    room = distance_to(land, REACH) - 2 * np.maximum(margin - to_edge, 0)
    return centres((len(land), land.shape[1])).reshape(2, -1)[:, np.argmax(room)]


def _atoll(middle: Field, y: Field, x: Field, rng: Generator) -> tuple[Mask, Field]:
    """A ring of low land with a pass through it, and the lagoon that it encloses."""
    row, column = middle.astype(int)
    down, across = y - y[row, column], x - x[row, column]
    heading = any_heading(rng)
    along, aside = down * heading[0] + across * heading[1], down * heading[1] - across * heading[0]
    away = length(along / 1.15, aside * 1.15)
    is_pass = (aside > 0) & (np.abs(along - between(-2, 2, rng)) < 1.3)
    reef = (np.abs(away - ATOLL_RADIUS) < 0.85 - 0.05 * aside) & ~is_pass
    return reef, ramp(away, ATOLL_RADIUS + 1.5, ATOLL_RADIUS)
