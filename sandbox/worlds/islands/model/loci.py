"""The chromosomes, and the loci on them.

There are four pairs of 64 places, so that one number can say which copy each place of a gamete
comes from. A fifth, short pair does not cross over. Where there are two sexes, it is X and Y.
"""

import numpy as np

from sandbox.kit.ecosystem.genetics import Locus
from sandbox.kit.ecosystem.tables import Table

from .genes import GENES

AUTOSOMES, PLACES = 4, 64
SEX_CHROMOSOME, SEX_PLACES = AUTOSOMES, 24
CHROMOSOME_LENGTHS = (*[PLACES] * AUTOSOMES, SEX_PLACES)
CROSSING_CHANCE = 1 / PLACES  # between one place and the next
DNA_AT_A_PLACE = 4  # neutral sites; each place also has one site for a defect
DNA_SITES, DEFECT_SITES = AUTOSOMES * PLACES * DNA_AT_A_PLACE, AUTOSOMES * PLACES
NO_SEX, X, Y = range(3)  # what a copy of the last chromosome is
HERMAPHRODITE, FEMALE, MALE = range(3)
SEXES = ("", "female", "male")
DARKENING = 40  # what the dark morph adds to the coat

LOCI = Table[Locus]()
MORPH = LOCI.add(
    Locus(
        "morph",
        0,
        8,
        f"D is dominant, and makes the coat darker by {DARKENING}.",
        letters="Dd",
        phenotypes=("darker", "darker", "paler"),
        usual=1,
    )
)
SPOTS = LOCI.add(
    Locus(
        "spots",
        0,
        24,
        "S is dominant, and gives large spots that have no other effect.",
        letters="Ss",
        phenotypes=("spotted", "spotted", "unspotted"),
        usual=1,
    )
)
BLOOD = LOCI.add(
    Locus(
        "blood",
        1,
        30,
        "A makes normal blood cells, and S sickle cells. It matters only with malaria or anaemia.",
        letters="AS",
        phenotypes=("normal cells", "carrier", "sickle cells"),
        counted=1,
    )
)
TAIL = LOCI.add(
    Locus(
        "tail",
        2,
        10,
        "t is recessive, and leaves it without a tail. That has no other effect.",
        letters="Tt",
        phenotypes=("tailed", "tailed", "tailless"),
    )
)
EYES = LOCI.add(
    Locus(
        "eyes",
        SEX_CHROMOSOME,
        16,
        "e is recessive, and makes the eyes red. With two sexes it is on X, so a male has one.",
        letters="Ee",
        phenotypes=("dark-eyed", "dark-eyed", "red-eyed"),
        is_sex_linked=True,
    )
)
RESISTANCE = LOCI.add(
    Locus(
        "resistance",
        3,
        24,
        "R is dominant, and makes it immune to the poison. That is its only effect.",
        letters="Rr",
        phenotypes=("resistant", "resistant", "not resistant"),
        usual=1,
        switch="resistance_locus",
    )
)
NAMED_COUNT = len(LOCI)
NAMED_LOCI = tuple(LOCI)

# The genes' loci are dealt out to the autosomes in turn, so that a new gene moves no other.
_PLACES_OF_GENES = (44, 16, 56, 36, 2, 62, 50, 20, 40, 13, 27, 5, 33, 47, 53)
FIRST_LOCUS = np.cumsum([NAMED_COUNT, *(gene.loci for gene in GENES)])  # by gene, and one more
for _gene in GENES:
    for _number in range(1, _gene.loci + 1):
        _round, _chromosome = divmod(len(LOCI) - NAMED_COUNT, AUTOSOMES)
        _name = _gene.name if _number == 1 else f"{_gene.name}_{_number}"
        LOCI.add(
            Locus(
                _name,
                _chromosome,
                _PLACES_OF_GENES[_round],
                _gene.meaning,
                _gene.name,
                usual=_gene.usual,
            )
        )

LOCUS_COUNT = len(LOCI)
CHROMOSOME_OF = np.array([locus.chromosome for locus in LOCI])
PLACE_OF = np.array([locus.place for locus in LOCI])
USUAL_ALLELES = np.array([locus.usual for locus in LOCI])
COUNTED_ALLELES = np.array([locus.counted for locus in NAMED_LOCI])
# A locus's random numbers are drawn by its position, which stays the same as the table grows.
POSITION_OF = CHROMOSOME_OF * PLACES + PLACE_OF
if len(set(POSITION_OF.tolist())) < LOCUS_COUNT:
    raise ImportError("two loci are at the same place")
