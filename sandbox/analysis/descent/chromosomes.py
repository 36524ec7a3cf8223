"""One diploid's chromosomes: its alleles, what they hide, and where each stretch came from."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from ...kit.ecosystem.design import HasDesigner
from ...kit.ecosystem.genetics import ABSENT, FATHER, MOTHER, SIDES, HasGenetics, Karyotype, Locus
from ...kit.ecosystem.rules import RuleForm
from ...kit.genome import Genomes
from ...kit.report import NOBODY
from ...kit.world import AnyWorld
from ...records.lineage import Individual, Lineage
from ...util.text import counted
from ...util.wording import listed

PARENTS = ("mother", "father")  # by side


class Stretch(NamedTuple):
    """A run of places on one copy of a chromosome that came from one grandparent."""

    start: int
    end: int  # the place after its last
    source: int  # MOTHER or FATHER, of the parent that gave this copy


@dataclass(frozen=True)
class Chromosomes:
    karyotype: Karyotype
    loci: tuple[Locus, ...]  # those that are in use in this run
    lengths: tuple[int, ...]
    genes: Mapping[str, int]  # the values that its body shows
    rules: tuple[str, ...]  # the rest of its genome, which is on no chromosome
    # By side and chromosome. There are none for a founder or one that was released.
    stretches: tuple[tuple[tuple[Stretch, ...], ...], ...]
    is_selfed: bool

    def source(self, side: int, chromosome: int, place: int) -> int | None:
        """Say which of a parent's own parents a place came from, if that is known."""
        if not self.stretches:
            return None
        return next(each.source for each in self.stretches[side][chromosome] if place < each.end)

    def grandparent(self, side: int, source: int) -> str:
        return f"{'parent' if self.is_selfed else PARENTS[side]}'s {PARENTS[source]}"

    def title(self, locus: Locus) -> str:
        """Name a locus for a reader. Those of a gene that has several are numbered from 1."""
        loci = self._loci_of(locus.gene)
        return f"{locus.gene} {loci.index(locus) + 1}" if loci[1:] else locus.name

    def effect(self, locus: Locus) -> str:
        """Say in a few words what the alleles of a locus do to this creature."""
        alleles = self.karyotype.alleles[locus.name]
        if not locus.letters:
            mean, shown = self._mean(locus.gene), self.genes[locus.gene]
            if mean != shown:
                return f"mean {mean}, shows {shown}"
            is_shared = len(self._loci_of(locus.gene)) > 1
            return f"{'helps give' if is_shared else 'gives'} {locus.gene} {mean}"
        hides = f", hides {hidden}" if (hidden := hidden_allele(locus, alleles)) else ""
        return locus.phenotype(locus.genotype(alleles)) + hides

    def explanation(self, locus: Locus) -> str:
        """Say where each allele of a locus came from, and what the locus does."""
        told = []
        for side, allele in zip(SIDES, self.karyotype.alleles[locus.name], strict=True):
            source = self.source(side, locus.chromosome, locus.place)
            origin = (
                "" if source is None else f" on a stretch from its {self.grandparent(side, source)}"
            )
            if allele != ABSENT:
                told.append(allele_text(locus, allele) + origin)
        meaning = locus.meaning
        if not locus.letters:
            count = len(self._loci_of(locus.gene))
            where = "its two alleles" if count == 1 else f"all {2 * count} alleles at {count} loci"
            mean, shown = self._mean(locus.gene), self.genes[locus.gene]
            changed = f", which its sex or another locus changes to {shown}" * (mean != shown)
            meaning += f" For its {locus.gene}, the mean of {where} is {mean}{changed}."
        joint = ", and " if self.stretches else " and "
        return f"At {self.title(locus)} it has {joint.join(told)}. {meaning}"

    def _loci_of(self, gene: str) -> list[Locus]:
        return [each for each in self.loci if gene and each.gene == gene]

    def _mean(self, gene: str) -> int:
        """Return the mean of a gene's alleles, with a half rounded up."""
        pairs = [self.karyotype.alleles[each.name] for each in self._loci_of(gene)]
        return (sum(map(sum, pairs)) + len(pairs)) // (2 * len(pairs))

    @property
    def doubled_defects(self) -> set[tuple[int, int]]:
        """The defects that are on both copies, and so are not hidden."""
        return set(self.karyotype.defects[MOTHER]) & set(self.karyotype.defects[FATHER])

    def hidden_alleles(self) -> dict[str, str]:
        """Name each allele that it carries without showing it, by locus."""
        return {
            locus.name: f"{letter} ({locus.phenotype(letter)})"
            for locus in self.loci
            if (letter := hidden_allele(locus, self.karyotype.alleles[locus.name]))
        }

    def carrier_sentence(self) -> str:
        """Say which alleles and defects it carries without showing them."""
        hidden = list(self.hidden_alleles().values())
        doubled = len(self.doubled_defects)
        single = sum(map(len, self.karyotype.defects)) - 2 * doubled
        verb = "is" if len(hidden) + single == 1 else "are"
        hidden += [counted(single, "defect")] if single else []
        said = "Carries no hidden allele."
        if hidden:
            said = f"Carries {listed(hidden)}, which {verb} hidden."
        return f"{said} Has {counted(doubled, 'defect')} on both copies." if doubled else said


