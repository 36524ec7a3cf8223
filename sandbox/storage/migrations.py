"""Bring a save from an older version up to date, as it is opened."""

from bisect import bisect_left, bisect_right
from typing import Any

from msgspec.structs import replace

from ..engine.baseline import EARLIER_DEFAULTS, RETIRED, baseline
from ..engine.origin import AnyOrigin, EditGroup
from ..engine.run_log import EDIT, MAX_EVENTS
from ..kit.edits import SetParams
from ..kit.params import Value, format_value
from .save_format import FORMAT, AnySave
from .timed_edits import family_names

FORMAT_1_ROWS = 4_098  # the most in a history that was left to thin itself


def migrated(file: AnySave) -> AnySave:
    """The save in today's format, with the parameters that its world has today."""
    if file.format == 1:
        file = replace(file, waiting=_waiting(file), record_every=_record_every(file))
    world, origin = file.world, file.origin
    if origin and file.format < 3:
        origin = replace(origin, first_parent_lines=_families_so_far(file, origin))
    if origin:
        snapshot = origin.snapshot
        origin = replace(
            origin,
            params=origin.params if origin.seed is None else _current(world, origin.params),
            snapshot=snapshot and replace(snapshot, params=_current(world, snapshot.params)),
            schedule=tuple(_without_fixed(world, each) for each in origin.schedule),
        )
    if origin and (handout := origin.briefing.handout):
        # Before format 3, a lesson stated only the parameters that its file gave.
        defaults = EARLIER_DEFAULTS["0.2"].get(world, {}) if file.format < 3 else {}
        handout = replace(handout, params=defaults | handout.params)
        origin = replace(origin, briefing=replace(origin.briefing, handout=handout))
    if fallback := file.fallback:
        snapshot = replace(fallback.snapshot, params=_current(world, fallback.snapshot.params))
        file = replace(file, fallback=replace(fallback, snapshot=snapshot))
    journal = [_without_fixed(world, each) for each in file.journal]
    params = _current(world, file.params)
    return replace(file, format=FORMAT, params=params, origin=origin, journal=journal)


def retired_in_use(file: AnySave) -> list[str]:
    """The retired parameters that a save's past had at values that today's rules cannot give."""
    stated, edit_groups = [file.params], file.journal[file.cut.edit_groups if file.cut else 0 :]
    if origin := file.origin:
        stated.append(origin.snapshot.params if origin.snapshot else origin.params)
        start = origin.snapshot.step if origin.snapshot else -1
        edit_groups += [each for each in origin.schedule if each.step > start]
    stated = [baseline(file.world) | params for params in stated] if file.format == 1 else stated
    edits = [edit for each in edit_groups if each.step <= file.step for edit in each.edits]
    stated += [edit.values for edit in edits if isinstance(edit, SetParams)]
    return sorted(
        {
            f"{name} = {format_value(params[name])}"
            for name, fixed in RETIRED.get(file.world, {}).items()
            for params in stated
            if params.get(name, fixed) != fixed
        }
    )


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


def _current(world: str, params: dict[str, Value]) -> dict[str, Value]:
    retired = RETIRED.get(world, {})
    return {name: each for name, each in (baseline(world) | params).items() if name not in retired}


def _without_fixed(world: str, edit_group: EditGroup[Any]) -> EditGroup[Any]:
    """Setting a retired parameter to the value at which it is now fixed changes nothing."""
    fixed = RETIRED.get(world, {}).items()
    edits = (
        SetParams(dict(pair for pair in edit.values.items() if pair not in fixed))
        if isinstance(edit, SetParams)
        else edit
        for edit in edit_group.edits
    )
    return EditGroup(edit_group.step, tuple(edits))
