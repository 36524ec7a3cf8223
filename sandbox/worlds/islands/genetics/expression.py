"""What a diploid shows of the chromosomes that it has inherited."""

from sandbox.compiler.decorators import entry, inlined, inner

from ..model.genes import COAT, GENE_COUNT, HIGHEST, ORNAMENT, PREFERENCE
from ..model.loci import (
    AUTOSOMES,
    BLOOD,
    COUNTED_ALLELES,
    DARKENING,
    DNA_AT_A_PLACE,
    FEMALE,
    FIRST_LOCUS,
    HERMAPHRODITE,
    MALE,
    MORPH,
    NAMED_COUNT,
    NO_SEX,
    Y,
)
from ..model.records import Record, Rows
from .distance import count_bits


@inner
def express(creature: Record, chromosomes: Rows) -> None:
    """Work out a diploid's genes, sex and marker from its pair. No parameter changes them."""
    one, other = chromosomes[creature.pair, 0], chromosomes[creature.pair, 1]
    for which in range(GENE_COUNT):
        total, loci = 0, FIRST_LOCUS[which + 1] - FIRST_LOCUS[which]
        for locus in range(FIRST_LOCUS[which], FIRST_LOCUS[which + 1]):
            total += one.alleles[locus] + other.alleles[locus]
        creature.genes[which] = (total + loci) // (2 * loci)
    for locus in range(NAMED_COUNT):
        counted = COUNTED_ALLELES[locus]
        creature.copies[locus] = (one.alleles[locus] == counted) + (other.alleles[locus] == counted)
    creature.darkening = (
        min(DARKENING, HIGHEST[COAT] - creature.genes[COAT]) if creature.copies[MORPH] else 0
    )
    creature.genes[COAT] += creature.darkening
    creature.sex = HERMAPHRODITE if other.sex == NO_SEX else MALE if other.sex == Y else FEMALE
    if creature.sex == FEMALE:
        creature.genes[ORNAMENT] = 0
    elif creature.sex == MALE:
        creature.genes[PREFERENCE] = 0
    creature.marker, creature.marker_in_both = one.marker | other.marker, one.marker & other.marker
    creature.heterozygous = 0
    for word in range(AUTOSOMES * DNA_AT_A_PLACE):
        creature.heterozygous += count_bits(one.dna[word] ^ other.dna[word])


@entry
def express_all(creatures: Rows, chromosomes: Rows) -> None:
    for creature in creatures:
        express(creature, chromosomes)


@inlined
def chance_of_live_birth(constants: Record, young: Record, chromosomes: Rows) -> float:
    """Each defect that is on both copies lowers it, and so may the young's blood."""
    one, other = chromosomes[young.pair, 0], chromosomes[young.pair, 1]
    sickles = young.copies[BLOOD]
    chance = 1 - (constants.malaria if sickles == 0 else constants.anaemia if sickles == 2 else 0.0)
    for chromosome in range(AUTOSOMES):
        for _ in range(count_bits(one.defects[chromosome] & other.defects[chromosome])):
            chance *= 1 - constants.defect_harm
    return float(chance)
