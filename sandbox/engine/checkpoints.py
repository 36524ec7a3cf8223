"""Copies of a run's past states, spaced by computing time and kept within a memory budget."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from threading import Thread
from time import perf_counter

import numpy as np
from numpy.typing import NDArray

from ..util.files import MEGABYTE
from ..util.packing import Packed
from .origin import Moment
from .simulation import Simulation

BUDGET = 64 * MEGABYTE
FEWEST, MOST = 4, 512  # a world too large for the budget still keeps the fewest, compressed
LEAST_WORK = 0.1  # seconds of stepping between two checkpoints
WORK_PER_COST = 30


@dataclass(frozen=True)
class Checkpoint:
    moment: Moment
    packed: Packed
    living: NDArray[np.int64]  # the lineage keeps their ancestry, which a replay needs

    @property
    def size(self) -> int:
        return self.packed.size + self.living.nbytes


class Checkpoints:
    """A run's checkpoints, in order of time. The first and the last are never thinned away."""

    def __init__(self, budget: int = BUDGET) -> None:
        self.budget = budget
        self._checkpoints: list[Checkpoint] = []
        self._work_left = LEAST_WORK
        self._compressed: set[Moment] = set()

    def __iter__(self) -> Iterator[Checkpoint]:
        return iter(self._checkpoints)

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
            checkpoint = Checkpoint(moment, simulation.packed(), simulation.living())
            self.add(checkpoint)
        self._work_left = max(LEAST_WORK, WORK_PER_COST * (perf_counter() - began))
        return checkpoint

    def add(self, checkpoint: Checkpoint) -> None:
        self._checkpoints.insert(self._place(checkpoint.moment), checkpoint)
        while len(self._checkpoints) > MOST or (
            len(self._checkpoints) > FEWEST and self.size > self.budget
        ):
            self._drop_one(sparing=checkpoint)
        if self.size > self.budget:
            self._compress(sparing=checkpoint)

    def latest(self, moment: Moment) -> Checkpoint:
        """Return the last checkpoint at or before `moment`."""
        return self._checkpoints[self._place(moment) - 1]

    def cut(self, moment: Moment) -> None:
        """Forget all that came after `moment`."""
        del self._checkpoints[self._place(moment) :]
        self._compressed = {each for each in self._compressed if each <= moment}

    def _place(self, moment: Moment) -> int:
        return bisect_right(self._checkpoints, moment, key=lambda checkpoint: checkpoint.moment)

    def _compress(self, sparing: Checkpoint) -> None:
        """Compress checkpoints in the background, except the newest, which is soon replaced."""
        others = {each.moment: each.packed for each in self._checkpoints if each is not sparing}
        for moment in others.keys() - self._compressed:
            Thread(target=others[moment].compress, name="compress", daemon=True).start()
        self._compressed = set(others)

    def _drop_one(self, sparing: Checkpoint) -> None:
        """Drop the checkpoint whose loss leaves the smallest gap."""
        ticks = [checkpoint.moment.tick for checkpoint in self._checkpoints]
        inner = (at for at in range(1, len(ticks) - 1) if self._checkpoints[at] is not sparing)
        del self._checkpoints[min(inner, key=lambda at: ticks[at + 1] - ticks[at - 1])]
