"""How far the creatures of the north and the south of the map have grown apart."""

from typing import Annotated

import numpy as np
from msgspec import Meta, Struct
from numpy.typing import NDArray

from ..genetics.distance import fill_distance_table
from ..model.records import CELL, Record, Rows

SAMPLE = 48  # from each half

Distance = Annotated[float, Meta(ge=0, le=1e9)] | None
Share = Annotated[float, Meta(ge=0, le=1)] | None


class Divide(Struct, frozen=True, array_like=True):
    """The mean genetic distance of pairs, and the share of them that are too far apart to breed.

    A pair is either across the two halves, or within one. With no such pair, the value is None.
    """

    distance_across: Distance = None
    distance_within: Distance = None
    failures_across: Share = None
    failures_within: Share = None


def divide_of(creatures: Rows, constants: Record) -> Divide:
    """Compare each two of a sample from each half. Keys are random, so the lowest are a sample."""
    is_south = creatures["y"] >= constants["rows"] * CELL // 2
    rows = np.concatenate([_sample(creatures["key"], half) for half in (~is_south, is_south)])
    table = np.empty((len(rows), len(rows)))
    fill_distance_table(constants, creatures[rows], table)
    is_across = is_south[rows, None] != is_south[rows]
    across, within = table[is_across], table[~is_across & ~np.eye(len(rows), dtype=np.bool_)]
    limit = constants["breeding_distance"]
    values = across, within, across >= limit, within >= limit
    return Divide(*(round(float(each.mean()), 4) if len(each) else None for each in values))


def _sample(keys: NDArray[np.int64], chosen: NDArray[np.bool_]) -> NDArray[np.intp]:
    rows = np.flatnonzero(chosen)
    if len(rows) > SAMPLE:
        rows = rows[np.argpartition(keys[rows], SAMPLE)[:SAMPLE]]
    return rows[np.argsort(keys[rows])]
