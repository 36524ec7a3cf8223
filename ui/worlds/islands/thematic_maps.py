"""Maps of warmth, plant food or kills, whose colours take the place of the landscape."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PySide6.QtGui import QImage

from sandbox.engine.timeline import Timeline
from sandbox.records.traits import length, where
from sandbox.worlds.islands.model.causes import KILLED
from sandbox.worlds.islands.model.params import IslandsParams
from sandbox.worlds.islands.observe.view import View

from ...view.field.colour_scale import ColourScale
from .terrain import CELL

KILL_TURNS = 5_000
NEARNESS = np.array([0.15, 0.5, 0.85, 1, 0.85, 0.5, 0.15])  # how much each cell in a row counts
WARMTH, FORAGE, LEAVES, SEAWEED, KILLS = "warmth", "forage", "leaves", "seaweed", "kills"
MAPS = {
    "landscape": "Hills, pasture and snow",
    WARMTH: "The mean temperature of the year",
    FORAGE: "How much is left to graze",
    LEAVES: "How much is left on the trees",
    SEAWEED: "How much is left in the sea",
    KILLS: f"How many were killed nearby in the last {KILL_TURNS:,} turns",
}
# Pale, so that creatures stand out on them.
_WARMTH_COLOURS = ("#7FA8DC", "#F4F1E8", "#E8946A")
_FORAGE_COLOURS = ("#F3E9D2", "#A9CF94", "#4E9A68")
_SEAWEED_COLOURS = ("#E4F0F6", "#8CCBC0", "#2F8F83")
_KILL_COLOURS = ("#F1EFE8", "#F2A987", "#B5293A")


class ThematicMap(NamedTuple):
    scale: ColourScale
    values: NDArray[Any]  # by row and column of cells
    cells: NDArray[np.bool_] | None = None  # those that it colours, if they are not the land

    def picture(self, land: NDArray[np.bool_]) -> QImage:
        """Draw the map with a pixel for each cell. Cells that it leaves out are transparent."""
        shown = land if self.cells is None else self.cells
        pixels = (self.scale.colours[self.scale.pens(self.values)] * shown).astype(np.uint32)
        height, width = pixels.shape
        return QImage(pixels.tobytes(), width, height, QImage.Format.Format_ARGB32).copy()


def maps_for(params: IslandsParams) -> dict[str, str]:
    """The maps that a world has something to show on, and what each one shows."""
    missing = () if params.innovations else (LEAVES, SEAWEED)
    return {name: meaning for name, meaning in MAPS.items() if name not in missing}


def recent_kills(timeline: Timeline) -> NDArray[np.float64]:
    """A row of y, x and weight for each recent kill that is on record."""
    dead, now = timeline.run_log.traits.dead, timeline.step
    if not length(dead):
        return np.empty((0, 3))
    recent = (now - KILL_TURNS < dead["step"]) & (dead["step"] <= now)
    killed = where(dead, recent & (dead["cause"] == KILLED))
    return np.column_stack([killed["y"], killed["x"], killed["weight"]])


def thematic_map(name: str, view: View, kills: NDArray[np.float64]) -> ThematicMap | None:
    land = view.geography
    if name == WARMTH:
        warmth = land.warmth[land.height > 0] if (land.height > 0).any() else land.warmth
        low, high = 5 * (warmth.min() // 5), 5 * (warmth.max() // 5 + 1)
        return ThematicMap(ColourScale("Yearly mean, °C", low, high, _WARMTH_COLOURS), land.warmth)
    if name == FORAGE:
        left = np.where(land.cliff, 0, 100 * (1 - view.grazed))
        return ThematicMap(ColourScale("Forage left, %", 0, 100, _FORAGE_COLOURS), left)
    if name == LEAVES:
        scale = ColourScale("Leaves left, %", 0, 100, _FORAGE_COLOURS)
        return ThematicMap(scale, np.where(land.trees > 0, 100 * (1 - view.browsed), 0))
    if name == SEAWEED:
        scale = ColourScale("Seaweed left, %", 0, 100, _SEAWEED_COLOURS)
        return ThematicMap(scale, land.seaweed * 100 * (1 - view.grazed), land.height <= 0)
    if name == KILLS:
        edges = [CELL * np.arange(side + 1) for side in land.height.shape]
        counts = np.histogramdd(kills[:, :2], edges, weights=kills[:, 2])[0]
        counts = np.pad(counts, len(NEARNESS) // 2)
        for axis in (0, 1):
            windows = np.lib.stride_tricks.sliding_window_view(counts, len(NEARNESS), axis)
            counts = windows @ NEARNESS
        title = f"Kills nearby, {KILL_TURNS:,} turns"
        scale = ColourScale(title, 0, 5 * (counts.max() // 5 + 1), _KILL_COLOURS)
        at_sea = (land.seaweed | land.sea_ice) & (counts > 0.5)  # or the coasts would not show
        return ThematicMap(scale, counts, (land.height > 0) | at_sea)
    return None
