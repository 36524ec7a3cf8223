"""Writing alleles and genotypes as a textbook does: Tt, XᴱY and HbᴬHbˢ."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ...kit.ecosystem.genetics import ABSENT, Locus

_RAISED = str.maketrans("AaSEe12", "ᴬᵃˢᴱᵉ¹²")


@dataclass(frozen=True)
class Notation:
    gene_symbols: Mapping[str, str]  # those of the world
    has_sexes: bool

    def allele(self, locus: Locus, allele: int) -> str:
        """Write one allele. Where a sex-linked locus is absent, there is the Y chromosome."""
        if allele == ABSENT:
            return "Y"
        is_on_x = self.has_sexes and locus.is_sex_linked
        symbol = "X" if is_on_x else self.gene_symbols.get(locus.name)
        letter = locus.letters[allele]
        return symbol + letter.translate(_RAISED) if symbol else letter

    def genotype(self, locus: Locus, genotype: str) -> str:
        """Write a genotype that is given in plain letters, such as "Ee" or a male's "e"."""
        alleles = [*map(locus.letters.index, genotype), ABSENT][:2]
        return "".join(self.allele(locus, each) for each in alleles)

    def genotypes(self, loci: Sequence[Locus], genotypes: Sequence[str]) -> str:
        return " ".join(self.genotype(*each) for each in zip(loci, genotypes, strict=True))

    def described(self, locus: Locus, genotype: str) -> str:
        """Write a genotype, what it looks like and what it hides: "Tt: tailed, carries t"."""
        return f"{self.genotype(locus, genotype)}: {described(locus, genotype)}"


def described(locus: Locus, genotype: str) -> str:
    """Say what a genotype looks like, and what it hides: "tailed, carries t"."""
    hides = genotype == locus.letters and locus.recessive is not None
    carried = f", carries {locus.letters[locus.recessive or 0]}" if hides else ""
    return locus.phenotype(genotype) + carried


def phenotypes(loci: Sequence[Locus], genotypes: Sequence[str]) -> str:
    return ", ".join(locus.phenotype(each) for locus, each in zip(loci, genotypes, strict=True))
