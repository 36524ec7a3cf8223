"""Going through a run's past again on a copy, to see all that its records have forgotten."""

from collections.abc import Callable, Iterable, Iterator
from typing import Protocol, TypeVar

import numpy as np

from ..errors import SandboxError
from ..kit.report import Report
from .origin import Moment
from .timeline import Progress, Timeline


class Record(Protocol):
    def add(self, reports: Iterable[Report]) -> None: ...


R = TypeVar("R", bound=Record)


class ReplayError(SandboxError):
    """A replay did not repeat the run."""


class Replay:
    """Replays a copy of a run from before step `since`, or as early as it can, to its present.

    The run itself is left as it is.
    """

    def __init__(self, timeline: Timeline, since: int = 0) -> None:
        self._original, self.run = timeline, timeline.branch(since)
        self.run.threads = timeline.threads
        self.run.checkpoints.budget = 0  # it never goes back
        # A reopened save's past is unproved until a replay has matched its digests.
        self._marks = [mark for mark in timeline.unproved.digests if mark.moment > self.run.moment]
        # This one has the births of those alive at the start.
        self.lineage = (self.run if self._marks else timeline).run_log.lineage

    def reports(self, enough: Callable[[int], bool] = lambda step: False) -> Iterator[Report]:
        """Yield every report in order, up to the present or to a step that is `enough`.

        Raises ReplayError if they turn out not to be the run's own.
        """
        for mark in self._marks:
            while self.run.moment < mark.moment:
                yield from self._stride(mark.moment)
            self._check(self.run.simulation.digest() == mark.digest)
        while self.run.moment < self._original.moment:
            if enough(self.run.step):
                return
            yield from self._stride(self._original.moment)
        living = self.run.simulation.living()
        self._check(np.array_equal(living, self._original.simulation.living()))

    def _stride(self, goal: Moment) -> list[Report]:
        self.run.end = goal
        self._check(self.run.can_go_on)
        return self.run.stride(goal.step - self.run.step).reports

    def _check(self, same: bool) -> None:
        if not same:
            why = self._original.unproved.reason or "the world does not repeat itself"
            raise ReplayError(f"{why}, and a replay differs by step {self.run.step:,}")


def record_of_past(
    timeline: Timeline, begin: Callable[[Replay], R], progress: Progress | None = None
) -> tuple[R, int, str]:
    """Give all of a run's past that can be replayed to a record, which `begin` makes.

    Return the record, the step at which it begins, and a colon and the reason if any past is lost.
    """

    def replayed_from(since: int) -> R:
        replay = Replay(timeline, since)
        record = begin(replay)
        for report in replay.reports():
            record.add([report])
            if progress:
                progress(replay.run.step, timeline.step)
        return record

    try:
        why = f": {timeline.cut.reason}" if timeline.cut else ""
        return replayed_from(0), timeline.first.step, why
    except ReplayError as error:
        if not timeline.unproved.digests:
            raise
        start = timeline.unproved.digests[-1].moment.step
        return replayed_from(start + 1), start, f": {error}"
