"""What the exports share: which runs have chromosomes, and the position of each site on them."""

from itertools import accumulate
from typing import Any, NamedTuple

from ...engine.simulation import Simulation
from ...errors import SandboxError
from ...kit.ecosystem.genetics import HasGenetics, Locus

PLACE_LENGTH = 10  # positions for each place, which is room for all the sites that it has


class Chromosome(NamedTuple):
    """A chromosome has the positions from `start` up to, but not including, `end`."""

    name: str
    start: int
    end: int


class MappedSite(NamedTuple):
    name: str
    kind: str
    chromosome: Chromosome
    position: int
    locus: Locus | None

    @property
    def reference(self) -> int:
        """The allele that others are compared with: that of a genome which leaves the site out."""
        return self.locus.usual if self.locus else 0

    def allele_text(self, allele: int) -> str:
        """Write an allele as a genome does: as a letter at a named locus, and else as a number."""
        return self.locus.letters[allele] if self.locus and self.locus.letters else str(allele)


class GenomeMap:
    """Lays a run's chromosomes end to end, so that a site has the same position in every format.

    With two sexes, the last pair becomes two chromosomes, X and then Y. No site is on Y.
    """

    def __init__(self, simulation: Simulation, export: str) -> None:
        """Raise SandboxError if the run has no chromosomes. `export` is named in that message."""
        world, params = simulation.world, simulation.params
        needs = f"{export} needs creatures with pairs of chromosomes"
        if not isinstance(world, HasGenetics):
            raise SandboxError(f"{needs}, and {world.name} has none; Islands has them")
        if not world.is_diploid(params):
            raise SandboxError(
                f"{needs}, and these are haploid; begin a world whose genetics is diploid "
                "or two sexes"
            )
        self.genetics: HasGenetics[Any] = world
        self.has_sexes = world.has_sexes(params)
        lengths = [places * PLACE_LENGTH for places in world.chromosome_lengths]
        names = [f"chr{number + 1}" for number in range(len(lengths))]
        if self.has_sexes:
            names[-1:], lengths[-1:] = ("chrX", "chrY"), lengths[-1:] * 2
        ends = list(accumulate(lengths))
        self.chromosomes = list(map(Chromosome, names, [0, *ends], ends))
        loci = {locus.name: locus for locus in world.loci}
        self.sites = []
        for site in world.sites:
            chromosome = self.chromosomes[site.chromosome]
            position = chromosome.start + site.place * PLACE_LENGTH + site.slot + 1  # VCF has no 0
            self.sites.append(
                MappedSite(site.name, site.kind, chromosome, position, loci.get(site.name))
            )
