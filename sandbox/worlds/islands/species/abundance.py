"""How numerous each species has been: exact means over periods, within a fixed budget."""

from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..model.records import Rows
from .tree import MAX_PERIODS, SpeciesTree

SHORTEST_PERIOD = 25  # turns
STAGE = SHORTEST_PERIOD * MAX_PERIODS  # turns; the period changes only at a multiple of this


def period_at(step: int) -> int:
    """The length of a period once so many turns are taken. It doubles as the run grows."""
    return SHORTEST_PERIOD << (max(step - 1, 0) // STAGE).bit_length()


def record(
    tree: SpeciesTree, counts: NDArray[np.int64], born: Rows, dead: Rows, start: int, end: int
) -> None:
    """Add the turns from `start` to `end`, which do not pass a multiple of STAGE.

    `counts` are those at `end`.
    """
    period = period_at(end)
    if period > period_at(start):
        for number, species in enumerate(tree.outlines):
            padded = [0] * (species.born // (period // 2) % 2) + [*species.lived]
            tree.set_lived(number, [sum(padded[at : at + 2]) for at in range(0, len(padded), 2)])
    numbers = np.fromiter(tree.open, np.intp)  # which rise
    spans = np.array([*range(period - start % period, end - start, period), end - start])
    turns = counts[numbers, None] * spans  # lived from `start` to the end of each period
    for rows, when, add in ((dead, "died", np.add), (born, "born", np.subtract)):
        if len(rows):
            waited = np.minimum(rows[when][:, None] - start, spans)
            add.at(turns, numbers.searchsorted(rows["species"]), waited)
    for species, totals in zip(tree.open.values(), turns.tolist(), strict=True):
        first = start // period - species.born // period
        for place, (before, total) in enumerate(pairwise([0, *totals]), first):
            if total > before:
                species.lived += [0] * (place + 1 - len(species.lived))
                species.lived[place] += total - before


class MeanCounts(NamedTuple):
    """The mean count of each species in each period in which it lived, as three columns."""

    bounds: NDArray[np.int64]  # of the periods
    species: NDArray[np.intp]
    periods: NDArray[np.intp]
    means: NDArray[np.float64]


def mean_counts(tree: SpeciesTree, step: int) -> MeanCounts:
    period = period_at(step)
    bounds = np.append(np.arange(0, step, period), step)
    lived = [each.lived for each in tree.outlines]
    lengths = np.fromiter(map(len, lived), np.intp)
    firsts = np.array([each.born for each in tree.outlines], np.intp) // period
    species = np.repeat(np.arange(len(tree)), lengths)
    periods = np.arange(len(species)) + (firsts + lengths - np.cumsum(lengths))[species]
    turns = np.fromiter(chain.from_iterable(lived), np.float64)
    return MeanCounts(bounds, species, periods, turns / np.diff(bounds)[periods])
