"""Edits as a script gives them: by name, with values from numpy or pandas."""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any

from msgspec import inspect

from ..errors import SandboxError, blaming, quoted, unknown
from ..kit.edits import Edit
from ..kit.world import AnyWorld
from .origin import checked_edit, edit_kinds


def edit_named(world: AnyWorld, kind: str, fields: Mapping[str, object]) -> Edit:
    """The edit that a scenario would hold as `edit = kind`, with these other keys."""
    kinds = edit_kinds(world)
    if not isinstance(kind, str) or kind not in kinds:
        raise SandboxError(f"{unknown('edit', str(kind), kinds)} ({_listed(world.name, kinds)})")
    keys = kinds[kind].__struct_encode_fields__
    with blaming(kind):
        for key in fields:
            if key not in keys:
                raise SandboxError(f"{unknown('key', key, keys)} ({_listed('it', keys)})")
        given = {key: plain(fields[key]) for key in fields}
        given |= {key: _as_lines(given[key]) for key in _lists_of_text(kinds[kind]) & set(given)}
        return checked_edit(world, {"edit": kind} | given)


@cache
def _lists_of_text(kind: type[Edit]) -> frozenset[str]:
    """The keys that hold lines of text, as the layers of a map do."""
    struct = inspect.type_info(kind)
    assert isinstance(struct, inspect.StructType)
    return frozenset(
        field.encode_name
        for field in struct.fields
        if isinstance(field.type, inspect.VarTupleType)
        and isinstance(field.type.item_type, inspect.StrType)
    )


def _as_lines(value: object) -> object:
    """Write a grid of numbers as a line for each row. A flat list of numbers is one row."""
    if not (isinstance(value, list) and value):
        return value
    rows = [value] if all(isinstance(each, int | float) for each in value) else value
    return [" ".join(map(str, row)) if isinstance(row, list) else row for row in rows]


def ids_of(given: object) -> list[int]:
    """Turn one id, or any collection of ids, into distinct whole numbers."""
    if hasattr(given, "columns") or isinstance(given, Mapping):
        raise SandboxError('give ids, not a whole table: population["id"]')
    ids = plain(given)
    if not isinstance(ids, list):
        ids = [ids]
    for id in ids:
        if isinstance(id, bool):
            raise SandboxError('give ids, not true and false: population["id"][chosen]')
        if not isinstance(id, int):
            raise SandboxError(f"an id is a whole number, not {quoted(id)}")
    return list(dict.fromkeys(ids))


def _listed(owner: str, names: Iterable[str]) -> str:
    return f"{owner} takes {', '.join(names) or 'none'}"


def plain(value: object) -> Any:
    """Convert a value to lists and plain numbers. A whole float, as from pandas, becomes an int."""
    if hasattr(value, "to_numpy"):
        value = value.to_numpy()
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {key: plain(each) for key, each in value.items()}
    if isinstance(value, Iterable) and not isinstance(value, str | bytes):
        return [each if type(each) is int else plain(each) for each in value]
    whole = isinstance(value, float) and value.is_integer() and abs(value) <= 2**53
    return int(value) if whole else value  # type: ignore[call-overload]
