"""The shapes that a meteor and a volcano give the map, made with only + − × ÷ and √."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..model.draws import KEY_LIMIT, draws
from ..model.records import CELL_PX
from ..model.upheavals import (
    CONE_RADIUS,
    CRATER_RADIUS,
    ERUPTION,
    GREEN,
    GREENING_EVERY,
    Upheaval,
)
from .maps import Field, Map, layer

CRATER_DEPTH, RIM_HEIGHT, CONE_HEIGHT = 300, 320, 900  # in metres
LAVA_EDGE = 1.08  # in radii, so that it runs a little way into the sea
SOIL = {"moisture": 75, "shade": 58}  # what lava weathers into

_SHORE = (0, 0.13, 0.11, 0.05, 0.05)  # how strongly an outline waves once, twice… in a circuit
_RAYS = (0, 0, 0.08, 0, 0.1, 0, 0.16, 0.12, 0, 0.12)


class Patch(NamedTuple):
    """The cells around a place, with each one's distance from it in radii."""

    cells: tuple[slice, slice]
    distance: Field


def patch_around(
    chart: Map, upheaval: Upheaval, radius: float, waves: tuple[float, ...] = ()
) -> Patch:
    """Return the cells out to three times a radius, which `waves` makes vary with direction."""
    x, y = (along / CELL_PX - 0.5 for along in upheaval.at)
    radius /= CELL_PX
    rows, columns = (slice(max(int(at - 3 * radius), 0), int(at + 3 * radius) + 2) for at in (y, x))
    dy = np.arange(chart.height.shape[0])[rows, None] - y
    dx = np.arange(chart.height.shape[1])[columns] - x
    distance = np.sqrt(dx * dx + dy * dy)
    east, south = dx / np.maximum(distance, 0.01), dy / np.maximum(distance, 0.01)
    # The place decides the outline. Each pass turns (cosine, sine) by the direction's angle again.
    luck = draws(int(upheaval.at[0]), int(upheaval.at[1]), np.arange(2 * len(waves)))
    weights = (2 * luck / KEY_LIMIT - 1).reshape(-1, 2) if waves else ()
    cosine, sine, stretch = east, south, np.ones(distance.shape)
    for wave, (one, other) in zip(waves, weights, strict=True):
        stretch += wave * (one * cosine + other * sine)
        cosine, sine = cosine * east - sine * south, sine * east + cosine * south
    return Patch((rows, columns), distance / (radius * np.clip(stretch, 0.6, 1.4)))


def cratered(chart: Map, meteor: Upheaval, sea_level: int) -> Map:
    """Dig a bowl that the sea fills, raise its rim, and throw dark rays of rock around it."""
    radius = meteor.size * CRATER_RADIUS
    cells, distance = patch_around(chart, meteor, radius)
    ground = chart.height[cells].astype(np.float64)
    floor = np.minimum(ground, sea_level) - CRATER_DEPTH * (1 - distance * distance)
    rim = np.maximum(1 - np.abs(distance - 1.1) / 0.5, 0)
    dug = np.clip((1 - distance) / 0.3, 0, 1)
    height = ground + dug * (floor - ground) + RIM_HEIGHT * rim * rim
    rays = patch_around(chart, meteor, radius, _RAYS).distance
    shade = chart.shade[cells] + (100 - chart.shade[cells]) * np.clip(2.2 - rays, 0, 1)
    return _changed(chart, cells, height=height, shade=shade)


def erupted(chart: Map, volcano: Upheaval, age: int) -> tuple[Map, NDArray[np.bool_]]:
    """Raise a cone to its size at that age. Also return the cells that its lava covers."""
    radius = volcano.radius_at(age)
    cells, distance = patch_around(chart, volcano, radius, _SHORE)
    inside, beyond = np.maximum(1 - distance, 0), np.maximum(distance - 1, 0)
    # The summit stays in one cell as the cone grows, and so the new island keeps its name.
    rise = CONE_HEIGHT * inside * (0.5 + 0.5 * inside) - beyond * (400 + 2600 * beyond)
    cone = volcano.base + 10 + rise * min(radius / CONE_RADIUS, 1.25)
    ground, is_lava = chart.height[cells], distance < LAVA_EDGE
    covered = np.zeros(chart.height.shape, np.bool_)
    covered[cells] = is_lava
    return _changed(
        chart,
        cells,
        height=np.where(distance < 2, np.maximum(ground, cone), ground),
        moisture=np.where(is_lava, 0, chart.moisture[cells]),
        shade=np.where(is_lava, 100, chart.shade[cells]),
    ), covered


def weathered(chart: Map, volcano: Upheaval, age: int) -> Map:
    """Turn a volcano's lava one stage further into soil. The shore is done first."""
    cells, distance = patch_around(chart, volcano, volcano.radius_at(age), _SHORE)
    done = GREEN - 0.7 * (GREEN - ERUPTION) * np.minimum(distance, 1)
    share = (distance < LAVA_EDGE) / np.maximum(1 + (done - age) / GREENING_EVERY, 1)
    now = {name: getattr(chart, name)[cells] for name in SOIL}
    return _changed(
        chart, cells, **{name: it + share * (SOIL[name] - it) for name, it in now.items()}
    )


def _changed(chart: Map, cells: tuple[slice, slice], **values: NDArray[np.number]) -> Map:
    """Return a map with other values in those cells. Copies of a run may share the old layers."""
    layers = {name: getattr(chart, name).copy() for name in values}
    for name, new in values.items():
        layers[name][cells] = layer(name, new)
    return chart._replace(**layers)
