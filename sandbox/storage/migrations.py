"""Bring a save from an older version up to date, as it is opened."""

from bisect import bisect_left, bisect_right

from msgspec.structs import replace

from ..engine.baseline import baseline, earlier_defaults
from ..engine.origin import AnyOrigin
from ..engine.run_log import EDIT, MAX_EVENTS
from ..engine.timed_edits import family_names
from .save_format import FORMAT, AnySave

FORMAT_1_ROWS = 4_098  # the most in a history that was left to thin itself


def migrated(file: AnySave) -> AnySave:
    """The save in today's format, with the parameters that its world has today."""
    if file.format == 1:
        file = replace(file, waiting=_waiting(file), record_every=_record_every(file))
    world, origin, usual = file.world, file.origin, baseline(file.world)
    if origin and file.format < 3:
        origin = replace(origin, first_parent_lines=_families_so_far(file, origin))
    if origin:
        snapshot = origin.snapshot
        origin = replace(
            origin,
            params=origin.params if origin.seed is None else usual | origin.params,
            snapshot=snapshot and replace(snapshot, params=usual | snapshot.params),
        )
    if origin and (handout := origin.briefing.handout):
        # Before format 3, a lesson stated only the parameters that its file gave.
        defaults = earlier_defaults(world, "0.2") if file.format < 3 else {}
        handout = replace(handout, params=defaults | handout.params)
        origin = replace(origin, briefing=replace(origin.briefing, handout=handout))
    if fallback := file.fallback:
        snapshot = replace(fallback.snapshot, params=usual | fallback.snapshot.params)
        file = replace(file, fallback=replace(fallback, snapshot=snapshot))
    return replace(file, format=FORMAT, params=usual | file.params, origin=origin)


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
