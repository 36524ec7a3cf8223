"""Undo and Redo, of edits and of the deletion of futures. Neither leaves a future behind."""

from dataclasses import replace
from typing import Any

from ..errors import SandboxError
from ..kit.edits import Untrack
from ..records.tracking import only_measures
from .cursor import Progress
from .future import Future
from .future_names import name_for, name_without
from .future_tree import last_identical, last_shared
from .futures import Deletion, Futures, Undone
from .navigator import Navigator
from .origin import EditGroup, Moment
from .timed_edits import tracked_name

Action = EditGroup[Any] | Deletion


def undoable(timeline: Navigator) -> Action | None:
    deletions, made = timeline.futures.deletions, timeline.moment.edit_groups
    if deletions and not deletions[-1].later_edits:
        return deletions[-1]
    return timeline.journal[made - 1] if made > timeline.first.edit_groups else None


def redoable(futures: Futures) -> Action | None:
    if not futures.undone:
        return None
    undone, journals = futures.undone[-1], futures.journals
    if undone.deletes:
        return Deletion(undone.future)
    return journals[journals.shortened(undone.future.last, undone.moment.edit_groups)].edit_group


def undo(timeline: Navigator, progress: Progress | None) -> None:
    futures, action = timeline.futures, undoable(timeline)
    if action is None:
        raise SandboxError("there is nothing to undo")
    future, moment = timeline.future, timeline.moment
    if isinstance(action, Deletion):
        if action.moment:
            timeline.enter(action.future, action.moment, progress)
        futures.restore(action.future)
        futures.undone.append(Undone(action.future, moment, "", future.number, deletes=True))
        return
    timeline.go(before := Moment(action.step, moment.edit_groups - 1), progress)
    name, stand_in = name_for(action, timeline.simulation), None
    if before == future.fork and (source := _source_of(futures, future, before)):
        timeline.enter(*source, progress)
    else:
        timeline.future = _list_without(timeline, action)
        stand_in = timeline.future.number
    if before == future.fork and futures.is_listed(future):
        del futures.listed[future.number]
    futures.undone.append(Undone(future, moment, name, stand_in))
    futures.count_edit(-1)


def redo(timeline: Navigator, progress: Progress | None) -> None:
    futures = timeline.futures
    if not futures.undone:
        raise SandboxError("there is nothing to redo")
    future, moment, _, stand_in, deletes = futures.undone[-1]
    if deletes:
        assert stand_in is not None
        future, left_at = futures.listed[future.number], timeline.moment
        was_in_it = future is timeline.future
        timeline.enter(futures.listed[stand_in], moment, progress)
        futures.remove(future)
        futures.deletions.append(Deletion(future, left_at if was_in_it else None))
    else:
        timeline.enter(future, moment, progress)
        if stand_in is not None:
            futures.listed.pop(stand_in, None)
        futures.put(future)
        futures.count_edit(1)
    futures.undone.pop()


def delete(timeline: Navigator, future: Future, progress: Progress | None) -> None:
    futures = timeline.futures
    if len(futures) == 1:
        raise SandboxError("a run's only future cannot be deleted")
    deletion = Deletion(future, timeline.moment if future is timeline.future else None)
    if deletion.moment:
        rows = futures.rows()
        [parent] = (row.parent for row in rows if row.name == future.name)
        relative = futures.named(parent or rows[1].name)
        timeline.enter(relative, relative.end, progress)
    futures.remove(future)
    futures.deletions.append(deletion)


def _source_of(futures: Futures, future: Future, fork: Moment) -> tuple[Future, Moment] | None:
    """Find an older future that passes through a fork, and which of its moments that is."""
    journals = futures.journals
    trunk = replace(future, last=journals.shortened(future.last, fork.edit_groups), end=fork)
    older = [each for each in futures if each.number < future.number]
    for other in sorted(older, key=lambda each: each.number != future.came_from):
        if last_identical(journals, trunk, other) == fork:
            return other, fork
        if last_shared(journals, trunk, other) == fork:
            return other, last_shared(journals, other, trunk) or fork
    return None


def _list_without(timeline: Navigator, edit_group: EditGroup[Any]) -> Future:
    """List the future that is left when the next edit group is undone, and return it."""
    futures, future, before = timeline.futures, timeline.future, timeline.moment
    later = timeline.journal[before.edit_groups + 1 :]
    edits = [edit for each in later for edit in each.edits]
    tracks_later = any(tracked_name(edit) or isinstance(edit, Untrack) for edit in edits)
    if only_measures(edit_group.edits) and later and not tracks_later:
        futures.put(left := futures.branch(future, before, later))
    elif future.fork and before <= future.fork:
        # What is left has none of this future's own change, so it cannot keep the name.
        left = futures.branch(future, before)
        left.fork = None
        futures.add(left, name_without(edit_group, timeline.simulation))
    else:
        futures.put(left := futures.branch(future, before))
    return left
