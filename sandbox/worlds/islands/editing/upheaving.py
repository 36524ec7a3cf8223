"""Beginning a meteor or a volcano, and taking it through its stages."""

import numpy as np
from numpy.typing import NDArray

from sandbox.errors import SandboxError

from ..land.landforms import cratered, erupted, patch_around, weathered
from ..model.causes import LAVA, METEOR
from ..model.params import IslandsParams
from ..model.records import CELL, PX, Rows
from ..model.upheavals import BLAST, ERUPTION, MAX_UPHEAVALS, Upheaval
from ..state.state import IslandsState
from .edits import Meteor, Volcano
from .landscaping import lay_out
from .populating import place_on_map, take_out


def begin(state: IslandsState, params: IslandsParams, edit: Meteor | Volcano) -> Rows:
    """Make the edit, and return those who die of it at once."""
    x, y = place_on_map(state, edit.at)
    if len(state.upheavals) >= MAX_UPHEAVALS:
        raise SandboxError(f"at most {MAX_UPHEAVALS} meteors and volcanoes can unfold at once")
    base = max(int(state.map.height[y // CELL, x // CELL]), params.sea_level)
    is_meteor = isinstance(edit, Meteor)
    upheaval = Upheaval("meteor" if is_meteor else "volcano", state.step, edit.at, edit.size, base)
    state.upheavals = (*state.upheavals, upheaval)
    dead = _take_stage(state, params, upheaval)
    if is_meteor:
        dead += [lay_out(state, cratered(state.map, upheaval, params.sea_level), params)]
    return _in_order(state, dead)


def unfold(state: IslandsState, params: IslandsParams, due: list[Upheaval]) -> Rows:
    """Take the stages that fall on this turn, and return those who die of them."""
    dead = [rows for each in due for rows in _take_stage(state, params, each)]
    state.upheavals = tuple(each for each in state.upheavals if each.end > state.step)
    return _in_order(state, dead)


def _take_stage(state: IslandsState, params: IslandsParams, upheaval: Upheaval) -> list[Rows]:
    age = state.step - upheaval.began
    if upheaval.kind == "meteor":
        return [_blast(state, upheaval, upheaval.radius_at(age))] if age <= BLAST else []
    if age > ERUPTION:
        return [lay_out(state, weathered(state.map, upheaval, age), params)]
    chart, covered = erupted(state.map, upheaval, age)
    _burn(state, covered)
    living = state.creatures
    is_caught = covered[living["y"] // CELL, living["x"] // CELL] & (living["aloft"] == 0)
    return [take_out(state, is_caught, LAVA), lay_out(state, chart, params)]


def _blast(state: IslandsState, meteor: Upheaval, radius: float) -> Rows:
    """Kill all within the radius, on land, at sea and in the air, and burn the plants there."""
    cells, distance = patch_around(state.map, meteor, radius)
    burnt = np.zeros(state.land.shape, np.bool_)
    burnt[cells] = distance < 1
    _burn(state, burnt)
    dx, dy = (state.creatures[name] / PX - at for name, at in zip("xy", meteor.at, strict=True))
    return take_out(state, dx * dx + dy * dy < radius * radius, METEOR)


def _burn(state: IslandsState, cells: NDArray[np.bool_]) -> None:
    state.land["forage"][cells] = state.land["leaves"][cells] = 0


def _in_order(state: IslandsState, groups: list[Rows]) -> Rows:
    dead = np.concatenate([state.creatures[:0], *groups], dtype=state.creatures.dtype)
    return dead[np.argsort(dead["id"])]
