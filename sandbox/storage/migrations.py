"""Bring a save from an older version up to date, as it is opened."""

from bisect import bisect_left, bisect_right

import msgspec
from msgspec.structs import replace

from ..engine.baseline import baseline, earlier_defaults
from ..engine.origin import AnyOrigin
from ..engine.run_log import EDIT, MAX_EVENTS
from ..engine.timed_edits import family_names
from ..kit.params import Value
from ..lessons.work import Work
from ..util.files import decoding
from .save_format import FORMAT, AnySave

FORMAT_1_ROWS = 4_098  # the most in a history that was left to thin itself


def migrated(file: AnySave) -> AnySave:
    """The save in today's format, with the parameters that its world has today."""
    if file.format == 1:
        file = replace(file, waiting=_waiting(file), record_every=_record_every(file))
    if file.format < 3:
        file = _with_lesson_in_full(file)
    origin, usual = file.origin, baseline(file.world)
    if origin and file.format < 3:
        origin = replace(origin, first_parent_lines=_families_so_far(file, origin))
    origins = [replace(each, origin=_with_params(each.origin, usual)) for each in file.origins]
    origin = origin and _with_params(origin, usual)
    return replace(file, format=FORMAT, params=usual | file.params, origin=origin, origins=origins)


def _with_params(origin: AnyOrigin, usual: dict[str, Value]) -> AnyOrigin:
    snapshot = origin.snapshot
    return replace(
        origin,
        params=origin.params if origin.seed is None else usual | origin.params,
        snapshot=snapshot and replace(snapshot, params=usual | snapshot.params),
    )


def _with_lesson_in_full(file: AnySave) -> AnySave:
    """Move a pupil's work out of `window`, and give the lesson's runs the defaults of version 0.2.

    Before format 3, a lesson and its earlier runs left out parameters that were at their defaults.
    """
    defaults, origin = earlier_defaults(file.world, "0.2"), file.origin
    if origin and (handout := origin.briefing.handout):
        handout = replace(handout, params=defaults | handout.params)
        origin = replace(origin, briefing=replace(origin.briefing, handout=handout))
    window = dict(file.window)
    with decoding("window.lesson_work"):
        work = msgspec.convert(window.pop("lesson_work", {}), Work, str_keys=True)
    earlier = tuple(
        replace(run, start=defaults | run.start, final=defaults | run.final) for run in work.earlier
    )
    return replace(file, origin=origin, window=window, lesson_work=replace(work, earlier=earlier))


def _families_so_far(file: AnySave, origin: AnyOrigin) -> tuple[str, ...]:
    """The names of the families that a save has counted. Before format 3, mates did not count."""
    made = [each for each in (*origin.schedule, *file.journal) if each.step <= file.step]
    earlier = origin.snapshot.tracks if origin.snapshot else {}
    named = [name for name, group in (earlier | file.tracks).items() if group.is_family]
    return tuple(dict.fromkeys([*named, *family_names(made)]))


def _waiting(file: AnySave) -> int:
    """Format 1 did not say how many of its last step's edit groups were made, but its events do."""
    steps = [edit_group.step for edit_group in file.journal]
    due = bisect_right(steps, file.step) - bisect_left(steps, file.step)
    logged = [event.step for event in file.past.events if event.kind == EDIT]
    thinned = len(file.past.events) >= MAX_EVENTS // 2 and logged[:1] == [file.step]
    if thinned or not file.past.history:
        return 0
    return max(0, due - logged.count(file.step))


def _record_every(file: AnySave) -> int | None:
    """Format 1 did not keep `record_every`, but only that could give a history so many rows."""
    steps = file.past.history.get("step", [])
    if len(steps) <= FORMAT_1_ROWS:
        return None
    gap = (steps[-1] or 0) - (steps[-2] or 0)
    return int(gap) if 1 <= gap <= file.step else None