def allele_text(locus: Locus, allele: int) -> str:
    if allele == ABSENT:
        return ""
    return locus.letters[allele] if locus.letters else str(allele)


def hidden_allele(locus: Locus, alleles: tuple[int, int]) -> str:
    """Return the letter of the recessive allele if the other one hides it, or else ""."""
    if locus.recessive is None or sorted(alleles) != [0, 1]:
        return ""
    return locus.letters[locus.recessive]


def genes_in_use(world: AnyWorld, params: Any) -> list[str]:
    """Name the genes that are not switched off in a run."""
    return (
        [gene.name for gene in world.controls_in(params)] if isinstance(world, HasDesigner) else []
    )


def loci_in_use(world: AnyWorld, params: Any) -> tuple[Locus, ...]:
    """List the loci of a run. A haploid has one for each gene, and no named ones."""
    if not isinstance(world, HasGenetics):
        return ()
    genes = genes_in_use(world, params)
    if world.is_diploid(params):
        return tuple(each for each in world.loci_in(params) if each.letters or each.gene in genes)
    return tuple(each for each in world.loci if each.name in genes)


def genes_shown(world: AnyWorld, genome: bytes) -> dict[str, int]:
    columns = world.genome.numeric_genes(Genomes.of([genome]))
    return {name: int(column[0]) for name, column in columns.items()}


def rules_of(world: AnyWorld, genome: bytes) -> tuple[str, ...]:
    form = world.genome
    if not isinstance(form, RuleForm):
        return ()
    return tuple(map(form.vocabulary.text, form.unpack(genome).rules))


def chromosomes_of(world: AnyWorld, params: Any, individual: Individual) -> Chromosomes | None:
    """Describe the chromosomes of an individual on record, or return None if it has none."""
    if not (isinstance(world, HasGenetics) and world.is_diploid(params)):
        return None
    lengths, is_born = tuple(world.chromosome_lengths), individual.parent != NOBODY
    sides = world.crossings(np.array([int(individual.note)]))[0].tolist() if is_born else []
    genes = genes_shown(world, individual.genome)
    return Chromosomes(
        world.karyotype(individual.genome),
        loci_in_use(world, params),
        lengths,
        {name: genes[name] for name in genes_in_use(world, params)},
        rules_of(world, individual.genome),
        tuple(tuple(map(_stretches, side, lengths)) for side in sides),
        is_born and individual.mate in (NOBODY, individual.parent),
    )


def _stretches(sources: list[int], length: int) -> tuple[Stretch, ...]:
    found: list[Stretch] = []
    for source, places in groupby(sources[:length]):
        start = found[-1].end if found else 0
        found.append(Stretch(start, start + len(list(places)), source))
    return tuple(found)


def mutated_alleles(
    world: HasGenetics[Any], lineage: Lineage, individual: Individual, locus: Locus
) -> list[int] | None:
    """List its alleles of a locus that differ from those that they were copied from.

    Return None if a parent is not on record.
    """
    sources = world.crossings(np.array([int(individual.note)]))[0, :, locus.chromosome, locus.place]
    own, mutated = world.karyotype(individual.genome).alleles[locus.name], []
    for side, id in zip(
        SIDES, (individual.parent, individual.mate or individual.parent), strict=True
    ):
        if (parent := lineage.find(id)) is None:
            return None
        if world.karyotype(parent.genome).alleles[locus.name][sources[side]] != own[side]:
            mutated.append(own[side])
    return mutated
