"""An individual's recent ancestors by both parents, and what each of them has at a locus."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import Enum

from ...engine.timeline import Timeline
from ...kit.ecosystem.genetics import FEMALE, MALE, PEDIGREE_GENERATIONS, HasGenetics, Locus
from ...kit.report import NOBODY
from .chromosomes import allele_text, genes_shown, hidden_allele, loci_in_use


class Shading(Enum):
    """How a pedigree fills a symbol. The trait that it follows is that of the unusual allele."""

    OPEN = "does not show the trait"
    CARRIER = "hides the trait's allele"
    HALF = "shows a form between the two"
    FILLED = "shows the trait"


@dataclass(frozen=True)
class Relative:
    """One place in a pedigree. An ancestor that is reached along two lines has two places."""

    id: int
    sex: str  # FEMALE, MALE, or "" where there are no sexes
    is_on_record: bool = False  # if it is not, only its id and its sex are known
    is_dead: bool = False
    origin: str = ""  # how it came to be, such as "founder" or "mating"
    alleles: Mapping[str, tuple[int, int]] = field(default_factory=dict)
    genes: Mapping[str, int] = field(default_factory=dict)
    parent_count: int = 0  # also in the top row, whose `parents` are left out
    parents: tuple["Relative", ...] = ()  # the one that bore it comes first

    def with_ancestors(self) -> Iterator["Relative"]:
        yield self
        for parent in self.parents:
            yield from parent.with_ancestors()

    @property
    def has_related_parents(self) -> bool:
        """Whether its two parents share an ancestor in this pedigree, or one is the other's."""
        lines = [{each.id for each in parent.with_ancestors()} for parent in self.parents]
        return len(lines) == 2 and bool(lines[0] & lines[1])


@dataclass(frozen=True)
class Pedigree:
    subject: Relative
    loci: tuple[Locus, ...]
    is_diploid: bool

    @property
    def repeated(self) -> list[int]:
        """The ids of the ancestors that have more than one place."""
        places = Counter(each.id for each in self.subject.with_ancestors())
        return [id for id, count in places.items() if count > 1]

    def genotype(self, relative: Relative, locus: Locus) -> str:
        """Write a relative's alleles. A haploid's one allele is its phenotype, and is left out."""
        if not (relative.is_on_record and self.is_diploid):
            return ""
        alleles = relative.alleles[locus.name]
        if locus.letters:
            return locus.genotype(alleles)
        return "/".join(allele_text(locus, each) for each in alleles)

    def phenotype(self, relative: Relative, locus: Locus) -> str:
        if locus.letters:
            return locus.phenotype(self.genotype(relative, locus))
        return f"{locus.gene} {relative.genes[locus.gene]}"


def shading_of(locus: Locus, alleles: tuple[int, int]) -> Shading:
    if not locus.letters:
        return Shading.OPEN
    phenotype = locus.phenotype(locus.genotype(alleles))
    if phenotype == locus.phenotype(locus.letters[1 - locus.usual]):
        return Shading.FILLED
    if phenotype != locus.phenotype(locus.letters[locus.usual]):
        return Shading.HALF
    return Shading.CARRIER if hidden_allele(locus, alleles) else Shading.OPEN


def pedigree_of(timeline: Timeline, id: int | None) -> Pedigree | None:
    """Look up an individual's pedigree. It has none unless it is on record and has been born."""
    world, params, lineage = timeline.world, timeline.simulation.params, timeline.run_log.lineage
    subject = lineage.find(id) if id else None
    if not isinstance(world, HasGenetics) or not subject or subject.tick > timeline.moment.tick:
        return None
    living = timeline.simulation.living()
    sexes = (FEMALE, MALE) if world.has_sexes(params) else ("", "")

    gaps = []  # the steps on which a parent that is not on record had its young

    def relative(id: int, sex: str, generations: int, alive_on: int) -> Relative:
        if (individual := lineage.find(id)) is None:
            gaps.append(alive_on)
            return Relative(id, sex)
        ids = [
            each for each in dict.fromkeys((individual.parent, individual.mate)) if each != NOBODY
        ]
        above = zip(ids, sexes, strict=False) if generations else ()
        karyotype = world.karyotype(individual.genome)
        return Relative(
            id,
            karyotype.sex,
            is_on_record=True,
            is_dead=id not in living,
            origin=world.operators[individual.operator],
            alleles=karyotype.alleles,
            genes=genes_shown(world, individual.genome),
            parent_count=len(ids),
            parents=tuple(relative(*each, generations - 1, individual.step) for each in above),
        )

    root = relative(subject.id, "", PEDIGREE_GENERATIONS, subject.step)
    if any(map(timeline.recall_births, gaps)):
        return pedigree_of(timeline, id)  # a stored moment holds few of the recent dead
    return Pedigree(root, loci_in_use(world, params), world.is_diploid(params))
