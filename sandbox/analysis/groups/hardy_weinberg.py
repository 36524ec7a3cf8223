"""Testing the genotypes of the living against p², 2pq and q²."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...kit.ecosystem.genetics import Locus
from ...records.loci import GENOTYPES
from ..genomes.tally import FEWEST_EXPECTED, Tally
from .diversity import hardy_weinberg

FORMULAS = ("p²", "2pq", "q²")


class GenotypeTest(NamedTuple):
    """The counts of a locus's three genotypes. p is the frequency of its first allele."""

    tally: Tally

    @classmethod
    def of(cls, locus: Locus, counts: Sequence[int]) -> "GenotypeTest":
        """Take the numbers with none, one and two of the second allele."""
        names = [locus.genotype(alleles) for alleles in GENOTYPES[:3]]
        copies = np.array([2 * counts[0] + counts[1], 2 * counts[2] + counts[1]])
        chances = np.nan_to_num(hardy_weinberg(copies)).tolist()
        # p comes from these same counts, which leaves one degree of freedom and not two.
        expected, observed = (dict(zip(names, each, strict=True)) for each in (chances, counts))
        return cls(Tally(expected, observed, estimated=1))

    @property
    def has_both_alleles(self) -> bool:
        return all(self.tally.chances.values())

    @property
    def is_fair(self) -> bool:
        """Whether enough are expected of each genotype for the test to be trusted."""
        return self.has_both_alleles and self.tally.total >= self.tally.needed

    @property
    def shares(self) -> list[str]:
        chances = zip(FORMULAS, self.tally.chances.values(), strict=True)
        return [f"{formula} = {chance:.3f}" for formula, chance in chances]

    @property
    def figures(self) -> str:
        return self.tally.figures if self.is_fair else ""

    @property
    def verdict(self) -> str:
        tally = self.tally
        if not self.has_both_alleles:
            return "There is only one allele, so there is nothing to test." if tally.total else ""
        if not self.is_fair:
            return f"Too few for a χ² test, which needs {FEWEST_EXPECTED} expected in every row."
        if tally.fits:
            return "The counts fit Hardy–Weinberg proportions."
        _, heterozygote, _ = tally.chances
        are_few = tally.observed[heterozygote] < tally.chances[heterozygote] * tally.total
        return f"The counts do not fit: too {'few' if are_few else 'many'} heterozygotes."
