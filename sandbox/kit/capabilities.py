"""What only some worlds can do. A world declares a capability by inheriting from its class.

Shared code tests for one with `isinstance`, and offers the matching tools only where it is there.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Generic, NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from ..util.files import MEGABYTE, read_text
from .edits import Edit
from .genome import Genomes
from .params import Value
from .report import Event, Knockout, Report
from .world import ArenaSetup, P, S, Score, Setup

MAX_LAYOUT = 16 * MEGABYTE


class Editable(ABC, Generic[P, S]):
    """Individuals can be released, rewritten and removed by hand."""

    @abstractmethod
    def apply(self, state: S, params: P, edit: Edit, rng: Generator) -> Report:
        """Make a Release, a Rewrite, a Remove or one of the world's `edits`.

        Raise SandboxError to refuse it. The run then restores the state and the generator.
        """

    def check_edit(self, state: S, params: P, edit: Edit) -> None:
        """Raise SandboxError for a new edit that `apply` takes only so that stored runs replay."""

    def still_holds(self, state: S, params: P, event: Event) -> bool:
        """Whether the event of one edit is still true once its whole group of edits is made.

        If it is not, nobody is told of it.
        """
        return True


class Best(NamedTuple):
    """The best genome so far, as text, with its fitness now and the step at which it was found."""

    genome: str
    fitness: float
    step: int


class HasFitness(ABC, Generic[P, S]):
    """A genome can be scored on its own."""

    @abstractmethod
    def score(self, state: S, params: P, genome: str) -> Score:
        """How a genome does in the world as it is now. One of the keys is "fitness"."""

    def champion(self, state: S, params: P) -> Best | None:
        """The best so far, with its score in the world as it is now, if the state keeps it.

        Otherwise it is found by replaying the run and scoring every genome, which is slow.
        """
        return None

    def implied(self, genome: str) -> Mapping[str, Value]:
        """The parameters that follow from a genome, such as a size."""
        return {}


class HasArena(ABC, Generic[P]):
    """Genomes can be compared by letting them compete."""

    @abstractmethod
    def arena(self, sides: Sequence[str]) -> ArenaSetup:
        """A contest between equal numbers of each genome."""

    def check_side(self, state: Any, params: P, genome: str) -> str:
        """Raise SandboxError if this genome cannot enter a run's arena, or return any warning."""
        return ""

    def check_match(self, sides: Sequence[str]) -> str:
        """Return any warning about setting these genomes against each other, as a sentence."""
        return ""


class HasKnockouts(ABC, Generic[P, S]):
    """A genome has parts that can be left out one at a time."""

    @abstractmethod
    def knockouts(self, state: S, params: P, genome: str) -> list[Knockout]:
        """The whole genome, then the genome without each part."""


class HasPreview(ABC, Generic[P, S]):
    """The world's own scene can animate a step stage by stage."""

    @abstractmethod
    def preview_step(self, state: S, params: P, rng: Generator) -> object:
        """The stages of the next step. The state and generator are copies, and may be changed."""


class HasLayout:
    """`create` reads a scenario's `layout` text. Other worlds refuse a scenario that has one."""


class HasLayoutFiles(HasLayout, ABC):
    """The world opens files of its own, whose suffixes are in its `Listing`."""

    file_forms = ""  # what it reads, in words, for someone whose file is of no known form

    @abstractmethod
    def read_layout(self, text: str) -> Setup:
        """How to begin a run from the text of such a file."""

    def read_layout_file(self, path: Path) -> Setup:
        """Override this if the files are not all text."""
        return self.read_layout(read_text(path, MAX_LAYOUT))

    def recognises(self, path: Path) -> bool:
        """Whether a file with some other suffix is one of these."""
        return False

    def declines(self, path: Path) -> bool:
        """Whether a file with one of this world's suffixes is plainly meant for another world."""
        return False


class SpeciesHistory(NamedTuple):
    """How numerous each species has been, in the order of the species table."""

    names: Sequence[str]
    colours: Sequence[str]  # as "#RRGGBB"
    steps: NDArray[np.int64]  # rising, up to the present
    counts: NDArray[np.float64]  # a row for each species, a column for each step
    # If given, only these species have a row each, and one more row adds up all the others.
    major: NDArray[np.intp] | None = None
    # If given, column i is the mean of the steps from `bounds[i]` up to `bounds[i + 1]`, which is
    # left out, and only the last column is a count: that of the present.
    bounds: NDArray[np.int64] | None = None
    merged_into: Mapping[int, int] = {}  # by number, for each that ended by joining another

    @property
    def numbers(self) -> list[int]:
        """The species that have a row of their own."""
        return list(range(len(self.counts))) if self.major is None else self.major.tolist()


class WritesInBulk(ABC):
    """Many genomes can be written together, far sooner than one by one. Tables then use this."""

    @abstractmethod
    def genome_texts(self, genomes: Genomes) -> Iterable[str]:
        """Give what the world's `genome.text` would, for each."""


class HasSpecies(ABC, Generic[P, S]):
    """Individuals belong to species, which split and die out.

    The `population` has a column `species`, with the name of each individual's.
    """

    @abstractmethod
    def species_table(self, state: S, params: P) -> dict[str, NDArray[np.generic]]:
        """A row for each species that ever lived, each after its parent.

        The columns begin with `name`, `parent` (a name, or ""), `born`, `died` (NaN while it
        lives) and `count`. If species can merge, `merged_into` has the name of the one that each
        joined, or "".
        """

    @abstractmethod
    def species_history(self, state: S, params: P) -> SpeciesHistory:
        """For the Population plot."""
