"""Rebuild a run and its futures from a save, and find what is damaged or cannot be replayed."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any, TypeVar

import msgspec

from ..engine.future import Future, Landmark
from ..engine.future_memory import keep_to_budget
from ..engine.future_names import checked_name
from ..engine.futures import MOST_REMOVED, Undone
from ..engine.origin import AnyOrigin, EditGroup, Moment, Origin, Snapshot
from ..engine.past_check import cut_at
from ..engine.simulation import Simulation
from ..engine.timeline import Timeline
from ..errors import SandboxError, blaming
from ..kit.world import AnyWorld
from .provenance import Doubt
from .save_format import AnySave, SavedFuture, Stored
from .saved_lineage import numbered
from .saved_past import load_past
from .stored_past import Compressed, CompressedLog, CompressedMoment

C = TypeVar("C", bound=Compressed)


def read_timeline(
    file: AnySave, world: AnyWorld, doubt: Doubt, new_rules: str, new_code: str, is_intact: bool
) -> tuple[Timeline, bool]:
    """Return the run, and whether any of the past that the save stored is damaged.

    `is_intact` says that its origins and journals are as they were saved.
    """
    timeline = _present(file, world)
    future, now, digest = timeline.future, timeline.moment, timeline.simulation.digest()
    reader = _Reader(file, timeline, Doubt(new_rules) if new_rules else doubt)
    # Moments that were stored for other journals must not be shown as the past of these.
    reader.trusts_moments = is_intact or bool(new_rules)
    reader.read_futures(Landmark(next(iter(timeline.checkpoints)), digest, doubt.reason))
    begins_earlier = future.first.step <= now.step and future.first.edit_groups <= now.edit_groups
    is_still = bool(is_intact and future.cut and future.landmarks[-1].moment >= future.first)
    is_edited = digest != file.digest or file.origin is None or not (begins_earlier or is_still)
    if is_edited:
        future.landmarks = tuple(each for each in future.landmarks if each.moment <= now)
    recording = future.awake
    if reach := file.past.until:  # the records are of use only as far as a stored moment
        recording.until = max([now, *(it.moment for it in future.landmarks if it.moment <= reach)])
        recording.run_log.cut(recording.until)
    run_log = recording.run_log
    lacks_start = run_log.history.rows.steps[0] > future.first.step
    run_log.is_rough = bool(run_log.is_rough or lacks_start) and future.first < now
    cut = future.cut
    while future.cut is cut and (new_rules or is_edited):
        cut_at(future, future.landmarks[-1], new_rules or new_code or "it was edited by hand")
    _read_older_undos(file, timeline)
    keep_to_budget(timeline.futures)
    return timeline, reader.is_damaged


def _present(file: AnySave, world: AnyWorld) -> Timeline:
    """Make a run that has only the present future."""
    snapshot = Snapshot(*(getattr(file, name) for name in Snapshot.__struct_fields__))
    origin = file.origin or Origin(file.world, file.seed, file.params)
    simulation = Simulation.restore(world, snapshot, origin.first_parent_lines)
    _check_origin(origin, world)
    _check_order("journal", file.journal)
    steps = [edit_group.step for edit_group in file.journal]
    made = max(bisect_left(steps, file.step), bisect_right(steps, file.step) - file.waiting)
    with blaming("past"):
        run_log = load_past(file.past, simulation, file.journal)
    run_log.history.every, run_log.milestone.step = file.record_every, file.milestone
    if file.past.until is None:
        run_log.sample_founders(simulation)
    timeline = Timeline(origin, simulation, run_log, file.journal, made)
    future = timeline.future
    future.cut, future.stays_awake = file.cut if origin.snapshot else None, True
    future.end = future.end._replace(step=max(future.end.step, file.reached))
    return timeline


class _Reader:
    """Gives a run that has only its present future all else that the save says of its futures."""

    def __init__(self, file: AnySave, timeline: Timeline, doubt: Doubt) -> None:
        self._file, self._timeline, self._doubt = file, timeline, doubt
        self._futures, self._origin, self._cut = timeline.futures, timeline.origin, timeline.cut
        self._stored: dict[tuple[type, int], Any] = {}
        self._read: list[Future] = []
        self.trusts_moments, self.is_damaged = True, False

    def read_futures(self, present: Landmark) -> None:
        futures, first = self._futures, self._timeline.future
        all_saved = self._file.futures or [SavedFuture[Any](first.name, 0, 0)]
        futures.listed.clear()
        futures.next_number = 1 + max(each.number for each in all_saved)
        names: set[str] = set()
        for place, saved in enumerate(all_saved):
            with blaming(f"futures[{place}]"):
                future = self._another(saved) if place else first
                future.name, future.number = checked_name(saved.name), saved.number
            future.came_from = saved.came_from
            future.fork = saved.fork if saved.fork and self._passes(future, saved.fork) else None
            self._read_stored(future, saved, None if place else present)
            self._read.append(future)
            if place and saved.state != "listed":
                futures.removed += [future] * (saved.state == "removed")
            elif future.name in names or future.number in futures.listed:
                futures.add(future, future.name)
            else:
                futures.listed[future.number] = future
            names.update([future.name] * futures.is_listed(future))
        del futures.removed[:-MOST_REMOVED]
        for redo in self._file.redo:
            with blaming("redo"):
                future = numbered("future", self._read, redo.future)
                is_removed = future in futures.removed
                if is_removed or not (
                    redo.moment.edit_groups and self._passes(future, redo.moment)
                ):
                    raise SandboxError("it does not fit the future's journal")
                undone = Undone(future, redo.moment, checked_name(redo.name), redo.stand_in)
            futures.undone.append(undone)

    def _another(self, saved: SavedFuture[Any]) -> Future:
        journals, origin, cut = self._futures.journals, self._origin, self._cut
        if saved.origin is not None:
            own = numbered("origin", self._file.origins, saved.origin)
            origin, cut = own.origin, own.cut if own.origin.snapshot else None
            _check_origin(origin, self._timeline.world)
        if saved.after:
            earlier, length = numbered("earlier future", self._read, saved.after[0]), saved.after[1]
            if length > earlier.end.edit_groups:
                raise SandboxError(f"it follows {length:,} edit groups of a future that has fewer")
            trunk = journals.shortened(earlier.last, length)
        else:
            trunk = journals.start()
        joined = [*filter(None, [journals[trunk].edit_group]), *saved.journal]
        _check_order("journal", joined)
        last = journals.extended(trunk, saved.journal)
        end = Moment(max([saved.end, *(each.step for each in joined)]), journals[last].length)
        future = Future(origin, last, end, cut=cut)
        if future.first.step > end.step or future.first.edit_groups > end.edit_groups:
            raise SandboxError("it ends before it begins")
        return future

    def _read_stored(
        self, future: Future, saved: SavedFuture[Any], present: Landmark | None
    ) -> None:
        """Give a future its landmarks and its stored log, leaving out any that are damaged."""
        numbers = saved.moments if self.trusts_moments else saved.moments[-1:]
        moments = filter(None, (self._checked(CompressedMoment, each) for each in numbers))
        steps = self._steps(future) if numbers else []
        found = {
            each.moment: Landmark(each, each.digest, "")
            for each in moments
            if each.moment <= future.end and _in_journal(each.moment, steps)
        }
        if present:
            found = {
                at: it for at, it in found.items() if self.trusts_moments or at > present.moment
            }
            found[present.moment] = present
        # Whatever is run from now on begins at one of these, so under other code they are seams.
        newest = {max(found), *([present.moment] if present else [])} if found else set()
        seams = dict.fromkeys(newest if self._doubt.is_foreign else (), self._doubt.reason)
        seams |= dict(saved.seams)
        doubt = self._doubt.reason
        for moment in sorted(found, reverse=True):
            doubt = seams.get(moment, doubt)
            found[moment] = replace(found[moment], doubt=doubt, is_seam=moment in seams)
        future.landmarks = tuple(found[moment] for moment in sorted(found))
        if saved.log is not None and not present:
            log = self._checked(CompressedLog, saved.log)
            future.stored_log = log if log and log.moment in found else None

    def _checked(self, kind: type[C], number: int) -> C | None:
        if (kind, number) not in self._stored:
            try:
                stored = msgspec.convert(self._file.stored[number], Stored)
                parts = msgspec.convert(
                    [self._file.parts[it] for it in stored.parts], tuple[str, ...]
                )
                found = kind(stored.moment, parts, stored.digest, stored.alive)
                is_sound = found.check == stored.check
            except (IndexError, msgspec.ValidationError):
                is_sound = False
            self._stored[kind, number] = found if is_sound else None
            self.is_damaged |= not is_sound
        checked: C | None = self._stored[kind, number]
        return checked

    def _steps(self, future: Future) -> list[int]:
        return [each.step for each in self._futures.journals.read(future.last)]

    def _passes(self, future: Future, moment: Moment) -> bool:
        """Whether a future passes through a moment."""
        journals, made = self._futures.journals, moment.edit_groups
        if moment.step > future.end.step or made > future.end.edit_groups:
            return False
        around = journals.read(journals.shortened(future.last, made + 1), since=max(0, made - 1))
        return _in_journal(Moment(moment.step, min(made, 1)), [each.step for each in around])


def _read_older_undos(file: AnySave, timeline: Timeline) -> None:
    """Before format 3, a save's journal went on past its end with the edits that were undone."""
    futures, whole = timeline.futures, timeline.future
    steps, end = [edit_group.step for edit_group in file.journal], whole.end
    for undo in file.undone:
        fits = _in_journal(undo.moment, steps) and _in_journal(undo.end, steps)
        follows = undo.end == end if futures.undone else undo.end.edit_groups == len(steps)
        if made := fits and undo.moment.edit_groups:
            end = Moment(steps[made - 1], made - 1)
        if not (made and follows and undo.moment <= undo.end and timeline.moment <= end):
            raise SandboxError("undone: it does not fit the step and the journal")
        future = futures.branch(replace(whole, recording=None), undo.end)
        name = f"Undone at {timeline.world.step_name} {end.step:,}"
        futures.undone.append(Undone(future, undo.moment, name, whole.number))
    if file.undone:
        timeline.future = futures.listed[whole.number] = futures.branch(whole, end)
        timeline.future.stays_awake = True


def _check_origin(origin: AnyOrigin, world: AnyWorld) -> None:
    if origin.world != world.name or (origin.seed is None and origin.snapshot is None):
        raise SandboxError("origin: it needs this save's world, and a seed or a snapshot")
    _check_order("origin.schedule", origin.schedule)


def _check_order(name: str, edit_groups: Sequence[EditGroup[Any]]) -> None:
    if any(later.step < earlier.step for earlier, later in pairwise(edit_groups)):
        raise SandboxError(f"{name}: the steps must not fall")


def _in_journal(moment: Moment, steps: list[int]) -> bool:
    """Whether a run with edit groups at these steps passes through `moment`."""
    return bisect_left(steps, moment.step) <= moment.edit_groups <= bisect_right(steps, moment.step)
