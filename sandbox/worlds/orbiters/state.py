"""The state of an Orbiters run."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sandbox.kit.report import SHARED_CAUSES, SHARED_OPERATORS

from .genome import SPREAD
from .system import System

OPERATORS = (*SHARED_OPERATORS, "narrowed", "widened", "reopened", "moved to the gun")
NARROWED, WIDENED, REOPENED, MOVED = range(len(SHARED_OPERATORS), len(OPERATORS))
CAUSES = (*SHARED_CAUSES, "not selected", "swallowed by a body", "left behind by the gun")
NOT_SELECTED, SWALLOWED, LEFT_BEHIND = range(len(SHARED_CAUSES), len(CAUSES))


@dataclass(frozen=True)
class Waves:
    """A table of scored Waves, with a row for each."""

    ids: NDArray[np.int64]
    families: NDArray[np.int64]  # the id of each one's founder
    genes: NDArray[np.float64]  # x, y, angle, spread
    flights: NDArray[np.void]  # a column for each Orbiter
    scores: NDArray[np.int64]  # of those flights

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, rows: slice | list[int] | NDArray[Any]) -> "Waves":
        return Waves(*(column[rows] for column in vars(self).values()))

    def __add__(self, other: "Waves") -> "Waves":
        pairs = zip(vars(self).values(), vars(other).values(), strict=True)
        return Waves(*(np.concatenate(pair) for pair in pairs))

    @property
    def fitness(self) -> NDArray[np.int64]:
        return self.scores.max(axis=1)

    @property
    def best_flights(self) -> NDArray[np.void]:
        return self.flights[np.arange(len(self)), self.scores.argmax(axis=1)]

    @property
    def places(self) -> int:
        return len({(x, y) for x, y, *_ in self.genes.tolist()})

    def row_of(self, id: int) -> int | None:
        rows = np.flatnonzero(self.ids == id)
        return int(rows[0]) if len(rows) else None

    def without(self, others: "Waves") -> "Waves":
        return self[~np.isin(self.ids, others.ids)]

    def ranked(self) -> "Waves":
        """Sort by fitness. In a tie the wider spread comes first, then the older Wave."""
        return self[np.lexsort((self.ids, -self.genes[:, SPREAD], -self.fitness))]


@dataclass(frozen=True)
class Champion:
    """The best Orbiter found so far, scored in the current system."""

    orbiter: Waves  # one row, of no spread, under the id of the Wave that launched it
    found: int  # the generation

    @property
    def fitness(self) -> int:
        return int(self.orbiter.scores[0, 0])

    @property
    def flight(self) -> np.void:
        flight: np.void = self.orbiter.flights[0, 0]
        return flight


@dataclass
class OrbitersState:
    step: int
    system: System
    waves: Waves  # ranked
    champion: Champion
    next_id: int
    evaluations: int
    disturbed: bool = False  # whether flights have changed since the last generation
