"""Time in generations, for a world whose steps are turns and whose generations overlap."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ...engine.lesson import GENERATION
from ...engine.origin import AnyOrigin
from ...engine.timeline import Timeline
from ...records.columns import metric_values
from ...records.history import MetricRows
from .curves import Values


@dataclass(frozen=True)
class Clock:
    """The generation that a run had reached at each of some steps.

    That is the mean generation of the living. It stands still while that mean dips, as it does
    when newcomers arrive, and after the last creature has died.
    """

    steps: NDArray[np.int64]
    generations: Values

    @classmethod
    def of(cls, steps: NDArray[np.int64], means: Values) -> Self | None:
        """Make a run's clock, or return None if its start was not recorded, as in an old save."""
        known = np.isfinite(means)
        return cls(steps[known], np.maximum.accumulate(means[known])) if known[:2].any() else None

    @classmethod
    def of_rows(cls, rows: MetricRows) -> Self | None:
        return cls.of(rows.steps, metric_values(rows, GENERATION))

    @classmethod
    def mean_of(cls, clocks: Sequence[Self]) -> Self | None:
        """Average some runs' clocks, at each step over those that have come so far."""
        if not clocks:
            return None
        steps = max((each.steps for each in clocks), key=lambda steps: steps[-1])
        return cls.of(steps, np.nanmean([each.at(steps) for each in clocks], axis=0))

    def at(self, steps: ArrayLike) -> Values:
        """The generation at each step. It is NaN at a step that the run has not reached."""
        return np.asarray(np.interp(np.asarray(steps), self.steps, self.generations, right=np.nan))

    def reaches(self, generations: ArrayLike) -> Values:
        """The step at which the run reached each generation, or NaN if it has not."""
        reached, first = np.unique(self.generations, return_index=True)
        return np.asarray(
            np.interp(np.asarray(generations), reached, self.steps[first], np.nan, np.nan)
        )

    def matching(self, other: Self, steps: ArrayLike) -> Values:
        """The steps at which this run was in the generation that the other was in at those steps.

        Past the last generation that both have reached, the two keep the same pace.
        """
        first = max(self.generations[0], other.generations[0])
        last = max(first, min(self.generations[-1], other.generations[-1]))
        shared = np.append(np.arange(first, last), last)
        own, theirs = self.reaches(shared), other.reaches(shared)
        return np.asarray(steps + np.interp(np.asarray(steps), theirs, np.nan_to_num(own - theirs)))


def counts_generations(origin: AnyOrigin) -> bool:
    """Whether a run's time is shown in generations, where its world records them."""
    handout = origin.briefing.handout
    return handout is not None and handout.lesson.generations


def clock_of(timeline: Timeline) -> Clock | None:
    """The clock of a lesson's run, as far as it has ever gone. Other runs have none."""
    if not counts_generations(timeline.origin):
        return None
    rows = timeline.history
    if timeline.step < timeline.end.step:
        rows = timeline.run_log.history.rows
    return Clock.of_rows(rows)
