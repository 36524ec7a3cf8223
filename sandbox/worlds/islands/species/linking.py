"""Finding the groups of creatures that are linked by pairs who could breed."""

import numpy as np
from numpy.typing import NDArray

from sandbox.compiler.decorators import entry

from ..genetics.distance import can_breed
from ..model.records import NONE, Record, Rows

SAMPLE = 2048  # links are followed among this many, so that the cost grows only with the count


def linked_groups(constants: Record, creatures: Rows, rows: NDArray[np.intp]) -> NDArray[np.int64]:
    """A group's number for each of `rows`, which are in order of key.

    Beyond the sample, each joins the first in the sample that it could breed with, or is NONE.
    """
    groups = np.full(len(rows), NONE)
    _link(constants, creatures, rows, groups, np.arange(min(len(rows), SAMPLE)))
    return groups


@entry
def first_friend(constants: Record, creature: Record, creatures: Rows) -> int:
    """The first of `creatures` that it could breed with, or NONE."""
    for row in range(len(creatures)):
        if can_breed(constants, creature, creatures[row]):
            return row
    return NONE


@entry
def _link(
    constants: Record,
    creatures: Rows,
    rows: NDArray[np.intp],
    groups: NDArray[np.int64],
    queue: NDArray[np.int64],
) -> None:
    """Breadth first. `queue` holds those with a group up to `linked`, and the others after it."""
    linked, group = 0, NONE
    for at in range(len(queue)):
        if at == linked:
            linked, group = linked + 1, group + 1
        groups[queue[at]] = group
        creature = creatures[rows[queue[at]]]
        for other in range(linked, len(queue)):
            if can_breed(constants, creature, creatures[rows[queue[other]]]):
                queue[linked], queue[other] = queue[other], queue[linked]
                linked += 1
    for at in range(len(queue), len(rows)):
        for other in range(len(queue)):
            if can_breed(constants, creatures[rows[at]], creatures[rows[other]]):
                groups[at] = groups[other]
                break
