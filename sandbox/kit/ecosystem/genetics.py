"""The capability of a world whose creatures have pairs of chromosomes, and its values."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..genome import Genomes
from ..report import Population
from ..world import P

MOTHER, FATHER = SIDES = range(2)  # which parent a copy of a chromosome came from
FEMALE, MALE = "female", "male"
ABSENT = -1  # the allele of a sex-linked locus on a Y chromosome
PEDIGREE_GENERATIONS = 3  # of both parents, that the lineage keeps for each of the living


@dataclass(frozen=True)
class Locus:
    """A place on a chromosome that has a name and an effect.

    A named locus has two alleles, 0 and 1, which are written as `letters`. The alleles of any other
    are whole numbers, and a creature shows the mean of all those of its `gene`.
    """

    name: str
    chromosome: int  # counted from 0
    place: int  # in steps along it; a gamete changes copy between two places with a small chance
    meaning: str
    gene: str = ""
    letters: str = ""  # such as "Dd"
    phenotypes: tuple[str, ...] = ()  # of a creature with none, one and two of allele 1
    usual: int = 0  # the allele of a genome that leaves it out
    counted: int = 0  # the allele whose frequency is a metric
    is_sex_linked: bool = False
    switch: str = ""  # a parameter that must be on for a run to have this named locus

    @property
    def recessive(self) -> int | None:
        """The allele that the other one hides, if there is one."""
        if not self.letters or self.phenotypes[1] not in self.phenotypes[::2]:
            return None
        return int(self.phenotypes[0] == self.phenotypes[1])

    def genotype(self, alleles: Sequence[int]) -> str:
        """Write the alleles of a named locus as a textbook does: "Dd", or "r" for a male's one."""
        return "".join(self.letters[each] for each in sorted(alleles) if each != ABSENT)

    def phenotype(self, genotype: str) -> str:
        """Say what a genotype of a named locus looks like."""
        return self.phenotypes[2 * genotype.count(self.letters[1]) // len(genotype)]


class Site(NamedTuple):
    """Anything on a chromosome that can differ between copies: a locus, or one bit of DNA."""

    name: str
    kind: str  # "locus", "marker", "defect" or "dna"
    chromosome: int
    place: int
    slot: int  # its order among the sites of one place, which are always inherited together


class Karyotype(NamedTuple):
    """One creature's chromosomes. Each pair of values is the mother's and then the father's."""

    alleles: Mapping[str, tuple[int, int]]  # by the name of each locus
    defects: tuple[Sequence[tuple[int, int]], ...]  # the chromosome and place of each, by side
    sex: str  # FEMALE, MALE, or "" for a hermaphrodite


class Brood(NamedTuple):
    """The young of a cross. The ids of the parents are 1 and 2, and theirs follow."""

    young: Population
    stillborn: int


class HasGenetics(ABC, Generic[P]):
    """Genomes can be crossed, and can have chromosomes.

    Where a run `is_diploid`, its population has the columns `sex` and `heterozygosity`, and the
    genotype of each named locus. The `note` of a birth is then the key that `crossings` takes.
    """

    loci: Sequence[Locus]
    sites: Sequence[Site]  # in order along the chromosomes
    chromosome_lengths: Sequence[int]  # in places; the last pair decides sex, where there are sexes
    gene_symbols: Mapping[str, str]  # by locus, where textbooks raise its letters after a symbol

    def loci_in(self, params: P) -> list[Locus]:
        """List the loci, without any named one that is switched off in this run."""
        return [each for each in self.loci if not each.switch or getattr(params, each.switch)]

    def named_loci(self, params: P) -> list[Locus]:
        return [each for each in self.loci_in(params) if each.letters]

    @abstractmethod
    def is_diploid(self, params: P) -> bool: ...

    @abstractmethod
    def has_sexes(self, params: P) -> bool: ...

    @abstractmethod
    def karyotype(self, genome: bytes) -> Karyotype:
        """Read a genome's chromosomes. One that states single values has each of them twice."""

    @abstractmethod
    def inherited(self, params: P, genomes: Genomes) -> Mapping[str, NDArray[Any]]:
        """Return those columns of a run's population that its genomes decide."""

    @abstractmethod
    def alleles_at_sites(self, genomes: Genomes) -> NDArray[np.int16]:
        """Return the allele by genome, side and site. It is 0 or 1 at a site that is no locus."""

    @abstractmethod
    def crossings(self, keys: NDArray[np.int64]) -> NDArray[np.int8]:
        """Say where the chromosomes of the young with these keys came from.

        The result is by young, side, chromosome and place. It is the side of that parent's own
        pair that the place was copied from: MOTHER for the grandmother, or FATHER.
        """

    @abstractmethod
    def recombination(self, one: Locus, other: Locus) -> float:
        """Return the chance that a gamete has these two loci from different grandparents."""

    @abstractmethod
    def fitted(self, params: P, genome: str, is_male: bool = False) -> bytes:
        """Read a genome as a creature of this run would have it, or raise SandboxError.

        Where there are sexes, `is_male` settles that of a genome that states none.
        """

    @abstractmethod
    def first_alike(self, params: P, genome: bytes, candidates: Genomes) -> int | None:
        """Find the first candidate alike enough to breed with a `fitted` genome, of either sex."""

    @abstractmethod
    def harmful_loci(self, params: P) -> Sequence[Locus]:
        """List the named loci whose genotype changes the chance of being born alive."""

    @abstractmethod
    def cross(self, params: P, mother: str, father: str, count: int, seed: int) -> Brood:
        """Breed that many living young from two genomes, or raise SandboxError to say why not."""
