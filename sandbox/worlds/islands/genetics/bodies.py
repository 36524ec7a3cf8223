"""Between genomes and the rows that kernels work on."""

from collections.abc import Sequence

import numpy as np

from sandbox.kit.genome import Genomes

from ..model.genes import GENE_COUNT
from ..model.records import CREATURE, HAPLOTYPE, NONE, Rows
from ..model.words import MAX_RULES
from .expression import express_all
from .genome import CHROMOSOME_TAG, FORM, PAIR_BYTES

NO_CHROMOSOMES = np.empty((0, 2), HAPLOTYPE)

_HEAD = [("genes", "<i2", GENE_COUNT), ("marker", "<i8")]
_RULES = [("rules", "<i2", 2 * MAX_RULES)]
_HAPLOID = np.dtype([*_HEAD, *_RULES])
_DIPLOID = np.dtype([*_HEAD, ("tag", "S4"), ("pair", "u1", PAIR_BYTES), *_RULES])
_RULE_BYTES = 4


def genomes_of(creatures: Rows, chromosomes: Rows) -> Genomes:
    """Pack the genomes of some creatures. In a haploid world there are no chromosomes."""
    packed = np.empty(len(creatures), _DIPLOID if len(chromosomes) else _HAPLOID)
    for name in ("genes", "marker", "rules"):
        packed[name] = creatures[name]
    if len(chromosomes):
        packed["tag"] = CHROMOSOME_TAG
        packed["pair"] = chromosomes.view(np.uint8)[creatures["pair"]]
    unused = _RULE_BYTES * (MAX_RULES - creatures["rule_count"].astype(np.int64))
    rows = packed.view(np.uint8).reshape(-1, packed.itemsize)
    return Genomes.from_rows(rows, packed.itemsize - unused)


def creatures_with(genomes: Sequence[bytes]) -> tuple[Rows, Rows]:
    """Make rows that hold these genomes and nothing else, and the chromosomes that they point to.

    Either all of the genomes have chromosomes, or none has.
    """
    is_diploid = bool(genomes) and genomes[0].startswith(CHROMOSOME_TAG, FORM.head.size)
    layout = _DIPLOID if is_diploid else _HAPLOID
    packed = np.frombuffer(b"".join(each.ljust(layout.itemsize, b"\0") for each in genomes), layout)
    creatures = np.zeros(len(genomes), CREATURE)
    for name in ("genes", "marker", "rules"):
        creatures[name] = packed[name]
    creatures["rule_count"] = [
        MAX_RULES - (layout.itemsize - len(each)) // _RULE_BYTES for each in genomes
    ]
    creatures["firing"] = NONE
    if not is_diploid:
        return creatures, NO_CHROMOSOMES
    creatures["pair"], chromosomes = np.arange(len(genomes)), packed["pair"].copy().view(HAPLOTYPE)
    express_all(creatures, chromosomes)
    return creatures, chromosomes
