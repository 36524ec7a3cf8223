"""Copies of a run's past states, spaced by computing time and kept within a memory budget."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from threading import Thread
from time import perf_counter
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ..util.files import MEGABYTE
from ..util.packing import Packed
from .origin import Moment
from .simulation import Simulation

BUDGET = 256 * MEGABYTE
FEWEST, MOST = 4, 512  # a world too large for the budget still keeps the fewest, compressed
ENOUGH = 128  # more than this are kept only while they fit in a quarter of the budget
LEAST_WORK = 0.1  # seconds of stepping between two checkpoints
WORK_PER_COST = 30


@dataclass(frozen=True, eq=False)
class Checkpoint:
    moment: Moment
    packed: Packed
    living: NDArray[np.int64]  # the lineage keeps their ancestry, which a replay needs

    @classmethod
    def of(cls, simulation: Simulation, moment: Moment) -> Self:
        return cls(moment, simulation.packed(), simulation.living())

    @property
    def size(self) -> int:
        return self.packed.size + self.living.nbytes

    @property
    def alive(self) -> int:
        return len(self.living)


def work_between(earlier: Moment, later: Moment, alive: int) -> int:
    """Estimate the work of replaying a stretch, in steps of single individuals."""
    return (later.tick - earlier.tick) * (alive + 1)


class Checkpoints:
    """A run's checkpoints, in order of time. The first and the last are never thinned away."""

    def __init__(self, budget: int = BUDGET) -> None:
        self.budget = budget
        self.fork: Moment | None = None  # thinned away last, since comparisons begin there
        self._checkpoints: list[Checkpoint] = []
        self._work_left = LEAST_WORK
        self._compressed: set[Moment] = set()

    def __iter__(self) -> Iterator[Checkpoint]:
        return iter(self._checkpoints)

    def __len__(self) -> int:
        return len(self._checkpoints)

    @property
    def size(self) -> int:
        return sum(checkpoint.size for checkpoint in self._checkpoints)

    def due_after(self, seconds: float) -> bool:
        """Add that much stepping time, and return whether another checkpoint is due."""
        self._work_left -= seconds
        return self._work_left <= 0

    def take(self, simulation: Simulation, moment: Moment) -> Checkpoint:
        began = perf_counter()
        place = self._place(moment)
        if place and self._checkpoints[place - 1].moment == moment:
            checkpoint = self._checkpoints[place - 1]
        else:
            checkpoint = Checkpoint.of(simulation, moment)
            self.add(checkpoint)
        self._work_left = max(LEAST_WORK, WORK_PER_COST * (perf_counter() - began))
        return checkpoint

    def add(self, checkpoint: Checkpoint) -> None:
        """Keep a checkpoint, in place of any that there is of its moment."""
        place = self._place(checkpoint.moment)
        is_known = place > 0 and self._checkpoints[place - 1].moment == checkpoint.moment
        self._checkpoints[place - is_known : place] = [checkpoint]
        size = self.size
        while len(self) > (MOST if 4 * size <= self.budget else ENOUGH) or (
            len(self) > FEWEST and size > self.budget
        ):
            size -= self._drop_one(sparing=checkpoint).size
        if size > self.budget:
            self._compress(sparing=checkpoint)

    def latest(self, moment: Moment) -> Checkpoint | None:
        """Return the last checkpoint at or before `moment`."""
        place = self._place(moment)
        return self._checkpoints[place - 1] if place else None

    def between(self, first: Moment, last: Moment) -> "Checkpoints":
        """Make another list, which shares the checkpoints from `first` to `last`."""
        part = Checkpoints(self.budget)
        part.fork = self.fork
        part._checkpoints = [each for each in self if first <= each.moment <= last]
        part._compressed = {each for each in self._compressed if first <= each <= last}
        return part

    def thin(self, most: int) -> None:
        while len(self) > most:
            self._drop_one()

    def _place(self, moment: Moment) -> int:
        return bisect_right(self._checkpoints, moment, key=lambda checkpoint: checkpoint.moment)

    def _compress(self, sparing: Checkpoint) -> None:
        """Compress checkpoints in the background, except the newest, which is soon replaced."""
        others = {each.moment: each.packed for each in self._checkpoints if each is not sparing}
        for moment in others.keys() - self._compressed:
            Thread(target=others[moment].compress, name="compress", daemon=True).start()
        self._compressed = set(others)

    def _drop_one(self, sparing: Checkpoint | None = None) -> Checkpoint:
        """Drop the checkpoint whose loss leaves the shortest replay."""
        kept = self._checkpoints

        def loss(at: int) -> tuple[bool, int]:
            replay = work_between(kept[at - 1].moment, kept[at + 1].moment, kept[at].alive)
            return kept[at].moment == self.fork, replay

        inner = (at for at in range(1, len(kept) - 1) if kept[at] is not sparing)
        return kept.pop(min(inner, key=loss))
