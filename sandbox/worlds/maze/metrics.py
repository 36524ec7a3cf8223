"""Maze's metrics, plots and event kinds."""

import numpy as np
from numpy.typing import NDArray

from sandbox.compiler.decorators import kernel
from sandbox.kit.ga.fitness import (
    BEST_COLOUR,
    FITNESS_COLUMNS,
    OPTIMUM_COLOUR,
    fitness_metrics,
    fitness_plot,
    summarise,
)
from sandbox.kit.metrics import Curve, Metric, Milestone, Plot

from .grid import Cells, Maze, fitness_at, route_length
from .state import RecordArray, Walkers
from .walking import is_solved

KILLED_COLOUR = "#d55e00"
CHAMPION_COLOUR = "#cc79a7"

EVENT_KINDS = ("solved", "record", "dead end", "no route")
SOLVED_EVENT, RECORD_EVENT, DEAD_END_EVENT, NO_ROUTE_EVENT = EVENT_KINDS
MILESTONE = Milestone("solved", "solved", low=1)

METRICS = (
    *fitness_metrics(whole=False),
    Metric("solved", "Solved", "1 if a walk reaches the target, else 0."),
    Metric("path_length", "Best solution", "The moves of the shortest walk that solves the maze."),
    Metric("shortest", "Shortest route", "Fewest moves that avoid all bombs; −1 if no route."),
    Metric("optimum", "Optimum", "The fitness of the best cell that can be reached.", whole=False),
    Metric("best_ever", "Best ever", "The fitness of the best genome so far.", whole=False),
    Metric("killed", "Killed", "How many of the population step on a bomb."),
)
SOLVED, PATH_LENGTH, SHORTEST, OPTIMUM, BEST_EVER, KILLED = range(FITNESS_COLUMNS, len(METRICS))

PLOTS = (
    fitness_plot(
        "−Distance to target",
        Curve("best_ever", CHAMPION_COLOUR, dashed=True),
        Curve("optimum", OPTIMUM_COLOUR, dashed=True),
        marks=(SOLVED_EVENT,),
    ),
    Plot(
        "Routes",
        "Moves",
        (Curve("path_length", BEST_COLOUR), Curve("shortest", OPTIMUM_COLOUR, dashed=True)),
    ),
    Plot("Routes", "Walks killed", (Curve("killed", KILLED_COLOUR),), marks=(DEAD_END_EVENT,)),
)


@kernel
def measure(
    row: NDArray[np.float64],
    maze: Maze,
    route: Cells,
    population: Walkers,
    champion: Walkers,
    tally: RecordArray,
) -> None:
    ranked = np.empty(len(population.ranking), np.float64)
    row[KILLED] = 0
    for place in range(len(ranked)):
        walker = population.records[population.ranking[place]]
        ranked[place] = walker["fitness"]
        row[KILLED] += walker["killed"]
    summarise(row, ranked, tally[0]["evaluations"])
    row[SOLVED], row[PATH_LENGTH] = 0, np.nan
    if is_solved(population):
        row[SOLVED], row[PATH_LENGTH] = 1, population.records[population.ranking[0]]["moves"]
    row[SHORTEST] = route_length(route, maze.target)
    row[OPTIMUM] = fitness_at(maze.columns, np.int64(route[-1]), maze.target)  # type: ignore[arg-type]
    row[BEST_EVER] = champion.records[0]["fitness"]
