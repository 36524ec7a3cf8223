"""Matching a world's default plots to the colours of the kinds in its scene."""

import colorsys
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import cycle

from ..kit.metrics import Plot
from ..kit.simple_view import Kind

NEUTRAL = "#808080"
DARKEST, LIGHTEST = 0.25, 0.65  # of a line that shows on both a light and a dark plot


def in_colours_of_kinds(plots: Sequence[Plot], kinds: Sequence[Kind]) -> tuple[Plot, ...]:
    """Give each one-curve plot the colour of the kind that it is named for, or else a spare one."""
    colours = {name: _visible(kind.colour) for kind in kinds for name in _names_of(kind)}
    used = {kind.colour.lower() for kind in kinds}
    spare = [plot.curves[0].colour for plot in plots if plot.curves[0].colour not in used]
    others = cycle(spare or [NEUTRAL])

    def recoloured(plot: Plot) -> Plot:
        [curve] = plot.curves
        own = colours.get(curve.metric.lower().replace("_", " ")) or colours.get(plot.page.lower())
        return replace(plot, curves=(replace(curve, colour=own or next(others)),))

    return tuple(map(recoloured, plots))


def _visible(colour: str) -> str:
    if not re.fullmatch("#[0-9a-fA-F]{6}", colour):
        return colour
    hue, lightness, saturation = colorsys.rgb_to_hls(*(c / 255 for c in bytes.fromhex(colour[1:])))
    channels = colorsys.hls_to_rgb(hue, min(max(lightness, DARKEST), LIGHTEST), saturation)
    return f"#{bytes(round(255 * each) for each in channels).hex()}"


def _names_of(kind: Kind) -> list[str]:
    """A kind's name in lower case, and the plurals that it may have."""
    name = kind.name.lower().replace("_", " ")
    return [name, f"{name}s", f"{name}es", re.sub("y$", "ies", name), re.sub("fe?$", "ves", name)]
