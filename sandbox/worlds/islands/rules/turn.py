"""A turn: all decide from the same state, contests are settled by lot, and then all act.

No kernel here allocates. Python makes room first, and `take_turns` stops when it runs short.

Thread 0 leads, and could take the whole turn alone. It opens each phase that can be shared, and any
other thread that is free joins in. So it waits only for work that a helper has already begun.
"""

import numpy as np
from numpy.typing import NDArray

from sandbox.compiler.decorators import CACHE_LINE, atomic_add, entry, inlined, inner
from sandbox.compiler.waiting import give_way, ordered_add, ordered_read

from ..model.params import MAX_CREATURES
from ..model.records import Arrays, Record, Rows
from .contests import bite_and_breed, claim
from .deciding import decide
from .forage import regrow
from .index import sort_carcasses, sort_creatures
from .living import live
from .turnover import add_young, rot, take_out_dead

PHASE_COUNT = 3  # that threads share; the leader alone does what lies between them
DECIDE, LIVE, SORT = range(PHASE_COUNT)
SHARE = 64  # creatures that a thread takes at a time

# The threads signal with two counters. GATE rises as each phase opens, and again as it closes.
# INSIDE counts the helpers in the phase. Either is set to STOPPED to end all waiting on it.
SIGNAL = np.dtype({"names": ["count"], "formats": ["i8"], "itemsize": CACHE_LINE}, align=True)
GATE, INSIDE = range(2)
STOPPED = -(2**40)


@entry
def take_turns(arrays: Arrays, tallies: Rows, signals: Rows, no_outcomes: NDArray[np.int8]) -> int:
    """Take up to one turn for each row of `tallies`, and say how many were taken.

    It stops when a species dies out, so that the story can see the world as it was then. On any
    thread but the first, it helps with that thread's turns instead.
    """
    gate, inside = signals[GATE], signals[INSIDE]
    if arrays.thread:
        _help(arrays, gate, inside, no_outcomes)
        return 0
    species, taken = arrays.tally.species, 0
    while taken < len(tallies):
        for phase in range(PHASE_COUNT):
            arrays.counters.listed = 0
            for part in arrays.parts:
                part.taken = 0
            ordered_add(gate, 1)
            _work(arrays, phase, no_outcomes)
            ordered_add(gate, 1)
            while ordered_read(inside) > 0:
                give_way()
            if phase == DECIDE:
                _begin_acting(arrays)
            elif phase == LIVE:
                _turn_over(arrays)
        tallies[taken] = arrays.tally
        taken += 1
        if arrays.tally.species < species or not _has_room(arrays):
            break
    ordered_add(gate, STOPPED)
    return taken


def has_room(arrays: Arrays) -> bool:
    """Whether the run goes on, and the arrays could take a birth, death and bite for everyone."""
    tally, living = arrays.tally, arrays.tally["creatures"]
    return bool(
        living < arrays.constants["population_limit"]
        and tally["carcasses"] < MAX_CREATURES
        and 2 * living <= len(arrays.creatures)
        and tally["carcasses"] + living <= len(arrays.carcasses)
        and max(tally["born_rows"], tally["dead_rows"]) + living <= len(arrays.born)
        and tally["pair_rows"] + living * arrays.constants["is_diploid"] <= len(arrays.chromosomes)
        and tally["bite_rows"] + living <= len(arrays.bites)
    )


_has_room = inlined(has_room)


@inlined
def _help(arrays: Arrays, gate: Record, inside: Record, no_outcomes: NDArray[np.int8]) -> None:
    joined = 0
    while True:
        now = ordered_read(gate)
        if now < 0:
            return
        if now == joined or now % 2 == 0:
            give_way()
            continue
        joined = now
        ordered_add(inside, 1)
        if ordered_read(gate) == now:  # or else the leader has gone on, without seeing this thread
            _work(arrays, now // 2 % PHASE_COUNT, no_outcomes)
        ordered_add(inside, -1)


@inner
def _work(arrays: Arrays, phase: int, no_outcomes: NDArray[np.int8]) -> None:
    """Work on a phase until none of it is left to begin."""
    if phase == SORT:
        _sort_and_grow(arrays)
    else:
        _take_shares(arrays, phase, no_outcomes)


@inlined
def _take_shares(arrays: Arrays, phase: int, no_outcomes: NDArray[np.int8]) -> None:
    """A thread begins with its own part of the map, which its cache holds. Then it helps others."""
    threads, living = len(arrays.parts), arrays.tally.creatures
    for each in range(arrays.thread, arrays.thread + threads):
        part = each % threads
        start, end = living * part // threads, living * (part + 1) // threads
        while True:
            first = start + atomic_add(arrays.parts[part], "taken", SHARE)
            last = min(first + SHARE, end)
            if first >= last:
                break
            if phase == DECIDE:
                decide(arrays, first, last, no_outcomes)
                claim(arrays, first, last)
            else:
                live(arrays, first, last)


@inlined
def _begin_acting(arrays: Arrays) -> None:
    tally = arrays.tally
    tally.step += 1
    tally.creature_turns += tally.creatures
    arrays.counters.first_young = tally.born_rows
    bite_and_breed(arrays)


@inlined
def _turn_over(arrays: Arrays) -> None:
    counters, acted = arrays.counters, arrays.tally.creatures
    rot(arrays)
    take_out_dead(arrays)
    add_young(arrays, counters.first_young, acted)
    counters.written = acted + arrays.tally.born_rows - counters.first_young


@inlined
def _sort_and_grow(arrays: Arrays) -> None:
    """Three jobs that do not depend on each other."""
    while True:
        job = atomic_add(arrays.parts[0], "taken", 1)
        if job == 0:
            sort_creatures(arrays, arrays.counters.written)
        elif job == 1:
            sort_carcasses(arrays)
        elif job == 2:
            regrow(arrays)
        else:
            return
