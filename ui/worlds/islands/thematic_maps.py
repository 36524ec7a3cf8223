"""Maps of warmth, forage or kills, which colour the land in place of its landscape."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PySide6.QtGui import QImage

from sandbox.engine.timeline import Timeline
from sandbox.records.traits import length, where
from sandbox.worlds.islands.model.causes import KILLED
from sandbox.worlds.islands.observe.view import View

from ...view.field.colour_scale import ColourScale
from .terrain import CELL

KILL_TURNS = 5_000
NEARNESS = np.array([0.15, 0.5, 0.85, 1, 0.85, 0.5, 0.15])  # how much each cell in a row counts
WARMTH, FORAGE, KILLS = "warmth", "forage", "kills"
MAPS = {
    "landscape": "Hills, pasture and snow",
    WARMTH: "The mean temperature of the year",
    FORAGE: "How much is left to graze",
    KILLS: f"How many were killed nearby in the last {KILL_TURNS:,} turns",
}
# Pale, so that creatures stand out on them.
_WARMTH_COLOURS = ("#7FA8DC", "#F4F1E8", "#E8946A")
_FORAGE_COLOURS = ("#F3E9D2", "#A9CF94", "#4E9A68")
_KILL_COLOURS = ("#F1EFE8", "#F2A987", "#B5293A")


class ThematicMap(NamedTuple):
    scale: ColourScale
    values: NDArray[Any]  # by row and column of cells

    def picture(self, land: NDArray[np.bool_]) -> QImage:
        """Draw the map with a pixel for each cell. The sea is transparent."""
        pixels = (self.scale.colours[self.scale.pens(self.values)] * land).astype(np.uint32)
        height, width = pixels.shape
        return QImage(pixels.tobytes(), width, height, QImage.Format.Format_ARGB32).copy()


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
    if name == KILLS:
        edges = [CELL * np.arange(side + 1) for side in land.height.shape]
        counts = np.histogramdd(kills[:, :2], edges, weights=kills[:, 2])[0]
        counts = np.pad(counts, len(NEARNESS) // 2)
        for axis in (0, 1):
            windows = np.lib.stride_tricks.sliding_window_view(counts, len(NEARNESS), axis)
            counts = windows @ NEARNESS
        title = f"Kills nearby, {KILL_TURNS:,} turns"
        return ThematicMap(
            ColourScale(title, 0, 5 * (counts.max() // 5 + 1), _KILL_COLOURS), counts
        )
    return None
