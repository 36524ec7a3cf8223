"""Species that the user designs. They keep the name and the colour that they were released with."""

import re
from itertools import count

import numpy as np

from sandbox.errors import SandboxError
from sandbox.kit.ecosystem.rules import TERM_SHIFT, RuleGenome
from sandbox.util.text import is_name, tidy

from ..model.foods import DIETS, GRAZER, HUNTER, SCAVENGER
from ..model.genes import CARNIVORY
from ..model.records import NONE, Record, Rows
from ..model.words import BITE
from .hues import first_hue, hue_for, room_around, suits
from .linking import SAMPLE, first_friend
from .survey import FIRST_HUE, living_hues, mean_genes
from .tree import MAX_NAME, Species, SpeciesTree

MEAT_EATER = 50  # the carnivory from which a design has a meat eater's colour
LEAST_ROOM = 6  # degrees of hue; a design with less gives way to the species that has that colour
USUAL_HUES = {GRAZER: FIRST_HUE, SCAVENGER: 283, HUNTER: 350}


def diet_by_design(genome: RuleGenome) -> int:
    """The diet that a genome is made for, which is known before it has eaten anything."""
    if genome.values[CARNIVORY] < MEAT_EATER:
        return GRAZER
    return HUNTER if any(action >> TERM_SHIFT == BITE for _, action in genome.rules) else SCAVENGER


def usual_hue(genome: RuleGenome) -> int:
    """The hue in which a genome is drawn while it belongs to no species."""
    return USUAL_HUES[diet_by_design(genome)]


def distinct_hue(tree: SpeciesTree, genome: RuleGenome, held: int | None) -> int:
    """A hue for its diet that no living species has. It is `held` for as long as that will do."""
    diet, taken = DIETS[diet_by_design(genome)], living_hues(tree)
    if held is not None and suits(held, diet) and room_around(held, taken) >= LEAST_ROOM:
        return held
    return first_hue(diet, taken)


def namesake(
    tree: SpeciesTree, living: Rows, constants: Record, newcomer: Record, name: str
) -> int | None:
    """Find an earlier release under this name, if the newcomer can breed with its living."""
    numbered = re.compile(rf"{re.escape(tidy(name))}( \d+)?")
    for number, each in tree.open.items():
        if each.designed and numbered.fullmatch(each.name):
            members = living[living["species"] == number]
            if first_friend(constants, newcomer, members) != NONE:
                return number
    return None


def name_design(
    tree: SpeciesTree,
    living: Rows,
    constants: Record,
    copies: Rows,
    genome: RuleGenome,
    name: str,
    hue: int | None,
) -> None:
    """Put the copies of a design into a species of that name, which is new unless it is theirs.

    A wild species that they can breed with becomes its parent, so that surveys can merge the two.
    """
    if not is_name(name) or len(name) > MAX_NAME:
        raise SandboxError(f"a species needs a name of 1 to {MAX_NAME} printable characters")
    if (number := namesake(tree, living, constants, copies[0], name)) is not None:
        copies["species"] = number
        return
    residents = living[np.argsort(living["key"])[: 8 * SAMPLE]]
    friend = first_friend(constants, copies[0], residents)
    parent = None if friend == NONE else int(residents["species"][friend])
    diet = diet_by_design(genome)
    if hue is None:
        designs = [each.hue for each in tree.open.values() if each.designed]
        hue = hue_for(DIETS[diet], usual_hue(genome), designs)
    genes, step = mean_genes(copies, np.arange(len(copies))), int(copies["born"][0])
    copies["species"] = len(tree)
    tree.append(Species(_free_name(tree, name), step, hue, genes, diet, parent, designed=True))


def _free_name(tree: SpeciesTree, wanted: str) -> str:
    endings = (f" {number}" * (number > 1) for number in count(1))
    names = (tidy(wanted)[: MAX_NAME - len(ending)] + ending for ending in endings)
    return next(name for name in names if name not in tree.names)
