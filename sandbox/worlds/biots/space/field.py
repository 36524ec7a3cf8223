"""The field as kernels see it: a few arrays of records.

Rows are only appended, and a removed thing keeps its row until the next repacking. No result
depends on the order of the rows.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..model.body import GRADED_COUNT, TRAIT_COUNT
from ..model.causes import TOTALS
from ..model.kinds import BIOTS, EVERYTHING, KINDS, SPECIES_COUNT, TREES
from ..model.meals import SOURCE_COUNT

Record = Any  # one row of a record array: `thing.x` in a kernel, `thing["x"]` in Python
Rows = NDArray[Any]

NONE = -1  # no slot, no life, no rule, no seed
CELL_SHIFT = 6  # searches look in cells of 64 px, which changes no result
TILE_SHIFT = 8  # things act tile by tile, in tiles of 256 px, and within a tile by id
MAX_ENERGY = 10_000_000
MAX_AGE = 1_000_000
MAX_THINGS = 4_000_000
MAX_COUNT = 2**32 - 1  # `fired`, `idle` and `offspring` stop here: a permanent biot never ages
MAX_GENERATION = 10**11  # so that the sum over all biots fits in 64 bits


def record(**fields: Any) -> np.dtype[Any]:
    return np.dtype(list(fields.items()), align=True)


THING = record(
    id="i8",
    x="i4",
    y="i4",
    next="i4",  # the slot of the next thing in its cell's list
    kind="i1",
    heading="i1",  # or, for meat, its source in `model/meals.py`
    permanent="?",
    grown="?",  # a tree that is no longer a sapling; or, where diets are recorded, a kill's meat
    energy="i4",
    age="i4",
    max_age="i4",
    life="i4",  # its row of `lives`, for a biot or an egg
)

# The data that only biots and eggs have.
LIFE = record(
    first="i4",  # its first row of `rules`
    length="i2",
    species="i1",
    operator="i1",
    body=("i2", TRAIT_COUNT),
    firing="i1",  # the rule that acted on its last turn
    asleep="?",
    pain="?",
    seed="i1",  # the kind of tree that it may become
    hue="i2",
    busy="i2",  # turns that it has yet to spend on its last meal
    venom="i2",  # from bites, and yet to take effect
    aloft="?",
    infection="i2",  # turns for which its parasites have been adapting to its immune type
    idle="u4",  # turns on which no rule acted
    offspring="u4",
    slot="i4",
    load="i8",  # the id of what it carries, or 0
    cause="i1",
    birthplace=("i4", 2),
    id="i8",  # 0 until it is born
    parent="i8",
    mate="i8",
    generation="i8",
    born="i8",  # like `birthplace`, only for the report of the turns in which it was
    died="i8",  # 0 while it lives
    killer="i8",  # set as a blow kills it
)
RULE = record(condition="i2", action="i2", fired="u4")
# A cell has a linked list each for biots, trees and the rest, so that searches are short.
LAYERS = (BIOTS, TREES, EVERYTHING & ~BIOTS & ~TREES)
CELL = record(kinds="i4", first=("i4", len(LAYERS)))
MARK = record(turn="i8", x="i4", y="i4", kind="i1")
QUEUE_ITEM = record(id="i8", slot="i4", tile="i4")  # a place in the order of acting

TALLY = record(
    step="i8",
    next_id="i8",
    season="i8",
    moon="i8",  # its phase
    **dict.fromkeys(("things", "lives", "rules", "marks"), "i8"),  # rows written so far
    counts=("i8", len(KINDS)),
    **dict.fromkeys(("energy", "rule_count", "generations"), "i8"),  # sums over the biots
    **dict.fromkeys(("traits", "squared_traits"), ("i8", GRADED_COUNT)),  # so are these
    **dict.fromkeys(("food", "prey"), ("i8", SPECIES_COUNT)),  # energy eaten: all, and from kills
    meals=("i8", (SPECIES_COUNT, SOURCE_COUNT)),  # energy gained since the state was made or loaded
    young_allowed="i8",  # in what is left of this turn
    **dict.fromkeys(TOTALS, "i8"),
)


class Field(NamedTuple):
    settings: Record
    tally: Record
    things: Rows
    lives: Rows
    rules: Rows
    cells: Rows
    marks: Rows  # a ring, whose length is a power of two


class Queues(NamedTuple):
    """Scratch arrays for the order of acting. Nothing in them is kept between turns."""

    biots: Rows
    others: Rows
    ordered: Rows
    tiles: NDArray[np.int32]
    outcomes: NDArray[np.int8]  # of each rule of the last biot to decide
