"""Houses' metrics, plots and event kinds."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from sandbox.compiler.decorators import kernel
from sandbox.kit.ga.fitness import FITNESS_COLUMNS, fitness_metrics, fitness_plot, summarise
from sandbox.kit.metrics import Curve, Metric, Milestone

from .params import Config
from .state import Pool

EVENT_KINDS = ("record", "restart")
RECORD_EVENT, RESTART_EVENT = EVENT_KINDS
LEADER_COLOUR = "#56b4e9"

# A restart discards the population, so `best` is the fitness of the saved champion.
_best, *_population = fitness_metrics(whole=True)
METRICS = (
    replace(_best, help="The most houses that any layout has reached, restarts included."),
    *_population,
    Metric("leader", "Leader", "The most houses in the current population."),
    Metric("fresh_starts", "Fresh starts", "How many restarts there have been."),
    Metric("goal_reached", "Goal reached", "1 once the best layout meets the goal, if one is set."),
)
BEST = 0
LEADER, FRESH_STARTS, GOAL_REACHED = range(FITNESS_COLUMNS, len(METRICS))

PLOTS = (fitness_plot("Houses", Curve("leader", LEADER_COLOUR), marks=(RESTART_EVENT,)),)
MILESTONE = Milestone("goal", "goal_reached", low=1)


@kernel
def at_goal(pool: Pool, config: Config) -> bool:
    return config.goal > 0 and pool.tally[0]["record"] >= config.goal


@kernel
def measure(row: NDArray[np.float64], pool: Pool, config: Config) -> None:
    tally = pool.tally[0]
    ranked = np.empty(len(pool.ids), np.int64)
    for place in range(len(ranked)):
        ranked[place] = pool.fitness[pool.ranking[place]]
    summarise(row, ranked, tally["evaluations"])
    row[BEST], row[LEADER] = tally["record"], ranked[0]
    row[FRESH_STARTS], row[GOAL_REACHED] = tally["restarts"], at_goal(pool, config)
