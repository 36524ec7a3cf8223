"""The chromosomes as the window and the exports see them: loci, sites, and where each came from."""

import numpy as np
from numpy.typing import NDArray

from sandbox.kit.ecosystem.genetics import Karyotype, Locus, Site
from sandbox.kit.genome import Genomes

from ..model.loci import (
    AUTOSOMES,
    CHROMOSOME_LENGTHS,
    CROSSING_CHANCE,
    DNA_AT_A_PLACE,
    LOCI,
    NO_SEX,
    PLACES,
    Y,
)
from .allele_text import defects_of
from .bodies import creatures_with
from .genome import FORM, pair_in
from .meiosis import fill_crossings

_PLACES = [(chromosome, place) for chromosome in range(AUTOSOMES) for place in range(PLACES)]
# In the order in which a haplotype holds them.
_STORED = [
    *(Site(locus.name, "locus", locus.chromosome, locus.place, 0) for locus in LOCI),
    *(Site(f"marker_{bit + 1}", "marker", bit % AUTOSOMES, bit, 1) for bit in range(PLACES)),
    *(Site(f"defect_{at + 1}", "defect", *place, 2) for at, place in enumerate(_PLACES)),
    *(
        Site(
            f"dna_{word * PLACES + place + 1}",
            "dna",
            word // DNA_AT_A_PLACE,
            place,
            3 + word % DNA_AT_A_PLACE,
        )
        for word in range(AUTOSOMES * DNA_AT_A_PLACE)
        for place in range(PLACES)
    ),
]
_ORDER = sorted(range(len(_STORED)), key=lambda at: _STORED[at][2:])
SITES = tuple(_STORED[at] for at in _ORDER)


def karyotype(genome: bytes) -> Karyotype:
    pair = pair_in(FORM.unpack(genome))
    alleles = zip(LOCI, pair["alleles"].T.tolist(), strict=True)
    sex = "" if pair["sex"][1] == NO_SEX else "male" if pair["sex"][1] == Y else "female"
    return Karyotype(
        {locus.name: (mother, father) for locus, (mother, father) in alleles}, defects_of(pair), sex
    )


def alleles_at_sites(genomes: Genomes) -> NDArray[np.int16]:
    """The genomes must have chromosomes, as all of a diploid run's do."""
    _, chromosomes = creatures_with(list(genomes))
    words = np.concatenate(
        [chromosomes["marker"][..., None], chromosomes["defects"], chromosomes["dna"]], axis=2
    )
    return np.concatenate([chromosomes["alleles"], _bits(words)], axis=2, dtype=np.int16)[
        ..., _ORDER
    ]


def crossings(keys: NDArray[np.int64]) -> NDArray[np.int8]:
    masks = np.empty((len(keys), 2, len(CHROMOSOME_LENGTHS)), np.int64)
    fill_crossings(np.array(keys, np.int64), masks)
    return _bits(masks[..., None]).view(np.int8)


def recombination(one: Locus, other: Locus) -> float:
    """Return Haldane's chance of an odd number of crossings between two loci."""
    if one.chromosome != other.chromosome:
        return 0.5
    gaps = abs(one.place - other.place) if one.chromosome < AUTOSOMES else 0
    return (1 - (1 - 2 * CROSSING_CHANCE) ** gaps) / 2


def _bits(words: NDArray[np.int64]) -> NDArray[np.uint8]:
    """Spread the last axis out into 64 bits for each word, the lowest first."""
    return np.unpackbits(words.astype("<i8", order="C").view(np.uint8), axis=-1, bitorder="little")
