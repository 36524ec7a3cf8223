"""The traits that the Traits page shows, and a table of the traits of the dead."""

import numpy as np

from sandbox.kit.traits import Columns, Trait

from ..model.body import GRADED
from ..model.params import BiotsParams
from ..model.words import MAX_RULES
from ..state.batch import Batch

TRAITS = (
    *GRADED,
    Trait("memes", 0, MAX_RULES, "How many rules it has. Tables call it memes.", "Number of rules"),
)


def columns_of_dead(dead: Batch, params: BiotsParams) -> Columns:
    things, lives = dead.things, dead.lives
    if not len(lives):
        return {}
    numbers = {"x": things["x"], "y": things["y"], "memes": lives["length"]}
    if params.body_genes:
        numbers |= {trait.name: lives["body"][:, at] for at, trait in enumerate(GRADED)}
    return {
        "id": lives["id"].astype(np.int64),
        "step": lives["died"].astype(np.int64),
        "cause": lives["cause"].astype(np.int64),
        "species": lives["species"].astype(np.float32),
        **{name: column.astype(np.float32) for name, column in numbers.items()},
    }
