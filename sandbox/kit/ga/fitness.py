"""The metrics and the plot that every world with a fitness function has."""

import numpy as np
from numpy.typing import NDArray

from ...compiler.decorators import kernel
from ..metrics import Curve, Metric, Plot

BEST_COLOUR = "#0072b2"
MEAN_COLOUR = "#e69f00"
OPTIMUM_COLOUR = "#009e73"
FITNESS_COLUMNS = 5


def fitness_metrics(*, whole: bool) -> tuple[Metric, ...]:
    """The metrics that come first in every such world, in the order that `summarise` fills them."""
    return (
        Metric("best", "Best", "The highest fitness in the population.", whole),
        Metric("mean", "Mean", "The population's mean fitness.", whole=False),
        Metric("lower_quartile", "Lower quartile", "A quarter are no fitter than this.", whole),
        Metric("upper_quartile", "Upper quartile", "A quarter are at least this fit.", whole),
        Metric("evaluations", "Evaluations", "How many genomes have been scored so far."),
    )


def fitness_plot(axis: str, *more: Curve, marks: tuple[str, ...] = ()) -> Plot:
    return Plot(
        "Fitness",
        axis,
        (Curve("best", BEST_COLOUR), Curve("mean", MEAN_COLOUR), *more),
        band=("lower_quartile", "upper_quartile"),
        band_title="Middle half",
        marks=marks,
    )


@kernel
def summarise(row: NDArray[np.float64], ranked: NDArray[np.number], evaluations: int) -> None:
    """Fill a row's first FITNESS_COLUMNS from the population's fitnesses, best first."""
    row[4] = evaluations
    if len(ranked) == 0:
        row[0] = row[1] = row[2] = row[3] = np.nan
        return
    total = 0.0
    for fitness in ranked:
        total += fitness
    quarter = (len(ranked) - 1) // 4
    row[0], row[1] = ranked[0], total / len(ranked)
    row[2], row[3] = ranked[len(ranked) - 1 - quarter], ranked[quarter]
