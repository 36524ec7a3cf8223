"""A run as its user changes it: each step and edit goes into the right future, or begins one."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from typing import Any, Self

from ..errors import SandboxError, quoted
from ..kit.capabilities import Editable
from ..kit.edits import Edit, Release, Track
from ..records.tracking import only_measures
from . import undo
from .checkpoints import Checkpoints
from .cursor import Progress, StepResult
from .future import Future, Recording
from .future_memory import keep_to_budget
from .future_names import checked_name, first_name, name_for, name_for_settings, time_of
from .future_tree import last_identical
from .futures import Futures
from .journals import Journal
from .navigator import Navigator
from .origin import AnyOrigin, EditGroup, Moment, checked_edit, checked_edit_name
from .pacing import STRIDE_SECONDS
from .past_check import prove_next_stretch
from .run_log import RunLog
from .simulation import Simulation
from .starting import start_from
from .until import Until

__all__ = ["Progress", "StepResult", "Timeline"]


class Timeline(Navigator):
    """A run with all its `futures`. It stands at one `moment` of one `future`."""

    def __init__(
        self,
        origin: AnyOrigin,
        simulation: Simulation,
        run_log: RunLog | None = None,
        journal: Sequence[EditGroup[Any]] = (),
        made: int = 0,
    ) -> None:
        futures = Futures()
        last = futures.journals.extended(futures.journals.start(), journal)
        end = Moment(max([simulation.step, *(each.step for each in journal)]), len(journal))
        super().__init__(futures, Future(origin, last, end), simulation, made)
        run_log = run_log or RunLog.begin(simulation)
        self.future.recording = Recording(list(journal), run_log, Checkpoints(), self.moment)
        self.keep_place()
        futures.add(self.future, first_name(origin))
        futures.awake.append(self.future)

    @classmethod
    def begin(cls, origin: AnyOrigin) -> Self:
        return cls(origin, *start_from(origin), origin.pending if origin.snapshot else ())

    def copy(self) -> Self:
        """A copy that another thread can read while this run continues."""
        twin = copy(self)
        twin.futures, twin.future = self.futures.copy(self.future)
        twin.simulation, twin._pacer = self.simulation.copy(), copy(self._pacer)
        twin.futures.cursors.add(twin)
        return twin

    # Going on

    def play(self, steps: int, until: Until | None = None) -> Iterator[StepResult]:
        """Take that many steps, or fewer if the run finishes or meets `until`."""
        goal = self.step + steps
        while self.step < goal and self.can_go_on and not self.meets(until):
            yield self.stride(goal - self.step, until=until)

    def stride(
        self, most: int, seconds: float = STRIDE_SECONDS, until: Until | None = None
    ) -> StepResult:
        """Take from 1 to `most` steps of an unfinished run, as `stride_towards` does."""
        with self._proving():
            landmark = prove_next_stretch(self.future, self.moment)
        if self.moment < self.future.first:  # what came next cannot be replayed
            with self._changing_futures():
                self._fork(f"Going on from {time_of(self.simulation)}")
        elif self.moment < self.end:
            most = min(most, (landmark or self.end).step - self.step)
        elif any(each.stand_in == self.future.number for each in self.futures.undone):
            self.futures.end_redo()
        return self.stride_towards(Moment(self.step + most, self.end.edit_groups), seconds, until)

    def edit(self, *edits: Edit, name: str = "") -> StepResult:
        """Make the edits as one edit group, or raise and change nothing.

        In the past they begin a new future, unless they only measure.
        """
        edits = tuple(checked_edit(self.world, edit) for edit in edits)
        edit_group = EditGroup(self.step, edits, checked_edit_name(name))
        if attempt := self.simulation.attempt:
            attempt.check_allowed(edits)
        if isinstance(self.world, Editable):
            for edit in edit_group.edits:
                self.world.check_edit(self.simulation.state, self.simulation.params, edit)
        if measuring := only_measures(edit_group.edits):
            self._prepare_to_measure(edit_group)
        before = self.checkpoints.take(self.simulation, self.moment)
        with self._changing_futures():
            reports = self._apply(edit_group, before.packed)
            edited, self.simulation = self.simulation, Simulation.unpack(self.world, before.packed)
            if self.moment < (self.future.first if measuring else self.end):
                self._fork(name_for(edit_group, self.simulation))
            if measuring:
                self._insert_into_undone(edit_group)
            else:
                self.futures.end_redo()
            made_before = self.journal[: self._made]
            self._insert(edit_group)
            self.simulation = edited
            step_result = StepResult(None, reports)
            self._count_edit_group(step_result)
            self.futures.count_edit(1)
            self._follow_settings(made_before)
        return step_result

    def end_at(self, step: int) -> None:
        """Go back to a step within the last stride, which was new, and end the future there."""
        self.seek(step)
        if self.moment.edit_groups == self.end.edit_groups:
            with self._changing_futures():
                self._take_over(self.futures.branch(self.future, self.moment))

    # Undo and Redo

    @property
    def undoable(self) -> undo.Action | None:
        return undo.undoable(self)

    @property
    def redoable(self) -> undo.Action | None:
        return undo.redoable(self.futures)

    def undo(self, progress: Progress | None = None) -> None:
        """Return to just before the last edit group, or restore a future that was just deleted.

        If that edit began this future, the run returns to the future that it was made in.
        """
        number, made_before = self.future.number, self.journal[: self._made]
        with self._changing_futures():
            undo.undo(self, progress)
            if self.future.number == number:
                self._follow_settings(made_before)

    def redo(self, progress: Progress | None = None) -> None:
        """Return to where undo was pressed."""
        with self._changing_futures():
            undo.redo(self, progress)

    # Other futures

    def switch(self, name: str, step: int | None = None, progress: Progress | None = None) -> None:
        """Go to a step of a future, or else to its end."""
        left, future = self.future, self.futures.named(name)
        with self._changing_futures():
            self.enter(future, self._moment_at(future, step), progress)
            if future is not left:
                self.futures.end_redo()

    def add_future(self, origin: AnyOrigin, name: str) -> str:
        """List a future that differs from the start, such as a control, and return its name."""
        if origin.world != self.origin.world:
            raise SandboxError("all the futures of a run are of one world")
        name, other = checked_name(name), Timeline.begin(origin)
        other.run_log.history.every = self.run_log.history.every
        with self._changing_futures():
            self.futures.add(future := self.futures.adopt(other.future), name)
        return future.name

    def rename(self, name: str, new_name: str) -> None:
        with self._changing_futures():
            self.futures.rename(self.futures.named(name), new_name)

    def delete(self, name: str, progress: Progress | None = None) -> None:
        """Take a future off the list. If the run is in it, it goes to the end of its parent."""
        with self._changing_futures():
            undo.delete(self, self.futures.named(name), progress)
            self.futures.end_redo()

    def restore(self, name: str) -> str:
        """List one of `futures.removed` again, and return the name that it has then."""
        with self._changing_futures():
            self.futures.restore(future := self.futures.named(name, self.futures.removed))
        return future.name

    # Changing the journal

    def _fork(self, name: str) -> None:
        """Go on in a new future, which is this one so far."""
        old, new = self.future, self.futures.branch(self.future, self.moment)
        new.fork, new.came_from = self.moment, old.number
        new.awake.checkpoints.fork = self.moment
        if old.cut and self.moment < old.first:
            new.cut_past(old.cut.reason, self.simulation, self.moment)
        self.futures.end_redo()
        self.futures.add(new, name)
        self.future = new

    def _follow_settings(self, made_before: Journal) -> None:
        """If the setting that named this future has just been adjusted, name it for the new value.

        A name that the user gave it stays.
        """
        future, fork = self.future, self.future.fork
        if fork is None or fork.step != self.step:
            return
        old, new = made_before[fork.edit_groups :], self.journal[fork.edit_groups : self._made]
        if old and new:
            was, name = (name_for_settings(each, self.simulation) for each in (old, new))
            if was != name and was in (future.name, future.name.rpartition(" (")[0]):
                future.name = name
                self.futures.put(future)

    def _insert(self, edit_group: EditGroup[Any]) -> None:
        """Put an edit group next in the journal. Whatever follows it is kept, and recorded anew."""
        future = self.future
        if self.moment < self.end:
            later = [edit_group, *self.journal[self._made :]]
            self._take_over(self.futures.branch(future, self.moment, later))
        else:
            self.journal.append(edit_group)
            future.last = self.futures.journals.extended(future.last, [edit_group])
            future.end = Moment(self.step, self._made + 1)

    def _insert_into_undone(self, edit_group: EditGroup[Any]) -> None:
        """Track a group also in what Redo would put in this future's place, so that Redo stays."""
        futures, moment = self.futures, self.moment
        for place, undone in enumerate(futures.undone):
            if undone.stand_in != self.future.number:
                continue
            shared = last_identical(futures.journals, undone.future, self.future)
            is_version = undone.future.number == self.future.number
            if not (is_version and shared and moment <= shared and moment < undone.moment):
                futures.end_redo()
                return
            later = [edit_group, *futures.journals.read(undone.future.last, self._made)]
            version = futures.branch(undone.future, moment, later)
            version.stays_awake = undone.future.stays_awake
            pressed = undone.moment._replace(edit_groups=undone.moment.edit_groups + 1)
            futures.undone[place] = undone._replace(future=version, moment=pressed)

    def _take_over(self, version: Future) -> None:
        version.stays_awake = self.future.stays_awake
        self.future = self.futures.listed[version.number] = version

    def _prepare_to_measure(self, edit_group: EditGroup[Any]) -> None:
        """Refuse a name that a later release uses, and prove what only a save can vouch for."""
        versions = [each for each in self.futures.kept if each.number == self.future.number]
        later = [self.futures.journals.read(each.last, self._made) for each in versions]
        edits = (edit for journal in later for group in journal for edit in group.edits)
        names = {edit.track for edit in edits if isinstance(edit, Release)}
        for edit in edit_group.edits:
            if isinstance(edit, Track) and edit.name in names:
                raise SandboxError(f"the name {quoted(edit.name)} is used later in this run")
        # The later landmarks lack the new group, so they go, and only a replay leads on from here.
        if any(each.is_seam and each.moment > self.moment for each in self.future.unproved):
            self.prove_past()

    @contextmanager
    def _changing_futures(self) -> Iterator[None]:
        yield
        self.revision += 1
        keep_to_budget(self.futures)
