"""Timed edits that a sweep's runs are too short for."""

from collections.abc import Iterator, Mapping
from typing import Any

from ..catalog import load_world
from ..engine.edit_fields import edits_of, is_edit_field
from ..engine.origin import AnyOrigin, EditGroup
from ..engine.schedule import MOST_CLASHES
from ..errors import SandboxError
from ..kit.edits import Ramp
from ..util.text import counted
from .design import Design


def check_late_edits(design: Design, origins: Mapping[str, AnyOrigin]) -> list[str]:
    """Refuse to vary an edit that no run gets to. Return a note on each that some run cuts off."""
    step_name = load_world(design.world).step_name
    fields = list(filter(is_edit_field, [*design.vary, *design.params]))
    unused, notes = {name: "" for name in design.vary if is_edit_field(name)}, []
    for setting in design.settings():
        origin = design.edited(origins[setting.treatment], setting)
        last = (origin.snapshot.step if origin.snapshot else 0) + design.steps
        found = list(_unfinished_ramps(origin, last, step_name))
        for name in fields:
            edits = edits_of(origin, name)
            if any(_begins_by(last, each) for each in edits):
                unused.pop(name, None)
                continue
            found.append(
                f"“{edits[0].name}” is due at {step_name} {edits[0].step:,}, "
                f"too late for runs that end at {last:,}."
            )
            if name in unused:
                unused[name] = found[-1]
        notes += [f"{setting.treatment}: {note}" for note in found]
    for name, why in unused.items():
        raise SandboxError(f"varying {name} can have no effect: {why} Take more steps")
    notes = list(dict.fromkeys(notes))
    if (more := len(notes) - MOST_CLASHES) > 1:
        notes[MOST_CLASHES:] = [f"The runs are too short for {more:,} more edits."]
    return notes


def _begins_by(last: int, group: EditGroup[Any]) -> bool:
    """A ramp moves nothing until the step after its own."""
    return group.step + all(isinstance(edit, Ramp) for edit in group.edits) <= last


def _unfinished_ramps(origin: AnyOrigin, last: int, step_name: str) -> Iterator[str]:
    for group in origin.schedule:
        for edit in group.edits:
            if isinstance(edit, Ramp) and group.step < last < group.step + edit.over:
                ramp = f"The ramp “{group.name}”" if group.name else "A ramp"
                yield (
                    f"{ramp} takes {counted(edit.over, step_name)}, and the runs end after "
                    f"{last - group.step:,} of them, before it has reached its values."
                )
