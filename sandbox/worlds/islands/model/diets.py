"""The one rule by which a creature or a species is called a grazer, a scavenger or a hunter.

It is a hunter if living prey gave it over half of its energy. Otherwise it is a scavenger if
carrion gave it more than plants did, and a grazer if not. `rules/living.py` has the same rule as a
kernel, which keeps the head counts.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .causes import BY_SPLIT
from .foods import DIET_OF_FOOD, DIETS, GRAZER, HUNTER, LEAVES, MAIN_FOODS, SCAVENGER
from .genes import CARNIVORY
from .records import NONE, Rows

MEAT_GUT = 50  # the carnivory from which a newcomer is not taken for a grazer


def diet_from(plants: float, carrion: float, prey: float) -> int:
    """The diet of a creature or a species that has had this much energy from each food."""
    if prey > plants + carrion:
        return HUNTER
    return SCAVENGER if carrion > plants else GRAZER


def eaten_by_diet(ate: NDArray[Any]) -> NDArray[Any]:
    """Add up a column for each food into a column for each diet."""
    return np.column_stack([ate[:, diet == DIET_OF_FOOD].sum(axis=1) for diet in range(len(DIETS))])


def are_browsers(creatures: Rows) -> NDArray[np.bool_]:
    """Whether each creature has had over half of its energy from the leaves of trees."""
    return np.asarray(2 * creatures["ate"][:, LEAVES] > creatures["ate"].sum(axis=1))


def main_food(eaten: NDArray[Any]) -> str:
    """Name the one of MAIN_FOODS that a group lives on, given its energy from each food.

    It agrees with the group's diet. It is "" if the group has eaten nothing.
    """
    forage, canopy, carrion, prey = (eaten[list(foods)].sum() for foods in MAIN_FOODS.values())
    diet = diet_from(forage + canopy, carrion, prey)
    if diet == GRAZER:
        return "canopy" if canopy > forage else "forage" if forage else ""
    return "prey" if diet == HUNTER else "carrion"


def diet_name(diet: int) -> str:
    return "newcomer" if diet == NONE else DIETS[diet]


def diets_of(creatures: Rows) -> NDArray[np.int8]:
    """The diet of each creature. A newborn that has not eaten has the one that it inherited.

    One that was added with a gut for meat has NONE until its first meal.

    The stored `diet` is a grazer's whenever no food gave over half. Saves depend on that.
    """
    ate, stored = eaten_by_diet(creatures["ate"]), creatures["diet"]
    scavenges = (stored == GRAZER) & (ate[:, SCAVENGER] > ate[:, GRAZER])
    diets = np.where(scavenges, np.int8(SCAVENGER), stored)
    is_newcomer = (creatures["operator"] < BY_SPLIT) & ~ate.any(axis=1)
    diets[is_newcomer & (creatures["genes"][:, CARNIVORY] >= MEAT_GUT)] = NONE
    return diets
