"""What can be eaten, and the diet that each food counts towards."""

from typing import NamedTuple

import numpy as np

from sandbox.kit.ecosystem.tables import Table

DIETS = ("grazer", "scavenger", "hunter")
GRAZER, SCAVENGER, HUNTER = range(len(DIETS))
HEAD_COUNTS = tuple(f"{diet}s" for diet in DIETS)  # the metric that counts each


class Food(NamedTuple):
    """A source of energy. The population has a column `ate_NAME` for each."""

    name: str
    diet: int
    colour: str
    switch: str = ""  # the parameter without which there is none


FOODS = Table[Food]()
PLANTS = FOODS.add(Food("plants", GRAZER, "#3C9A4B"))
CARRION = FOODS.add(Food("carrion", SCAVENGER, "#C9A93C"))
PREY = FOODS.add(Food("prey", HUNTER, "#E05263"))
FIRST_FOODS = len(FOODS)  # Every save holds the foods above, and the others once they are eaten.
SEAWEED = FOODS.add(Food("seaweed", GRAZER, "#2E9CA6", "innovations"))
LEAVES = FOODS.add(Food("leaves", GRAZER, "#8DB63C", "innovations"))

FOOD_COUNT = len(FOODS)
DIET_OF_FOOD = np.array([food.diet for food in FOODS])

# With its habitat, the one of these that gives a species most of its energy is its way of life.
MAIN_FOODS = {
    "forage": (PLANTS, SEAWEED),
    "canopy": (LEAVES,),
    "carrion": (CARRION,),
    "prey": (PREY,),
}
