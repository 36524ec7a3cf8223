"""What a body's fins, neck and wings let it do, in words for the Inspector and the Designer."""

import numpy as np
from numpy.typing import NDArray

from sandbox.compiler.decorators import entry

from ..model.genes import FINS, NECK, WINGS
from ..model.habitats import AT_SEA, FLIER_LIFT, IN_AIR, ON_LAND, ON_SHORE
from ..model.records import Record, Rows
from ..rules.forage import high_forage

_FULL_CANOPY = 1_000_000  # so many leaves that rounding to whole ones does not matter
_HABITATS = {
    ON_LAND: "It lives on land",
    ON_SHORE: "It is a wader, and lives on land and in the shallows",
    AT_SEA: "It is a swimmer, and lives only in the water",
    IN_AIR: "It is a flier, and comes down to feed",
}


def range_of_flight(constants: Record, creature: Record) -> float:
    return float(constants["flight_range"] * creature["lift"] ** 2)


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


def leaf_shares(constants: Record, creature: Record, cells: Rows) -> NDArray[np.float64]:
    """Work out the share of the leaves of each cell's trees that a creature can get."""
    full = cells.copy()
    full["leaves"] = (full["trees"] > 0) * _FULL_CANOPY
    _keep_leaves_in_reach(constants, creature, full)
    return np.asarray(full["leaves"] / _FULL_CANOPY)


@entry
def _keep_leaves_in_reach(constants: Record, creature: Record, cells: Rows) -> None:
    for cell in cells:
        cell.leaves = high_forage(constants, creature, cell)
