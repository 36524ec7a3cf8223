"""Turn a JSON list of objects into columns and back, since like values compress better together."""

from collections import defaultdict

import msgspec
from msgspec import Raw

from ..engine.origin import FileStruct
from ..errors import SandboxError
from ..kit.edits import Count

ROW_BYTES = 64  # of memory, for an empty object

Row = dict[str, Raw]


class Table(FileStruct, frozen=True):
    """An object has the keys of its shape, and takes the next value from each of those columns."""

    shapes: list[tuple[str, ...]]
    rows: list[Count]  # the shape of each object
    columns: dict[str, list[Raw]]


def table_of(text: bytes | Raw) -> Table | None:
    """Return the columns of some JSON, or None if it is not a list of objects."""
    try:
        rows = msgspec.json.decode(text, type=list[Row])
    except msgspec.ValidationError:
        return None
    shapes, columns = dict[tuple[str, ...], int](), defaultdict[str, list[Raw]](list)
    for row in rows:
        for key, value in row.items():
            columns[key].append(value)
    numbers = [shapes.setdefault(tuple(row), len(shapes)) for row in rows]
    return Table(list(shapes), numbers, dict(columns))


def text_of(table: Table, most: int) -> bytes:
    """Return the JSON that a table was made from, unless that would take more than `most` bytes."""
    keys = sum(len(key) * len(column) for key, column in table.columns.items())
    if keys + ROW_BYTES * len(table.rows) > most:
        raise SandboxError("a table is too large")
    values = {key: iter(column) for key, column in table.columns.items()}
    try:
        rows = [{key: next(values[key]) for key in table.shapes[shape]} for shape in table.rows]
    except (LookupError, StopIteration):
        raise SandboxError("a table's rows do not fit its columns") from None
    return msgspec.json.encode(rows)
