"""Orbiters' metrics, plots and event kinds."""

import numpy as np
from numpy.typing import NDArray

from sandbox.kit.ga.fitness import (
    BEST_COLOUR,
    FITNESS_COLUMNS,
    OPTIMUM_COLOUR,
    fitness_metrics,
    fitness_plot,
    summarise,
)
from sandbox.kit.metrics import Curve, Metric, Milestone, Plot

from .genome import SPREAD
from .params import OrbitersParams
from .scoring import meets_goal
from .state import OrbitersState

EVENT_KINDS = ("record", "goal", "one place")
RECORD_EVENT, GOAL_EVENT, ONE_PLACE_EVENT = EVENT_KINDS

METRICS = (
    *fitness_metrics(whole=True),
    Metric("spread", "Best Wave", "The best Wave's spread, in radians.", whole=False),
    Metric("least_spread", "Narrowest", "The least spread of any Wave.", whole=False),
    Metric("most_spread", "Widest", "The greatest spread of any Wave.", whole=False),
    Metric("places", "Places", "How many places the Waves launch from."),
    Metric("best_ever", "Best ever", "The fitness of the best Orbiter found so far."),
    Metric("miss", "Miss", "In artillery, the best Orbiter's miss in pixels.", whole=False),
    Metric("solved", "Solved", "1 once an Orbiter hits the target or reaches the longest flight."),
)

PLOTS = (
    fitness_plot("Steps flown, or points", marks=(GOAL_EVENT,)),
    Plot(
        "Fitness",
        "Spread (radians)",
        (Curve("spread", BEST_COLOUR),),
        band=("least_spread", "most_spread"),
        band_title="All Waves",
        log=True,
    ),
    Plot("Search", "Launch places", (Curve("places", OPTIMUM_COLOUR),), marks=(ONE_PLACE_EVENT,)),
    Plot("Search", "Miss (pixels)", (Curve("miss", BEST_COLOUR),), marks=(GOAL_EVENT,)),
)

MILESTONE = Milestone("solved", "solved", low=1)


def measure(state: OrbitersState, params: OrbitersParams) -> NDArray[np.float64]:
    row = np.empty(len(METRICS))
    summarise(row, state.waves.fitness, state.evaluations)
    spreads, champion = state.waves.genes[:, SPREAD], state.champion
    row[FITNESS_COLUMNS:] = (
        spreads[0],
        spreads.min(),
        spreads.max(),
        state.waves.places,
        max(champion.fitness, state.waves.fitness[0]),
        champion.flight["miss"] if params.artillery else np.nan,
        meets_goal(champion.flight, params),
    )
    return row
