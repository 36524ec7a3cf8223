"""Build a run's reports and events, and the reason that it ended."""

import numpy as np

from sandbox.kit.ga.population import births_of, deaths_of
from sandbox.kit.genome import Genomes
from sandbox.kit.report import Event, Report

from .breeding import Turnover
from .metrics import GOAL_EVENT, RECORD_EVENT
from .params import OrbitersParams
from .scoring import meets_goal, outcome
from .state import OrbitersState, Waves
from .view import inspect


def report_of(turnover: Turnover, born: Waves, step: int, params: OrbitersParams) -> Report:
    offspring, leaving = turnover.offspring, turnover.leaving
    return Report(
        births=births_of(
            born.ids, step, offspring.operators, offspring.parent_ids, note=born.fitness
        ),
        genomes=Genomes.from_rows(born.genes.view(np.uint8)),
        deaths=deaths_of(np.sort(leaving.ids), step, turnover.cause),
        last_record=lambda id: inspect(leaving, id, params),
    )


def announcement(state: OrbitersState, params: OrbitersParams) -> Event:
    flight, wave = state.champion.flight, int(state.champion.orbiter.ids[0])
    kind = GOAL_EVENT if meets_goal(flight, params) else RECORD_EVENT
    place = (float(flight["x"]), float(flight["y"]))
    return Event(state.step, kind, f"An Orbiter of Wave {wave} {outcome(flight)}", place, wave)


def ending(state: OrbitersState, params: OrbitersParams) -> str | None:
    flight = state.champion.flight
    if not (params.stop_at_goal and meets_goal(flight, params)):
        return None
    remedy = "Move the target" if params.artillery else "Raise the longest flight, move a body"
    return f"An Orbiter {outcome(flight)}. {remedy} or switch off “Stop at the goal” to go on."
