"""The place where a design would be released, and who lives there."""

from dataclasses import dataclass

import numpy as np

from sandbox.kit.edits import Place

from ..land.terrain import label_regions
from ..model.diets import diets_of
from ..model.foods import GRAZER
from ..model.params import IslandsParams
from ..model.records import CELL, CELL_PX, OPEN, PX, Rows
from ..state.state import IslandsState

SURROUNDINGS = 150  # px; the climate is averaged over the land this near
NEIGHBOURHOOD = 400  # px
MOST_NEIGHBOURS = 60


@dataclass(frozen=True)
class Site:
    at: Place | None  # None if the map has no open land
    warmth: float  # in °C, over the year
    moisture: float
    shade: float
    grazers: Rows  # the nearest that can be reached on foot
    all_grazers: int  # how many can be reached on foot, however far
    nearest_grazer: bytes  # its genome, or nothing if there is none
    best_fur: float  # may lie outside the gene's range

    @property
    def suited(self) -> dict[str, int]:
        best = {"fur": self.best_fur, "jaw": 100 - self.moisture, "coat": self.shade}
        return {name: round(min(max(value, 0), 100)) for name, value in best.items()}


def site_at(state: IslandsState, params: IslandsParams, at: Place | None) -> Site:
    """The open land that is nearest to `at`, or to the middle of the map."""
    land, creatures = state.land, state.creatures
    regions = label_regions(land["ground"] == OPEN)
    rows, columns = np.nonzero(regions)
    place, around, grazers = None, land.ravel(), creatures[:0]
    all_grazers = 0
    if len(rows):
        x, y = at or (land.shape[1] * CELL_PX / 2, land.shape[0] * CELL_PX / 2)
        across, down = (columns + 0.5) * CELL_PX, (rows + 0.5) * CELL_PX
        nearest = np.hypot(across - x, down - y).argmin()
        place = x, y = float(across[nearest]), float(down[nearest])
        region = regions[rows[nearest], columns[nearest]]
        near = (np.hypot(across - x, down - y) <= SURROUNDINGS) & (regions[rows, columns] == region)
        around = land[rows[near], columns[near]]
        distances = np.hypot(creatures["x"] / PX - x, creatures["y"] / PX - y)
        in_reach = regions[creatures["y"] // CELL, creatures["x"] // CELL] == region
        grazing = in_reach & (diets_of(creatures) == GRAZER)
        all_grazers = int(grazing.sum())
        found = np.flatnonzero(grazing & (distances <= NEIGHBOURHOOD))
        grazers = creatures[found[np.argsort(distances[found], kind="stable")[:MOST_NEIGHBOURS]]]
    warmth, moisture, shade = (
        float(around[name].mean()) for name in ("warmth", "moisture", "shade")
    )
    best_fur = 100 * (params.bare_warmth - warmth) / (params.bare_warmth - params.furry_warmth)
    return Site(
        place,
        warmth,
        moisture,
        shade,
        grazers,
        all_grazers,
        b"".join(state.genomes(grazers[:1])),
        best_fur,
    )
