"""What one genome is worth, whole and without each of its genes."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from .game import NO_GENE, fitness_of, is_irreducible, new_table, points_of
from .genome import Genes, pack
from .state import INDIVIDUAL, write_genome


@dataclass(frozen=True)
class Verdict:
    points: int
    fitness: int
    irreducible: bool
    knockouts: tuple[int, ...]  # the fitness without each gene

    @property
    def essential(self) -> frozenset[int]:
        """The genes that a living individual would die without."""
        fatal = (index for index, fitness in enumerate(self.knockouts) if fitness == 0)
        return frozenset(fatal if self.fitness else ())


@lru_cache(maxsize=256)
def judge(genes: Genes, ball: int) -> Verdict:
    table, individual = new_table(), np.zeros(1, INDIVIDUAL)[0]
    write_genome(individual, pack(genes))
    individual["fitness"] = fitness = fitness_of(table, individual, ball, NO_GENE)
    return Verdict(
        int(points_of(table, individual, ball, NO_GENE)),
        int(fitness),
        bool(is_irreducible(table, individual, ball)),
        tuple(int(fitness_of(table, individual, ball, index)) for index in range(len(genes))),
    )
