"""Create Waves: at random, or as mutated children."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from sandbox.compiler.decorators import kernel
from sandbox.kit.draws import chance
from sandbox.kit.report import FOUNDER, NOBODY

from .arithmetic import normal
from .genome import ANGLE, GENES, MAX_SPREAD, MIN_SPREAD, SPREAD
from .params import OrbitersParams
from .state import NARROWED, REOPENED, WIDENED, Waves
from .system import System


@dataclass(frozen=True)
class Offspring:
    """The genes of new Waves, not yet scored. A Wave with no parent starts a family."""

    genes: NDArray[np.float64]
    operators: int | NDArray[np.int64]
    parents: Waves | None = None  # a row for each child

    @property
    def parent_ids(self) -> int | NDArray[np.int64]:
        return NOBODY if self.parents is None else self.parents.ids


@dataclass(frozen=True)
class Turnover:
    """The Waves to remove, the cause of their removal, and the Waves to add."""

    leaving: Waves
    cause: int
    offspring: Offspring


def founders(count: int, system: System, params: OrbitersParams, rng: Generator) -> Offspring:
    genes = np.empty((count, len(GENES)))
    for wave in genes:
        place = system.gun if params.artillery else system.open_place(rng)
        wave[:] = *place, rng.random() * math.tau, params.first_spread
    return Offspring(genes, FOUNDER)


def children(survivors: Waves, count: int, params: OrbitersParams, rng: Generator) -> Offspring:
    """Breed `count` children, taking the survivors as parents in turn."""
    parents = survivors[np.arange(count) % len(survivors)]
    genes = parents.genes.copy()
    if params.selection:
        genes[:, ANGLE] = parents.best_flights["angle"]
    else:
        followed = rng.integers(params.orbiters, size=count)
        genes[:, ANGLE] = parents.flights["angle"][np.arange(count), followed]
    operators = np.empty(count, np.int64)
    rates = (params.angle_step, params.narrowing, params.widening, params.widening_chance)
    _mutate(genes, operators, rng, params.portable_math, *map(float, rates))
    return Offspring(genes, operators, parents)


def reopened(offspring: Offspring, params: OrbitersParams) -> Offspring:
    """Reset the spreads to `first_spread`, because a narrow aim is useless once anything moves."""
    genes = offspring.genes.copy()
    genes[:, SPREAD] = params.first_spread
    return Offspring(genes, REOPENED, offspring.parents)


@kernel
def _mutate(
    genes: NDArray[np.float64],
    operators: NDArray[np.int64],
    rng: Generator,
    portable: bool,
    angle_step: float,
    narrowing: float,
    widening: float,
    widening_chance: float,
) -> None:
    for child in range(len(genes)):
        angle, spread = genes[child, ANGLE], genes[child, SPREAD]
        if angle_step > 0:
            # numpy's own normal numbers use the C library's exp and log.
            step = (
                normal(rng.random(), rng.random(), portable) if portable else rng.standard_normal()
            )
            angle += angle_step * spread * step
        widens = chance(rng, widening_chance)
        spread *= widening if widens else narrowing
        genes[child, ANGLE] = angle % math.tau
        genes[child, SPREAD] = min(max(spread, MIN_SPREAD), MAX_SPREAD)
        operators[child] = WIDENED if widens else NARROWED
