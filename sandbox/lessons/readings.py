"""Read the numbers that an answer key asks for from a pupil's own runs."""

import math
from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from ..engine.future import Future
from ..engine.lesson import Lesson, LessonStep
from ..engine.origin import Moment
from ..engine.replay import cursor_before
from ..engine.simulation import Simulation
from ..engine.timeline import Timeline
from ..errors import SandboxError
from ..records.columns import metric_values
from .review import MOST_REPLAY, attributed_edits, had_ended, review
from .tasks import tasks_of, tasks_until, variant_at
from .variants import handout_of
from .work import Seen


class Reading(NamedTuple):
    """Every metric of a run at one time."""

    time: int
    values: Mapping[str, float]


class PupilsRuns:
    """The runs in a pupil's save. `lesson` is that pupil's own copy.

    It prefers the run that was open when the answer was given, so that running the lesson again
    cannot make a right answer wrong.
    """

    def __init__(self, timeline: Timeline, seen: Seen | None) -> None:
        self._timeline, self._seen = timeline, seen
        self.lesson: Lesson = handout_of(timeline.origin).lesson
        shown = (each for each in timeline.futures if seen and each.number == seen.future)
        self._shown = next(shown, timeline.future)
        self._cursors: dict[Future, Timeline] = {timeline.future: timeline}

    @property
    def seed(self) -> int | None:
        """The seed of the run that was open when the answer was given."""
        return self._shown.origin.seed

    def after(self, number: int, time: int | None = None) -> Reading | None:
        """Read a run where the steps up to this one leave it, or else at a given time.

        Return None if no run of that step's variant has got so far.
        """
        found = self._find(number, time)
        with suppress(SandboxError):
            return found and _reading(*found)
        return None

    def place_after(self, number: int) -> tuple[str, int] | None:
        """The name of the future that `after` reads, and the time at which it does."""
        found = self._find(number, None)
        return found and (found[0].future.name, found[1].step)

    def simulation_after(self, number: int) -> Simulation | None:
        """Return the world as the steps up to this one leave it. It must not be changed."""
        found = self._find(number, None)
        with suppress(SandboxError):
            return found and _simulation(*found)
        return None

    def _find(self, number: int, time: int | None) -> tuple[Timeline, Moment] | None:
        found = []
        for future in self._futures_of(variant_at(self.lesson, number)):
            with suppress(SandboxError):  # a run that cannot be replayed has nothing to read
                run = self._cursor(future)
                if (moment := self._moment(run, number, time)) is None:
                    continue
                if future is self._shown:
                    return run, moment
                reviewed = review(run)
                merit = future.origin.seed == self.seed, not reviewed.by_hand, -len(reviewed.undone)
                found.append(((*merit, future.number), run, moment))
        return max(found, key=lambda each: each[0])[1:] if found else None

    def _futures_of(self, variant: str | None) -> list[Future]:
        """The futures that are runs of a variant, with the one that was open first."""
        futures = [
            each
            for each in self._timeline.futures
            if each.origin.briefing.handout and handout_of(each.origin).variant == variant
        ]
        return sorted(futures, key=lambda each: each is not self._shown)

    def _cursor(self, future: Future) -> Timeline:
        if future not in self._cursors:
            if future.end.step > MOST_REPLAY:
                raise SandboxError("it would take too long to replay")
            self._cursors[future] = self._timeline.beside(future)
        return self._cursors[future]

    def _moment(self, run: Timeline, number: int, time: int | None) -> Moment | None:
        """The moment to read, which is before the edits of any later step."""
        edits = [*attributed_edits(run)]
        pressed = {by: edit_group.step for edit_group, by in edits if by}
        if time is None:
            time = 0
            for at, step in tasks_until(self.lesson, number).items():
                if step.edits and at not in pressed:
                    return None
                time = _end_of_wait(run, step, max(time, pressed.get(at, 0)))
            tasks = tasks_of(self.lesson, variant_at(self.lesson, number))
            is_free = not any(step.waits for step in tasks.values())
            if is_free and self._seen and run.future is self._shown:
                time = min(max(time, self._seen.time), run.end.step)  # the pupil chose when to stop
        if time > run.end.step:
            return run.end if had_ended(run, run.end) else None
        later = (at for at, (each, by) in enumerate(edits) if (each.step, by or 0) > (time, number))
        return Moment(time, next(later, len(edits)))


def _end_of_wait(run: Timeline, step: LessonStep, start: int) -> int:
    """When a step that began at `start` stops the run. It is past the run's end if it has not."""
    if (wait := step.wait_for) is None:
        return max(start, step.run_to or 0)
    if wait.metric is None:
        events = run.run_log.events_until(run.end)
        times = [each.step for each in events if each.kind == wait.event and each.step > start]
    else:
        rows = run.run_log.history.rows
        rows = rows.ending_with(run.latest) if run.moment == run.end else rows
        pairs = zip(rows.steps.tolist(), metric_values(rows, wait.metric).tolist(), strict=True)
        times = [time for time, value in pairs if time >= start and wait.holds(value)]
    goal = step.run_to or run.origin.briefing.stop_at or math.inf
    return int(min([*times, max(start, goal), run.end.step + 1]))


def _reading(run: Timeline, moment: Moment) -> Reading:
    """Read a moment from the history if a row has it, and otherwise from a replay."""
    rows = run.run_log.history.rows
    is_edited = any(edit_group.step == moment.step for edit_group in run.journal)
    places = np.flatnonzero(rows.steps == moment.step)
    if moment != run.moment and not is_edited and len(places):
        values = rows.values[places[0]].tolist()
        return Reading(moment.step, dict(zip(rows.names, values, strict=True)))
    return Reading(moment.step, _simulation(run, moment).values())


def _simulation(run: Timeline, moment: Moment) -> Simulation:
    if moment == run.moment:
        return run.simulation
    if moment < run.first or moment.step > MOST_REPLAY:
        raise SandboxError("that moment cannot be replayed")
    cursor, _ = cursor_before(run, moment.step)
    cursor.replay(moment)
    return cursor.simulation
