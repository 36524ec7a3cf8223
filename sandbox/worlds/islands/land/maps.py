"""A map's layers, and making a map from a seed."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from .shapes.continents import continents
from .shapes.island_chain import island_chain
from .shapes.simple import simple_map

Field = NDArray[np.float64]
Layer = NDArray[np.int16]


class Map(NamedTuple):
    """What the seed and the brushes decide, by cell. The parameters are added to it later."""

    height: Layer  # in metres
    warmth: Layer  # at height 0, in tenths of a °C
    moisture: Layer  # from 0 to 100
    shade: Layer  # of the ground, from 0 (pale) to 100 (dark)


LIMITS = {"height": (-9000, 9000), "warmth": (-600, 600), "moisture": (0, 100), "shade": (0, 100)}


def layer(name: str, values: NDArray[np.number]) -> Layer:
    """Values rounded, and held within that layer's limits."""
    return np.clip(np.rint(values), *LIMITS[name]).astype(np.int16)


def generate(name: str, shape: tuple[int, int], rng: Generator) -> Map:
    """Make the map of that name, with `shape` rows and columns of cells."""
    if name == "island chain":
        height, degrees, moisture, shade = island_chain(shape, rng)
    elif name == "continents":
        height, degrees, moisture, shade = continents(shape, rng)
    else:
        height, degrees, moisture, shade = simple_map(name, shape, rng)
    return Map(*map(layer, Map._fields, (height, 10 * degrees, moisture, shade)))
