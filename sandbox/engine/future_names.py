"""Names for futures, made from the change that began each and the world's own time."""

from collections.abc import Container
from itertools import count
from typing import Any

from ..errors import SandboxError
from ..kit.ecosystem.capability import Ecosystem
from ..kit.edits import ParameterEdit, Ramp
from ..kit.params import Value, checked, format_value, parameters
from ..records.tracking import only_measures
from ..util.text import is_name, tidy
from .origin import EditGroup
from .simulation import Simulation

FIRST_NAME = "Original"
MAX_NAME = 100
MAX_CHANGE = 56  # characters, which leaves room for the time and a number


def time_of(simulation: Simulation) -> str:
    """Say when it is, as in "year 61" or "generation 40"."""
    world = simulation.world
    if isinstance(world, Ecosystem):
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
    change = edit_group.title or str(EditGroup(0, edits or edit_group.edits))
    return f"{_short(change)} {_when(simulation)}"


def name_without(edit_group: EditGroup[Any], simulation: Simulation) -> str:
    """Name the future in which these edits were not made."""
    return f"Without “{_short(edit_group.title or str(edit_group))}” {_when(simulation)}"


def unique(name: str, taken: Container[str]) -> str:
    """Return the name, with a number after it if it is taken."""
    numbered = (f"{name[: MAX_NAME - 10]} ({number})" for number in count(2))
    return name if name not in taken else next(each for each in numbered if each not in taken)


def checked_name(name: object) -> str:
    if not (isinstance(name, str) and is_name(tidy(name)) and len(tidy(name)) <= MAX_NAME):
        raise SandboxError(f"a future needs a name of 1 to {MAX_NAME} printable characters")
    return tidy(name)


def _when(simulation: Simulation) -> str:
    return f"{'in' if isinstance(simulation.world, Ecosystem) else 'at'} {time_of(simulation)}"


def _shown(value: Value) -> str:
    if isinstance(value, bool | str | None):
        return format_value(value)
    return f"{value:,.12g}".replace("-", "\N{MINUS SIGN}")


def _short(change: str) -> str:
    change = tidy("".join(each if is_name(f"a{each}") else " " for each in change[:200]))
    return change if len(change) <= MAX_CHANGE else f"{change[: MAX_CHANGE - 1]}…"
