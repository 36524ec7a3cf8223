"""The Punnett square of a cross, for one named locus or two."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any, NamedTuple

from ...kit.ecosystem.genetics import ABSENT, FEMALE, MALE, SIDES, HasGenetics, Karyotype, Locus
from .notation import Notation, phenotypes

_YOUNG_OF_SEX = {FEMALE: "daughter", MALE: "son"}


class Gamete(NamedTuple):
    alleles: tuple[int, ...]  # one for each locus
    chance: float


class Outcome(NamedTuple):
    """One kind of young. It has a sex only in a cross that follows a sex-linked locus."""

    genotypes: tuple[str, ...]  # one for each locus
    sex: str = ""


Naming = Callable[[Outcome], str]


@dataclass(frozen=True)
class Square:
    loci: tuple[Locus, ...]
    eggs: tuple[Gamete, ...]
    sperm: tuple[Gamete, ...]
    shows_sex: bool
    recombination: float  # between the two loci; it is a half unless they are linked
    notation: Notation

    def outcome(self, egg: Gamete, sperm: Gamete) -> Outcome:
        pairs = zip(self.loci, egg.alleles, sperm.alleles, strict=True)
        sex = (MALE if ABSENT in sperm.alleles else FEMALE) if self.shows_sex else ""
        return Outcome(tuple(locus.genotype(alleles) for locus, *alleles in pairs), sex)

    def genotype(self, outcome: Outcome) -> str:
        return with_sex_named(self.notation.genotypes(self.loci, outcome.genotypes), outcome.sex)

    def phenotype(self, outcome: Outcome) -> str:
        return with_sex_named(phenotypes(self.loci, outcome.genotypes), outcome.sex)

    def chances(self, naming: Naming) -> dict[str, float]:
        """Return the chance of each genotype or phenotype, in the order that a textbook uses."""
        cells = sorted(
            product(self.eggs, self.sperm),
            key=lambda cell: (
                self.outcome(*cell).sex,
                [sorted(pair) for pair in zip(cell[0].alleles, cell[1].alleles, strict=True)],
            ),
        )
        chances: dict[str, float] = defaultdict(float)
        for egg, sperm in cells:
            chances[naming(self.outcome(egg, sperm))] += egg.chance * sperm.chance
        return dict(chances)

    def written(self, gamete: Gamete) -> str:
        pairs = zip(self.loci, gamete.alleles, strict=True)
        return " ".join(self.notation.allele(*each) for each in pairs)


def punnett_square(
    world: HasGenetics[Any], parents: Sequence[Karyotype], loci: Sequence[Locus]
) -> Square:
    """Work out the square of a mother and a father, in that order."""
    recombination = world.recombination(*loci) if len(loci) == 2 else 0.5
    eggs, sperm = (_gametes(parent, loci, recombination) for parent in parents)
    shows_sex = any(ABSENT in each.alleles for each in sperm)
    notation = Notation(world.gene_symbols, any(parent.sex for parent in parents))
    return Square(tuple(loci), eggs, sperm, shows_sex, recombination, notation)


def genotype_of(parent: Karyotype, locus: Locus) -> str:
    return locus.genotype(parent.alleles[locus.name])


def most_telling(loci: Sequence[Locus], parents: Sequence[Karyotype]) -> Locus:
    """Choose the locus at which the young will look most varied, or the first of several such.

    Two heterozygotes are best, then a test cross, and then parents whose alleles differ at all.
    """

    def interest(locus: Locus) -> tuple[int, int]:
        genotypes = [genotype_of(parent, locus) for parent in parents]
        # A parent with two dominant alleles hides whatever the other one gives.
        is_hidden = locus.recessive is not None and (
            locus.letters[1 - locus.recessive] * 2 in genotypes
        )
        return 0 if is_hidden else genotypes.count(locus.letters), len(set("".join(genotypes)))

    return max(loci, key=interest)


def _gametes(parent: Karyotype, loci: Sequence[Locus], recombination: float) -> tuple[Gamete, ...]:
    """List a parent's gametes. With one locus there are two, even if they are alike."""
    pairs = [parent.alleles[locus.name] for locus in loci]
    if len(pairs) == 1:
        gametes = [Gamete((allele,), 0.5) for allele in pairs[0]]
    else:
        chances: dict[tuple[int, ...], float] = {}
        for first, second in product(SIDES, SIDES):
            alleles = pairs[0][first], pairs[1][second]
            chance = (1 - recombination if first == second else recombination) / 2
            chances[alleles] = chances.get(alleles, 0) + chance
        gametes = [Gamete(*each) for each in chances.items() if each[1]]
    return tuple(sorted(gametes, key=lambda each: (ABSENT in each.alleles, each.alleles)))


def with_sex_named(name: str, sex: str) -> str:
    return f"{name} {_YOUNG_OF_SEX[sex]}" if sex else name
