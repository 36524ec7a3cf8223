"""Taking turns: the kernels, then the records of species."""

from functools import partial

import numpy as np

from sandbox.kit.report import Event
from sandbox.util.threads import run_in_parallel, thread_count

from ..model.params import IslandsParams
from ..model.records import TALLY, Arrays, Rows
from ..rules.turn import PHASES, SHARED_PHASES, has_room, take_turns
from ..species import abundance
from ..species.divide import divide_of
from ..species.survey import count_deaths, mark_extinct, survey
from . import recent
from .state import IslandsState, for_threads

CREATURES_PER_THREAD = 3_000  # with fewer, waking a thread costs more than it saves
_NO_OUTCOMES = np.empty(0, np.int8)


def run(
    state: IslandsState, params: IslandsParams, salt: int, steps: int
) -> tuple[Rows, Rows, Rows, list[Event]]:
    """Take from 1 to `steps` turns. Gives each turn's tally, the born, the dead, and events."""
    start, arrays, state.salt = state.step, state.arrays(params, salt), salt
    stops = (abundance.period_at(start + 1), params.survey_every, recent.SPAN)
    tallies = np.empty(min(steps, *(every - start % every for every in stops)), TALLY)
    tallies = tallies[: _take(arrays, tallies)]
    born, dead = arrays.born[: state.tally["born_rows"]], arrays.dead[: state.tally["dead_rows"]]
    born = born.take(np.argsort(born["id"]))
    dead = dead.take(np.lexsort((dead["id"], dead["died"])))

    abundance.record(state.species, arrays.species_counts, born, dead, start, state.step)
    state.recent.record(arrays, list(state.species.open), dead, state.step)
    state.notes.origins.inherit(born)
    count_deaths(state.species, dead)
    events = mark_extinct(state.species, arrays.species_counts, dead)
    if state.step % params.survey_every == 0:
        is_apart = np.zeros(len(state.creatures), np.bool_)
        events += survey(state.species, state.creatures, arrays.constants, state.step, is_apart)
        state.notes.origins.set_apart(state.creatures["id"][is_apart], state.step)
        state.notes.divide = divide_of(state.creatures, arrays.constants)
        state.sketch_species(params)
        state.recount()
        tallies[-1] = state.tally
    return tallies, born, dead, events


def _take(arrays: Arrays, tallies: Rows) -> int:
    arrays.eaten[:] = 0
    threads = thread_count(int(arrays.tally["creatures"]) // CREATURES_PER_THREAD)
    if threads == 1:
        return take_turns(arrays, tallies, PHASES[0], PHASES[-1], _NO_OUTCOMES)
    own, taken, species = for_threads(arrays, threads), 0, arrays.tally["species"]
    while taken < len(tallies) and arrays.tally["species"] == species:
        if taken and not has_room(arrays):
            break
        for phase in PHASES:
            rest = (tallies[taken : taken + 1], phase, phase, _NO_OUTCOMES)
            takers = own if phase in SHARED_PHASES else own[:1]
            run_in_parallel([partial(take_turns, each, *rest) for each in takers])
        taken += 1
    for each in own:
        arrays.eaten[:] += each.eaten
    return taken
