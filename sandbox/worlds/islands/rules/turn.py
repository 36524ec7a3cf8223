"""A turn: all decide from the same state, contests are settled by lot, and then all act.

No kernel here allocates. Python makes room first, and `take_turns` stops when it runs short.
"""

import numpy as np
from numpy.typing import NDArray

from sandbox.compiler.decorators import atomic_add, entry, inlined

from ..model.params import MAX_CREATURES
from ..model.records import Arrays, Rows
from .contests import bite_and_breed, claim
from .deciding import decide
from .forage import regrow
from .index import sort_carcasses, sort_creatures
from .living import live
from .turnover import add_young, rot, take_out_dead

DECIDE, BITE_AND_BREED, LIVE, TURN_OVER, SORT, FINISH = PHASES = range(6)
SHARED_PHASES = (DECIDE, LIVE, SORT)  # any number of threads may take one of these together
SHARE = 256  # creatures that a thread takes at a time


@entry
def take_turns(
    arrays: Arrays, tallies: Rows, first: int, last: int, no_outcomes: NDArray[np.int8]
) -> int:
    """Take up to one turn for each row of `tallies`, and say how many were taken.

    Of each, it takes only the phases from `first` to `last`. It stops when a species dies out, so
    that the story can see the world as it was then.
    """
    species = arrays.tally.species
    for turn in range(len(tallies)):
        if turn and (arrays.tally.species < species or not _has_room(arrays)):
            return turn
        for phase in range(first, last + 1):
            if phase in (DECIDE, LIVE):
                _take_shares(arrays, phase, no_outcomes)
            elif phase == SORT:
                _sort_and_grow(arrays)
            else:
                if phase == BITE_AND_BREED:
                    _begin_acting(arrays)
                elif phase == TURN_OVER:
                    _turn_over(arrays)
                else:
                    tallies[turn] = arrays.tally
                arrays.counters.listed = 0
                for part in arrays.parts:
                    part.taken = 0
    return len(tallies)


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
