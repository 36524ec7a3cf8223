"""Changes to the land, and the deaths that they cause."""

import numpy as np
from numpy.typing import NDArray

from sandbox.errors import SandboxError

from ..land.maps import LIMITS, Map, layer
from ..land.rows import read_layer
from ..land.terrain import land_of
from ..model.causes import DROWNED, FELL, STRANDED
from ..model.habitats import AT_SEA
from ..model.params import IslandsParams
from ..model.records import CELL, CELL_PX, OPEN, SEA, Rows
from ..state.state import IslandsState
from .edits import Brush, SetMap
from .populating import take_out

# The layer that each brush changes, and by how much at strength 1.
_BRUSHES = {
    "raise": ("height", 500),
    "sink": ("height", -500),
    "warm": ("warmth", 60),
    "cool": ("warmth", -60),
    "wet": ("moisture", 25),
    "dry": ("moisture", -25),
    "darken": ("shade", 25),
    "lighten": ("shade", -25),
}


def brushed(chart: Map, brush: Brush) -> Map:
    name, amount = _BRUSHES[brush.kind]
    weights, radius = np.zeros(chart.height.shape), brush.radius / CELL_PX
    for place in set(brush.places):
        x, y = (along / CELL_PX - 0.5 for along in place)
        rows, columns = (
            slice(max(int(at - radius), 0), max(int(at + radius) + 1, 0)) for at in (y, x)
        )
        dy = np.arange(chart.height.shape[0])[rows, None] - y
        dx = np.arange(chart.height.shape[1])[columns] - x
        inside = np.maximum(1 - (dy * dy + dx * dx) / (radius * radius), 0)
        weights[rows, columns] = np.maximum(weights[rows, columns], inside * inside)
    changed = getattr(chart, name) + amount * brush.strength * weights
    return chart._replace(**{name: layer(name, changed)})


def replaced(chart: Map, edit: SetMap, params: IslandsParams) -> Map:
    layers = {
        name: layer(name, stretched(read_layer(name, lines, *LIMITS[name]), chart.height.shape))
        for name in Map._fields
        if (lines := getattr(edit, name))
    }
    is_all_sea = "height" in layers and layers["height"].max() <= params.sea_level
    if is_all_sea and not params.innovations:  # with them, swimmers can live on such a map
        raise SandboxError(f"this map has no land above the sea level, {params.sea_level:,} m")
    return chart._replace(**layers)


def stretched(values: NDArray[np.int64], shape: tuple[int, ...]) -> NDArray[np.int64]:
    rows, columns = (
        (2 * np.arange(new) + 1) * old // (2 * new)
        for old, new in zip(values.shape, shape, strict=True)
    )
    return values[rows[:, None], columns]


def lay_out(state: IslandsState, chart: Map, params: IslandsParams) -> Rows:
    """Put a map, under these parameters, into the state. Gives those who die of it."""
    before = _cells_under(state, state.creatures)
    state.map, state.geography = chart, None
    state.land = land_of(chart, params, state.land["forage"], state.land["leaves"], old=state.land)
    ground = _cells_under(state, state.carcasses)["ground"]
    state.carcasses = state.carcasses.compress(
        (ground == OPEN) | (ground == SEA) & params.innovations
    )
    # One that was born on ground that it would not enter is left alone, unless that gets worse.
    now, living = _cells_under(state, state.creatures), state.creatures
    is_stranded = (living["habitat"] == AT_SEA) & (now["ground"] == OPEN) & (before["depth"] > 0)
    is_too_deep = now["depth"] > np.maximum(living["deepest"], before["depth"])
    causes = np.array([STRANDED, DROWNED, FELL])[now["ground"]]
    return take_out(state, (is_stranded | is_too_deep) & (living["aloft"] == 0), causes)


def _cells_under(state: IslandsState, things: Rows) -> Rows:
    return state.land.take(things["y"] // CELL * state.land.shape[1] + things["x"] // CELL)
