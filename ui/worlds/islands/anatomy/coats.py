"""The colours of a creature, from its species' hue and its own `coat`."""

import math
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtGui import QColor

from sandbox.worlds.islands.species.hues import shown_hue

from ..look import GREY

LIGHTNESS = (0.82, 0.72, 0.61, 0.46, 0.24)  # by step of `coat`
# A diploid's dark morph is two steps darker, and must be plain to see from any step.
DIPLOID_LIGHTNESS = (0.87, 0.75, 0.61, 0.33, 0.21)
DARK_COAT = 3  # the first step at which a diploid's markings are lighter than its coat


class Colours(NamedTuple):
    coat: QColor
    head: QColor
    leg: QColor
    stripe: QColor
    dark: QColor
    pale: QColor
    ruff: QColor
    shell: QColor
    fin: QColor  # also of webbed feet
    wing: QColor
    wing_edge: QColor
    spot: QColor  # of the allele S
    plume: QColor  # an ornament's, which stand out from the coat
    plume_base: QColor
    plume_tip: QColor


@lru_cache(maxsize=1024)
def colours(hue: int, coat: int, is_diploid: bool) -> Colours:
    """Work out the colours of a species' hue, or of GREY, at one step of `coat`."""
    is_coloured, hue = hue != GREY, shown_hue(hue)

    def tone(saturation: float, lightness: float, shift: float = 0) -> QColor:
        return QColor.fromHslF((hue + shift) % 360 / 360, saturation * is_coloured, lightness)

    saturation = _saturation(hue)
    lightness = (DIPLOID_LIGHTNESS if is_diploid else LIGHTNESS)[coat]
    is_dark = is_diploid and coat >= DARK_COAT
    if not is_dark:  # blue looks darker than other hues
        lightness += 0.2 * (1 - lightness) * max(0.0, math.cos(math.radians(hue - 245))) ** 3
    stripe = tone(saturation * 0.8, lightness * 0.76, -6)
    pale = tone(0.7, 0.95 - 0.02 * coat, 8)
    usual = Colours(
        coat=tone(saturation, lightness),
        head=tone(saturation, lightness + 0.05),
        leg=stripe,
        stripe=stripe,
        dark=tone(saturation * 0.75, lightness * 0.62, -8),
        pale=pale,
        ruff=pale,
        shell=tone(0.2, 0.5 + lightness * 0.38),
        fin=tone(saturation + 0.1, 0.3 + 0.36 * lightness, -4),
        wing=tone(saturation + 0.08, 0.44 + 0.4 * lightness, 6),
        wing_edge=tone(saturation, 0.26 + 0.3 * lightness, -10),
        spot=tone(0.4, 0.17, -8),
        plume=tone(_saturation(hue + 170) + 0.1, 0.54, 170),
        plume_base=tone(_saturation(hue + 195), 0.36, 195),
        plume_tip=tone(1, 0.86, 20),
    )
    if not is_dark:
        return usual
    # So dark a coat shows little hue, so the species' colour is kept in its markings.
    marking = tone(saturation, 0.52)
    return usual._replace(
        coat=tone(saturation * 0.45, lightness),
        head=tone(saturation * 0.45, lightness + 0.05),
        leg=tone(saturation * 0.7, lightness + 0.08),
        stripe=tone(saturation * 0.8, lightness + 0.17),
        dark=tone(saturation * 0.8, lightness + 0.17),
        pale=marking,
        ruff=tone(saturation * 0.55, lightness + 0.12),
        shell=tone(0.14, lightness + 0.08),
        spot=tone(0.7, 0.95, 8),
    )


def _saturation(hue: int) -> float:
    """Greens and cyans glare at a saturation that suits reds and blues."""
    saturation = 0.76 - 0.28 * max(0.0, math.cos(math.radians(hue - 135)))
    return saturation - 0.2 * max(0.0, math.cos(math.radians(hue - 285)))
