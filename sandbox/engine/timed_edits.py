"""A schedule of edits, to and from the tables that a scenario holds."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Any

import msgspec

from ..kit.edits import Edit, Track
from ..kit.world import AnyWorld
from ..records.tracking import ancestry_metric
from ..util.files import decoding
from .origin import EditGroup, Step, checked_edit, checked_edit_name, edit_kinds
from .schedule import Schedule

Table = dict[str, Any]


def step_of(table: Table) -> int:
    with decoding("step"):
        step: int = msgspec.convert(table.get("step", 0), Step)
    return step


def timed_edit(world: AnyWorld, table: Table) -> EditGroup[Edit]:
    """Read a table as a group of one edit."""
    step = step_of(table)
    fields, name = name_apart(world, {key: value for key, value in table.items() if key != "step"})
    return EditGroup(step, (checked_edit(world, fields),), name)


def name_apart(world: AnyWorld, table: Table) -> tuple[Table, str]:
    """Take an edit's name out of its table, unless `name` is one of that edit's own fields."""
    tag = table.get("edit")
    kind = edit_kinds(world).get(tag) if isinstance(tag, str) else None
    if kind and "name" in kind.__struct_encode_fields__:
        return table, ""
    fields = {key: value for key, value in table.items() if key != "name"}
    return fields, checked_edit_name(table.get("name", ""))


def schedule_of(timed: Iterable[EditGroup[Any]]) -> Schedule:
    """Put edits in order of step, and join neighbours that have the same step and name."""
    ordered = sorted(timed, key=lambda each: each.step)
    return tuple(
        EditGroup(step, tuple(edit for each in alike for edit in each.edits), name)
        for (step, name), alike in groupby(ordered, key=lambda each: (each.step, each.name))
    )


def tables_of(schedule: Iterable[EditGroup[Any]]) -> list[Table]:
    return [
        {"step": each.step, **_name_of(each), **msgspec.to_builtins(edit)}
        for each in schedule
        for edit in each.edits
    ]


def _name_of(edit_group: EditGroup[Any]) -> Table:
    return {"name": edit_group.name} if edit_group.name else {}


def tracked_name(edit: Edit) -> str | None:
    return edit.name if isinstance(edit, Track) else getattr(edit, "track", None)


def tracked_names(schedule: Iterable[EditGroup[Any]]) -> list[str]:
    """The names of the groups that these edits will track."""
    names = (tracked_name(edit) for edit_group in schedule for edit in edit_group.edits)
    return list(dict.fromkeys(filter(None, names)))


def family_names(schedule: Iterable[EditGroup[Any]]) -> list[str]:
    """The names of the families among the groups that these edits will track."""
    edits = (edit for edit_group in schedule for edit in edit_group.edits)
    return tracked_names([EditGroup(0, tuple(filter(_tracks_a_family, edits)))])


def added_metrics(schedule: Sequence[EditGroup[Any]]) -> list[str]:
    """The metrics that these edits will add: a count for each group, and a share for a family."""
    return [*tracked_names(schedule), *map(ancestry_metric, family_names(schedule))]


def _tracks_a_family(edit: Edit) -> bool:
    return not isinstance(edit, Track) or (edit.individual, edit.individuals) != (None, None)
