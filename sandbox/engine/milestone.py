"""When a run first reached its world's milestone. A thinned history may have lost that step."""

import math
from dataclasses import dataclass

from ..kit.metrics import Milestone
from ..records.history import MetricRows


def first_reached(milestone: Milestone | None, rows: MetricRows) -> float:
    """The first of these steps at which the milestone holds, or NaN."""
    if milestone is None:
        return math.nan
    return rows.first_step(rows.between(milestone.metric, milestone.low, milestone.high))


@dataclass
class MilestoneWatch:
    milestone: Milestone | None
    step: int | None = None

    def add(self, rows: MetricRows) -> None:
        """Look at the rows of new steps. They replace any future that the run had there."""
        if self.step is None or self.step >= rows.steps[0]:
            reached = first_reached(self.milestone, rows)
            self.step = None if math.isnan(reached) else int(reached)

    def reached_by(self, step: int) -> int | None:
        """Return the step at which the milestone was reached, unless that is after `step`."""
        return self.step if self.step is not None and self.step <= step else None
