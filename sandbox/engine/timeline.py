"""A run with its past and future: stepping, the journal of edits, rewind, undo and redo."""

import dataclasses
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from time import perf_counter
from typing import Any, NamedTuple, Self

import numpy as np
from msgspec.structs import replace

from ..catalog import load_world
from ..errors import SandboxError, blaming, quoted
from ..kit.capabilities import Editable
from ..kit.ecosystem.genetics import PEDIGREE_GENERATIONS, HasGenetics
from ..kit.edits import Edit, Release, Track
from ..kit.params import override
from ..kit.report import Event, Report
from ..records.census import Census
from ..records.history import History, MetricRows
from ..records.lineage import Lineage
from ..records.tracking import only_measures
from ..util.packing import Packed
from ..util.threads import using_threads
from .checkpoints import Checkpoints
from .milestone import MilestoneWatch
from .origin import (
    AnyOrigin,
    Cut,
    EditGroup,
    Fallback,
    Moment,
    PastDigest,
    Snapshot,
    Undo,
    checked_edit,
)
from .pacing import STRIDE_SECONDS, Pacer
from .run_log import EDIT, SCHEDULED, RunLog
from .simulation import Simulation

# Called with the steps done and the total. It may raise to cancel.
Progress = Callable[[int, int], None]


@dataclass
class UnprovedPast:
    """What a reopened save says of its past, until `past_check` has replayed it."""

    digests: list[PastDigest] = field(default_factory=list)  # the last is of the save's own moment
    reason: str = ""  # the explanation to give if a replay does not match them
    fallback: Fallback[Any] | None = None  # the part of the past that can be kept even then


@dataclass
class StepResult:
    """What one stride (a batch of steps) or one edit group did."""

    rows: MetricRows | None = None
    reports: list[Report] = field(default_factory=list)
    events: list[Event] = field(default_factory=list)


class FutureSize(NamedTuple):
    """How much of a run lies after some moment."""

    steps: int = 0
    edit_groups: int = 0

    def __bool__(self) -> bool:
        return any(self)


