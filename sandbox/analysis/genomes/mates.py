"""Finding living creatures of a given genotype to cross."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ...engine.simulation import Simulation
from ...kit.ecosystem.genetics import FATHER, FEMALE, MALE, MOTHER, HasGenetics, Locus
from .named_genome import NamedGenome, named_genome_from_bytes
from .punnett import genotype_of

SEX_OF_SIDE = {MOTHER: FEMALE, FATHER: MALE}
MOST_MOTHERS = 5  # that are tried for each locus, in the search for a pair of carriers
MOST_PARTNERS = 8  # that are tried, in the search for one that shares no defect with its mate


class Mates:
    """The living, as parents for a cross. `side` is MOTHER or FATHER: the role to be filled."""

    def __init__(self, simulation: Simulation) -> None:
        assert isinstance(simulation.world, HasGenetics)
        self._genetics: HasGenetics[Any] = simulation.world
        self._world, self._params = simulation.world, simulation.params
        self._living = simulation.population()

    def find(
        self, side: int, genotypes: Mapping[Locus, str], mate: NamedGenome | None, after: int = 0
    ) -> NamedGenome | None:
        """Find one with those genotypes that can breed with `mate`, and is not `mate` itself.

        The search begins past the id `after` and goes round, so that asking again finds another.
        """
        living = self._living
        wanted = np.isin(living.columns["sex"], ["", SEX_OF_SIDE[side]])
        wanted &= living.ids != (mate and mate.id)
        for locus, genotype in genotypes.items():
            wanted &= living.columns[locus.name] == genotype
        for chosen in (wanted & (living.ids > after), wanted & (living.ids <= after)):
            rows = np.flatnonzero(chosen)
            found = 0 if len(rows) else None
            if mate and len(rows):
                genome = self._genetics.fitted(self._params, mate.genome, side == MOTHER)
                candidates = living.genomes.select(chosen)
                found = self._genetics.first_alike(self._params, genome, candidates)
            if found is not None:
                row = int(rows[found])
                return named_genome_from_bytes(
                    self._world, int(living.ids[row]), living.genomes[row]
                )
        return None

    def partner(self, side: int, mate: NamedGenome, loci: list[Locus]) -> NamedGenome | None:
        """Find a partner that is heterozygous where `mate` is, or failing that any partner."""
        karyotype = self._genetics.karyotype(
            self._genetics.fitted(self._params, mate.genome, side == MOTHER)
        )
        loci = sorted(loci, key=lambda locus: genotype_of(karyotype, locus) != locus.letters)
        best = loci[0]
        wishes = [{locus: locus.letters} for locus in loci]
        wishes += [{best: each} for each in np.unique(self._living.columns[best.name]).tolist()]
        return next(filter(None, (self._suited(side, wish, mate) for wish in wishes)), None)

    def carriers(self, choices: list[list[Locus]]) -> tuple[NamedGenome, NamedGenome] | None:
        """Find two that can breed and are heterozygous at all the loci of one choice, in order."""
        for loci in choices:
            wish = {locus: locus.letters for locus in loci}
            after = 0
            for _ in range(MOST_MOTHERS):
                if not (mother := self.find(MOTHER, wish, None, after)):
                    break
                if father := self._suited(FATHER, wish, mother):
                    return mother, father
                # Neighbours by id are often of one species, so the next try is well further on.
                ids = self._living.ids
                after = int(
                    ids[(ids.searchsorted(mother.id or 0) + len(ids) // MOST_MOTHERS) % len(ids)]
                )
        return None

    def _suited(
        self, side: int, genotypes: Mapping[Locus, str], mate: NamedGenome
    ) -> NamedGenome | None:
        """Like `find`, but try to avoid a shared defect that would bend the ratio at these loci."""
        chromosomes = {locus.chromosome for locus in genotypes}

        def defects(parent: NamedGenome) -> set[tuple[int, int]]:
            karyotype = self._genetics.karyotype(self._world.genome.parse(parent.genome))
            return {each for copy in karyotype.defects for each in copy if each[0] in chromosomes}

        found = self.find(side, genotypes, mate)
        for _ in range(MOST_PARTNERS):
            if not (found and defects(found) & defects(mate)):
                break
            found = self.find(side, genotypes, mate, found.id or 0)
        return found


def loci_by_preference(world: HasGenetics[Any], params: Any, chosen: str | None) -> list[Locus]:
    """List the named loci: the one that the user has chosen, then those that can hide an allele.

    Of these, one whose hidden allele is the unusual one comes first, as it gives the best surprise.
    """
    return sorted(
        world.named_loci(params),
        key=lambda locus: (
            locus.name != chosen,
            locus.recessive is None,
            locus.recessive == locus.usual,
        ),
    )
