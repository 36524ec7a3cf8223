"""The land as people see it: heights, climate and named islands. No rule reads this."""

from dataclasses import dataclass
from math import floor
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sandbox.kit.edits import Place

from ..model.habitats import THE_SEA
from ..model.names import island_name
from ..model.params import IslandsParams
from ..model.records import CELL, CELL_PX, CLIFF, SEA, Rows
from .maps import Map
from .terrain import label_regions


class Island(NamedTuple):
    name: str
    cells: int
    x: float  # of its middle, in px
    y: float
    summit: Place


@dataclass(frozen=True)
class Geography:
    """Arrays by row and column of cells. They are never written to, so frames can share them."""

    height: NDArray[np.int32]  # in metres above the sea; a cell is sea at 0 and below
    cliff: NDArray[np.bool_]
    warmth: NDArray[np.float32]  # the yearly mean, in °C
    moisture: NDArray[np.uint8]  # from 0 to 100
    shade: NDArray[np.uint8]  # from 0 to 100
    trees: NDArray[np.float32]  # their height in metres, or 0 where there are none
    seaweed: NDArray[np.bool_]  # where it grows
    sea_ice: NDArray[np.bool_]  # where the sea is too cold for it
    island: NDArray[np.int32]  # an index into `islands`, or −1 at sea
    islands: tuple[Island, ...]

    def island_at(self, place: Place) -> str:
        """The name of the island at a point, or "" if that is at sea or off the map."""
        column, row = (floor(along / CELL_PX) for along in place)
        rows, columns = self.island.shape
        number = self.island[row, column] if 0 <= row < rows and 0 <= column < columns else -1
        return self.islands[number].name if number >= 0 else ""

    def island_names(self, creatures: Rows) -> NDArray[np.str_]:
        """Name the island that each creature is on, or give THE_SEA."""
        names = np.array([*(island.name for island in self.islands), THE_SEA], np.str_)
        return names[self.island[creatures["y"] // CELL, creatures["x"] // CELL]]


def geography_of(chart: Map, land: Rows, params: IslandsParams) -> Geography:
    is_sea = land["ground"] == SEA
    island = label_regions(~is_sea) - 1
    return Geography(
        chart.height.astype(np.int32) - params.sea_level,
        land["ground"] == CLIFF,
        land["warmth"].copy(),
        land["moisture"].copy(),
        land["shade"].copy(),
        land["trees"] / np.float32(10),
        is_sea & land["grows"],
        is_sea & ~land["grows"] & params.innovations,
        island,
        _islands(island, chart),
    )


def _islands(island: NDArray[np.int32], chart: Map) -> tuple[Island, ...]:
    """An island is named after the place of its summit, so it keeps its name as the sea moves."""
    cells = np.flatnonzero(island >= 0)
    owners = island.flat[cells]
    sizes = np.bincount(owners)
    by_height = cells[np.lexsort((chart.height.flat[cells], owners))]
    summits = by_height[np.cumsum(sizes) - 1].tolist()
    ys, xs = (
        ((np.bincount(owners, along) / sizes + 0.5) * CELL_PX).tolist()
        for along in np.divmod(cells, island.shape[1])
    )
    names: dict[int, str] = {}
    taken: set[str] = set()
    for number in np.argsort(-sizes, kind="stable").tolist():
        names[number] = island_name(summits[number], taken)
        taken.add(names[number])
    tops = [divmod(summit, island.shape[1]) for summit in summits]
    return tuple(
        Island(
            names[at], int(sizes[at]), xs[at], ys[at], ((x + 0.5) * CELL_PX, (y + 0.5) * CELL_PX)
        )
        for at, (y, x) in enumerate(tops)
    )
