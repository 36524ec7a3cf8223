"""The next generation, with its flights traced, for the window to act out."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from .evolution import generation
from .flight import Trace, trace
from .params import OrbitersParams
from .state import OrbitersState, Waves
from .view import OrbitersView, view

TRACE_EVERY = 3
MAX_TRACED_STEPS = 50_000
MAX_POINTS = 2_000_000  # past this, only some of each child's Orbiters are traced


@dataclass(frozen=True)
class Rehearsal:
    before: OrbitersView
    after: OrbitersView
    leaving: Waves
    children: Waves
    births: NDArray[np.void]  # a row for each child
    flights: Trace  # as many for each child, its best first


def rehearse(state: OrbitersState, params: OrbitersParams, rng: Generator) -> Rehearsal:
    before = view(state, params)
    report = generation(state, params, rng)
    after = view(state, params)
    born = after.waves.without(before.waves)
    children = born[np.argsort(born.ids)]
    horizon = min(int(children.flights["steps"].max()), MAX_TRACED_STEPS)
    each = MAX_POINTS * TRACE_EVERY // (horizon * len(children))
    flights = trace(leading_flights(children, each), after.course, TRACE_EVERY, horizon)
    leaving = before.waves.without(after.waves)
    return Rehearsal(before, after, leaving, children, report.births, flights)


def leading_flights(waves: Waves, most: int) -> NDArray[np.void]:
    """Each Wave's best flight, and then a fair sample of its others: `most` in all, or one."""
    others = np.arange(waves.scores.shape[1]) != waves.scores.argmax(axis=1, keepdims=True)
    order = np.argsort(others, axis=1, kind="stable")
    return np.take_along_axis(waves.flights, order[:, : max(most, 1)], axis=1)
