"""Gametes: which copy of a parent's chromosomes each place comes from, and mutations in them."""

import numpy as np
from numpy.typing import NDArray

from sandbox.compiler.decorators import entry, inlined, inner

from ..model.draws import below, draw, uniform
from ..model.genes import MARKER_BITS
from ..model.loci import (
    AUTOSOMES,
    CHROMOSOME_OF,
    DNA_AT_A_PLACE,
    LOCUS_COUNT,
    NAMED_COUNT,
    PLACE_OF,
    PLACES,
    POSITION_OF,
    SEX_CHROMOSOME,
)
from ..model.records import Record, Rows
from .purposes import FLIPS, GAMETES

_EVERY_FOURTH_BIT = 0x1111111111111111
_MARKER, _DNA, _DEFECT, _NAMED = range(4)  # the purposes of a gamete's draws for its mutations


@inlined
def _random_bits(key: int, number: int) -> int:
    return draw(key, 2 * number) << 32 ^ draw(key, 2 * number + 1)


@inner
def crossing(young_key: int, side: int, chromosome: int) -> int:
    """Return a bit for each place of one gamete, set where it has the parent's second copy."""
    key = draw(draw(draw(young_key, GAMETES), side), chromosome)
    first_copy = -(draw(key, -2) & 1)
    if chromosome == SEX_CHROMOSOME:
        return first_copy
    # A bit survives six coins with chance 1/64. Each one that does changes the copy from there on.
    changes = ~1
    for number in range(6):
        changes &= _random_bits(key, number)
    for shift in (1, 2, 4, 8, 16, 32):
        changes ^= changes << shift
    return changes ^ first_copy


@entry
def fill_crossings(keys: NDArray[np.int64], masks: NDArray[np.int64]) -> None:
    """Write the `crossing` of each key, side and chromosome."""
    for row in range(len(keys)):
        for side in range(2):
            for chromosome in range(SEX_CHROMOSOME + 1):
                masks[row, side, chromosome] = crossing(keys[row], side, chromosome)


@inner
def make_gamete(chromosomes: Rows, parent: int, young: int, side: int, young_key: int) -> None:
    """Fill one side of a young's pair from the two copies in a parent's."""
    first, second, gamete = chromosomes[parent, 0], chromosomes[parent, 1], chromosomes[young, side]
    marker_mask = 0
    for chromosome in range(SEX_CHROMOSOME + 1):
        mask = crossing(young_key, side, chromosome)
        for locus in range(LOCUS_COUNT):
            if CHROMOSOME_OF[locus] == chromosome:
                source = chromosomes[parent, mask >> PLACE_OF[locus] & 1]
                gamete.alleles[locus] = source.alleles[locus]
        if chromosome == SEX_CHROMOSOME:
            gamete.sex = chromosomes[parent, mask & 1].sex
            break
        marker_mask |= mask & _EVERY_FOURTH_BIT << chromosome
        gamete.defects[chromosome] = _mixed(
            first.defects[chromosome], second.defects[chromosome], mask
        )
        for word in range(chromosome * DNA_AT_A_PLACE, (chromosome + 1) * DNA_AT_A_PLACE):
            gamete.dna[word] = _mixed(first.dna[word], second.dna[word], mask)
    gamete.marker = _mixed(first.marker, second.marker, marker_mask)


@inlined
def _mixed(first: int, second: int, mask: int) -> int:
    return first & ~mask | second & mask


@inner
def flip_sites(constants: Record, gamete: Record, side: int, young_key: int) -> None:
    """Perhaps mutate a gamete's marker, its neutral DNA, its defects and its named loci."""
    rate, key = constants.mutation_rate, draw(draw(young_key, FLIPS), side)
    own = draw(key, _MARKER)
    if uniform(own, 0) < rate * constants.marker_mutation:
        gamete.marker ^= 1 << below(own, 1, MARKER_BITS)
    # These two may happen more than once, so that a high mutation rate keeps its meaning.
    own = draw(key, _DNA)
    for flip in range(1, 1 + int(rate * constants.dna_mutation + uniform(own, 0))):
        word = below(own, 2 * flip, AUTOSOMES * DNA_AT_A_PLACE)
        gamete.dna[word] ^= 1 << below(own, 2 * flip + 1, PLACES)
    own = draw(key, _DEFECT)
    for flip in range(1, 1 + int(rate * constants.defect_mutation + uniform(own, 0))):
        gamete.defects[below(own, 2 * flip, AUTOSOMES)] ^= 1 << below(own, 2 * flip + 1, PLACES)
    own = draw(key, _NAMED)
    for locus in range(NAMED_COUNT):
        if (
            uniform(own, POSITION_OF[locus]) < rate * constants.allele_mutation
            and gamete.alleles[locus] >= 0
            and constants.locus_is_on[locus]
        ):
            gamete.alleles[locus] ^= 1
