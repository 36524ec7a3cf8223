"""Names for futures, made from the change that began each and the world's own time."""

from collections.abc import Container, Sequence
from itertools import count
from typing import Any

from msgspec.structs import replace

from ..errors import SandboxError
from ..kit.ecosystem.capability import Ecosystem
from ..kit.edits import ParameterEdit, Ramp, SetParams
from ..kit.params import Value, checked, format_value, parameters
from ..records.tracking import only_measures
from ..util.text import is_name, tidy
from .origin import AnyOrigin, EditGroup
from .simulation import Simulation

FIRST_NAME = "Original"
MAX_NAME = 100
MAX_CHANGE = 56  # characters, which leaves room for the time and a number


def first_name(origin: AnyOrigin) -> str:
    """Name the future that a run begins in. In a lesson it is named for its variant."""
    handout = origin.briefing.handout
    return (handout and _short(handout.variant or handout.lesson.name)) or FIRST_NAME


def time_of(simulation: Simulation) -> str:
    """Say when it is, as in "year 61" or "generation 40"."""
    world = simulation.world
    if isinstance(world, Ecosystem) and world.has_seasons(simulation.params):
        return f"year {world.calendar_year(simulation.state, simulation.params):,}"
    return f"{world.step_name} {simulation.step:,}"


def name_for(edit_group: EditGroup[Any], simulation: Simulation) -> str:
    """Name the future that these edits begin, as in "Warmth −15 from year 61"."""
    edits = tuple(edit for edit in edit_group.edits if not only_measures((edit,)))
    if edits and all(isinstance(edit, ParameterEdit) for edit in edits):
        to = "towards " if any(isinstance(edit, Ramp) for edit in edits) else ""
        declared = simulation.world.params
        values = checked(declared, {k: v for edit in edits for k, v in edit.values.items()})
        known = parameters(declared)
        settings = ", ".join(f"{known[key].title} {to}{_shown(it)}" for key, it in values.items())
        return f"{_short(edit_group.title or settings or 'No change')} from {time_of(simulation)}"
    change = edit_group.title or EditGroup(0, edits or edit_group.edits).in_words(simulation.world)
    return f"{_short(change)} {_when(simulation)}"


def name_for_settings(edit_groups: Sequence[EditGroup[Any]], simulation: Simulation) -> str:
    """Name a future for its first edits, but with the values that the others give their settings.

    They are all made at one step, as when a parameter is stepped down to the value that is wanted.
    """
    first, later = edit_groups[0], [edit for each in edit_groups[1:] for edit in each.edits]
    settings = (edit.values for edit in later if isinstance(edit, SetParams))
    latest = {key: value for values in settings for key, value in values.items()}
    edits = tuple(
        SetParams({key: latest.get(key, value) for key, value in edit.values.items()})
        if isinstance(edit, SetParams)
        else edit
        for edit in first.edits
    )
    return name_for(replace(first, edits=edits), simulation)


def name_without(edit_group: EditGroup[Any], simulation: Simulation) -> str:
    """Name the future in which these edits were not made."""
    change = edit_group.title or edit_group.in_words(simulation.world)
    return f"Without “{_short(change)}” {_when(simulation)}"


def unique(name: str, taken: Container[str]) -> str:
    """Return the name, with a number after it if it is taken."""
    numbered = (f"{name[: MAX_NAME - 10]} ({number})" for number in count(2))
    return name if name not in taken else next(each for each in numbered if each not in taken)


def checked_name(name: object) -> str:
    if not (isinstance(name, str) and is_name(tidy(name)) and len(tidy(name)) <= MAX_NAME):
        raise SandboxError(f"a future needs a name of 1 to {MAX_NAME} printable characters")
    return tidy(name)


def _when(simulation: Simulation) -> str:
    time = time_of(simulation)
    return f"{'in' if time.startswith('year ') else 'at'} {time}"


def _shown(value: Value) -> str:
    if isinstance(value, bool | str | None):
        return format_value(value)
    return f"{value:,.12g}".replace("-", "\N{MINUS SIGN}")


def _short(change: str) -> str:
    change = tidy("".join(each if is_name(f"a{each}") else " " for each in change[:200]))
    return change if len(change) <= MAX_CHANGE else f"{change[: MAX_CHANGE - 1]}…"
