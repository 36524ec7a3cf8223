"""The traits of a body. A genome holds one figure for each, and the rules read them from there."""

from typing import NamedTuple


class Trait(NamedTuple):
    name: str
    usual: int
    low: int
    high: int
    meaning: str


TRAITS = (
    Trait("strength", 100, 0, 2000, "Turns of life that a blow takes; 90% for mouse and rabbit."),
    Trait("speed", 100, 10, 400, "The length of every stride, in per cent of the usual."),
    Trait("sight", 50, 0, 400, "How deep the three wedges of sight are, in px."),
    Trait("hunger", 1500, 0, 30_000, "It is hungry when its energy is under this."),
    Trait("fullness", 1000, 0, 30_000, "It is full this far above the energy it needs to breed."),
)
STRENGTH, SPEED, SIGHT, HUNGER, FULLNESS = range(5)
TRAIT_COUNT = len(TRAITS)
USUAL_BODY = tuple(trait.usual for trait in TRAITS)
