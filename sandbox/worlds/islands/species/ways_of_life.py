"""A group's way of life: where it lives and what it lives on."""

from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ..model.diets import main_food
from ..model.foods import PLANTS, SEAWEED
from ..model.habitats import AT_SEA, IN_AIR, ON_LAND, ON_SHORE
from ..model.records import Rows
from .sketch import Sketch, habitat_of

NO_DIET = "creature"  # no meal of its members is on record
_BY_HABITAT = {ON_SHORE: "wader", AT_SEA: "swimmer", IN_AIR: "flier"}
_BY_FOOD = {"forage": "grazer", "canopy": "browser", "carrion": "scavenger", "prey": "hunter"}
_FEEDING = {"forage": "grazes", "canopy": "eats leaves", "carrion": "scavenges", "prey": "hunts"}
# A description uses these for a species that has wavered between two foods.
_BY_FOOD |= {"meat": "hunter and scavenger", "plants": "grazer and browser"}
_FEEDING |= {"meat": "hunts and scavenges", "plants": "grazes and eats leaves"}


class WayOfLife(NamedTuple):
    habitat: int  # into HABITATS
    food: str  # one of MAIN_FOODS, or "" if it has eaten nothing
    eats_seaweed: bool  # it has had more of that than of the forage on land

    @classmethod
    def of_members(cls, creatures: Rows, rows: NDArray[np.intp]) -> Self:
        eaten = creatures["ate"][rows].astype(np.int64).sum(axis=0)
        return cls._of(habitat_of(creatures, rows), eaten)

    @classmethod
    def of_sketch(cls, sketch: Sketch) -> Self:
        return cls._of(sketch.habitat, np.array(sketch.share_of_each_food))

    @classmethod
    def _of(cls, habitat: int, eaten: NDArray[Any]) -> Self:
        return cls(habitat, main_food(eaten), bool(eaten[SEAWEED] > eaten[PLANTS]))

    @property
    def noun(self) -> str:
        """One word for it: by its habitat, or by its food if it lives on land."""
        return _BY_HABITAT.get(self.habitat) or _BY_FOOD.get(self.food, NO_DIET)

    def __str__(self) -> str:
        """Word it, as in "browser" or "swimmer that hunts"."""
        if self.habitat == ON_LAND or not self.food:
            return self.noun
        is_seaweed = self.food == "forage" and self.eats_seaweed
        return f"{self.noun} that {'eats seaweed' if is_seaweed else _FEEDING[self.food]}"
