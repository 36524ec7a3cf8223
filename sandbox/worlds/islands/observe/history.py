"""The numbers of each species through the run, for the Population plot."""

from itertools import count

import numpy as np
from numpy.typing import NDArray

from sandbox.kit.capabilities import SpeciesHistory

from ..model.params import IslandsParams
from ..species.abundance import mean_counts, period_at
from ..species.hues import species_colour
from ..state.state import IslandsState

MOST_SEASONAL_YEARS = 15  # a longer run is shown by whole years, or the seasons would hide all else
ODD_SHARE = 0.05  # of the turns of such a mean: the most by which they may miss whole years
MOST_ROWS = 400  # with more species than this, the minor ones share a row


def species_history(state: IslandsState, params: IslandsParams) -> SpeciesHistory:
    """The mean of each period, at its middle, and then the present count."""
    bounds, species, periods, counts = mean_counts(state.species, state.step)
    present = state.species_counts()
    rows = _rows(present, np.bincount(species, counts, len(present)))
    means = np.zeros((rows.max(initial=-1) + 1, len(bounds) - 1))
    np.add.at(means, (rows[species], periods), counts)
    if params.seasons and state.step > MOST_SEASONAL_YEARS * params.year_length:
        together = _periods_in_whole_years(period_at(state.step), params.year_length)
        firsts = np.arange(0, len(bounds) - 1, together)
        turns = np.add.reduceat(means * np.diff(bounds), firsts, axis=1)
        bounds = np.append(bounds[firsts], state.step)
        means = turns / np.diff(bounds)
    tree = state.species.outlines
    return SpeciesHistory(
        [species.name for species in tree],
        [species_colour(species.hue) for species in tree],
        np.append((bounds[:-1] + bounds[1:]) // 2, state.step),
        np.column_stack([means, np.bincount(rows, present)]),
        np.flatnonzero(rows < MOST_ROWS) if len(rows) > MOST_ROWS else None,
        bounds,
        {at: each.merged_into for at, each in enumerate(tree) if each.merged_into is not None},
    )


def _periods_in_whole_years(period: int, year: int) -> int:
    """How many periods come close to whole years. Periods are never cut, so means stay exact."""
    return next(
        periods
        for periods in count(max(1, round(year / period)))
        if abs((turns := periods * period) - round(turns / year) * year) <= ODD_SHARE * turns
    )


def _rows(present: NDArray[np.int64], totals: NDArray[np.number]) -> NDArray[np.intp]:
    """Up to half of the rows go to the commonest now, and the rest to the commonest ever."""
    commonest = np.argsort(-present, kind="stable")[: MOST_ROWS // 2]
    ranks = totals.astype(float)
    ranks[commonest[present[commonest] > 0]] = np.inf
    major = np.sort(np.argsort(-ranks, kind="stable")[:MOST_ROWS])
    rows = np.full(len(present), MOST_ROWS)
    rows[major] = np.arange(len(major))
    return rows
