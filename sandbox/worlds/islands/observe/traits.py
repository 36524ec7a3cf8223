"""The genes as traits, and the dead with theirs."""

import numpy as np

from sandbox.kit.traits import Columns

from ..model.genes import GENE_NAMES
from ..model.params import IslandsParams
from ..model.records import PX, Rows
from ..state.state import IslandsState


def columns_of_dead(state: IslandsState, params: IslandsParams, dead: Rows) -> Columns:
    if not len(dead):
        return {}
    return {
        "id": dead["id"].copy(),
        "step": dead["died"].copy(),
        "cause": dead["cause"].astype(np.int64),
        "species": dead["species"].astype(np.float32),
        "island": state.geography_at(params).island_names(dead),
        **{name: (dead[name] // PX).astype(np.float32) for name in ("x", "y")},
        **dict(zip(GENE_NAMES, dead["genes"].T.astype(np.float32), strict=True)),
    }
