"""`World`: the attributes and methods that every world has. `capabilities` has the optional ones.

A World object holds no data. A run's data is its state, which must pickle. Only `create`,
`advance`, `apply` and `retune` may change a state or draw from the random generator.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import cycle
from typing import Any, Generic, Protocol, TypeVar

import msgspec
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from .edits import Edit
from .genome import GenomeForm, Genomes
from .metrics import MAX_PLOTS, Curve, Metric, Milestone, Plot
from .params import Params, Value, changed
from .report import SHARED_CAUSES, SHARED_OPERATORS, Inspection, Population, Report

Score = dict[str, bool | int | float | str]

_CURVE_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")


class State(Protocol):
    """A run's data: any object that pickles and counts the steps taken."""

    @property
    def step(self) -> int: ...


class Saved(msgspec.Struct, omit_defaults=True, forbid_unknown_fields=True):
    """The base class of what a world writes into a save: named fields, with declared bounds.

    A run's digest is a hash of it, so it must hold no NaN and nothing that depends on memory
    layout. A field added later needs a default, so that older saves keep their digests. msgspec
    compares defaults by identity, so use None, a bool, a small int or an empty collection.
    """


@dataclass(frozen=True)
class Setup:
    """How to begin a run: parameters, a layout for `create`, and edits to make at step 0."""

    params: Mapping[str, Value] = field(default_factory=dict)
    layout: str = ""
    edits: tuple[Edit, ...] = ()


@dataclass(frozen=True)
class ArenaSetup:
    """How to turn a running world into a contest between genomes."""

    params: Mapping[str, Value]  # that stop genomes from changing or arriving
    edits: tuple[Edit, ...]  # remove the living, then release side `i` as `side_{i}`, from 1
    allows: Callable[[Edit], bool]  # whether a timed edit may still be made during the contest


P = TypeVar("P", bound=Params)
S = TypeVar("S", bound=State)
D = TypeVar("D", bound=Saved)


class World(ABC, Generic[P, S, D]):
    """A set of rules. The type arguments are its parameters, its state and its saved form."""

    name: str  # the name of its entry point
    params: type[P]
    saved: type[D]
    genome: GenomeForm
    metrics: tuple[Metric, ...]

    rules: int = 1  # raise it when the same seed, parameters and edits give a different run
    step_name: str = "step"  # or "turn", or "generation"
    default_steps: int = 1000  # how far `demiurge run` goes when not told
    operators: tuple[str, ...] = SHARED_OPERATORS  # add the ways to be born; saved by name
    causes: tuple[str, ...] = SHARED_CAUSES  # add the ways to die; saved by name
    edits: tuple[type[Edit], ...] = ()  # its own kinds of edit, if it is `Editable`
    event_kinds: tuple[str, ...] = ()
    milestone: Milestone | None = None
    census_every: int = 0  # steps between the first genotype counts; 0 for no Muller plot
    gestation: int = 0  # the most steps by which a birth can follow its parent's death

    @cached_property
    def plots(self) -> tuple[Plot, ...]:
        """The charts under the scene. Unless a world sets this, each metric has its own."""
        return tuple(
            Plot(metric.title, metric.title, (Curve(metric.name, colour),))
            for metric, colour in zip(self.metrics[:MAX_PLOTS], cycle(_CURVE_COLOURS))
        )

    # Every world writes these. None but the first two may change the state.

    @abstractmethod
    def create(self, params: P, rng: Generator, layout: str) -> tuple[S, Report]:
        """The state at step 0, and a report of the founders' births.

        `layout` is a scenario's text for this world. It is empty unless the world `HasLayout`.
        """

    @abstractmethod
    def advance(self, state: S, params: P, rng: Generator, steps: int) -> Report:
        """Take at least one step and at most `steps`, and report a row of metrics for each.

        Return early if the run ends or an event asks for a pause. The result of a run must not
        depend on how it is divided into calls.
        """

    @abstractmethod
    def measure(self, state: S, params: P) -> NDArray[np.float64]:
        """The metrics now, equal to the last row that `advance` reported. Undefined is NaN."""

    @abstractmethod
    def population(self, state: S, params: P) -> Population:
        """A copy of the living individuals."""

    @abstractmethod
    def view(self, state: S, params: P) -> object:
        """A copy of what the scene draws: a `SimpleView`, unless the world has its own scene."""

    @abstractmethod
    def dump(self, state: S) -> D:
        """The state without its step, with individuals in order of id."""

    @abstractmethod
    def load(self, saved: D, params: P, step: int) -> S:
        """The state that `dump` described.

        The file may have been edited, and kernels check no bounds. So raise SandboxError for
        anything that the rules could not run.
        """

    # These have defaults.

    def retune(self, state: S, old: P, new: P, rng: Generator) -> Report:
        """Adjust the state after parameters have changed, or raise SandboxError."""
        return Report()

    def ending(self, state: S, params: P) -> str | None:
        """Why the run cannot go on, and what would let it; None while it can."""
        return None

    def living(self, state: S, params: P) -> NDArray[np.int64]:
        """The ids of `population`. Override it if they can be had more cheaply."""
        return self.population(state, params).ids

    def inspect(self, state: S, params: P, id: int) -> Inspection | None:
        """What the Inspector shows of one thing, or None if it is not there.

        By default, that is the individual's row of `population`.
        """
        living = self.population(state, params)
        row = int(np.searchsorted(living.ids, id))
        if row == len(living.ids) or living.ids[row] != id:
            return None
        genome = living.genomes[row]
        return Inspection(
            id,
            f"{self.genome.label(genome) or 'individual'} {id}".capitalize(),
            facts={
                name.replace("_", " ").capitalize(): _fact(column[row])
                for name, column in living.columns.items()
            },
            genome=self.genome.text(genome),
        )

    def genes(self, genomes: Genomes) -> Mapping[str, NDArray[Any]]:
        """A column for each gene that is a number, for a table of lives."""
        return self.genome.numeric_genes(genomes)

    def setup(self, state: S, params: P) -> Setup:
        """How a scenario would begin a run like this one, with any seed."""
        return Setup(changed(params))

    def call_rare_kernels(self, state: S, params: P, rng: Generator) -> None:
        """For `demiurge compile`: call any kernel that stepping, editing and inspecting a new run
        would not. The state and generator are copies, and may be changed."""


def _fact(value: object) -> str:
    return f"{value:,.6g}" if isinstance(value, float | np.floating) else str(value)


# For shared code, which passes a world's parameters and state back to it without looking inside.
AnyWorld = World[Any, Any, Any]
