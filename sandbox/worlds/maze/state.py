"""The state of a Maze run."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sandbox.compiler.decorators import entry, kernel
from sandbox.kit.report import SHARED_CAUSES, SHARED_OPERATORS

from .grid import Cells, Maze
from .params import ANY_SCHEME, SCHEMES, MazeParams

HEAT_SIDE = 256  # a larger maze counts endings by square patches of cells

# A child's operator is CROSSED + its scheme, plus MUTATED and CROWDED if those applied.
NEWCOMER = len(SHARED_OPERATORS)
CROSSED = NEWCOMER + 1
MUTATED, CROWDED = ANY_SCHEME, 2 * ANY_SCHEME
OPERATORS = (
    *SHARED_OPERATORS,
    "random newcomer",
    *(
        scheme.replace("_", " ") + after
        for after in ("", ", mutated", ", crowded", ", mutated, crowded")
        for scheme in SCHEMES[:ANY_SCHEME]
    ),
)
CAUSES = (*SHARED_CAUSES, "replaced", "killed by a bomb", "served only as a parent")
REPLACED, BOMBED, ONLY_BRED = range(len(SHARED_CAUSES), len(CAUSES))

WALKER = np.dtype(
    [
        ("id", "i8"),
        ("length", "i8"),
        # How its walk went. The lowest `cost` ranks first.
        ("end", "i8"),
        ("moves", "i8"),
        ("cost", "i8"),
        ("fitness", "f8"),
        ("killed", "?"),
        # These mean something only while a generation is being made.
        ("newborn", "?"),
        ("locked", "?"),
        ("parent", "i8"),
        ("mate", "i8"),
        ("operator", "i8"),
    ],
    align=True,
)
TALLY = np.dtype(
    [
        ("step", "i8"),
        ("next_id", "i8"),
        ("evaluations", "i8"),
        ("to_beat", "f8"),  # progress is a best fitness above this
        ("stalled", "i8"),  # generations since the last progress
        ("champion_step", "i8"),
    ]
)

Genome = NDArray[np.uint8]
RecordArray = NDArray[np.void]
Slots = NDArray[np.int64]
Heat = NDArray[np.int64]


class Walkers(NamedTuple):
    """A set of walkers, one per slot. In a population the slots are in order of id."""

    records: RecordArray
    genes: NDArray[np.uint8]  # one row per walker; only the first `length` steps are used
    ranking: Slots  # best first

    def copy(self) -> "Walkers":
        return Walkers(self.records.copy(), self.genes.copy(), self.ranking.copy())

    def genome(self, slot: int) -> bytes:
        return self.genes[slot, : self.records["length"][slot]].tobytes()

    def genomes(self) -> list[bytes]:
        return [self.genome(slot) for slot in range(len(self.records))]

    def slot(self, id: int) -> int | None:
        found = np.flatnonzero(self.records["id"] == id)
        return int(found[0]) if len(found) else None


@dataclass
class MazeState:
    maze: Maze
    route: Cells  # as `find_route` gives it
    population: Walkers
    champion: Walkers  # the best walk so far, scored without dead-end bombs
    heat: Heat  # how many children's walks have ended on each patch
    tally: RecordArray  # one TALLY
    renewed: int = 0  # the step from which the generation limit counts

    @property
    def step(self) -> int:
        return int(self.tally["step"][0])

    @step.setter
    def step(self, step: int) -> None:
        self.tally["step"] = step

    def generations_left(self, params: MazeParams) -> int:
        return self.renewed + params.generation_limit - self.step


@kernel
def blank_walkers(count: int, width: int) -> Walkers:
    """Allocate `count` uninitialized walkers with genomes of up to `width` steps."""
    return Walkers(
        np.empty(count, WALKER), np.empty((count, width), np.uint8), np.empty(count, np.int64)
    )


def walkers_of(ids: Sequence[int], genomes: Sequence[bytes]) -> Walkers:
    """Create unscored walkers from ids and genomes."""
    records = np.zeros(len(ids), WALKER)
    records["id"], records["length"] = ids, [len(genome) for genome in genomes]
    genes = np.zeros((len(ids), records["length"].max(initial=1)), np.uint8)
    for row, genome in zip(genes, genomes, strict=True):
        row[: len(genome)] = np.frombuffer(genome, np.uint8)
    return Walkers(records, genes, np.arange(len(ids), dtype=np.int64))


@entry
def patch_side(columns: int, rows: int) -> int:
    return (max(columns, rows) + HEAT_SIDE - 1) // HEAT_SIDE


def empty_heat(maze: Maze) -> Heat:
    side = patch_side(maze.columns, maze.rows)
    return np.zeros((-(-maze.rows // side), -(-maze.columns // side)), np.int64)
