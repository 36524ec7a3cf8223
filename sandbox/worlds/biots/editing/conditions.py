"""Write and read a `put`'s conditions: all of a thing's state but its place, energy and genome."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal

import numpy as np
from msgspec import Meta

from sandbox.errors import SandboxError, blaming, unknown
from sandbox.kit.ecosystem.conditions import Condition

from ..model.constants import LONGEST_MEAL, MOST_VENOM, WORST_INFECTION
from ..model.kinds import HEADINGS, KINDS, SPECIES_COUNT
from ..model.words import MAX_RULES
from ..space.field import MAX_THINGS, NONE
from ..state.batch import Batch
from ..state.saved import Age, MaxAge, Times

_PLAIN = ("hue", "infection", "asleep", "pain", "aloft", "busy", "venom", "idle")


class _Thing(Condition):
    age: Age
    max_age: MaxAge
    grown: bool = False


class _Bearer(_Thing):
    """The condition of a biot or an egg. Of these fields an egg uses only hue and infection."""

    hue: Annotated[int, Meta(ge=0, lt=360)] = 0
    infection: Annotated[int, Meta(ge=0, le=WORST_INFECTION)] = 0
    asleep: bool = False
    pain: bool = False
    aloft: bool = False
    busy: Annotated[int, Meta(ge=0, le=LONGEST_MEAL)] = 0
    venom: Annotated[int, Meta(ge=0, le=MOST_VENOM)] = 0
    idle: Times = 0
    heading: str = HEADINGS[0]
    seed: Literal["apple tree", "cherry tree", "pine"] | None = None
    # It carries the thing that is put so many after it. Ids would depend on what was there before.
    load: Annotated[int, Meta(ge=0, le=MAX_THINGS)] = 0
    fired: Annotated[tuple[Times, ...], Meta(max_length=MAX_RULES)] = ()


def lines_of(batch: Batch, order: dict[int, int]) -> tuple[str, ...]:
    """Write each thing's condition as a line. `order` maps ids to the order of putting."""
    things = batch.things[["age", "max_age", "grown"]].tolist()
    if not len(batch.lives):
        return tuple(_Thing(*each).line() for each in things)
    lines = []
    for plain, thing, life in zip(things, batch.things, batch.lives, strict=True):
        own, fired = order[int(thing["id"])], batch.rules["fired"][life["first"] :]
        fields: dict[str, Any] = {name: life[name].item() for name in _PLAIN} | {
            "heading": HEADINGS[thing["heading"]],
            "seed": None if life["seed"] == NONE else KINDS[life["seed"]],
            "load": order.get(int(life["load"]), own) - own,
            "fired": tuple(np.trim_zeros(fired[: life["length"]], "b").tolist()),
        }
        lines.append(_Bearer(*plain, **fields).line())
    return tuple(lines)


def set_conditions(batch: Batch, lines: Sequence[str], first_id: int) -> None:
    """Give new things the conditions in `lines`. Their ids will count up from `first_id`."""
    things, lives = batch.things, batch.lives
    if len(lines) != len(things):
        raise SandboxError(f"conditions needs a line for each of {len(things):,} places")
    with blaming("conditions"):
        conditions = (_Bearer if len(lives) else _Thing).read(lines)
    for name in _Thing.__struct_fields__:
        things[name] = [getattr(each, name) for each in conditions]
    for row, each in enumerate(conditions):
        if not isinstance(each, _Bearer):
            continue
        life, is_biot = lives[row], things["kind"][row] < SPECIES_COUNT
        for name in _PLAIN if is_biot else ("hue", "infection"):
            life[name] = getattr(each, name)
        if is_biot:
            if each.heading not in HEADINGS:
                raise SandboxError(unknown("heading", each.heading, HEADINGS))
            things["heading"][row] = HEADINGS.index(each.heading)
            life["seed"] = NONE if each.seed is None else KINDS.index(each.seed)
            life["load"] = each.load and first_id + row + each.load
            fired = each.fired[: life["length"]]
            batch.rules["fired"][life["first"] : life["first"] + len(fired)] = fired
