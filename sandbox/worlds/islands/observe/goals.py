"""What the goal of a challenge can count in Islands, besides the metrics."""

import numpy as np

from sandbox.kit.metrics import Metric

from ..model.params import IslandsParams
from ..model.records import CELL
from ..state.state import IslandsState
from .events import ESTABLISHED

GOAL_METRICS = (
    Metric(
        "designed",
        "Your creatures",
        "The living of each species that was released with a name, or that split from one.",
    ),
    Metric("settled_islands", "Settled islands", f"Islands with {ESTABLISHED} creatures or more."),
)


def measure_goals(state: IslandsState, params: IslandsParams) -> dict[str, int]:
    is_ours: list[bool] = []
    for each in state.species.outlines:
        is_ours.append(each.designed or (each.parent is not None and is_ours[each.parent]))
    living = state.creatures
    homes = state.geography_at(params).island[living["y"] // CELL, living["x"] // CELL]
    return {
        "designed": int(state.species_counts()[np.array(is_ours, np.bool_)].sum()),
        "settled_islands": int((np.bincount(homes[homes >= 0]) >= ESTABLISHED).sum()),
    }
