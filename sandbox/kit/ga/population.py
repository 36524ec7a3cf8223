"""Reports and checks that the worlds with a population have in common."""

from collections.abc import Collection, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ...errors import SandboxError
from ..edits import Edit, Release
from ..report import BIRTH, DEATH, NOBODY

Ids = Sequence[int] | NDArray[np.int64]


def births_of(
    ids: Ids, step: int, operator: ArrayLike, parent: ArrayLike = NOBODY, note: ArrayLike = 0
) -> NDArray[np.void]:
    """Build a Report's births outside a kernel. Give one value for all ids, or one for each."""
    births = np.zeros(len(ids), BIRTH)
    births["id"], births["step"], births["operator"] = ids, step, operator
    births["parent"], births["mate"], births["note"] = parent, NOBODY, note
    return births


def deaths_of(ids: Ids, step: int, cause: int) -> NDArray[np.void]:
    deaths = np.zeros(len(ids), DEATH)
    deaths["id"], deaths["step"], deaths["cause"] = ids, step, cause
    return deaths


def check_release(count: int, population: int) -> None:
    if count > population:
        raise SandboxError(f"{count:,} copies do not fit a population of {population:,}")


def check_no_place(world: str, edit: Edit) -> None:
    """Refuse a release at a place, in a world whose individuals have none."""
    if isinstance(edit, Release) and edit.at is not None:
        raise SandboxError(f"a genome has no place in {world}, so release it without `at`")


def absent(noun: str, id: int) -> SandboxError:
    return SandboxError(f"{noun} {id} is not in the population")


def check_ids(
    field: str, living: Collection[int], remembered: Collection[int], next_id: int
) -> None:
    """Refuse a save in which an id occurs twice, or would be given out again."""
    if len(set(living)) < len(living):
        raise SandboxError(f"{field}: two have the same id")
    if (highest := max([*living, *remembered])) >= next_id:
        raise SandboxError(f"next_id must be above every id, and {highest} is in use")


def check_past(step: int, **moments: int) -> None:
    """Refuse a save in which one of these steps is later than its own."""
    for name, moment in moments.items():
        if moment > step:
            raise SandboxError(f"{name} is later than the save's step, {step:,}")
