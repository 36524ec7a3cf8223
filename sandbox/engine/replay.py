"""Going through a run's past again on a copy, to see all that its records have forgotten."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Protocol, TypeVar

import numpy as np

from ..errors import SandboxError
from ..kit.report import Report
from ..records.lineage import Lineage
from .checkpoints import Checkpoint, Checkpoints
from .cursor import Cursor, Progress
from .future import Landmark, Recording
from .origin import Moment
from .run_log import RunLog
from .simulation import Simulation


class Record(Protocol):
    def add(self, reports: Iterable[Report]) -> None: ...


R = TypeVar("R", bound=Record)
T = TypeVar("T")


class ReplayError(SandboxError):
    """A replay did not repeat the run. `landmark` is the one of a save that it missed, if any."""

    landmark: Landmark | None = None


def cursor_before(run: Cursor, step: int) -> tuple[Cursor, Lineage]:
    """Make a cursor on a copy of a run, standing before `step` or else at the first moment.

    The lineage that comes with it has the births of those who are alive there.
    """
    future, first = run.future, run.first
    known = [*run.checkpoints, *(each.stored for each in future.landmarks)]
    known = [it for it in known if it.moment == first or first < it.moment < Moment(step, 0)]
    known = [each for each in known if each.moment <= future.awake.until]
    start, lineage = max(known, key=lambda each: each.moment, default=None), run.run_log.lineage
    if isinstance(start, Checkpoint):
        simulation = Simulation.unpack(run.world, start.packed)
    elif start:
        simulation, lineage = start.open(future.origin)
    elif first < future.first:  # it stands where a proof has since cut the past
        simulation = run.simulation.copy()
    else:
        simulation, founders = future.open(None)
        lineage = lineage if future.origin.snapshot else founders
    moment, run_log = start.moment if start else first, RunLog.begin(simulation)
    # It records nothing, as if it had been to the end already, and it never goes back.
    recording = Recording(list(run.journal), run_log, Checkpoints(budget=0), future.end)
    recording.checkpoints.take(simulation, moment)
    cursor = Cursor(replace(future, landmarks=(), recording=recording), simulation, moment[1])
    cursor.threads = run.threads
    return cursor, lineage


class Replay:
    """Replays a copy of a run from before step `since`, or as early as it can, to its present.

    The run itself is left as it is.
    """

    def __init__(self, timeline: Cursor, since: int = 0) -> None:
        self._original = timeline
        self.run, self.lineage = cursor_before(timeline, min(since, timeline.step + 1))

    def reports(self, enough: Callable[[int], bool] = lambda step: False) -> Iterator[Report]:
        """Yield every report in order, up to the present or to a step that is `enough`.

        Raises ReplayError if they turn out not to be the run's own.
        """
        run, present = self.run, self._original.moment
        for landmark in self._original.future.landmarks:
            if run.moment < landmark.moment <= present:
                start = run.moment
                while run.moment < landmark.moment:
                    # What has been yielded of an unproved stretch is sure only at its end.
                    if (landmark.is_proved or run.moment == start) and enough(run.step):
                        return
                    yield from self._stride(landmark.moment, landmark)
                if not landmark.is_proved:
                    self._check(run.simulation.digest() == landmark.digest, landmark)
        while run.moment < present:
            if enough(run.step):
                return
            yield from self._stride(present)
        self._check(np.array_equal(run.simulation.living(), self._original.simulation.living()))

    def _stride(self, goal: Moment, landmark: Landmark | None = None) -> list[Report]:
        self.run.future.end = goal
        self._check(self.run.can_go_on, landmark)
        return self.run.stride_towards(goal).reports

    def _check(self, same: bool, landmark: Landmark | None = None) -> None:
        if not same:
            why = landmark.doubt if landmark else "the world does not repeat itself"
            error = ReplayError(f"{why}, and a replay differs by step {self.run.step:,}")
            error.landmark = landmark
            raise error


def from_earliest(timeline: Cursor, use: Callable[[Replay], T]) -> tuple[T, int, str]:
    """Use a replay of as much of a run's past as can be replayed.

    Return the result, the step at which it begins, and a colon and the reason if any past is lost.
    """
    since, start = 0, timeline.first.step
    why = f": {timeline.cut.reason}" if timeline.cut else ""
    while True:
        try:
            return use(Replay(timeline, since)), start, why
        except ReplayError as error:
            if not error.landmark:
                raise
            start, why = error.landmark.moment.step, f": {error}"
            since = start + 1


def record_of_past(
    timeline: Cursor, begin: Callable[[Replay], R], progress: Progress | None = None
) -> tuple[R, int, str]:
    """Give a run's past to a record, which `begin` makes, and return as `from_earliest` does."""

    def recorded(replay: Replay) -> R:
        record = begin(replay)
        for report in replay.reports():
            record.add([report])
            if progress:
                progress(replay.run.step, timeline.step)
        return record

    return from_earliest(timeline, recorded)