class Timeline:
    """A run that can return to any moment from `first` to `end`. It stands at `moment`."""

    def __init__(
        self,
        origin: AnyOrigin,
        simulation: Simulation,
        run_log: RunLog | None = None,
        journal: Sequence[EditGroup[Any]] = (),
        made: int = 0,
        cut: Cut[Any] | None = None,
    ) -> None:
        self.origin, self.simulation, self.world = origin, simulation, simulation.world
        self.run_log = run_log or RunLog(History(simulation.measure()), Census(simulation.world))
        simulation.totals = simulation.totals or self.run_log.history.rows.where(np.array([-1]))
        self.run_log.sample_founders(simulation)
        self.milestone = MilestoneWatch(self.world.milestone)
        self.journal = list(journal)
        self.checkpoints = Checkpoints()
        self.cut = cut if origin.snapshot else None
        self.first = Moment(
            origin.snapshot.step if origin.snapshot else 0, self.cut.edit_groups if self.cut else 0
        )
        self.unproved = UnprovedPast()
        self.before_jump: Callable[[Timeline, Moment, Progress | None], None] | None = None
        self.revision = 0  # rises when the run jumps or is edited
        self._made = made
        self.recorded = self.moment  # the run log and the checkpoints reach this far
        self.end = Moment(max([self.step, *(each.step for each in journal)]), len(journal))
        self.undone: list[Undo] = []
        self.unlimited_history = False  # only a script's history may grow without bound
        self.threads: int | None = None  # that a step may use; None is every free core
        self._pacer = Pacer()
        self.checkpoints.take(simulation, self.moment)

    @classmethod
    def begin(cls, origin: AnyOrigin) -> Self:
        world = load_world(origin.world)
        if origin.snapshot:
            simulation = Simulation.restore(world, origin.snapshot, origin.first_parent_lines)
            timeline = cls(origin, simulation, journal=origin.pending)
            timeline.run_log.lineage.adopt_living(timeline.simulation.population(), timeline.step)
            return timeline
        assert origin.seed is not None
        params = override(world.params(), origin.params)
        simulation, founders = Simulation.create(world, params, origin.seed, origin.layout)
        simulation.first_parent_lines = origin.first_parent_lines
        lineage, events = Lineage(), list(founders.events)
        lineage.add(founders, edit_groups=0)
        preview = None
        for edit_group in origin.schedule:
            with blaming(f"the edit at step {edit_group.step:,}"):
                if edit_group.step == 0:
                    for report in map(simulation.apply, edit_group.edits):
                        lineage.add(report, edit_groups=0)
                        events += report.events
                        if lineage.full:
                            lineage.prune([simulation.living()])
                else:
                    # Report a mistake now, not an hour into the run.
                    preview = preview or simulation.copy()
                    for edit in edit_group.edits:
                        preview.check_ahead(edit)
        run_log = RunLog(History(simulation.measure()), Census(world), lineage)
        run_log.log(_still_true(simulation, events), edit_groups=0)
        return cls(origin, simulation, run_log)

    def copy(self) -> Self:
        """A copy that another thread can read while this run continues."""
        # What never changes is shared.
        shared = (
            self.world,
            self.origin,
            self.unproved.fallback,
            *self.journal,
            *self.checkpoints,
        )
        memo: dict[int, Any] = {id(each): each for each in shared}
        return deepcopy(self, memo | {id(self.simulation): self.simulation.copy()})

    def branch(self, step: int) -> "Timeline":
        """Make another run with this journal, standing before `step` or at the first moment."""
        earlier = [each for each in self.checkpoints if each.moment.step < step]
        if self.unproved.digests and not earlier:  # a save's first checkpoint is of its own step
            fallback = self.unproved.fallback
            if fallback and (fallback.moment.step < step or fallback.moment == self.first):
                return self._branch_from(fallback.snapshot, fallback.edit_groups)
            return self.branch_at_first()
        checkpoint = earlier[-1] if earlier else next(iter(self.checkpoints))
        simulation = Simulation.unpack(self.world, checkpoint.packed)
        return self._branch_with(simulation, checkpoint.moment.edit_groups)

    def branch_at_first(self) -> "Timeline":
        """Make another run with this journal, begun again from the origin."""
        if self.cut:
            assert self.origin.snapshot
            return self._branch_from(self.origin.snapshot, self.cut.edit_groups)
        timeline = Timeline.begin(self.origin)
        timeline.journal = list(self.journal)
        return timeline

    def _branch_from(self, snapshot: Snapshot[Any], edit_groups: int) -> "Timeline":
        simulation = Simulation.restore(self.world, snapshot, self.origin.first_parent_lines)
        return self._branch_with(simulation, edit_groups)

    def _branch_with(self, simulation: Simulation, edit_groups: int) -> "Timeline":
        timeline = Timeline(self.origin, simulation, None, self.journal, edit_groups, self.cut)
        timeline.run_log.lineage.adopt_living(simulation.population(), simulation.step)
        return timeline

    # Reading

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
    def events(self) -> list[Event]:
        return self.run_log.events_until(self.moment)

    @property
    def why_cut(self) -> str:
        """A sentence that says why the run's past was cut."""
        assert self.cut
        return f"This world cannot go back before step {self.first.step:,}: {self.cut.reason}."

    @property
    def can_go_on(self) -> bool:
        """Whether it can take a step. A finished run can, if an edit that revives it is next."""
        return self._edit_is_due() or not self.simulation.ending

    @property
    def undoable(self) -> EditGroup[Any] | None:
        return self.journal[self._made - 1] if self._made > self.first.edit_groups else None

    @property
    def redoable(self) -> EditGroup[Any] | None:
        return self.journal[self.end.edit_groups] if self.undone else None

    @property
    def furthest(self) -> Moment:
        """Where the run would end if all that was undone were redone."""
        return self.undone[0].end if self.undone else self.end

    @property
    def lost_by_editing(self) -> FutureSize:
        """What an edit made now would discard."""
        return FutureSize(self.furthest.step - self.step, self.furthest.edit_groups - self._made)

    # Going on

    def play(self, steps: int) -> Iterator[StepResult]:
        """Take that many steps, or fewer if the run finishes."""
        goal = self.step + steps
        while self.step < goal and self.can_go_on:
            yield self.stride(goal - self.step)

    def stride(self, most: int, seconds: float = STRIDE_SECONDS) -> StepResult:
        """Take from 1 to `most` steps of an unfinished run, in about that time.

        If the run stands between two of a step's edit groups, make the rest of them and take no
        step. After any error, Ctrl+C included, the run stands where it did before.
        """
        if self.moment < self.end:
            return self._stride_or_restore(
                min(most, self.end.step - self.step), seconds, self.end.edit_groups
            )
        self._discard_future()
        step_result = self._stride_or_restore(most, seconds, self._made)
        self.end = self.moment
        return step_result

    def edit(self, *edits: Edit) -> StepResult:
        """Make the edits as one edit group, or raise and change nothing.

        Any future is discarded, unless the edits only measure.
        """
        edit_group = EditGroup(self.step, tuple(checked_edit(self.world, edit) for edit in edits))
        if isinstance(self.world, Editable):
            for edit in edit_group.edits:
                self.world.check_edit(self.simulation.state, self.simulation.params, edit)
        if measuring := only_measures(edit_group.edits):
            self._check_names_ahead(edit_group)
        before = self.checkpoints.take(self.simulation, self.moment)
        reports = self._apply(edit_group, before.packed)
        if measuring:
            self._forget_records_ahead()
            self.undone = [
                Undo(_one_later(each.moment), _one_later(each.end)) for each in self.undone
            ]
        else:
            self._discard_future()
            self.end = self.moment
        self.journal.insert(self._made, edit_group)
        self._made += 1
        step_result = StepResult(None, reports, [Event(self.step, EDIT, str(edit_group))])
        self._record(step_result, fresh=True)
        self.end, self.recorded = _one_later(self.end), self.moment
        self.revision += 1
        return step_result

    # Going back

    def seek(self, step: int, progress: Progress | None = None) -> None:
        """Go to a step, with the edit groups that were made at it."""
        if not self.first.step <= step <= self.end.step:
            span = f"from {self.first.step:,} to {self.end.step:,}"
            why = f": {self.cut.reason}" if self.cut and step < self.first.step else ""
            raise SandboxError(f"this run can go to any step {span}, not to {step:,}{why}")
        edit_groups = bisect_right(self.journal, step, key=lambda edit_group: edit_group.step)
        self.go(Moment(step, min(edit_groups, self.end.edit_groups)), progress)

    def undo(self, progress: Progress | None = None) -> None:
        """Return to just before the last edit group."""
        if (edit_group := self.undoable) is None:
            raise SandboxError("there is nothing to undo")
        pressed = Undo(self.moment, self.end)
        self.go(Moment(edit_group.step, self._made - 1), progress)
        self.undone.append(pressed)
        self.end = self.moment

    def redo(self, progress: Progress | None = None) -> None:
        """Return to where undo was pressed."""
        if not self.undone:
            raise SandboxError("there is nothing to redo")
        undo = self.undone.pop()
        self.end = undo.end
        self.go(undo.moment, progress)

    def go(self, target: Moment, progress: Progress | None = None) -> None:
        """Go to any moment, by restoring the nearest checkpoint and replaying from there."""
        if self.before_jump:
            self.before_jump(self, target, progress)
        self.revision += 1
        if self.moment == self.recorded and target < self.moment:
            self.checkpoints.take(self.simulation, self.moment)
        if not self.checkpoints.latest(target).moment <= self.moment <= target:
            self._restore(target)
        self.replay(target, progress)

    def cut_past(self, reason: str, fallback: Fallback[Any] | None = None) -> None:
        """Make `fallback`, or else the earliest checkpoint, the first moment of the run.

        The origin and the journal are kept.
        """
        if fallback:
            snapshot, self.first = fallback.snapshot, fallback.moment
        else:
            earliest = next(iter(self.checkpoints))
            snapshot = Simulation.unpack(self.world, earliest.packed).snapshot()
            self.first = earliest.moment
        start = self.cut.start if self.cut else self.origin.snapshot
        self.origin = replace(self.origin, snapshot=snapshot)
        self.cut = Cut(self.first.edit_groups, reason, start)
        self.unproved.digests = [each for each in self.unproved.digests if each.moment > self.first]
        self.unproved.fallback = None
        self.revision += 1

    def _restore(self, target: Moment) -> None:
        checkpoint = self.checkpoints.latest(target)
        self.simulation = Simulation.unpack(self.world, checkpoint.packed)
        self._made = checkpoint.moment.edit_groups

    def replay(self, target: Moment, progress: Progress | None = None) -> None:
        start = self.step
        self._apply_edit_groups(StepResult(), target.edit_groups)
        while self.step < target.step and not self.simulation.ending:
            if progress:
                progress(self.step - start, target.step - start)
            self._advance(target.step - self.step, STRIDE_SECONDS, target.edit_groups)

    def _discard_future(self) -> None:
        self._forget_records_ahead()
        del self.journal[self._made :]
        self.undone.clear()

    def _forget_records_ahead(self) -> None:
        if self.recorded > self.moment:
            self.run_log.cut(self.moment)
            self.checkpoints.cut(self.moment)
            self.recorded = self.moment

    def _check_names_ahead(self, edit_group: EditGroup[Any]) -> None:
        """Refuse to track a name that a later release uses, since that release would then fail."""
        later = (edit for each in self.journal[self._made :] for edit in each.edits)
        names = {edit.track for edit in later if isinstance(edit, Release)}
        for edit in edit_group.edits:
            if isinstance(edit, Track) and edit.name in names:
                raise SandboxError(f"the name {quoted(edit.name)} is used later in this run")

    # One stride

    def _edit_is_due(self) -> bool:
        return self._made < self.end.edit_groups and self.journal[self._made].step <= self.step

    def _stride_or_restore(self, most: int, seconds: float, edit_groups: int) -> StepResult:
        """Take one stride. After any error, put the run back where it stood."""
        moment, recorded = self.moment, self.recorded
        try:
            if self._edit_is_due():
                step_result = StepResult(
                    self.simulation.measure().where(np.array([False])), [Report()]
                )
                self._apply_edit_groups(step_result, edit_groups)
                self.revision += 1
                return step_result
            return self._advance(most, seconds, edit_groups)
        except BaseException:
            self.run_log.cut(recorded)
            self.checkpoints.cut(recorded)
            self.recorded = recorded
            self._restore(moment)
            self.replay(moment)
            raise

    def _advance(self, most: int, seconds: float, edit_groups: int) -> StepResult:
        """Step, then make the timed edits and the first `edit_groups` groups that are due."""
        fresh = self.moment >= self.recorded
        if fresh and self.step == 0:
            self.run_log.sample_founders(self.simulation)  # edits may have changed who they are
        census_step = self.run_log.census.next_step(self.step)
        steps = self._pacer.plan(most, seconds)
        began = perf_counter()
        with using_threads(self.threads):
            most = min([steps, *self._distances(fresh, census_step)])
            report, rows = self.simulation.advance(most)
        took = perf_counter() - began
        self._pacer.record(len(rows), took)

        step_result = StepResult(None, [report])
        for edit_group in self.origin.schedule[self._timed(self.step - 1) : self._timed(self.step)]:
            self._attempt(edit_group, SCHEDULED, step_result)
            rows = rows.ending_with(self.simulation.measure())
        step_result.rows = rows.following(self.totals)
        self.simulation.totals = step_result.rows.where(np.array([-1]))
        self._record(step_result, fresh)
        if fresh and self.step == census_step:
            step_result.events += self.run_log.count(self.simulation, self._made)
        self.recorded = max(self.recorded, self.moment)
        self._apply_edit_groups(step_result, edit_groups)
        if self.checkpoints.due_after(took):
            self.checkpoints.take(self.simulation, self.moment)
        return step_result

    def _distances(self, fresh: bool, census_step: int | None) -> list[int]:
        """How far it is to each step that a stride must not pass over."""
        stops = [edit_group.step for edit_group in self.journal[self._made : self._made + 1]]
        timed = self._timed(self.step)
        stops += [edit_group.step for edit_group in self.origin.schedule[timed : timed + 1]]
        stops += [census_step or 0] if fresh else [self.recorded.step]
        return [stop - self.step for stop in stops if stop > self.step]

    def _timed(self, step: int) -> int:
        """How many of the timed edit groups fall at or before `step`."""
        return bisect_right(self.origin.schedule, step, key=lambda edit_group: edit_group.step)

    def _apply_edit_groups(self, step_result: StepResult, until: int) -> None:
        while self._made < until and self.journal[self._made].step <= self.step:
            made = StepResult()
            self._attempt(self.journal[self._made], EDIT, made)
            self._made += 1
            self._record(made, fresh=self.moment > self.recorded)
            self.recorded = max(self.recorded, self.moment)
            step_result.reports += made.reports
            step_result.events += made.events

    def _attempt(self, edit_group: EditGroup[Any], kind: str, step_result: StepResult) -> None:
        """Apply a timed or replayed edit group. If the world refuses it, log that and skip it."""
        try:
            step_result.reports += self._apply(edit_group, self.simulation.packed())
            event = Event(self.step, kind, str(edit_group))
        except SandboxError as error:
            event = Event(self.step, kind, f"{edit_group} was left out: {error}", pause=True)
        step_result.events.append(event)

    def _apply(self, edit_group: EditGroup[Any], before: Packed) -> list[Report]:
        try:
            reports = [self.simulation.apply(edit) for edit in edit_group.edits]
            return [
                dataclasses.replace(report, events=_still_true(self.simulation, report.events))
                for report in reports
            ]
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
            if step_result.rows:
                run_log.history.add(step_result.rows)
                self.milestone.add(step_result.rows)
        step_result.events[:0] = [
            event for report in step_result.reports for event in report.events
        ]
        if not self.unlimited_history:
            run_log.limit_history()
        if lineage.full:
            living = [self.simulation.living(), *(each.living for each in self.checkpoints)]
            pinned = [*living, np.array(run_log.named(), np.int64)]
            if isinstance(self.world, HasGenetics):
                latest_first, room = [living[0], *living[:0:-1]], lineage.budget // 4
                pinned.append(lineage.recent_ancestors(latest_first, PEDIGREE_GENERATIONS, room))
            lineage.prune(pinned)


def _still_true(simulation: Simulation, events: Iterable[Event]) -> tuple[Event, ...]:
    """Leave out the world's events that a later edit of the same group has made untrue."""
    world, state, params = simulation.world, simulation.state, simulation.params
    kinds = simulation.world.event_kinds
    return tuple(
        event
        for event in events
        if event.kind not in kinds
        or not isinstance(world, Editable)
        or world.still_holds(state, params, event)
    )


def _one_later(moment: Moment) -> Moment:
    """Where a moment lies once an edit group has been put in before it."""
    return Moment(moment.step, moment.edit_groups + 1)
