"""The parts by which the genomes of one run are compared and traced."""

from dataclasses import dataclass
from typing import Any

from ...kit.ecosystem.genetics import HasGenetics, Locus
from ...kit.world import AnyWorld
from ..genomes.changes import main_changes
from ..genomes.genome_diff import SAME, DiffLine, paired, side_by_side
from .chromosomes import loci_in_use, rules_of


@dataclass(frozen=True)
class Parts:
    """Cuts genomes into the lines of a diff.

    A diploid has a line for each locus, with the alleles in order, so that it does not matter
    which parent gave which, or how the genome was typed. Its sex is no part, and nor are its
    marker, neutral DNA and defects, in which nearly every two creatures differ.
    """

    world: AnyWorld
    loci: tuple[Locus, ...] = ()  # there are none unless the run is diploid

    def __call__(self, genome: bytes) -> list[str]:
        if not self.loci:
            return self.world.genome.parts(genome)
        genotypes, rules = self._genotypes(genome), rules_of(self.world, genome)
        return [*(f"{locus.name}: {genotypes[locus]}" for locus in self.loci), *rules]

    def locus_of(self, part: str) -> Locus | None:
        return next((each for each in self.loci if part.startswith(f"{each.name}:")), None)

    def changes(self, old: bytes, new: bytes) -> list[DiffLine]:
        """List the main changes from one genome to another, with those of the named loci last."""
        lines = main_changes(self.world.genome, old, new)
        if not self.loci:
            return lines
        before, after = self._genotypes(old), self._genotypes(new)
        lines = [line for line in lines if not line.place] + [
            DiffLine(SAME, f"{locus.name} {before[locus]} → {after[locus]}", 0)
            for locus in self.loci
            if locus.letters and before[locus] != after[locus]
        ]
        if lines:
            return lines
        rows = side_by_side(paired(self(old), self(new)), every=False)
        return [line for sides in rows for line in sides if line]

    def _genotypes(self, genome: bytes) -> dict[Locus, str]:
        assert isinstance(self.world, HasGenetics)
        alleles = self.world.karyotype(genome).alleles
        return {
            locus: locus.genotype(alleles[locus.name])
            if locus.letters
            else "/".join(map(str, sorted(alleles[locus.name])))
            for locus in self.loci
        }


def parts_in(world: AnyWorld, params: Any) -> Parts:
    is_diploid = isinstance(world, HasGenetics) and world.is_diploid(params)
    return Parts(world, loci_in_use(world, params) if is_diploid else ())
