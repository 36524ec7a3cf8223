"""The samples of traits as a save holds them."""

from collections.abc import Sequence
from typing import Annotated, Any

import numpy as np
from msgspec import Meta
from numpy.typing import NDArray

from ..engine.origin import FileStruct
from ..errors import SandboxError, unknown
from ..kit.traits import Columns
from ..kit.world import AnyWorld
from ..records.groups import region_of
from ..records.traits import length, until, where

MAX_ROWS = 200_000
MAX_COLUMNS = 100
MAX_NUMBER = 2**53
MAX_WEIGHT = 2**40
_WHOLE = ("id", "step")

Name = Annotated[str, Meta(max_length=80)]


class SavedSample(FileStruct, frozen=True):
    """A table in which each column is numbers between spaces, which is far smaller than a list.

    In a column that has `names`, a number is an index into them.
    """

    columns: Annotated[
        dict[Name, Annotated[str, Meta(max_length=20 * MAX_ROWS)]], Meta(max_length=MAX_COLUMNS)
    ]
    names: dict[Name, Annotated[list[Name], Meta(max_length=MAX_ROWS)]] = {}


def dump_sample(table: Columns, step: int, world: AnyWorld) -> SavedSample | None:
    if not length(table := until(table, step)):
        return None
    columns, names = {}, {}
    for name, column in where(table, np.lexsort((table["id"], table["step"]))).items():
        if name in (region_of(world), "cause"):
            labels, column = np.unique(column, return_inverse=True)
            names[name] = [
                world.causes[each] if name == "cause" else each for each in labels.tolist()
            ]
        columns[name] = " ".join(map("{:.16g}".format, np.round(column, 4).tolist()))
    return SavedSample(columns, names)


def load_sample(
    saved: SavedSample | None, step: int, world: AnyWorld, needed: Sequence[str] = ()
) -> Columns:
    if saved is None:
        return {}
    if missing := {*_WHOLE, "weight", "species", "x", "y", *needed}.difference(saved.columns):
        raise SandboxError(f"it needs a column `{min(missing)}`")
    table = {name: _column(name, saved, world) for name in saved.columns}
    if len({len(column) for column in table.values()}) > 1 or length(table) > MAX_ROWS:
        raise SandboxError(f"all columns must have one length, of at most {MAX_ROWS:,}")
    order = np.argsort(table["step"], kind="stable")
    return until({name: column[order] for name, column in table.items()}, step)


def _column(name: str, saved: SavedSample, world: AnyWorld) -> NDArray[Any]:
    try:
        numbers = np.array(saved.columns[name].split(), float)
    except ValueError:
        raise SandboxError(f"{name} must be numbers with spaces between") from None

    def check(low: float, high: float) -> None:
        if not np.all((low <= numbers) & (numbers <= high)):
            raise SandboxError(f"{name} must be from {low:,} to {high:,}")

    if name in (region_of(world), "cause"):
        names, causes = saved.names.get(name, []), world.causes
        check(0, len(names) - 1)
        if name != "cause":
            return np.array(names, np.str_)[numbers.astype(np.intp)]
        if strangers := set(names).difference(causes):
            raise SandboxError(unknown("cause", min(strangers), causes))
        return np.array([causes.index(each) for each in names], np.int64)[numbers.astype(np.intp)]
    if name in _WHOLE:
        check(int(name == "id"), MAX_NUMBER)
        return numbers.astype(np.int64)
    if name == "weight":
        check(1, MAX_WEIGHT)
        return numbers
    if (abs(numbers) > MAX_WEIGHT).any():
        raise SandboxError(f"{name} holds a number that is too large")
    return numbers.astype(np.float32)
