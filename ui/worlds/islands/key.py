"""The key under an exported picture of Islands."""

import numpy as np
from PySide6.QtGui import QColor

from sandbox.worlds.islands.model.diets import diet_name
from sandbox.worlds.islands.species.hues import species_colour

from ...view.field.motion import Rows
from ...view.field.selection import PAPER
from ...view.scene import KeyEntry
from . import creature
from .renderer import IslandsRenderer
from .symbols import ARROW, DIAMOND, DISC, symbol_picture


def species_key(renderer: IslandsRenderer, rows: Rows, side: int) -> list[KeyEntry]:
    """List the species of these creatures, the commonest first, each with its oldest's portrait."""
    view = renderer.view
    numbers, firsts, counts = np.unique(
        view.creatures.species[rows], return_index=True, return_counts=True
    )
    looks, entries = renderer.looks(rows[firsts]), []
    for at in np.argsort(-counts, kind="stable").tolist():
        dot = symbol_picture(DISC, QColor(species_colour(int(view.hues[numbers[at]]))), side // 2)
        pictures = dot, creature.portrait(looks[at], side)
        entries.append(KeyEntry(pictures, view.names[numbers[at]], int(counts[at])))
    return entries


def shapes_key(side: int) -> list[KeyEntry]:
    """Explain the shapes of the dots, which are in the order of the diets."""
    return [
        KeyEntry((symbol_picture(shape, PAPER, side * 2 // 3),), diet_name(shape))
        for shape in (DISC, DIAMOND, ARROW)
    ]
