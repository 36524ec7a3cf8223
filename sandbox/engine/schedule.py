"""Timed edits: where they clash with what a user asks for, and where the world refuses one."""

from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any

from msgspec.structs import replace

from ..catalog import load_world
from ..errors import SandboxError
from ..kit.capabilities import Editable
from ..kit.edits import Edit, ParameterEdit, Ramp, Reseed, SetParams
from ..kit.params import Value, format_value, normal_name, parameters
from ..kit.report import Event
from .origin import AnyOrigin, EditGroup
from .ramps import RAMP_STOPPED
from .run_log import EDIT, SCHEDULED
from .simulation import Simulation

Schedule = tuple[EditGroup[Any], ...]

MOST_CLASHES = 5  # that are named one by one
_ID_FIELDS = ("id", "ids", "individual", "individuals")


def filtered(schedule: Iterable[EditGroup[Any]], keep: Callable[[Edit], Edit | None]) -> Schedule:
    """Return the schedule with each edit passed through `keep`. None drops the edit."""
    kept = (replace(each, edits=tuple(filter(None, map(keep, each.edits)))) for each in schedule)
    return tuple(edit_group for edit_group in kept if edit_group.edits)


def without(edit: Edit, names: Collection[str], seed: bool) -> Edit | None:
    """The edit without any change to those parameters or, if `seed`, to the seed."""
    if isinstance(edit, ParameterEdit):
        values = {key: value for key, value in edit.values.items() if normal_name(key) not in names}
        return replace(edit, values=values) if values else None
    return None if edit.replaces in names or (seed and isinstance(edit, Reseed)) else edit


def overridden(origin: AnyOrigin, asked: Mapping[str, Value], seed: bool) -> Schedule:
    """Return the origin's schedule, with nothing at step 0 that would undo what was asked for.

    Asking for the map that a scenario already names leaves the scenario's own land in place. A ramp
    stays too, and starts from what was asked for.
    """
    declared = parameters(load_world(origin.world).params)
    restated = [
        name
        for name, value in asked.items()
        if value == origin.params.get(name, declared[name].default)
    ]

    def keep(edit: Edit) -> Edit | None:
        is_kept = isinstance(edit, Ramp) or edit.replaces in restated
        return edit if is_kept else without(edit, asked, seed)

    first = [edit_group for edit_group in origin.schedule if edit_group.step == 0]
    return (*filtered(first, keep), *origin.schedule[len(first) :])


def clashes(
    origin: AnyOrigin, names: Collection[str], seed: bool, span: tuple[int, float]
) -> list[str]:
    """A sentence for each timed edit that changes what was asked for, after `span`'s first step."""
    ahead = [each for each in origin.schedule if span[0] < each.step <= span[1]]
    first = (each for each in origin.schedule if each.step == span[0] == 0)
    ramps = filtered(first, lambda edit: edit if isinstance(edit, Ramp) else None)
    found = [
        f"At step {edit_group.step:,} a timed edit {change}."
        for edit_group in (*ramps, *ahead)
        for edit in edit_group.edits
        for change in _changes(edit, names, seed)
    ]
    if (more := len(found) - MOST_CLASHES) > 1:
        found[MOST_CLASHES:] = [f"{more:,} more timed edits do the same."]
    if (names or seed) and (named := next(filter(names_an_individual, ahead), None)):
        found.append(
            f"At step {named.step:,} a timed edit names individuals by id. "
            "With another seed or other parameters, those are different individuals."
        )
    elif origin.snapshot is None and any(map(names_an_individual, origin.schedule)):
        declared = parameters(load_world(origin.world).params)
        found += [
            f"An edit names individuals by id, and with another {name} those may be others."
            for name in sorted(names)
            if declared[name].restart
        ]
    return found


def inexact_edits(schedule: Schedule, simulation: Simulation, last: float) -> list[str]:
    """A sentence for each timed edit, up to step `last`, that would be refused if made by hand.

    Such an edit is still made, because a scenario may be older than the check.
    """
    world, now, found = simulation.world, simulation.step, []
    if not isinstance(world, Editable):
        return []
    for edit_group in schedule:
        if now < edit_group.step <= last or now == edit_group.step == 0:
            # Where a group of individuals will be by then is not known yet.
            for edit in (each for each in edit_group.edits if not hasattr(each, "ids")):
                try:
                    world.check_edit(simulation.state, simulation.params, edit)
                except SandboxError as error:
                    found.append(
                        f"The edit “{edit}” at step {edit_group.step:,} "
                        f"is not made exactly as written: {error}."
                    )
    if (more := len(found) - MOST_CLASHES) > 1:
        found[MOST_CLASHES:] = [f"Nor are {more:,} more edits."]
    return found


def refusal(events: Iterable[Event]) -> str:
    """Why the world refused a planned edit among these events, or "" if it refused none."""
    kinds = EDIT, SCHEDULED, RAMP_STOPPED
    refused = (each for each in events if each.pause and each.kind in kinds)
    return next((f"at step {each.step:,}, {each.text}" for each in refused), "")


def check_made(events: Iterable[Event]) -> None:
    """Raise if the world refused a planned edit."""
    if why := refusal(events):
        raise SandboxError(why)


def names_an_individual(edit_group: EditGroup[Edit]) -> bool:
    """Whether an edit uses an id, which means another individual under another seed."""
    return any(getattr(edit, field, None) for edit in edit_group.edits for field in _ID_FIELDS)


def _changes(edit: Edit, names: Collection[str], seed: bool) -> list[str]:
    if isinstance(edit, ParameterEdit):
        verb = "sets" if isinstance(edit, SetParams) else "begins to take"
        return [
            f"{verb} {normal_name(key)} to {format_value(value)}, "
            "so your value holds only until then"
            for key, value in edit.values.items()
            if normal_name(key) in names
        ]
    if edit.replaces in names:
        return [f"replaces the {edit.replaces}, so your value holds only until then"]
    if seed and isinstance(edit, Reseed) and not edit.fork:
        return [f"changes to seed {edit.seed}, so your seed holds only until then"]
    return []
