"""Build a run's events and the last records of removed boards."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from sandbox.kit.report import Event, Inspection, Report

from .metrics import (
    ALL_DEAD_EVENT,
    BALL_EVENT,
    BALL_VALUE,
    BEST,
    IRREDUCIBLE_EVENT,
    RECORD_EVENT,
    measure,
)
from .state import IceState, genome_of
from .view import Board, describe


def events_of(before: IceState, rows: NDArray[np.float64]) -> list[Event]:
    """The events since `before`: new records, drops in the ball's value, and all boards dead."""
    start = measure(before)
    best = np.append(start[BEST], rows[:, BEST])
    ball = np.append(start[BALL_VALUE], rows[:, BALL_VALUE])
    record = np.maximum(
        np.maximum.accumulate(best), before.tally["best_ever"]["individual"]["fitness"]
    )
    kinds = (
        (BALL_EVENT, ball[1:] < ball[:-1], "The ball's value drops to {ball:,.0f}."),
        (RECORD_EVENT, record[1:] > record[:-1], "A new best fitness: {best:,.0f}."),
        (
            ALL_DEAD_EVENT,
            (best[1:] == 0) & (best[:-1] > 0),
            "Every board is dead: none scores enough.",
        ),
    )
    events = [
        Event(before.step + index, kind, text.format(ball=ball[index], best=best[index]))
        for kind, happened, text in kinds
        for index in (np.flatnonzero(happened) + 1).tolist()
    ]
    return sorted(events, key=lambda event: event.step)


def announcement(state: IceState, found_before: int) -> list[Event]:
    """The event for the first irreducible board, if it has just been found."""
    if found_before or not state.tally["irreducible"]:
        return []
    find = state.tally["first_irreducible"]
    individual = find["individual"]
    text = (
        f"Board {individual['id']} is irreducibly complex: with a ball worth {find['ball']:,} its "
        f"fitness is {individual['fitness']:,}, and 0 without any one of its "
        f"{individual['length']} genes."
    )
    id = int(individual["id"])
    return [Event(state.step, IRREDUCIBLE_EVENT, text, individual=id, pause=True)]


def final_inspection(
    before: IceState, since: Report | None = None
) -> Callable[[int], Inspection | None]:
    """Return a function that describes a board from `before`, or one born in `since`."""
    report = since or Report()

    def last_record(id: int) -> Inspection | None:
        place = before.rank_of(id)
        born = np.flatnonzero(report.births["id"] == id)
        if place is not None:
            genome = genome_of(before.ranked()[place])
        elif len(born):
            genome = report.genomes[int(born[0])]
        else:
            return None
        # A board that leaves in a generation was last scored in the one before.
        died = report.deaths["step"][report.deaths["id"] == id]
        row = int(died[0]) - before.step - 2 if len(died) else -1
        ball = int(report.metrics[row, BALL_VALUE]) if row >= 0 else before.ball
        return describe(Board.evaluated(id, genome, ball), "No longer in the population")

    return last_record
