"""Score one genome, whole and without each of its genes."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from .game import fitness_of, is_irreducible, new_table, play
from .genome import Genes, pack, without
from .state import INDIVIDUAL, write_genome


@dataclass(frozen=True)
class Evaluation:
    points: int
    fitness: int
    irreducible: bool
    knockouts: tuple[int, ...]  # the fitness without each gene

    @property
    def essential(self) -> frozenset[int]:
        """The indices of the genes without which the fitness falls to 0. A dead board has none."""
        fatal = (index for index, fitness in enumerate(self.knockouts) if fitness == 0)
        return frozenset(fatal if self.fitness else ())


@lru_cache(maxsize=256)
def evaluate_genome(genes: Genes, ball: int) -> Evaluation:
    table, individual = new_table(), np.zeros(1, INDIVIDUAL)[0]

    def score(genes: Genes) -> int:
        write_genome(individual, pack(genes))
        return int(fitness_of(table, individual, ball))

    knockouts = tuple(score(without(genes, index)) for index in range(len(genes)))
    individual["fitness"] = fitness = score(genes)
    irreducible = bool(is_irreducible(table, individual, ball))
    return Evaluation(int(play(table, ball)), fitness, irreducible, knockouts)
