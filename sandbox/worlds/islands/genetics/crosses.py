"""Breeding two genomes outside any world, with the world's own heredity."""

import numpy as np

from sandbox.compiler.decorators import entry
from sandbox.errors import SandboxError, blaming

from ..model.draws import draw
from ..model.genes import GENE_COUNT, GENE_NAMES
from ..model.loci import FEMALE, MALE
from ..model.params import IslandsParams
from ..model.records import CREATURE, HAPLOTYPE, Record, Rows, constants_of
from .bodies import NO_CHROMOSOMES, creatures_with
from .distance import fill_distances
from .fitting import fitted
from .heredity import conceive

MOST_TRIES = 200  # for each living young


def cross(
    params: IslandsParams, mother: str, father: str, count: int, seed: int
) -> tuple[Rows, Rows, int]:
    """Return that many living young, their chromosomes, and how many more were stillborn."""
    genomes = []
    for role, text in (("the mother", mother), ("the father", father)):
        with blaming(role):
            genomes.append(fitted(text, params, is_male=role == "the father"))
    (parents, theirs), constants = creatures_with(genomes), constants_of(params, 0)
    parents["id"] = 1, 2
    _check_pair(constants, parents)
    young, chromosomes = np.zeros(count, CREATURE), NO_CHROMOSOMES
    if len(theirs):
        chromosomes = np.zeros((2 + count, 2), HAPLOTYPE)
        chromosomes[:2] = theirs
    if (tries := _breed(constants, parents, chromosomes, young, seed)) < 0:
        raise SandboxError(
            "nearly all of this pair's young are stillborn, since both parents have "
            "the same defects or the same harmful blood"
        )
    return young, chromosomes, tries - count


def _check_pair(constants: Record, parents: Rows) -> None:
    if constants["has_sexes"] and parents["sex"].tolist() != [FEMALE, MALE]:
        first, second = parents["sex"].tolist()
        why = (
            "the mother is male and the father female"
            if first != second
            else f"both are {'male' if first == MALE else 'female'}"
        )
        raise SandboxError(f"these two cannot breed: {why}")
    parts = np.zeros(GENE_COUNT + 1)
    fill_distances(constants, parents[0], parents[1], parts)
    # In the order in which `can_breed` adds them, so that both agree at the threshold.
    distance, limit = float(np.roll(parts, 1).cumsum()[-1]), float(constants["breeding_distance"])
    if distance >= limit:
        largest = sorted(
            zip(parts.tolist(), (*GENE_NAMES, "the marker"), strict=True), reverse=True
        )[:2]
        most = " and ".join(f"{name} adds {part:.1f}" for part, name in largest if part)
        raise SandboxError(
            f"these two cannot breed: their genetic distance is {distance:.1f}, "
            f"and it must be under {limit:g}" + (f" ({most})" if most else "")
        )


@entry
def _breed(constants: Record, parents: Rows, chromosomes: Rows, young: Rows, seed: int) -> int:
    """Fill `young` with the living. Return how many were conceived, or −1 if too few live."""
    born = tries = 0
    while born < len(young):
        if tries >= MOST_TRIES * (born + 10):
            return -1
        young[born] = parents[0]
        each = young[born]
        each.key, each.id, each.parent, each.mate = draw(draw(seed, 0), tries), born + 3, 1, 2
        tries += 1
        born += conceive(constants, each, parents[1], chromosomes, 2 + born)
    return tries
