"""The traits of a body. A genome holds one number for each."""

from sandbox.kit.ecosystem.rules import Gene

from .codes import codes_in

IMMUNE_GENES = 15


def _gene(name: str, usual: int, low: int, high: int, step: int, meaning: str) -> Gene:
    return Gene(name, low, high, meaning, usual=usual, step=step)


TRAITS = (
    _gene("strength", 100, 0, 2000, 40, "Turns of life a blow takes; 90% for mouse and rabbit."),
    _gene("speed", 100, 10, 400, 10, "The length of every stride, in per cent of the usual."),
    _gene("sight", 50, 0, 400, 8, "How deep the three wedges of sight are, in px."),
    _gene("hunger", 1500, 0, 30_000, 300, "It is hungry when its energy is under this."),
    _gene("fullness", 1000, 0, 30_000, 300, "It is full this far above the energy to breed."),
    _gene("armour", 0, 0, 100, 6, "How much of a blow it turns aside, in per cent."),
    _gene("venom", 0, 0, 2000, 25, "Turns of life that its bite takes slowly, through any armour."),
    _gene("carnivory", 50, 0, 100, 5, "How far its gut is made for flesh, and not for plants."),
    _gene(
        "immunity",
        0,
        0,
        2**IMMUNE_GENES - 1,
        0,
        "A gene to each binary digit. With parasites on, a newcomer with 0 gets any type.",
    ),
)
TRAIT_COUNT = len(TRAITS)
TRAIT_NAMES = tuple(trait.name for trait in TRAITS)
STRENGTH, SPEED, SIGHT = codes_in(TRAIT_NAMES, "strength", "speed", "sight")
HUNGER, FULLNESS = codes_in(TRAIT_NAMES, "hunger", "fullness")
ARMOUR, VENOM, CARNIVORY = codes_in(TRAIT_NAMES, "armour", "venom", "carnivory")
IMMUNITY = TRAIT_NAMES.index("immunity")
USUAL_BODY = tuple(trait.usual for trait in TRAITS)
GRADED = TRAITS[:IMMUNITY]  # those of which a body has more or less
GRADED_COUNT = len(GRADED)
