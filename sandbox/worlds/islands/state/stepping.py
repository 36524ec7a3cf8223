"""Taking turns: the kernels, then the records of species."""

from functools import partial
from time import perf_counter

import numpy as np

from sandbox.kit.report import Event
from sandbox.util.threads import Teamwork, run_with_helpers, thread_count

from ..model.params import IslandsParams
from ..model.records import TALLY, Arrays, Rows
from ..rules.turn import INSIDE, SIGNAL, STOPPED, take_turns
from ..species import abundance
from ..species.divide import divide_of
from ..species.survey import count_deaths, mark_extinct, survey
from . import recent
from .notes import VISIT_EVERY
from .state import IslandsState, aligned, for_threads

CREATURES_PER_THREAD = 250
LEAST_TO_SHARE = 6_000  # creature-turns; for fewer, waking a thread costs more than it saves
_NO_OUTCOMES = np.empty(0, np.int8)


def run(
    state: IslandsState, params: IslandsParams, salt: int, steps: int
) -> tuple[Rows, Rows, Rows, list[Event]]:
    """Take from 1 to `steps` turns. Gives each turn's tally, the born, the dead, and events."""
    start, arrays, state.salt = state.step, state.arrays(params, salt), salt
    stops = (abundance.STAGE, params.survey_every, recent.SPAN, VISIT_EVERY)
    tallies = np.empty(min(steps, *(every - start % every for every in stops)), TALLY)
    tallies = tallies[: _take(arrays, tallies, state.teamwork)]
    born, dead = arrays.born[: state.tally["born_rows"]], arrays.dead[: state.tally["dead_rows"]]
    born = born.take(born["id"].argsort())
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


def _take(arrays: Arrays, tallies: Rows, teamwork: Teamwork) -> int:
    arrays.eaten[:] = 0
    living, before = int(arrays.tally["creatures"]), int(arrays.tally["creature_turns"])
    most = living // CREATURES_PER_THREAD
    if living * len(tallies) < LEAST_TO_SHARE or thread_count(most) == 1:
        return take_turns(arrays, tallies, np.zeros(2, SIGNAL), _NO_OUTCOMES)
    threads, began = teamwork.size(most), perf_counter()
    taken = _take_together(arrays, tallies, threads)
    teamwork.record(threads, (perf_counter() - began) / (arrays.tally["creature_turns"] - before))
    return taken


def _take_together(arrays: Arrays, tallies: Rows, threads: int) -> int:
    own, signals = for_threads(arrays, threads), aligned(2, SIGNAL)
    counts = signals["count"]

    def take(each: Arrays) -> int:
        try:
            return take_turns(each, tallies, signals, _NO_OUTCOMES)
        except BaseException:
            counts[INSIDE] = STOPPED  # or the leader would wait for this thread for ever
            raise

    lead, *helpers = (partial(take, each) for each in own)
    taken = run_with_helpers(lead, helpers, partial(counts.fill, STOPPED))
    for each in own:
        arrays.eaten[:] += each.eaten
    return taken
