"""The food web of Biots, and the species that stand in it."""

from collections import Counter
from collections.abc import Iterator
from functools import partial

from sandbox.kit.ecosystem.field_guide import Description, Flow, Food, FoodWeb, SpeciesSummary
from sandbox.util.text import percent

from ..model.kinds import SPECIES, SPECIES_COLOURS
from ..model.meals import (
    APPLES,
    CARRION_OF,
    CHERRIES,
    CONES,
    EGGS_OF,
    KILLS_OF,
    LEAVES,
    STRAY_MEAT,
)
from ..state.state import BiotsState

PLANTS = {
    APPLES: Food("Apples", "#CCBB44", 0),
    CHERRIES: Food("Cherries", "#EE6677", 0),
    CONES: Food("Cones", "#997755", 0),
    LEAVES: Food("Leaves", "#228833", 0),
}
CARRION, EGGS = Food("Carrion", "#4477AA", 1), Food("Eggs", "#33BBEE", 1)
OWN_KIND = {"killed": KILLS_OF, "found dead": CARRION_OF, "as eggs": EGGS_OF}
NOTE = (
    "An arrow from a species is the meat of those that were killed. A loop is cannibalism, of the "
    "killed, the dead and eggs alike; Carrion and Eggs are those of other species."
)


def food_web(state: BiotsState) -> FoodWeb:
    first, meals = min(state.meals.since, state.step), state.meals.total().tolist()
    turns = max(state.step - first, 1)
    flows = [flow for eater, row in enumerate(meals) for flow in _flows_to(eater, row, turns)]
    return FoodWeb(first, state.step, flows, NOTE)


def _flows_to(eater: int, eaten: list[int], turns: int) -> Iterator[Flow]:
    energy = Counter[int | Food]({food: eaten[source] for source, food in PLANTS.items()})
    energy[CARRION] = eaten[STRAY_MEAT]
    for other in range(len(SPECIES)):
        if other != eater:
            energy[other] += eaten[KILLS_OF + other]
            energy[CARRION] += eaten[CARRION_OF + other]
            energy[EGGS] += eaten[EGGS_OF + other]
    for source, total in (+energy).items():
        yield Flow(source, eater, total / turns)
    own = {how: eaten[first + eater] for how, first in OWN_KIND.items() if eaten[first + eater]}
    if whole := sum(own.values()):
        parts = tuple((how, part / whole) for how, part in own.items())
        yield Flow(eater, eater, whole / turns, parts)


def summaries(state: BiotsState) -> list[SpeciesSummary]:
    counts, meals = state.tally["counts"].tolist(), state.meals.total().tolist()
    return [
        SpeciesSummary(
            name, SPECIES_COLOURS[name], None, 0, None, None, count, partial(_described, name, row)
        )
        for name, count, row in zip(SPECIES, counts, meals, strict=False)
    ]


def _described(name: str, eaten: list[int]) -> Description:
    whole, plants = sum(eaten), sum(eaten[source] for source in PLANTS)
    sentence = "It has eaten nothing lately."
    if whole:
        sentence = f"Lately it got {percent(plants / whole)} of its energy from plants."
    diet, level = ("meat eater", 2) if 2 * plants < whole else ("plant eater", 1)
    return Description(diet, level, sentence, f"species: {name}\nalways -> move", None)
