"""Write TOML as a person would: short values on one line, and headers only for the main tables."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import tomli_w

WIDTH = 100


def toml_text(table: Mapping[str, Any], headed: Sequence[str]) -> str:
    """Write a table. `headed` names those that get a header, in order, as in "lesson.steps"."""
    return "".join(_lines(table, "", headed)).lstrip("\n")


def _lines(table: Mapping[str, Any], prefix: str, headed: Sequence[str]) -> Iterator[str]:
    keys = (name.removeprefix(prefix) for name in headed if name.rpartition(".")[0] == prefix[:-1])
    later = {key: table[key] for key in keys if table.get(key)}
    for key, value in table.items():
        if key not in later:
            yield f"{_key(key)} = {_value(value, WIDTH - len(key) - 3)}\n"
    for key, value in later.items():
        is_one = isinstance(value, Mapping)
        for each in [value] if is_one else value:
            yield f"\n[{prefix}{key}]\n" if is_one else f"\n[[{prefix}{key}]]\n"
            yield from _lines(each, f"{prefix}{key}.", headed)


def _value(value: object, room: int) -> str:
    """Write a value. A list that needs more than `room` gets a line for each item."""
    if isinstance(value, Mapping):
        pairs = ", ".join(f"{_key(key)} = {_value(each, room)}" for key, each in value.items())
        return f"{{ {pairs} }}" if pairs else "{}"
    if isinstance(value, list | tuple):
        items = [_value(each, WIDTH) for each in value]
        line = f"[{', '.join(items)}]"
        is_short = len(line) <= room and "\n" not in line
        return line if is_short else "[\n" + "".join(f"    {each},\n" for each in items) + "]"
    # A string of several lines cannot keep a carriage return.
    is_plain = not (isinstance(value, str) and "\r" in value)
    return tomli_w.dumps({"a": value}, multiline_strings=is_plain).removeprefix("a = ")[:-1]


def _key(key: str) -> str:
    return tomli_w.dumps({key: 0}).removesuffix(" = 0\n")
