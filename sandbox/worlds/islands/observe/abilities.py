"""What a body's fins, neck and wings let it do, in words for the Inspector and the Designer."""

from typing import NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from sandbox.compiler.decorators import entry

from ..model.genes import FINS, NECK, WINGS
from ..model.habitats import AT_SEA, FLIER_LIFT, IN_AIR, ON_LAND, ON_SHORE
from ..model.records import TALLY, Arrays, Record, Rows
from ..rules.flight import range_of_flight
from ..rules.forage import high_forage, low_forage

_PLENTY = 1_000_000  # so much food that rounding it does not matter
_HABITATS = {
    ON_LAND: "It lives on land",
    ON_SHORE: "It is a wader, and lives on land and in the shallows",
    AT_SEA: "It is a swimmer, and lives only in the water",
    IN_AIR: "It is a flier, and comes down to feed",
}


def abilities_of(constants: Record, creature: Record) -> dict[str, str]:
    """Give a sentence under each heading that applies. A body with none of the organs gets none."""
    fins, neck, wings = creature["genes"][[FINS, NECK, WINGS]]
    told = {}
    if fins or neck or wings:
        told["Habitat"] = f"{_HABITATS[creature['habitat']]}."
    if creature["deepest"] and creature["habitat"] != AT_SEA:
        told["Habitat"] += f" It can enter water up to {creature['deepest']:,} m deep."
    if neck:
        told["Reach"] = f"It reaches leaves {metres(creature['height'])} above the ground."
    if wings and creature["lift"] >= FLIER_LIFT:
        farthest = int(range_of_flight(constants, creature))
        told["Flight"] = f"Its lift is {lift_of(creature)}, and it can fly {farthest:,} px."
    elif wings:
        told["Flight"] = f"Its lift is {lift_of(creature)}, and flight needs {FLIER_LIFT}."
    return told


def metres(tenths: float) -> str:
    return f"{tenths / 10:.1f}\N{NO-BREAK SPACE}m"


def lift_of(creature: Record) -> str:
    """Write its lift. One that just falls short of flight is not rounded up to the threshold."""
    lift = float(creature["lift"])
    return f"{lift if lift >= FLIER_LIFT else min(lift, FLIER_LIFT - 0.01):.2f}"


class Shares(NamedTuple):
    """By cell: the share of what grows there that a creature can get."""

    low: NDArray[np.float64]  # of the forage or the seaweed
    leaves: NDArray[np.float64]


class _Rules(NamedTuple):
    """As much of `Arrays` as the rules of forage read."""

    constants: Record
    tally: Record


def shares_within_reach(constants: Record, creature: Record, cells: Rows) -> Shares:
    """Fill a copy of some cells, and ask the kernels how much of that a creature could get."""
    full = cells.copy()
    full["forage"], full["leaves"] = full["grows"] * _PLENTY, (full["trees"] > 0) * _PLENTY
    full["is_deep"] = False
    _keep_what_it_gets(cast(Arrays, _Rules(constants, np.zeros(1, TALLY)[0])), creature, full)
    return Shares(full["forage"] / _PLENTY, full["leaves"] / _PLENTY)


@entry
def _keep_what_it_gets(arrays: Arrays, creature: Record, cells: Rows) -> None:
    for cell in cells:
        cell.forage = low_forage(arrays, creature, cell)
        cell.leaves = high_forage(arrays.constants, creature, cell)
