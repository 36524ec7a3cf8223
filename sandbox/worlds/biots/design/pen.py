"""A new field with the open world's parameters, in which to try a design."""

from sandbox.kit.ecosystem.design import PEN_GROUP
from sandbox.kit.edits import Edit, Release
from sandbox.kit.params import changed
from sandbox.kit.world import Setup

from ..editing.setups import CLOSED
from ..model.genome import FORM
from ..model.kinds import FLESH, SPECIES, SPECIES_COUNT
from ..model.params import BiotsParams
from .advice import Design

COPIES, PREY = 10, 80
# Left at their defaults, since a scenario may have put its trees and walls in by hand.
_OF_THE_FIELD = ("width", "height", "starting_trees", "population_limit")
_PREY = """
carnivory: 0
pain -> jump
always -> eat fruit
winter -> relax
hot -> split
see fruit ahead -> move
see fruit left -> curve left
see fruit right -> curve right
always -> crawl
always -> turn left
"""


def pen(design: Design, params: BiotsParams) -> Setup:
    values = {name: value for name, value in changed(params).items() if name not in _OF_THE_FIELD}
    edits: list[Edit] = []
    if design.prey or design.diet & FLESH:
        species = (*design.prey_species(), (design.species + 1) % SPECIES_COUNT)[0]
        edits.append(Release(f"species: {SPECIES[species]}{_PREY}", PREY))
    edits.append(Release(FORM.text(design.genome.pack()), COPIES, track=PEN_GROUP))
    return Setup(values | CLOSED | {"founders": 0}, edits=tuple(edits))
