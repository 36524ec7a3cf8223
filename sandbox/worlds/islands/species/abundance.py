"""How numerous each species has been: exact means over periods, within a fixed budget."""

from itertools import chain, compress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..model.records import Rows
from .tree import MAX_PERIODS, SpeciesTree

SHORTEST_PERIOD = 25  # turns


def period_at(step: int) -> int:
    """The length of a period once so many turns are taken. It doubles as the run grows."""
    return SHORTEST_PERIOD << (max(step - 1, 0) // (SHORTEST_PERIOD * MAX_PERIODS)).bit_length()


def record(
    tree: SpeciesTree, counts: NDArray[np.int64], born: Rows, dead: Rows, start: int, end: int
) -> None:
    """Add the turns from `start` to `end`, which lie in one period. `counts` are those at `end`."""
    period = period_at(end)
    if period > period_at(start):
        for number, species in enumerate(tree.outlines):
            padded = [0] * (species.born // (period // 2) % 2) + [*species.lived]
            tree.set_lived(number, [sum(padded[at : at + 2]) for at in range(0, len(padded), 2)])
    numbers = np.fromiter(tree.open, np.intp)  # which rise
    turns = counts[numbers] * (end - start)
    np.add.at(turns, numbers.searchsorted(dead["species"]), dead["died"] - start)
    np.add.at(turns, numbers.searchsorted(born["species"]), start - born["born"])
    for species, lived in compress(zip(tree.open.values(), turns.tolist(), strict=True), turns):
        place = start // period - species.born // period
        species.lived += [0] * (place + 1 - len(species.lived))
        species.lived[place] += lived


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
