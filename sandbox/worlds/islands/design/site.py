"""The place where a design would be released, and who lives there."""

from dataclasses import dataclass

import numpy as np

from sandbox.kit.edits import Place

from ..land.terrain import label_regions
from ..model.diets import diets_of
from ..model.foods import GRAZER
from ..model.habitats import AT_SEA
from ..model.params import IslandsParams
from ..model.records import CELL, CELL_PX, PX, Record, Rows
from ..rules.body import best_fur
from ..rules.space import could_enter
from ..state.state import IslandsState

SURROUNDINGS = 150  # px; the climate is averaged over the cells this near that it can get to
NEIGHBOURHOOD = 400  # px
MOST_NEIGHBOURS = 60
LEAST_SEA = 100  # cells; swimmers starve in a pond, so one is their site only if it is asked for


@dataclass(frozen=True)
class Site:
    at: Place | None  # None if the map has no ground that the design can be on
    is_as_asked: bool  # it can be at the very place that was asked for
    cells: Rows  # of its surroundings, or of the whole map if it can be nowhere
    grazers: Rows  # the nearest that it can reach without flying
    all_grazers: int  # how many it can reach without flying, however far
    best_fur: float  # may lie outside the gene's range

    @property
    def warmth(self) -> float:
        """In °C, over the year."""
        return float(self.cells["warmth"].mean())

    @property
    def suited(self) -> dict[str, int]:
        moisture, shade = (float(self.cells[name].mean()) for name in ("moisture", "shade"))
        best = {"fur": self.best_fur, "jaw": 100 - moisture, "coat": shade}
        return {name: round(min(max(value, 0), 100)) for name, value in best.items()}


def site_at(state: IslandsState, params: IslandsParams, body: Record, at: Place | None) -> Site:
    """Find the place nearest to `at`, or to the middle of the map, where this body can be."""
    land, creatures = state.land, state.creatures
    regions = label_regions(could_enter(body, land))
    rows, columns = np.nonzero(regions)
    place, is_as_asked, around, grazers, all_grazers = None, False, land.ravel(), creatures[:0], 0
    if len(rows):
        x, y = at or (land.shape[1] * CELL_PX / 2, land.shape[0] * CELL_PX / 2)
        across, down = (columns + 0.5) * CELL_PX, (rows + 0.5) * CELL_PX
        away = np.hypot(across - x, down - y)
        nearest = away.argmin()
        is_as_asked = max(abs(across[nearest] - x), abs(down[nearest] - y)) <= CELL_PX / 2
        if body["habitat"] == AT_SEA and not is_as_asked:
            is_pond = np.bincount(regions.ravel())[regions[rows, columns]] < LEAST_SEA
            nearest = np.lexsort((away, is_pond))[0]
        place = x, y = float(across[nearest]), float(down[nearest])
        region = regions[rows[nearest], columns[nearest]]
        near = (np.hypot(across - x, down - y) <= SURROUNDINGS) & (regions[rows, columns] == region)
        around = land[rows[near], columns[near]]
        distances = np.hypot(creatures["x"] / PX - x, creatures["y"] / PX - y)
        in_reach = regions[creatures["y"] // CELL, creatures["x"] // CELL] == region
        grazing = in_reach & (diets_of(creatures) == GRAZER) & (creatures["aloft"] == 0)
        all_grazers = int(grazing.sum())
        found = np.flatnonzero(grazing & (distances <= NEIGHBOURHOOD))
        grazers = creatures[found[np.argsort(distances[found], kind="stable")[:MOST_NEIGHBOURS]]]
    warmth = float(around["warmth"].mean())
    fur = best_fur(params, warmth)
    return Site(place, bool(is_as_asked), around, grazers, all_grazers, fur)
