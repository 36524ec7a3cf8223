"""What natural maps share: mountain ridges, the sea floor, rain shadows and the ground's shade."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from .fields import Field, Mask, Shape, blurred, distance_to_edge, noise, quantile, ramp

NORTH_WARMTH, SOUTH_WARMTH = -5, 31  # at sea level, in °C
PEAK_HEIGHT = 1600  # in metres; cliffs usually begin here


class Surface(NamedTuple):
    """A map before it is rounded."""

    height: Field  # in metres
    degrees: Field  # the warmth at height 0, in °C
    moisture: Field
    shade: Field


def ridges(shape: Shape, widest: float, rng: Generator) -> Field:
    """Sharp crests near 1 and valleys near 0. Smaller crests branch from the larger ones."""
    total, weight, share, width = np.zeros(shape), np.ones(shape), 0.55, widest
    while width >= 3:
        crest = np.maximum(1 - 1.1 * np.abs(noise(shape, width, rng, finest=width)), 0)
        total += share * weight * crest * crest
        weight, share, width = 0.35 + 0.65 * crest, share * 0.66, width / 2
    return total


def with_mountains(lowland: Field, mountains: Field, land: Mask, share: float) -> Field:
    """Add mountains, raised until that share of the land is above `PEAK_HEIGHT`."""
    needed = (PEAK_HEIGHT - lowland[land]) / mountains[land]
    return lowland + quantile(needed, share) * mountains


def sea_depth(offshore: Field, shelf: Field, abyss: Field, zoom: float) -> Field:
    """The depth in metres of a shelf, then a slope, and then a floor that is `abyss` deep.

    The distance `offshore` and the width of the `shelf` are in units of `zoom` cells. The map's
    edge is always deep, like the sea beyond it.
    """
    to_edge = distance_to_edge((len(shelf), shelf.shape[1])) / zoom
    out = np.minimum(offshore / shelf, 1)
    slope = ramp(offshore / shelf, 1, 2.35)
    slope += (1 - slope) * ramp(offshore / (offshore + to_edge), 0.5, 1.1)
    return 14 + 236 * out * (0.35 + 0.65 * out) + (abyss - 264) * slope


def rain_shadow(height: Field, reach: float) -> Field:
    """How far each cell lies below the mountains to its west, in metres.

    A shadow fades over about `reach` cells. Slopes that face west get negative values.
    """
    ground = blurred(np.maximum(height, 0), 2)
    shadow, barrier = np.empty(height.shape), np.zeros(len(height))
    for column in range(height.shape[1]):
        shadow[:, column] = barrier - ground[:, column]
        barrier = np.maximum(barrier * reach / (reach + 1), ground[:, column])
        barrier[1:-1] = (barrier[:-2] + barrier[1:-1] + barrier[2:]) / 3
    return blurred(shadow, 3)


def ground_shade(moisture: Field, widest: float, rng: Generator) -> Field:
    """Pale and dark regions, with wet ground a little darker."""
    patches = noise((len(moisture), moisture.shape[1]), widest, rng, finest=6)
    return 45 + 22 * patches + 0.2 * (moisture - 50)
