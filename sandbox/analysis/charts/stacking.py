"""The layout of a stacked-area chart, and the shares that a Muller plot stacks."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from ...records.census import GenotypeCounts
from .curves import Values


def stack(values: Values, parents: Sequence[int | None]) -> tuple[Values, Values]:
    """The lower and upper edge of each row of `values`.

    Rows without a parent lie one on another. A row whose parent is an earlier row lies inside
    that one, whose own value is split evenly below and above its children.
    """
    totals = values.copy()
    for row, parent in reversed(list(enumerate(parents))):
        if parent is not None:
            totals[parent] += totals[row]
    low = np.zeros_like(values)
    free: dict[int | None, Values] = {None: np.zeros(values.shape[1])}  # where a next child begins
    for row, parent in enumerate(parents):
        low[row] = free[parent]
        free[parent], free[row] = low[row] + totals[row], low[row] + values[row] / 2
    return low, low + totals


def genotype_shares(counts: Sequence[GenotypeCounts]) -> defaultdict[bytes, Values]:
    """Each genotype's share of the population, from 0 to 1, at each count."""
    shares = defaultdict[bytes, Values](lambda: np.zeros(len(counts)))
    for index, count in enumerate(counts):
        population = sum(count.bearers.values())
        for genotype, bearers in count.bearers.items():
            shares[genotype][index] = bearers / population
    return shares
