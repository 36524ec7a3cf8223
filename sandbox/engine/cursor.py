"""A simulation that moves along one future, and records whatever is new on the way."""

from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass, field
from time import perf_counter
from typing import Any

import numpy as np

from ..errors import SandboxError
from ..kit.ecosystem.genetics import PEDIGREE_GENERATIONS, HasGenetics
from ..kit.report import Event, Report
from ..records.history import MetricRows
from ..util.packing import Packed
from ..util.threads import using_threads
from .checkpoints import Checkpoint, Checkpoints
from .future import START, Future
from .journals import Journal
from .origin import AnyOrigin, Cut, EditGroup, Moment
from .pacing import STRIDE_SECONDS, Pacer
from .run_log import EDIT, SCHEDULED, RunLog, next_count
from .simulation import Simulation
from .timed_edits import added_metrics
from .until import Until

# Called with the steps done and the total. It may raise to cancel.
Progress = Callable[[int, int], None]


@dataclass
class StepResult:
    """What one stride (a batch of steps) or one edit group did."""

    rows: MetricRows | None = None
    reports: list[Report] = field(default_factory=list)
    events: list[Event] = field(default_factory=list)


class Cursor:
    """Stands at one `moment` of a future that is awake. It takes that future's past on trust."""

    def __init__(self, future: Future, simulation: Simulation, made: int) -> None:
        self.future, self.simulation, self.world = future, simulation, simulation.world
        self.unlimited_history = False  # only a script's history may grow without bound
        self.threads: int | None = None  # that a step may use; None is every free core
        self.revision = 0  # rises when the run jumps or is edited, or its futures change
        self._made = made
        self._pacer = Pacer()

    # The future

    @property
    def origin(self) -> AnyOrigin:
        return self.future.origin

    @origin.setter
    def origin(self, origin: AnyOrigin) -> None:
        self.future.origin = origin

    @property
    def journal(self) -> Journal:
        return self.future.awake.journal

    @property
    def run_log(self) -> RunLog:
        return self.future.awake.run_log

    @property
    def checkpoints(self) -> Checkpoints:
        return self.future.awake.checkpoints

    @property
    def cut(self) -> Cut[Any] | None:
        return self.future.cut

    @property
    def first(self) -> Moment:
        """The earliest moment from which a replay leads to the present."""
        return min(self.future.first, self.moment)

    @property
    def end(self) -> Moment:
        return self.future.end

    # The present

    @property
    def step(self) -> int:
        return self.simulation.step

    @property
    def moment(self) -> Moment:
        return Moment(self.step, self._made)

    @property
    def history(self) -> MetricRows:
        """The kept rows up to now, ending with the present."""
        return self.run_log.history.rows.ending_with(self.latest)

    @property
    def latest(self) -> MetricRows:
        """The present as one row, with its totals."""
        return self.simulation.measure().with_totals(self.totals)

    @property
    def totals(self) -> MetricRows:
        assert self.simulation.totals
        return self.simulation.totals

    @property
    def metric_names(self) -> list[str]:
        """The names of the metrics, with those that later edits will add."""
        later = (*self.origin.schedule, *self.journal[self._made :])
        now = (metric.name for metric in self.simulation.metrics)
        return list(dict.fromkeys([*now, *added_metrics(later)]))

    def meets(self, until: Until | None) -> bool:
        return until is not None and until.holds(self.simulation.measure())

    @property
    def events(self) -> list[Event]:
        return self.run_log.events_until(self.moment)

    @property
    def can_go_on(self) -> bool:
        """Whether it can take a step. A finished run can, if an edit that revives it is next."""
        return self._edit_is_due(self.end.edit_groups) or not self.simulation.ending

    # Moving

    def stride_towards(
        self, goal: Moment, seconds: float = STRIDE_SECONDS, until: Until | None = None
    ) -> StepResult:
        """Take at least one step towards `goal`, in about that time, but none past `until`.

        If it stands between two of a step's edit groups, make the rest of them and take no step.
        After any error, Ctrl+C included, it stands where it did before.
        """
        recording = self.future.awake
        moment, recorded = self.moment, recording.until
        try:
            if self._edit_is_due(goal.edit_groups):
                no_rows = self.simulation.measure().where(np.array([False]))
                step_result = StepResult(no_rows, [Report()])
                self._apply_edit_groups(step_result, goal.edit_groups)
                self.revision += 1
                return step_result
            step_result = self._advance(goal, seconds, until)
        except BaseException:
            recording.run_log.cut(recorded)
            recording.checkpoints = self.checkpoints.between(START, recorded)
            recording.until = recorded
            self._restore(self.future.checkpoint_before(moment))
            self.replay(moment)
            raise
        self.future.end = max(self.end, self.moment)
        return step_result

    def move_to(self, target: Moment, progress: Progress | None = None) -> None:
        """Go to any moment, by restoring the nearest checkpoint and replaying from there."""
        self.revision += 1
        if target < self.moment:
            self.keep_place()
        checkpoint = self.future.checkpoint_before(target)
        if not checkpoint.moment <= self.moment <= target:
            self._restore(checkpoint)
        self.replay(target, progress)

    def replay(self, target: Moment, progress: Progress | None = None) -> None:
        start = self.step
        self._apply_edit_groups(StepResult(), target.edit_groups)
        while self.step < target.step and not self.simulation.ending:
            if progress:
                progress(self.step - start, target.step - start)
            self.stride_towards(target)

    def keep_place(self) -> None:
        """Take a checkpoint if the records end here, so that it takes no replay to come back."""
        if self.moment == self.future.awake.until:
            self.checkpoints.take(self.simulation, self.moment)

    def _restore(self, checkpoint: Checkpoint) -> None:
        self.simulation = Simulation.unpack(self.world, checkpoint.packed)
        self._made = checkpoint.moment.edit_groups

    # One stride

    def _edit_is_due(self, edit_groups: int) -> bool:
        return self._made < edit_groups and self.journal[self._made].step <= self.step

    def _advance(self, goal: Moment, seconds: float, until: Until | None) -> StepResult:
        """Step, then make the timed edits and those of the goal's edit groups that are due."""
        recording, start = self.future.awake, self.step
        fresh = (start, self._made) >= recording.until
        if fresh and start == 0:
            self.run_log.sample_founders(self.simulation)  # edits may have changed who they are
        census_step = self.run_log.census.next_step(start)
        count_step = next_count(self.origin.briefing, self.simulation, census_step)
        if (steps := self._pacer.plan(goal.step - start, seconds)) > 1:
            steps = min([steps, *self._distances(count_step if fresh else recording.until.step)])
        began = perf_counter()
        with using_threads(self.threads):
            report, rows = self._take_steps(steps, until)
        self._pacer.record(len(rows), perf_counter() - began)

        step_result, now = StepResult(None, [report]), self.step
        for edit_group in self.origin.schedule[self._timed(now - 1) : self._timed(now)]:
            self._attempt(edit_group, SCHEDULED, step_result)
            rows = rows.ending_with(self.simulation.measure())
        took = perf_counter() - began  # as a replay would, which makes the timed edits too
        step_result.rows = rows = rows.following(self.totals)
        self.simulation.totals = rows.where(np.array([-1])) if len(rows) > 1 else rows
        self._record(step_result, fresh)
        if fresh and now == census_step:
            step_result.events += self.run_log.count(self.simulation, self._made)
        elif fresh and now == count_step:
            self.run_log.count_loci(self.simulation)
        recording.until = max(recording.until, Moment(now, self._made))
        self._apply_edit_groups(step_result, goal.edit_groups)
        if self.checkpoints.due_after(took):
            self.checkpoints.take(self.simulation, self.moment)
        return step_result

    def _take_steps(self, most: int, until: Until | None) -> tuple[Report, MetricRows]:
        """A world cannot be stopped within its batch, so one that passes `until` is taken again."""
        if until is None or most == 1:
            return self.simulation.advance(most)
        start, before = self.step, self.simulation.packed()
        report, rows = self.simulation.advance(most)
        if (met := until.first_step(rows)) < self.step:
            self.simulation = Simulation.unpack(self.world, before)
            return self.simulation.advance(int(met) - start)
        return report, rows

    def _distances(self, stop: int | None) -> list[int]:
        """How far it is to that step, and to each other one that a stride must not pass over."""
        stops = [edit_group.step for edit_group in self.journal[self._made : self._made + 1]]
        timed = self._timed(self.step)
        stops += [edit_group.step for edit_group in self.origin.schedule[timed : timed + 1]]
        return [each - self.step for each in (*stops, stop or 0) if each > self.step]

    def _timed(self, step: int) -> int:
        """How many of the timed edit groups fall at or before `step`."""
        return bisect_right(self.origin.schedule, step, key=lambda edit_group: edit_group.step)

    def _apply_edit_groups(self, step_result: StepResult, until: int) -> None:
        while self._edit_is_due(until):
            made = StepResult()
            self._attempt(self.journal[self._made], EDIT, made)
            self._count_edit_group(made)
            step_result.reports += made.reports
            step_result.events += made.events

    def _count_edit_group(self, made: StepResult) -> None:
        """Move past the journal's next edit group, which has just been applied."""
        recording = self.future.awake
        self._made += 1
        self._record(made, fresh=self.moment > recording.until)
        recording.until = max(recording.until, self.moment)

    def _attempt(self, edit_group: EditGroup[Any], kind: str, step_result: StepResult) -> None:
        """Apply a timed or replayed edit group. If the world refuses it, log that and skip it."""
        try:
            step_result.reports += self._apply(edit_group, self.simulation.packed(), kind)
        except SandboxError as error:
            text = f"{edit_group.in_words(self.world)} was left out: {error}"
            step_result.events.append(Event(self.step, kind, text, pause=True))

    def _apply(self, edit_group: EditGroup[Any], before: Packed, kind: str = EDIT) -> list[Report]:
        try:
            event = Event(self.step, kind, edit_group.in_words(self.world))
            return self.simulation.apply_group(edit_group, event, by_hand=kind == EDIT)
        except BaseException:
            self.simulation = Simulation.unpack(self.world, before)
            raise

    def _record(self, step_result: StepResult, fresh: bool) -> None:
        """Update the run log, and add the reports' events to the step result."""
        run_log, lineage = self.run_log, self.run_log.lineage
        for report in step_result.reports:
            if fresh:
                run_log.take(report, self._made)
            elif not lineage.whole:
                lineage.add(report, self._made)
        if fresh:
            run_log.log(step_result.events, self._made)
            run_log.thin_events(self.simulation)
            if step_result.rows:
                run_log.history.add(step_result.rows)
                run_log.milestone.add(step_result.rows)
        step_result.events[:0] = [
            event for report in step_result.reports for event in report.events
        ]
        if not self.unlimited_history:
            run_log.limit_history()
        if lineage.full:
            self._prune_lineage()

    def _prune_lineage(self) -> None:
        """Keep the ancestry of all who are alive at a moment that can be restored."""
        lineage, stored = self.run_log.lineage, [each.stored for each in self.future.landmarks]
        kept = (each for each in (*stored, *self.checkpoints) if isinstance(each, Checkpoint))
        living = [self.simulation.living(), *(each.living for each in kept)]
        pinned = [*living, np.array(self.run_log.named(), np.int64)]
        if isinstance(self.world, HasGenetics):
            latest_first, room = [living[0], *living[:0:-1]], lineage.budget // 4
            pinned.append(lineage.recent_ancestors(latest_first, PEDIGREE_GENERATIONS, room))
        lineage.prune(pinned)
