"""The preview of a map that is made from a picture or an elevation file."""

from pathlib import Path

import numpy as np
from PySide6.QtGui import QImage

from sandbox.kit.edits import Edit, SetParams
from sandbox.util.elevation import is_elevation
from sandbox.util.pictures import WHITE
from sandbox.util.text import counted
from sandbox.worlds.islands.editing.edits import AddFounders, Clear, SetMap
from sandbox.worlds.islands.land.fitting import fitted, suited_cliffs
from sandbox.worlds.islands.land.geography import Geography
from sandbox.worlds.islands.land.maps import layer
from sandbox.worlds.islands.land.relief import Reading, Relief, read_relief, usual_shoreline
from sandbox.worlds.islands.land.rows import lines_of_layer
from sandbox.worlds.islands.land.terrain import label_regions
from sandbox.worlds.islands.model.params import IslandsParams

from ...view.file_preview import PANE, Controls, Outcome, Preview, image_of_pixels, thumbnail
from .terrain import Land, Terrain

TITLE = "Make the Map from a File"


class MapPreview(Preview[tuple[Edit, ...]]):
    """Shows the map that a file makes. Its result is the edits that put that map in use."""

    title, accept, result_title = TITLE, "Make the Map", "The map"
    level_title, level_help = "Shoreline", "Where the sea ends and the land begins"
    invert_help = "Light is sea, and darker is higher"

    def __init__(self, path: Path, params: IslandsParams, geography: Geography) -> None:
        self.path, self._params, self._geography = path, params, geography
        self._relief = relief = read_relief(path)
        self.original = _in_greys(relief) if is_elevation(path) else thumbnail(path)
        self.levels, proposal = relief.shorelines, relief.proposal()
        self.first = Controls(proposal.shoreline, proposal.sea == "light", proposal.sea == "blue")
        self.can_invert, self.has_blue = not relief.in_metres, relief.blueness is not None
        self.unit = "m" * relief.in_metres
        if relief.in_metres:
            self.advice = "Sea is what lies at or below the shoreline, or has no data."
        elif relief.doubt:
            self.advice = f"Check the coast of this picture, since {relief.doubt}."
        else:
            self.advice = "What is black or transparent is sea, and brighter is higher."

    def usual_level(self, controls: Controls) -> int:
        same = _reading(controls).sea == _reading(self.first).sea
        return self.first.level if same else usual_shoreline(_reading(controls).sea)

    def outcome(self, controls: Controls) -> Outcome[tuple[Edit, ...]]:
        params, old = self._params, self._geography
        above_sea = fitted(self._relief.heights(_reading(controls)), old.height.shape)
        height = layer("height", above_sea + params.sea_level)
        cliffs = suited_cliffs(height, params)
        is_cliff = (above_sea > 0) & (height > cliffs.get("cliff_height", params.cliff_height))
        climb = np.maximum(height, 0) - np.maximum(old.height + params.sea_level, 0)
        warmth = old.warmth - params.lapse_rate * climb / 1000
        terrain = Terrain(Land(above_sea, is_cliff, warmth, old.moisture, old.shade))
        islands = counted(int(label_regions(above_sea > 0).max()), "island")
        summary = (
            f"{islands}, covering {(above_sea > 0).mean():.0%} of the map. "
            f"The summit is {above_sea.max():,} m above the sea."
        )
        edits = (
            Clear(),
            *([SetParams(dict(cliffs))] if cliffs else []),
            SetMap(height=lines_of_layer(height)),
            AddFounders(params.founders or IslandsParams().founders),
        )
        return Outcome(terrain.overview(PANE.width()), summary, edits)


def _reading(controls: Controls) -> Reading:
    sea = "blue" if controls.blue else "light" if controls.invert else "dark"
    return Reading(sea, controls.level)


def _in_greys(relief: Relief) -> QImage:
    """Draw heights from black to white. Where there is no data, the picture is transparent."""
    values = relief.values
    low, high = np.nanmin(values), np.nanmax(values)
    greys = np.nan_to_num(WHITE * (values - low) / ((high - low) or 1))
    pixels = np.dstack([greys, greys, greys, WHITE * ~np.isnan(values)]).astype(np.uint8)
    image = image_of_pixels(pixels)
    return image.scaled(max(round(image.width() * relief.aspect), 1), image.height())
