"""ICE's metrics, plots and event kinds."""

import numpy as np
from numpy.typing import NDArray

from sandbox.compiler.decorators import kernel
from sandbox.kit.ga.fitness import (
    FITNESS_COLUMNS,
    OPTIMUM_COLOUR,
    fitness_metrics,
    fitness_plot,
    summarise,
)
from sandbox.kit.metrics import Curve, Metric, Milestone, Plot

from .state import IceState, Individuals, Ranking, Record

BALL_COLOUR = "#cc79a7"
GENES_COLOUR = "#56b4e9"

EVENT_KINDS = ("irreducible", "ball", "record", "all dead", "reset")
IRREDUCIBLE_EVENT, BALL_EVENT, RECORD_EVENT, ALL_DEAD_EVENT, RESET_EVENT = EVENT_KINDS

METRICS = (
    *fitness_metrics(whole=True),
    Metric("ball_value", "Ball's value", "What the ball is now worth as it enters the board."),
    Metric("irreducible", "Irreducible", "How many irreducible boards have been found."),
    Metric("mean_genes", "Mean genes", "The mean length of a genome.", whole=False),
)
BEST = 0
BALL_VALUE, IRREDUCIBLE, MEAN_GENES = range(FITNESS_COLUMNS, len(METRICS))

PLOTS = (
    fitness_plot("Fitness", Curve("ball_value", BALL_COLOUR), marks=(IRREDUCIBLE_EVENT,)),
    Plot("Parts", "Genes", (Curve("mean_genes", GENES_COLOUR),), marks=(IRREDUCIBLE_EVENT,)),
    Plot("Parts", "Found so far", (Curve("irreducible", OPTIMUM_COLOUR),)),
)
MILESTONE = Milestone("first_irreducible", "irreducible", low=1)


def measure(state: IceState) -> NDArray[np.float64]:
    row, room = np.empty(len(METRICS)), np.empty_like(state.slots)
    write_row(row, state.individuals, state.ranking, state.tally, room)
    return row


@kernel
def write_row(
    row: NDArray[np.float64],
    individuals: Individuals,
    ranking: Ranking,
    tally: Record,
    fitnesses: NDArray[np.int64],
) -> None:
    """Fill a row of metrics. `fitnesses` is scratch space, with one entry per board."""
    genes = 0
    for place in range(len(fitnesses)):
        fitnesses[place] = individuals[ranking[place]]["fitness"]
        genes += individuals[ranking[place]]["length"]
    summarise(row, fitnesses, tally["evaluations"])
    row[BALL_VALUE] = tally["ball"]
    row[IRREDUCIBLE] = tally["irreducible"]
    row[MEAN_GENES] = genes / len(fitnesses)
