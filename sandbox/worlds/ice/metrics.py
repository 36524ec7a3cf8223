"""ICE's metrics and plots, and the events that can be read from them."""

import numpy as np
from numpy.typing import NDArray

from sandbox.fitness import OPTIMUM_COLOUR, fitness_metrics, fitness_plot
from sandbox.metrics import Curve, Metric, Milestone, Plot
from sandbox.report import Event

from . import evolution
from .state import IceState

BALL_COLOUR = "#cc79a7"
GENES_COLOUR = "#56b4e9"
IRREDUCIBLE, BALL, RECORD, ALL_DEAD, RESET = EVENT_KINDS = (
    "irreducible",
    "ball",
    "record",
    "all dead",
    "reset",
)

METRICS = (
    *fitness_metrics(whole=True),
    Metric("ball_value", "Ball's value", "What the ball is now worth as it enters the board."),
    Metric("irreducible", "Irreducible", "How many irreducible individuals were found so far."),
    Metric("mean_genes", "Mean genes", "The mean length of a genome.", whole=False),
)
PLOTS = (
    fitness_plot("Fitness", Curve("ball_value", BALL_COLOUR), marks=(IRREDUCIBLE,)),
    Plot("Parts", "Genes", (Curve("mean_genes", GENES_COLOUR),), marks=(IRREDUCIBLE,)),
    Plot("Parts", "Found so far", (Curve("irreducible", OPTIMUM_COLOUR),)),
)
MILESTONE = Milestone("first_irreducible", "irreducible", low=1)
_BEST_COLUMN = 0


def measure(state: IceState) -> NDArray[np.float64]:
    row, room = np.empty(len(METRICS)), np.empty_like(state.slots)
    evolution.measure(row, state.individuals, state.ranking, state.tally, room)
    return row


def happenings(before: IceState, rows: NDArray[np.float64]) -> list[Event]:
    """The records, drops of the ball and wipe-outs in the generations that followed `before`."""
    start = measure(before)
    best = np.append(start[_BEST_COLUMN], rows[:, _BEST_COLUMN])
    ball = np.append(start[evolution.BALL_COLUMN], rows[:, evolution.BALL_COLUMN])
    record = np.maximum(
        np.maximum.accumulate(best), before.tally["best_ever"]["individual"]["fitness"]
    )
    kinds = (
        (BALL, ball[1:] < ball[:-1], "The ball's value drops to {ball:,.0f}."),
        (RECORD, record[1:] > record[:-1], "A new best fitness: {best:,.0f}."),
        (ALL_DEAD, (best[1:] == 0) & (best[:-1] > 0), "Every board is dead: none scores enough."),
    )
    events = [
        Event(before.step + index, kind, text.format(ball=ball[index], best=best[index]))
        for kind, happened, text in kinds
        for index in (np.flatnonzero(happened) + 1).tolist()
    ]
    return sorted(events, key=lambda event: event.step)


def announcement(state: IceState, found_before: int) -> list[Event]:
    """The event of the first irreducible individual, if it has only now been found."""
    if found_before or not state.tally["irreducible"]:
        return []
    find = state.tally["first_irreducible"]
    individual = find["individual"]
    text = (
        f"Board {individual['id']} is irreducibly complex: with a ball worth {find['ball']:,} its "
        f"fitness is {individual['fitness']:,}, and 0 without any one of its "
        f"{individual['length']} genes."
    )
    return [Event(state.step, IRREDUCIBLE, text, individual=int(individual["id"]), pause=True)]
