"""The state of a Houses run: the population, the best layout so far, and counters."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from sandbox.kit.ga.population import absent
from sandbox.kit.report import SHARED_CAUSES, SHARED_OPERATORS

from .params import HousesParams
from .streets import Layout, Row

OPERATORS = (*SHARED_OPERATORS, "crossover", "mutation")
CROSSOVER, MUTATION = range(len(SHARED_OPERATORS), len(OPERATORS))
CAUSES = (*SHARED_CAUSES, "replaced", "cleared by a restart")
REPLACED, CLEARED = range(len(SHARED_CAUSES), len(CAUSES))

TALLY = np.dtype(
    [
        ("last_id", "i8"),
        ("evaluations", "i8"),
        ("restarts", "i8"),
        ("peak", "i8"),  # the highest fitness since the last restart or edit,
        ("peak_step", "i8"),  # and when it was reached
        ("record", "i8"),  # the champion's fitness,
        ("record_step", "i8"),  # when it was found,
        ("record_id", "i8"),  # and its id
    ]
)
NO_FITNESS = -1  # any layout beats it


class Pool(NamedTuple):
    """The arrays that the kernels change. Layouts fill the slots in order of id."""

    ids: NDArray[np.int64]
    layouts: NDArray[np.uint64]
    fitness: NDArray[np.int64]
    ranking: NDArray[np.int64]  # the slots from best to worst
    champion: Layout  # the best layout found so far
    tally: NDArray[np.void]  # one TALLY

    @classmethod
    def empty(cls, params: HousesParams) -> Self:
        size = params.population
        tally = np.zeros(1, TALLY)
        tally["peak"] = tally["record"] = NO_FITNESS
        return cls(
            ids=np.zeros(size, np.int64),
            layouts=np.zeros((size, params.height), Row),
            fitness=np.zeros(size, np.int64),
            ranking=np.arange(size, dtype=np.int64),
            champion=np.zeros(params.height, Row),
            tally=tally,
        )

    def copy(self) -> "Pool":
        return Pool._make(array.copy() for array in self)

    def total(self, name: str) -> int:
        return int(self.tally[name][0])

    def find(self, id: int) -> int | None:
        """The slot of the layout with this id, or None if it is not in the population."""
        slots = np.flatnonzero(self.ids == id)
        return int(slots[0]) if len(slots) else None

    def slot_of(self, id: int) -> int:
        slot = self.find(id)
        if slot is None:
            raise absent("layout", id)
        return slot


@dataclass
class HousesState:
    pool: Pool
    width: int  # in squares; a row's bits do not record it
    step: int = 0
    renewed: int = 0  # the step from which the generation limit counts

    def generations_left(self, params: HousesParams) -> int:
        return self.renewed + params.generations - self.step
