"""The colour of a species: reds for hunters, purples for scavengers, and the rest for grazers."""

from collections.abc import Collection
from colorsys import hls_to_rgb
from functools import cache
from math import cos, radians, tau

import numpy as np

BANDS = {"grazer": range(35, 246), "scavenger": range(262, 305), "hunter": range(326, 373)}
DISTINCT = 30  # degrees between two hues that are easy to tell apart
WAVELENGTH = 24  # degrees between two of the lightest colours for grazers
# Some hues, and the hues that are drawn for them. The eye tells few greens apart, and the land is
# green, so they get less of the grazers' band than they have of the colour wheel.
SHOWN = {
    0: 0,
    12: 6,
    35: 33,
    70: 49,
    95: 64,
    110: 85,
    125: 140,
    150: 170,
    200: 206,
    245: 245,
    360: 360,
}


def clear_diet(plants: float, carrion: float, prey: float) -> str | None:
    """The band for these shares of energy. None between bands, so that a hue seldom changes."""
    if prey > 0.3:  # a hunter also eats the carcasses of its kills
        return "hunter"
    if carrion > 0.6 and prey < 0.15:
        return "scavenger"
    return "grazer" if plants > 0.6 and prey < 0.15 else None


def suits(hue: int, diet: str) -> bool:
    return hue in BANDS[diet] or hue + 360 in BANDS[diet]


def hue_for(diet: str, near: int, taken: Collection[int]) -> int:
    """Of the diet's hues that stand well apart from those `taken`, the closest to `near`."""

    def merit(hue: int) -> tuple[int, int]:
        return min(DISTINCT, room_around(hue, taken)), -_gap(hue, near)

    return max(BANDS[diet], key=merit) % 360


def first_hue(diet: str, taken: Collection[int]) -> int:
    """For a species that has no relative to resemble: the hue furthest from all that are taken."""
    if not taken:
        return hue_for(diet, 0, ())
    return max(BANDS[diet], key=lambda hue: room_around(hue, taken)) % 360


def room_around(hue: int, taken: Collection[int]) -> int:
    """The degrees from a hue to the nearest of those that are taken."""
    return min((_gap(hue, other) for other in taken), default=180)


def _gap(one: int, other: int) -> int:
    return abs((one - other + 180) % 360 - 180)


def shown_hue(hue: int) -> int:
    """Return the hue that is drawn for a species' hue, which saves depend on."""
    return round(np.interp(hue, list(SHOWN), list(SHOWN.values())))


@cache
def species_colour(hue: int) -> str:
    """As "#RRGGBB". Greens are toned down and blues lightened, so that all look as bright.

    Twenty grazers have hues that are only ten degrees apart, so lightness also rises and falls
    along their band, to tell neighbours apart.
    """
    wave = cos(tau * (hue - BANDS["grazer"].start) / WAVELENGTH) - 1 if suits(hue, "grazer") else 0
    hue = shown_hue(hue)
    green, blue = (max(0.0, cos(radians(hue - middle))) for middle in (135, 245))
    lightness = 0.6 - 0.08 * green + 0.1 * blue**3 + 0.1 * wave
    channels = hls_to_rgb(hue / 360, lightness, 0.88 - 0.26 * green)
    return "#" + "".join(f"{round(255 * channel):02X}" for channel in channels)
