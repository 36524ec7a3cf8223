"""The fields of a scenario's named edits, such as `warming.over`, which are set like parameters."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache
from typing import Any

import msgspec
from msgspec import inspect, structs

from ..catalog import load_world
from ..errors import SandboxError, blaming, unknown
from ..kit.edits import FARTHEST, MAX_SEED, Edit, ParameterEdit
from ..kit.params import Parameter, Value, find, normal_name
from ..kit.world import AnyWorld
from .origin import AnyOrigin, EditGroup, checked_edit

STEP = "step"
MOST_LISTED = 20


def is_edit_field(name: str) -> bool:
    return "." in name


def short_name(name: str) -> str:
    """Spell a name as `edit_fields` does: `warming.values.warmth` is `warming.warmth`."""
    return normal_name(name).replace(".values.", ".")


def edit_fields(origin: AnyOrigin) -> dict[str, Parameter]:
    """Declare each number, switch and choice of the named edits, with its value as the default."""
    world, fields = load_world(origin.world), dict[str, Parameter]()
    earliest = origin.snapshot.step + 1 if origin.snapshot else 0
    for group in (each for each in origin.schedule if each.name):
        step = _parameter(STEP, int, group.step, low=earliest, high=MAX_SEED)
        for each in (*(it for edit in group.edits for it in _fields_of(world, edit)), step):
            name = f"{normal_name(group.name)}.{each.name}"
            title, help = f"{group.title}: {each.name}", f"Of the timed edit “{group.name}”."
            fields.setdefault(name, replace(each, name=name, title=title, help=help))
    return fields


def find_setting(origin: AnyOrigin, name: str) -> Parameter:
    """The parameter, or the field of a named edit, that a user means by `name`."""
    if not is_edit_field(name):
        return find(load_world(origin.world).params, name)
    fields = edit_fields(origin)
    if short_name(name) in fields:
        return replace(fields[short_name(name)], name=normal_name(name))
    known = f"it has {', '.join(list(fields)[:MOST_LISTED])}"
    lack = "no timed edit that is still to come has a `name`"
    raise SandboxError(f"{unknown('field of an edit', name, fields)} ({known if fields else lack})")


def without_fields(settings: Mapping[str, Any]) -> dict[str, Any]:
    """Keep only the world's parameters."""
    return {name: value for name, value in settings.items() if not is_edit_field(name)}


def with_fields(origin: AnyOrigin, settings: Mapping[str, object]) -> AnyOrigin:
    """Return the origin with the fields of edits that are among these settings.

    A field changes in every edit of that name which has it. A new `step` is that of the first of
    them, and the others move with it.
    """
    for name in filter(is_edit_field, settings):
        field = find_setting(origin, name)
        value = field.read(settings[name])
        with blaming(field.name):
            groups = [_changed(origin, each, field, value) for each in origin.schedule]
        origin = structs.replace(origin, schedule=tuple(sorted(groups, key=lambda it: it.step)))
    return origin


def edits_of(origin: AnyOrigin, field: str) -> list[EditGroup[Any]]:
    """The timed edits that a field such as `warming.over` belongs to."""
    owner = short_name(field).rpartition(".")[0]
    return [each for each in origin.schedule if each.name and normal_name(each.name) == owner]


def _changed(
    origin: AnyOrigin, group: EditGroup[Any], field: Parameter, value: Value
) -> EditGroup[Any]:
    owner, _, key = short_name(field.name).rpartition(".")
    if normal_name(group.name) != owner:
        return group
    if key == STEP:
        assert isinstance(value, int) and isinstance(field.default, int)
        return structs.replace(group, step=min(group.step + value - field.default, MAX_SEED))
    world = load_world(origin.world)

    def changed(edit: Edit) -> Edit:
        if all(each.name != key for each in _fields_of(world, edit)):
            return edit
        if isinstance(edit, ParameterEdit) and key not in edit.__struct_encode_fields__:
            values = {normal_name(name): old for name, old in edit.values.items()}
            return structs.replace(edit, values=values | {key: value})
        return checked_edit(world, msgspec.to_builtins(edit) | {key: value})

    return structs.replace(group, edits=tuple(map(changed, group.edits)))


def _fields_of(world: AnyWorld, edit: Edit) -> Iterator[Parameter]:
    for attribute, declared in _declared(type(edit)).items():
        yield replace(declared, default=getattr(edit, attribute))
    if isinstance(edit, ParameterEdit):
        for name, value in edit.values.items():
            yield replace(find(world.params, name), default=value)


@cache
def _declared(kind: type[Edit]) -> dict[str, Parameter]:
    """Declare an edit's plain fields, by their attributes. Text, places and lists are left out."""
    struct, found = inspect.type_info(kind), {}
    assert isinstance(struct, inspect.StructType)
    for field in struct.fields:
        name, plain = field.encode_name, field.type
        plain = plain.types[0] if isinstance(plain, inspect.UnionType) else plain
        match plain.type if isinstance(plain, inspect.Metadata) else plain:
            case inspect.IntType() | inspect.FloatType() as number:
                lows, highs = (number.ge, number.gt, -FARTHEST), (number.le, number.lt, FARTHEST)
                low, high = (next(it for it in ends if it is not None) for ends in (lows, highs))
                of = int if isinstance(number, inspect.IntType) else float
                found[field.name] = _parameter(name, of, low=of(low), high=of(high))
            case inspect.BoolType():
                found[field.name] = _parameter(name, bool)
            case inspect.LiteralType(values=values):
                found[field.name] = _parameter(name, str, choices=tuple(map(str, values)))
    return found


def _parameter(name: str, kind: type, value: Value = None, **limits: Any) -> Parameter:
    return Parameter(name, kind, value, "", "", "", restart=False, optional=False, **limits)
