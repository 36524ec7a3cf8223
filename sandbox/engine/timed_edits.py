"""A schedule of edits, to and from the tables that a scenario holds."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Any

import msgspec

from ..kit.edits import Edit, Track
from ..kit.world import AnyWorld
from ..records.tracking import ancestry_metric
from ..util.files import decoding
from .origin import EditGroup, Step, checked_edit
from .schedule import Schedule

Table = dict[str, Any]


def step_of(table: Table) -> int:
    with decoding("step"):
        step: int = msgspec.convert(table.get("step", 0), Step)
    return step


def timed_edit(world: AnyWorld, table: Table) -> tuple[int, Edit]:
    fields = {key: value for key, value in table.items() if key != "step"}
    return step_of(table), checked_edit(world, fields)


def schedule_of(timed: Iterable[tuple[int, Edit]]) -> Schedule:
    ordered = sorted(timed, key=lambda pair: pair[0])
    return tuple(
        EditGroup(step, tuple(edit for _, edit in pairs))
        for step, pairs in groupby(ordered, key=lambda pair: pair[0])
    )


def tables_of(schedule: Schedule) -> list[Table]:
    return [
        {"step": edit_group.step, **msgspec.to_builtins(edit)}
        for edit_group in schedule
        for edit in edit_group.edits
    ]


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
